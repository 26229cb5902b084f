// The small levels of tests/samples: one of each kind, which together use all that a level can
// hold.
#ifndef SUPPORT_SAMPLES_H
#define SUPPORT_SAMPLES_H

#include <glib.h>

enum {
    SAMPLE_COUNT = 6
};

extern const char *const sample_names[SAMPLE_COUNT];

const char *sample_path(const char *name);

// Compiles the level into the scratch folder, under its name up to the first dot.
const char *compiled_copy(const char *path);

// A level file in the scratch folder that places all the compiled samples side by side.
const char *sample_world(void);

// The test fails if the file cannot be read.
GBytes *bytes_of_file(const char *path);
void assert_same_bytes(const char *path, const char *other_path);

#endif
