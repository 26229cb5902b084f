// A 2D BSP tree as a game stores it: every cut runs through two points of the input's grid, and a
// leaf is only a convex set of segs, which are parts of the lines' sides.
#ifndef COMPILE_SEGS_SEG_TREE_H
#define COMPILE_SEGS_SEG_TREE_H

#include "base/error.h"
#include "geometry/partition.h"
#include "source/plan.h"

#include <cleave/tree.h>

// Coordinates are within this of zero.
#define SEG_TREE_REACH 32768.0

// A point this near a line is on it. That is far above the rounding of a split, and below the least
// distance between a point and a line that are both on whole numbers.
#define SEG_TREE_MARGIN 1e-6

typedef enum line_care {
    CARE_NONE,
    CARE_KEEP_WHOLE, // it is split only where no other cut will do
    CARE_CUT_FIRST, // it is a cut near the root, so that what lies behind it gets leaves of its own
} line_care;

// A line with no side gives no seg. With CARE_KEEP_WHOLE, it marks a place for cuts to avoid.
typedef struct sided_line {
    plan_point ends[2];
    uint32_t regions[2]; // on its right and on its left, or NO_INDEX where it has no side
    line_care care;
    bool is_opaque;
} sided_line;

typedef ARRAY(sided_line) sided_lines;

// Its front is on its right.
typedef struct cut_line {
    plan_point origin, direction;
} cut_line;

typedef struct tree_seg {
    plan_point ends[2]; // with its leaf on the right
    uint32_t side;      // twice its line, plus 1 for the left
} tree_seg;

// A leaf has at least one seg. Its region is that of the first, and has the most length in it.
typedef struct seg_leaf {
    uint32_t first, count, region;
} seg_leaf;

typedef struct seg_tree {
    const sided_lines *lines;
    partition_nodes nodes; // each before its children
    ARRAY(cut_line) cuts;  // one for each node
    ARRAY(seg_leaf) leaves;
    ARRAY(tree_seg) segs;
    uint32_t root;
} seg_tree;

// The lines must outlive the tree, which is to be freed even if this fails.
bool seg_tree_build(seg_tree *tree, const sided_lines *lines, clv_effort effort, clv_error *error);
void seg_tree_free(seg_tree *tree);

static inline uint32_t seg_tree_region_of(const seg_tree *tree, uint32_t side)
{
    return tree->lines->items[side / 2].regions[side % 2];
}

static inline clv_plane cut_plane(cut_line line)
{
    double length = plan_length(line.direction);
    clv_vec3 normal = {line.direction.y / length, -line.direction.x / length, 0};
    return (clv_plane){normal, normal.x * line.origin.x + normal.y * line.origin.y};
}

// The cut along a side of a line, with that side in front.
static inline cut_line cut_along(const sided_lines *lines, uint32_t side)
{
    const plan_point *ends = lines->items[side / 2].ends;
    return (cut_line){ends[side % 2], plan_sub(ends[!(side % 2)], ends[side % 2])};
}

#endif
