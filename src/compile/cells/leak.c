// Finding the hole in a level that leaks, and a path through it.
//
// The cells form a flow network, in which each portal's capacity is its area. The hole is a minimum
// cut between the flood seed and the void: the set of portals of least area that would seal the
// level. It is found as a maximum flow, by the Ford-Fulkerson method with capacity scaling. The
// cells that the seed can still reach after that are inside the cut.
#include "compile/cells/stages.h"

#include "base/union_find.h"
#include "compile/brushes/csg.h"

typedef struct network {
    clv_cells *cells;
    double *flow;       // through each portal, from front to back
    uint32_t *came_by;  // for each cell, the portal that the last search entered by, or NO_INDEX
    bool *is_inside;    // on the seed's side of the cut
    bool keeps_to_side; // a search may not cross the cut
    index_array queue;
    point_array shape[3];
} network;

#define SEARCH_START (NO_INDEX - 1)

// How much more can flow through a portal out of the cell `from`.
static double residual_capacity(const network *net, uint32_t index, uint32_t from)
{
    const cell_portal *portal = &net->cells->portals.items[index];
    uint32_t to = portal_other_cell(portal, from);
    if (portal->is_narrow || net->cells->cells.items[to].seals ||
        (net->keeps_to_side && net->is_inside[from] != net->is_inside[to])) {
        return 0;
    }
    return portal->area + (portal->cell[FRONT] == from ? -net->flow[index] : net->flow[index]);
}

// Searches breadth first for `goal` or, if that is NO_INDEX, for the void, through portals with at
// least this residual capacity. Returns the cell that it ends in, or NO_INDEX. `came_by` then leads
// back to the start, and the queue holds every cell that was reached.
static uint32_t search(network *net, uint32_t start, uint32_t goal, double least_capacity)
{
    for (size_t i = 0; i < net->queue.count; i++) {
        net->came_by[net->queue.items[i]] = NO_INDEX;
    }
    net->queue.items[0] = start;
    net->queue.count = 1;
    net->came_by[start] = SEARCH_START;
    for (size_t next = 0; next < net->queue.count; next++) {
        uint32_t from = net->queue.items[next];
        if (goal == NO_INDEX ? net->cells->cells.items[from].is_margin : from == goal) {
            return from;
        }
        clv_cell here = clv_cells_cell(net->cells, from);
        for (size_t i = 0; i < here.portal_count; i++) {
            uint32_t to = portal_other_cell(&net->cells->portals.items[here.portals[i]], from);
            if (net->came_by[to] == NO_INDEX &&
                residual_capacity(net, here.portals[i], from) >= least_capacity) {
                net->came_by[to] = here.portals[i];
                net->queue.items[net->queue.count++] = to;
            }
        }
    }
    return NO_INDEX;
}

static uint32_t step_back(const network *net, uint32_t at)
{
    return portal_other_cell(&net->cells->portals.items[net->came_by[at]], at);
}

// The least capacity that a search accepts is halved from this down to 1. Areas are in squares of
// the tolerance, so that range covers every portal that is not narrow.
#define MOST_CAPACITY 0x1p42
#define SCALING_STEPS 42

// Augments along the widest paths first, which keeps their number small. The last search fails, and
// the cells that it reached are marked as inside.
static void find_maximum_flow(network *net, uint32_t source)
{
    for (int step = 0; step <= SCALING_STEPS; step++) {
        for (uint32_t end;
             (end = search(net, source, NO_INDEX, ldexp(MOST_CAPACITY, -step))) != NO_INDEX;) {
            double sent = HUGE_VAL;
            for (uint32_t at = end; at != source; at = step_back(net, at)) {
                sent = lesser(sent, residual_capacity(net, net->came_by[at], step_back(net, at)));
            }
            for (uint32_t at = end; at != source; at = step_back(net, at)) {
                net->flow[net->came_by[at]] +=
                    net->cells->portals.items[net->came_by[at]].cell[BACK] == at ? sent : -sent;
            }
        }
    }
    for (size_t i = 0; i < net->queue.count; i++) {
        net->is_inside[net->queue.items[i]] = true;
    }
}

static bool is_cut(const network *net, const cell_portal *portal)
{
    const cell *all = net->cells->cells.items;
    return net->is_inside[portal->cell[FRONT]] != net->is_inside[portal->cell[BACK]] &&
           !portal->is_narrow && !all[portal->cell[FRONT]].seals && !all[portal->cell[BACK]].seals;
}

// A brush is beside an opening if it holds the middle of one of its edges.
static bool note_brushes_beside(clv_cells *cells, winding shape)
{
    const brush_set *set = &cells->scene->source->brushwork;
    double margin = PLANE_THICKNESS_TOLERANCES * cells->tolerance;
    bool done = true;
    for (size_t k = 0; done && k < shape.count; k++) {
        clv_vec3 point = vec3_lerp(shape.points[k], shape.points[ring_next(k, shape.count)], 0.5);
        clv_box near = box_grown((clv_box){point, point}, margin);
        for (uint32_t cursor = 0, i;
             done && (i = box_index_next(&cells->brushes, near, &cursor)) != NO_INDEX;) {
            const brush *solid = &set->brushes.items[i];
            done = !brush_seals(solid) || !brush_contains(set, solid, point, margin) ||
                   ARRAY_PUSH(cells->leak.brush_lines, solid->line);
        }
    }
    return done;
}

static bool list_cut(network *net, opening_array *cut)
{
    clv_cells *cells = net->cells;
    for (uint32_t i = 0; i < cells->portals.count; i++) {
        const cell_portal *portal = &cells->portals.items[i];
        if (!is_cut(net, portal)) {
            continue;
        }
        if (!cells_portal_shape(cells, portal, net->shape)) {
            return false;
        }
        winding shape = winding_of(net->shape[0]);
        if (shape.count > 0 &&
            (!note_brushes_beside(cells, shape) ||
             !ARRAY_PUSH(*cut, (leak_opening){i, cells_portal_area(cells, portal),
                                              box_of_points(shape.points, shape.count),
                                              polygon_centre(shape)}))) {
            return false;
        }
    }
    return true;
}

// Groups the cut's portals that touch into openings, and records them. Sets `widest` to the largest
// portal of the largest.
static bool describe_hole(network *net, uint32_t *widest)
{
    clv_cells *cells = net->cells;
    opening_array cut = {.heap = cells->heap};
    uint32_t *parents = list_cut(net, &cut) ? sets_create(cells->heap, cut.count) : NULL;
    for (uint32_t i = 0; parents && i < cut.count; i++) {
        for (uint32_t k = 0; k < i; k++) {
            if (boxes_overlap(box_grown(cut.items[i].box, cells->tolerance), cut.items[k].box)) {
                sets_join(parents, i, k);
            }
        }
    }
    const leak_opening *largest = NULL;
    for (uint32_t i = 0; parents && i < cut.count; i++) {
        leak_opening *part = &cut.items[i], *whole = &cut.items[sets_find(parents, i)];
        cells->leak.hole_area += part->area;
        if (whole != part) {
            whole->area += part->area;
            whole->centre = vec3_lerp(whole->centre, part->centre, part->area / whole->area);
            whole->box = box_union(whole->box, part->box);
            whole->portal =
                part->area > cells_portal_area(cells, &cells->portals.items[whole->portal])
                    ? part->portal
                    : whole->portal;
        }
        largest = !largest || whole->area > largest->area ? whole : largest;
    }
    if (largest) {
        cells->leak.hole_centre = largest->centre;
        cells->leak.hole_bounds = largest->box;
        *widest = largest->portal;
    }
    bool done = parents != NULL;
    for (uint32_t i = 0; done && i < cut.count; i++) {
        done = parents[i] != i || ARRAY_PUSH(cells->leak.openings, cut.items[i]);
    }
    indices_sort_unique(&cells->leak.brush_lines);
    ARRAY_FREE(cut);
    heap_free(cells->heap, parents);
    return done;
}

static bool add_portal_centre(network *net, uint32_t index)
{
    return cells_portal_shape(net->cells, &net->cells->portals.items[index], net->shape) &&
           (net->shape[0].count == 0 ||
            ARRAY_PUSH(net->cells->leak.path, polygon_centre(winding_of(net->shape[0]))));
}

// Appends a path through the widest portals. It joins the centres of convex cells to those of their
// portals, so it never passes through a wall.
static bool add_path(network *net, uint32_t start, uint32_t goal)
{
    point_array *path = &net->cells->leak.path;
    uint32_t end = NO_INDEX;
    for (int step = 0; end == NO_INDEX && step <= SCALING_STEPS; step++) {
        end = search(net, start, goal, ldexp(MOST_CAPACITY, -step));
    }
    size_t first = path->count;
    for (uint32_t at = end; at != NO_INDEX; at = at == start ? NO_INDEX : step_back(net, at)) {
        if (!ARRAY_PUSH(*path, net->cells->cells.items[at].centre) ||
            (at != start && !add_portal_centre(net, net->came_by[at]))) {
            return false;
        }
    }
    for (size_t i = first, k = path->count; i + 1 < k; i++, k--) {
        SWAP(clv_vec3, path->items[i], path->items[k - 1]);
    }
    return true;
}

// Finds the hole, and then a path from the seed through the hole's widest portal to the void.
static bool describe(network *net, uint32_t source)
{
    clv_cells *cells = net->cells;
    uint32_t widest = NO_INDEX;
    if (!cells->cells.items[source].is_margin) {
        find_maximum_flow(net, source);
        if (!describe_hole(net, &widest)) {
            return false;
        }
    }
    if (widest == NO_INDEX) {
        return ARRAY_PUSH(cells->leak.path, cells->cells.items[source].centre);
    }
    memset(net->flow, 0, cells->portals.count * sizeof *net->flow);
    net->keeps_to_side = true;
    const uint32_t *ends = cells->portals.items[widest].cell;
    bool back_is_inside = net->is_inside[ends[BACK]];
    return add_path(net, source, ends[back_is_inside]) && add_portal_centre(net, widest) &&
           add_path(net, ends[!back_is_inside], NO_INDEX);
}

bool cells_describe_leak(clv_cells *cells, const flood_seed *seed)
{
    size_t count = cells->cells.count;
    cells->leak.entity = seed;
    network net = {.cells = cells,
                   .flow = HEAP_NEW(cells->heap, double, cells->portals.count),
                   .came_by = HEAP_NEW(cells->heap, uint32_t, count),
                   .is_inside = HEAP_NEW(cells->heap, bool, count),
                   .queue.heap = cells->heap,
                   .shape = {{.heap = cells->heap}, {.heap = cells->heap}, {.heap = cells->heap}}};
    bool done = net.flow && net.came_by && net.is_inside && ARRAY_RESERVE(net.queue, count) &&
                ARRAY_PUSH(cells->leak.path, seed->position);
    if (done) {
        memset(net.came_by, 0xff, count * sizeof *net.came_by);
        done = describe(&net, cells_find(cells, seed->position));
    }
    heap_free(cells->heap, net.flow);
    heap_free(cells->heap, net.came_by);
    heap_free(cells->heap, net.is_inside);
    ARRAY_FREE(net.queue);
    for (size_t i = 0; i < COUNT_OF(net.shape); i++) {
        ARRAY_FREE(net.shape[i]);
    }
    return done;
}
