// A tree while it is being built. Threads link drafts in any order; flattening fixes the layout.
#ifndef COMPILE_TREE_DRAFT_H
#define COMPILE_TREE_DRAFT_H

#include "compile/options.h"

// A fragment in the making. Its points are the tree's if it is whole, else in an arena.
typedef struct draft_fragment {
    const clv_vec3 *points;
    uint32_t point_count : 31;
    uint32_t is_cut : 1;
    uint32_t polygon;
} draft_fragment;

typedef ARRAY(draft_fragment) draft_fragment_array;

// Fragments that something else owns, in the order of their polygons.
typedef struct fragment_set {
    const draft_fragment *items;
    size_t count;
} fragment_set;

static inline winding draft_winding(const draft_fragment *part)
{
    return (winding){part->points, part->point_count};
}

typedef struct draft {
    struct draft *child[2];
    const clv_plane *free_plane; // the splitter, unless it is the plane of `plane_polygon`
    const draft_fragment *fragments;
    const uint32_t *cut_polygons;
    uint32_t plane_polygon;
    uint32_t fragment_count, cut_count;
    clv_node_kind kind;
} draft;

// Fills in the tree's nodes, boxes and fragments. False when out of memory.
bool flatten_drafts(clv_tree *tree, const draft *root, int threads);

#endif
