// Runs the movers for one step. A mover carries the walker, pushes it aside, or is blocked by it.
#include "walk/walker.h"

// A mover that turns or grows moves some of its surface further than it would move the body's
// centre. So a push that fails is doubled, up to this factor.
#define MOST_PUSH_FACTOR 8

static uint32_t machine_index(const clv_walker *walker, const machine *driver)
{
    return (uint32_t)(driver - walker->world.machinery->machines.items);
}

// Under a game's rules, a machine's progress is its part's position.
static transform part_place(const clv_walker *walker, const mover_state *state)
{
    const game_rules *rules = walker->game.rules;
    uint32_t part = machine_index(walker, state->driver);
    return vec3_is_zero(state->driver->turn)
               ? transform_translation(rules_offset_at(rules, part, state->progress))
               : machine_place(state->driver, state->progress / rules_track_end(rules, part));
}

static transform place_of(const clv_walker *walker, uint32_t index, const mover_state *state)
{
    const clv_scene *scene = walker->world.scene;
    if (state->is_gone) {
        return transform_scaling((clv_vec3){0, 0, 0});
    }
    if (state->driver && walker->game.rules) {
        return part_place(walker, state);
    }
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
            mover_state *state = &walker->movers[world->mover_of_machine[i]];
            state->driver = &world->machinery->machines.items[i];
            state->is_gone |= state->driver->habit == HABIT_ABSENT;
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
    if (walker->game.rules) {
        game_begin(&walker->game);
    }
    walker_start_movers(walker, time);
}

// Advances a door's or a lift's state machine by one step.
static void advance_machine(mover_state *state, bool is_triggered)
{
    const machine *driver = state->driver;
    if (driver->habit >= HABIT_VANISHES) {
        state->is_gone |= is_triggered;
        return;
    }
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

// Puts a mover in its next place, unless the walker blocks it.
static bool try_move(clv_walker *walker, uint32_t index, const mover_state *next)
{
    walk_world *world = &walker->world;
    transform before = world->poses.poses.items[index].place;
    walk_world_put(world, index, place_of(walker, index, next));
    if (next->is_gone || push_walker(walker, index, &before)) {
        return true;
    }
    walk_world_put(world, index, before);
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
    if (next.driver && !walker->game.rules &&
        !(walker->is_locked && walker->is_locked[machine_index(walker, next.driver)])) {
        advance_machine(&next, next.driver->channel < world->machinery->machines.count &&
                                   walker->is_live[next.driver->channel]);
    }
    bool moves = next.clock != state->clock || next.progress != state->progress ||
                 next.is_gone != state->is_gone;
    if (moves && !try_move(walker, index, &next)) {
        bool turns_back =
            next.progress != state->progress && next.driver && next.driver->habit != HABIT_ONCE;
        state->phase = !turns_back                       ? state->phase
                       : next.progress > state->progress ? PHASE_RETURNING
                                                         : PHASE_GOING;
        return true;
    }
    bool changes = moves || next.wait != state->wait || next.phase != state->phase;
    *state = next;
    return changes;
}

// The same for a part of the game's rules, which need not have a mover.
static bool run_part(clv_walker *walker, uint32_t part)
{
    game_state *game = &walker->game;
    part_state next = game_next_state(game, part);
    bool changes = game->of_parts[part].motion != NULL;
    uint32_t index = walker->world.mover_of_machine[part];
    if (index != NO_INDEX) {
        mover_state *state = &walker->movers[index], moved = *state;
        moved.progress = next.position;
        moved.is_gone = next.is_gone;
        changes |= moved.is_gone != state->is_gone;
        if ((moved.progress != state->progress || moved.is_gone != state->is_gone) &&
            !try_move(walker, index, &moved)) {
            game_block(game, part);
            return true;
        }
        *state = moved;
    }
    game->of_parts[part] = next;
    return changes;
}

bool walker_run_movers(clv_walker *walker, bool holds_time)
{
    bool changes = false;
    if (walker->game.rules) {
        game_advance(&walker->game);
        for (uint32_t i = 0; i < walker->game.rules->parts.count; i++) {
            changes |= run_part(walker, i);
        }
    }
    for (uint32_t i = 0; i < walker->world.moving->source->movers.count; i++) {
        changes |=
            walker->world.moving->source->movers.items[i].body && run_mover(walker, i, holds_time);
    }
    return changes;
}
