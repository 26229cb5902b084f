// Terrain's queries against every triangle in turn, and its patches against the rules of a mesh.
#include "base/hash.h"
#include "collide/terrain.h"
#include "support/brute_force.h"
#include "support/check.h"
#include "support/landscapes.h"
#include "support/scenes.h"
#include "view/clearance.h"
#include "view/terrain_lod.h"

#include <glib.h>

static clv_scene *hills(uint32_t rows, uint32_t columns, uint32_t voids_every)
{
    clv_scene *scene = new_scene();
    add_hills(scene, rows, columns, voids_every);
    return finished(scene);
}

// From the manual's rules alone. False for a hole.
static bool triangle_numbered(const terrain *ground, uint32_t number, clv_vec3 corners[3])
{
    uint32_t row = number / 2 / ground->columns, column = number / 2 % ground->columns;
    clv_vec3 nodes[4];
    for (uint32_t i = 0; i < 4; i++) {
        uint32_t r = row + i / 2, c = column + i % 2;
        nodes[i] = (clv_vec3){-2 + 4.0 * c / ground->columns, 1.5 - 3.0 * r / ground->rows,
                              0.3 * ground->heights[r * (ground->columns + 1) + c]};
    }
    corners[0] = nodes[0];
    corners[1] = nodes[number % 2 ? 3 : 2];
    corners[2] = nodes[number % 2 ? 1 : 3];
    return !isnan(nodes[0].z + nodes[1].z + nodes[2].z + nodes[3].z);
}

static double first_meeting(const terrain *ground, clv_vec3 start, clv_vec3 direction,
                            uint32_t *met)
{
    double first = HUGE_VAL;
    *met = NO_INDEX;
    for (uint32_t i = 0; i < 2 * ground->rows * ground->columns; i++) {
        clv_vec3 corners[3];
        double along = triangle_numbered(ground, i, corners)
                           ? line_meets_polygon(start, direction, (winding){corners, 3}, 0)
                           : NAN;
        if (along >= 0 && along <= 1 && along < first) {
            first = along;
            *met = i;
        }
    }
    return first;
}

static clv_vec3 somewhere(uint64_t *seed)
{
    clv_vec3 point = random_point(seed, 2.6);
    return (clv_vec3){point.x, point.y, point.z / 4};
}

TEST(a_point_is_solid_if_a_tile_is_above_it)
{
    clv_scene *scene = hills(21, 37, 30);
    uint64_t seed = 1;
    int solid = 0;
    for (int i = 0; i < 1000; i++) {
        clv_vec3 point = somewhere(&seed);
        uint32_t above;
        first_meeting(scene->source->terrains.items, point, (clv_vec3){0, 0, 9}, &above);
        assert_int_equal(terrain_contains(scene->source->terrains.items, point), above != NO_INDEX);
        solid += above != NO_INDEX;
    }
    assert_in_range(solid, 100, 900);
    clv_scene_destroy(scene);
}

TEST(a_trace_finds_the_first_triangle_and_nothing_lies_within_the_clearance)
{
    clv_scene *scene = hills(21, 37, 30);
    uint64_t seed = 2;
    int hits = 0;
    for (int i = 0; i < 1000; i++) {
        clv_vec3 start = somewhere(&seed), end = somewhere(&seed), way = vec3_sub(end, start);
        uint32_t expected;
        double fraction = first_meeting(scene->source->terrains.items, start, way, &expected);
        contact first = NO_CONTACT;
        assert_int_equal(terrain_trace(scene->source->terrains.items, start, end, 1e-9, &first),
                         expected);
        if (expected != NO_INDEX) {
            assert_near(first.fraction, fraction, 1e-9);
            assert_true(vec3_dot(first.normal, way) < 0);
            assert_true(terrain_clearance(scene->source->terrains.items, start) <=
                        fraction * vec3_length(way));
            hits++;
        }
    }
    assert_in_range(hits, 200, 900);
    clv_scene_destroy(scene);
}

TEST(a_trace_through_a_node_or_an_edge_never_slips_through)
{
    clv_scene *scene = hills(16, 16, 0);
    for (int i = 0; i < 33 * 33; i++) {
        int row = i / 33, column = i % 33;
        clv_vec3 top = {-2 + column / 8.0, 1.5 - 3 * row / 32.0, 1}, bottom = {top.x, top.y, -1};
        contact first = NO_CONTACT;
        terrain_trace(scene->source->terrains.items, top, bottom, scene->tolerance, &first);
        assert_near(1 - 2 * first.fraction, terrain_surface_at(scene->source->terrains.items, top),
                    1e-9);
    }
    clv_scene_destroy(scene);
}

static contact sweep_every_triangle(const clv_scene *scene, const moving_box *box)
{
    contact first = NO_CONTACT;
    for (uint32_t i = 0;
         i < 2 * scene->source->terrains.items->rows * scene->source->terrains.items->columns;
         i++) {
        clv_vec3 corners[3];
        winding face = {corners, 3};
        if (triangle_numbered(scene->source->terrains.items, i, corners)) {
            box_meets_polygon(box, face, polygon_plane(face), scene->tolerance, &first);
            // Every edge has a curtain. Those inside the ground are never met first.
            for (size_t k = 0; k < 3; k++) {
                clv_vec3 a = corners[k], b = corners[ring_next(k, 3)];
                winding curtain = {(clv_vec3[]){b, a, {a.x, a.y, -9}, {b.x, b.y, -9}}, 4};
                box_meets_polygon(box, curtain, polygon_plane(curtain), scene->tolerance, &first);
            }
        }
    }
    return first;
}

TEST(a_sweep_stops_where_the_first_triangle_stops_it_and_is_stuck_underground)
{
    clv_scene *scene = hills(21, 37, 60);
    uint64_t seed = 3;
    int stopped = 0, stuck = 0;
    for (int i = 0; i < 600; i++) {
        moving_box box = {.half_size = vec3_abs(random_point(&seed, 0.15))};
        box.start = somewhere(&seed);
        box.end = somewhere(&seed);
        contact first = NO_CONTACT;
        terrain_sweep(scene->source->terrains.items, &box, scene->tolerance, &first);
        double expected = terrain_contains(scene->source->terrains.items, box.start)
                              ? -1
                              : sweep_every_triangle(scene, &box).fraction;
        assert_near(lesser(first.fraction, 2), lesser(expected, 2), 1e-9);
        assert_true(expected < 0 ||
                    !terrain_contains(scene->source->terrains.items,
                                      vec3_lerp(box.start, box.end, lesser(first.fraction, 1))));
        stopped += expected > 0 && expected <= 1;
        stuck += expected < 0;
    }
    assert_true(stopped > 100 && stuck > 100);
    clv_scene_destroy(scene);
}

typedef struct mesh_tally {
    GHashTable *open_edges; // directed, and not yet met the other way
    double doubled_area;    // from above, in tiles
    size_t triangles;
} mesh_tally;

static void tally_patch(const terrain *ground, const terrain_patch *patch, const clv_view *view,
                        mesh_tally *tally)
{
    float heights[PATCH_NODES];
    uint32_t corners[PATCH_CORNERS];
    terrain_patch_heights(ground, patch, heights);
    size_t count = terrain_patch_triangles(ground, patch, heights, view, corners);
    for (size_t i = 0; i < count; i += 3) {
        int64_t rows[3], columns[3];
        for (size_t k = 0; k < 3; k++) {
            rows[k] = patch_row(ground, patch, corners[i + k] / (patch->columns + 1));
            columns[k] = patch_column(ground, patch, corners[i + k] % (patch->columns + 1));
        }
        int64_t area = (rows[1] - rows[0]) * (columns[2] - columns[0]) -
                       (columns[1] - columns[0]) * (rows[2] - rows[0]);
        assert_true(area > 0);
        tally->doubled_area += (double)area;
        tally->triangles++;
        for (size_t k = 0; k < 3; k++) {
            size_t next = (k + 1) % 3;
            int64_t from = rows[k] << 16 | columns[k], to = rows[next] << 16 | columns[next];
            int64_t forward = from << 32 | to, backward = to << 32 | from;
            bool on_rim = (rows[k] == rows[next] && rows[k] % ground->rows == 0) ||
                          (columns[k] == columns[next] && columns[k] % ground->columns == 0);
            if (!on_rim && !g_hash_table_remove(tally->open_edges, &backward)) {
                g_hash_table_add(tally->open_edges, g_memdup2(&forward, sizeof forward));
            }
        }
    }
}

TEST(patches_of_every_level_join_edge_to_edge_and_cover_the_terrain_once)
{
    const uint32_t sizes[][2] = {{512, 512}, {611, 777}, {385, 1025}, {1, 700}};
    uint64_t seed = 4;
    for (size_t round = 0; round < 2 * COUNT_OF(sizes); round++) {
        uint32_t rows = sizes[round / 2][0], columns = sizes[round / 2][1];
        clv_scene *scene = hills(rows, columns, 0);
        terrain_view seen = {.view.eye = somewhere(&seed), .largest_quad = 0.05};
        patch_array patches = {0};
        assert_true(terrain_select_patches(scene->source, &seen, &patches));
        mesh_tally tally = {g_hash_table_new_full(g_int64_hash, g_int64_equal, g_free, NULL), 0, 0};
        for (size_t i = 0; i < patches.count; i++) {
            tally_patch(scene->source->terrains.items, &patches.items[i], &seen.view, &tally);
        }
        assert_int_equal(g_hash_table_size(tally.open_edges), 0);
        assert_near(tally.doubled_area, 2.0 * rows * columns, 0);
        assert_true(rows == 1 || tally.triangles < (size_t)rows * columns);
        g_hash_table_destroy(tally.open_edges);
        ARRAY_FREE(patches);
        clv_scene_destroy(scene);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_point_is_solid_if_a_tile_is_above_it),
        cmocka_unit_test(a_trace_finds_the_first_triangle_and_nothing_lies_within_the_clearance),
        cmocka_unit_test(a_trace_through_a_node_or_an_edge_never_slips_through),
        cmocka_unit_test(a_sweep_stops_where_the_first_triangle_stops_it_and_is_stuck_underground),
        cmocka_unit_test(patches_of_every_level_join_edge_to_edge_and_cover_the_terrain_once),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
