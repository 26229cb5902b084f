// The union, difference or intersection of the solids of some sources.
#ifndef SOLID_BOOLEAN_H
#define SOLID_BOOLEAN_H

#include "source/source.h"

#include <cleave/solid.h>

// As the command and the level file spell them, ending with NULL.
extern const char *const operation_names[];

// Any other name gives a number past the last.
clv_operation operation_named(const char *name);

typedef struct boolean_job {
    clv_operation operation;
    const clv_source *const *operands; // finished
    size_t count;
    const uint32_t *first_materials; // is added to each one's materials, but for the default
    const char *const *names;        // of the operands, for warnings; or NULL to number them
} boolean_job;

// Appends the result's faces to the target's mesh, and warns there of what had to be mended or left
// out. An empty result is no failure.
bool source_add_boolean(clv_source *target, const boolean_job *job, clv_error *error);

// As clv_source_boolean.
clv_source *source_of_boolean(boolean_job job, clv_error *error);

#endif
