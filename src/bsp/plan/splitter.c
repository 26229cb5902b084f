// Choosing the line that divides a part of the plan.
#include "bsp/plan/plan.h"

enum {
    CANDIDATES = 32,
    SAMPLE_SIZE = 512,
    SMALL_NODE_SEGMENTS = 24,
};

// A cut makes a cell, and each segment that the line uses up saves later lines. Balance only keeps
// the tree shallow, and counts by the square root of the sample's size.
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

const segment *plan_choose_splitter(const floor_plan *plan, const segment *segments, size_t count,
                                    double tolerance)
{
    sample taken;
    take_sample(&taken, segments, count);
    size_t candidates = count < CANDIDATES ? count : CANDIDATES;
    const segment *best = segments;
    float best_cost = HUGE_VALF;
    for (size_t i = 0; i < candidates; i++) {
        const segment *tried = &segments[count == candidates ? i : i * count / candidates];
        tally sides =
            count_sides(&taken, plan->lines.items[tried->line].plane, (float)tolerance / 8);
        if (count <= SMALL_NODE_SEGMENTS && (sides.front == 0 || sides.back == 0)) {
            return tried; // it only trims the region, so it is as good now as later
        }
        float cost =
            SPLIT_COST * (float)sides.split - USED_UP_GAIN * (float)sides.on +
            IMBALANCE_COST * (float)abs(sides.front - sides.back) / sqrtf((float)taken.count);
        if (cost < best_cost) {
            best = tried;
            best_cost = cost;
        }
    }
    return best;
}
