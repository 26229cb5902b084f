// Where a map's pictures come from, and how large they are: TEXTUREx, TEXTURES and flats.
#include "doom/small_game.h"

// The room's west wall, with this texture.
static sketch room_with(const char *texture_name)
{
    sketch map = room();
    map.lines[0].middle = texture_name;
    return map;
}

static uint32_t west_wall(const document *opened)
{
    return polygon_on(opened, (clv_vec3){50, 130, 50}, (clv_vec3){-9, 130, 50});
}

// The greys of the west wall's texture, row after row, with 0 for a hole.
static void assert_texels(const document *opened, int width, int height, const uint8_t *greys)
{
    const image *shown =
        &opened->level.scene->source->images
             .items[scene_material_of(opened->level.scene, west_wall(opened))->texture];
    assert_int_equal(shown->width, width);
    assert_int_equal(shown->height, height);
    for (int i = 0; i < width * height; i++) {
        const uint8_t *texel = shown->pixels + 4 * (size_t)i;
        require((texel[3] ? texel[0] : 0) == greys[i], "texel %d is %d, not %d", i, texel[0],
                greys[i]);
    }
}

// Adds a patch of 2 by 3, whose rows are 10 40, 20 50 and 30 60, with its origin at 1, 2.
static wad_file wad_with_patch(const sketch *map, map_format format)
{
    wad_file wad = wad_start();
    wad_add_map(wad, "MAP01", map, format);
    wad_add(wad, "SIX",
            pack(NULL,
                 "222244"
                 "11111111"
                 "11111111",
                 2, 3, 1, 2, 16, 24, 0, 3, 0, 10, 20, 30, 0, 255, 0, 3, 0, 40, 50, 60, 0, 255));
    return wad;
}

static document open_defining(const char *text, const char *warned)
{
    sketch map = room_with("MADE");
    wad_file wad = wad_with_patch(&map, AS_UDMF);
    wad_add(wad, "TEXTURES", text_lump(text));
    wad_add(wad, "MORE", text_lump("texture made, 1, 1 { patch six, -1, -2 }"));
    return open_path(wad_save(wad, "PWAD", "map.wad"), warned);
}

TEST(a_definition_flips_turns_tints_and_blends_its_patches)
{
    static const struct {
        const char *keys;
        uint8_t greys[9];
    } cases[] = {
        {"", {10, 40, 0, 20, 50, 0, 30, 60, 0}},
        {"{ FlipX }", {40, 10, 0, 50, 20, 0, 60, 30, 0}},
        {"{ FlipY }", {30, 60, 0, 20, 50, 0, 10, 40, 0}},
        {"{ Rotate 90 }", {30, 20, 10, 60, 50, 40}},
        {"{ Rotate 180 }", {60, 30, 0, 50, 20, 0, 40, 10, 0}},
        {"{ Rotate -90 }", {40, 50, 60, 10, 20, 30}},
        {"{ Rotate 90 FlipX }", {60, 50, 40, 30, 20, 10}},
        {"{ UseOffsets Offset 3, 4 }", {60}},
        {"{ Blend '#330000' }", {2, 8, 0, 4, 10, 0, 6, 12, 0}},
        {"{ Blend 200, 0, 0, 0.5 }", {105, 120, 0, 110, 125, 0, 115, 130, 0}},
        {"Patch SIX, 1, 0 { Style Add Alpha 0.5 }", {10, 45, 20, 20, 60, 25, 30, 75, 30}},
        {"Patch SIX, 1, 0 { Style Translucent Alpha 0.5 }", {10, 25, 20, 20, 35, 25, 30, 45, 30}},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        g_autofree char *text = g_strdup_printf(
            "\xEF\xBB\xBF// c\r\nTexture 'Made', 3, 3\r\n{ /* } */ Patch 'six', 0, 0 %s }",
            cases[i].keys);
        document opened = open_defining(text, NULL);
        assert_texels(&opened, 3, 3, cases[i].greys);
        document_close(&opened);
    }
}

TEST(definitions_include_and_use_one_another)
{
    static const char *const cases[][2] = {
        {"#include 'more'", NULL},
        {"WallTexture MADE, 1, 1 { Patch INNER, 0, -2 } Graphic INNER, 1, 3 { Patch SIX, -1, 0 }",
         NULL},
        {"Texture SIX, 1, 3 { Patch SIX, -1, 0 } Texture MADE, 1, 1 { Patch SIX, 0, -2 }", NULL},
        {"Texture optional MADE, 1, 1 { Patch SIX, -1, -2 Patch NONE, 0, 0 }", NULL},
        {"#include MORE Flat MADE, 9, 9", NULL},
        {"Texture MADE, 1, 1 { Patch SIX, -1, -2 Patch MADE, 0, 0 }",
         "patch MADE of texture MADE is missing"},
        {"#include MORE #include TEXTURES", "TEXTURES includes itself"},
        {"#include MORE #include LOST", "the included lump LOST is missing"},
        {"#include MORE\nTexture MADE, 2, 2 { XScale 1,5 }",
         "TEXTURES: line 2, column 29: \"1,5\" has a decimal comma"},
        {"#include MORE Texture MADE, 2, 2 {", "expected a key or '}'; the rest of it is left out"},
        {"Texture MADE, 1, 1 { Patch SIX, -1, -2 { Translation '1:2=3:4', '5:6=7:8' } }",
         "left out the translations and colormaps of patches (texture MADE)"},
        {"#include MORE remap wall MADE SIX define OTHER force32bit 1 1",
         "left out the remap and define statements"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        document opened = open_defining(cases[i][0], cases[i][1]);
        assert_texels(&opened, 1, 1, (uint8_t[]){60});
        document_close(&opened);
    }
}

TEST(a_tree_of_definitions_ends_at_the_limit_on_pixels)
{
    g_autoptr(GString) text = g_string_new("Texture MADE, 1, 1 { Patch T0, 0, 0 }");
    for (int i = 0; i < 12; i++) {
        g_string_append_printf(text, " Texture T%d, 2000, 2000 {", i);
        for (int k = 0; k < 9; k++) {
            g_string_append_printf(text, " Patch T%d, 1999, 1999", i + 1);
        }
        g_string_append(text, " }");
    }
    sketch map = room_with("MADE");
    outcome run = run_cleave("info", saved_with(&map, AS_UDMF, "TEXTURES", text->str), "--data",
                             small_iwad());
    assert_int_equal(run.status, 1);
    assert_contains(run.err, "textures have more than 250000000 pixels");
}

// The wall's texture coordinates at its top left corner, and how many units one repeat spans.
static void assert_lies(const document *opened, double u, double v, double width, double height)
{
    const clv_scene *scene = opened->level.scene;
    const polygon *face = &scene->mesh.polygons.items[west_wall(opened)];
    for (size_t k = 0; k < face->corner_count; k++) {
        const vertex *corner = scene_corner(scene, face, k), *first = scene_corner(scene, face, 0);
        assert_near(remainder(corner->uv[0] - u - corner->position.y / width, 1), 0, 1e-5);
        assert_near(remainder(corner->uv[1] - v - (128 - corner->position.z) / height, 1), 0, 1e-5);
        assert_near(corner->uv[1] - first->uv[1], (first->position.z - corner->position.z) / height,
                    1e-5);
    }
}

TEST(a_scaled_texture_pans_in_texels_or_in_units)
{
    sketch map = room_with("MADE");
    map.lines[0].offset[0] = 5;
    map.lines[0].offset[1] = 3;
    for (int in_units = 0; in_units < 2; in_units++) {
        g_autofree char *text = g_strdup_printf("Texture MADE, 60, 100 { XScale 2 YScale 0.5 %s }",
                                                in_units ? "WorldPanning" : "");
        wad_file wad = wad_with_patch(&map, AS_DOOM);
        wad_add(wad, "TEXTURE1",
                pack(NULL,
                     "44n211224"
                     "2",
                     1, 8, "MADE", in_units << 15, 16, 4, 60, 100, 0, 0));
        for (int is_text = 0; is_text < 2; is_text++) {
            document opened = open_path(is_text ? saved_with(&map, AS_UDMF, "TEXTURES", text)
                                                : wad_save(wad, "PWAD", "map.wad"),
                                        NULL);
            assert_lies(&opened, 5.0 / (in_units ? 30 : 60), 3.0 / (in_units ? 200 : 100), 30, 200);
            document_close(&opened);
        }
    }
}

TEST(flats_of_128_and_256_are_finer_and_others_larger)
{
    static const int sides[][2] = {{32, 32}, {64, 64}, {128, 64}, {256, 64}, {512, 512}};
    for (size_t i = 0; i < COUNT_OF(sides); i++) {
        sketch map = room();
        map.sectors[1].floor_flat = "BIG";
        wad_file wad = wad_with_patch(&map, AS_DOOM);
        wad_add(wad, "FF_START", NULL);
        guint size = (guint)(sides[i][0] * sides[i][0]);
        wad_add(wad, "BIG", g_byte_array_new_take(g_malloc0(size), size));
        document opened = open_path(wad_save(wad, "PWAD", "map.wad"), NULL);
        const clv_source *source = opened.level.scene->source;
        assert_int_equal(source->images.items[flat_of_square(&opened, FLOOR)->texture].width,
                         sides[i][0]);
        assert_near(source->plans.items->sectors.items[1].flats[FLOOR].paint.scale[0],
                    1.0 / sides[i][1], 0);
        document_close(&opened);
    }
}

TEST(patch_offsets_act_as_in_the_game_that_a_map_is_for)
{
    // The patch stands at 0, -1 and again at 1, 2, so only the middle column has both.
    static const uint8_t greys[][9] = {{10, 40, 0, 20, 50, 0, 30, 10, 40},
                                       {20, 50, 0, 30, 60, 0, 0, 10, 40}};
    for (map_format format = AS_DOOM; format <= AS_HEXEN; format++) {
        sketch map = room_with("MADE");
        wad_file wad = wad_with_patch(&map, format);
        wad_add(wad, "PNAMES", pack(NULL, "4n", 1, "SIX"));
        wad_add(wad, "TEXTURE1",
                pack(NULL,
                     "44n42242"
                     "2224"
                     "2224",
                     1, 8, "MADE", 0, 3, 3, 0, 2, 0, -1, 0, 0, 1, 2, 0, 0));
        document opened = open_path(wad_save(wad, "PWAD", "map.wad"), NULL);
        assert_texels(&opened, 3, 3, greys[format]);
        document_close(&opened);
    }
}

TEST(freedooms_big_door_has_no_hole)
{
    const char *iwad = freedoom_path(1);
    sketch map = room_with("BIGDOOR7");
    for (map_format format = AS_DOOM; format <= AS_UDMF; format++) {
        document opened = open_sound(saved(&map, format),
                                     (read_options){.data_paths = &iwad, .data_path_count = 1});
        uint32_t door = scene_material_of(opened.level.scene, west_wall(&opened))->texture;
        for (size_t i = 0; i < (size_t)128 * 128; i++) {
            assert_int_equal(texel(&opened, door, i % 128, i / 128)[3], UINT8_MAX);
        }
        document_close(&opened);
    }
}

TEST(overlapping_lines_keep_each_middle_texture_along_its_own_length)
{
    // Three sheets, 48 high, from the ceiling or from the floor.
    sketch map = room();
    map.line_count = 4;
    map.lines[map.line_count++] = (drawn_line){{90, 20}, {90, 120}, {0, 0}, .middle = "WALL"};
    map.lines[map.line_count++] =
        (drawn_line){{90, 200}, {90, 60}, {0, 0}, .middle = "WALL", .flags = 16};
    map.lines[map.line_count++] = (drawn_line){{90, 10}, {90, 240}, {0, 0}, .flags = 0};
    document opened = open_path(saved(&map, AS_DOOM), "line 5 overlaps line 4");
    assert_near(opened.level.scene->area, 2 * 256 * 256 + 4 * 256 * 128 + 2 * 48 * (100 + 140),
                1e-6);
    for (int i = 0; i < 2 * 25; i++) {
        double y = 5 + 10 * (i >> 1), z = i % 2 ? 100 : 20;
        assert_int_equal(
            clv_tree_trace(opened.level.tree, (clv_vec3){80, y, z}, (clv_vec3){99, y, z}).hit,
            i % 2 ? y > 20 && y < 120 : y > 60 && y < 200);
    }
    document_close(&opened);
}

TEST(a_middle_texture_closes_a_portal_only_if_it_covers_all_of_it)
{
    // The texture is 48 high.
    for (int ceiling = 48; ceiling <= 49; ceiling++) {
        sketch map = room();
        map.line_count = 4;
        map.sectors[0].ceiling = ceiling;
        map.lines[map.line_count++] = (drawn_line){{90, 0}, {90, 256}, {0, 0}, .middle = "WALL"};
        document opened = open_path(saved(&map, AS_DOOM), NULL);
        require_ok(document_need_cells(&opened, NULL, &error));
        const clv_cells *cells = opened.level.cells;
        size_t between = 0;
        for (size_t i = 0; i < clv_cells_portal_count(cells); i++) {
            clv_portal portal = clv_cells_portal(cells, i);
            int open = contents_are_open(clv_cells_cell(cells, portal.front_cell).contents) +
                       contents_are_open(clv_cells_cell(cells, portal.back_cell).contents);
            assert_int_equal(clv_cells_portal_is_closed(cells, i),
                             open == 2 ? ceiling == 48 : open);
            between += open == 2;
        }
        assert_int_equal(between, 1);
        document_close(&opened);
    }
}

int main(void)
{
    hide_installed_games();
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_definition_flips_turns_tints_and_blends_its_patches),
        cmocka_unit_test(definitions_include_and_use_one_another),
        cmocka_unit_test(a_tree_of_definitions_ends_at_the_limit_on_pixels),
        cmocka_unit_test(a_scaled_texture_pans_in_texels_or_in_units),
        cmocka_unit_test(flats_of_128_and_256_are_finer_and_others_larger),
        cmocka_unit_test(a_middle_texture_closes_a_portal_only_if_it_covers_all_of_it),
        cmocka_unit_test(patch_offsets_act_as_in_the_game_that_a_map_is_for),
        cmocka_unit_test(freedooms_big_door_has_no_hole),
        cmocka_unit_test(overlapping_lines_keep_each_middle_texture_along_its_own_length),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
