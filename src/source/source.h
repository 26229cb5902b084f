// A source is what an author made, whichever file it came from: meshes, brushes, floor plans,
// terrains, moving objects and entities, with their materials.
//
// A reader fills it in, and source_finish ends the reading. From then on it is only read: the
// compiler takes it as const, and any number of levels may be compiled from it.
#ifndef SOURCE_SOURCE_H
#define SOURCE_SOURCE_H

#include "source/atmosphere.h"
#include "source/billboard.h"
#include "source/brush.h"
#include "source/entity.h"
#include "source/flicker.h"
#include "source/lamps.h"
#include "source/lights.h"
#include "source/machinery.h"
#include "source/material.h"
#include "source/mesh.h"
#include "source/mover.h"
#include "source/plan.h"
#include "source/rules.h"
#include "source/terrain.h"
#include "source/warnings.h"

#define DEFAULT_MATERIAL CLV_DEFAULT_MATERIAL

// How far the public calls have come with a source. Those of a reader do not look at it.
typedef enum source_stage {
    SOURCE_OPEN,
    SOURCE_FINISHED,
    SOURCE_SPOILT, // by a failure in the middle of adding to it
} source_stage;

// Where the camera starts.
typedef struct start_view {
    bool given;
    clv_vec3 eye, target;
    double fov; // vertical, in degrees, or 0 for the default
    // The level's game shows pixels this much taller than wide. 0 if it has no such game.
    double pixel_aspect;
} start_view;

struct clv_source {
    const clv_allocator *heap;
    source_stage stage;
    const char *format;   // the reader's name for it, such as "obj"
    const char *map_name; // which of its file's maps, or NULL where a format holds just one
    int up_axis;          // 1 for Y, 2 for Z
    start_view start;
    bool solids_may_overlap; // by design, so that it is worth no warning
    double asked_tolerance;  // by the user, or 0 for one that suits the level's size

    // The kinds of geometry. Any of them may stand beside any other.
    polygon_mesh mesh;
    brush_set brushwork;
    ARRAY(floor_plan) plans;
    ARRAY(terrain) terrains;
    ARRAY(mover) movers;
    billboard_array billboards;
    ARRAY(billboard_view) billboard_views;

    ARRAY(clv_material) materials;
    ARRAY(image) images;
    size_t image_pixels; // of them all
    index_array frames;  // images: the frames of animated textures, and the faces of sky boxes
    ARRAY(clv_stage) stages;
    ARRAY(atmosphere) atmospheres;
    ARRAY(fog_volume) fogs;
    ARRAY(point_light) lights;
    ARRAY(lit_patch) lit_patches;
    light_plan lighting; // which is baked if the compiler is asked to
    flicker_set flickers;
    ARRAY(terrain_lightmap) terrain_lightmaps; // one for each terrain, or none

    ARRAY(entity) entities;
    ARRAY(clv_key) keys;
    ARRAY(named_part) parts;
    ARRAY(instance) instances;
    machine_set machinery;
    game_rules rules; // not kept in a .clv, or by a level that places this one

    warning_list warnings;
    ARRAY(const char *) missing_textures;
    arena text; // every name, key and value above

    // Set by source_finish.
    index_array faces; // for each polygon of the mesh, the face that it came from
    clv_box bounds;
    double tolerance;
    double area;
};

// NULL when out of memory. A NULL heap means malloc.
clv_source *source_create(const clv_allocator *heap);
void source_destroy(clv_source *source);

// Ends the reading. It divides the mesh's faces into flat convex polygons, drops those with no
// area, and measures the bounds and the tolerance. After a failure it may be called again.
bool source_finish(clv_source *source, clv_error *error);

#define source_warn(source, warning_code, ...)                                                     \
    warnings_add(&(source)->warnings, (warning){.code = (warning_code)}, __VA_ARGS__)

// A warning of bad geometry that `cleave check` counts as a fault. The line may be 0.
#define source_warn_of_fault(source, at_line, at, ...)                                             \
    warnings_add(                                                                                  \
        &(source)->warnings,                                                                       \
        (warning){                                                                                 \
            .code = WARNING_BAD_GEOMETRY, .is_fault = true, .line = (at_line), .position = (at)},  \
        __VA_ARGS__)

// Lists the name among the missing textures, once.
bool source_note_missing_texture(clv_source *source, const char *name, clv_error *error);

// Each function that adds an item appends it, so its index is its array's count before the call.
// Names are copied.
bool source_add_material(clv_source *source, clv_material material, clv_error *error);

bool source_add_atmosphere(clv_source *source, atmosphere added, clv_error *error);

// Takes the pixels, which came from the source's heap, even when it fails.
bool source_add_image(clv_source *source, image picture, clv_error *error);

// Appends the images to the frames, and gives them to a material that is yet to be added.
bool source_add_frames(clv_source *source, clv_material *material, const uint32_t *images,
                       size_t count, clv_error *error);

// A brush that has no volume, or is not closed, is left out with a warning that gives its line.
bool source_add_brush(clv_source *source, brush solid, const brush_side *sides, size_t side_count,
                      clv_error *error);
bool source_add_flood_seed(clv_source *source, flood_seed seed, clv_error *error);

// Returns a plan with nothing in it, which is valid until the next is added. NULL on failure.
floor_plan *source_add_plan(clv_source *source, clv_error *error);

// Whether a terrain of this size would stay within the limits on all of them together.
bool source_has_room_for(const clv_source *source, const terrain *ground, clv_error *error);

// Takes the heights and tiles, even when it fails.
bool source_add_terrain(clv_source *source, terrain ground, clv_error *error);

bool source_add_billboard_views(clv_source *source, const billboard_view *views, size_t count,
                                clv_error *error);
bool source_add_billboard(clv_source *source, billboard added, clv_error *error);
bool source_add_machine(clv_source *source, machine added, clv_error *error);
bool source_add_trigger(clv_source *source, trigger added, clv_error *error);

// The entity starts with no keys. Those that are added next are its own.
bool source_add_entity(clv_source *source, entity added, clv_error *error);
bool source_add_key(clv_source *source, const char *name, const char *value, clv_error *error);

// An empty range at the end of the geometry so far. A reader takes one before it adds the geometry
// of a part or an instance, and range_since then gives all that came after.
geometry_range source_mark(const clv_source *source);
geometry_range source_range_since(const clv_source *source, geometry_range mark);

bool source_add_part(clv_source *source, named_part added, clv_error *error);
bool source_add_instance(clv_source *source, instance added, clv_error *error);

// For a reader that walks a tree of nodes, parents first. `open` lists the groups round the node in
// hand. Leaving ends those that are deeper than `depth`, so a depth of 0 ends them all.
bool source_enter_group(clv_source *source, index_array *open, const char *name, transform place,
                        clv_error *error);
void source_leave_groups(clv_source *source, index_array *open, size_t depth);

// Takes out the floor plans, the terrains, and all that moves or is set off.
void source_keep_only_still_solids(clv_source *source);

// Fails unless a caller of the library has given a source at this stage.
bool source_check_stage(const clv_source *source, source_stage wanted, clv_error *error);

// Each returns a box that holds one mover, or all, at every moment.
clv_box mover_bounds(const mover *thing);
clv_box source_mover_bounds(const clv_source *source);

// The same for billboards, however they face.
clv_box billboard_bounds(const clv_source *source, const billboard *thing);
clv_box source_billboard_bounds(const clv_source *source, const billboard_array *billboards);

// Whether the source is one floor plan, with no brushes beside it. The void round that plan is then
// the outside of the level. Otherwise each plan is a part of something larger, like a building.
static inline bool source_is_one_plan(const clv_source *source)
{
    return source->plans.count == 1 && !source->plans.items[0].is_placed &&
           source->brushwork.brushes.count == 0;
}

#endif
