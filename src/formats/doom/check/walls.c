// Walls that have no texture, which the game shows as holes.
//
// Where a step has none, the game spreads the flat beyond the step over it. Mappers use that for
// deep water and unseen steps, by leaving every side of a sector bare.
#include "formats/doom/check/check.h"
#include "formats/doom/line_effects.h"

// A bare step of up to this height is only a smear of the floor.
#define UNSEEN_STEP 24.0

typedef struct wall_checker {
    map_checker *all;
    bool *has_false_flats; // for each sector
    bool (*is_trick)[2];   // for each sector's floor and ceiling
} wall_checker;

static const char *texture_of(const map_checker *work, uint32_t side, int part)
{
    return map_side_of(work->map, &work->map->lines.items[side / 2], side % 2)->textures[part];
}

static bool shows_sky(const map_checker *work, uint32_t sector, int flat)
{
    const char *sky = work->materials->info.sky_flat;
    return sky && work->map->sectors.items[sector].flats[flat].texture == sky;
}

// How far the flat beyond a side stands in from its own, at the start.
static double step_of(const map_checker *work, uint32_t side, int flat)
{
    const map_lookup *lookup = &work->lookup;
    return (flat == FLOOR ? 1 : -1) *
           (lookup_height(lookup, lookup_sector_of(lookup, side ^ 1), flat) -
            lookup_height(lookup, lookup_sector_of(lookup, side), flat));
}

// Whether every step of the sector is bare, and it is sunk, or raised by no more than a stair. The
// steps must go round it, and not only round blocks that stand inside it.
static bool is_flooded(const map_checker *work, uint32_t sector, int flat)
{
    clv_box steps = box_empty(), whole = lookup_sector_bounds(&work->lookup, sector);
    FOR_EACH_SIDE (&work->lookup, sector, side) {
        if (lookup_sector_of(&work->lookup, side ^ 1) == NO_INDEX) {
            continue;
        }
        double step = step_of(work, side, flat);
        if (step != 0 &&
            (step < -UNSEEN_STEP || texture_of(work, step > 0 ? side : side ^ 1, flat))) {
            return false;
        }
        steps = step != 0
                    ? box_union(steps, linedef_bounds(&work->lookup.plan->lines.items[side / 2]))
                    : steps;
    }
    return steps.min.x == whole.min.x || steps.max.x == whole.max.x || steps.min.y == whole.min.y ||
           steps.max.y == whole.max.y;
}

// The most of the step that can show in its sector, with the two flats at their furthest apart.
static double most_shown(const map_checker *work, uint32_t own, uint32_t other, int flat)
{
    double bottom = work->sure_ranges[own][FLOOR][0], top = work->sure_ranges[own][CEILING][1];
    return flat == FLOOR ? lesser(work->sure_ranges[other][FLOOR][1], top) - bottom
                         : top - greater(work->sure_ranges[other][CEILING][0], bottom);
}

static bool moves(const map_checker *work, uint32_t sector, int flat)
{
    return work->sure_ranges[sector][flat][0] < work->sure_ranges[sector][flat][1];
}

static void check_step(const wall_checker *walls, uint32_t side, int flat)
{
    const map_checker *work = walls->all;
    uint32_t own = lookup_sector_of(&work->lookup, side),
             other = lookup_sector_of(&work->lookup, side ^ 1);
    double step = step_of(work, side, flat), height = most_shown(work, own, other, flat);
    // A floor above its ceiling is a trick that makes it move at once.
    bool is_inverted =
        lookup_height(&work->lookup, own, FLOOR) > lookup_height(&work->lookup, own, CEILING);
    // Two flats that are level and both move are taken to move together.
    bool is_together = step <= 0 && moves(work, own, flat) && moves(work, other, flat);
    if (own == other || height <= 0 || is_together || is_inverted || texture_of(work, side, flat) ||
        shows_sky(work, other, flat) || walls->has_false_flats[own] ||
        walls->has_false_flats[other] ||
        plan_is_sloped(work->lookup.plan->sectors.items[own].flats) ||
        plan_is_sloped(work->lookup.plan->sectors.items[other].flats) ||
        (step > 0 && (walls->is_trick[own][flat] || walls->is_trick[other][flat]))) {
        return;
    }
    problem found = problem_of_side(work, PROBLEM_UNTEXTURED_WALL, SEVERITY_WARNING, side);
    if (step > 0) {
        found.position.z = lookup_height(&work->lookup, own, flat) +
                           (flat == FLOOR ? 0.5 : -0.5) * lesser(step, height);
    }
    problems_add(work->problems, found,
                 "the %s of linedef %u has no %s texture, and %g units of it %s",
                 side % 2 ? "back" : "front", side / 2, flat == FLOOR ? "lower" : "upper", height,
                 step > 0 ? "show" : "show once a sector has moved");
}

void check_walls(map_checker *work)
{
    const doom_map *map = work->map;
    g_autofree bool *has_false_flats = g_new0(bool, map->sectors.count);
    g_autofree bool(*is_trick)[2] = g_malloc_n(map->sectors.count, sizeof *is_trick);
    g_autoptr(GArray) tags = map_sector_tags(map);
    for (size_t i = 0; i < map->lines.count; i++) {
        line_effect effect = line_effect_of(map, &map->lines.items[i]);
        FOR_EACH_TAGGED (tags, effect.arguments[0], at) {
            if (effect.special != TRANSFER_HEIGHTS || has_false_flats[at->index]) {
                break;
            }
            has_false_flats[at->index] = true;
        }
    }
    for (uint32_t i = 0; i < 2 * map->sectors.count; i++) {
        is_trick[i / 2][i % 2] = is_flooded(work, i / 2, i % 2);
    }
    wall_checker walls = {work, has_false_flats, is_trick};
    for (uint32_t side = 0; side < 2 * map->lines.count; side++) {
        uint32_t own = lookup_sector_of(&work->lookup, side);
        if (!work->is_played[side] ||
            work->sure_ranges[own][CEILING][1] <= work->sure_ranges[own][FLOOR][0]) {
            continue;
        }
        if (lookup_sector_of(&work->lookup, side ^ 1) != NO_INDEX) {
            check_step(&walls, side, FLOOR);
            check_step(&walls, side, CEILING);
        } else if (!texture_of(work, side, MIDDLE) &&
                   line_effect_of(map, &map->lines.items[side / 2]).special != LINE_HORIZON) {
            problems_add(work->problems,
                         problem_of_side(work, PROBLEM_UNTEXTURED_WALL, SEVERITY_ERROR, side),
                         "linedef %u is a wall with no texture", side / 2);
        }
    }
}
