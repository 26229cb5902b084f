// A bad argument gives an error that says what is wrong, and changes nothing.
#include "library/made.h"
#include "support/check.h"

#include <cleave/io.h>

// The call must give false or NULL.
#define refused(call, part)                                                                        \
    do {                                                                                           \
        clv_error error = {0};                                                                     \
        require(!(call) && error.code == CLV_ERROR_ARGUMENT && strstr(error.message, part),        \
                "%s gives \"%s\"", #call, error.message);                                          \
    } while (0)

static const clv_vec3 TRIANGLE[] = {{0, 0, 0}, {1, 0, 0}, {0, 1, 0}}, NOT_A_POINT = {0, NAN, 0},
                      ORIGIN = {0, 0, 0};
#define MESH(...) (&(clv_mesh){sizeof(clv_mesh), .vertex_count = 3, .face_count = 1, __VA_ARGS__})

TEST(a_struct_may_be_older_or_newer_than_the_library)
{
    struct {
        clv_source_options known;
        double later;
    } options = {{offsetof(clv_source_options, tolerance), .tolerance = -1}, 0};
    clv_source *source = clv_source_create(&options.known, NULL);
    assert_non_null(source);
    clv_source_destroy(source);
    options.known = (clv_source_options){.size = sizeof options};
    source = clv_source_create(&options.known, NULL);
    assert_non_null(source);
    options.later = 1;
    refused(clv_source_create(&options.known, &error), "newer Cleave");
    refused(clv_source_create(&(clv_source_options){.size = 0}, &error), "must be its sizeof");

    require_ok(clv_source_add_mesh(source, MESH(.positions = TRIANGLE), &error) &&
               clv_source_finish(source, &error));
    clv_level *level = clv_level_compile(source, NULL, NULL);
    clv_level_facts facts = {offsetof(clv_level_facts, up), .up.x = 7};
    require_ok(clv_level_describe(level, &facts, &error));
    assert_true(facts.size == offsetof(clv_level_facts, up) && facts.bounds.max.x == 1 &&
                facts.up.x == 7);
    clv_level_destroy(level);
    clv_source_destroy(source);
}

TEST(bad_geometry_leaves_the_source_as_it_was)
{
    clv_source *source = clv_source_create(NULL, NULL), *open = clv_source_create(NULL, NULL);
    refused(clv_source_add_mesh(NULL, MESH(.positions = TRIANGLE), &error), "`source` is NULL");
    refused(clv_source_add_mesh(
                source, MESH(.positions = (clv_vec3[]){ORIGIN, ORIGIN, NOT_A_POINT}), &error),
            "a vertex");
    refused(clv_source_add_mesh(
                source, MESH(.positions = TRIANGLE, .corners = (uint32_t[]){0, 1, 3}), &error),
            "face 0: the index 3");
    refused(clv_source_add_mesh(source, MESH(.positions = TRIANGLE, .face_sizes = (uint32_t[]){2}),
                                &error),
            "2 corners");
    refused(clv_source_add_mesh(source, MESH(.positions = TRIANGLE, .material = 1), &error),
            "materials");
    const clv_brush_side sides[] = {{.plane = {{1, 0, 0}, 1}},
                                    {.plane = {{0, 1, 0}, 1}},
                                    {.plane = {{0, 0, 1}, 1}},
                                    {.plane = {{-1, 0, 0}, 1}}};
    refused(clv_source_add_brush(
                source, &(clv_brush){sizeof(clv_brush), sides, 4, .contents = CLV_CONTENTS_SOLID},
                &error),
            "the brush ");
    refused(clv_source_add_brush(source, &(clv_brush){sizeof(clv_brush), sides, .side_count = 4},
                                 &error),
            "contents");
    refused(clv_source_add_sector(
                source, &(clv_sector){sizeof(clv_sector), (double[6]){0}, 3, .floor = 1}, &error),
            "floor");
    refused(clv_source_add_terrain(
                source, &(clv_terrain){sizeof(clv_terrain), (float[4]){INFINITY}, 2, .columns = 2},
                &error),
            "a height");
    refused(clv_source_add_door(
                source, &(clv_door){sizeof(clv_door), .mesh = MESH(.positions = TRIANGLE)}, &error),
            "seconds");
    refused(clv_source_add_trigger(source, &(clv_trigger){sizeof(clv_trigger), .volume.min.x = 1},
                                   &error),
            "min above");
    refused(clv_source_add_entity(source, &(clv_entity){.class_name = NULL}, &error), "class_name");
    refused(clv_source_add_instance(source, open, &(clv_transform){.x.x = 1}, NULL, &error),
            "not finished");
    clv_material textured = clv_plain_material();
    textured.texture = 0;
    refused(clv_source_add_material(source, &textured, &error) != CLV_NO_INDEX, "images");
    refused(clv_source_add_image(source, &(clv_image){"", 0, 1, (uint8_t[4]){0}}, &error) !=
                CLV_NO_INDEX,
            "pixels a side");
    refused(clv_source_add_frames(source, (uint32_t[]){0}, 1, &error) != CLV_NO_INDEX, "images");
    refused(clv_level_compile(source, NULL, &error), "not finished");

    require_ok(clv_source_add_mesh(source, MESH(.positions = TRIANGLE), &error) &&
               clv_source_finish(source, &error));
    refused(clv_source_add_mesh(source, MESH(.positions = TRIANGLE), &error), "cannot be changed");
    refused(clv_source_add_instance(open, source, &(clv_transform){.x.x = 1}, NULL, &error),
            "flattens");
    refused(clv_level_compile(
                source, &(clv_compile_options){sizeof(clv_compile_options), .tree.threads = -1},
                &error),
            "threads");
    clv_level *level = clv_level_compile(
        source, &(clv_compile_options){sizeof(clv_compile_options), .skips_cells = true}, NULL);
    assert_true(clv_scene_polygon_count(clv_level_scene(level)) == 1 &&
                clv_scene_bounds(clv_level_scene(level)).max.x == 1);
    refused(clv_level_save(level, NULL, write_to_memory, NULL, &error), "cells");
    refused(clv_pathfinder_create(level, NULL, &error), "cells");
    clv_level_destroy(level);
    clv_source_destroy(source);
    clv_source_destroy(open);
}

TEST(bad_questions_are_refused)
{
    clv_source *source = made_source(MADE_ROOM, NULL, NULL);
    clv_level *level = clv_level_compile(source, NULL, NULL),
              *other = clv_level_compile(source, NULL, NULL);
    clv_movers *movers = clv_movers_create(other, NULL);
    clv_order *order = clv_order_create(clv_level_tree(level));
    clv_hit hit;
    refused(clv_level_trace(level, movers, ORIGIN, ORIGIN, &hit, &error), "another level");
    refused(clv_level_trace(level, NULL, NOT_A_POINT, ORIGIN, &hit, &error), "the start");
    refused(
        clv_level_sweep(level, NULL, (clv_shape){.half_size.x = -1}, ORIGIN, ORIGIN, &hit, &error),
        "negative");
    refused(
        clv_level_sweep(level, NULL, (clv_shape){.half_axis.x = 1}, ORIGIN, ORIGIN, &hit, &error),
        "radius");
    refused(clv_movers_pose(movers, NAN, &error), "time");
    refused(clv_order_front_to_back(order, &(clv_view){.frustum_plane_count = 17},
                                    &(clv_indices){0}, &error),
            "16 planes");
    refused(clv_tree_node(clv_level_tree(level), 9999, &(clv_node){0}, &error), "nodes");
    refused(clv_level_entity(level, 1, &(clv_entity){0}, &error), "entities");
    refused(clv_level_part(level, 0, NULL, &error), "NULL");
    refused(clv_level_warning(level, 0, &error), "warnings");
    refused(clv_level_leak(NULL, &(clv_leak){0}, &error), "NULL");
    refused(clv_level_camera(level, 0, &(clv_camera){0}, &error), "aspect");
    refused(clv_level_open(NULL, NULL, &error), "NULL");
    refused(clv_level_load(NULL, 0, NULL, &error), "NULL");
    refused(
        clv_router_create(
            level, &(clv_route_options){sizeof(clv_route_options), .walk.body.height = -1}, &error),
        "height");
    refused(clv_router_find(NULL, ORIGIN, ORIGIN, &(clv_way){0}, &error), "NULL");
    refused(clv_pathfinder_find(NULL, ORIGIN, ORIGIN, &(clv_way){0}, &error), "NULL");
    refused(clv_drawer_create(level,
                              &(clv_drawer_options){sizeof(clv_drawer_options),
                                                    .objects = (const clv_source *[]){source},
                                                    .object_count = 1},
                              &error),
            "no other geometry");
    clv_drawer *drawer = clv_drawer_create(level, NULL, NULL);
    refused(clv_drawer_frame(
                drawer, &(clv_frame_options){sizeof(clv_frame_options), .width = 1, .height = 1},
                &error),
            "at its target");
    refused(clv_drawer_frame(
                drawer, &(clv_frame_options){sizeof(clv_frame_options), .camera.eye.x = 1}, &error),
            "pixels a side");
    refused(clv_drawer_material(drawer, 99, 0, NULL, &error), "materials");
    clv_drawer_destroy(drawer);
    clv_order_destroy(order);
    clv_movers_destroy(movers);
    clv_level_destroy(other);
    clv_level_destroy(level);
    clv_source_destroy(source);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_struct_may_be_older_or_newer_than_the_library),
        cmocka_unit_test(bad_geometry_leaves_the_source_as_it_was),
        cmocka_unit_test(bad_questions_are_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
