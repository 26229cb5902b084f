// A scene is all that a level draws: its source, and the surfaces that the compiler has made from
// it.
//
// Its polygons come in three runs: the source's mesh, then the floors, ceilings and walls of each
// floor plan, and then the visible faces of the brushes. Materials, terrains, movers and all else
// that needs no compiling stay in the source.
#ifndef LEVEL_SCENE_H
#define LEVEL_SCENE_H

#include "level/layout.h"
#include "source/source.h"

#include <cleave/scene.h>

// A visible face may be merged from the sides of several brushes. They form a list.
typedef struct side_link {
    uint32_t side;
    uint32_t next; // or NO_INDEX
} side_link;

struct clv_scene {
    const clv_allocator *heap; // the source's
    const clv_source *source;
    // A scene from clv_scene_create has a source of its own, which is open until clv_scene_finish.
    // Any other scene has NULL here, and its source must outlive it.
    clv_source *own_source;
    bool is_open;
    // Once its light is laid out, `source` is this shallow copy. It has its own materials, list of
    // images, flickers and terrains' lightmaps, and one more image, the last.
    clv_source *lit_source;

    // It shares the source's arrays, unless the compiler has surfaces to add.
    polygon_mesh mesh;
    bool owns_mesh;
    bool is_mended;             // its polygons have no T-junctions
    billboard_array billboards; // the source's, and then the things of each floor plan
    ARRAY(plan_layout) layouts; // one for each floor plan
    index_array link_of_face;   // for each face of a brush, the start of its list
    ARRAY(side_link) links;

    start_view start;
    clv_box bounds;
    double tolerance;
    double area;
};

// The source's mesh and billboards as a scene, with no surfaces yet for its plans and brushes. The
// source must be finished. NULL when out of memory.
clv_scene *scene_of_source(const clv_source *source);

// For a scene from clv_scene_create: takes its own source as it is, with no source_finish. False
// when out of memory.
bool scene_close(clv_scene *scene);

// Gives a new scene from clv_scene_create another's materials, movers and billboards, but none of
// its images.
bool scene_copy_moving(clv_scene *moving, const clv_scene *from, clv_error *error);

static inline const vertex *scene_corner(const clv_scene *scene, const polygon *face, size_t corner)
{
    return mesh_corner(&scene->mesh, face, corner);
}

static inline const clv_material *scene_material_of(const clv_scene *scene, size_t polygon_index)
{
    return &scene->source->materials.items[scene->mesh.polygons.items[polygon_index].material];
}

// The polygons that come before the faces of brushes.
static inline size_t scene_loose_count(const clv_scene *scene)
{
    return scene->mesh.polygons.count - scene->link_of_face.count;
}

// Input polygons are those that users count: the loose ones, and then every side of every brush,
// however much of it is visible. The triangles of each terrain are numbered after them all.
static inline size_t scene_input_count(const clv_scene *scene)
{
    const brush_set *set = &scene->source->brushwork;
    return scene_loose_count(scene) + (set->is_compiled ? 0 : set->sides.count);
}

// The input polygon that a point of one of the scene's polygons came from.
uint32_t scene_input_at(const clv_scene *scene, uint32_t polygon_index, clv_vec3 point);

// The input polygon that is the first triangle of a terrain. An index past the last terrain gives
// the number of them all.
uint32_t scene_terrain_start(const clv_scene *scene, size_t terrain_index);

// An input polygon's number once the movers' polygons are counted in, where they were read.
uint32_t scene_number_of_input(const clv_scene *scene, uint32_t input);

// The layout of the floor plan that a polygon was made from, or NULL.
const plan_layout *scene_layout_of(const clv_scene *scene, size_t polygon_index);

// Returns a box that holds the geometry and the billboards, at every moment.
static inline clv_box scene_reach(const clv_scene *scene)
{
    return box_union(scene->bounds, source_billboard_bounds(scene->source, &scene->billboards));
}

// Whether its picture may change with time.
bool scene_is_animated(const clv_scene *scene);

static inline bool scene_has_terrain(const clv_scene *scene)
{
    return scene->source->terrains.count > 0;
}

#endif
