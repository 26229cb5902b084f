// Finding the elevation files that lie round one.
#include "formats/common/files.h"
#include "formats/heightmap/georeference.h"

// Files touch if their nearest nodes are within this many cells.
#define WIDEST_GAP 1.5

// Only the place of a file, without its heights or its warnings. False if it gives none.
static bool locate(const reader *in, const char *path, heightmap *map)
{
    clv_error ignored = {0};
    reader quiet = {.job = in->job, .path = path, .source = source_create(NULL), .error = &ignored};
    *map = (heightmap){0};
    bool is_found =
        quiet.source && heightmap_locate(&quiet, path, map) && survey_is_given(&map->survey);
    map->system.definition = NULL;
    g_clear_pointer(&map->heights, free);
    source_destroy(quiet.source);
    return is_found;
}

static bool touches(const heightmap *own, heightmap *other)
{
    heightmap_wrap_near(other, own);
    bool is_near = own->survey.is_geographic == other->survey.is_geographic &&
                   own->survey.epsg_code == other->survey.epsg_code;
    for (int k = 0; k < 2; k++) {
        double ends[2][2] = {{own->survey.first[k], heightmap_last(own, k)},
                             {other->survey.first[k], heightmap_last(other, k)}};
        // Northings fall along the rows.
        double gap = greater(ends[0][k] - ends[1][1 - k], ends[1][k] - ends[0][1 - k]);
        is_near &=
            gap <= WIDEST_GAP * greater(fabs(own->survey.step[k]), fabs(other->survey.step[k]));
    }
    return is_near;
}

static int compare_paths(const void *a, const void *b)
{
    return strcmp(*(char *const *)a, *(char *const *)b);
}

static void list_same_kind(const char *path, GPtrArray *found)
{
    g_autofree char *folder = g_path_get_dirname(path), *own = g_path_get_basename(path);
    g_autoptr(GDir) listing = g_dir_open(folder, 0, NULL);
    for (const char *name; listing && (name = g_dir_read_name(listing));) {
        if (strcmp(name, own) != 0 && file_has_extension(name, strrchr(own, '.'))) {
            g_ptr_array_add(found, g_build_filename(folder, name, NULL));
        }
    }
    g_ptr_array_sort(found, compare_paths);
}

GPtrArray *heightmap_neighbours(reader *in, const char *path)
{
    GPtrArray *paths = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GPtrArray) candidates = g_ptr_array_new_with_free_func(g_free);
    g_ptr_array_add(paths, g_strdup(path));
    heightmap own, other;
    bool is_placed = locate(in, path, &own);
    if (is_placed && !map_tile_list_neighbours(path, candidates)) {
        list_same_kind(path, candidates);
    }
    for (guint i = 0; i < candidates->len; i++) {
        if (locate(in, candidates->pdata[i], &other) && touches(&own, &other)) {
            g_ptr_array_add(paths, g_strdup(candidates->pdata[i]));
        }
    }
    if (paths->len == 1) {
        source_warn(in->source, WARNING_ASSUMED, "--neighbours adds nothing, as %s",
                    is_placed ? "no file of the same kind in its folder touches it"
                              : "the file does not say where it lies");
    }
    return paths;
}
