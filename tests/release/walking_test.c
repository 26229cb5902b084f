// The body, triggers and doors of the release's files, which no command reports, still act as the
// files say. The values come from walking.level.json and room.map.
#include "document/document.h"
#include "support/check.h"
#include "support/files.h"

#include <cleave/walk.h>
#include <glib.h>

typedef struct walk {
    clv_body body;
    const char *first_trigger;
    clv_vec3 end, teleported_to;
    double highest;
    bool swam;
} walk;

// Walks east from below an eye, for two and a half seconds.
static walk walk_east(const char *file, clv_vec3 eye)
{
    g_autofree char *path = g_build_filename(source_path("tests/release/files"), file, NULL);
    document opened;
    clv_walker *walker = NULL;
    require_ok(document_open(&opened, path, &(read_options){0}, &error) &&
               document_need_surfaces(&opened, NULL, &error) &&
               document_need_tree(&opened, NULL, &error) &&
               document_need_cells(&opened, NULL, &error) &&
               (walker = clv_walker_create(opened.level.tree, opened.level.cells, NULL, &error)));
    assert_true(clv_walker_place(walker, eye));
    walk seen = {.body = clv_walker_body(walker)};
    for (int step = 0; step < 300; step++) {
        clv_walk_events events = clv_walker_step(walker, &(clv_walk_input){.move = {1, 0, 0}});
        clv_walk_state now = clv_walker_state(walker);
        for (size_t i = 0; i < events.count; i++) {
            if (!seen.first_trigger) {
                seen.first_trigger = g_intern_string(events.items[i].name);
            }
            if (events.items[i].kind == CLV_WALK_TELEPORTED) {
                seen.teleported_to = now.feet;
            }
        }
        seen.end = now.feet;
        seen.highest = fmax(seen.highest, now.feet.z);
        seen.swam |= now.is_swimming;
    }
    clv_walker_destroy(walker);
    document_close(&opened);
    return seen;
}

// Each trigger has a lane of its own, and they are 4 apart.
static walk walk_lane(const char *file, int lane, const char *trigger)
{
    walk seen = walk_east(file, (clv_vec3){0, 4 * lane, 2});
    require(g_strcmp0(seen.first_trigger, trigger) == 0, "%s: %s was not met", file, trigger);
    return seen;
}

TEST(a_level_files_body_triggers_and_doors_act)
{
    const char *files[] = {"walking.level.json", "walking.clv"};
    for (size_t i = 0; i < G_N_ELEMENTS(files); i++) {
        walk plain = walk_lane(files[i], 0, "sill");
        assert_memory_equal(&plain.body, (&(clv_body){2, 0.75, 1.75, 0.5, 40, 4, 1.25, 12}),
                            sizeof(clv_body));
        assert_false(plain.swam);
        clv_vec3 arrival = walk_lane(files[i], 1, "gate").teleported_to;
        assert_near_point(arrival, 9, -1, 0, 0.05);
        // A push of 9 against a gravity of 12 lifts the body by at least 81 / 24.
        assert_true(walk_lane(files[i], 2, "spring").highest > 3.3);
        assert_true(walk_lane(files[i], 3, "pool").swam);
        // The doors stand from x = 5 to 5.5.
        assert_true(walk_lane(files[i], 4, "door").end.x > 6);
        assert_true(walk_lane(files[i], 5, "shuttle").end.x > 6);
        assert_true(walk_lane(files[i], 6, "once").end.x > 6);
    }
}

TEST(a_maps_door_opens_on_the_way_to_its_teleporter)
{
    const char *files[] = {"room.map", "room.clv"};
    for (size_t i = 0; i < G_N_ELEMENTS(files); i++) {
        clv_vec3 arrival = walk_east(files[i], (clv_vec3){48, 128, 48}).teleported_to;
        assert_near(arrival.x, 48, 1);
        assert_near(arrival.y, 64, 1);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_level_files_body_triggers_and_doors_act),
        cmocka_unit_test(a_maps_door_opens_on_the_way_to_its_teleporter),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
