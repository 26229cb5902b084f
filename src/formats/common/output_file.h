// Writing files whole or not at all, and never over one that this process has read.
//
// A file is written under a temporary name and renamed, so that a failure or an interrupt leaves an
// existing one as it was. It keeps that one's permissions, and a symbolic link is written through.
#ifndef FORMATS_COMMON_OUTPUT_FILE_H
#define FORMATS_COMMON_OUTPUT_FILE_H

#include "base/error.h"

#include <glib.h>
#include <stdio.h>

// Appends "X Y Z" and a newline. The numbers read back exactly, and no locale changes them.
void append_point(GString *text, clv_vec3 point);

// Lets this one file be replaced although it is read, for an option whose purpose is to update it.
// The path must live until the file is written.
void output_allow_update(const char *path);

// Refuses an input, a folder or a device. Every function below does so too; this one lets a command
// do it before its long work.
bool output_check(const char *path, clv_error *error);

typedef struct output_file {
    char *path;   // as it was given, for messages
    char *target; // where its symbolic links lead
    char *temporary_path;
    char *old_path; // where the old file waits while a set is put in place, or NULL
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

// Files that change together or not at all. A set starts as {0}, and is always to be closed.
typedef struct output_set {
    GArray *files; // of output_file
} output_set;

bool output_set_add(output_set *set, const char *path, const void *bytes, size_t size,
                    clv_error *error);

// As output_close. The files are put in place in the order in which they were added.
bool output_set_close(output_set *set, bool is_whole, clv_error *error);

// Removes what an earlier run wrote to the path, if anything. A symbolic link itself stays.
bool output_remove(const char *path, clv_error *error);

#endif
