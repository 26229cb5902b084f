// What the public calls that add to a source share. Each checks all of its arguments first, and
// only then adds.
#ifndef SOURCE_MAKE_H
#define SOURCE_MAKE_H

#include "base/arguments.h"
#include "source/source.h"

// Checks that the source is open and that `added` is given, and copies that into `own`.
#define BEGIN_ADDING(source, type, own, added, error)                                              \
    (source_check_stage(source, SOURCE_OPEN, error) && GIVEN(added, error) &&                      \
     SIZED_READ(type, own, added, error))

// Passes on whether the adding succeeded, and spoils the source if it did not.
static inline bool end_adding(clv_source *source, bool done)
{
    source->stage = done ? source->stage : SOURCE_SPOILT;
    return done;
}

static inline bool check_material(const clv_source *source, uint32_t index, clv_error *error)
{
    return check_index(index, source->materials.count, "materials", error);
}

// These take a mesh that SIZED_READ has copied.
bool source_check_mesh(const clv_source *source, const clv_mesh *mesh, clv_error *error);
bool source_add_mesh(clv_source *source, const clv_mesh *mesh, clv_error *error);

#endif
