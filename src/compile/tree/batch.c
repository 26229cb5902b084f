// Classifying fragments against a plane with SIMD. Corners are stored as a structure of arrays.
#include "compile/tree/batch.h"

#include "base/lanes.h"

// The three counts share one integer, so that the lanes are summed once.
enum {
    COUNT_BITS = 10,
    COUNT_MASK = (1 << COUNT_BITS) - 1,
};
_Static_assert((int)BATCH_CAPACITY <= (int)COUNT_MASK, "a count must fit its bits");

static void fill_lane(batch *loaded, uint32_t slot, const draft_fragment *part)
{
    batch_group *group = &loaded->groups[slot / BATCH_LANES];
    for (uint32_t k = 0; k < BATCH_CORNERS; k++) {
        clv_vec3 corner = part->points[k < part->point_count ? k : 0];
        clv_vec3 local = vec3_scale(vec3_sub(corner, loaded->origin), loaded->scale);
        group->corners[k][0][slot % BATCH_LANES] = (float)local.x;
        group->corners[k][1][slot % BATCH_LANES] = (float)local.y;
        group->corners[k][2][slot % BATCH_LANES] = (float)local.z;
    }
}

void batch_fill(batch *loaded, fragment_set fragments, double tolerance)
{
    // In units of the tolerance, no scene is too large or too small for floats.
    loaded->origin = fragments.items[0].points[0];
    loaded->tolerance = tolerance;
    loaded->scale = 1 / tolerance;
    loaded->count = (uint32_t)fragments.count;
    loaded->large_count = loaded->group_count = 0;
    loaded->has_quads = false;
    uint32_t slot = 0;
    for (const draft_fragment *part = fragments.items; part < fragments.items + fragments.count;
         part++) {
        if (part->point_count > BATCH_CORNERS) {
            loaded->large[loaded->large_count++] = part;
            continue;
        }
        if (slot % BATCH_LANES == 0) {
            // All bits set is a NaN, so a lane that stays unused is on neither side.
            memset(&loaded->groups[loaded->group_count++], 0xff, sizeof(batch_group));
        }
        loaded->has_quads |= part->point_count == 4;
        fill_lane(loaded, slot++, part);
    }
}

static inline __attribute__((always_inline)) int32_t count_lanes(const batch *loaded,
                                                                 const float plane[4])
{
    float x = plane[0], y = plane[1], z = plane[2], high = plane[3] + 1, low = plane[3] - 1;
    int corner_count = loaded->has_quads ? 4 : 3;
    int_lanes sums = {0};
    for (uint32_t i = 0; i < loaded->group_count; i++) {
        const float_lanes *corner = (const float_lanes *)loaded->groups[i].corners;
        int_lanes front = {0}, back = {0};
        for (int k = 0; k < corner_count; k++, corner += 3) {
            float_lanes along = corner[0] * x + corner[1] * y + corner[2] * z;
            front |= along > high;
            back |= along < low;
        }
        sums += (front & 1) + (back & 1 << COUNT_BITS) + (front & back & 1 << 2 * COUNT_BITS);
    }
    int32_t sum = 0;
    for (int lane = 0; lane < BATCH_LANES; lane++) {
        sum += sums[lane];
    }
    return sum;
}

#ifdef __x86_64__
__attribute__((target("avx2"))) static int32_t count_lanes_avx2(const batch *loaded,
                                                                const float plane[4])
{
    return count_lanes(loaded, plane);
}
#endif

static int32_t count_lanes_fastest(const batch *loaded, const float plane[4])
{
#ifdef __x86_64__
    if (__builtin_cpu_supports("avx2")) {
        return count_lanes_avx2(loaded, plane);
    }
#endif
    return count_lanes(loaded, plane);
}

side_counts batch_count_sides(const batch *loaded, clv_plane plane)
{
    float local[4] = {[3] = (float)(-plane_distance(plane, loaded->origin) * loaded->scale)};
    vec3_to_floats(plane.normal, local);
    uint32_t packed = (uint32_t)count_lanes_fastest(loaded, local);
    uint32_t split = packed >> 2 * COUNT_BITS;
    side_counts counts = {.front = (packed & COUNT_MASK) - split,
                          .back = (packed >> COUNT_BITS & COUNT_MASK) - split,
                          .split = split};
    for (uint32_t i = 0; i < loaded->large_count; i++) {
        const draft_fragment *part = loaded->large[i];
        plane_side side = side_of_points(plane, part->points, part->point_count, loaded->tolerance);
        counts.front += side == SIDE_FRONT;
        counts.back += side == SIDE_BACK;
        counts.split += side == SIDE_BOTH;
    }
    counts.on = loaded->count - counts.front - counts.back - counts.split;
    return counts;
}
