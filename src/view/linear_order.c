// The branch-free pass that lists an unculled subtree. Selections are made with masks: `x & -flag`
// is x if the flag is 1, and 0 if it is 0.
#include "view/linear_order.h"

enum {
    FEWEST_FRAGMENTS_KEPT = 256,
    SIDES_FOR_A_MARK = 8,
};

// Large subtrees that do not overlap start at least FEWEST_FRAGMENTS_KEPT fragments apart. So each
// has one of these to itself, at its first fragment's index over that number.
typedef struct kept_subtree {
    uint32_t root;
    uint64_t
        good_for; // the one traversal that may use it, since any other may have written over it
} kept_subtree;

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
    size_t fragments = tree->fragments.count;
    if (fragments < FEWEST_FRAGMENTS_KEPT) {
        return true;
    }
    made->kept = HEAP_NEW(tree->heap, uint32_t, fragments + 1);
    made->kept_faces = HEAP_NEW(tree->heap, uint8_t, made->first_sides[count]);
    made->kept_subtrees = HEAP_NEW(tree->heap, kept_subtree, fragments / FEWEST_FRAGMENTS_KEPT);
    made->marked_nodes =
        HEAP_NEW(tree->heap, uint32_t, made->first_sides[count] / SIDES_FOR_A_MARK + 1);
    for (uint32_t i = 0, mark = 0; made->marked_nodes && i < count; i++) {
        while ((size_t)mark * SIDES_FOR_A_MARK < made->first_sides[i + 1]) {
            made->marked_nodes[mark++] = i;
        }
    }
    return made->kept && made->kept_faces && made->kept_subtrees && made->marked_nodes;
}

void linear_order_free(linear_order *linear)
{
    facings_free(&linear->sides);
    heap_free(linear->tree->heap, linear->sizes);
    heap_free(linear->tree->heap, linear->starts);
    heap_free(linear->tree->heap, linear->first_sides);
    heap_free(linear->tree->heap, linear->kept);
    heap_free(linear->tree->heap, linear->kept_faces);
    heap_free(linear->tree->heap, linear->kept_subtrees);
    heap_free(linear->tree->heap, linear->marked_nodes);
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

// Lists the subtree from the place that `starts` has for its root. Its planes have been tested, and
// `list[spare]` may be overwritten. When the loop reaches a node, its parent has set its entry in
// `starts`, and `faces` points at its first plane's result.
static void list_subtree(linear_order *linear, uint32_t root, uint32_t end, uint32_t spare,
                         uint32_t *list)
{
    const node *nodes = linear->tree->nodes.items;
    const uint32_t *sizes = linear->sizes;
    uint32_t *starts = linear->starts;
    const uint8_t *faces = linear->sides.faces + linear->first_sides[root];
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

// Returns the first side from `side` on that the eye has crossed, or else `end`.
static uint32_t next_crossed(const linear_order *linear, uint32_t side, uint32_t end)
{
    const uint8_t *now = linear->sides.faces, *before = linear->kept_faces;
    while (end - side >= sizeof(uint64_t) &&
           memcmp(now + side, before + side, sizeof(uint64_t)) == 0) {
        side += sizeof(uint64_t);
    }
    while (side < end && now[side] == before[side]) {
        side++;
    }
    return side;
}

static uint32_t node_of_side(const linear_order *linear, uint32_t side)
{
    uint32_t index = linear->marked_nodes[side / SIDES_FOR_A_MARK];
    while (linear->first_sides[index + 1] <= side) {
        index++;
    }
    return index;
}

// Lists each highest subtree again whose root has a crossed plane. Nodes come in preorder, so all
// above such a root are as they were, and it starts where it did.
static void mend_order(linear_order *linear, uint32_t root, uint32_t end, uint32_t *list)
{
    uint32_t last_side = linear->first_sides[end], side;
    for (uint32_t next = root;
         (side = next_crossed(linear, linear->first_sides[next], last_side)) < last_side;) {
        uint32_t crossed = node_of_side(linear, side);
        next = node_subtree_end(linear->tree, crossed);
        list_subtree(linear, crossed, next, linear->sizes[root + 1], list);
    }
}

void linear_order_list(linear_order *linear, const clv_view *view, uint32_t root, uint32_t *list)
{
    uint32_t end = node_subtree_end(linear->tree, root), size = linear->sizes[root + 1];
    uint32_t first_side = linear->first_sides[root], last_side = linear->first_sides[end];
    facings_decide(&linear->sides, view, first_side, last_side);
    linear->starts[root + 1] = 0;
    if (size < FEWEST_FRAGMENTS_KEPT) {
        list_subtree(linear, root, end, size, list);
        return;
    }
    uint32_t first = linear->tree->nodes.items[root].first_fragment;
    kept_subtree *last = &linear->kept_subtrees[first / FEWEST_FRAGMENTS_KEPT];
    uint32_t *kept = linear->kept + first, neighbours = kept[size];
    if (last->root == root && last->good_for == linear->traversal) {
        mend_order(linear, root, end, kept);
    } else {
        list_subtree(linear, root, end, size, kept);
    }
    kept[size] = neighbours;
    *last = (kept_subtree){root, linear->traversal + 1};
    memcpy(linear->kept_faces + first_side, linear->sides.faces + first_side,
           last_side - first_side);
    memcpy(list, kept, size * sizeof *list);
}
