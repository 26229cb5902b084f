// Making cells and portals straight from a plan's layout. Each subsector becomes a column of cells,
// and the half-edge mesh says which columns are neighbours, so no polyhedron is clipped.
#include "level/cells.h"
#include "compile/plan/edges.h"
#include "compile/plan/plan.h"
#include "level/band.h"
#include "level/plan_storeys.h"

#include <assert.h>

enum {
    BOTTOM_NODE = 4,
    TOP_NODE = 5,
};

// The cells over one leaf, from the bottom up.
typedef struct column {
    uint32_t first_cell, count;
    size_t first_level; // of count + 1
} column;

// What fills one cell of a column.
typedef struct filling {
    clv_contents contents;
    bool is_opaque;
} filling;

typedef struct column_builder {
    clv_cells *cells;
    const plan_layout *layout;
    plan_flat bottom, top;
    column *columns;
    ARRAY(const plan_flat *) levels; // the flats between the cells of each column, and its ends
    uint32_t *tops;                  // for each leaf, the node or cell that stands in its place
} column_builder;

// A plan's tree starts with the four nodes of its frame, and the cells' tree with the six of their
// bounds, so all later nodes move up by two.
static uint32_t cell_node_of(uint32_t plan_node_index)
{
    return plan_node_index +
           (plan_node_index < PLAN_FRAME_NODES ? 0 : BOUNDS_NODES - PLAN_FRAME_NODES);
}

static bool add_portal(clv_cells *cells, uint32_t front, uint32_t back, uint32_t node_index,
                       double area, double perimeter)
{
    double tolerance = cells->tolerance;
    cell_portal made = {.cell = {front, back},
                        .node = node_index & PORTAL_NODE_MASK,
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

// Measures the prism over a face between two flats. If they slope, its centre of mass is shifted
// from the middle by the face's second moments.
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
                  .is_thin = cell_is_thin(volume, surface, tolerance)};
}

static bool add_cell(column_builder *work, const subsector *leaf, cell made, uint32_t below,
                     uint32_t above)
{
    clv_cells *cells = work->cells;
    const plan_layout *layout = work->layout;
    made.first_side = (uint32_t)cells->sides.count;
    bool done = ARRAY_PUSH(cells->sides, below) && ARRAY_PUSH(cells->sides, above);
    FOR_EACH_EDGE (layout, leaf->edge, at) {
        const plan_edge *edge = &layout->edges.items[at];
        done = done &&
               (edge->border == layout->edges.items[edge->previous].border ||
                ARRAY_PUSH(cells->sides, 2 * cell_node_of(edge->border / 2) + edge->border % 2));
    }
    made.side_count = (uint32_t)cells->sides.count - made.first_side;
    return done && ARRAY_PUSH(cells->cells, made) && ARRAY_PUSH(cells->sectors, leaf->sector);
}

// Appends the levels of a leaf's column, and returns how many cells they bound, or 0 when out of
// memory. Storeys that are filled alike make one cell.
static uint32_t stack_column(column_builder *work, const subsector *leaf, plan_point centre,
                             filling fillings[MOST_STOREYS + 2])
{
    const filling rock = {CLV_CONTENTS_SOLID, true};
    fillings[0] = leaf->shown == NO_INDEX ? (filling){CLV_CONTENTS_OUTSIDE, false} : rock;
    uint32_t count = 1;
    bool done = ARRAY_PUSH(work->levels, &work->bottom);
    if (leaf->is_open) {
        storey_list storeys;
        storeys_over(work->layout->plan, leaf->shown, centre, &storeys);
        for (size_t i = 0; done && i <= storeys.count; i++) {
            bool is_roof = i == storeys.count;
            const storey *at = &storeys.items[i - is_roof];
            filling next =
                is_roof ? rock : (filling){storey_contents(at), at->slab && at->slab->is_opaque};
            if ((is_roof || at->levels[FLOOR] != at->levels[CEILING]) &&
                (next.contents != fillings[count - 1].contents ||
                 next.is_opaque != fillings[count - 1].is_opaque)) {
                fillings[count++] = next;
                done = ARRAY_PUSH(work->levels, at->levels[is_roof]);
            }
        }
    }
    return done && ARRAY_PUSH(work->levels, &work->top) ? count : 0;
}

// Adds the node and the portal between a cell of a column and the next above it. The nodes form a
// chain from the bottom. All face up but the highest, so the open cells are in front of both ends.
static bool add_level(column_builder *work, const column *made, uint32_t below,
                      const face_measures *face)
{
    clv_cells *cells = work->cells;
    const plan_flat *flat = work->levels.items[made->first_level + below + 1];
    clv_plane up = plane_through((clv_vec3){0, 0, flat->height},
                                 (clv_vec3){-flat->slope.x, -flat->slope.y, 1});
    uint32_t index = (uint32_t)cells->nodes.count, under = made->first_cell + below;
    bool is_highest = below + 2 == made->count;
    partition_node level = {
        is_highest ? plane_flipped(up) : up,
        {is_highest ? under | LEAF_BIT : index + 1, (under + is_highest) | LEAF_BIT}};
    return ARRAY_PUSH(cells->nodes, level) &&
           add_portal(cells, under + !is_highest, under + is_highest, index,
                      face->area / up.normal.z, face->perimeter);
}

static bool add_column(column_builder *work, uint32_t index)
{
    clv_cells *cells = work->cells;
    const subsector *leaf = &work->layout->leaves.items[index];
    face_measures face = edges_measure_face(work->layout, leaf->edge);
    filling fillings[MOST_STOREYS + 2];
    column *made = &work->columns[index];
    *made = (column){(uint32_t)cells->cells.count, .first_level = work->levels.count};
    uint32_t count = made->count = stack_column(work, leaf, face.centre, fillings);
    uint32_t split = (uint32_t)cells->nodes.count, below = 2 * BOTTOM_NODE;
    work->tops[index] = count > 1 ? split : made->first_cell | LEAF_BIT;
    bool done = count > 0;
    for (uint32_t i = 0; done && i < count; i++) {
        const plan_flat **levels = work->levels.items + made->first_level + i;
        cell space = measure_storey(&face, levels[0], levels[1], cells->tolerance);
        space.contents = (uint8_t)fillings[i].contents;
        space.seals = space.is_opaque = fillings[i].is_opaque;
        uint32_t above =
            i + 1 == count ? 2 * TOP_NODE : 2 * (split + i) + (i + 2 == count ? FRONT : BACK);
        done = add_cell(work, leaf, space, below, above) &&
               (i + 1 == count || add_level(work, made, i, &face));
        below = above ^ 1;
    }
    return done;
}

// Adds a portal for each pair of cells whose heights overlap across the border between two
// subsectors. `first` is the border's first edge, on the front of its node.
static bool add_side_portals(column_builder *work, uint32_t first)
{
    const plan_layout *layout = work->layout;
    const plan_edge *edges = layout->edges.items;
    uint32_t last = first, beyond = edges[first ^ 1].leaf;
    while (edges[edges[last].next ^ 1].leaf == beyond) {
        last = edges[last].next;
    }
    plan_point ends[2] = {plan_edge_start(layout, first), plan_edge_start(layout, last ^ 1)};
    double length = plan_length(plan_sub(ends[1], ends[0]));
    const column *pair[2] = {&work->columns[edges[first].leaf], &work->columns[beyond]};
    assert(work->levels.items);
    const plan_flat **front = work->levels.items + pair[FRONT]->first_level;
    const plan_flat **back = work->levels.items + pair[BACK]->first_level;
    bool done = true;
    for (uint32_t i = 0; i < pair[FRONT]->count; i++) {
        rise bottom = rise_of(front[i], ends), top = rise_of(front[i + 1], ends);
        for (uint32_t k = 0; done && k < pair[BACK]->count; k++) {
            double height = band_area(
                &(band){2, {bottom, rise_of(back[k], ends)}, {top, rise_of(back[k + 1], ends)}});
            done = add_portal(work->cells, pair[FRONT]->first_cell + i, pair[BACK]->first_cell + k,
                              cell_node_of(edges[first].border / 2), length * height,
                              2 * (length + height));
        }
    }
    return done;
}

static uint32_t cell_child_of(const column_builder *work, uint32_t child)
{
    return child & LEAF_BIT ? work->tops[child & ~LEAF_BIT] : cell_node_of(child);
}

static void copy_nodes(column_builder *work)
{
    clv_cells *cells = work->cells;
    const plan_layout *layout = work->layout;
    cells_set_bounds_nodes(cells);
    for (uint32_t i = PLAN_FRAME_NODES; i < layout->nodes.count; i++) {
        const partition_node *split = &layout->nodes.items[i];
        cells->nodes.items[cell_node_of(i)] = (partition_node){
            split->plane,
            {cell_child_of(work, split->child[FRONT]), cell_child_of(work, split->child[BACK])}};
    }
    cells->root = cell_child_of(work, layout->root);
}

bool plan_make_cells(clv_cells *cells)
{
    const plan_layout *layout = cells->scene->layouts.items;
    cells->bounds = (clv_box){{layout->frame.min.x, layout->frame.min.y, cells->bounds.min.z},
                              {layout->frame.max.x, layout->frame.max.y, cells->bounds.max.z}};
    column_builder work = {.cells = cells,
                           .layout = layout,
                           .bottom.height = cells->bounds.min.z,
                           .top.height = cells->bounds.max.z,
                           .levels.heap = cells->scene->heap,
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
        cells_close_borders(cells);
    }
    heap_free(cells->scene->heap, work.columns);
    heap_free(cells->scene->heap, work.tops);
    ARRAY_FREE(work.levels);
    return done && cells_link_portals(cells) && plan_close_sheet_portals(cells);
}
