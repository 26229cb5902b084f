// A source is what an author made, in its own units: meshes, brushes, sectors, terrain, doors,
// triggers and entities, with their materials.
//
// Add to it from one thread, finish it, and then compile it or place it in other sources. All that
// is added is copied. A call that fails with CLV_ERROR_ARGUMENT leaves the source as it was. After
// any other failure it can only be destroyed.
#ifndef CLEAVE_SOURCE_H
#define CLEAVE_SOURCE_H

#include <cleave/material.h>
#include <cleave/walk.h>

CLV_BEGIN_DECLS

typedef struct clv_source clv_source;

// Every source starts with this material: light grey, and two-sided.
#define CLV_DEFAULT_MATERIAL 0U

typedef struct clv_source_options {
    size_t size;
    // Serves the source and all that is made from it, and must outlive them. NULL means malloc.
    const clv_allocator *heap;
    double tolerance;     // by default 4 millionths of the level's radius
    clv_vec3 eye, target; // where the camera and the walker start, if the two differ
    clv_body body;        // that suits the level
    bool y_is_up;         // and not Z. Sectors and terrain need Z
} clv_source_options;

clv_source *clv_source_create(const clv_source_options *options, clv_error *error);
void clv_source_destroy(clv_source *source);

// Each of these three returns the index of what it adds, or CLV_NO_INDEX after a failure. Frames
// are images, for an animated texture or a sky box, and the index is that of the first.
uint32_t clv_source_add_image(clv_source *source, const clv_image *added, clv_error *error);
uint32_t clv_source_add_frames(clv_source *source, const uint32_t *images, size_t count,
                               clv_error *error);
uint32_t clv_source_add_material(clv_source *source, const clv_material *added, clv_error *error);

// Copies a material's stages, and returns its `first_stage`, or CLV_NO_INDEX after a failure.
uint32_t clv_source_add_stages(clv_source *source, const clv_stage *stages, size_t count,
                               clv_error *error);

// Faces run counter-clockwise seen from the front, and may be concave or warped. The inside of a
// closed mesh is solid.
typedef struct clv_mesh {
    size_t size;
    const char *name; // makes it a part, or NULL

    size_t vertex_count;
    const clv_vec3 *positions;
    // Each may be NULL. For each vertex they have 3, 2, 2 and 4 values.
    const float *normals, *uvs, *lightmap_uvs;
    const uint8_t *colors;

    size_t face_count;
    const uint32_t *face_sizes; // NULL for triangles
    const uint32_t *corners;    // vertex indices, face after face; NULL takes the vertices in turn
    const uint32_t *materials;  // one for each face, or NULL for `material`
    uint32_t material;
    bool is_thin;     // a sheet, which has no inside unless such sheets make a closed shell
    bool is_passable; // traces and sweeps go through it
} clv_mesh;

bool clv_source_add_mesh(clv_source *source, const clv_mesh *added, clv_error *error);

typedef struct clv_brush_side {
    clv_plane plane;   // facing out; the normal need not be a unit vector
    uint32_t material; // CLV_NO_INDEX for a side that is not drawn
    // At a point p, u = dot(uv_axes[0], p) + uv_offsets[0], and v likewise.
    clv_vec3 uv_axes[2];
    double uv_offsets[2];
} clv_brush_side;

// A convex solid. Brushes may overlap, and only what can be seen of their sides is drawn.
typedef struct clv_brush {
    size_t size;
    const clv_brush_side *sides;
    size_t side_count;
    clv_contents contents; // a liquid, the sky or solid
    bool is_detail;        // it does not seal the level
    bool is_clip;          // it only stops sweeps, whatever its contents
} clv_brush;

bool clv_source_add_brush(clv_source *source, const clv_brush *added, clv_error *error);

// A room of the source's floor plan. Where outlines overlap, the later sector has the ground.
typedef struct clv_sector {
    size_t size;
    const double *outline; // x and y of each corner
    size_t corner_count;
    double floor, ceiling;
    uint32_t wall_material, floor_material, ceiling_material;
    double texture_size; // of one repeat; 1 by default
    double darkness;     // from 0 to 1
} clv_sector;

bool clv_source_add_sector(clv_source *source, const clv_sector *added, clv_error *error);

#define CLV_TILE_HOLE UINT16_MAX

// The node in row r and column c stands at origin + (c x tile_size, -r x tile_size, its height).
typedef struct clv_terrain {
    size_t size;
    const float *heights;   // row by row, from north to south; NaN is a void
    uint32_t rows, columns; // of nodes
    clv_vec3 origin;
    double tile_size;   // 1 by default
    double light_range; // a node is black at this rise to the south; by default it suits the slopes
    // One row and one column fewer than the nodes. Each counts the atlas's squares from the top
    // left. With NULL, tiles of the library's own are chosen by height and slope.
    const uint16_t *tiles;
    uint32_t atlas; // an image
    int tile_pixels;
} clv_terrain;

bool clv_source_add_terrain(clv_source *source, const clv_terrain *added, clv_error *error);

// Copies all of a finished source into place, but for its start. `name` may be NULL.
bool clv_source_add_instance(clv_source *source, const clv_source *other,
                             const clv_transform *place, const char *name, clv_error *error);

typedef struct clv_key {
    const char *name, *value;
} clv_key;

// Something that a level places or tags. Only its game knows what its keys mean.
typedef struct clv_entity {
    const char *class_name;
    const clv_key *keys; // in the order written
    size_t key_count;
    clv_vec3 position;
    bool has_position;
} clv_entity;

// Among brushes, an entity with a position tells the inside of the level from the outside. The
// level leaks if the void can reach it.
bool clv_source_add_entity(clv_source *source, const clv_entity *added, clv_error *error);

typedef enum clv_effect {
    CLV_EFFECT_NONE,
    CLV_EFFECT_TELEPORT, // to `vector`, where the feet go
    CLV_EFFECT_PUSH,     // sets the velocity to `vector`
    CLV_EFFECT_THROW,    // on a flight whose top is at `vector`
    CLV_EFFECT_SWIM,     // as in water, or on a ladder
} clv_effect;

// A volume that a walker reports when it enters and leaves it.
typedef struct clv_trigger {
    size_t size;
    const char *name; // of up to 47 bytes, or NULL
    clv_box volume;
    clv_effect effect;
    clv_vec3 vector;
} clv_trigger;

bool clv_source_add_trigger(clv_source *source, const clv_trigger *added, clv_error *error);

// What a door or a lift does once it has gone to the far end.
typedef enum clv_habit {
    CLV_HABIT_DOOR,    // stays while the walker is in its zone, waits, and returns
    CLV_HABIT_SHUTTLE, // waits, returns, and waits again before it can be started
    CLV_HABIT_ONCE,    // stays
} clv_habit;

// A door or a lift: a mesh that slides when a walker touches its zone.
typedef struct clv_door {
    size_t size;
    const clv_mesh *mesh;
    clv_box zone;
    clv_vec3 by;
    double seconds, wait;
    clv_habit habit;
} clv_door;

bool clv_source_add_door(clv_source *source, const clv_door *added, clv_error *error);

// Divides the faces into flat convex polygons, and leaves out with a warning those that have no
// area. From here on the source is read-only, and any number of threads may share it.
bool clv_source_finish(clv_source *source, clv_error *error);

// Calls `visit` with each polygon of a finished source's meshes, as a mesh of one convex face.
// That lasts until `visit` returns.
typedef void (*clv_mesh_visitor)(void *context, const clv_mesh *face);
bool clv_source_visit_polygons(const clv_source *source, clv_mesh_visitor visit, void *context,
                               clv_error *error);

CLV_END_DECLS

#endif
