// Saving a level in the .clv format, and loading it again without compiling.
#ifndef CLEAVE_STORE_H
#define CLEAVE_STORE_H

#include <cleave/level.h>

CLV_BEGIN_DECLS

// Puts bytes at an offset in the file. They come in order, and at the end the file's first bytes
// come once more. Returning false ends the saving with CLV_ERROR_FILE.
typedef bool (*clv_writer)(void *context, uint64_t offset, const void *bytes, size_t size);

typedef struct clv_save_options {
    size_t size;
    // Divides the level into chunks about this wide, which can be loaded one by one. They keep its
    // look and its contents, but not its parts, sectors, doors or triggers.
    double chunk_size;
    clv_tree_options tree; // for compiling the chunks
} clv_save_options;

// The level needs its cells. Equal levels give equal bytes.
bool clv_level_save(const clv_level *level, const clv_save_options *options, clv_writer write,
                    void *context, clv_error *error);

typedef struct clv_load_options {
    size_t size;
    const clv_allocator *heap; // as for a source
    uint32_t chunk; // which to load from a file of chunks, as clv_file_visit_chunks gives it
    // The bytes are used where they are, and not copied. They must be aligned to 8, and must stay
    // unchanged until the level is destroyed.
    bool borrows;
} clv_load_options;

// Checks all that it loads, so a damaged file gives CLV_ERROR_FORMAT.
clv_level *clv_level_load(const void *bytes, size_t size, const clv_load_options *options,
                          clv_error *error);

// Calls `visit` for each place where a chunk stands, with the box that it fills there, and loads
// none of them. Planes across the axes part the boxes. A file that is one level has one chunk.
typedef void (*clv_chunk_visitor)(void *context, uint32_t chunk, const clv_transform *place,
                                  clv_box box);
bool clv_file_visit_chunks(const void *bytes, size_t size, const clv_load_options *options,
                           clv_chunk_visitor visit, void *context, clv_error *error);

CLV_END_DECLS

#endif
