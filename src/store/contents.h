// What a .clv file holds: one level, or a world of chunks and the places where they stand.
#ifndef STORE_CONTENTS_H
#define STORE_CONTENTS_H

#include "store/file.h"

typedef struct file_contents {
    // A world's start and warnings, with no geometry. NULL if the file is one level.
    const clv_source *outline;
    const chunk_summary *summaries;
    size_t chunk_count;
    const placement *placements;
    size_t placement_count;
    int up_axis;
    arena memory;
} file_contents;

// Loads no chunk. The contents' arena is to be freed even if this fails.
bool file_read_contents(const compiled_file *file, const clv_allocator *heap,
                        file_contents *contents, clv_error *error);

// Whether the transform only translates, makes quarter turns and scales uniformly, so that
// axis-aligned boxes stay so.
bool world_can_place(const transform *place);

// For a transform that passes world_can_place.
static inline clv_box placed_box(const transform *place, clv_box box)
{
    clv_vec3 ends[] = {transform_point(place, box.min), transform_point(place, box.max)};
    return box_is_empty(box) ? box : box_of_points(ends, 2);
}

#endif
