// Drawing a scene in any of the modes. Every call needs the same OpenGL context current.
#ifndef RENDER_RENDERER_H
#define RENDER_RENDERER_H

#include "render/guests.h"

#include <cleave/order.h>

typedef struct renderer renderer;
struct paint_coat;
struct pose_set;

// The scene and the tree must outlive the renderer. Without a tree, only the modes that use none
// can be drawn.
renderer *renderer_create(const clv_scene *scene, const clv_tree *tree, clv_error *error);
void renderer_destroy(renderer *drawer);

// A guest draws over its host's picture, with depths of its own, and shares the host's programs.
renderer *renderer_create_guest(renderer *host, const clv_scene *scene, const clv_tree *tree,
                                clv_error *error);

void renderer_set_guests(renderer *host, renderer_guests guests);

// An estimate of its memory, here and in the driver, without the picture's.
size_t renderer_bytes(const renderer *drawer);

// Draws the coat's flat-coloured fragments in place of the surfaces; NULL undoes it. If this fails,
// the renderer can only be destroyed.
bool renderer_set_paint(renderer *drawer, const struct paint_coat *coat, clv_error *error);

// Draws the movers and billboards of `moving`, which has the scene's materials, in place of the
// scene's own, and leaves out the polygons that are flagged. Both must last until they are
// replaced, and NULL for both undoes it. If this fails, the renderer can only be destroyed.
bool renderer_set_movers(renderer *drawer, const clv_scene *moving, const bool *hides_polygon,
                         clv_error *error);
const bool *renderer_hidden_polygons(const renderer *drawer);

// Call this when the scene's baked light has been stored again. False when out of memory.
bool renderer_take_light(renderer *drawer);

// Draws off screen. The GPU may still be at work when this returns.
bool renderer_draw(renderer *drawer, const frame_settings *settings, frame_stats *stats,
                   clv_error *error);

// Whether the picture may change with time.
bool renderer_is_animated(const renderer *drawer);

// What moves, as the last frame had it.
const struct pose_set *renderer_poses(const renderer *drawer);

// Binds the last frame, for more to be drawn into it.
void renderer_resume(const renderer *drawer);

// Waits for the GPU, as a benchmark must.
void renderer_finish(void);

// The last frame as RGB, bottom row first, for the caller to free.
uint8_t *renderer_read(const renderer *drawer, clv_error *error);

// Copies the last frame to the window.
void renderer_show(const renderer *drawer);

#endif
