#include "query/untangle.h"

enum {
    RUNS_TRIED = 5,      // for a plane between boxes, along each axis
    PIECES_SAMPLED = 7,  // for a plane across an axis
    PLANES_TRIED = 3,    // of the pieces' own
    MOST_FOR_PLANES = 4, // pieces that are not worth a plane across an axis
};

// A plane across an axis must leave no more than this share of the pieces on either side.
#define LARGEST_SHARE 0.85

// The last so many of the waiting runs, and where they hang in the kept tree.
typedef struct tangle {
    uint32_t run_count;
    uint32_t parent;
    plane_side side; // of the parent; SIDE_ON needs no ordering
} tangle;

typedef struct run_group {
    const piece_run *runs;
    size_t count, piece_count;
    clv_box box;
} run_group;

typedef struct tally {
    size_t on_side[SIDE_BOTH + 1];
} tally;

static plane_side side_along(clv_box box, int axis, double offset, double tolerance)
{
    plane_side side = side_of_range(vec3_along(box.min, axis) - offset,
                                    vec3_along(box.max, axis) - offset, tolerance);
    return side == SIDE_ON ? SIDE_BACK : side;
}

static run_cut cut_across(int axis, double offset)
{
    return (run_cut){{vec3_axis(axis), offset}, SIDE_BACK, NO_INDEX};
}

static bool divides_runs(const untangler *work, const run_group *group, run_cut *cut)
{
    double best = HUGE_VAL;
    size_t tried = group->count < RUNS_TRIED ? group->count : RUNS_TRIED;
    for (size_t i = 0; i < 3 * tried; i++) {
        int axis = (int)(i % 3);
        double offset = vec3_along(group->runs[i / 3 * group->count / tried].box.max, axis);
        tally pieces = {0};
        for (const piece_run *run = group->runs; run < group->runs + group->count; run++) {
            pieces.on_side[side_along(run->box, axis, offset, work->store->tolerance)] +=
                run->count;
        }
        double fewer =
            lesser((double)pieces.on_side[SIDE_FRONT], (double)pieces.on_side[SIDE_BACK]);
        double crossing = (double)pieces.on_side[SIDE_BOTH];
        if (fewer > 2 * crossing && (crossing + 1) / fewer < best) {
            best = (crossing + 1) / fewer;
            *cut = cut_across(axis, offset);
        }
    }
    return best < HUGE_VAL;
}

static const posed_piece *piece_at(const untangler *work, const run_group *group, size_t index)
{
    const piece_run *run = group->runs;
    for (; index >= run->count; run++) {
        index -= run->count;
    }
    return &work->store->pieces.items[run->first + index];
}

// Through the ends of pieces, where the cells of a marched surface end too.
static bool divides_pieces(const untangler *work, const run_group *group, int axis, run_cut *cut)
{
    double middle = vec3_along(box_centre(group->box), axis), offsets[2] = {HUGE_VAL, HUGE_VAL};
    for (size_t i = 0; i < PIECES_SAMPLED; i++) {
        clv_box box =
            piece_at(work, group, (2 * i + 1) * group->piece_count / (2 * (size_t)PIECES_SAMPLED))
                ->box;
        double ends[] = {vec3_along(box.min, axis), vec3_along(box.max, axis)};
        for (size_t k = 0; k < 2; k++) {
            offsets[k] = fabs(ends[k] - middle) < fabs(offsets[k] - middle) ? ends[k] : offsets[k];
        }
    }
    size_t fewest_cut = SIZE_MAX;
    for (size_t k = 0; k < 2 && fewest_cut > 0; k++) {
        tally pieces = {0};
        for (const piece_run *run = group->runs; run < group->runs + group->count; run++) {
            const posed_piece *part = work->store->pieces.items + run->first;
            for (uint32_t i = 0; i < run->count; i++) {
                pieces.on_side[side_along(part[i].box, axis, offsets[k], work->store->tolerance)]++;
            }
        }
        double fewer =
            lesser((double)pieces.on_side[SIDE_FRONT], (double)pieces.on_side[SIDE_BACK]);
        size_t crossing = pieces.on_side[SIDE_BOTH];
        if (fewer >= (1 - LARGEST_SHARE) * (double)group->piece_count && (double)crossing < fewer &&
            crossing < fewest_cut) {
            fewest_cut = crossing;
            *cut = cut_across(axis, offsets[k]);
        }
    }
    return fewest_cut < SIZE_MAX;
}

static run_cut best_own_plane(const untangler *work, const run_group *group)
{
    const piece_store *store = work->store;
    run_cut best = {0};
    size_t fewest_cut = SIZE_MAX,
           tried = group->piece_count < PLANES_TRIED ? group->piece_count : PLANES_TRIED;
    for (size_t i = 0; i < tried && fewest_cut > 0; i++) {
        const posed_piece *splitter =
            piece_at(work, group, (2 * i + 1) * group->piece_count / (2 * tried));
        clv_plane plane = polygon_plane(stored_winding(store, splitter));
        size_t crossing = 0;
        for (const piece_run *run = group->runs; run < group->runs + group->count; run++) {
            for (uint32_t k = 0; k < run->count; k++) {
                crossing +=
                    side_of_piece(store, &store->pieces.items[run->first + k], plane) == SIDE_BOTH;
            }
        }
        if (crossing < fewest_cut) {
            fewest_cut = crossing;
            // A sliver has no plane. Any through it takes it out of the way.
            plane =
                vec3_is_zero(plane.normal) ? plane_through(splitter->box.min, vec3_axis(0)) : plane;
            best = (run_cut){plane, SIDE_ON, splitter->triangle};
        }
    }
    return best;
}

// Every choice leaves fewer pieces on each side than there were, so dividing ends.
static run_cut choose_cut(const untangler *work, const run_group *group)
{
    run_cut cut;
    if (group->count > 1 && divides_runs(work, group, &cut)) {
        return cut;
    }
    int longest = vec3_main_axis(box_half_size(group->box));
    for (int i = 0; group->piece_count > MOST_FOR_PLANES && i < 3; i++) {
        if (divides_pieces(work, group, (longest + i) % 3, &cut)) {
            return cut;
        }
    }
    return best_own_plane(work, group);
}

static bool emit(untangler *work, const run_group *group, tangle from)
{
    if (work->kept && from.side == SIDE_ON) {
        moving_node *parent = &work->kept->nodes.items[from.parent];
        parent->first_on = work->piece_count;
        parent->end_on = work->piece_count + (uint32_t)group->piece_count;
    }
    work->piece_count += (uint32_t)group->piece_count;
    return ARRAY_APPEND(work->ordered, group->runs, group->count);
}

static bool keep_node(moving_tree *kept, tangle from, clv_plane plane, clv_box box)
{
    if (from.parent != NO_INDEX) {
        kept->nodes.items[from.parent].child[from.side == SIDE_FRONT ? FRONT : BACK] =
            (uint32_t)kept->nodes.count;
    }
    return ARRAY_PUSH(kept->nodes,
                      (moving_node){.plane = plane, .box = box, .child = {NO_INDEX, NO_INDEX}});
}

// The group is still in the memory of the waiting runs, which it has left.
static bool divide(untangler *work, const run_group *group, tangle from)
{
    run_cut cut = choose_cut(work, group);
    uint32_t index = work->kept ? (uint32_t)work->kept->nodes.count : NO_INDEX;
    bool done = !work->kept || keep_node(work->kept, from, cut.plane, group->box);
    work->sides[0].count = work->sides[1].count = work->sides[2].count = 0;
    for (size_t i = 0; done && i < group->count; i++) {
        piece_run parts[3];
        done = run_split(work->store, group->runs[i], &cut, parts);
        for (size_t side = 0; done && side < 3; side++) {
            done = parts[side].count == 0 || ARRAY_PUSH(work->sides[side], parts[side]);
        }
    }
    plane_side near = view_faces(work->view, cut.plane) ? SIDE_FRONT : SIDE_BACK;
    plane_side last_first[] = {near, SIDE_ON, SIDE_BOTH - near};
    for (size_t i = 0; done && i < 3; i++) {
        const run_array *runs = &work->sides[last_first[i]];
        if (runs->count > 0 || (work->kept && last_first[i] == SIDE_ON)) {
            done = ARRAY_APPEND(work->waiting, runs->items, runs->count) &&
                   ARRAY_PUSH(work->tangles, (tangle){(uint32_t)runs->count, index, last_first[i]});
        }
    }
    return done;
}

bool untangle(untangler *work, const piece_run *runs, size_t count)
{
    work->waiting.count = work->tangles.count = 0;
    bool done = ARRAY_APPEND(work->waiting, runs, count) &&
                ARRAY_PUSH(work->tangles, (tangle){(uint32_t)count, NO_INDEX, SIDE_BOTH});
    while (done && work->tangles.count > 0) {
        tangle next = ARRAY_POP(work->tangles);
        work->waiting.count -= next.run_count;
        run_group group = {work->waiting.items + work->waiting.count, next.run_count, 0,
                           box_empty()};
        for (size_t i = 0; i < group.count; i++) {
            group.piece_count += group.runs[i].count;
            group.box = box_union(group.box, group.runs[i].box);
        }
        bool is_ordered =
            next.side == SIDE_ON || (!work->kept && group.count == 1 &&
                                     (group.runs[0].is_ordered || group.piece_count == 1));
        done = is_ordered ? emit(work, &group, next) : divide(work, &group, next);
    }
    return done;
}

untangler untangler_empty(const clv_allocator *heap)
{
    return (untangler){.ordered.heap = heap,
                       .waiting.heap = heap,
                       .sides = {{.heap = heap}, {.heap = heap}, {.heap = heap}},
                       .tangles.heap = heap};
}

void untangler_free(untangler *work)
{
    ARRAY_FREE(work->ordered);
    ARRAY_FREE(work->waiting);
    ARRAY_FREE(work->tangles);
    for (size_t i = 0; i < COUNT_OF(work->sides); i++) {
        ARRAY_FREE(work->sides[i]);
    }
}
