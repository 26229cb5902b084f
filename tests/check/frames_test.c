// The count of visplanes, against Chocolate Doom, which stops where the original does.
#include "check/reports.h"
#include "doom/games.h"
#include "formats/common/problems.h"
#include "formats/doom/check/meter.h"

enum {
    TILES = 24, // along each side of the yard
    PITCH = 64,
    TILE = 40,
    NEAR_LIMIT = 6, // only places within so many visplanes of the limit are tried
};

static void add_square(GByteArray *lumps[3], int low_x, int low_y, int size, int sector)
{
    int first = (int)lumps[0]->len / 4;
    for (int i = 0; i < 4; i++) {
        int side = (int)lumps[2]->len / 30;
        pack(lumps[0], "22", low_x + size * (i / 2), low_y + size * ((i + 1) / 2 % 2));
        pack(lumps[1], "2222222", first + i, first + (i + 1) % 4, sector ? 4 : 1, 0, 0, side,
             sector ? side + 1 : -1);
        pack(lumps[2], "22nnn2", 0, 0, "-", "STARTAN2", sector ? "-" : "STARTAN2", sector);
        if (sector) {
            pack(lumps[2], "22nnn2", 0, 0, "-", "STARTAN2", "-", 0);
        }
    }
}

// A yard of low tiles with random heights and lights, whose nodes Cleave builds.
static const char *save_yard(uint64_t *seed)
{
    GByteArray *lumps[] = {pack(NULL, ""), pack(NULL, ""), pack(NULL, "")};
    GByteArray *sectors = pack(NULL, "22nn222", 0, 256, "FLOOR4_8", "CEIL3_5", 160, 0, 0);
    add_square(lumps, -PITCH, -PITCH, (TILES + 2) * PITCH, 0);
    for (int i = 0; i < TILES * TILES; i++) {
        if (random_below(seed, 3) == 0) {
            add_square(lumps, PITCH * (i % TILES), PITCH * (i / TILES), TILE,
                       (int)sectors->len / 26);
            pack(sectors, "22nn222", (int)random_below(seed, 16), 256, "FLOOR4_8", "CEIL3_5",
                 16 * (int)random_below(seed, 16), 0, 0);
        }
    }
    wad_file wad = wad_start();
    wad_add(wad, "MAP01", NULL);
    wad_add(wad, "THINGS", pack(NULL, "22222", -PITCH / 2, -PITCH / 2, 45, 1, 7));
    wad_add(wad, "LINEDEFS", lumps[1]);
    wad_add(wad, "SIDEDEFS", lumps[2]);
    wad_add(wad, "VERTEXES", lumps[0]);
    wad_add(wad, "SECTORS", sectors);
    succeeded(run_cleave("compile", wad_save(wad, "PWAD", "bare.wad"), "-o", "yard.wad"));
    return scratch_path("yard.wad");
}

static bool plays_in_chocolate(const lump_list *wad, int x, int y, int degrees)
{
    g_autoptr(GByteArray) start = pack(NULL, "22222", x, y, degrees, 1, 7);
    scratch_text("view.cfg", "screenblocks 10\ndetaillevel 0\n");
    return plays((const char *[]){"/usr/games/chocolate-doom", "-iwad", freedoom_path(2), "-file",
                                  save_alone(wad, "MAP01", start), "-config", "view.cfg",
                                  "-timedemo", "still.lmp", "-nosound", "-nogui", "-noblit", NULL});
}

// With CLEAVE_ALL_MAPS it tries 50 places on each side of the limit.
TEST(chocolate_doom_stops_just_where_the_count_passes_the_limit)
{
    uint64_t seed = 3;
    const char *path = save_yard(&seed);
    game_findings findings = {0};
    document opened = {0};
    require_ok(document_open(&opened, path, &(read_options){.findings = &findings}, &error));
    lump_list wad = lump_list_open(path);
    g_autoptr(GByteArray) demo =
        pack(NULL, "1111414444441", 109, 2, 1, 1, 0, 0, 1, 0, 0, 0, 0, 0, 0x80);
    scratch_bytes("still.lmp", demo->data, demo->len);
    int wanted = g_getenv("CLEAVE_ALL_MAPS") ? 50 : 4, tried[2] = {0, 0}, wrong = 0;
    for (int round = 0; round < 100000 && MIN(tried[0], tried[1]) < wanted; round++) {
        int x = (int)random_below(&seed, TILES * PITCH),
            y = (int)random_below(&seed, TILES * PITCH), degrees = 45 * (int)random_below(&seed, 8);
        int count = meter_frame(findings.meter, (plan_point){x, y}, degrees).visplanes;
        bool is_over = count > MOST_VISPLANES;
        if (abs(count - MOST_VISPLANES) <= NEAR_LIMIT && tried[is_over] < wanted) {
            tried[is_over]++;
            if (plays_in_chocolate(&wad, x, y, degrees) == is_over) {
                print_message("# the game disagrees with %d at %d, %d, facing %d\n", count, x, y,
                              degrees);
                wrong++;
            }
        }
    }
    assert_int_equal(MIN(tried[0], tried[1]), wanted);
    assert_int_equal(wrong, 0);
    require_problem(checked(path), "error", "engine-limit",
                    "visplanes, and past 128 original Doom stops");
    lump_list_close(&wad);
    document_close(&opened);
    findings_free(&findings);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(chocolate_doom_stops_just_where_the_count_passes_the_limit),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
