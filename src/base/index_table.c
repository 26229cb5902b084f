// Growing and filling a hash table that uses open addressing with linear probing.
#include "base/index_table.h"

static void place(index_table *table, index_slot slot)
{
    size_t mask = table->capacity - 1;
    size_t at = slot.hash & mask;
    while (table->slots[at].index_plus_one != 0) {
        at = (at + 1) & mask;
    }
    table->slots[at] = slot;
    table->count++;
}

bool index_table_reserve(index_table *table, size_t count)
{
    // At most half full, so that every search soon meets a free slot.
    if (table->slots && 2 * count <= table->capacity) {
        return true;
    }
    index_table grown = {.capacity = 16, .heap = table->heap};
    while (grown.capacity < 2 * count) {
        grown.capacity *= 2;
    }
    grown.slots = HEAP_NEW(table->heap, index_slot, grown.capacity);
    if (!grown.slots) {
        return false;
    }
    for (size_t i = 0; table->slots && i < table->capacity; i++) {
        if (table->slots[i].index_plus_one != 0) {
            place(&grown, table->slots[i]);
        }
    }
    heap_free(table->heap, table->slots);
    *table = grown;
    return true;
}

bool index_table_add(index_table *table, uint64_t hash, uint32_t index)
{
    if (!index_table_reserve(table, table->count + 1)) {
        return false;
    }
    place(table, (index_slot){(uint32_t)hash, index + 1});
    return true;
}

void index_table_free(index_table *table)
{
    heap_free(table->heap, table->slots);
    *table = (index_table){.heap = table->heap};
}
