// Finding, among many boxes, those that overlap one: a balanced tree of bounding boxes.
#ifndef GEOMETRY_BOX_INDEX_H
#define GEOMETRY_BOX_INDEX_H

#include "base/array.h"
#include "geometry/contact.h"

// In preorder, so that a search needs no stack: it goes on to the next node, or skips to `end`.
typedef struct box_node {
    clv_box box;
    uint32_t end;  // the node after its subtree
    uint32_t item; // in a leaf, else NO_INDEX
} box_node;

// Add the boxes, then build. A zeroed index is empty.
typedef struct box_index {
    ARRAY(box_node) nodes;
} box_index;

// Both are false when out of memory.
bool box_index_add(box_index *index, clv_box box, uint32_t item);
bool box_index_build(box_index *index);
void box_index_free(box_index *index);

// In place of box_index_build, and several times as fast. The tree need not be balanced.
bool box_index_build_quickly(box_index *index);

typedef struct item_pair {
    uint32_t items[2];
} item_pair;

// Gives `visit` each pair of items whose boxes overlap, some at a time, until it returns false. The
// visitor may change its list.
typedef bool (*pair_visitor)(void *context, item_pair *pairs, size_t count);
bool box_index_visit_pairs(const box_index *index, pair_visitor visit, void *context);

// The next item whose box overlaps this one, or NO_INDEX. `cursor` starts at 0.
static inline uint32_t box_index_next(const box_index *index, clv_box box, uint32_t *cursor)
{
    while (*cursor < index->nodes.count) {
        const box_node *at = &index->nodes.items[*cursor];
        bool overlaps = boxes_overlap(at->box, box);
        *cursor = overlaps ? *cursor + 1 : at->end;
        if (overlaps && at->item != NO_INDEX) {
            return at->item;
        }
    }
    return NO_INDEX;
}

// The same for the items that a moving box comes near, as box_comes_near says.
static inline uint32_t box_index_next_along(const box_index *index, const moving_box *box,
                                            double tolerance, double until, uint32_t *cursor)
{
    while (*cursor < index->nodes.count) {
        const box_node *at = &index->nodes.items[*cursor];
        bool is_near = box_comes_near(box, at->box, tolerance, until);
        *cursor = is_near ? *cursor + 1 : at->end;
        if (is_near && at->item != NO_INDEX) {
            return at->item;
        }
    }
    return NO_INDEX;
}

#endif
