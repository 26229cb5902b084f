// A tree while it is being built. Threads link drafts in any order; flattening fixes the layout.
#ifndef BSP_DRAFT_H
#define BSP_DRAFT_H

#include "bsp/tree.h"

// A fragment in the making. Its points are the tree's if it is whole, else in an arena.
typedef struct piece {
    const clv_vec3 *points;
    uint32_t point_count : 31;
    uint32_t is_cut : 1;
    uint32_t polygon;
} piece;

typedef ARRAY(piece) piece_array;

// Pieces that something else owns, in the order of their polygons.
typedef struct piece_set {
    const piece *items;
    size_t count;
} piece_set;

static inline winding piece_winding(const piece *part)
{
    return (winding){part->points, part->point_count};
}

typedef struct draft {
    struct draft *child[2];
    const clv_plane *free_plane; // the splitter, unless it is the plane of `plane_polygon`
    const piece *pieces;
    const uint32_t *cut_polygons;
    uint32_t plane_polygon;
    uint32_t piece_count, cut_count;
    node_kind kind;
} draft;

// Fills in the tree's nodes, boxes and fragments. False when out of memory.
bool flatten_drafts(clv_tree *tree, const draft *root, int threads);

#endif
