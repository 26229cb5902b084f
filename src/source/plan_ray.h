// A ray to the east across a floor plan, by which a point's sector is found with no partition.
#ifndef SOURCE_PLAN_RAY_H
#define SOURCE_PLAN_RAY_H

#include "source/plan.h"

// How far east of the point the line is, or infinity.
static inline double linedef_distance_east(const linedef *line, plan_point point)
{
    plan_point a = line->ends[0], b = line->ends[1];
    if ((a.y > point.y) == (b.y > point.y)) {
        return HUGE_VAL;
    }
    double distance = a.x + (b.x - a.x) * (point.y - a.y) / (b.y - a.y) - point.x;
    return distance > 0 ? distance : HUGE_VAL;
}

// The sector on the near side of the first linedef to the east, or NO_INDEX.
static inline uint32_t plan_sector_by_ray(const floor_plan *plan, plan_point point)
{
    uint32_t sector = NO_INDEX;
    double nearest = HUGE_VAL;
    for (size_t i = 0; i < plan->lines.count; i++) {
        const linedef *line = &plan->lines.items[i];
        double distance = linedef_distance_east(line, point);
        if (distance < nearest) {
            nearest = distance;
            sector = line->sides[line->ends[1].y > line->ends[0].y].sector;
        }
    }
    return sector;
}

#endif
