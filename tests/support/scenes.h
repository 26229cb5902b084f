// Seeded scenes for tests and benchmarks. Each fits within about 2 of the origin, and is finished.
#ifndef SUPPORT_SCENES_H
#define SUPPORT_SCENES_H

#include "level/scene.h"

clv_scene *new_scene(void);
clv_scene *finished(clv_scene *scene);

// Returns the new material's index. It is translucent if the opacity is below 1.
uint32_t add_color(clv_scene *scene, double red, double green, double blue, double opacity);
void add_face(clv_scene *scene, uint32_t material_index, size_t count, const clv_vec3 *corners);
void add_box(clv_scene *scene, uint32_t material_index, clv_box box);

// Evenly spread over the ball, or over its surface.
clv_vec3 random_point(uint64_t *seed, double radius);
clv_vec3 random_direction(uint64_t *seed);

// Squares at random places and angles, each in its own colour. One in `opaque_every` is opaque,
// or none if that is 0.
clv_scene *crossing_quads(uint64_t seed, size_t count, size_t opaque_every);

// Three glass tori about the three axes, of 4 x sides x sides triangles each.
clv_scene *crossing_tori(uint32_t sides);
clv_scene *glass_knot(uint32_t segments, uint32_t sides);

// Triangles with corners on a coarse grid: many share planes, edges and corners, or coincide.
clv_scene *lattice_triangles(uint64_t seed, size_t count);

// Glass spheres and slanted boxes of many sizes: apart, crossing and inside one another.
clv_scene *scattered_bodies(uint64_t seed, size_t count);

// Consumes `scene`.
clv_scene *moved_scene(clv_scene *scene, double scale, clv_vec3 offset);

// The scene of a source that has been read. Destroying it destroys the source too.
clv_scene *scene_owning(clv_source *source);

#endif
