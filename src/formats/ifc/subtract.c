// Cutting openings and half-spaces out of one element, by Thibault and Naylor's method: each
// solid's faces are pushed down a tree of the other's planes, which sorts their pieces into inside
// and outside. The solids are a wall and its windows, so any face will do as a splitter.
#include "formats/ifc/shapes.h"
#include "geometry/junctions.h"

// Faces nearer than this share of the solid's radius lie in one plane. An opening is often just as
// deep as its wall, to within the file's rounding, and must leave no skin.
#define COPLANAR 1e-5

// The children that are leaves.
#define OUTSIDE UINT32_MAX
#define INSIDE (UINT32_MAX - 1)

typedef struct plane_node {
    clv_plane plane;
    uint32_t children[2]; // FRONT and BACK
} plane_node;

typedef struct plane_tree {
    ARRAY(plane_node) nodes; // the root is the first
    clv_box bounds;
} plane_tree;

// Part of a face, on its way down a tree. Its corners lie in the cutting's `points`.
typedef struct piece {
    size_t first, count;
    uint32_t node;
} piece;

typedef ARRAY(piece) piece_array;

typedef struct cutting {
    ifc_model *ifc;
    double tolerance;

    // The face in hand.
    clv_plane plane;
    point_array points, halves[2];
    piece_array pieces, pending, kept;
} cutting;

static winding shape_of(const cutting *work, piece part)
{
    return (winding){work->points.items + part.first, part.count};
}

static void push(cutting *work, piece_array *pieces, piece part)
{
    ifc_check_memory(work->ifc, ARRAY_PUSH(*pieces, part));
}

static bool take_up(cutting *work, const ifc_solid *solid, size_t face)
{
    work->pieces.count = 0;
    if (!ifc_spend(work->ifc, 1) ||
        !ifc_check_memory(work->ifc, mesh_polygon_points(solid, face, &work->points))) {
        return false;
    }
    work->plane = polygon_plane(winding_of(work->points));
    push(work, &work->pieces, (piece){0, work->points.count, 0});
    return !work->ifc->has_failed;
}

// Gives the parts of a piece on each side of a plane. Both are empty if it lies in the plane.
static void divide(cutting *work, piece whole, clv_plane plane, piece parts[2])
{
    winding shape = shape_of(work, whole);
    plane_side side = side_of_points(plane, shape.points, shape.count, work->tolerance);
    parts[FRONT] = side == SIDE_FRONT ? whole : (piece){0};
    parts[BACK] = side == SIDE_BACK ? whole : (piece){0};
    if (side != SIDE_BOTH || !ifc_spend(work->ifc, whole.count) ||
        !ifc_check_memory(work->ifc, polygon_split(shape, plane, work->tolerance,
                                                   &work->halves[FRONT], &work->halves[BACK]))) {
        return;
    }
    for (size_t i = 0; i < 2; i++) {
        const point_array *half = &work->halves[i];
        parts[i] = (piece){work->points.count, half->count, 0};
        ifc_check_memory(work->ifc, ARRAY_APPEND(work->points, half->items, half->count));
    }
}

// Adds the face in hand to the tree. Where a piece of it reaches a leaf, its plane becomes a node.
static void insert(cutting *work, plane_tree *tree)
{
    plane_node added = {work->plane, {OUTSIDE, INSIDE}};
    if (tree->nodes.count == 0) {
        ifc_check_memory(work->ifc, ARRAY_PUSH(tree->nodes, added));
        return;
    }
    while (work->pieces.count > 0 && ifc_spend(work->ifc, 1)) {
        piece next = ARRAY_POP(work->pieces), parts[2];
        divide(work, next, tree->nodes.items[next.node].plane, parts);
        for (size_t i = 0; i < 2; i++) {
            uint32_t *child = &tree->nodes.items[next.node].children[i];
            parts[i].node = *child;
            if (parts[i].count > 0 && *child < INSIDE) {
                push(work, &work->pieces, parts[i]);
            } else if (parts[i].count > 0) {
                *child = (uint32_t)tree->nodes.count;
                ifc_check_memory(work->ifc, ARRAY_PUSH(tree->nodes, added));
            }
        }
    }
}

static plane_tree tree_of(cutting *work, const ifc_solid *solid)
{
    plane_tree tree = {.bounds = box_grown(ifc_solid_bounds(solid), work->tolerance)};
    for (size_t i = 0; i < solid->polygons.count && take_up(work, solid, i); i++) {
        insert(work, &tree);
    }
    return tree;
}

// Appends to `kept` the parts of a piece that reach this leaf, and returns whether all of it does.
// A part that lies in a node's plane goes where the space on the face's `side` does.
static bool sort_piece(cutting *work, const plane_tree *tree, piece whole, int side, uint32_t leaf)
{
    bool is_whole = true;
    work->pending.count = 0;
    push(work, &work->pending, (piece){whole.first, whole.count, 0});
    while (work->pending.count > 0 && ifc_spend(work->ifc, 1)) {
        piece next = ARRAY_POP(work->pending), parts[2];
        const plane_node *node = &tree->nodes.items[next.node];
        divide(work, next, node->plane, parts);
        if (parts[FRONT].count + parts[BACK].count == 0) {
            parts[vec3_dot(node->plane.normal, work->plane.normal) > 0 ? side : !side] = next;
        }
        for (size_t i = 0; i < 2; i++) {
            parts[i].node = node->children[i];
            if (parts[i].count > 0 && (parts[i].node < INSIDE || parts[i].node == leaf)) {
                push(work, parts[i].node == leaf ? &work->kept : &work->pending, parts[i]);
            } else {
                is_whole &= parts[i].count == 0;
            }
        }
    }
    return is_whole;
}

// Keeps those parts of the face in hand that have this leaf of the tree on this side of them.
static void keep_where(cutting *work, const plane_tree *tree, int side, uint32_t leaf)
{
    work->kept.count = 0;
    for (size_t i = 0; i < work->pieces.count && ifc_spend(work->ifc, 1); i++) {
        piece whole = work->pieces.items[i];
        size_t before = work->kept.count;
        bool is_near =
            tree->nodes.count > 0 &&
            boxes_overlap(tree->bounds, box_of_points(shape_of(work, whole).points, whole.count));
        if (is_near ? sort_piece(work, tree, whole, side, leaf) : leaf == OUTSIDE) {
            work->kept.count = before;
            push(work, &work->kept, whole);
        }
    }
    SWAP(piece_array, work->pieces, work->kept);
}

static void add_pieces(cutting *work, uint32_t surface, bool turns_over, ifc_solid *result)
{
    for (size_t i = 0; i < work->pieces.count && !work->ifc->has_failed; i++) {
        piece part = work->pieces.items[i];
        if (turns_over) {
            ifc_reverse(&work->points, part.first, part.first + part.count);
        }
        ifc_add_polygon(work->ifc, shape_of(work, part), surface, result);
    }
}

// A cutter's face becomes a side of the hole where the solid lies on both its sides, and no other
// cutter lies in front of it. Of two cutters' faces that coincide, the first is kept.
static void add_hole_sides(cutting *work, const solid_array *cutters, const plane_tree *trees,
                           const ifc_solid *solid, ifc_solid *result)
{
    plane_tree own = tree_of(work, solid);
    for (size_t i = 0; i < cutters->count; i++) {
        const ifc_solid *cutter = &cutters->items[i];
        for (size_t face = 0; trees[i].nodes.count > 0 && face < cutter->polygons.count &&
                              take_up(work, cutter, face);
             face++) {
            keep_where(work, &own, FRONT, INSIDE);
            keep_where(work, &own, BACK, INSIDE);
            for (size_t k = 0; k < cutters->count && work->pieces.count > 0; k++) {
                if (k != i) {
                    keep_where(work, &trees[k], FRONT, OUTSIDE);
                }
                if (k < i) {
                    keep_where(work, &trees[k], BACK, OUTSIDE);
                }
            }
            add_pieces(work, solid->polygons.items[0].material, true, result);
        }
    }
    ARRAY_FREE(own.nodes);
}

// Neighbours are cut at different places. They close up again once each has the other's corners.
static ifc_solid without_junctions(cutting *work, const ifc_solid *pieces)
{
    ifc_model *ifc = work->ifc;
    junction_set corners = junctions_empty(NULL, work->tolerance);
    for (size_t i = 0; i < pieces->polygons.count && take_up(work, pieces, i); i++) {
        ifc_check_memory(ifc, junctions_add(&corners, winding_of(work->points)));
    }
    ifc_check_memory(ifc, ifc->has_failed || junctions_prepare(&corners));
    ifc_solid closed = {0};
    point_array *mended = &work->halves[FRONT];
    for (size_t i = 0; i < pieces->polygons.count && take_up(work, pieces, i); i++) {
        if (ifc_check_memory(ifc, junctions_mend(&corners, winding_of(work->points), mended)) &&
            ifc_spend(ifc, mended->count) && mended->count >= 3) {
            ifc_check(ifc, mesh_add_winding(&closed, pieces->polygons.items[i], winding_of(*mended),
                                            ifc->in->error));
        }
    }
    junctions_free(&corners);
    return closed;
}

void ifc_subtract(ifc_model *ifc, ifc_solid *solid, const solid_array *cutters)
{
    clv_box bounds = ifc_solid_bounds(solid);
    cutting work = {.ifc = ifc, .tolerance = COPLANAR * box_radius(bounds)};
    g_autofree plane_tree *trees = g_new0(plane_tree, cutters->count + 1);
    bool is_touched = false;
    for (size_t i = 0; i < cutters->count && ifc_spend(ifc, 1 + cutters->items[i].vertices.count);
         i++) {
        if (isnormal(work.tolerance) && solid->polygons.count > 0 &&
            boxes_overlap(bounds, ifc_solid_bounds(&cutters->items[i]))) {
            trees[i] = tree_of(&work, &cutters->items[i]);
            is_touched = true;
        }
    }
    if (is_touched) {
        ifc_solid result = {0};
        ifc_face_outward(solid);
        for (size_t face = 0; face < solid->polygons.count && take_up(&work, solid, face); face++) {
            for (size_t i = 0; i < cutters->count && work.pieces.count > 0; i++) {
                keep_where(&work, &trees[i], BACK, OUTSIDE);
            }
            add_pieces(&work, solid->polygons.items[face].material, false, &result);
        }
        add_hole_sides(&work, cutters, trees, solid, &result);
        mesh_free(solid);
        *solid = without_junctions(&work, &result);
        mesh_free(&result);
    }
    for (size_t i = 0; i < cutters->count; i++) {
        ARRAY_FREE(trees[i].nodes);
    }
    ARRAY_FREE(work.points);
    ARRAY_FREE(work.halves[FRONT]);
    ARRAY_FREE(work.halves[BACK]);
    ARRAY_FREE(work.pieces);
    ARRAY_FREE(work.pending);
    ARRAY_FREE(work.kept);
}
