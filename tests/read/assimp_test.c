#include "read/reading.h"

TEST(collada_keeps_its_own_units_and_axes)
{
    g_autoptr(clv_source) source = read_text(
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
    assert_int_equal(source->up_axis, 2);
    assert_near_point(source->bounds.max, 2, 3, 5, 0);
}

static clv_source *read_x3d(const char *points, const char *more)
{
    g_autofree char *text = g_strdup_printf(
        "<?xml version='1.0'?><X3D><Scene><Viewpoint/><Shape><IndexedFaceSet coordIndex='0 1 2 -1'>"
        "<Coordinate point='%s'/></IndexedFaceSet></Shape>%s</Scene></X3D>",
        points, more);
    return read_text("part.x3d", text);
}

TEST(what_assimp_drops_or_rounds_is_named)
{
    g_autoptr(clv_source) whole = read_x3d("0 0 0 10 0 0 0 10 0", "");
    assert_int_equal(whole->warnings.all.count, 0);
    g_autoptr(clv_source) lettered = read_x3d("0 0 0 10 0 0 0 10 0", "<Shape><Text/></Shape>");
    assert_warning(lettered, 0, WARNING_UNKNOWN_NAME, "\"Text\"");
    g_autoptr(clv_source) surveyed = read_x3d("0 5400000 0 10 5400000 0 0 5400010 0", "");
    assert_warning(surveyed, 0, WARNING_BAD_GEOMETRY, "steps of up to 0.5");
    g_autoptr(clv_source) glowing =
        read_path(assimp_model_path("FBX/maxPbrMaterial_metalRough.fbx"));
    assert_contains(glowing->warnings.all.items[glowing->warnings.all.count - 1].message,
                    "emissive textures");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(collada_keeps_its_own_units_and_axes),
        cmocka_unit_test(what_assimp_drops_or_rounds_is_named),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
