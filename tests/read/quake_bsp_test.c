// Compiled levels of one face, each with one of the oddities that real files have.
#include "read/bsp_builder.h"

#include <unistd.h>

// Colour i is (i, 0, 0).
static void write_palette(const char *name, size_t header_bytes)
{
    g_autoptr(GString) palette = g_string_new(NULL);
    put_many(palette, 0, header_bytes);
    for (int i = 0; i < 256; i++) {
        PUT(palette, "b", i, 0, 0);
    }
    scratch_string(name, palette);
}

static clv_source *read_floor_at(const char *name, floor_level level)
{
    write_palette("id1/gfx/palette.lmp", 0);
    return read_path(scratch_floor(name, level));
}

#define read_floor(...) read_floor_at("id1/maps/floor.bsp", (floor_level){__VA_ARGS__})

// The lightmap's texel under the corner of polygon 0 that is at (x, y).
static const uint8_t *light_at(const clv_source *source, double x, double y)
{
    uint32_t index = material_of(source, 0)->lightmap;
    require(index < source->images.count, "there is no lightmap");
    const image *map = &source->images.items[index];
    size_t i = 0;
    while (!vec3_equal(corner_of(source, 0, i)->position, (clv_vec3){x, y, 0})) {
        require(++i < 4, "there is no such corner");
    }
    const float *uv = corner_of(source, 0, i)->lightmap_uv;
    return map->pixels +
           4 * ((int)(uv[1] * (float)map->height) * map->width + (int)(uv[0] * (float)map->width));
}

TEST(a_face_looks_up_and_has_its_texture_and_its_light)
{
    g_autoptr(clv_source) source = read_floor(.color = 7, .light_bytes = 25);
    assert_int_equal(source->warnings.all.count, 0);
    assert_int_equal(source->mesh.polygons.count, 1);
    assert_true(source->brushwork.is_compiled);
    assert_near(source->area, 64 * 64, 0);
    assert_near_point(source->bounds.min, 0, 0, 0, 0);
    assert_near_point(facing_of(source, 0), 0, 0, 1, 0);
    assert_image(source, material_of(source, 0)->texture, 0x070000);
    assert_near(corner_of(source, 0, 0)->uv[0] - corner_of(source, 0, 2)->uv[0], 4, 0);
    assert_int_equal(light_at(source, 0, 0)[1], 10);
    assert_int_equal(light_at(source, 64, 0)[1], 14);
    assert_int_equal(light_at(source, 64, 64)[1], 34);
}

TEST(a_lit_file_gives_colour_unless_it_is_of_another_build)
{
    g_autoptr(GString) lit = g_string_new("QLIT");
    PUT(lit, "ib", 1, 1, 2, 3);
    put_many(lit, 0, 72);
    scratch_string("id1/maps/Red.LIT", lit);
    g_autoptr(clv_source) source =
        read_floor_at("id1/maps/red.bsp", (floor_level){.light_bytes = 25});
    assert_memory_equal(light_at(source, 0, 0), "\1\2\3", 3);
    g_autoptr(clv_source) other =
        read_floor_at("id1/maps/red.bsp", (floor_level){.light_bytes = 50});
    assert_memory_equal(light_at(other, 0, 0), "\n\n\n", 3);
    assert_warning(other, 0, WARNING_MISSING_FILE, "another build");
}

// 64 x (1 + 2^-23) is a float, and passes 64. In the second, 48 x the float nearest to 4/3 passes
// 64 only until it is rounded to a float, so the compiler made 5 samples a row, not 6.
TEST(lightmap_extents_round_as_the_compilers_do)
{
    g_autoptr(clv_source) wider = read_floor(.texel_scale = 1 + 0x1p-23, .light_bytes = 30);
    assert_int_equal(light_at(wider, 0, 64)[0], 10 + 4 * 6);

    g_autoptr(GString) bytes =
        floor_bytes((floor_level){.texel_scale = 4.0 / 3, .light_bytes = 25});
    g_autoptr(GString) corners = g_string_new(NULL);
    PUT(corners, "f", 0, 0, 0, 0, 64, 0, 48, 64, 0, 48, 0, 0);
    uint32_t offset = 0;
    memcpy(&offset, bytes->str + 4 + 8 * 3, sizeof offset);
    memcpy(bytes->str + GUINT32_FROM_LE(offset), corners->str, corners->len);
    assert_true(48 * (double)(float)(4.0 / 3) > 64);
    g_autoptr(clv_source) source = read_path(scratch_string("id1/maps/narrow.bsp", bytes));
    assert_int_equal(source->warnings.all.count, 0);
    assert_int_equal(light_at(source, 0, 64)[0], 10 + 4 * 5);
}

TEST(an_empty_lighting_lump_leaves_the_shading_to_the_renderer)
{
    const int versions[] = {29, 30, 38, 46};
    for (size_t i = 0; i < COUNT_OF(versions); i++) {
        g_autoptr(clv_source) source = read_floor(.version = versions[i]);
        assert_int_equal(material_of(source, 0)->lightmap, NO_INDEX);
        assert_false(material_of(source, 0)->unlit);
        assert_int_equal(corner_of(source, 0, 0)->color[0], 255);
        assert_near_point(facing_of(source, 0), 0, 0, 1, 0);
    }
}

TEST(a_texture_at_offset_minus_1_or_of_size_0_gets_a_placeholder)
{
    g_autoptr(clv_source) absent = read_floor(.texture_offset = -1);
    g_autoptr(clv_source) empty = read_floor(.texture_is_void = true);
    assert_string_equal(image_of(absent, 0)->name, "placeholder");
    assert_string_equal(image_of(empty, 0)->name, "placeholder");
    assert_warning(absent, 0, WARNING_MISSING_TEXTURE, "\"number 0\" is missing");
    assert_warning(empty, 0, WARNING_MISSING_TEXTURE, "\"stone\" is missing");
    assert_true(isfinite(corner_of(empty, 0, 1)->uv[0]));
}

TEST(entity_values_may_hold_slashes_backslashes_and_line_breaks)
{
    g_autoptr(clv_source) source =
        read_floor(.entities = WORLD(KEY("wad", "C:\\quake\\") KEY("//_sun", "http://x // y")
                                         KEY("message", "one\r\n{ two }\n// three\\n"))
                       ENTITY("info_player_start", KEY("origin", "1 2 3")));
    assert_int_equal(source->warnings.all.count, 0);
    assert_near_point(source->start.eye, 1, 2, 25, 0);
}

TEST(fullbright_colours_glow_but_not_in_half_life)
{
    g_autoptr(clv_source) quake = read_floor(.color = 224);
    assert_image(quake, material_of(quake, 0)->texture, 0);
    assert_image(quake, material_of(quake, 0)->glow, 0xe00000);
    g_autoptr(clv_source) own = read_floor(.version = 30, .color = 224, .light_bytes = 75);
    assert_image(own, material_of(own, 0)->texture, 0x00e000);
    assert_int_equal(material_of(own, 0)->glow, NO_INDEX);
    assert_memory_equal(light_at(own, 0, 0), "\12\13\14", 3);
}

TEST(names_make_fences_liquids_and_skies)
{
    g_autoptr(clv_source) fence = read_floor(.texture = "{bars", .color = 255);
    assert_blend(material_of(fence, 0), CLV_BLEND_OPAQUE, 1, 0.5);
    assert_int_equal(image_of(fence, 0)->pixels[3], 0);
    g_autoptr(clv_source) water = read_floor(.texture = "*water");
    assert_blend(material_of(water, 0), CLV_BLEND_ALPHA, 0.6, 0);
    assert_false(material_shows_back(material_of(water, 0)));
    g_autoptr(clv_source) sky = read_floor(.texture = "sky4");
    assert_true(material_of(sky, 0)->sky);
    assert_refused(scratch_floor("tool.bsp", (floor_level){.texture = "trigger"}), CLV_ERROR_FORMAT,
                   "no faces");
}

#define MODEL(keys) KEY("model", "*1") keys

TEST(brush_entities_stand_at_their_origins_with_their_alpha)
{
    g_autoptr(clv_source) source =
        read_floor(.entities = WORLD("") ENTITY("trigger_once", MODEL(""))
                       ENTITY("func_wall", MODEL(KEY("origin", "0 0 9") KEY("alpha", "0.25")))
                           ENTITY("func_wall", MODEL(KEY("rendermode", "5") KEY("renderamt", "51")))
                               ENTITY("func_wall", KEY("model", "*2")));
    assert_int_equal(source->mesh.polygons.count, 3);
    assert_near(corner_of(source, 1, 0)->position.z, 9, 0);
    assert_blend(material_of(source, 1), CLV_BLEND_ALPHA, 0.25, 0);
    assert_blend(material_of(source, 2), CLV_BLEND_ADDITIVE, 0.2, 0);
    assert_warning(source, 0, WARNING_BAD_GEOMETRY, "\"*2\" is not in the file");
}

TEST(quake_2_has_wal_textures_and_translucency_flags)
{
    g_autoptr(GString) wal = g_string_new(NULL);
    put_name(wal, "e1u1/glass", 32);
    PUT(wal, "i", 8, 8, 100);
    put_many(wal, 0, 56);
    put_many(wal, 9, 85);
    scratch_string("baseq2/textures/E1U1/glass.wal", wal);
    write_palette("baseq2/pics/colormap.pcx", 129);
    g_autoptr(clv_source) source = read_floor_at(
        "baseq2/maps/a.bsp", (floor_level){38, .texture = "e1u1/glass", .flags = 1 << 4});
    assert_int_equal(source->warnings.all.count, 0);
    assert_image(source, material_of(source, 0)->texture, 0x090000);
    assert_blend(material_of(source, 0), CLV_BLEND_ALPHA, 0.33, 0);
}

TEST(quake_3_is_lit_by_lightmaps_or_at_its_vertices)
{
    g_autoptr(clv_source) mapped = read_floor(46, .light_bytes = 3 * 128 * 128, .vertex_light = 20);
    assert_memory_equal(light_at(mapped, 0, 0), "\24\26\30", 3);
    assert_int_equal(corner_of(mapped, 0, 0)->color[0], 255);
    g_autoptr(clv_source) source = read_floor(46, .vertex_light = 20);
    assert_int_equal(corner_of(source, 0, 0)->color[0], 80);
    assert_true(material_of(source, 0)->unlit);
}

TEST(unknown_versions_are_named_and_damage_is_refused)
{
    assert_refused(scratch_bytes("a.bsp", "IBSP\x2f\0\0\0", 8), CLV_ERROR_FORMAT,
                   "version IBSP 47");
    assert_refused(scratch_bytes("a.bsp", "VBSP\x14\0\0\0", 8), CLV_ERROR_FORMAT,
                   "version VBSP 20");
    assert_refused(scratch_bytes("a.bsp", "\x1c\0\0\0\0\0\0\0", 8), CLV_ERROR_FORMAT, "version 28");
    assert_refused(scratch_floor("a.bsp", (floor_level){.front_child = 1}), CLV_ERROR_FORMAT,
                   "loop");
    g_autoptr(GString) bytes = floor_bytes((floor_level){0});
    assert_refused(scratch_bytes("a.bsp", bytes->str, bytes->len - 1), CLV_ERROR_FORMAT,
                   "cut short");
}

TEST(any_one_wrong_byte_gives_a_level_or_a_message)
{
    const int versions[] = {29, 38, 46};
    for (size_t v = 0; v < COUNT_OF(versions); v++) {
        g_autoptr(GString) bytes = floor_bytes((floor_level){versions[v], .light_bytes = 75});
        const char *path = scratch_string("x/y/a.bsp", bytes);
        // Replacing the file each time would wait for the disk.
        FILE *file = fopen(path, "r+b");
        require(file, "cannot open %s", path);
        size_t refused = 0;
        for (size_t i = 0; i < bytes->len; i++) {
            bytes->str[i] ^= (char)0xff;
            assert_int_equal(pwrite(fileno(file), bytes->str, bytes->len, 0), bytes->len);
            clv_error error = {0};
            g_autoptr(clv_source) source = read_source(path, NULL, &error);
            assert_true(source || error.message[0]);
            refused += !source;
            bytes->str[i] ^= (char)0xff;
        }
        assert_int_equal(fclose(file), 0);
        assert_in_range(refused, 100, bytes->len - 100);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_face_looks_up_and_has_its_texture_and_its_light),
        cmocka_unit_test(a_lit_file_gives_colour_unless_it_is_of_another_build),
        cmocka_unit_test(lightmap_extents_round_as_the_compilers_do),
        cmocka_unit_test(an_empty_lighting_lump_leaves_the_shading_to_the_renderer),
        cmocka_unit_test(a_texture_at_offset_minus_1_or_of_size_0_gets_a_placeholder),
        cmocka_unit_test(entity_values_may_hold_slashes_backslashes_and_line_breaks),
        cmocka_unit_test(fullbright_colours_glow_but_not_in_half_life),
        cmocka_unit_test(names_make_fences_liquids_and_skies),
        cmocka_unit_test(brush_entities_stand_at_their_origins_with_their_alpha),
        cmocka_unit_test(quake_2_has_wal_textures_and_translucency_flags),
        cmocka_unit_test(quake_3_is_lit_by_lightmaps_or_at_its_vertices),
        cmocka_unit_test(unknown_versions_are_named_and_damage_is_refused),
        cmocka_unit_test(any_one_wrong_byte_gives_a_level_or_a_message),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
