// Where a switch can be used from, and where a target can be shot from.
//
// Lines of sight go through a field of their own, whose box is only wide enough to find a thin
// wall. As in Doom, heights do not matter in a floor plan: any opening lets a hand or a shot by.
#include "base/input_limits.h"
#include "check/surveyor.h"

#define SHOT_RANGE 2048.0

// A line of sight is sampled this often, and not this near to its target.
#define SIGHT_STEP 5.0
#define TARGET_MARGIN 6.0

// The nearest point of a line is taken this far in from its ends, clear of the walls beside it.
#define LINE_END_MARGIN 4.0

static bool passes_column(const field *sight, const column *at, clv_vec3 point, double last_height,
                          passage *way)
{
    if (!at || at->gap_count == 0) {
        return false;
    }
    if (field_is_plan(sight)) {
        const free_gap *room = column_gap(sight, at, 0);
        column_limit_passage(sight, at, lesser(room->top - 1, LIMIT_PLAN_NUMBER),
                             greater(room->floor + 1, -LIMIT_PLAN_NUMBER), way);
        return true;
    }
    double low = lesser(point.z, last_height), high = greater(point.z, last_height);
    column_limit_passage(sight, at, low, high, way);
    return column_gap_holding(sight, at, low, high) != NULL;
}

static double distance_to_target(const trigger *target, clv_vec3 point)
{
    if (!target->is_line) {
        return box_distance((clv_box){target->ends[0], target->ends[1]}, point);
    }
    clv_vec3 run = vec3_with(vec3_sub(target->ends[1], target->ends[0]), 2, 0);
    return fabs(vec3_cross(vec3_normalize(run), vec3_sub(point, target->ends[0])).z) +
           TARGET_MARGIN / 2;
}

// The sector in front of a line may be shut, and thinner than the margin.
static bool is_uncovered(surveyor *work, const trigger *line, clv_vec3 aim, passage *way)
{
    static const tile no_lines;
    field *sight = &work->sight;
    clv_vec3 run = vec3_normalize(vec3_with(vec3_sub(line->ends[1], line->ends[0]), 2, 0));
    column front =
        field_probe(sight, &no_lines, (plan_point){aim.x + run.y / 2, aim.y - run.x / 2});
    bool is_open = passes_column(sight, &front, aim, aim.z, way);
    sight->gaps.count = front.first_gap;
    sight->spans.count = front.first_span;
    return is_open;
}

// It goes from the target, near which it is most often blocked.
static uint32_t sight_fact(surveyor *work, const trigger *target, clv_vec3 aim, uint32_t index)
{
    foothold from = work->footholds.items[index];
    clv_vec3 eye =
        grid_position(from.at, clamp(aim.z, from.z + work->body.eye, from.high + work->body.eye));
    aim.z = field_is_plan(&work->sight) && target->is_line ? eye.z : aim.z;
    int steps = (int)ceil(vec3_distance(aim, eye) / SIGHT_STEP);
    passage way = passage_from(&from);
    if (target->is_line && !is_uncovered(work, target, aim, &way)) {
        return FACT_NEVER;
    }
    double last_height = NAN;
    for (int i = 1; i <= steps; i++) {
        clv_vec3 point = vec3_lerp(aim, eye, (double)i / steps);
        if (isnan(last_height) &&
            distance_to_target(target, grid_position(grid_cell_at(point), point.z)) <=
                TARGET_MARGIN) {
            continue;
        }
        if (!passes_column(&work->sight, field_column(&work->sight, grid_cell_at(point)), point,
                           isnan(last_height) ? point.z : last_height, &way)) {
            return FACT_NEVER;
        }
        last_height = point.z;
    }
    return logic_passage_fact(work->logic, &way, from.part);
}

// The nearest point of the target, or one that is not finite from behind a line.
static clv_vec3 aim_at(const trigger *target, clv_vec3 eye)
{
    if (!target->is_line) {
        clv_box box = {target->ends[0], target->ends[1]};
        return vec3_lerp(vec3_min(vec3_max(eye, box.min), box.max), box_centre(box), 0.5);
    }
    clv_vec3 start = vec3_with(target->ends[0], 2, eye.z),
             run = vec3_sub(vec3_with(target->ends[1], 2, eye.z), start);
    double length = vec3_length(run), margin = lesser(LINE_END_MARGIN, length / 2);
    double along = clamp(vec3_dot(vec3_sub(eye, start), run) / length, margin, length - margin);
    return vec3_add_scaled(start, run,
                           vec3_cross(run, vec3_sub(eye, start)).z < 0 ? along / length : NAN);
}

// `seen_by` has, for each land, the last trigger that it sees with no condition.
static void try_foothold(surveyor *work, uint32_t trigger_index, uint32_t index, double range,
                         uint32_t *seen_by)
{
    const trigger *target = &work->rules->machinery.triggers.items[trigger_index];
    const foothold *from = &work->footholds.items[index];
    clv_vec3 eye = grid_position(from->at, from->z + work->body.eye), aim = aim_at(target, eye);
    if (!from->is_found || from->is_in_air || !(vec3_distance(aim, eye) <= range) ||
        seen_by[land_of(work, index)] == trigger_index + 1) {
        return;
    }
    uint32_t fact = sight_fact(work, target, aim, index);
    if (fact == FACT_ALWAYS) {
        seen_by[land_of(work, index)] = trigger_index + 1;
    }
    zones_record(work, index, trigger_index, fact);
}

static void find_users(surveyor *work, uint32_t trigger_index, uint32_t *seen_by)
{
    double range = work->rules->reach + GRID_SLACK;
    clv_box near = box_grown(
        box_of_points(work->rules->machinery.triggers.items[trigger_index].ends, 2), range);
    near = (clv_box){vec3_max(near.min, work->space.scene->bounds.min),
                     vec3_min(near.max, work->space.scene->bounds.max)};
    grid_cell first = grid_cell_at(near.min), last = grid_cell_at(near.max);
    for (grid_cell at = first; at.y <= last.y; at.y++) {
        for (at.x = first.x; at.x <= last.x; at.x++) {
            const tile *within = field_tile(&work->space, at, false);
            const column *found = within ? &within->columns[index_in_tile(at)] : NULL;
            for (uint32_t i = 0; found && i < found->foothold_count; i++) {
                try_foothold(work, trigger_index, found->first_foothold + i, range, seen_by);
            }
        }
    }
}

// A target is tried from one foothold of each place.
void sight_find_touches(surveyor *work)
{
    const machine_set *set = &work->rules->machinery;
    g_autofree uint32_t *seen_by = g_new0(uint32_t, work->footholds.count);
    index_array outlooks = {0};
    for (uint32_t i = 0; i < work->footholds.count; i++) {
        must(work->places.items[i] != i || !work->footholds.items[i].is_found ||
             work->footholds.items[i].is_steep || ARRAY_PUSH(outlooks, i));
    }
    for (uint32_t i = 0; i < set->triggers.count; i++) {
        rule_cause cause = work->rules->all.items[set->triggers.items[i].channel].cause;
        if (cause == CAUSE_USE) {
            find_users(work, i, seen_by);
        }
        for (size_t k = 0; cause == CAUSE_SHOT && k < outlooks.count; k++) {
            try_foothold(work, i, outlooks.items[k], SHOT_RANGE, seen_by);
        }
    }
    ARRAY_FREE(outlooks);
}
