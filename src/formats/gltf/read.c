// Reading glTF 2.0, as JSON or in its binary container.
#include "formats/common/files.h"
#include "formats/gltf/omissions.h"
#include "formats/gltf/scene.h"
#include "formats/gltf/textures.h"

enum {
    GLB_HEADER_SIZE = 12,
    CHUNK_HEADER_SIZE = 8,
};

// Gives the data of the chunk at this offset. It has no start if the chunk is cut short.
static byte_span chunk_at(byte_span file, size_t offset, const char **type)
{
    byte_span header = span_part(file, offset, CHUNK_HEADER_SIZE);
    *type = header.start ? (const char *)header.start + 4 : "none";
    return header.start ? span_part(file, offset + header.size, u32_at(header.start)) : header;
}

// The JSON chunk comes first, and any binary chunk second. Later ones are passed over.
static bool split_glb(byte_span file, byte_span *text, byte_span *binary, clv_error *error)
{
    const char *type;
    *text = chunk_at(file, GLB_HEADER_SIZE, &type);
    if (!text->start) {
        return FAIL(error, CLV_ERROR_FORMAT, "the GLB is cut short, within its JSON");
    }
    if (u32_at(file.start + 4) != 2 || memcmp(type, "JSON", 4) != 0) {
        return FAIL(error, CLV_ERROR_FORMAT, "the GLB is damaged, or of a later version than 2");
    }
    // Some writers leave a chunk's padding out of its length.
    size_t next = GLB_HEADER_SIZE + CHUNK_HEADER_SIZE + text->size;
    byte_span second = chunk_at(file, (next + 3) / 4 * 4, &type);
    second = memcmp(type, "BIN", 4) == 0 ? second : chunk_at(file, next, &type);
    if (memcmp(type, "BIN", 4) != 0) {
        return u32_at(file.start + 8) <= file.size ||
               FAIL(error, CLV_ERROR_FORMAT, "the GLB is cut short, after its JSON");
    }
    *binary = second;
    return second.start ||
           FAIL(error, CLV_ERROR_FORMAT, "the GLB is cut short, within its binary chunk");
}

// Some writers pad the JSON with zeros, or leave names in a code page of their own.
static json_t *parse(reader *in, byte_span given)
{
    while (given.size > 0 && given.start[given.size - 1] == 0) {
        given.size--;
    }
    const char *start = (const char *)given.start;
    char *copy = memchr(start, 0, given.size) ? g_strndup(start, given.size)
                                              : g_utf8_make_valid(start, (gssize)given.size);
    g_autoptr(GBytes) bytes = g_bytes_new_take(copy, MAX(strlen(copy), given.size));
    g_autoptr(GBytes) text = bytes_as_text(bytes, in->error);
    return text ? field_parse(in, text, JSON_ALLOW_NUL) : NULL;
}

// Version 1 keeps its objects by name, where version 2 has lists.
static bool is_version_1(const json_t *json)
{
    return json_is_object(json_object_get(json, "meshes")) &&
           json_is_object(json_object_get(json, "accessors"));
}

static bool check_version(const field *top)
{
    field asset;
    const char *version = "2.0", *least = "2.0";
    if (!json_object_get(top->json, "asset")) {
        return FIELD_FAIL(top, "not a glTF file, as it has no \"asset\"");
    }
    return gltf_object(top, "asset", &asset) && member_text(&asset, "minVersion", &least) &&
           (json_is_number(json_object_get(asset.json, "version")) ||
            member_text(&asset, "version", &version)) &&
           ((version[0] == '2' && strcmp(least, "2.0") <= 0) ||
            FIELD_FAIL(&asset, "the file needs glTF %s, and Cleave reads 2.0",
                       version[0] == '2' ? least : version));
}

static bool read_version_2(reader *in, json_t *json, byte_span binary)
{
    gltf_file file;
    bool done = gltf_open(&file, in, json, binary) && check_version(&file.top) &&
                gltf_check_omissions(&file) && gltf_add_scene(&file);
    gltf_find_image_files(&file);
    gltf_close(&file);
    return done;
}

bool read_gltf(reader *in)
{
    g_autoptr(GBytes) bytes = reader_bytes(in);
    if (!bytes) {
        return false;
    }
    byte_span text = span_of(bytes), binary = {0};
    if (text.size >= 8 && memcmp(text.start, "glTF\1\0\0\0", 8) == 0) {
        return FAIL(in->error, CLV_ERROR_FORMAT,
                    "the file is a GLB of glTF 1.0, of which only the text form is read; convert "
                    "it to glTF 2.0");
    }
    if (span_starts_with(text, "glTF") && !split_glb(text, &text, &binary, in->error)) {
        return false;
    }
    json_t *json = parse(in, text);
    bool done =
        json && (is_version_1(json) ? read_with_assimp(in) : read_version_2(in, json, binary));
    json_decref(json);
    return done;
}
