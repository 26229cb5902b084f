// Memory that is set aside beforehand, for work that must not call the allocator, such as a frame.
//
// A reserve is an allocator in front of another. Until it is opened, and again once its block is
// used up, it passes requests on. Its block is a stack, of which only a free top is given out
// again. That suits arrays that double and are kept, and scratch memory that is soon freed.
#ifndef BASE_RESERVE_H
#define BASE_RESERVE_H

#include "base/heap.h"

typedef struct reserve {
    clv_allocator heap; // to be given to the work
    const clv_allocator *behind;
    unsigned char *block;
    size_t used, size;
    union reserve_header *top; // of the last block that was given from it, or NULL
} reserve;

// It must stay at this address. Any number of threads may use it until it is opened, and then one.
void reserve_start(reserve *memory, const clv_allocator *behind);

// False when out of memory.
bool reserve_open(reserve *memory, size_t size);

// Call it once all that came from it has been freed.
void reserve_free(reserve *memory);

#endif
