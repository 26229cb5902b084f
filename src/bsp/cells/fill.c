// Filling the outside of a level: whatever cannot be reached from its entities.
#include "bsp/cells/leak.h"

typedef struct flood {
    clv_cells *cells;
    uint32_t *steps; // for each cell, the portals crossed to reach it, plus one; or 0
    index_array queue;
} flood;

typedef enum flood_rule {
    PAST_DETAIL,  // stopped only by what seals
    BY_SIGHT,     // stopped by every opaque brush
    INTO_SLIVERS, // as by sight, but through narrow portals too, and only into thin cells
} flood_rule;

static void reach(flood *water, uint32_t index, uint32_t steps, flood_rule rule)
{
    const cell *at = &water->cells->cells.items[index];
    if (water->steps[index] == 0 && !(rule == PAST_DETAIL ? at->seals : at->is_opaque) &&
        (rule != INTO_SLIVERS || at->is_thin)) {
        water->steps[index] = steps;
        water->queue.items[water->queue.count++] = index;
    }
}

static void spread(flood *water, flood_rule rule)
{
    const clv_cells *cells = water->cells;
    for (size_t next = 0; next < water->queue.count; next++) {
        uint32_t from = water->queue.items[next];
        clv_cell here = clv_cells_cell(cells, from);
        for (size_t i = 0; i < here.portal_count; i++) {
            const portal *door = &cells->portals.items[here.portals[i]];
            if (!door->is_narrow || rule == INTO_SLIVERS) {
                reach(water, portal_other_cell(door, from), water->steps[from] + 1, rule);
            }
        }
    }
}

// The entity that the void reaches soonest, or NULL.
static const occupant *find_exposed(flood *water)
{
    const clv_cells *cells = water->cells;
    for (uint32_t i = 0; i < cells->cells.count; i++) {
        if (cells->cells.items[i].is_margin) {
            reach(water, i, 1, PAST_DETAIL);
        }
    }
    spread(water, PAST_DETAIL);
    const brush_set *set = &cells->scene->brushwork;
    const occupant *nearest = NULL;
    uint32_t fewest = UINT32_MAX;
    for (size_t i = 0; i < set->occupants.count; i++) {
        uint32_t steps = water->steps[cells_find(cells, set->occupants.items[i].position)];
        if (steps > 0 && steps < fewest) {
            nearest = &set->occupants.items[i];
            fewest = steps;
        }
    }
    return nearest;
}

// By sight, so that a pocket walled in by detail brushes is filled too.
static void fill_unreached(flood *water)
{
    clv_cells *cells = water->cells;
    const brush_set *set = &cells->scene->brushwork;
    memset(water->steps, 0, cells->cells.count * sizeof *water->steps);
    water->queue.count = 0;
    for (size_t i = 0; i < set->occupants.count; i++) {
        reach(water, cells_find(cells, set->occupants.items[i].position), 1, BY_SIGHT);
    }
    spread(water, BY_SIGHT);
    spread(water, INTO_SLIVERS);
    cells->has_no_seed = water->queue.count == 0;
    for (size_t i = 0; !cells->has_no_seed && i < cells->cells.count; i++) {
        cell *at = &cells->cells.items[i];
        if (water->steps[i] == 0 && at->contents < CLV_CONTENTS_SKY) {
            at->contents = CLV_CONTENTS_OUTSIDE;
        }
    }
}

// Quake III's compiler leaves parts of the void open, so there it is the player's start that says
// whether the level is sealed. Follows find_exposed.
static void fill_void_if_sealed(flood *water)
{
    clv_cells *cells = water->cells;
    uint32_t start =
        cells->scene->start.given ? cells_find(cells, cells->scene->start.eye) : NO_INDEX;
    if (start == NO_INDEX || water->steps[start] > 0 || cells->cells.items[start].is_opaque) {
        return;
    }
    for (size_t i = 0; i < cells->cells.count; i++) {
        cell *at = &cells->cells.items[i];
        if (water->steps[i] > 0 && at->contents < CLV_CONTENTS_SKY) {
            at->contents = CLV_CONTENTS_OUTSIDE;
        }
    }
}

bool cells_fill_outside(clv_cells *cells)
{
    flood water = {.cells = cells,
                   .steps = HEAP_NEW(cells->heap, uint32_t, cells->cells.count),
                   .queue.heap = cells->heap};
    bool done =
        water.steps && ARRAY_RESERVE(water.queue, cells->cells.count) && cells_link_portals(cells);
    const occupant *exposed = done ? find_exposed(&water) : NULL;
    if (exposed && cells->scene->brushwork.is_compiled) {
        fill_void_if_sealed(&water);
    } else if (exposed) {
        done = cells_describe_leak(cells, exposed);
    } else if (done) {
        fill_unreached(&water);
    }
    heap_free(cells->heap, water.steps);
    ARRAY_FREE(water.queue);
    return done;
}
