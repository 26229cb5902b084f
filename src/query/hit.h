// What traces and sweeps share.
#ifndef QUERY_HIT_H
#define QUERY_HIT_H

#include "bsp/tree.h"
#include "geometry/contact.h"

#include <cleave/trace.h>

// A walk keeps this many subtrees waiting. It tests every fragment of any more, and so needs no
// memory of its own however deep the tree.
enum {
    WALK_STACK_SIZE = 96
};

// The fragment after the last of a node's whole subtree.
static inline uint32_t subtree_fragment_end(const clv_tree *tree, const node *at)
{
    while (at->child[FRONT] != at->child[BACK]) {
        at = &tree->nodes.items[at->child[at->child[BACK] != NO_INDEX]];
    }
    return at->first_fragment + at->fragment_count;
}

// A terrain's triangles are numbered after every other polygon.
static inline uint32_t terrain_source(const clv_scene *scene, uint32_t triangle)
{
    return (uint32_t)scene_source_count(scene) + triangle;
}

static inline clv_hit hit_from_contact(contact first, clv_vec3 start, clv_vec3 end, uint32_t source)
{
    if (first.fraction > 1) {
        return (clv_hit){.fraction = 1, .point = end, .polygon = NO_INDEX};
    }
    double fraction = greater(first.fraction, 0);
    return (clv_hit){
        true, first.fraction < 0, fraction, vec3_lerp(start, end, fraction), first.normal, source};
}

#endif
