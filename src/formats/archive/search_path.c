#include "formats/archive/search_path.h"

#include "formats/archive/archive.h"
#include "formats/common/files.h"

typedef struct place {
    char *path;
    archive *packed; // NULL for a folder
} place;

struct search_path {
    clv_source *source; // for warnings
    GArray *places;
};

static place *place_at(const search_path *places, size_t index)
{
    return &g_array_index(places->places, place, index);
}

static void clear_place(void *item)
{
    place *spot = item;
    g_free(spot->path);
    archive_close(spot->packed);
}

// A place that is named again moves to the end.
static void add_place(search_path *places, const char *path, bool is_archive)
{
    place added = {g_canonicalize_filename(path, NULL), NULL};
    for (guint i = 0; i < places->places->len; i++) {
        if (strcmp(place_at(places, i)->path, added.path) == 0) {
            added.packed = g_steal_pointer(&place_at(places, i)->packed);
            g_array_remove_index(places->places, i);
        }
    }
    clv_error cause = {0};
    if (is_archive && !added.packed && !(added.packed = archive_open(path, &cause))) {
        source_warn(places->source, WARNING_MISSING_FILE, "cannot use %s: %s", path, cause.message);
        clear_place(&added);
        return;
    }
    g_array_append_val(places->places, added);
}

// Quake counts its archives, so pak10.pak follows pak9.pak. Quake III goes by the alphabet.
static int compare_archives(const void *first, const void *second)
{
    const char *a = *(const char *const *)first, *b = *(const char *const *)second;
    size_t rank_a = file_has_extension(a, ".pak") ? strlen(a) : SIZE_MAX;
    size_t rank_b = file_has_extension(b, ".pak") ? strlen(b) : SIZE_MAX;
    int order = rank_a != rank_b ? (rank_a < rank_b ? -1 : 1) : g_ascii_strcasecmp(a, b);
    return order != 0 ? order : strcmp(a, b);
}

static GPtrArray *entries_of(const char *folder, const char *extensions)
{
    GPtrArray *names = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GDir) listing = folder ? g_dir_open(folder, 0, NULL) : NULL;
    for (const char *name; listing && (name = g_dir_read_name(listing));) {
        if (file_has_extension(name, extensions)) {
            g_ptr_array_add(names, g_strdup(name));
        }
    }
    g_ptr_array_sort(names, compare_archives);
    return names;
}

static void add_folder(search_path *places, const char *folder)
{
    add_place(places, folder, false);
    g_autoptr(GPtrArray) names = entries_of(folder, ARCHIVE_EXTENSIONS);
    for (size_t i = 0; i < names->len; i++) {
        g_autofree char *path = g_build_filename(folder, names->pdata[i], NULL);
        add_place(places, path, true);
    }
}

static void add_base_games_in(search_path *places, const char *folder)
{
    static const char *const games[] = {"id1", "valve", "baseq2", "baseq3", "baseoa"};
    for (size_t i = 0; i < COUNT_OF(games); i++) {
        g_autofree char *path = folder_find_under(folder, games[i]);
        if (path) {
            add_folder(places, path);
        }
    }
}

static char *game_folder_of(const char *path)
{
    g_autofree char *whole = g_canonicalize_filename(path, NULL);
    g_autofree char *lower = g_ascii_strdown(whole, -1);
    const char *maps = archive_is_named(path) ? NULL : g_strrstr(lower, "/maps/");
    return maps ? g_strndup(whole, (size_t)(maps - lower) + 1) : g_path_get_dirname(whole);
}

search_path *search_path_open(reader *in)
{
    search_path *places = g_new(search_path, 1);
    *places = (search_path){in->source, g_array_new(false, false, sizeof(place))};
    g_array_set_clear_func(places->places, clear_place);
    g_autofree char *game = game_folder_of(in->path);
    g_autofree char *above = g_canonicalize_filename("..", game);
    add_base_games_in(places, above);
    const read_options *options = &in->job->options;
    for (size_t i = 0; i < options->data_path_count; i++) {
        const char *path = options->data_paths[i];
        if (g_file_test(path, G_FILE_TEST_IS_DIR)) {
            add_base_games_in(places, path);
            add_folder(places, path);
        } else if (archive_is_named(path)) {
            add_place(places, path, true);
        }
    }
    add_folder(places, game);
    return places;
}

void search_path_close(search_path *places)
{
    if (places) {
        g_array_unref(places->places);
        g_free(places);
    }
}

// Sets `found` to the file's path if it is loose, and else to its key.
static const place *place_of(const search_path *places, const char *name, char **found)
{
    g_autofree char *key = archive_key(name);
    // A level does not get to read outside the game's folders.
    bool climbs = g_str_has_prefix(key, "../") || strstr(key, "/../");
    for (size_t i = climbs ? 0 : places->places->len; i-- > 0;) {
        const place *spot = place_at(places, i);
        *found = !spot->packed                    ? file_find_under(spot->path, name)
                 : archive_has(spot->packed, key) ? g_strdup(key)
                                                  : NULL;
        if (*found) {
            return spot;
        }
    }
    return NULL;
}

bool search_path_has(const search_path *places, const char *name)
{
    g_autofree char *found = NULL;
    return place_of(places, name, &found) != NULL;
}

GBytes *search_path_read(search_path *places, const char *name)
{
    g_autofree char *found = NULL;
    const place *spot = place_of(places, name, &found);
    if (!spot) {
        return NULL;
    }
    clv_error cause = {0};
    GBytes *bytes =
        spot->packed ? archive_read(spot->packed, found, &cause) : file_read(found, &cause);
    if (!bytes) {
        source_warn(places->source, WARNING_MISSING_FILE, "cannot use %s in %s: %s", name,
                    spot->path, cause.message);
    }
    return bytes;
}

// An archive's come in its own order, and a folder's by the alphabet.
static GPtrArray *names_in(const place *spot, const char *folder, const char *extensions)
{
    g_autofree char *path = spot->packed ? NULL : folder_find_under(spot->path, folder);
    GPtrArray *names = entries_of(path, extensions);
    g_autofree char *prefix = g_strconcat(folder, "/", NULL);
    g_autoptr(GList) keys = spot->packed ? archive_keys(spot->packed) : NULL;
    for (const GList *key = keys; key; key = key->next) {
        const char *name = key->data;
        if (g_str_has_prefix(name, prefix) && file_has_extension(name, extensions)) {
            g_ptr_array_add(names, g_strdup(name + strlen(prefix)));
        }
    }
    return names;
}

GStrv search_path_list(const search_path *places, const char *folder, const char *extensions)
{
    g_autoptr(GHashTable) seen = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    GPtrArray *found = g_ptr_array_new();
    for (size_t i = places->places->len; i-- > 0;) {
        g_autoptr(GPtrArray) names = names_in(place_at(places, i), folder, extensions);
        for (size_t k = 0; k < names->len; k++) {
            if (g_hash_table_add(seen, archive_key(names->pdata[k]))) {
                g_ptr_array_add(found, g_build_filename(folder, names->pdata[k], NULL));
            }
        }
    }
    g_ptr_array_add(found, NULL);
    return (GStrv)g_ptr_array_free(found, false);
}
