// Small WADs, each with one of the things that real maps contain.
#include "doom/small_game.h"

#include <stb_image_write.h>
#include <zip.h>

static void assert_is_the_room(const sketch *map, map_format format, const char *warned)
{
    document opened = open_path(saved(map, format), warned);
    assert_place(&opened, (clv_vec3){30, 50, 10}, CLV_CONTENTS_EMPTY, 0);
    assert_place(&opened, (clv_vec3){120, 130, 10}, CLV_CONTENTS_SOLID, 1);
    assert_place(&opened, (clv_vec3){120, 130, 99}, CLV_CONTENTS_EMPTY, 1);
    assert_place(&opened, (clv_vec3){-5, 130, 50}, CLV_CONTENTS_OUTSIDE, NO_INDEX);
    assert_near(opened.level.scene->area, 2 * 256 * 256 + 4 * 256 * 128 + 4 * 64 * (24 + 28), 1e-6);
    assert_near_point(opened.level.scene->start.eye, 32, 40, 41, 0);
    document_close(&opened);
}

TEST(each_format_opens_with_no_nodes)
{
    sketch map = room();
    for (map_format format = AS_DOOM; format <= AS_UDMF; format++) {
        assert_is_the_room(&map, format, NULL);
    }
    map.unused_sides = 40000;
    assert_is_the_room(&map, AS_DOOM, NULL);
}

TEST(flawed_lines_are_named)
{
    sketch map = room();
    map.lines[map.line_count++] = (drawn_line){{9, 9}, {9, 9}, {0, -1}, .middle = "WALL"};
    assert_is_the_room(&map, AS_DOOM, "line 8 has no length");
    map.lines[8] = (drawn_line){{0, 50}, {0, 90}, {0, 0}, .step = "WALL"};
    document opened = open_path(saved(&map, AS_DOOM), "line 8 overlaps line 0");
    document_close(&opened);
    map = room();
    map.lines[2].sectors[1] = 77;
    assert_is_the_room(&map, AS_DOOM, "line 2 has a side with no sector");
}

TEST(an_unclosed_sector_ends_with_its_lines)
{
    sketch map = room();
    map.lines[0].to[1] = 200;
    assert_is_the_room(&map, AS_DOOM, "sector 0 is not closed");
    map.lines[0] = map.lines[--map.line_count];
    map.lines[map.line_count++] = (drawn_line){{9, 9}, {20, 9}, {0, 0}, .flags = 0};
    assert_is_the_room(&map, AS_DOOM, "sector 0 is not closed");
}

TEST(a_self_referencing_sector_looks_like_its_surroundings)
{
    sketch map = room();
    map.line_count = 4;
    sketch_square(&map, 96, 160, 1, 1);
    document opened = open_path(saved(&map, AS_DOOM), NULL);
    assert_place(&opened, (clv_vec3){120, 130, 10}, CLV_CONTENTS_EMPTY, 1);
    assert_place(&opened, (clv_vec3){90, 130, 10}, CLV_CONTENTS_EMPTY, 0);
    assert_near(opened.level.scene->area, 2 * 256 * 256 + 4 * 256 * 128, 1e-6);
    document_close(&opened);
}

TEST(steps_with_no_texture_take_the_flat)
{
    sketch map = room();
    for (int i = 4; i < 8; i++) {
        map.lines[i].step = NULL;
    }
    document opened = open_path(saved(&map, AS_DOOM), NULL);
    assert_string_equal(look_at(&opened, 10)->name, "NUKAGE2");
    assert_true(look_at(&opened, 110)->overhead);
    document_close(&opened);

    // A pit gets a lid of 64 by 64, which traces pass.
    map.sectors[1] = (drawn_sector){-16, 128, "NUKAGE2", .ceiling_flat = "FLAT"};
    opened = open_path(saved(&map, AS_DOOM), NULL);
    assert_near(opened.level.scene->area, 2 * 256 * 256 + 4 * 256 * 128 + 4 * 64 * 16 + 64 * 64,
                1e-6);
    assert_true(
        clv_tree_sees(opened.level.tree, (clv_vec3){120, 130, 50}, (clv_vec3){120, 130, -10}));
    document_close(&opened);
}

// The texture's top left corner is at this y and height, give or take whole repeats.
static void assert_pegged(const document *opened, double probe, double left, double top)
{
    const polygon *face = &opened->level.scene->mesh.polygons.items[polygon_at(opened, probe)];
    for (size_t k = 0; k < face->corner_count; k++) {
        const vertex *corner = scene_corner(opened->level.scene, face, k);
        assert_near(remainder(corner->uv[0] - (left - corner->position.y) / 32, 1), 0, 1e-5);
        assert_near(remainder(corner->uv[1] - (top - corner->position.z) / 48, 1), 0, 1e-5);
    }
}

TEST(textures_are_pegged_as_in_the_game)
{
    for (int unpegged = 0; unpegged < 2; unpegged++) {
        sketch map = room();
        for (int i = 0; i < map.line_count; i++) {
            map.lines[i].flags = 24 * unpegged;
            map.lines[i].offset[0] = 5;
            map.lines[i].offset[1] = 7;
        }
        document opened = open_path(saved(&map, AS_DOOM), NULL);
        assert_pegged(&opened, 10, 160 + 5, (unpegged ? 128 : 24) + 7);
        assert_pegged(&opened, 110, 160 + 5, (unpegged ? 128 : 100) + 7);
        assert_pegged(&opened, 50, 256 + 5, (unpegged ? 0 : 128) + 7);
        document_close(&opened);
    }
}

// It does not repeat upwards, so v must lie in the one repeat from 0 to 1.
TEST(a_masked_texture_hangs_once_in_its_opening)
{
    for (int unpegged = 0; unpegged < 2; unpegged++) {
        sketch map = room();
        map.lines[4].middle = "WALL";
        map.lines[4].flags = 16 * unpegged;
        document opened = open_path(saved(&map, AS_DOOM), NULL);
        const polygon *face = &opened.level.scene->mesh.polygons.items[polygon_at(&opened, 60)];
        for (size_t k = 0; k < face->corner_count; k++) {
            const vertex *corner = scene_corner(opened.level.scene, face, k);
            assert_near(corner->uv[1], ((unpegged ? 24 + 48 : 100) - corner->position.z) / 48,
                        1e-6);
        }
        document_close(&opened);
    }
}

TEST(sky_fills_the_step_between_two_skies)
{
    sketch map = room();
    map.sectors[0].ceiling_flat = map.sectors[1].ceiling_flat = "F_SKY1";
    document opened = open_path(saved(&map, AS_DOOM), "SKY1");
    assert_true(look_at(&opened, 110)->sky);
    document_close(&opened);
}

TEST(lines_are_translucent_in_each_format)
{
    static const double opacities[] = {0.66, 0.2, 0.25};
    for (map_format format = AS_DOOM; format <= AS_UDMF; format++) {
        sketch map = room();
        map.lines[4].middle = "WALL";
        map.lines[4].special = format == AS_DOOM ? 260 : format == AS_HEXEN ? 208 : 0;
        map.lines[4].arguments[1] = 51;
        map.lines[4].udmf = "alpha = 0.25;";
        document opened = open_path(saved(&map, format), NULL);
        assert_int_equal(look_at(&opened, 53)->blend, CLV_BLEND_ALPHA);
        assert_near(look_at(&opened, 53)->opacity, opacities[format], 1e-6);
        assert_int_equal(look_at(&opened, 51)->blend, CLV_BLEND_OPAQUE); // under its one repeat
        document_close(&opened);
    }
}

TEST(deep_water_is_a_lid_at_the_height_of_its_model)
{
    sketch map = room();
    map.sectors[1].ceiling = 128;
    map.lines[4].special = 242;
    map.lines[4].arguments[0] = 1;
    document opened = open_path(saved(&map, AS_DOOM), NULL);
    const clv_scene *scene = opened.level.scene;
    double area = 0;
    for (size_t i = 0; i < scene->mesh.polygons.count; i++) {
        if (scene->mesh.polygons.items[i].collision.passable) {
            assert_string_equal(scene_material_of(scene, i)->name, "FLAT");
            assert_near(tree_polygon_winding(opened.level.tree, i).points->z, 24, 0);
            area += polygon_area(tree_polygon_winding(opened.level.tree, i));
        }
    }
    assert_near(area, 256 * 256 - 64 * 64, 1e-6);
    document_close(&opened);
}

TEST(a_slope_may_run_into_the_ceiling)
{
    sketch map = room();
    map.sectors[1].floor = 128;
    map.lines[4].special = 181;
    map.lines[4].arguments[0] = 1;
    document opened = open_path(saved(&map, AS_HEXEN), NULL);
    clv_hit hit =
        clv_tree_trace(opened.level.tree, (clv_vec3){106, 130, 90}, (clv_vec3){106, 130, -9});
    assert_near(hit.point.z, 20, 1e-9);
    assert_place(&opened, (clv_vec3){145, 130, 99}, CLV_CONTENTS_EMPTY, 1);
    assert_place(&opened, (clv_vec3){150, 130, 104}, CLV_CONTENTS_SOLID, 1);
    document_close(&opened);
}

TEST(things_slope_flats)
{
    // The square's floor is at 24, and its ceiling at 100. Each thing stands at 128, 128.
    static const struct {
        const char *keys;
        double aim, end; // of a trace from 112, 130, 80
    } cases[] = {
        {"type = 9500; height = 16; arg0 = 7;", 0, 32},     // hinged on the west side
        {"type = 9502; height = 20; arg0 = 45;", 0, 60},    // faces east, and so rises to the west
        {"type = 9503; angle = 90; arg0 = 135;", 200, 102}, // rises to the north
        {"type = 9510; arg0 = 1;", -9, 0},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        sketch map = room();
        g_autofree char *thing = g_strdup_printf("} thing { x = 128; y = 128; %s", cases[i].keys);
        map.lines[4].udmf = "id = 7;";
        map.sectors[1].udmf = thing;
        document opened = open_path(saved(&map, AS_UDMF), NULL);
        clv_hit hit = clv_tree_trace(opened.level.tree, (clv_vec3){112, 130, 80},
                                     (clv_vec3){112, 130, cases[i].aim});
        assert_near(hit.point.z, cases[i].end, 1e-9);
        document_close(&opened);
    }
}

TEST(pictures_are_composed_animated_and_turned)
{
    sketch map = room();
    map.lines[4].step = "tower";
    map.lines[6].step = "HOLED";
    document opened = open_path(saved(&map, AS_DOOM), "patch ABSENT of texture HOLED is missing");
    const clv_scene *scene = opened.level.scene;
    assert_memory_equal(texel(&opened, look_at(&opened, 10)->texture, 1, 354), "FFF\xFF", 4);
    assert_int_equal(texel(&opened, look_at(&opened, 50)->texture, 1, 8)[3], 0);
    assert_int_equal(texel(&opened, look_at(&opened, 50)->texture, 2, 8)[0], 100);

    clv_vec3 middle = {120, 130, 50};
    const clv_material *above =
        scene_material_of(scene, polygon_on(&opened, middle, (clv_vec3){120, 130, 200}));
    const clv_material *below =
        scene_material_of(scene, polygon_on(&opened, middle, (clv_vec3){120, 130, 0}));
    assert_int_equal(texel(&opened, above->texture, 0, 0)[0], 11);
    assert_int_equal(below->frame_count, 3);
    assert_int_equal(texel(&opened, scene->source->frames.items[below->first_frame + 2], 0, 0)[0],
                     12);

    assert_int_equal(scene->billboards.count, 1);
    assert_near_point(scene->billboards.items->position, 128, 128, 24, 0);
    assert_int_equal(scene->billboards.items->view_count, 8);
    for (int k = 0; k < 8; k++) {
        billboard_view view = scene->source->billboard_views.items[k];
        assert_true(view.width == 14 - abs(k - 4) && view.mirrored == (k > 4) && view.bottom == 0);
    }
    document_close(&opened);
}

TEST(a_pk3_holds_maps_and_pngs_that_win)
{
    sketch map = room();
    assert_true(stbi_write_png(scratch_path("wall.png"), 1, 1, 3, "abc", 0));
    zip_t *packed = zip_open(scratch_path("mod.pk3"), ZIP_CREATE, NULL);
    zip_file_add(packed, "maps/Arena.wad", zip_source_file(packed, saved(&map, AS_UDMF), 0, -1), 0);
    zip_file_add(packed, "patches/walls/stripe.png",
                 zip_source_file(packed, scratch_path("wall.png"), 0, -1), 0);
    assert_int_equal(zip_close(packed), 0);
    assert_string_equal(succeeded(run_cleave("list", "mod.pk3")).out, "arena\n");
    document opened = open_path(scratch_path("mod.pk3"), NULL);
    assert_memory_equal(texel(&opened, look_at(&opened, 50)->texture, 2, 0), "abc\xFF", 4);
    document_close(&opened);
}

TEST(an_iwad_is_found_or_asked_for)
{
    sketch map = room();
    const char *path = saved(&map, AS_DOOM);
    g_autofree char *folder = g_path_get_dirname(small_iwad());
    outcome run = succeeded(run_cleave("info", path, "--json"));
    assert_contains(run.err, "no IWAD was found: give one with --data");
    assert_int_equal(json_array_size(json_object_get(json_of(run), "warnings")), 1);
    static const char *const variables[] = {"DOOMWADDIR", "DOOMWADPATH"};
    for (size_t i = 0; i < COUNT_OF(variables); i++) {
        g_setenv(variables[i], folder, TRUE);
        assert_string_equal(succeeded(run_cleave("info", path)).err, "");
        g_unsetenv(variables[i]);
    }
}

TEST(bad_files_are_refused_with_the_cause)
{
    sketch map = room();
    map.lines[0].udmf = "alpha = 0,5;";
    assert_contains(run_cleave("info", saved(&map, AS_UDMF)).err, "TEXTMAP: line 4, column");
    wad_file wad = wad_start();
    wad_add(wad, "MAP01", NULL);
    wad_add(wad, "TEXTMAP", pack(pack(sketch_as_text(&map), "1", 0), "n", "thing {}"));
    assert_contains(run_cleave("info", wad_save(wad, "PWAD", "zero.wad")).err, "is zero");
    assert_contains(run_cleave("info", scratch_text("cut.wad", "PWAD12345678")).err, "cut short");
    assert_contains(run_cleave("info", small_iwad()).err, "holds no maps");
}

// The room's west wall runs far on a slant, and the square's lines cut it.
TEST(translations_look_alike_and_show_no_background)
{
    sketch map = room();
    map.lines[0].from[0] = map.lines[3].to[0] = -7001;
    map.lines[0].from[1] = map.lines[3].to[1] = -1303;
    map.lines[4].flags = 24;
    map.lines[4].middle = "WALL";
    map.lines[0].offset[0] = 13;
    static const char *const views[][2] = {{"250,200,41", "-900,0,60"},
                                           {"-3000,-500,9", "0,200,70"}};
    for (size_t i = 0; i < COUNT_OF(views); i++) {
        png_picture shots[3];
        for (map_format format = AS_DOOM; format <= AS_UDMF; format++) {
            succeeded(run_cleave("render", saved(&map, format), "--data", small_iwad(), "-o",
                                 "a.png", "--eye", views[i][0], "--target", views[i][1],
                                 "--samples", "1", "--background", "ff00ff"));
            shots[format] = load_png(scratch_path("a.png"));
            assert_int_equal(wrong_pixels(shots[format], shots[AS_DOOM]), 0);
        }
        for (int k = 0; k < shots->width * shots->height; k++) {
            require(memcmp(shots->pixels + 3 * k, "\xFF\0\xFF", 3) != 0, "pixel %d is background",
                    k);
        }
    }
}

TEST(a_level_file_lays_outlines_over_each_other)
{
    document opened = open_sound(
        scratch_text(
            "crossing.level.json",
            "{\"plan\": [{\"outline\": [[0,2],[6,2],[6,4],[0,4]], \"floor\": 0, \"ceiling\": 3},"
            "{\"outline\": [[2,0],[2,6],[4,6],[4,0]], \"floor\": 1, \"ceiling\": 3}]}"),
        (read_options){0});
    assert_place(&opened, (clv_vec3){1, 3, 0.5}, CLV_CONTENTS_EMPTY, 0);
    assert_place(&opened, (clv_vec3){3, 3, 0.5}, CLV_CONTENTS_SOLID, 1);
    assert_place(&opened, (clv_vec3){1, 1, 2}, CLV_CONTENTS_OUTSIDE, NO_INDEX);
    assert_near(opened.level.scene->area, 2 * 20 + 12 * 3 + 12 * 2 + 4, 1e-9);
    document_close(&opened);
    opened = open_sound(source_path("data/plan.level.json"), (read_options){0});
    assert_int_equal(opened.level.warnings.all.count, 0);
    assert_sweeps_stay_in_the_open(&opened);
    document_close(&opened);
}

int main(void)
{
    hide_installed_games();
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_format_opens_with_no_nodes),
        cmocka_unit_test(flawed_lines_are_named),
        cmocka_unit_test(an_unclosed_sector_ends_with_its_lines),
        cmocka_unit_test(a_self_referencing_sector_looks_like_its_surroundings),
        cmocka_unit_test(steps_with_no_texture_take_the_flat),
        cmocka_unit_test(textures_are_pegged_as_in_the_game),
        cmocka_unit_test(a_masked_texture_hangs_once_in_its_opening),
        cmocka_unit_test(sky_fills_the_step_between_two_skies),
        cmocka_unit_test(lines_are_translucent_in_each_format),
        cmocka_unit_test(deep_water_is_a_lid_at_the_height_of_its_model),
        cmocka_unit_test(a_slope_may_run_into_the_ceiling),
        cmocka_unit_test(things_slope_flats),
        cmocka_unit_test(pictures_are_composed_animated_and_turned),
        cmocka_unit_test(a_pk3_holds_maps_and_pngs_that_win),
        cmocka_unit_test(an_iwad_is_found_or_asked_for),
        cmocka_unit_test(bad_files_are_refused_with_the_cause),
        cmocka_unit_test(translations_look_alike_and_show_no_background),
        cmocka_unit_test(a_level_file_lays_outlines_over_each_other),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
