// The tree's cuts are made again in a mesh, from a frame round the lines. Each leaf's face is then
// trimmed along its segs, and its edges are labelled with them.
#include "compile/segs/cells.h"

#include "compile/plan/edges.h"

#define FRAME_MARGIN 8.0

// A face that a subtree is still to divide.
typedef struct waiting_face {
    uint32_t edge, child, link;
} waiting_face;

static bool add_cell(plan_layout *mesh, waiting_face face, uint32_t region, bool is_open)
{
    uint32_t index = (uint32_t)mesh->leaves.count;
    FOR_EACH_EDGE (mesh, face.edge, at) {
        mesh->edges.items[at].leaf = index;
    }
    partition_link(&mesh->nodes, &mesh->root, face.link, index | LEAF_BIT);
    return ARRAY_PUSH(
        mesh->leaves,
        (subsector){.edge = face.edge, .sector = region, .shown = region, .is_open = is_open});
}

// The border of the face that the seg lies along and faces in from, or NO_INDEX.
static uint32_t border_under(const plan_layout *mesh, uint32_t edge, const tree_seg *seg)
{
    plan_point along = plan_sub(seg->ends[1], seg->ends[0]);
    double least = 4 * SEG_TREE_MARGIN;
    uint32_t nearest = NO_INDEX;
    FOR_EACH_EDGE (mesh, edge, at) {
        uint32_t border = mesh->edges.items[at].border;
        clv_plane line = mesh->nodes.items[border / 2].plane;
        double apart = greater(fabs(plan_distance(line, seg->ends[0])),
                               fabs(plan_distance(line, seg->ends[1])));
        if (apart < least && (along.y * line.normal.x < along.x * line.normal.y) == border % 2) {
            least = apart;
            nearest = border;
        }
    }
    return nearest;
}

// Divides the face's edges where the seg ends, and labels those between. The edges run against it.
static bool label_edges(const seg_tree *tree, plan_layout *mesh, uint32_t edge, const tree_seg *seg)
{
    uint32_t border = border_under(mesh, edge, seg);
    plan_point along = plan_sub(seg->ends[0], seg->ends[1]);
    double length = plan_length(along);
    clv_plane start = {{along.x / length, along.y / length, 0}, 0};
    start.offset = plan_distance(start, seg->ends[1]);
    FOR_EACH_EDGE (mesh, edge, at) {
        if (mesh->edges.items[at].border != border) {
            continue;
        }
        double from = plan_distance(start, plan_edge_start(mesh, at));
        double to = plan_distance(start, plan_edge_start(mesh, at ^ 1));
        if (to <= SEG_TREE_MARGIN || from >= length - SEG_TREE_MARGIN) {
            continue;
        }
        bool starts_before = from < -SEG_TREE_MARGIN;
        if ((starts_before || to > length + SEG_TREE_MARGIN) &&
            !edges_divide(mesh, at, seg->ends[starts_before])) {
            return false;
        }
        // Where lines overlap, an opaque one wins.
        uint32_t *held = &mesh->edges.items[at].side;
        if (!starts_before && (*held == NO_INDEX || tree->lines->items[seg->side / 2].is_opaque)) {
            *held = seg->side;
        }
    }
    return true;
}

// Cuts a face. `halves` gets the one in front and the one behind, with no edge for one that is
// missing.
static bool cut_face(plan_layout *mesh, waiting_face face, clv_plane line, waiting_face halves[2])
{
    uint32_t cut, node = (uint32_t)mesh->nodes.count;
    if (!edges_cut_face(mesh, face.edge, line, SEG_TREE_MARGIN, &cut)) {
        return false;
    }
    if (cut == NO_INDEX) {
        bool is_behind = false;
        FOR_EACH_EDGE (mesh, face.edge, at) {
            is_behind |= plan_distance(line, plan_edge_start(mesh, at)) < -SEG_TREE_MARGIN;
        }
        halves[is_behind] = face;
        halves[!is_behind] = (waiting_face){.edge = NO_INDEX};
        return true;
    }
    partition_link(&mesh->nodes, &mesh->root, face.link, node);
    halves[FRONT] = (waiting_face){.edge = cut, .link = 2 * node + FRONT};
    halves[BACK] = (waiting_face){.edge = cut ^ 1, .link = 2 * node + BACK};
    return true;
}

static bool finish_leaf(seg_cells *cells, waiting_face face, uint32_t index)
{
    const seg_tree *tree = cells->tree;
    plan_layout *mesh = &cells->mesh;
    seg_leaf leaf = tree->leaves.items[index];
    const tree_seg *segs = tree->segs.items + leaf.first;
    for (size_t i = 0; i < leaf.count; i++) {
        waiting_face halves[2];
        if (!cut_face(mesh, face, cut_plane(cut_along(tree->lines, segs[i].side)), halves) ||
            (halves[BACK].edge != NO_INDEX && !add_cell(mesh, halves[BACK], leaf.region, false))) {
            return false;
        }
        face = halves[FRONT];
        if (face.edge == NO_INDEX) {
            return true;
        }
    }
    for (size_t i = 0; i < leaf.count; i++) {
        if (!label_edges(tree, mesh, face.edge, &segs[i])) {
            return false;
        }
    }
    cells->of_leaves.items[index] = (uint32_t)mesh->leaves.count;
    return add_cell(mesh, face, leaf.region, true);
}

static clv_box frame_of(const sided_lines *lines)
{
    clv_vec3 first = plan_at(lines->items[0].ends[0], 0);
    clv_box frame = {first, first};
    for (size_t i = 0; i < 2 * lines->count; i++) {
        frame = box_with_point(frame, plan_at(lines->items[i / 2].ends[i % 2], 0));
    }
    return box_grown(frame, FRAME_MARGIN);
}

bool seg_cells_build(seg_cells *cells, const seg_tree *tree)
{
    *cells = (seg_cells){.tree = tree};
    ARRAY(waiting_face) waiting = {0};
    bool done = ARRAY_RESIZE(cells->of_leaves, tree->leaves.count) &&
                ARRAY_RESERVE(cells->mesh.edges, 4 * tree->segs.count) &&
                edges_start(&cells->mesh, frame_of(tree->lines)) &&
                ARRAY_PUSH(waiting, (waiting_face){0, tree->root, NO_INDEX});
    for (size_t i = 0; i < cells->of_leaves.count; i++) {
        cells->of_leaves.items[i] = NO_INDEX;
    }
    while (done && waiting.count > 0) {
        waiting_face face = ARRAY_POP(waiting), halves[2];
        if (face.child & LEAF_BIT) {
            done = finish_leaf(cells, face, face.child & ~LEAF_BIT);
            continue;
        }
        const partition_node *node = &tree->nodes.items[face.child];
        done = cut_face(&cells->mesh, face, node->plane, halves);
        for (int side = BACK; done && side >= FRONT; side--) {
            halves[side].child = node->child[side];
            done = halves[side].edge == NO_INDEX || ARRAY_PUSH(waiting, halves[side]);
        }
    }
    ARRAY_FREE(waiting);
    return done;
}

void seg_cells_free(seg_cells *cells)
{
    layout_free(&cells->mesh);
    ARRAY_FREE(cells->of_leaves);
}
