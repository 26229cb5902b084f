#include "formats/common/files.h"
#include "read/reading.h"

#include <sys/stat.h>

static size_t triangles_in(const clv_source *source)
{
    return source->mesh.corners.count - 2 * source->mesh.polygons.count;
}

static size_t translucent_polygons_in(const clv_source *source)
{
    size_t count = 0;
    for (size_t i = 0; i < source->mesh.polygons.count; i++) {
        count += material_is_translucent(material_of(source, i));
    }
    return count;
}

// The counts are those of the files themselves, as the corpus lists them. A glTF's one warning is
// of its normal maps and the like.
TEST(every_mesh_in_the_corpus_opens_whole)
{
    const struct {
        const char *name;
        size_t triangles, images, warnings;
        bool has_glass;
    } meshes[] = {
        {"mesh/cornell/CornellBox-Original.obj", 36, 0, 0, false},
        {"mesh/cornell/CornellBox-Water.obj", 7088, 0, 2, true}, // Tf and illum 7
        {"mesh/gltf/AlphaBlendModeTest/AlphaBlendModeTest.glb", 61, 4, 0, true},
        {"mesh/gltf/GlassBrokenWindow/glTF/GlassBrokenWindow.gltf", 987, 5, 0, true},
        {"mesh/gltf/GlassVaseFlowers/GlassVaseFlowers.glb", 14036, 3, 1, true},
        {"mesh/gltf/NegativeScaleTest/NegativeScaleTest.glb", 7724, 2, 0, false},
        {"mesh/gltf/OrientationTest/OrientationTest.glb", 524, 0, 0, false},
        {"mesh/gltf/TextureCoordinateTest/TextureCoordinateTest.glb", 10, 1, 0, false},
        {"mesh/gltf/VertexColorTest/VertexColorTest.glb", 36, 2, 0, false},
        {"mesh/recast/dungeon.obj", 10133, 0, 0, false},
        {"mesh/recast/nav_test.obj", 1612, 0, 1, false}, // comes without its .mtl
        {"mesh/spot/spot_control_mesh.obj", 372, 0, 0, false},
        {"mesh/spot/spot_quadrangulated.obj", 5856, 0, 0, false},
        {"mesh/spot/spot_triangulated.obj", 5856, 0, 0, false},
        {"mesh/trimesh/cycloidal.ply", 43368, 0, 0, false},
        {"mesh/trimesh/suzanne.ply", 968, 0, 0, false},
        {"mesh/trimesh/teapot.stl", 894, 0, 0, false},
    };
    for (size_t i = 0; i < COUNT_OF(meshes); i++) {
        g_autoptr(clv_source) source = read_path(corpus_path(meshes[i].name));
        require(triangles_in(source) == meshes[i].triangles &&
                    source->images.count == meshes[i].images &&
                    source->warnings.all.count == meshes[i].warnings &&
                    (translucent_polygons_in(source) > 0) == meshes[i].has_glass,
                "%s: %zu triangles, %zu images, %zu warnings", meshes[i].name, triangles_in(source),
                source->images.count, source->warnings.all.count);
    }
}

TEST(the_house_stands_on_its_plot_with_z_up)
{
    g_autoptr(clv_source) source = read_path(assimp_model_path("IFC/AC14-FZK-Haus.ifc"));
    assert_int_equal(source->up_axis, 2);
    assert_near_point(source->bounds.min, -3, -3, -1, 1e-4);
    assert_near_point(source->bounds.max, 15, 13, 6.32, 0.01);
    assert_true(translucent_polygons_in(source) > 0);
    assert_int_equal(source->parts.count, 110);
    assert_int_equal(source->warnings.all.count, 0);
}

TEST(the_engine_loses_only_its_faces_with_no_area)
{
    g_autoptr(clv_source) source =
        read_path(assimp_model_path("glTF2/2CylinderEngine-glTF-Binary/2CylinderEngine.glb"));
    assert_int_equal(source->mesh.polygons.count, 110336);
    assert_warning(source, 0, WARNING_BAD_GEOMETRY, "11160 faces with no area");

    // Draco's encoder drops most of those, and rounds the rest.
    g_autoptr(clv_source) packed = read_path(assimp_model_path("glTF2/draco/2CylinderEngine.gltf"));
    assert_near(packed->area, source->area, 1e-3 * source->area);
}

TEST(fbx_states_its_up_axis_and_holds_its_texture)
{
    g_autoptr(clv_source) source = read_path(assimp_model_path("FBX/embedded_ascii/box.FBX"));
    assert_int_equal(source->up_axis, 2);
    assert_near_point(source->bounds.min, -0.6, -0.6, 0, 1e-6);
    assert_int_equal(source->images.count, 1);
    assert_int_equal(source->missing_textures.count, 0);
}

TEST(a_model_with_no_skin_misses_no_texture)
{
    g_autoptr(clv_source) source = read_path(assimp_model_path("MD2/sydney.md2"));
    assert_int_equal(source->images.count, 0);
    assert_int_equal(source->missing_textures.count, 0);
}

TEST(a_stray_light_or_an_empty_solid_spoils_nothing)
{
    g_autoptr(clv_source) lit = read_path(assimp_model_path("OpenGEX/camera.ogex"));
    assert_int_equal(lit->mesh.polygons.count, 12);
    g_autoptr(clv_source) part = read_path(assimp_model_path("STL/triangle_with_empty_solid.stl"));
    assert_int_equal(part->mesh.polygons.count, 1);
}

TEST(points_alone_and_utf_16_are_named_as_the_cause)
{
    assert_refused(assimp_model_path("PLY/points.ply"), CLV_ERROR_FORMAT, "4 lines or points");
    assert_refused(assimp_model_path("ASE/ThreeCubesGreen_UTF16LE.ASE"), CLV_ERROR_FORMAT,
                   "is UTF-16");
}

// The folder "invalid" is there to break assimp, and the large files only take time.
TEST(each_of_assimps_models_opens_or_gets_a_message)
{
    g_autoptr(GPtrArray) pending = g_ptr_array_new_with_free_func(g_free);
    g_ptr_array_add(pending, g_strdup(assimp_model_path(".")));
    size_t opened = 0;
    for (size_t i = 0; i < pending->len; i++) {
        const char *path = pending->pdata[i];
        g_autoptr(GDir) folder =
            g_str_has_suffix(path, "invalid") ? NULL : g_dir_open(path, 0, NULL);
        for (const char *name; folder && (name = g_dir_read_name(folder));) {
            g_ptr_array_add(pending, g_build_filename(path, name, NULL));
        }
        struct stat facts;
        if (stat(path, &facts) != 0 || !S_ISREG(facts.st_mode) || facts.st_size > 100000 ||
            file_has_extension(path, HEIGHTMAP_EXTENSIONS)) {
            continue;
        }
        clv_error error = {0};
        g_autoptr(clv_source) source = read_source(path, NULL, &error);
        opened += source != NULL;
        require(source || (error.code == CLV_ERROR_FORMAT && !strpbrk(error.message, "\r\n") &&
                           !strstr(error.message, "crashed")),
                "%s", error.message);
    }
    printf("# %zu opened\n", opened);
    assert_true(opened >= 200);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_mesh_in_the_corpus_opens_whole),
        cmocka_unit_test(the_house_stands_on_its_plot_with_z_up),
        cmocka_unit_test(the_engine_loses_only_its_faces_with_no_area),
        cmocka_unit_test(fbx_states_its_up_axis_and_holds_its_texture),
        cmocka_unit_test(a_model_with_no_skin_misses_no_texture),
        cmocka_unit_test(a_stray_light_or_an_empty_solid_spoils_nothing),
        cmocka_unit_test(points_alone_and_utf_16_are_named_as_the_cause),
        cmocka_unit_test(each_of_assimps_models_opens_or_gets_a_message),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
