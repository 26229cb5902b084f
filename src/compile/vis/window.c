// A portal's eight directions are those of its own sides, so that the whole of it is a window, and
// then those that halve the widest angles between them.
#include "compile/vis/window.h"

// Of two sides that are nearer in direction than about 5 degrees, only the longer is taken. Their
// corner could not be found in floats.
#define SAME_DIRECTION_COSINE 0.996

// A portal is shrunk by at most this share of its width.
#define MOST_SHRINKING 0.25

typedef struct direction_ring {
    clv_vec3 all[WINDOW_SIDES];
    int count;
    clv_vec3 normal;
} direction_ring;

// It rises from 0 to 4 with the angle round the normal. The C libraries' atan2 round differently.
static double turn_between(const direction_ring *ring, clv_vec3 from, clv_vec3 to)
{
    double cosine = vec3_dot(from, to);
    return vec3_dot(vec3_cross(from, to), ring->normal) >= 0 ? 1 - cosine : 3 + cosine;
}

static void insert(direction_ring *ring, clv_vec3 direction)
{
    int at = ring->count++;
    for (; at > 1 && turn_between(ring, ring->all[0], ring->all[at - 1]) >
                         turn_between(ring, ring->all[0], direction);
         at--) {
        ring->all[at] = ring->all[at - 1];
    }
    ring->all[at] = direction;
}

static bool insert_longest_side(direction_ring *ring, winding shape)
{
    clv_vec3 longest = {0, 0, 0};
    for (size_t i = 0; i < shape.count; i++) {
        clv_vec3 out = vec3_cross(
            vec3_sub(shape.points[ring_next(i, shape.count)], shape.points[i]), ring->normal);
        double length = vec3_length(out);
        bool is_better = length > vec3_length(longest) && length > SIGHT_ROUNDING;
        for (int k = 0; is_better && k < ring->count; k++) {
            is_better = vec3_dot(out, ring->all[k]) < SAME_DIRECTION_COSINE * length;
        }
        longest = is_better ? out : longest;
    }
    if (!vec3_is_zero(longest)) {
        insert(ring, vec3_normalize(longest));
    }
    return !vec3_is_zero(longest);
}

static void halve_widest_angle(direction_ring *ring)
{
    clv_vec3 middle = vec3_scale(ring->all[0], -1);
    double widest = 0;
    for (int i = 0; ring->count > 1 && i < ring->count; i++) {
        clv_vec3 from = ring->all[i], to = ring->all[(i + 1) % ring->count];
        if (turn_between(ring, from, to) > widest) {
            widest = turn_between(ring, from, to);
            middle = vec3_normalize(vec3_cross(vec3_sub(to, from), ring->normal));
        }
    }
    insert(ring, middle);
}

static direction_ring choose_directions(winding shape, clv_vec3 normal)
{
    direction_ring ring = {.normal = normal};
    // Two are kept back, so that no angle is left near a half turn.
    while (ring.count < WINDOW_SIDES - 2 && insert_longest_side(&ring, shape)) {
    }
    if (ring.count == 0) {
        insert(&ring, vec3_normalize(vec3_perpendicular(normal)));
    }
    while (ring.count < WINDOW_SIDES) {
        halve_widest_angle(&ring);
    }
    return ring;
}

static void store_lane(float rows[3][WINDOW_SIDES], int lane, clv_vec3 vector)
{
    rows[0][lane] = (float)vector.x;
    rows[1][lane] = (float)vector.y;
    rows[2][lane] = (float)vector.z;
}

// The corners of the frame's whole window, less those that its sides of no length repeat.
static float_polygon distinct_corners(const portal_frame *frame)
{
    float_polygon whole;
    window_corners(frame, frame->whole, &whole);
    float_polygon found = {0};
    for (int i = 0; i < WINDOW_SIDES; i++) {
        float gap = 0;
        for (int axis = 0; axis < 3; axis++) {
            const float *row = whole.corners[axis];
            gap = float_max(gap, fabsf(row[i] - row[(i + 1) % WINDOW_SIDES]));
            found.corners[axis][found.count] = row[i];
        }
        found.count += gap > SIGHT_ROUNDING;
    }
    found.count += found.count == 0;
    return found;
}

static void shrink(portal_frame *frame, float margin)
{
    float_polygon halves[2] = {frame->shape};
    int at = 0;
    for (int i = 0; i < WINDOW_SIDES; i++, at = !at) {
        float heights[OUTLINE_CORNERS];
        float reach = float_max(frame->whole.reach[i] - margin, 0);
        for (uint32_t k = 0; k < halves[at].count; k++) {
            heights[k] = -reach;
            for (int axis = 0; axis < 3; axis++) {
                heights[k] +=
                    frame->outward[axis][i] * (halves[at].corners[axis][k] - frame->centre[axis]);
            }
        }
        outline_clip(&halves[at], heights, &halves[!at]);
    }
    if (halves[at].count > 0) {
        frame->whole = window_round(frame, &halves[at]);
        frame->shape = distinct_corners(frame);
    }
}

portal_frame frame_of_portal(winding corners, size_t first_count, clv_vec3 normal)
{
    winding shape = {corners.points, first_count};
    bool runs_back = vec3_dot(polygon_area_vector(shape), normal) < 0;
    direction_ring ring = choose_directions(shape, vec3_scale(normal, runs_back ? -1 : 1));
    clv_vec3 centre = polygon_centre(shape);
    portal_frame frame = {0};
    vec3_to_floats(normal, frame.normal);
    vec3_to_floats(centre, frame.centre);
    for (int i = 0; i < WINDOW_SIDES; i++) {
        clv_vec3 own = ring.all[i], next = ring.all[(i + 1) % WINDOW_SIDES];
        double sine = vec3_dot(vec3_cross(own, next), normal), reach = 0;
        for (size_t k = 0; k < corners.count; k++) {
            reach = greater(reach, vec3_dot(vec3_sub(corners.points[k], centre), own));
        }
        store_lane(frame.outward, i, own);
        store_lane(frame.by_own, i, vec3_scale(vec3_cross(next, normal), 1 / sine));
        store_lane(frame.by_next, i, vec3_scale(vec3_cross(normal, own), 1 / sine));
        frame.whole.reach[i] = (float)reach;
    }
    frame.shape = distinct_corners(&frame);
    shrink(&frame, (float)lesser(SIGHT_MARGIN, MOST_SHRINKING * polygon_width(shape)));
    return frame;
}
