// Small levels that are made through the public API alone, and a use of every call on them. Each
// gives up at its first failure.
#ifndef LIBRARY_MADE_H
#define LIBRARY_MADE_H

#include <cleave/cleave.h>

typedef enum made_kind {
    // Brushes round the box from 0, 0, 0 to 8, 4, 3, with water below y = 1 and z = 1. It has a
    // door across x = 4, a teleporter, a textured glass pane across x = 2 above z = 2, an entity,
    // and a lamp at 1, 2, 2.
    MADE_ROOM,
    MADE_YARD, // two sectors from 0, 0 to 8, 4, which are an instance, beside a terrain
    MADE_COUNT,
} made_kind;

// Both are finished. The cube is of glass, 1 wide, and about the origin.
clv_source *made_source(made_kind kind, const clv_allocator *heap, clv_error *error);
clv_source *made_cube(const clv_allocator *heap, clv_error *error);

typedef struct saved_bytes {
    const clv_allocator *heap; // or NULL
    uint8_t *bytes;
    size_t size;
} saved_bytes;

// A clv_writer into such a struct.
bool write_to_memory(void *saved, uint64_t offset, const void *bytes, size_t size);

// Each adds measures to `result` that any valid tree would give.
bool use_for_drawing(const clv_level *level, const clv_source *object, double *result,
                     clv_error *error);
bool use_for_queries(const clv_level *level, double *result, clv_error *error);
bool use_for_ways(const clv_level *level, double *result, clv_error *error);
bool use_for_storing(const clv_level *level, const clv_allocator *heap, double *result,
                     clv_error *error);

#endif
