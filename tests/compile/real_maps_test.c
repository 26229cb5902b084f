// Real maps beside what qbsp 2.0 (ericw-tools alpha 11, -noclip -subdivide 0) makes of them.
#include "compile/brushes/csg.h"
#include "document/document.h"
#include "support/brushwork.h"
#include "support/check.h"
#include "support/files.h"
#include "support/scenes.h"

#include <glib.h>

static document open_map(const char *folder, const char *name)
{
    const char *path = corpus_path_of("quake-map/%s/%s.map", folder, name);
    document opened;
    require_ok(document_open(&opened, path, &(read_options){0}, &error) &&
               document_need_surfaces(&opened, NULL, &error) &&
               document_need_tree(&opened, NULL, &error) &&
               clv_tree_validate(opened.level.tree, &error) &&
               clv_cells_validate(opened.level.cells, &error));
    return opened;
}

static void check_solids_against_brushes(const document *opened)
{
    const brush_set *set = &opened->level.scene->source->brushwork;
    uint64_t seed = 1;
    for (size_t i = 0; i < set->brushes.count; i += 1 + set->brushes.count / 300) {
        clv_vec3 point =
            vec3_add(box_centre(set->brushes.items[i].bounds), random_point(&seed, 24));
        bool surely = false, maybe = false;
        for (const brush *each = set->brushes.items; each < set->brushes.items + set->brushes.count;
             each++) {
            bool fills = each->model == WORLD_MODEL && each->role < BRUSH_ILLUSION &&
                         each->contents >= CLV_CONTENTS_SKY;
            surely |= fills && brush_contains(set, each, point, -0.1);
            maybe |= fills && brush_contains(set, each, point, 0.1);
        }
        clv_contents found = clv_cells_locate(opened->level.cells, point).contents;
        assert_in_range(found == CLV_CONTENTS_SOLID || found == CLV_CONTENTS_SKY, surely, maybe);
    }
}

TEST(librequake_is_sealed_with_no_more_faces_and_cells_than_qbsp)
{
    const struct {
        const char *name;
        size_t faces, leaves; // 0 where there is no figure
    } maps[] = {{"dm/lqdm8", 3462, 1041}, {"dm/lqdm3", 3371, 844},  {"e1/lq_e1m7", 6285, 1995},
                {"e2/e2m2", 9457, 1927},  {"e4/e4m4", 21743, 6180}, {"dm/lqdm2", 0, 0},
                {"e1/e1m4", 0, 0},        {"misc/old-start", 0, 0}, {"misc/slope", 0, 0},
                {"misc/start", 0, 0}};
    for (size_t i = 0; i < COUNT_OF(maps); i++) {
        document opened = open_map("librequake/lq1/maps/src", maps[i].name);
        require(!opened.level.cells->leak.entity, "%s leaks", maps[i].name);
        size_t open_cells = 0;
        for (size_t k = 0; k < clv_cells_count(opened.level.cells); k++) {
            open_cells += contents_are_open(clv_cells_cell(opened.level.cells, k).contents);
        }
        assert_true(maps[i].faces == 0 ||
                    clv_tree_fragment_count(opened.level.tree) <= 1.1 * maps[i].faces);
        assert_true(maps[i].leaves == 0 || open_cells <= 1.1 * maps[i].leaves);
        check_solids_against_brushes(&opened);
        document_close(&opened);
    }
}

TEST(the_compiler_test_maps_leak_where_qbsp_says)
{
    enum {
        LEAKING = 4
    };
    const char *names[] = {"q1_csg_solid_eats_water",
                           "q1_cube",
                           "q1_detail_non_sealing",
                           "q2_leaked",
                           "hl_liquids",
                           "q1_bmodel_liquid",
                           "q1_detail_fence",
                           "q1_detail_touching_water",
                           "q1_sky_window",
                           "q2_areaportal",
                           "q2_detail",
                           "q2_detail_leak_test",
                           "q2_light_origin_brush_shadow",
                           "q2_light_translucency",
                           "q2_liquids",
                           "qbsp_func_detail",
                           "qbsp_origin",
                           "qbsp_simple_sealed",
                           "qbsp_simple_sealed_rotated",
                           "qbsp_tjunc_many_sided_face",
                           "qbspfeatures"};
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        document opened = open_map("ericw-tools", names[i]);
        require((opened.level.cells->leak.entity != NULL) == (i < LEAKING), "%s", names[i]);
        check_solids_against_brushes(&opened);
        document_close(&opened);
    }
}

static bool has_corner(const brush_set *set, const brush *solid, clv_vec3 point)
{
    return brush_contains(set, solid, point, 1e-6) && !brush_contains(set, solid, point, -1e-6);
}

// qbsp finds a leak here. The ground is tetrahedra that meet only along their edges, but each has a
// face whose every edge is shared with another brush, so together they leave no gap.
TEST(a_ground_that_meets_only_along_edges_is_sealed)
{
    document opened = open_map("ericw-tools", "q1_mountain");
    const brush_set *set = &opened.level.scene->source->brushwork;
    const brush *first = set->brushes.items, *end = first + set->brushes.count;
    size_t shared_rims = 0, grounds = 0;
    for (const brush *solid = first; solid < end; solid++) {
        for (uint32_t i = 0; solid->contents == CLV_CONTENTS_SOLID && i < solid->side_count; i++) {
            winding side = brush_side_winding(set, &set->sides.items[solid->first_side + i]);
            size_t shared = 0;
            for (size_t k = 0; k < side.count; k++) {
                const brush *other = first;
                while (other < end &&
                       (other == solid || !has_corner(set, other, side.points[k]) ||
                        !has_corner(set, other, side.points[ring_next(k, side.count)]))) {
                    other++;
                }
                shared += other < end;
            }
            shared_rims += shared == side.count;
        }
        grounds += solid->contents == CLV_CONTENTS_SOLID;
    }
    assert_int_equal(shared_rims, grounds);
    assert_null(opened.level.cells->leak.entity);
    document_close(&opened);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(librequake_is_sealed_with_no_more_faces_and_cells_than_qbsp),
        cmocka_unit_test(the_compiler_test_maps_leak_where_qbsp_says),
        cmocka_unit_test(a_ground_that_meets_only_along_edges_is_sealed),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
