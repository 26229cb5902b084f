#include "read/level/fields.h"

#include "base/input_limits.h"

field field_member(const field *object, const char *key)
{
    return (field){object->in, json_object_get(object->json, key), object, key, 0};
}

field field_item(const field *array, size_t index)
{
    return (field){array->in, json_array_get(array->json, index), array, NULL, index};
}

// With ": " after it, or empty at the top.
static char *place_of(const field *at)
{
    GString *place = g_string_new(at->parent ? ": " : "");
    for (; at->parent; at = at->parent) {
        g_autofree char *step = at->key ? g_strconcat(at->parent->parent ? "." : "", at->key, NULL)
                                        : g_strdup_printf("[%zu]", at->index);
        g_string_prepend(place, step);
    }
    return g_string_free(place, FALSE);
}

void field_add_place(const field *at)
{
    g_autofree char *place = place_of(at);
    error_prefix(at->in->error, "%s", place);
}

void field_warn(const field *at, warning_code code, const char *message)
{
    g_autofree char *place = place_of(at);
    scene_warn(at->in->scene, code, "%s%s", place, message);
}

static bool expected(const field *at, const char *wanted)
{
    if (json_is_array(at->json)) {
        return FIELD_FAIL(at, "expected %s, but found a list of %zu", wanted,
                          json_array_size(at->json));
    }
    if (!at->json || json_is_object(at->json)) {
        return FIELD_FAIL(at, "expected %s, but found %s", wanted,
                          at->json ? "an object" : "nothing");
    }
    if (json_is_number(at->json)) {
        return FIELD_FAIL(at, "expected %s, but found %g", wanted, json_number_value(at->json));
    }
    g_autofree char *found = json_dumps(at->json, JSON_ENCODE_ANY);
    return FIELD_FAIL(at, "expected %s, but found %.60s", wanted, found ? found : "text");
}

bool field_is_object(const field *at)
{
    return json_is_object(at->json) || expected(at, "an object in { }");
}

bool field_is_list(const field *at, size_t least, const char *of_what)
{
    if (json_is_array(at->json) && json_array_size(at->json) >= least) {
        return true;
    }
    g_autofree char *wanted = least > 0
                                  ? g_strdup_printf("a list of at least %zu %s", least, of_what)
                                  : g_strdup_printf("a list of %s", of_what);
    return expected(at, wanted);
}

static bool field_number(const field *at, double low, double high, double *value)
{
    if (!json_is_number(at->json)) {
        return expected(at, "a number");
    }
    *value = json_number_value(at->json);
    return (*value >= low && *value <= high) ||
           FIELD_FAIL(at, "%g is not between %g and %g", *value, low, high);
}

bool field_numbers(const field *at, size_t count, double *values)
{
    if (json_array_size(at->json) != count) {
        g_autofree char *wanted = g_strdup_printf("a list of %zu numbers", count);
        return expected(at, wanted);
    }
    for (size_t i = 0; i < count; i++) {
        field item = field_item(at, i);
        if (!field_number(&item, -LIMIT_COORDINATE, LIMIT_COORDINATE, &values[i])) {
            return false;
        }
    }
    return true;
}

void field_check_keys(const field *object, const char *known)
{
    g_auto(GStrv) keys = g_strsplit(known, " ", -1);
    for (void *at = json_object_iter(object->json); at;
         at = json_object_iter_next(object->json, at)) {
        const char *key = json_object_iter_key(at);
        if (!g_strv_contains((const char *const *)keys, key)) {
            g_autofree char *message = g_strdup_printf("unknown key \"%s\"", key);
            field_warn(object, WARNING_UNKNOWN_NAME, message);
        }
    }
}

bool member_is_given(const field *object, const char *key)
{
    return json_object_get(object->json, key) || FIELD_FAIL(object, "\"%s\" is missing", key);
}

bool member_number(const field *object, const char *key, double low, double high, double *value)
{
    field at = field_member(object, key);
    return !at.json || field_number(&at, low, high, value);
}

bool member_point(const field *object, const char *key, clv_vec3 *value)
{
    field at = field_member(object, key);
    double numbers[3] = {value->x, value->y, value->z};
    bool done = !at.json || field_numbers(&at, 3, numbers);
    *value = (clv_vec3){numbers[0], numbers[1], numbers[2]};
    return done;
}

bool member_flag(const field *object, const char *key, bool *value)
{
    field at = field_member(object, key);
    if (!json_is_boolean(at.json)) {
        return !at.json || expected(&at, "true or false");
    }
    *value = json_is_true(at.json);
    return true;
}

bool member_text(const field *object, const char *key, const char **value)
{
    field at = field_member(object, key);
    if (!json_is_string(at.json)) {
        return !at.json || expected(&at, "text in quotes");
    }
    *value = json_string_value(at.json);
    return true;
}

bool member_count(const field *object, const char *key, uint32_t low, uint32_t high,
                  uint32_t *count)
{
    double value = *count;
    if (!member_number(object, key, low, high, &value)) {
        return false;
    }
    *count = (uint32_t)value;
    return *count == value || FIELD_FAIL(object, "%s must be a whole number", key);
}

bool member_color(const field *object, const char *key, double high, clv_vec3 *color)
{
    field at = field_member(object, key);
    bool done = member_point(object, key, color);
    for (int i = 0; done && i < 3; i++) {
        double value = vec3_along(*color, i);
        done = (value >= 0 && value <= high) ||
               FIELD_FAIL(&at, "%g is not between 0 and %g", value, high);
    }
    return done;
}
