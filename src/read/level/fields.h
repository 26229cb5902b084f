// Typed values from JSON, with messages that name their place, such as objects[3].box.min.
#ifndef READ_LEVEL_FIELDS_H
#define READ_LEVEL_FIELDS_H

#include "read/reader.h"

#include <jansson.h>

// A value and the way to it. A field must not outlive its parent.
typedef struct field {
    reader *in;
    json_t *json; // NULL where the file leaves it out
    const struct field *parent;
    const char *key; // NULL in an array
    size_t index;
} field;

field field_member(const field *object, const char *key);
field field_item(const field *array, size_t index);

// Sets an error at the field's place, and is false.
#define FIELD_FAIL(at, ...)                                                                        \
    (error_set((at)->in->error, CLV_ERROR_FORMAT, __VA_ARGS__), field_add_place(at), false)
void field_add_place(const field *at);
void field_warn(const field *at, warning_code code, const char *message);

// Each of these fails if the field is absent or of another kind.
bool field_is_object(const field *at);
bool field_is_list(const field *at, size_t least, const char *of_what);
bool field_numbers(const field *at, size_t count, double *values);

// Warns of each key that is not in `known`, in which spaces part the keys.
void field_check_keys(const field *object, const char *known);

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

#endif
