// The descent that finds slots. It treats the tree as if it had more planes than it stores, none of
// which changes the order of its fragments:
// 1. The root and each large subtree start with the six sides of their bounding box. What is
//    outside a side goes before or after the whole subtree, so the subtree's planes do not split
//    it.
// 2. A convex leaf, which stores no plane, becomes a chain of its fragments' planes.
#include "view/slots.h"

enum {
    BOX_SIDES = 6,
    FEWEST_FRAGMENTS_FOR_BOX = 8,
};

typedef struct pending_part {
    slot_region within;
    uint32_t first_point, point_count;
} pending_part;

bool slot_finder_create(slot_finder *finder, const clv_tree *tree)
{
    const clv_allocator *heap = tree->heap;
    *finder = (slot_finder){.tree = tree,
                            .order = clv_order_create(tree),
                            .ranks = HEAP_NEW(heap, uint32_t, tree->fragments.count),
                            .parts.heap = heap,
                            .points.heap = heap,
                            .pending.heap = heap,
                            .halves = {{.heap = heap}, {.heap = heap}}};
    return finder->order && finder->ranks;
}

void slot_finder_free(slot_finder *finder)
{
    heap_free(finder->parts.heap, finder->ranks);
    clv_order_destroy(finder->order);
    ARRAY_FREE(finder->parts);
    ARRAY_FREE(finder->points);
    ARRAY_FREE(finder->pending);
    ARRAY_FREE(finder->halves[FRONT]);
    ARRAY_FREE(finder->halves[BACK]);
}

clv_indices slot_finder_begin(slot_finder *finder, const clv_view *view, unsigned wanted)
{
    finder->view = (clv_view){.eye = view->eye, .parallel = view->parallel};
    finder->wanted = wanted;
    finder->moving = NULL;
    return order_ranked_fragments(finder->order, view, wanted, finder->ranks);
}

// Returns a region that has one slot.
static slot_region single_slot(uint32_t slot)
{
    return (slot_region){.node = NO_INDEX, .first = slot, .last = slot};
}

// A small subtree is not worth the six tests against its box, so they count as done.
static uint32_t tests_skipped(uint32_t size)
{
    return size >= FEWEST_FRAGMENTS_FOR_BOX ? 0 : BOX_SIDES;
}

// Returns the region of a subtree whose fragments start at slot `first`.
static slot_region subtree(const slot_finder *finder, uint32_t index, uint32_t first)
{
    uint32_t size = order_subtree_size(finder->order, index);
    if (size == 0 || !(finder->tree->nodes.items[index].holds & finder->wanted)) {
        return single_slot(first);
    }
    return (slot_region){.node = index,
                         .tests_done = index == 0 ? 0 : tests_skipped(size),
                         .first = first,
                         .last = first + size};
}

slot_region slot_everywhere(const slot_finder *finder)
{
    return subtree(finder, finder->tree->nodes.count > 0 ? 0 : NO_INDEX, 0);
}

// Divides a region by the next side of its box. What is outside takes the last slot if the eye is
// outside too, and otherwise the first.
static slot_division at_box_side(const slot_finder *finder, slot_region here, clv_box box)
{
    // The top and the bottom come first, since they separate most terrain from a level.
    unsigned side = BOX_SIDES - 1 - here.tests_done++;
    clv_vec3 outward = vec3_scale(vec3_axis((int)side / 2), side % 2 ? 1 : -1);
    clv_plane plane = {outward, vec3_dot(outward, side % 2 ? box.max : box.min)};
    slot_region outside = single_slot(view_faces(&finder->view, plane) ? here.last : here.first);
    outside.is_moving = here.is_moving;
    return (slot_division){plane, {outside, here}, BACK};
}

// Terrain in the plane goes to the far side, so that polygons lie on top of it.
static slot_division at_plane(const slot_finder *finder, slot_region here, const node *at)
{
    slot_division made = {.plane = finder->tree->planes.items[at->plane]};
    unsigned far = view_faces(&finder->view, made.plane) ? BACK : FRONT, near = !far;
    made.sides[far] = subtree(finder, at->child[far], here.first);
    made.sides[near] = subtree(finder, at->child[near],
                               here.last - order_subtree_size(finder->order, at->child[near]));
    made.on = far;
    return made;
}

// Divides a convex leaf's region by the plane of its next fragment: the far fragments in drawing
// order, and then the near ones in reverse. What lies outside a far fragment is drawn before it and
// takes the region's first slot. What lies outside a near one takes the last. Either way the inside
// loses that slot. Returns false when no fragment is left.
static bool at_leaf(const slot_finder *finder, slot_region here, const node *at,
                    slot_division *made)
{
    const clv_tree *tree = finder->tree;
    for (uint32_t count = at->fragment_count; here.tests_done - BOX_SIDES < 2 * count;) {
        uint32_t test = here.tests_done++ - BOX_SIDES;
        bool wants_near = test >= count;
        uint32_t index = at->first_fragment + (wants_near ? 2 * count - 1 - test : test);
        clv_plane plane = tree->planes.items[tree->fragments.items[index].polygon];
        bool is_near = view_faces(&finder->view, plane) == (at->kind == CLV_NODE_CONVEX);
        if (is_near == wants_near) {
            slot_region outside = single_slot(is_near ? here.last-- : here.first++);
            *made = (slot_division){at->kind == CLV_NODE_CONVEX ? plane : plane_flipped(plane),
                                    {outside, here},
                                    is_near ? BACK : FRONT};
            return true;
        }
    }
    return false;
}

// Whether `box` is inside the next side of `bounds` by more than the tolerance.
static bool is_inside_box_side(clv_box bounds, clv_box box, unsigned tests_done, double tolerance)
{
    unsigned side = BOX_SIDES - 1 - tests_done;
    int axis = (int)side / 2;
    return side % 2 ? vec3_along(box.max, axis) < vec3_along(bounds.max, axis) - tolerance
                    : vec3_along(box.min, axis) > vec3_along(bounds.min, axis) + tolerance;
}

void slot_narrow(const slot_finder *finder, slot_region *here, clv_box box)
{
    const clv_tree *tree = finder->tree;
    double tolerance = tree->scene->tolerance;
    while (here->node != NO_INDEX && !here->is_moving) {
        while (
            here->tests_done < BOX_SIDES &&
            is_inside_box_side(tree->boxes.items[here->node], box, here->tests_done, tolerance)) {
            here->tests_done++;
        }
        const node *at = &tree->nodes.items[here->node];
        if (here->tests_done < BOX_SIDES || at->kind != CLV_NODE_PLANE) {
            return;
        }
        clv_plane plane = tree->planes.items[at->plane];
        plane_side side = side_of_box(plane, box, -tolerance);
        if (side == SIDE_BOTH) {
            return;
        }
        uint32_t child = at->child[side == SIDE_FRONT ? FRONT : BACK];
        bool is_near = view_faces(&finder->view, plane) == (side == SIDE_FRONT);
        *here =
            subtree(finder, child,
                    is_near ? here->last - order_subtree_size(finder->order, child) : here->first);
    }
}

// Continues a descent that has reached one of the tree's slots. It renumbers the slot to count the
// moving fragments before it, and enters the BSP of those that are in it, if there are any.
static slot_region among_moving(const moving_tree *moving, uint32_t slot)
{
    size_t low = 0, high = moving->groups.count;
    while (low < high) {
        size_t middle = (low + high) / 2;
        if (moving->groups.items[middle].slot <= slot) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    const moving_group *group = low > 0 ? &moving->groups.items[low - 1] : NULL;
    slot_region made = single_slot(slot + (group ? group->end : 0));
    if (group && group->slot == slot) {
        made.node = group->root;
        made.first = slot + group->first;
    }
    made.is_moving = true;
    made.tree_slot = slot;
    return made;
}

static slot_division at_moving_node(const slot_finder *finder, slot_region here)
{
    const moving_node *at = &finder->moving->nodes.items[here.node];
    if (here.tests_done < BOX_SIDES) {
        return at_box_side(finder, here, at->box);
    }
    unsigned far = view_faces(&finder->view, at->plane) ? BACK : FRONT;
    slot_division made = {at->plane, {here, here}, far};
    made.sides[far].last = here.tree_slot + at->first_on;
    made.sides[!far].first = here.tree_slot + at->end_on;
    for (size_t side = 0; side < 2; side++) {
        made.sides[side].node = at->child[side];
        made.sides[side].tests_done = tests_skipped(made.sides[side].last - made.sides[side].first);
    }
    return made;
}

bool slot_divide(const slot_finder *finder, slot_region *here, slot_division *made)
{
    while (here->node != NO_INDEX && !here->is_moving) {
        const node *at = &finder->tree->nodes.items[here->node];
        if (here->tests_done < BOX_SIDES || at->kind == CLV_NODE_PLANE) {
            *made = here->tests_done < BOX_SIDES
                        ? at_box_side(finder, *here, finder->tree->boxes.items[here->node])
                        : at_plane(finder, *here, at);
            return true;
        }
        if (at_leaf(finder, *here, at, made)) {
            return true;
        }
        *here = subtree(finder, at->child[BACK], here->first);
    }
    if (!finder->moving) {
        return false;
    }
    *here = here->is_moving ? *here : among_moving(finder->moving, here->first);
    if (here->node != NO_INDEX) {
        *made = at_moving_node(finder, *here);
    }
    return here->node != NO_INDEX;
}

static slot_region side_of(const slot_division *made, plane_side side)
{
    return made->sides[side == SIDE_ON ? made->on : side == SIDE_FRONT ? FRONT : BACK];
}

uint32_t slot_of_box(const slot_finder *finder, clv_box box)
{
    double tolerance = finder->tree->scene->tolerance;
    slot_region here = slot_everywhere(finder);
    for (slot_division made; slot_divide(finder, &here, &made);) {
        // A box that only touches the plane may hold triangles that lie in it.
        plane_side side = side_of_box(made.plane, box, tolerance);
        bool touches = side_of_box(made.plane, box, -tolerance) == SIDE_BOTH;
        if (side == SIDE_BOTH || (touches && side == (made.on == BACK ? SIDE_FRONT : SIDE_BACK))) {
            return NO_INDEX;
        }
        here = side_of(&made, side);
    }
    return here.first;
}

static bool add_pending(slot_finder *finder, slot_region within, winding shape)
{
    pending_part added = {within, (uint32_t)finder->points.count, (uint32_t)shape.count};
    return ARRAY_APPEND(finder->points, shape.points, shape.count) &&
           ARRAY_PUSH(finder->pending, added);
}

// Pushes a part down the tree until it has one slot, or until a plane splits it and both halves are
// stacked.
static bool push_down(slot_finder *finder, pending_part part)
{
    double tolerance = finder->tree->scene->tolerance;
    winding shape = {finder->points.items + part.first_point, part.point_count};
    for (slot_division made; slot_divide(finder, &part.within, &made);) {
        plane_side side = side_of_points(made.plane, shape.points, shape.count, tolerance);
        if (side == SIDE_BOTH) {
            return polygon_split(shape, made.plane, tolerance, &finder->halves[FRONT],
                                 &finder->halves[BACK]) &&
                   add_pending(finder, made.sides[FRONT], winding_of(finder->halves[FRONT])) &&
                   add_pending(finder, made.sides[BACK], winding_of(finder->halves[BACK]));
        }
        part.within = side_of(&made, side);
    }
    return ARRAY_PUSH(finder->parts,
                      (slotted_part){part.within.first, part.first_point, part.point_count});
}

bool slot_finder_cut(slot_finder *finder, const clv_vec3 triangle[3])
{
    finder->parts.count = finder->points.count = finder->pending.count = 0;
    bool done = add_pending(finder, slot_everywhere(finder), (winding){triangle, 3});
    while (done && finder->pending.count > 0) {
        done = push_down(finder, ARRAY_POP(finder->pending));
    }
    if (!done) {
        return false;
    }
    slotted_part *parts = finder->parts.items;
    for (size_t i = 1; i < finder->parts.count; i++) {
        if (parts[i].slot != parts[0].slot) {
            return true;
        }
    }
    parts[0] = (slotted_part){parts[0].slot, 0, 3};
    finder->parts.count = 1;
    return true;
}
