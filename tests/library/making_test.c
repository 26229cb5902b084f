// What the public calls make, open and report.
#include "library/made.h"
#include "support/check.h"
#include "support/files.h"
#include "support/program.h"
#include "support/samples.h"

#include <cleave/io.h>
#include <inttypes.h>

static clv_level *compiled(const clv_source *source)
{
    clv_level *level;
    require_ok(level = clv_level_compile(source, NULL, &error));
    return level;
}

static clv_location at(const clv_level *level, double x, double y, double z)
{
    return clv_cells_locate(clv_level_cells(level), (clv_vec3){x, y, z});
}

TEST(a_room_of_brushes_has_its_contents_its_names_and_no_leak)
{
    clv_source *source = made_source(MADE_ROOM, NULL, NULL);
    clv_level *level = compiled(source);
    assert_int_equal(at(level, 1, 0.5, 0.5).contents, CLV_CONTENTS_WATER);
    assert_int_equal(at(level, 3, 2, 1).contents, CLV_CONTENTS_EMPTY);
    assert_int_equal(at(level, -0.5, 2, 1).contents, CLV_CONTENTS_SOLID);
    assert_int_equal(at(level, -1.5, 2, 1).contents, CLV_CONTENTS_OUTSIDE);
    assert_near(clv_tree_trace(clv_level_tree(level), (clv_vec3){1, 0.5, 2}, (clv_vec3){1, 0.5, -2})
                    .fraction,
                0.5, 1e-12);

    clv_entity lamp;
    clv_part pane;
    clv_leak leak;
    clv_level_facts facts = {.size = sizeof facts};
    require_ok(clv_level_entity(level, 0, &lamp, &error) &&
               clv_level_part(level, 0, &pane, &error) && clv_level_leak(level, &leak, &error) &&
               clv_level_describe(level, &facts, &error));
    assert_true(facts.entity_count == 1 && facts.part_count == 1 && facts.warning_count == 0 &&
                !leak.entity);
    assert_true(lamp.key_count == 2 && lamp.has_position);
    assert_string_equal(lamp.keys[1].value, "1");
    assert_string_equal(pane.name, "pane");
    uint32_t hit =
        clv_tree_trace(clv_level_tree(level), (clv_vec3){1, 2, 2.7}, (clv_vec3){3, 2, 2.7}).polygon;
    assert_true(hit - pane.first_polygon < pane.polygon_count && pane.polygon_count == 2);
    clv_level_destroy(level);
    clv_source_destroy(source);
}

TEST(a_walker_opens_the_door_and_is_teleported)
{
    clv_source *source = made_source(MADE_ROOM, NULL, NULL);
    clv_level *level = compiled(source);
    clv_walker *walker =
        clv_walker_create(clv_level_tree(level), clv_level_cells(level), NULL, NULL);
    clv_router *router = clv_router_create(level, NULL, NULL);
    clv_way way;
    require_ok(
        clv_router_find(router, clv_walker_state(walker).feet, (clv_vec3){7, 1, 0}, &way, &error));
    size_t next = 0;
    for (int i = 0; next < way.point_count && i < 1200; i++) {
        clv_walk_input input;
        require_ok(clv_way_follow(&way, walker, &next, &input, &error));
        clv_walker_step(walker, &input);
    }
    assert_near_point(clv_walker_state(walker).feet, 7, 1, 0, 0.05);
    const char *name = NULL;
    for (int i = 0; !name && i < 120; i++) {
        clv_walk_events events = clv_walker_step(walker, &(clv_walk_input){.move = {0.7, -0.7, 0}});
        name = events.count > 1 ? events.items[1].name : NULL;
    }
    assert_string_equal(name, "home");
    assert_near_point(clv_walker_state(walker).feet, 1, 3, 0, 1e-3);
    clv_router_destroy(router);
    clv_walker_destroy(walker);
    clv_level_destroy(level);
    clv_source_destroy(source);
}

TEST(sectors_and_terrain_have_their_heights)
{
    clv_source *source = made_source(MADE_YARD, NULL, NULL);
    clv_level *level = compiled(source);
    const clv_tree *tree = clv_level_tree(level);
    assert_true(at(level, 1, 1, 1).sector == 0 && at(level, 6, 2, 1).sector == 1);
    assert_near(clv_tree_trace(tree, (clv_vec3){6, 2, 2}, (clv_vec3){6, 2, -2}).point.z, 0.25,
                1e-12);
    assert_near(clv_tree_trace(tree, (clv_vec3){11, 2, 2}, (clv_vec3){11, 2, -2}).point.z, 0.5,
                1e-12);
    assert_false(clv_tree_trace(tree, (clv_vec3){13, 1, 2}, (clv_vec3){13, 1, -2}).hit);
    clv_level_destroy(level);
    clv_source_destroy(source);
}

TEST(the_nodes_hold_each_fragment_once_and_part_their_children)
{
    clv_level *level = clv_level_open(sample_path("room.map"), NULL, NULL);
    const clv_tree *tree = clv_level_tree(level);
    size_t fragments = 0, planes = 0;
    for (size_t i = 0; i < clv_tree_node_count(tree); i++) {
        clv_node own, child;
        require_ok(clv_tree_node(tree, i, &own, &error));
        assert_int_equal(own.first_fragment, fragments);
        fragments += own.fragment_count;
        if (own.kind == CLV_NODE_PLANE && clv_tree_node(tree, own.front, &child, NULL) &&
            child.fragment_count > 0) {
            clv_fragment part = clv_tree_fragment(tree, child.first_fragment);
            assert_true(vec3_dot(own.plane.normal, part.corners[0]) > own.plane.offset - 0.01);
            planes++;
        }
    }
    assert_true(fragments == clv_tree_fragment_count(tree) && planes > 0);
    clv_level_destroy(level);
}

TEST(each_kind_of_file_opens_as_the_program_opens_it)
{
    for (size_t i = 0; i < 2 * SAMPLE_COUNT; i++) {
        const char *path = sample_path(sample_names[i / 2]);
        path = i % 2 ? compiled_copy(path) : path;
        clv_level *level;
        require_ok(level = clv_level_open(path, NULL, &error));
        g_autofree char *hash =
            g_strdup_printf("%016" PRIx64, clv_tree_hash(clv_level_tree(level)));
        assert_string_equal(hash, json_string_value(json_object_get(
                                      json_of(run_cleave("info", path, "--json")), "tree_hash")));
        assert_non_null(clv_level_cells(level));
        clv_level_destroy(level);
    }
    clv_level *world = clv_level_open(sample_world(), NULL, NULL);
    assert_true(world && clv_tree_fragment_count(clv_level_tree(world)) > 0);
    clv_level_destroy(world);
}

TEST(a_leak_is_told_with_its_path_and_a_warning)
{
    clv_level *level = clv_level_open(sample_path("leaky.map"), NULL, NULL);
    clv_leak leak;
    require_ok(clv_level_leak(level, &leak, &error));
    assert_true(leak.entity && leak.point_count >= 2 && leak.hole_area > 0);
    bool is_warned = false;
    for (size_t i = 0; clv_level_warning(level, i, NULL); i++) {
        is_warned |= strstr(clv_level_warning(level, i, NULL), "leaks") != NULL;
    }
    assert_true(is_warned);
    clv_level_destroy(level);
}

TEST(the_versions_of_the_headers_the_library_and_the_build_agree)
{
    clv_version own = clv_library_version();
    assert_true(own.major == CLV_VERSION_MAJOR && own.minor == CLV_VERSION_MINOR &&
                own.patch == CLV_VERSION_PATCH);
    g_autofree char *line = g_strdup_printf("version: '%d.%d.%d'", own.major, own.minor, own.patch),
                    *build = NULL;
    assert_true(g_file_get_contents(source_path("meson.build"), &build, NULL, NULL));
    assert_contains(build, line);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_room_of_brushes_has_its_contents_its_names_and_no_leak),
        cmocka_unit_test(a_walker_opens_the_door_and_is_teleported),
        cmocka_unit_test(sectors_and_terrain_have_their_heights),
        cmocka_unit_test(the_nodes_hold_each_fragment_once_and_part_their_children),
        cmocka_unit_test(each_kind_of_file_opens_as_the_program_opens_it),
        cmocka_unit_test(a_leak_is_told_with_its_path_and_a_warning),
        cmocka_unit_test(the_versions_of_the_headers_the_library_and_the_build_agree),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
