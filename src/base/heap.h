// All of the core's memory. A `heap` is the caller's allocator, or NULL for the C library's, whose
// blocks pass freely to and from malloc and free.
//
// A scene has a heap, and whatever is made from the scene must be given it. Arrays, arenas and
// tables remember theirs, so they start as {.heap = heap}.
#ifndef BASE_HEAP_H
#define BASE_HEAP_H

#include <cleave/base.h>

// These return NULL only when out of memory, also for a size of 0.
void *heap_take(const clv_allocator *heap, size_t size);
void *heap_take_zeroed(const clv_allocator *heap, size_t count, size_t item_size);
void *heap_resize(const clv_allocator *heap, void *block, size_t size);
void *heap_copy(const clv_allocator *heap, const void *bytes, size_t size);

void heap_free(const clv_allocator *heap, void *block);

// Zeroed memory for `count` items.
#define HEAP_NEW(heap, type, count) ((type *)heap_take_zeroed(heap, count, sizeof(type)))

#endif
