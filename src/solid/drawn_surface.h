// Finding which of a scene's polygons is seen on the face of a convex piece, and its texture.
#ifndef SOLID_DRAWN_SURFACE_H
#define SOLID_DRAWN_SURFACE_H

#include "level/scene.h"
#include "solid/triangle_index.h"

typedef struct drawn_surface {
    const clv_scene *scene;
    triangle_index triangles; // labelled with their polygons
    index_array seen;         // the rest is scratch
    point_array clipped, spare[2];
} drawn_surface;

// False when out of memory. It is to be freed either way.
bool drawn_surface_create(drawn_surface *made, const clv_scene *scene);
void drawn_surface_free(drawn_surface *freed);

// The axes that give a triangle its texture coordinates once it has been moved by `place`.
void drawn_texture_axes(const drawn_surface *drawn, const indexed_triangle *of,
                        const transform *place, texture_axis axes[2]);

// Sets `cover` to the triangle that covers most of the face, or to NO_INDEX. If another there looks
// different and `seam` is not NULL, that is set to a plane between the two, which crosses the face
// squarely. False when out of memory.
bool drawn_find_cover(drawn_surface *drawn, winding face, clv_plane plane, uint32_t *cover,
                      clv_plane *seam);

#endif
