// Pictures that stand at a point and turn to face the camera.
#ifndef SCENE_SPRITE_H
#define SCENE_SPRITE_H

#include "base/error.h"
#include "scene/motion.h"

#include <cleave/scene.h>
#include <stdint.h>

// A sprite as seen from one side: a rectangle that shows the whole of its material's texture.
typedef struct sprite_view {
    uint32_t material;
    float left, bottom;  // the lower left corner, rightward and upward from the sprite's position
    float width, height; // all four in the scene's units
    bool mirrored;       // flips the texture from left to right; the rectangle stays where it is
} sprite_view;

// It stays parallel to the scene's up axis, and turns about it to lie square to the view. It is in
// no tree, stops no trace, and counts as no polygon. Seen from straight above, it lies flat.
typedef struct sprite {
    clv_vec3 position;
    uint8_t color[4]; // as a vertex colour
    // Into the scene's sprite views, which sprites may share. With n of them, view k shows when the
    // eye is k / n of a turn counter-clockwise from the heading: 0 is the face, and of 8, view 2 is
    // the sprite's left side.
    uint32_t first_view, view_count;
    float heading; // in degrees, counter-clockwise from +X as seen from above
    bool tilts;    // faces the camera fully, not only about the up axis
    slide move;
} sprite;

// Each appends, so the first new item's index is its array's count before the call.
bool scene_add_sprite_views(clv_scene *scene, const sprite_view *views, size_t count,
                            clv_error *error);
bool scene_add_sprite(clv_scene *scene, sprite added, clv_error *error);

#endif
