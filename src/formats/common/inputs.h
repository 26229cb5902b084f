// The files that this process has read, on any thread, so that no output takes the place of one.
#ifndef FORMATS_COMMON_INPUTS_H
#define FORMATS_COMMON_INPUTS_H

#include <stdbool.h>

// Whether both paths lead to one file, by whatever symbolic or hard links.
bool paths_are_one_file(const char *path, const char *other_path);

// Does nothing if there is no such file.
void inputs_add(const char *path);

// The path by which this file was read, or NULL if it was not.
const char *inputs_find(const char *path);

#endif
