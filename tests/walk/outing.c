#include "walk/outing.h"

#include "walk/stage.h"

outing outing_open(const char *path, const char *map, clv_walk_options options)
{
    outing trip = {.events = g_string_new(NULL)};
    level *opened = &trip.opened;
    require_ok(level_read(opened, path, &(read_options){.map = map}, &error) &&
               level_carve(opened, NULL, &error) && level_compile(opened, NULL, &error) &&
               (!stage_needs_cells(opened->scene) || level_need_cells(opened, NULL, &error)));
    require_ok(trip.walker = clv_walker_create(opened->tree, opened->cells, &options, &error));
    trip.now = clv_walker_state(trip.walker);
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
    require(trip.opened.scene->warnings.count == 0, "%s",
            trip.opened.scene->warnings.items[0].message);
    stand_at(&trip, 0, 0, 0.1);
    return trip;
}

void outing_close(outing *trip)
{
    clv_walker_destroy(trip->walker);
    level_close(&trip->opened);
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
