// The walker's state, and the parts of its step.
//
// The box only ever moves by sweeps, which stop a tolerance short of what they meet, and a mover
// that could not push it aside is put back. So it is never inside anything.
#ifndef WALK_WALKER_H
#define WALK_WALKER_H

#include "walk/stage.h"

typedef enum machine_phase {
    PHASE_HOME,
    PHASE_GOING,
    PHASE_FAR,
    PHASE_RETURNING,
} machine_phase;

// Of one of the stage's movers.
typedef struct mover_state {
    const machine *driver; // or NULL
    double clock;          // of its own course, which waits while the walker is in the way
    machine_phase phase;
    double progress; // from 0 at home to 1
    double wait;     // seconds left at either end
} mover_state;

struct clv_walker {
    stage set;
    clv_body body;
    clv_vec3 up, half_size;
    double least_ground_cosine; // between up and the normal of what can be stood on

    clv_vec3 centre, velocity;
    bool on_ground, is_swimming, is_still;
    uint32_t carrier; // the mover that it stands on, or NO_INDEX
    double eye_lag;

    mover_state *movers;
    bool *touches;          // for each trigger
    bool *is_live;          // for each channel: one of its triggers was met in the last step
    bool may_climb;         // it touches a trigger in which it swims
    clv_walk_event *events; // with room for all that one step can give
    size_t event_count;
};

static inline double walker_rise(const clv_walker *walker, clv_vec3 offset)
{
    return vec3_dot(walker->up, offset);
}

static inline clv_vec3 walker_level(const clv_walker *walker, clv_vec3 offset)
{
    return vec3_add_scaled(offset, walker->up, -walker_rise(walker, offset));
}

static inline double walker_half_height(const clv_walker *walker)
{
    return fabs(walker_rise(walker, walker->half_size));
}

// How far a point is above the level's lowest.
static inline double walker_altitude(const clv_walker *walker, clv_vec3 point)
{
    clv_box bounds = walker->set.level->bounds;
    return walker_rise(walker, point) -
           lesser(walker_rise(walker, bounds.min), walker_rise(walker, bounds.max));
}

// From the ground that it stands on to the box's centre.
static inline double walker_waist(const clv_walker *walker)
{
    return walker_half_height(walker) + walker->set.tolerance;
}

static inline bool walker_fits(const clv_walker *walker, clv_vec3 centre)
{
    moving_box box = {walker->half_size, centre, centre};
    return !contact_is_stuck(stage_sweep(&walker->set, box, NO_INDEX).met);
}

// Moves the box's start as far as it can go. It stays where it is if it is stuck.
stage_hit walker_push(const clv_walker *walker, moving_box *box, clv_vec3 by, uint32_t ignored);

bool walker_is_in_liquid(const clv_walker *walker, clv_vec3 centre);

// Fills in what the caller and then the level leave at zero.
bool body_resolve(clv_body *body, const clv_scene *level, clv_error *error);

bool walker_place_at_start(clv_walker *walker);

// To the nearest place that fits, at rest and in the air. False if there is none within reach.
bool walker_appear(clv_walker *walker, clv_vec3 centre);

void walker_start_movers(clv_walker *walker, double time);

// The parts of a step, in order. The first is true if any mover or its wait has changed.
bool walker_run_movers(clv_walker *walker, bool holds_time);
void walker_move(clv_walker *walker, const clv_walk_input *input);
void walker_meet_triggers(clv_walker *walker, clv_vec3 came_from);

#endif
