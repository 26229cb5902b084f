#include "check/viewpoint.h"

#include <cleave/trace.h>

enum {
    DIRECTIONS = 96,
    // Open space is sought at so many distances, each twice the last and the last the whole.
    DOUBLINGS = 7,
};

// The eye stops at this share of the room that there is.
#define ROOM_SHARE 0.85

// A crack that leaves less than this share of the distance is not open space.
#define LEAST_ROOM (1.0 / 16)

// A view from about this sine above the level is preferred.
#define BEST_RISE 0.3

// Directions on a spiral, which cover the sphere evenly.
static clv_vec3 direction_at(int index)
{
    double z = 1 - (2 * index + 1.0) / DIRECTIONS, angle = index * PI * (3 - sqrt(5));
    return (clv_vec3){sqrt(1 - z * z) * cos(angle), sqrt(1 - z * z) * sin(angle), z};
}

static bool is_open(const clv_level *level, clv_vec3 point)
{
    if (source_is_one_plan(level->scene->source)) {
        const plan_layout *layout = level->scene->layouts.items;
        uint32_t sector = layout_subsector_at(layout, point)->sector;
        const plan_flat *flats =
            sector == NO_INDEX ? NULL : layout->plan->sectors.items[sector].flats;
        plan_point under = {point.x, point.y};
        return flats && point.z > plan_height(&flats[FLOOR], under) &&
               point.z < plan_height(&flats[CEILING], under);
    }
    const brush_set *set = &level->scene->source->brushwork;
    for (size_t i = 0; i < set->brushes.count; i++) {
        const brush *solid = &set->brushes.items[i];
        if (solid->model != WORLD_MODEL && brush_stops_sweeps(solid) &&
            brush_contains(set, solid, point, 0)) {
            return false;
        }
    }
    return !level->cells || clv_cells_locate(level->cells, point).contents < CLV_CONTENTS_SKY;
}

typedef struct outlook {
    clv_vec3 eye;
    double room; // as a share of the distance
} outlook;

// The best place to look at an open point from.
static outlook outlook_on(const clv_level *level, clv_vec3 start, clv_vec3 facing, clv_vec3 up,
                          double distance)
{
    outlook best = {start, 0};
    double most = 0;
    for (int i = 0; i < DIRECTIONS; i++) {
        clv_vec3 way = direction_at(i);
        clv_hit met = clv_tree_trace(level->tree, start, vec3_add_scaled(start, way, distance));
        double room = met.hit ? met.fraction : 1;
        clv_vec3 eye = vec3_add_scaled(start, way, ROOM_SHARE * room * distance);
        double worth = sqrt(room) * (2 + 1.5 * vec3_dot(way, facing)) *
                       (2 - fabs(vec3_dot(way, up) - BEST_RISE));
        // Straight above, the camera would have no heading.
        if (worth > most && fabs(vec3_dot(way, up)) < 0.95 && is_open(level, eye)) {
            most = worth;
            best = (outlook){eye, room};
        }
    }
    return best;
}

clv_vec3 viewpoint_for(const clv_level *level, clv_vec3 target, clv_vec3 facing, clv_vec3 up,
                       double distance)
{
    for (int doubling = -DOUBLINGS; doubling <= 0; doubling++) {
        for (int i = -1; i < DIRECTIONS; i++) {
            clv_vec3 start = vec3_add_scaled(target, i < 0 ? facing : direction_at(i),
                                             ldexp(distance, doubling));
            outlook found = is_open(level, start) ? outlook_on(level, start, facing, up, distance)
                                                  : (outlook){.room = 0};
            if (found.room > LEAST_ROOM) {
                return found.eye;
            }
        }
    }
    clv_vec3 aslant = vec3_normalize(vec3_add_scaled(vec3_perpendicular(up), up, BEST_RISE));
    return vec3_add_scaled(target, aslant, distance);
}
