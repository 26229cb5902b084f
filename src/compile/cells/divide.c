// Cutting the bounds into cells by a tree's planes, and finding the portals between them. The
// planes are snapped to a grid as they come, and every side of one is then decided exactly.
//
// The tree is walked depth first, with each node's region as a polytope that the node's plane cuts
// in two. The six sides of the filled box come before the tree's planes, and cut off the margin. A
// region that has no plane left is a cell.
//
// When both subtrees of a node are finished, the face that its plane made is pushed down the front
// subtree and then down the back one, and is split by the planes that it meets. Each fragment ends
// with one cell on either side, and is the portal between them. So the cells fill the bounds
// without overlap, and portals are listed children before parents.
#include "compile/cells/stages.h"
#include "geometry/polytope.h"

// Where a region stands in the order of the planes.
typedef struct region_state {
    uint32_t tree_node; // the tree's node that divides it, or NO_INDEX
    unsigned box_sides; // of the filled box that have cut it; the tree follows the sixth
    bool is_margin;
} region_state;

// A region still to be divided or, once it has a node, a face still to be made into portals.
typedef struct region {
    polytope shape;
    facet face;
    region_state state;
    uint32_t link; // see partition_link
    uint32_t node; // NO_INDEX until it is divided
} region;

// A fragment of a node's face, and the node or cell that it has reached on each side.
typedef struct portal_fragment {
    facet shape;
    uint32_t at[2]; // in the front subtree, and in the back
} portal_fragment;

// Neither stack frees a slot that it pops, so that the slot's memory is used again.
typedef struct divider {
    clv_cells *cells;
    const clv_tree *tree;
    cell_drafts *drafts;
    exact_grid grid;
    double tolerance;          // the cells', in the grid's units
    ARRAY(exact_plane) planes; // one for each node
    ARRAY(region) regions;
    size_t region_count;
    ARRAY(portal_fragment) fragments;
    facet half;
    polyhedron faces;
    point_array points;
} divider;

// Where more than three faces meet, a corner has twins beside it. The last of them stands for all.
static bool add_corners(divider *work, const polytope *shape)
{
    point_array *corners = &work->drafts->corners;
    double least = CELL_CUT_TOLERANCES * work->tolerance;
    if (!ARRAY_RESERVE(*corners, corners->count + shape->count)) {
        return false;
    }
    for (size_t i = 0; i < shape->count; i++) {
        const polytope_corner *at = &shape->items[i];
        bool has_later_twin = false;
        for (size_t k = 0; k < 3; k++) {
            clv_vec3 step = vec3_sub(shape->items[at->next[k]].position, at->position);
            has_later_twin |= at->next[k] > i && vec3_dot(step, step) <= least * least;
        }
        corners->items[corners->count] = exact_grid_place(work->grid, at->position);
        corners->count += !has_later_twin;
    }
    return true;
}

// A plane that touches the cell only at an edge or a corner is not one of its sides. A thin cell
// keeps them all, since its true faces may be as small.
static bool add_sides(divider *work, cell *made, double area)
{
    const polyhedron *faces = &work->faces;
    double least = CELL_CUT_TOLERANCES * work->tolerance * sqrt(area);
    bool done = true;
    for (size_t i = 0; done && i < faces->faces.count; i++) {
        if (made->is_thin || polygon_area(polyhedron_winding(faces, i)) > least) {
            done = ARRAY_PUSH(work->cells->sides, faces->faces.items[i].label);
            made->side_count++;
        }
    }
    return done;
}

static bool add_cell(divider *work, region *place)
{
    clv_cells *cells = work->cells;
    if (!polytope_faces(&place->shape, &work->faces)) {
        return false;
    }
    polyhedron_measures size = polyhedron_measure(&work->faces);
    double scale = work->grid.half_size;
    cell made = {.centre = exact_grid_place(work->grid, size.centre),
                 .volume = greater(size.volume, 0) * scale * scale * scale,
                 .first_side = (uint32_t)cells->sides.count,
                 .is_margin = place->state.is_margin,
                 .is_thin = cell_is_thin(size.volume, size.area, work->tolerance)};
    cell_draft draft = {size.area * scale * scale,
                        .first_corner = (uint32_t)work->drafts->corners.count};
    partition_link(&cells->nodes, &cells->root, place->link,
                   (uint32_t)cells->cells.count | LEAF_BIT);
    bool done = add_sides(work, &made, size.area) && add_corners(work, &place->shape);
    draft.corner_count = (uint32_t)work->drafts->corners.count - draft.first_corner;
    return done && ARRAY_PUSH(cells->cells, made) && ARRAY_PUSH(work->drafts->cells, draft);
}

// Sets `plane` to the region's next splitter, and `children` to the state on each side of it. False
// if there is none, and the region is a cell.
static bool next_plane(const divider *work, region_state state, clv_plane *plane,
                       region_state children[2])
{
    children[FRONT] = children[BACK] = state;
    if (state.is_margin || (state.box_sides == 6 && state.tree_node == NO_INDEX)) {
        return false;
    }
    if (state.box_sides < 6) {
        *plane = box_side_plane(work->cells->filled, state.box_sides);
        children[FRONT].is_margin = true;
        children[BACK].box_sides++;
    } else {
        const node *tree_node = &work->tree->nodes.items[state.tree_node];
        *plane = work->tree->planes.items[tree_node->plane];
        children[FRONT].tree_node = tree_node->child[FRONT];
        children[BACK].tree_node = tree_node->child[BACK];
    }
    return true;
}

// Makes a node for the top region, and pushes its two halves. The region stays on the stack below
// them, and from now on holds only the face that the plane made.
static bool split_region(divider *work, clv_plane plane, exact_plane snapped,
                         const region_state children[2])
{
    clv_cells *cells = work->cells;
    while (work->regions.count < work->region_count + 2) {
        if (!ARRAY_PUSH(work->regions,
                        (region){.shape.heap = cells->heap, .face.heap = cells->heap})) {
            return false;
        }
    }
    region *place = &work->regions.items[work->region_count - 1], *halves = place + 1;
    place->node = (uint32_t)cells->nodes.count;
    if (place->state.box_sides == 6 && cells->inner_root == 0) {
        cells->inner_root = place->node;
    }
    partition_link(&cells->nodes, &cells->root, place->link, place->node);
    for (uint32_t side = FRONT; side <= BACK; side++) {
        halves[side].state = children[side];
        halves[side].link = 2 * place->node + side;
        halves[side].node = NO_INDEX;
    }
    work->region_count += 2;
    return ARRAY_PUSH(cells->nodes, (partition_node){.plane = plane}) &&
           ARRAY_PUSH(work->planes, snapped) &&
           polytope_split(&place->shape, work->planes.items, place->node,
                          (polytope *[]){&halves[FRONT].shape, &halves[BACK].shape}, &place->face);
}

// Splits the top region by its next plane, or makes a cell of it. A plane that would cut off no
// more than a sliver is snapped to the region's surface: it is skipped, together with the subtree
// on the sliver's side.
static bool divide_region(divider *work)
{
    region *place = &work->regions.items[work->region_count - 1];
    region_state children[2];
    clv_plane plane;
    while (next_plane(work, place->state, &plane, children)) {
        exact_plane snapped = exact_snap_plane(work->grid, plane);
        double depths[2];
        if (polytope_classify(&place->shape, work->planes.items, &snapped, depths) == SIDE_BOTH &&
            lesser(depths[FRONT], depths[BACK]) > SURFACE_TOLERANCES * work->tolerance) {
            return split_region(work, plane, snapped, children);
        }
        place->state = children[depths[FRONT] > depths[BACK] ? FRONT : BACK];
    }
    work->region_count--;
    return add_cell(work, place);
}

static bool add_portal(divider *work, uint32_t node_index, const portal_fragment *part)
{
    if (!ARRAY_RESIZE(work->points, part->shape.count)) {
        return false;
    }
    for (size_t i = 0; i < part->shape.count; i++) {
        work->points.items[i] = part->shape.items[i].position;
    }
    winding shape = winding_of(work->points);
    double tolerance = work->tolerance, width = polygon_width(shape);
    // Cells that were meant to meet only along an edge overlap by a hair once their planes are
    // rounded.
    if (width < SURFACE_TOLERANCES * tolerance) {
        return true;
    }
    cell_portal made = {.cell = {part->at[FRONT] & ~LEAF_BIT, part->at[BACK] & ~LEAF_BIT},
                        .node = node_index & PORTAL_NODE_MASK,
                        .is_narrow = width < NARROWEST_PORTAL_TOLERANCES * tolerance,
                        .area = (float)(polygon_area(shape) / tolerance / tolerance)};
    return ARRAY_PUSH(work->cells->portals, made) &&
           ARRAY_PUSH(work->drafts->portal_centres,
                      exact_grid_place(work->grid, polygon_centre(shape)));
}

// Moves the top fragment down one node: in the front subtree until it reaches a cell there, and
// then in the back one. If the node's plane splits it, both halves are left on the stack.
static bool push_fragment_down(divider *work, uint32_t own_node, size_t *count)
{
    if (work->fragments.count == *count &&
        !ARRAY_PUSH(work->fragments, (portal_fragment){.shape.heap = work->fragments.heap})) {
        return false;
    }
    portal_fragment *part = &work->fragments.items[*count - 1];
    int subtree = part->at[FRONT] & LEAF_BIT ? BACK : FRONT;
    uint32_t index = part->at[subtree];
    const uint32_t *children = work->cells->nodes.items[index].child;
    plane_side side = facet_classify(&part->shape, work->planes.items, own_node, index);
    if (side == SIDE_BOTH) {
        if (!facet_split(&part->shape, work->planes.items, own_node, index,
                         (facet *[]){&part[1].shape, &work->half})) {
            return false;
        }
        SWAP(facet, part->shape, work->half);
        part[1].at[subtree] = children[FRONT];
        part[1].at[!subtree] = part->at[!subtree];
        ++*count;
    }
    part->at[subtree] = children[side == SIDE_FRONT ? FRONT : BACK];
    return true;
}

static bool make_portals(divider *work, region *place)
{
    const uint32_t *children = work->cells->nodes.items[place->node].child;
    portal_fragment *first = &work->fragments.items[0];
    SWAP(facet, first->shape, place->face);
    first->at[FRONT] = children[FRONT];
    first->at[BACK] = children[BACK];
    bool done = true;
    for (size_t count = 1; done && count > 0;) {
        const portal_fragment *part = &work->fragments.items[count - 1];
        if (part->at[FRONT] & part->at[BACK] & LEAF_BIT) {
            done = add_portal(work, place->node, part);
            count--;
        } else {
            done = push_fragment_down(work, place->node, &count);
        }
    }
    return done;
}

static bool start(divider *work)
{
    clv_cells *cells = work->cells;
    region all = {.shape.heap = cells->heap,
                  .face.heap = cells->heap,
                  .state = {.tree_node = work->tree->nodes.count > 0 ? 0 : NO_INDEX,
                            .is_margin = box_is_empty(cells->filled)},
                  .link = NO_INDEX,
                  .node = NO_INDEX};
    if (!ARRAY_PUSH(work->regions, all) || !ARRAY_RESIZE(cells->nodes, BOUNDS_NODES) ||
        !ARRAY_RESIZE(work->planes, BOUNDS_NODES)) {
        return false;
    }
    cells_set_bounds_nodes(cells);
    for (size_t i = 0; i < BOUNDS_NODES; i++) {
        work->planes.items[i] = exact_snap_plane(work->grid, cells->nodes.items[i].plane);
    }
    work->region_count = 1;
    return polytope_from_box(&work->regions.items[0].shape, work->planes.items) &&
           ARRAY_PUSH(work->fragments, (portal_fragment){.shape.heap = cells->heap});
}

bool cells_divide(clv_cells *cells, const clv_tree *tree, cell_drafts *drafts, progress *meter)
{
    exact_grid grid = exact_grid_for(cells->bounds);
    divider work = {.cells = cells,
                    .tree = tree,
                    .drafts = drafts,
                    .grid = grid,
                    .tolerance = cells->tolerance / grid.half_size,
                    .planes.heap = cells->heap,
                    .regions.heap = cells->heap,
                    .fragments.heap = cells->heap,
                    .half.heap = cells->heap,
                    .faces = polyhedron_empty(cells->heap),
                    .points.heap = cells->heap};
    bool done = start(&work);
    while (done && work.region_count > 0) {
        region *top = &work.regions.items[work.region_count - 1];
        if (top->node == NO_INDEX) {
            done = divide_region(&work);
        } else {
            done = make_portals(&work, top);
            work.region_count--;
        }
        done = done && progress_tick(meter, cells->nodes.count, BOUNDS_NODES + tree->nodes.count);
    }
    for (size_t i = 0; i < work.regions.count; i++) {
        ARRAY_FREE(work.regions.items[i].shape);
        ARRAY_FREE(work.regions.items[i].face);
    }
    for (size_t i = 0; i < work.fragments.count; i++) {
        ARRAY_FREE(work.fragments.items[i].shape);
    }
    ARRAY_FREE(work.planes);
    ARRAY_FREE(work.regions);
    ARRAY_FREE(work.fragments);
    ARRAY_FREE(work.half);
    polyhedron_free(&work.faces);
    ARRAY_FREE(work.points);
    return done;
}
