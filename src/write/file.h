// Writing a file whole or not at all.
#ifndef WRITE_FILE_H
#define WRITE_FILE_H

#include "base/error.h"

#include <glib.h>

// Appends "X Y Z" and a newline. The numbers read back exactly, and no locale changes them.
void append_point(GString *text, clv_vec3 point);

// Writes under a temporary name and renames, so that a failure leaves an existing file as it was.
bool write_file(const char *path, const void *bytes, size_t size, clv_error *error);

#endif
