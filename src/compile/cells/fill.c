// Marking the outside of a level, by flood fill through the portals.
//
// A first flood starts in the void round the level. If it reaches a flood seed, the level leaks,
// and nothing is marked. Otherwise a second flood starts at the seeds, and every open cell that it
// does not reach is outside.
#include "compile/cells/stages.h"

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

static void reach(flood *fill, uint32_t index, uint32_t steps, flood_rule rule)
{
    const cell *at = &fill->cells->cells.items[index];
    if (fill->steps[index] == 0 && !(rule == PAST_DETAIL ? at->seals : at->is_opaque) &&
        (rule != INTO_SLIVERS || at->is_thin)) {
        fill->steps[index] = steps;
        fill->queue.items[fill->queue.count++] = index;
    }
}

static void spread(flood *fill, flood_rule rule)
{
    const clv_cells *cells = fill->cells;
    for (size_t next = 0; next < fill->queue.count; next++) {
        uint32_t from = fill->queue.items[next];
        clv_cell here = clv_cells_cell(cells, from);
        for (size_t i = 0; i < here.portal_count; i++) {
            const cell_portal *portal = &cells->portals.items[here.portals[i]];
            if (!portal->is_narrow || rule == INTO_SLIVERS) {
                reach(fill, portal_other_cell(portal, from), fill->steps[from] + 1, rule);
            }
        }
    }
}

// Floods from the void. Returns the seed that is reached through the fewest portals, or NULL if the
// level is sealed.
static const flood_seed *find_exposed(flood *fill)
{
    const clv_cells *cells = fill->cells;
    for (uint32_t i = 0; i < cells->cells.count; i++) {
        if (cells->cells.items[i].is_margin) {
            reach(fill, i, 1, PAST_DETAIL);
        }
    }
    spread(fill, PAST_DETAIL);
    const brush_set *set = &cells->scene->source->brushwork;
    const flood_seed *nearest = NULL;
    uint32_t fewest = UINT32_MAX;
    for (size_t i = 0; i < set->seeds.count; i++) {
        uint32_t steps = fill->steps[cells_find(cells, set->seeds.items[i].position)];
        if (steps > 0 && steps < fewest) {
            nearest = &set->seeds.items[i];
            fewest = steps;
        }
    }
    return nearest;
}

// Floods from the seeds, and marks the rest as outside. Every opaque brush stops this flood, so a
// pocket that is walled in by detail brushes is outside too.
static void fill_unreached(flood *fill)
{
    clv_cells *cells = fill->cells;
    const brush_set *set = &cells->scene->source->brushwork;
    memset(fill->steps, 0, cells->cells.count * sizeof *fill->steps);
    fill->queue.count = 0;
    for (size_t i = 0; i < set->seeds.count; i++) {
        reach(fill, cells_find(cells, set->seeds.items[i].position), 1, BY_SIGHT);
    }
    spread(fill, BY_SIGHT);
    spread(fill, INTO_SLIVERS);
    cells->has_no_seed = fill->queue.count == 0;
    for (size_t i = 0; !cells->has_no_seed && i < cells->cells.count; i++) {
        cell *at = &cells->cells.items[i];
        if (fill->steps[i] == 0 && at->contents < CLV_CONTENTS_SKY) {
            at->contents = CLV_CONTENTS_OUTSIDE;
        }
    }
}

// A compiled level, such as one of Quake III's, may have entities in the void. There the start
// decides: if find_exposed did not reach it, all that it did reach is outside.
static void fill_void_if_sealed(flood *fill)
{
    clv_cells *cells = fill->cells;
    uint32_t start =
        cells->scene->start.given ? cells_find(cells, cells->scene->start.eye) : NO_INDEX;
    if (start == NO_INDEX || fill->steps[start] > 0 || cells->cells.items[start].is_opaque) {
        return;
    }
    for (size_t i = 0; i < cells->cells.count; i++) {
        cell *at = &cells->cells.items[i];
        if (fill->steps[i] > 0 && at->contents < CLV_CONTENTS_SKY) {
            at->contents = CLV_CONTENTS_OUTSIDE;
        }
    }
}

bool cells_fill_outside(clv_cells *cells)
{
    flood fill = {.cells = cells,
                  .steps = HEAP_NEW(cells->heap, uint32_t, cells->cells.count),
                  .queue.heap = cells->heap};
    bool done =
        fill.steps && ARRAY_RESERVE(fill.queue, cells->cells.count) && cells_link_portals(cells);
    const flood_seed *exposed = done ? find_exposed(&fill) : NULL;
    if (exposed && cells->scene->source->brushwork.is_compiled) {
        fill_void_if_sealed(&fill);
    } else if (exposed) {
        done = cells_describe_leak(cells, exposed);
    } else if (done) {
        fill_unreached(&fill);
    }
    heap_free(cells->heap, fill.steps);
    ARRAY_FREE(fill.queue);
    return done;
}
