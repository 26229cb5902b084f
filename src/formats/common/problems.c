#include "formats/common/problems.h"

#include "base/input_limits.h"
#include "base/sort.h"

const char *const problem_code_names[PROBLEM_CODES] = {
    [PROBLEM_LEAK] = "leak",
    [PROBLEM_LEAK_UNTESTED] = "leak-untested",
    [PROBLEM_NO_START] = "no-start",
    [PROBLEM_NO_EXIT] = "no-exit",
    [PROBLEM_UNREACHABLE_EXIT] = "unreachable-exit",
    [PROBLEM_CANNOT_TELL] = "cannot-tell",
    [PROBLEM_MISSING_KEY] = "missing-key",
    [PROBLEM_ENGINE_LIMIT] = "engine-limit",
    [PROBLEM_DANGLING_TARGET] = "dangling-target",
    [PROBLEM_UNTARGETED_ENTITY] = "untargeted-entity",
    [PROBLEM_MISSING_ACTIVATION] = "missing-activation",
    [PROBLEM_STUCK_ENTITY] = "stuck-entity",
    [PROBLEM_ENTITY_IN_VOID] = "entity-in-void",
    [PROBLEM_UNKNOWN_CLASS] = "unknown-class",
    [PROBLEM_BAD_ENTITY] = "bad-entity",
    [PROBLEM_MISSING_TEXTURE] = "missing-texture",
    [PROBLEM_UNTEXTURED_WALL] = "untextured-wall",
    [PROBLEM_UNCLOSED_SECTOR] = "unclosed-sector",
    [PROBLEM_BAD_LINEDEF] = "bad-linedef",
    [PROBLEM_DUPLICATE_BRUSH] = "duplicate-brush",
    [PROBLEM_SLIVER_BRUSH] = "sliver-brush",
    [PROBLEM_MIXED_CONTENTS] = "mixed-contents",
    [PROBLEM_UNREACHABLE_SECRET] = "unreachable-secret",
    [PROBLEM_UNREACHABLE_ITEM] = "unreachable-item",
    [PROBLEM_BAD_GEOMETRY] = "bad-geometry",
    [PROBLEM_NOT_CLOSED] = "not-closed",
    [PROBLEM_MISSING_FILE] = "missing-file",
    [PROBLEM_LEFT_OUT] = "left-out",
    [PROBLEM_ASSUMED] = "assumed",
    [PROBLEM_TOO_MANY] = "too-many",
};

void problems_add(problem_list *list, problem added, const char *format, ...)
{
    // A warning never crowds out an error.
    size_t room = (added.level == SEVERITY_ERROR ? 2 : 1) * (size_t)LIMIT_PROBLEMS_OF_CODE;
    if (list->counts[added.code]++ >= room) {
        return;
    }
    va_list values;
    va_start(values, format);
    added.message = g_strdup_vprintf(format, values);
    va_end(values);
    must(ARRAY_PUSH(list->all, added));
}

static int by_importance(const void *a, const void *b, G_GNUC_UNUSED void *unused)
{
    const problem *first = a, *second = b;
    return first->level != second->level ? COMPARE(first->level, second->level)
                                         : COMPARE(first->code, second->code);
}

void problems_finish(problem_list *list)
{
    size_t listed[PROBLEM_CODES] = {0};
    for (size_t i = 0; i < list->all.count; i++) {
        listed[list->all.items[i].code]++;
    }
    for (size_t code = 0; code < PROBLEM_TOO_MANY; code++) {
        if (list->counts[code] > listed[code]) {
            problems_add(list, (problem){PROBLEM_TOO_MANY, .level = SEVERITY_WARNING},
                         "%zu more of %s are not listed", list->counts[code] - listed[code],
                         problem_code_names[code]);
        }
    }
    // This sort is stable.
    g_qsort_with_data(list->all.items, (gint)list->all.count, sizeof(problem), by_importance, NULL);
}

void problems_free(problem_list *list)
{
    for (size_t i = 0; i < list->all.count; i++) {
        g_free(list->all.items[i].message);
    }
    ARRAY_FREE(list->all);
    *list = (problem_list){0};
}

void findings_free(game_findings *findings)
{
    problems_free(&findings->problems);
    if (findings->meter) {
        findings->destroy_meter(g_steal_pointer(&findings->meter));
    }
}
