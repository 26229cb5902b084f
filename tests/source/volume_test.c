// Marching cubes against formulas, and against the rules of a closed surface.
#include "base/hash.h"
#include "source/marching_cubes.h"
#include "support/check.h"
#include "support/scenes.h"

#include <glib.h>

// Requires that each edge is gone along once in each direction, and returns the volume inside.
static double closed_volume(cube_mesher *mesher, const volume *field)
{
    assert_true(cube_mesher_run(mesher, field));
    const uint32_t *corners = mesher->triangles.items;
    size_t count = mesher->vertices.count;
    g_autoptr(GHashTable) edges = g_hash_table_new(g_int64_hash, g_int64_equal);
    g_autofree uint64_t *keys = g_new(uint64_t, mesher->triangles.count);
    double sum = 0;
    for (size_t i = 0; i < mesher->triangles.count; i++) {
        keys[i] = corners[i] * count + corners[i - i % 3 + (i + 1) % 3];
        assert_true(g_hash_table_add(edges, &keys[i]));
        if (i % 3 == 0) {
            const vertex *all = mesher->vertices.items;
            sum += vec3_dot(all[corners[i]].position,
                            vec3_cross(all[corners[i + 1]].position, all[corners[i + 2]].position));
        }
    }
    for (size_t i = 0; i < mesher->triangles.count; i++) {
        uint64_t back = keys[i] % count * count + keys[i] / count;
        assert_true(g_hash_table_contains(edges, &back));
    }
    return sum / 6;
}

static double depth_in_ball(const void *radius, clv_vec3 point)
{
    return *(const double *)radius - vec3_length(point);
}

TEST(a_sphere_is_closed_and_has_its_volume_and_normals)
{
    cube_mesher mesher = {0};
    volume field = {0};
    assert_true(volume_sample(&field, grid_over((clv_box){{-1, -1, -1}, {1, 1, 1}}, 32),
                              depth_in_ball, &(double){1}));
    double share = closed_volume(&mesher, &field) / (4 * PI / 3);
    print_message("# %.3f%% off\n", 100 * (share - 1));
    assert_near(share, 1, 0.01);
    for (size_t i = 0; i < mesher.vertices.count; i++) {
        const vertex *at = &mesher.vertices.items[i];
        assert_near(vec3_distance(vec3_from_floats(at->normal), at->position), 0, 0.01);
    }
    cube_mesher_free(&mesher);
    ARRAY_FREE(field.values);
}

// -1, 0 or 1, so that every case comes up, with samples on the surface too.
static double noise_in_box(const void *seed, clv_vec3 point)
{
    uint64_t hash =
        hash_double(hash_double(hash_double(*(const uint64_t *)seed, point.x), point.y), point.z);
    return box_distance((clv_box){{1, 1, 1}, {22, 22, 22}}, point) > 0
               ? -1
               : lesser((double)(hash >> 20 & 3) - 1, 1);
}

TEST(noise_gives_a_closed_surface)
{
    cube_mesher mesher = {0};
    volume field = {0};
    for (uint64_t seed = 1; seed <= 3; seed++) {
        assert_true(volume_sample(&field, (sample_grid){.step = 1, .counts = {24, 24, 24}},
                                  noise_in_box, &seed));
        assert_true(closed_volume(&mesher, &field) > 22 * 22 * 22 / 4.0);
    }
    cube_mesher_free(&mesher);
    ARRAY_FREE(field.values);
}

TEST(metaballs_that_meet_add_their_charges)
{
    metaballs blob = {
        .count = 2, .balls = {{.charge = 3}, {{1, 0, 0}, 5, {{-1, 0, 0}, 2}}}, .threshold = 2};
    metaballs_fit_grid(&blob, 48);
    cube_mesher mesher = {0};
    volume field = {0};
    assert_true(volume_of_metaballs(&field, &blob, 2));
    assert_near(closed_volume(&mesher, &field) / (4 * PI / 3 * 8), 1, 0.01);
    cube_mesher_free(&mesher);
    ARRAY_FREE(field.values);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_sphere_is_closed_and_has_its_volume_and_normals),
        cmocka_unit_test(noise_gives_a_closed_surface),
        cmocka_unit_test(metaballs_that_meet_add_their_charges),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
