// Splits runs of moving fragments recursively, with an explicit stack, and emits the far side of
// each plane first.
#include "view/frame_bsp.h"

enum {
    RUNS_TRIED = 5,          // for a plane between boxes, along each axis
    FRAGMENTS_SAMPLED = 7,   // for an axial plane
    PLANES_TRIED = 3,        // of the fragments' own
    MOST_FOR_OWN_PLANES = 4, // so few fragments are not worth an axial plane
};

// An axial plane must leave no more than this share of the fragments on either side.
#define LARGEST_SHARE 0.85

// A subtree that is yet to be ordered. Its runs are the last `run_count` of `waiting` when it is
// popped, and `parent` is its parent among the kept nodes.
typedef struct pending_subtree {
    uint32_t run_count;
    uint32_t parent;
    plane_side side; // of the parent; SIDE_ON needs no ordering
} pending_subtree;

typedef struct run_group {
    const fragment_run *runs;
    size_t count, fragment_count;
    clv_box box;
} run_group;

static plane_side side_along(const clv_box *box, int axis, double offset, double tolerance)
{
    plane_side side = side_of_range(coordinate(&box->min, axis) - offset,
                                    coordinate(&box->max, axis) - offset, tolerance);
    return side == SIDE_ON ? SIDE_BACK : side;
}

static run_cut axial_cut(int axis, double offset)
{
    return (run_cut){{vec3_axis(axis), offset}, SIDE_BACK, NO_INDEX};
}

// Looks for an axial plane between whole runs, through the upper side of a sampled run's box. It
// accepts one that crosses fewer than half as many fragments as it leaves on its smaller side, and
// prefers the least such ratio.
static bool find_cut_between_runs(const frame_bsp *bsp, const run_group *group, run_cut *cut)
{
    double best = HUGE_VAL;
    size_t tried = group->count < RUNS_TRIED ? group->count : RUNS_TRIED;
    for (size_t i = 0; i < 3 * tried; i++) {
        int axis = (int)(i % 3);
        double offset = coordinate(&group->runs[i / 3 * group->count / tried].box.max, axis);
        size_t on_side[SIDE_BOTH + 1] = {0};
        for (const fragment_run *run = group->runs; run < group->runs + group->count; run++) {
            on_side[side_along(&run->box, axis, offset, bsp->store->tolerance)] += run->count;
        }
        double fewer = lesser((double)on_side[SIDE_FRONT], (double)on_side[SIDE_BACK]);
        double crossing = (double)on_side[SIDE_BOTH];
        if (fewer > 2 * crossing && (crossing + 1) / fewer < best) {
            best = (crossing + 1) / fewer;
            *cut = axial_cut(axis, offset);
        }
    }
    return best < HUGE_VAL;
}

// Returns sample `i` of `count` that are spread evenly over the group's fragments.
static const moving_fragment *sample(const frame_bsp *bsp, const run_group *group, size_t i,
                                     size_t count)
{
    size_t index = (2 * i + 1) * group->fragment_count / (2 * count);
    const fragment_run *run = group->runs;
    for (; index >= run->count; run++) {
        index -= run->count;
    }
    return &bsp->store->fragments.items[run->first + index];
}

// Looks for a plane across `axis` near the middle of the group, which cuts fewer fragments than it
// leaves on either side. The candidates are the ends of sampled fragments: in a marching cubes
// surface those lie on voxel boundaries, where a plane cuts nothing.
static bool find_axial_cut(const frame_bsp *bsp, const run_group *group, int axis, run_cut *cut)
{
    double middle = vec3_along(box_centre(group->box), axis), offsets[2] = {HUGE_VAL, HUGE_VAL};
    for (size_t i = 0; i < FRAGMENTS_SAMPLED; i++) {
        const clv_box *box = &sample(bsp, group, i, FRAGMENTS_SAMPLED)->box;
        double ends[] = {coordinate(&box->min, axis), coordinate(&box->max, axis)};
        for (size_t k = 0; k < 2; k++) {
            offsets[k] = fabs(ends[k] - middle) < fabs(offsets[k] - middle) ? ends[k] : offsets[k];
        }
    }
    // A fragment that reaches past a plane is in front of it or crosses it, and the rest are
    // behind.
    double tolerance = bsp->store->tolerance;
    size_t reaching[2] = {0}, crossings[2] = {0};
    for (const fragment_run *run = group->runs; run < group->runs + group->count; run++) {
        const moving_fragment *part = bsp->store->fragments.items + run->first;
        for (const moving_fragment *end = part + run->count; part < end; part++) {
            double low = coordinate(&part->box.min, axis), high = coordinate(&part->box.max, axis);
            bool reaches[] = {high - offsets[0] > tolerance, high - offsets[1] > tolerance};
            reaching[0] += reaches[0];
            reaching[1] += reaches[1];
            crossings[0] += reaches[0] & (low - offsets[0] < -tolerance);
            crossings[1] += reaches[1] & (low - offsets[1] < -tolerance);
        }
    }
    size_t fewest_cut = SIZE_MAX;
    for (size_t k = 0; k < 2; k++) {
        size_t crossing = crossings[k];
        double fewer =
            lesser((double)(reaching[k] - crossing), (double)(group->fragment_count - reaching[k]));
        if (fewer >= (1 - LARGEST_SHARE) * (double)group->fragment_count &&
            (double)crossing < fewer && crossing < fewest_cut) {
            fewest_cut = crossing;
            *cut = axial_cut(axis, offsets[k]);
        }
    }
    return fewest_cut < SIZE_MAX;
}

// Of a few sampled fragments, returns the plane of the one that cuts the fewest others.
static run_cut best_own_plane(const frame_bsp *bsp, const run_group *group)
{
    const fragment_store *store = bsp->store;
    run_cut best = {0};
    size_t fewest_cut = SIZE_MAX,
           tried = group->fragment_count < PLANES_TRIED ? group->fragment_count : PLANES_TRIED;
    for (size_t i = 0; i < tried && fewest_cut > 0; i++) {
        const moving_fragment *splitter = sample(bsp, group, i, tried);
        clv_plane plane = fragment_plane(store, splitter);
        size_t crossing = 0;
        for (const fragment_run *run = group->runs; run < group->runs + group->count; run++) {
            for (uint32_t k = 0; k < run->count; k++) {
                crossing += side_of_fragment(store, &store->fragments.items[run->first + k],
                                             plane) == SIDE_BOTH;
            }
        }
        if (crossing < fewest_cut) {
            fewest_cut = crossing;
            // A degenerate fragment has no plane. Any will do, since it counts as lying in it.
            plane =
                vec3_is_zero(plane.normal) ? plane_through(splitter->box.min, vec3_axis(0)) : plane;
            best = (run_cut){plane, SIDE_ON, splitter->triangle};
        }
    }
    return best;
}

// Takes the first of these that works, which is also the cheapest:
// 1. An axial plane between the runs' boxes.
// 2. An axial plane among the fragments, trying the longest axis first.
// 3. The plane of one of the fragments.
// Each leaves fewer fragments on either side than the group has, so the recursion ends.
static run_cut choose_cut(const frame_bsp *bsp, const run_group *group)
{
    run_cut cut;
    if (group->count > 1 && find_cut_between_runs(bsp, group, &cut)) {
        return cut;
    }
    int longest = vec3_main_axis(box_half_size(group->box));
    for (int i = 0; group->fragment_count > MOST_FOR_OWN_PLANES && i < 3; i++) {
        if (find_axial_cut(bsp, group, (longest + i) % 3, &cut)) {
            return cut;
        }
    }
    return best_own_plane(bsp, group);
}

static bool emit(frame_bsp *bsp, const run_group *group, pending_subtree from)
{
    if (bsp->kept && from.side == SIDE_ON) {
        moving_node *parent = &bsp->kept->nodes.items[from.parent];
        parent->first_on = bsp->fragment_count;
        parent->end_on = bsp->fragment_count + (uint32_t)group->fragment_count;
    }
    bsp->fragment_count += (uint32_t)group->fragment_count;
    return ARRAY_APPEND(bsp->ordered, group->runs, group->count);
}

static bool keep_node(moving_tree *kept, pending_subtree from, clv_plane plane, clv_box box)
{
    if (from.parent != NO_INDEX) {
        kept->nodes.items[from.parent].child[from.side == SIDE_FRONT ? FRONT : BACK] =
            (uint32_t)kept->nodes.count;
    }
    return ARRAY_PUSH(kept->nodes,
                      (moving_node){.plane = plane, .box = box, .child = {NO_INDEX, NO_INDEX}});
}

// Splits the group, and pushes its near side, the fragments in the plane, and its far side, so that
// they pop back to front. The group's runs lie just past the end of `waiting`, so all are read
// before anything is pushed there.
static bool split_group(frame_bsp *bsp, const run_group *group, pending_subtree from)
{
    run_cut cut = choose_cut(bsp, group);
    uint32_t index = bsp->kept ? (uint32_t)bsp->kept->nodes.count : NO_INDEX;
    bool done = !bsp->kept || keep_node(bsp->kept, from, cut.plane, group->box);
    bsp->sides[0].count = bsp->sides[1].count = bsp->sides[2].count = 0;
    for (size_t i = 0; done && i < group->count; i++) {
        fragment_run parts[3];
        done = run_split(bsp->store, group->runs[i], &cut, parts);
        for (size_t side = 0; done && side < 3; side++) {
            done = parts[side].count == 0 || ARRAY_PUSH(bsp->sides[side], parts[side]);
        }
    }
    plane_side near = view_faces(bsp->view, cut.plane) ? SIDE_FRONT : SIDE_BACK;
    plane_side push_order[] = {near, SIDE_ON, SIDE_BOTH - near};
    for (size_t i = 0; done && i < 3; i++) {
        const run_array *runs = &bsp->sides[push_order[i]];
        if (runs->count > 0 || (bsp->kept && push_order[i] == SIDE_ON)) {
            done = ARRAY_APPEND(bsp->waiting, runs->items, runs->count) &&
                   ARRAY_PUSH(bsp->pending,
                              (pending_subtree){(uint32_t)runs->count, index, push_order[i]});
        }
    }
    return done;
}

bool frame_bsp_order(frame_bsp *bsp, const fragment_run *runs, size_t count)
{
    bsp->waiting.count = bsp->pending.count = 0;
    bool done = ARRAY_APPEND(bsp->waiting, runs, count) &&
                ARRAY_PUSH(bsp->pending, (pending_subtree){(uint32_t)count, NO_INDEX, SIDE_BOTH});
    while (done && bsp->pending.count > 0) {
        pending_subtree next = ARRAY_POP(bsp->pending);
        bsp->waiting.count -= next.run_count;
        run_group group = {bsp->waiting.items + bsp->waiting.count, next.run_count, 0, box_empty()};
        for (size_t i = 0; i < group.count; i++) {
            group.fragment_count += group.runs[i].count;
            group.box = box_union(group.box, group.runs[i].box);
        }
        bool is_ordered =
            next.side == SIDE_ON || (!bsp->kept && group.count == 1 &&
                                     (group.runs[0].is_ordered || group.fragment_count == 1));
        done = is_ordered ? emit(bsp, &group, next) : split_group(bsp, &group, next);
    }
    return done;
}

frame_bsp frame_bsp_empty(const clv_allocator *heap)
{
    return (frame_bsp){.ordered.heap = heap,
                       .waiting.heap = heap,
                       .sides = {{.heap = heap}, {.heap = heap}, {.heap = heap}},
                       .pending.heap = heap};
}

void frame_bsp_free(frame_bsp *bsp)
{
    ARRAY_FREE(bsp->ordered);
    ARRAY_FREE(bsp->waiting);
    ARRAY_FREE(bsp->pending);
    for (size_t i = 0; i < COUNT_OF(bsp->sides); i++) {
        ARRAY_FREE(bsp->sides[i]);
    }
}
