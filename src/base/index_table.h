// A hash table of indices into an array that the caller owns, for finding equal items.
// The table compares hashes only; the caller compares the items. A zeroed table is empty.
#ifndef BASE_INDEX_TABLE_H
#define BASE_INDEX_TABLE_H

#include "base/array.h"

typedef struct index_slot {
    uint32_t hash;
    uint32_t index_plus_one; // 0 in a free slot
} index_slot;

typedef struct index_table {
    index_slot *slots;
    size_t count, capacity; // the capacity is 0 or a power of two
    const clv_allocator *heap;
} index_table;

// Start a search as (index_search){.hash = hash}.
typedef struct index_search {
    uint64_t hash;
    size_t step;
} index_search;

bool index_table_reserve(index_table *table, size_t count);
bool index_table_add(index_table *table, uint64_t hash, uint32_t index);
void index_table_free(index_table *table);

// Starts loading the slot where a search will begin. The table must have been reserved.
static inline void index_table_prefetch(const index_table *table, uint64_t hash)
{
    __builtin_prefetch(&table->slots[hash & (table->capacity - 1)]);
}

// The next index that was added with the search's hash, or NO_INDEX.
static inline uint32_t index_table_next(const index_table *table, index_search *search)
{
    while (table->capacity > 0) {
        index_slot slot = table->slots[(search->hash + search->step++) & (table->capacity - 1)];
        if (slot.index_plus_one == 0 || slot.hash == (uint32_t)search->hash) {
            return slot.index_plus_one - 1;
        }
    }
    return NO_INDEX;
}

#endif
