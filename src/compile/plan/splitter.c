// Choosing the linedef that divides a part of the plan. Evenly spaced candidates are scored on a
// sample of the segments, by the splits that they make, the segments that they use up and their
// balance. A round room has no linedef that divides it, and is halved along an axis.
#include "compile/plan/plan.h"

// A sampled point this near a line is on it. That is coarser than the real cut, because the sample
// is in floats.
#define SAMPLE_TOLERANCES 0.125F

enum {
    CANDIDATES = 32,
    SAMPLE_SIZE = 512,
    SMALL_NODE_SEGMENTS = 24,
    // More segments are halved if every candidate has fewer than one in so many on one side.
    LONGEST_CHAIN = 256,
    LOPSIDED = 64,
};

// A split adds a subsector, and each segment that the line uses up saves later lines. Balance only
// keeps the tree shallow, and counts by the square root of the sample's size.
#define SPLIT_COST 8.0F
#define USED_UP_GAIN 4.0F
#define IMBALANCE_COST 4.0F

// In floats, as offsets from the first point, so that four are tested at once.
typedef struct sample {
    plan_point origin;
    size_t count;
    float x[2][SAMPLE_SIZE], y[2][SAMPLE_SIZE];
} sample;

typedef struct tally {
    int front, back, split, on; // a segment that is split counts on both sides too
} tally;

static void take_sample(sample *taken, const segment *segments, size_t count)
{
    taken->origin = segments[0].ends[0];
    taken->count = count < SAMPLE_SIZE ? count : SAMPLE_SIZE;
    for (size_t i = 0; i < taken->count; i++) {
        const segment *part = &segments[count == taken->count ? i : i * count / taken->count];
        for (int end = 0; end < 2; end++) {
            taken->x[end][i] = (float)(part->ends[end].x - taken->origin.x);
            taken->y[end][i] = (float)(part->ends[end].y - taken->origin.y);
        }
    }
}

static tally count_sides(const sample *taken, clv_plane line, float margin)
{
    float x = (float)line.normal.x, y = (float)line.normal.y;
    float base = (float)plan_distance(line, taken->origin);
    int front = 0, back = 0, split = 0;
#pragma omp simd reduction(+ : front, back, split)
    for (size_t i = 0; i < taken->count; i++) {
        float from = x * taken->x[0][i] + y * taken->y[0][i] + base;
        float to = x * taken->x[1][i] + y * taken->y[1][i] + base;
        int in_front = (from > margin) | (to > margin), behind = (from < -margin) | (to < -margin);
        front += in_front;
        back += behind;
        split += in_front & behind;
    }
    return (tally){front, back, split, (int)taken->count - front - back + split};
}

// Through the corner that is nearest the middle of the segments' longer side. Unless that
// leaves an eighth of the sample on each side alone, `otherwise` is returned.
static plan_splitter halving_line(const sample *taken, const segment *segments, size_t count,
                                  float margin, plan_splitter otherwise)
{
    clv_box box = box_empty();
    for (size_t i = 0; i < count; i++) {
        box = box_with_point(box, plan_at(segments[i].ends[0], 0));
    }
    int axis = vec3_main_axis(box_half_size(box));
    double middle = vec3_along(box_centre(box), axis), nearest = HUGE_VAL;
    for (size_t i = 0; i < count; i++) {
        double place = vec3_along(plan_at(segments[i].ends[0], 0), axis);
        nearest = fabs(place - middle) < fabs(nearest - middle) ? place : nearest;
    }
    clv_plane line = {vec3_axis(axis), nearest};
    tally sides = count_sides(taken, line, margin);
    int fewer = (sides.front < sides.back ? sides.front : sides.back) - sides.split;
    return 8 * fewer >= (int)taken->count ? (plan_splitter){line, NO_INDEX} : otherwise;
}

plan_splitter plan_choose_splitter(const floor_plan *plan, const segment *segments, size_t count,
                                   double tolerance)
{
    sample taken;
    take_sample(&taken, segments, count);
    size_t candidates = count < CANDIDATES ? count : CANDIDATES;
    float best_cost = HUGE_VALF, margin = SAMPLE_TOLERANCES * (float)tolerance;
    plan_splitter best = {plan->lines.items[segments->line].plane, segments->line};
    int most_taken = 0; // from the rest, by any candidate
    for (size_t i = 0; i < candidates; i++) {
        uint32_t line = segments[count == candidates ? i : i * count / candidates].line;
        plan_splitter tried = {plan->lines.items[line].plane, line};
        tally sides = count_sides(&taken, tried.plane, margin);
        if (count <= SMALL_NODE_SEGMENTS && (sides.front == 0 || sides.back == 0)) {
            return tried; // it only trims the region, so it is as good now as later
        }
        int fewer = sides.front < sides.back ? sides.front : sides.back;
        most_taken = fewer > most_taken ? fewer : most_taken;
        float cost =
            SPLIT_COST * (float)sides.split - USED_UP_GAIN * (float)sides.on +
            IMBALANCE_COST * (float)abs(sides.front - sides.back) / sqrtf((float)taken.count);
        if (cost < best_cost) {
            best = tried;
            best_cost = cost;
        }
    }
    bool is_chain = count > LONGEST_CHAIN && LOPSIDED * most_taken < (int)taken.count;
    return is_chain ? halving_line(&taken, segments, count, margin, best) : best;
}
