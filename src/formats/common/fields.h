// Typed values from JSON, with messages that name their place, such as objects[3].box.min.
#ifndef FORMATS_COMMON_FIELDS_H
#define FORMATS_COMMON_FIELDS_H

#include "formats/reader.h"

#include <jansson.h>

// A JSON value and its path from the top of the file. A field must not outlive its parent.
typedef struct field {
    reader *in;
    json_t *json; // NULL where the file leaves it out
    const struct field *parent;
    const char *key; // NULL in an array
    size_t index;
} field;

// Parses UTF-8 text with jansson's flags, and makes every number a real. On a fault it is NULL, and
// the message gives the line and column.
json_t *field_parse(reader *in, GBytes *text, size_t flags);

field field_member(const field *object, const char *key);
field field_item(const field *array, size_t index);

// Puts the field's place in front of the error that is already set, and is false.
#define FIELD_BLAME(at) (field_add_place(at), false)
// Sets an error at the field's place, and is false.
#define FIELD_FAIL(at, ...)                                                                        \
    (error_set((at)->in->error, CLV_ERROR_FORMAT, __VA_ARGS__), FIELD_BLAME(at))
void field_add_place(const field *at);
void field_warn(const field *at, warning_code code, const char *message);

// Each of these fails if the field is absent or of another kind.
bool field_is_object(const field *at);
bool field_is_list(const field *at, size_t least, const char *of_what);
bool field_numbers(const field *at, size_t count, double *values);

// Warns of each key that is not in `known`, a list separated by spaces.
void field_check_keys(const field *object, const char *known);

// Warns if the object has the key, which changes nothing for the reason given.
void member_leave_out(const field *object, const char *key, const char *reason);

// Warns if the object has the key without the one that gives it a meaning.
void member_goes_with(const field *object, const char *key, const char *needed);

// Fails if the object lacks the key.
bool member_is_given(const field *object, const char *key);

// Each of these leaves the value as it is if the object lacks the key.
bool member_number(const field *object, const char *key, double low, double high, double *value);
bool member_point(const field *object, const char *key, clv_vec3 *value);
bool member_count(const field *object, const char *key, uint32_t low, uint32_t high,
                  uint32_t *count);
bool member_color(const field *object, const char *key, double high, clv_vec3 *color);
bool member_flag(const field *object, const char *key, bool *value);
bool member_text(const field *object, const char *key, const char **value);
// Gives the index of the text in `names`, which ends in NULL. `listed` names them in the message.
bool member_choice(const field *object, const char *key, const char *const *names,
                   const char *listed, int *index);

#endif
