// `cleave compile IN.wad -o OUT.wad`: builds nodes, blockmaps and reject tables.
#include "cli/commands.h"
#include "cli/progress.h"
#include "formats/common/files.h"
#include "formats/common/output_file.h"
#include "formats/doom/nodes/write.h"

static void print_about(const char *path, const rebuilt_map *map, const char *kind,
                        const char *text)
{
    g_autofree char *message = g_strdup_printf("%s%s: %s: %s", kind, path, map->name, text);
    print_message(message);
}

// Returns how many maps are damaged.
static size_t print_messages(const char *path, const rebuilt_wad *wad)
{
    size_t damaged = 0;
    for (const rebuilt_map *map = wad->maps.items; map < wad->maps.items + wad->maps.count; map++) {
        for (guint i = 0; map->is_built && i < map->warnings->len; i++) {
            print_about(path, map, "warning: ", map->warnings->pdata[i]);
        }
        if (!map->is_built) {
            print_about(path, map, "", map->error.message);
            damaged++;
        }
    }
    return damaged;
}

static json_t *json_of_map(const rebuilt_map *map)
{
    if (!map->is_built) {
        return json_pack("{sosbso}", "name", json_text(map->name), "built", false, "error",
                         json_text(map->error.message));
    }
    json_t *warnings = json_array();
    for (guint i = 0; i < map->warnings->len; i++) {
        json_array_append_new(warnings, json_text(map->warnings->pdata[i]));
    }
    return json_pack("{sosbss?sIsIsIso}", "name", json_text(map->name), "built", true, "nodes",
                     map->node_format[0] ? map->node_format : NULL, "segs", (json_int_t)map->segs,
                     "subsectors", (json_int_t)map->subsectors, "rejected_pairs",
                     (json_int_t)map->rejected_pairs, "warnings", warnings);
}

static bool save(const rebuilt_wad *wad, const char *path, bool prints_json, clv_error *error)
{
    output_file out;
    if (!output_open(&out, path, error)) {
        return false;
    }
    bool done = rebuilt_wad_write(wad, out.stream, error);
    json_int_t size = ftello(out.stream);
    if (!output_close(&out, done, error)) {
        return false;
    }
    json_t *maps = prints_json ? json_array() : NULL;
    for (size_t i = 0; maps && i < wad->maps.count; i++) {
        json_array_append_new(maps, json_of_map(&wad->maps.items[i]));
    }
    return !prints_json ||
           print_result(json_pack("{sIso}", "bytes", size, "maps", maps), true, error);
}

bool command_build_nodes(const char *path, const arguments *given, clv_error *error)
{
    const char *output = given->output ? given->output : path;
    if (given->in_place) {
        output_allow_update(path);
    }
    rebuild_options options = given->rebuilding;
    options.map = given->reading.map;
    options.effort = given->compiling.effort;
    options.threads = given->compiling.threads;

    g_autoptr(GBytes) input = file_map(path, error);
    if (input && !output_check(output, error)) {
        return false;
    }
    rebuilt_wad wad = {0};
    progress_begin("building");
    bool done = input && wad_rebuild(&wad, input, &options, error);
    progress_end();
    if (!done) {
        error_prefix(error, "%s: ", path);
    }
    size_t damaged = done ? print_messages(path, &wad) : 0;
    done = done && save(&wad, output, given->json, error) &&
           (damaged == 0 ||
            FAIL(error, CLV_ERROR_FORMAT, "%s: %zu of %zu maps could not be built, and %s", output,
                 damaged, wad.maps.count, damaged == 1 ? "stays as it was" : "stay as they were"));
    rebuilt_wad_free(&wad);
    return done;
}
