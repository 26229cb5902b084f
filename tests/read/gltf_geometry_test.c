// Accessors, primitives, nodes, morph targets and skins, with values worked out from the
// specification.
#include "read/gltf.h"

TEST(each_integer_type_is_read_plain_and_normalised)
{
    const struct {
        int type;
        bool is_normalized;
        int32_t stored;
        double value;
    } cases[] = {
        {GLTF_BYTE, false, -100, -100},
        {GLTF_BYTE, true, -100, -100 / 127.0},
        {GLTF_BYTE, true, -128, -1},
        {GLTF_UNSIGNED_BYTE, false, 200, 200},
        {GLTF_UNSIGNED_BYTE, true, 204, 0.8},
        {GLTF_SHORT, false, -30000, -30000},
        {GLTF_SHORT, true, -30000, -30000 / 32767.0},
        {GLTF_SHORT, true, -32768, -1},
        {GLTF_UNSIGNED_SHORT, false, 60000, 60000},
        {GLTF_UNSIGNED_SHORT, true, 52428, 0.8},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        // Three corners of a cube, each after 4 bytes of something else.
        uint8_t bytes[3][12] = {{9}, {9}, {9}};
        size_t size = cases[i].type < GLTF_SHORT ? 1 : 2;
        for (size_t k = 0; k < 3; k++) {
            memcpy(bytes[k] + 4 + k * size, &cases[i].stored, size);
        }
        g_autofree char *keys = g_strdup_printf(
            "'bufferView': *, 'byteOffset': 4, 'type': 'VEC3', 'count': 3, 'componentType': %d,"
            "'normalized': %s",
            cases[i].type, cases[i].is_normalized ? "true" : "false");
        gltf_builder file = gltf_start();
        gltf_add_view(&file, bytes, sizeof bytes, sizeof bytes[0], keys);
        g_autoptr(clv_source) source = read_path(gltf_save(&file, ONE_NODE "," TRIANGLE_MESH));
        assert_corner(source, 0, 0, cases[i].value, 0, 0);
        assert_corner(source, 0, 2, 0, 0, cases[i].value);
    }
}

#define SPARSE                                                                                     \
    "'type': 'VEC3', 'componentType': 5126, 'count': 3, 'sparse': {'count': 2,"                    \
    "'indices': {'bufferView': 1, 'componentType': 5121}, 'values': {'bufferView': *}}"

static const char *with_sparse(const char *keys, uint8_t second_index)
{
    gltf_builder file = gltf_start();
    GLTF_FLOATS(&file, "VEC3", 1, 1, 1, 2, 2, 2, 3, 3, 3);
    GLTF_ADD(&file, "SCALAR", uint8_t, GLTF_UNSIGNED_BYTE, false, 0, second_index);
    gltf_add_view(&file, (float[]){5, 0, 0, 0, 7, 0}, sizeof(float[6]), 0, keys);
    return gltf_save(&file, ONE_NODE "," MESH_WITH("'attributes': {'POSITION': 2}"));
}

TEST(a_sparse_accessor_replaces_elements_of_its_view_or_of_zeros)
{
    g_autoptr(clv_source) based = read_path(with_sparse("'bufferView': 0," SPARSE, 2));
    assert_corner(based, 0, 0, 5, 0, 0);
    assert_corner(based, 0, 1, 2, 2, 2);
    assert_corner(based, 0, 2, 0, 7, 0);
    g_autoptr(clv_source) bare = read_path(with_sparse(SPARSE, 2));
    assert_corner(bare, 0, 1, 0, 0, 0);
    assert_corner(bare, 0, 2, 0, 7, 0);
    assert_refused(with_sparse(SPARSE, 3), CLV_ERROR_FORMAT,
                   "accessors[2].sparse.indices: there is no element 3");
}

static clv_source *hexagon_as(int mode, const uint32_t *indices, size_t count)
{
    gltf_builder file = gltf_start();
    GLTF_FLOATS(&file, "VEC3", 0, 0, 0, 1, -1, 0, 2, -1, 0, 3, 0, 0, 2, 1, 0, 1, 1, 0);
    gltf_add_array(&file, indices, count * sizeof *indices, "SCALAR", GLTF_UNSIGNED_INT, false);
    g_autofree char *keys = g_strdup_printf(
        ONE_NODE ", 'meshes': [{'primitives': [{'attributes': {'POSITION': 0}, 'indices': 1,"
                 "'mode': %d}, {'attributes': {'POSITION': 0}, 'mode': 3}]}]",
        mode);
    return read_path(gltf_save(&file, keys));
}

TEST(strips_and_fans_cover_their_polygon_and_face_one_way)
{
    clv_source *sources[] = {
        hexagon_as(GLTF_TRIANGLE_FAN, (uint32_t[]){0, 1, 2, 3, 4, 5}, 6),
        hexagon_as(GLTF_TRIANGLE_STRIP, (uint32_t[]){0, 1, 5, 2, 4, 3}, 6),
        hexagon_as(GLTF_TRIANGLE_STRIP, (uint32_t[]){0, 1, 5, 2, 2, 5, 5, 2, 4, 3}, 10),
    };
    for (size_t i = 0; i < COUNT_OF(sources); i++) {
        assert_int_equal(sources[i]->mesh.polygons.count, 4);
        assert_near(sources[i]->area, 4, 0);
        for (size_t k = 0; k < 4; k++) {
            assert_near_point(facing_of(sources[i], k), 0, 0, 1, 0);
        }
        assert_int_equal(sources[i]->warnings.all.count, 1);
        assert_warning(sources[i], 0, WARNING_BAD_GEOMETRY, "5 lines or points");
        source_destroy(sources[i]);
    }
}

TEST(broken_triangles_are_counted_and_unused_vertices_are_not_kept)
{
    g_autoptr(clv_source) source =
        hexagon_as(GLTF_TRIANGLES, (uint32_t[]){5, 0, 1, 0, 1, 6, 2, 3}, 8);
    assert_int_equal(source->mesh.polygons.count, 1);
    assert_int_equal(source->mesh.vertices.count, 3);
    assert_warning(source, 0, WARNING_BAD_GEOMETRY, "1 triangle with fewer than three corners");
    assert_warning(source, 1, WARNING_BAD_GEOMETRY, "1 triangle with an index past the last");
}

TEST(nodes_nest_in_doubles_and_a_mirrored_one_keeps_its_front)
{
    g_autoptr(clv_source) source = read_path(gltf_triangle(
        "'nodes': [{'translation': [0, 0, 5000000.125], 'children': [1, 2, 3]},"
        "{'mesh': 0, 'scale': [2, 3, 1], 'rotation': [0, 0, 0.7071, 0.7071], 'translation': [1, 0, "
        "0]},"
        "{'mesh': 0, 'scale': [-1, 1, 1]},"
        "{'mesh': 0, 'matrix': [0, 2, 0, 0, 0, 0, 3, 0, 1, 0, 0, 0, 4, 5, 6, 1]}]," TRIANGLE_MESH));
    assert_int_equal(source->up_axis, 1);
    assert_corner(source, 0, 1, 1, 2, 5000000.125);
    assert_corner(source, 0, 2, -2, 0, 5000000.125);
    assert_near_point(facing_of(source, 1), 0, 0, 1, 0);
    assert_corner(source, 2, 1, 4, 7, 5000006.125);
    assert_corner(source, 2, 2, 4, 5, 5000009.125);
}

TEST(only_the_visible_nodes_of_the_chosen_scene_are_placed)
{
    g_autoptr(clv_source) source = read_path(gltf_triangle(
        "'scene': 1, 'scenes': [{'nodes': [0]}, {'name': 'day', 'nodes': [1, 3]}],"
        "'nodes': [{'mesh': 0}, {'children': [2], 'extensions': {'KHR_node_visibility':"
        "{'visible': false}}}, {'mesh': 0}, {'mesh': 0, 'translation': [0, 0, "
        "3]}]," TRIANGLE_MESH));
    assert_int_equal(source->mesh.polygons.count, 1);
    assert_corner(source, 0, 0, 0, 0, 3);
    assert_warning(source, 0, WARNING_ASSUMED, "2 scenes, and all but \"day\"");
}

TEST(gpu_instances_lie_inside_their_node_and_keep_its_name)
{
    gltf_builder file = gltf_start_with_triangle();
    GLTF_FLOATS(&file, "VEC3", 10, 0, 0, 20, 0, 0);
    GLTF_ADD(&file, "VEC4", int16_t, GLTF_SHORT, true, 0, 0, 0, 32767, 0, 0, 23170, 23170);
    GLTF_FLOATS(&file, "VEC3", -1, 1, 1, 3, 1, 1);
    g_autoptr(clv_source) source = read_path(gltf_save(
        &file, "'nodes': [{'name': 'wood', 'children': [1]}, {'mesh': 0, 'scale': [2, 2, 2],"
               "'extensions': {'EXT_mesh_gpu_instancing': {'attributes':"
               "{'TRANSLATION': 1, 'ROTATION': 2, 'SCALE': 3}}}}, {'mesh': 0}],"
               "'meshes': [{'name': 'tree', 'primitives': [{'attributes': {'POSITION': 0}}]}]"));
    assert_int_equal(source->mesh.polygons.count, 3);
    assert_corner(source, 0, 2, 18, 0, 0);
    assert_near_point(facing_of(source, 0), 0, 0, 1, 0);
    assert_corner(source, 1, 1, 40, 6, 0);
    assert_int_equal(source->instances.count, 4);
    assert_int_equal(source->instances.items[0].kind, INSTANCE_GROUP);
    assert_int_equal(source->instances.items[0].range.polygon_count, 2);
    assert_string_equal(source->instances.items[2].name, "tree");
    assert_near_point(source->instances.items[2].place.origin, 40, 0, 0, 0);
    assert_int_equal(source->instances.items[2].range.first_polygon, 1);
    assert_int_equal(source->parts.count, 2);
    assert_string_equal(source->parts.items[0].name, "wood");
    assert_int_equal(source->parts.items[0].range.polygon_count, 2);
    assert_string_equal(source->parts.items[1].name, "tree");
}

TEST(morph_targets_follow_the_nodes_weights_or_else_the_meshs)
{
    gltf_builder file = gltf_start_with_triangle();
    GLTF_FLOATS(&file, "VEC3", 0, 0, 1, 0, 0, 1, 0, 0, 1);
    GLTF_FLOATS(&file, "VEC3", 4, 0, 0, 4, 0, 0, 4, 0, 0);
    g_autoptr(clv_source) source = read_path(gltf_save(
        &file, "'nodes': [{'mesh': 0, 'scale': [2, 2, 2]}, {'mesh': 0, 'weights': [-1, 0]}],"
               "'meshes': [{'weights': [0.5, 0.25], 'primitives': [{"
               "'attributes': {'POSITION': 0, 'NORMAL': 1},"
               "'targets': [{'POSITION': 1}, {'POSITION': 2, 'NORMAL': 2}]}]}]"));
    assert_corner(source, 0, 1, 4, 0, 1);
    assert_near_point(vec3_from_floats(corner_of(source, 0, 0)->normal), sqrt(0.5), 0, sqrt(0.5),
                      1e-6);
    assert_corner(source, 1, 1, 1, 0, -1);
}

// The second joint is bound at x = 1, and stands turned a quarter about Z at (0, 0, 8).
static const char *skinned(uint8_t last_joint)
{
    gltf_builder file = gltf_start_with_triangle();
    GLTF_ADD(&file, "VEC4", uint8_t, GLTF_UNSIGNED_BYTE, false, 0, 99, 0, 0, 1, 0, 0, 0, 0, 0, 0,
             0);
    GLTF_ADD(&file, "VEC4", uint8_t, GLTF_UNSIGNED_BYTE, true, 255, 0, 0, 0, 255, 0, 0, 0, 51, 0, 0,
             0);
    GLTF_ADD(&file, "VEC4", uint16_t, GLTF_UNSIGNED_SHORT, false, [11] = last_joint);
    GLTF_FLOATS(&file, "VEC4", [11] = 0.8F);
    GLTF_FLOATS(&file, "MAT4", 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, //
                1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, -1, 0, 0, 1);
    return gltf_save(
        &file,
        "'scenes': [{'nodes': [0]}], 'skins': [{'joints': [1, 2], 'inverseBindMatrices': 5}],"
        "'nodes': [{'mesh': 0, 'skin': 0, 'translation': [100, 0, 0]},"
        "{'translation': [0, 0, 3], 'children': [2]},"
        "{'translation': [0, 0, 5], 'rotation': [0, 0, 0.70710678, 0.70710678]}]," MESH_WITH(
            "'attributes': {'POSITION': 0, 'JOINTS_0': 1, 'WEIGHTS_0': 2, 'JOINTS_1': 3,"
            "'WEIGHTS_1': 4}"));
}

TEST(a_skin_stands_as_its_joints_do_and_not_as_its_node_does)
{
    g_autoptr(clv_source) source = read_path(skinned(1));
    assert_corner(source, 0, 0, 0, 0, 3);
    assert_corner(source, 0, 1, 0, 0, 8);
    assert_corner(source, 0, 2, 0.8 * -1, 0.2 * 1 + 0.8 * -1, 0.2 * 3 + 0.8 * 8);
    assert_refused(skinned(2), CLV_ERROR_FORMAT, "vertex 2 has a joint that is not in its skin");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_integer_type_is_read_plain_and_normalised),
        cmocka_unit_test(a_sparse_accessor_replaces_elements_of_its_view_or_of_zeros),
        cmocka_unit_test(strips_and_fans_cover_their_polygon_and_face_one_way),
        cmocka_unit_test(broken_triangles_are_counted_and_unused_vertices_are_not_kept),
        cmocka_unit_test(nodes_nest_in_doubles_and_a_mirrored_one_keeps_its_front),
        cmocka_unit_test(only_the_visible_nodes_of_the_chosen_scene_are_placed),
        cmocka_unit_test(gpu_instances_lie_inside_their_node_and_keep_its_name),
        cmocka_unit_test(morph_targets_follow_the_nodes_weights_or_else_the_meshs),
        cmocka_unit_test(a_skin_stands_as_its_joints_do_and_not_as_its_node_does),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
