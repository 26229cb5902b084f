// There are two kinds of candidate. The pieces' own lines are scored eight at a time, one in each
// SIMD lane. In a large set, every cut along an axis at a whole number is scored too, all in one
// sweep, which finds the gaps between rooms and keeps the tree shallow.
#include "compile/segs/splitter.h"

// A cut costs the segs that it adds, less the lines that it uses up.
enum {
    SEG_COST = 16,
    // Where either line is slanted, a split point is seldom on whole numbers. Rounding it takes the
    // seg off its line, and a slime trail can show in the gap.
    SLANT_COST = 12,
    STUB_COST = 64, // a split near an end leaves a seg that rounding turns or takes away
    KEEP_WHOLE_COST = 4096,
    ONE_SIDED_GAIN = 2,
    TWO_SIDED_GAIN = 6,
};

// Balance only keeps the tree shallow, and counts by the square root of the set's size.
#define IMBALANCE_COST 2.0F
#define FREE_CUT_COST 16.0F // of one that uses no line up

enum {
    LANES = 8,
    FEWEST_PIECES_TO_SWEEP = 128,
    SWEEP_STEPS_PER_PIECE = 128, // a set that is spread more thinly is not swept
};

// In floats a point this near a line is on it, which allows for rounding at the farthest reach.
#define SCORING_MARGIN 0.03F
#define STUB_LENGTH 1.0F

typedef float float_lanes __attribute__((vector_size(LANES * sizeof(float))));
typedef int32_t int_lanes __attribute__((vector_size(LANES * sizeof(int32_t))));
typedef uint32_t sum_lanes __attribute__((vector_size(LANES * sizeof(uint32_t))));

// A piece that is split counts on both sides.
typedef struct trial {
    float_lanes x, y, offset;
    int_lanes front, back, splits;
    sum_lanes cost, gain;
} trial;

// What changes when a cut along an axis reaches this whole number.
typedef struct sweep_step {
    int32_t entered, left, gain;
    uint32_t cost;
} sweep_step;

typedef struct ranking {
    scored_cut *cuts;
    size_t count, wanted;
    float imbalance_cost;
} ranking;

static bool is_slanted(plan_point direction)
{
    return direction.x != 0 && direction.y != 0;
}

static int32_t split_cost_of(const sided_line *line, int32_t sides)
{
    int32_t each = SEG_COST + (is_slanted(plan_sub(line->ends[1], line->ends[0])) ? SLANT_COST : 0);
    return sides * each + (line->care == CARE_KEEP_WHOLE ? KEEP_WHOLE_COST : 0);
}

piece piece_of_line(const sided_lines *lines, uint32_t line)
{
    const sided_line *whole = &lines->items[line];
    bool has_right = whole->regions[0] != NO_INDEX, has_left = whole->regions[1] != NO_INDEX;
    piece made = {.side = 2 * line + !has_right, .sides = has_right + has_left};
    piece_move_end(&made, 0, whole->ends[!has_right]);
    piece_move_end(&made, 1, whole->ends[has_right]);
    made.split_cost = split_cost_of(whole, made.sides);
    made.gain = made.sides == 2 ? TWO_SIDED_GAIN : made.sides * ONE_SIDED_GAIN;
    return made;
}

piece piece_spent(const sided_lines *lines, piece whole, bool is_reversed)
{
    piece made = {.side = whole.side ^ is_reversed,
                  .sides = 1,
                  .split_cost = split_cost_of(&lines->items[whole.side / 2], 1)};
    piece_move_end(&made, 0, whole.ends[is_reversed]);
    piece_move_end(&made, 1, whole.ends[!is_reversed]);
    return made;
}

static inline __attribute__((always_inline)) void score_lanes(trial *tried, const piece *pieces,
                                                              size_t count)
{
    float_lanes x = tried->x, y = tried->y, offset = tried->offset;
    int_lanes front = {0}, back = {0}, splits = {0};
    sum_lanes cost = {0}, gain = {0};
    for (const piece *part = pieces; part < pieces + count; part++) {
        float_lanes from = x * part->x[0] + y * part->y[0] - offset;
        float_lanes to = x * part->x[1] + y * part->y[1] - offset;
        int_lanes in_front = (from > SCORING_MARGIN) | (to > SCORING_MARGIN);
        int_lanes behind = (from < -SCORING_MARGIN) | (to < -SCORING_MARGIN);
        int_lanes is_split = in_front & behind;
        int_lanes is_stub = (from * from < STUB_LENGTH) | (to * to < STUB_LENGTH);
        front += in_front & part->sides;
        back += behind & part->sides;
        splits -= is_split;
        cost += (sum_lanes)(is_split & (part->split_cost + (is_stub & STUB_COST)));
        gain += (sum_lanes)(~(in_front | behind) & part->gain);
    }
    *tried = (trial){x, y, offset, front, back, splits, cost, gain};
}

#ifdef __x86_64__
__attribute__((target("avx2"))) static void score_lanes_avx2(trial *tried, const piece *pieces,
                                                             size_t count)
{
    score_lanes(tried, pieces, count);
}
#endif

static void score_lanes_fastest(trial *tried, const piece *pieces, size_t count)
{
#ifdef __x86_64__
    if (__builtin_cpu_supports("avx2")) {
        score_lanes_avx2(tried, pieces, count);
        return;
    }
#endif
    score_lanes(tried, pieces, count);
}

static bool are_one_line(cut_line a, cut_line b)
{
    plan_point apart = plan_sub(b.origin, a.origin);
    return a.direction.x * b.direction.y == a.direction.y * b.direction.x &&
           a.direction.x * apart.y == a.direction.y * apart.x;
}

static float cost_of(const ranking *best, float cost, int32_t front, int32_t back)
{
    return cost + best->imbalance_cost * (float)abs(front - back);
}

static bool would_rank(const ranking *best, float cost)
{
    return best->count < best->wanted || cost < best->cuts[best->count - 1].cost;
}

static void rank(ranking *best, scored_cut cut)
{
    size_t at = 0;
    while (at < best->count && !are_one_line(best->cuts[at].line, cut.line)) {
        at++;
    }
    if (at < best->count && best->cuts[at].cost <= cut.cost) {
        return;
    }
    at -= at == best->wanted;
    best->count += at == best->count;
    for (; at > 0 && best->cuts[at - 1].cost > cut.cost; at--) {
        best->cuts[at] = best->cuts[at - 1];
    }
    best->cuts[at] = cut;
}

bool cut_divides(cut_line cut, piece *pieces, size_t count)
{
    clv_plane line = cut_plane(cut);
    bool has_company = false;
    for (const piece *part = pieces; part < pieces + count; part++) {
        double from = plan_distance(line, part->ends[0]), to = plan_distance(line, part->ends[1]);
        plane_side side = side_of_range(lesser(from, to), greater(from, to), SEG_TREE_MARGIN);
        if (part->sides == 0 || side == SIDE_FRONT) {
            continue;
        }
        plan_point along = plan_sub(part->ends[1], part->ends[0]);
        if (side != SIDE_ON || part->sides == 2 ||
            along.x * cut.direction.x + along.y * cut.direction.y <= 0) {
            return true;
        }
        has_company |= part->gain > 0;
    }
    for (piece *part = pieces; has_company && part < pieces + count; part++) {
        if (plan_distance(line, part->ends[0]) <= SEG_TREE_MARGIN &&
            plan_distance(line, part->ends[1]) <= SEG_TREE_MARGIN) {
            part->gain = 0;
        }
    }
    return false;
}

// Scores the lines of up to eight of the pieces.
static void try_lines(const sided_lines *lines, piece *pieces, size_t count, const uint32_t *chosen,
                      size_t lanes, ranking *best)
{
    trial tried = {0};
    cut_line cuts[LANES];
    for (size_t k = 0; k < lanes; k++) {
        cuts[k] = cut_along(lines, pieces[chosen[k]].side);
        clv_plane line = cut_plane(cuts[k]);
        tried.x[k] = (float)line.normal.x;
        tried.y[k] = (float)line.normal.y;
        tried.offset[k] = (float)line.offset;
    }
    score_lanes_fastest(&tried, pieces, count);
    for (size_t k = 0; k < lanes; k++) {
        piece *own = &pieces[chosen[k]];
        if (own->sides == 1 && tried.back[k] == 0 &&
            (own->gain == 0 || !cut_divides(cuts[k], pieces, count))) {
            own->gain = 0;
            continue;
        }
        int32_t slant = is_slanted(cuts[k].direction) ? SLANT_COST * tried.splits[k] : 0;
        float cost = cost_of(best, (float)tried.cost[k] + (float)slant - (float)tried.gain[k],
                             tried.front[k], tried.back[k]);
        if (would_rank(best, cost)) {
            rank(best, (scored_cut){cuts[k], cost});
        }
    }
}

// Tries evenly spaced candidates, and goes on to the rest only while none divides the set.
static bool try_some_lines(cut_chooser *chooser, piece *pieces, size_t count, ranking *best)
{
    if (!ARRAY_RESERVE(chooser->open, count)) {
        return false;
    }
    uint32_t *open = chooser->open.items;
    size_t open_count;
    do {
        open_count = 0;
        for (uint32_t i = 0; i < count; i++) {
            open[open_count] = i;
            open_count += pieces[i].gain > 0;
        }
        size_t tried = open_count < chooser->candidates ? open_count : chooser->candidates;
        for (size_t i = 0; tried < open_count && i < tried; i++) {
            open[i] = open[i * open_count / tried];
        }
        for (size_t i = 0; i < tried; i += LANES) {
            try_lines(chooser->lines, pieces, count, open + i,
                      tried - i < LANES ? tried - i : LANES, best);
        }
        open_count -= tried;
    } while (best->count == 0 && open_count > 0);
    return true;
}

// The whole numbers just outside a piece, along one axis, counted from `start`.
static void span_of_piece(const piece *part, int axis, double start, int32_t span[2])
{
    double from = axis ? part->ends[0].y : part->ends[0].x;
    double to = axis ? part->ends[1].y : part->ends[1].x;
    span[0] = (int32_t)(lesser(from, to) - start + SEG_TREE_MARGIN);
    span[1] = (int32_t)(greater(from, to) - start + (1 - SEG_TREE_MARGIN));
}

static bool try_axis(cut_chooser *chooser, const piece *pieces, size_t count, int axis,
                     ranking *best)
{
    float least = HUGE_VALF, most = -HUGE_VALF;
    int32_t total = 0;
    for (const piece *part = pieces; part < pieces + count; part++) {
        const float *ends = axis ? part->y : part->x;
        float low = ends[0] < ends[1] ? ends[0] : ends[1];
        float high = ends[0] > ends[1] ? ends[0] : ends[1];
        least = low < least ? low : least;
        most = high > most ? high : most;
        total += part->sides;
    }
    double start = floorf(least) - 1;
    size_t length = (size_t)(most - start) + 3;
    if (length > SWEEP_STEPS_PER_PIECE * count) {
        return true;
    }
    if (!ARRAY_RESERVE(chooser->steps, length)) {
        return false;
    }
    sweep_step *steps = memset(chooser->steps.items, 0, length * sizeof *steps);
    for (const piece *part = pieces; part < pieces + count; part++) {
        int32_t span[2];
        span_of_piece(part, axis, start, span);
        steps[span[0] + 1].entered += part->sides;
        steps[span[1]].left += part->sides;
        if (span[0] == span[1]) {
            steps[span[0]].gain += part->gain;
        } else {
            steps[span[0] + 1].cost += (uint32_t)part->split_cost;
            steps[span[1]].cost -= (uint32_t)part->split_cost;
        }
    }
    // The cut need use no piece up, so it must leave each side well short of the whole.
    int32_t above = total, below = 0, most_on_a_side = total - total / 8 - 1;
    uint32_t split_cost = 0;
    for (size_t at = 0; at < length && below <= most_on_a_side; at++) {
        sweep_step step = steps[at];
        if ((step.entered | step.left) == 0 && step.cost == 0) {
            continue;
        }
        above -= step.left;
        below += step.entered;
        split_cost += step.cost;
        float cost = cost_of(best, (float)split_cost - (float)step.gain, above, below) +
                     (step.gain > 0 ? 0 : FREE_CUT_COST);
        if (would_rank(best, cost) && above > 0 && below > 0 && above <= most_on_a_side &&
            below <= most_on_a_side) {
            double place = start + (double)at;
            rank(best, (scored_cut){axis ? (cut_line){{round(pieces->ends[0].x), place}, {1, 0}}
                                         : (cut_line){{place, round(pieces->ends[0].y)}, {0, 1}},
                                    cost});
        }
    }
    return true;
}

bool choose_cuts(cut_chooser *chooser, piece *pieces, size_t piece_count, scored_cut *cuts,
                 size_t *count)
{
    ranking best = {cuts, 0, *count, IMBALANCE_COST / sqrtf((float)piece_count)};
    bool done = (piece_count < FEWEST_PIECES_TO_SWEEP ||
                 (try_axis(chooser, pieces, piece_count, 0, &best) &&
                  try_axis(chooser, pieces, piece_count, 1, &best))) &&
                try_some_lines(chooser, pieces, piece_count, &best);
    *count = best.count;
    return done;
}

void cut_chooser_free(cut_chooser *chooser)
{
    ARRAY_FREE(chooser->open);
    ARRAY_FREE(chooser->steps);
}
