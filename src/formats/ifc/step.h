// The text form of IFC (ISO 10303-21): numbered entities, each a type with a list of attributes.
#ifndef FORMATS_IFC_STEP_H
#define FORMATS_IFC_STEP_H

#include "formats/common/scanner.h"
#include "formats/reader.h"

typedef enum step_kind {
    STEP_NONE, // unset, or not there at all
    STEP_NUMBER,
    STEP_TEXT, // a string without its quotes, an enumeration's name without its dots, or a type
    STEP_LIST,
    STEP_ENTITY,    // or a typed value, such as IFCREAL(1.); its first item is its type
    STEP_REFERENCE, // only while the file is parsed
} step_kind;

typedef struct step_value {
    step_kind kind;
    uint32_t count; // of letters or items
    union {
        double number;
        const char *text;
        const struct step_value *items; // also an entity's identity
        uint64_t index;                 // while parsing: of the first item, or an entity's number
    };
} step_value;

typedef ARRAY(step_value) step_array;

// A reference to an entity has been replaced by that entity, so values may run in circles.
typedef struct step_file {
    step_array values;
    step_array entities; // in file order, those of the header first
} step_file;

// The text must outlive the file. An entity that is damaged is left out with a warning.
bool step_parse(reader *in, GBytes *text, step_file *file);
void step_free(step_file *file);

// A string with its escapes undone, in UTF-8. Free it with g_free.
char *step_decode(step_value value);

// The rest take any value, and give nothing, 0 or false where it is of the wrong kind.

// The items of a list, or the attributes of an entity.
static inline uint32_t step_count(step_value value)
{
    return value.kind == STEP_LIST ? value.count : value.kind == STEP_ENTITY ? value.count - 1 : 0;
}

static inline step_value step_at(step_value value, size_t index)
{
    return index < step_count(value) ? value.items[index + (value.kind == STEP_ENTITY)]
                                     : (step_value){0};
}

// The item with a number from the file, which counts from 1.
static inline step_value step_at_number(step_value list, double number)
{
    return number >= 1 && number <= step_count(list) ? step_at(list, (size_t)number - 1)
                                                     : (step_value){0};
}

// A string, or an entity's type.
static inline word step_word(step_value value)
{
    value = value.kind == STEP_ENTITY ? value.items[0] : value;
    return value.kind == STEP_TEXT ? (word){value.text, value.count} : (word){"", 0};
}

// Whether that is one of the names, which spaces separate, in any letter case.
static inline bool step_is(step_value value, const char *names)
{
    return word_index(step_word(value), names) >= 0;
}

static inline double step_number(step_value value, size_t index, double otherwise)
{
    value = step_at(value, index);
    value = value.kind == STEP_ENTITY && step_count(value) == 1 ? step_at(value, 0) : value;
    return value.kind == STEP_NUMBER ? value.number : otherwise;
}

#endif
