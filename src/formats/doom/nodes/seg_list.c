#include "formats/doom/nodes/seg_list.h"

#include "base/hash.h"

#define OFF_LINE_WEIGHT 8.0

enum {
    FRACTION_BITS = 16
};

static fixed_point in_fixed_point(plan_point point)
{
    return (fixed_point){(int32_t)lrint(clamp(point.x, INT16_MIN, INT16_MAX) * FIXED_ONE),
                         (int32_t)lrint(clamp(point.y, INT16_MIN, INT16_MAX) * FIXED_ONE)};
}

static bool is_at(const seg_list *list, uint32_t number, fixed_point point)
{
    return list->vertices.items[number].x == point.x && list->vertices.items[number].y == point.y;
}

// The line's own vertex if the point is one, since a polyobject moves by those. Else NO_INDEX.
static uint32_t end_of_line_at(const seg_list *list, uint32_t side, fixed_point point)
{
    const uint32_t *ends = list->map->lines.items[side / 2].vertices;
    return is_at(list, ends[0], point) ? ends[0] : is_at(list, ends[1], point) ? ends[1] : NO_INDEX;
}

// Of the four whole points round a split point, the one that bends its line least. A step off the
// line opens a gap for a slime trail, and so counts for more than a step along it.
static plan_point whole_point_near(const seg_list *list, uint32_t line, plan_point exact)
{
    clv_plane along = cut_plane(cut_along(list->tree->lines, 2 * line));
    plan_point low = {floor(exact.x), floor(exact.y)}, best = low;
    double least = HUGE_VAL;
    for (int i = 0; i < 4; i++) {
        plan_point corner = {low.x + (i & 1), low.y + (i >> 1)}, step = plan_sub(corner, exact);
        double off = plan_distance(along, corner);
        double cost = step.x * step.x + step.y * step.y + OFF_LINE_WEIGHT * off * off;
        if (cost < least - SEG_TREE_MARGIN) {
            least = cost;
            best = corner;
        }
    }
    return best;
}

// `side` may be NO_INDEX, but not for a grid of whole units.
static bool find_vertex(seg_list *list, uint32_t side, plan_point exact, uint32_t *number)
{
    if (list->is_on_whole_units && (exact.x != (int)exact.x || exact.y != (int)exact.y)) {
        exact = whole_point_near(list, side / 2, exact);
    }
    fixed_point point = in_fixed_point(exact);
    *number = side == NO_INDEX ? NO_INDEX : end_of_line_at(list, side, point);
    if (*number != NO_INDEX) {
        return true;
    }
    index_search search = {.hash = hash_mix((uint64_t)point.x << 32, (uint32_t)point.y)};
    while ((*number = index_table_next(&list->new_vertices, &search)) != NO_INDEX) {
        if (is_at(list, *number, point)) {
            return true;
        }
    }
    *number = (uint32_t)list->vertices.count;
    return ARRAY_PUSH(list->vertices, point) &&
           index_table_add(&list->new_vertices, search.hash, *number);
}

static bool list_start(seg_list *list, const map_outline *map, const seg_tree *tree,
                       bool is_on_whole_units)
{
    *list = (seg_list){.map = map, .tree = tree, .is_on_whole_units = is_on_whole_units};
    if (!ARRAY_RESIZE(list->vertices, map->vertices.count) ||
        !ARRAY_RESERVE(list->segs, tree->segs.count) ||
        !ARRAY_RESERVE(list->subsectors, tree->leaves.count)) {
        return false;
    }
    for (size_t i = 0; i < map->vertices.count; i++) {
        list->vertices.items[i] = in_fixed_point(map->vertices.items[i]);
    }
    return true;
}

// Ends the subsector that starts at the seg `first`. Its box goes round the segs from `boxed` on.
static bool add_subsector(seg_list *list, size_t first, size_t boxed)
{
    node_box box = {INT16_MIN, INT16_MAX, INT16_MAX, INT16_MIN};
    for (size_t i = 2 * boxed; i < 2 * list->segs.count; i++) {
        fixed_point point = list->vertices.items[list->segs.items[i / 2].vertices[i % 2]];
        int32_t below_one = (1 << FRACTION_BITS) - 1;
        box = node_box_union(box, (node_box){(point.y + below_one) >> FRACTION_BITS,
                                             point.y >> FRACTION_BITS, point.x >> FRACTION_BITS,
                                             (point.x + below_one) >> FRACTION_BITS});
    }
    return ARRAY_PUSH(
        list->subsectors,
        (listed_subsector){(uint32_t)first, (uint32_t)(list->segs.count - first), box});
}

static bool add_seg(seg_list *list, const tree_seg *part)
{
    listed_seg seg = {.side = part->side, .partner = NO_INDEX};
    return find_vertex(list, part->side, part->ends[0], &seg.vertices[0]) &&
           find_vertex(list, part->side, part->ends[1], &seg.vertices[1]) &&
           ARRAY_PUSH(list->segs, seg);
}

// A game takes a subsector's sector from its first seg. Beside a self-referencing sector no seg may
// name the right one, and then a seg of no length, which is never drawn, is borrowed from it.
static bool add_leaf(seg_list *list, seg_leaf leaf, const uint32_t *side_of_sector)
{
    const tree_seg *parts = list->tree->segs.items + leaf.first;
    size_t first = list->segs.count, leader = 0;
    while (leader < leaf.count && outline_sector_of(list->map, parts[leader].side) != leaf.region) {
        leader++;
    }
    bool borrows = leader == leaf.count;
    if (borrows) {
        uint32_t side = side_of_sector[leaf.region];
        uint32_t number = list->map->lines.items[side / 2].vertices[side % 2];
        if (!ARRAY_PUSH(list->segs, (listed_seg){{number, number}, side, NO_INDEX})) {
            return false;
        }
    }
    for (size_t i = 0; i < leaf.count; i++) {
        if (!add_seg(list, &parts[leader + i - (leader + i < leaf.count ? 0 : leaf.count)])) {
            return false;
        }
        const uint32_t *ends = list->segs.items[list->segs.count - 1].vertices;
        list->segs.count -= i > 0 && ends[0] == ends[1]; // rounding has left nothing of it
    }
    return add_subsector(list, first, first + borrows);
}

bool seg_list_of_lines(seg_list *list, const map_outline *map, const seg_tree *tree,
                       bool is_on_whole_units)
{
    g_autofree uint32_t *side_of_sector = g_new0(uint32_t, map->sector_count);
    for (uint32_t side = 0; side < 2 * map->lines.count; side++) {
        if (outline_sector_of(map, side) != NO_INDEX) {
            side_of_sector[outline_sector_of(map, side)] = side;
        }
    }
    bool done = list_start(list, map, tree, is_on_whole_units);
    for (size_t i = 0; done && i < tree->leaves.count; i++) {
        done = add_leaf(list, tree->leaves.items[i], side_of_sector);
    }
    return done;
}

typedef struct loop_maker {
    seg_list *list;
    const plan_layout *mesh;
    uint32_t *vertex_of_corner, *seg_of_edge; // NO_INDEX until known
} loop_maker;

static bool vertex_of_start(loop_maker *work, uint32_t edge, uint32_t *number)
{
    uint32_t *held = &work->vertex_of_corner[work->mesh->edges.items[edge].corner];
    bool done = *held != NO_INDEX ||
                find_vertex(work->list, NO_INDEX, plan_edge_start(work->mesh, edge), held);
    *number = *held;
    return done;
}

// Whether the seg of this edge has a partner.
static bool is_shared(const plan_layout *mesh, uint32_t edge)
{
    uint32_t own = mesh->edges.items[edge].side, other = mesh->edges.items[edge ^ 1].side;
    return layout_subsector_of(mesh, edge ^ 1)->is_open &&
           other == (own == NO_INDEX ? NO_INDEX : own ^ 1);
}

// An edge on a line to start the loop from, which names the cell's sector if any does; or NO_INDEX.
static uint32_t leading_edge(const loop_maker *work, const subsector *cell)
{
    const plan_edge *edges = work->mesh->edges.items;
    uint32_t leader = NO_INDEX;
    FOR_EACH_EDGE (work->mesh, cell->edge, at) {
        if (edges[at].side != NO_INDEX && edges[edges[at].next].side != edges[at].side) {
            leader = at;
            if (outline_sector_of(work->list->map, edges[at].side) == cell->sector) {
                break;
            }
        }
    }
    return leader;
}

// Cuts in the void divide a wall's edge, but its seg stays whole.
static bool add_loop(loop_maker *work, uint32_t leader)
{
    seg_list *list = work->list;
    const plan_edge *edges = work->mesh->edges.items;
    uint32_t at = leader;
    do {
        listed_seg seg = {.side = edges[at].side, .partner = NO_INDEX};
        bool has_partner = is_shared(work->mesh, at);
        if (!vertex_of_start(work, at ^ 1, &seg.vertices[0])) {
            return false;
        }
        while (!has_partner && seg.side != NO_INDEX && edges[edges[at].previous].side == seg.side &&
               !is_shared(work->mesh, edges[at].previous)) {
            at = edges[at].previous;
        }
        if (has_partner) {
            work->seg_of_edge[at] = (uint32_t)list->segs.count;
            seg.partner = work->seg_of_edge[at ^ 1];
        }
        if (seg.partner != NO_INDEX) {
            list->segs.items[seg.partner].partner = (uint32_t)list->segs.count;
        }
        if (!vertex_of_start(work, at, &seg.vertices[1]) || !ARRAY_PUSH(list->segs, seg)) {
            return false;
        }
        at = edges[at].previous;
    } while (at != leader);
    return true;
}

// A leaf with no area goes along each seg and on to the next.
static bool add_flat_loop(seg_list *list, seg_leaf leaf)
{
    size_t first = list->segs.count;
    for (size_t i = 0; i < leaf.count; i++) {
        if (!add_seg(list, &list->tree->segs.items[leaf.first + i]) ||
            !ARRAY_PUSH(list->segs, (listed_seg){.side = NO_INDEX, .partner = NO_INDEX})) {
            return false;
        }
    }
    listed_seg *segs = list->segs.items + first;
    for (size_t i = 0; i < leaf.count; i++) {
        segs[2 * i + 1].vertices[0] = segs[2 * i].vertices[1];
        segs[2 * i + 1].vertices[1] = segs[2 * ((i + 1) % leaf.count)].vertices[0];
    }
    return true;
}

static uint32_t *no_indices(size_t count)
{
    return memset(g_new(uint32_t, count), 0xFF, count * sizeof(uint32_t));
}

bool seg_list_of_cells(seg_list *list, const map_outline *map, const seg_cells *cells)
{
    const plan_layout *mesh = &cells->mesh;
    g_autofree uint32_t *vertex_of_corner = no_indices(mesh->corners.count);
    g_autofree uint32_t *seg_of_edge = no_indices(mesh->edges.count);
    loop_maker work = {list, mesh, vertex_of_corner, seg_of_edge};
    bool done = list_start(list, map, cells->tree, false);
    for (uint32_t i = 0; done && i < 2 * mesh->edges.count; i++) {
        uint32_t side = mesh->edges.items[i / 2].side, edge = i / 2 ^ i % 2;
        uint32_t *held = &vertex_of_corner[mesh->edges.items[edge].corner];
        if (side != NO_INDEX && *held == NO_INDEX) {
            *held = end_of_line_at(list, side, in_fixed_point(plan_edge_start(mesh, edge)));
        }
    }
    for (size_t i = 0; done && i < cells->of_leaves.count; i++) {
        size_t first = list->segs.count;
        uint32_t cell = cells->of_leaves.items[i];
        uint32_t leader =
            cell == NO_INDEX ? NO_INDEX : leading_edge(&work, &mesh->leaves.items[cell]);
        done = (leader == NO_INDEX ? add_flat_loop(list, cells->tree->leaves.items[i])
                                   : add_loop(&work, leader)) &&
               add_subsector(list, first, first);
    }
    return done;
}

void seg_list_free(seg_list *list)
{
    ARRAY_FREE(list->vertices);
    index_table_free(&list->new_vertices);
    ARRAY_FREE(list->segs);
    ARRAY_FREE(list->subsectors);
}
