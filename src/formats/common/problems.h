// Problems: what will break in a game, each with the object that an editor would show.
#ifndef FORMATS_COMMON_PROBLEMS_H
#define FORMATS_COMMON_PROBLEMS_H

#include "base/error.h"
#include "source/rules.h"

#include <glib.h>

// For the growth of an array in a check. Without memory the program ends, as it does in GLib.
static inline void must(bool has_memory)
{
    if (!has_memory) {
        g_error("out of memory");
    }
}

// docs/checking.md says what each means.
typedef enum problem_code {
    PROBLEM_LEAK,
    PROBLEM_LEAK_UNTESTED,
    PROBLEM_NO_START,
    PROBLEM_NO_EXIT,
    PROBLEM_UNREACHABLE_EXIT,
    PROBLEM_CANNOT_TELL,
    PROBLEM_MISSING_KEY,
    PROBLEM_ENGINE_LIMIT,
    PROBLEM_DANGLING_TARGET,
    PROBLEM_UNTARGETED_ENTITY,
    PROBLEM_MISSING_ACTIVATION,
    PROBLEM_STUCK_ENTITY,
    PROBLEM_ENTITY_IN_VOID,
    PROBLEM_UNKNOWN_CLASS,
    PROBLEM_BAD_ENTITY,
    PROBLEM_MISSING_TEXTURE,
    PROBLEM_UNTEXTURED_WALL,
    PROBLEM_UNCLOSED_SECTOR,
    PROBLEM_BAD_LINEDEF,
    PROBLEM_DUPLICATE_BRUSH,
    PROBLEM_SLIVER_BRUSH,
    PROBLEM_MIXED_CONTENTS,
    PROBLEM_UNREACHABLE_SECRET,
    PROBLEM_UNREACHABLE_ITEM,
    PROBLEM_BAD_GEOMETRY,
    PROBLEM_NOT_CLOSED,
    PROBLEM_MISSING_FILE,
    PROBLEM_LEFT_OUT,
    PROBLEM_ASSUMED,
    PROBLEM_TOO_MANY,
    PROBLEM_CODES,
} problem_code;

// As `cleave check` spells them.
extern const char *const problem_code_names[PROBLEM_CODES];

typedef enum severity {
    SEVERITY_ERROR,
    SEVERITY_WARNING,
} severity;

typedef struct problem {
    problem_code code;
    severity level;
    map_object object;
    bool has_position;
    clv_vec3 position;
    clv_vec3 facing; // the side to see it from, or zero for any
    bool is_outlook; // it is of the view from there, and `facing` is behind the player
    char *message;
} problem;

// A zeroed list is empty.
typedef struct problem_list {
    ARRAY(problem) all;
    size_t counts[PROBLEM_CODES]; // with those past LIMIT_PROBLEMS_OF_CODE, which are left out
} problem_list;

static inline problem problem_at(problem_code code, severity level, map_object object,
                                 clv_vec3 position)
{
    return (problem){code, level, object, true, .position = position};
}

void problems_add(problem_list *list, problem added, const char *format, ...) PRINTF_LIKE(3);

// Says how many were left out, and sorts the errors first and then by code.
void problems_finish(problem_list *list);
void problems_free(problem_list *list);

// What a reader finds when it is asked to check. A zeroed one is empty.
typedef struct game_findings {
    problem_list problems;
    struct frame_meter *meter; // for a map in Doom's own format, or NULL
    void (*destroy_meter)(struct frame_meter *meter);
    bool is_for_original; // it needs no port, and so is held to original Doom's limits
} game_findings;

void findings_free(game_findings *findings);

#endif
