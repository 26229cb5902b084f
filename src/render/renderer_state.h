// The inside of a renderer, shared by the files that make it, fill its lists and draw them.
#ifndef RENDER_RENDERER_STATE_H
#define RENDER_RENDERER_STATE_H

#include "render/lists.h"
#include "render/moving.h"
#include "render/peel.h"
#include "render/renderer.h"
#include "render/terrain_mesh.h"

struct renderer {
    const clv_scene *scene;
    const clv_tree *tree;
    clv_order *order;
    surface_table table;
    surface_shader shader;
    mesh geometry;
    terrain_mesh land;
    slot_finder slots; // with a tree, and terrain or poses to go into it
    occlusion walls;   // made when first used
    moving_things moving;
    target picture;
    peeler layers;
    draw_lists lists;
    renderer *host; // whose picture and peeler are used: itself, unless it is a guest
    renderer_guests guests;

    // Of the frame being drawn.
    const frame_settings *settings;
    clv_plane frustum[4];
    clv_view view;
    occlusion *hiding; // `walls`, or NULL
    frame_stats stats;
};

static inline bool draws_opaque_first(const frame_settings *settings)
{
    return settings->mode == MODE_HYBRID && !settings->xray;
}

static inline bool needs_depth_pass(const frame_settings *settings)
{
    return settings->outlines ||
           (settings->inspection.leaves_depths && !mode_uses_depth(settings->mode));
}

// Poses what moves, culls, orders, and fills the lists for a frame.
bool renderer_choose(renderer *drawer, const frame_settings *settings, clv_error *error);

#endif
