#include "cli/pages.h"

#include <malloc.h>
#include <stdlib.h>
#include <sys/mman.h>

enum {
    HUGE_PAGE = 2 << 20,
    KEPT_BYTES = 10 * HUGE_PAGE,
    LARGEST_BLOCK_IN_HEAP = 2 * HUGE_PAGE, // larger ones are mapped, and so given back when freed
};

void pages_prepare_heap(void)
{
    mallopt(M_TRIM_THRESHOLD, 2 * KEPT_BYTES);
    mallopt(M_MMAP_THRESHOLD, KEPT_BYTES + 2 * HUGE_PAGE);
    void *start = aligned_alloc(HUGE_PAGE, KEPT_BYTES);
    madvise(start, KEPT_BYTES, MADV_HUGEPAGE);
    free(start);
    mallopt(M_MMAP_THRESHOLD, LARGEST_BLOCK_IN_HEAP);
}
