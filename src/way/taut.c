#include "way/taut.h"

enum {
    SLIDING_ROUNDS = 2,
    // A corner is drawn in along a leg by halving that so often, and round so many edges at most.
    WRAP_HALVINGS = 8,
    MOST_WRAPS = 4,
};

// The room round a level, as a share of its radius and in tolerances.
#define ROOM_OF_RADIUS 0.02
#define ROOM_TOLERANCES 16

void way_points_free(way_points *way)
{
    ARRAY_FREE(way->corners);
    ARRAY_FREE(way->waiting);
    ARRAY_FREE(way->points);
    ARRAY_FREE(way->moves);
}

bool way_points_reserve(way_points *way, size_t count)
{
    // Each end may have two points.
    count = (count + 4) * (1 + MOST_WRAPS);
    return ARRAY_RESERVE(way->corners, count) && ARRAY_RESERVE(way->waiting, count) &&
           ARRAY_RESERVE(way->points, count) && ARRAY_RESERVE(way->moves, count);
}

bool way_add_point(way_points *way, clv_vec3 point, clv_move move)
{
    return (way->points.count > 0 && vec3_equal(way->points.items[way->points.count - 1], point)) ||
           (ARRAY_RESERVE(way->moves, way->moves.count + 1) && ARRAY_PUSH(way->points, point) &&
            ARRAY_PUSH(way->moves, move));
}

// With both points turned about the edge into one plane, on either side of it, the way is straight.
double best_along_edge(clv_vec3 from, clv_vec3 to, clv_vec3 a, clv_vec3 b)
{
    clv_vec3 run = vec3_sub(b, a), to_from = vec3_sub(from, a), to_to = vec3_sub(to, a);
    double near = vec3_length(vec3_cross(run, to_from)), far = vec3_length(vec3_cross(run, to_to));
    double along =
        vec3_dot(run, vec3_lerp(to_from, to_to, near + far > 0 ? near / (near + far) : 0.5));
    return along > 0 ? lesser(along / vec3_dot(run, run), 1) : 0;
}

clv_box way_space(clv_box region, clv_box bounds, clv_vec3 half_size, double tolerance)
{
    if (region.min.x < region.max.x && region.min.y < region.max.y && region.min.z < region.max.z) {
        return region;
    }
    bounds = box_is_empty(bounds) ? box_grown((clv_box){.min.x = 0}, 1) : bounds;
    return box_grown((clv_box){vec3_sub(bounds.min, half_size), vec3_add(bounds.max, half_size)},
                     ROOM_OF_RADIUS * box_radius(bounds) + ROOM_TOLERANCES * tolerance);
}

// Goes straight from a corner to a new one, which is like `made` but for its place.
static bool go_to(const taut_rules *rules, const way_corner *from, clv_vec3 to, way_corner *made)
{
    way_end reached;
    bool is_there = rules->go(rules->context, (way_end){from->area, from->exit}, to, &reached);
    *made = (way_corner){reached.point, reached.point, NO_INDEX, reached.area, made->passed};
    return is_there;
}

static bool get_to(const taut_rules *rules, const way_corner *from, const way_corner *to,
                   way_corner *stop)
{
    return go_to(rules, from, to->entry, stop) &&
           vec3_distance(stop->entry, to->entry) <= rules->slack;
}

static bool way_is_clear(const taut_rules *rules, const way_corner *from, const way_corner *to)
{
    return get_to(rules, from, to, &(way_corner){.passed = 0});
}

// The last of the corners is joined to the top of those that wait, through a new corner if it must
// be.
static bool follow_corridor(way_points *way, const way_graph *graph, const taut_rules *rules)
{
    bool done = true;
    while (done && way->waiting.count > 0) {
        const way_corner *from = &way->corners.items[way->corners.count - 1];
        const way_corner *to = &way->waiting.items[way->waiting.count - 1];
        way_corner worst = {0};
        double most = 0;
        for (uint32_t i = from->passed; i + 1 < to->passed && most < HUGE_VAL; i++) {
            way_corner tried = {.gate = graph->corridor.items[i], .passed = i + 1};
            tried.area = graph->gates.items[tried.gate].to;
            double detour = rules->cross(rules->context, from->exit, to->entry, &tried);
            if (detour > most) {
                worst = tried;
                most = detour;
            }
        }
        if (most == 0 || (most < HUGE_VAL && way_is_clear(rules, from, to))) {
            way_corner reached = ARRAY_POP(way->waiting);
            done = ARRAY_PUSH(way->corners, reached);
        } else {
            done = ARRAY_PUSH(way->waiting, worst);
        }
    }
    return done;
}

// Also slides the corner along its gate, if it has one.
static bool must_stay(const taut_rules *rules, const way_corner *from, const way_corner *to,
                      way_corner *corner)
{
    return corner->gate != NO_INDEX &&
           rules->cross(rules->context, from->exit, to->entry, corner) == HUGE_VAL;
}

static void drop_and_slide(corner_array *corners, const taut_rules *rules, bool slides)
{
    way_corner *all = corners->items;
    size_t kept = 1;
    for (size_t i = 1; i + 1 < corners->count; i++) {
        const way_corner *from = &all[kept - 1], *to = &all[i + 1];
        way_corner moved = all[i];
        bool is_needed = must_stay(rules, from, to, &moved) || !way_is_clear(rules, from, to);
        if (is_needed) {
            all[kept] = slides && !vec3_equal(moved.entry, all[i].entry) &&
                                way_is_clear(rules, from, &moved) && way_is_clear(rules, &moved, to)
                            ? moved
                            : all[i];
            kept++;
        }
    }
    all[kept] = all[corners->count - 1];
    corners->count = kept + 1;
}

// Moves the corner along its second leg for as long as it can be reached from the corner before. If
// it moves at all, `bend` gets the place where the first leg then grazes something.
static bool draw_in(const taut_rules *rules, const way_corner *from, way_corner *corner,
                    const way_corner *to, way_corner *bend)
{
    way_corner best = *corner, tried = *corner, stop = *corner;
    double low = 0, high = 1, grazed = 0;
    for (int i = 0; i <= WRAP_HALVINGS && (i == 0 || low > 0); i++) {
        double along = i == 0 ? ldexp(1, -WRAP_HALVINGS) : (low + high) / 2;
        if (!go_to(rules, corner, vec3_lerp(corner->exit, to->entry, along), &tried)) {
            high = along;
        } else if (get_to(rules, from, &tried, &stop)) {
            best = tried;
            low = along;
        } else {
            grazed = vec3_distance(from->exit, stop.entry) / vec3_distance(from->exit, tried.entry);
            high = along;
        }
    }
    *bend = best;
    if (low == 0 || !way_is_clear(rules, &best, to) ||
        !go_to(rules, from, vec3_lerp(from->exit, best.entry, lesser(grazed, 1)), bend) ||
        !way_is_clear(rules, bend, &best)) {
        return false;
    }
    *corner = best;
    return true;
}

static bool wrap_corners(way_points *way, const taut_rules *rules)
{
    corner_array *wrapped = &way->waiting;
    const way_corner *all = way->corners.items;
    if (!ARRAY_RESERVE(*wrapped, (1 + MOST_WRAPS) * way->corners.count)) {
        return false;
    }
    wrapped->items[wrapped->count++] = all[0];
    for (size_t i = 1; i < way->corners.count; i++) {
        way_corner corner = all[i], slid = corner;
        bool moves =
            i + 1 < way->corners.count && !must_stay(rules, &all[i - 1], &all[i + 1], &slid);
        for (int k = 0; moves && k < MOST_WRAPS; k++) {
            way_corner *last = &wrapped->items[wrapped->count - 1];
            moves = draw_in(rules, last, &corner, &all[i + 1], last + 1);
            wrapped->count += moves;
            moves = moves && !way_is_clear(rules, last + 1, &all[i + 1]);
        }
        wrapped->items[wrapped->count++] = corner;
    }
    SWAP(corner_array, way->corners, *wrapped);
    return true;
}

bool way_pull_taut(way_points *way, const way_graph *graph, way_end start, way_end end,
                   const taut_rules *rules)
{
    way->corners.count = way->waiting.count = 0;
    if (!ARRAY_PUSH(way->corners,
                    (way_corner){start.point, start.point, NO_INDEX, start.area, 0}) ||
        !ARRAY_PUSH(way->waiting, (way_corner){end.point, end.point, NO_INDEX, end.area,
                                               (uint32_t)graph->corridor.count + 1}) ||
        !follow_corridor(way, graph, rules)) {
        return false;
    }
    for (int round = 0; round < SLIDING_ROUNDS; round++) {
        drop_and_slide(&way->corners, rules, true);
    }
    if (!wrap_corners(way, rules)) {
        return false;
    }
    for (size_t before = SIZE_MAX; way->corners.count < before;) {
        before = way->corners.count;
        drop_and_slide(&way->corners, rules, false);
    }
    return true;
}
