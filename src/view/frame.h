// A frame's settings, and the statistics of drawing it.
#ifndef VIEW_FRAME_H
#define VIEW_FRAME_H

#include "view/camera.h"

typedef enum draw_mode {
    MODE_HYBRID,  // tree and depth buffer
    MODE_BSP,     // painter's algorithm by the tree alone
    MODE_ZBUFFER, // depth buffer alone: opaque, then transparent in file order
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

// All but materials and overdraw need renderer_set_paint.
typedef enum coloring {
    COLOR_BY_MATERIAL,
    COLOR_BY_FRAGMENT,
    COLOR_BY_CELL,
    COLOR_BY_DEPTH,
    COLOR_BY_OVERDRAW,
    COLOR_BY_SIDE,
    COLOR_BY_SIGHT,
} coloring;

// In overdraw, what each surface that is drawn adds to a pixel, out of 255.
enum {
    OVERDRAW_RED = 80,
    OVERDRAW_GREEN = 28,
    OVERDRAW_BLUE = 8,
};

typedef enum scrub_direction {
    SCRUB_OFF,
    SCRUB_BACK_TO_FRONT,
    SCRUB_FRONT_TO_BACK,
} scrub_direction;

// The inspector's changes to a frame. A zeroed one changes nothing.
typedef struct frame_inspection {
    coloring colors;
    bool is_frozen; // culling is by these sides, and not by the camera's
    clv_plane frozen_sides[4];
    bool has_section; // what is in front of it is cut away
    clv_plane section;
    bool shows_backs;
    // In the bsp mode, only so many steps from one end of the order are drawn. A step is a
    // fragment, a moving fragment, or a run of terrain.
    scrub_direction scrub;
    size_t scrub_steps;
    bool leaves_depths; // keeps the opaque depths in any mode, so that they can hide overlays
} frame_inspection;

// A line drawing, in place of the picture.
typedef struct line_style {
    bool is_on, shows_hidden;
    double crease_degrees; // or 0 for the default
} line_style;

// A section is drawn this many tolerances beyond the plane that was asked for, since a face that
// lies in that plane would flicker.
#define SECTION_OFFSET_TOLERANCES 2

static inline clv_plane section_as_asked(const frame_inspection *shown, double tolerance)
{
    return (clv_plane){shown->section.normal,
                       shown->section.offset - SECTION_OFFSET_TOLERANCES * tolerance};
}

// Unit vectors that point towards the sky and the sun.
typedef struct frame_light {
    clv_vec3 sky, sun;
} frame_light;

typedef struct frame_settings {
    clv_camera camera;
    draw_mode mode;
    int width, height, samples;
    uint8_t background[3];
    bool xray; // every surface two-sided, and blended at xray_opacity
    double xray_opacity;
    bool unlit, wireframe;
    bool light_alone;           // half of the light, as it is stored, in place of the colours
    double gamma;               // or 0 for 1
    bool no_cull, no_occlusion; // no culling at all; frustum culling only
    double greatest_distance;   // ahead of the eye, or 0 for no limit
    terrain_light terrain_light;
    double time; // in seconds
    bool paused; // a window does not let the time run
    frame_inspection inspection;
    line_style lines;
    frame_light light; // or zero, to light by the camera's up vector
} frame_settings;

static inline frame_light frame_light_of(const frame_settings *settings)
{
    return vec3_is_zero(settings->light.sky)
               ? (frame_light){vec3_normalize(settings->camera.up), camera_sun(&settings->camera)}
               : settings->light;
}

#define FRAME_SIDES 5

// The plane at the greatest distance, facing the eye.
static inline clv_plane frame_far_plane(const frame_settings *settings)
{
    clv_vec3 forward = camera_axes_of(&settings->camera).forward;
    return plane_flipped((clv_plane){forward, vec3_dot(forward, settings->camera.eye) +
                                                  settings->greatest_distance});
}

// Gives the sides that a frame is culled by, and returns their number.
static inline size_t frame_frustum(const frame_settings *settings, clv_plane sides[FRAME_SIDES])
{
    if (settings->inspection.is_frozen) {
        memcpy(sides, settings->inspection.frozen_sides, sizeof settings->inspection.frozen_sides);
        return 4;
    }
    camera_frustum(&settings->camera, settings->width, settings->height, sides);
    sides[4] = frame_far_plane(settings);
    return settings->greatest_distance > 0 ? 5 : 4;
}

static inline bool frame_draws_opaque_first(const frame_settings *settings)
{
    return settings->mode == MODE_HYBRID && !settings->xray;
}

static inline bool frame_needs_depth_pass(const frame_settings *settings)
{
    return settings->wireframe ||
           (settings->inspection.leaves_depths && !mode_uses_depth(settings->mode));
}

// Whether the frame uses occlusion culling. From outside a level, too little is occluded to repay
// the work.
static inline bool frame_uses_occlusion(const frame_settings *settings, clv_box bounds)
{
    const frame_inspection *asked = &settings->inspection;
    bool sees_through = settings->xray || asked->is_frozen || asked->has_section ||
                        asked->shows_backs || asked->scrub != SCRUB_OFF;
    return mode_uses_tree(settings->mode) && !settings->no_cull && !settings->no_occlusion &&
           !sees_through && !settings->camera.orthographic &&
           box_distance(bounds, settings->camera.eye) == 0;
}

typedef struct frame_stats {
    size_t fragments_drawn; // a polygon drawn whole counts as one
    size_t draw_calls;
    depth_range depths;
    size_t scrub_step_count;    // of the whole order
    uint32_t scrubbed_fragment; // that the last step drew, or NO_INDEX
    size_t placements_left_out; // of a world, for lack of memory
    bool is_unfinished;         // the next frame will show more of a world
} frame_stats;

#endif
