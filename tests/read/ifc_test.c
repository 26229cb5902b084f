#include "base/hash.h"
#include "read/bsp_builder.h"

// A wall, #1, whose body is the item #10 and which stands at the point #5.
static const char *model_at(const char *place, const char *records)
{
    g_autofree char *text = g_strdup_printf(
        "ISO-10303-21;\nHEADER;FILE_SCHEMA(('IFC4'));ENDSEC;\nDATA;\n"
        "#1=IFCWALL('id',$,'W\\X2\\00E4\\X0\\nde; ''a'' b',$,$,#2,#3,$,$);\n"
        "#2=IFCLOCALPLACEMENT($,#4);#3=IFCPRODUCTDEFINITIONSHAPE($,$,(#9,#6));\n"
        "#4=IFCAXIS2PLACEMENT3D(#5,$,$);#5=IFCCARTESIANPOINT((%s));\n"
        "#6=IFCSHAPEREPRESENTATION($,'Body','',(#10));#7=IFCDIRECTION((0.,0.,1.)); /* up */\n"
        "#8=IFCDIRECTION((0.,1.,0.));#9=IFCSHAPEREPRESENTATION($,'Axis','',(#8));\n"
        "%s\nENDSEC;\nEND-ISO-10303-21;\n",
        place, records);
    return scratch_text("model.ifc", text);
}

static clv_source *read_model(const char *records)
{
    return read_path(model_at("0.,0.,0.", records));
}

// An entity may be written where a reference to it would stand, which keeps these short.
#define AT(point) "IFCAXIS2PLACEMENT3D(IFCCARTESIANPOINT((" point ")),$,$)"
#define XY(x, y) "IFCCARTESIANPOINT((" #x "," #y "))"
#define EXTRUDED(profile) "#10=IFCEXTRUDEDAREASOLID(#11,$,#7,2.);#11=" profile ";"
#define OUTLINED(curve) EXTRUDED("IFCARBITRARYCLOSEDPROFILEDEF(.AREA.,$," curve ")")
#define BLOCK "IFCBLOCK($,2.,2.,2.)"

// A box of 4 x 1 x 3.
#define BOX_POINTS                                                                                 \
    "#11=IFCCARTESIANPOINTLIST3D(((0.,0.,0.),(4.,0.,0.),(0.,1.,0.),(4.,1.,0.),(0.,0.,3.),"         \
    "(4.,0.,3.),(0.,1.,3.),(4.,1.,3.),(1.,0.,1.),(2.,0.,1.),(2.,0.,2.),(1.,0.,2.)));"
#define BOX_TRIANGLES                                                                              \
    "((1,3,4),(1,4,2),(5,6,8),(5,8,7),(1,2,6),(1,6,5),(3,7,8),(3,8,4),(1,5,7),(1,7,3),(2,4,8),"    \
    "(2,8,6))"

TEST(a_triangulated_face_set_keeps_survey_coordinates_and_its_name)
{
    const char *path =
        model_at("500000.1,5400000.2,300.",
                 "#10=IFCTRIANGULATEDFACESET(#11,$,.T.," BOX_TRIANGLES ",$);" BOX_POINTS);
    const char *paths[] = {path, scratch_archive("model.ifczip", "a/Model.IFC", path)};
    for (size_t i = 0; i < COUNT_OF(paths); i++) {
        g_autoptr(clv_source) source = read_path(paths[i]);
        assert_near(source->area, 38, 1e-7);
        assert_near(signed_volume(source), 12, 1e-7);
        assert_near_point(source->bounds.min, 500000.1, 5400000.2, 300, 0);
        assert_string_equal(source->parts.items[0].name, "IFCWALL_Wände; 'a' b_id");
        assert_int_equal(source->warnings.all.count, 0);
    }
}

TEST(a_polygonal_face_set_has_holes_colours_and_numbered_points)
{
    g_autoptr(clv_source) source = read_model(
        "#10=IFCPOLYGONALFACESET(#11,$,(#12,#13),(1,2,6,5,9,10,11,12,3));" BOX_POINTS
        "#12=IFCINDEXEDPOLYGONALFACE((1,9,2));"
        "#13=IFCINDEXEDPOLYGONALFACEWITHVOIDS((1,2,3,4),((5,6,7,8)));"
        "#14=IFCINDEXEDCOLOURMAP(#10,0.5,IFCCOLOURRGBLIST(((1.,0.,0.),(0.,1.,0.))),(2,1));");
    assert_near(source->area, 2 + 11, 1e-12);
    assert_color(material_of(source, 0), 0, 1, 0);
    assert_color(material_of(source, 1), 1, 0, 0);
    assert_blend(material_of(source, 1), CLV_BLEND_ALPHA, 0.5, 0);
}

TEST(each_kind_of_solid_has_its_volume)
{
    // That of the 36-gon which stands for a unit circle.
    const double disk = 18 * sin(radians(10));
    const struct {
        const char *records;
        double volume;
    } cases[] = {
        {EXTRUDED("IFCRECTANGLEPROFILEDEF(.AREA.,$,$,4.,3.)"), 24},
        {EXTRUDED("IFCRECTANGLEHOLLOWPROFILEDEF(.AREA.,$,$,4.,3.,1.,$,$)"), 20},
        {EXTRUDED("IFCROUNDEDRECTANGLEPROFILEDEF(.AREA.,$,$,4.,3.,1.)"), 2 * (8 + disk)},
        {EXTRUDED("IFCCIRCLEHOLLOWPROFILEDEF(.AREA.,$,$,2.,1.)"), 6 * disk},
        {EXTRUDED("IFCELLIPSEPROFILEDEF(.AREA.,$,$,2.,3.)"), 12 * disk},
        {EXTRUDED("IFCTRAPEZIUMPROFILEDEF(.AREA.,$,$,4.,2.,3.,1.)"), 18},
        {EXTRUDED("IFCISHAPEPROFILEDEF(.AREA.,$,$,6.,10.,1.,2.,1.)"), 2 * (34 - disk)},
        {EXTRUDED("IFCTSHAPEPROFILEDEF(.AREA.,$,$,10.,6.,1.,2.)"), 40},
        {EXTRUDED("IFCUSHAPEPROFILEDEF(.AREA.,$,$,10.,6.,1.,2.)"), 60},
        {EXTRUDED("IFCZSHAPEPROFILEDEF(.AREA.,$,$,10.,6.,1.,2.)"), 60},
        {EXTRUDED("IFCCSHAPEPROFILEDEF(.AREA.,$,$,10.,6.,1.,3.)"), 48},
        {EXTRUDED("IFCLSHAPEPROFILEDEF(.AREA.,$,$,10.,6.,1.)"), 30},
        {EXTRUDED("IFCDERIVEDPROFILEDEF(.AREA.,$,IFCRECTANGLEPROFILEDEF(.AREA.,$,$,4.,3.),"
                  "IFCCARTESIANTRANSFORMATIONOPERATOR2DNONUNIFORM($,$,$,2.,3.))"),
         144},
        {OUTLINED(
             "IFCINDEXEDPOLYCURVE(IFCCARTESIANPOINTLIST2D(((1.,0.),(0.,1.),(-1.,0.),(0.,-3.))),"
             "(IFCARCINDEX((1,2,3)),IFCLINEINDEX((3,4,1))))"),
         disk + 6},
        {OUTLINED(
             "IFCCOMPOSITECURVE((IFCCOMPOSITECURVESEGMENT($,.T.,IFCTRIMMEDCURVE(IFCCIRCLE($,1.),"
             "(IFCPARAMETERVALUE(90.)),(" XY(
                 1., 0.) "),.F.,$)),IFCCOMPOSITECURVESEGMENT($,.F.,"
                         "IFCPOLYLINE((" XY(0., 1.) "," XY(0., 0.) "," XY(
                             1., 0.) ")))))") "#12=IFCPROJECT($,$,$,$,$,$,$,$,IFCUNITASSIGNMENT(("
                                              "IFCCONVERSIONBASEDUNIT($,"
                                              ".PLANEANGLEUNIT.,'',IFCMEASUREWITHUNIT("
                                              "IFCPLANEANGLEMEASURE(0.0174532925199433),$)))));",
         disk / 2},
        {"#10=IFCREVOLVEDAREASOLID(IFCRECTANGLEPROFILEDEF(.AREA.,$,$,2.,1.),$,"
         "IFCAXIS1PLACEMENT(" XY(-2., 0.) ",#8),6.283185307179586);",
         8 * disk},
        {"#10=IFCSWEPTDISKSOLID(IFCPOLYLINE((" XY(0., 0.) "," XY(5., 0.) "," XY(5., 4.) ")),1.);",
         9 * disk},
        {"#10=IFCCSGSOLID(IFCRIGHTCIRCULARCYLINDER($,3.,1.));", 3 * disk},
        {"#10=IFCMAPPEDITEM(IFCREPRESENTATIONMAP($,IFCSHAPEREPRESENTATION($,$,$,(" BLOCK "))),"
         "IFCCARTESIANTRANSFORMATIONOPERATOR3DNONUNIFORM(IFCDIRECTION((-1.,0.,0.)),#8,$,2.,$,1.,3.)"
         ");",
         48},
        {"#10=IFCBOOLEANCLIPPINGRESULT(.DIFFERENCE.," BLOCK
         ",IFCHALFSPACESOLID(IFCPLANE(" AT("0.,0.,1.5") "),.F.));",
         6},
        {"#10=IFCBOOLEANCLIPPINGRESULT(.DIFFERENCE.," BLOCK
         ",IFCPOLYGONALBOUNDEDHALFSPACE(IFCPLANE(" AT("0.,0.,1.5") "),.T.,$,IFCPOLYLINE((" XY(
             0., 0.) "," XY(2., 0.) "," XY(0., 2.) "))));",
         5},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        g_autoptr(clv_source) source = read_model(cases[i].records);
        require(fabs(signed_volume(source) - cases[i].volume) < 1e-9 &&
                    source->warnings.all.count == 0,
                "case %zu has a volume of %g, not %g", i, signed_volume(source), cases[i].volume);
    }
}

enum {
    SIDE = 6
};

typedef bool voxel_grid[SIDE + 2][SIDE + 2][SIDE + 2];

static void fill(voxel_grid voxels, const uint32_t low[3], const uint32_t high[3], bool is_solid)
{
    for (uint32_t x = low[0]; x < high[0]; x++) {
        for (uint32_t y = low[1]; y < high[1]; y++) {
            for (uint32_t z = low[2]; z < high[2]; z++) {
                voxels[x][y][z] = is_solid;
            }
        }
    }
}

// Whether each edge has another that runs back between the same two corners.
static bool is_closed(const clv_source *source)
{
    g_autoptr(GArray) edges = g_array_new(false, false, sizeof(clv_vec3[2]));
    for (size_t i = 0; i < source->mesh.polygons.count; i++) {
        size_t count = source->mesh.polygons.items[i].corner_count;
        for (size_t k = 0; k < count; k++) {
            clv_vec3 ends[] = {corner_of(source, i, k)->position,
                               corner_of(source, i, ring_next(k, count))->position};
            g_array_append_vals(edges, ends, 1);
        }
    }
    clv_vec3(*all)[2] = (void *)edges->data;
    bool is_matched = true;
    for (size_t i = 0; is_matched && i < edges->len; i++) {
        is_matched = false;
        for (size_t k = 0; k < edges->len; k++) {
            is_matched |= vec3_equal(all[i][0], all[k][1]) && vec3_equal(all[i][1], all[k][0]);
        }
    }
    return is_matched;
}

// On a coarse grid, openings often share planes with the wall and with each other.
TEST(openings_take_away_what_counting_voxels_does)
{
    uint64_t seed = 1;
    for (int round = 0; round < 200; round++) {
        voxel_grid voxels = {{{0}}};
        fill(voxels, (uint32_t[]){1, 1, 1}, (uint32_t[]){SIDE + 1, SIDE + 1, SIDE + 1}, true);
        g_autoptr(GString) records = g_string_new("#10=IFCBLOCK(" AT("1.,1.,1.") ",6.,6.,6.);");
        for (int i = 0; i <= round % 5; i++) {
            uint32_t low[3], high[3];
            for (int k = 0; k < 3; k++) {
                low[k] = random_below(&seed, SIDE);
                high[k] = low[k] + 1 + random_below(&seed, k == 0 ? 2 : SIDE + 2 - low[k]);
            }
            fill(voxels, low, high, false);
            g_string_append_printf(
                records,
                "#%d=IFCRELVOIDSELEMENT($,$,$,$,#1,IFCOPENINGELEMENT($,$,$,$,$,IFCLOCALPLACEMENT(#"
                "2," AT("%u,%u,%u") "),IFCPRODUCTDEFINITIONSHAPE($,$,(IFCSHAPEREPRESENTATION($,'"
                                    "Body',$,"
                                    "(IFCBLOCK($,%u,%u,%u)))))));",
                20 + i, low[0], low[1], low[2], high[0] - low[0], high[1] - low[1],
                high[2] - low[2]);
        }
        double volume = 0, area = 0;
        for (int i = 0; i < (SIDE + 1) * (SIDE + 1) * (SIDE + 1); i++) {
            int x = i % (SIDE + 1), y = i / (SIDE + 1) % (SIDE + 1),
                z = i / (SIDE + 1) / (SIDE + 1);
            bool at = voxels[x][y][z];
            volume += at;
            area += (at != voxels[x + 1][y][z]) + (at != voxels[x][y + 1][z]) +
                    (at != voxels[x][y][z + 1]);
        }
        g_autoptr(clv_source) source = read_path(model_at("500000.,5400000.,0.", records->str));
        assert_near(signed_volume(source), volume, 1e-6);
        assert_near(source->area, area, 1e-6);
        assert_true(is_closed(source));
    }
}

TEST(a_face_keeps_all_of_many_holes)
{
    uint64_t seed = 2;
    for (int round = 0; round < 40; round++) {
        g_autoptr(GString) records = g_string_new(
            "#10=IFCEXTRUDEDAREASOLID(IFCARBITRARYPROFILEDEFWITHVOIDS(.AREA.,$,IFCPOLYLINE((" XY(
                0., 0.) "," XY(16., 0.) "," XY(16., 16.) "," XY(0., 16.) ")),(IFCPOLYLINE(())");
        double area = 256, rim = 64;
        for (int i = 0; i < 25; i++) {
            int x = 1 + i % 5 * 3, y = 1 + i / 5 * 3, side = (int)random_below(&seed, 3);
            area -= side * side;
            rim += 4 * side;
            g_string_append_printf(
                records,
                ",IFCINDEXEDPOLYCURVE(IFCCARTESIANPOINTLIST2D(((%d,%d),(%d,%d),(%d,%d),(%d,%d))))",
                x, y, x + side, y, x + side, y + side, x, y + side);
        }
        g_autoptr(clv_source) source = read_model(g_string_append(records, ")),$,#7,1.);")->str);
        assert_near(source->area, 2 * area + rim, 1e-9);
        assert_near(signed_volume(source), area, 1e-9);
    }
}

#define STYLE(rgb, rest)                                                                           \
    "(IFCSURFACESTYLE('s',.BOTH.,(IFCSURFACESTYLERENDERING(IFCCOLOURRGB($," rgb ")," rest "))))"

TEST(an_items_style_comes_before_its_products_material)
{
#define OF_MATERIAL                                                                                \
    "#10=" BLOCK ";#11=IFCMATERIAL('m');"                                                          \
    "#12=IFCRELASSOCIATESMATERIAL($,$,$,$,(#1),IFCMATERIALLAYERSETUSAGE(IFCMATERIALLAYERSET(("     \
    "IFCMATERIALLAYER(#11,1.)))));#13=IFCMATERIALDEFINITIONREPRESENTATION($,$,("                   \
    "IFCSTYLEDREPRESENTATION($,$,$,(IFCSTYLEDITEM($," STYLE("0.,0.,1.", "$") ")))),#11);"
    g_autoptr(clv_source) plain = read_model(OF_MATERIAL);
    assert_color(material_of(plain, 0), 0, 0, 1);
    g_autoptr(clv_source) styled =
        read_model(OF_MATERIAL "#14=IFCSTYLEDITEM(#10,(IFCPRESENTATIONSTYLEASSIGNMENT(" STYLE(
            "1.,0.5,0.", "0.75,IFCNORMALISEDRATIOMEASURE(0.8)") ")));");
    assert_color(material_of(styled, 0), 0.8, 0.4, 0);
    assert_blend(material_of(styled, 0), CLV_BLEND_ALPHA, 0.25, 0);
}

TEST(what_is_not_supported_or_is_damaged_is_named)
{
    g_autoptr(clv_source) source = read_model("#10=IFCBOOLEANRESULT(.UNION.," BLOCK
                                              ",IFCADVANCEDBREP(#99));\n#11=IFCWALL(,);");
    assert_near(signed_volume(source), 8, 1e-12);
    assert_warning(source, 0, WARNING_BAD_GEOMETRY, "line 10: left out an entity that is damaged");
    assert_warning(source, 1, WARNING_BAD_GEOMETRY, "#99");
    assert_warning(source, 2, WARNING_BAD_GEOMETRY, "IFCADVANCEDBREP, which is not supported (1)");
    assert_refused(model_at("0.", "#10=IFCSPHERE($,1.);"), CLV_ERROR_FORMAT, "IFCSPHERE");
    assert_refused(scratch_text("xml.ifc", "<?xml?>"), CLV_ERROR_FORMAT, "ISO-10303-21");
}

TEST(shapes_without_end_are_refused)
{
    assert_refused(model_at("0.", "#10=IFCMAPPEDITEM(IFCREPRESENTATIONMAP($,#6),$);"),
                   CLV_ERROR_LIMIT, "256 deep");
    g_autoptr(GString) records = g_string_new("#50=IFCPOLYLINE((#5,#5,#5,#5,#5,#5,#5,#5));");
    for (int i = 20; i < 50; i++) {
        g_string_append_printf(
            records, "#%d=IFCCOMPOSITECURVE((#%d,#%d));#%d=IFCCOMPOSITECURVESEGMENT($,$,#%d);", i,
            100 + i, 100 + i, 100 + i, i + 1);
    }
    assert_refused(model_at("0.", g_string_append(records, OUTLINED("#20"))->str), CLV_ERROR_LIMIT,
                   "10000000 steps");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_triangulated_face_set_keeps_survey_coordinates_and_its_name),
        cmocka_unit_test(a_polygonal_face_set_has_holes_colours_and_numbered_points),
        cmocka_unit_test(each_kind_of_solid_has_its_volume),
        cmocka_unit_test(openings_take_away_what_counting_voxels_does),
        cmocka_unit_test(a_face_keeps_all_of_many_holes),
        cmocka_unit_test(an_items_style_comes_before_its_products_material),
        cmocka_unit_test(what_is_not_supported_or_is_damaged_is_named),
        cmocka_unit_test(shapes_without_end_are_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
