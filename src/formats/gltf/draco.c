// A few damaged bytes can make Draco take all memory or abort. So it runs in a child process, one
// for the whole file, which sends back the arrays.
#include "formats/gltf/draco.h"

#include "formats/gltf/buffers.h"
#include "formats/gltf/constants.h"
#include "formats/gltf/draco_module.h"
#include "platform/child_process.h"
#include "platform/lazy_library.h"

#include <errno.h>

#define DRACO "KHR_draco_mesh_compression"

#define DRACO_FUNCTIONS(F) F(draco_write_mesh)
LAZY_DECLARE(libcleave_draco, DRACO_FUNCTIONS);
LAZY_DEFINE(libcleave_draco, DRACO_FUNCTIONS)

typedef struct compressed_primitive {
    size_t mesh, number;
    json_t *extension;
    byte_span bytes;
    size_t first_id;
} compressed_primitive;

typedef struct draco_work {
    ARRAY(compressed_primitive) primitives;
    index_array ids; // Draco's own, of each primitive's attributes in the file's order
} draco_work;

static json_t *attributes_of(const json_t *extension)
{
    return json_object_get(extension, "attributes");
}

static bool list_primitive(gltf_file *file, size_t mesh, const field *primitive, draco_work *work)
{
    field extension, view, attributes;
    uint32_t mode = GLTF_TRIANGLES;
    if (!GLTF_EXTENSION(primitive, DRACO, &extension) ||
        !member_count(primitive, "mode", GLTF_POINTS, GLTF_TRIANGLE_FAN, &mode)) {
        return false;
    }
    if (!extension.json || mode < GLTF_TRIANGLES) {
        return true;
    }
    compressed_primitive listed = {mesh, primitive->index, extension.json, {0}, work->ids.count};
    bool done = member_is_given(&extension, "bufferView") &&
                gltf_follow_member(file, &extension, "bufferView", GLTF_BUFFER_VIEWS, &view) &&
                gltf_view_bytes(file, &view, &listed.bytes) &&
                gltf_object(&extension, "attributes", &attributes);
    json_t *names = attributes_of(extension.json);
    for (void *at = json_object_iter(names); done && at; at = json_object_iter_next(names, at)) {
        uint32_t id = 0;
        done = member_count(&attributes, json_object_iter_key(at), 0, UINT32_MAX, &id) &&
               (ARRAY_PUSH(work->ids, id) || FAIL_MEMORY(file->in->error));
    }
    return done && (ARRAY_PUSH(work->primitives, listed) || FAIL_MEMORY(file->in->error));
}

static void decode_and_send(void *context, FILE *out)
{
    const draco_work *work = context;
    bool done = true;
    for (size_t i = 0; done && i < work->primitives.count; i++) {
        const compressed_primitive *next = &work->primitives.items[i];
        child_allow_for_file(next->bytes.size);
        done = libcleave_draco.draco_write_mesh(
            next->bytes.start, next->bytes.size, work->ids.items + next->first_id,
            json_object_size(attributes_of(next->extension)), out);
        fflush(out); // so that a crash is put down to the right primitive
    }
}

// Keeps the array, with its header, under the key.
static bool receive_array(gltf_file *file, FILE *from, const json_t *key)
{
    draco_array array;
    if (fread(&array, sizeof array, 1, from) != 1) {
        return false;
    }
    size_t size =
        (size_t)array.count * (uint8_t)array.width * gltf_component_size(array.component_type);
    uint8_t *kept = gltf_allocate(file, key, 1, sizeof array + size);
    if (kept) {
        memcpy(kept, &array, sizeof array);
    }
    return kept && fread(kept + sizeof array, 1, size, from) == size;
}

static bool receive_primitive(gltf_file *file, FILE *from, const json_t *extension)
{
    bool done = receive_array(file, from, extension);
    json_t *ids = attributes_of(extension);
    for (void *at = json_object_iter(ids); done && at; at = json_object_iter_next(ids, at)) {
        done = receive_array(file, from, json_object_iter_value(at));
    }
    return done;
}

static bool decode_in_child(gltf_file *file, draco_work *work)
{
    clv_error *error = file->in->error;
    child_process child;
    if (!child_start(&child, decode_and_send, work)) {
        return FAIL(error, CLV_ERROR_FILE, "cannot start a process to run Draco: %s",
                    g_strerror(errno));
    }
    const compressed_primitive *next = work->primitives.items, *end = next + work->primitives.count;
    while (next < end && receive_primitive(file, child.output, next->extension)) {
        next++;
    }
    bool is_cut_short = feof(child.output), is_late = !child_finish(&child);
    if (next < end && is_cut_short) {
        return FAIL(error, is_late ? CLV_ERROR_LIMIT : CLV_ERROR_FORMAT,
                    "meshes[%zu].primitives[%zu]: the Draco data %s", next->mesh, next->number,
                    is_late ? "passed the limit of time for its size"
                            : "is damaged, or lacks one of its attributes");
    }
    return next == end;
}

bool gltf_decode_draco(gltf_file *file, const index_array *meshes)
{
    draco_work work = {0};
    bool done = ARRAY_RESERVE(work.ids, 1) || FAIL_MEMORY(file->in->error);
    for (size_t i = 0; done && i < meshes->count; i++) {
        field mesh = field_item(&file->lists[GLTF_MESHES], meshes->items[i]);
        field primitives = field_member(&mesh, "primitives");
        for (size_t k = 0; done && k < json_array_size(primitives.json); k++) {
            field primitive = field_item(&primitives, k);
            done = list_primitive(file, mesh.index, &primitive, &work);
        }
    }
    done = done && (work.primitives.count == 0 ||
                    (libcleave_draco_load(file->in->error) && decode_in_child(file, &work)));
    ARRAY_FREE(work.primitives);
    ARRAY_FREE(work.ids);
    return done;
}

bool gltf_take_from_draco(const gltf_file *file, const field *primitive, const char *name,
                          gltf_accessor *accessor)
{
    const json_t *extension =
        json_object_get(json_object_get(primitive->json, "extensions"), DRACO);
    byte_span kept =
        gltf_recall(file, name ? json_object_get(attributes_of(extension), name) : extension);
    if (!kept.start) {
        return false;
    }
    draco_array array;
    memcpy(&array, kept.start, sizeof array);
    accessor->start = kept.start + sizeof array;
    accessor->count = array.count;
    accessor->width = (uint8_t)array.width;
    accessor->component_type = array.component_type;
    accessor->stride = accessor->width * gltf_component_size(array.component_type);
    return true;
}
