// Keeping a bounded list of distinct warnings.
#include "source/warnings.h"

#include "base/input_limits.h"

#include <stdarg.h>
#include <stdio.h>

void warnings_free(warning_list *list)
{
    ARRAY_FREE(list->all);
    arena_free(&list->text);
}

void warnings_add(warning_list *list, warning added, const char *format, ...)
{
    if (list->all.count > LIMIT_WARNINGS) {
        return;
    }
    char message[sizeof(clv_error){0}.message];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    for (size_t i = 0; i < list->all.count; i++) {
        if (strcmp(list->all.items[i].message, message) == 0) {
            return;
        }
    }
    added.message = arena_copy_text(&list->text, message);
    if (list->all.count == LIMIT_WARNINGS) {
        added = (warning){.code = WARNING_TOO_MANY, .message = "further warnings are left out"};
    }
    (void)(added.message && ARRAY_PUSH(list->all, added));
}

void warnings_append(warning_list *list, const warning_list *added)
{
    for (size_t i = 0; i < added->all.count; i++) {
        warnings_add(list, added->all.items[i], "%s", added->all.items[i].message);
    }
}
