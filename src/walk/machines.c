// Runs the movers for one step. A mover carries the walker, pushes it aside, or is blocked by it.
#include "walk/walker.h"

// A mover that turns or grows moves some of its surface further than it would move the body's
// centre. So a push that fails is doubled, up to this factor.
#define MOST_PUSH_FACTOR 8

static transform place_of(const clv_walker *walker, uint32_t index, const mover_state *state)
{
    const clv_scene *scene = walker->world.scene;
    transform place = index < scene->source->movers.count
                          ? mover_place(&scene->source->movers.items[index], state->clock)
                          : transform_identity();
    return state->driver ? transform_compose(machine_place(state->driver, state->progress), place)
                         : place;
}

void walker_start_movers(clv_walker *walker, double time)
{
    walk_world *world = &walker->world;
    for (size_t i = 0; i < world->machinery->machines.count; i++) {
        if (world->mover_of_machine[i] != NO_INDEX) {
            walker->movers[world->mover_of_machine[i]].driver =
                &world->machinery->machines.items[i];
        }
    }
    for (uint32_t i = 0; i < world->moving->source->movers.count; i++) {
        walker->movers[i].clock = time;
        if (world->moving->source->movers.items[i].body) {
            walk_world_put(world, i, place_of(walker, i, &walker->movers[i]));
        }
    }
}

void walker_start_again(clv_walker *walker, double time)
{
    const walk_world *world = &walker->world;
    memset(walker->movers, 0, world->moving->source->movers.count * sizeof *walker->movers);
    memset(walker->touches, 0, world->machinery->triggers.count * sizeof *walker->touches);
    memset(walker->is_live, 0, world->machinery->machines.count * sizeof *walker->is_live);
    walker->may_climb = false;
    walker_start_movers(walker, time);
}

// Advances a door's or a lift's state machine by one step.
static void advance_machine(mover_state *state, bool is_triggered)
{
    const machine *driver = state->driver;
    bool is_held = is_triggered && driver->habit == CLV_HABIT_DOOR;
    state->wait = is_held && state->phase == PHASE_FAR
                      ? driver->wait
                      : greater(state->wait - CLV_WALK_STEP_SECONDS, 0);
    if ((state->phase == PHASE_HOME && is_triggered && state->wait == 0) ||
        (state->phase == PHASE_RETURNING && is_held)) {
        state->phase = PHASE_GOING;
    } else if (state->phase == PHASE_FAR && state->wait == 0 && !is_held &&
               driver->habit != CLV_HABIT_ONCE) {
        state->phase = PHASE_RETURNING;
    }
    if (state->phase == PHASE_GOING || state->phase == PHASE_RETURNING) {
        double share = CLV_WALK_STEP_SECONDS / driver->seconds;
        bool is_going = state->phase == PHASE_GOING;
        state->progress = clamp(state->progress + (is_going ? share : -share), 0, 1);
        if (state->progress == is_going) {
            state->phase = is_going ? PHASE_FAR : PHASE_HOME;
            state->wait = is_going || driver->habit == CLV_HABIT_SHUTTLE ? driver->wait : 0;
        }
    }
}

static bool overlaps(const clv_walker *walker, uint32_t index, clv_vec3 centre)
{
    moving_box box = box_moving(walker->half_size, centre, centre);
    contact met = NO_CONTACT;
    return walk_world_mover_meets_box(&walker->world, index, &box, &met) && contact_is_stuck(met);
}

// Carries or pushes the walker with a mover that has just moved from `before`. Returns false, and
// leaves the walker where it was, if no push gets it clear.
static bool push_walker(clv_walker *walker, uint32_t index, const transform *before)
{
    bool rides = walker->on_ground && walker->carrier == index;
    if (!rides && !overlaps(walker, index, walker->centre)) {
        return true;
    }
    clv_vec3 held =
        vec3_add_scaled(walker->centre, walker->up, rides ? -walker_centre_height(walker) : 0);
    transform back = transform_inverse(before);
    clv_vec3 shift = vec3_sub(transform_point(&walker->world.poses.poses.items[index].place,
                                              transform_point(&back, held)),
                              held);
    for (int factor = 1; factor <= MOST_PUSH_FACTOR; factor *= 2) {
        // The vertical part goes first, so that a wall that stops the rider sideways does not stop
        // the lift.
        moving_box box = {.half_size = walker->half_size, .start = walker->centre};
        clv_vec3 across = vec3_scale(walker_horizontal(walker, shift), factor);
        walker_push(walker, &box, vec3_sub(vec3_scale(shift, factor), across), index);
        walker_push(walker, &box, across, index);
        if (!overlaps(walker, index, box.start)) {
            walker->centre = box.start;
            return true;
        }
    }
    return false;
}

// Advances one mover, and returns whether anything changed. A mover that the walker blocks is put
// back, and a machine then reverses, unless it moves only once.
static bool run_mover(clv_walker *walker, uint32_t index, bool holds_time)
{
    walk_world *world = &walker->world;
    mover_state *state = &walker->movers[index], next = *state;
    if (!holds_time && index < world->scene->source->movers.count &&
        course_runs(&world->scene->source->movers.items[index].path)) {
        next.clock += CLV_WALK_STEP_SECONDS;
    }
    if (next.driver) {
        advance_machine(&next, next.driver->channel < world->machinery->machines.count &&
                                   walker->is_live[next.driver->channel]);
    }
    bool moves = next.clock != state->clock || next.progress != state->progress;
    if (moves) {
        transform before = world->poses.poses.items[index].place;
        walk_world_put(world, index, place_of(walker, index, &next));
        if (!push_walker(walker, index, &before)) {
            walk_world_put(world, index, before);
            bool turns_back = next.progress != state->progress && next.driver &&
                              next.driver->habit != CLV_HABIT_ONCE;
            state->phase = !turns_back                       ? state->phase
                           : next.progress > state->progress ? PHASE_RETURNING
                                                             : PHASE_GOING;
            return true;
        }
    }
    bool changes = moves || next.wait != state->wait || next.phase != state->phase;
    *state = next;
    return changes;
}

bool walker_run_movers(clv_walker *walker, bool holds_time)
{
    bool changes = false;
    for (uint32_t i = 0; i < walker->world.moving->source->movers.count; i++) {
        changes |=
            walker->world.moving->source->movers.items[i].body && run_mover(walker, i, holds_time);
    }
    return changes;
}
