#include "bsp/partition.h"

static bool cut_piece(partition *parts, const piece *part, clv_plane plane, double tolerance,
                      arena *memory)
{
    if (!polygon_split(piece_winding(part), plane, tolerance, &parts->halves[FRONT],
                       &parts->halves[BACK]) ||
        !(part->is_cut || ARRAY_PUSH(parts->first_cut, part->polygon))) {
        return false;
    }
    for (int side = FRONT; side <= BACK; side++) {
        const point_array *half = &parts->halves[side];
        const clv_vec3 *points = arena_copy(memory, half->items, half->count * sizeof *points);
        if (!points) {
            return false;
        }
        parts->sides[side].items[parts->sides[side].count++] =
            (piece){points, half->count & INT32_MAX, true, part->polygon};
    }
    parts->split_count++;
    return true;
}

static bool start(partition *parts, size_t count)
{
    parts->on.count = parts->sides[FRONT].count = parts->sides[BACK].count = 0;
    parts->first_cut.count = parts->split_count = 0;
    return ARRAY_RESERVE(parts->on, count) && ARRAY_RESERVE(parts->sides[FRONT], count) &&
           ARRAY_RESERVE(parts->sides[BACK], count);
}

bool partition_body(partition *parts, piece_set pieces, const body_set *bodies, uint32_t outer)
{
    if (!start(parts, pieces.count)) {
        return false;
    }
    for (const piece *part = pieces.items; part < pieces.items + pieces.count; part++) {
        piece_array *list =
            bodies->body_of_polygon[part->polygon] == outer ? &parts->on : &parts->sides[BACK];
        list->items[list->count++] = *part;
    }
    return true;
}

bool partition_pieces(partition *parts, piece_set pieces, const choice *splitter, double tolerance,
                      arena *memory)
{
    if (!start(parts, pieces.count)) {
        return false;
    }
    piece_array *lists[] = {[SIDE_ON] = &parts->on,
                            [SIDE_FRONT] = &parts->sides[FRONT],
                            [SIDE_BACK] = &parts->sides[BACK]};
    clv_plane plane = splitter->plane;
    for (const piece *part = pieces.items; part < pieces.items + pieces.count; part++) {
        // By index before distance, so that a splitter always consumes its own polygon.
        plane_side side = part->polygon == splitter->polygon
                              ? SIDE_ON
                              : side_of_points(plane, part->points, part->point_count, tolerance);
        if (side != SIDE_BOTH) {
            lists[side]->items[lists[side]->count++] = *part;
        } else if (!cut_piece(parts, part, plane, tolerance, memory)) {
            return false;
        }
    }
    return true;
}

partition partition_empty(const clv_allocator *heap)
{
    return (partition){.sides = {{.heap = heap}, {.heap = heap}},
                       .on.heap = heap,
                       .first_cut.heap = heap,
                       .halves = {{.heap = heap}, {.heap = heap}}};
}

void partition_free(partition *parts)
{
    for (int side = FRONT; side <= BACK; side++) {
        ARRAY_FREE(parts->sides[side]);
        ARRAY_FREE(parts->halves[side]);
    }
    ARRAY_FREE(parts->on);
    ARRAY_FREE(parts->first_cut);
}
