// Deciding which pieces bound the result, by one exact ray for each patch.
//
// The ray starts at a + e (b - a) + e^2 (c - a), for a piece's first three corners and an
// infinitely small e, and runs along its tile's axis. That point is inside the piece, and its side
// of a line or a plane is that of the first of a, b and c that is off it. So the ray never meets an
// edge.
#include "base/union_find.h"
#include "solid/arrangement.h"

enum {
    AHEAD,
    BEHIND,
};

// Whether the ray's line goes through the tile, which faces this way along it.
static bool is_pierced(const arrangement *work, const tile *target, int facing, int axis,
                       const uint32_t start[3])
{
    const tile_corner *ring = tile_corners(work, target);
    bool is_within = facing != 0;
    for (size_t i = 0; is_within && i < target->corner_count; i++) {
        uint32_t to = ring[ring_next(i, target->corner_count)].site;
        int side = 0;
        for (size_t k = 0; side == 0 && k < 3; k++) {
            side = sites_turn(&work->sites, axis, ring[i].site, to, start[k]);
        }
        is_within = side == facing;
    }
    return is_within;
}

static bool is_inside(const arrangement *work, const int *windings)
{
    size_t holding = 0;
    for (size_t i = 0; i < work->operand_count; i++) {
        holding += windings[i] > 0;
    }
    return work->operation == CLV_UNION          ? holding > 0
           : work->operation == CLV_INTERSECTION ? holding == work->operand_count
                                                 : holding == 1 && windings[0] > 0;
}

// Of tiles that coincide, the first that faces the right way is kept, or else the first of all.
static int8_t judge(arrangement *work, const piece *asked, int *windings[2])
{
    const tile *own = &work->tiles.items[asked->tile];
    const uint32_t *start = work->piece_sites.items + asked->first_site;
    clv_vec3 near = work->sites.all.items[start[0]].near;
    clv_box line = box_grown((clv_box){near, vec3_with(near, own->axis, 2 * GRID_REACH)}, 1);
    uint32_t firsts[] = {NO_INDEX, NO_INDEX}; // of those that face against the ray, and with it
    memset(windings[AHEAD], 0, 2 * work->operand_count * sizeof(int));
    for (uint32_t cursor = 0, i; (i = box_index_next(&work->boxes, line, &cursor)) != NO_INDEX;) {
        const tile *other = &work->tiles.items[i];
        site_plane plane = tile_plane(work, other);
        int facing = sign_of(plane.normal[own->axis]), side = 0;
        work->steps++;
        if (!is_pierced(work, other, facing, own->axis, start)) {
            continue;
        }
        for (size_t k = 0; side == 0 && k < 3; k++) {
            side = site_side(&work->sites, start[k], &plane);
        }
        windings[AHEAD][other->operand] += side * facing < 0 ? facing : 0;
        windings[BEHIND][other->operand] += side * facing <= 0 ? facing : 0;
        firsts[facing > 0] = side == 0 && i < firsts[facing > 0] ? i : firsts[facing > 0];
    }
    int outward = is_inside(work, windings[BEHIND]) - is_inside(work, windings[AHEAD]);
    uint32_t kept = firsts[outward > 0] != NO_INDEX ? firsts[outward > 0] : firsts[outward <= 0];
    return (int8_t)(kept == asked->tile ? outward * own->facing : 0);
}

bool arrangement_judge_pieces(arrangement *work)
{
    work->verdicts = HEAP_NEW(work->heap, int8_t, work->pieces.count);
    int *windings = HEAP_NEW(work->heap, int, 2 * work->operand_count);
    bool done = work->verdicts && windings;
    for (uint32_t i = 0; done && i < work->pieces.count; i++) {
        uint32_t first = sets_find(work->patches.items, i);
        if (first < i) {
            work->verdicts[i] = work->verdicts[first];
            continue;
        }
        work->verdicts[i] = judge(work, &work->pieces.items[i],
                                  (int *[]){windings, windings + work->operand_count});
        done = arrangement_spend(work, work->operand_count / 16);
    }
    heap_free(work->heap, windings);
    return done;
}
