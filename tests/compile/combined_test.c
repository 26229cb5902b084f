// Kinds of geometry side by side in one level. Each part must answer as its file does alone.
#include "collide/collide.h"
#include "compiled/questions.h"
#include "document/document.h"

#include <cleave/walk.h>

enum {
    PROBES = 3000
};

// A file, its other keys in the level file, and where those put it.
typedef struct placed_file {
    const char *path, *keys;
    transform place;
} placed_file;

static document compiled(const char *path)
{
    document opened;
    require_ok(document_open(&opened, path, NULL, &error) &&
               document_need_tree(&opened, NULL, &error) &&
               document_need_cells(&opened, NULL, &error));
    return opened;
}

static const char *level_of(const placed_file *parts, size_t count)
{
    g_autoptr(GString) text = g_string_new("{\"cleave\": 1, \"objects\": [");
    for (size_t i = 0; i < count; i++) {
        g_string_append_printf(text, "%s{\"file\": \"%s\", %s}", i ? ", " : "", parts[i].path,
                               parts[i].keys);
    }
    return scratch_text("combined.level.json", g_string_append(text, "]}")->str);
}

static transform moved_to(double x, double y, transform turn)
{
    turn.origin = (clv_vec3){x, y, 0};
    return turn;
}

typedef struct comparison {
    collider alone, whole;
    const transform *place;
    double scale;
    size_t open, solid, traces, grazes, sweeps;
} comparison;

// Whether the contents change within the whole level's tolerance, where either answer is right.
static bool is_on_a_surface(const comparison *both, clv_vec3 point)
{
    clv_location own = collide_locate(&both->alone, point);
    clv_box near = box_grown((clv_box){point, point}, both->whole.tolerance / both->scale);
    for (unsigned corner = 0; corner < 8; corner++) {
        clv_location other = collide_locate(&both->alone, box_corner(near, corner));
        if (other.contents != own.contents || other.sector != own.sector) {
            return true;
        }
    }
    return false;
}

static void compare_traces(comparison *both, clv_vec3 start, clv_vec3 end)
{
    clv_hit own = collide_trace(&both->alone, start, end);
    clv_hit met = collide_trace(&both->whole, transform_point(both->place, start),
                                transform_point(both->place, end));
    double miss = vec3_distance(met.point, transform_point(both->place, own.point));
    // A trace hits what it misses by less than the tolerance, and the whole level's is the larger.
    double reach = 2 * both->whole.tolerance / both->scale;
    collider surfaces = both->alone;
    surfaces.tolerance = reach / 16;
    clv_vec3 spot = vec3_lerp(start, end, met.fraction);
    bool agrees = met.hit == own.hit && miss <= both->whole.tolerance;
    bool grazes =
        !agrees && met.hit && met.fraction < own.fraction &&
        collide_first_contact(&surfaces, &(moving_box){{reach, reach, reach}, spot, .end = spot})
                .fraction < 0;
    require(agrees || grazes, "the trace from %g %g %g ends %g away", start.x, start.y, start.z,
            miss);
    both->traces += own.hit && agrees;
    both->grazes += grazes;
}

// A sweep stops one tolerance short, so the whole level's stops between the part's own and that of
// a box which is larger by the difference.
static void compare_sweeps(comparison *both, double size, clv_vec3 start, clv_vec3 end)
{
    double gap = 2 * both->whole.tolerance / both->scale, whole_size = size * both->scale;
    clv_hit latest = collide_sweep(
        &both->alone, (moving_box){{size - gap, size - gap, size - gap}, start, .end = end});
    clv_hit soonest = collide_sweep(
        &both->alone, (moving_box){{size + gap, size + gap, size + gap}, start, .end = end});
    clv_hit met =
        collide_sweep(&both->whole, (moving_box){{whole_size, whole_size, whole_size},
                                                 transform_point(both->place, start),
                                                 .end = transform_point(both->place, end)});
    require(met.fraction >= soonest.fraction && met.fraction <= latest.fraction &&
                met.stuck >= latest.stuck && met.stuck <= soonest.stuck,
            "the sweep from %g %g %g stops at %g, not between %g and %g", start.x, start.y, start.z,
            met.fraction, soonest.fraction, latest.fraction);
    both->sweeps += met.hit && !met.stuck;
}

static void compare_part(const clv_level *whole, const placed_file *part)
{
    document opened = compiled(part->path);
    const clv_level *alone = &opened.level;
    comparison both = {collider_of(alone->tree, alone->cells, NULL),
                       collider_of(whole->tree, whole->cells, NULL), &part->place,
                       .scale = vec3_length(part->place.x)};
    clv_box bounds = alone->scene->bounds;
    bool keeps_boxes = vec3_length(part->place.x) ==
                       fabs(vec3_along(part->place.x, vec3_main_axis(part->place.x)));
    uint64_t seed = 1;
    for (size_t i = 0; i < PROBES; i++) {
        clv_vec3 start = point_within(&seed, bounds), end = point_within(&seed, bounds);
        clv_location own = collide_locate(&both.alone, start),
                     found = collide_locate(&both.whole, transform_point(&part->place, start));
        clv_contents expected =
            own.contents == CLV_CONTENTS_OUTSIDE ? CLV_CONTENTS_EMPTY : own.contents;
        require((found.contents == expected && found.sector == own.sector) ||
                    is_on_a_surface(&both, start),
                "%s: %g %g %g is %s, not %s", part->path, start.x, start.y, start.z,
                clv_contents_name(found.contents), clv_contents_name(expected));
        both.solid += own.contents == CLV_CONTENTS_SOLID;
        if (own.contents < CLV_CONTENTS_SKY) {
            both.open++;
            compare_traces(&both, start, end);
            if (keeps_boxes) {
                compare_sweeps(&both, box_radius(bounds) / 200, start, end);
            }
        }
    }
    printf("# %s: %zu open and %zu solid points; %zu traces and %zu sweeps hit; %zu graze\n",
           strrchr(part->path, '/') + 1, both.open, both.solid, both.traces, both.sweeps,
           both.grazes);
    assert_true(both.grazes * 100 <= both.traces);
    assert_true(both.open > 100 && both.solid > 100 && both.traces > 20 &&
                (both.sweeps > 20 || !keeps_boxes));
    document_close(&opened);
}

// As it is read, and as it is stored.
static void compare_parts(const placed_file *parts, size_t count)
{
    const char *path = level_of(parts, count), *paths[] = {path, compiled_copy(path)};
    for (size_t i = 0; i < COUNT_OF(paths); i++) {
        document whole = compiled(paths[i]);
        require_ok(clv_tree_validate(whole.level.tree, &error) &&
                   clv_cells_validate(whole.level.cells, &error));
        for (size_t k = 0; k < count; k++) {
            compare_part(&whole.level, &parts[k]);
        }
        document_close(&whole);
    }
    assert_same_picture(picture_of(paths[0]), picture_of(paths[1]));
}

static transform scaled(double x, double y, double z)
{
    return transform_scaling((clv_vec3){x, y, z});
}

TEST(a_doom_map_a_quake_map_two_terrains_and_a_mesh_answer_as_they_do_alone)
{
    transform upright = {.x = {64, 0, 0}, .y = {0, 0, 64}, .z = {0, -64, 0}};
    placed_file parts[] = {
        {freedoom_path(2), "\"map\": \"MAP01\"", transform_identity()},
        {corpus_path("quake-map/librequake/lq1/maps/src/dm/lqdm2.map"),
         "\"translate\": [5000, 0, 0]", moved_to(5000, 0, scaled(1, 1, 1))},
        {corpus_path("terrain/png8/raylib-heightmap.png"), "\"translate\": [0, 5000, 0]",
         moved_to(0, 5000, scaled(1, 1, 1))},
        {source_path("data/valley-ground.level.json"),
         "\"translate\": [3500, 5000, 0], \"scale\": 4", moved_to(3500, 5000, scaled(4, 4, 4))},
        {corpus_path("mesh/spot/spot_triangulated.obj"),
         "\"translate\": [2800, 0, 0], \"scale\": 64", moved_to(2800, 0, upright)},
    };
    compare_parts(parts, COUNT_OF(parts));
}

// Two rooms with a step, a sloping floor and a pillar. Its floor is at 0 from x = 0 to 4.
static const char *rooms(const char *name, const char *more)
{
    g_autofree char *text = g_strdup_printf(
        "{\"cleave\": 1, \"plan\": ["
        "{\"outline\": [[0, 0], [4, 0], [4, 6], [0, 6]], \"floor\": 0, \"ceiling\": 3},"
        "{\"outline\": [[4, 1], [9, 0], [8, 4], [4, 4]], \"floor\": 0.3, \"ceiling\": 2.5, "
        "\"floor_slope\": [0.1, 0]},"
        "{\"outline\": [[1, 4], [2, 4], [2, 5]], \"floor\": 1, \"ceiling\": 1}]%s}",
        more);
    return scratch_text(name, text);
}

TEST(floor_plans_may_be_turned_mirrored_scaled_and_tilted)
{
    const char *plan = rooms("rooms.level.json", "");
    placed_file parts[] = {
        {plan, "\"rotate\": 90", {.x = {0, 1, 0}, .y = {-1, 0, 0}, .z = {0, 0, 1}}},
        {plan, "\"scale\": [-2, 2, 2], \"translate\": [40, 0, 0]",
         moved_to(40, 0, scaled(-2, 2, 2))},
        {plan, "\"rotate\": 30, \"translate\": [0, 30, 0]",
         moved_to(0, 30, transform_rotation(vec3_axis(2), radians(30)))},
        {plan, "\"rotate\": [0, 20, 0], \"translate\": [30, 30, 0]",
         moved_to(30, 30, transform_rotation(vec3_axis(1), radians(20)))},
    };
    compare_parts(parts, COUNT_OF(parts));
}

static void assert_answer(const char *path, const char *question, const char *part)
{
    assert_contains(answers_of(question, path), part);
}

TEST(a_solid_beside_a_plan_is_solid_and_the_void_stays_outside)
{
    const char *path =
        rooms("furnished.level.json",
              ", \"objects\": [{\"box\": {\"min\": [1, 1, 0], \"max\": [2, 2, 1]}}]");
    assert_answer(path, "locate 1.5 1.5 0.5", "\"contents\": \"solid\", \"sector\": 0");
    assert_answer(path, "locate 1.5 1.5 1.5", "\"contents\": \"empty\", \"sector\": 0");
    assert_answer(path, "locate 6 2 -0.5", "\"contents\": \"solid\", \"sector\": 1");
    assert_answer(path, "locate 7 5.5 1", "\"contents\": \"outside\", \"sector\": null");
    succeeded(run_cleave("check", path));
}

TEST(a_box_from_outside_stops_at_a_placed_plans_solid)
{
    placed_file part = {rooms("rooms.level.json", ""), "\"translate\": [10, 0, 0]",
                        transform_identity()};
    document whole = compiled(level_of(&part, 1));
    const clv_level *made = &whole.level;
    clv_vec3 half = {0.05, 0.05, 0.05};
    // The solid runs on for an eighth of the plan's height: from -0.375 to 3.375.
    assert_near_point(clv_tree_sweep(made->tree, made->cells, half, (clv_vec3){5, 2, -0.2},
                                     (clv_vec3){12, 2, -0.2})
                          .point,
                      9.95, 2, -0.2, 1e-3);
    assert_near_point(
        clv_tree_sweep(made->tree, made->cells, half, (clv_vec3){12, 2, 9}, (clv_vec3){12, 2, 0})
            .point,
        12, 2, 3.425, 1e-3);
    assert_near_point(
        clv_tree_sweep(made->tree, made->cells, half, (clv_vec3){12, 2, -9}, (clv_vec3){12, 2, 0})
            .point,
        12, 2, -0.425, 1e-3);
    assert_false(
        clv_tree_sweep(made->tree, made->cells, half, (clv_vec3){5, 2, 3.5}, (clv_vec3){25, 2, 3.5})
            .hit);
    document_close(&whole);
}

static clv_vec3 feet_after_walk(const document *opened, clv_body body, clv_vec3 eye,
                                clv_vec3 heading, size_t *events)
{
    clv_walker *walker;
    require_ok(walker = clv_walker_create(opened->level.tree, opened->level.cells,
                                          &(clv_walk_options){.body = body}, &error));
    assert_true(clv_walker_place(walker, eye));
    for (int i = 0; i < 4 * 120; i++) {
        *events += clv_walker_step(walker, &(clv_walk_input){.move = heading}).count;
    }
    clv_vec3 feet = clv_walker_state(walker).feet;
    clv_walker_destroy(walker);
    return feet;
}

// Towards the triggers of doors and lifts, from four directions.
TEST(a_walker_meets_the_doors_and_lifts_of_a_placed_map_as_it_does_alone)
{
    transform place = {.x = {0, -1, 0}, .y = {-1, 0, 0}, .z = {0, 0, 1}, .origin = {9000, 0, 0}};
    placed_file parts[] = {{rooms("rooms.level.json", ""), "\"scale\": 1", transform_identity()},
                           {freedoom_path(2),
                            "\"scale\": [-1, 1, 1], \"rotate\": 90, \"translate\": [9000, 0, 0]",
                            place}};
    document alone = compiled(parts[1].path), whole = compiled(level_of(parts, COUNT_OF(parts)));
    const machine_set *machinery = &alone.source->machinery;
    clv_walker *scout;
    require_ok(scout = clv_walker_create(alone.level.tree, alone.level.cells, NULL, &error));
    const clv_vec3 headings[] = {{1, 0.1, 0}, {0.1, -1, 0}, {-1, 0.1, 0}, {0.1, 1, 0}};
    size_t walks = 0, events[2] = {0, 0};
    for (size_t i = 0; i < COUNT_OF(headings) * machinery->triggers.count && walks < 12; i++) {
        const trigger *zone = &machinery->triggers.items[i / COUNT_OF(headings)];
        clv_vec3 heading = headings[i % COUNT_OF(headings)];
        clv_vec3 near = vec3_add_scaled(vec3_lerp(zone->ends[0], zone->ends[1], 0.5), heading, -48);
        uint32_t sector = clv_cells_locate(alone.level.cells, near).sector;
        near.z = sector == NO_INDEX
                     ? NAN
                     : alone.source->plans.items->sectors.items[sector].flats[FLOOR].height + 48;
        if (zone->channel == NO_INDEX || !clv_walker_place(scout, near)) {
            continue;
        }
        clv_vec3 eye = clv_walker_state(scout).eye;
        clv_vec3 own = feet_after_walk(&alone, clv_walker_body(scout), eye, heading, &events[0]);
        clv_vec3 placed =
            feet_after_walk(&whole, clv_walker_body(scout), transform_point(&place, eye),
                            transform_direction(&place, heading), &events[1]);
        assert_near(vec3_distance(placed, transform_point(&place, own)), 0, 0.5);
        walks++;
    }
    assert_int_equal(walks, 12);
    assert_int_equal(events[0], events[1]);
    assert_true(events[0] >= walks);
    clv_walker_destroy(scout);
    document_close(&alone);
    document_close(&whole);
}

// One is tiled and has a hole, and the other has neither.
TEST(two_terrains_are_drawn_in_exact_order)
{
    placed_file parts[] = {
        {sample_path("ground.level.json"), "\"scale\": 1", transform_identity()},
        {scratch_text(
             "hill.level.json",
             "{\"terrain\": {\"heights\": [[0, 1, 0], [1, 5, 1], [0, 1, 0]], \"tile_size\": 3}}"),
         "\"translate\": [-9, 2, 0]", transform_identity()}};
    const char *path = level_of(parts, COUNT_OF(parts)),
               *eyes[] = {"-25,0,3", "25,1,3", "-4,-20,9"};
    for (size_t i = 0; i < COUNT_OF(eyes); i++) {
        png_picture peeled = picture_of(path, "--eye", eyes[i], "--target", "-2,0,1", "--opacity",
                                        "0.6", "--mode", "peel");
        assert_in_range(wrong_pixels(picture_of(path, "--eye", eyes[i], "--target", "-2,0,1",
                                                "--opacity", "0.6"),
                                     peeled),
                        0, 18);
        assert_in_range(
            wrong_pixels(picture_of(path, "--eye", eyes[i], "--target", "-2,0,1", "--mode", "bsp"),
                         picture_of(path, "--eye", eyes[i], "--target", "-2,0,1")),
            0, 18);
    }
    assert_int_equal(
        json_array_size(json_object_get(json_of(run_cleave("info", path, "--json")), "terrains")),
        2);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_doom_map_a_quake_map_two_terrains_and_a_mesh_answer_as_they_do_alone),
        cmocka_unit_test(floor_plans_may_be_turned_mirrored_scaled_and_tilted),
        cmocka_unit_test(a_solid_beside_a_plan_is_solid_and_the_void_stays_outside),
        cmocka_unit_test(a_box_from_outside_stops_at_a_placed_plans_solid),
        cmocka_unit_test(a_walker_meets_the_doors_and_lifts_of_a_placed_map_as_it_does_alone),
        cmocka_unit_test(two_terrains_are_drawn_in_exact_order),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
