// Splitting and joining runs of moving fragments.
#include "view/moving_fragments.h"

#include "base/input_limits.h"

fragment_run run_part(const fragment_store *store, fragment_run whole, uint32_t first,
                      uint32_t count)
{
    whole.first = first;
    whole.count = count;
    whole.box = box_empty();
    for (uint32_t i = first; i < first + count; i++) {
        whole.box = box_union(whole.box, store->fragments.items[i].box);
    }
    return whole;
}

// Records each fragment's side in `sides`, and counts the fragments by side. Against an axial
// plane, a fragment's box gives the side without its points.
static void classify(fragment_store *store, fragment_run run, const run_cut *cut,
                     uint32_t counts[4])
{
    clv_plane plane = cut->plane;
    int axis = vec3_main_axis(plane.normal);
    double sign = vec3_along(plane.normal, axis), tolerance = store->tolerance;
    bool is_axial = vec3_equal(vec3_abs(plane.normal), vec3_axis(axis));
    const moving_fragment *part = store->fragments.items + run.first;
    for (uint32_t i = 0; i < run.count; i++, part++) {
        plane_side side;
        if (is_axial) {
            double from = sign * vec3_along(part->box.min, axis) - plane.offset,
                   to = sign * vec3_along(part->box.max, axis) - plane.offset;
            side = side_of_range(lesser(from, to), greater(from, to), tolerance);
        } else {
            side = side_of_fragment(store, part, plane);
        }
        side = side == SIDE_ON || part->triangle == cut->own_triangle ? cut->on : side;
        store->sides.items[i] = (uint8_t)side;
        counts[side]++;
    }
}

static inline void extend_run(fragment_store *store, fragment_run *run, const moving_fragment *part)
{
    store->fragments.items[run->first + run->count++] = *part;
    run->box = box_union(run->box, part->box);
}

static bool cut_fragment(fragment_store *store, const moving_fragment *part, clv_plane plane,
                         fragment_run parts[3])
{
    bool done = polygon_split(stored_winding(store, part), plane, store->tolerance,
                              &store->halves[0], &store->halves[1]);
    for (size_t i = 0; done && i < 2; i++) {
        winding half = winding_of(store->halves[i]);
        extend_run(store, &parts[SIDE_FRONT + i],
                   &(moving_fragment){box_of_points(half.points, half.count), part->triangle,
                                      (uint32_t)store->points.count, (uint32_t)half.count, true});
        done = ARRAY_APPEND(store->points, half.points, half.count);
    }
    return done;
}

bool run_split(fragment_store *store, fragment_run run, const run_cut *cut, fragment_run parts[3])
{
    parts[SIDE_ON].count = parts[SIDE_FRONT].count = parts[SIDE_BACK].count = 0;
    plane_side side = cut->own_triangle == NO_INDEX
                          ? clear_side_of_box(cut->plane, run.box, store->tolerance)
                          : SIDE_BOTH;
    uint32_t counts[4] = {0};
    if (side == SIDE_BOTH) {
        if (!ARRAY_RESERVE(store->sides, run.count)) {
            return false;
        }
        // A plane often crosses the run's box but leaves every fragment on one side. Nothing is
        // copied then.
        classify(store, run, cut, counts);
        side = counts[store->sides.items[0]] == run.count ? store->sides.items[0] : SIDE_BOTH;
    }
    if (side != SIDE_BOTH) {
        parts[side] = run;
        return true;
    }
    // The three parts are laid out at the end of the store. A fragment that is cut takes a place in
    // both the front and the back part.
    size_t next = store->fragments.count, end = next + run.count + counts[SIDE_BOTH];
    if (end > LIMIT_MOVING_FRAGMENTS || !ARRAY_RESIZE(store->fragments, end)) {
        return false;
    }
    for (size_t i = 0; i < 3; i++) {
        parts[i] = run_part(store, run, (uint32_t)next, 0);
        next += counts[i] + (i == SIDE_ON ? 0 : counts[SIDE_BOTH]);
    }
    for (uint32_t i = 0; i < run.count; i++) {
        const moving_fragment *part = &store->fragments.items[run.first + i];
        if (store->sides.items[i] != SIDE_BOTH) {
            extend_run(store, &parts[store->sides.items[i]], part);
        } else if (!cut_fragment(store, part, cut->plane, parts)) {
            return false;
        }
    }
    return true;
}

bool runs_join(fragment_store *store, const fragment_run *runs, size_t count, fragment_run *joined)
{
    fragment_run made = runs[0];
    made.first = count > 1 ? (uint32_t)store->fragments.count : made.first;
    for (size_t i = 0; count > 1 && i < count; i++) {
        if (!ARRAY_RESERVE(store->fragments, store->fragments.count + runs[i].count)) {
            return false;
        }
        memcpy(store->fragments.items + store->fragments.count,
               store->fragments.items + runs[i].first, runs[i].count * sizeof(moving_fragment));
        store->fragments.count += runs[i].count;
        made.count = (uint32_t)store->fragments.count - made.first;
        made.box = box_union(made.box, runs[i].box);
    }
    *joined = made;
    return true;
}

fragment_store fragment_store_empty(const clv_allocator *heap)
{
    return (fragment_store){.fragments.heap = heap,
                            .points.heap = heap,
                            .sides.heap = heap,
                            .halves = {{.heap = heap}, {.heap = heap}}};
}

void fragment_store_free(fragment_store *store)
{
    ARRAY_FREE(store->fragments);
    ARRAY_FREE(store->points);
    ARRAY_FREE(store->sides);
    ARRAY_FREE(store->halves[0]);
    ARRAY_FREE(store->halves[1]);
}
