// One compiled level of a file, loaded as far as it is needed.
#ifndef COMPILED_CHUNK_H
#define COMPILED_CHUNK_H

#include "compiled/group.h"
#include "query/poses.h"

// The scene comes with each of the others.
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

    // Each is NULL until loaded. They lie in the mapped file: none may be changed or destroyed.
    clv_scene *scene;
    clv_tree *tree;
    clv_cells *cells;
    pose_set *poses;

    section_group *sections;
    arena memory;
} chunk;

chunk_summary summarise_level(const clv_scene *scene, const clv_cells *cells);

// `needs` is NEED_ bits. What it loads has been validated. A message names no file.
bool chunk_load(chunk *part, unsigned needs, clv_error *error);
void chunk_unload(chunk *part);

// The bytes that unloading would give back.
static inline size_t chunk_bytes(const chunk *part)
{
    return part->sections ? part->sections->bytes_read : 0;
}

// The scene of any group, without its movers' bodies, terrain or plan.
clv_scene *group_read_scene(section_group *group, clv_error *error);

#endif
