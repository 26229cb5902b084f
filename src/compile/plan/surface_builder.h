// What the stages that make a plan's flats and walls share.
#ifndef COMPILE_PLAN_SURFACE_BUILDER_H
#define COMPILE_PLAN_SURFACE_BUILDER_H

#include "compile/plan/edges.h"
#include "level/plan_faces.h"
#include "level/plan_storeys.h"
#include "level/scene.h"

typedef struct surface_builder {
    clv_scene *scene;
    const floor_plan *plan;
    plan_layout *layout;
    double margin;
    bool *is_corner; // for each of the layout's corners: whether anything that is drawn ends there
    uint32_t *lids;  // two for each sector: the neighbour whose flat runs on across it, or NO_INDEX
    plan_face face;
    ARRAY(double) heights;
    clv_error *error;
} surface_builder;

// Ends the face in hand, which lies in the node or leaf `home`. One with no area is dropped.
bool surface_builder_end_face(surface_builder *work, const plan_texture *paint, uint32_t home);

// For a subsector that is not void.
void subsector_storeys(const plan_layout *layout, const subsector *leaf, storey_list *found);

#endif
