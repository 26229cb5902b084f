// The lists of a clv_drawer, against rays cast at its triangles.
#include "base/hash.h"
#include "level/level.h"
#include "library/made.h"
#include "support/brute_force.h"
#include "support/check.h"
#include "support/files.h"
#include "support/samples.h"
#include "support/scenes.h"

#include <cleave/io.h>

static const clv_vertex *vertex_of(const clv_drawer *drawer, const clv_frame *frame, uint32_t index)
{
    const clv_assets *assets = clv_drawer_assets(drawer);
    assert_true(index < assets->vertex_count + frame->vertex_count);
    return index < assets->vertex_count ? &assets->vertices[index]
                                        : &frame->vertices[index - assets->vertex_count];
}

// The depths at which the ray meets the list's triangles, in the list's order. Its batches must
// cover it.
static GArray *depths_along(const clv_drawer *drawer, const clv_frame *frame, clv_draw_list list,
                            clv_vec3 eye, clv_vec3 way)
{
    GArray *depths = g_array_new(FALSE, FALSE, sizeof(double));
    uint32_t at = 0;
    for (const clv_batch *batch = list.batches; at < list.indices.count; batch++) {
        assert_true(batch < list.batches + list.batch_count && batch->first == at);
        for (; at < batch->first + batch->count; at += 3) {
            clv_vec3 corners[3];
            for (uint32_t k = 0; k < 3; k++) {
                const clv_vertex *corner = vertex_of(drawer, frame, list.indices.items[at + k]);
                assert_int_equal(corner->material, batch->material);
                corners[k] = vec3_from_floats(corner->position);
            }
            double depth = line_meets_polygon(eye, way, (winding){corners, 3}, 0);
            if (depth > 0) {
                g_array_append_val(depths, depth);
            }
        }
    }
    return depths;
}

static double least_of(const GArray *depths)
{
    double least = HUGE_VAL;
    for (guint i = 0; i < depths->len; i++) {
        least = lesser(least, g_array_index(depths, double, i));
    }
    return least;
}

static const clv_frame *frame_of(clv_drawer *drawer, clv_frame_options options)
{
    const clv_frame *frame;
    options.size = sizeof options;
    options.width = options.height = 256;
    require_ok(frame = clv_drawer_frame(drawer, &options, &error));
    return frame;
}

TEST(glass_is_back_to_front_with_the_callers_objects_in_it)
{
    clv_level *level = clv_level_open(source_path("data/links.obj"), NULL, NULL);
    clv_source *cube = made_cube(NULL, NULL);
    clv_drawer_options options = {
        sizeof options, .objects = (const clv_source *[]){cube, cube, cube}, .object_count = 3};
    clv_drawer *drawer = clv_drawer_create(level, &options, NULL),
               *bare = clv_drawer_create(level, NULL, NULL);
    uint64_t seed = 9;
    size_t layers = 0;
    for (int i = 0; i < 20; i++) {
        clv_transform places[] = {
            transform_rotation(random_direction(&seed), i), transform_identity(), {.x.x = 0}};
        places[0].origin = random_point(&seed, 1);
        places[1].origin = random_point(&seed, 1);
        clv_frame_options seen = {.camera.eye = vec3_scale(random_direction(&seed), 9),
                                  .places = places};
        const clv_frame *frame = frame_of(drawer, seen), *without = frame_of(bare, seen);
        for (int k = 0; k < 10; k++) {
            // Through the middle of one cube, so that the ray has two layers more, or four.
            clv_vec3 eye = seen.camera.eye,
                     way = vec3_sub(vec3_add(places[k % 2].origin, random_point(&seed, 0.4)), eye);
            g_autoptr(GArray) depths = depths_along(drawer, frame, frame->transparent, eye, way);
            g_autoptr(GArray) fewer = depths_along(bare, without, without->transparent, eye, way);
            assert_true(depths->len == fewer->len + 2 || depths->len == fewer->len + 4);
            for (guint n = 1; n < depths->len; n++, layers++) {
                assert_true(g_array_index(depths, double, n) <=
                            g_array_index(depths, double, n - 1) + 1e-5);
            }
        }
    }
    assert_true(layers > 400);
    clv_drawer_destroy(bare);
    clv_drawer_destroy(drawer);
    clv_source_destroy(cube);
    clv_level_destroy(level);
}

// What a trace from the start meets first must be in one of the lists, within the frame's depths.
static void require_visible_surfaces(const char *path)
{
    clv_level *level = clv_level_open(path, NULL, NULL);
    clv_drawer *drawer = clv_drawer_create(level, NULL, NULL);
    clv_frame_options seen = {0};
    require_ok(clv_level_camera(level, 1, &seen.camera, &error));
    const clv_frame *frame = frame_of(drawer, seen);
    clv_vec3 eye = seen.camera.eye, ahead = vec3_normalize(vec3_sub(seen.camera.target, eye));
    uint64_t seed = 2;
    size_t hits = 0;
    for (int i = 0; i < 60; i++) {
        clv_vec3 way = vec3_normalize(vec3_add(ahead, random_point(&seed, 0.3)));
        double traced =
            1e4 * clv_tree_trace(level->tree, eye, vec3_add_scaled(eye, way, 1e4)).fraction;
        g_autoptr(GArray) opaque = depths_along(drawer, frame, frame->opaque, eye, way);
        g_autoptr(GArray) blended = depths_along(drawer, frame, frame->transparent, eye, way);
        g_array_append_vals(opaque, blended->data, blended->len);
        bool is_listed = false;
        for (guint k = 0; k < opaque->len; k++) {
            is_listed |= fabs(g_array_index(opaque, double, k) - traced) <= 1e-4 * traced;
        }
        require(is_listed || traced == 1e4, "%s: nothing is listed at %g, but at %g", path, traced,
                least_of(opaque));
        assert_true(!is_listed || (traced * vec3_dot(way, ahead) > frame->near_plane &&
                                   traced * vec3_dot(way, ahead) < frame->far_plane));
        hits += is_listed;
    }
    assert_true(hits > 20);
    clv_drawer_destroy(drawer);
    clv_level_destroy(level);
}

TEST(all_that_can_be_seen_is_listed)
{
    require_visible_surfaces(sample_path("room.map"));
    require_visible_surfaces(sample_path("ground.level.json"));
    require_visible_surfaces(freedoom_path(2));
}

TEST(occlusion_and_a_greatest_distance_each_list_less)
{
    clv_level *level = clv_level_open(freedoom_path(2), NULL, NULL);
    clv_drawer *drawer = clv_drawer_create(level, NULL, NULL);
    clv_frame_options seen = {.skips_occlusion = true};
    require_ok(clv_level_camera(level, 1, &seen.camera, &error));
    size_t all = frame_of(drawer, seen)->opaque.indices.count;
    seen.greatest_distance = 300;
    const clv_frame *near = frame_of(drawer, seen);
    assert_true(near->opaque.indices.count > 0 && near->opaque.indices.count < all / 4 &&
                near->far_plane == 300);
    assert_in_range(
        frame_of(drawer, (clv_frame_options){.camera = seen.camera})->opaque.indices.count, 1,
        all / 2);
    clv_drawer_destroy(drawer);
    clv_level_destroy(level);
}

TEST(a_door_is_drawn_where_the_walker_has_it_and_a_texture_as_it_is_at_the_time)
{
    clv_source *source = made_source(MADE_ROOM, NULL, NULL);
    clv_level *level = clv_level_compile(source, NULL, NULL);
    clv_walker *walker = clv_walker_create(level->tree, level->cells, NULL, NULL);
    clv_drawer_options options = {sizeof options, {1, 2, 1}, .walker = walker};
    clv_drawer *drawer = clv_drawer_create(level, &options, NULL);
    for (int second = 0; second < 2; second++) {
        const clv_frame *frame =
            frame_of(drawer, (clv_frame_options){.camera = {{1, 2, 1}, .target = {8, 2, 1}}});
        g_autoptr(GArray) depths =
            depths_along(drawer, frame, frame->opaque, (clv_vec3){0, 0.1, 0.2}, vec3_axis(0));
        assert_near(least_of(depths), second == 0 ? 3 : 7, 1e-5);
        clv_material glass = clv_plain_material();
        require_ok(clv_drawer_material(drawer, 1, second + 0.5, &glass, &error));
        assert_int_equal(clv_drawer_assets(drawer)->images[glass.texture].pixels[0],
                         second == 0 ? 255 : 0);
        for (int i = 0; i < 120; i++) {
            clv_walker_step(walker, &(clv_walk_input){.move.x = 1});
        }
    }
    clv_drawer_destroy(drawer);
    clv_walker_destroy(walker);
    clv_level_destroy(level);
    clv_source_destroy(source);
}

TEST(a_lightmap_is_repainted_when_its_light_has_moved)
{
    clv_level *level = clv_level_open(source_path("data/showcase.level.json"), NULL, NULL);
    clv_drawer *drawer = clv_drawer_create(level, NULL, NULL);
    clv_frame_options seen = {.camera.eye.x = 1};
    assert_true(frame_of(drawer, seen)->changed_images.count > 0);
    assert_int_equal(frame_of(drawer, seen)->changed_images.count, 0);
    bool has_changed = false;
    for (int second = 1; second < 4; second++) {
        seen.time = second;
        assert_true(frame_of(drawer, seen)->changed_images.count > 0);
        for (size_t i = 0; i < level->scene->source->images.count; i++) {
            const image *own = &level->scene->source->images.items[i];
            has_changed |= memcmp(own->pixels, clv_drawer_assets(drawer)->images[i].pixels,
                                  4 * (size_t)own->width * (size_t)own->height) != 0;
        }
    }
    assert_true(has_changed);
    clv_drawer_destroy(drawer);
    clv_level_destroy(level);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(glass_is_back_to_front_with_the_callers_objects_in_it),
        cmocka_unit_test(all_that_can_be_seen_is_listed),
        cmocka_unit_test(occlusion_and_a_greatest_distance_each_list_less),
        cmocka_unit_test(
            a_door_is_drawn_where_the_walker_has_it_and_a_texture_as_it_is_at_the_time),
        cmocka_unit_test(a_lightmap_is_repainted_when_its_light_has_moved),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
