// Following a segment down the tree, past planes that have a thickness.
#ifndef LEVEL_TREE_SPANS_H
#define LEVEL_TREE_SPANS_H

#include "level/tree.h"

// The part of the segment, as fractions, that lies in a node's region.
typedef struct node_span {
    uint32_t node;
    double from, to;
} node_span;

// A plane node that the segment enters at `far.from`, and leaves at `leaves_at`.
typedef struct plane_crossing {
    const node *at;
    node_span far;
    double leaves_at;
} plane_crossing;

// Moves `here` from a plane node to its child on the side that the segment comes from. If the span
// comes within `thickness` of the plane, this is true, and `met` gets the rest.
static inline bool tree_pass_plane(const clv_tree *tree, clv_vec3 start, clv_vec3 end,
                                   double thickness, node_span *here, plane_crossing *met)
{
    const node *at = &tree->nodes.items[here->node];
    clv_plane plane = tree->planes.items[at->plane];
    double base = plane_distance(plane, start), rise = plane_distance(plane, end) - base;
    double from = base + rise * here->from, to = base + rise * here->to;
    if (lesser(from, to) > thickness || greater(from, to) < -thickness) {
        here->node = at->child[from < 0];
        return false;
    }
    double per_rise = rise != 0 ? 1 / rise : 0, middle = -base * per_rise;
    double half = rise != 0 ? thickness * fabs(per_rise) : HUGE_VAL;
    double leaves_at = lesser(here->to, middle + half);
    *met = (plane_crossing){
        at, {at->child[rise < 0], greater(here->from, middle - half), here->to}, leaves_at};
    *here = (node_span){at->child[rise >= 0], here->from, leaves_at};
    return true;
}

// A box that holds all within `reach` of the segment between two fractions.
static inline compact_box tree_span_box(const clv_tree *tree, clv_vec3 start, clv_vec3 end,
                                        double from, double to, double reach)
{
    clv_vec3 ends[] = {vec3_lerp(start, end, from), vec3_lerp(start, end, to)};
    return tree_compact_box(tree, box_grown(box_of_points(ends, 2), reach));
}

#endif
