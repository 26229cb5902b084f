#include "base/reserve.h"

#include <string.h>

// Comes before each block.
typedef union reserve_header {
    struct {
        size_t size;
        union reserve_header *below;
        bool is_reserved, is_free;
    };
    max_align_t alignment;
} header;

static void release(void *context, void *block)
{
    reserve *memory = context;
    header *start = (header *)block - 1;
    if (!start->is_reserved) {
        heap_free(memory->behind, start);
        return;
    }
    start->is_free = true;
    for (; memory->top && memory->top->is_free; memory->top = memory->top->below) {
        memory->used = (size_t)((unsigned char *)memory->top - memory->block);
    }
}

static void *resize(void *context, void *block, size_t size)
{
    reserve *memory = context;
    if (size > SIZE_MAX - 2 * sizeof(header)) {
        return NULL;
    }
    size_t padded = (size / sizeof(header) + 2) * sizeof(header);
    bool fits = padded <= memory->size - memory->used;
    header *made =
        fits ? (void *)(memory->block + memory->used) : heap_take(memory->behind, padded);
    if (!made) {
        return NULL;
    }
    *made = (header){.size = size, .is_reserved = fits};
    if (fits) {
        made->below = memory->top;
        memory->top = made;
        memory->used += padded;
    }
    if (block) {
        size_t old_size = ((header *)block - 1)->size;
        memcpy(made + 1, block, old_size < size ? old_size : size);
        release(context, block);
    }
    return made + 1;
}

void reserve_start(reserve *memory, const clv_allocator *behind)
{
    *memory = (reserve){.heap = {resize, release, memory}, .behind = behind};
}

bool reserve_open(reserve *memory, size_t size)
{
    memory->block = heap_take(memory->behind, size);
    memory->size = memory->block ? size : 0;
    return memory->block != NULL;
}

void reserve_free(reserve *memory)
{
    heap_free(memory->behind, memory->block);
}
