#include "formats/gltf/buffers.h"

#include "formats/common/files.h"
#include "formats/gltf/meshopt.h"

// RFC 2397: "data:", a media type, perhaps ";base64", a comma and the data. NULL if it is not so.
static GBytes *decode_data_uri(const char *uri)
{
    const char *comma = strchr(uri, ',');
    if (!comma) {
        return NULL;
    }
    GBytes *text = g_uri_unescape_bytes(comma + 1, -1, NULL, NULL);
    if (!text || !g_strstr_len(uri, comma - uri, ";base64")) {
        return text;
    }
    // The padding is often left off, and GLib would then drop the last bytes.
    GByteArray *bytes = g_bytes_unref_to_array(text);
    g_byte_array_append(bytes, (const uint8_t *)"===", bytes->len % 4 ? 4 - bytes->len % 4 : 0);
    g_byte_array_append(bytes, (const uint8_t *)"", 1);
    gsize size = 0;
    if (strlen((char *)bytes->data) > 1) {
        g_base64_decode_inplace((char *)bytes->data, &size);
    }
    return g_byte_array_free_to_bytes(g_byte_array_set_size(bytes, (guint)size));
}

// A URI has "%20" for a space, but some exporters write the file's name as it is.
char *gltf_file_name(const gltf_file *file, const field *owner)
{
    const char *uri = json_string_value(json_object_get(owner->json, "uri"));
    if (!uri || g_ascii_strncasecmp(uri, "data:", strlen("data:")) == 0) {
        return NULL;
    }
    g_autofree char *name = g_uri_unescape_string(uri, NULL);
    if (!name || strcmp(name, uri) == 0) {
        return g_strdup(uri);
    }
    g_autofree char *decoded = file_find_moved(file->in, file->in->path, name);
    g_autofree char *literal = decoded ? NULL : file_find_moved(file->in, file->in->path, uri);
    return g_strdup(literal ? uri : name);
}

bool gltf_data_uri_bytes(gltf_file *file, const field *owner, byte_span *bytes)
{
    const char *uri = "";
    if (!member_is_given(owner, "uri") || !member_text(owner, "uri", &uri)) {
        return false;
    }
    *bytes = gltf_recall(file, owner->json);
    GBytes *decoded = bytes->start ? NULL : decode_data_uri(uri);
    *bytes = decoded ? gltf_keep(file, owner->json, decoded) : *bytes;
    return bytes->start || FIELD_FAIL(owner, "the data URI is damaged");
}

// Its stated length is not used: each view is checked against the bytes that are really there.
static bool buffer_bytes(gltf_file *file, const field *buffer, byte_span *bytes)
{
    bool is_chunk = buffer->index == 0 && !json_object_get(buffer->json, "uri");
    *bytes = is_chunk ? file->binary : gltf_recall(file, buffer->json);
    if (bytes->start) {
        return true;
    }
    g_autofree char *name = gltf_file_name(file, buffer);
    if (!name) {
        return gltf_data_uri_bytes(file, buffer, bytes);
    }
    g_autofree char *path = file_find_moved(file->in, file->in->path, name);
    if (!path) {
        return FIELD_FAIL(buffer, "the file \"%s\" was not found", name);
    }
    GBytes *contents = file_read(path, file->in->error);
    if (!contents) {
        error_prefix(file->in->error, "%s: ", name);
        return FIELD_BLAME(buffer);
    }
    *bytes = gltf_keep(file, buffer->json, contents);
    return gltf_count_bytes(file, (double)bytes->size);
}

// A view and its meshopt extension both name a range of a buffer in this way.
static bool range_bytes(gltf_file *file, const field *range, byte_span *bytes)
{
    field buffer;
    uint32_t offset = 0, length = 0;
    byte_span whole;
    if (!member_is_given(range, "buffer") || !member_is_given(range, "byteLength") ||
        !gltf_follow_member(file, range, "buffer", GLTF_BUFFERS, &buffer) ||
        !member_count(range, "byteOffset", 0, UINT32_MAX, &offset) ||
        !member_count(range, "byteLength", 0, UINT32_MAX, &length) ||
        !buffer_bytes(file, &buffer, &whole)) {
        return false;
    }
    *bytes = span_part(whole, offset, length);
    return bytes->start ||
           FIELD_FAIL(range, "it ends at byte %zu of buffers[%zu], which is cut short at %zu",
                      (size_t)offset + length, buffer.index, whole.size);
}

bool gltf_view_bytes(gltf_file *file, const field *view, byte_span *bytes)
{
    field compression;
    if (!GLTF_EXTENSION(view, "KHR_meshopt_compression", &compression) ||
        (!compression.json && !GLTF_EXTENSION(view, "EXT_meshopt_compression", &compression))) {
        return false;
    }
    if (!compression.json) {
        return range_bytes(file, view, bytes);
    }
    byte_span compressed;
    bool done = gltf_recall(file, compression.json).start ||
                (range_bytes(file, &compression, &compressed) &&
                 gltf_decode_meshopt(file, &compression, compressed));
    *bytes = gltf_recall(file, compression.json);
    return done;
}
