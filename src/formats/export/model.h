// What is exported, in the terms that GLB and OBJ share: objects, each with a part for each of its
// materials. It is filled from a level's surfaces or from its cells, and then written.
#ifndef FORMATS_EXPORT_MODEL_H
#define FORMATS_EXPORT_MODEL_H

#include "base/index_table.h"
#include "formats/export/engines.h"
#include "formats/export/shading.h"

#include <cleave/cells.h>
#include <glib.h>

typedef struct model_part {
    uint32_t material;
    vertex_array vertices;
    index_array corners; // face after face
    index_array sizes;   // of the faces, which are convex; empty if all are triangles
    bool has_normals, has_colors;
    index_table known; // of the vertices, until the object is complete
} model_part;

typedef struct model_neighbour {
    uint32_t cell;
    double area; // of the portal
} model_neighbour;

typedef struct model_object {
    char *name;
    size_t first_part, part_count; // which it may share with an earlier object
    uint32_t group, entity;        // or NO_INDEX
    bool is_placed;                // else its vertices are in the model's axes
    transform place, to_own;       // from its own axes to the model's, and back
    const char *contents;          // of a cell, else NULL
    uint32_t cell;
    ARRAY(model_neighbour) neighbours; // those that are in the model, by rising cell
} model_object;

// A node that only holds others. Its place turns and scales evenly.
typedef struct model_group {
    const char *name;
    uint32_t outer; // an earlier group, or NO_INDEX
    transform place;
} model_group;

// Set the first five, and zero the rest.
typedef struct model {
    transform turn; // a rotation, from the scene's axes
    double scale;
    bool is_gltf; // which has an alpha test, a place for lightmaps, and a tree of nodes
    bool is_triangulated;
    bool is_unlit; // without the level's own light, and to be shown without any other

    // Opaque or alpha-blended. Only an opaque one has a cut-off, and none has an effect.
    ARRAY(clv_material) materials;
    ARRAY(GBytes *) images; // PNG files, with alpha only where it counts
    GHashTable *image_numbers;
    ARRAY(model_object) objects;
    ARRAY(model_part) parts;
    index_array part_of_material; // the latest, which may be an earlier object's
    ARRAY(model_group) groups;
    index_table meshes;      // the objects whose parts may be shared
    const clv_scene *marked; // whose start, lights and entities go with the model, or NULL
} model;

// A model this many of its radii from the origin is stored about its centre, to suit floats.
#define FAR_RADII 100

// Turns `up` to +Y, by the shortest way.
transform turn_upright(clv_vec3 up);

void model_free(model *made);
void model_part_free(model_part *part);

// In all but their positions and normals.
bool vertices_look_alike(const vertex *a, const vertex *b);

// Filling. Those without an error are false when out of memory.

// Takes the name. The faces that follow belong to it, and it is dropped if none does.
bool model_open_object(model *made, char *name);
void model_close_object(model *made);

// After closing an object: if an earlier one with this mesh name has the same parts, it takes
// those.
void model_share_mesh(model *made, const char *mesh_name);

// The open object's part for the material, valid until the next call. NULL when out of memory.
model_part *model_part_for(model *made, uint32_t material_index);

// Moves the vertex into the model's axes, and gives its index in the part.
bool model_add_vertex(const model *made, model_part *part, vertex at, uint32_t *index);
bool model_part_add_face(model_part *part, const uint32_t *corners, size_t count);

// An image that is there already is not added again.
bool model_add_image(model *made, const image *picture, bool with_alpha, uint32_t *index,
                     clv_error *error);

static inline size_t model_part_face_count(const model_part *part)
{
    return part->sizes.count > 0 ? part->sizes.count : part->corners.count / 3;
}

static inline uint32_t model_part_face_size(const model_part *part, size_t face)
{
    return part->sizes.count > 0 ? part->sizes.items[face] : 3;
}

typedef struct surface_options {
    double time;
    clv_vec3 eye, right, up; // of the camera that billboards and sphere maps face
    bool is_flat;            // the level is one object, whatever its parts
} surface_options;

// All that the level draws, with each polygon whole.
bool model_add_surfaces(model *made, const clv_scene *scene, const surface_options *options,
                        clv_error *error);
bool model_add_terrains(model *made, const clv_source *source, clv_error *error);

// Solid cells, or those that are neither solid nor outside, or both. Each is a closed object.
bool model_add_cells(model *made, const clv_cells *cells, bool solid, bool open, clv_error *error);

struct collider_set;
bool model_add_colliders(model *made, const clv_source *source, const struct collider_set *found,
                         engine_kind engine, clv_error *error);

// Writing.

// One word of at most so many letters, that is neither a path, an option nor a comment.
char *safe_word(const char *name, int most_letters);

// What the files that go beside an output are named after.
char *companion_stem(const char *path);

bool write_stl(const char *path, const model *made, clv_error *error);
bool write_glb(const char *path, const model *made, clv_error *error);

// With `with_materials`, an MTL file and the images go beside it, named after it.
bool write_obj(const char *path, const model *made, bool with_materials, clv_error *error);

#endif
