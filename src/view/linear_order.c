// The branch-free pass that lists an unculled subtree. Selections are made with masks: `x & -flag`
// is x if the flag is 1, and 0 if it is 0.
#include "view/linear_order.h"

static uint32_t side_count(const node *at)
{
    return at->kind == CLV_NODE_PLANE ? 1 : at->fragment_count;
}

static void list_sides(linear_order *made)
{
    const clv_tree *tree = made->tree;
    for (size_t i = 0; i < tree->nodes.count; i++) {
        const node *at = &tree->nodes.items[i];
        for (uint32_t k = 0; k < side_count(at); k++) {
            facings_add(&made->sides, at->kind == CLV_NODE_PLANE
                                          ? at->plane
                                          : tree->fragments.items[at->first_fragment + k].polygon);
        }
    }
}

bool linear_order_create(linear_order *made, const clv_tree *tree)
{
    size_t count = tree->nodes.count;
    *made = (linear_order){.tree = tree,
                           .sides.tree = tree,
                           .sizes = HEAP_NEW(tree->heap, uint32_t, count + 1),
                           .starts = HEAP_NEW(tree->heap, uint32_t, count + 1),
                           .first_sides = HEAP_NEW(tree->heap, uint32_t, count + 1)};
    if (!made->sizes || !made->starts || !made->first_sides) {
        return false;
    }
    for (size_t i = 0; i < count; i++) {
        made->first_sides[i + 1] = made->first_sides[i] + side_count(&tree->nodes.items[i]);
    }
    for (size_t i = count; i-- > 0;) {
        const node *at = &tree->nodes.items[i];
        made->sizes[i + 1] = at->fragment_count + linear_order_size(made, at->child[FRONT]) +
                             linear_order_size(made, at->child[BACK]);
    }
    if (!facings_create(&made->sides, tree, made->first_sides[count])) {
        return false;
    }
    list_sides(made);
    return true;
}

void linear_order_free(linear_order *linear)
{
    facings_free(&linear->sides);
    heap_free(linear->tree->heap, linear->sizes);
    heap_free(linear->tree->heap, linear->starts);
    heap_free(linear->tree->heap, linear->first_sides);
}

// Lists a convex leaf from position `far`: its far fragments, then a gap of `inner_size` for the
// subtree inside it, then its near fragments. Returns where the gap starts.
static inline uint32_t list_leaf(const node *at, const uint8_t *faces, uint32_t far,
                                 uint32_t inner_size, uint32_t *list)
{
    // In a convex body the near faces are those that face the eye. In a hollow, the far ones are.
    uint32_t is_hollow = at->kind == CLV_NODE_HOLLOW, count = at->fragment_count;
    uint32_t first = at->first_fragment, near = far + count + inner_size;
    for (uint32_t i = 0; i < count; i++) {
        near -= faces[i] ^ is_hollow;
    }
    for (uint32_t i = 0; i < count; i++) {
        uint32_t is_near = faces[i] ^ is_hollow;
        list[far + ((near - far) & -is_near)] = first + i;
        near += is_near;
        far += 1 - is_near;
    }
    return far;
}

// When the loop reaches a node, its parent has set its entry in `starts`, and `faces` points at its
// first plane's result.
void linear_order_list(linear_order *linear, const clv_view *view, uint32_t root, uint32_t *list)
{
    const node *nodes = linear->tree->nodes.items;
    const uint32_t *sizes = linear->sizes;
    uint32_t *starts = linear->starts;
    uint32_t end = node_subtree_end(linear->tree, root), spare = sizes[root + 1];
    facings_decide(&linear->sides, view, linear->first_sides[root], linear->first_sides[end]);
    const uint8_t *faces = linear->sides.faces + linear->first_sides[root];
    starts[root + 1] = 0;
    for (size_t i = root; i < end; i++) {
        const node *at = &nodes[i];
        uint32_t start = starts[i + 1], count = at->fragment_count;
        if (at->kind != CLV_NODE_PLANE) {
            uint32_t inner = at->child[BACK] + 1;
            starts[inner] = list_leaf(at, faces, start, sizes[inner], list);
            faces += count;
            continue;
        }
        uint32_t front = at->child[FRONT] + 1, back = at->child[BACK] + 1;
        // With the eye in front, the order is back, node, front. Otherwise it is front, node, back.
        // So one child starts at `start`, and the other comes after that child and the node.
        uint32_t back_first = -(uint32_t)*faces++;
        uint32_t before_front = (sizes[back] + count) & back_first;
        uint32_t before_back = (sizes[front] + count) & ~back_first;
        uint32_t own = start + before_front + before_back - count;
        uint32_t first = at->first_fragment;
        starts[front] = start + before_front;
        starts[back] = start + before_back;
        // Most nodes have one fragment, so the first is written unconditionally. A node with none
        // writes to the spare place past the end of the list.
        list[own + ((spare - own) & -(uint32_t)(count == 0))] = first;
        for (uint32_t k = 1; k < count; k++) {
            list[own + k] = first + k;
        }
    }
}
