#include "walk/outing.h"

#include "formats/common/problems.h"
#include "walk/walker.h"

static outing open_with(const char *path, read_options reading, clv_walk_options options)
{
    outing trip = {.events = g_string_new(NULL)};
    document *opened = &trip.opened;
    require_ok(document_open(opened, path, &reading, &error) &&
               document_need_surfaces(opened, NULL, &error) &&
               document_need_tree(opened, NULL, &error) &&
               (!walk_world_needs_cells(opened->level.scene) ||
                document_need_cells(opened, NULL, &error)));
    require_ok(trip.walker = walker_create(opened->level.tree, opened->level.cells, &options,
                                           reading.findings != NULL, &error));
    trip.now = clv_walker_state(trip.walker);
    return trip;
}

outing outing_open(const char *path, const char *map, clv_walk_options options)
{
    return open_with(path, (read_options){.map = map}, options);
}

outing outing_playing(const char *path, play_request play, bool is_strict)
{
    game_findings findings = {0};
    outing trip =
        open_with(path, (read_options){.play = play, .findings = is_strict ? &findings : NULL},
                  (clv_walk_options){0});
    findings_free(&findings);
    trip.opened.reading.findings = NULL;
    return trip;
}

outing outing_in(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *members = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    g_autofree char *text = g_strdup_printf("{'cleave': 1, %s}", members);
    outing trip = outing_open(scratch_quoted("walk.level.json", text), NULL, (clv_walk_options){0});
    require(trip.opened.level.warnings.all.count == 0, "%s",
            trip.opened.level.warnings.all.items[0].message);
    stand_at(&trip, 0, 0, 0.1);
    return trip;
}

void outing_close(outing *trip)
{
    clv_walker_destroy(trip->walker);
    document_close(&trip->opened);
    g_string_free(trip->events, TRUE);
}

void stand_at(outing *trip, double x, double y, double z)
{
    clv_vec3 eye = {x, y, z + clv_walker_body(trip->walker).eye};
    require(clv_walker_place(trip->walker, eye), "no room at %g %g %g", x, y, z);
    trip->now = clv_walker_state(trip->walker);
    trip->highest = trip->now.feet.z;
}

void go_on(outing *trip, clv_walk_input input, double seconds)
{
    static const char *const verbs[] = {"entered", "left", "crossed", "teleported by"};
    for (long i = 0; i < lround(seconds * STEPS_A_SECOND); i++) {
        clv_walk_events events = clv_walker_step(trip->walker, &input);
        for (const clv_walk_event *at = events.items; at < events.items + events.count; at++) {
            if (*at->name) {
                g_string_append_printf(trip->events, "%s %s%s; ", verbs[at->kind], at->name,
                                       at->from_right ? " from the right" : "");
            }
        }
        trip->now = clv_walker_state(trip->walker);
        trip->highest = greater(trip->highest, trip->now.feet.z);
    }
}
