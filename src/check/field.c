#include "check/field.h"

#include "base/input_limits.h"
#include "base/sort.h"

// Heights within this of each other count as equal.
#define HEIGHT_MARGIN 0.05F

bool field_create(field *made, const clv_scene *scene, const game_logic *logic, double half_width,
                  double height, const field *sibling)
{
    *made = (field){scene, logic, half_width, .height = height};
    clv_box bounds = scene->bounds;
    for (size_t i = 0; i < scene->source->brushwork.brushes.count; i++) {
        bounds = box_union(bounds, scene->source->brushwork.brushes.items[i].bounds);
    }
    if (box_is_empty(bounds)) {
        return false;
    }
    bounds = box_grown(bounds, CELL * TILE_SIDE);
    grid_cell first = grid_cell_at(vec3_scale(bounds.min, 1.0 / TILE_SIDE));
    grid_cell last = grid_cell_at(vec3_scale(bounds.max, 1.0 / TILE_SIDE));
    if ((last.x - first.x + 1.0) * (last.y - first.y + 1.0) > LIMIT_SURVEY_COLUMNS ||
        box_reach(bounds) > LIMIT_BRUSH_COORDINATE) {
        return false;
    }
    made->first_tile = first;
    made->tile_counts = (grid_cell){last.x - first.x + 1, last.y - first.y + 1};
    made->tiles = g_new0(tile *, (size_t)made->tile_counts.x * (size_t)made->tile_counts.y);
    if (field_is_plan(made)) {
        made->shared_index = sibling ? &sibling->index : NULL;
        field_index_plan(made);
        return true;
    }
    return field_index_solids(made);
}

void field_free(field *space)
{
    for (int i = 0; i < space->tile_counts.x * space->tile_counts.y; i++) {
        if (space->tiles[i]) {
            ARRAY_FREE(space->tiles[i]->shapes);
            ARRAY_FREE(space->tiles[i]->zones);
            g_free(space->tiles[i]);
        }
    }
    g_free(space->tiles);
    g_free(space->flat_parts);
    ARRAY_FREE(space->gaps);
    ARRAY_FREE(space->spans);
    ARRAY_FREE(space->fillings);
    ARRAY_FREE(space->shapes);
    box_index_free(&space->index);
    obstacles_free(&space->solids);
}

tile *field_make_tile(field *space, grid_cell at)
{
    if (space->column_count >= LIMIT_SURVEY_COLUMNS) {
        return NULL;
    }
    grid_cell corner = {at.x & -TILE_SIDE, at.y & -TILE_SIDE};
    tile *made = g_new0(tile, 1);
    space->column_count += TILE_COLUMNS;
    // A plan's lines have not been grown, and a ladder is probed between the columns.
    clv_box area = box_grown(
        (clv_box){grid_position(corner, -LIMIT_COORDINATE),
                  grid_position((grid_cell){corner.x + TILE_SIDE - 1, corner.y + TILE_SIDE - 1},
                                LIMIT_COORDINATE)},
        CELL + (field_is_plan(space) ? space->half_width : 0));
    const box_index *near = space->shared_index ? space->shared_index : &space->index;
    for (uint32_t cursor = 0, i; (i = box_index_next(near, area, &cursor)) != NO_INDEX;) {
        must((field_is_plan(space) &&
              !linedef_crosses_square(&space->scene->layouts.items->plan->lines.items[i],
                                      (plan_point){box_centre(area).x, box_centre(area).y},
                                      box_half_size(area).x)) ||
             ARRAY_PUSH(made->shapes, i));
    }
    return made;
}

static int by_bottom(const void *a, const void *b)
{
    return ((const filling *)a)->span.low > ((const filling *)b)->span.low;
}

static void add_gap(field *space, column *to, free_gap added)
{
    if (added.top > added.floor && to->gap_count < UINT16_MAX) {
        must(ARRAY_PUSH(space->gaps, added));
        to->gap_count++;
    }
}

// The fillings are sorted by their bottoms.
static void find_gaps(field *space, column *made)
{
    free_gap open = {-INFINITY, .swims = {INFINITY, -INFINITY}};
    for (size_t i = 0; i < space->fillings.count; i++) {
        const filling *at = &space->fillings.items[i];
        if (at->kind != FILL_SOLID || at->span.part != NO_INDEX) {
            continue;
        }
        open.top = at->span.low;
        add_gap(space, made, open);
        bool is_buried = at->span.low <= open.floor && open.floor > -INFINITY;
        open.has_rungs = is_buried && (open.has_rungs || at->span.high != open.floor);
        // Where a ramp ends flush with a floor, the floor counts.
        if (fabsf(at->span.high - open.floor) <= HEIGHT_MARGIN) {
            open.is_steep &= at->span.is_steep;
        } else if (at->span.high > open.floor) {
            open.is_steep = at->span.is_steep;
        }
        open.floor = MAX(open.floor, at->span.high);
    }
    open.top = INFINITY;
    add_gap(space, made, open);
}

static void flood_gaps(field *space, const column *made, const filling *liquid)
{
    for (free_gap *at = space->gaps.items + made->first_gap;
         at < space->gaps.items + space->gaps.count; at++) {
        if (liquid->span.low < at->top && liquid->span.high > at->floor) {
            at->swims[0] = MIN(at->swims[0], MAX(liquid->span.low, at->floor));
            at->swims[1] = MAX(at->swims[1], MIN(liquid->span.high, at->top));
            at->launch = MAX(at->launch, liquid->launch);
            at->is_harmful |= liquid->kind == FILL_HARMFUL;
        }
    }
}

// The spans come by their bottoms. Those of one stop that overlap become one.
static void add_span(field *space, column *to, part_span added)
{
    for (size_t i = space->spans.count; !field_is_plan(space) && i-- > to->first_span;) {
        part_span *known = &space->spans.items[i];
        if (known->part == added.part && known->stop == added.stop && known->high >= added.low) {
            known->is_steep = added.high > known->high ? added.is_steep : known->is_steep;
            known->high = MAX(known->high, added.high);
            return;
        }
    }
    if (to->span_count < UINT16_MAX) {
        must(ARRAY_PUSH(space->spans, added));
        to->span_count++;
    }
}

column field_probe(field *space, const tile *within, plan_point point)
{
    space->fillings.count = 0;
    column made = {(uint32_t)space->gaps.count, (uint32_t)space->spans.count, .is_probed = true};
    if (field_is_plan(space)) {
        made.is_plain = field_fill_from_plan(space, within, point);
    } else {
        field_fill_from_solids(space, within, point);
    }
    SORT(filling, space->fillings.items, space->fillings.count, by_bottom);
    find_gaps(space, &made);
    for (size_t i = 0; made.gap_count > 0 && i < space->fillings.count; i++) {
        const filling *at = &space->fillings.items[i];
        if (at->kind != FILL_SOLID) {
            flood_gaps(space, &made, at);
        } else if (at->span.part != NO_INDEX) {
            add_span(space, &made, at->span);
        }
    }
    // A tall column takes as much memory as several.
    space->column_count += (made.span_count + made.gap_count) / 8U;
    return made;
}

// Where the boxes of two columns overlap and neither touches a line, they are in one sector.
static const column *plain_twin(const field *space, const tile *within, grid_cell at,
                                plan_point point)
{
    static const grid_cell sides[] = {{1, 0}, {0, 1}, {-1, 0}, {0, -1}};
    for (size_t i = 0; 2 * space->half_width > CELL && i < COUNT_OF(sides); i++) {
        grid_cell next = {at.x + sides[i].x, at.y + sides[i].y};
        const column *twin = &within->columns[index_in_tile(next)];
        if (twin->is_plain && grid_share_tile(at, next)) {
            return field_touches_line(space, within, point) ? NULL : twin;
        }
    }
    return NULL;
}

void field_make_column(field *space, tile *within, grid_cell at)
{
    plan_point point = {grid_position(at, 0).x, grid_position(at, 0).y};
    const column *twin = plain_twin(space, within, at, point);
    column made = twin ? *twin : field_probe(space, within, point);
    made.has_footholds = false;
    made.foothold_count = 0;
    within->columns[index_in_tile(at)] = made;
}

const free_gap *column_gap_holding(const field *space, const column *of, double low, double high)
{
    for (size_t i = 0; i < of->gap_count; i++) {
        const free_gap *at = column_gap(space, of, i);
        if (at->floor - HEIGHT_MARGIN <= low && high <= at->top) {
            return at;
        }
    }
    return NULL;
}

void column_limit_passage(const field *space, const column *of, double low, double high,
                          passage *way)
{
    for (size_t i = 0; i < of->span_count; i++) {
        const part_span *at = &space->spans.items[of->first_span + i];
        if (at->high > low + HEIGHT_MARGIN && at->low < high) {
            passage_limit(way, at->part, ~((stop_set)1 << at->stop));
        }
    }
}
