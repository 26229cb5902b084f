// Formatting error messages.
#include "base/error.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

void error_set(clv_error *error, clv_status code, const char *format, ...)
{
    if (!error) {
        return;
    }
    error->code = code;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(error->message, sizeof error->message, format, arguments);
    va_end(arguments);
}

void error_prefix(clv_error *error, const char *format, ...)
{
    if (!error) {
        return;
    }
    char place[sizeof error->message];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(place, sizeof place, format, arguments);
    va_end(arguments);

    // When both do not fit, the place gives way: the cause matters more.
    size_t cause_size = strlen(error->message) + 1;
    size_t place_length = strnlen(place, sizeof error->message - cause_size);
    memmove(error->message + place_length, error->message, cause_size);
    memcpy(error->message, place, place_length);
}
