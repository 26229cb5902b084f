// A few of the faces' planes are scored on a sample of the faces, and the lowest score wins.
#include "compile/hull/splitter.h"

#include "base/hash.h"

enum {
    MOST_CANDIDATES = 64,
    MOST_SAMPLES = 256,
};

// The costs are beside that of one face more on one side than on the other.
typedef struct split_rule {
    uint32_t candidates, samples;
    double split_cost;
    double coplanar_gain; // for a face that is used up
    double slant_cost;    // for each face, if the plane lies across no axis
} split_rule;

// A face that a game's level loses to a cut is drawn twice, and a slanted cut makes clusters that
// see far. Obstacles' faces are mostly buried, so there it matters more to use them up.
static const split_rule for_clusters = {MOST_CANDIDATES, MOST_SAMPLES, 20, 1, 0.4},
                        for_detail = {16, 64, 20, 1, 0}, for_obstacles = {16, 48, 3, 3, 0};

typedef struct sample {
    winding shape;
    clv_vec3 centre, half_size;
} sample;

static double score_plane(clv_plane plane, const sample *samples, size_t count, double sliver,
                          const split_rule *rule)
{
    double counts[4] = {0};
    clv_vec3 size = vec3_abs(plane.normal);
    bool is_axial = size.x == 1 || size.y == 1 || size.z == 1;
    for (const sample *at = samples; at < samples + count; at++) {
        double distance = plane_distance(plane, at->centre), reach = vec3_dot(size, at->half_size);
        plane_side side = side_of_range(distance - reach, distance + reach, sliver);
        if (side == SIDE_BOTH && !is_axial) {
            side = side_of_points(plane, at->shape.points, at->shape.count, sliver);
        }
        counts[side]++;
    }
    return rule->split_cost * counts[SIDE_BOTH] - rule->coplanar_gain * counts[SIDE_ON] +
           fabs(counts[SIDE_FRONT] - counts[SIDE_BACK]) +
           (is_axial ? 0 : rule->slant_cost * (double)count);
}

static bool is_among(clv_plane plane, const clv_plane *tried, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        if (tried[i].offset == plane.offset && vec3_equal(tried[i].normal, plane.normal)) {
            return true;
        }
    }
    return false;
}

size_t hull_choose_face(const hull_faces *faces, const hull_rules *rules, uint64_t *random)
{
    const hull_face *all = faces->all.items;
    size_t count = faces->all.count, structural = 0;
    while (structural < count && !all[structural].is_detail) {
        structural++;
    }
    size_t eligible = structural > 0 ? structural : count;
    if (eligible <= 1) {
        return eligible == 0 ? NO_INDEX : 0;
    }
    const split_rule *rule = !rules->number_leaf ? &for_obstacles
                             : structural > 0    ? &for_clusters
                                                 : &for_detail;
    sample samples[MOST_SAMPLES];
    size_t sampled = 0;
    for (size_t i = 0, step = count / rule->samples + 1; i < count; i += step) {
        winding corners = points_in_range(&faces->points, all[i].corners);
        clv_box box = box_of_points(corners.points, corners.count);
        samples[sampled++] = (sample){corners, box_centre(box), box_half_size(box)};
    }
    clv_plane tried[MOST_CANDIDATES];
    size_t best = 0, tried_count = 0;
    double least = HUGE_VAL;
    for (size_t i = 0; i < eligible && i < rule->candidates; i++) {
        size_t index = eligible <= rule->candidates ? i : random_below(random, (uint32_t)eligible);
        clv_plane plane = rules->planes[all[index].plane];
        if (!is_among(plane, tried, tried_count)) {
            tried[tried_count++] = plane;
            double score = score_plane(plane, samples, sampled,
                                       HULL_SLIVER_TOLERANCES * rules->tolerance, rule);
            best = score < least ? index : best;
            least = lesser(least, score);
        }
    }
    return best;
}
