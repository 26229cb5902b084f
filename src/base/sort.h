// Sorting for the core, since qsort may call malloc and orders ties differently in each C library.
#ifndef BASE_SORT_H
#define BASE_SORT_H

#include <stdint.h>
#include <string.h>

// For comparison functions: -1, 0 or 1 as `a` is below, equal to or above `b`.
#define COMPARE(a, b) (((a) > (b)) - ((a) < (b)))

// Orders doubles, or structs whose first member is a double. SORT asks only whether the result is
// above 0, so one comparison is enough.
static inline int by_leading_double(const void *a, const void *b)
{
    return *(const double *)a > *(const double *)b;
}

static inline int by_index(const void *a, const void *b)
{
    return COMPARE(*(const uint32_t *)a, *(const uint32_t *)b);
}

// Shellsort, with gaps that grow by 9/4. `spare` has room for one item. It is inline so that the
// size and the comparison are too.
static inline void sort_items(void *items, size_t count, size_t size, void *spare,
                              int (*compare)(const void *, const void *))
{
    char *bytes = items;
    size_t gap = 1;
    while (gap < count / 4) {
        gap = gap * 9 / 4 + 1;
    }
    for (; gap > 0; gap = gap * 4 / 9) {
        for (size_t i = gap; i < count; i++) {
            size_t at = i;
            memcpy(spare, bytes + i * size, size);
            for (; at >= gap && compare(bytes + (at - gap) * size, spare) > 0; at -= gap) {
                memcpy(bytes + at * size, bytes + (at - gap) * size, size);
            }
            memcpy(bytes + at * size, spare, size);
        }
    }
}

#define SORT(type, items, count, compare)                                                          \
    sort_items(items, count, sizeof(type), &(type){0}, compare)

#endif
