// The default splitter. It scores a few candidate planes on a sample of the node's fragments.
//
// Candidates are of five kinds: a polygon's own plane; a plane through an edge, square to its
// polygon; one across an axis; one along an edge loop; and a bridge from an edge to another
// fragment's corner. A plane's score is its cost, in splits and node visits, divided by the entropy
// of the division that it makes. The lowest wins, but the search stops at a plane that splits
// nothing and divides evenly enough.
#include "base/hash.h"
#include "compile/tree/finalists.h"
#include "compile/tree/splitter.h"

// Large nodes are few and their cuts are costly, so they try the recipe several times. Small ones
// are many, and settle for a less even plane if it cuts nothing.
enum {
    LARGE_NODE_FRAGMENTS = 64,
    LARGE_NODE_ROUNDS = 3,
    SMALL_NODE_FRAGMENTS = 16,
    LONG_LOOP_STEPS = 4,
    MANY_SPLITS = 16, // one fragment in so many
    BRIDGES_FOR_CELLS = 32,
};
#define ENOUGH_BITS 0.9F
#define ENOUGH_BITS_WHEN_SMALL 0.5F

// What passing through a node costs a fragment, where being cut costs 1. It favours balance among
// planes that cut equally little. Cells and game levels get many queries, which a shallow
// tree answers sooner.
#define VISIT_COST 0.01F
#define VISIT_COST_AT_BEST 0.003F
#define VISIT_COST_FOR_QUERIES 0.1F

// How many candidates of each kind a node tries, and on how many fragments.
typedef struct recipe {
    uint32_t polygon_planes, edge_planes, loop_planes, bridge_planes;
    uint32_t sample_size;
} recipe;

typedef struct plane_search {
    const splitter_context *context;
    const batch *sample;
    fragment_set fragments;
    uint64_t random;
    choice best;
    float best_score;
    uint32_t best_splits;
    finalists *second_round; // or NULL
    bool settled;            // the best is good enough to stop at
} plane_search;

bool splitter_tuned_prepare(splitter_context *context)
{
    for (size_t n = 1; n < COUNT_OF(context->n_log_n); n++) {
        context->n_log_n[n] = (float)n_log_n((double)n);
    }
    const clv_scene *scene = context->tree->scene;
    context->visit_cost = context->purpose == TREE_FOR_CELLS || scene->is_mended
                              ? VISIT_COST_FOR_QUERIES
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

// The entropy, in bits, of the side on which a fragment lies. One that is split counts on both
// sides.
static float entropy(const splitter_context *context, side_counts sides)
{
    const float *n_log_n = context->n_log_n;
    uint32_t front = sides.front + sides.split, back = sides.back + sides.split;
    uint32_t all = front + back + sides.on;
    return (n_log_n[all] - n_log_n[front] - n_log_n[back] - n_log_n[sides.on]) / (float)all;
}

static void consider(plane_search *search, choice candidate)
{
    if (vec3_is_zero(candidate.plane.normal)) {
        return;
    }
    side_counts sides = batch_count_sides(search->sample, candidate.plane);
    if (candidate.polygon == NO_INDEX && (sides.front == 0 || sides.back == 0)) {
        return;
    }
    if (sides.on == search->sample->count) {
        // No entropy, but nothing is left to divide.
        search->best = candidate;
        search->settled = true;
        return;
    }
    float bits = entropy(search->context, sides);
    float score =
        ((float)sides.split + search->context->visit_cost * (float)search->sample->count) /
        (bits + (float)LEAST_ENTROPY_BITS);
    if (search->second_round) {
        finalists_nominate(search->second_round, candidate.plane.normal, score);
    }
    if (score < search->best_score) {
        search->best = candidate;
        search->best_score = score;
        search->best_splits = sides.split;
        float enough =
            search->fragments.count < SMALL_NODE_FRAGMENTS ? ENOUGH_BITS_WHEN_SMALL : ENOUGH_BITS;
        bool is_trusted = !search->second_round || search->sample->count == search->fragments.count;
        search->settled = is_trusted && sides.split == 0 && bits > enough;
    }
}

static void consider_free(plane_search *search, clv_plane plane)
{
    consider(search, (choice){.kind = CLV_NODE_PLANE, .plane = plane, .polygon = NO_INDEX});
}

static const draft_fragment *random_fragment(plane_search *search)
{
    return &search->fragments
                .items[random_below(&search->random, (uint32_t)search->fragments.count)];
}

static clv_vec3 random_corner(plane_search *search)
{
    const draft_fragment *part = random_fragment(search);
    return part->points[random_below(&search->random, part->point_count)];
}

static void try_polygon_planes(plane_search *search, uint32_t count)
{
    bool try_all = search->fragments.count <= count;
    for (size_t i = 0; i < count && i < search->fragments.count && !search->settled; i++) {
        const draft_fragment *part =
            try_all ? &search->fragments.items[i] : random_fragment(search);
        consider(search, choose_plane_of(search->context->tree, part));
    }
}

// Through the median of a few corners: a plane through a corner is likely to meet others.
static void try_axis_planes(plane_search *search)
{
    enum {
        CORNERS = 7
    };
    clv_vec3 corners[CORNERS];
    for (size_t i = 0; i < CORNERS && !search->settled; i++) {
        corners[i] = random_corner(search);
    }
    for (int axis = 0; axis < 3 && !search->settled; axis++) {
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
        consider_free(search, (clv_plane){vec3_axis(axis), sorted[CORNERS / 2]});
    }
}

// Tries planes through an edge. Each contains the polygon's normal or, for a bridge, a random
// corner of the node's fragments.
static void try_edge_planes(plane_search *search, uint32_t count, bool bridges)
{
    for (uint32_t i = 0; i < count && !search->settled; i++) {
        const draft_fragment *part = random_fragment(search);
        uint32_t corner = random_below(&search->random, part->point_count);
        clv_vec3 start = part->points[corner];
        clv_vec3 edge = vec3_sub(part->points[ring_next(corner, part->point_count)], start);
        clv_vec3 along = bridges ? vec3_sub(random_corner(search), start)
                                 : search->context->tree->planes.items[part->polygon].normal;
        consider_free(search, plane_through(start, vec3_cross(edge, along)));
    }
}

static void try_loop_planes(plane_search *search, uint32_t count)
{
    const splitter_context *context = search->context;
    for (uint32_t i = 0; i < count && !search->settled; i++) {
        const polygon *face =
            &context->tree->scene->mesh.polygons.items[random_fragment(search)->polygon];
        uint32_t corner = random_below(&search->random, face->corner_count);
        int steps =
            i % 2 == 0 && search->fragments.count > LARGE_NODE_FRAGMENTS / 2 ? LONG_LOOP_STEPS : 1;
        consider_free(search, edge_loop_plane(&context->edges, face, corner, steps));
    }
}

// Coplanar fragments back to back lie behind each other, but only a plane node keeps them in order.
static bool has_reversed_twin(const clv_tree *tree, fragment_set fragments, clv_plane plane)
{
    for (const draft_fragment *other = fragments.items; other < fragments.items + fragments.count;
         other++) {
        if (vec3_dot(tree->planes.items[other->polygon].normal, plane.normal) < 0 &&
            side_of_points(plane, other->points, other->point_count, tree->scene->tolerance) ==
                SIDE_ON) {
            return true;
        }
    }
    return false;
}

// CLV_NODE_PLANE unless the fragments, all of which are in the batch, form a convex leaf.
static clv_node_kind leaf_kind(const clv_tree *tree, fragment_set fragments, const batch *all)
{
    bool any_in_front = false, any_behind = false;
    for (size_t i = 0; i < fragments.count; i++) {
        clv_plane plane = tree->planes.items[fragments.items[i].polygon];
        side_counts sides = batch_count_sides(all, plane);
        any_in_front |= sides.front + sides.split > 0;
        any_behind |= sides.back + sides.split > 0;
        if ((any_in_front && any_behind) || sides.on == fragments.count ||
            (sides.on > 1 && has_reversed_twin(tree, fragments, plane))) {
            return CLV_NODE_PLANE;
        }
    }
    return any_in_front ? CLV_NODE_HOLLOW : CLV_NODE_CONVEX;
}

choice splitter_tuned(const splitter_context *context, fragment_set fragments, uint64_t seed,
                      batch *scratch)
{
    static const recipe recipes[] = {
        [CLV_EFFORT_FAST] = {4, 2, 4, 0, 64},
        [CLV_EFFORT_NORMAL] = {8, 4, 8, 0, BATCH_CAPACITY},
        [CLV_EFFORT_BEST] = {32, 24, 48, 512, BATCH_CAPACITY},
    };
    const clv_tree *tree = context->tree;
    const recipe *plan = &recipes[context->effort];
    plane_search search = {.context = context,
                           .sample = scratch,
                           .fragments = fragments,
                           .random = seed,
                           .best = choose_plane_of(tree, &fragments.items[0]),
                           .best_score = HUGE_VALF};
    if (fragments.count == 1 || splitter_between_bodies(context, fragments, seed, &search.best)) {
        return search.best;
    }

    draft_fragment sample[BATCH_CAPACITY];
    if (fragments.count <= plan->sample_size) {
        batch_fill(scratch, fragments, tree->scene->tolerance);
        clv_node_kind kind = context->purpose == TREE_FOR_CELLS
                                 ? CLV_NODE_PLANE
                                 : leaf_kind(tree, fragments, scratch);
        if (kind != CLV_NODE_PLANE) {
            return (choice){.kind = kind, .polygon = NO_INDEX};
        }
    } else {
        // One from each stretch of the list, so that none is taken twice.
        for (size_t i = 0; i < plan->sample_size; i++) {
            size_t first = i * fragments.count / plan->sample_size;
            size_t end = (i + 1) * fragments.count / plan->sample_size;
            sample[i] =
                fragments.items[first + random_below(&search.random, (uint32_t)(end - first))];
        }
        batch_fill(scratch, (fragment_set){sample, plan->sample_size}, tree->scene->tolerance);
    }
    finalists directions;
    directions.count = 0;
    if (context->effort == CLV_EFFORT_BEST && context->purpose == TREE_FOR_DRAWING) {
        search.second_round = &directions;
    }
    for (int i = 0; i < (fragments.count > LARGE_NODE_FRAGMENTS ? LARGE_NODE_ROUNDS : 1); i++) {
        try_polygon_planes(&search, plan->polygon_planes);
        try_edge_planes(&search, plan->edge_planes, false);
        try_axis_planes(&search);
        try_loop_planes(&search, plan->loop_planes);
        try_edge_planes(&search, plan->bridge_planes, true);
    }
    // Cells cost more than fragments do, so where every plane so far cuts many, they try bridges.
    // Those find the diagonals between boxes that lie inside one another.
    if (context->purpose == TREE_FOR_CELLS && fragments.count > SMALL_NODE_FRAGMENTS &&
        search.best_splits * MANY_SPLITS > scratch->count) {
        try_edge_planes(&search, BRIDGES_FOR_CELLS, true);
    }
    choice slid = {.kind = CLV_NODE_PLANE, .polygon = NO_INDEX};
    if (search.second_round && !search.settled &&
        finalists_choose(&directions, tree, fragments, context->visit_cost, &slid.plane)) {
        return slid;
    }
    return search.best;
}
