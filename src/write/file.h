// Writing a file whole or not at all.
#ifndef WRITE_FILE_H
#define WRITE_FILE_H

#include "base/error.h"

#include <glib.h>
#include <stdio.h>

// Appends "X Y Z" and a newline. The numbers read back exactly, and no locale changes them.
void append_point(GString *text, clv_vec3 point);

// A file that is written under a temporary name and renamed, so that a failure or an interrupt
// leaves an existing one as it was.
typedef struct output_file {
    const char *path; // the caller's
    char *temporary_path;
    FILE *stream;
} output_file;

// Only one that opened is to be closed.
bool output_open(output_file *out, const char *path, clv_error *error);

// Reports any write to the stream that has failed.
bool output_flush(output_file *out, clv_error *error);

// Puts the file in place if it `is_whole`, and else removes it and is false.
bool output_close(output_file *out, bool is_whole, clv_error *error);

// All of those at once.
bool write_file(const char *path, const void *bytes, size_t size, clv_error *error);

#endif
