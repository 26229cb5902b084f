// Libraries that are loaded on first use, so that a run pays only for those that its files need.
//
// A list names the functions that are called, and they keep the types of the library's own header:
//
//     #define ZIP_FUNCTIONS(F) F(zip_open) F(zip_discard)
//     LAZY_DECLARE(libzip, ZIP_FUNCTIONS);    // in a header, if several files call them
//     LAZY_DEFINE(libzip, ZIP_FUNCTIONS)      // in one file
//
// Once libzip_load(error) is true, libzip.zip_open(...) may be called. Any thread may load, and a
// library is never unloaded. The build makes lazy_files.h from `lazy_libraries` and `lazy_modules`
// in the meson.build files.
#ifndef PLATFORM_LAZY_LIBRARY_H
#define PLATFORM_LAZY_LIBRARY_H

#include "base/error.h"
#include "lazy_files.h"

typedef struct lazy_library {
    const char *path;         // a soname, or where the build made a module
    const char *const *names; // ending with NULL
    void *functions;          // gets a pointer for each name
    bool is_loaded;
} lazy_library;

bool lazy_library_load(lazy_library *library, clv_error *error);

// For what only some builds of a library have: sets the pointer at `found` to a symbol's address.
// False if the library has not been loaded, or lacks the symbol.
bool loaded_library_find(const char *soname, const char *name, void *found);

#define LAZY_POINTER(function) __typeof__(function) *function; // NOLINT(bugprone-macro-parentheses)
#define LAZY_NAME(function) #function,

#define LAZY_DECLARE(library, FUNCTIONS)                                                           \
    bool library##_load(clv_error *error);                                                         \
    extern struct library##_functions {                                                            \
        FUNCTIONS(LAZY_POINTER)                                                                    \
    } library

#define LAZY_DEFINE(library, FUNCTIONS)                                                            \
    struct library##_functions library;                                                            \
    bool library##_load(clv_error *error)                                                          \
    {                                                                                              \
        static const char *const names[] = {FUNCTIONS(LAZY_NAME) NULL};                            \
        static lazy_library state = {LAZY_FILE_##library, names, &(library), false};               \
        return lazy_library_load(&state, error);                                                   \
    }

#endif
