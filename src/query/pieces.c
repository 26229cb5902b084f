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

static plane_side side_taken(const piece_store *store, const piece *part, const run_cut *cut)
{
    plane_side side =
        part->triangle == cut->own_triangle ? SIDE_ON : side_of_piece(store, part, cut->plane);
    return side == SIDE_ON ? cut->on : side;
}

static bool cut_piece(piece_store *store, const piece *part, clv_plane plane)
{
    bool done = polygon_split(piece_winding(store, part), plane, store->tolerance,
                              &store->halves[0], &store->halves[1]);
    for (size_t i = 0; done && i < 2; i++) {
        winding half = winding_of(store->halves[i]);
        piece made = {box_of_points(half.points, half.count), part->triangle,
                      (uint32_t)store->points.count, (uint32_t)half.count, true};
        store->sorted[SIDE_FRONT + i].items[store->sorted[SIDE_FRONT + i].count++] = made;
        done = ARRAY_APPEND(store->points, half.points, half.count);
    }
    return done;
}

static bool sort_by_side(piece_store *store, piece_run run, const run_cut *cut)
{
    bool done = store->pieces.count + 2 * (size_t)run.count <= LIMIT_MOVING_PIECES;
    for (size_t side = 0; done && side < 3; side++) {
        store->sorted[side].count = 0;
        done = ARRAY_RESERVE(store->sorted[side], run.count);
    }
    for (uint32_t i = run.first; done && i < run.first + run.count; i++) {
        const piece *part = &store->pieces.items[i];
        plane_side side = side_taken(store, part, cut);
        if (side == SIDE_BOTH) {
            done = cut_piece(store, part, cut->plane);
        } else {
            store->sorted[side].items[store->sorted[side].count++] = *part;
        }
    }
    return done;
}

bool run_split(piece_store *store, piece_run run, const run_cut *cut, piece_run parts[3])
{
    parts[SIDE_ON].count = parts[SIDE_FRONT].count = parts[SIDE_BACK].count = 0;
    plane_side side = cut->own_triangle == NO_INDEX
                          ? clear_side_of_box(cut->plane, run.box, store->tolerance)
                          : SIDE_BOTH;
    if (side == SIDE_BOTH) {
        // Many a plane crosses only the box, and then nothing is copied.
        const piece *part = store->pieces.items + run.first, *end = part + run.count;
        side = side_taken(store, part, cut);
        while (side != SIDE_BOTH && ++part < end) {
            side = side_taken(store, part, cut) == side ? side : SIDE_BOTH;
        }
    }
    if (side != SIDE_BOTH) {
        parts[side] = run;
        return true;
    }
    bool done = sort_by_side(store, run, cut);
    for (size_t i = 0; done && i < 3; i++) {
        uint32_t first = (uint32_t)store->pieces.count;
        done = ARRAY_APPEND(store->pieces, store->sorted[i].items, store->sorted[i].count);
        parts[i] = run_part(store, run, first, (uint32_t)store->pieces.count - first);
    }
    return done;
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
               runs[i].count * sizeof(piece));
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
                         .sorted = {{.heap = heap}, {.heap = heap}, {.heap = heap}},
                         .halves = {{.heap = heap}, {.heap = heap}}};
}

void piece_store_free(piece_store *store)
{
    ARRAY_FREE(store->pieces);
    ARRAY_FREE(store->points);
    for (size_t i = 0; i < COUNT_OF(store->sorted); i++) {
        ARRAY_FREE(store->sorted[i]);
    }
    ARRAY_FREE(store->halves[0]);
    ARRAY_FREE(store->halves[1]);
}
