#include "read/reading.h"

// One triangle, placed by `nodes`. Single quotes stand for double ones.
static clv_scene *gltf(const char *nodes, const char *attributes, const char *material_keys)
{
    const float buffer[] = {
        0,    0,     0, 1,    0, 0, 0, 1, 0,          // positions
        0.5F, 0.25F, 1, 0,    0, 1,                   // first texture coordinates
        2,    3,     0, 0,    0, 0,                   // second
        1,    0.2F,  0, 0.4F, 1, 1, 1, 1, 1, 1, 1, 1, // colours, as RGBA or RGB
    };
    scratch_bytes("a buffer.bin", buffer, sizeof buffer);
    scratch_png("a mist.png", 1, "RGB\x80");
    g_autofree char *text = g_strdup_printf(
        "{'asset': {'version': '2.0'}, 'scene': 0, 'scenes': [{'nodes': [0]}], 'nodes': [%s],"
        "'extensionsUsed': ['KHR_texture_transform', 'KHR_materials_unlit',"
        "                   'KHR_materials_transmission'],"
        "'meshes': [{'primitives': [{'material': 0, 'attributes': {'POSITION': 0,"
        "            'TEXCOORD_0': 1, 'TEXCOORD_1': 2 %s}}]}], 'materials': [{%s}],"
        "'textures': [{'source': 0, 'sampler': 0}], 'images': [{'uri': 'a%%20mist.png'}],"
        "'samplers': [{'wrapS': 33071, 'wrapT': 33648}],"
        "'buffers': [{'uri': 'A%%20Buffer.BIN', 'byteLength': 132}],"
        "'bufferViews': [{'buffer': 0, 'byteLength': 132}], 'accessors': ["
        "{'bufferView': 0, 'byteOffset': 0, 'componentType': 5126, 'count': 3, 'type': 'VEC3'},"
        "{'bufferView': 0, 'byteOffset': 36, 'componentType': 5126, 'count': 3, 'type': 'VEC2'},"
        "{'bufferView': 0, 'byteOffset': 60, 'componentType': 5126, 'count': 3, 'type': 'VEC2'},"
        "{'bufferView': 0, 'byteOffset': 84, 'componentType': 5126, 'count': 3, 'type': 'VEC4'},"
        "{'bufferView': 0, 'byteOffset': 84, 'componentType': 5126, 'count': 3, 'type': 'VEC3'}]}",
        nodes, attributes, material_keys);
    return read_text("model.gltf", g_strdelimit(text, "'", '"'));
}

#define ONE_NODE "{'mesh': 0}"
#define TINTED "'pbrMetallicRoughness': {'baseColorFactor': [0.1, 0.2, 0.3, 0.6]}"
#define TEXTURED "'pbrMetallicRoughness': {'baseColorTexture': {'index': 0}}"
#define GLASS "'extensions': {'KHR_materials_transmission': {'transmissionFactor': 1}}"

TEST(nodes_nest_and_a_mirrored_one_keeps_its_front)
{
    g_autoptr(clv_scene) scene = gltf("{'translation': [0, 0, 5], 'children': [1, 2]},"
                                      "{'mesh': 0, 'scale': [2, 2, 2]},"
                                      "{'mesh': 0, 'scale': [-1, 1, 1]}",
                                      "", "");
    assert_int_equal(scene->up_axis, 1);
    assert_near_point(corner_of(scene, 0, 1)->position, 2, 0, 5, 0);
    assert_near_point(scene->bounds.min, -1, 0, 5, 0);
    assert_near_point(facing_of(scene, 1), 0, 0, 1, 0);
    assert_false(scene_material_of(scene, 0)->two_sided);
}

TEST(gltf_says_how_to_blend)
{
    const struct {
        const char *keys;
        blend_mode blend;
        double opacity, cutoff;
    } cases[] = {
        {TINTED, BLEND_OPAQUE, 1, 0},
        {TEXTURED, BLEND_OPAQUE, 1, 0},
        {"'alphaMode': 'BLEND'", BLEND_OPAQUE, 1, 0},
        {"'alphaMode': 'BLEND', " TINTED, BLEND_ALPHA, 0.6, 0},
        {"'alphaMode': 'BLEND', " TEXTURED, BLEND_ALPHA, 1, 0},
        {"'alphaMode': 'MASK', 'alphaCutoff': 0.25, " TEXTURED, BLEND_OPAQUE, 1, 0.25},
        {GLASS, BLEND_ALPHA, 0.3, 0},
        {"'alphaMode': 'MASK', " GLASS, BLEND_ALPHA, 0.3, 0.15},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        g_autoptr(clv_scene) scene = gltf(ONE_NODE, "", cases[i].keys);
        assert_blend(scene_material_of(scene, 0), cases[i].blend, cases[i].opacity,
                     cases[i].cutoff);
    }
}

TEST(gltf_keeps_its_colour_sides_and_lighting)
{
    g_autoptr(clv_scene) scene = gltf(
        ONE_NODE, "", TINTED ", 'doubleSided': true, 'extensions': {'KHR_materials_unlit': {}}");
    const material *look = scene_material_of(scene, 0);
    // The factors are amounts of light, which IEC 61966-2-1 encodes so.
    assert_color(look, 0.349190, 0.484529, 0.583831);
    assert_true(look->two_sided);
    assert_true(look->unlit);
}

TEST(gltf_textures_wrap_and_move_as_its_specification_says)
{
    g_autoptr(clv_scene) plain = gltf(ONE_NODE, "", TEXTURED);
    assert_memory_equal(image_of(plain, 0)->pixels, "RGB\x80", 4);
    assert_int_equal(scene_material_of(plain, 0)->wrap[0], WRAP_CLAMP);
    assert_int_equal(scene_material_of(plain, 0)->wrap[1], WRAP_MIRROR);
    assert_uv(corner_of(plain, 0, 0), 0.5, 0.25);

    // The angle has a cosine of 0.8 and a sine of 0.6, and (2, 3) is scaled to (1, 0.75).
    g_autoptr(clv_scene) moved =
        gltf(ONE_NODE, "",
             "'pbrMetallicRoughness': {'baseColorTexture': {'index': 0, 'texCoord': 1,"
             "'extensions': {'KHR_texture_transform': {'offset': [0.1, 0.2],"
             "'rotation': 0.6435011088, 'scale': [0.5, 0.25]}}}}");
    assert_uv(corner_of(moved, 0, 0), 0.1 + 0.8 + 0.6 * 0.75, 0.2 - 0.6 + 0.8 * 0.75);
}

TEST(vertex_alpha_counts_only_where_gltf_blends)
{
    g_autoptr(clv_scene) faded = gltf(ONE_NODE, ", 'COLOR_0': 3", "'alphaMode': 'BLEND'");
    assert_memory_equal(corner_of(faded, 0, 0)->color, "\xFF\x7C\x00\x66", 4);
    assert_int_equal(scene_material_of(faded, 0)->blend, BLEND_ALPHA);
    g_autoptr(clv_scene) opaque = gltf(ONE_NODE, ", 'COLOR_0': 3", "");
    assert_memory_equal(corner_of(opaque, 0, 0)->color, "\xFF\x7C\x00\xFF", 4);
    g_autoptr(clv_scene) rgb = gltf(ONE_NODE, ", 'COLOR_0': 4", "'alphaMode': 'BLEND'");
    assert_memory_equal(corner_of(rgb, 0, 0)->color, "\xFF\x7C\x00\xFF", 4);
}

TEST(ply_keeps_quads_and_colours)
{
    g_autoptr(clv_scene) scene = read_text(
        "quad.PLY",
        "\xEF\xBB\xBFply\nformat ascii 1.0\nelement vertex 4\nproperty float x\nproperty float y\n"
        "property float z\nproperty uchar red\nproperty uchar green\n"
        "property uchar blue\nelement face 1\nproperty list uchar int vertex_indices\n"
        "end_header\n0 0 0 1 2 3\n2 0 0 0 0 0\n2 1 0 0 0 0\n0 1 0 0 0 0\n4 0 1 2 3\n");
    assert_int_equal(scene->up_axis, 2);
    assert_int_equal(scene->polygons.items[0].corner_count, 4);
    assert_memory_equal(corner_of(scene, 0, 0)->color, "\x01\x02\x03\xFF", 4);
    assert_color(scene_material_of(scene, 0), 1, 1, 1);
    assert_true(scene_material_of(scene, 0)->two_sided);
}

TEST(stl_is_grey_and_flat)
{
    g_autoptr(clv_scene) scene =
        read_text("part.stl", "solid a\nfacet normal 1 0 0\nouter loop\nvertex 0 0 0\n"
                              "vertex 4 0 0\nvertex 0 1 0\nendloop\nendfacet\nendsolid a\n");
    assert_int_equal(scene->up_axis, 2);
    assert_near(scene->area, 2, 0);
    assert_near_point(vec3_from_floats(corner_of(scene, 0, 0)->normal), 0, 0, 0, 0);
    assert_color(scene_material_of(scene, 0), 0.8, 0.8, 0.8);
}

TEST(collada_keeps_its_own_units_and_axes)
{
    g_autoptr(clv_scene) scene = read_text(
        "part.dae",
        "<?xml version='1.0'?><COLLADA version='1.4.1'>"
        "<asset><unit meter='0.01'/><up_axis>Z_UP</up_axis></asset>"
        "<library_geometries><geometry id='g'><mesh><source id='p'>"
        "<float_array id='a' count='9'>0 0 0 2 0 0 0 3 4</float_array><technique_common>"
        "<accessor source='#a' count='3' stride='3'><param name='X'/><param name='Y'/>"
        "<param name='Z'/></accessor></technique_common></source>"
        "<vertices id='v'><input semantic='POSITION' source='#p'/></vertices>"
        "<triangles count='1'><input semantic='VERTEX' source='#v' offset='0'/><p>0 1 2</p>"
        "</triangles></mesh></geometry></library_geometries>"
        "<library_visual_scenes><visual_scene id='s'><node id='n'><translate>0 0 1</translate>"
        "<instance_geometry url='#g'/></node></visual_scene></library_visual_scenes>"
        "<scene><instance_visual_scene url='#s'/></scene></COLLADA>");
    assert_int_equal(scene->up_axis, 2);
    assert_near_point(scene->bounds.max, 2, 3, 5, 0);
}

TEST(dxf_is_opaque_with_z_up)
{
    g_autoptr(clv_scene) scene =
        read_text("face.dxf", "0\nSECTION\n2\nENTITIES\n0\n3DFACE\n8\n0\n10\n0\n20\n0\n30\n0\n"
                              "11\n2\n21\n0\n31\n0\n12\n0\n22\n3\n32\n4\n0\nENDSEC\n0\nEOF\n");
    assert_int_equal(scene->up_axis, 2);
    assert_near_point(scene->bounds.max, 2, 3, 4, 0);
    assert_blend(scene_material_of(scene, 0), BLEND_OPAQUE, 1, 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(nodes_nest_and_a_mirrored_one_keeps_its_front),
        cmocka_unit_test(gltf_says_how_to_blend),
        cmocka_unit_test(gltf_keeps_its_colour_sides_and_lighting),
        cmocka_unit_test(gltf_textures_wrap_and_move_as_its_specification_says),
        cmocka_unit_test(vertex_alpha_counts_only_where_gltf_blends),
        cmocka_unit_test(ply_keeps_quads_and_colours),
        cmocka_unit_test(stl_is_grey_and_flat),
        cmocka_unit_test(collada_keeps_its_own_units_and_axes),
        cmocka_unit_test(dxf_is_opaque_with_z_up),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
