// A body that walks through a level, and the doors, lifts and triggers that it sets off.
//
// A walker is the caller's, for one thread. The level is only read, so any number may share it.
// Stepping allocates nothing, and the same inputs give the same walk.
#ifndef CLEAVE_WALK_H
#define CLEAVE_WALK_H

#include <cleave/cells.h>

CLV_BEGIN_DECLS

#define CLV_WALK_STEP_SECONDS (1.0 / 120)

typedef struct clv_walker clv_walker;

// An upright box, in the scene's units. Whatever is zero comes from the level, scaled to the
// height.
typedef struct clv_body {
    double height, width;
    double eye;     // above the feet
    double step;    // the highest that is climbed without a jump
    double slope;   // the steepest that is stood on, in degrees
    double speed;   // a second
    double jump;    // how high
    double gravity; // a second, each second
} clv_body;

typedef struct clv_walk_options {
    clv_body body;
    double time; // of the level's movers at the start, in seconds
    clv_vec3 up; // the axis nearest to this is up; zero for the scene's own
} clv_walk_options;

typedef struct clv_walk_input {
    // The way to go, as a share of the body's speed. The part that is up or down only swims.
    clv_vec3 move;
    bool jump;
    bool holds_time; // movers that run for ever stand still; doors and lifts do not
} clv_walk_input;

typedef struct clv_walk_state {
    clv_vec3 feet; // the middle of the box's underside
    clv_vec3 eye;  // lags a little behind a step up or down
    clv_vec3 velocity;
    bool on_ground, is_swimming;
    bool is_lost;  // it has fallen below the whole level
    bool is_still; // more steps without input would change nothing
} clv_walk_state;

typedef enum clv_walk_event_kind {
    CLV_WALK_ENTERED,    // the body has begun to touch a volume
    CLV_WALK_LEFT,       // or has ceased to
    CLV_WALK_CROSSED,    // its middle has crossed a line
    CLV_WALK_TELEPORTED, // a trigger has sent it elsewhere
} clv_walk_event_kind;

typedef struct clv_walk_event {
    clv_walk_event_kind kind;
    uint32_t trigger; // from 0 in the order read
    const char *name; // the scene's; it is empty for the zone round a door or a lift
    bool from_right;  // of a line, looking from its first end to its second
    clv_vec3 heading; // that a teleporter gives
} clv_walk_event;

// Valid until the next step.
typedef struct clv_walk_events {
    const clv_walk_event *items;
    size_t count;
} clv_walk_events;

// The tree and the cells must be of one scene, and must outlive the walker. `options` may be NULL,
// and so may the cells of a level without brushes or sectors; then nothing is inside a closed mesh.
// The walker stands at the level's start, or else on a large floor or on the terrain's middle. It
// fails with CLV_ERROR_ARGUMENT if the body makes no sense, or fits nowhere.
clv_walker *clv_walker_create(const clv_tree *tree, const clv_cells *cells,
                              const clv_walk_options *options, clv_error *error);
void clv_walker_destroy(clv_walker *walker);

// With nothing left at zero.
clv_body clv_walker_body(const clv_walker *walker);
clv_walk_state clv_walker_state(const clv_walker *walker);

// Stands the body on the ground below an eye, or floats it there in a liquid. It may be shifted by
// its own size to fit. False, with nothing changed, if there is no room or no ground.
bool clv_walker_place(clv_walker *walker, clv_vec3 eye);

// Moves the doors, the lifts and the body on by CLV_WALK_STEP_SECONDS.
clv_walk_events clv_walker_step(clv_walker *walker, const clv_walk_input *input);

CLV_END_DECLS

#endif
