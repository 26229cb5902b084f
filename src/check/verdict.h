// Whether a level can be finished, and how or why not.
#ifndef CHECK_VERDICT_H
#define CHECK_VERDICT_H

#include "check/survey.h"

typedef enum completion {
    COMPLETION_UNKNOWN,
    COMPLETION_POSSIBLE,
    COMPLETION_IMPOSSIBLE,
} completion;

typedef struct way_step {
    uint32_t rule;
    clv_vec3 feet; // where the player then is
} way_step;

typedef struct way_point {
    clv_vec3 feet;
    bool is_teleported; // to it
} way_point;

typedef ARRAY(survey_place) ground_array;

// A zeroed one says nothing.
typedef struct verdict {
    completion outcome;
    problem obstacle; // or what cannot be told; its message is NULL if there is a way
    ARRAY(way_step) steps;
    ARRAY(way_point) way;
    // These are of all that a player might reach or do, and are empty if that is not known.
    ground_array ground;
    bool *can_set_off; // for each rule
    bool *can_move;    // for each part
    bool has_doubt;    // the player may also set off something that is not modelled
} verdict;

// False if the options' progress callback cancels it. The verdict is to be freed even then.
bool verdict_find(verdict *made, const clv_scene *scene, const clv_tree_options *options);
void verdict_free(verdict *made);

// Such as "switch (linedef 12)". Free it with g_free.
char *describe_object(const char *name, map_object object);

// Such as "use the switch (linedef 12)".
char *describe_step(const game_rule *step);

#endif
