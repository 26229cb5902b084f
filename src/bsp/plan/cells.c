// Cells and portals straight from the plan's layout, whose edges say which leaves are neighbours.
#include "bsp/cells/cells.h"
#include "bsp/plan/band.h"
#include "bsp/plan/edges.h"
#include "bsp/plan/plan.h"

#include <assert.h>

enum {
    BOTTOM_NODE = 4,
    TOP_NODE = 5,
    MOST_STOREYS = 3,
};

// The cells over one leaf, from the bottom up.
typedef struct column {
    uint32_t first_cell, count;
    const plan_flat *levels[MOST_STOREYS + 1];
} column;

typedef struct stacker {
    clv_cells *cells;
    const floor_plan *plan;
    plan_flat bottom, top;
    column *columns;
    uint32_t *tops; // for each leaf, the node or cell that stands in its place
} stacker;

// The frame's nodes are the first of the bounds'. The others move up, to make room for the rest.
static uint32_t cell_node_of(uint32_t plan_node_index)
{
    return plan_node_index +
           (plan_node_index < PLAN_FRAME_NODES ? 0 : BOUNDS_NODES - PLAN_FRAME_NODES);
}

static bool add_portal(clv_cells *cells, uint32_t front, uint32_t back, uint32_t node_index,
                       double area, double perimeter)
{
    double tolerance = cells->tolerance;
    portal made = {.cell = {front, back},
                   .node = node_index & INT32_MAX,
                   .is_narrow = 2 * area < NARROWEST_PORTAL_TOLERANCES * tolerance * perimeter,
                   .area = (float)(area / tolerance / tolerance)};
    return area <= 0 || ARRAY_PUSH(cells->portals, made);
}

// The mean over a face of the product of two slopes' rises from its centre.
static double covariance(const face_measures *face, plan_point a, plan_point b)
{
    return a.x * b.x * face->inertia[0] + (a.x * b.y + a.y * b.x) * face->inertia[1] +
           a.y * b.y * face->inertia[2];
}

static cell measure_storey(const face_measures *face, const plan_flat *low, const plan_flat *high,
                           double tolerance)
{
    double bottom = plan_height(low, face->centre), top = plan_height(high, face->centre);
    double height = top - bottom, volume = face->area * height;
    plan_point tilt = plan_sub(high->slope, low->slope);
    clv_vec3 shift = {covariance(face, tilt, (plan_point){1, 0}),
                      covariance(face, tilt, (plan_point){0, 1}),
                      covariance(face, tilt, plan_lerp(low->slope, high->slope, 0.5))};
    double surface = 2 * face->area + face->perimeter * height;
    return (cell){.centre =
                      vec3_add_scaled(plan_at(face->centre, (bottom + top) / 2), shift, 1 / height),
                  .volume = volume,
                  .is_thin = volume < 2 * NARROWEST_PORTAL_TOLERANCES * tolerance * surface};
}

static bool add_cell(stacker *work, const plan_leaf *leaf, cell made, uint32_t below,
                     uint32_t above)
{
    clv_cells *cells = work->cells;
    const plan_layout *layout = &work->plan->layout;
    made.first_side = (uint32_t)cells->sides.count;
    bool done = ARRAY_PUSH(cells->sides, below) && ARRAY_PUSH(cells->sides, above);
    FOR_EACH_EDGE (layout, leaf->edge, at) {
        const plan_edge *edge = &layout->edges.items[at];
        done = done &&
               (edge->border == layout->edges.items[edge->previous].border ||
                ARRAY_PUSH(cells->sides, 2 * cell_node_of(edge->border / 2) + edge->border % 2));
    }
    made.side_count = (uint32_t)cells->sides.count - made.first_side;
    made.seals = made.is_opaque = made.contents == CLV_CONTENTS_SOLID;
    return done && ARRAY_PUSH(cells->cells, made) && ARRAY_PUSH(cells->sectors, leaf->sector);
}

// The floor's plane faces up and the ceiling's down, so the open cell is in front of both.
static bool add_open_column(stacker *work, uint32_t index, const face_measures *face)
{
    clv_cells *cells = work->cells;
    const plan_leaf *leaf = &work->plan->layout.leaves.items[index];
    const plan_flat *flats = work->plan->sectors.items[leaf->shown].flats;
    uint32_t first = (uint32_t)cells->cells.count, split = (uint32_t)cells->nodes.count;
    column *made = &work->columns[index];
    *made = (column){first, MOST_STOREYS, {&work->bottom, flats, flats + 1, &work->top}};
    work->tops[index] = split;
    const uint32_t ends[MOST_STOREYS][2] = {{2 * BOTTOM_NODE, 2 * split + BACK},
                                            {2 * split, 2 * split + 2},
                                            {2 * split + 2 + BACK, 2 * TOP_NODE}};
    bool done = true;
    for (uint32_t i = 0; done && i < MOST_STOREYS; i++) {
        cell storey = measure_storey(face, made->levels[i], made->levels[i + 1], cells->tolerance);
        storey.contents = i == 1 ? CLV_CONTENTS_EMPTY : CLV_CONTENTS_SOLID;
        done = add_cell(work, leaf, storey, ends[i][0], ends[i][1]);
    }
    for (uint32_t which = FLOOR; done && which <= CEILING; which++) {
        const plan_flat *flat = &flats[which];
        clv_plane up = plane_through((clv_vec3){0, 0, flat->height},
                                     (clv_vec3){-flat->slope.x, -flat->slope.y, 1});
        uint32_t solid = first + 2 * which;
        cell_node level = {which == FLOOR ? up : plane_flipped(up),
                           {which == FLOOR ? split + 1 : (first + 1) | CELL_BIT, solid | CELL_BIT}};
        done = ARRAY_PUSH(cells->nodes, level) &&
               add_portal(cells, first + 1, solid, split + which, face->area / up.normal.z,
                          face->perimeter);
    }
    return done;
}

static bool add_column(stacker *work, uint32_t index)
{
    const plan_leaf *leaf = &work->plan->layout.leaves.items[index];
    face_measures face = edges_measure_face(&work->plan->layout, leaf->edge);
    if (leaf->is_open) {
        return add_open_column(work, index, &face);
    }
    uint32_t first = (uint32_t)work->cells->cells.count;
    work->columns[index] = (column){first, 1, {&work->bottom, &work->top}};
    work->tops[index] = first | CELL_BIT;
    cell whole = measure_storey(&face, &work->bottom, &work->top, work->cells->tolerance);
    whole.contents = leaf->shown == NO_INDEX ? CLV_CONTENTS_OUTSIDE : CLV_CONTENTS_SOLID;
    return add_cell(work, leaf, whole, 2 * BOTTOM_NODE, 2 * TOP_NODE);
}

// For an edge in front of its node that begins the border between two leaves.
static bool add_side_portals(stacker *work, uint32_t first)
{
    const plan_layout *layout = &work->plan->layout;
    const plan_edge *edges = layout->edges.items;
    uint32_t last = first, beyond = edges[first ^ 1].leaf;
    while (edges[edges[last].next ^ 1].leaf == beyond) {
        last = edges[last].next;
    }
    plan_point ends[2] = {plan_edge_start(layout, first), plan_edge_start(layout, last ^ 1)};
    double length = plan_length(plan_sub(ends[1], ends[0]));
    const column *pair[2] = {&work->columns[edges[first].leaf], &work->columns[beyond]};
    rise levels[2][MOST_STOREYS + 1];
    for (int side = FRONT; side <= BACK; side++) {
        for (uint32_t i = 0; i <= pair[side]->count; i++) {
            assert(pair[side]->levels[i]);
            levels[side][i] = rise_of(pair[side]->levels[i], ends);
        }
    }
    bool done = true;
    for (uint32_t i = 0; i < pair[FRONT]->count; i++) {
        for (uint32_t k = 0; done && k < pair[BACK]->count; k++) {
            double height = band_area(&(band){2,
                                              {levels[FRONT][i], levels[BACK][k]},
                                              {levels[FRONT][i + 1], levels[BACK][k + 1]}});
            done = add_portal(work->cells, pair[FRONT]->first_cell + i, pair[BACK]->first_cell + k,
                              cell_node_of(edges[first].border / 2), length * height,
                              2 * (length + height));
        }
    }
    return done;
}

static uint32_t cell_child_of(const stacker *work, uint32_t child)
{
    return child & PLAN_LEAF_BIT ? work->tops[child & ~PLAN_LEAF_BIT] : cell_node_of(child);
}

static void copy_nodes(stacker *work)
{
    clv_cells *cells = work->cells;
    const plan_layout *layout = &work->plan->layout;
    for (unsigned side = 0; side < BOUNDS_NODES; side++) {
        cells->nodes.items[side] =
            (cell_node){.plane = plane_flipped(box_side_plane(cells->bounds, side))};
    }
    for (uint32_t i = PLAN_FRAME_NODES; i < layout->nodes.count; i++) {
        const plan_node *source = &layout->nodes.items[i];
        cells->nodes.items[cell_node_of(i)] = (cell_node){
            source->line,
            {cell_child_of(work, source->child[FRONT]), cell_child_of(work, source->child[BACK])}};
    }
    cells->root = cell_child_of(work, layout->root);
}

bool plan_make_cells(clv_cells *cells)
{
    const plan_layout *layout = &cells->scene->plan->layout;
    cells->bounds = (clv_box){{layout->frame.min.x, layout->frame.min.y, cells->bounds.min.z},
                              {layout->frame.max.x, layout->frame.max.y, cells->bounds.max.z}};
    stacker work = {.cells = cells,
                    .plan = cells->scene->plan,
                    .bottom.height = cells->bounds.min.z,
                    .top.height = cells->bounds.max.z,
                    .columns = HEAP_NEW(cells->scene->heap, column, layout->leaves.count),
                    .tops = HEAP_NEW(cells->scene->heap, uint32_t, layout->leaves.count)};
    bool done = work.columns && work.tops &&
                ARRAY_RESIZE(cells->nodes, cell_node_of((uint32_t)layout->nodes.count));
    for (uint32_t i = 0; done && i < layout->leaves.count; i++) {
        done = add_column(&work, i);
    }
    const plan_edge *edges = layout->edges.items;
    for (uint32_t i = 0; done && i < layout->edges.count; i++) {
        bool begins_border = edges[i].border % 2 == FRONT && edges[i ^ 1].leaf != NO_INDEX &&
                             edges[edges[i].previous ^ 1].leaf != edges[i ^ 1].leaf;
        done = !begins_border || add_side_portals(&work, i);
    }
    if (done) {
        copy_nodes(&work);
    }
    heap_free(cells->scene->heap, work.columns);
    heap_free(cells->scene->heap, work.tops);
    return done && cells_link_portals(cells);
}
