// A level with a walker in it.
#ifndef TESTS_WALK_OUTING_H
#define TESTS_WALK_OUTING_H

#include "document/document.h"
#include "support/check.h"
#include "support/files.h"

#include <cleave/walk.h>
#include <glib.h>

#define STEPS_A_SECOND 120

// More than the gap that a person keeps from what it touches, in metres.
#define GAP 0.002

// For the level file: a floor whose top is at 0, and the box between two corners.
#define BOX(min, max) "{'box': {'min': [" min "], 'max': [" max "]}"
#define GROUND BOX("-20, -20, -1", "20, 20, 0") "}"

typedef struct outing {
    document opened;
    clv_walker *walker;
    clv_walk_state now;
    double highest;  // of the feet, since it was last placed
    GString *events; // such as "entered hall; crossed sill from the right; "
} outing;

// `map` may be NULL.
outing outing_open(const char *path, const char *map, clv_walk_options options);

// A strict walker obeys the game's rules, and any other takes the tour.
outing outing_playing(const char *path, play_request play, bool is_strict);

// Of a level file with these members, in which ' stands for ". The walker stands at the origin.
outing outing_in(const char *format, ...) G_GNUC_PRINTF(1, 2);
void outing_close(outing *trip);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(outing, outing_close)

// On the ground below the point.
void stand_at(outing *trip, double x, double y, double z);
void go_on(outing *trip, clv_walk_input input, double seconds);

static inline void go(outing *trip, double x, double y, double seconds)
{
    go_on(trip, (clv_walk_input){.move = {x, y, 0}}, seconds);
}

#endif
