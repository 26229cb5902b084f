// The inside of a renderer, shared by the files that make it, fill its lists and draw them.
#ifndef RENDER_RENDERER_STATE_H
#define RENDER_RENDERER_STATE_H

#include "draw/relight.h"
#include "render/guests.h"
#include "render/lists.h"
#include "render/peel.h"
#include "render/terrain_mesh.h"

typedef struct renderer {
    const clv_scene *scene;
    const clv_tree *tree;
    bool is_animated, is_painted;
    frame_builder builder;
    surface_table table;
    surface_shader shader;
    gpu_mesh geometry;
    gpu_lists lists;
    terrain_mesh terrains;
    relighter lights;
    uint8_t *texels, *bordered; // for any one lightmap that is repainted
    image flickering;           // a copy of the lightmap that flickers, once a frame has needed it
    double flicker_time;        // that it shows
    target picture;
    peeler layers;
    struct renderer *host; // whose picture and peeler are used: itself, unless it is a guest
    renderer_guests guests;

    // Of the frame being drawn.
    const frame_settings *settings;
    frame_stats stats;
} renderer;

// Poses what moves, culls, orders, and fills the lists for a frame.
bool renderer_prepare_frame(renderer *drawer, const frame_settings *settings, clv_error *error);

#endif
