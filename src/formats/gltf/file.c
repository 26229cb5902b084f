#include "formats/gltf/file.h"

#include "base/input_limits.h"

static const char *const list_names[GLTF_LIST_COUNT] = {
    [GLTF_ACCESSORS] = "accessors",
    [GLTF_BUFFERS] = "buffers",
    [GLTF_BUFFER_VIEWS] = "bufferViews",
    [GLTF_IMAGES] = "images",
    [GLTF_MATERIALS] = "materials",
    [GLTF_MESHES] = "meshes",
    [GLTF_NODES] = "nodes",
    [GLTF_SAMPLERS] = "samplers",
    [GLTF_SCENES] = "scenes",
    [GLTF_SKINS] = "skins",
    [GLTF_TEXTURES] = "textures",
};

bool gltf_open(gltf_file *file, reader *in, json_t *json, byte_span binary)
{
    *file = (gltf_file){
        .in = in,
        .top = {.in = in, .json = json},
        .binary = binary,
        .decoded = g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_bytes_unref),
    };
    bool done = true;
    for (size_t i = 0; done && i < GLTF_LIST_COUNT; i++) {
        done = gltf_array(&file->top, list_names[i], &file->lists[i]);
    }
    return done;
}

void gltf_close(gltf_file *file)
{
    g_hash_table_unref(file->decoded);
}

bool gltf_object(const field *parent, const char *key, field *object)
{
    *object = field_member(parent, key);
    return !object->json || field_is_object(object);
}

bool gltf_array(const field *parent, const char *key, field *array)
{
    *array = field_member(parent, key);
    return !array->json || field_is_list(array, 0, key);
}

bool gltf_extension(const field *parent, const char *path, field *object)
{
    *object = field_member(parent, "extensions");
    object->json = json_object_get(object->json, strchr(path, '.') + 1);
    object->key = path;
    return !object->json || field_is_object(object);
}

bool gltf_numbers(const field *object, const char *key, size_t count, double *values)
{
    field list = field_member(object, key);
    return !list.json || field_numbers(&list, count, values);
}

bool gltf_follow(const gltf_file *file, const field *index, gltf_list list, field *item)
{
    *item = (field){.in = file->in};
    if (!index->json) {
        return true;
    }
    double number = json_number_value(index->json);
    if (!json_is_number(index->json) || number < 0 || number != floor(number)) {
        return FIELD_FAIL(index, "expected an index into \"%s\"", list_names[list]);
    }
    if (number >= (double)gltf_count(file, list)) {
        return FIELD_FAIL(index, "there is no %s[%.10g]", list_names[list], number);
    }
    *item = field_item(&file->lists[list], (size_t)number);
    return field_is_object(item);
}

bool gltf_follow_member(const gltf_file *file, const field *object, const char *key, gltf_list list,
                        field *item)
{
    field index = field_member(object, key);
    return gltf_follow(file, &index, list, item);
}

char *gltf_name(const field *item)
{
    const char *name = json_string_value(json_object_get(item->json, "name"));
    return name && *name ? g_strdup(name)
                         : g_strdup_printf("%s[%zu]", item->parent->key, item->index);
}

bool gltf_count_bytes(gltf_file *file, double bytes)
{
    file->decoded_bytes += bytes;
    return file->decoded_bytes <= LIMIT_GLTF_DECODED_BYTES ||
           FAIL(file->in->error, CLV_ERROR_LIMIT,
                "the file decodes to more than the limit of %u MB",
                LIMIT_GLTF_DECODED_BYTES / 1000000);
}

bool gltf_count_placements(gltf_file *file, double placements)
{
    file->placements += placements;
    return file->placements <= LIMIT_GLTF_PLACEMENTS ||
           FAIL(file->in->error, CLV_ERROR_LIMIT,
                "the nodes, primitives and morph targets, as often as they are placed, pass the "
                "limit of %u",
                LIMIT_GLTF_PLACEMENTS);
}

byte_span gltf_recall(const gltf_file *file, const json_t *key)
{
    GBytes *bytes = g_hash_table_lookup(file->decoded, key);
    if (!bytes) {
        return (byte_span){0};
    }
    // GLib may give no address for no bytes.
    return g_bytes_get_size(bytes) > 0 ? span_of(bytes) : (byte_span){(const uint8_t *)"", 0};
}

byte_span gltf_keep(gltf_file *file, const json_t *key, GBytes *taken)
{
    g_hash_table_insert(file->decoded, (void *)key, taken);
    return gltf_recall(file, key);
}

void *gltf_allocate(gltf_file *file, const json_t *key, size_t count, size_t size)
{
    if (!gltf_count_bytes(file, (double)count * (double)size)) {
        return NULL;
    }
    void *bytes = g_try_malloc0(MAX(count * size, 1));
    if (!bytes) {
        (void)FAIL_MEMORY(file->in->error);
        return NULL;
    }
    gltf_keep(file, key, g_bytes_new_take(bytes, count * size));
    return bytes;
}
