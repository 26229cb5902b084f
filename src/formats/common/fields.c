#include "formats/common/fields.h"

#include "base/input_limits.h"
#include "formats/common/scanner.h"

// jansson's message, or plainer words for what people type and JSON forbids. `at` is the last
// letter that it read.
static const char *cause_of(const json_error_t *fault, const char *text, const char *at)
{
    if (json_error_code(fault) == json_error_null_character) {
        return "text may not hold the character \\u0000";
    }
    const char *before = at;
    while (before > text && g_ascii_isspace(before[-1])) {
        before--;
    }
    if ((*at == '}' || *at == ']') && before > text && before[-1] == ',') {
        return "JSON allows no comma before a closing bracket";
    }
    return *at == '/' || *at == '#' ? "JSON allows no comments" : fault->text;
}

// jansson stops after the digits that follow a decimal comma, where it wanted a key. Its own count
// of lines passes over a lone CR.
static bool explain_fault(reader *in, GBytes *text, const json_error_t *fault)
{
    scanner scan = scanner_start(text, (scanner_syntax){.comment = "\n"}, in->error);
    const char *stop = scan.at + MIN((size_t)fault->position, g_bytes_get_size(text));
    for (scanner next = scan; scanner_next_line(&next) && next.at < stop;) {
        scan = next;
    }
    scan.at = stop;
    while (scan.at > scan.line_start && strchr("-,0123456789", scan.at[-1])) {
        scan.at--;
    }
    if (!scanner_lacks_decimal_comma(&scan)) {
        return false;
    }
    scan.at = stop > scan.line_start ? g_utf8_find_prev_char(scan.line_start, stop) : NULL;
    scan.at = scan.at ? scan.at : scan.line_start;
    return SCANNER_FAIL(&scan, "%s", cause_of(fault, g_bytes_get_data(text, NULL), scan.at));
}

json_t *field_parse(reader *in, GBytes *text, size_t flags)
{
    json_error_t fault;
    json_t *json = json_loadb(g_bytes_get_data(text, NULL), g_bytes_get_size(text),
                              flags | JSON_DECODE_INT_AS_REAL, &fault);
    if (!json) {
        explain_fault(in, text, &fault);
    }
    return json;
}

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
    source_warn(at->in->source, code, "%s%s", place, message);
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

void member_leave_out(const field *object, const char *key, const char *reason)
{
    field at = field_member(object, key);
    if (at.json) {
        g_autofree char *message = g_strconcat("left out, as ", reason, NULL);
        field_warn(&at, WARNING_UNKNOWN_NAME, message);
    }
}

void member_goes_with(const field *object, const char *key, const char *needed)
{
    if (!json_object_get(object->json, needed)) {
        g_autofree char *reason = g_strdup_printf("there is no \"%s\"", needed);
        member_leave_out(object, key, reason);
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

bool member_choice(const field *object, const char *key, const char *const *names,
                   const char *listed, int *index)
{
    const char *name = NULL;
    bool done = member_text(object, key, &name);
    for (int i = 0; name && names[i]; i++) {
        if (strcmp(name, names[i]) == 0) {
            *index = i;
            return true;
        }
    }
    field at = field_member(object, key);
    return done && (!name || FIELD_FAIL(&at, "\"%s\" is not %s", name, listed));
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
