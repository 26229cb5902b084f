// Each cell that sight can enter is a region, unless that would take too long. Then regions are
// joined, and so are the portals in one plane between two. A hub, such as the inside of a glass
// ball, takes in its neighbours. Failing that, runs of cells that follow one another in the tree
// become one, as far as they touch. Such a region is not convex, which only makes it see more.
#include "compile/vis/cell_graph.h"

#include "base/sort.h"
#include "base/union_find.h"
#include "compile/vis/clear_portals.h"

// Where all is in sight of all, each source tries each pair of each region's portals. This many
// tries take some seconds.
#define MOST_TRIES 4e8

#define HUB_PORTALS 128

typedef struct border {
    uint32_t key[3]; // the two regions, and the node
    uint32_t portal;
} border;

typedef struct graph_maker {
    const clv_cells *cells;
    index_array entered, portals;
    index_array places; // of the cells that are entered, in the order of the tree
    uint32_t *parents;  // the sets of cells
    index_array *regions;
    uint32_t region_count;
    ARRAY(border) borders;     // sorted
    index_array portal_counts; // of the regions
} graph_maker;

static bool place_cells(graph_maker *work)
{
    const clv_cells *cells = work->cells;
    index_array stack = {.heap = cells->heap};
    bool done = ARRAY_RESIZE(work->places, cells->cells.count) && ARRAY_PUSH(stack, cells->root);
    for (size_t i = 0; done && i < cells->cells.count; i++) {
        work->places.items[i] = 0;
    }
    for (size_t i = 0; done && i < work->entered.count; i++) {
        work->places.items[work->entered.items[i]] = NO_INDEX;
    }
    for (uint32_t count = 0; done && stack.count > 0;) {
        uint32_t at = ARRAY_POP(stack);
        if (!(at & LEAF_BIT)) {
            done = ARRAY_APPEND(stack, cells->nodes.items[at].child, 2);
        } else if (work->places.items[at & ~LEAF_BIT] == NO_INDEX) {
            work->places.items[at & ~LEAF_BIT] = count++;
        }
    }
    ARRAY_FREE(stack);
    return done;
}

static void join_runs(graph_maker *work, uint32_t run)
{
    for (size_t i = 0; i < work->portals.count; i++) {
        const uint32_t *ends = work->cells->portals.items[work->portals.items[i]].cell;
        if (work->places.items[ends[FRONT]] / run == work->places.items[ends[BACK]] / run) {
            sets_join(work->parents, ends[FRONT], ends[BACK]);
        }
    }
}

static void join_hubs(graph_maker *work)
{
    const uint32_t *counts = work->portal_counts.items;
    for (size_t i = 0; i < work->borders.count; i++) {
        const border *at = &work->borders.items[i];
        const uint32_t *ends = work->cells->portals.items[at->portal].cell;
        if (counts[at->key[FRONT]] > HUB_PORTALS || counts[at->key[BACK]] > HUB_PORTALS) {
            sets_join(work->parents, ends[FRONT], ends[BACK]);
        }
    }
}

static void number_regions(graph_maker *work)
{
    uint32_t *regions = memset(work->regions->items, 0xff, work->regions->count * sizeof *regions);
    work->region_count = 0;
    for (size_t i = 0; i < work->entered.count; i++) {
        uint32_t *shared = &regions[sets_find(work->parents, work->entered.items[i])];
        *shared = *shared == NO_INDEX ? work->region_count++ : *shared;
        regions[work->entered.items[i]] = *shared;
    }
}

static int compare_borders(const void *first, const void *second)
{
    const border *a = first, *b = second;
    int i = a->key[0] != b->key[0] ? 0 : a->key[1] != b->key[1] ? 1 : 2;
    return COMPARE(a->key[i], b->key[i]);
}

// Returns how many portals they make, and counts those of each region.
static size_t list_borders(graph_maker *work)
{
    border *all = work->borders.items;
    size_t count = 0, distinct = 0;
    for (size_t i = 0; i < work->portals.count; i++) {
        const cell_portal *portal = &work->cells->portals.items[work->portals.items[i]];
        all[count] = (border){{work->regions->items[portal->cell[FRONT]],
                               work->regions->items[portal->cell[BACK]], portal->node},
                              work->portals.items[i]};
        count += all[count].key[FRONT] != all[count].key[BACK];
    }
    work->borders.count = count;
    SORT(border, all, count, compare_borders);
    uint32_t *counts = memset(work->portal_counts.items, 0, work->region_count * sizeof *counts);
    for (size_t i = 0; i < count; i++) {
        if (i == 0 || compare_borders(&all[i - 1], &all[i]) != 0) {
            distinct++;
            counts[all[i].key[FRONT]]++;
            counts[all[i].key[BACK]]++;
        }
    }
    return distinct;
}

static void join_until_quick(graph_maker *work)
{
    for (uint32_t run = 1;;) {
        number_regions(work);
        double sources = (double)list_borders(work), pairs[2] = {0}; // elsewhere, and in hubs
        for (size_t i = 0; i < work->region_count; i++) {
            double count = work->portal_counts.items[i];
            pairs[count > HUB_PORTALS] += count * (count - 1);
        }
        if (sources * (pairs[0] + pairs[1]) <= MOST_TRIES) {
            return;
        }
        if (pairs[1] > pairs[0]) {
            join_hubs(work);
        } else {
            join_runs(work, run *= 2);
        }
    }
}

static bool add_portals(const graph_maker *work, pvs_graph *graph)
{
    const clv_cells *cells = work->cells;
    const border *all = work->borders.items;
    point_array shape[3] = {{.heap = cells->heap}, {.heap = cells->heap}, {.heap = cells->heap}};
    point_array corners = {.heap = cells->heap};
    bool done = true;
    for (size_t i = 0, first_count = 0; done && i < work->borders.count; i++) {
        done = cells_portal_shape(cells, &cells->portals.items[all[i].portal], shape) &&
               (shape->count < 3 || ARRAY_APPEND(corners, shape->items, shape->count));
        first_count = first_count > 0 ? first_count : corners.count;
        if (done && corners.count > 0 &&
            (i + 1 == work->borders.count || compare_borders(&all[i], &all[i + 1]) != 0)) {
            done = pvs_graph_add(graph, winding_of(corners), first_count,
                                 cells->nodes.items[all[i].key[2]].plane.normal, all[i].key);
            first_count = corners.count = 0;
        }
    }
    for (size_t i = 0; i < COUNT_OF(shape); i++) {
        ARRAY_FREE(shape[i]);
    }
    ARRAY_FREE(corners);
    return done;
}

// A node that only holds a plane may have any children.
static uint32_t region_child(const index_array *regions, uint32_t child)
{
    return child & LEAF_BIT && (child & ~LEAF_BIT) < regions->count
               ? LEAF_BIT | regions->items[child & ~LEAF_BIT]
               : child;
}

static bool fill_graph(graph_maker *work, pvs_graph *graph)
{
    const clv_cells *cells = work->cells;
    bool done = work->parents && find_clear_portals(cells, &work->entered, &work->portals) &&
                place_cells(work) && ARRAY_RESIZE(*work->regions, cells->cells.count) &&
                ARRAY_RESERVE(work->borders, work->portals.count) &&
                ARRAY_RESERVE(work->portal_counts, work->entered.count) &&
                ARRAY_APPEND(graph->nodes, cells->nodes.items, cells->nodes.count);
    if (done) {
        join_until_quick(work);
    }
    for (size_t i = 0; done && i < 2 * graph->nodes.count; i++) {
        uint32_t *child = &graph->nodes.items[i / 2].child[i % 2];
        *child = region_child(work->regions, *child);
    }
    graph->region_count = work->region_count;
    graph->root = done ? region_child(work->regions, cells->root) : 0;
    return done && add_portals(work, graph) && pvs_graph_link(graph);
}

bool cell_graph_build(pvs_graph *graph, index_array *regions, const clv_cells *cells,
                      clv_error *error)
{
    const clv_allocator *heap = cells->heap;
    *graph = pvs_graph_empty(heap, cells->bounds);
    graph_maker work = {cells,
                        {.heap = heap},
                        {.heap = heap},
                        {.heap = heap},
                        sets_create(heap, (uint32_t)cells->cells.count),
                        regions,
                        .borders.heap = heap,
                        .portal_counts.heap = heap};
    bool done = fill_graph(&work, graph) || FAIL_MEMORY(error);
    ARRAY_FREE(work.entered);
    ARRAY_FREE(work.portals);
    ARRAY_FREE(work.places);
    heap_free(heap, work.parents);
    ARRAY_FREE(work.borders);
    ARRAY_FREE(work.portal_counts);
    return done;
}
