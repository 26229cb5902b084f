// Portal flow in 2D, after Teller's anti-penumbra and Quake's vis.
//
// A line of sight from one region to another leaves the first through a portal, its source. The
// lines through a source that reach a later portal are a beam, held as the part of the source and
// the part of that portal which they pass through. The two lines that cross between those parts
// bound what the beam can reach in the next cell.
//
// Following every chain of portals takes exponential time in open ground. So a portal has one beam
// for each source, which grows to hold all that arrive, and is followed again when it has grown.
// That can only add lines of sight.
//
// Sight is mutual, so only the lines that do not run downwards in y are followed. A beam with no
// width, which grazes corners on both sides, is dropped.
#include "compile/segs/sight.h"

#include "base/union_find.h"

// The steps that may be taken, and how many times that at the best effort.
#define BUDGET_BASE_STEPS 20000000U
#define BUDGET_STEPS_PER_LINE 2000U
#define BEST_EFFORT_BUDGETS 100U

// A beam loses this much on each side at each step, which is far more than rounding could add.
#define LEAST_WIDTH 1e-7

// Part of a segment, from 0 at its left end to 1 at its right.
typedef struct interval {
    double low, high;
} interval;

typedef struct beam {
    interval source, pass;
    uint32_t stamp; // it is valid if this is the flow's
    bool is_queued;
} beam;

typedef struct flow {
    const portal_graph *graph;
    beam *beams;     // one for each portal
    uint32_t *queue; // a ring
    uint32_t *candidates;
    size_t queue_size, head, tail;
    uint32_t stamp, region;
    plan_point left, across; // of the source
    interval whole;          // 0 to 1; given as constants, the compiler would branch on them
    uint64_t *seen;
    size_t steps;
} flow;

// The points p on the right of a directed line, where x p.x + y p.y + offset is positive.
typedef struct half_plane {
    double x, y, offset;
} half_plane;

static inline half_plane right_of(plan_point start, plan_point direction)
{
    return (half_plane){direction.y, -direction.x, direction.x * start.y - direction.y * start.x};
}

static inline double value_at(half_plane side, plan_point point)
{
    return side.x * point.x + side.y * point.y + side.offset;
}

// A half-plane's values at the two ends of a segment.
static inline interval values_at(half_plane side, plan_point start, plan_point across)
{
    double base = value_at(side, start);
    return (interval){base, base + side.x * across.x + side.y * across.y};
}

// Moves the edge outwards by about this distance.
static inline half_plane widened(half_plane side, double distance)
{
    side.offset += distance * (fabs(side.x) + fabs(side.y));
    return side;
}

// Keeps what is inside, which may be nothing. It has no branch to mispredict: an end that is inside
// gives a bound beyond that end.
static inline interval clipped(interval part, interval values)
{
    double scale = 1 / (fabs(values.low - values.high) + 1e-100);
    return (interval){greater(part.low, -values.low * scale),
                      lesser(part.high, 1 + values.high * scale)};
}

// What is on the right of the line through two points, or `otherwise` if they are all but one.
static inline half_plane right_of_points(plan_point from, plan_point to, double sign,
                                         half_plane otherwise)
{
    plan_point direction = {sign * (to.x - from.x), sign * (to.y - from.y)};
    return fabs(direction.x) + fabs(direction.y) > 1e-4 ? right_of(from, direction) : otherwise;
}

// Whether a portal's beam has these lines already.
static inline bool holds(const flow *work, uint32_t through, interval source, interval pass)
{
    const beam *held = &work->beams[through];
    return held->stamp == work->stamp &&
           lesser(lesser(source.low - held->source.low, held->source.high - source.high),
                  lesser(pass.low - held->pass.low, held->pass.high - pass.high)) >= 0;
}

static inline void send_beam(flow *work, uint32_t through, interval source, interval pass)
{
    beam *held = &work->beams[through];
    if (held->stamp != work->stamp) {
        uint32_t region = work->graph->portals.items[through].region;
        if (region != NO_INDEX) {
            work->seen[region / 64] |= (uint64_t)1 << region % 64;
        }
        *held = (beam){source, pass, work->stamp, false};
    } else if (!holds(work, through, source, pass)) {
        held->source = (interval){lesser(source.low, held->source.low),
                                  greater(source.high, held->source.high)};
        held->pass =
            (interval){lesser(pass.low, held->pass.low), greater(pass.high, held->pass.high)};
    } else {
        return;
    }
    if (!held->is_queued) {
        held->is_queued = true;
        work->queue[work->tail++ & (work->queue_size - 1)] = through;
    }
}

// The part of the source that sees a part of the next portal through the pass; it may be empty.
// The first pass is the source itself, which can then lie along a bound.
static inline interval source_seeing(const flow *work, interval source, plan_point pass_left,
                                     plan_point pass_right, const seg_portal *next, interval part)
{
    half_plane behind = right_of(next->left, next->across);
    half_plane left_bound = widened(
        right_of_points(pass_left, point_along(next->left, next->across, part.high), 1, behind),
        LEAST_WIDTH);
    half_plane right_bound = widened(
        right_of_points(pass_right, point_along(next->left, next->across, part.low), -1, behind),
        LEAST_WIDTH);
    source = clipped(source, values_at(behind, work->left, work->across));
    source = clipped(source, values_at(left_bound, work->left, work->across));
    return clipped(source, values_at(right_bound, work->left, work->across));
}

// Lists the portals of the cell beyond the pass that may lie between the bounds, with no branch to
// mispredict. What is seen by way of the source's own region is seen through its other exits.
static inline size_t find_candidates(flow *work, const seg_portal *pass, half_plane left_bound,
                                     half_plane right_bound, double lowest)
{
    const uint32_t *range = &work->graph->first_portals.items[pass->to];
    const seg_portal *portals = work->graph->portals.items;
    uint32_t *candidates = work->candidates, way_back = pass->border ^ 1, own = work->region;
    size_t count = 0;
    work->steps += range[1] - range[0];
    for (uint32_t i = range[0], end = range[1]; i < end; i++) {
        const seg_portal *next = &portals[i];
        plan_point right = point_along(next->left, next->across, 1);
        double inside =
            lesser(lesser(value_at(left_bound, right), value_at(right_bound, next->left)),
                   greater(next->left.y, right.y) - lowest);
        candidates[count] = i;
        count += (size_t)((inside > 0) & (next->border != way_back) & (next->region != own));
    }
    return count;
}

// Sends a portal's beam on through the other portals of the cell beyond it.
static void follow_beam(flow *work, uint32_t through)
{
    const seg_portal *portals = work->graph->portals.items, *pass = &portals[through];
    work->beams[through].is_queued = false;
    beam own = work->beams[through];
    plan_point source_left = point_along(work->left, work->across, own.source.low);
    plan_point source_right = point_along(work->left, work->across, own.source.high);
    plan_point pass_left = point_along(pass->left, pass->across, own.pass.low);
    plan_point pass_right = point_along(pass->left, pass->across, own.pass.high);
    half_plane ahead = right_of(work->left, (plan_point){-work->across.x, -work->across.y});
    half_plane left_bound = right_of_points(source_right, pass_left, 1, ahead);
    half_plane right_bound = right_of_points(source_left, pass_right, -1, ahead);
    double lowest = lesser(source_left.y, source_right.y) - LEAST_WIDTH;
    size_t count = find_candidates(work, pass, widened(left_bound, LEAST_WIDTH),
                                   widened(right_bound, LEAST_WIDTH), lowest);
    left_bound = widened(left_bound, -LEAST_WIDTH);
    right_bound = widened(right_bound, -LEAST_WIDTH);
    for (size_t i = 0; i < count; i++) {
        uint32_t index = work->candidates[i];
        const seg_portal *next = &portals[index];
        interval lefts = values_at(left_bound, next->left, next->across);
        interval rights = values_at(right_bound, next->left, next->across);
        interval heights = {next->left.y - lowest, next->left.y - lowest + next->across.y};
        interval part = clipped(clipped(clipped(work->whole, lefts), rights), heights);
        if (part.low >= part.high || holds(work, index, own.source, part)) {
            continue;
        }
        interval source = source_seeing(work, own.source, pass_left, pass_right, next, part);
        if (source.low < source.high) {
            send_beam(work, index, source, part);
        }
    }
}

static void flow_from_source(flow *work, const exit_portal *first, const exit_portal *last,
                             size_t most_steps)
{
    const seg_portal *portals = work->graph->portals.items, *rightmost = &portals[last->portal];
    work->stamp++;
    work->head = work->tail = 0;
    work->left = portals[first->portal].left;
    work->across = plan_sub(point_along(rightmost->left, rightmost->across, 1), work->left);
    double width = last->end - first->start;
    for (const exit_portal *at = first; at <= last; at++) {
        interval part = {(at->start - first->start) / width, (at->end - first->start) / width};
        send_beam(work, at->portal, part, (interval){0, 1});
    }
    while (work->head < work->tail && work->steps <= most_steps) {
        follow_beam(work, work->queue[work->head++ & (work->queue_size - 1)]);
    }
}

static void flow_from_region(flow *work, size_t most_steps)
{
    const uint32_t *range = &work->graph->first_exits.items[work->region];
    const exit_portal *exits = work->graph->exits.items, *end = exits + range[1];
    for (const exit_portal *first = exits + range[0], *last = first; first < end; first = ++last) {
        while (last + 1 < end && last[1].border == last->border &&
               last[1].start < last->end + SEG_TREE_MARGIN) {
            last++;
        }
        flow_from_source(work, first, last, most_steps);
    }
}

// Each region fills its own row, so the threads share nothing but the count of steps.
static bool flow_from_regions(sight_table *table, const portal_graph *graph,
                              const sight_options *options)
{
    size_t most_steps = table->most_steps;
    atomic_size_t steps = 0;
    bool done = true;
#pragma omp parallel num_threads(options->threads) reduction(&& : done)
    {
        flow work = {.graph = graph, .queue_size = 1, .whole = {0, 1}};
        while (work.queue_size < graph->portals.count) {
            work.queue_size *= 2;
        }
        work.beams = HEAP_NEW(NULL, beam, graph->portals.count);
        work.queue = HEAP_NEW(NULL, uint32_t, work.queue_size);
        work.candidates = HEAP_NEW(NULL, uint32_t, graph->portals.count);
        done = work.beams && work.queue && work.candidates;
#pragma omp for schedule(dynamic, 8)
        for (size_t region = 0; region < options->region_count; region++) {
            size_t taken = atomic_load(&steps);
            if (done && taken <= most_steps &&
                !(options->is_cancelled && atomic_load(options->is_cancelled))) {
                work.region = (uint32_t)region;
                work.seen = table->bits + region * table->row_words;
                work.steps = 0;
                flow_from_region(&work, most_steps - taken);
                atomic_fetch_add(&steps, work.steps);
            }
        }
        heap_free(NULL, work.beams);
        heap_free(NULL, work.queue);
        heap_free(NULL, work.candidates);
    }
    table->is_coarse = atomic_load(&steps) > most_steps;
    return done;
}

static void set_bit(sight_table *table, size_t from, size_t to)
{
    table->bits[from * table->row_words + to / 64] |= (uint64_t)1 << to % 64;
}

static void make_symmetric(sight_table *table, size_t region_count)
{
    for (size_t from = 0; from < region_count; from++) {
        set_bit(table, from, from);
        for (size_t word = 0; word < table->row_words; word++) {
            for (uint64_t left = table->bits[from * table->row_words + word]; left;
                 left &= left - 1) {
                set_bit(table, 64 * word + (size_t)__builtin_ctzll(left), from);
            }
        }
    }
}

// The row of each set's least member gathers the set, and the others copy it.
static bool see_all_connected(sight_table *table, const portal_graph *graph, size_t region_count)
{
    uint32_t *sets = sets_create(NULL, region_count);
    if (!sets) {
        return false;
    }
    for (size_t i = 0; i < graph->portals.count; i++) {
        const seg_portal *way = &graph->portals.items[i];
        if (way->region != NO_INDEX) {
            sets_join(sets, graph->regions.items[way->from], way->region);
        }
    }
    size_t row_size = table->row_words * sizeof *table->bits;
    memset(table->bits, 0, region_count * row_size);
    for (uint32_t i = 0; i < region_count; i++) {
        set_bit(table, sets_find(sets, i), i);
    }
    for (uint32_t i = 0; i < region_count; i++) {
        memmove(table->bits + i * table->row_words,
                table->bits + sets_find(sets, i) * table->row_words, row_size);
    }
    heap_free(NULL, sets);
    return true;
}

bool sight_table_build(sight_table *table, const seg_cells *cells, const sight_options *options)
{
    size_t count = options->region_count, row_words = (count + 63) / 64;
    size_t steps = BUDGET_BASE_STEPS + BUDGET_STEPS_PER_LINE * cells->tree->lines->count;
    *table = (sight_table){
        HEAP_NEW(NULL, uint64_t, count * row_words), count, row_words,
        .most_steps = options->effort == CLV_EFFORT_BEST ? BEST_EFFORT_BUDGETS * steps : steps};
    portal_graph graph = {0};
    bool done = table->bits && portal_graph_build(&graph, cells, count, options->standpoints) &&
                flow_from_regions(table, &graph, options);
    if (done && table->is_coarse) {
        done = see_all_connected(table, &graph, count);
    } else if (done) {
        make_symmetric(table, count);
    }
    portal_graph_free(&graph);
    return done;
}

void sight_table_share(sight_table *table, size_t from, size_t with)
{
    for (size_t seen = 0; seen < table->region_count; seen++) {
        if (sight_table_sees(table, from, seen)) {
            set_bit(table, with, seen);
            set_bit(table, seen, with);
        }
    }
}

void sight_table_free(sight_table *table)
{
    heap_free(NULL, table->bits);
    table->bits = NULL;
}
