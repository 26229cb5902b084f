// Finishing and freeing a floor plan.
#include "source/plan.h"

#include "base/input_limits.h"

bool plan_add_outline(floor_plan *plan, const double *outline, size_t count,
                      const plan_flat flats[2], plan_texture walls, double light, clv_error *error)
{
    if (plan->lines.count + count > LIMIT_PLAN_ITEMS) {
        return FAIL(error, CLV_ERROR_LIMIT, "the plan has more than %u corners", LIMIT_PLAN_ITEMS);
    }
    plan->sectors_are_outlines = true;
    sidedef side = {.sector = (uint32_t)plan->sectors.count,
                    .paints = {walls, walls, {.material = NO_INDEX}}};
    plan_sector made = {.flats = {flats[FLOOR], flats[CEILING]}};
    made.light = made.flats[FLOOR].light = made.flats[CEILING].light = (int)round(255 * light);
    bool done = ARRAY_PUSH(plan->sectors, made);
    for (size_t i = 0; done && i < count; i++) {
        const double *from = outline + 2 * i, *to = outline + 2 * ring_next(i, count);
        done = ARRAY_PUSH(plan->lines, (linedef){.ends = {{from[0], from[1]}, {to[0], to[1]}},
                                                 .sides = {side, side}});
    }
    return done || FAIL_MEMORY(error);
}

clv_box plan_finish(floor_plan *plan)
{
    clv_box bounds = box_empty();
    for (size_t i = 0; i < plan->lines.count; i++) {
        linedef *line = &plan->lines.items[i];
        plan_point run = plan_sub(line->ends[1], line->ends[0]);
        size_t reached = 0;
        for (int side = 0; side < 2 && plan_length(run) > 0; side++) {
            uint32_t sector = line->sides[side].sector;
            for (int k = 0; sector != NO_INDEX && k < 4; k++, reached++) {
                plan_point end = line->ends[k / 2];
                bounds = box_with_point(
                    bounds,
                    plan_placed_point(
                        plan,
                        plan_at(end, plan_height(&plan->sectors.items[sector].flats[k % 2], end))));
            }
        }
        // A line that faces no sector divides nothing.
        line->plane = reached > 0
                          ? plane_through(plan_at(line->ends[0], 0), (clv_vec3){run.y, -run.x, 0})
                          : (clv_plane){.offset = 0};
    }
    return bounds;
}

void plan_free(floor_plan *plan)
{
    ARRAY_FREE(plan->sectors);
    ARRAY_FREE(plan->lines);
    ARRAY_FREE(plan->slabs);
    ARRAY_FREE(plan->slab_paints);
    ARRAY_FREE(plan->things);
}

bool plan_index_lines(const floor_plan *plan, box_index *index)
{
    bool done = true;
    for (uint32_t i = 0; done && i < plan->lines.count; i++) {
        const linedef *line = &plan->lines.items[i];
        done = (line->sides[0].sector == NO_INDEX && line->sides[1].sector == NO_INDEX) ||
               box_index_add(index, linedef_bounds(line), i);
    }
    return done && box_index_build(index);
}

bool linedef_crosses_square(const linedef *line, plan_point centre, double half_side)
{
    plan_point from = plan_sub(line->ends[0], centre), to = plan_sub(line->ends[1], centre);
    return lesser(from.x, to.x) < half_side && greater(from.x, to.x) > -half_side &&
           lesser(from.y, to.y) < half_side && greater(from.y, to.y) > -half_side &&
           fabs(from.x * to.y - from.y * to.x) <
               half_side * (fabs(to.x - from.x) + fabs(to.y - from.y));
}
