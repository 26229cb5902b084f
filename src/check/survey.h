// A survey is the graph of where a player could go with every door open: places, the links between
// them, and the places from which each rule is set off. Each link and touch has the fact that it
// needs.
#ifndef CHECK_SURVEY_H
#define CHECK_SURVEY_H

#include "check/logic.h"
#include "level/scene.h"

#include <cleave/tree.h>

// Places are small, so that a way through their links follows the walls.
typedef struct survey_place {
    clv_vec3 feet; // near its middle
    clv_box area;  // of its footholds
    bool is_ground;
    uint32_t first_link, link_count;
    uint32_t first_touch, touch_count;
    uint32_t first_entry, entry_count; // in `entries`
} survey_place;

typedef struct place_link {
    uint32_t from, to, fact;
    uint32_t teleporter; // its rule, or NO_INDEX
    float cost;          // from the middle of one place to that of the other
    clv_vec3 entry, exit;
} place_link;

typedef struct rule_touch {
    uint32_t place, rule, fact;
    clv_vec3 feet;
} rule_touch;

// The first place leads to each start.
typedef struct survey {
    game_logic logic;
    ARRAY(survey_place) places;
    ARRAY(place_link) links;
    index_array entries; // the links, by the places that they lead to
    ARRAY(rule_touch) touches;
} survey;

typedef enum survey_outcome {
    SURVEY_DONE,
    SURVEY_TOO_LARGE,
    SURVEY_CANCELLED,
} survey_outcome;

// The survey is to be freed whatever the outcome.
survey_outcome survey_create(survey *made, const clv_scene *scene, const clv_tree_options *options);
void survey_free(survey *made);

// Gives the links of the cheapest way between two places, from the last, or is false if there is
// none. A link costs more by the toll of its fact, which may be infinite.
bool survey_find_way(const survey *map, uint32_t from, uint32_t to, const float *tolls,
                     index_array *links);

#endif
