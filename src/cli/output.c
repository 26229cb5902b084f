#include "cli/output.h"

#include "cli/progress.h"

#include <glib.h>

static void print_safely(FILE *stream, const char *text)
{
    g_autofree char *valid = g_utf8_make_valid(text, -1);
    for (const char *at = valid; *at; at = g_utf8_next_char(at)) {
        gunichar letter = g_utf8_get_char(at);
        if (g_unichar_iscntrl(letter)) {
            fprintf(stream, "\\x%02x", letter);
        } else {
            fwrite(at, 1, (size_t)(g_utf8_next_char(at) - at), stream);
        }
    }
}

static void print_line(const char *prefix, const char *message)
{
    progress_end();
    fputs(prefix, stderr);
    print_safely(stderr, message);
    fputc('\n', stderr);
}

bool print_names(char *const *names, clv_error *error)
{
    for (; *names; names++) {
        print_safely(stdout, *names);
        putchar('\n');
    }
    return (fflush(stdout) == 0 && !ferror(stdout)) ||
           FAIL(error, CLV_ERROR_FILE, "cannot write the result");
}

void print_message(const char *message)
{
    print_line("cleave: ", message);
}

void print_warnings(const warning_list *warnings, size_t first)
{
    for (size_t i = first; i < warnings->all.count; i++) {
        print_line("cleave: warning: ", warnings->all.items[i].message);
    }
}

json_t *json_text(const char *text)
{
    g_autofree char *valid = g_utf8_make_valid(text, -1);
    return json_string(valid);
}

json_t *json_point(clv_vec3 point)
{
    json_t *triple = json_pack("[fff]", point.x + 0.0, point.y + 0.0, point.z + 0.0);
    return triple ? triple : json_null(); // JSON has no NaN
}

json_t *json_box(clv_box box)
{
    return json_pack("{so so}", "min", json_point(box.min), "max", json_point(box.max));
}

// A result's depth is that of the code that built it.
static void print_value(json_t *value) // NOLINT(misc-no-recursion)
{
    const char *key, *separator = "";
    size_t index;
    json_t *member;
    if (json_is_string(value)) {
        print_safely(stdout, json_string_value(value));
    } else if (json_is_number(value)) {
        printf(json_is_integer(value) ? "%.0f" : "%.9g", json_number_value(value));
    } else if (json_is_boolean(value)) {
        fputs(json_is_true(value) ? "yes" : "no", stdout);
    } else if (json_object_size(value) + json_array_size(value) == 0) {
        fputs("none", stdout);
    }
    json_object_foreach (value, key, member) {
        printf("%s%s ", separator, key);
        print_value(member);
        separator = ", ";
    }
    json_array_foreach (value, index, member) {
        fputs(index == 0 ? "" : json_is_number(member) ? "," : "; ", stdout);
        print_value(member);
    }
}

json_t *json_line(uint32_t line)
{
    return line > 0 ? json_integer(line) : json_null();
}

static json_t *json_hole(const leak *found)
{
    if (found->hole_area == 0) {
        return json_null();
    }
    json_t *lines = json_array();
    for (size_t i = 0; i < found->brush_lines.count; i++) {
        json_array_append_new(lines, json_integer(found->brush_lines.items[i]));
    }
    return json_pack("{so sf so so}", "centre", json_point(found->hole_centre), "area",
                     found->hole_area, "bounds", json_box(found->hole_bounds), "lines", lines);
}

json_t *json_leak(const leak *found)
{
    if (!found->entity) {
        return json_null();
    }
    json_t *path = json_array();
    for (size_t i = 0; i < found->path.count; i++) {
        json_array_append_new(path, json_point(found->path.items[i]));
    }
    return json_pack("{s{so so so} so so}", "entity", "name", json_text(found->entity->name),
                     "line", json_line(found->entity->line), "position",
                     json_point(found->entity->position), "hole", json_hole(found), "path", path);
}

bool print_result(json_t *result, bool as_json, clv_error *error)
{
    progress_end();
    if (!result) {
        return FAIL_MEMORY(error);
    }
    if (as_json) {
        json_dumpf(result, stdout, JSON_ENSURE_ASCII);
        putchar('\n');
    } else {
        const char *key;
        json_t *value;
        json_object_foreach (result, key, value) {
            printf("%-18s", key);
            print_value(value);
            putchar('\n');
        }
    }
    json_decref(result);
    return fflush(stdout) == 0 || FAIL(error, CLV_ERROR_FILE, "the result could not be written");
}
