#include "base/array.h"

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
