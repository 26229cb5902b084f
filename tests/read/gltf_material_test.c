// glTF's materials, textures and vertex colours.
#include "read/gltf.h"
#include "support/program.h"

// One triangle. `textures` are the keys at the top for them and their images.
static const char *with_textures(const char *attributes, const char *material, const char *textures)
{
    gltf_builder file = gltf_start_with_triangle();
    GLTF_FLOATS(&file, "VEC2", 0.5F, 0.25F, 1, 0, 0, 1);
    GLTF_FLOATS(&file, "VEC2", 2, 3, 0, 0, 0, 0);
    GLTF_FLOATS(&file, "VEC4", 1, 0.2F, 0, 0.4F, 1, 1, 1, 1, 1, 1, 1, 1);
    GLTF_ADD(&file, "VEC3", uint8_t, GLTF_UNSIGNED_BYTE, true, 255, 51, 0, 0, 0, 0, 0, 0, 0);
    scratch_png("a mist.png", 1, "RGB\x80");
    g_autofree char *keys = g_strdup_printf(
        ONE_NODE "," MESH_WITH("'material': 0, 'attributes': {'POSITION': 0, 'TEXCOORD_0': 1,"
                               "'TEXCOORD_1': 2 %s}") ", 'materials': [{%s}], %s",
        attributes, material, textures);
    return gltf_save(&file, keys);
}

static clv_source *gltf(const char *attributes, const char *material)
{
    return read_path(with_textures(attributes, material,
                                   "'textures': [{'source': 0, 'sampler': 0}],"
                                   "'images': [{'uri': 'A%20Mist.PNG'}],"
                                   "'samplers': [{'wrapS': 33071, 'wrapT': 33648}]"));
}

#define TINTED "'pbrMetallicRoughness': {'baseColorFactor': [0.1, 0.2, 0.3, 0.6]}"
#define TEXTURED "'pbrMetallicRoughness': {'baseColorTexture': {'index': 0}}"
#define GLASS "'extensions': {'KHR_materials_transmission': {'transmissionFactor': 1}}"

TEST(gltf_says_how_to_blend)
{
    const struct {
        const char *keys;
        clv_blend blend;
        double opacity, cutoff;
    } cases[] = {
        {TINTED, CLV_BLEND_OPAQUE, 1, 0},
        {TEXTURED, CLV_BLEND_OPAQUE, 1, 0},
        {"'alphaMode': 'BLEND'", CLV_BLEND_OPAQUE, 1, 0},
        {"'alphaMode': 'BLEND', " TINTED, CLV_BLEND_ALPHA, 0.6, 0},
        {"'alphaMode': 'BLEND', " TEXTURED, CLV_BLEND_ALPHA, 1, 0},
        {"'alphaMode': 'MASK', 'alphaCutoff': 0.25, " TEXTURED, CLV_BLEND_OPAQUE, 1, 0.25},
        {GLASS, CLV_BLEND_ALPHA, 0.3, 0},
        {"'alphaMode': 'MASK', " GLASS, CLV_BLEND_ALPHA, 0.3, 0.15},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        g_autoptr(clv_source) source = gltf("", cases[i].keys);
        assert_blend(material_of(source, 0), cases[i].blend, cases[i].opacity, cases[i].cutoff);
    }
}

TEST(gltf_keeps_its_colour_sides_and_lighting)
{
    g_autoptr(clv_source) source =
        gltf("", TINTED ", 'doubleSided': true, 'extensions': {'KHR_materials_unlit': {}}");
    const clv_material *material = material_of(source, 0);
    // The factors are amounts of light, which IEC 61966-2-1 encodes so.
    assert_color(material, 0.349190, 0.484529, 0.583831);
    assert_true(material->two_sided);
    assert_true(material->unlit);

    g_autoptr(clv_source) bare = read_path(gltf_triangle(ONE_NODE "," TRIANGLE_MESH));
    assert_color(material_of(bare, 0), 1, 1, 1);
    assert_false(material_of(bare, 0)->two_sided);
}

TEST(gltf_textures_wrap_and_move_as_its_specification_says)
{
    g_autoptr(clv_source) plain = gltf("", TEXTURED);
    assert_memory_equal(image_of(plain, 0)->pixels, "RGB\x80", 4);
    assert_int_equal(material_of(plain, 0)->wrap[0], CLV_WRAP_CLAMP);
    assert_int_equal(material_of(plain, 0)->wrap[1], CLV_WRAP_MIRROR);
    assert_uv(corner_of(plain, 0, 0), 0.5, 0.25);

    // The angle has a cosine of 0.8 and a sine of 0.6, and (2, 3) is scaled to (1, 0.75).
    g_autoptr(clv_source) moved =
        gltf("", "'pbrMetallicRoughness': {'baseColorTexture': {'index': 0, 'texCoord': 1,"
                 "'extensions': {'KHR_texture_transform': {'offset': [0.1, 0.2],"
                 "'rotation': 0.6435011088, 'scale': [0.5, 0.25]}}}}");
    assert_uv(corner_of(moved, 0, 0), 0.1 + 0.8 + 0.6 * 0.75, 0.2 - 0.6 + 0.8 * 0.75);
}

TEST(vertex_alpha_counts_only_where_gltf_blends)
{
    g_autoptr(clv_source) faded = gltf(", 'COLOR_0': 3", "'alphaMode': 'BLEND'");
    assert_memory_equal(corner_of(faded, 0, 0)->color, "\xFF\x7C\x00\x66", 4);
    assert_int_equal(material_of(faded, 0)->blend, CLV_BLEND_ALPHA);
    g_autoptr(clv_source) opaque = gltf(", 'COLOR_0': 3", "");
    assert_memory_equal(corner_of(opaque, 0, 0)->color, "\xFF\x7C\x00\xFF", 4);
    g_autoptr(clv_source) rgb = gltf(", 'COLOR_0': 4", "'alphaMode': 'BLEND'");
    assert_memory_equal(corner_of(rgb, 0, 0)->color, "\xFF\x7C\x00\xFF", 4);
}

TEST(a_transform_may_name_its_own_coordinates)
{
    g_autoptr(clv_source) source =
        gltf("", "'pbrMetallicRoughness': {'baseColorTexture': {'index': 0, 'texCoord': 0,"
                 "'extensions': {'KHR_texture_transform': {'texCoord': 1, 'scale': [2, 1]}}}}");
    assert_uv(corner_of(source, 0, 0), 4, 3);
    assert_int_equal(source->warnings.all.count, 0);
}

TEST(specular_glossiness_gives_the_colour_and_texture)
{
    g_autoptr(clv_source) source =
        gltf("", TINTED ", 'extensions': {'KHR_materials_pbrSpecularGlossiness':"
                        "{'diffuseFactor': [1, 0, 0.1, 1], 'diffuseTexture': {'index': 0}}}");
    assert_color(material_of(source, 0), 1, 0, 0.349190);
    assert_memory_equal(image_of(source, 0)->pixels, "RGB\x80", 4);
}

#define BLACK "'pbrMetallicRoughness': {'baseColorFactor': [0, 0, 0, 1]},"

static const uint8_t *glow_of(const clv_source *source)
{
    require(material_of(source, 0)->glow < source->images.count, "nothing glows");
    return source->images.items[material_of(source, 0)->glow].pixels;
}

TEST(emission_glows_with_its_factor_and_strength)
{
    g_autoptr(clv_source) plain = gltf(
        "", BLACK "'emissiveFactor': [1, 0.1, 0],"
                  "'extensions': {'KHR_materials_emissive_strength': {'emissiveStrength': 2}}");
    assert_memory_equal(glow_of(plain), "\xFF\x7C\x00\xFF", 4);
    g_autoptr(clv_source) mapped = gltf(
        "", BLACK "'emissiveFactor': [1, 0, 1], 'emissiveTexture': {'index': 0, 'texCoord': 1}");
    assert_memory_equal(glow_of(mapped), "R\0B\xFF", 4);
    assert_uv(corner_of(mapped, 0, 0), 2, 3);
    g_autoptr(clv_source) apart =
        gltf("", TEXTURED
             ", 'emissiveFactor': [1, 1, 1], 'emissiveTexture': {'index': 0, 'texCoord': 1}");
    assert_int_equal(material_of(apart, 0)->glow, NO_INDEX);
    assert_int_equal(apart->stages.items[0].role, CLV_STAGE_EMISSION);
    assert_int_equal(apart->stages.items[0].coordinates, CLV_COORDINATES_LIGHTMAP_UV);
    assert_int_equal(apart->warnings.all.count, 0);
}

// 0.7 of white is 0.448 of light. With 0.2 more it is 0.824 of white, a rise of 32 in 255.
TEST(emission_adds_to_a_lit_surface_as_light_does)
{
    g_autoptr(clv_source) source = gltf("", "'emissiveFactor': [0.2, 0, 50]");
    assert_memory_equal(glow_of(source), "\x20\x00\xFF\xFF", 4);
}

TEST(a_texture_that_cannot_be_decoded_is_listed_as_missing)
{
    scratch_text("wall.ktx2", "\xABKTX 20\xBB\r\n\x1A\n");
    scratch_bytes("wall.webp", "RIFF\x20\0\0\0WEBPVP8L\x14\0\0\0", 20);
    const char *cases[][2] = {
        {"'textures': [{'extensions': {'KHR_texture_basisu': {'source': 0}}}],"
         "'images': [{'uri': 'wall.ktx2'}]",
         "wall.ktx2"},
        {"'textures': [{'source': 0}], 'images': [{'uri': 'wall.webp'}]", "wall.webp"},
        {"'textures': [{'source': 0}], 'images': [{'uri': 'no%20file.png'}]", "no file.png"},
        {"'textures': [{'source': 0}], 'images': [{'bufferView': 0, 'name': 'bark'}]", "bark"},
        {"'textures': [{'source': 0}], 'images': [{'uri': 'data:image/png;base64,'}]", "images[0]"},
        {"'textures': [{}]", "textures[0]"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        g_autoptr(clv_source) source = read_path(with_textures("", TEXTURED, cases[i][0]));
        assert_int_equal(source->missing_textures.count, 1);
        assert_string_equal(source->missing_textures.items[0], cases[i][1]);
    }
}

TEST(an_image_in_an_unknown_format_gives_way_to_its_fallback)
{
    g_autoptr(clv_source) source = read_path(with_textures(
        "", TEXTURED,
        "'textures': [{'source': 1, 'extensions': {'KHR_texture_basisu': {'source': 0}}}],"
        "'images': [{'uri': 'absent.ktx2'}, {'uri': 'a mist.png'}]"));
    assert_memory_equal(image_of(source, 0)->pixels, "RGB\x80", 4);
}

// The square from (-1, -1) to (1, 1) fills the picture.
static png_picture picture_of(const char *path)
{
    succeeded(run_cleave("render", path, "-o", "out.png", "--size", "64x64", "--unlit", "--eye",
                         "0,0,1", "--target", "0,0,0", "--fov", "90"));
    return load_png(scratch_path("out.png"));
}

// The letter of the colour that the pixel is near, or '?'.
static char color_at(png_picture picture, int x, int y)
{
    const uint8_t *pixel = picture.pixels + 3 * (y * picture.width + x);
    unsigned bits = 0;
    for (unsigned k = 0; k < 3; k++) {
        bits |= pixel[k] > 215 ? 1U << k : pixel[k] > 40 ? 7U : 0;
    }
    return "?rgyb???"[bits];
}

TEST(integer_coordinates_and_webp_show_their_four_quarters)
{
    const char *names[] = {"integer-uv.glb", "webp.glb"};
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        png_picture picture = picture_of(gltf_fixture(names[i]));
        const char seen[] = {color_at(picture, 16, 16), color_at(picture, 48, 16),
                             color_at(picture, 16, 48), color_at(picture, 48, 48), 0};
        assert_string_equal(seen, "rgby");
    }
}

// A red and a green texel, twice across the picture: a texel is 16 pixels wide.
TEST(samplers_show_in_the_picture_and_survive_an_export)
{
    const struct {
        const char *sampler, *seen;
    } cases[] = {
        {"'magFilter': 9728", "rrgrg"},
        {"'magFilter': 9728, 'wrapS': 33071", "rrggg"},
        {"'magFilter': 9728, 'wrapS': 33648", "rrggr"},
        {"'magFilter': 9729", "r?grg"},
    };
    scratch_png("two.png", 2, "\xFF\0\0\xFF\0\xFF\0\xFF");
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        gltf_builder file = gltf_start();
        GLTF_FLOATS(&file, "VEC3", -1, -1, 0, 1, -1, 0, -1, 1, 0, 1, 1, 0);
        GLTF_FLOATS(&file, "VEC2", 0, 1, 2, 1, 0, 0, 2, 0);
        g_autofree char *keys = g_strdup_printf(
            ONE_NODE "," MESH_WITH("'mode': 5, 'material': 0, 'attributes': {'POSITION': 0,"
                                   "'TEXCOORD_0': 1}") ", 'materials': [{" TEXTURED "}],"
                                                       "'textures': [{'source': 0, 'sampler': 0}], "
                                                       "'images': [{'uri': 'two.png'}],"
                                                       "'samplers': [{%s}]",
            cases[i].sampler);
        const char *path = gltf_save(&file, keys);
        png_picture picture = picture_of(path);
        const char seen[] = {color_at(picture, 8, 32),  color_at(picture, 14, 32),
                             color_at(picture, 24, 32), color_at(picture, 40, 32),
                             color_at(picture, 56, 32), 0};
        assert_string_equal(seen, cases[i].seen);

        succeeded(run_cleave("export", path, "-o", "out.glb"));
        g_autoptr(clv_source) before = read_path(path);
        g_autoptr(clv_source) after = read_path(scratch_path("out.glb"));
        assert_int_equal(material_of(after, 0)->wrap[0], material_of(before, 0)->wrap[0]);
        assert_int_equal(material_of(after, 0)->nearest, material_of(before, 0)->nearest);
    }
}

TEST(factors_and_maps_make_a_material_physical)
{
    g_autoptr(clv_source) source =
        gltf("", "'pbrMetallicRoughness': {'roughnessFactor': 0.25, 'metallicRoughnessTexture': "
                 "{'index': 0}},"
                 "'normalTexture': {'index': 0, 'scale': 2, 'extensions':"
                 "  {'KHR_texture_transform': {'scale': [3, 4], 'offset': [5, 6]}}},"
                 "'occlusionTexture': {'index': 0, 'strength': 0.5, 'texCoord': 1},"
                 "'extensions': {'KHR_materials_ior': {'ior': 3}}");
    const clv_material *material = material_of(source, 0);
    assert_true(material->physical && material->metallic == 1 && material->roughness == 0.25F);
    assert_near(material->specular[0], 0.25, 0);
    assert_int_equal(material->stage_count, 3);
    const clv_stage *maps = source->stages.items + material->first_stage;
    assert_int_equal(maps[0].role, CLV_STAGE_METALLIC_ROUGHNESS);
    assert_true(maps[1].role == CLV_STAGE_NORMAL && maps[1].opacity == 2);
    const float expected[] = {3, 0, 0, 4, 5, 6};
    for (size_t i = 0; i < COUNT_OF(expected); i++) {
        assert_near(maps[1].steps[0].values[i], expected[i], 0);
    }
    assert_true(maps[2].role == CLV_STAGE_OCCLUSION && maps[2].opacity == 0.5F);
    assert_near(corner_of(source, 0, 0)->lightmap_uv[1], 3, 0);
    assert_int_equal(source->warnings.all.count, 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(gltf_says_how_to_blend),
        cmocka_unit_test(gltf_keeps_its_colour_sides_and_lighting),
        cmocka_unit_test(gltf_textures_wrap_and_move_as_its_specification_says),
        cmocka_unit_test(vertex_alpha_counts_only_where_gltf_blends),
        cmocka_unit_test(a_transform_may_name_its_own_coordinates),
        cmocka_unit_test(specular_glossiness_gives_the_colour_and_texture),
        cmocka_unit_test(emission_glows_with_its_factor_and_strength),
        cmocka_unit_test(emission_adds_to_a_lit_surface_as_light_does),
        cmocka_unit_test(a_texture_that_cannot_be_decoded_is_listed_as_missing),
        cmocka_unit_test(an_image_in_an_unknown_format_gives_way_to_its_fallback),
        cmocka_unit_test(integer_coordinates_and_webp_show_their_four_quarters),
        cmocka_unit_test(samplers_show_in_the_picture_and_survive_an_export),
        cmocka_unit_test(factors_and_maps_make_a_material_physical),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
