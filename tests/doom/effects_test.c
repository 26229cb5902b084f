// Coloured light, fog, skies, scrolling, MAPINFO, the pixel aspect, and the warnings for what is
// left out.
#include "doom/small_game.h"

#include <zip.h>

static void assert_middle_pixel(png_picture shot, double red, double green, double blue)
{
    const uint8_t *pixel = shot.pixels + (size_t)3 * (32 * 64 + 32);
    require(fabs(pixel[0] - red) < 2 && fabs(pixel[1] - green) < 2 && fabs(pixel[2] - blue) < 2,
            "the pixel is %d %d %d, not %.0f %.0f %.0f", pixel[0], pixel[1], pixel[2], red, green,
            blue);
}

// A flat of grey 200 under a tall room.
static const char *saved_grey_room(const char *keys, int light)
{
    sketch map = room();
    map.line_count = 4;
    map.things[1][3] = 0;
    map.sectors[0] = (drawn_sector){0, 1000, "GREY", "GREY", keys, .light = light};
    wad_file wad = wad_start();
    wad_add_map(wad, "MAP01", &map, AS_UDMF);
    wad_add(wad, "FF_START", NULL);
    wad_add(wad, "GREY", ramp(4096, 200, 0));
    return wad_save(wad, "PWAD", "map.wad");
}

TEST(light_has_a_colour_and_fog_grows_with_depth)
{
    const char *eye = "128,128,800", *target = "128,128,0";
    assert_middle_pixel(
        picture_with(saved_grey_room("lightcolor = 0xFF8000;", 255), eye, target, NULL, NULL), 200,
        100, 0);
    assert_middle_pixel(
        picture_with(saved_grey_room("color_floor = -16744193;", 255), eye, target, NULL, NULL), 0,
        100, 200);

    // GZDoom's densities: 255 less the light, or half of what is given, for each 64,000 units.
    double kept = exp(-800 * (255 - 204) / 64000.0), own = 200 * 0.8 * kept;
    const char *path = saved_grey_room("fadecolor = 255;", 204);
    assert_middle_pixel(picture_with(path, eye, target, NULL, NULL), own, own,
                        own + 255 * (1 - kept));
    assert_middle_pixel(picture_with(path, eye, target, "--unlit", NULL), 200, 200, 200);

    // An atmosphere lasts when its map is placed after one that has another, and then saved.
    assert_int_equal(rename(path, scratch_path("blue.wad")), 0);
    saved_grey_room("fadecolor = 0xFF0000; fogdensity = 160;", 255);
    path = scratch_quoted("both.level.json", "{'cleave': 1, 'objects': [{'file': 'blue.wad', "
                                             "'translate': [900, 0, 0]}, {'file': 'map.wad'}]}");
    succeeded(run_cleave("compile", path, "--data", small_iwad(), "-o", "both.clv"));
    own = 200 * exp(-1);
    assert_middle_pixel(picture_with("both.clv", eye, target, NULL, NULL),
                        own + 255 * (1 - exp(-1)), own, own);
}

// That of the thing in the square.
static const atmosphere *atmosphere_in(const document *opened)
{
    const clv_scene *scene = opened->level.scene;
    uint32_t number = sector_color_atmosphere(scene->billboards.items->color);
    assert_in_range(number, 1, scene->source->atmospheres.count);
    return &scene->source->atmospheres.items[number - 1];
}

TEST(a_linedef_or_a_thing_colours_a_sector)
{
    for (map_format format = AS_DOOM; format <= AS_UDMF; format++) {
        sketch map = room();
        map.lines[0].special = format == AS_DOOM ? 282 : 190;
        map.lines[0].arguments[0] = 2;
        map.lines[0].arguments[1] = 1;
        map.lines[0].step = format == AS_DOOM ? "#FF3300Z" : "FF3300";
        document opened = open_path(saved(&map, format), NULL);
        assert_near_point(vec3_from_floats(atmosphere_in(&opened)->color), 1, 0.2, 0, 1e-6);
        assert_near_point(vec3_from_floats(atmosphere_in(&opened)->fog_color), 1, 0.2, 0, 1e-6);
        assert_int_equal(opened.level.scene->source->plans.items->sectors.items[0].atmosphere, 0);
        document_close(&opened);
    }
    sketch map = room();
    map.sectors[1].udmf = "} thing { x = 100; y = 100; type = 9038; arg1 = 255; arg3 = 51;";
    document opened = open_path(saved(&map, AS_UDMF), NULL);
    assert_near_point(vec3_from_floats(atmosphere_in(&opened)->color), 0, 1, 0, 0);
    assert_near(atmosphere_in(&opened)->desaturation, 0.2, 1e-6);
    document_close(&opened);
}

static sketch room_under_sky(void)
{
    sketch map = room();
    map.sectors[1].ceiling_flat = "F_SKY1";
    return map;
}

TEST(each_kind_of_mapinfo_gives_the_sky)
{
    static const struct {
        const char *lump, *text;
        double texels_a_tic;
    } cases[] = {
        {"MAPINFO",
         "map MAP01 lookup 'sky1' { next = sky1 sky1 = 'wall', 0.5 } map MAP02 'b' { sky1 = X }",
         0.5},
        {"MAPINFO",
         "; old\nmap MAP01 'a'\nsky1 WALL 2\ncluster 1\nclusterdef 1\nflat X\nmap MAP02 'b'\nsky1 "
         "X 0",
         2},
        {"MAPINFO", "map 1 'Hexen'\r\nsky1 WALL 64\r\n", 0.25},
        {"ZMAPINFO", "defaultmap { sky1 = 'X' } adddefaultmap { Sky1 = 'WALL' } MAP map01 'a' {}",
         0},
        {"ZMAPINFO",
         "gamedefaults { sky1 = WALL } defaultmap {} episode MAP01 { name = map } map MAP01 'a' {}",
         0},
        {"UMAPINFO", "MAP MAP01 { intertext = 'a',\n 'b }' skytexture = 'WALL' }", 0},
        {"DMAPINFO", "map MAP01 'a' { sky1 = 'WALL', 0 }", 0},
        {"EMAPINFO", "[MAP01]\nlevelname = The map\nskyname = WALL\n[MAP02]\nskyname = X", 0},
    };
    sketch map = room_under_sky();
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        document opened = open_path(saved_with(&map, AS_DOOM, cases[i].lump, cases[i].text), NULL);
        const clv_material *sky = flat_of_square(&opened, CEILING);
        require(sky->sky && strcmp(sky->name, "WALL") == 0, "case %zu gives %s", i, sky->name);
        assert_near(sky->scroll[0], cases[i].texels_a_tic * 35 / 32, 1e-6);
        document_close(&opened);
    }
}

TEST(mapinfo_gives_fog_a_second_sky_and_the_pixel_aspect)
{
    sketch map = room_under_sky();
    map.sectors[1].special = 200;
    document opened = open_path(
        saved_with(&map, AS_HEXEN, "MAPINFO",
                   "map MAP01 'a' { sky1 = X sky2 = TOWER fade = red outsidefog = '00 33 f' "
                   "outsidefogdensity = 128 pixelratio = 1 }"),
        NULL);
    const clv_material *sky = flat_of_square(&opened, CEILING);
    assert_string_equal(sky->name, "TOWER");
    assert_near(sky->sky_rows, 240, 0);
    assert_near(100 + sky->uv_offset[1] * sky->sky_rows, 200, 1e-3); // the horizon's row
    assert_near_point(vec3_from_floats(atmosphere_in(&opened)->fog_color), 0, 0.2, 1, 1e-6);
    assert_near(atmosphere_in(&opened)->fog_density, 0.001, 1e-9);
    assert_near_point(vec3_from_floats(opened.level.scene->source->atmospheres.items->fog_color), 1,
                      0, 0, 0);
    assert_near(opened.level.scene->start.pixel_aspect, 1, 0);
    document_close(&opened);
}

TEST(a_pk3_has_its_text_lumps_at_its_root_and_zmapinfo_wins)
{
    static const char *const members[][2] = {{"zmapinfo.txt", "include info/maps.txt"},
                                             {"info/maps.txt", "map arena a { sky1 = WALL }"},
                                             {"mapinfo", "map arena a { sky1 = X }"},
                                             {"zscript/textures.zs", "class Textures {}"}};
    sketch map = room_under_sky();
    zip_t *packed = zip_open(scratch_path("mod.pk3"), ZIP_CREATE, NULL);
    zip_file_add(packed, "maps/Arena.wad", zip_source_file(packed, saved(&map, AS_UDMF), 0, -1), 0);
    for (size_t i = 0; i < COUNT_OF(members); i++) {
        zip_file_add(packed, members[i][0],
                     zip_source_buffer(packed, members[i][1], strlen(members[i][1]), 0), 0);
    }
    assert_int_equal(zip_close(packed), 0);
    document opened = open_path(scratch_path("mod.pk3"), NULL);
    assert_string_equal(flat_of_square(&opened, CEILING)->name, "WALL");
    document_close(&opened);
}

TEST(a_linedef_transfers_its_upper_texture_to_the_sky)
{
    for (int i = 0; i < 4; i++) {
        sketch map = room_under_sky();
        map.lines[0].special = i < 2 ? 271 + i : 190;
        memcpy(map.lines[0].arguments, (int[]){2, 255, i % 2}, sizeof(int[3]));
        map.lines[0].offset[1] = 12;
        document opened = open_path(saved(&map, i < 2 ? AS_DOOM : AS_UDMF), NULL);
        const clv_material *sky = flat_of_square(&opened, CEILING);
        assert_string_equal(sky->name, "WALL");
        assert_near(sky->sky_repeats, i % 2 ? 32 : -32, 0);
        assert_near(sky->uv_offset[1], 0.25, 1e-6);
        document_close(&opened);
    }
}

TEST(flats_scroll_the_way_that_their_control_points)
{
    // Each moves the square's floor north by 2 in a tic. Its own west side is 64 long.
    for (int i = 0; i < 6; i++) {
        sketch map = room();
        map.sectors[1].floor_flat = "FLAT";
        static const int specials[][6] = {
            {251, 2}, {253, 2}, {223, 2, 4}, {223, 2, 0, 2, 128, 192}};
        map.lines[4].special = i < 4 ? specials[i][0] : 0;
        memcpy(map.lines[4].arguments, specials[i % 4] + 1, sizeof(int[5]));
        map.sectors[1].special = i == 4 ? 203 : 0;
        map.sectors[1].udmf = "yscrollfloor = 2; scrollfloormode = 1; xscrollceiling = 1;";
        document opened = open_path(saved(&map, i < 2   ? AS_DOOM
                                                : i < 5 ? AS_HEXEN
                                                        : AS_UDMF),
                                    NULL);
        assert_near(flat_of_square(&opened, FLOOR)->scroll[0], 0, 0);
        assert_near(flat_of_square(&opened, FLOOR)->scroll[1], 2 * 35 / 64.0, 1e-6);
        assert_false(material_scrolls(flat_of_square(&opened, CEILING)));
        document_close(&opened);
    }
}

TEST(a_scrolling_flat_moves_through_the_world_however_it_is_turned_and_scaled)
{
    sketch map = room();
    map.line_count = 4;
    map.things[1][3] = 0;
    map.sectors[0].udmf =
        "rotationfloor = 30; xscalefloor = 0.25; yscalefloor = 0.125; xscrollfloor = 1; "
        "yscrollfloor = -0.4; scrollfloormode = 1;";
    const char *path = saved(&map, AS_UDMF);
    png_picture before = picture_with(path, "100,140,40", "100,140,0", NULL, NULL);
    assert_in_range(
        wrong_pixels(picture_with(path, "135,126,40", "135,126,0", "--time", "1"), before), 0, 8);
    assert_in_range(wrong_pixels(picture_with(path, "135,126,40", "135,126,0", NULL, NULL), before),
                    2000, 4096);
}

TEST(walls_scroll_by_a_model_and_by_their_own_keys)
{
    // The model is 256 long and runs the same way as the east wall's back, so that wall gains 8
    // texels in a tic.
    sketch map = room();
    map.line_count = 4;
    map.lines[0].special = 254;
    map.lines[0].arguments[0] = map.lines[2].arguments[0] = 9;
    map.side_udmf = "xscroll = 6; xscrollmid = 2; yscrolltop = 5;";
    for (map_format format = AS_DOOM; format <= AS_UDMF; format += AS_UDMF) {
        document opened = open_path(saved(&map, format), NULL);
        assert_near(look_at(&opened, 50)->scroll[0], 8 * 35 / 32.0, 1e-6);
        assert_near(look_at(&opened, 50)->scroll[1], 0, 0);
        document_close(&opened);
    }
}

// How many pixels of the middle row, or column, are brighter than black.
static int lit_along(png_picture shot, bool is_row)
{
    int count = 0;
    for (size_t i = 0; i < 64; i++) {
        count += shot.pixels[3 * (is_row ? (size_t)32 * 64 + i : 64 * i + 32)] > 0;
    }
    return count;
}

TEST(the_pixel_aspect_narrows_a_square_and_keeps_its_height)
{
    // The square is half as wide as the view at its distance.
    const char *path =
        scratch_text("square.obj", "v -1 -1 0\nv 1 -1 0\nv 1 1 0\nv -1 1 0\nf 1 2 3 4\n");
    static const char *const views[] = {"perspective", "orthographic"};
    for (size_t i = 0; i < COUNT_OF(views); i++) {
        succeeded(run_cleave("render", path, "-o", "a.png", "--eye", "0,0,2", "--target", "0,0,0",
                             "--fov", "90", "--view", views[i], "--size", "64x64", "--background",
                             "000000", "--pixel-aspect", "1.6"));
        assert_int_equal(lit_along(load_png(scratch_path("a.png")), false), 32);
        assert_int_equal(lit_along(load_png(scratch_path("a.png")), true), 20);
    }
}

TEST(culling_follows_the_pixel_aspect)
{
    // The view is wide enough to have walls at both sides that a square one has not.
    sketch map = room();
    png_picture shots[2];
    for (int culls = 0; culls < 2; culls++) {
        succeeded(run_cleave("render", saved(&map, AS_DOOM), "--data", small_iwad(), "-o", "a.png",
                             "--size", "64x64", "--eye", "20,128,60", "--target", "99,128,60",
                             "--pixel-aspect", "6", culls ? NULL : "--no-cull"));
        shots[culls] = load_png(scratch_path("a.png"));
    }
    assert_int_equal(wrong_pixels(shots[0], shots[1]), 0);
}

TEST(what_is_left_out_is_named_once)
{
    static const struct {
        int special, thing;
        const char *keys, *lump, *text, *warned;
    } cases[] = {
        {1, .warned =
                "left out polyobjects, which stay where the editor has them (line 0, and 1 more)"},
        {156, .warned = "left out portals (line 0, and 1 more)"},
        {182, .warned = "left out mirrors"},
        {9, .warned = "left out horizon lines"},
        {.thing = 1500, .warned = "left out the slopes of Vavoom's things (thing 1 of type 1500)"},
        {.thing = 9080, .warned = "left out sky boxes"},
        {.thing = 9800, .warned = "left out dynamic lights"},
        {.thing = 12345, .warned = "left out things that Doom II does not have"},
        {.thing = 9001},
        {.keys = "floor_reflect = 0.5;", .warned = "reflections (floor_reflect in line"},
        {.keys = "floor_reflect = 0.000; gravity = 1; user_note = 3;"},
        {.keys = "color_walltop = 255;", .warned = "left out colour gradients"},
        {.lump = "ANIMDEFS",
         .text = "warp flat FLAT flat OTHER range X tics 8",
         .warned = "ANIMDEFS (texture FLAT"},
        {.lump = "ANIMDEFS", .text = "flat OTHER range X tics 8"},
        {.lump = "DECORATE",
         .text = "actor A replaces DoomImp {}",
         .warned = "the game's things (lump DECORATE)"},
        {.lump = "DEHACKED", .text = "[STRINGS]\nHUSTR_1 = A map"},
        {.lump = "MAPINFO",
         .text = "map MAP01 a { fade = puce }",
         .warned = "left out the fog \"puce\""},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        sketch map = room();
        map.lines[0].special = map.lines[1].special = cases[i].special;
        map.things[1][3] = cases[i].thing;
        map.sectors[0].udmf = cases[i].keys;
        document opened =
            open_path(cases[i].lump ? saved_with(&map, AS_UDMF, cases[i].lump, cases[i].text)
                                    : saved(&map, AS_UDMF),
                      cases[i].warned);
        document_close(&opened);
    }
}

int main(void)
{
    hide_installed_games();
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(light_has_a_colour_and_fog_grows_with_depth),
        cmocka_unit_test(a_linedef_or_a_thing_colours_a_sector),
        cmocka_unit_test(each_kind_of_mapinfo_gives_the_sky),
        cmocka_unit_test(mapinfo_gives_fog_a_second_sky_and_the_pixel_aspect),
        cmocka_unit_test(a_pk3_has_its_text_lumps_at_its_root_and_zmapinfo_wins),
        cmocka_unit_test(a_linedef_transfers_its_upper_texture_to_the_sky),
        cmocka_unit_test(flats_scroll_the_way_that_their_control_points),
        cmocka_unit_test(a_scrolling_flat_moves_through_the_world_however_it_is_turned_and_scaled),
        cmocka_unit_test(walls_scroll_by_a_model_and_by_their_own_keys),
        cmocka_unit_test(the_pixel_aspect_narrows_a_square_and_keeps_its_height),
        cmocka_unit_test(culling_follows_the_pixel_aspect),
        cmocka_unit_test(what_is_left_out_is_named_once),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
