// The volumes that the body touches, the items that it takes and the lines that it crosses.
#include "check/surveyor.h"

// A move that starts in a tile ends within this of it.
#define LINE_MARGIN_CELLS 4

// An item rests on what is up to this far above its own bottom.
#define ITEM_MARGIN 8.0

static void add_zone(surveyor *work, uint32_t trigger_index, clv_box box, uint32_t fact)
{
    const trigger *line = &work->rules->machinery.triggers.items[trigger_index];
    double reach =
        line->is_line ? LINE_MARGIN_CELLS * CELL : work->space.half_width + SLIMMING + GRID_SLACK;
    clv_box feet = {vec3_sub(box.min, (clv_vec3){reach, reach, work->body.height}),
                    vec3_add(box.max, (clv_vec3){reach, reach, 0})};
    const field *space = &work->space;
    grid_cell first = grid_cell_at(vec3_scale(feet.min, 1.0 / TILE_SIDE)),
              last = grid_cell_at(vec3_scale(feet.max, 1.0 / TILE_SIDE));
    linedef along = {{{line->ends[0].x, line->ends[0].y}, {line->ends[1].x, line->ends[1].y}},
                     .is_passable = true};
    for (int y = MAX(first.y, space->first_tile.y);
         y <= MIN(last.y, space->first_tile.y + space->tile_counts.y); y++) {
        for (int x = MAX(first.x, space->first_tile.x);
             x <= MIN(last.x, space->first_tile.x + space->tile_counts.x); x++) {
            plan_point centre = {(x + 0.5) * TILE_SIDE * CELL, (y + 0.5) * TILE_SIDE * CELL};
            tile *within =
                !line->is_line || linedef_crosses_square(
                                      &along, centre, (TILE_SIDE / 2.0 + LINE_MARGIN_CELLS) * CELL)
                    ? field_tile(&work->space, (grid_cell){x * TILE_SIDE, y * TILE_SIDE}, true)
                    : NULL;
            must(!within || ARRAY_PUSH(within->zones, (uint32_t)work->zones.count));
            work->space.column_count += within != NULL;
        }
    }
    must(ARRAY_PUSH(work->zones, (zone){trigger_index, fact, feet}));
}

static clv_box shifted(clv_box box, clv_vec3 by)
{
    return (clv_box){vec3_add(box.min, by), vec3_add(box.max, by)};
}

// An item is where the map puts it, on the floor under that, or on a part at any of its stops.
static void add_item(surveyor *work, uint32_t trigger_index, clv_box box)
{
    add_zone(work, trigger_index, box, FACT_ALWAYS);
    const column *under = field_column(&work->sight, grid_cell_at(box_centre(box)));
    double height = box.min.z + ITEM_MARGIN;
    const free_gap *room =
        under ? column_gap_holding(&work->sight, under, height, box.min.z) : NULL;
    for (size_t i = 0; room && i < under->span_count; i++) {
        const part_span *span = &work->sight.spans.items[under->first_span + i];
        const part_logic *part = &work->logic->parts[span->part];
        if (span->stop != part->start || span->high > height || span->high < room->floor) {
            continue;
        }
        for (unsigned stop = 0; stop < part->stop_count; stop++) {
            const part_stop *there = logic_stop(work->logic, span->part, stop);
            clv_vec3 by =
                vec3_sub(there->offset, logic_stop(work->logic, span->part, part->start)->offset);
            by.z += span->high - box.min.z;
            add_zone(work, trigger_index, shifted(box, by), there->can_be_here);
        }
    }
    if (room && isfinite(room->floor) && room->floor < box.min.z) {
        passage way = {.count = 0};
        column_limit_passage(&work->sight, under, room->floor, height, &way);
        add_zone(work, trigger_index, shifted(box, (clv_vec3){0, 0, room->floor - box.min.z}),
                 logic_passage_fact(work->logic, &way, NO_INDEX));
    }
}

void zones_create(surveyor *work)
{
    const machine_set *set = &work->rules->machinery;
    for (uint32_t i = 0; i < set->triggers.count; i++) {
        const trigger *at = &set->triggers.items[i];
        rule_cause cause = work->rules->all.items[at->channel].cause;
        if (cause == CAUSE_TAKE) {
            add_item(work, i, box_of_points(at->ends, 2));
        } else if (cause == CAUSE_TOUCH) {
            add_zone(work, i, box_of_points(at->ends, 2), FACT_ALWAYS);
        }
    }
}

void zones_record(surveyor *work, uint32_t from, uint32_t trigger_index, uint32_t fact)
{
    const trigger *at = &work->rules->machinery.triggers.items[trigger_index];
    fact = facts_both(&work->logic->net, fact, work->logic->of_rules[at->channel].is_allowed);
    // Most repeat one of the last few.
    for (size_t i = work->touches.count; i > 0 && i + TILE_SIDE > work->touches.count; i--) {
        const foothold_touch *known = &work->touches.items[i - 1];
        if (known->rule == at->channel && known->fact == fact &&
            sets_find(work->places.items, known->from) == sets_find(work->places.items, from)) {
            return;
        }
    }
    if (fact == FACT_NEVER) {
        return;
    }
    must(ARRAY_PUSH(work->touches, (foothold_touch){from, at->channel, fact}));
    if (work->arrivals[trigger_index] != NO_INDEX) {
        footholds_link(work, (foothold_link){from, work->arrivals[trigger_index], fact, BY_TELEPORT,
                                             at->channel});
    }
}

void zones_touch(surveyor *work, uint32_t from, grid_cell at, const double heights[2], double entry,
                 const passage *way)
{
    const tile *within = field_tile(&work->space, at, false);
    clv_box passed = {grid_position(at, heights[0]), grid_position(at, heights[1])};
    for (size_t i = 0; i < within->zones.count; i++) {
        const zone *near = &work->zones.items[within->zones.items[i]];
        if (!boxes_overlap(passed, near->feet) ||
            work->rules->machinery.triggers.items[near->trigger].is_line) {
            continue;
        }
        double height = clamp(entry, near->feet.min.z, near->feet.max.z);
        passage further = *way;
        column_limit_passage(&work->space, field_column(&work->space, at), lesser(height, entry),
                             greater(height, entry), &further);
        uint32_t fact = logic_passage_fact(work->logic, &further, work->footholds.items[from].part);
        zones_record(work, from, near->trigger, facts_both(&work->logic->net, fact, near->fact));
    }
}

// Positive on the left of the line from `start` to `end`.
static double side_of(clv_vec3 start, clv_vec3 end, clv_vec3 point)
{
    return vec3_cross(vec3_sub(end, start), vec3_sub(point, start)).z;
}

// The true body gets a little further than the column, which may be over the line. `from` is
// NO_INDEX to record nothing.
bool zones_cross(surveyor *work, uint32_t from, grid_cell start, grid_cell end, uint32_t fact)
{
    const tile *within = field_tile(&work->space, start, false);
    if (within->zones.count == 0 || !field_is_plan(&work->space)) {
        return false;
    }
    clv_vec3 a = grid_position(start, 0), b = grid_position(end, 0);
    clv_vec3 beyond = vec3_add_scaled(b, vec3_normalize(vec3_sub(b, a)), SLIMMING);
    bool is_taken = false;
    for (size_t i = 0; i < within->zones.count; i++) {
        uint32_t index = work->zones.items[within->zones.items[i]].trigger;
        const trigger *line = &work->rules->machinery.triggers.items[index];
        if (!line->is_line) {
            continue;
        }
        bool is_from_right = side_of(line->ends[0], line->ends[1], a) < 0;
        if (is_from_right == (side_of(line->ends[0], line->ends[1], beyond) < 0) ||
            side_of(a, b, line->ends[0]) * side_of(a, b, line->ends[1]) > 0 ||
            (line->effect == CLV_EFFECT_TELEPORT && !is_from_right)) {
            continue;
        }
        if (from != NO_INDEX) {
            zones_record(work, from, index, fact);
        }
        is_taken |= work->arrivals[index] != NO_INDEX &&
                    !work->rules->all.items[line->channel].is_once &&
                    side_of(line->ends[0], line->ends[1], b) > 0;
    }
    return is_taken;
}
