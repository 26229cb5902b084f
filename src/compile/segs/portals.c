#include "compile/segs/portals.h"

#include "base/sort.h"
#include "base/union_find.h"

static bool is_opaque(const seg_cells *cells, uint32_t edge)
{
    uint32_t side = cells->mesh.edges.items[edge].side;
    return side != NO_INDEX && cells->tree->lines->items[side / 2].is_opaque;
}

// The cell that is seen through an edge, or NO_INDEX.
static uint32_t cell_beyond(const seg_cells *cells, uint32_t edge)
{
    return is_opaque(cells, edge) || is_opaque(cells, edge ^ 1)
               ? NO_INDEX
               : cells->mesh.edges.items[edge ^ 1].leaf;
}

// Edges that follow each other into one cell are one portal.
static bool add_portals_of(portal_graph *graph, const seg_cells *cells, uint32_t cell)
{
    const plan_layout *mesh = &cells->mesh;
    uint32_t last_beyond = NO_INDEX;
    FOR_EACH_EDGE (mesh, mesh->leaves.items[cell].edge, at) {
        uint32_t beyond = cell_beyond(cells, at), border = mesh->edges.items[at].border;
        plan_point left = plan_edge_start(mesh, at ^ 1);
        plan_point across = plan_sub(plan_edge_start(mesh, at), left);
        if (beyond != NO_INDEX && beyond == last_beyond) {
            seg_portal *last = &graph->portals.items[graph->portals.count - 1];
            last->across = plan_sub(point_along(last->left, last->across, 1), left);
            last->left = left;
        } else if (beyond == NO_INDEX || fabs(across.x) + fabs(across.y) < 8 * SEG_TREE_MARGIN) {
            last_beyond = NO_INDEX;
        } else if (ARRAY_PUSH(graph->portals,
                              (seg_portal){left, across, cell, beyond, border, 0})) {
            sets_join(graph->groups, cell, beyond);
            last_beyond = beyond;
        } else {
            return false;
        }
    }
    return true;
}

// Somebody can be in an open cell, and in any void that is joined to one or to a standpoint. The
// void then counts as the region of its leaf.
static bool find_regions(portal_graph *graph, const plan_layout *mesh, plan_points standpoints)
{
    bool *is_reached = HEAP_NEW(NULL, bool, mesh->leaves.count);
    if (!is_reached) {
        return false;
    }
    for (uint32_t i = 0; i < mesh->leaves.count; i++) {
        is_reached[sets_find(graph->groups, i)] |= mesh->leaves.items[i].is_open;
    }
    for (size_t i = 0; i < standpoints.count; i++) {
        clv_vec3 point = plan_at(standpoints.items[i], 0);
        is_reached[sets_find(graph->groups, partition_leaf_at(&mesh->nodes, mesh->root, point))] =
            true;
    }
    for (uint32_t i = 0; i < mesh->leaves.count; i++) {
        graph->regions.items[i] =
            is_reached[sets_find(graph->groups, i)] ? mesh->leaves.items[i].sector : NO_INDEX;
    }
    heap_free(NULL, is_reached);
    return true;
}

static int by_place(const void *a, const void *b)
{
    const exit_portal *one = a, *other = b;
    return one->border != other->border ? COMPARE(one->border, other->border)
                                        : COMPARE(one->start, other->start);
}

// A counting sort by region, and then a sort within each.
static bool find_exits(portal_graph *graph, const plan_layout *mesh, size_t region_count)
{
    if (!ARRAY_RESIZE(graph->first_exits, region_count + 1) ||
        !ARRAY_RESERVE(graph->exits, graph->portals.count)) {
        return false;
    }
    uint32_t *ends = memset(graph->first_exits.items, 0, (region_count + 1) * sizeof *ends);
    const uint32_t *regions = graph->regions.items;
    for (seg_portal *at = graph->portals.items; at < graph->portals.items + graph->portals.count;
         at++) {
        at->region = regions[at->to];
        if (regions[at->from] != NO_INDEX && regions[at->from] != at->region) {
            ends[regions[at->from]]++;
        }
    }
    for (size_t i = 0; i < region_count; i++) {
        ends[i + 1] += ends[i];
    }
    for (uint32_t i = 0; i < graph->portals.count; i++) {
        const seg_portal *way = &graph->portals.items[i];
        uint32_t region = regions[way->from];
        if (region != NO_INDEX && region != way->region) {
            clv_vec3 normal = mesh->nodes.items[way->border / 2].plane.normal;
            double sign = way->border % 2 ? 1 : -1;
            clv_plane along = {{sign * normal.y, -sign * normal.x, 0}, 0};
            double start = plan_distance(along, way->left);
            graph->exits.items[--ends[region]] =
                (exit_portal){way->border, i, start, start + plan_distance(along, way->across)};
        }
    }
    for (size_t i = 0; i < region_count; i++) {
        SORT(exit_portal, graph->exits.items + ends[i], ends[i + 1] - ends[i], by_place);
    }
    return true;
}

bool portal_graph_build(portal_graph *graph, const seg_cells *cells, size_t region_count,
                        plan_points standpoints)
{
    *graph = (portal_graph){0};
    size_t count = cells->mesh.leaves.count;
    graph->groups = sets_create(NULL, count);
    bool done = graph->groups && ARRAY_RESIZE(graph->first_portals, count + 1) &&
                ARRAY_RESIZE(graph->regions, count) && ARRAY_RESERVE(graph->portals, 3 * count);
    for (uint32_t i = 0; done && i <= count; i++) {
        graph->first_portals.items[i] = (uint32_t)graph->portals.count;
        done = i == count || add_portals_of(graph, cells, i);
    }
    return done && find_regions(graph, &cells->mesh, standpoints) &&
           find_exits(graph, &cells->mesh, region_count);
}

void portal_graph_free(portal_graph *graph)
{
    ARRAY_FREE(graph->portals);
    ARRAY_FREE(graph->first_portals);
    ARRAY_FREE(graph->regions);
    ARRAY_FREE(graph->exits);
    ARRAY_FREE(graph->first_exits);
    heap_free(NULL, graph->groups);
}
