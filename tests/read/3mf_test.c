#include "formats/common/files.h"
#include "read/bsp_builder.h"

// Single quotes are as good as double ones in XML.
#define MODEL(unit, resources, build)                                                              \
    "<?xml version='1.0'?>\n<model unit='" unit "'><resources>" resources                          \
    "</resources><build>" build "</build></model>"
#define CORNERS                                                                                    \
    "<vertices><vertex x='0' y='0' z='0'/><vertex x='6' y='0' z='0'/>"                             \
    "<vertex x='0' y='10' z='0'/><vertex x='0' y='0' z='10'/></vertices>"
#define TRIANGLE(a, b, c, more) "<triangle v1='" #a "' v2='" #b "' v3='" #c "' " more "/>"
#define MESH(triangles) "<mesh>" CORNERS "<triangles>" triangles "</triangles></mesh>"

// Its volume is 100.
#define TETRAHEDRON                                                                                \
    MESH(TRIANGLE(0, 2, 1, "") TRIANGLE(0, 1, 3, "") TRIANGLE(0, 3, 2, "") TRIANGLE(1, 2, 3, ""))

static const char *package_of(const char *root, const char *other)
{
    scratch_png("red.png", 1, "\xFF\0\0\x80");
    return scratch_archive(
        "a.3mf", "_rels/.rels",
        scratch_text("rels", "<Relationships><Relationship Target='/t.png' Type='a/thumbnail'/>"
                             "<Relationship Target='/3D/Root.model' Type='a/3dmodel'/>"
                             "</Relationships>"),
        "3D/Root.model", scratch_text("root", root), "3D/Objects/a b.model",
        scratch_text("other", other), "3D/red.png", scratch_path("red.png"));
}

TEST(a_mesh_in_another_part_is_placed_by_its_component_and_its_item)
{
    g_autoptr(clv_source) source = read_path(package_of(
        MODEL("millimeter",
              "<object id='1'><components><component p:path='/3D/Objects/a%20b.model' objectid='1' "
              "transform='0 1 0 -1 0 0 0 0 1 0 0 5'/></components></object>",
              "<item objectid='1' transform='1 0 0 0 1 0 0 0 1 100 0 0'/>"),
        BYTE_ORDER_MARK MODEL("millimeter",
                              "<object id='1' name='A &amp; B'>" TETRAHEDRON "</object>",
                              "<item objectid='1'/>")));
    assert_near(signed_volume(source), 100, 1e-9);
    assert_near_point(source->bounds.min, 90, 0, 5, 0);
    assert_near_point(source->bounds.max, 100, 6, 15, 0);
    assert_string_equal(source->parts.items[0].name, "A & B");
    assert_int_equal(source->warnings.all.count, 0);
}

TEST(an_item_may_mirror_a_part_that_has_another_unit)
{
    g_autoptr(clv_source) source =
        read_path(package_of(MODEL("millimeter", "",
                                   "<item p:path='/3D/Objects/a b.model' objectid='7' "
                                   "transform='-1 0 0 0 1 0 0 0 1 5400000.2 0 0'/>"),
                             MODEL("centimeter", "<object id='7'>" TETRAHEDRON "</object>", "")));
    assert_near(signed_volume(source), 100000, 1e-4);
    assert_near(source->bounds.max.x, 5400000.2, 0);
}

TEST(each_triangle_has_its_own_material_colours_or_texture)
{
    g_autoptr(clv_source) source = read_path(package_of(
        MODEL(
            "inch",
            "<basematerials id='1'><base name='a' displaycolor='#FF0000'/>"
            "<base name='b' displaycolor='#0000FF33'/></basematerials>"
            "<m:colorgroup id='2'><m:color color='#010203'/><m:color color='#04050600'/>"
            "</m:colorgroup><m:texture2d id='3' path='/3D/red.png' tilestylev='mirror'/>"
            "<m:texture2dgroup id='4' texid='3'><m:tex2coord u='0.5' v='0.25'/></m:texture2dgroup>"
            "<m:compositematerials id='5' matid='1' matindices='1 0'>"
            "<m:composite values='0.2 0.8'/></m:compositematerials>"
            "<object id='9' pid='1' pindex='1'>" MESH(
                TRIANGLE(0, 2, 1, "") TRIANGLE(0, 1, 3, "p1='0'")
                    TRIANGLE(0, 3, 2, "pid='2' p1='0' p2='1'") TRIANGLE(1, 2, 3, "pid='4' p1='0'")
                        TRIANGLE(1, 3, 2, "pid='5' p1='0'")) "</object>",
            "<item objectid='9'/>"),
        "x"));
    assert_color(material_of(source, 0), 0, 0, 1);
    assert_blend(material_of(source, 0), CLV_BLEND_ALPHA, 0.2, 0);
    assert_color(material_of(source, 1), 1, 0, 0);
    assert_vertex_color(source, 2, 1, 0x040506FF);
    assert_vertex_color(source, 2, 2, 0x010203FF);
    assert_int_equal(image_of(source, 3)->pixels[0], 255);
    assert_blend(material_of(source, 3), CLV_BLEND_OPAQUE, 1, 0);
    assert_int_equal(material_of(source, 3)->wrap[1], CLV_WRAP_MIRROR);
    assert_uv(corner_of(source, 3, 0), 0.5, 0.75);
    assert_vertex_color(source, 4, 0, 0xCC0033FF);
}

TEST(what_is_not_drawn_is_named)
{
    g_autoptr(clv_source) source = read_path(package_of(
        MODEL("meter",
              "<object id='1' type='other'>" TETRAHEDRON "</object><object id='2'><mesh>" CORNERS
              "<triangles>" TRIANGLE(0, 1, 2, "paint_color='4'") "</triangles><b:beamlattice/>"
                                                                 "</mesh></object>",
              "<item objectid='1'/><item objectid='2'/><item objectid='3'/>"),
        "x"));
    assert_int_equal(source->mesh.polygons.count, 1);
    const char *named[] = {"\"other\"", "not defined", "painted", "<beamlattice>"};
    for (size_t i = 0; i < COUNT_OF(named); i++) {
        assert_warning(source, i, WARNING_BAD_GEOMETRY, named[i]);
    }
}

TEST(faults_name_their_part_and_line)
{
    const char *cases[][2] = {
        {MODEL("", "<object id='1'>" MESH(TRIANGLE(0, 1, 4, "")) "</object>", ""),
         "3d/root.model: line 2: a triangle uses a vertex"},
        {MODEL("", "", "<item objectid='1' transform='1 0 0'/>"), "transform=\"1 0 0\""},
        {MODEL("", "", "<item objectid='1' p:path='/lost.model'/>"),
         "\"/lost.model\", which the file lacks"},
        {MODEL("", "<object id='1'><component objectid='1'/></object>", "<item objectid='1'/>"),
         "inside itself"},
        {MODEL("", "<object id='1'>" TETRAHEDRON "</object>", ""), "places no object"},
        {"<model><resources>", "3d/root.model: "},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        assert_refused(package_of(cases[i][0], "x"), CLV_ERROR_FORMAT, cases[i][1]);
    }
}

TEST(a_billion_copies_are_refused_before_one_is_made)
{
    g_autoptr(GString) text = g_string_new("<model><object id='0'>" TETRAHEDRON "</object>");
    for (int i = 0; i < 30; i++) {
        g_string_append_printf(
            text, "<object id='%d'><component objectid='%d'/><component objectid='%d'/></object>",
            i + 1, i, i);
    }
    assert_refused(package_of(g_string_append(text, "<item objectid='30'/></model>")->str, "x"),
                   CLV_ERROR_LIMIT, "200000000 corners");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_mesh_in_another_part_is_placed_by_its_component_and_its_item),
        cmocka_unit_test(an_item_may_mirror_a_part_that_has_another_unit),
        cmocka_unit_test(each_triangle_has_its_own_material_colours_or_texture),
        cmocka_unit_test(what_is_not_drawn_is_named),
        cmocka_unit_test(faults_name_their_part_and_line),
        cmocka_unit_test(a_billion_copies_are_refused_before_one_is_made),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
