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
        bool from_right;
        bool is_met = walker_meets_trigger(walker, at, came_from, walker->centre, &from_right);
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
        if (at->effect == CLV_EFFECT_PUSH || at->effect == CLV_EFFECT_THROW) {
            launch(walker, at);
        }
        walker->may_climb |= at->effect == CLV_EFFECT_SWIM;
        teleporter = at->effect == CLV_EFFECT_TELEPORT && is_new && from_right == at->is_line
                         ? i
                         : teleporter;
    }
    if (teleporter != NO_INDEX) {
        teleport(walker, teleporter);
    }
}
