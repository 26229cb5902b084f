// Drawing in tests, and comparing what is drawn.
#ifndef RENDER_PICTURES_H
#define RENDER_PICTURES_H

#include "level/tree.h"
#include "render/renderer.h"

// For cmocka_run_group_tests.
int open_gl(void **state);
int close_gl(void **state);

// A scene, compiled and loaded.
typedef struct stage {
    clv_scene *scene;
    clv_tree *tree;
    renderer *drawer;
    frame_stats stats; // of the last picture
} stage;

// Takes the scene.
stage stage_open(clv_scene *scene);
void stage_close(stage *set);

// Without anti-aliasing, on a magenta that tests' scenes do not have.
frame_settings plain_frame(clv_camera camera, int width, int height);

// Looks at the middle of the scene, from outside it or from within.
clv_camera random_camera(const clv_scene *scene, uint64_t *seed, bool inside);

// RGB, bottom row first. The caller frees it.
uint8_t *stage_draw(stage *set, frame_settings frame, draw_mode mode);

// Whether a channel differs by more than 3.
bool pixel_is_wrong(const uint8_t *actual, const uint8_t *expected);

// The share of the reference's covered pixels that the picture gets wrong. `left_out` may be NULL.
double share_wrong(const uint8_t *picture, const uint8_t *reference, const frame_settings *frame,
                   const bool *left_out);

// For each pixel, whether its ray meets two overlapping polygons at the same depth, as found by
// casting it at every polygon near it. Depth peeling draws only one of them. The caller frees it.
bool *coincident_pixels(const clv_tree *tree, const frame_settings *frame);

#endif
