// A scene is the geometry of a level, in its own units and axes.
//
// Add faces from one thread, then finish it. A finished scene is read-only and safe to share
// between threads.
#ifndef CLEAVE_SCENE_H
#define CLEAVE_SCENE_H

#include <cleave/base.h>

CLV_BEGIN_DECLS

typedef struct clv_scene clv_scene;

// Returns NULL when out of memory.
clv_scene *clv_scene_create(void);

// The same, but the scene and all that is built from it take their memory from `heap`, which
// is not copied and must outlive them. NULL means malloc.
clv_scene *clv_scene_create_with(const clv_allocator *heap);
void clv_scene_destroy(clv_scene *scene);

// Adds a face whose corners run counter-clockwise seen from the front. It may be concave or warped.
// The corners are copied. A face has from 3 to 32,768 of them, and a scene up to 200 million.
// A failure leaves the scene as it was.
bool clv_scene_add_face(clv_scene *scene, const clv_vec3 *corners, size_t count, clv_error *error);

// Turns the faces into flat convex polygons, numbered from 0 in the order added: a concave or
// warped face becomes several, and a face with no area, or with a coordinate that is NaN or beyond
// 1e30, none. Lengths below 4 millionths of the scene's radius count as zero from here on: that is
// the tolerance. After a failure it may be called again.
bool clv_scene_finish(clv_scene *scene, clv_error *error);

// The rest are for a finished scene.
size_t clv_scene_polygon_count(const clv_scene *scene);

// Which face a polygon came from, counting from 0 in the order added. UINT32_MAX for no polygon.
uint32_t clv_scene_face_of(const clv_scene *scene, uint32_t polygon_index);
clv_box clv_scene_bounds(const clv_scene *scene);

CLV_END_DECLS

#endif
