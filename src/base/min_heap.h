// A priority queue of indices, as a binary heap. A zeroed one is empty.
#ifndef BASE_MIN_HEAP_H
#define BASE_MIN_HEAP_H

#include "base/array.h"

typedef struct ranked_index {
    double rank;
    uint32_t index;
} ranked_index;

typedef ARRAY(ranked_index) min_heap;

// False when out of memory.
static inline bool min_heap_push(min_heap *queue, ranked_index added)
{
    if (!ARRAY_RESERVE(*queue, queue->count + 1)) {
        return false;
    }
    ranked_index *items = queue->items;
    size_t at = queue->count++;
    for (; at > 0 && items[(at - 1) / 2].rank > added.rank; at = (at - 1) / 2) {
        items[at] = items[(at - 1) / 2];
    }
    items[at] = added;
    return true;
}

// Takes the one of least rank. There must be one.
static inline ranked_index min_heap_pop(min_heap *queue)
{
    ranked_index *items = queue->items, least = items[0], moved = ARRAY_POP(*queue);
    size_t at = 0;
    for (size_t child = 1; child < queue->count; at = child, child = 2 * at + 1) {
        child += child + 1 < queue->count && items[child + 1].rank < items[child].rank;
        if (items[child].rank >= moved.rank) {
            break;
        }
        items[at] = items[child];
    }
    items[at] = moved;
    return least;
}

#endif
