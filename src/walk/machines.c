// Running the movers, which carry the walker, push it aside, or wait for it.
#include "walk/walker.h"

// A mover that turns or grows moves some of its surface further than it would the body's centre.
#define HARDEST_SHOVE 8

static transform place_of(const clv_walker *walker, uint32_t index, const mover_state *state)
{
    const clv_scene *level = walker->set.level;
    transform place = index < level->movers.count
                          ? mover_place(&level->movers.items[index], state->clock)
                          : transform_identity();
    return state->driver ? transform_compose(machine_place(state->driver, state->progress), place)
                         : place;
}

void walker_start_movers(clv_walker *walker, double time)
{
    stage *set = &walker->set;
    for (size_t i = 0; i < set->level->machinery.machines.count; i++) {
        if (set->mover_of_machine[i] != NO_INDEX) {
            walker->movers[set->mover_of_machine[i]].driver =
                &set->level->machinery.machines.items[i];
        }
    }
    for (uint32_t i = 0; i < set->cast->movers.count; i++) {
        walker->movers[i].clock = time;
        if (set->cast->movers.items[i].body) {
            stage_put(set, i, place_of(walker, i, &walker->movers[i]));
        }
    }
}

static void drive(mover_state *state, bool is_triggered)
{
    const machine *driver = state->driver;
    bool is_held = is_triggered && driver->habit == HABIT_DOOR;
    state->wait = is_held && state->phase == PHASE_FAR
                      ? driver->wait
                      : greater(state->wait - CLV_WALK_STEP_SECONDS, 0);
    if ((state->phase == PHASE_HOME && is_triggered && state->wait == 0) ||
        (state->phase == PHASE_RETURNING && is_held)) {
        state->phase = PHASE_GOING;
    } else if (state->phase == PHASE_FAR && state->wait == 0 && !is_held &&
               driver->habit != HABIT_ONCE) {
        state->phase = PHASE_RETURNING;
    }
    if (state->phase == PHASE_GOING || state->phase == PHASE_RETURNING) {
        double share = CLV_WALK_STEP_SECONDS / driver->seconds;
        bool is_going = state->phase == PHASE_GOING;
        state->progress = clamp(state->progress + (is_going ? share : -share), 0, 1);
        if (state->progress == is_going) {
            state->phase = is_going ? PHASE_FAR : PHASE_HOME;
            state->wait = is_going || driver->habit == HABIT_SHUTTLE ? driver->wait : 0;
        }
    }
}

static bool overlaps(const clv_walker *walker, uint32_t index, clv_vec3 centre)
{
    moving_box box = {walker->half_size, centre, centre};
    contact met = NO_CONTACT;
    return stage_mover_meets_box(&walker->set, index, &box, &met) && contact_is_stuck(met);
}

// For a mover that has just left `before`. False if the walker has nowhere to go.
static bool make_way(clv_walker *walker, uint32_t index, const transform *before)
{
    bool rides = walker->on_ground && walker->carrier == index;
    if (!rides && !overlaps(walker, index, walker->centre)) {
        return true;
    }
    clv_vec3 held = vec3_add_scaled(walker->centre, walker->up, rides ? -walker_waist(walker) : 0);
    transform back = transform_inverse(before);
    clv_vec3 shift = vec3_sub(
        transform_point(&walker->set.poses.poses.items[index].place, transform_point(&back, held)),
        held);
    for (int shove = 1; shove <= HARDEST_SHOVE; shove *= 2) {
        // Upward first, so that a wall that stops the rider sideways does not stop the lift.
        moving_box box = {.half_size = walker->half_size, .start = walker->centre};
        clv_vec3 level = vec3_scale(walker_level(walker, shift), shove);
        walker_push(walker, &box, vec3_sub(vec3_scale(shift, shove), level), index);
        walker_push(walker, &box, level, index);
        if (!overlaps(walker, index, box.start)) {
            walker->centre = box.start;
            return true;
        }
    }
    return false;
}

static bool run_mover(clv_walker *walker, uint32_t index, bool holds_time)
{
    stage *set = &walker->set;
    mover_state *state = &walker->movers[index], next = *state;
    if (!holds_time && index < set->level->movers.count &&
        course_runs(&set->level->movers.items[index].path)) {
        next.clock += CLV_WALK_STEP_SECONDS;
    }
    if (next.driver) {
        drive(&next, next.driver->channel < set->level->machinery.machines.count &&
                         walker->is_live[next.driver->channel]);
    }
    bool moves = next.clock != state->clock || next.progress != state->progress;
    if (moves) {
        transform before = set->poses.poses.items[index].place;
        stage_put(set, index, place_of(walker, index, &next));
        if (!make_way(walker, index, &before)) {
            stage_put(set, index, before);
            bool turns_back =
                next.progress != state->progress && next.driver && next.driver->habit != HABIT_ONCE;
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
    for (uint32_t i = 0; i < walker->set.cast->movers.count; i++) {
        changes |= walker->set.cast->movers.items[i].body && run_mover(walker, i, holds_time);
    }
    return changes;
}
