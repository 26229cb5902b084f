// Finds the triggers that the walker met in a step, reports them, and applies their effects.
#include "walk/walker.h"

static void report(clv_walker *walker, clv_walk_event_kind kind, uint32_t index, bool from_right)
{
    const trigger *met = &walker->world.machinery->triggers.items[index];
    walker->events[walker->event_count++] =
        (clv_walk_event){kind, index, met->name, from_right, met->heading};
}

// Returns how far the point is to the left of the line from `start` along `run`, times the run's
// length.
static double leftward(clv_vec3 start, clv_vec3 run, clv_vec3 point)
{
    return vec3_cross(run, vec3_sub(point, start)).z;
}

// Whether a step crossed a line trigger. A point on a line counts as on its left, so
// a crossing counts exactly once, even where two lines meet.
static bool crosses(const clv_walker *walker, const trigger *line, clv_vec3 from, clv_vec3 to,
                    bool *from_right)
{
    clv_vec3 run = vec3_sub(line->ends[1], line->ends[0]);
    *from_right = leftward(line->ends[0], run, from) < 0;
    if (*from_right == (leftward(line->ends[0], run, to) < 0)) {
        return false;
    }
    clv_vec3 step = vec3_sub(to, from);
    return (leftward(from, step, line->ends[0]) < 0) != (leftward(from, step, line->ends[1]) < 0) &&
           to.z + walker->half_size.z >= line->ends[0].z &&
           to.z - walker->half_size.z <= line->ends[1].z;
}

bool walker_meets_trigger(const clv_walker *walker, const trigger *at, clv_vec3 from, clv_vec3 to,
                          bool *from_right)
{
    clv_box passed = {vec3_sub(vec3_min(from, to), walker->half_size),
                      vec3_add(vec3_max(from, to), walker->half_size)};
    *from_right = false;
    return at->is_line ? crosses(walker, at, from, to, from_right)
                       : boxes_overlap(passed, (clv_box){at->ends[0], at->ends[1]});
}

// The walker has no hands, so it uses a switch by coming within reach of its front, with nothing
// between.
static bool is_within_reach(const clv_walker *walker, const trigger *line)
{
    clv_vec3 start = walker_horizontal(walker, line->ends[0]);
    clv_vec3 run = walker_horizontal(walker, vec3_sub(line->ends[1], line->ends[0]));
    clv_vec3 eye = vec3_add_scaled(walker->centre, walker->up, walker_half_height(walker) / 2);
    clv_vec3 offset = vec3_sub(walker_horizontal(walker, eye), start);
    double along = clamp(vec3_dot(offset, run) / vec3_dot(run, run), 0.1, 0.9);
    clv_vec3 way = vec3_sub(vec3_scale(run, along), offset);
    double distance = vec3_length(way);
    if (leftward(start, run, eye) >= 0 || distance > walker->game.rules->reach) {
        return false;
    }
    double gap = walker->world.tolerance;
    moving_box hand = box_moving((clv_vec3){gap, gap, gap}, eye, vec3_add(eye, way));
    contact met = walk_world_sweep(&walker->world, hand, NO_INDEX).met;
    return (1 - met.fraction) * distance < walker->body.width / 2;
}

// Under a game's rules a trigger has its effect only if its rule is set off. A rule is set off anew
// in each step, and so holds a door open, unless it would then undo or repeat itself.
static bool obey(clv_walker *walker, const trigger *at, bool is_new)
{
    const game_rules *rules = walker->game.rules;
    const game_rule *met = &rules->all.items[at->channel];
    return (is_new || met->role == ROLE_AT_HAND || met->needs_arming ||
            (at->effect != CLV_EFFECT_NONE && at->effect != CLV_EFFECT_TELEPORT)) &&
           game_set_off(&walker->game, at->channel);
}

const trigger *walker_shoot(clv_walker *walker, clv_vec3 from, clv_vec3 to)
{
    const game_rules *rules = walker->game.rules;
    const trigger *nearest = NULL;
    moving_box shot = box_moving((clv_vec3){1, 1, 1}, from, to);
    for (size_t i = 0; rules && i < rules->machinery.triggers.count; i++) {
        const trigger *at = &rules->machinery.triggers.items[i];
        clv_box target = box_of_points(at->ends, 2);
        if (rules->all.items[at->channel].cause == CAUSE_SHOT &&
            !walker->game.of_rules[at->channel].is_spent &&
            box_comes_near(&shot, target, walker->world.tolerance, 1) &&
            (!nearest ||
             box_distance(target, from) < box_distance(box_of_points(nearest->ends, 2), from))) {
            nearest = at;
        }
    }
    walker->is_still = false;
    return nearest && game_set_off(&walker->game, nearest->channel) ? nearest : NULL;
}

// A push sets the velocity. A throw gives the parabola from the pad's centre whose top is at the
// trigger's target.
static void launch(clv_walker *walker, const trigger *pad)
{
    walker->velocity = pad->vector;
    if (pad->effect == CLV_EFFECT_THROW) {
        clv_vec3 way = vec3_sub(pad->vector, vec3_lerp(pad->ends[0], pad->ends[1], 0.5));
        double rise = greater(walker_rise(walker, way), walker->body.step);
        double seconds = sqrt(2 * rise / walker->body.gravity);
        walker->velocity = vec3_add_scaled(vec3_scale(walker_horizontal(walker, way), 1 / seconds),
                                           walker->up, walker->body.gravity * seconds);
    }
    walker->on_ground = false;
}

static void teleport(clv_walker *walker, uint32_t index)
{
    const trigger *teleporter = &walker->world.machinery->triggers.items[index];
    if (walker_teleport(walker, vec3_add_scaled(teleporter->vector, walker->up,
                                                walker_centre_height(walker)))) {
        report(walker, CLV_WALK_TELEPORTED, index, false);
    }
}

void walker_meet_triggers(clv_walker *walker, clv_vec3 came_from)
{
    const machine_set *machinery = walker->world.machinery;
    memset(walker->is_live, 0, machinery->machines.count * sizeof *walker->is_live);
    walker->may_climb = false;
    uint32_t teleporter = NO_INDEX;
    for (uint32_t i = 0; i < machinery->triggers.count; i++) {
        const trigger *at = &machinery->triggers.items[i];
        const game_rules *rules = walker->game.rules;
        bool is_crossed =
            at->is_line && (!rules || rules->all.items[at->channel].cause == CAUSE_TOUCH);
        bool from_right = at->is_line;
        bool is_met =
            at->is_line && !is_crossed
                ? is_within_reach(walker, at)
                : walker_meets_trigger(walker, at, came_from, walker->centre, &from_right);
        bool is_new = is_met != walker->touches[i];
        if (is_new) {
            clv_walk_event_kind kind = is_met ? CLV_WALK_ENTERED : CLV_WALK_LEFT;
            report(walker, is_crossed ? CLV_WALK_CROSSED : kind, i, from_right);
        }
        walker->touches[i] = is_met && !is_crossed;
        bool is_behind = at->effect == CLV_EFFECT_TELEPORT && from_right != at->is_line;
        if (!is_met || (rules && (is_behind || !obey(walker, at, is_new)))) {
            continue;
        }
        if (!rules && at->channel < machinery->machines.count) {
            walker->is_live[at->channel] = true;
        }
        if (at->effect == CLV_EFFECT_PUSH || at->effect == CLV_EFFECT_THROW) {
            launch(walker, at);
        }
        walker->may_climb |= at->effect == CLV_EFFECT_SWIM;
        teleporter =
            at->effect == CLV_EFFECT_TELEPORT && (is_new || rules) && !is_behind ? i : teleporter;
    }
    if (teleporter != NO_INDEX) {
        teleport(walker, teleporter);
    }
}
