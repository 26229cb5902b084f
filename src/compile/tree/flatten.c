// Laying the linked drafts out as a tree's arrays, in preorder. Below its top levels the tree falls
// into branches. These are measured in parallel, given their places by a prefix sum, and filled in
// parallel.
#include "compile/tree/draft.h"

enum {
    TOP_LEVELS = 7,
    MOST_BRANCHES = (2 << TOP_LEVELS) - 1,
    FEWEST_POLYGONS_FOR_THREADS = 2048,
    POINTS_FOR_A_THREAD = 1 << 15,
    LEAST_REMAPPED_BYTES = 32 << 20, // glibc maps every block of this size
};

// Places in the tree's arrays, or how many of each something takes.
typedef struct extent {
    size_t nodes, fragments, cut_polygons, planes, points;
} extent;

typedef struct waiting_draft {
    const draft *drafted;
    uint32_t parent, side;
    size_t depth;
} waiting_draft;

// One node of the top levels, or all of a subtree below them. Its parent is a branch.
typedef struct branch {
    waiting_draft root;
    extent start, size;
    size_t depth;
} branch;

static void advance(extent *place, extent size)
{
    *place = (extent){place->nodes + size.nodes, place->fragments + size.fragments,
                      place->cut_polygons + size.cut_polygons, place->planes + size.planes,
                      place->points + size.points};
}

static extent extent_of(const draft *drafted)
{
    extent size = {1, drafted->fragment_count, drafted->cut_count, drafted->free_plane != NULL, 0};
    for (uint32_t i = 0; i < drafted->fragment_count; i++) {
        size.points += drafted->fragments[i].is_cut ? drafted->fragments[i].point_count : 0;
    }
    return size;
}

// The tree's points have moved by now, so those of a whole fragment are found through its polygon.
static void fill_node(clv_tree *tree, const draft *drafted, extent place)
{
    node *at = &tree->nodes.items[place.nodes];
    *at = (node){
        .plane = drafted->free_plane ? (uint32_t)place.planes : drafted->plane_polygon,
        .child = {NO_INDEX, NO_INDEX},
        .first_fragment = (uint32_t)place.fragments,
        .fragment_count = drafted->fragment_count,
        .first_cut = (uint32_t)place.cut_polygons,
        .cut_count = drafted->cut_count,
        .kind = (uint8_t)drafted->kind,
    };
    clv_box box = box_empty();
    for (uint32_t i = 0; i < drafted->fragment_count; i++) {
        const draft_fragment *part = &drafted->fragments[i];
        fragment made = {part->polygon,
                         tree->scene->mesh.polygons.items[part->polygon].first_corner,
                         part->point_count};
        if (part->is_cut) {
            made.first_point = (uint32_t)place.points;
            place.points += made.point_count;
            memcpy(tree->points.items + made.first_point, part->points,
                   made.point_count * sizeof(clv_vec3));
        }
        clv_box own = box_of_points(tree->points.items + made.first_point, made.point_count);
        tree->fragments.items[at->first_fragment + i] = made;
        tree->fragment_boxes.items[at->first_fragment + i] = tree_compact_box(tree, own);
        box = box_union(box, own);
        at->holds |= (uint8_t)tree_polygon_holds(tree, part->polygon);
    }
    tree->boxes.items[place.nodes] = box;
    for (uint32_t i = 0; i < drafted->cut_count; i++) {
        tree->cut_polygons.items[at->first_cut + i] = drafted->cut_polygons[i];
    }
    if (drafted->free_plane) {
        tree->planes.items[at->plane] = *drafted->free_plane;
    }
}

// Its children must have been summarised.
static void summarise(clv_tree *tree, size_t index)
{
    node *at = &tree->nodes.items[index];
    for (int side = FRONT; side <= BACK; side++) {
        if (at->child[side] != NO_INDEX) {
            tree->boxes.items[index] =
                box_union(tree->boxes.items[index], tree->boxes.items[at->child[side]]);
            at->holds |= tree->nodes.items[at->child[side]].holds;
        }
    }
}

// Puts the front child on top. The stack must have room for both.
static size_t push_children(waiting_draft *top, waiting_draft parent, size_t index)
{
    size_t count = 0;
    for (uint32_t side = BACK + 1; side-- > FRONT;) {
        const draft *child = parent.drafted->child[side];
        top[count] = (waiting_draft){child, (uint32_t)index, side, parent.depth + 1};
        count += child != NULL;
    }
    return count;
}

static size_t list_branches(const draft *root, branch *branches)
{
    waiting_draft waiting[TOP_LEVELS + 2] = {{root, NO_INDEX, FRONT, 1}};
    size_t count = 0;
    for (size_t left = root != NULL; left > 0; count++) {
        waiting_draft next = waiting[--left];
        branches[count] = (branch){.root = next};
        left += next.depth <= TOP_LEVELS ? push_children(waiting + left, next, count) : 0;
    }
    return count;
}

// Measures the branch or, once that has been done for all, fills it in.
static bool walk_branch(clv_tree *tree, branch *own, bool fills)
{
    ARRAY(waiting_draft) waiting = {.heap = tree->heap};
    extent place = own->start;
    bool done = ARRAY_PUSH(waiting, own->root);
    while (done && waiting.count > 0) {
        waiting_draft next = ARRAY_POP(waiting);
        if (fills) {
            fill_node(tree, next.drafted, place);
        }
        if (fills && next.depth > own->root.depth) {
            tree->nodes.items[next.parent].child[next.side] = (uint32_t)place.nodes;
        }
        done = ARRAY_RESERVE(waiting, waiting.count + 2);
        if (done && next.depth > TOP_LEVELS) {
            waiting.count += push_children(waiting.items + waiting.count, next, place.nodes);
        }
        own->depth = next.depth > own->depth ? next.depth : own->depth;
        advance(&place, extent_of(next.drafted));
    }
    own->size = fills ? own->size : place;
    for (size_t i = place.nodes; fills && done && i-- > own->start.nodes + 1;) {
        summarise(tree, i);
    }
    ARRAY_FREE(waiting);
    return done;
}

static bool walk_branches(clv_tree *tree, branch *branches, size_t count, bool fills, int threads)
{
    bool done = true;
#pragma omp parallel for num_threads(threads) schedule(dynamic) reduction(&& : done)               \
    if (tree->scene->mesh.polygons.count >= FEWEST_POLYGONS_FOR_THREADS)
    for (size_t i = 0; i < count; i++) {
        done = done && walk_branch(tree, &branches[i], fills);
    }
    return done;
}

// Makes room for the points of the cut fragments. realloc copies a block of middling size on one
// thread, while the others wait, so they all copy it here. A larger one is remapped, at no cost.
static bool grow_points(clv_tree *tree, size_t count, int threads)
{
    point_array *old = &tree->points, grown = {.heap = tree->heap};
    if (threads > 1 && count > old->capacity && old->count >= POINTS_FOR_A_THREAD &&
        old->count * sizeof *old->items < LEAST_REMAPPED_BYTES) {
        if (!ARRAY_RESERVE(grown, count)) {
            return false;
        }
#pragma omp parallel for num_threads(threads)
        for (size_t first = 0; first < old->count; first += POINTS_FOR_A_THREAD) {
            size_t left = old->count - first;
            memcpy(grown.items + first, old->items + first,
                   (left < POINTS_FOR_A_THREAD ? left : POINTS_FOR_A_THREAD) * sizeof *old->items);
        }
        ARRAY_FREE(*old);
        *old = grown;
    }
    return ARRAY_RESIZE(*old, count);
}

static bool make_room(clv_tree *tree, branch *branches, size_t count, int threads)
{
    extent all = {.planes = tree->planes.count, .points = tree->points.count};
    for (branch *each = branches; each < branches + count; each++) {
        each->start = all;
        advance(&all, each->size);
        tree->depth = each->depth > tree->depth ? each->depth : tree->depth;
    }
    return all.points <= UINT32_MAX && grow_points(tree, all.points, threads) &&
           ARRAY_RESIZE(tree->nodes, all.nodes) && ARRAY_RESIZE(tree->boxes, all.nodes) &&
           ARRAY_RESIZE(tree->fragments, all.fragments) &&
           ARRAY_RESIZE(tree->fragment_boxes, all.fragments) &&
           ARRAY_RESIZE(tree->cut_polygons, all.cut_polygons) &&
           ARRAY_RESIZE(tree->planes, all.planes);
}

bool flatten_drafts(clv_tree *tree, const draft *root, int threads)
{
    branch branches[MOST_BRANCHES];
    size_t count = list_branches(root, branches);
    if (!walk_branches(tree, branches, count, false, threads) ||
        !make_room(tree, branches, count, threads) ||
        !walk_branches(tree, branches, count, true, threads)) {
        return false;
    }
    for (size_t i = count; i-- > 0;) {
        const branch *each = &branches[i];
        summarise(tree, each->start.nodes);
        if (each->root.parent != NO_INDEX) {
            node *parent = &tree->nodes.items[branches[each->root.parent].start.nodes];
            parent->child[each->root.side] = (uint32_t)each->start.nodes;
        }
    }
    return true;
}
