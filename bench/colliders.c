// Spot as colliders, beside CoACD, whose program COACD names, and as brushes in a Quake level.
#include "bench.h"

#include "base/hash.h"
#include "document/document.h"
#include "level/cells.h"
#include "support/files.h"
#include "support/map_text.h"
#include "support/program.h"

#define SCALE 128
#define ROOM 256 // from its middle to each wall

enum {
    RUNS = 5,
    POINTS = 400000,
};

static void open_with_cells(document *opened, const char *path)
{
    must(document_open(opened, path, &(read_options){0}, &error) &&
         document_need_cells(opened, &(clv_tree_options){0}, &error));
}

static bool is_solid(const document *in, clv_vec3 point)
{
    return clv_cells_locate(in->level.cells, point).contents == CLV_CONTENTS_SOLID;
}

// The sum over all its closed shells, whether they overlap or not.
static double volume_of_shells(const document *of)
{
    const polygon_mesh *mesh = &of->source->mesh;
    double sum = 0;
    for (const polygon *face = mesh->polygons.items;
         face < mesh->polygons.items + mesh->polygons.count; face++) {
        for (size_t k = 2; k < face->corner_count; k++) {
            sum += vec3_dot(mesh_corner(mesh, face, 0)->position,
                            vec3_cross(mesh_corner(mesh, face, k - 1)->position,
                                       mesh_corner(mesh, face, k)->position));
        }
    }
    return sum / 6;
}

// Both are percentages of the solid's volume.
typedef struct fit {
    double covered, extra;
} fit;

static fit fit_of(const char *path, const document *solid)
{
    document hulls;
    open_with_cells(&hulls, path);
    clv_box box = solid->level.scene->bounds;
    uint64_t seed = 1;
    double inside = 0, covered = 0;
    for (size_t i = 0; i < POINTS; i++) {
        clv_vec3 at = box.min;
        for (int axis = 0; axis < 3; axis++) {
            at = vec3_with(
                at, axis,
                random_between(&seed, vec3_along(box.min, axis), vec3_along(box.max, axis)));
        }
        inside += is_solid(solid, at);
        covered += is_solid(solid, at) && is_solid(&hulls, at);
    }
    fit found = {100 * covered / inside,
                 100 * (volume_of_shells(&hulls) / volume_of_shells(solid) - 1)};
    document_close(&hulls);
    return found;
}

static char *text_of(const char *path)
{
    g_autoptr(GMappedFile) file = g_mapped_file_new(path, FALSE, NULL);
    if (!file) {
        give_up("%s cannot be read", path);
    }
    return g_strndup(g_mapped_file_get_contents(file), g_mapped_file_get_length(file));
}

// CoACD's reader needs another package for an OBJ that has them.
static const char *without_texture_coordinates(const char *path)
{
    g_autofree char *text = text_of(path);
    g_autoptr(GRegex) unwanted = g_regex_new("^vt .*\\n|/\\d+", G_REGEX_MULTILINE, 0, NULL);
    g_autofree char *plain = g_regex_replace_literal(unwanted, text, -1, 0, "", 0, NULL);
    return scratch_text("plain.obj", plain);
}

static void measure_hulls(const char *path, const document *spot)
{
    const char *coacd = g_getenv("COACD"), *ours = scratch_path("own.obj"),
               *theirs = scratch_path("coacd.obj");
    double seconds = best_process_cost(RUNS, COMMAND(program_path(), "export", path, "--colliders",
                                                     "--pieces=16", "-o", ours))
                         .cpu_seconds;
    fit own = fit_of(ours, spot);
    row_at_least("Spot in 16 hulls: covered", own.covered, "%", 99);
    row_at_most("Spot in 16 hulls: extra volume", own.extra, "%", 9);
    if (!coacd) {
        row("Spot in 16 hulls: CPU time", 1000 * seconds, "ms");
        row_skipped("The same in CoACD", "COACD does not name it");
        return;
    }
    double peer = cpu_milliseconds(COMMAND(coacd, "--quiet", "-c", "16", "-i",
                                           without_texture_coordinates(path), "-o", theirs));
    row_ratio_at_most("Spot in 16 hulls: CPU time", 1000 * seconds, "ms", "CoACD", peer, 1.0 / 50);
    fit other = fit_of(theirs, spot);
    row("CoACD's hulls: covered", other.covered, "%");
    row("CoACD's hulls: extra volume", other.extra, "%");
}

// The room's walls join the world of the map, which is its only entity.
static const char *sealed_in_room(const char *path)
{
    g_autofree char *own = text_of(path);
    g_autoptr(GString) text = g_string_new_len(own, strrchr(own, '}') - own);
    clv_box outer = box_grown((clv_box){{0, 0, 0}, {0, 0, 0}}, ROOM + 16);
    for (int axis = 0; axis < 3; axis++) {
        append_map_box(text, "wall", (clv_box){outer.min, vec3_with(outer.max, axis, -ROOM)});
        append_map_box(text, "wall", (clv_box){vec3_with(outer.min, axis, ROOM), outer.max});
    }
    g_string_append(text,
                    "}\n{\n\"classname\" \"info_player_start\"\n\"origin\" \"200 200 0\"\n}\n");
    return scratch_text("room.map", text->str);
}

// What is not open in the compiled room is Spot.
static void measure_brushes(const char *path, const document *spot)
{
    const char *map = scratch_path("spot.map"), *bsp = scratch_path("room.bsp");
    row("Spot as brushes: CPU time",
        cpu_milliseconds(
            COMMAND(program_path(), "export", path, "--scale", G_STRINGIFY(SCALE), "-o", map)),
        "ms");
    row("Those in a room, compiled: CPU time",
        cpu_milliseconds(COMMAND(program_path(), "compile", sealed_in_room(map), "--vis=none",
                                 "--light=none", "-o", bsp)),
        "ms");
    document room;
    open_with_cells(&room, bsp);
    double volume = pow(2 * ROOM, 3);
    for (size_t i = 0; i < room.level.cells->cells.count; i++) {
        const cell *own = &room.level.cells->cells.items[i];
        volume -= contents_are_open(own->contents) ? own->volume : 0;
    }
    row_at_most("Change of Spot's volume in that .bsp",
                100 * fabs(volume / pow(SCALE, 3) / volume_of_shells(spot) - 1), "%", 1);
    document_close(&room);
}

void bench_colliders(void)
{
    const char *path = find_in_corpus("mesh/spot/spot_triangulated.obj");
    if (!path) {
        row_skipped("Spot", "the corpus is absent");
        return;
    }
    document spot;
    open_with_cells(&spot, path);
    measure_hulls(path, &spot);
    measure_brushes(path, &spot);
    document_close(&spot);
}
