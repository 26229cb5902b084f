// A bump allocator over a list of growing blocks. Under AddressSanitizer, allocations have poisoned
// gaps between them.
#include "base/arena.h"

#include <string.h>

#if defined(__SANITIZE_ADDRESS__)
#include <sanitizer/asan_interface.h>
#define GUARD_BYTES 8
#else
#define ASAN_POISON_MEMORY_REGION(address, size) ((void)0)
#define ASAN_UNPOISON_MEMORY_REGION(address, size) ((void)0)
#define GUARD_BYTES 0
#endif

enum {
    ALIGNMENT = 8,
    FIRST_BLOCK_BYTES = 1 << 12,
    LARGEST_BLOCK_BYTES = 1 << 20,
};

typedef struct arena_block {
    struct arena_block *older;
    size_t used, size;
    _Alignas(ALIGNMENT) unsigned char bytes[];
} arena_block;

static arena_block *add_block(arena *memory, size_t needed)
{
    size_t size = memory->newest ? 2 * memory->newest->size : FIRST_BLOCK_BYTES;
    size = size < LARGEST_BLOCK_BYTES ? size : LARGEST_BLOCK_BYTES;
    size = size > needed ? size : needed;
    arena_block *block = heap_take(memory->heap, sizeof *block + size);
    if (block) {
        *block = (arena_block){.older = memory->newest, .size = size};
        ASAN_POISON_MEMORY_REGION(block->bytes, size);
        memory->newest = block;
    }
    return block;
}

void *arena_take(arena *memory, size_t size)
{
    size_t padded = (size + ALIGNMENT - 1) / ALIGNMENT * ALIGNMENT + GUARD_BYTES;
    arena_block *block = memory->newest;
    if (!block || block->size - block->used < padded) {
        block = add_block(memory, padded);
    }
    if (!block) {
        return NULL;
    }
    void *taken = block->bytes + block->used;
    block->used += padded;
    ASAN_UNPOISON_MEMORY_REGION(taken, size);
    return taken;
}

void *arena_copy(arena *memory, const void *source, size_t size)
{
    void *copy = arena_take(memory, size);
    return copy && size > 0 ? memcpy(copy, source, size) : copy;
}

const char *arena_copy_text(arena *memory, const char *text)
{
    return arena_copy(memory, text, strlen(text) + 1);
}

void arena_free(arena *memory)
{
    while (memory->newest) {
        arena_block *block = memory->newest;
        memory->newest = block->older;
        heap_free(memory->heap, block);
    }
}
