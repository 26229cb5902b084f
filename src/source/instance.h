// Placing one source inside another.
#ifndef SOURCE_INSTANCE_H
#define SOURCE_INSTANCE_H

#include "source/source.h"

typedef struct instancing {
    const char *name; // of what is placed
    transform place;
    // If it overrides, all of the instance's surfaces get this material and this collision.
    bool overrides;
    uint32_t material;
    collision collision;
} instancing;

// Adds all of another source, moved into place, with its warnings. Two things stay behind, because
// they belong to a whole level: its start, and its flood seeds. So an instance has no outside.
bool source_place(clv_source *source, const clv_source *other, const instancing *how,
                  clv_error *error);

// Each appends one of another source's items, with the images that it needs.
bool source_copy_material(clv_source *source, const clv_source *other, uint32_t index,
                          clv_error *error);
bool source_copy_terrain(clv_source *source, const clv_source *other, size_t index,
                         const transform *place, clv_error *error);
bool source_copy_entity(clv_source *source, const clv_source *other, size_t index,
                        const transform *place, clv_error *error);

#endif
