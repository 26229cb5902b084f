// Cutting the bounds into cells by a tree's planes, and finding the portals between them.
//
// Each node's region is carried down as a polyhedron. On the way back up, the face that the node's
// plane made is sent down both its subtrees, and falls apart into portals.
#include "bsp/cells/cells.h"

// A region still to be divided or, once it has a node, a face still to be made into portals.
typedef struct region {
    polyhedron shape;
    uint32_t source; // the tree's node that divides it, or NO_INDEX
    unsigned fences; // how many sides of the scene's bounds it is inside; the tree starts at 6
    bool is_margin;
    uint32_t parent, side;
    uint32_t node; // NO_INDEX until it is divided
} region;

// A part of a face on its way down.
typedef struct falling_face {
    point_array points;
    uint32_t at[2]; // in the front subtree, and in the back
} falling_face;

// Neither stack frees a slot that it pops, so that the slot's memory is used again.
typedef struct divider {
    clv_cells *cells;
    const clv_tree *tree;
    corner_lists *corners;
    ARRAY(region) regions;
    size_t region_count;
    ARRAY(falling_face) faces;
    point_array half;
} divider;

static void link_child(clv_cells *cells, const region *place, uint32_t child)
{
    *(place->parent == NO_INDEX ? &cells->root
                                : &cells->nodes.items[place->parent].child[place->side]) = child;
}

static bool add_corners(corner_lists *corners, const polyhedron *shape, clv_vec3 centre)
{
    // Each corner is in three faces or more. Looking back a bounded way drops nearly every repeat.
    size_t first = corners->offsets.count;
    if (!ARRAY_RESERVE(corners->offsets, first + 3 * shape->points.count)) {
        return false;
    }
    for (size_t i = 0; i < shape->points.count; i++) {
        float *offsets = corners->offsets.items, *added = offsets + corners->offsets.count;
        vec3_to_floats(vec3_sub(shape->points.items[i], centre), added);
        bool is_new = true;
        for (const float *old = added; is_new && old > offsets + first && added - old < 3 * 64;) {
            old -= 3;
            is_new = old[0] != added[0] || old[1] != added[1] || old[2] != added[2];
        }
        corners->offsets.count += is_new ? 3 : 0;
    }
    return ARRAY_PUSH(corners->firsts, (uint32_t)(corners->offsets.count / 3));
}

static bool add_cell(divider *work, const region *place)
{
    clv_cells *cells = work->cells;
    const polyhedron *shape = &place->shape;
    polyhedron_measures size = polyhedron_measure(shape);
    cell made = {.centre = size.centre,
                 .volume = greater(size.volume, 0),
                 .first_side = (uint32_t)cells->sides.count,
                 .side_count = (uint32_t)shape->faces.count,
                 .is_margin = place->is_margin,
                 .is_thin =
                     size.volume < 2 * NARROWEST_PORTAL_TOLERANCES * cells->tolerance * size.area};
    link_child(cells, place, (uint32_t)cells->cells.count | CELL_BIT);
    bool done = ARRAY_PUSH(cells->cells, made) && add_corners(work->corners, shape, size.centre);
    for (size_t i = 0; done && i < shape->faces.count; i++) {
        done = ARRAY_PUSH(cells->sides, shape->faces.items[i].label);
    }
    return done;
}

// Sets `plane` to the region's next splitter, and `children` to what would follow on each side.
static bool next_plane(const divider *work, const region *place, clv_plane *plane,
                       region children[2])
{
    children[FRONT] = children[BACK] = *place;
    if (place->is_margin || (place->fences == 6 && place->source == NO_INDEX)) {
        return false;
    }
    if (place->fences < 6) {
        *plane = box_side_plane(work->cells->filled, place->fences);
        children[FRONT].is_margin = true;
        children[BACK].fences++;
    } else {
        const node *source = &work->tree->nodes.items[place->source];
        *plane = work->tree->planes.items[source->plane];
        children[FRONT].source = source->child[FRONT];
        children[BACK].source = source->child[BACK];
    }
    return true;
}

// Leaves the region on the stack, now with its node's face, under its two halves.
static bool split_region(divider *work, clv_plane plane, region children[2])
{
    clv_cells *cells = work->cells;
    while (work->regions.count < work->region_count + 2) {
        if (!ARRAY_PUSH(work->regions,
                        (region){.shape = polyhedron_empty(cells->heap), .node = NO_INDEX})) {
            return false;
        }
    }
    region *place = &work->regions.items[work->region_count - 1];
    place->node = (uint32_t)cells->nodes.count;
    if (place->fences == 6 && cells->inner_root == 0) {
        cells->inner_root = place->node;
    }
    link_child(cells, place, place->node);
    for (uint32_t side = FRONT; side <= BACK; side++) {
        region *half = place + 1 + side;
        children[side].shape = half->shape;
        *half = children[side];
        half->parent = place->node;
        half->side = side;
        if (!polyhedron_clip(&place->shape, side == BACK ? plane : plane_flipped(plane),
                             2 * place->node + side, CELL_CUT_TOLERANCES * cells->tolerance,
                             &half->shape)) {
            return false;
        }
    }
    work->region_count += 2;

    const polyhedron *back = &place[1 + BACK].shape;
    winding face = {0};
    for (size_t i = back->faces.count; i-- > 0 && back->faces.items[i].label / 2 == place->node;) {
        winding ring = polyhedron_winding(back, i);
        face = face.count == 0 || polygon_area(ring) > polygon_area(face) ? ring : face;
    }
    place->shape.points.count = 0;
    return ARRAY_APPEND(place->shape.points, face.points, face.count) &&
           ARRAY_PUSH(cells->nodes, (cell_node){.plane = plane});
}

// A plane that would cut off no more than a sliver is passed over, with all that is beyond it.
static bool divide_region(divider *work)
{
    region *place = &work->regions.items[work->region_count - 1], children[2];
    clv_plane plane;
    while (next_plane(work, place, &plane, children)) {
        plane_side side =
            side_of_polyhedron(plane, &place->shape, SURFACE_TOLERANCES * work->cells->tolerance);
        if (side == SIDE_BOTH) {
            return split_region(work, plane, children);
        }
        *place = children[side == SIDE_FRONT ? FRONT : BACK];
    }
    work->region_count--;
    return add_cell(work, place);
}

static bool add_portal(clv_cells *cells, uint32_t node_index, const falling_face *face)
{
    winding shape = winding_of(face->points);
    double tolerance = cells->tolerance, width = polygon_width(shape);
    portal made = {.cell = {face->at[FRONT] & ~CELL_BIT, face->at[BACK] & ~CELL_BIT},
                   .node = node_index & INT32_MAX,
                   .is_narrow = width < NARROWEST_PORTAL_TOLERANCES * tolerance,
                   .area = (float)(polygon_area(shape) / tolerance / tolerance)};
    // Cells that were meant to meet only along an edge overlap by a hair after rounding.
    return width < SURFACE_TOLERANCES * tolerance || ARRAY_PUSH(cells->portals, made);
}

// Takes the top face one step down. If it is cut, both parts are on the stack after.
static bool lower_face(divider *work, size_t *count)
{
    if (work->faces.count == *count &&
        !ARRAY_PUSH(work->faces, (falling_face){.points.heap = work->faces.heap})) {
        return false;
    }
    falling_face *face = &work->faces.items[*count - 1];
    int subtree = face->at[FRONT] & CELL_BIT ? BACK : FRONT;
    const cell_node *split = &work->cells->nodes.items[face->at[subtree]];
    double tolerance = CELL_CUT_TOLERANCES * work->cells->tolerance;
    plane_side side =
        side_of_points(split->plane, face->points.items, face->points.count, tolerance);
    if (side == SIDE_ON) {
        side = plane_distance(split->plane, polygon_centre(winding_of(face->points))) > 0
                   ? SIDE_FRONT
                   : SIDE_BACK;
    }
    if (side == SIDE_BOTH) {
        if (!polygon_split(winding_of(face->points), split->plane, tolerance, &face[1].points,
                           &work->half)) {
            return false;
        }
        SWAP(point_array, face->points, work->half);
        face[1].at[subtree] = split->child[FRONT];
        face[1].at[!subtree] = face->at[!subtree];
        ++*count;
    }
    face->at[subtree] = split->child[side == SIDE_FRONT ? FRONT : BACK];
    return true;
}

static bool make_portals(divider *work, region *place)
{
    const uint32_t *children = work->cells->nodes.items[place->node].child;
    falling_face *first = &work->faces.items[0];
    SWAP(point_array, first->points, place->shape.points);
    first->at[FRONT] = children[FRONT];
    first->at[BACK] = children[BACK];
    bool done = true;
    for (size_t count = first->points.count > 0; done && count > 0;) {
        const falling_face *face = &work->faces.items[count - 1];
        if (face->at[FRONT] & face->at[BACK] & CELL_BIT) {
            done = add_portal(work->cells, place->node, face);
            count--;
        } else {
            done = lower_face(work, &count);
        }
    }
    return done;
}

static bool start(divider *work)
{
    clv_cells *cells = work->cells;
    region all = {.shape = polyhedron_empty(cells->heap),
                  .source = work->tree->nodes.count > 0 ? 0 : NO_INDEX,
                  .is_margin = box_is_empty(cells->filled),
                  .parent = NO_INDEX,
                  .node = NO_INDEX};
    if (!ARRAY_PUSH(work->regions, all) ||
        !polyhedron_from_box(&work->regions.items[0].shape, cells->bounds, 2) ||
        !ARRAY_RESIZE(cells->nodes, BOUNDS_NODES)) {
        return false;
    }
    for (unsigned side = 0; side < BOUNDS_NODES; side++) {
        // Facing in, so that the labels above name their fronts.
        cells->nodes.items[side] =
            (cell_node){.plane = plane_flipped(box_side_plane(cells->bounds, side))};
    }
    work->region_count = 1;
    return ARRAY_PUSH(work->faces, (falling_face){.points.heap = work->faces.heap}) &&
           ARRAY_PUSH(work->corners->firsts, 0);
}

bool cells_divide(clv_cells *cells, const clv_tree *tree, corner_lists *corners, progress *meter)
{
    divider work = {.cells = cells,
                    .tree = tree,
                    .corners = corners,
                    .regions.heap = cells->heap,
                    .faces.heap = cells->heap,
                    .half.heap = cells->heap};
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
        polyhedron_free(&work.regions.items[i].shape);
    }
    for (size_t i = 0; i < work.faces.count; i++) {
        ARRAY_FREE(work.faces.items[i].points);
    }
    ARRAY_FREE(work.regions);
    ARRAY_FREE(work.faces);
    ARRAY_FREE(work.half);
    return done;
}
