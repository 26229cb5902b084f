// Cleave's pictures of OpenArena's maps, beside the game's own screenshots from the same places.
#include "bench.h"

#include "formats/formats.h"
#include "support/display.h"
#include "support/files.h"
#include "support/program.h"

#include <glib/gstdio.h>
#include <stb_image.h>

#define GAME "/usr/games/openarena"
#define GAME_DATA "/usr/share/games/openarena/baseoa/"

enum {
    WIDTH = 640,
    HEIGHT = 480,
    CAMERAS = 4, // in each map
    BLOCK = 16,
    MOST_ERROR = 16,
};

// The game's 90 degrees across, as a vertical field of view.
#define FOV "73.74"

typedef struct game_map {
    const char *name, *archive;
} game_map;

static const game_map maps[] = {
    {"hydronex2", "pak6-patch085.pk3"}, {"islanddm", "pak1-maps.pk3"},
    {"oa_dm1", "pak1-maps.pk3"},        {"oa_dm4", "pak1-maps.pk3"},
    {"oa_dm6", "pak1-maps.pk3"},        {"oa_shouse", "pak6-patch088.pk3"},
    {"aggressor", "pak6-patch088.pk3"}, {"kaos2", "pak1-maps.pk3"},
    {"slimefac", "pak6-patch088.pk3"},  {"wrackdm17", "pak1-maps.pk3"},
};

// The original renderer with its default overbright, at full detail, and nothing but the level:
// instant gib takes the items away. Each frame is 50 ms, and the log gives the player's time.
static const char settings[] =
    "+set net_enabled 0 +set s_initsound 0 +set sv_pure 0 +set cl_renderer opengl1 "
    "+set r_fullscreen 1 +set r_mode -1 +set r_customwidth 640 +set r_customheight 480 "
    "+set r_overBrightBits 1 +set r_mapOverBrightBits 2 +set r_gamma 1 +set r_picmip 0 "
    "+set r_flares 0 +set r_textureMode GL_LINEAR_MIPMAP_LINEAR +set g_instantgib 1 "
    "+set cg_draw2D 0 +set com_introplayed 1 +set logfile 2";
static const char preparation[] = "cg_drawGun 0; cg_fov 90; con_notifytime 0\n"
                                  "r_lodCurveError 10000; fixedtime 50; wait 10; team spectator\n"
                                  "wait 10; cl_shownet -2\n";

static const char *key_of(const clv_source *source, const entity *thing, const char *name)
{
    for (uint32_t i = 0; i < thing->key_count; i++) {
        if (strcmp(source->keys.items[thing->first_key + i].name, name) == 0) {
            return source->keys.items[thing->first_key + i].value;
        }
    }
    return "0";
}

// The cameras start from the map's first places for players to enter.
static char *script_for(const char *archive, const char *name)
{
    clv_source *source = NULL;
    must(source = read_source(archive, &(read_options){.map = name}, &error));
    GString *script = g_string_new(preparation);
    int count = 0;
    for (size_t i = 0; i < source->entities.count && count < CAMERAS; i++) {
        const entity *thing = &source->entities.items[i];
        if (g_regex_match_simple("^info_player_(deathmatch|start)$|^team_CTF_.*spawn$",
                                 thing->class_name, G_REGEX_CASELESS, 0)) {
            g_string_append_printf(
                script,
                "setviewpos %.0f %.0f %.0f %s; wait 60; viewpos; screenshot %s_%d; wait 4\n",
                thing->position.x, thing->position.y, thing->position.z + 16,
                key_of(source, thing, "angle"), name, count++);
        }
    }
    clv_source_destroy(source);
    return g_string_free(g_string_append(script, "quit\n"), false);
}

// Returns the game's log.
static char *play(const char *home, const char *archive, const char *name)
{
    const char *kept = named("%s/%s.log", home, name);
    if (!g_file_test(kept, G_FILE_TEST_EXISTS)) {
        g_autofree char *script = script_for(archive, name);
        g_mkdir_with_parents(named("%s/baseoa", home), 0777);
        g_file_set_contents(named("%s/baseoa/shots.cfg", home), script, -1, NULL);
        g_auto(GStrv) command =
            g_strsplit(named(GAME "\n+set\nfs_homepath\n%s\n%s\n+devmap\n%s\n+exec\nshots.cfg",
                             home, g_strdelimit((char *)named("%s", settings), " ", '\n'), name),
                       "\n", -1);
        best_process_cost(1, (const char *const *)command);
        g_rename(named("%s/baseoa/qconsole.log", home), kept);
    }
    char *log = NULL;
    if (!g_file_get_contents(kept, &log, NULL, NULL) || !strstr(log, "w/ 1 overbright bits")) {
        give_up("OpenArena did not run %s with its overbright", name);
    }
    return log;
}

typedef struct game_view {
    clv_vec3 eye;
    double yaw, seconds;
} game_view;

// The game prints whole numbers, which it has rounded towards zero.
static double unrounded(const GMatchInfo *found, int group)
{
    g_autofree char *text = g_match_info_fetch(found, group);
    double value = g_ascii_strtod(text, NULL);
    return value + (value > 0 ? 0.5 : value < 0 ? -0.5 : 0);
}

static size_t read_views(const char *log, game_view views[CAMERAS])
{
    g_autoptr(GRegex) pattern =
        g_regex_new("\\((-?\\d+) (-?\\d+) (-?\\d+)\\) : (-?\\d+)", 0, 0, NULL);
    g_autoptr(GMatchInfo) found = NULL;
    size_t count = 0;
    for (g_regex_match(pattern, log, 0, &found); count < CAMERAS && g_match_info_matches(found);
         g_match_info_next(found, NULL)) {
        int start = 0;
        g_match_info_fetch_pos(found, 0, &start, NULL);
        const char *time = g_strrstr_len(log, start, "commandTime:");
        // Starts face along multiples of 5 degrees.
        views[count++] =
            (game_view){{unrounded(found, 1), unrounded(found, 2), unrounded(found, 3)},
                        5 * round(unrounded(found, 4) / 5),
                        time ? g_ascii_strtod(strchr(time, ':') + 1, NULL) / 1000 : 0};
    }
    return count;
}

// The share of blocks whose mean colours differ by at most MOST_ERROR in every channel.
static double share_alike(const char *path, const char *other_path)
{
    int size[2][2] = {{0}};
    uint8_t *one = stbi_load(path, &size[0][0], &size[0][1], NULL, 3);
    uint8_t *other = stbi_load(other_path, &size[1][0], &size[1][1], NULL, 3);
    if (!one || !other || memcmp(size, (int[]){WIDTH, HEIGHT, WIDTH, HEIGHT}, sizeof size) != 0) {
        give_up("cannot compare %s with %s", path, other_path);
    }
    int alike = 0, blocks = WIDTH / BLOCK * (HEIGHT / BLOCK);
    for (int block = 0; block < blocks; block++) {
        int corner = block / (WIDTH / BLOCK) * BLOCK * WIDTH + block % (WIDTH / BLOCK) * BLOCK;
        int sums[3] = {0};
        for (int i = 0; i < 3 * BLOCK * BLOCK; i++) {
            int at = 3 * (corner + i / (3 * BLOCK) * WIDTH) + i % (3 * BLOCK);
            sums[i % 3] += one[at] - other[at];
        }
        alike += MAX(abs(sums[0]), MAX(abs(sums[1]), abs(sums[2]))) <= MOST_ERROR * BLOCK * BLOCK;
    }
    stbi_image_free(one);
    stbi_image_free(other);
    return (double)alike / blocks;
}

static double compare_view(const char *home, const char *archive, const char *name, size_t number,
                           game_view view)
{
    const char *ours = named("%s/%s_%zu.png", home, name, number);
    const char *program = g_getenv("CLEAVE_PROGRAM");
    clv_vec3 eye = view.eye;
    best_process_cost(1, COMMAND(program ? program : program_path(), "render", archive, "--map",
                                 name, "-o", ours, "--size", named("%dx%d", WIDTH, HEIGHT),
                                 "--samples", "1", "--fov", FOV, "--background", "000000", "--time",
                                 named("%f", view.seconds), "--eye",
                                 named("%f,%f,%f", eye.x, eye.y, eye.z), "--target",
                                 named("%f,%f,%f", eye.x + 100 * cos(radians(view.yaw)),
                                       eye.y + 100 * sin(radians(view.yaw)), eye.z)));
    return share_alike(ours, named("%s/baseoa/screenshots/%s_%zu.tga", home, name, number));
}

// CLEAVE_SCREENSHOTS names a folder in which to keep both sets of pictures, and to find the game's
// again. CLEAVE_PROGRAM names another build to measure.
void bench_openarena(void)
{
    if (!is_installed(GAME) || !start_private_display()) {
        row_skipped("Blocks within 16 of the game's", "install openarena and xvfb");
        return;
    }
    const char *home = g_getenv("CLEAVE_SCREENSHOTS");
    home = home ? home : scratch_path("openarena");
    double sum = 0, worst = 1;
    size_t total = 0;
    for (const game_map *map = maps; map < maps + COUNT_OF(maps); map++) {
        const char *archive = named(GAME_DATA "%s", map->archive);
        g_autofree char *log = play(home, archive, map->name);
        game_view views[CAMERAS];
        if (read_views(log, views) < CAMERAS) {
            give_up("OpenArena did not reach every camera in %s", map->name);
        }
        double before = sum;
        for (size_t i = 0; i < CAMERAS; i++, total++) {
            double share = compare_view(home, archive, map->name, i, views[i]);
            sum += share;
            worst = lesser(worst, share);
        }
        row(named("%s: blocks within 16 of the game's", map->name), 100 * (sum - before) / CAMERAS,
            "%");
    }
    row("The worst camera", 100 * worst, "%");
    row_at_least(named("All %zu cameras", total), 100 * sum / (double)total, "%", 90);
}
