// What a frame is to show, and what drawing it took.
#ifndef RENDER_FRAME_H
#define RENDER_FRAME_H

#include "render/camera.h"

typedef enum draw_mode {
    MODE_HYBRID,  // tree and depth buffer
    MODE_BSP,     // tree alone
    MODE_ZBUFFER, // depth buffer alone: opaque, then translucent in file order
    MODE_NONE,    // neither
    MODE_PEEL,    // depth peeling of the unsplit input, the reference
    MODE_COUNT,
} draw_mode;

// As --mode spells them, ending with NULL.
extern const char *const draw_mode_names[MODE_COUNT + 1];

static inline bool mode_uses_tree(draw_mode mode)
{
    return mode == MODE_HYBRID || mode == MODE_BSP;
}

static inline bool mode_uses_depth(draw_mode mode)
{
    return mode != MODE_BSP && mode != MODE_NONE;
}

// Which of a terrain's two colours are shown.
typedef enum terrain_light {
    LIGHT_BOTH,
    LIGHT_PRIMARY,
    LIGHT_SECONDARY,
    LIGHT_NEITHER,
    LIGHT_COUNT,
} terrain_light;

// As --terrain-light spells them, ending with NULL.
extern const char *const terrain_light_names[LIGHT_COUNT + 1];

typedef struct frame_settings {
    camera camera;
    draw_mode mode;
    int width, height, samples;
    uint8_t background[3];
    bool xray; // every surface two-sided, and blended at xray_opacity
    double xray_opacity;
    bool unlit, no_cull, outlines;
    terrain_light terrain_light;
    double time; // in seconds
    bool paused; // a window does not let the time run
} frame_settings;

typedef struct frame_stats {
    size_t fragments_drawn; // a polygon drawn whole counts as one
    size_t draw_calls;
} frame_stats;

#endif
