#include "formats/quake/wad.h"

#include "base/input_limits.h"
#include "formats/common/files.h"
#include "formats/quake/game_files.h"

// The header is a mark, the count of entries and their offset. An entry starts with an offset.
enum {
    HEADER_BYTES = 12,
    ENTRY_SIZE_AT = 4,
    ENTRY_TYPE_AT = 12,
    ENTRY_COMPRESSION_AT = 13,
    ENTRY_NAME_AT = 16,
    NAME_BYTES = 16,
    ENTRY_BYTES = 32,

    TYPE_HALF_LIFE_TEXTURE = 0x43,
    TYPE_QUAKE_TEXTURE = 0x44,
};

static bool is_texture_wad(byte_span file)
{
    return span_starts_with(file, "WAD2") || span_starts_with(file, "WAD3");
}

static bool find_entries(byte_span file, byte_span *entries, clv_error *error)
{
    if (!is_texture_wad(file)) {
        bool is_doom = span_starts_with(file, "IWAD") || span_starts_with(file, "PWAD");
        return FAIL(error, CLV_ERROR_FORMAT, "it is %snot a Quake or Half-Life texture WAD",
                    is_doom ? "a Doom WAD, " : "");
    }
    *entries = file.size < HEADER_BYTES ? (byte_span){0}
                                        : span_part(file, u32_at(file.start + 8),
                                                    (uint64_t)u32_at(file.start + 4) * ENTRY_BYTES);
    return entries->start || FAIL(error, CLV_ERROR_FORMAT,
                                  "it is cut short or damaged: its directory lies outside it");
}

static void add_entry(wad_set *wads, const char *path, byte_span file, const uint8_t *entry)
{
    wad_lump lump = {path, span_part(file, u32_at(entry), u32_at(entry + ENTRY_SIZE_AT)),
                     .has_palette = span_starts_with(file, "WAD3") &&
                                    entry[ENTRY_TYPE_AT] == TYPE_HALF_LIFE_TEXTURE,
                     .is_compressed = entry[ENTRY_COMPRESSION_AT] != 0};
    g_autofree char *name = g_strndup((const char *)entry + ENTRY_NAME_AT, NAME_BYTES);
    if (lump.has_palette || entry[ENTRY_TYPE_AT] == TYPE_QUAKE_TEXTURE) {
        g_hash_table_insert(wads->textures, g_ascii_strdown(name, -1),
                            g_memdup2(&lump, sizeof lump));
    } else if (g_ascii_strcasecmp(name, "palette") == 0 && lump.bytes.size == PALETTE_BYTES) {
        wads->palette = lump.bytes.start;
    }
}

// A WAD that nobody asked for by name may be of another kind without a warning.
static void add_wad(wad_set *wads, reader *in, const char *path, bool is_named)
{
    clv_error cause = {0};
    g_autoptr(GBytes) file = file_map(path, &cause);
    byte_span entries = {0};
    if (!file || !find_entries(span_of(file), &entries, &cause)) {
        if (is_named || (file && is_texture_wad(span_of(file)))) {
            source_warn(in->source, WARNING_MISSING_FILE, "cannot use %s: %s", path, cause.message);
        }
        return;
    }
    char *kept_path = g_strdup(path);
    g_ptr_array_add(wads->paths, kept_path);
    g_ptr_array_add(wads->files, g_bytes_ref(file));
    for (size_t at = 0; at < entries.size; at += ENTRY_BYTES) {
        add_entry(wads, kept_path, span_of(file), entries.start + at);
    }
}

static int compare_paths(const void *a, const void *b)
{
    return strcmp(*(const char *const *)a, *(const char *const *)b);
}

static void add_folder(wad_set *wads, reader *in, const char *folder)
{
    g_autoptr(GPtrArray) paths = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GDir) listing = g_dir_open(folder, 0, NULL);
    for (const char *name; listing && (name = g_dir_read_name(listing));) {
        if (file_has_extension(name, ".wad")) {
            g_ptr_array_add(paths, g_build_filename(folder, name, NULL));
        }
    }
    g_ptr_array_sort(paths, compare_paths);
    for (size_t i = 0; i < paths->len; i++) {
        add_wad(wads, in, paths->pdata[i], false);
    }
}

static void add_named(wad_set *wads, reader *in, const char *name)
{
    g_autofree char *with_extension = g_strconcat(name, ".wad", NULL);
    bool is_bare = !file_has_extension(name, ".wad");
    g_autofree char *path = is_bare ? game_file_find(in, with_extension) : NULL;
    path = path ? path : game_file_find(in, name);
    if (path) {
        add_wad(wads, in, path, true);
    } else {
        g_ptr_array_add(wads->not_found, g_strdup(name));
    }
}

bool wad_set_open(wad_set *wads, reader *in, const char *names)
{
    *wads = (wad_set){.files = g_ptr_array_new_with_free_func((GDestroyNotify)g_bytes_unref),
                      .paths = g_ptr_array_new_with_free_func(g_free),
                      .textures = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free),
                      .not_found = g_ptr_array_new_with_free_func(g_free)};
    g_auto(GStrv) list = g_strsplit(names, ";", LIMIT_MAP_WADS + 1);
    if (g_strv_length(list) > LIMIT_MAP_WADS) {
        return FAIL(in->error, CLV_ERROR_LIMIT, "the map names more than %d WADs", LIMIT_MAP_WADS);
    }
    const read_options *options = &in->job->options;
    for (size_t i = 0; i < options->data_path_count; i++) {
        const char *path = options->data_paths[i];
        if (g_file_test(path, G_FILE_TEST_IS_DIR)) {
            add_folder(wads, in, path);
        } else if (!game_palette_may_be_in(path)) {
            add_wad(wads, in, path, true);
        }
    }
    for (char **name = list; *name; name++) {
        if (*g_strstrip(*name)) {
            add_named(wads, in, *name);
        }
    }
    return true;
}

void wad_set_close(wad_set *wads)
{
    g_ptr_array_unref(wads->files);
    g_ptr_array_unref(wads->paths);
    g_hash_table_unref(wads->textures);
    g_ptr_array_unref(wads->not_found);
}

const wad_lump *wad_set_find(const wad_set *wads, const char *name)
{
    g_autofree char *lower = g_ascii_strdown(name, -1);
    const wad_lump *lump = g_hash_table_lookup(wads->textures, lower);
    if (!lump && strlen(lower) >= NAME_BYTES) {
        lower[NAME_BYTES - 1] = '\0'; // as the tool that made the WAD cut it
        lump = g_hash_table_lookup(wads->textures, lower);
    }
    return lump;
}

bool wad_lump_parse(const wad_lump *lump, miptex *stored, clv_error *error)
{
    if (!lump->bytes.start || lump->is_compressed) {
        return FAIL(error, CLV_ERROR_FORMAT, "it %s",
                    lump->is_compressed ? "is compressed" : "lies outside the file");
    }
    return miptex_parse(lump->bytes, lump->has_palette, stored, error);
}
