// Warnings: what a reader or the compiler has left out, mended or assumed.
#ifndef SOURCE_WARNINGS_H
#define SOURCE_WARNINGS_H

#include "base/arena.h"
#include "base/array.h"
#include "base/error.h"

typedef enum warning_code {
    WARNING_MISSING_TEXTURE,
    WARNING_MISSING_FILE,
    WARNING_UNKNOWN_NAME, // a key, statement or material that means nothing to us
    WARNING_BAD_GEOMETRY,
    WARNING_ASSUMED,    // what the file does not say
    WARNING_NOT_CLOSED, // a level that leaks, or a mesh with no exact inside
    WARNING_TOO_MANY,
} warning_code;

typedef struct warning {
    warning_code code;
    const char *message;
    bool is_fault;    // in the geometry, at this place
    bool is_itemised; // a check lists its cases one by one
    uint32_t line;
    clv_vec3 position;
} warning;

typedef struct warning_list {
    ARRAY(warning) all;
    arena text; // the messages
} warning_list;

static inline warning_list warnings_empty(const clv_allocator *heap)
{
    return (warning_list){.all.heap = heap, .text.heap = heap};
}

void warnings_free(warning_list *list);

// Records `added` with this message, unless the message is there already. Without memory for it,
// the warning is dropped.
void warnings_add(warning_list *list, warning added, const char *format, ...) PRINTF_LIKE(3);
void warnings_append(warning_list *list, const warning_list *added);

#endif
