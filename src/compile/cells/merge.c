// Merging neighbouring cells of equal contents wherever their union is convex, and no surface or
// hint lies between them.
//
// The method is greedy. Cells and portals form a graph, and each open portal offers its two ends
// for merging. A merge contracts the portal. Two convex cells meet in one face, so where both ends
// have a portal to a third cell, those become one. The end with fewer portals is the one that
// moves, and each test of convexity has a bound, so the whole takes nearly linear time.
#include "base/union_find.h"
#include "compile/cells/unions.h"

// Two unit normals whose dot product is within this of 1 are the same but for rounding.
#define SAME_NORMAL 1e-9

#define PARALLEL_COSINE 0.9999

// Later passes find next to nothing.
enum {
    MOST_PASSES = 32
};

// An end of a portal is twice its index, plus FRONT or BACK.
typedef struct graph_cell {
    uint32_t first_end;  // of its list, which may still hold portals that are gone
    uint32_t degree;     // the portals that are not
    uint32_t changed_in; // the last pass in which it grew
} graph_cell;

typedef enum portal_state {
    PORTAL_PLAIN,
    PORTAL_HINTED,
    PORTAL_GONE,
} portal_state;

typedef struct merger {
    clv_cells *cells;
    uint32_t *parents;  // for each cell, one that took it in, or itself
    cell_union *unions; // for each cell that is its own parent
    graph_cell *graph;
    uint32_t *next_end;
    uint8_t *states;
    bool has_dividing_sheets; // some closed portal has equal contents on its two sides
    union_trial trial;
} merger;

static bool joins_alike(const clv_cells *cells, const cell_portal *portal)
{
    const cell *front = &cells->cells.items[portal->cell[FRONT]];
    const cell *back = &cells->cells.items[portal->cell[BACK]];
    return front->contents == back->contents && front->is_ground == back->is_ground;
}

static void link_end(merger *work, uint32_t end)
{
    graph_cell *at = &work->graph[work->cells->portals.items[end / 2].cell[end % 2]];
    work->next_end[end] = at->first_end;
    at->first_end = end;
    at->degree++;
}

static void remove_portal(merger *work, uint32_t index)
{
    work->states[index] = PORTAL_GONE;
    work->graph[work->cells->portals.items[index].cell[FRONT]].degree--;
    work->graph[work->cells->portals.items[index].cell[BACK]].degree--;
}

// The cell on the far side of a portal from this end.
static uint32_t cell_beyond(const merger *work, uint32_t end)
{
    return work->cells->portals.items[end / 2].cell[end % 2 == FRONT];
}

// The portal between two cells, or NO_INDEX. It searches the shorter of their lists, and tidies it.
static uint32_t portal_between(merger *work, uint32_t a, uint32_t b)
{
    if (work->graph[b].degree < work->graph[a].degree) {
        SWAP(uint32_t, a, b);
    }
    for (uint32_t *link = &work->graph[a].first_end; *link != NO_INDEX;) {
        if (work->states[*link / 2] == PORTAL_GONE) {
            *link = work->next_end[*link];
        } else if (cell_beyond(work, *link) == b) {
            return *link / 2;
        } else {
            link = &work->next_end[*link];
        }
    }
    return NO_INDEX;
}

// Whether the union would meet a third cell in a portal that a sheet covers only in part.
static bool would_mix_portals(merger *work, uint32_t kept, uint32_t gone)
{
    const cell_portal *portals = work->cells->portals.items;
    for (uint32_t end = work->graph[gone].first_end; end != NO_INDEX; end = work->next_end[end]) {
        const cell_portal *own = &portals[end / 2];
        if (work->states[end / 2] == PORTAL_GONE || own->is_narrow ||
            !joins_alike(work->cells, own) || cell_beyond(work, end) == kept) {
            continue;
        }
        uint32_t other = portal_between(work, kept, cell_beyond(work, end));
        if (other != NO_INDEX && !portals[other].is_narrow &&
            portals[other].is_closed != own->is_closed) {
            return true;
        }
    }
    return false;
}

// Two portals between the same cells fail this only where the thin tip of a wedge sticks out of
// one. Both are then kept, so that the other cell's faces stay covered.
static bool make_one_face(const clv_cells *cells, const cell_portal *a, const cell_portal *b)
{
    const partition_node *nodes = cells->nodes.items;
    return a->is_narrow || b->is_narrow ||
           fabs(vec3_dot(nodes[a->node].plane.normal, nodes[b->node].plane.normal)) >
               PARALLEL_COSINE;
}

// Adds a portal to a larger one between the same cells, which keeps its plane and says whether the
// whole is closed. A sliver that is folded into a cell meets it on both faces, and those cancel.
static void absorb_portal(merger *work, uint32_t larger, uint32_t smaller, bool is_reversed)
{
    const partition_node *nodes = work->cells->nodes.items;
    cell_portal *whole = &work->cells->portals.items[larger];
    cell_portal added = work->cells->portals.items[smaller];
    bool is_aligned = vec3_dot(nodes[whole->node].plane.normal, nodes[added.node].plane.normal) > 0;
    whole->area += is_aligned != is_reversed ? added.area : -added.area;
    whole->is_narrow &= added.is_narrow;
    work->states[larger] |= work->states[smaller];
    remove_portal(work, smaller);
}

// Gives all the portals of `gone` to `kept`.
static void contract(merger *work, uint32_t kept, uint32_t gone, uint32_t pass)
{
    cell_portal *portals = work->cells->portals.items;
    for (uint32_t end = work->graph[gone].first_end, next; end != NO_INDEX; end = next) {
        next = work->next_end[end];
        if (work->states[end / 2] == PORTAL_GONE) {
            continue;
        }
        uint32_t own = end / 2, third = cell_beyond(work, end);
        if (third == kept) {
            remove_portal(work, own);
            continue;
        }
        uint32_t same = portal_between(work, kept, third);
        if (same != NO_INDEX && make_one_face(work->cells, &portals[own], &portals[same])) {
            bool is_larger = portals[own].area > portals[same].area;
            absorb_portal(work, is_larger ? own : same, is_larger ? same : own,
                          portals[same].cell[end % 2] != kept);
        }
        if (work->states[own] != PORTAL_GONE) {
            portals[own].cell[end % 2] = kept;
            link_end(work, end);
        }
    }
    work->parents[gone] = kept;
    work->graph[kept].changed_in = pass;
    work->cells->cells.items[kept].is_thin &= work->cells->cells.items[gone].is_thin;
}

// Merges all the cells of one convex body, with no test of convexity. If bodies overlap and an
// earlier one has taken any of the cells, nothing is done.
static bool merge_body(void *context, const body_cells *found)
{
    merger *work = context;
    for (size_t i = 0; i < found->members.count; i++) {
        uint32_t member = found->members.items[i];
        if (work->parents[member] != member || work->unions[member].memory) {
            return true;
        }
    }
    uint32_t kept = found->members.items[0];
    cell_union *whole = &work->unions[kept];
    whole->sides = whole->memory =
        heap_copy(work->cells->heap, found->sides.items, found->sides.count * sizeof(uint32_t));
    whole->side_count = (uint32_t)found->sides.count;
    whole->corner_count = UINT32_MAX; // unknown, so it merges no further
    for (size_t i = 1; i < found->members.count; i++) {
        union_add_measures(whole, &work->unions[found->members.items[i]]);
        contract(work, kept, found->members.items[i], 0);
    }
    return whole->memory != NULL;
}

// Merges the portal's two cells if they may be, and then sets `merged`. False when out of memory.
static bool try_portal(merger *work, cell_portal portal, uint32_t pass, bool *merged)
{
    uint32_t kept = portal.cell[FRONT], gone = portal.cell[BACK];
    const cell_union *pair[] = {&work->unions[kept], &work->unions[gone]};
    if (work->graph[kept].degree < work->graph[gone].degree) {
        SWAP(uint32_t, kept, gone);
    }
    if (!trial_is_convex(&work->trial, &portal, pair) ||
        (work->has_dividing_sheets && would_mix_portals(work, kept, gone))) {
        return true;
    }
    *merged = true;
    contract(work, kept, gone, pass);
    return trial_accept(&work->trial, &portal, &work->unions[kept], &work->unions[gone]);
}

// Portals deep in the tree come first, so the two halves of a region are offered to each other
// before either joins something else. A later pass tries only cells that have grown.
static bool merge_all(merger *work, progress *meter)
{
    const clv_cells *cells = work->cells;
    bool merged = true, done = true;
    for (uint32_t pass = 1; done && merged && pass <= MOST_PASSES; pass++) {
        merged = false;
        for (size_t i = 0; done && i < cells->portals.count; i++) {
            cell_portal portal = cells->portals.items[i];
            if (work->states[i] == PORTAL_PLAIN && !portal.is_closed &&
                (work->graph[portal.cell[FRONT]].changed_in + 1 >= pass ||
                 work->graph[portal.cell[BACK]].changed_in + 1 >= pass) &&
                joins_alike(cells, &portal)) {
                // The first pass takes most of the time.
                done = try_portal(work, portal, pass, &merged) &&
                       progress_tick(meter, i, cells->portals.count);
            }
        }
    }
    return done;
}

static bool lies_on_hint(const clv_cells *cells, clv_vec3 point, clv_vec3 normal)
{
    const brush_set *set = &cells->scene->source->brushwork;
    clv_box near = box_grown((clv_box){point, point}, cells->tolerance);
    for (uint32_t cursor = 0, i;
         (i = box_index_next(&cells->brushes, near, &cursor)) != NO_INDEX;) {
        const brush *solid = &set->brushes.items[i];
        for (uint32_t k = 0; solid->role == BRUSH_HINT && k < solid->side_count; k++) {
            const brush_side *side = &set->sides.items[solid->first_side + k];
            if (side->is_hint && fabs(vec3_dot(side->plane.normal, normal)) > 1 - SAME_NORMAL &&
                fabs(plane_distance(side->plane, point)) <= cells->tolerance &&
                brush_contains(set, solid, point, cells->tolerance)) {
                return true;
            }
        }
    }
    return false;
}

static void build_graph(merger *work, const cell_drafts *drafts)
{
    const clv_cells *cells = work->cells;
    for (size_t i = 0; i < cells->cells.count; i++) {
        const cell *at = &cells->cells.items[i];
        const cell_draft *draft = &drafts->cells.items[i];
        const clv_vec3 *corners = drafts->corners.items + draft->first_corner;
        work->unions[i] = (cell_union){.sides = cells->sides.items + at->first_side,
                                       .side_count = at->side_count,
                                       .corners = corners,
                                       .corner_count = draft->corner_count,
                                       .volume = at->volume,
                                       .area = draft->area,
                                       .centre = at->centre,
                                       .box = box_of_points(corners, draft->corner_count)};
        work->graph[i].first_end = NO_INDEX;
    }
    const brush_set *set = &cells->scene->source->brushwork;
    bool has_hints = false;
    for (size_t i = 0; i < set->brushes.count; i++) {
        has_hints |= set->brushes.items[i].role == BRUSH_HINT;
    }
    for (uint32_t i = 0; i < cells->portals.count; i++) {
        const cell_portal *portal = &cells->portals.items[i];
        link_end(work, 2 * i + FRONT);
        link_end(work, 2 * i + BACK);
        work->has_dividing_sheets |= portal->is_closed && joins_alike(cells, portal);
        if (has_hints && contents_are_open(cells->cells.items[portal->cell[FRONT]].contents) &&
            lies_on_hint(cells, drafts->portal_centres.items[i],
                         cells->nodes.items[portal->node].plane.normal)) {
            work->states[i] = PORTAL_HINTED;
        }
    }
}

// Makes one cell of each union. `moved_to` gets the new index of every old cell.
static bool compact_cells(merger *work, uint32_t *moved_to)
{
    clv_cells *cells = work->cells;
    index_array sides = {.heap = cells->heap};
    uint32_t count = 0;
    for (uint32_t i = 0; i < cells->cells.count; i++) {
        if (work->parents[i] != i) {
            continue;
        }
        const cell_union *whole = &work->unions[i];
        cell *made = &cells->cells.items[count];
        *made = cells->cells.items[i];
        made->volume = whole->volume;
        made->centre = whole->centre;
        made->first_side = (uint32_t)sides.count;
        made->side_count = whole->side_count;
        if (!ARRAY_APPEND(sides, whole->sides, (size_t)whole->side_count)) {
            ARRAY_FREE(sides);
            return false;
        }
        moved_to[i] = count++;
    }
    for (uint32_t i = 0; i < cells->cells.count; i++) {
        moved_to[i] = moved_to[sets_find(work->parents, i)];
    }
    cells->cells.count = count;
    ARRAY_FREE(cells->sides);
    cells->sides = sides;
    return true;
}

// Points the tree's leaves at the merged cells. A node with the same cell on both sides is
// bypassed, but stays in the array because sides refer to its plane.
static void relink_nodes(clv_cells *cells, const uint32_t *moved_to)
{
    for (size_t i = 2 * cells->nodes.count; i-- > 2 * BOUNDS_NODES;) {
        uint32_t *child = &cells->nodes.items[i / 2].child[i % 2];
        if (*child & LEAF_BIT) {
            *child = moved_to[*child & ~LEAF_BIT] | LEAF_BIT;
        } else if (cells->nodes.items[*child].child[FRONT] ==
                   cells->nodes.items[*child].child[BACK]) {
            *child = cells->nodes.items[*child].child[FRONT];
        }
    }
}

static void compact_portals(merger *work, const uint32_t *moved_to)
{
    clv_cells *cells = work->cells;
    size_t count = 0;
    for (size_t i = 0; i < cells->portals.count; i++) {
        cell_portal portal = cells->portals.items[i];
        portal.cell[FRONT] = moved_to[portal.cell[FRONT]];
        portal.cell[BACK] = moved_to[portal.cell[BACK]];
        cells->portals.items[count] = portal;
        count += work->states[i] != PORTAL_GONE;
    }
    cells->portals.count = count;
}

bool cells_merge(clv_cells *cells, const cell_drafts *drafts, progress *meter)
{
    size_t count = cells->cells.count;
    const clv_allocator *heap = cells->heap;
    merger work = {.cells = cells,
                   .parents = sets_create(heap, count),
                   .unions = HEAP_NEW(heap, cell_union, count),
                   .graph = HEAP_NEW(heap, graph_cell, count),
                   .next_end = HEAP_NEW(heap, uint32_t, 2 * cells->portals.count),
                   .states = HEAP_NEW(heap, uint8_t, cells->portals.count)};
    uint32_t *moved_to = HEAP_NEW(heap, uint32_t, count);
    bool done = trial_prepare(&work.trial, cells) && work.parents && work.unions && work.graph &&
                work.next_end && work.states && moved_to;
    if (done) {
        build_graph(&work, drafts);
    }
    done = done && cells_visit_bodies(cells, merge_body, &work) && merge_all(&work, meter) &&
           compact_cells(&work, moved_to);
    if (done) {
        relink_nodes(cells, moved_to);
        compact_portals(&work, moved_to);
    }
    for (size_t i = 0; work.unions && i < count; i++) {
        heap_free(heap, work.unions[i].memory);
    }
    trial_free(&work.trial);
    heap_free(heap, work.parents);
    heap_free(heap, work.unions);
    heap_free(heap, work.graph);
    heap_free(heap, work.next_end);
    heap_free(heap, work.states);
    heap_free(heap, moved_to);
    return done && cells_link_portals(cells);
}
