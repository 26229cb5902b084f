#include "formats/gltf/meshopt.h"

#include "formats/gltf/meshopt_khr.h"
#include "platform/lazy_library.h"

#include <meshoptimizer.h>

#define MESHOPT_FUNCTIONS(F)                                                                       \
    F(meshopt_decodeFilterExp)                                                                     \
    F(meshopt_decodeFilterOct)                                                                     \
    F(meshopt_decodeFilterQuat)                                                                    \
    F(meshopt_decodeIndexBuffer)                                                                   \
    F(meshopt_decodeIndexSequence)                                                                 \
    F(meshopt_decodeVertexBuffer)
LAZY_DECLARE(libmeshoptimizer, MESHOPT_FUNCTIONS);
LAZY_DEFINE(libmeshoptimizer, MESHOPT_FUNCTIONS)

enum {
    MODE_ATTRIBUTES,
    MODE_TRIANGLES,
    MODE_INDICES,
};

enum {
    FILTER_NONE,
    FILTER_OCTAHEDRAL,
    FILTER_QUATERNION,
    FILTER_EXPONENTIAL,
    FILTER_COLOR,
};

typedef struct stream_layout {
    int mode, filter;
    uint32_t count, stride;
} stream_layout;

// The specification's rules, which the library only asserts.
static bool is_allowed(stream_layout layout)
{
    if (layout.mode != MODE_ATTRIBUTES) {
        return layout.filter == FILTER_NONE && (layout.stride == 2 || layout.stride == 4) &&
               (layout.mode == MODE_INDICES || layout.count % 3 == 0);
    }
    if (layout.filter == FILTER_NONE || layout.filter == FILTER_EXPONENTIAL) {
        return layout.stride % 4 == 0;
    }
    return layout.stride == 8 || (layout.stride == 4 && layout.filter != FILTER_QUATERNION);
}

static bool read_layout(const field *compression, stream_layout *layout)
{
    static const char *const modes[] = {"ATTRIBUTES", "TRIANGLES", "INDICES", NULL};
    static const char *const filters[] = {"NONE",        "OCTAHEDRAL", "QUATERNION",
                                          "EXPONENTIAL", "COLOR",      NULL};
    return member_is_given(compression, "mode") && member_is_given(compression, "count") &&
           member_is_given(compression, "byteStride") &&
           member_choice(compression, "mode", modes, "a mode of meshopt", &layout->mode) &&
           member_choice(compression, "filter", filters, "a filter of meshopt", &layout->filter) &&
           member_count(compression, "count", 0, UINT32_MAX, &layout->count) &&
           member_count(compression, "byteStride", 2, MESHOPT_MOST_STRIDE, &layout->stride) &&
           (is_allowed(*layout) ||
            FIELD_FAIL(compression, "the count or the stride does not suit the mode and filter"));
}

static bool decode(stream_layout layout, byte_span from, uint8_t *into)
{
    if (layout.mode == MODE_ATTRIBUTES && span_starts_with(from, MESHOPT_VERSION_1)) {
        return meshopt_khr_decode_attributes(from, layout.count, layout.stride, into);
    }
    return (layout.mode == MODE_ATTRIBUTES  ? libmeshoptimizer.meshopt_decodeVertexBuffer
            : layout.mode == MODE_TRIANGLES ? libmeshoptimizer.meshopt_decodeIndexBuffer
                                            : libmeshoptimizer.meshopt_decodeIndexSequence)(
               into, layout.count, layout.stride, from.start, from.size) == 0;
}

bool gltf_decode_meshopt(gltf_file *file, const field *compression, byte_span compressed)
{
    stream_layout layout = {0};
    if (!read_layout(compression, &layout) || !libmeshoptimizer_load(file->in->error)) {
        return false;
    }
    uint8_t *bytes = gltf_allocate(file, compression->json, layout.count, layout.stride);
    if (!bytes) {
        return false;
    }
    if (!decode(layout, compressed, bytes)) {
        return FIELD_FAIL(compression, "the compressed data is damaged");
    }
    void (*const filters[])(void *bytes, size_t count, size_t stride) = {
        [FILTER_OCTAHEDRAL] = libmeshoptimizer.meshopt_decodeFilterOct,
        [FILTER_QUATERNION] = libmeshoptimizer.meshopt_decodeFilterQuat,
        [FILTER_EXPONENTIAL] = libmeshoptimizer.meshopt_decodeFilterExp,
        [FILTER_COLOR] = meshopt_khr_filter_color,
    };
    if (layout.filter != FILTER_NONE) {
        filters[layout.filter](bytes, layout.count, layout.stride);
    }
    return true;
}
