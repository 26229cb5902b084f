// Filling in a caller's clv_error, which may be NULL.
#ifndef BASE_ERROR_H
#define BASE_ERROR_H

#include <cleave/base.h>

// To MinGW, "printf" means Microsoft's, which lacks %zu. The build asks it for C's own.
#ifdef __MINGW32__
#define PRINTF_RULES gnu_printf
#else
#define PRINTF_RULES printf
#endif
#define PRINTF_LIKE(format_index)                                                                  \
    __attribute__((format(PRINTF_RULES, format_index, (format_index) + 1)))

void error_set(clv_error *error, clv_status code, const char *format, ...) PRINTF_LIKE(3);

// Puts the place, such as "house.obj: ", in front of the message.
void error_prefix(clv_error *error, const char *format, ...) PRINTF_LIKE(2);

// Sets the error and is false, for `return FAIL(...)` and `return done || FAIL(...)`.
#define FAIL(...) (error_set(__VA_ARGS__), false)
#define FAIL_MEMORY(error) FAIL(error, CLV_ERROR_MEMORY, "out of memory")

#endif
