// Dividing a compiled level into chunks: levels of their own, in boxes that do not overlap.
//
// A chunk is like a level that a game's compiler made. Its mesh is all that the whole level draws
// in its box, cut at the sides, and its brushes only fill space. It cannot tell inside from outside
// by itself, so its cells take their contents from the whole level's.
#ifndef COMPILE_CHUNKS_CHUNKS_H
#define COMPILE_CHUNKS_CHUNKS_H

#include "level/level.h"

typedef struct level_chunks {
    ARRAY(clv_level) levels; // each scene owns its source
    clv_level outline;       // the whole level's start and warnings, and no geometry
} level_chunks;

// The level has its cells. The chunks are to be freed even if this fails.
bool level_divide(level_chunks *made, const clv_level *whole, double size,
                  const clv_tree_options *options, clv_error *error);
void level_chunks_free(level_chunks *made);

// The rest are its steps.

typedef ARRAY(clv_box) box_array;

// Fills the scene's reach with boxes of about this size. No side of one crosses a mover, a
// billboard or a terrain, so a box may be larger.
bool chunks_lay_out(const clv_scene *scene, double size, box_array *boxes, clv_error *error);

// What is kept from one chunk to the next.
typedef struct chunk_cutter {
    const clv_scene *whole;
    clv_box reach;
    box_index polygons;
    // For each of the whole's vertices and materials: its index in the chunk plus one, or 0.
    uint32_t *vertex_copies, *material_copies;
} chunk_cutter;

// Adds to an empty source all of the whole that is in the box.
bool chunk_cut_out(const chunk_cutter *cutter, clv_box box, clv_source *source, clv_error *error);

#endif
