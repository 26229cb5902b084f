// Small WADs, each with one of the things that real maps contain.
#include "bsp/tree.h"
#include "doom/sketch.h"
#include "support/program.h"

#include <stb_image_write.h>
#include <zip.h>

static GByteArray *ramp(int count, int first, int step)
{
    GByteArray *bytes = pack(NULL, "");
    for (int i = 0; i < count; i++) {
        pack(bytes, "1", first + i * step / 3);
    }
    return bytes;
}

// Every column is the same: runs of two texels, starting at the given rows.
static GByteArray *patch(int width, int height, int color, const char *starts)
{
    GByteArray *bytes = pack(NULL, "2222", width, height, width / 2, height - 3);
    for (int i = 0; i < width; i++) {
        pack(bytes, "4", 8 + 4 * width);
    }
    for (; *starts; starts++) {
        pack(bytes, "111111", (uint8_t)*starts, 2, 0, color, color + 90, 0);
    }
    return pack(bytes, "1", 255);
}

// Index i is the grey i. The flat WALL shares its name with a texture.
static const char *small_iwad(void)
{
    wad_file wad = wad_start();
    wad_add(wad, "PLAYPAL", ramp(768, 0, 1));
    wad_add(wad, "PNAMES", pack(NULL, "4nnn", 3, "stripe", "TALL", "ABSENT"));
    GByteArray *table = pack(NULL, "4444", 3, 16, 48, 80);
    pack(table, "n422422224", "WALL", 0, 32, 48, 0, 1, 2, 0, 0, 0);
    pack(table, "n422422224", "TOWER", 0, 2, 400, 0, 1, 0, 0, 1, 0);
    pack(table, "n422422224", "HOLED", 0, 8, 8, 0, 1, 0, 0, 2, 0);
    wad_add(wad, "TEXTURE1", table);
    wad_add(wad, "STRIPE", patch(20, 48, 100, "\x01\x08\x20"));
    wad_add(wad, "TALL", patch(2, 400, 70, "\xFE\x64"));
    wad_add(wad, "F_START", NULL);
    const char *flats[] = {"FLAT", "WALL", "NUKAGE1", "NUKAGE2", "NUKAGE3"};
    for (int i = 0; i < 5; i++) {
        wad_add(wad, flats[i], ramp(4096, 10 + i, 5));
    }
    wad_add(wad, "F_END", NULL);
    wad_add(wad, "S_START", NULL);
    const char *views[] = {"TROOA1", "TROOA2A8", "TROOA3A7", "TROOA4A6", "TROOA5"};
    for (int i = 0; i < 5; i++) {
        wad_add(wad, views[i], patch(10 + i, 30, 50, "\x01"));
    }
    wad_add(wad, "S_END", NULL);
    return wad_save(wad, "IWAD", "game/DOOM2.WAD");
}

// A room of 256 by 256, round a raised square from 96 to 160.
static sketch room(void)
{
    sketch map = {.sectors = {{0, 128, "FLAT", "FLAT"}, {24, 100, "NUKAGE2", "WALL"}},
                  .sector_count = 2,
                  .things = {{32, 40, 45, 1}, {128, 128, 90, 3001}}};
    sketch_square(&map, 0, 256, 0, -1);
    sketch_square(&map, 96, 160, 1, 0);
    return map;
}

static const char *saved(const sketch *map, map_format format)
{
    wad_file wad = wad_start();
    wad_add_map(wad, "MAP01", map, format);
    return wad_save(wad, "PWAD", "map.wad");
}

// It must have that one warning, or none.
static level open_path(const char *path, const char *warned)
{
    const char *iwad = small_iwad();
    level opened = open_sound(path, (read_options){.data_paths = &iwad, .data_path_count = 1});
    const clv_scene *scene = opened.scene;
    require(scene->warnings.count == (warned != NULL), "%zu warnings: %s", scene->warnings.count,
            scene->warnings.count ? scene->warnings.items[0].message : "");
    assert_contains(warned ? scene->warnings.items[0].message : "", warned ? warned : "");
    assert_sweeps_stay_in_the_open(&opened);
    return opened;
}

static void assert_place(const level *opened, clv_vec3 point, clv_contents contents,
                         uint32_t sector)
{
    clv_location found = clv_cells_locate(opened->cells, point);
    assert_int_equal(found.contents, contents);
    assert_int_equal(found.sector, sector);
}

static void assert_is_the_room(const sketch *map, map_format format, const char *warned)
{
    level opened = open_path(saved(map, format), warned);
    assert_place(&opened, (clv_vec3){30, 50, 10}, CLV_CONTENTS_EMPTY, 0);
    assert_place(&opened, (clv_vec3){120, 130, 10}, CLV_CONTENTS_SOLID, 1);
    assert_place(&opened, (clv_vec3){120, 130, 99}, CLV_CONTENTS_EMPTY, 1);
    assert_place(&opened, (clv_vec3){-5, 130, 50}, CLV_CONTENTS_OUTSIDE, NO_INDEX);
    assert_near(opened.scene->area, 2 * 256 * 256 + 4 * 256 * 128 + 4 * 64 * (24 + 28), 1e-6);
    assert_near_point(opened.scene->start.eye, 32, 40, 41, 0);
    level_close(&opened);
}

static uint32_t polygon_on(const level *opened, clv_vec3 from, clv_vec3 to)
{
    clv_hit hit = clv_tree_trace(opened->tree, from, to);
    require(hit.hit, "nothing is hit");
    return hit.polygon;
}

// What is seen eastward from beside the square, at this height.
static uint32_t polygon_at(const level *opened, double height)
{
    return polygon_on(opened, (clv_vec3){50, 130, height}, (clv_vec3){300, 130, height});
}

static const material *look_at(const level *opened, double height)
{
    return scene_material_of(opened->scene, polygon_at(opened, height));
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
    level opened = open_path(saved(&map, AS_DOOM), "line 8 overlaps line 0");
    level_close(&opened);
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
    level opened = open_path(saved(&map, AS_DOOM), NULL);
    assert_place(&opened, (clv_vec3){120, 130, 10}, CLV_CONTENTS_EMPTY, 1);
    assert_place(&opened, (clv_vec3){90, 130, 10}, CLV_CONTENTS_EMPTY, 0);
    assert_near(opened.scene->area, 2 * 256 * 256 + 4 * 256 * 128, 1e-6);
    level_close(&opened);
}

TEST(steps_with_no_texture_take_the_flat)
{
    sketch map = room();
    for (int i = 4; i < 8; i++) {
        map.lines[i].step = NULL;
    }
    level opened = open_path(saved(&map, AS_DOOM), NULL);
    assert_string_equal(look_at(&opened, 10)->name, "NUKAGE2");
    assert_true(look_at(&opened, 110)->overhead);
    level_close(&opened);

    // A pit gets a lid of 64 by 64, which traces pass.
    map.sectors[1] = (drawn_sector){-16, 128, "NUKAGE2", "FLAT"};
    opened = open_path(saved(&map, AS_DOOM), NULL);
    assert_near(opened.scene->area, 2 * 256 * 256 + 4 * 256 * 128 + 4 * 64 * 16 + 64 * 64, 1e-6);
    assert_true(clv_tree_sees(opened.tree, (clv_vec3){120, 130, 50}, (clv_vec3){120, 130, -10}));
    level_close(&opened);
}

// The texture's top left corner is at this y and height, give or take whole repeats.
static void assert_pegged(const level *opened, double probe, double left, double top)
{
    const polygon *face = &opened->scene->polygons.items[polygon_at(opened, probe)];
    for (size_t k = 0; k < face->corner_count; k++) {
        const vertex *corner = scene_corner(opened->scene, face, k);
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
        level opened = open_path(saved(&map, AS_DOOM), NULL);
        assert_pegged(&opened, 10, 160 + 5, (unpegged ? 128 : 24) + 7);
        assert_pegged(&opened, 110, 160 + 5, (unpegged ? 128 : 100) + 7);
        assert_pegged(&opened, 50, 256 + 5, (unpegged ? 0 : 128) + 7);
        level_close(&opened);
    }
}

// It does not repeat upwards, so v must lie in the one repeat from 0 to 1.
TEST(a_masked_texture_hangs_once_in_its_opening)
{
    for (int unpegged = 0; unpegged < 2; unpegged++) {
        sketch map = room();
        map.lines[4].middle = "WALL";
        map.lines[4].flags = 16 * unpegged;
        level opened = open_path(saved(&map, AS_DOOM), NULL);
        const polygon *face = &opened.scene->polygons.items[polygon_at(&opened, 60)];
        for (size_t k = 0; k < face->corner_count; k++) {
            const vertex *corner = scene_corner(opened.scene, face, k);
            assert_near(corner->uv[1], ((unpegged ? 24 + 48 : 100) - corner->position.z) / 48,
                        1e-6);
        }
        level_close(&opened);
    }
}

TEST(sky_fills_the_step_between_two_skies)
{
    sketch map = room();
    map.sectors[0].ceiling_flat = map.sectors[1].ceiling_flat = "F_SKY1";
    level opened = open_path(saved(&map, AS_DOOM), "SKY1");
    assert_true(look_at(&opened, 110)->sky);
    level_close(&opened);
}

TEST(lines_are_translucent_in_each_format)
{
    static const double opacities[] = {0.66, 0.2, 0.25};
    for (map_format format = AS_DOOM; format <= AS_UDMF; format++) {
        sketch map = room();
        map.lines[4].middle = "WALL";
        map.lines[4].special = format == AS_DOOM ? 260 : 208;
        map.lines[4].arguments[1] = 51;
        map.lines[4].udmf = "alpha = 0.25;";
        level opened = open_path(saved(&map, format), NULL);
        assert_int_equal(look_at(&opened, 53)->blend, BLEND_ALPHA);
        assert_near(look_at(&opened, 53)->opacity, opacities[format], 1e-6);
        assert_int_equal(look_at(&opened, 51)->blend, BLEND_OPAQUE); // under its one repeat
        level_close(&opened);
    }
}

TEST(deep_water_is_a_lid_at_the_height_of_its_model)
{
    sketch map = room();
    map.sectors[1].ceiling = 128;
    map.lines[4].special = 242;
    map.lines[4].arguments[0] = 1;
    level opened = open_path(saved(&map, AS_DOOM), NULL);
    const clv_scene *scene = opened.scene;
    double area = 0;
    for (size_t i = 0; i < scene->polygons.count; i++) {
        if (scene_material_of(scene, i)->passable) {
            assert_string_equal(scene_material_of(scene, i)->name, "FLAT");
            assert_near(tree_polygon_winding(opened.tree, i).points->z, 24, 0);
            area += polygon_area(tree_polygon_winding(opened.tree, i));
        }
    }
    assert_near(area, 256 * 256 - 64 * 64, 1e-6);
    level_close(&opened);
}

TEST(a_slope_may_run_into_the_ceiling)
{
    sketch map = room();
    map.sectors[1].floor = 128;
    map.lines[4].special = 181;
    map.lines[4].arguments[0] = 1;
    level opened = open_path(saved(&map, AS_HEXEN), NULL);
    clv_hit hit = clv_tree_trace(opened.tree, (clv_vec3){106, 130, 90}, (clv_vec3){106, 130, -9});
    assert_near(hit.point.z, 20, 1e-9);
    assert_place(&opened, (clv_vec3){145, 130, 99}, CLV_CONTENTS_EMPTY, 1);
    assert_place(&opened, (clv_vec3){150, 130, 104}, CLV_CONTENTS_SOLID, 1);
    level_close(&opened);
}

static const uint8_t *texel(const level *opened, uint32_t image_index, size_t x, size_t y)
{
    const image *shown = &opened->scene->images.items[image_index];
    return shown->pixels + 4 * (y * (size_t)shown->width + x);
}

TEST(pictures_are_composed_animated_and_turned)
{
    sketch map = room();
    map.lines[4].step = "tower";
    map.lines[6].step = "HOLED";
    level opened = open_path(saved(&map, AS_DOOM), "patch ABSENT of texture HOLED is missing");
    const clv_scene *scene = opened.scene;
    assert_memory_equal(texel(&opened, look_at(&opened, 10)->texture, 1, 354), "FFF\xFF", 4);
    assert_int_equal(texel(&opened, look_at(&opened, 50)->texture, 1, 8)[3], 0);
    assert_int_equal(texel(&opened, look_at(&opened, 50)->texture, 2, 8)[0], 100);

    clv_vec3 middle = {120, 130, 50};
    const material *above =
        scene_material_of(scene, polygon_on(&opened, middle, (clv_vec3){120, 130, 200}));
    const material *below =
        scene_material_of(scene, polygon_on(&opened, middle, (clv_vec3){120, 130, 0}));
    assert_int_equal(texel(&opened, above->texture, 0, 0)[0], 11);
    assert_int_equal(below->frame_count, 3);
    assert_int_equal(texel(&opened, scene->frames.items[below->first_frame + 2], 0, 0)[0], 12);

    assert_int_equal(scene->sprites.count, 1);
    assert_near_point(scene->sprites.items->position, 128, 128, 24, 0);
    assert_int_equal(scene->sprites.items->view_count, 8);
    for (int k = 0; k < 8; k++) {
        sprite_view view = scene->sprite_views.items[k];
        assert_true(view.width == 14 - abs(k - 4) && view.mirrored == (k > 4) && view.bottom == 0);
    }
    level_close(&opened);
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
    level opened = open_path(scratch_path("mod.pk3"), NULL);
    assert_memory_equal(texel(&opened, look_at(&opened, 50)->texture, 2, 0), "abc\xFF", 4);
    level_close(&opened);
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
    level opened = open_sound(
        scratch_text(
            "crossing.level.json",
            "{\"plan\": [{\"outline\": [[0,2],[6,2],[6,4],[0,4]], \"floor\": 0, \"ceiling\": 3},"
            "{\"outline\": [[2,0],[2,6],[4,6],[4,0]], \"floor\": 1, \"ceiling\": 3}]}"),
        (read_options){0});
    assert_place(&opened, (clv_vec3){1, 3, 0.5}, CLV_CONTENTS_EMPTY, 0);
    assert_place(&opened, (clv_vec3){3, 3, 0.5}, CLV_CONTENTS_SOLID, 1);
    assert_place(&opened, (clv_vec3){1, 1, 2}, CLV_CONTENTS_OUTSIDE, NO_INDEX);
    assert_near(opened.scene->area, 2 * 20 + 12 * 3 + 12 * 2 + 4, 1e-9);
    level_close(&opened);
    opened = open_sound(source_path("data/plan.level.json"), (read_options){0});
    assert_int_equal(opened.scene->warnings.count, 0);
    assert_sweeps_stay_in_the_open(&opened);
    level_close(&opened);
}

int main(void)
{
    // So that no installed game is found.
    g_unsetenv("DOOMWADDIR");
    g_unsetenv("DOOMWADPATH");
    g_setenv("XDG_DATA_HOME", scratch_path("nothing"), TRUE);
    g_setenv("XDG_DATA_DIRS", scratch_path("nothing"), TRUE);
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
        cmocka_unit_test(pictures_are_composed_animated_and_turned),
        cmocka_unit_test(a_pk3_holds_maps_and_pngs_that_win),
        cmocka_unit_test(an_iwad_is_found_or_asked_for),
        cmocka_unit_test(bad_files_are_refused_with_the_cause),
        cmocka_unit_test(translations_look_alike_and_show_no_background),
        cmocka_unit_test(a_level_file_lays_outlines_over_each_other),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
