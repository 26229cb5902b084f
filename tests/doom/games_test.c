// Maps that Cleave has built, in dsda-doom and Chocolate Doom. Both play alone, with no network.
#include "doom/games.h"
#include "doom/rooms.h"
#include "support/program.h"

enum {
    VIEWS = 3, // from each place, a quarter turn apart; they follow a frame that is blank
    FRAME_PIXELS = 640 * 480,
    MOST_LEVELS_APART = 48,
    MOST_WRONG_PIXELS = FRAME_PIXELS / 1000,
    THING_SIZE = 10,
};

#define dsda_plays(iwad, ...)                                                                      \
    plays((const char *[]){"/usr/games/dsda-doom", "-iwad", iwad, "-no_message_box", __VA_ARGS__,  \
                           NULL})

static bool loads_in_chocolate(const char *iwad, const char *wad)
{
    return plays((const char *[]){"/usr/games/chocolate-doom", "-iwad", iwad, "-file", wad,
                                  "-timedemo", "turn.lmp", "-nosound", "-nogui", "-noblit", NULL});
}

// A demo of Doom 1.9 in which the player turns on the spot.
static void save_turning_demo(const char *map)
{
    bool has_episode = map[0] == 'E';
    g_autoptr(GByteArray) demo = pack(NULL, "1111414", 109, 2, has_episode ? map[1] - '0' : 1,
                                      (int)strtol(map + 3, NULL, 10), 0, 0, 1);
    for (int i = 0; i <= VIEWS; i++) {
        pack(demo, "1111", 0, 0, 64, 0);
    }
    pack(demo, "1", 0x80);
    scratch_bytes("turn.lmp", demo->data, demo->len);
}

static GBytes *frames_of(const char *iwad, const char *wad)
{
    scratch_text(
        "dsda.cfg",
        "cap_videocommand \"dd of=frames.rgb bs=1M\"\ncap_soundcommand \"dd of=/dev/null\"\n"
        "cap_muxcommand \"true\"\ncap_fps 35\nrender_wipescreen 0\nscreenblocks 11\n"
        "hudadd_demoprogressbar 0\n");
    scratch_text("frames.rgb", "");
    require(dsda_plays(iwad, "-file", wad, "-config", "dsda.cfg", "-timedemo", "turn.lmp",
                       "-viddump", "unused.mkv", "-geom", "640x480w", "-nomusic", "-nosfx"),
            "dsda-doom did not play the map");
    GBytes *frames = file_read(scratch_path("frames.rgb"), NULL);
    require(frames && g_bytes_get_size(frames) == (size_t)3 * FRAME_PIXELS * (VIEWS + 1),
            "frames are missing");
    return frames;
}

// In the view that differs most.
static size_t pixels_apart(GBytes *one, GBytes *other)
{
    const uint8_t *a = span_of(one).start, *b = span_of(other).start;
    size_t most = 0;
    for (int view = 0; view <= VIEWS; view++) {
        size_t count = 0;
        for (int i = 0; i < FRAME_PIXELS; i++, a += 3, b += 3) {
            count +=
                MAX(abs(a[0] - b[0]), MAX(abs(a[1] - b[1]), abs(a[2] - b[2]))) > MOST_LEVELS_APART;
        }
        most = MAX(most, count);
    }
    return most;
}

// The places are those of the map's things. Returns how many differ too much.
static int compare_frames(const char *iwad, const lump_list *shipped, const lump_list *built,
                          const lump *marker, size_t places)
{
    byte_span things = marker[1].bytes;
    size_t worst = 0;
    int failures = 0;
    g_autoptr(GBytes) last = NULL;
    for (size_t i = 0; i < places; i++) {
        const uint8_t *thing =
            things.start + THING_SIZE * (i * (things.size / THING_SIZE) / places);
        g_autoptr(GByteArray) start =
            pack(NULL, "22222", i16_at(thing), i16_at(thing + 2), 45 * (int)i, 1, 7);
        g_autoptr(GBytes) theirs = frames_of(iwad, save_alone(shipped, marker->name, start));
        g_autoptr(GBytes) ours = frames_of(iwad, save_alone(built, marker->name, start));
        size_t apart = pixels_apart(theirs, ours);
        if (apart > MOST_WRONG_PIXELS) {
            print_message("# %s from %d %d at %zu degrees: %zu pixels differ\n", marker->name,
                          i16_at(thing), i16_at(thing + 2), 45 * i, apart);
            failures++;
        }
        worst = MAX(worst, apart);
        require(!last || !g_bytes_equal(last, ours), "%s: two places look the same", marker->name);
        SWAP(GBytes *, last, ours);
    }
    print_message("# %s: at worst %.3f%% of a frame differs\n", marker->name,
                  100.0 * (double)worst / FRAME_PIXELS);
    return failures;
}

TEST(freedoom_loads_and_looks_as_shipped)
{
    int failures = 0, in_chocolate = 0;
    for (int phase = 1; phase <= 2; phase++) {
        const char *iwad = freedoom_path(phase);
        lump_list shipped = lump_list_open(iwad);
        succeeded(run_cleave("compile", save_tested_maps(&shipped, "in.wad"), "-o", "out.wad"));
        lump_list built = lump_list_open(scratch_path("out.wad"));
        for (const lump *marker = NULL; (marker = next_map(&shipped, marker));) {
            if (is_tested_map(marker)) {
                save_turning_demo(marker->name);
                bool loads = loads_in_chocolate(iwad, save_alone(&built, marker->name, NULL));
                require(loads ||
                            !loads_in_chocolate(iwad, save_alone(&shipped, marker->name, NULL)),
                        "%s no longer loads in Chocolate Doom", marker->name);
                in_chocolate += loads;
                failures += compare_frames(iwad, &shipped, &built, marker,
                                           g_getenv("CLEAVE_ALL_MAPS") ? 10 : 2);
            }
        }
        lump_list_close(&shipped);
        lump_list_close(&built);
    }
    print_message("# %d maps load in Chocolate Doom\n", in_chocolate);
    assert_true(in_chocolate > 0);
    assert_int_equal(failures, 0);
}

// dsda-doom draws from GL_ lumps where it finds them.
TEST(the_other_formats_look_as_shipped)
{
    static const char *const options[] = {"--nodes=extended", "--compress", "--with-gl"};
    lump_list shipped = lump_list_open(freedoom_path(2));
    save_turning_demo("MAP07");
    for (size_t i = 0; i < COUNT_OF(options); i++) {
        succeeded(run_cleave("compile", save_alone(&shipped, "MAP07", NULL), "-o", "out.wad",
                             options[i]));
        lump_list built = lump_list_open(scratch_path("out.wad"));
        assert_int_equal(
            compare_frames(freedoom_path(2), &shipped, &built, lump_in(&shipped, "MAP07"), 1), 0);
        lump_list_close(&built);
    }
    lump_list_close(&shipped);
}

TEST(a_map_of_60000_lines_loads)
{
    succeeded(run_cleave("compile", save_rooms(60000, AS_DOOM, "in.wad"), "-o", "out.wad"));
    save_turning_demo("MAP01");
    g_bytes_unref(frames_of(freedoom_path(2), "out.wad"));
}

// Where the player is at each tic.
static GBytes *path_in_demo(const char *iwad, const char *wad)
{
    scratch_text("path.gst", "");
    assert_true(dsda_plays(iwad, "-file", wad, "-fastdemo", "demo.lmp", "-nosound", "-nodraw",
                           "-export_ghost", "path"));
    GBytes *path = file_read(scratch_path("path.gst"), NULL);
    require(path, "the demo left no path");
    return path;
}

// The same demos lose their path if REJECT denies all sight, which shows that they depend on it.
TEST(demos_keep_their_path_with_our_reject)
{
    int changed = 0;
    for (int i = 0; i < 8; i++) {
        const char *iwad = freedoom_path(1 + i / 4);
        lump_list game = lump_list_open(iwad);
        g_autofree char *demo_name = g_strdup_printf("DEMO%d", 1 + i % 4);
        byte_span demo = lump_in(&game, demo_name)->bytes;
        scratch_bytes("demo.lmp", demo.start, demo.size);
        g_autofree char *map = i < 4 ? g_strdup_printf("E%dM%d", demo.start[2], demo.start[3])
                                     : g_strdup_printf("MAP%02d", demo.start[3]);
        succeeded(run_cleave("compile", save_alone(&game, map, NULL), "-o", "out.wad",
                             "--nodes=keep", "--blockmap=keep"));
        g_autoptr(GBytes) theirs = path_in_demo(iwad, "alone.wad");
        g_autoptr(GBytes) ours = path_in_demo(iwad, "out.wad");
        require(g_bytes_equal(theirs, ours), "%s on %s loses its path", demo_name, map);
        if (changed == 0) {
            byte_span reject = map_lump(&game, lump_in(&game, map), "REJECT");
            require(reject.start, "%s has no REJECT", map);
            memset((void *)reject.start, 0xFF, reject.size);
            g_autoptr(GBytes) blind = path_in_demo(iwad, save_alone(&game, map, NULL));
            changed += !g_bytes_equal(theirs, blind);
        }
        lump_list_close(&game);
    }
    assert_int_equal(changed, 1);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_other_formats_look_as_shipped),
        cmocka_unit_test(a_map_of_60000_lines_loads),
        cmocka_unit_test(demos_keep_their_path_with_our_reject),
        cmocka_unit_test(freedoom_loads_and_looks_as_shipped),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
