// Tiled's two syntaxes. XML is turned into what the JSON would have been, so one reader serves
// both.
#include "formats/common/files.h"
#include "formats/common/scanner.h"
#include "formats/tiled/tiled.h"

#include <stb_image.h>

enum {
    DEEPEST_ELEMENT = 64
};

typedef struct xml_reader {
    json_t *open[DEEPEST_ELEMENT]; // the object of each open element, or NULL if it is passed over
    size_t depth;
    json_t *top;
    GString *text; // of the <data> or <chunk> in hand
} xml_reader;

static bool is_among(const char *name, const char *names)
{
    return word_index((word){name, strlen(name)}, names) >= 0;
}

static json_t *attribute_value(const char *name, const char *text)
{
    if (is_among(name, "visible infinite")) {
        return json_boolean(strcmp(text, "0") != 0);
    }
    char *end;
    double number = g_ascii_strtod(text, &end);
    bool is_number =
        end != text && !*end && isfinite(number) && !is_among(name, "name source trans");
    return is_number ? json_real(number) : json_string(text);
}

static json_t *append_to(json_t *owner, const char *key, json_t *item)
{
    if (!json_is_array(json_object_get(owner, key))) {
        json_object_set_new(owner, key, json_array());
    }
    return json_array_append(json_object_get(owner, key), item) == 0 ? item : NULL;
}

static void rename_into(json_t *owner, const char *key, const json_t *own, const char *own_key)
{
    if (json_object_get(own, own_key)) {
        json_object_set(owner, key, json_object_get(own, own_key));
    }
}

// Gives the element's attributes their place. Returns the object that takes its children, or NULL.
static json_t *adopt(json_t *owner, const char *name, const char *outer_name, json_t *own)
{
    if (is_among(name, "layer group objectgroup imagelayer") && is_among(outer_name, "map group")) {
        json_object_set_new(own, "type", json_string(is_among(name, "layer") ? "tilelayer" : name));
        return append_to(owner, "layers", own);
    }
    if (is_among(name, "tile") && is_among(outer_name, "data chunk")) {
        json_t *none = json_real(0), *id = json_object_get(own, "gid");
        append_to(owner, "data", id ? id : none);
        json_decref(none);
    } else if (is_among(name, "tileset tile chunk")) {
        g_autofree char *key = g_strconcat(name, "s", NULL);
        return append_to(owner, key, own);
    } else if (is_among(name, "image")) {
        rename_into(owner, "image", own, "source");
        rename_into(owner, "transparentcolor", own, "trans");
    } else if (is_among(name, "animation")) {
        json_object_set_new(owner, "animation", json_array());
    } else if (is_among(name, "data")) {
        rename_into(owner, "encoding", own, "encoding");
        rename_into(owner, "compression", own, "compression");
        return owner;
    }
    return NULL;
}

static void start_element(GMarkupParseContext *parsing, const char *name, const char **names,
                          const char **values, void *context, GError **failure)
{
    xml_reader *xml = context;
    if (xml->depth == DEEPEST_ELEMENT) {
        g_set_error(failure, G_MARKUP_ERROR, G_MARKUP_ERROR_INVALID_CONTENT,
                    "elements lie more than %d deep", DEEPEST_ELEMENT);
        return;
    }
    json_t *own = json_object(), *owner = xml->depth > 0 ? xml->open[xml->depth - 1] : NULL;
    for (size_t i = 0; names[i]; i++) {
        json_object_set_new(own, names[i], attribute_value(names[i], values[i]));
    }
    json_t *opened =
        owner
            ? adopt(owner, name, g_markup_parse_context_get_element_stack(parsing)->next->data, own)
            : NULL;
    if (!xml->top) {
        opened = xml->top = json_incref(own);
    }
    xml->open[xml->depth++] = opened;
    json_decref(own);
    g_string_truncate(xml->text, 0);
}

static void take_text(G_GNUC_UNUSED GMarkupParseContext *parsing, const char *text, size_t length,
                      void *context, G_GNUC_UNUSED GError **failure)
{
    g_string_append_len(((xml_reader *)context)->text, text, (gssize)length);
}

static void end_element(G_GNUC_UNUSED GMarkupParseContext *parsing, const char *name, void *context,
                        G_GNUC_UNUSED GError **failure)
{
    xml_reader *xml = context;
    json_t *own = xml->open[--xml->depth];
    if (own && is_among(name, "data chunk") && !json_object_get(own, "data")) {
        json_object_set_new(own, "data", json_string(xml->text->str));
    }
}

json_t *tiled_load(reader *in, const char *path)
{
    g_autoptr(GBytes) file = file_read_text(path, in->error);
    if (!file) {
        return NULL;
    }
    const char *text = g_bytes_get_data(file, NULL);
    if (text[strspn(text, " \t\r\n")] != '<') {
        return field_parse(in, file, 0);
    }
    g_autoptr(GString) content = g_string_new(NULL);
    xml_reader xml = {.text = content};
    GMarkupParser parser = {start_element, end_element, take_text, NULL, NULL};
    g_autoptr(GMarkupParseContext) parsing = g_markup_parse_context_new(&parser, 0, &xml, NULL);
    g_autoptr(GError) failure = NULL;
    g_autofree char *valid = g_utf8_make_valid(text, -1);
    if (g_markup_parse_context_parse(parsing, valid, -1, &failure) &&
        g_markup_parse_context_end_parse(parsing, &failure) && xml.top) {
        return xml.top;
    }
    json_decref(xml.top);
    error_set(in->error, CLV_ERROR_FORMAT, "%s", failure ? failure->message : "it has no element");
    return NULL;
}

// Each of these returns how many IDs there are, or SIZE_MAX if one is no number or is damaged.

static size_t decode_list(const json_t *list, uint32_t *ids, size_t count)
{
    for (size_t i = 0; i < MIN(count, json_array_size(list)); i++) {
        const json_t *item = json_array_get(list, i);
        double id = json_number_value(item);
        if (!json_is_number(item) || id < 0 || id > UINT32_MAX || id != floor(id)) {
            return SIZE_MAX;
        }
        ids[i] = (uint32_t)id;
    }
    return json_array_size(list);
}

static size_t decode_csv(const char *text, uint32_t *ids, size_t count)
{
    size_t found = 0;
    for (char *end = NULL; *(text += strspn(text, ", \t\r\n")); text = end, found++) {
        guint64 id = g_ascii_strtoull(text, &end, 10);
        if (end == text || id > UINT32_MAX) {
            return SIZE_MAX;
        }
        if (found < count) {
            ids[found] = (uint32_t)id;
        }
    }
    return found;
}

static size_t decode_base64(const char *text, const char *compression, uint32_t *ids, size_t count)
{
    // Tiled's gzip header has none of the optional fields.
    const size_t gzip_header = 10;
    gsize size;
    g_autofree char *bytes = (char *)g_base64_decode(text, &size);
    int room = (int)(count * sizeof *ids), length = (int)size;
    if (!*compression) {
        memcpy(ids, bytes, MIN(size, (size_t)room));
    } else if (strcmp(compression, "zlib") == 0) {
        length = stbi_zlib_decode_buffer((char *)ids, room, bytes, length);
    } else {
        length = size > gzip_header && memcmp(bytes, "\x1f\x8b\x08\0", 4) == 0
                     ? stbi_zlib_decode_noheader_buffer((char *)ids, room, bytes + gzip_header,
                                                        (int)(size - gzip_header))
                     : -1;
    }
    return length < 0 ? SIZE_MAX : (size_t)length / sizeof *ids;
}

bool tiled_decode(const field *layer, const field *data, uint32_t *ids, size_t count)
{
    const char *encoding = "csv", *compression = "", *text = json_string_value(data->json);
    if (!member_text(layer, "encoding", &encoding)) {
        return false;
    }
    if (json_is_string(json_object_get(layer->json, "compression"))) {
        compression = json_string_value(json_object_get(layer->json, "compression"));
    }
    if (*compression && strcmp(compression, "zlib") != 0 && strcmp(compression, "gzip") != 0) {
        return FIELD_FAIL(layer,
                          "the compression %.20s is not read; in the map's properties, "
                          "choose CSV, zlib or gzip",
                          compression);
    }
    size_t found = !text                             ? decode_list(data->json, ids, count)
                   : strcmp(encoding, "base64") == 0 ? decode_base64(text, compression, ids, count)
                                                     : decode_csv(text, ids, count);
    return found == count ||
           (found == SIZE_MAX
                ? FIELD_FAIL(data, "the tiles' numbers are damaged")
                : FIELD_FAIL(data, "expected %zu tiles, but there are %zu", count, found));
}
