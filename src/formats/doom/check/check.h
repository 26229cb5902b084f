// Finding what will break when Doom plays a map. The plan must be complete, with its rules.
#ifndef FORMATS_DOOM_CHECK_CHECK_H
#define FORMATS_DOOM_CHECK_CHECK_H

#include "formats/doom/rules.h"

void map_check(const doom_map *map, material_set *materials, game_findings *findings);

// The rest are its steps.

typedef struct map_checker {
    const doom_map *map;
    map_lookup lookup;
    material_set *materials;
    const game_rules *rules;
    problem_list *problems;
    // For each sector's floor and ceiling, the lowest and the highest that it can be.
    double (*ranges)[2][2];
    double (*sure_ranges)[2][2]; // the same, by one move from the start
    bool *is_played; // for each side: it is joined to a start or a landing, and so may be seen
} map_checker;

static inline problem problem_of_side(const map_checker *work, problem_code code, severity level,
                                      uint32_t side)
{
    problem made =
        problem_at(code, level, linedef_object(side / 2), lookup_side_point(&work->lookup, side));
    made.facing = lookup_side_normal(&work->lookup, side);
    return made;
}

void check_lines(map_checker *work);
void check_sectors(map_checker *work);
void check_walls(map_checker *work);
void check_things(map_checker *work);

#endif
