// The swept-capsule test against a convex polygon, by conservative advancement.
//
// The gap between two convex shapes is a convex function of how far one has moved along a line. So
// Newton's method, started at 0, closes on the first moment with a given gap and never passes it.
#include "geometry/contact.h"

// The method doubles its digits at each step, except on a path that just grazes the gap, where it
// gains two bits.
enum {
    MOST_STEPS = 64
};

// How near to the wanted gap is near enough.
#define SETTLED_TOLERANCES 1e-4

// The shortest offset from the second segment to the first.
static clv_vec3 between_segments(clv_vec3 start, clv_vec3 run, clv_vec3 other_start,
                                 clv_vec3 other_run)
{
    clv_vec3 apart = vec3_sub(start, other_start), across = vec3_cross(run, other_run);
    double length = vec3_dot(run, run), other_length = vec3_dot(other_run, other_run);
    double skew = vec3_dot(across, across);
    double along =
        skew > 0 ? clamp(vec3_dot(vec3_cross(other_run, apart), across) / skew, 0, 1) : 0;
    double other_along =
        other_length > 0
            ? clamp(vec3_dot(vec3_add_scaled(apart, run, along), other_run) / other_length, 0, 1)
            : 0;
    apart = vec3_add_scaled(apart, other_run, -other_along);
    return vec3_add_scaled(apart, run,
                           length > 0 ? clamp(-vec3_dot(apart, run) / length, 0, 1) : 0);
}

static void keep_shorter(clv_vec3 *best, clv_vec3 other)
{
    *best = vec3_dot(other, other) < vec3_dot(*best, *best) ? other : *best;
}

// The shortest offset from the polygon to the capsule's axis, which is zero if they cross.
static clv_vec3 offset_at(const moving_box *box, winding face, clv_plane plane, double fraction)
{
    clv_vec3 centre = vec3_lerp(box->start, box->end, fraction);
    const clv_vec3 ends[] = {vec3_sub(centre, box->half_axis), vec3_add(centre, box->half_axis)};
    if (segment_meets_polygon(ends[0], ends[1], face, plane, 0, &NO_CONTACT)) {
        return (clv_vec3){0, 0, 0};
    }
    clv_vec3 best = {HUGE_VAL, 0, 0};
    for (size_t i = 0; i < COUNT_OF(ends); i++) {
        clv_vec3 height = vec3_scale(plane.normal, plane_distance(plane, ends[i]));
        if (polygon_contains(face, plane.normal, vec3_sub(ends[i], height), 0)) {
            keep_shorter(&best, height);
        }
    }
    for (size_t i = 0; i < face.count; i++) {
        keep_shorter(&best, between_segments(
                                ends[0], vec3_scale(box->half_axis, 2), face.points[i],
                                vec3_sub(face.points[ring_next(i, face.count)], face.points[i])));
    }
    return best;
}

typedef struct nearing {
    double fraction, gap;
    double rate; // by how much the whole move would narrow the gap
    clv_vec3 normal;
} nearing;

// Goes on until the gap is the wanted one, stops narrowing, or the move ends.
static nearing advance(const moving_box *box, winding face, clv_plane plane, double wanted,
                       double tolerance)
{
    nearing at = {.fraction = 0};
    for (int step = 0;; step++) {
        clv_vec3 offset = offset_at(box, face, plane, at.fraction);
        at.gap = vec3_length(offset) - box->radius;
        at.normal = vec3_normalize(offset);
        at.rate = vec3_dot(at.normal, vec3_sub(box->start, box->end));
        if (at.gap <= wanted + SETTLED_TOLERANCES * tolerance ||
            at.rate <= DRIFT_TOLERANCES * tolerance || at.fraction == 1 || step == MOST_STEPS) {
            return at;
        }
        at.fraction = lesser(at.fraction + (at.gap - wanted) / at.rate, 1);
    }
}

bool capsule_meets_polygon(const moving_box *box, winding face, clv_plane plane, double tolerance,
                           contact *first)
{
    double touching = -TOUCHING_TOLERANCES * tolerance;
    nearing deepest = advance(box, face, plane, touching, tolerance);
    contact met = {.fraction = -1};
    if (deepest.fraction > 0 || deepest.gap >= touching) {
        if (deepest.rate <= DRIFT_TOLERANCES * tolerance ||
            deepest.gap >= GRAZING_TOLERANCES * tolerance) {
            return false;
        }
        nearing stop = advance(box, face, plane, tolerance, tolerance);
        met = (contact){stop.fraction, stop.normal};
    }
    bool is_earlier = met.fraction < first->fraction;
    *first = is_earlier ? met : *first;
    return is_earlier;
}
