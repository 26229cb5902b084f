// The triggers that a step has met, and what they do to the walker.
#include "walk/walker.h"

static void report(clv_walker *walker, clv_walk_event_kind kind, uint32_t index, bool from_right)
{
    const trigger *met = &walker->set.level->machinery.triggers.items[index];
    walker->events[walker->event_count++] =
        (clv_walk_event){kind, index, met->name, from_right, met->heading};
}

// How far to the left of the line from `start` along `run`, times the run's length.
static double leftward(clv_vec3 start, clv_vec3 run, clv_vec3 point)
{
    return vec3_cross(run, vec3_sub(point, start)).z;
}

// A point on a line is on its left, so a crossing counts once, also where two lines meet.
static bool crosses(const clv_walker *walker, const trigger *line, clv_vec3 from, bool *from_right)
{
    clv_vec3 to = walker->centre, run = vec3_sub(line->ends[1], line->ends[0]);
    *from_right = leftward(line->ends[0], run, from) < 0;
    if (*from_right == (leftward(line->ends[0], run, to) < 0)) {
        return false;
    }
    clv_vec3 step = vec3_sub(to, from);
    return (leftward(from, step, line->ends[0]) < 0) != (leftward(from, step, line->ends[1]) < 0) &&
           to.z + walker->half_size.z >= line->ends[0].z &&
           to.z - walker->half_size.z <= line->ends[1].z;
}

static void launch(clv_walker *walker, const trigger *pad)
{
    walker->velocity = pad->vector;
    if (pad->effect == EFFECT_THROW) {
        clv_vec3 way = vec3_sub(pad->vector, vec3_lerp(pad->ends[0], pad->ends[1], 0.5));
        double rise = greater(walker_rise(walker, way), walker->body.step);
        double seconds = sqrt(2 * rise / walker->body.gravity);
        walker->velocity = vec3_add_scaled(vec3_scale(walker_level(walker, way), 1 / seconds),
                                           walker->up, walker->body.gravity * seconds);
    }
    walker->on_ground = false;
}

static void teleport(clv_walker *walker, uint32_t index)
{
    const trigger *gate = &walker->set.level->machinery.triggers.items[index];
    if (walker_appear(walker, vec3_add_scaled(gate->vector, walker->up, walker_waist(walker)))) {
        report(walker, CLV_WALK_TELEPORTED, index, false);
    }
}

void walker_meet_triggers(clv_walker *walker, clv_vec3 came_from)
{
    const machine_set *machinery = &walker->set.level->machinery;
    clv_box passed = {vec3_sub(vec3_min(came_from, walker->centre), walker->half_size),
                      vec3_add(vec3_max(came_from, walker->centre), walker->half_size)};
    memset(walker->is_live, 0, machinery->machines.count * sizeof *walker->is_live);
    walker->may_climb = false;
    uint32_t gate = NO_INDEX;
    for (uint32_t i = 0; i < machinery->triggers.count; i++) {
        const trigger *at = &machinery->triggers.items[i];
        bool from_right = false;
        bool is_met = at->is_line ? crosses(walker, at, came_from, &from_right)
                                  : boxes_overlap(passed, (clv_box){at->ends[0], at->ends[1]});
        bool is_new = is_met != walker->touches[i];
        if (is_new) {
            clv_walk_event_kind kind = is_met ? CLV_WALK_ENTERED : CLV_WALK_LEFT;
            report(walker, at->is_line ? CLV_WALK_CROSSED : kind, i, from_right);
        }
        walker->touches[i] = is_met && !at->is_line;
        if (!is_met) {
            continue;
        }
        if (at->channel < machinery->machines.count) {
            walker->is_live[at->channel] = true;
        }
        if (at->effect == EFFECT_PUSH || at->effect == EFFECT_THROW) {
            launch(walker, at);
        }
        walker->may_climb |= at->effect == EFFECT_SWIM;
        gate = at->effect == EFFECT_TELEPORT && is_new && from_right == at->is_line ? i : gate;
    }
    if (gate != NO_INDEX) {
        teleport(walker, gate);
    }
}
