// Disjoint sets of indices. Each starts as its own parent.
#ifndef BASE_UNION_FIND_H
#define BASE_UNION_FIND_H

#include "base/array.h"

// The caller frees it. NULL when out of memory.
static inline uint32_t *sets_create(const clv_allocator *heap, size_t count)
{
    uint32_t *parents = HEAP_NEW(heap, uint32_t, count);
    for (uint32_t i = 0; parents && i < count; i++) {
        parents[i] = i;
    }
    return parents;
}

static inline uint32_t sets_find(uint32_t *parents, uint32_t member)
{
    while (parents[member] != member) {
        member = parents[member] = parents[parents[member]];
    }
    return member;
}

// The least member names a set.
static inline void sets_join(uint32_t *parents, uint32_t a, uint32_t b)
{
    a = sets_find(parents, a);
    b = sets_find(parents, b);
    parents[a > b ? a : b] = a > b ? b : a;
}

#endif
