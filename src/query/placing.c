#include "query/placing.h"

static uint32_t side_count(const node *at)
{
    return at->kind == NODE_PLANE ? 1 : at->fragment_count;
}

static void list_sides(placer *made)
{
    const clv_tree *tree = made->tree;
    for (size_t i = 0; i < tree->nodes.count; i++) {
        const node *at = &tree->nodes.items[i];
        for (uint32_t k = 0; k < side_count(at); k++) {
            facings_add(&made->sides, at->kind == NODE_PLANE
                                          ? at->plane
                                          : tree->fragments.items[at->first_fragment + k].polygon);
        }
    }
}

bool placer_create(placer *made, const clv_tree *tree)
{
    size_t count = tree->nodes.count;
    *made = (placer){.tree = tree,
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
        made->sizes[i + 1] = at->fragment_count + placer_size_of(made, at->child[FRONT]) +
                             placer_size_of(made, at->child[BACK]);
    }
    if (!facings_create(&made->sides, tree, made->first_sides[count])) {
        return false;
    }
    list_sides(made);
    return true;
}

void placer_free(placer *places)
{
    facings_free(&places->sides);
    heap_free(places->tree->heap, places->sizes);
    heap_free(places->tree->heap, places->starts);
    heap_free(places->tree->heap, places->first_sides);
}

static uint32_t node_after_subtree(const node *nodes, uint32_t last)
{
    while (nodes[last].child[FRONT] != nodes[last].child[BACK]) {
        last = nodes[last].child[nodes[last].child[BACK] != NO_INDEX];
    }
    return last + 1;
}

// Returns where the inner subtree starts.
static inline uint32_t place_leaf(const node *at, const uint8_t *faces, uint32_t far,
                                  uint32_t inner_size, uint32_t *list)
{
    // Of a convex body, the near faces look at the viewer; of a hollow, the far ones do.
    uint32_t is_hollow = at->kind == NODE_HOLLOW, count = at->fragment_count;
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

void placer_list(placer *places, const clv_view *view, uint32_t root, uint32_t *list)
{
    const node *nodes = places->tree->nodes.items;
    const uint32_t *sizes = places->sizes;
    uint32_t *starts = places->starts;
    uint32_t end = node_after_subtree(nodes, root), spare = sizes[root + 1];
    facings_decide(&places->sides, view, places->first_sides[root], places->first_sides[end]);
    const uint8_t *faces = places->sides.faces + places->first_sides[root];
    starts[root + 1] = 0;
    for (size_t i = root; i < end; i++) {
        const node *at = &nodes[i];
        uint32_t start = starts[i + 1], count = at->fragment_count;
        if (at->kind != NODE_PLANE) {
            uint32_t inner = at->child[BACK] + 1;
            starts[inner] = place_leaf(at, faces, start, sizes[inner], list);
            faces += count;
            continue;
        }
        uint32_t front = at->child[FRONT] + 1, back = at->child[BACK] + 1;
        uint32_t back_first = -(uint32_t)*faces++;
        uint32_t before_front = (sizes[back] + count) & back_first;
        uint32_t before_back = (sizes[front] + count) & ~back_first;
        uint32_t own = start + before_front + before_back - count;
        uint32_t first = at->first_fragment;
        starts[front] = start + before_front;
        starts[back] = start + before_back;
        list[own + ((spare - own) & -(uint32_t)(count == 0))] = first;
        for (uint32_t k = 1; k < count; k++) {
            list[own + k] = first + k;
        }
    }
}
