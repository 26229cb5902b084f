// The whole face that a part was cut from. Colours and outlines come from it, so no cut shows.
#ifndef FORMATS_SVG_FACES_H
#define FORMATS_SVG_FACES_H

#include "formats/svg/parts.h"

// Reused from part to part. A zeroed one is ready.
typedef struct whole_face {
    vertex_array corners;
    point_array points; // their positions
    clv_plane plane;
    uint32_t material; // NO_INDEX for terrain
    bool is_billboard;
    const clv_scene *owner; // the level or a mover's body, or NULL if it is no polygon
    uint32_t polygon;
    uint32_t owner_number; // 0 for the level, else the mover's index plus one
} whole_face;

// False when out of memory.
bool whole_face_of(whole_face *face, const view_parts *all, const view_part *part);
void whole_face_free(whole_face *face);

// Whether the compiler made the scene's faces, from brushes or a floor plan.
static inline bool faces_are_generated(const clv_scene *scene)
{
    return scene->layouts.count > 0 || scene->source->brushwork.brushes.count > 0 ||
           scene->source->brushwork.is_compiled;
}

// For each of the scene's corners, whether the edge that leaves it only divides a face: one that
// was concave or bent, or that CSG cut up. Free it with g_free. NULL when out of memory.
bool *scene_inner_edges(const clv_scene *scene);

// Whether a segment runs along one of the face's own edges. `inner` is its owner's, or NULL.
bool face_has_edge(const whole_face *face, const bool *inner, clv_vec3 start, clv_vec3 end,
                   double tolerance);

#endif
