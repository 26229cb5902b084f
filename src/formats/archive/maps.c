// The maps in an archive, each of which is handed to the reader of its own format.
#include "formats/archive/archive.h"
#include "formats/common/files.h"

#define MAP_FOLDER "maps/"

typedef struct member_format {
    const char *extension;
    bool (*read)(reader *in);
} member_format;

// Of two members that differ only in their extension, the earlier format is taken.
static const member_format member_formats[] = {
    {".bsp", read_quake_bsp},
    {".map", read_quake_map},
    {".wad", read_doom_wad},
};

// Quake keeps its health and ammunition boxes among the maps, and they go last.
static int compare_names(const void *a, const void *b)
{
    int order = g_str_has_prefix(a, "b_") - g_str_has_prefix(b, "b_");
    return order != 0 ? order : strcmp(a, b);
}

bool list_archive(const char *path, GStrvBuilder *names, clv_error *error)
{
    g_autoptr(archive) packed = archive_open(path, error);
    g_autoptr(GList) keys = packed ? archive_keys(packed) : NULL;
    GList *found = NULL;
    for (const GList *key = keys; key; key = key->next) {
        for (size_t i = 0; i < COUNT_OF(member_formats); i++) {
            if (g_str_has_prefix(key->data, MAP_FOLDER) &&
                g_str_has_suffix(key->data, member_formats[i].extension)) {
                const char *name = (const char *)key->data + strlen(MAP_FOLDER);
                size_t length = strlen(name) - strlen(member_formats[i].extension);
                found = g_list_prepend(found, g_strndup(name, length));
            }
        }
    }
    found = g_list_sort(found, compare_names);
    for (const GList *name = found; name; name = name->next) {
        if (!name->prev || strcmp(name->prev->data, name->data) != 0) {
            g_strv_builder_add(names, name->data);
        }
    }
    g_list_free_full(found, g_free);
    return packed != NULL;
}

bool read_archive(reader *in)
{
    g_autoptr(archive) packed = archive_open(in->path, in->error);
    for (size_t i = 0; packed && i < COUNT_OF(member_formats); i++) {
        g_autofree char *key = g_strconcat(MAP_FOLDER, in->map, member_formats[i].extension, NULL);
        if (!archive_has(packed, key)) {
            continue;
        }
        g_autoptr(GBytes) contents = archive_read(packed, key, in->error);
        reader inner = *in;
        inner.member = key;
        inner.contents = contents;
        if (contents && member_formats[i].read(&inner)) {
            return true;
        }
        error_prefix(in->error, "%s: ", key);
        return false;
    }
    return packed && FAIL(in->error, CLV_ERROR_FILE, "the archive changed while it was read");
}
