// A tree's segs and subsectors as a game numbers them, with their vertices in fixed point.
#ifndef FORMATS_DOOM_NODES_SEG_LIST_H
#define FORMATS_DOOM_NODES_SEG_LIST_H

#include "base/index_table.h"
#include "compile/segs/cells.h"
#include "formats/doom/nodes/outline.h"

typedef struct fixed_point {
    int32_t x, y;
} fixed_point;

typedef struct listed_seg {
    uint32_t vertices[2];
    uint32_t side;    // NO_INDEX for a miniseg, which is on no line
    uint32_t partner; // in GL nodes, the seg that runs the other way; or NO_INDEX
} listed_seg;

// In whole units, rounded outwards.
typedef struct node_box {
    int32_t top, bottom, left, right;
} node_box;

typedef struct listed_subsector {
    uint32_t first, count;
    node_box box;
} listed_subsector;

typedef struct seg_list {
    const map_outline *map;
    const seg_tree *tree;
    bool is_on_whole_units;
    ARRAY(fixed_point) vertices; // the map's own, and then the new ones
    index_table new_vertices;
    ARRAY(listed_seg) segs;
    ARRAY(listed_subsector) subsectors; // one for each leaf
} seg_list;

// These are false when out of memory. The list is to be freed even then.

// The parts of the lines alone, with the split points rounded to whole units or to fixed point.
bool seg_list_of_lines(seg_list *list, const map_outline *map, const seg_tree *tree,
                       bool is_on_whole_units);

// For GL nodes: each subsector is a closed loop, clockwise.
bool seg_list_of_cells(seg_list *list, const map_outline *map, const seg_cells *cells);

void seg_list_free(seg_list *list);

static inline node_box node_box_union(node_box a, node_box b)
{
    return (node_box){MAX(a.top, b.top), MIN(a.bottom, b.bottom), MIN(a.left, b.left),
                      MAX(a.right, b.right)};
}

#endif
