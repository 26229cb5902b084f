// Where in its file a polygon came from.
#ifndef INSPECT_SOURCE_H
#define INSPECT_SOURCE_H

#include "scene/scene.h"

typedef struct polygon_source {
    uint32_t number;            // in the order read
    uint32_t line;              // or 0
    const surface_owner *owner; // or NULL
    uint32_t sector, plan_line; // or NO_INDEX
    const char *material;
} polygon_source;

// A carved face may be merged from several brushes, so the point matters.
polygon_source source_of_polygon(const clv_scene *scene, uint32_t polygon_index, clv_vec3 point);

// Of one of the polygons of a mover's body.
polygon_source source_of_moving(const clv_scene *scene, const mover *thing, uint32_t polygon_index);

// Of a door or a lift that a walker has lifted out of the tree, as `thing`.
polygon_source source_of_machine(const clv_scene *scene, const machine *driver, const mover *thing,
                                 uint32_t polygon_index);

// The node or leaf of the floor plan's layout that the polygon was made in, or NO_INDEX.
uint32_t plan_home_of(const clv_scene *scene, uint32_t polygon_index);

// Of the floor plan's lines that lie in the plane, the nearest to the point. NO_INDEX if none does.
uint32_t plan_line_in(const clv_scene *scene, clv_plane plane, clv_vec3 point);

#endif
