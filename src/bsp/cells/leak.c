// The hole is a minimum cut between the entity and the void, with portals' areas as capacities. It
// is found as a maximum flow: the portals that the flow fills are the cut.
#include "bsp/cells/leak.h"

#include "base/union_find.h"
#include "bsp/brushes/csg.h"

typedef struct network {
    clv_cells *cells;
    double *flow;       // through each portal, from front to back
    uint32_t *came_by;  // for each cell, the portal that the last search entered by, or NO_INDEX
    bool *is_inside;    // on the entity's side of the cut
    bool keeps_to_side; // a search may not cross the cut
    index_array queue;
    point_array shape[3];
} network;

#define SEARCH_START (NO_INDEX - 1)

static double room_left(const network *net, uint32_t index, uint32_t from)
{
    const portal *door = &net->cells->portals.items[index];
    uint32_t to = portal_other_cell(door, from);
    if (door->is_narrow || net->cells->cells.items[to].seals ||
        (net->keeps_to_side && net->is_inside[from] != net->is_inside[to])) {
        return 0;
    }
    return door->area + (door->cell[FRONT] == from ? -net->flow[index] : net->flow[index]);
}

// Breadth first, through portals with at least this much room, to `goal` or, if that is NO_INDEX,
// to the void. Returns the cell that it ends in, or NO_INDEX.
static uint32_t search(network *net, uint32_t start, uint32_t goal, double least_room)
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
                room_left(net, here.portals[i], from) >= least_room) {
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

// Areas are in squares of the tolerance. These bound every portal that is not narrow.
#define MOST_ROOM 0x1p42
#define LEAST_ROOM_STEPS 42

// Sends flow along the widest ways first, which keeps their number small.
static void saturate(network *net, uint32_t source)
{
    for (int step = 0; step <= LEAST_ROOM_STEPS; step++) {
        for (uint32_t end;
             (end = search(net, source, NO_INDEX, ldexp(MOST_ROOM, -step))) != NO_INDEX;) {
            double sent = HUGE_VAL;
            for (uint32_t at = end; at != source; at = step_back(net, at)) {
                sent = lesser(sent, room_left(net, net->came_by[at], step_back(net, at)));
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

static bool is_cut(const network *net, const portal *door)
{
    const cell *all = net->cells->cells.items;
    return net->is_inside[door->cell[FRONT]] != net->is_inside[door->cell[BACK]] &&
           !door->is_narrow && !all[door->cell[FRONT]].seals && !all[door->cell[BACK]].seals;
}

static bool add_line(index_array *lines, uint32_t line)
{
    size_t at = 0;
    while (at < lines->count && lines->items[at] < line) {
        at++;
    }
    if (at < lines->count && lines->items[at] == line) {
        return true;
    }
    if (!ARRAY_PUSH(*lines, line)) {
        return false;
    }
    memmove(lines->items + at + 1, lines->items + at, (lines->count - 1 - at) * sizeof line);
    lines->items[at] = line;
    return true;
}

// A brush is beside an opening if it holds the middle of one of its edges.
static bool note_brushes_beside(clv_cells *cells, winding shape)
{
    const brush_set *set = &cells->scene->brushwork;
    double margin = 2 * cells->tolerance;
    bool done = true;
    for (size_t k = 0; done && k < shape.count; k++) {
        clv_vec3 point = vec3_lerp(shape.points[k], shape.points[ring_next(k, shape.count)], 0.5);
        clv_box near = box_grown((clv_box){point, point}, margin);
        for (uint32_t cursor = 0, i;
             done && (i = box_index_next(&cells->brushes, near, &cursor)) != NO_INDEX;) {
            const brush *solid = &set->brushes.items[i];
            done = !brush_seals(solid) || !brush_contains(set, solid, point, margin) ||
                   add_line(&cells->leak.brush_lines, solid->line);
        }
    }
    return done;
}

typedef struct opening {
    uint32_t portal; // its largest
    double area;
    clv_box box;
    clv_vec3 centre;
} opening;

typedef ARRAY(opening) opening_array;

static bool list_cut(network *net, opening_array *cut)
{
    clv_cells *cells = net->cells;
    for (uint32_t i = 0; i < cells->portals.count; i++) {
        const portal *door = &cells->portals.items[i];
        if (!is_cut(net, door)) {
            continue;
        }
        if (!cells_portal_shape(cells, door, net->shape)) {
            return false;
        }
        winding shape = winding_of(net->shape[0]);
        if (shape.count > 0 &&
            (!note_brushes_beside(cells, shape) ||
             !ARRAY_PUSH(*cut, (opening){i, cells_portal_area(cells, door),
                                         box_of_points(shape.points, shape.count),
                                         polygon_centre(shape)}))) {
            return false;
        }
    }
    return true;
}

// Joins portals that touch into openings. Sets the hole, and `widest` to a portal in its largest.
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
    const opening *largest = NULL;
    for (uint32_t i = 0; parents && i < cut.count; i++) {
        opening *part = &cut.items[i], *whole = &cut.items[sets_find(parents, i)];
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
    ARRAY_FREE(cut);
    bool done = parents != NULL;
    heap_free(cells->heap, parents);
    return done;
}

static bool add_portal_centre(network *net, uint32_t index)
{
    return cells_portal_shape(net->cells, &net->cells->portals.items[index], net->shape) &&
           (net->shape[0].count == 0 ||
            ARRAY_PUSH(net->cells->leak.path, polygon_centre(winding_of(net->shape[0]))));
}

// Appends the widest way, by the centres of cells and portals, so that it never touches a wall.
static bool add_way(network *net, uint32_t start, uint32_t goal)
{
    point_array *path = &net->cells->leak.path;
    uint32_t end = NO_INDEX;
    for (int step = 0; end == NO_INDEX && step <= LEAST_ROOM_STEPS; step++) {
        end = search(net, start, goal, ldexp(MOST_ROOM, -step));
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

static bool describe(network *net, uint32_t source)
{
    clv_cells *cells = net->cells;
    uint32_t widest = NO_INDEX;
    if (!cells->cells.items[source].is_margin) {
        saturate(net, source);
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
    return add_way(net, source, ends[back_is_inside]) && add_portal_centre(net, widest) &&
           add_way(net, ends[!back_is_inside], NO_INDEX);
}

bool cells_describe_leak(clv_cells *cells, const occupant *entity)
{
    size_t count = cells->cells.count;
    cells->leak.entity = entity;
    network net = {.cells = cells,
                   .flow = HEAP_NEW(cells->heap, double, cells->portals.count),
                   .came_by = HEAP_NEW(cells->heap, uint32_t, count),
                   .is_inside = HEAP_NEW(cells->heap, bool, count),
                   .queue.heap = cells->heap,
                   .shape = {{.heap = cells->heap}, {.heap = cells->heap}, {.heap = cells->heap}}};
    bool done = net.flow && net.came_by && net.is_inside && ARRAY_RESERVE(net.queue, count) &&
                ARRAY_PUSH(cells->leak.path, entity->position);
    if (done) {
        memset(net.came_by, 0xff, count * sizeof *net.came_by);
        done = describe(&net, cells_find(cells, entity->position));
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
