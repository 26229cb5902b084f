#include "compile/light/rays.h"

#include "base/lanes.h"

#define INLINE static inline __attribute__((always_inline))

// A side of a shaft that moves less than this is taken to move this much.
#define LEAST_MOTION 1e-12F

// Two polygons that a ray meets this near together share an edge there, and filter it once.
#define SAME_PLACE (8 * RAY_SLACK)

enum {
    STACK_DEPTH = 256,
    REMEMBERED_FILTERS = 4,
};

// One side of a shaft, which at share t is at start + t / scale. It has passed a box's opposite
// side before or after the share at which they are level.
typedef struct shaft_side {
    float start, scale;
    uint32_t row; // of a node's ends
} shaft_side;

typedef struct ray_search {
    const ray_tree *tree;
    ray_packet *rays;
    unsigned rows;       // of eight rays, up to the last that is in use
    unsigned alive;      // a bit for each ray
    float furthest;      // of their ends
    shaft_side sides[6]; // those that give a least share, and then those that give a greatest
    int entering;
    uint32_t last_blocker;
    unsigned has_met; // a bit for each ray whose row of `met` is set
    float met[PACKET_RAYS][REMEMBERED_FILTERS];
} ray_search;

void rays_measure(ray_packet *rays)
{
    rays->starts = rays->ends = float_box_empty();
    for (size_t i = 0; i < PACKET_RAYS; i++) {
        if (rays->until[i] > 0) {
            float start[] = {rays->from[0][i], rays->from[1][i], rays->from[2][i]};
            float_box_add(&rays->starts, start);
            float_box_add(&rays->ends,
                          (float[]){start[0] + rays->run[0][i], start[1] + rays->run[1][i],
                                    start[2] + rays->run[2][i]});
        }
    }
}

INLINE float furthest_end(const ray_search *search)
{
    float furthest = 0;
    for (unsigned left = search->alive; left; left &= left - 1) {
        float until = search->rays->until[__builtin_ctz(left)];
        furthest = until > furthest ? until : furthest;
    }
    return furthest;
}

INLINE void start_search(ray_search *search, const ray_tree *tree, ray_packet *rays)
{
    int_lanes in_use[] = {LANES_AT(rays->until) > 0, LANES_AT(rays->until + RAY_LANES) > 0};
    search->tree = tree;
    search->rays = rays;
    search->alive = lanes_bits(&in_use[0]) | lanes_bits(&in_use[1]) << RAY_LANES;
    search->rows = search->alive >> RAY_LANES ? 2 : 1;
    search->furthest = furthest_end(search);
    search->has_met = 0;
    search->last_blocker = NO_INDEX;
    int entering = 0, leaving = 6;
    for (uint32_t i = 0; i < 6; i++) {
        uint32_t end = i / 3, axis = i % 3;
        float start = rays->starts.ends[end][axis], motion = rays->ends.ends[end][axis] - start;
        motion = fabsf(motion) < LEAST_MOTION ? LEAST_MOTION : motion;
        bool enters = (motion > 0) == (end == 1);
        search->sides[enters ? entering : leaving - 1] =
            (shaft_side){start, 1 / motion, 3 * (1 - end) + axis};
        entering += enters;
        leaving -= !enters;
    }
    search->entering = entering;
}

// Gives the share at which the shaft comes to each child, and returns a bit for each that it meets.
INLINE unsigned meet_children(const ray_search *search, const ray_node *at,
                              float nearest[RAY_LANES])
{
    const float_lanes *rows = (const float_lanes *)at->ends;
    float_lanes least = {0}, most = least + search->furthest;
    for (int i = 0; i < search->entering; i++) {
        float_lanes share =
            (rows[search->sides[i].row] - search->sides[i].start) * search->sides[i].scale;
        least = LANES_CHOOSE(share > least, share, least);
    }
    for (int i = search->entering; i < 6; i++) {
        float_lanes share =
            (rows[search->sides[i].row] - search->sides[i].start) * search->sides[i].scale;
        most = LANES_CHOOSE(share < most, share, most);
    }
    LANES_AT(nearest) = least;
    int_lanes meets = least <= most;
    return lanes_bits(&meets);
}

static bool was_met(ray_search *search, unsigned ray, float share)
{
    float *met = search->met[ray];
    if (!(search->has_met >> ray & 1)) {
        search->has_met |= 1U << ray;
        memset(met, 0, sizeof *search->met);
    }
    double length = vec3_length(LANE_VECTOR(search->rays->run, ray));
    for (size_t i = 0; i < REMEMBERED_FILTERS; i++) {
        if (fabsf(met[i] - share) * length < SAME_PLACE) {
            return true;
        }
    }
    memmove(met + 1, met, sizeof *search->met - sizeof *met);
    met[0] = share;
    return false;
}

__attribute__((noinline)) static bool is_stopped(ray_search *search, const blocker *met,
                                                 unsigned ray, float share, bool tints)
{
    ray_packet *rays = search->rays;
    float point[3], passed[3];
    for (int axis = 0; axis < 3; axis++) {
        point[axis] = rays->from[axis][ray] + share * rays->run[axis][ray];
    }
    if (!search->tree->filter(search->tree->context, met->face, point, passed)) {
        return true;
    }
    if (tints && passed[0] + passed[1] + passed[2] < 3 && !was_met(search, ray, share)) {
        for (int axis = 0; axis < 3; axis++) {
            rays->passed[axis][ray] *= passed[axis];
        }
    }
    return false;
}

// Returns a bit for each ray of a row that passes through the polygon, and gives the shares.
INLINE unsigned meet_row(const ray_search *search, const blocker *met, size_t first, float *shares)
{
    const ray_packet *rays = search->rays;
    const float *plane = met->plane;
    float_lanes x = LANES_AT(rays->from[0] + first), y = LANES_AT(rays->from[1] + first),
                z = LANES_AT(rays->from[2] + first), run_x = LANES_AT(rays->run[0] + first),
                run_y = LANES_AT(rays->run[1] + first), run_z = LANES_AT(rays->run[2] + first);
    float_lanes share = (plane[3] - x * plane[0] - y * plane[1] - z * plane[2]) /
                        (run_x * plane[0] + run_y * plane[1] + run_z * plane[2]);
    int_lanes meets = (share > 0) & (share < LANES_AT(rays->until + first));
    if (!lanes_bits(&meets)) {
        return 0;
    }
    x += share * run_x;
    y += share * run_y;
    z += share * run_z;
    const edge_plane *edge = search->tree->edges.items + met->first_edge;
    for (const edge_plane *end = edge + met->edge_count; edge < end; edge++) {
        meets &= x * edge->plane[0] + y * edge->plane[1] + z * edge->plane[2] <= edge->plane[3];
    }
    LANES_AT(shares + first) = share;
    return lanes_bits(&meets) << first;
}

INLINE void meet_blocker(ray_search *search, uint32_t index, bool wants_nearest)
{
    const blocker *met = &search->tree->blockers.items[index];
    ray_packet *rays = search->rays;
    if (met->only_on != NO_INDEX && met->only_on != rays->receiver) {
        return;
    }
    float shares[PACKET_RAYS];
    unsigned meeting = meet_row(search, met, 0, shares);
    meeting |= search->rows > 1 ? meet_row(search, met, RAY_LANES, shares) : 0;
    for (unsigned left = meeting; left; left &= left - 1) {
        unsigned ray = (unsigned)__builtin_ctz(left);
        if (met->filters && !is_stopped(search, met, ray, shares[ray], !wants_nearest)) {
            continue;
        }
        rays->until[ray] = wants_nearest ? shares[ray] : 0;
        rays->hits[ray] = index;
        search->alive &= wants_nearest ? UINT32_MAX : ~(1U << ray);
        search->last_blocker = met->filters ? search->last_blocker : index;
    }
    search->furthest = wants_nearest && meeting ? furthest_end(search) : search->furthest;
}

typedef struct waiting_child {
    uint32_t child;
    float nearest;
} waiting_child;

// The nearest child is taken first, since what it stops cuts the shaft short.
INLINE void descend(ray_search *search, bool wants_nearest)
{
    waiting_child stack[STACK_DEPTH];
    stack[0] = (waiting_child){0, 0};
    for (size_t height = search->tree->nodes.count > 0; height > 0 && search->alive;) {
        waiting_child top = stack[--height];
        if (wants_nearest && top.nearest > search->furthest) {
            continue;
        }
        if (top.child & BLOCKER_BIT) {
            meet_blocker(search, top.child & ~BLOCKER_BIT, wants_nearest);
            continue;
        }
        const ray_node *at = &search->tree->nodes.items[top.child];
        float nearest[RAY_LANES];
        size_t first = height;
        for (unsigned left = meet_children(search, at, nearest); left; left &= left - 1) {
            waiting_child added = {at->children[__builtin_ctz(left)], nearest[__builtin_ctz(left)]};
            size_t place = height++;
            for (; wants_nearest && place > first && stack[place - 1].nearest < added.nearest;
                 place--) {
                stack[place] = stack[place - 1];
            }
            stack[place] = added;
        }
    }
}

static inline void find_nearest(const ray_tree *tree, ray_packet *rays)
{
    ray_search search;
    start_search(&search, tree, rays);
    memset(rays->hits, 0xff, sizeof rays->hits);
    descend(&search, true);
}

static inline void find_shadows(const ray_tree *tree, ray_packet *rays, uint32_t *likely)
{
    ray_search search;
    start_search(&search, tree, rays);
    search.last_blocker = *likely;
    if (*likely != NO_INDEX) {
        meet_blocker(&search, *likely, false);
    }
    descend(&search, false);
    *likely = search.last_blocker;
}

DEFINE_FASTEST(find_nearest, (const ray_tree *tree, ray_packet *rays), (tree, rays))
DEFINE_FASTEST(find_shadows, (const ray_tree *tree, ray_packet *rays, uint32_t *likely),
               (tree, rays, likely))

void rays_find_nearest(const ray_tree *tree, ray_packet *rays)
{
    find_nearest_fastest(tree, rays);
}

void rays_find_shadows(const ray_tree *tree, ray_packet *rays, uint32_t *likely)
{
    find_shadows_fastest(tree, rays, likely);
}
