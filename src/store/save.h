// Writing a .clv file. Equal levels give equal bytes.
#ifndef STORE_SAVE_H
#define STORE_SAVE_H

#include "store/records.h"

#include <cleave/store.h>

typedef struct saved_file {
    const chunk_summary *summaries;
    size_t chunk_count;
    // A world has these, and a level has none. The outline gives its start and its warnings.
    const placement *placements;
    size_t placement_count;
    const clv_level *outline;
    // Is asked for each chunk once, in order. The chunk need only last until the next call.
    const clv_level *(*chunk_at)(void *context, size_t index, clv_error *error);
    void *context;
} saved_file;

bool compiled_save(const saved_file *saved, const clv_allocator *heap, clv_writer write,
                   void *context, clv_error *error);

#endif
