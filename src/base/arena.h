// Many small allocations that never move and are freed together. A zeroed arena is empty.
#ifndef BASE_ARENA_H
#define BASE_ARENA_H

#include "base/heap.h"

typedef struct arena {
    struct arena_block *newest;
    const clv_allocator *heap;
} arena;

// Uninitialised memory, aligned for doubles and pointers. NULL when out of memory.
void *arena_take(arena *memory, size_t size);
void *arena_copy(arena *memory, const void *source, size_t size);
const char *arena_copy_text(arena *memory, const char *text);
void arena_free(arena *memory);

#endif
