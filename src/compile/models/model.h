// The brushes of one model, as the trees that a game's engine wants: one whose leaves have contents
// and whose nodes carry the drawn faces, and one for each size of box that moves.
#ifndef COMPILE_MODELS_MODEL_H
#define COMPILE_MODELS_MODEL_H

#include "compile/brushes/csg.h"
#include "compile/hull/hull.h"
#include "level/cells.h"

typedef struct brush_model {
    csg_input brushes;      // its set holds this model's alone
    const clv_cells *cells; // of the world, which tell its outside; NULL for any other model
    double tolerance;       // of its hulls
} brush_model;

// The outside is solid, and so is all that a brush fills but for one that can be seen through.
typedef struct model_leaf {
    clv_box bounds;
    clv_contents contents;
    uint32_t cluster;
} model_leaf;

// It lies in its node's plane, and within that node's region.
typedef struct node_face {
    point_range corners;
    uint32_t node, side;
    bool faces_back;
} node_face;

typedef struct leaf_tree {
    hull space;
    ARRAY(model_leaf) leaves;
    ARRAY(node_face) faces; // in the order of their nodes. A two-sided one is there twice
    point_array points;
} leaf_tree;

// Each is to be freed even if its build fails. `materials` are those that the sides name.
bool leaf_tree_build(leaf_tree *made, const brush_model *model, const clv_material *materials,
                     clv_error *error);
void leaf_tree_free(leaf_tree *made);

// For the brushes that stop sweeps, grown by a box. Every open leaf is number 0.
bool clip_hull_build(hull *made, const brush_model *model, clv_box by, clv_error *error);

// The bounds of the brushes, with room round them for a box's hull.
static inline clv_box model_space(const brush_model *model, clv_box by)
{
    const box_index *index = model->brushes.index;
    clv_box bounds = index->nodes.count > 0 ? index->nodes.items->box : (clv_box){.min.x = 0};
    return box_grown((clv_box){vec3_add(bounds.min, by.min), vec3_add(bounds.max, by.max)},
                     16 * model->tolerance);
}

static inline bool model_is_outside_at(const brush_model *model, clv_vec3 point)
{
    return model->cells && model->cells->cells.items[cells_find(model->cells, point)].contents ==
                               CLV_CONTENTS_OUTSIDE;
}

#endif
