#include "query/pieces.h"

#include "base/input_limits.h"

piece_run run_part(const piece_store *store, piece_run whole, uint32_t first, uint32_t count)
{
    whole.first = first;
    whole.count = count;
    whole.box = box_empty();
    for (uint32_t i = first; i < first + count; i++) {
        whole.box = box_union(whole.box, store->pieces.items[i].box);
    }
    return whole;
}

// Notes each piece's side, and counts them.
static void classify(piece_store *store, piece_run run, const run_cut *cut, uint32_t counts[4])
{
    clv_plane plane = cut->plane;
    int axis = vec3_main_axis(plane.normal);
    double sign = vec3_along(plane.normal, axis), tolerance = store->tolerance;
    bool is_axial = vec3_equal(vec3_abs(plane.normal), vec3_axis(axis));
    const posed_piece *part = store->pieces.items + run.first;
    for (uint32_t i = 0; i < run.count; i++, part++) {
        plane_side side;
        if (is_axial) {
            double from = sign * vec3_along(part->box.min, axis) - plane.offset,
                   to = sign * vec3_along(part->box.max, axis) - plane.offset;
            side = side_of_range(lesser(from, to), greater(from, to), tolerance);
        } else {
            side = side_of_piece(store, part, plane);
        }
        side = side == SIDE_ON || part->triangle == cut->own_triangle ? cut->on : side;
        store->sides.items[i] = (uint8_t)side;
        counts[side]++;
    }
}

static inline void extend_run(piece_store *store, piece_run *run, const posed_piece *part)
{
    store->pieces.items[run->first + run->count++] = *part;
    run->box = box_union(run->box, part->box);
}

static bool cut_piece(piece_store *store, const posed_piece *part, clv_plane plane,
                      piece_run parts[3])
{
    bool done = polygon_split(stored_winding(store, part), plane, store->tolerance,
                              &store->halves[0], &store->halves[1]);
    for (size_t i = 0; done && i < 2; i++) {
        winding half = winding_of(store->halves[i]);
        extend_run(store, &parts[SIDE_FRONT + i],
                   &(posed_piece){box_of_points(half.points, half.count), part->triangle,
                                  (uint32_t)store->points.count, (uint32_t)half.count, true});
        done = ARRAY_APPEND(store->points, half.points, half.count);
    }
    return done;
}

bool run_split(piece_store *store, piece_run run, const run_cut *cut, piece_run parts[3])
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
        // Many a plane crosses only the box, and then nothing is copied.
        classify(store, run, cut, counts);
        side = counts[store->sides.items[0]] == run.count ? store->sides.items[0] : SIDE_BOTH;
    }
    if (side != SIDE_BOTH) {
        parts[side] = run;
        return true;
    }
    size_t next = store->pieces.count, end = next + run.count + counts[SIDE_BOTH];
    if (end > LIMIT_MOVING_PIECES || !ARRAY_RESIZE(store->pieces, end)) {
        return false;
    }
    for (size_t i = 0; i < 3; i++) {
        parts[i] = run_part(store, run, (uint32_t)next, 0);
        next += counts[i] + (i == SIDE_ON ? 0 : counts[SIDE_BOTH]);
    }
    for (uint32_t i = 0; i < run.count; i++) {
        const posed_piece *part = &store->pieces.items[run.first + i];
        if (store->sides.items[i] != SIDE_BOTH) {
            extend_run(store, &parts[store->sides.items[i]], part);
        } else if (!cut_piece(store, part, cut->plane, parts)) {
            return false;
        }
    }
    return true;
}

bool runs_join(piece_store *store, const piece_run *runs, size_t count, piece_run *joined)
{
    piece_run made = runs[0];
    made.first = count > 1 ? (uint32_t)store->pieces.count : made.first;
    for (size_t i = 0; count > 1 && i < count; i++) {
        if (!ARRAY_RESERVE(store->pieces, store->pieces.count + runs[i].count)) {
            return false;
        }
        memcpy(store->pieces.items + store->pieces.count, store->pieces.items + runs[i].first,
               runs[i].count * sizeof(posed_piece));
        store->pieces.count += runs[i].count;
        made.count = (uint32_t)store->pieces.count - made.first;
        made.box = box_union(made.box, runs[i].box);
    }
    *joined = made;
    return true;
}

piece_store piece_store_empty(const clv_allocator *heap)
{
    return (piece_store){.pieces.heap = heap,
                         .points.heap = heap,
                         .sides.heap = heap,
                         .halves = {{.heap = heap}, {.heap = heap}}};
}

void piece_store_free(piece_store *store)
{
    ARRAY_FREE(store->pieces);
    ARRAY_FREE(store->points);
    ARRAY_FREE(store->sides);
    ARRAY_FREE(store->halves[0]);
    ARRAY_FREE(store->halves[1]);
}
