#include "formats/gltf/accessor.h"

#include "formats/gltf/buffers.h"
#include "formats/gltf/constants.h"

size_t gltf_component_size(uint32_t component_type)
{
    return component_type < GLTF_SHORT ? 1 : component_type < GLTF_INT ? 2 : 4;
}

// A normalised integer runs from 0 or -1 to 1. The least signed one is -1 too.
static double component_at(const gltf_accessor *from, const uint8_t *at)
{
    double value = 0, most = 1;
    switch (from->component_type) {
    case GLTF_BYTE:
        value = (int8_t)*at;
        most = INT8_MAX;
        break;
    case GLTF_UNSIGNED_BYTE:
        value = *at;
        most = UINT8_MAX;
        break;
    case GLTF_SHORT:
        value = (int16_t)u16_at(at);
        most = INT16_MAX;
        break;
    case GLTF_UNSIGNED_SHORT:
        value = u16_at(at);
        most = UINT16_MAX;
        break;
    case GLTF_INT:
        return (int32_t)u32_at(at);
    case GLTF_UNSIGNED_INT:
        return u32_at(at);
    default:
        return f32_at(at);
    }
    return from->is_normalized ? greater(value / most, -1) : value;
}

void gltf_read_element(const gltf_accessor *from, size_t index, double *values)
{
    size_t size = gltf_component_size(from->component_type);
    for (size_t k = 0; k < from->width; k++) {
        values[k] = component_at(from, from->start + index * from->stride + k * size);
    }
}

static size_t element_size(const gltf_accessor *of)
{
    return of->width * gltf_component_size(of->component_type);
}

static bool read_component_type(const field *object, gltf_accessor *opened)
{
    return member_is_given(object, "componentType") &&
           member_count(object, "componentType", GLTF_BYTE, GLTF_FLOAT, &opened->component_type);
}

// Sets the start and the stride, from the view and the offset that the object names.
static bool locate_elements(gltf_file *file, const field *object, gltf_accessor *opened)
{
    field view;
    byte_span bytes;
    uint32_t offset = 0, stride = 0;
    if (!member_is_given(object, "bufferView") ||
        !gltf_follow_member(file, object, "bufferView", GLTF_BUFFER_VIEWS, &view) ||
        !member_count(object, "byteOffset", 0, UINT32_MAX, &offset) ||
        !member_count(&view, "byteStride", 0, UINT16_MAX, &stride) ||
        !gltf_view_bytes(file, &view, &bytes)) {
        return false;
    }
    opened->stride = stride > 0 ? stride : element_size(opened);
    if (opened->stride < element_size(opened)) {
        return FIELD_FAIL(object, "its elements are longer than the stride of bufferViews[%zu]",
                          view.index);
    }
    size_t size =
        opened->count > 0 ? (opened->count - 1) * opened->stride + element_size(opened) : 0;
    opened->start = span_part(bytes, offset, size).start;
    return opened->start ||
           FIELD_FAIL(object, "it ends at byte %zu of bufferViews[%zu], which has %zu",
                      offset + size, view.index, bytes.size);
}

// Keeps a packed copy of the elements, with those that `sparse` lists replaced.
static bool expand_sparse(gltf_file *file, const field *sparse, const gltf_accessor *base)
{
    uint32_t count = 0;
    field listed_indices, listed_values;
    if (!member_count(sparse, "count", 0, (uint32_t)base->count, &count) ||
        !member_is_given(sparse, "count") || !gltf_object(sparse, "indices", &listed_indices) ||
        !gltf_object(sparse, "values", &listed_values)) {
        return false;
    }
    gltf_accessor indices = {.count = count, .width = 1}, values = *base;
    values.count = count;
    if (!read_component_type(&listed_indices, &indices) ||
        !locate_elements(file, &listed_indices, &indices) ||
        !locate_elements(file, &listed_values, &values)) {
        return false;
    }
    size_t size = element_size(base);
    uint8_t *packed = gltf_allocate(file, sparse->json, base->count, size);
    for (size_t i = 0; packed && base->stride > 0 && i < base->count; i++) {
        memcpy(packed + i * size, base->start + i * base->stride, size);
    }
    for (size_t i = 0; packed && i < count; i++) {
        double index = 0;
        gltf_read_element(&indices, i, &index);
        if (!(index >= 0 && index < (double)base->count)) {
            return FIELD_FAIL(&listed_indices, "there is no element %.10g to replace", index);
        }
        memcpy(packed + (size_t)index * size, values.start + i * values.stride, size);
    }
    return packed != NULL;
}

static bool read_width(const field *accessor, uint32_t least, uint32_t most, uint32_t *width)
{
    static const char *const types[] = {"SCALAR", "VEC2", "VEC3", "VEC4", "MAT4", NULL};
    static const uint32_t widths[] = {1, 2, 3, 4, GLTF_MOST_WIDTH};
    int type = 0;
    if (!member_is_given(accessor, "type") ||
        !member_choice(accessor, "type", types, "a scalar, a vector or a MAT4", &type)) {
        return false;
    }
    *width = widths[type];
    return (*width >= least && *width <= most) ||
           FIELD_FAIL(accessor, "it is a %s, but is used where %u components are needed",
                      types[type], least);
}

bool gltf_open_accessor(gltf_file *file, const field *object, const char *key, uint32_t least_width,
                        uint32_t most_width, gltf_accessor *opened)
{
    *opened = (gltf_accessor){0};
    field accessor, sparse;
    if (!gltf_follow_member(file, object, key, GLTF_ACCESSORS, &accessor)) {
        return false;
    }
    if (!accessor.json) {
        return true;
    }
    uint32_t count = 0;
    if (!member_is_given(&accessor, "count") ||
        !member_count(&accessor, "count", 0, UINT32_MAX, &count) ||
        !read_width(&accessor, least_width, most_width, &opened->width) ||
        !read_component_type(&accessor, opened) ||
        !member_flag(&accessor, "normalized", &opened->is_normalized) ||
        !gltf_object(&accessor, "sparse", &sparse)) {
        return false;
    }
    // With no view, every element is zero.
    static const uint8_t zeros[GLTF_MOST_WIDTH * sizeof(float)];
    opened->start = zeros;
    opened->count = count;
    if (json_object_get(accessor.json, "bufferView") && !locate_elements(file, &accessor, opened)) {
        return false;
    }
    if (!sparse.json) {
        return true;
    }
    bool done = gltf_recall(file, sparse.json).start || expand_sparse(file, &sparse, opened);
    opened->start = gltf_recall(file, sparse.json).start;
    opened->stride = element_size(opened);
    return done;
}
