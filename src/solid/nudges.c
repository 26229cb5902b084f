// Faces that were meant to lie in one plane, and that rounding has left a hair apart.
//
// Exact arithmetic would keep that hair: a skin over a window, or a crack between two blocks. So
// where faces of two operands overlap within the tolerance, the later operand's face is moved just
// past the other, to the side that gives what exact faces would. Faces that are exactly in one
// plane need none of this. The nudge only decides the result's shape, and is undone in its
// coordinates.
#include "solid/arrangement.h"

// In steps of the grid: more than a corner moves when it is rounded again.
#define MARGIN_STEPS 4

#define PARALLEL_COSINE 0.999

// Faces that overlap by less only meet along an edge.
#define LEAST_OVERLAP_TOLERANCES 0.01

enum {
    RELAXING_ROUNDS = 16
};

static clv_vec3 corner_at(const arrangement *work, const tile *of, size_t corner)
{
    return work->sites.all.items[tile_corners(work, of)[corner % of->corner_count].site].near;
}

// The least and the greatest height of the upper tile over the lower. They stay as they are if the
// two do not overlap.
static bool measure_gap(const arrangement *work, const tile *lower, const tile *upper,
                        double heights[2])
{
    clv_vec3 normal = lower->rough.normal, origin = corner_at(work, lower, 0);
    point_array shape = {.heap = work->heap}, scratch[] = {shape, shape};
    bool done = true;
    for (size_t i = 0; done && i < upper->corner_count; i++) {
        done = ARRAY_PUSH(shape, vec3_sub(corner_at(work, upper, i), origin));
    }
    for (size_t i = 0; done && shape.count >= 3 && i < lower->corner_count; i++) {
        clv_vec3 from = corner_at(work, lower, i);
        clv_vec3 outward = vec3_cross(vec3_sub(corner_at(work, lower, i + 1), from), normal);
        done = polygon_clip(&shape, plane_through(vec3_sub(from, origin), outward), 0, scratch);
    }
    bool overlaps = done && shape.count >= 3 &&
                    polygon_width(winding_of(shape)) >
                        LEAST_OVERLAP_TOLERANCES * work->tolerance * steps_per_unit(work);
    for (size_t i = 0; overlaps && i < shape.count; i++) {
        heights[0] = lesser(heights[0], vec3_dot(normal, shape.items[i]));
        heights[1] = greater(heights[1], vec3_dot(normal, shape.items[i]));
    }
    ARRAY_FREE(shape);
    ARRAY_FREE(scratch[0]);
    ARRAY_FREE(scratch[1]);
    return done;
}

bool arrangement_note_nudge(arrangement *work, uint32_t earlier, uint32_t later)
{
    const tile *lower = &work->tiles.items[earlier], *upper = &work->tiles.items[later];
    double cosine = vec3_dot(lower->rough.normal, upper->rough.normal);
    if (fabs(cosine) < PARALLEL_COSINE) {
        return true;
    }
    double heights[] = {HUGE_VAL, -HUGE_VAL}, reach = work->tolerance * steps_per_unit(work);
    if (!measure_gap(work, lower, upper, heights)) {
        return false;
    }
    // The later operand grows, or in an intersection shrinks. One face may meet others that look
    // both ways, so it must move the same way for all.
    double way = work->operation == CLV_INTERSECTION ? -1 : 1;
    double shortfall = way * cosine > 0 ? -heights[0] : heights[1];
    return heights[0] > heights[1] || heights[0] < -reach || heights[1] > reach || shortfall < -1 ||
           ARRAY_PUSH(work->nudges, (nudge){later, way * (shortfall + MARGIN_STEPS)});
}

// A corner may be on several faces that must move. It is projected on to each one's demand in turn.
bool arrangement_nudge(arrangement *work, bool *has_moved)
{
    *has_moved = work->nudges.count > 0;
    clv_vec3 *moves = HEAP_NEW(work->heap, clv_vec3, *has_moved ? work->positions.count : 0);
    for (size_t i = 0; moves && i < RELAXING_ROUNDS * work->nudges.count; i++) {
        nudge asked = work->nudges.items[i % work->nudges.count];
        const tile *moved = &work->tiles.items[asked.tile];
        clv_vec3 way = vec3_scale(moved->rough.normal, copysign(1, asked.steps));
        for (size_t k = 0; k < moved->corner_count; k++) {
            clv_vec3 *move = &moves[tile_corners(work, moved)[k].joint];
            *move =
                vec3_add_scaled(*move, way, greater(fabs(asked.steps) - vec3_dot(*move, way), 0));
        }
    }
    for (size_t i = 0; moves && *has_moved && i < work->positions.count; i++) {
        work->positions.items[i] =
            vec3_add_scaled(work->positions.items[i], moves[i], 1 / steps_per_unit(work));
        work->largest_nudge = greater(
            work->largest_nudge, steps_per_unit(work) * vec3_distance(work->positions.items[i],
                                                                      work->originals.items[i]));
    }
    heap_free(work->heap, moves);
    return moves != NULL;
}
