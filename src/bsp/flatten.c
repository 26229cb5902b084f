// Laying drafts out as a finished tree.
#include "bsp/draft.h"

typedef struct waiting_draft {
    const draft *source;
    uint32_t parent, side;
    size_t depth;
} waiting_draft;

// `cut_points` are kept apart until the end, because whole pieces point into the tree's points.
static bool add_fragments(clv_tree *tree, const draft *source, point_array *cut_points)
{
    if (!ARRAY_RESERVE(tree->fragments, tree->fragments.count + source->piece_count)) {
        return false;
    }
    for (uint32_t i = 0; i < source->piece_count; i++) {
        const piece *part = &source->pieces[i];
        size_t count = part->point_count;
        size_t first = part->is_cut ? tree->points.count + cut_points->count
                                    : (size_t)(part->points - tree->points.items);
        if (part->is_cut &&
            (first + count > UINT32_MAX || !ARRAY_APPEND(*cut_points, part->points, count))) {
            return false;
        }
        tree->fragments.items[tree->fragments.count++] =
            (fragment){part->polygon, (uint32_t)first, (uint32_t)count};
    }
    return true;
}

static bool add_node(clv_tree *tree, const draft *source, point_array *cut_points)
{
    node made = {
        .plane = source->free_plane ? (uint32_t)tree->planes.count : source->plane_polygon,
        .child = {NO_INDEX, NO_INDEX},
        .first_fragment = (uint32_t)tree->fragments.count,
        .fragment_count = source->piece_count,
        .first_cut = (uint32_t)tree->cut_polygons.count,
        .cut_count = source->cut_count,
        .kind = (uint8_t)source->kind,
    };
    return ARRAY_PUSH(tree->nodes, made) && add_fragments(tree, source, cut_points) &&
           (!source->free_plane || ARRAY_PUSH(tree->planes, *source->free_plane)) &&
           ARRAY_APPEND(tree->cut_polygons, source->cut_polygons, source->cut_count);
}

static void summarise_subtrees(clv_tree *tree)
{
    for (size_t i = tree->nodes.count; i-- > 0;) {
        node *at = &tree->nodes.items[i];
        clv_box box = box_empty();
        unsigned holds = 0;
        for (uint32_t k = 0; k < at->fragment_count; k++) {
            const fragment *part = &tree->fragments.items[at->first_fragment + k];
            clv_box own = box_of_points(tree->points.items + part->first_point, part->point_count);
            tree->fragment_boxes.items[at->first_fragment + k] = tree_compact_box(tree, own);
            box = box_union(box, own);
            holds |= tree_polygon_holds(tree, part->polygon);
        }
        for (int side = FRONT; side <= BACK; side++) {
            if (at->child[side] != NO_INDEX) {
                box = box_union(box, tree->boxes.items[at->child[side]]);
                holds |= tree->nodes.items[at->child[side]].holds;
            }
        }
        tree->boxes.items[i] = box;
        at->holds = (uint8_t)holds;
    }
}

bool flatten_drafts(clv_tree *tree, const draft *root)
{
    ARRAY(waiting_draft) waiting = {0};
    point_array cut_points = {0};
    bool done = !root || ARRAY_PUSH(waiting, (waiting_draft){root, NO_INDEX, FRONT, 1});
    while (done && waiting.count > 0) {
        waiting_draft next = ARRAY_POP(waiting);
        uint32_t index = (uint32_t)tree->nodes.count;
        if (next.parent != NO_INDEX) {
            tree->nodes.items[next.parent].child[next.side] = index;
        }
        tree->depth = next.depth > tree->depth ? next.depth : tree->depth;
        done = add_node(tree, next.source, &cut_points);
        for (uint32_t side = BACK + 1; done && side-- > FRONT;) {
            const draft *child = next.source->child[side];
            done =
                !child || ARRAY_PUSH(waiting, (waiting_draft){child, index, side, next.depth + 1});
        }
    }
    done = done && ARRAY_APPEND(tree->points, cut_points.items, cut_points.count) &&
           ARRAY_RESIZE(tree->boxes, tree->nodes.count) &&
           ARRAY_RESIZE(tree->fragment_boxes, tree->fragments.count);
    if (done) {
        summarise_subtrees(tree);
    }
    ARRAY_FREE(waiting);
    ARRAY_FREE(cut_points);
    return done;
}
