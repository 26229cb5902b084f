// The default splitter: a few candidate planes of five kinds, scored on a sample of the pieces.
#include "base/hash.h"
#include "bsp/finalists.h"
#include "bsp/splitter.h"

// Large nodes are few and their cuts are costly, so they try the recipe several times. Small ones
// are many, and settle for a less even plane if it cuts nothing.
enum {
    LARGE_NODE_PIECES = 64,
    LARGE_NODE_ROUNDS = 3,
    SMALL_NODE_PIECES = 16,
    LONG_LOOP_STEPS = 4,
};
#define ENOUGH_BITS 0.9F
#define ENOUGH_BITS_WHEN_SMALL 0.5F

// What passing through a node costs a piece, where being cut costs 1. It favours balance among
// planes that cut equally little. Cells and game levels are asked many questions, which a shallow
// tree answers sooner.
#define VISIT_COST 0.01F
#define VISIT_COST_AT_BEST 0.003F
#define VISIT_COST_FOR_QUESTIONS 0.1F

// How many candidates of each kind a node tries, and on how many pieces.
typedef struct recipe {
    uint32_t polygon_planes, edge_planes, loop_planes, bridge_planes;
    uint32_t sample_size;
} recipe;

typedef struct contest {
    const splitter_context *context;
    const batch *sample;
    piece_set pieces;
    uint64_t random;
    choice best;
    float best_score;
    finalists *second_round; // or NULL
    bool settled;            // the best is good enough to stop at
} contest;

bool splitter_tuned_prepare(splitter_context *context)
{
    for (size_t n = 1; n < COUNT_OF(context->n_log_n); n++) {
        context->n_log_n[n] = (float)((double)n * log2((double)n));
    }
    const clv_scene *scene = context->tree->scene;
    context->visit_cost = context->purpose == TREE_FOR_CELLS || scene->is_mended
                              ? VISIT_COST_FOR_QUESTIONS
                          : context->effort == CLV_EFFORT_BEST ? VISIT_COST_AT_BEST
                                                               : VISIT_COST;
    return edge_graph_build(&context->edges, scene) &&
           (context->purpose == TREE_FOR_CELLS ||
            bodies_find(&context->bodies, scene, &context->edges));
}

void splitter_context_free(splitter_context *context)
{
    edge_graph_free(&context->edges);
    bodies_free(&context->bodies);
}

// The bits that learning a piece's side gives. A piece that is split counts on both.
static float entropy(const splitter_context *context, side_counts sides)
{
    const float *n_log_n = context->n_log_n;
    uint32_t front = sides.front + sides.split, back = sides.back + sides.split;
    uint32_t all = front + back + sides.on;
    return (n_log_n[all] - n_log_n[front] - n_log_n[back] - n_log_n[sides.on]) / (float)all;
}

static void consider(contest *round, choice candidate)
{
    if (vec3_is_zero(candidate.plane.normal)) {
        return;
    }
    side_counts sides = batch_count_sides(round->sample, candidate.plane);
    if (candidate.polygon == NO_INDEX && (sides.front == 0 || sides.back == 0)) {
        return;
    }
    if (sides.on == round->sample->count) {
        // No entropy, but nothing is left to divide.
        round->best = candidate;
        round->settled = true;
        return;
    }
    float bits = entropy(round->context, sides);
    float score = ((float)sides.split + round->context->visit_cost * (float)round->sample->count) /
                  (bits + 1e-3F);
    if (round->second_round) {
        finalists_nominate(round->second_round, candidate.plane.normal, score);
    }
    if (score < round->best_score) {
        round->best = candidate;
        round->best_score = score;
        float enough =
            round->pieces.count < SMALL_NODE_PIECES ? ENOUGH_BITS_WHEN_SMALL : ENOUGH_BITS;
        bool is_trusted = !round->second_round || round->sample->count == round->pieces.count;
        round->settled = is_trusted && sides.split == 0 && bits > enough;
    }
}

static void consider_free(contest *round, clv_plane plane)
{
    consider(round, (choice){.kind = NODE_PLANE, .plane = plane, .polygon = NO_INDEX});
}

static const piece *random_piece(contest *round)
{
    return &round->pieces.items[random_below(&round->random, (uint32_t)round->pieces.count)];
}

static clv_vec3 random_corner(contest *round)
{
    const piece *part = random_piece(round);
    return part->points[random_below(&round->random, part->point_count)];
}

static void try_polygon_planes(contest *round, uint32_t count)
{
    bool try_all = round->pieces.count <= count;
    for (size_t i = 0; i < count && i < round->pieces.count && !round->settled; i++) {
        const piece *part = try_all ? &round->pieces.items[i] : random_piece(round);
        consider(round, choose_plane_of(round->context->tree, part));
    }
}

// Through the median of a few corners: a plane through a corner is likely to meet others.
static void try_axis_planes(contest *round)
{
    enum {
        CORNERS = 7
    };
    clv_vec3 corners[CORNERS];
    for (size_t i = 0; i < CORNERS && !round->settled; i++) {
        corners[i] = random_corner(round);
    }
    for (int axis = 0; axis < 3 && !round->settled; axis++) {
        double sorted[CORNERS];
        for (size_t i = 0; i < CORNERS; i++) {
            double value = vec3_along(corners[i], axis);
            for (size_t k = 0; k < i; k++) {
                double lower = lesser(sorted[k], value);
                value = greater(sorted[k], value);
                sorted[k] = lower;
            }
            sorted[i] = value;
        }
        consider_free(round, (clv_plane){vec3_axis(axis), sorted[CORNERS / 2]});
    }
}

// Through an edge, and along its polygon's normal or, to bridge, through a corner of another piece.
// Two pieces that do not cross are parted by some bridge.
static void try_edge_planes(contest *round, uint32_t count, bool bridges)
{
    for (uint32_t i = 0; i < count && !round->settled; i++) {
        const piece *part = random_piece(round);
        uint32_t corner = random_below(&round->random, part->point_count);
        clv_vec3 start = part->points[corner];
        clv_vec3 edge = vec3_sub(part->points[ring_next(corner, part->point_count)], start);
        clv_vec3 along = bridges ? vec3_sub(random_corner(round), start)
                                 : round->context->tree->planes.items[part->polygon].normal;
        consider_free(round, plane_through(start, vec3_cross(edge, along)));
    }
}

static void try_loop_planes(contest *round, uint32_t count)
{
    const splitter_context *context = round->context;
    for (uint32_t i = 0; i < count && !round->settled; i++) {
        const polygon *face = &context->tree->scene->polygons.items[random_piece(round)->polygon];
        uint32_t corner = random_below(&round->random, face->corner_count);
        int steps = i % 2 == 0 && round->pieces.count > LARGE_NODE_PIECES / 2 ? LONG_LOOP_STEPS : 1;
        consider_free(round, edge_loop_plane(&context->edges, face, corner, steps));
    }
}

// Coplanar pieces back to back lie behind each other, but only a plane node keeps them in order.
static bool has_reversed_twin(const clv_tree *tree, piece_set pieces, clv_plane plane)
{
    for (const piece *other = pieces.items; other < pieces.items + pieces.count; other++) {
        if (vec3_dot(tree->planes.items[other->polygon].normal, plane.normal) < 0 &&
            side_of_points(plane, other->points, other->point_count, tree->scene->tolerance) ==
                SIDE_ON) {
            return true;
        }
    }
    return false;
}

// NODE_PLANE unless the pieces, all of which are in the batch, form a convex leaf.
static node_kind leaf_kind(const clv_tree *tree, piece_set pieces, const batch *all)
{
    bool any_in_front = false, any_behind = false;
    for (size_t i = 0; i < pieces.count; i++) {
        clv_plane plane = tree->planes.items[pieces.items[i].polygon];
        side_counts sides = batch_count_sides(all, plane);
        any_in_front |= sides.front + sides.split > 0;
        any_behind |= sides.back + sides.split > 0;
        if ((any_in_front && any_behind) || sides.on == pieces.count ||
            (sides.on > 1 && has_reversed_twin(tree, pieces, plane))) {
            return NODE_PLANE;
        }
    }
    return any_in_front ? NODE_HOLLOW : NODE_CONVEX;
}

choice splitter_tuned(const splitter_context *context, piece_set pieces, uint64_t seed,
                      batch *scratch)
{
    static const recipe recipes[] = {
        [CLV_EFFORT_FAST] = {4, 2, 4, 0, 64},
        [CLV_EFFORT_NORMAL] = {8, 4, 8, 0, BATCH_CAPACITY},
        [CLV_EFFORT_BEST] = {32, 24, 48, 512, BATCH_CAPACITY},
    };
    const clv_tree *tree = context->tree;
    const recipe *plan = &recipes[context->effort];
    contest round = {.context = context,
                     .sample = scratch,
                     .pieces = pieces,
                     .random = seed,
                     .best = choose_plane_of(tree, &pieces.items[0]),
                     .best_score = HUGE_VALF};
    if (pieces.count == 1 || splitter_between_bodies(context, pieces, seed, &round.best)) {
        return round.best;
    }

    piece sample[BATCH_CAPACITY];
    if (pieces.count <= plan->sample_size) {
        batch_fill(scratch, pieces, tree->scene->tolerance);
        node_kind kind =
            context->purpose == TREE_FOR_CELLS ? NODE_PLANE : leaf_kind(tree, pieces, scratch);
        if (kind != NODE_PLANE) {
            return (choice){.kind = kind, .polygon = NO_INDEX};
        }
    } else {
        // One from each stretch of the list, so that none is taken twice.
        for (size_t i = 0; i < plan->sample_size; i++) {
            size_t first = i * pieces.count / plan->sample_size;
            size_t end = (i + 1) * pieces.count / plan->sample_size;
            sample[i] = pieces.items[first + random_below(&round.random, (uint32_t)(end - first))];
        }
        batch_fill(scratch, (piece_set){sample, plan->sample_size}, tree->scene->tolerance);
    }
    finalists directions;
    directions.count = 0;
    if (context->effort == CLV_EFFORT_BEST && context->purpose == TREE_FOR_DRAWING) {
        round.second_round = &directions;
    }
    for (int i = 0; i < (pieces.count > LARGE_NODE_PIECES ? LARGE_NODE_ROUNDS : 1); i++) {
        try_polygon_planes(&round, plan->polygon_planes);
        try_edge_planes(&round, plan->edge_planes, false);
        try_axis_planes(&round);
        try_loop_planes(&round, plan->loop_planes);
        try_edge_planes(&round, plan->bridge_planes, true);
    }
    choice slid = {.kind = NODE_PLANE, .polygon = NO_INDEX};
    if (round.second_round && !round.settled &&
        finalists_choose(&directions, tree, pieces, context->visit_cost, &slid.plane)) {
        return slid;
    }
    return round.best;
}
