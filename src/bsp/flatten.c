// Laying drafts out as a finished tree. The top of it parts the rest into branches, which are
// measured side by side, given their places, and filled in side by side.
#include "bsp/draft.h"

enum {
    TOP_LEVELS = 7,
    MOST_BRANCHES = (2 << TOP_LEVELS) - 1,
    FEWEST_POLYGONS_FOR_THREADS = 2048,
};

// Places in the tree's arrays, or how many of each something takes.
typedef struct extent {
    size_t nodes, fragments, cut_polygons, planes, points;
} extent;

typedef struct waiting_draft {
    const draft *source;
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

static extent extent_of(const draft *source)
{
    extent size = {1, source->piece_count, source->cut_count, source->free_plane != NULL, 0};
    for (uint32_t i = 0; i < source->piece_count; i++) {
        size.points += source->pieces[i].is_cut ? source->pieces[i].point_count : 0;
    }
    return size;
}

// The tree's points have moved by now, so those of a whole piece are found through its polygon.
static void fill_node(clv_tree *tree, const draft *source, extent place)
{
    node *at = &tree->nodes.items[place.nodes];
    *at = (node){
        .plane = source->free_plane ? (uint32_t)place.planes : source->plane_polygon,
        .child = {NO_INDEX, NO_INDEX},
        .first_fragment = (uint32_t)place.fragments,
        .fragment_count = source->piece_count,
        .first_cut = (uint32_t)place.cut_polygons,
        .cut_count = source->cut_count,
        .kind = (uint8_t)source->kind,
    };
    clv_box box = box_empty();
    for (uint32_t i = 0; i < source->piece_count; i++) {
        const piece *part = &source->pieces[i];
        fragment made = {part->polygon, tree->scene->polygons.items[part->polygon].first_corner,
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
    for (uint32_t i = 0; i < source->cut_count; i++) {
        tree->cut_polygons.items[at->first_cut + i] = source->cut_polygons[i];
    }
    if (source->free_plane) {
        tree->planes.items[at->plane] = *source->free_plane;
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
        const draft *child = parent.source->child[side];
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
            fill_node(tree, next.source, place);
        }
        if (fills && next.depth > own->root.depth) {
            tree->nodes.items[next.parent].child[next.side] = (uint32_t)place.nodes;
        }
        done = ARRAY_RESERVE(waiting, waiting.count + 2);
        if (done && next.depth > TOP_LEVELS) {
            waiting.count += push_children(waiting.items + waiting.count, next, place.nodes);
        }
        own->depth = next.depth > own->depth ? next.depth : own->depth;
        advance(&place, extent_of(next.source));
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
    if (tree->scene->polygons.count >= FEWEST_POLYGONS_FOR_THREADS)
    for (size_t i = 0; i < count; i++) {
        done = done && walk_branch(tree, &branches[i], fills);
    }
    return done;
}

static bool make_room(clv_tree *tree, branch *branches, size_t count)
{
    extent all = {.planes = tree->planes.count, .points = tree->points.count};
    for (branch *each = branches; each < branches + count; each++) {
        each->start = all;
        advance(&all, each->size);
        tree->depth = each->depth > tree->depth ? each->depth : tree->depth;
    }
    return all.points <= UINT32_MAX && ARRAY_RESIZE(tree->nodes, all.nodes) &&
           ARRAY_RESIZE(tree->boxes, all.nodes) && ARRAY_RESIZE(tree->fragments, all.fragments) &&
           ARRAY_RESIZE(tree->fragment_boxes, all.fragments) &&
           ARRAY_RESIZE(tree->cut_polygons, all.cut_polygons) &&
           ARRAY_RESIZE(tree->planes, all.planes) && ARRAY_RESIZE(tree->points, all.points);
}

bool flatten_drafts(clv_tree *tree, const draft *root, int threads)
{
    branch branches[MOST_BRANCHES];
    size_t count = list_branches(root, branches);
    if (!walk_branches(tree, branches, count, false, threads) ||
        !make_room(tree, branches, count) || !walk_branches(tree, branches, count, true, threads)) {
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
