// No output takes the place of a file that the run has read.
#include "read/bsp_builder.h"
#include "support/program.h"
#include "support/samples.h"

#include <unistd.h>

#define TEXTURED_TRIANGLE TRIANGLE_VERTICES "vt 0 0\nusemtl wall\nf 1/1 2/1 3/1\n"

// The names and the contents of all that is in the file's folder, as one checksum.
static unsigned checksum_of_folder(const char *path)
{
    g_autofree char *folder = g_path_get_dirname(path);
    g_autoptr(GDir) listing = g_dir_open(folder, 0, NULL);
    unsigned sum = 0;
    for (const char *name; (name = g_dir_read_name(listing));) {
        g_autofree char *entry = g_build_filename(folder, name, NULL);
        g_autoptr(GBytes) bytes =
            g_file_test(entry, G_FILE_TEST_IS_REGULAR) ? bytes_of_file(entry) : NULL;
        sum += g_str_hash(name) * (bytes ? g_bytes_hash(bytes) : 1);
    }
    return sum;
}

static void assert_protects_with(const char *name, const char *const *arguments)
{
    const char *path = scratch_path(name);
    unsigned before = checksum_of_folder(path);
    outcome run = run_program(NULL, arguments);
    assert_int_equal(run.status, 1);
    assert_contains(run.err, "would replace an input");
    assert_contains(run.err, strrchr(name, '/'));
    assert_int_equal(checksum_of_folder(path), before);
}
#define assert_protects(name, ...) assert_protects_with(name, (const char *[]){__VA_ARGS__, NULL})

TEST(a_level_file_s_side_files_are_protected)
{
    assert_true(stbi_write_png(scratch_path("a/island.png"), 2, 2, 1, "abcd", 0));
    scratch_png("a/wall.png", 1, "RGB\xFF");
    scratch_text("a/chair.obj", TRIANGLE_VERTICES "f 1 2 3\n");
    const char *level =
        scratch_quoted("a/island.level.json",
                       "{'cleave': 1, 'terrain': {'heights': 'island.png'}, 'materials': {'wall': "
                       "{'texture': 'WALL.PNG'}}, 'objects': [{'file': 'chair.obj'}]}");
    assert_protects("a/island.png", "render", level, "-o", "a/island.png");
    assert_protects("a/wall.png", "render", level, "-o", "a/../a/wall.png");
    assert_protects("a/chair.obj", "export", level, "-o", "a/chair.obj");
}

TEST(a_world_s_compiled_levels_are_protected)
{
    succeeded(run_cleave("compile", sample_path("steps.obj"), "-o", scratch_path("b/steps.clv")));
    const char *world =
        scratch_quoted("b/world.level.json", "{'cleave': 1, 'objects': [{'file': 'steps.clv'}]}");
    assert_protects("b/steps.clv", "compile", world, "-o", "b/steps.clv");
}

TEST(an_obj_s_companions_replace_no_input)
{
    scratch_png("c/hall_texture_0.png", 1, "RGB\xFF");
    scratch_text("c/room.mtl", "newmtl wall\nmap_Kd hall_texture_0.png\n");
    const char *model = scratch_text("c/room_v2.obj", "mtllib room.mtl\n" TEXTURED_TRIANGLE);
    assert_protects("c/room.mtl", "export", model, "-o", "c/room.obj");
    assert_protects("c/hall_texture_0.png", "export", model, "-o", "c/hall.obj");

    // These write no MTL file, or another.
    succeeded(run_cleave("export", model, "--solids", "-o", "c/room.obj"));
    succeeded(run_cleave("export", model, "-o", "c/attic.obj"));
}

TEST(links_to_an_input_are_refused)
{
    const char *materials = scratch_text("d/room.mtl", "newmtl wall\n");
    const char *model = scratch_text("d/room.obj", "mtllib alias.mtl\n" TEXTURED_TRIANGLE);
    assert_int_equal(symlink("room.mtl", scratch_path("d/alias.mtl")), 0);
    assert_int_equal(symlink("room.mtl", scratch_path("d/soft.svg")), 0);
    assert_int_equal(link(materials, scratch_path("d/hard.pts")), 0);
    assert_int_equal(symlink("d", scratch_path("folder")), 0);
    assert_protects("d/alias.mtl", "render", model, "-o", "d/soft.svg");
    assert_protects("d/alias.mtl", "check", model, "-o", "d/hard.pts");
    assert_protects("d/alias.mtl", "export", model, "-o", "folder/alias.obj");
}

TEST(what_assimp_s_process_reads_is_protected)
{
    scratch_png("e/wall.png", 1, "RGB\xFF");
    const char *textured = scratch_quoted(
        "e/wall.ac", "AC3Db\nMATERIAL 'm' rgb 1 1 1 amb 0 0 0 emis 0 0 0 spec 0 0 0 shi 0 trans 0\n"
                     "OBJECT poly\ntexture 'wall.png'\nnumvert 3\n0 0 0\n1 0 0\n0 1 0\nnumsurf 1\n"
                     "SURF 0x0\nmat 0\nrefs 3\n0 0 0\n1 1 0\n2 0 1\nkids 0\n");
    assert_protects("e/wall.png", "render", textured, "-o", "e/wall.png");
}

TEST(a_game_s_files_and_data_paths_are_protected)
{
    const char *level = scratch_floor("f/maps/a.bsp", (floor_level){46, .texture = "wall"});
    scratch_png("f/wall.png", 1, "RGB\xFF");
    const char *packed = scratch_archive("f/pak0.pk3", "other.png", scratch_path("f/wall.png"));
    assert_int_equal(symlink(packed, scratch_path("f/out.glb")), 0);
    assert_protects("f/wall.png", "render", level, "-o", "f/wall.png");
    assert_protects("f/pak0.pk3", "export", level, "-o", "f/out.glb");
    assert_protects("f/pak0.pk3", "export", sample_path("steps.obj"), "--data", packed, "-o",
                    "f/out.glb");
}

TEST(the_node_builder_spares_a_data_file)
{
    const char *art = scratch_text("g/art.wad", "PWAD");
    assert_protects("g/art.wad", "compile", freedoom_path(1), "--data", art, "-o", art);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_level_file_s_side_files_are_protected),
        cmocka_unit_test(a_world_s_compiled_levels_are_protected),
        cmocka_unit_test(an_obj_s_companions_replace_no_input),
        cmocka_unit_test(links_to_an_input_are_refused),
        cmocka_unit_test(what_assimp_s_process_reads_is_protected),
        cmocka_unit_test(a_game_s_files_and_data_paths_are_protected),
        cmocka_unit_test(the_node_builder_spares_a_data_file),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
