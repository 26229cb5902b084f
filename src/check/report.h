// A level's report: its problems, whether it can be finished, and what the game pays to draw it.
#ifndef CHECK_REPORT_H
#define CHECK_REPORT_H

#include "check/heat.h"
#include "check/verdict.h"

// As --game-mode spells them, ending with NULL.
extern const char *const game_mode_names[];

// For each completion, what ends a line that names the skill and the mode.
extern const char *const completion_endings[];

typedef struct report_options {
    bool with_heat;
    clv_visibility visibility; // for the heat of a Quake level; none stands for full
    clv_tree_options running;  // its threads and its progress
} report_options;

// A zeroed one is empty.
typedef struct level_report {
    problem_list problems;
    verdict finish;
    heat_map heat; // without `with_heat`, only the few samples that original Doom's limits need
} level_report;

// `findings` are those that the level's source was read with. A level of brushes needs its cells,
// and any level its tree. It fails only if it is cancelled, or the PVS cannot be found. The report
// is to be freed even then.
bool report_make(level_report *made, const clv_level *level, const game_findings *findings,
                 const report_options *options, clv_error *error);
void report_free(level_report *made);

// For each of the tour's machines, whether the rules never let a player start it. Free it with
// g_free. NULL if that is not known.
bool *report_locked_machines(const verdict *finish, const clv_source *source);

// Steps of report_make: the warnings, missing textures and leaks, and entities in walls.
void report_level_problems(problem_list *problems, const clv_level *level);

#endif
