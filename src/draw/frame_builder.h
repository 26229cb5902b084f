// Building a frame: posing what moves, culling, and filling the lists of triangles in order. Both
// Cleave's renderer and the library's clv_drawer draw what this gives.
#ifndef DRAW_FRAME_BUILDER_H
#define DRAW_FRAME_BUILDER_H

#include "draw/lists.h"
#include "view/frame.h"

typedef enum frame_list {
    LIST_FRONT_TO_BACK, // opaque polygons, whole
    LIST_BACK_TO_FRONT,
    LIST_MOVING_OPAQUE,
    LIST_MOVING_TRANSLUCENT, // for the modes that use no tree
    FRAME_LIST_COUNT,
} frame_list;

// Chooses a frame's terrain. With a finder, it cuts that into the finder's slots, and lists the
// slot of each run in rising order.
typedef bool (*terrain_filler)(void *context, slot_finder *finder, index_array *slots,
                               clv_error *error);

// It must stay at one address.
typedef struct frame_builder {
    const clv_scene *scene;
    const clv_tree *tree; // or NULL
    clv_box reach;        // of the scene
    clv_order *order;
    draw_mesh mesh;
    list_source from;
    pose_set poses;
    slot_finder slots; // made if there is a tree, and terrain or poses to place in it
    insertion inserted;
    occlusion occlusion_buffer; // made when it is first used

    // Of the last frame.
    const frame_settings *settings;
    clv_plane frustum[FRAME_SIDES];
    clv_view view;
    depth_range depths;
    occlusion *occluding; // the buffer if it used occlusion culling, else NULL
    merged_order merged;
    triangle_list lists[FRAME_LIST_COUNT];
} frame_builder;

// What grows from frame to frame is on `frame_heap`. The builder is to be freed even if this fails.
// It needs a mesh and movers next, and either may be replaced later.
bool frame_builder_create(frame_builder *builder, const clv_scene *scene, const clv_tree *tree,
                          const clv_allocator *frame_heap, clv_error *error);
bool frame_builder_set_mesh(frame_builder *builder, const mesh_options *options, clv_error *error);

// Poses the movers and billboards of `moving`, which has the scene's materials, and leaves out the
// polygons that are flagged. `hides_polygon` may be NULL. Both must last until they are replaced.
bool frame_builder_set_movers(frame_builder *builder, const clv_scene *moving,
                              const bool *hides_polygon, clv_error *error);
void frame_builder_free(frame_builder *builder);

// `fill_terrain` is called once if the scene has terrain. With NULL, terrain is left out.
bool frame_build(frame_builder *builder, const frame_settings *settings,
                 terrain_filler fill_terrain, void *context, clv_error *error);

#endif
