// What a level is, whichever file it came from.
#ifndef SCENE_SCENE_H
#define SCENE_SCENE_H

#include "base/arena.h"
#include "base/error.h"
#include "geometry/polygon.h"
#include "geometry/transform.h"
#include "scene/brush.h"
#include "scene/lights.h"
#include "scene/machinery.h"
#include "scene/material.h"
#include "scene/mover.h"
#include "scene/plan.h"
#include "scene/sprite.h"
#include "scene/terrain.h"

#include <cleave/scene.h>

// Every scene starts with this material: light grey, two-sided.
#define DEFAULT_MATERIAL 0U

typedef struct vertex {
    clv_vec3 position;
    float normal[3];      // zero where the polygon's own normal is to be used
    float uv[2];          // (0, 0) is the image's top left corner, (1, 1) its bottom right
    float lightmap_uv[2]; // likewise, in the material's lightmap
    uint8_t color[4];
} vertex;

typedef ARRAY(vertex) vertex_array;

// Any face before the scene is finished; flat and convex after.
typedef struct polygon {
    uint32_t first_corner, corner_count;
    uint32_t material;
    uint32_t line; // in the source file, from 1, or 0 where there is none
} polygon;

typedef ARRAY(polygon) polygon_array;

typedef enum warning_code {
    WARNING_MISSING_TEXTURE,
    WARNING_MISSING_FILE,
    WARNING_UNKNOWN_NAME, // a key, statement or material that means nothing to us
    WARNING_BAD_GEOMETRY,
    WARNING_ASSUMED,    // what the file does not say
    WARNING_NOT_CLOSED, // a level that leaks, or a mesh with no exact inside
    WARNING_TOO_MANY,
} warning_code;

typedef struct warning {
    warning_code code;
    const char *message;
    bool is_fault; // in the geometry, at this place
    uint32_t line;
    clv_vec3 position;
} warning;

// Where the view starts.
typedef struct scene_start {
    bool given;
    clv_vec3 eye, target;
    double fov; // vertical, in degrees, or 0 for the default
} scene_start;

struct clv_scene {
    const clv_allocator *heap;
    const char *format;   // the reader's name for it, such as "obj"
    const char *map_name; // which of its file's maps, or NULL where a format holds just one
    int up_axis;          // 1 for Y, 2 for Z
    scene_start start;
    bool is_mended;          // its polygons have no T-junctions
    bool solids_may_overlap; // by design, so that it is worth no warning

    vertex_array vertices;
    index_array corners; // vertex indices, polygon after polygon
    polygon_array polygons;
    ARRAY(material) materials;
    ARRAY(image) images;
    size_t image_pixels; // of them all
    index_array frames;  // images: the frames of animated textures, and the faces of sky boxes
    ARRAY(mover) movers;
    ARRAY(point_light) lights;
    ARRAY(lit_patch) lit_patches;
    ARRAY(sprite) sprites;
    ARRAY(sprite_view) sprite_views;
    brush_set brushwork;
    machine_set machinery;
    floor_plan *plan; // or NULL
    terrain *ground;  // or NULL

    ARRAY(warning) warnings;
    ARRAY(const char *) missing_textures;
    arena text; // every string above

    // Set by clv_scene_finish.
    bool finished;
    index_array faces; // for each polygon that it made, which face that was
    clv_box bounds;
    double tolerance;
    double area;
};

// White, with no normal.
static inline vertex vertex_at(clv_vec3 position)
{
    return (vertex){.position = position, .color = {255, 255, 255, 255}};
}

static inline vertex vertex_moved(vertex from, const transform *place)
{
    from.position = transform_point(place, from.position);
    vec3_to_floats(transform_normal(place, vec3_from_floats(from.normal)), from.normal);
    return from;
}

static inline const vertex *scene_corner(const clv_scene *scene, const polygon *face, size_t corner)
{
    return &scene->vertices.items[scene->corners.items[face->first_corner + corner]];
}

static inline const material *scene_material_of(const clv_scene *scene, size_t polygon_index)
{
    return &scene->materials.items[scene->polygons.items[polygon_index].material];
}

// Polygons as users count them: in the order read, with every side of every brush after the rest,
// however it was carved.
static inline size_t scene_loose_count(const clv_scene *scene)
{
    return scene->polygons.count - scene->brushwork.link_of_face.count;
}

static inline size_t scene_source_count(const clv_scene *scene)
{
    return scene_loose_count(scene) +
           (scene->brushwork.is_compiled ? 0 : scene->brushwork.sides.count);
}

// The one that a point of one of the scene's polygons came from.
uint32_t scene_source_at(const clv_scene *scene, uint32_t polygon_index, clv_vec3 point);

// Replaces `points` with the polygon's corners. False when out of memory.
bool scene_polygon_points(const clv_scene *scene, size_t polygon_index, point_array *points);

// Each of the next four appends, so the new item's index is its array's count before the call.
bool scene_add_vertices(clv_scene *scene, const vertex *vertices, size_t count, clv_error *error);

// `face` gives the corner count, material and line; `corners` are vertex indices.
bool scene_add_indexed_face(clv_scene *scene, polygon face, const uint32_t *corners,
                            clv_error *error);

// Copies the name.
bool scene_add_material(clv_scene *scene, material look, clv_error *error);

// Copies the name and takes the pixels, which came from the scene's heap, even when it fails.
bool scene_add_image(clv_scene *scene, image picture, clv_error *error);

// Appends the images to the scene's frames, and gives them to a material that is yet to be added.
bool scene_add_frames(clv_scene *scene, material *look, const uint32_t *images, size_t count,
                      clv_error *error);

// Adds a face with vertices of its own.
bool scene_add_face(clv_scene *scene, polygon face, const vertex *corners, clv_error *error);

// Adds all of another scene, moved into place, with its warnings. Its faces get `material_index`,
// or keep their materials if that is NO_INDEX.
bool scene_merge(clv_scene *scene, const clv_scene *other, const transform *place,
                 uint32_t material_index, clv_error *error);

// Records a warning, unless the same one is there already. Without memory for it, it is dropped.
void scene_warn(clv_scene *scene, warning_code code, const char *format, ...) PRINTF_LIKE(3);

// A warning of bad geometry that `cleave check` counts as a fault. `line` may be 0.
void scene_warn_of_fault(clv_scene *scene, uint32_t line, clv_vec3 position, const char *format,
                         ...) PRINTF_LIKE(4);

// Lists the name among the missing textures, once.
bool scene_note_missing_texture(clv_scene *scene, const char *name, clv_error *error);

#endif
