// The inside of a clv_drawer, shared by the files that create it and that make its frames.
#ifndef DRAW_DRAWER_H
#define DRAW_DRAWER_H

#include "base/reserve.h"
#include "draw/relight.h"
#include "draw/terrain_triangles.h"

struct clv_drawer {
    const clv_scene *scene;
    const clv_walker *walker; // or NULL
    reserve memory;
    // Its source has all that is drawn but the still polygons: the level's materials, images,
    // movers and billboards, and then the objects. Only lightmaps that change have pixels of their
    // own.
    clv_scene *drawn;
    size_t first_object; // among its movers
    frame_builder builder;
    terrain_triangles terrains;
    relighter lights;

    ARRAY(clv_image) images;
    clv_assets assets;
    frame_settings settings;
    index_array changed_images;
    clv_frame frame;
};

#endif
