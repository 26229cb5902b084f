#include "platform/memory.h"

#include <malloc.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

#ifdef __SANITIZE_ADDRESS__
#include <sanitizer/lsan_interface.h>
#endif

enum {
    HUGE_PAGE = 2 << 20,
    KEPT_BYTES = 10 * HUGE_PAGE,
    LARGEST_BLOCK_IN_HEAP = 2 * HUGE_PAGE, // larger ones are mapped, and so given back when freed
};

void memory_prepare_heap(void)
{
    mallopt(M_TRIM_THRESHOLD, 2 * KEPT_BYTES);
    mallopt(M_MMAP_THRESHOLD, KEPT_BYTES + 2 * HUGE_PAGE);
    void *start = aligned_alloc(HUGE_PAGE, KEPT_BYTES);
    madvise(start, KEPT_BYTES, MADV_HUGEPAGE);
    free(start);
    mallopt(M_MMAP_THRESHOLD, LARGEST_BLOCK_IN_HEAP);
}

void memory_trim_heap(void)
{
    malloc_trim(0);
}

void memory_release_mapped(const void *mapping, size_t start, size_t end)
{
    start -= start % (size_t)sysconf(_SC_PAGESIZE);
    madvise((char *)mapping + start, end - start, MADV_DONTNEED);
}

void memory_check_leaks(void)
{
#ifdef __SANITIZE_ADDRESS__
    __lsan_do_leak_check();
#endif
}
