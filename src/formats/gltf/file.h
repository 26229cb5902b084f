// A glTF 2.0 file that is being read, and the indices by which its objects refer to each other.
#ifndef FORMATS_GLTF_FILE_H
#define FORMATS_GLTF_FILE_H

#include "formats/common/bytes.h"
#include "formats/common/fields.h"

// The lists at the top of the file.
typedef enum gltf_list {
    GLTF_ACCESSORS,
    GLTF_BUFFERS,
    GLTF_BUFFER_VIEWS,
    GLTF_IMAGES,
    GLTF_MATERIALS,
    GLTF_MESHES,
    GLTF_NODES,
    GLTF_SAMPLERS,
    GLTF_SCENES,
    GLTF_SKINS,
    GLTF_TEXTURES,
    GLTF_LIST_COUNT,
} gltf_list;

// It must not move, as its fields point into it.
typedef struct gltf_file {
    reader *in;
    field top, lists[GLTF_LIST_COUNT];
    byte_span binary;    // a GLB's second chunk
    GHashTable *decoded; // from a JSON value to the bytes that were read or decoded for it
    double decoded_bytes, placements;
} gltf_file;

// Close the file even if this fails. It borrows the JSON and the chunk.
bool gltf_open(gltf_file *file, reader *in, json_t *json, byte_span binary);
void gltf_close(gltf_file *file);

static inline size_t gltf_count(const gltf_file *file, gltf_list list)
{
    return json_array_size(file->lists[list].json);
}

// These three give a field with no JSON where the file leaves the member out, and fail if it is of
// another kind.
bool gltf_object(const field *parent, const char *key, field *object);
bool gltf_array(const field *parent, const char *key, field *array);
#define GLTF_EXTENSION(parent, name, object) gltf_extension(parent, "extensions." name, object)
bool gltf_extension(const field *parent, const char *path, field *object);

// Leaves the values as they are if the object lacks the key.
bool gltf_numbers(const field *object, const char *key, size_t count, double *values);

// Gives the object in the list that an index refers to, or a field with no JSON if there is no
// index.
bool gltf_follow(const gltf_file *file, const field *index, gltf_list list, field *item);
bool gltf_follow_member(const gltf_file *file, const field *object, const char *key, gltf_list list,
                        field *item);

// The name that an item of a list has, or else its place, such as "nodes[3]". Free it with g_free.
char *gltf_name(const field *item);

// Each adds to a total for the file, and fails once that passes its limit.
bool gltf_count_bytes(gltf_file *file, double bytes);
bool gltf_count_placements(gltf_file *file, double placements);

// What was kept for a JSON value, until the file is closed. It has no start if nothing was.
byte_span gltf_recall(const gltf_file *file, const json_t *key);
byte_span gltf_keep(gltf_file *file, const json_t *key, GBytes *taken);

// Zeroed bytes that are counted and kept. NULL on an error.
void *gltf_allocate(gltf_file *file, const json_t *key, size_t count, size_t size);

#endif
