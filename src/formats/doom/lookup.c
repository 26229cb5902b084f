#include "formats/doom/lookup.h"

#include "formats/common/problems.h"

// A ray is tried at this length first, and then at so many times the last.
#define FIRST_RAY 128.0
#define RAY_GROWTH 8

#define EYE_HEIGHT 41.0

map_lookup lookup_open(const doom_map *map, const floor_plan *plan)
{
    map_lookup made = {map, plan, g_new(uint32_t, map->sectors.count + 1),
                       g_new(uint32_t, 2 * map->lines.count), .bounds = box_empty()};
    memset(made.first_side, 0xFF, map->sectors.count * sizeof *made.first_side);
    for (uint32_t side = 2 * (uint32_t)plan->lines.count; side-- > 0;) {
        uint32_t sector = plan_sidedef(plan, side)->sector;
        if (sector != NO_INDEX) {
            made.next_side[side] = made.first_side[sector];
            made.first_side[sector] = side;
            made.bounds = box_union(made.bounds, linedef_bounds(&plan->lines.items[side / 2]));
        }
    }
    return made;
}

void lookup_close(map_lookup *lookup)
{
    g_free(lookup->first_side);
    g_free(lookup->next_side);
    box_index_free(&lookup->lines);
}

const box_index *lookup_lines(map_lookup *lookup)
{
    if (lookup->lines.nodes.count == 0) {
        must(plan_index_lines(lookup->plan, &lookup->lines));
    }
    return &lookup->lines;
}

uint32_t lookup_side_east_of(map_lookup *lookup, plan_point point)
{
    const box_index *lines = lookup_lines(lookup);
    uint32_t met = NO_INDEX;
    for (double length = FIRST_RAY, before = 0;
         met == NO_INDEX && point.x + before <= lookup->bounds.max.x; length *= RAY_GROWTH) {
        clv_box ray = {plan_at(point, 0), {point.x + length, point.y, 0}};
        double nearest = before = length, least_lean = HUGE_VAL;
        for (uint32_t cursor = 0, i; (i = box_index_next(lines, ray, &cursor)) != NO_INDEX;) {
            plan_point from = plan_sub(lookup->plan->lines.items[i].ends[0], point);
            plan_point to = plan_sub(lookup->plan->lines.items[i].ends[1], point);
            if ((from.y > 0) == (to.y > 0)) {
                continue;
            }
            // Of lines that meet on the ray, the first is the one that leans furthest west above
            // it.
            plan_point low = from.y > 0 ? to : from;
            double lean = (to.x - from.x) / (to.y - from.y), distance = low.x - lean * low.y;
            if (distance > 0 &&
                (distance < nearest || (distance == nearest && lean <= least_lean))) {
                nearest = distance;
                least_lean = lean;
                met = 2 * i + (to.y > from.y);
            }
        }
    }
    return met;
}

uint32_t lookup_sector_at(map_lookup *lookup, plan_point point)
{
    uint32_t met = lookup_side_east_of(lookup, point);
    return met == NO_INDEX ? NO_INDEX : lookup_sector_of(lookup, met);
}

clv_box lookup_sector_bounds(const map_lookup *lookup, uint32_t sector)
{
    clv_box bounds = box_empty();
    FOR_EACH_SIDE (lookup, sector, side) {
        bounds = box_union(bounds, linedef_bounds(&lookup->plan->lines.items[side / 2]));
    }
    bounds.min.z = lookup_height(lookup, sector, FLOOR);
    bounds.max.z = greater(bounds.min.z, lookup_height(lookup, sector, CEILING));
    return bounds;
}

clv_vec3 lookup_side_point(const map_lookup *lookup, uint32_t side)
{
    const plan_point *ends = lookup->plan->lines.items[side / 2].ends;
    uint32_t sector = lookup_sector_of(lookup, side);
    sector = sector == NO_INDEX ? lookup_sector_of(lookup, side ^ 1) : sector;
    double floor = sector == NO_INDEX ? 0 : lookup_height(lookup, sector, FLOOR);
    double room = sector == NO_INDEX ? 0 : lookup_height(lookup, sector, CEILING) - floor;
    return plan_at(plan_lerp(ends[0], ends[1], 0.5), floor + clamp(room / 2, 0, EYE_HEIGHT));
}

clv_vec3 lookup_side_normal(const map_lookup *lookup, uint32_t side)
{
    const plan_point *ends = lookup->plan->lines.items[side / 2].ends;
    plan_point run = plan_sub(ends[!(side % 2)], ends[side % 2]);
    return vec3_normalize((clv_vec3){run.y, -run.x, 0});
}
