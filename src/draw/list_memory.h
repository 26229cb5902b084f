// Keeping the unchanged parts of a back-to-front list from one frame to the next.
//
// A small step of the eye changes the order in few places. The order is compared with the last one
// in blocks. A block with the same fragments, whose indices start at the same place, is still in
// the list and on the GPU, and is neither written nor uploaded again.
#ifndef DRAW_LIST_MEMORY_H
#define DRAW_LIST_MEMORY_H

#include "motion/poses.h"

enum {
    BLOCK_FRAGMENTS = 32,
    FEWEST_FRAGMENTS_REMEMBERED = 1024,
    MOST_CHANGES = 256,
};

typedef enum block_state {
    BLOCK_UNEXAMINED,
    BLOCK_STEADY,
    BLOCK_UNSTEADY, // it is written in every frame
} block_state;

typedef struct list_block {
    uint32_t fragments[BLOCK_FRAGMENTS];
    index_range indices;
    block_state state;
    uint32_t material; // of a steady one's fragments, where the list has batches
} list_block;

// A zeroed one has no room, and remembers nothing.
typedef struct list_memory {
    ARRAY(list_block) blocks; // the full ones of the last list
    bool shows_backs;

    // The lists are numbered from 1. These stretches of indices, in rising order, hold all in which
    // the list differs from the one before it. A list that differs anywhere skips a number.
    uint64_t number;
    index_range changes[MOST_CHANGES];
    size_t change_count;
} list_memory;

// Call this when the list is filled in some other way.
static inline void list_memory_forget(list_memory *memory)
{
    memory->blocks.count = 0;
    memory->number += 2;
}

// Stretches must be noted in rising order. One that is near the last, or finds no room, joins it.
static inline void list_memory_note_change(list_memory *memory, index_range changed)
{
    const uint32_t least_gap = 1024; // indices; copying fewer costs less than another call
    index_range *end = memory->changes + memory->change_count;
    if (memory->change_count > 0 && (memory->change_count == MOST_CHANGES ||
                                     changed.first < end[-1].first + end[-1].count + least_gap)) {
        end[-1].count = changed.first + changed.count - end[-1].first;
    } else if (changed.count > 0) {
        memory->changes[memory->change_count++] = changed;
    }
}

#endif
