// Colliders, against winding numbers and distances that are found by brute force.
#include "base/hash.h"
#include "level/level.h"
#include "solid/levels.h"
#include "support/files.h"
#include "support/map_text.h"
#include "support/program.h"
#include "support/scenes.h"

// Each hull is kept as a mesh, so that solids.h can measure it.
typedef struct hulls {
    GPtrArray *meshes;
    clv_collider_report report;
    size_t most_corners, of_parts;
    double volume;
    uint64_t hash;
} hulls;

static void take_hull(void *context, const clv_hull *found)
{
    hulls *all = context;
    clv_source *mesh = source_create(NULL);
    mesh->bounds = box_of_points(found->corners, found->corner_count);
    assert_int_equal(found->triangle_count, 2 * found->corner_count - 4);
    for (size_t i = 0; i < found->triangle_count; i++) {
        const uint32_t *ring = found->triangles + 3 * i;
        clv_vec3 at[] = {found->corners[ring[0]], found->corners[ring[1]], found->corners[ring[2]]};
        require_ok(mesh_add_winding(&mesh->mesh, (polygon){0}, (winding){at, 3}, &error));
        clv_vec3 area = polygon_area_vector((winding){at, 3});
        for (size_t k = 0; k < found->corner_count; k++) {
            require(vec3_dot(area, vec3_sub(found->corners[k], at[0])) <=
                        1e-6 * pow(box_radius(mesh->bounds), 3),
                    "a hull is not convex");
        }
        all->hash = all->hash * 31 + (uint64_t)llround(1e9 * at[0].x);
    }
    assert_true(is_watertight(mesh));
    all->volume += mesh_volume(mesh);
    all->most_corners = MAX(all->most_corners, found->corner_count);
    all->of_parts += found->part != CLV_NO_INDEX;
    g_ptr_array_add(all->meshes, mesh);
}

static hulls hulls_of(solid_level of, clv_collider_options options)
{
    hulls all = {g_ptr_array_new_with_free_func((GDestroyNotify)clv_source_destroy),
                 .report.size = sizeof all.report};
    options.size = sizeof options;
    require_ok(clv_level_colliders(of.level, &options, take_hull, &all, &all.report, &error));
    assert_int_equal(all.report.pieces, all.meshes->len);
    assert_int_equal(all.report.corners, all.most_corners);
    assert_near(all.report.volume, all.volume, 1e-9 * all.volume);
    return all;
}

static bool cover(const hulls *all, clv_vec3 point)
{
    for (size_t i = 0; i < all->meshes->len; i++) {
        const clv_source *mesh = all->meshes->pdata[i];
        if (boxes_overlap(mesh->bounds, (clv_box){point, point}) &&
            mesh_winding(mesh, point) > 0.5) {
            return true;
        }
    }
    return false;
}

static double mesh_distance(const clv_source *solid, clv_vec3 point)
{
    point_array corners = {0};
    double least = HUGE_VAL;
    for (size_t i = 0; i < solid->mesh.polygons.count; i++) {
        assert_true(mesh_polygon_points(&solid->mesh, i, &corners));
        clv_plane plane = polygon_plane(winding_of(corners));
        double height = plane_distance(plane, point);
        if (polygon_contains(winding_of(corners), plane.normal,
                             vec3_add_scaled(point, plane.normal, -height), 1e-9)) {
            least = fmin(least, fabs(height));
        }
        for (size_t k = 0; k < corners.count; k++) {
            clv_vec3 from = corners.items[k], to = corners.items[ring_next(k, corners.count)],
                     edge = vec3_sub(to, from);
            double share = vec3_dot(vec3_sub(point, from), edge) / vec3_dot(edge, edge);
            least = fmin(least, vec3_distance(point, vec3_lerp(from, to, clamp(share, 0, 1))));
        }
    }
    ARRAY_FREE(corners);
    return least;
}

static clv_vec3 corner_at(const clv_source *solid, size_t face, size_t corner)
{
    return mesh_corner(&solid->mesh, &solid->mesh.polygons.items[face], corner)->position;
}

// At random points in its box, and just under each of its faces.
static void assert_covered(const hulls *all, const clv_source *solid, size_t points)
{
    uint64_t seed = 1;
    size_t inside = 0;
    for (size_t i = 0; i < points; i++) {
        clv_vec3 at = vec3_add(box_centre(solid->bounds),
                               random_point(&seed, 0.6 * box_radius(solid->bounds)));
        bool is_inside = mesh_winding(solid, at) > 0.5;
        require(!is_inside || cover(all, at), "(%g, %g, %g) is not covered", at.x, at.y, at.z);
        inside += is_inside;
    }
    assert_true(inside > 0);
    for (size_t i = 0; i < solid->mesh.polygons.count; i++) {
        clv_vec3 at[] = {corner_at(solid, i, 0), corner_at(solid, i, 1), corner_at(solid, i, 2)};
        winding face = {at, 3};
        require(
            cover(all, vec3_add_scaled(polygon_centre(face), polygon_plane(face).normal, -1e-4)),
            "face %zu is not covered", i);
    }
}

// The furthest that points spread over the hulls' triangles are outside the solid.
static double sampled_excess(const hulls *all, const clv_source *solid)
{
    double most = 0;
    for (size_t i = 0; i < all->meshes->len; i++) {
        const clv_source *mesh = all->meshes->pdata[i];
        for (size_t k = 0; k < 6 * mesh->mesh.polygons.count; k++) {
            clv_vec3 at =
                vec3_lerp(corner_at(mesh, k / 6, k % 3), corner_at(mesh, k / 6, (k + 1) % 3), 0.5);
            at = vec3_lerp(at, corner_at(mesh, k / 6, (k + 2) % 3), k % 2 ? 0.2 : 0);
            double distance = mesh_distance(solid, at);
            most = distance > most && mesh_winding(solid, at) < 0.5 ? distance : most;
        }
    }
    return most;
}

// Three boxes at random angles, as one mesh.
static clv_source *random_cluster(uint64_t seed)
{
    clv_source *boxes[3], *made = NULL;
    for (size_t i = 0; i < COUNT_OF(boxes); i++) {
        boxes[i] = box_solid((clv_box){{-1, -0.3, -0.4}, {1, 0.3, 0.4}}, random_place(&seed, 0.3));
    }
    require_ok((made = clv_source_boolean(CLV_UNION, (const clv_source **)boxes, 3, &error)));
    for (size_t i = 0; i < COUNT_OF(boxes); i++) {
        clv_source_destroy(boxes[i]);
    }
    return made;
}

TEST(exact_hulls_fill_the_solid_and_no_more)
{
    solid_level torus = level_of(torus_solid(12, 6));
    hulls all = hulls_of(torus, (clv_collider_options){0});
    assert_near(all.volume, mesh_volume(torus.source), 1e-5);
    assert_near(all.report.error, 0, 0);
    assert_covered(&all, torus.source, 300);
    g_ptr_array_unref(all.meshes);
    close_level(torus);
}

TEST(a_budget_is_met_by_hulls_that_cover_the_solid_within_the_reported_error)
{
    for (uint64_t seed = 1; seed <= 8; seed++) {
        solid_level cluster = level_of(random_cluster(seed));
        hulls all = hulls_of(cluster, (clv_collider_options){.pieces = seed});
        assert_in_range(all.report.pieces, 1, seed);
        assert_covered(&all, cluster.source, 200);
        assert_true(sampled_excess(&all, cluster.source) <= all.report.error + 1e-5);
        hulls again = hulls_of(cluster, (clv_collider_options){.pieces = seed});
        assert_int_equal(again.hash, all.hash);
        g_ptr_array_unref(again.meshes);
        g_ptr_array_unref(all.meshes);
        close_level(cluster);
    }
}

TEST(no_hull_stands_out_further_than_the_error_allows)
{
    solid_level torus = level_of(torus_solid(12, 6));
    const clv_collider_options budgets[] = {
        {.error = 0.03}, {.error = 0.1}, {.error = 0.05, .pieces = 4}, {.error = 0.3, .pieces = 8}};
    for (size_t i = 0; i < COUNT_OF(budgets); i++) {
        hulls all = hulls_of(torus, budgets[i]);
        double found = sampled_excess(&all, torus.source);
        assert_true(all.report.pieces < all.report.exact_pieces);
        require(found <= all.report.error + 1e-5 && all.report.error <= budgets[i].error &&
                    all.report.error < 1.5 * found + 0.002,
                "%g is reported, and %g found", all.report.error, found);
        assert_covered(&all, torus.source, 100);
        g_ptr_array_unref(all.meshes);
    }
    close_level(torus);
}

TEST(what_the_cap_on_corners_cuts_off_is_the_error)
{
    solid_level ball =
        level_of(shape_solid((shape){SHAPE_SPHERE, 1, 0, 16, 8}, transform_identity()));
    for (size_t corners = 4; corners <= 64; corners *= 4) {
        hulls all = hulls_of(ball, (clv_collider_options){.corners = corners});
        assert_int_equal(all.report.pieces, 1);
        assert_int_equal(all.most_corners, corners);
        double most = 0;
        for (size_t i = 0; i < 3 * ball.source->mesh.polygons.count; i++) {
            most = fmax(most,
                        mesh_distance(all.meshes->pdata[0], corner_at(ball.source, i / 3, i % 3)));
        }
        assert_near(all.report.error, most, 1e-5);
        g_ptr_array_unref(all.meshes);
    }
    close_level(ball);
}

TEST(spot_in_16_hulls_is_tight)
{
    solid_level spot = level_of(solid_in_file(corpus_path("mesh/spot/spot_triangulated.obj")));
    hulls all = hulls_of(spot, (clv_collider_options){.pieces = 16, .corners = 1000});
    assert_int_equal(all.report.pieces, 16);
    assert_true(all.volume <= 1.09 * mesh_volume(spot.source));
    assert_covered(&all, spot.source, 100);
    g_ptr_array_unref(all.meshes);
    close_level(spot);
}

TEST(the_hole_of_a_torus_stays_open)
{
    uint64_t seed = 5;
    for (uint32_t i = 0; i < 6; i++) {
        transform place = i ? random_place(&seed, 3) : transform_identity();
        solid_level torus =
            level_of(shape_solid((shape){SHAPE_TORUS, 1, 0.35, 16 - i, 8 - i}, place));
        hulls all = hulls_of(torus, (clv_collider_options){.pieces = 1});
        // A hull that leaves 0.6 of the hole spans 106 degrees, so 4 would be the fewest.
        assert_in_range(all.report.pieces, 4, 8);
        for (int k = 0; k < 100; k++) {
            clv_vec3 at = {0.25 * cos(k), 0.25 * sin(k), 0.01 * (k - 50)};
            require(!cover(&all, transform_point(&place, at)), "torus %u is closed at %d", i, k);
        }
        assert_covered(&all, torus.source, 100);
        g_ptr_array_unref(all.meshes);
        close_level(torus);
    }
}

static const char *level_file(const char *members)
{
    g_autofree char *text = g_strdup_printf("{'cleave': 1, %s}", members);
    return scratch_quoted("own.level.json", text);
}

#define DOORWAY                                                                                    \
    "'objects': [{'box': {'min': [-6, -6, -1], 'max': [6, 6, 0]}},"                                \
    "{'box': {'min': [-6, 0, 0], 'max': [1, 0.3, 4]}},"                                            \
    "{'box': {'min': [2, 0, 0], 'max': [6, 0.3, 4]}},"                                             \
    "{'box': {'min': [1, 0, 2], 'max': [2, 0.3, 4]}}]"

TEST(a_doorway_stays_open_and_the_message_says_what_was_reached)
{
    const char *path = level_file(DOORWAY);
    solid_level wall = level_of(solid_in_file(path));
    hulls all = hulls_of(wall, (clv_collider_options){.pieces = 1});
    for (int i = 0; i < 200; i++) {
        assert_false(
            cover(&all, (clv_vec3){1.5 + 0.2 * cos(i), 0.02 * (i - 100), 1 + 0.4 * sin(i)}));
    }
    outcome run = succeeded(run_cleave("export", path, "--colliders", "--pieces=1", "-o", "a.obj"));
    g_autofree char *news = g_strdup_printf("reached %zu hulls and not 1", all.report.pieces);
    assert_contains(run.err, news);
    g_ptr_array_unref(all.meshes);
    close_level(wall);
}

static const char *clip_map(void)
{
    g_autoptr(GString) text = g_string_new("{\n\"classname\" \"worldspawn\"\n");
    append_map_box(text, "stone", (clv_box){{-256, -256, -16}, {256, 256, 0}});
    append_map_box(text, "clip", (clv_box){{64, -256, 0}, {80, 256, 128}});
    append_map_box(text, "*water", (clv_box){{100, -256, 0}, {200, 256, 32}});
    g_string_append(text, "}\n{\n\"classname\" \"func_wall\"\n");
    append_map_box(text, "stone", (clv_box){{-80, -256, 0}, {-64, 256, 128}});
    g_string_append(text, "}\n{\n\"classname\" \"trigger_once\"\n");
    append_map_box(text, "trigger", (clv_box){{0, 0, 0}, {32, 32, 32}});
    return scratch_text("clip.map", g_string_append(text, "}\n")->str);
}

TEST(a_floor_a_clip_brush_and_a_func_wall_are_three_colliders)
{
    solid_level map = level_of(solid_in_file(clip_map()));
    hulls all = hulls_of(map, (clv_collider_options){0});
    assert_int_equal(all.report.pieces, 3);
    assert_int_equal(all.of_parts, 1);
    assert_near(all.volume, 512 * 512 * 16 + 2 * 16 * 512 * 128, 1e-3);
    assert_true(cover(&all, (clv_vec3){70, 1, 60}) && cover(&all, (clv_vec3){-70, 1, 60}));
    g_ptr_array_unref(all.meshes);
    all = hulls_of(map, (clv_collider_options){.pieces = 1});
    assert_int_equal(all.report.pieces, 2);
    assert_int_equal(all.of_parts, 1);
    g_ptr_array_unref(all.meshes);
    close_level(map);
}

TEST(thin_surfaces_movers_and_a_floor_plan_get_colliders)
{
    solid_level own = level_of(solid_in_file(level_file(
        "'materials': {'mist': {'passable': true}},"
        "'plan': [{'outline': [[0, 0], [8, 0], [8, 6], [0, 6]], 'floor': 0, 'ceiling': 3}],"
        "'objects': [{'polygon': [[1, 1, 1], [1, 3, 1], [1, 3, 2], [1, 1, 2]]},"
        "{'polygon': [[2, 1, 1], [2, 3, 1], [2, 3, 2], [2, 1, 2]], 'material': 'mist'},"
        "{'sphere': {'radius': 0.5}, 'translate': [5, 3, 1], 'turn': {'seconds': 4}}]")));
    for (size_t pieces = 0; pieces <= 8; pieces += 8) {
        hulls all = hulls_of(own, (clv_collider_options){.thickness = 0.2, .pieces = pieces});
        const clv_vec3 stopped[] = {{0.91, 2, 1.4}, {1.09, 2, 1.4}, {5.1, 3, 1.3},
                                    {4, 2, -0.19},  {4, 2, 3.01},   {8.1, 2, 1}},
                       clear[] = {{1.11, 2, 1.4}, {2, 2, 1.4}, {4, 2, 0.01}, {7.99, 2, 1}};
        for (size_t i = 0; i < COUNT_OF(stopped); i++) {
            require(cover(&all, stopped[i]), "point %zu is not covered", i);
        }
        for (size_t i = 0; i < COUNT_OF(clear); i++) {
            require(!cover(&all, clear[i]), "point %zu is covered", i);
        }
        g_ptr_array_unref(all.meshes);
    }
    close_level(own);
}

static char *text_of(const char *name)
{
    char *text = NULL;
    assert_true(g_file_get_contents(scratch_path(name), &text, NULL, NULL));
    return text;
}

// Godot looks for the suffix, and Unreal for UCX_, the name of a visible mesh and a number.
TEST(names_are_those_that_godot_and_unreal_look_for)
{
    succeeded(run_cleave("export", clip_map(), "--colliders", "-o", "godot.obj"));
    g_autofree char *godot = text_of("godot.obj");
    assert_contains(godot, "o level_00-convcolonly\n");
    succeeded(run_cleave("export", clip_map(), "--colliders", "--engine=unreal", "--with-surfaces",
                         "-o", "unreal.obj"));
    g_autofree char *unreal = text_of("unreal.obj");
    size_t count = 0;
    for (const char *at = unreal; (at = strstr(at, "\no UCX_")); count++) {
        at += strlen("\no UCX_");
        size_t length = strcspn(at, "\n") - strlen("_00");
        assert_true(at[length] == '_' && g_ascii_isdigit(at[length + 1]));
        g_autofree char *mesh = g_strdup_printf("\no %.*s\n", (int)length, at);
        assert_contains(unreal, mesh);
    }
    assert_int_equal(count, 3);
}

TEST(colliders_have_the_axes_and_scale_of_the_visible_export)
{
    const char *path = level_file("'objects': [{'box': {'min': [1, 2, 3], 'max': [2, 4, 7]}}]");
    const char *names[][2] = {{"a.obj", "b.obj"}, {"a.glb", "b.glb"}, {"a.stl", "b.stl"}};
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        succeeded(run_cleave("export", path, "--scale=3", "-o", names[i][0]));
        succeeded(run_cleave("export", path, "--scale=3", "--colliders", "-o", names[i][1]));
        solid_level seen = level_of(solid_in_file(scratch_path(names[i][0]))),
                    felt = level_of(solid_in_file(scratch_path(names[i][1])));
        clv_box a = seen.level->scene->bounds, b = felt.level->scene->bounds;
        assert_near(box_radius(a), 1.5 * sqrt(21), 1e-4);
        assert_near(vec3_distance(a.min, b.min) + vec3_distance(a.max, b.max), 0, 1e-4);
        close_level(seen);
        close_level(felt);
    }
}

static void ignore_hull(void *context, const clv_hull *found)
{
    (void)context;
    (void)found;
}

static bool make_colliders(const clv_level *level, clv_error *error)
{
    clv_collider_options options = {sizeof options, .pieces = 2, .corners = 6};
    return clv_level_colliders(level, &options, ignore_hull, NULL, NULL, error);
}

TEST(a_refusal_of_memory_is_an_error_and_leaks_nothing)
{
    clv_source *ring = torus_solid(4, 3);
    refuse_in_turn(ring, 5, make_colliders);
    clv_source_destroy(ring);
}

static bool go_on_until(void *limit, double share)
{
    return share < *(double *)limit;
}

TEST(the_caller_may_cancel)
{
    solid_level torus = level_of(torus_solid(12, 6));
    for (int i = 0; i <= 4; i++) {
        clv_collider_options options = {sizeof options, .pieces = 6, .progress = go_on_until,
                                        &(double){i / 4.0}};
        clv_error error = {0};
        assert_false(clv_level_colliders(torus.level, &options, ignore_hull, NULL, NULL, &error));
        assert_int_equal(error.code, CLV_ERROR_CANCELLED);
    }
    close_level(torus);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(exact_hulls_fill_the_solid_and_no_more),
        cmocka_unit_test(a_budget_is_met_by_hulls_that_cover_the_solid_within_the_reported_error),
        cmocka_unit_test(no_hull_stands_out_further_than_the_error_allows),
        cmocka_unit_test(what_the_cap_on_corners_cuts_off_is_the_error),
        cmocka_unit_test(spot_in_16_hulls_is_tight),
        cmocka_unit_test(the_hole_of_a_torus_stays_open),
        cmocka_unit_test(a_doorway_stays_open_and_the_message_says_what_was_reached),
        cmocka_unit_test(a_floor_a_clip_brush_and_a_func_wall_are_three_colliders),
        cmocka_unit_test(thin_surfaces_movers_and_a_floor_plan_get_colliders),
        cmocka_unit_test(names_are_those_that_godot_and_unreal_look_for),
        cmocka_unit_test(colliders_have_the_axes_and_scale_of_the_visible_export),
        cmocka_unit_test(a_refusal_of_memory_is_an_error_and_leaks_nothing),
        cmocka_unit_test(the_caller_may_cancel),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
