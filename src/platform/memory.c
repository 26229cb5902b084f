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
    PICTURE_BYTES = 64 * HUGE_PAGE,
    USUAL_MOST_MAPPINGS = 65536,           // glibc's default
    LARGEST_BLOCK_IN_HEAP = 2 * HUGE_PAGE, // larger ones are mapped, and so given back when freed
};

static size_t reserved_bytes;

// Grows the heap by so much, without touching it, and asks for huge pages there.
static void reserve_huge_pages(int bytes)
{
    mallopt(M_TRIM_THRESHOLD, 2 * bytes);
    mallopt(M_MMAP_MAX, 0);
    void *start = aligned_alloc(HUGE_PAGE, (size_t)bytes);
    if (start) {
        madvise(start, (size_t)bytes, MADV_HUGEPAGE);
    }
    free(start);
    reserved_bytes = (size_t)bytes;
    mallopt(M_MMAP_MAX, USUAL_MOST_MAPPINGS);
}

void memory_prepare_heap(void)
{
    reserve_huge_pages(KEPT_BYTES);
    mallopt(M_MMAP_THRESHOLD, LARGEST_BLOCK_IN_HEAP);
}

void memory_prepare_for_stages(void)
{
    reserve_huge_pages(PICTURE_BYTES);
}

void memory_trim_heap(void)
{
    // Pages within what was reserved would only be faulted in again.
    if (mallinfo2().arena > reserved_bytes + 2 * (size_t)KEPT_BYTES ||
        reserved_bytes <= KEPT_BYTES) {
        malloc_trim(0);
    }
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
