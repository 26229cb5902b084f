// Building a seg tree. Each step takes a set of pieces of lines, chooses a cut, and sorts the
// pieces to its two sides. A set with no piece behind any other is a leaf.
//
// A cut along a line is given by that line's own ends, and never by a split point, so the tree is
// exact however a game rounds the segs.
//
// The best effort uses the pilot method: at each node it builds the whole subtree quickly under
// each of several cuts, and takes the cut whose subtree has the fewest segs and leaves.
#include "base/input_limits.h"
#include "compile/segs/splitter.h"

enum {
    FAST_CANDIDATES = 8,
    NORMAL_CANDIDATES = 32,
    BEST_CANDIDATES = 256,
    PILOT_CUTS = 8,
    LEAF_COST = 16, // as much as a seg, in the units of a piece's split_cost
};

// The pieces that all nodes together may sort: the base, and so many for each line.
#define BUDGET_BASE_SEG_SORTS 10000000U
#define BUDGET_SEG_SORTS_PER_LINE 200U

// A set still to be divided, which is the last `count` pieces.
typedef struct waiting_set {
    uint32_t link;
    size_t count;
} waiting_set;

typedef struct builder {
    const sided_lines *lines;
    seg_tree *tree;        // NULL in a pilot, which only adds up the cost
    struct builder *pilot; // or NULL
    cut_chooser chooser;
    ARRAY(piece) pieces, in_front;
    ARRAY(waiting_set) waiting;
    bool has_first_cuts;
    size_t cost, most_cost;
    size_t nodes, most_nodes;
    size_t sorted, most_sorted; // pieces, at all nodes together
} builder;

static void builder_free(builder *work)
{
    cut_chooser_free(&work->chooser);
    ARRAY_FREE(work->pieces);
    ARRAY_FREE(work->in_front);
    ARRAY_FREE(work->waiting);
}

static piece *top_pieces(const builder *work, size_t count)
{
    return work->pieces.items + work->pieces.count - count;
}

// Sorts the top set by the cut, and stacks what is in front above what is behind.
static bool divide_set(builder *work, size_t count, cut_line cut)
{
    if (!ARRAY_RESERVE(work->in_front, count)) {
        return false;
    }
    clv_plane line = cut_plane(cut);
    piece *first = top_pieces(work, count), *behind = first, *ahead = work->in_front.items;
    for (const piece *at = first; at < first + count; at++) {
        double from = plan_distance(line, at->ends[0]), to = plan_distance(line, at->ends[1]);
        plane_side side = side_of_range(lesser(from, to), greater(from, to), SEG_TREE_MARGIN);
        if (side == SIDE_FRONT) {
            *ahead++ = *at;
        } else if (side == SIDE_BACK) {
            *behind++ = *at;
        } else if (side == SIDE_BOTH) {
            plan_point middle = plan_cut_point(line, at->ends[0], at->ends[1]);
            work->cost += (size_t)at->split_cost;
            *ahead = *behind = *at;
            piece_move_end(ahead++, from > 0, middle);
            piece_move_end(behind++, to > 0, middle);
        } else if (at->sides > 0) {
            piece part = *at;
            plan_point along = plan_sub(part.ends[1], part.ends[0]);
            bool faces_back = along.x * cut.direction.x + along.y * cut.direction.y <= 0;
            if (!faces_back || part.sides == 2) {
                *ahead++ = piece_spent(work->lines, part, faces_back);
            }
            if (faces_back || part.sides == 2) {
                *behind++ = piece_spent(work->lines, part, !faces_back);
            }
        }
    }
    size_t front_count = (size_t)(ahead - work->in_front.items);
    size_t back_count = (size_t)(behind - first);
    work->pieces.count -= count - back_count;
    work->cost += LEAF_COST;
    uint32_t node = (uint32_t)work->nodes++;
    work->sorted += count;
    return ARRAY_APPEND(work->pieces, work->in_front.items, front_count) &&
           ARRAY_PUSH(work->waiting, (waiting_set){2 * node + BACK, back_count}) &&
           ARRAY_PUSH(work->waiting, (waiting_set){2 * node + FRONT, front_count});
}

// The segs of a leaf face one region, unless the input has a flaw. The seg that is returned faces
// the region with more than half of the length, if there is one (Boyer and Moore's majority vote).
// A line with one region on both sides bounds nothing, and hardly counts.
static size_t leading_seg(const seg_tree *tree, const tree_seg *segs, size_t count)
{
    size_t leader = 0, same = 1;
    uint32_t region = seg_tree_region_of(tree, segs[0].side);
    while (same < count && seg_tree_region_of(tree, segs[same].side) == region) {
        same++;
    }
    double lead = 0;
    for (size_t i = 0; same < count && i < count; i++) {
        uint32_t own = seg_tree_region_of(tree, segs[i].side);
        double length = own == seg_tree_region_of(tree, segs[i].side ^ 1)
                            ? SEG_TREE_MARGIN
                            : plan_length(plan_sub(segs[i].ends[1], segs[i].ends[0]));
        lead += own == region ? length : -length;
        if (lead < 0) {
            lead = -lead;
            leader = i;
            region = own;
        }
    }
    return leader;
}

static bool add_leaf(seg_tree *tree, const piece *pieces, waiting_set set)
{
    seg_leaf leaf = {.first = (uint32_t)tree->segs.count};
    if (!ARRAY_RESERVE(tree->segs, tree->segs.count + set.count)) {
        return false;
    }
    tree_seg *segs = tree->segs.items + leaf.first;
    for (const piece *part = pieces; part < pieces + set.count; part++) {
        if (part->sides > 0) {
            segs[leaf.count++] = (tree_seg){{part->ends[0], part->ends[1]}, part->side};
        }
    }
    tree->segs.count += leaf.count;
    size_t leader = leading_seg(tree, segs, leaf.count);
    SWAP(tree_seg, segs[0], segs[leader]);
    leaf.region = seg_tree_region_of(tree, segs[0].side);
    partition_link(&tree->nodes, &tree->root, set.link, (uint32_t)tree->leaves.count | LEAF_BIT);
    return ARRAY_PUSH(tree->leaves, leaf);
}

static bool add_node(seg_tree *tree, cut_line cut, uint32_t link)
{
    partition_link(&tree->nodes, &tree->root, link, (uint32_t)tree->nodes.count);
    return ARRAY_PUSH(tree->nodes, (partition_node){.plane = cut_plane(cut)}) &&
           ARRAY_PUSH(tree->cuts, cut);
}

// Finds a piece of a line that asks to be cut first, and that has a seg behind it.
static bool find_first_cut(const builder *work, piece *pieces, size_t count, cut_line *cut)
{
    for (piece *own = pieces; own < pieces + count; own++) {
        if (own->gain == 0 || work->lines->items[own->side / 2].care != CARE_CUT_FIRST) {
            continue;
        }
        *cut = cut_along(work->lines, own->side);
        if (cut_divides(*cut, pieces, count)) {
            return true;
        }
    }
    return false;
}

// Whether a set is waiting, and neither the cost nor the work has passed its bound.
static bool goes_on(const builder *work)
{
    return work->waiting.count > 0 && work->cost < work->most_cost &&
           work->nodes < work->most_nodes && work->sorted < work->most_sorted;
}

// Divides the top set by the cut, or makes it a leaf if there is none.
static bool finish_set(builder *work, waiting_set set, const scored_cut *cut)
{
    if (cut) {
        return (!work->tree || add_node(work->tree, cut->line, set.link)) &&
               divide_set(work, set.count, cut->line);
    }
    const piece *pieces = top_pieces(work, set.count);
    work->pieces.count -= set.count;
    return !work->tree || add_leaf(work->tree, pieces, set);
}

static bool grow_greedily(builder *pilot)
{
    bool done = true;
    while (done && goes_on(pilot)) {
        waiting_set set = ARRAY_POP(pilot->waiting);
        scored_cut best;
        size_t count = 1;
        done =
            choose_cuts(&pilot->chooser, top_pieces(pilot, set.count), set.count, &best, &count) &&
            finish_set(pilot, set, count > 0 ? &best : NULL);
    }
    return done;
}

// Moves the cut with the cheapest subtree to the start.
static bool fly_pilot(builder *pilot, const piece *pieces, size_t count, scored_cut *cuts,
                      size_t cut_count)
{
    size_t best = 0;
    pilot->most_cost = SIZE_MAX;
    for (size_t i = 0; i < cut_count; i++) {
        pilot->pieces.count = pilot->waiting.count = 0;
        pilot->cost = pilot->nodes = pilot->sorted = 0;
        if (!ARRAY_APPEND(pilot->pieces, pieces, count) ||
            !divide_set(pilot, count, cuts[i].line) || !grow_greedily(pilot)) {
            return false;
        }
        if (pilot->waiting.count == 0 && pilot->cost < pilot->most_cost) {
            pilot->most_cost = pilot->cost;
            best = i;
        }
    }
    cuts[0] = cuts[best];
    return true;
}

static bool grow(builder *work)
{
    bool done = true;
    while (done && goes_on(work)) {
        waiting_set set = ARRAY_POP(work->waiting);
        piece *pieces = top_pieces(work, set.count);
        scored_cut cuts[PILOT_CUTS];
        size_t cut_count = 1;
        if (!work->has_first_cuts || !find_first_cut(work, pieces, set.count, &cuts[0].line)) {
            cut_count = work->pilot ? PILOT_CUTS : 1;
            done = choose_cuts(&work->chooser, pieces, set.count, cuts, &cut_count) &&
                   (cut_count < 2 || fly_pilot(work->pilot, pieces, set.count, cuts, cut_count));
        }
        done = done && finish_set(work, set, cut_count > 0 ? cuts : NULL);
    }
    return done;
}

static bool gather_pieces(builder *work, bool *has_seg)
{
    if (!ARRAY_RESERVE(work->pieces, 2 * work->lines->count)) {
        return false;
    }
    for (uint32_t i = 0; i < work->lines->count; i++) {
        const sided_line *line = &work->lines->items[i];
        if (line->ends[0].x != line->ends[1].x || line->ends[0].y != line->ends[1].y) {
            piece whole = piece_of_line(work->lines, i);
            work->pieces.items[work->pieces.count++] = whole;
            work->has_first_cuts |= line->care == CARE_CUT_FIRST;
            *has_seg |= whole.sides > 0;
        }
    }
    return ARRAY_PUSH(work->waiting, (waiting_set){NO_INDEX, work->pieces.count});
}

bool seg_tree_build(seg_tree *tree, const sided_lines *lines, clv_effort effort, clv_error *error)
{
    *tree = (seg_tree){.lines = lines};
    builder pilot = {
        .lines = lines,
        .chooser = {lines, .candidates = NORMAL_CANDIDATES},
        .most_nodes = BUDGET_BASE_PLAN_NODES + BUDGET_PLAN_NODES_PER_LINE * lines->count,
        .most_sorted = BUDGET_BASE_SEG_SORTS + BUDGET_SEG_SORTS_PER_LINE * lines->count};
    builder work = pilot;
    work.tree = tree;
    work.most_cost = SIZE_MAX;
    if (effort != CLV_EFFORT_NORMAL) {
        work.pilot = effort == CLV_EFFORT_BEST ? &pilot : NULL;
        work.chooser.candidates = work.pilot ? BEST_CANDIDATES : FAST_CANDIDATES;
    }
    bool has_seg = false;
    bool done =
        (gather_pieces(&work, &has_seg) || FAIL_MEMORY(error)) &&
        (has_seg || FAIL(error, CLV_ERROR_FORMAT, "no line has both a length and a side")) &&
        (grow(&work) || FAIL_MEMORY(error)) &&
        (work.waiting.count == 0 ||
         FAIL(error, CLV_ERROR_LIMIT, "the %zu lines cross or overlap too often to be cut",
              lines->count));
    builder_free(&work);
    builder_free(&pilot);
    return done;
}

void seg_tree_free(seg_tree *tree)
{
    ARRAY_FREE(tree->nodes);
    ARRAY_FREE(tree->cuts);
    ARRAY_FREE(tree->leaves);
    ARRAY_FREE(tree->segs);
}
