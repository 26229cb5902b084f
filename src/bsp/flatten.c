// Laying drafts out as a finished tree. One thread gives every node its place, and all fill them
// in.
#include "bsp/draft.h"

typedef struct waiting_draft {
    const draft *source;
    uint32_t parent, side;
    size_t depth;
} waiting_draft;

typedef struct placed_draft {
    const draft *source;
    size_t first_point; // of its cut pieces
} placed_draft;

typedef struct layout {
    ARRAY(placed_draft) drafts;
    size_t fragments, cut_polygons, planes, points;
} layout;

static bool place_node(clv_tree *tree, layout *all, const draft *source)
{
    node made = {
        .plane = source->free_plane ? (uint32_t)all->planes++ : source->plane_polygon,
        .child = {NO_INDEX, NO_INDEX},
        .first_fragment = (uint32_t)all->fragments,
        .fragment_count = source->piece_count,
        .first_cut = (uint32_t)all->cut_polygons,
        .cut_count = source->cut_count,
        .kind = (uint8_t)source->kind,
    };
    placed_draft placed = {source, all->points};
    all->fragments += source->piece_count;
    all->cut_polygons += source->cut_count;
    for (uint32_t i = 0; i < source->piece_count; i++) {
        all->points += source->pieces[i].is_cut ? source->pieces[i].point_count : 0;
    }
    return ARRAY_PUSH(tree->nodes, made) && ARRAY_PUSH(all->drafts, placed) &&
           all->points <= UINT32_MAX;
}

static bool place_nodes(clv_tree *tree, layout *all, const draft *root)
{
    ARRAY(waiting_draft) waiting = {.heap = tree->heap};
    bool done = !root || ARRAY_PUSH(waiting, (waiting_draft){root, NO_INDEX, FRONT, 1});
    while (done && waiting.count > 0) {
        waiting_draft next = ARRAY_POP(waiting);
        uint32_t index = (uint32_t)tree->nodes.count;
        if (next.parent != NO_INDEX) {
            tree->nodes.items[next.parent].child[next.side] = index;
        }
        tree->depth = next.depth > tree->depth ? next.depth : tree->depth;
        done = place_node(tree, all, next.source);
        for (uint32_t side = BACK + 1; done && side-- > FRONT;) {
            const draft *child = next.source->child[side];
            done =
                !child || ARRAY_PUSH(waiting, (waiting_draft){child, index, side, next.depth + 1});
        }
    }
    ARRAY_FREE(waiting);
    return done;
}

// The tree's points have moved by now, so those of a whole piece are found through its polygon.
static void fill_node(clv_tree *tree, size_t index, placed_draft placed)
{
    node *at = &tree->nodes.items[index];
    const draft *source = placed.source;
    clv_box box = box_empty();
    for (uint32_t i = 0; i < source->piece_count; i++) {
        const piece *part = &source->pieces[i];
        fragment made = {part->polygon, tree->scene->polygons.items[part->polygon].first_corner,
                         part->point_count};
        if (part->is_cut) {
            made.first_point = (uint32_t)placed.first_point;
            placed.first_point += made.point_count;
            memcpy(tree->points.items + made.first_point, part->points,
                   made.point_count * sizeof(clv_vec3));
        }
        clv_box own = box_of_points(tree->points.items + made.first_point, made.point_count);
        tree->fragments.items[at->first_fragment + i] = made;
        tree->fragment_boxes.items[at->first_fragment + i] = tree_compact_box(tree, own);
        box = box_union(box, own);
        at->holds |= (uint8_t)tree_polygon_holds(tree, part->polygon);
    }
    tree->boxes.items[index] = box;
    for (uint32_t i = 0; i < source->cut_count; i++) {
        tree->cut_polygons.items[at->first_cut + i] = source->cut_polygons[i];
    }
    if (source->free_plane) {
        tree->planes.items[at->plane] = *source->free_plane;
    }
}

static void summarise_subtrees(clv_tree *tree)
{
    for (size_t i = tree->nodes.count; i-- > 0;) {
        node *at = &tree->nodes.items[i];
        for (int side = FRONT; side <= BACK; side++) {
            if (at->child[side] != NO_INDEX) {
                tree->boxes.items[i] =
                    box_union(tree->boxes.items[i], tree->boxes.items[at->child[side]]);
                at->holds |= tree->nodes.items[at->child[side]].holds;
            }
        }
    }
}

bool flatten_drafts(clv_tree *tree, const draft *root, int threads)
{
    layout all = {
        .drafts.heap = tree->heap, .planes = tree->planes.count, .points = tree->points.count};
    bool done = place_nodes(tree, &all, root) && ARRAY_RESIZE(tree->boxes, tree->nodes.count) &&
                ARRAY_RESIZE(tree->fragments, all.fragments) &&
                ARRAY_RESIZE(tree->fragment_boxes, all.fragments) &&
                ARRAY_RESIZE(tree->cut_polygons, all.cut_polygons) &&
                ARRAY_RESIZE(tree->planes, all.planes) && ARRAY_RESIZE(tree->points, all.points);
    if (done) {
#pragma omp parallel for num_threads(threads) schedule(dynamic, 1024) if (all.drafts.count > 2048)
        for (size_t i = 0; i < all.drafts.count; i++) {
            fill_node(tree, i, all.drafts.items[i]);
        }
        summarise_subtrees(tree);
    }
    ARRAY_FREE(all.drafts);
    return done;
}
