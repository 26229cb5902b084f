// Small files that ask for too much, or that assimp cannot cope with. The program inherits this
// test's caps on memory and CPU time, and must refuse each file within them.
#include "base/input_limits.h"
#include "support/check.h"
#include "support/files.h"
#include "support/program.h"

#include <glib.h>
#include <sys/resource.h>
#include <unistd.h>

#define MOST_BYTES 500000000
#define MOST_SECONDS 10

static void assert_one_message(const char *path, const char *part)
{
    outcome run = run_cleave("compile", path, "-o", "out.clv", "--threads", "1");
    assert_int_equal(run.status, 1);
    assert_contains(run.err, part);
    assert_true(g_str_has_prefix(run.err, "cleave: "));
    assert_string_equal(strchr(run.err, '\n'), "\n");
    assert_string_equal(run.out, "");
    assert_false(g_file_test(scratch_path("out.clv"), G_FILE_TEST_EXISTS));
}

// Single quotes stand for double ones.
static const char *repeating(const char *name, const char *start, const char *part, size_t count,
                             const char *end)
{
    g_autoptr(GString) text = g_string_new(start);
    for (size_t i = 0; i < count; i++) {
        g_string_append(text, part);
    }
    return scratch_text(name, g_strdelimit(g_string_append(text, end)->str, "'", '"'));
}

TEST(a_file_is_measured_before_it_is_read)
{
    const char *path = scratch_text("hollow.obj", "v");
    assert_int_equal(truncate(path, LIMIT_FILE_BYTES + 1LL), 0);
    assert_one_message(path, "limit of 2000 MB");
}

TEST(counts_are_refused)
{
    assert_one_message(repeating("face.obj", "v 0 0 0\nf", " 1", LIMIT_FACE_CORNERS + 1, ""),
                       "over 32768 corners");
    assert_one_message(repeating("brush.map", "{\n{\n", "(0 0 0) (0 1 0) (0 0 1) a 0 0 0 1 1\n",
                                 LIMIT_BRUSH_SIDES + 1, "}\n}\n"),
                       "1024");
    assert_one_message(repeating("deep.json", "", "[", 1000000, ""), "depth");
    static const char ply[] = "ply\nformat binary_little_endian 1.0\nelement vertex "
                              "400000000\nproperty float x\nend_header\n\0\0\0\0";
    assert_one_message(scratch_bytes("many.ply", ply, sizeof ply), "likely damaged");
}

TEST(a_grid_is_measured_before_it_is_decoded)
{
    static const char png[] = "\x89PNG\r\n\x1A\n\0\0\0\rIHDR\0\0\x9C\x40\0\0\x9C\x40\x08\0\0\0\0";
    assert_one_message(scratch_bytes("wide.png", png, sizeof png), "40000 x 40000");
    assert_one_message(scratch_text("wide.asc", "ncols 40000\nnrows 40000\ncellsize 1\n1 2\n"),
                       "40000 x 40000");
    scratch_text("wide.mtl", "newmtl a\nmap_Kd wide.png");
    const char *model =
        scratch_text("wide.obj", "mtllib wide.mtl\nusemtl a\nv 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n");
    assert_contains(succeeded(run_cleave("info", model, "--threads", "1")).err,
                    "40000 x 40000 pixels");
}

TEST(includes_that_multiply_or_loop_are_refused)
{
    repeating("0.json", "{'objects': [{'knot': {'segments': 100, 'sides': 10}}]}", "", 0, "");
    repeating("1.json", "{'objects': [", "{'file': '0.json'},", 99, "{'file': '0.json'}]}");
    assert_one_message(
        repeating("2.json", "{'objects': [", "{'file': '1.json'},", 999, "{'file': '1.json'}]}"),
        "add more than the limit");
    assert_one_message(repeating("loop.json", "{'objects': [{'file': 'loop.json'}]}", "", 0, ""),
                       "includes itself");
}

TEST(a_mesh_is_counted_before_it_is_placed_again_and_again)
{
    enum {
        CORNERS = 30000,
        NODES = LIMIT_SCENE_CORNERS / CORNERS + 2,
    };
    g_autofree float *zeros = g_new0(float, 3 * CORNERS);
    scratch_bytes("many.bin", zeros, 3 * CORNERS * sizeof *zeros);
    g_autoptr(GString) start = g_string_new(
        "{'asset': {'version': '2.0'}, 'meshes': [{'primitives': [{'attributes': {'POSITION': "
        "0}}]}],"
        "'buffers': [{'uri': 'many.bin', 'byteLength': 360000}],"
        "'bufferViews': [{'buffer': 0, 'byteLength': 360000}],"
        "'accessors': [{'bufferView': 0, 'componentType': 5126, 'count': 30000, 'type': 'VEC3'}],"
        "'scene': 0, 'scenes': [{'nodes': [0");
    for (int i = 1; i < NODES; i++) {
        g_string_append_printf(start, ", %d", i);
    }
    g_string_append(start, "]}], 'nodes': [{'mesh': 0}");
    assert_one_message(repeating("many.gltf", start->str, ", {'mesh': 0}", NODES - 1, "]}"),
                       "limit of 200000000 corners");
}

#define PLY_START "ply\nformat ascii 1.0\n"
#define PLY_POINTS(count)                                                                          \
    "element vertex " count "\nproperty float x\nproperty float y\nproperty float z\n"
#define PLY_END                                                                                    \
    "element face 1\nproperty list uchar int vertex_indices\nend_header\n0 0 0\n1 0 0\n0 1 0\n"

// On these, assimp 5.2 gives a bad index, overruns an array, loops for ever and prints.
TEST(assimps_faults_stay_in_its_own_process)
{
    assert_one_message(scratch_text("index.ply", PLY_START PLY_POINTS("3") PLY_END "3 0 1 3\n"),
                       "damaged");
    assert_one_message(scratch_text("crash.ply", PLY_START PLY_POINTS("1") PLY_POINTS("3") PLY_END
                                    "0 0 1\n3 0 1 2\n"),
                       "damaged");
    assert_one_message(scratch_text("loop.smd", "version 1\nnodes\n0 \"ro"), "limit of time");
    assert_one_message(assimp_model_path("OpenGEX/empty_camera.ogex"), "empty_camera.ogex");
}

TEST(an_archives_names_are_only_text)
{
    static const char pak[12 + 64] = "PACK\x0C\0\0\0\x40\0\0\0maps/../../\x1B[2J\x07.map";
    const char *path = scratch_bytes("game/names.pak", pak, sizeof pak);
    assert_string_equal(succeeded(run_cleave("list", path)).out, "../../\\x1b[2j\\x07\n");
    assert_one_message(path, "names.pak");
}

int main(void)
{
#ifndef __SANITIZE_ADDRESS__ // which maps terabytes that it never uses
    setrlimit(RLIMIT_AS, &(struct rlimit){MOST_BYTES, MOST_BYTES});
#endif
    setrlimit(RLIMIT_CPU, &(struct rlimit){MOST_SECONDS, MOST_SECONDS});
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_file_is_measured_before_it_is_read),
        cmocka_unit_test(counts_are_refused),
        cmocka_unit_test(a_grid_is_measured_before_it_is_decoded),
        cmocka_unit_test(includes_that_multiply_or_loop_are_refused),
        cmocka_unit_test(a_mesh_is_counted_before_it_is_placed_again_and_again),
        cmocka_unit_test(assimps_faults_stay_in_its_own_process),
        cmocka_unit_test(an_archives_names_are_only_text),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
