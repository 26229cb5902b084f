// Passing each allocation to the caller's allocator or to the C library.
#include "base/heap.h"

#include <stdlib.h>
#include <string.h>

void *heap_resize(const clv_allocator *heap, void *block, size_t size)
{
    size = size > 0 ? size : 1;
    return heap ? heap->resize(heap->context, block, size) : realloc(block, size);
}

void *heap_take(const clv_allocator *heap, size_t size)
{
    return heap_resize(heap, NULL, size);
}

void *heap_take_zeroed(const clv_allocator *heap, size_t count, size_t item_size)
{
    if (!heap) {
        // Unlike memset, it leaves fresh pages untouched.
        return calloc(count > 0 ? count : 1, item_size);
    }
    void *block = count <= PTRDIFF_MAX / item_size ? heap_take(heap, count * item_size) : NULL;
    return block ? memset(block, 0, count * item_size) : NULL;
}

void *heap_copy(const clv_allocator *heap, const void *bytes, size_t size)
{
    void *copy = heap_take(heap, size);
    return copy && size > 0 ? memcpy(copy, bytes, size) : copy;
}

void heap_free(const clv_allocator *heap, void *block)
{
    if (!heap) {
        free(block);
    } else if (block) {
        heap->release(heap->context, block);
    }
}
