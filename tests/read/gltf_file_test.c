// glTF's containers, URIs, compression, extensions and limits.
//
// In tests/read/gltf, the rings are one model as other programs wrote it. Draco 1.5 made
// ring-draco.glb. gltfpack 1.3 made ring.glb with no option, -ext with -cc, -khr with -cz, -float
// with -cz -vpf -vc 12, and -noq with -cz -noq. The last three use all of meshopt's channel modes.
#include "formats/common/bytes.h"
#include "formats/common/files.h"
#include "formats/gltf/srgb.h"
#include "read/gltf.h"
#include "support/program.h"
#include "support/samples.h"

// By the divergence theorem.
static double volume_of(const clv_source *source)
{
    double volume = 0;
    for (size_t i = 0; i < source->mesh.polygons.count; i++) {
        volume += vec3_dot(
            corner_of(source, i, 0)->position,
            vec3_cross(corner_of(source, i, 1)->position, corner_of(source, i, 2)->position));
    }
    return volume / 6;
}

// From a copy, which makes it a seed for the fuzzer.
static clv_source *read_fixture(const char *name)
{
    g_autoptr(GBytes) bytes = bytes_of_file(gltf_fixture(name));
    return read_path(scratch_bytes(name, g_bytes_get_data(bytes, NULL), g_bytes_get_size(bytes)));
}

TEST(quantised_compressed_and_morphed_cubes_have_their_sizes)
{
    const struct {
        const char *name;
        double side;
    } cubes[] = {{"quantized.glb", 2}, {"meshopt.glb", 1}, {"zero-target.glb", 1}};
    for (size_t i = 0; i < COUNT_OF(cubes); i++) {
        g_autoptr(clv_source) source = read_fixture(cubes[i].name);
        assert_near(source->area, 6 * pow(cubes[i].side, 2), 1e-9);
        assert_near(volume_of(source), pow(cubes[i].side, 3), 1e-9);
        assert_int_equal(source->warnings.all.count, 0);
    }
}

// The ring is a torus about Z, of radii 2 and 1, with 24 by 12 quads. Its red, green and blue are
// amounts of light that follow the normal, as (1 + n) / 2.
TEST(each_compression_gives_the_rings_points_normals_and_colours)
{
    const char *names[] = {"ring.glb",       "ring-ext.glb", "ring-khr.glb",
                           "ring-float.glb", "ring-noq.glb", "ring-draco.glb"};
    double polygons = 24 * sin(2 * PI / 24) * 2 * 6 * sin(2 * PI / 12);
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        g_autoptr(clv_source) source = read_fixture(names[i]);
        assert_int_equal(source->mesh.polygons.count, 2 * 24 * 12);
        assert_near(volume_of(source), polygons, 0.02);
        for (size_t k = 0; k < source->mesh.vertices.count; k++) {
            const vertex *at = &source->mesh.vertices.items[k];
            clv_vec3 round = vec3_normalize((clv_vec3){at->position.x, at->position.y, 0});
            clv_vec3 out = vec3_add_scaled(at->position, round, -2);
            assert_near(vec3_length(out), 1, 1e-3);
            assert_near_point(vec3_from_floats(at->normal), out.x, out.y, out.z, 0.03);
            for (int c = 0; c < 3; c++) {
                assert_near(light_of_srgb(at->color[c] / 255.0), (1 + vec3_along(out, c)) / 2,
                            0.02);
            }
        }
    }
}

// A change to one of the compressed bytes gives another model, or a message.
TEST(damaged_compression_is_named)
{
    const char *cases[][2] = {{"ring-ext.glb", "the compressed data is damaged"},
                              {"ring-khr.glb", "the compressed data is damaged"},
                              {"ring-draco.glb", "meshes[0].primitives[0]: the Draco data"}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        g_autoptr(GByteArray) file =
            g_bytes_unref_to_array(bytes_of_file(gltf_fixture(cases[i][0])));
        size_t data = 20 + u32_at(file->data + 12) + 8, named = 0;
        for (size_t at = data; at < data + 40; at++) {
            file->data[at] ^= 0xFF;
            clv_error error = {0};
            g_autoptr(clv_source) source =
                read_source(scratch_bytes("damaged.glb", file->data, file->len), NULL, &error);
            require(source || error.code == CLV_ERROR_FORMAT || error.code == CLV_ERROR_LIMIT, "%s",
                    error.message);
            named += !source && strstr(error.message, cases[i][1]);
            file->data[at] ^= 0xFF;
        }
        assert_true(named > 0);
    }
}

TEST(a_glb_that_is_cut_short_anywhere_says_so)
{
    g_autoptr(GBytes) bytes = bytes_of_file(gltf_fixture("quantized.glb"));
    for (size_t size = 4; size < g_bytes_get_size(bytes); size += size < 24 ? 1 : 7) {
        assert_refused(scratch_bytes("cut.glb", g_bytes_get_data(bytes, NULL), size),
                       CLV_ERROR_FORMAT, "cut short");
    }
}

static const char *with_uri(const char *front, const char *uri)
{
    g_autofree char *text = g_strdup_printf(
        "%s{'asset': {'version': '2.0'}, 'buffers': [{'uri': '%s', 'byteLength': 10}],"
        "'bufferViews': [{'buffer': 0, 'byteLength': 10}], 'accessors': [{'bufferView': 0,"
        "'byteOffset': 1, 'componentType': 5121, 'count': 3.0, 'type': 'VEC3'}],"
        "'nodes': [{'mesh': 0, 'name': 'T\xFCr'}]," TRIANGLE_MESH "}",
        front, uri);
    return scratch_quoted("uri.gltf", text);
}

TEST(a_buffer_is_found_however_its_uri_is_written)
{
    const char triangle[] = {0, 0, 0, 0, 2, 0, 0, 0, 0, 3};
    scratch_bytes("a b.bin", triangle, sizeof triangle);
    scratch_bytes("50%25.bin", triangle, sizeof triangle);
    const char *uris[] = {"a%20b.bin",
                          "a b.bin",
                          "C:\\\\art\\\\A B.BIN",
                          "50%25.bin",
                          "data:application/octet-stream;base64,AAAAAAIAAAAAAw==",
                          "data:;base64,AAAAAAIAAAAAAw",
                          "data:,%00%00%00%00%02%00%00%00%00%03"};
    for (size_t i = 0; i < COUNT_OF(uris); i++) {
        g_autoptr(clv_source) source = read_path(with_uri(i % 2 ? BYTE_ORDER_MARK : "", uris[i]));
        assert_near(source->area, 3, 0);
        assert_string_equal(source->parts.items[0].name, "T\xEF\xBF\xBDr");
    }
    assert_refused(with_uri("", "gone.bin"), CLV_ERROR_FORMAT,
                   "buffers[0]: the file \"gone.bin\" was not found");
    assert_refused(with_uri("", "data:;base64,AAAA"), CLV_ERROR_FORMAT, "cut short at 3");
}

TEST(no_output_replaces_an_image_even_if_it_is_not_drawn)
{
    const char *bumps = scratch_text("bumps.png", "never decoded");
    const char *path =
        gltf_triangle(ONE_NODE "," TRIANGLE_MESH ", 'images': [{'uri': 'bumps.png'}]");
    assert_int_not_equal(run_cleave("render", path, "-o", bumps).status, 0);
    assert_same_bytes(bumps, scratch_text("copy.png", "never decoded"));
}

TEST(what_is_not_drawn_is_named_in_one_warning)
{
    g_autoptr(clv_source) source = read_path(gltf_triangle(
        ONE_NODE "," TRIANGLE_MESH ", 'animations': [{}], 'materials': [{'normalTexture': {}},"
                 "{'normalTexture': {}}], 'extensionsRequired': ['KHR_materials_sheen'],"
                 "'extensionsUsed': ['KHR_texture_transform', 'KHR_materials_sheen', 'ACME_fur']"));
    assert_int_equal(source->warnings.all.count, 1);
    assert_warning(source, 0, WARNING_UNKNOWN_NAME, ": animations, KHR_materials_sheen, ACME_fur");
}

TEST(a_fault_is_refused_with_its_place)
{
    const char *cases[][2] = {
        {"'extensionsRequired': ['KHR_materials_unlit', 'ACME_fur']",
         "requires an extension that Cleave lacks: ACME_fur"},
        {"'extensionsRequired': ['KHR_texture_basisu']", "lacks: KHR_texture_basisu"},
        {"'asset': {'version': '3.0'}", "needs glTF 3.0"},
        {"'asset': {'version': '2.1', 'minVersion': '2.1'}", "needs glTF 2.1"},
        {"'nodes': [{'mesh': 1}]," TRIANGLE_MESH, "nodes[0].mesh: there is no meshes[1]"},
        {"'nodes': [{'children': [-1]}]", "nodes[0].children[0]: expected an index"},
        {"'scenes': [{'nodes': [0]}], 'nodes': [{'children': [1]}, {'children': [0]}]",
         "nodes[0]: the node is its own ancestor"},
        {"'nodes': [{'scale': [1,5, 1, 1]}]", "nodes[0].scale: expected a list of 3 numbers"},
        {"'nodes': [{'mesh': 0,5}]", "line 4, column 20: \"0,5\" has a decimal comma"},
        {ONE_NODE "," MESH_WITH("'attributes': {'POSITION': 0}, 'indices': 0"),
         "accessors[0]: it is a VEC3"},
        {ONE_NODE "," TRIANGLE_MESH ", 'bufferViews': [{'buffer': 0, 'byteLength': 35}]",
         "accessors[0]: it ends at byte 36 of bufferViews[0], which has 35"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        assert_refused(gltf_triangle(cases[i][0]), CLV_ERROR_FORMAT, cases[i][1]);
    }
}

#define ZEROS(count, keys)                                                                         \
    "'accessors': [{'type': 'VEC3', 'componentType': 5126, 'count': " count keys "}],"

TEST(a_small_file_that_asks_for_too_much_is_refused_before_it_gets_it)
{
    const char *cases[][2] = {
        {ZEROS("300000000", "") ONE_NODE "," TRIANGLE_MESH, "limit of 200000000 corners"},
        {ZEROS("5000000", "") "'nodes': [{'mesh': 0, 'extensions': {'EXT_mesh_gpu_instancing':"
                              "{'attributes': {'SCALE': 0}}}}], 'meshes': [{}]",
         "limit of 4000000"},
        {ZEROS("190000000", ", 'sparse': {'count': 1, 'values': {'bufferView': 0},"
                            "'indices': {'bufferView': 0, 'componentType': 5121}}") ONE_NODE
         "," TRIANGLE_MESH,
         "limit of 2000 MB"},
        {ONE_NODE "," TRIANGLE_MESH ", 'bufferViews': [{'extensions': {'EXT_meshopt_compression':"
                  "{'buffer': 0, 'byteLength': 36, 'mode': 'ATTRIBUTES', 'byteStride': 256,"
                  "'count': 4000000000}}}]",
         "limit of 2000 MB"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        assert_refused(gltf_triangle(cases[i][0]), CLV_ERROR_LIMIT, cases[i][1]);
    }
}

TEST(nodes_may_nest_to_any_depth)
{
    g_autoptr(GString) keys = g_string_new(TRIANGLE_MESH ", 'nodes': [");
    for (int i = 1; i <= 20000; i++) {
        g_string_append_printf(keys, "{'translation': [1, 0, 0], 'children': [%d]},", i);
    }
    g_autoptr(clv_source) source =
        read_path(gltf_triangle(g_string_append(keys, "{'mesh': 0}]")->str));
    assert_corner(source, 0, 0, 20000, 0, 0);
}

TEST(version_1_still_opens)
{
    const char *names[] = {"glTF/BoxTextured-glTF/BoxTextured.gltf",
                           "glTF/BoxTextured-glTF-Embedded/BoxTextured.gltf"};
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        g_autoptr(clv_source) source = read_path(assimp_model_path(names[i]));
        assert_near(source->area, 6, 1e-6);
        assert_int_equal(source->missing_textures.count, 0);
        assert_int_equal(source->images.count, 1);
    }
    assert_refused(assimp_model_path("glTF/BoxTextured-glTF-Binary/BoxTextured.glb"),
                   CLV_ERROR_FORMAT, "a GLB of glTF 1.0");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(quantised_compressed_and_morphed_cubes_have_their_sizes),
        cmocka_unit_test(each_compression_gives_the_rings_points_normals_and_colours),
        cmocka_unit_test(damaged_compression_is_named),
        cmocka_unit_test(a_glb_that_is_cut_short_anywhere_says_so),
        cmocka_unit_test(a_buffer_is_found_however_its_uri_is_written),
        cmocka_unit_test(no_output_replaces_an_image_even_if_it_is_not_drawn),
        cmocka_unit_test(what_is_not_drawn_is_named_in_one_warning),
        cmocka_unit_test(a_fault_is_refused_with_its_place),
        cmocka_unit_test(a_small_file_that_asks_for_too_much_is_refused_before_it_gets_it),
        cmocka_unit_test(nodes_may_nest_to_any_depth),
        cmocka_unit_test(version_1_still_opens),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
