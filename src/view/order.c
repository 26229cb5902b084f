// The in-order BSP traversal of the painter's algorithm (Fuchs, Kedem and Naylor), with frustum
// culling. It is inlined into each entry point, so that the choice of what to list costs no branch.
// A subtree that is listed whole goes to linear_order.c.
#include "view/order.h"

#include "base/arguments.h"
#include "view/linear_order.h"

// A node to enter or, with `leaving`, one whose first child is done.
typedef struct visit {
    uint32_t node;
    uint16_t planes; // a bit for each frustum plane that the parent's box crosses
    bool leaving;
} visit;

struct clv_order {
    const clv_tree *tree;
    const clv_allocator *heap;
    visit *stack;
    uint32_t *list;
    linear_order linear;
};

typedef struct traversal {
    const clv_tree *tree;
    const clv_view *view;
    unsigned wanted;     // HOLDS_ bits
    bool whole_polygons; // list polygons front to back, not fragments back to front
    uint32_t *end;
    linear_order *linear;
    uint32_t *ranks; // or NULL
    uint32_t rank;
} traversal;

#define INLINE static inline __attribute__((always_inline))

clv_order *clv_order_create(const clv_tree *tree)
{
    const clv_allocator *heap = tree->heap;
    clv_order *order = HEAP_NEW(heap, clv_order, 1);
    if (!order) {
        return NULL;
    }
    // The list has a spare place, which a rejected fragment is written to.
    *order = (clv_order){.tree = tree,
                         .heap = heap,
                         .stack = HEAP_NEW(heap, visit, 2 * tree->depth + 1),
                         .list = HEAP_NEW(heap, uint32_t, tree->fragments.count + 1)};
    if (!linear_order_create(&order->linear, tree) || !order->stack || !order->list) {
        clv_order_destroy(order);
        return NULL;
    }
    return order;
}

void clv_order_destroy(clv_order *order)
{
    if (order) {
        const clv_allocator *heap = order->heap;
        linear_order_free(&order->linear);
        heap_free(heap, order->stack);
        heap_free(heap, order->list);
        heap_free(heap, order);
    }
}

// Returns false if the box is outside the frustum. Otherwise it clears the bits of the planes that
// the box is wholly inside, which its children need not test again.
static bool narrow_frustum(const clv_view *view, clv_box box, uint16_t *planes)
{
    for (unsigned left = *planes; left != 0; left &= left - 1) {
        int i = __builtin_ctz(left);
        plane_side side = side_of_box(view->frustum[i], box, 0);
        if (side == SIDE_BACK) {
            return false;
        }
        *planes = (uint16_t)(side == SIDE_FRONT ? *planes & ~(1U << i) : *planes);
    }
    return true;
}

INLINE bool is_wanted(const traversal *state, const node *at, uint32_t polygon_index)
{
    return (at->holds & ~state->wanted) == 0 ||
           (tree_polygon_holds(state->tree, polygon_index) & state->wanted);
}

// Lists the node's fragments. A convex leaf is listed in two passes, and each takes the fragments
// for which view_faces equals `facing`.
INLINE void list_fragments(traversal *state, const node *at, bool facing)
{
    const clv_tree *tree = state->tree;
    for (uint32_t i = at->first_fragment; i < at->first_fragment + at->fragment_count; i++) {
        const fragment *part = &tree->fragments.items[i];
        bool listed = is_wanted(state, at, part->polygon);
        bool is_due = at->kind == CLV_NODE_PLANE ||
                      view_faces(state->view, tree->planes.items[part->polygon]) == facing;
        listed &= is_due;
        if (state->ranks && is_due) {
            state->ranks[i] = state->rank++;
        }
        if (state->whole_polygons) {
            listed &= tree_fragment_is_whole(tree, part);
        }
        *state->end = state->whole_polygons ? part->polygon : i;
        state->end += listed;
    }
}

INLINE void list_subtree(traversal *state, uint32_t root)
{
    uint32_t size = linear_order_size(state->linear, root);
    linear_order_list(state->linear, state->view, root, state->end);
    for (uint32_t i = 0; state->ranks && i < size; i++) {
        state->ranks[state->end[i]] = state->rank++;
    }
    state->end += size;
}

// Lists the whole polygons that were first cut at this node.
static void list_cut_polygons(traversal *state, const node *at, uint16_t planes)
{
    const clv_tree *tree = state->tree;
    for (uint32_t i = 0; i < at->cut_count; i++) {
        uint32_t index = tree->cut_polygons.items[at->first_cut + i];
        uint16_t left = planes;
        winding whole = tree_polygon_winding(tree, index);
        if (is_wanted(state, at, index) &&
            (left == 0 ||
             narrow_frustum(state->view, box_of_points(whole.points, whole.count), &left))) {
            *state->end++ = index;
        }
    }
}

// Whether a convex leaf's second pass takes the fragments that face the eye. Those are the near
// faces of a convex body, and the far faces of a hollow.
INLINE bool last_group_faces_viewer(const traversal *state, const node *at)
{
    return (at->kind == CLV_NODE_CONVEX) != state->whole_polygons;
}

// Returns the child to enter next, and leaves on the stack what is to follow it.
INLINE uint32_t enter(traversal *state, visit here, visit **top)
{
    const clv_tree *tree = state->tree;
    const node *at = &tree->nodes.items[here.node];
    if (!(at->holds & state->wanted) ||
        (here.planes && !narrow_frustum(state->view, tree->boxes.items[here.node], &here.planes))) {
        state->rank += linear_order_size(state->linear, here.node);
        return NO_INDEX;
    }
    if (!state->whole_polygons && here.planes == 0 && (at->holds & ~state->wanted) == 0) {
        list_subtree(state, here.node);
        return NO_INDEX;
    }
    uint32_t first = at->child[BACK], second = NO_INDEX;
    if (at->kind != CLV_NODE_PLANE) {
        list_fragments(state, at, !last_group_faces_viewer(state, at));
    } else if (at->child[FRONT] != at->child[BACK]) {
        bool back_first =
            view_faces(state->view, tree->planes.items[at->plane]) != state->whole_polygons;
        first = at->child[back_first];
        second = at->child[!back_first];
    }
    **top = (visit){second, here.planes, false};
    *top += second != NO_INDEX;
    *(*top)++ = (visit){here.node, here.planes, true};
    return first;
}

INLINE clv_indices traverse(clv_order *order, const clv_view *view, unsigned wanted,
                            bool whole_polygons, uint32_t *ranks)
{
    const clv_tree *tree = order->tree;
    traversal state = {tree, view, wanted, whole_polygons, order->list, &order->linear, NULL, 0};
    state.ranks = ranks;
    if (!whole_polygons) {
        linear_order_begin(&order->linear);
    }
    size_t plane_count = view->frustum_plane_count < CLV_MAX_FRUSTUM_PLANES
                             ? view->frustum_plane_count
                             : CLV_MAX_FRUSTUM_PLANES;
    visit *top = order->stack;
    if (tree->nodes.count > 0) {
        *top++ = (visit){0, (uint16_t)((1U << plane_count) - 1), false};
    }
    while (top > order->stack) {
        visit here = *--top;
        if (here.leaving) {
            const node *at = &tree->nodes.items[here.node];
            list_fragments(&state, at, last_group_faces_viewer(&state, at));
            if (whole_polygons) {
                list_cut_polygons(&state, at, here.planes);
            }
            continue;
        }
        while ((here.node = enter(&state, here, &top)) != NO_INDEX) {
            here.planes = top[-1].planes;
        }
    }
    return (clv_indices){order->list, (size_t)(state.end - order->list)};
}

clv_indices clv_order_back_to_front(clv_order *order, const clv_view *view)
{
    return traverse(order, view, HOLDS_ANY, false, NULL);
}

bool clv_order_front_to_back(clv_order *order, const clv_view *view, clv_indices *fragments,
                             clv_error *error)
{
    bool valid = GIVEN(order, error) && GIVEN(view, error) && GIVEN(fragments, error) &&
                 check_point(view->eye, "the eye", error) &&
                 REQUIRE(view->frustum_plane_count <= CLV_MAX_FRUSTUM_PLANES, error,
                         "a frustum has at most %d planes", CLV_MAX_FRUSTUM_PLANES) &&
                 (view->frustum_plane_count == 0 || GIVEN(view->frustum, error));
    for (size_t i = 0; valid && i < view->frustum_plane_count; i++) {
        valid = check_point(view->frustum[i].normal, "a frustum's plane", error) &&
                check_number(view->frustum[i].offset, "a plane's offset", error);
    }
    if (!valid) {
        return false;
    }
    *fragments = clv_order_back_to_front(order, view);
    for (size_t i = 0; i < fragments->count / 2; i++) {
        SWAP(uint32_t, order->list[i], order->list[fragments->count - 1 - i]);
    }
    return true;
}

clv_indices order_translucent_fragments(clv_order *order, const clv_view *view)
{
    return traverse(order, view, HOLDS_TRANSLUCENT, false, NULL);
}

clv_indices order_ranked_fragments(clv_order *order, const clv_view *view, unsigned wanted,
                                   uint32_t *ranks)
{
    return traverse(order, view, wanted, false, ranks);
}

uint32_t order_subtree_size(const clv_order *order, uint32_t index)
{
    return linear_order_size(&order->linear, index);
}

clv_indices order_opaque_polygons(clv_order *order, const clv_view *view)
{
    return traverse(order, view, HOLDS_OPAQUE, true, NULL);
}
