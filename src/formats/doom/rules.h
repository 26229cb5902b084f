// Filling in the rules of a Doom map, and the tour that is made from them.
#ifndef FORMATS_DOOM_RULES_H
#define FORMATS_DOOM_RULES_H

#include "formats/common/problems.h"
#include "formats/doom/line_actions.h"
#include "formats/doom/lookup.h"
#include "formats/doom/materials.h"
#include "formats/doom/tags.h"

typedef struct landing {
    uint32_t thing, sector;
} landing;

typedef struct rule_builder {
    const doom_map *map;
    map_lookup *lookup;
    picture_cache *pictures;
    const GArray *sector_tags;
    game_rules *rules;
    problem_list *problems;  // or NULL
    uint32_t *parts;         // of each sector's floor and ceiling, or NO_INDEX
    uint32_t *stair_of;      // for each sector, the last rule that made it a step
    ARRAY(landing) landings; // in the order of their sectors
} rule_builder;

// Adds the linedefs' rules and, if the map is being checked, those of its things and sectors.
// `lookup` must have the source's plan.
bool map_add_rules(map_lookup *lookup, material_set *materials, const GArray *sector_tags);

// Gives the last rule the action's effects on the sectors of its tag. Returns how many have it.
size_t rules_act_on_tag(rule_builder *work, const line_action *action);

// Gives the last rule a line to be set off at.
void rules_add_line(rule_builder *work, uint32_t line);
void rules_add_things(rule_builder *work);

// Doors and lifts that start when the walker comes near, whatever key or switch they need. Sets
// `travels` to how far each sector's floor, and then its ceiling, rises or sinks on that tour.
bool map_add_tour(const map_lookup *lookup, clv_source *source, double *travels, clv_error *error);

#endif
