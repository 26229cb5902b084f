// Building small glTF files. Single quotes stand for double ones.
#ifndef TESTS_READ_GLTF_H
#define TESTS_READ_GLTF_H

#include "formats/gltf/constants.h"
#include "read/reading.h"

// Each array that is added gets a view and an accessor of the same index, in "data.bin".
typedef struct gltf_builder {
    GString *bytes, *views, *accessors;
    int count;
} gltf_builder;

static inline gltf_builder gltf_start(void)
{
    return (gltf_builder){g_string_new(NULL), g_string_new(NULL), g_string_new(NULL), 0};
}

// `keys` are the accessor's. A * among them stands for the view's index.
static inline void gltf_add_view(gltf_builder *file, const void *bytes, size_t size, int stride,
                                 const char *keys)
{
    const char *comma = file->count > 0 ? ", " : "";
    g_string_append_printf(file->views, "%s{'buffer': 0, 'byteOffset': %zu, 'byteLength': %zu",
                           comma, file->bytes->len, size);
    g_autofree char *strided = g_strdup_printf(", 'byteStride': %d}", stride);
    g_string_append(file->views, stride > 0 ? strided : "}");
    g_string_append_len(file->bytes, bytes, (gssize)size);
    g_string_append_printf(file->accessors, "%s{%s}", comma, keys);
    g_autofree char *index = g_strdup_printf("%d", file->count++);
    g_string_replace(file->accessors, "*", index, 0);
}

static inline void gltf_add_array(gltf_builder *file, const void *values, size_t size,
                                  const char *type, int component_type, bool is_normalized)
{
    size_t width = type[0] == 'S' ? 1 : type[0] == 'M' ? 16 : (size_t)(type[3] - '0');
    size_t bytes = component_type < GLTF_SHORT ? 1 : component_type < GLTF_INT ? 2 : 4;
    g_autofree char *keys = g_strdup_printf(
        "'bufferView': *, 'type': '%s', 'componentType': %d, 'count': %zu, 'normalized': %s", type,
        component_type, size / width / bytes, is_normalized ? "true" : "false");
    gltf_add_view(file, values, size, 0, keys);
}

#define GLTF_ADD(file, type, c_type, component_type, is_normalized, ...)                           \
    gltf_add_array(file, (c_type[]){__VA_ARGS__}, sizeof((c_type[]){__VA_ARGS__}), type,           \
                   component_type, is_normalized)
#define GLTF_FLOATS(file, type, ...) GLTF_ADD(file, type, float, GLTF_FLOAT, false, __VA_ARGS__)

// With a right triangle as accessor 0.
static inline gltf_builder gltf_start_with_triangle(void)
{
    gltf_builder file = gltf_start();
    GLTF_FLOATS(&file, "VEC3", 0, 0, 0, 1, 0, 0, 0, 1, 0);
    return file;
}

#define ONE_NODE "'nodes': [{'mesh': 0}]"
#define MESH_WITH(keys) "'meshes': [{'primitives': [{" keys "}]}]"
#define TRIANGLE_MESH MESH_WITH("'attributes': {'POSITION': 0}")

// Saves the file with these further keys at its top, frees the builder, and returns the path.
static inline const char *gltf_save(gltf_builder *file, const char *keys)
{
    scratch_bytes("data.bin", file->bytes->str, file->bytes->len);
    g_autofree char *text = g_strdup_printf(
        "{'asset': {'version': '2.0'}, 'buffers': [{'uri': 'data.bin', 'byteLength': %zu}],\n"
        "'bufferViews': [%s],\n'accessors': [%s],\n%s}",
        file->bytes->len, file->views->str, file->accessors->str, keys);
    g_string_free(file->bytes, TRUE);
    g_string_free(file->views, TRUE);
    g_string_free(file->accessors, TRUE);
    return scratch_quoted("model.gltf", text);
}

static inline const char *gltf_triangle(const char *keys)
{
    gltf_builder file = gltf_start_with_triangle();
    return gltf_save(&file, keys);
}

static inline const char *gltf_fixture(const char *name)
{
    g_autofree char *relative = g_build_filename("tests/read/gltf", name, NULL);
    return source_path(relative);
}

#define assert_corner(source, face, corner, x, y, z)                                               \
    assert_near_point(corner_of(source, face, corner)->position, x, y, z, 1e-6)

#endif
