// Steering a walker along a route.
#include "base/arguments.h"
#include "walk/walker.h"

#include <cleave/way.h>

// A point is reached within this share of the body's width.
#define REACHED_OF_WIDTH 0.0625

// The walker slows so as to need this long for the rest of a leg, but not below a share of its
// speed.
#define BRAKING_SECONDS 0.15
#define LEAST_PACE 0.1

static bool has_reached(const clv_walker *walker, const clv_way *way, size_t index, clv_vec3 feet)
{
    const clv_body *body = &walker->body;
    if (index == 0) {
        return true;
    }
    size_t arrival =
        index + (index + 1 < way->point_count && way->moves[index] != CLV_MOVE_TELEPORT);
    if (way->moves[arrival] == CLV_MOVE_TELEPORT) {
        for (size_t i = 0; i < walker->event_count; i++) {
            if (walker->events[i].kind == CLV_WALK_TELEPORTED) {
                return true;
            }
        }
        return false;
    }
    // A lift or a liquid may have taken the walker part of the way up to the next point already.
    clv_vec3 offset = vec3_sub(feet, way->points[index]);
    double step = body->step + 2 * walker->world.tolerance, rise = walker_rise(walker, offset);
    double climb = way->moves[arrival] == CLV_MOVE_LIFT || way->moves[arrival] == CLV_MOVE_SWIM
                       ? walker_rise(walker, vec3_sub(way->points[arrival], way->points[index]))
                       : 0;
    return vec3_length(walker_horizontal(walker, offset)) <= REACHED_OF_WIDTH * body->width &&
           rise >= -step && rise <= climb + step && (walker->on_ground || walker->is_swimming);
}

bool clv_way_follow(const clv_way *way, const clv_walker *walker, size_t *next,
                    clv_walk_input *input, clv_error *error)
{
    if (!GIVEN(way, error) || !GIVEN(walker, error) || !GIVEN(next, error) ||
        !GIVEN(input, error) ||
        !REQUIRE(way->found && way->points && way->moves, error, "no way was found")) {
        return false;
    }
    clv_vec3 feet = clv_walker_state(walker).feet;
    while (*next < way->point_count && has_reached(walker, way, *next, feet)) {
        // One teleport passes the point before it and its own, and no later one.
        if (way->moves[(*next)++] == CLV_MOVE_TELEPORT) {
            break;
        }
    }
    *input = (clv_walk_input){.jump = false};
    if (*next >= way->point_count) {
        return true;
    }
    clv_vec3 offset = vec3_sub(way->points[*next], feet);
    bool climbs_out = way->moves[*next] == CLV_MOVE_SWIM && walker_rise(walker, offset) > 0;
    offset = walker->is_swimming && !climbs_out ? offset : walker_horizontal(walker, offset);
    double pace =
        clamp(vec3_length(offset) / (BRAKING_SECONDS * walker->body.speed), LEAST_PACE, 1);
    *input = (clv_walk_input){vec3_scale(vec3_normalize(offset), climbs_out ? 1 : pace),
                              .jump = climbs_out};
    return true;
}
