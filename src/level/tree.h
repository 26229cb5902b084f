// The layout of a finished tree.
#ifndef LEVEL_TREE_H
#define LEVEL_TREE_H

#include "geometry/box_index.h"
#include "level/scene.h"

#include <cleave/tree.h>

// What a subtree holds, so that a walk can skip it.
enum {
    HOLDS_OPAQUE = 1,
    HOLDS_TRANSLUCENT = 2,
    HOLDS_ANY = HOLDS_OPAQUE | HOLDS_TRANSLUCENT,
};

typedef struct node {
    uint32_t plane;                          // for CLV_NODE_PLANE, else NO_INDEX
    uint32_t child[2];                       // FRONT and BACK, or NO_INDEX
    uint32_t first_fragment, fragment_count; // in the order of their polygons
    uint32_t first_cut, cut_count;           // the polygons that arrived whole and were cut here
    uint8_t kind;
    uint8_t holds;
} node;

typedef struct fragment {
    uint32_t polygon;
    uint32_t first_point, point_count;
} fragment;

// A box in floats, as offsets from the centre of the scene's bounds. It is good to far less than
// the tolerance.
typedef struct compact_box {
    float min[3], max[3];
} compact_box;

// A node with more fragments is crowded. Searching them one by one would take too long, as in a
// fine sphere, which is a single leaf.
#define CROWDED_NODE_FRAGMENTS 512U

struct clv_tree {
    const clv_scene *scene;
    const clv_allocator *heap; // the scene's

    // In preorder, front before back: the root is 0, and children follow their parents.
    ARRAY(node) nodes;
    ARRAY(clv_box) boxes; // of each node's whole subtree
    ARRAY(fragment) fragments;
    ARRAY(compact_box) fragment_boxes; // so that a trace need not fetch the points of most
    box_index crowded; // the fragments of every crowded node, or none in a file that lacks them
    index_array cut_polygons;
    size_t depth;

    ARRAY(clv_plane) planes; // one for each polygon, by its index; then those of no polygon
    point_array points;      // one for each of the scene's corners; then those of cut fragments
};

static inline winding tree_fragment_winding(const clv_tree *tree, const fragment *part)
{
    return (winding){tree->points.items + part->first_point, part->point_count};
}

// How many of the node's fragments a search must test itself, since `crowded` does not have them.
static inline uint32_t tree_unindexed_count(const clv_tree *tree, const node *at)
{
    return at->fragment_count > CROWDED_NODE_FRAGMENTS && tree->crowded.nodes.count > 0
               ? 0
               : at->fragment_count;
}

static inline winding tree_polygon_winding(const clv_tree *tree, size_t polygon_index)
{
    const polygon *face = &tree->scene->mesh.polygons.items[polygon_index];
    return (winding){tree->points.items + face->first_corner, face->corner_count};
}

static inline compact_box tree_compact_box(const clv_tree *tree, clv_box box)
{
    clv_vec3 centre = box_centre(tree->scene->bounds);
    compact_box made;
    vec3_to_floats(vec3_sub(box.min, centre), made.min);
    vec3_to_floats(vec3_sub(box.max, centre), made.max);
    return made;
}

static inline bool compact_boxes_overlap(const compact_box *a, const compact_box *b)
{
    int overlaps = 1;
    for (int axis = 0; axis < 3; axis++) {
        overlaps &= (a->min[axis] <= b->max[axis]) & (b->min[axis] <= a->max[axis]);
    }
    return overlaps;
}

static inline bool tree_fragment_is_whole(const clv_tree *tree, const fragment *part)
{
    return part->first_point < tree->scene->mesh.corners.count;
}

static inline unsigned tree_polygon_holds(const clv_tree *tree, size_t polygon_index)
{
    return material_is_translucent(scene_material_of(tree->scene, polygon_index))
               ? HOLDS_TRANSLUCENT
               : HOLDS_OPAQUE;
}

double tree_fragment_area(const clv_tree *tree);

// The fragment after the last of a node's whole subtree.
static inline uint32_t subtree_fragment_end(const clv_tree *tree, const node *at)
{
    while (at->child[FRONT] != at->child[BACK]) {
        at = &tree->nodes.items[at->child[at->child[BACK] != NO_INDEX]];
    }
    return at->first_fragment + at->fragment_count;
}

// Returns the index after a subtree's last node. Nodes are in preorder, so a subtree is one range.
static inline uint32_t node_subtree_end(const clv_tree *tree, uint32_t index)
{
    const node *nodes = tree->nodes.items;
    while (nodes[index].child[FRONT] != nodes[index].child[BACK]) {
        index = nodes[index].child[nodes[index].child[BACK] != NO_INDEX];
    }
    return index + 1;
}

#endif
