// Clip brushes that are recovered from a compiled level's hull.
#include "document/document.h"
#include "formats/quake/bsp/leaves.h"
#include "geometry/minkowski.h"
#include "read/bsp_builder.h"
#include "support/scenes.h"

#include <cleave/trace.h>

static document opened_at(const char *path)
{
    document opened;
    require_ok(document_open(&opened, path, &(read_options){0}, &error) &&
               document_need_tree(&opened, NULL, &error) &&
               document_need_cells(&opened, NULL, &error));
    return opened;
}

static clv_hit sweep(const document *in, clv_vec3 half_size, clv_vec3 start, clv_vec3 end)
{
    return clv_tree_sweep(in->level.tree, in->level.cells, half_size, start, end);
}

TEST(a_clip_brush_stops_boxes_of_any_size_at_its_own_face_and_no_trace)
{
    const floor_level levels[] = {
        {.version = 29}, {.version = 30}, {.wide_mark = "BSP2"}, {.wide_mark = "2PSB"}};
    const clv_vec3 start = {0, 32, 50}, end = {100, 32, 50};
    for (size_t i = 0; i < COUNT_OF(levels); i++) {
        floor_level level = levels[i];
        level.clip_from_x = 48;
        document opened = opened_at(scratch_floor("a.bsp", level));
        for (int half = 1; half <= 32; half *= 2) {
            clv_hit hit = sweep(&opened, (clv_vec3){half, half, half}, start, end);
            assert_near(hit.point.x, 48 - half, 0.01);
            assert_near_point(hit.normal, -1, 0, 0, 1e-9);
        }
        assert_false(clv_tree_trace(opened.level.tree, start, end).hit);
        assert_int_equal(clv_cells_locate(opened.level.cells, end).contents, CLV_CONTENTS_EMPTY);
        document_close(&opened);
    }
}

// As the game descends hull 1, from the file's bytes.
static bool hull_is_solid(bsp_file *file, clv_vec3 origin)
{
    int32_t at = (int32_t)bsp_model_at(file, 0).hull_roots[0];
    while (at >= 0) {
        const uint8_t *node = bsp_record(file, LUMP_CLIP_NODES, (uint32_t)at);
        bool is_behind = plane_distance(bsp_plane(file, u32_at(node)), origin) < 0;
        at = (int16_t)u16_at(node + (is_behind ? 6 : 4));
    }
    return at == -2;
}

TEST(the_player_is_stuck_where_the_games_hull_is_solid)
{
    const char *path = corpus_path("quake-bsp/librequake/lqdm3.bsp");
    document opened = opened_at(path);
    g_autoptr(GMappedFile) mapped = g_mapped_file_new(path, false, NULL);
    g_autoptr(GBytes) bytes = g_mapped_file_get_bytes(mapped);
    bsp_file file;
    require_ok(bsp_open(&file, span_of(bytes), &error));
    clv_box bounds = opened.level.scene->bounds;
    uint64_t seed = 1;
    size_t solid = 0, open = 0;
    while (solid + open < 4000) {
        clv_vec3 centre = vec3_add(box_centre(bounds), random_point(&seed, box_radius(bounds)));
        if (bsp_contents_at(&file, centre) >= CLV_CONTENTS_SKY) {
            continue;
        }
        // Within a unit of the hull's surface, either answer will do. Doors are in no world's hull.
        bool is_solid = hull_is_solid(&file, vec3_sub(centre, (clv_vec3){0, 0, 4}));
        double slack = is_solid ? 1 : -1;
        clv_hit hit =
            sweep(&opened, (clv_vec3){16 + slack, 16 + slack, 28 + slack}, centre, centre);
        const geometry_range *world = &opened.source->parts.items[0].range;
        bool is_door =
            hit.polygon >= world->polygon_count && hit.polygon < opened.source->mesh.polygons.count;
        require(hit.stuck == is_solid || is_door, "at %g %g %g the hull is %s", centre.x, centre.y,
                centre.z, is_solid ? "solid" : "open");
        *(is_solid ? &solid : &open) += 1;
    }
    assert_true(solid > 500 && open > 500);
    document_close(&opened);
}

// A point is in the sum if the box, reflected and placed there, overlaps the shape.
TEST(a_grown_solid_holds_just_the_points_from_which_the_box_reaches_it)
{
    const clv_box by = {{-0.3, -0.2, -0.1}, {0.1, 0.2, 0.4}};
    uint64_t seed = 2;
    size_t inside = 0;
    for (int round = 0; round < 50; round++) {
        polyhedron shape = {0}, overlap = {0}, spare = {0};
        clv_plane own[12];
        const clv_box cube = {{-1, -1, -1}, {1, 1, 1}};
        assert_true(polyhedron_from_box(&shape, cube, 1));
        for (uint32_t i = 0; i < COUNT_OF(own); i++) {
            own[i] = i < 6 ? box_side_plane(cube, i)
                           : (clv_plane){vec3_normalize(random_point(&seed, 1)), 0.3};
            assert_true(polyhedron_trim(&shape, own[i], i, 1e-12, &spare));
        }
        plane_array planes = {0};
        for (size_t i = 0; i < shape.faces.count; i++) {
            assert_true(ARRAY_PUSH(planes, own[shape.faces.items[i].label]));
        }
        assert_true(minkowski_grow(&planes, 0, &shape, by, 1e-9));
        for (int probe = 0; probe < 200; probe++) {
            clv_vec3 point = random_point(&seed, 1.3);
            assert_true(polyhedron_from_box(
                &overlap, (clv_box){vec3_sub(point, by.max), vec3_sub(point, by.min)}, 0));
            for (size_t i = 0; i < COUNT_OF(own) && overlap.faces.count > 0; i++) {
                assert_true(polyhedron_trim(&overlap, own[i], 0, 1e-12, &spare));
            }
            bool is_inside = true;
            for (size_t i = 0; i < planes.count; i++) {
                is_inside &= plane_distance(planes.items[i], point) < 0;
            }
            assert_int_equal(is_inside, overlap.faces.count > 0);
            inside += is_inside;
        }
        ARRAY_FREE(planes);
        polyhedron_free(&shape);
        polyhedron_free(&overlap);
        polyhedron_free(&spare);
    }
    assert_in_range(inside, 1000, 9000);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_clip_brush_stops_boxes_of_any_size_at_its_own_face_and_no_trace),
        cmocka_unit_test(the_player_is_stuck_where_the_games_hull_is_solid),
        cmocka_unit_test(a_grown_solid_holds_just_the_points_from_which_the_box_reaches_it),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
