// Entities, problems and the overview in pictures, and where the camera goes to see a problem.
#include "check/halls.h"
#include "check/overview.h"
#include "check/reports.h"
#include "check/viewpoint.h"

#define HALL_VIEW "--size=320x240", "--samples=1", "--unlit", "--eye=100,0,24", "--target=200,0,24"

static png_picture picture_of(outcome run)
{
    succeeded(run);
    return load_png(scratch_path("out.png"));
}

#define rendered(...) picture_of(run_cleave("render", "-o", "out.png", __VA_ARGS__))

static size_t green_pixels(png_picture picture)
{
    size_t count = 0;
    for (int i = 0; i < picture.width * picture.height; i++) {
        const uint8_t *at = picture.pixels + 3 * i;
        count += at[1] > at[0] + 80 && at[1] > at[2] + 40;
    }
    return count;
}

static int bits_of(float value)
{
    int bits;
    memcpy(&bits, &value, sizeof bits);
    return bits;
}

// Both models are one triangle in the plane x = 0, which faces west and has sides of 20 along y and
// z.
static GByteArray *triangle_as_mdl(void)
{
    GByteArray *file =
        pack(NULL, "44444444", 0x4f504449, 6, bits_of(1), bits_of(1), bits_of(1), 0, 0, 0);
    pack(file, "4444444444444", 0, 0, 0, 0, 1, 2, 2, 3, 1, 1, 0, 0, 0);
    pack(file, "44", 0, 0x01010101);
    pack(file, "4444444444444", 0, 0, 0, 0, 0, 0, 0, 0, 0, 1, 0, 1, 2);
    return pack(file, "444nn444", 0, 0, 0, "", "", 0, 20 << 8, 20 << 16);
}

static GByteArray *triangle_as_md3(void)
{
    GByteArray *file = pack(NULL, "44nnnnnnnn", 0x33504449, 15, "", "", "", "", "", "", "", "");
    pack(file, "444444444", 0, 1, 0, 1, 0, 108, 108, 108, 276);
    pack(file, "4nnnnnnnn", 0x33504449, "", "", "", "", "", "", "", "");
    pack(file, "4444444444", 0, 1, 0, 3, 1, 108, 120, 120, 144, 168);
    pack(file, "444nnn", 0, 1, 2, "", "", "");
    return pack(file, "222222222222", 0, 0, 0, 0, 0, 20 * 64, 0, 0, 0, 0, 20 * 64, 0);
}

// At a depth of 100, the focal length of 120 / tan 30 makes the triangle's sides 41.6 pixels.
TEST(a_model_is_drawn_at_its_size_and_a_damaged_one_is_warned_of)
{
    for (int is_md3 = 0; is_md3 < 2; is_md3++) {
        g_autoptr(GByteArray) model = is_md3 ? triangle_as_md3() : triangle_as_mdl();
        const char *name = is_md3 ? "game/one.md3" : "game/one.mdl";
        g_autofree char *keys =
            g_strdup_printf("'classname' 'misc_model' 'origin' '200 0 24' 'model' '%s'", name + 5);
        const char *path = QUAKE_HALL({.keys = keys});
        scratch_bytes(name, model->data, model->len);
        png_picture drawn = rendered(path, HALL_VIEW, "--entities", "--data=game");
        assert_near(wrong_pixels(drawn, rendered(path, HALL_VIEW)), 41.6 * 41.6 / 2, 60);
        for (size_t size = 8; size < model->len; size += 80) {
            scratch_bytes(name, model->data, size);
            assert_contains(succeeded(run_cleave("render", path, "-o", "out.png", "--size=8x8",
                                                 "--entities", "--data=game"))
                                .err,
                            "which is damaged");
        }
    }
}

TEST(entities_are_those_of_the_skill_and_triggers_are_glass)
{
    const char *path =
        QUAKE_HALL({.keys = "'classname' 'monster_dog' 'origin' '200 0 24' 'spawnflags' '768'"});
    png_picture plain = rendered(path, HALL_VIEW);
    assert_int_equal(wrong_pixels(plain, rendered(path, HALL_VIEW, "--entities")), 0);
    assert_true(wrong_pixels(plain, rendered(path, HALL_VIEW, "--entities", "--skill=2")) > 500);

    path = QUAKE_HALL({"'classname' 'trigger_once'", ACROSS(200)});
    assert_int_equal(wrong_pixels(plain, rendered(path, HALL_VIEW)), 0);
    assert_true(wrong_pixels(plain, rendered(path, HALL_VIEW, "--entities")) > 200 * 160);
}

TEST(a_problem_is_marked_in_its_colour)
{
    const char *path = QUAKE_HALL(QUAKE_START, QUAKE_EXIT, {"", {{300, 0, 0}, {300.05, 32, 32}}});
    uint32_t color = color_of_problem(&(problem){.level = SEVERITY_WARNING});
    assert_int_equal(pixels_of(rendered(path, HALL_VIEW), color), 0);
    assert_true(pixels_of(rendered(path, HALL_VIEW, "--problems"), color) > 20);
}

TEST(the_overview_has_the_way_and_the_keys_and_keeps_names_as_text)
{
    sketch map = doom_hall("..D.");
    east_of(&map, 1)->special = 28;
    size_t without_way = green_pixels(rendered(save_hall(&map), "--view=map"));
    add_thing(&map, 1, 13);
    assert_true(green_pixels(rendered(save_hall(&map), "--view=map")) > without_way + 1000);

    assert_int_equal(rename(save_hall(&map), scratch_path("<a&b>.wad")), 0);
    succeeded(run_cleave("render", "<a&b>.wad", "--view=map", "-o", "map.svg"));
    g_autofree char *text = NULL;
    assert_true(g_file_get_contents(scratch_path("map.svg"), &text, NULL, NULL));
    assert_contains(text, "&lt;a&amp;b&gt;.wad");
    assert_contains(text, "red");
    g_autoptr(GMarkupParseContext) parser =
        g_markup_parse_context_new(&(GMarkupParser){0}, 0, NULL, NULL);
    assert_true(g_markup_parse_context_parse(parser, text, -1, NULL) &&
                g_markup_parse_context_end_parse(parser, NULL));
}

TEST(a_cut_leaves_out_what_is_higher)
{
    png_picture bare = rendered(QUAKE_HALL(QUAKE_START), "--view=map", "--cut=40");
    const char *path = QUAKE_HALL({"", {{400, -32, 60}, {600, 32, 64}}}, QUAKE_START);
    assert_int_equal(wrong_pixels(bare, rendered(path, "--view=map", "--cut=40")), 0);
    assert_true(wrong_pixels(bare, rendered(path, "--view=map", "--cut=100")) > 500);
}

TEST(a_viewpoint_is_in_the_open_and_sees_its_target)
{
    document opened = open_sound(corpus_path("quake-map/librequake/lq1/maps/src/dm/lqdm2.map"),
                                 (read_options){0});
    const clv_level *level = &opened.level;
    uint64_t seed = 5;
    for (int tried = 0; tried < 200;) {
        clv_cell cell = clv_cells_cell(
            level->cells, random_below(&seed, (uint32_t)clv_cells_count(level->cells)));
        if (cell.contents == CLV_CONTENTS_EMPTY) {
            clv_vec3 eye =
                viewpoint_for(level, cell.centre, (clv_vec3){0, 0, 0}, vec3_axis(2), 280);
            require(clv_cells_locate(level->cells, eye).contents < CLV_CONTENTS_SOLID,
                    "the eye for %g %g %g is in a solid", cell.centre.x, cell.centre.y,
                    cell.centre.z);
            // Of a crack, only the wall round it can be seen.
            bool is_crack = clv_tree_sweep(level->tree, level->cells, (clv_vec3){8, 8, 8},
                                           cell.centre, cell.centre)
                                .hit;
            assert_true(is_crack || !clv_tree_trace(level->tree, eye, cell.centre).hit);
            assert_in_range(vec3_distance(eye, cell.centre), 8, is_crack ? 560 : 280);
            tried++;
        }
    }
    document_close(&opened);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_model_is_drawn_at_its_size_and_a_damaged_one_is_warned_of),
        cmocka_unit_test(entities_are_those_of_the_skill_and_triggers_are_glass),
        cmocka_unit_test(a_problem_is_marked_in_its_colour),
        cmocka_unit_test(the_overview_has_the_way_and_the_keys_and_keeps_names_as_text),
        cmocka_unit_test(a_cut_leaves_out_what_is_higher),
        cmocka_unit_test(a_viewpoint_is_in_the_open_and_sees_its_target),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
