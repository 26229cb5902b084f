// Reading what `cleave check --json` prints.
#ifndef TESTS_CHECK_REPORTS_H
#define TESTS_CHECK_REPORTS_H

#include "support/check.h"
#include "support/program.h"

#include <glib.h>

// Whatever the exit status.
#define checked(...) report_of(run_cleave("check", "--json", __VA_ARGS__))

static inline json_t *report_of(outcome run)
{
    return json_of((outcome){.out = run.out, .err = run.err});
}

static inline const char *text_in(const json_t *object, const char *key)
{
    const char *text = json_string_value(json_object_get(object, key));
    require(text, "there is no %s", key);
    return text;
}

static inline clv_vec3 position_of(const json_t *object)
{
    clv_vec3 point;
    require(json_unpack(json_object_get(object, "position"), "[FFF]", &point.x, &point.y,
                        &point.z) == 0,
            "there is no position");
    return point;
}

// The first with that code whose message has that part, or NULL.
static inline json_t *find_problem(const json_t *report, const char *code, const char *part)
{
    size_t index;
    json_t *found;
    json_array_foreach (json_object_get(report, "problems"), index, found) {
        if (strcmp(text_in(found, "code"), code) == 0 && strstr(text_in(found, "message"), part)) {
            return found;
        }
    }
    return NULL;
}

static inline json_t *require_problem(const json_t *report, const char *severity_name,
                                      const char *code, const char *part)
{
    json_t *found = find_problem(report, code, part);
    require(found, "no %s with \"%s\" in %s", code, part, json_dumps(report, 0));
    assert_string_equal(text_in(found, "severity"), severity_name);
    return found;
}

// The tests' levels are checked without their games' textures.
static inline void assert_no_problems(const json_t *report)
{
    size_t index;
    json_t *found;
    json_array_foreach (json_object_get(report, "problems"), index, found) {
        require(g_str_has_prefix(text_in(found, "code"), "missing-texture") ||
                    strcmp(text_in(found, "code"), "missing-file") == 0,
                "%s", text_in(found, "message"));
    }
}

static inline bool is_completable(const json_t *report)
{
    const json_t *answer = json_object_get(report, "completable");
    require(json_is_boolean(answer), "it cannot tell: %s", json_dumps(report, 0));
    return json_is_true(answer);
}

#endif
