// Quake III's shader scripts, patches and map dialect.
#include "formats/quake/patch.h"
#include "formats/reader.h"
#include "read/bsp_builder.h"

static void write_game(const char *script)
{
    scratch_png("q3/textures/a/red.png", 1, "\xff\0\0\xff");
    scratch_png("q3/textures/a/blue.png", 1, "\0\0\x40\xff");
    scratch_png("q3/textures/a/holes.png", 2, "\0\xff\0\0\0\xff\0\xff");
    scratch_png("q3/textures/a/haze.png", 1, "\0\xff\0\x80");
    scratch_text("q3/scripts/a.shader", script);
}

static clv_source *read_shader(const char *body)
{
    g_autofree char *script = g_strconcat("\xEF\xBB\xBF// a {\r\nother { { map x } }\r\n"
                                          "/* } */ Textures/A/it\r\n{\r\n",
                                          body, "\r\n}", NULL);
    write_game(script);
    clv_source *source = read_path(scratch_floor(
        "q3/maps/a.bsp", (floor_level){46, .texture = "textures/a/it", .light_bytes = 49152}));
    for (size_t i = 0; i < source->warnings.all.count; i++) {
        assert_warning(source, i, WARNING_UNKNOWN_NAME, "left out of the shaders");
    }
    return source;
}

#define STAGE(name, rest) "{\n map textures/a/" name ".tga\n" rest "\n}\n"
#define LIGHTMAP(rest) "{ map $lightmap\n" rest "}\n"

TEST(blend_functions_become_blend_modes)
{
    const struct {
        const char *body;
        clv_blend blend;
        double opacity, cutoff;
    } cases[] = {
        {STAGE("haze", ""), CLV_BLEND_OPAQUE, 1, 0},
        {STAGE("haze", "blendFunc blend"), CLV_BLEND_ALPHA, 1, 0},
        {STAGE("red", "blendFunc GL_SRC_ALPHA GL_ONE_MINUS_SRC_ALPHA\nalphaGen const 0.25"),
         CLV_BLEND_ALPHA, 0.25, 0},
        {STAGE("haze", "blendFunc GL_ONE GL_ONE"), CLV_BLEND_ADDITIVE, 1, 0},
        {STAGE("haze", "blendFunc GL_ONE GL_ONE_MINUS_SRC_ALPHA"), CLV_BLEND_PREMULTIPLIED, 1, 0},
        {STAGE("red", "blendFunc filter"), CLV_BLEND_MULTIPLY, 1, 0},
        {STAGE("holes", "alphaFunc GE128") LIGHTMAP("blendFunc filter\ndepthFunc equal"),
         CLV_BLEND_OPAQUE, 1, 0.5},
        // Without the depth test, the lightmap darkens what shows through the holes.
        {STAGE("holes", "alphaFunc GE128") LIGHTMAP("blendFunc filter"), CLV_BLEND_ALPHA, 1, 0.5},
        {LIGHTMAP("") STAGE("red", "blendFunc filter"), CLV_BLEND_OPAQUE, 1, 0},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        g_autoptr(clv_source) source = read_shader(cases[i].body);
        assert_blend(material_of(source, 0), cases[i].blend, cases[i].opacity, cases[i].cutoff);
    }
}

TEST(the_still_image_is_taken_and_what_is_added_shines)
{
    g_autoptr(clv_source) source =
        read_shader(STAGE("blue", "tcGen environment") STAGE("holes", "blendFunc blend")
                        LIGHTMAP("blendFunc filter") STAGE("red", "blendFunc add")
                            STAGE("haze", "blendFunc add\ntcGen environment"));
    const clv_material *material = material_of(source, 0);
    assert_string_equal(image_of(source, 0)->name, "textures/a/holes.tga");
    assert_image(source, material->texture, 0x000040);
    assert_image(source, material->glow, 0xff0000);
    assert_image(source, material->reflection, 0x00ff00);
    assert_int_not_equal(material->lightmap, NO_INDEX);
}

TEST(images_that_multiply_each_other_tint_the_main_one)
{
    const char *bodies[] = {STAGE("red", "")
                                STAGE("blue", "blendFunc filter\nrgbGen const ( 1 1 0.5 )")
                                    LIGHTMAP("blendFunc filter"),
                            STAGE("blue", "tcGen environment\nrgbGen const ( 1 1 0.5 )")
                                STAGE("red", "blendFunc filter")};
    for (size_t i = 0; i < COUNT_OF(bodies); i++) {
        g_autoptr(clv_source) source = read_shader(bodies[i]);
        assert_image(source, material_of(source, 0)->texture, 0xff0000);
        assert_color(material_of(source, 0), 0, 0, 32.0 / 255);
    }
}

TEST(an_environment_map_shows_through_holes_as_one_colour)
{
    scratch_png("q3/textures/a/two.png", 2, "\x80\0\0\xff\0\0\0\xff");
    g_autoptr(clv_source) still = read_shader(STAGE("two", "") STAGE("holes", "blendFunc blend"));
    assert_int_equal(image_of(still, 0)->pixels[0], 128);
    g_autoptr(clv_source) shiny =
        read_shader(STAGE("two", "tcGen environment") STAGE("holes", "blendFunc blend"));
    assert_near(image_of(shiny, 0)->pixels[0], 64, 2);
}

// From 4096 over a planet of that radius, the horizons are a third of a turn apart.
TEST(clouds_take_their_size_from_their_height_and_scales)
{
    g_autoptr(clv_source) source = read_shader("skyParms - 4096 -\n" STAGE(
        "blue", "tcMod scale 3 3") STAGE("holes", "blendFunc blend\ntcMod scale 6 6"));
    assert_near(material_of(source, 0)->sky_repeats, 2 * PI, 1e-6);
    const image *clouds = image_of(source, 0);
    for (int i = 0; i < 4; i++) {
        assert_int_equal(clouds->pixels[i * clouds->width + 1], i % 2 * 255);
    }
}

TEST(a_script_takes_vertex_light_only_if_it_asks)
{
    for (int asks = 0; asks < 2; asks++) {
        write_game(asks ? "textures/a/it {" STAGE("red", "rgbGen vertex") "}"
                        : "textures/a/it {" STAGE("red", "") LIGHTMAP("blendFunc filter") "}");
        g_autoptr(clv_source) source = read_path(scratch_floor(
            "q3/maps/a.bsp", (floor_level){46, .texture = "textures/a/it", .vertex_light = 20}));
        assert_int_equal(corner_of(source, 0, 0)->color[0], asks ? 40 : 255);
    }
}

TEST(culling_scrolling_and_environment_mapping_are_followed)
{
    g_autoptr(clv_source) moving =
        read_shader("cull none\n" STAGE("red", "tcMod scroll 1 -2\ntcMod scale 3 1"));
    const clv_material *material = material_of(moving, 0);
    assert_true(material->two_sided && material->unlit && material->lightmap == NO_INDEX);
    assert_near(material->scroll[0], 3, 0);
    assert_near(material->scroll[1], -2, 0);
    assert_uv(corner_of(moving, 0, 0), 3, 1);
    g_autoptr(clv_source) mirror = read_shader("cull back\n" STAGE("red", "tcGen environment"));
    assert_true(material_of(mirror, 0)->sphere_mapped);
    assert_near_point(facing_of(mirror, 0), 0, 0, -1, 0);
}

TEST(a_sky_is_its_box_or_else_its_clouds)
{
#define SKY "skyParms env/box 512 -\n" STAGE("red", "blendFunc add") STAGE("blue", "blendFunc add")
    g_autoptr(clv_source) clouds = read_shader(SKY);
    assert_true(material_of(clouds, 0)->sky);
    assert_image(clouds, material_of(clouds, 0)->texture, 0xff0040);
    const char *sides[] = {"rt", "lf", "bk", "ft", "up", "dn"};
    for (size_t i = 0; i < COUNT_OF(sides); i++) {
        g_autofree char *name = g_strdup_printf("q3/env/box_%s.png", sides[i]);
        scratch_png(name, 1, "\1\2\3\xff");
    }
    g_autoptr(clv_source) box = read_shader(SKY);
    assert_int_equal(material_of(box, 0)->sky_shape, CLV_SKY_BOX);
    assert_image(box, material_of(box, 0)->texture, 0x010203);
}

TEST(an_autosprite_becomes_a_sprite)
{
    write_game("textures/a/it {\ndeformVertexes autosprite\n"
               "deformVertexes move 0 0 100 sawtooth 0 1 -0.75 1\n"
               "{ clampMap textures/a/red\ntcMod stretch sawtooth 0.5 -0.25 0 1 } }");
    g_autoptr(GString) bytes = floor_bytes((floor_level){46, .texture = "textures/a/it"});
    clv_error error = {0};
    g_autoptr(clv_source) source = source_create(NULL);
    read_job job = {0};
    g_autoptr(GHashTable) textures = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    reader in = {&job, scratch_string("q3/maps/a.bsp", bytes), source, textures, .error = &error};
    require(read_quake_bsp(&in), "%s", error.message);
    assert_int_equal(source->mesh.polygons.count, 0);
    assert_int_equal(source->billboards.count, 1);
    assert_near_point(source->billboards.items[0].position, 32, 32, 25, 0);
    assert_near(source->billboard_views.items[0].width, 64, 1e-5);
    assert_int_equal(source->stages.items[0].steps[0].kind, CLV_UV_STRETCH);
}

#define MATRIX_SIDE "( ( 0.5 0 0.25 ) ( 0 2 0 ) ) a/holes 0 0 0"

TEST(a_brush_def_gives_repeats_and_a_shader_gives_the_role)
{
    write_game("textures/a/pool\n{\nsurfaceparm water\nsurfaceparm nonsolid\n" STAGE(
        "haze", "blendFunc blend") "}");
    g_autoptr(clv_source) source =
        read_text("q3/maps/a.map", WORLD("{\nbrushDef\n" CUBE_OF(MATRIX_SIDE) "}\n" CUBE("a/pool")
                                             CUBE("common/botclip")));
    assert_int_equal(source->warnings.all.count, 0);
    const texture_axis *top = side_of(source, 0, TOP)->uv, *east = side_of(source, 0, EAST)->uv;
    assert_near_point(top[0].axis, 0, 0.5, 0, 1e-12);
    assert_near_point(top[1].axis, 2, 0, 0, 1e-12);
    assert_near(top[0].offset, 0.25, 0);
    assert_near_point(east[1].axis, 0, 0, -2, 1e-12);
    assert_int_equal(brush_of(source, 1)->contents, CLV_CONTENTS_WATER);
    assert_blend(look_of(source, 1, TOP), CLV_BLEND_ALPHA, 1, 0);
    assert_int_equal(brush_of(source, 2)->role, BRUSH_TRIGGER);
}

#define COLUMN(x, z) "( ( " x " 0 " z " 0 0 ) ( " x " 32 " z " 0 0 ) ( " x " 64 " z " 0 0 ) )\n"
#define ARCH(size)                                                                                 \
    WORLD("{\npatchDef2\n{\na/red\n( " size " 0 0 0 )\n(\n" COLUMN("0", "0") COLUMN("128", "256")  \
              COLUMN("256", "0") ")\n}\n}\n")

TEST(a_patch_lies_on_its_parabola)
{
    write_game("\n");
    g_autoptr(clv_source) source = read_text("q3/maps/a.map", ARCH("3 3"));
    assert_int_equal(source->warnings.all.count, 0);
    assert_int_equal(source->mesh.polygons.count, 32);
    for (size_t i = 0; i < 3 * source->mesh.polygons.count; i++) {
        clv_vec3 at = corner_of(source, i / 3, i % 3)->position;
        assert_near(at.z, at.x * (256 - at.x) / 128, 1e-9);
        assert_true(facing_of(source, i / 3).z > 0);
    }
    assert_refused(scratch_text("q3/maps/a.map", ARCH("4 3")), CLV_ERROR_FORMAT, "must be odd");
}

static size_t count_edges(const clv_source *source, clv_vec3 from, clv_vec3 to)
{
    size_t count = 0;
    for (size_t i = 0; i < 3 * source->mesh.polygons.count; i++) {
        count += vec3_equal(corner_of(source, i / 3, i % 3)->position, from) &&
                 vec3_equal(corner_of(source, i / 3, (i + 1) % 3)->position, to);
    }
    return count;
}

// The two halves of a cushion share their rim, run it opposite ways, and bulge very differently.
TEST(patches_that_share_their_edges_close_without_a_crack)
{
    g_autoptr(clv_source) source = source_create(NULL);
    for (int half = 0; half < 2; half++) {
        vertex controls[9];
        for (int i = 0; i < 9; i++) {
            int column = half ? 2 - i % 3 : i % 3, row = i / 3;
            double lift = i == 4 ? (half ? -40 : 900) : 0, bow = column == 1 ? 13.7 * (row - 1) : 0;
            controls[i] = vertex_at((clv_vec3){100.1 * column + (row == 1) * 9.3 * (column - 1),
                                               70.3 * row + bow, lift});
        }
        require_ok(source_add_patch(source, &(patch){controls, .columns = 3, .rows = 3}, &error));
    }
    assert_true(source->mesh.polygons.count > 400);
    for (size_t i = 0; i < 3 * source->mesh.polygons.count; i++) {
        clv_vec3 from = corner_of(source, i / 3, i % 3)->position;
        clv_vec3 to = corner_of(source, i / 3, (i + 1) % 3)->position;
        assert_int_equal(count_edges(source, from, to), count_edges(source, to, from));
    }
}

TEST(every_stage_is_kept_with_its_factors_waves_and_steps)
{
    g_autoptr(clv_source) plain =
        read_shader(LIGHTMAP("rgbGen identity") STAGE("red", "blendFunc filter"));
    assert_int_equal(material_of(plain, 0)->stage_count, 0);
    g_autoptr(clv_source) source = read_shader(
        "deformVertexes wave 50 triangle 1 2 0.25 3\n" STAGE("red",
                                                             "tcGen vector ( 1 2 3 ) ( 4 5 6 )")
            STAGE("blue",
                  "blendFunc GL_ONE_MINUS_DST_COLOR GL_DST_ALPHA\nrgbGen wave square 1 0.5 0 2\n"
                  "alphaGen oneMinusVertex\ntcMod rotate 30\ntcMod turb 0 0.25 0 1")
                LIGHTMAP("blendFunc filter"));
    const clv_material *material = material_of(source, 0);
    assert_int_equal(material->stage_count, 3);
    assert_true(material->sway.shape == CLV_WAVE_TRIANGLE && material->sway_spread == 0.02F);
    const clv_stage *stages = source->stages.items + material->first_stage;
    assert_true(stages[0].coordinates == CLV_COORDINATES_POSITION && stages[0].axes[1][2] == 6);
    assert_near(stages[0].color[0] * (1 + material->headroom), 1, 0);
    assert_image(source, stages[1].texture, 0x000040);
    assert_true(stages[1].source == CLV_FACTOR_ONE_MINUS_DST_COLOR &&
                stages[1].destination == CLV_FACTOR_ONE);
    assert_true(stages[1].color_wave.shape == CLV_WAVE_SQUARE &&
                stages[1].color_wave.amplitude == 0.25F);
    assert_int_equal(stages[1].opacity_tint, CLV_TINT_ONE_MINUS_VERTEX);
    assert_true(stages[1].steps[0].values[0] == 30 && stages[1].steps[1].kind == CLV_UV_TURBULENCE);
    assert_int_equal(stages[2].color_tint, CLV_TINT_LIGHT);
    assert_int_equal(source->warnings.all.count, 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(blend_functions_become_blend_modes),
        cmocka_unit_test(the_still_image_is_taken_and_what_is_added_shines),
        cmocka_unit_test(images_that_multiply_each_other_tint_the_main_one),
        cmocka_unit_test(an_environment_map_shows_through_holes_as_one_colour),
        cmocka_unit_test(clouds_take_their_size_from_their_height_and_scales),
        cmocka_unit_test(a_script_takes_vertex_light_only_if_it_asks),
        cmocka_unit_test(culling_scrolling_and_environment_mapping_are_followed),
        cmocka_unit_test(a_sky_is_its_box_or_else_its_clouds),
        cmocka_unit_test(an_autosprite_becomes_a_sprite),
        cmocka_unit_test(a_brush_def_gives_repeats_and_a_shader_gives_the_role),
        cmocka_unit_test(a_patch_lies_on_its_parabola),
        cmocka_unit_test(patches_that_share_their_edges_close_without_a_crack),
        cmocka_unit_test(every_stage_is_kept_with_its_factors_waves_and_steps),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
