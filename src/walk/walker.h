// The walker's state, and the parts of its step.
//
// The box only ever moves by sweeps, which stop a tolerance short of what they meet, and a mover
// that could not push it aside is put back. So it is never inside anything.
#ifndef WALK_WALKER_H
#define WALK_WALKER_H

#include "walk/obeying.h"
#include "walk/walk_world.h"

// A move shorter than this share of the gap round the box is only rounding.
#define LEAST_MOVE_GAPS (1.0 / 64)

typedef enum machine_phase {
    PHASE_HOME,
    PHASE_GOING,
    PHASE_FAR,
    PHASE_RETURNING,
} machine_phase;

// The state of one of the walk world's movers.
typedef struct mover_state {
    const machine *driver; // or NULL
    double clock;          // of its own course, which waits while the walker is in the way
    machine_phase phase;
    double progress; // from 0 at home to 1
    double wait;     // seconds left at either end
    bool is_gone;
} mover_state;

struct clv_walker {
    walk_world world;
    clv_body body;
    clv_vec3 up, half_size;
    double least_ground_cosine; // between up and the normal of what can be stood on

    clv_vec3 centre, velocity;
    bool on_ground, is_swimming, is_still;
    uint32_t carrier; // the mover that it stands on, or NO_INDEX
    double eye_lag;

    game_state game;
    const bool *is_locked; // for each of a tour's machines, whether it never starts; or NULL
    mover_state *movers;
    bool *touches;          // for each trigger
    bool *is_live;          // for each channel: one of its triggers was met in the last step
    bool may_climb;         // it touches a trigger in which it swims
    clv_walk_event *events; // with room for all that one step can give
    size_t event_count;
};

// As clv_walker_create. A strict walker obeys the game's rules, if the level has any.
clv_walker *walker_create(const clv_tree *tree, const clv_cells *cells,
                          const clv_walk_options *options, bool is_strict, clv_error *error);

// Sets off the nearest thing on a segment that a shot would. Returns its trigger, or NULL.
const trigger *walker_shoot(clv_walker *walker, clv_vec3 from, clv_vec3 to);

// Returns a vector's component along the walker's up direction.
static inline double walker_rise(const clv_walker *walker, clv_vec3 offset)
{
    return vec3_dot(walker->up, offset);
}

// Returns a vector's horizontal part.
static inline clv_vec3 walker_horizontal(const clv_walker *walker, clv_vec3 offset)
{
    return vec3_add_scaled(offset, walker->up, -walker_rise(walker, offset));
}

static inline double walker_half_height(const clv_walker *walker)
{
    return fabs(walker_rise(walker, walker->half_size));
}

// Returns how far a point is above the bottom of the level's bounds.
static inline double walker_altitude(const clv_walker *walker, clv_vec3 point)
{
    clv_box bounds = walker->world.scene->bounds;
    return walker_rise(walker, point) -
           lesser(walker_rise(walker, bounds.min), walker_rise(walker, bounds.max));
}

// Returns the height of the box's centre above the ground that it stands on.
static inline double walker_centre_height(const clv_walker *walker)
{
    return walker_half_height(walker) + walker->world.tolerance;
}

static inline bool walker_fits(const clv_walker *walker, clv_vec3 centre)
{
    moving_box box = box_moving(walker->half_size, centre, centre);
    return !contact_is_stuck(walk_world_sweep(&walker->world, box, NO_INDEX).met);
}

// Sweeps the box along `by`, and moves its start to where it stops. A box that is stuck stays put.
walk_hit walker_push(const clv_walker *walker, moving_box *box, clv_vec3 by, uint32_t ignored);

bool walker_is_in_liquid(const clv_walker *walker, clv_vec3 centre);

// Fills the body's zero fields from the level's own body, or else from a guess by the level's size.
// It fails if the result is not a valid body.
bool body_resolve(clv_body *body, const clv_scene *scene, clv_error *error);

bool walker_place_at_start(clv_walker *walker);

// Puts the walker, at rest and in the air, at the nearest place to `centre` where it fits. Returns
// false if there is none within the body's size.
bool walker_teleport(clv_walker *walker, clv_vec3 centre);

// Puts each mover where its clock and its machine's progress have it.
void walker_start_movers(clv_walker *walker, double time);

// Sends the doors and lifts home, and forgets the triggers that were touched.
void walker_start_again(clv_walker *walker, double time);

// Whether the box meets the trigger when its centre makes this move.
bool walker_meets_trigger(const clv_walker *walker, const trigger *at, clv_vec3 from, clv_vec3 to,
                          bool *from_right);

// The parts of a step, in order. The first is true if any mover or its wait has changed.
bool walker_run_movers(clv_walker *walker, bool holds_time);
void walker_move(clv_walker *walker, const clv_walk_input *input);
void walker_meet_triggers(clv_walker *walker, clv_vec3 came_from);

#endif
