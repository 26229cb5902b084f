// Flat sheets seen from above, whose pixels follow from a formula.
#ifndef RENDER_SHEETS_H
#define RENDER_SHEETS_H

#include "render/pictures.h"

enum {
    SIDE = 64
};

// Unlit and straight down, such that the square from -1 to 1 at height 0 fills the picture.
frame_settings from_above(void);

// A square from -size to size. Its texture and its lightmap cover that from -1 to 1.
void add_sheet(clv_scene *scene, uint32_t material, double size, double z);

// Adds an image, and returns a new material that has it.
uint32_t add_texture(clv_scene *scene, int width, int height, const uint8_t (*texels)[4]);

// (x, y) counts from the top left.
void expect_pixel(stage *set, frame_settings frame, draw_mode mode, int x, int y,
                  clv_vec3 expected);

#endif
