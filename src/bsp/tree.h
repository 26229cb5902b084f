// The layout of a finished tree.
#ifndef BSP_TREE_H
#define BSP_TREE_H

#include "base/progress.h"
#include "scene/scene.h"

#include <cleave/tree.h>

typedef enum node_kind {
    // Its fragments lie in its plane, and its children on either side.
    NODE_PLANE,
    // A convex leaf: each fragment lies behind the planes of all the others, like the faces of a
    // convex body. It orders its fragments without dividing space. Its BACK child, if it has one,
    // lies behind them all.
    NODE_CONVEX,
    // The same with each fragment in front of the others, like the walls of a convex room.
    NODE_HOLLOW,
} node_kind;

// What a subtree holds, so that a walk can skip it.
enum {
    HOLDS_OPAQUE = 1,
    HOLDS_TRANSLUCENT = 2,
    HOLDS_ANY = HOLDS_OPAQUE | HOLDS_TRANSLUCENT,
};

typedef struct node {
    uint32_t plane;                          // for NODE_PLANE, else NO_INDEX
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

struct clv_tree {
    const clv_scene *scene;
    const clv_allocator *heap; // the scene's

    // In preorder, front before back: the root is 0, and children follow their parents.
    ARRAY(node) nodes;
    ARRAY(clv_box) boxes; // of each node's whole subtree
    ARRAY(fragment) fragments;
    ARRAY(compact_box) fragment_boxes; // so that a trace need not fetch the points of most
    index_array cut_polygons;
    size_t depth;

    ARRAY(clv_plane) planes; // one for each polygon, by its index; then those of no polygon
    point_array points;      // one for each of the scene's corners; then those of cut fragments
};

static inline winding tree_fragment_winding(const clv_tree *tree, const fragment *part)
{
    return (winding){tree->points.items + part->first_point, part->point_count};
}

static inline winding tree_polygon_winding(const clv_tree *tree, size_t polygon_index)
{
    const polygon *face = &tree->scene->polygons.items[polygon_index];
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

static inline bool tree_fragment_is_whole(const clv_tree *tree, const fragment *part)
{
    return part->first_point < tree->scene->corners.count;
}

static inline unsigned tree_polygon_holds(const clv_tree *tree, size_t polygon_index)
{
    return material_is_translucent(scene_material_of(tree->scene, polygon_index))
               ? HOLDS_TRANSLUCENT
               : HOLDS_OPAQUE;
}

// With the defaults filled in. `given` may be NULL.
clv_tree_options tree_resolve_options(const clv_scene *scene, const clv_tree_options *given);

// A meter for the callback in `options`, which may be NULL.
static inline progress tree_options_meter(const clv_tree_options *options)
{
    return options ? (progress){.callback = options->progress, .context = options->progress_context}
                   : (progress){0};
}

// The options for a job that is the meter's next stage, up to the share `end`.
static inline clv_tree_options tree_options_for_stage(const clv_tree_options *given,
                                                      progress *meter, double end)
{
    clv_tree_options options = given ? *given : (clv_tree_options){0};
    progress_begin_stage(meter, end);
    options.progress = meter->callback ? progress_relay : NULL;
    options.progress_context = meter;
    return options;
}

typedef enum tree_purpose {
    TREE_FOR_DRAWING,
    TREE_FOR_CELLS, // of the polygons alone, and with plane nodes only, so that it divides space
} tree_purpose;

clv_tree *tree_build_for(tree_purpose purpose, const clv_scene *scene,
                         const clv_tree_options *options, clv_error *error);

double tree_fragment_area(const clv_tree *tree);

#endif
