// Printing. Text that came from a file stays text: valid UTF-8, with no control characters.
#ifndef CLI_OUTPUT_H
#define CLI_OUTPUT_H

#include "level/cells.h"

#include <jansson.h>

// One name a line, on stdout.
bool print_names(char *const *names, clv_error *error);

// One line on stderr, after the program's name.
void print_message(const char *message);
void print_warnings(const warning_list *warnings, size_t first);

json_t *json_text(const char *text);
json_t *json_point(clv_vec3 point);
json_t *json_box(clv_box box);

// These are null for line 0, and for a level that is sealed.
json_t *json_line(uint32_t line);
json_t *json_leak(const leak *found);

// Prints a result on stdout, as one line of JSON or as a line for each field. Consumes it.
bool print_result(json_t *result, bool as_json, clv_error *error);

#endif
