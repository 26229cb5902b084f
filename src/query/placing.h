// The order of a subtree from which nothing is left out, found without walking it.
//
// A node's fragments have a known place once its subtree's start is known, so the nodes are read
// as they lie in memory, and which side the eye is on decides an address and not a branch.
#ifndef QUERY_PLACING_H
#define QUERY_PLACING_H

#include "query/facings.h"

typedef struct placer {
    const clv_tree *tree;
    facings sides; // in the nodes' order: a plane node's plane, or those of a leaf's fragments

    // By node index plus 1, so that NO_INDEX has an empty subtree at 0.
    uint32_t *sizes, *starts;
    uint32_t *first_sides; // by node index, with one more for the end
} placer;

// False when out of memory. It is to be freed either way.
bool placer_create(placer *made, const clv_tree *tree);
void placer_free(placer *places);

// The fragments in and under a node, which may be NO_INDEX.
static inline uint32_t placer_size_of(const placer *places, uint32_t index)
{
    return places->sizes[index + 1];
}

// Writes all of the subtree's fragments to `list`, back to front.
void placer_list(placer *places, const clv_view *view, uint32_t root, uint32_t *list);

#endif
