// A chunk is one compiled level in a .clv file. Its scene, tree and cells are streamed in
// separately, each when it is first needed.
#ifndef STORE_CHUNK_H
#define STORE_CHUNK_H

#include "motion/poses.h"
#include "store/group.h"
#include "store/load.h"

// What to load. The scene is loaded in every case.
enum {
    NEED_SCENE = 0,
    NEED_TREE = 1,
    NEED_CELLS = 2,
    NEED_POSES = 4, // made, but not yet updated for any moment
    NEED_STORED = NEED_TREE | NEED_CELLS,
};

typedef struct chunk {
    chunk_summary summary;
    const compiled_file *file; // NULL for one that was compiled in memory, and is never unloaded
    uint32_t number;           // in that file

    // Each is NULL until loaded. In a chunk from a file they point into its bytes, so none may be
    // changed or destroyed.
    clv_source *source;
    clv_level level;
    pose_set *poses;

    section_group *sections;
    arena memory; // its heap is that of all that is loaded
} chunk;

chunk_summary summarise_level(const clv_level *compiled);

// Loads what the NEED_ bits ask for, and validates it. An error's message does not name the file.
bool chunk_load(chunk *part, unsigned needs, clv_error *error);
void chunk_unload(chunk *part);

// The bytes that unloading would give back.
static inline size_t chunk_bytes(const chunk *part)
{
    return part->sections ? part->sections->bytes_read : 0;
}

#endif
