// Growing arrays, and sorting arrays of indices.
#include "base/array.h"

#include "base/sort.h"

void *array_grow(const clv_allocator *heap, void *items, size_t *capacity, size_t needed,
                 size_t item_size)
{
    size_t grown = *capacity + *capacity / 2 + 8;
    if (grown < needed) {
        grown = needed;
    }
    void *moved =
        grown <= PTRDIFF_MAX / item_size ? heap_resize(heap, items, grown * item_size) : NULL;
    if (!moved) {
        return items;
    }
    *capacity = grown;
    return moved;
}

static int by_value(const void *a, const void *b)
{
    return COMPARE(*(const uint32_t *)a, *(const uint32_t *)b);
}

void indices_sort_unique(index_array *indices)
{
    SORT(uint32_t, indices->items, indices->count, by_value);
    size_t kept = 0;
    for (size_t i = 0; i < indices->count; i++) {
        if (kept == 0 || indices->items[kept - 1] != indices->items[i]) {
            indices->items[kept++] = indices->items[i];
        }
    }
    indices->count = kept;
}
