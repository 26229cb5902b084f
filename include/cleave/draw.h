// What a renderer needs to draw a level: vertices, materials and images once, and for each frame
// the triangles to draw, culled and in order. Nothing here calls a graphics API.
#ifndef CLEAVE_DRAW_H
#define CLEAVE_DRAW_H

#include <cleave/level.h>
#include <cleave/order.h>

CLV_BEGIN_DECLS

// The camera is right-handed and in the scene's units. An orthographic projection shows the plane
// through the target at the same size as the perspective one would.
typedef struct clv_camera {
    clv_vec3 eye, target, up;
    double fov; // vertical, in degrees
    bool orthographic;
    // An oblique view is an orthographic one that leans north by this slope, and is stretched
    // upwards so that level ground keeps its shape. It is 0 in the other views.
    double lift;
    // The picture is drawn this much taller than it would be, for the same vertical field of view.
    // 0 means 1.
    double pixel_aspect;
} clv_camera;

// The level's start, or else a view of all of it. `aspect` is the picture's width over its height.
bool clv_level_camera(const clv_level *level, double aspect, clv_camera *camera, clv_error *error);

typedef struct clv_vertex {
    float position[3];
    int16_t normal[3]; // a length of 1 is 32767
    // Coplanar polygons that overlap, such as decals, have rising layers. Offset the depth by it.
    uint16_t layer;
    float uv[2], lightmap_uv[2]; // (0, 0) is an image's top left corner
    uint8_t color[4];
    uint32_t material;
} clv_vertex;

// The state for drawing one level, on one thread.
typedef struct clv_drawer clv_drawer;

typedef struct clv_drawer_options {
    size_t size;
    clv_vec3 origin; // is subtracted from every position, so that floats serve far from zero
    // The caller's moving objects: finished sources that hold only meshes. They are copied, and one
    // may be listed many times.
    const clv_source *const *objects;
    size_t object_count;
    // Doors and lifts are drawn where this walker of the level has them. It must outlive the
    // drawer.
    const clv_walker *walker;
    // What is set aside for frames, which allocate nothing until they outgrow it. By default it is
    // 16 MB, or 64 MB with terrain.
    size_t frame_bytes;
} clv_drawer_options;

// The level must outlive the drawer.
clv_drawer *clv_drawer_create(const clv_level *level, const clv_drawer_options *options,
                              clv_error *error);
void clv_drawer_destroy(clv_drawer *drawer);

// What is uploaded once. The materials and images are the level's, and then those that its terrain
// and the objects add.
typedef struct clv_assets {
    const clv_vertex *vertices;
    size_t vertex_count;
    const clv_image *images; // textures and lightmaps
    size_t image_count;
    clv_indices frames; // the images that materials name by first_frame and frame_count
    size_t material_count;
    const clv_stage *stages; // that materials name by first_stage and stage_count
    size_t stage_count;
} clv_assets;

// They belong to the drawer. NULL if that is.
const clv_assets *clv_drawer_assets(const clv_drawer *drawer);

// Fills in the material with the `texture`, `cutoff` and `uv_offset` of that moment. Set its
// `size`.
bool clv_drawer_material(const clv_drawer *drawer, size_t index, double time,
                         clv_material *material, clv_error *error);

typedef struct clv_frame_options {
    size_t size;
    clv_camera camera;        // an `up` or a `fov` of zero is the level's
    int width, height;        // of the picture, in pixels
    double time;              // in seconds
    double greatest_distance; // what is wholly further ahead is culled; by default nothing is
    // Where each of the objects is. One whose transform is all zeros is left out.
    const clv_transform *places;
    bool skips_occlusion; // culls by the frustum alone
} clv_frame_options;

// A run of a list's indices that has one material.
typedef struct clv_batch {
    uint32_t material, first, count;
} clv_batch;

// Triangles, counter-clockwise from the front. Those whose back is turned and does not show are
// left out, so draw them with face culling off.
typedef struct clv_draw_list {
    clv_indices indices;
    const clv_batch *batches;
    size_t batch_count;
} clv_draw_list;

typedef struct clv_frame {
    // Draw this first, with depth writes. The level's polygons are front to back, and then come
    // moving objects and terrain.
    clv_draw_list opaque;
    // Then blend this, with the depth test but no writes. It is exactly back to front, and moving
    // objects are cut to take their places in it.
    clv_draw_list transparent;
    // The vertices of what moves, and of terrain. Their indices follow those of the assets.
    const clv_vertex *vertices;
    size_t vertex_count;
    clv_indices changed_images; // lightmaps that moving lights have repainted since the last frame
    double near_plane, far_plane; // distances ahead that hold all that is listed, tightly
} clv_frame;

// The frame belongs to the drawer, and lasts until the next. NULL after a failure.
const clv_frame *clv_drawer_frame(clv_drawer *drawer, const clv_frame_options *options,
                                  clv_error *error);

CLV_END_DECLS

#endif
