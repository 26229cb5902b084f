// Rows of bits, and square tables of them.
#ifndef BASE_BIT_TABLE_H
#define BASE_BIT_TABLE_H

#include "base/array.h"

static inline size_t bit_words(size_t bits)
{
    return (bits + 63) / 64;
}

static inline bool bit_at(const uint64_t *row, size_t index)
{
    return row[index / 64] >> index % 64 & 1;
}

static inline void bit_set(uint64_t *row, size_t index)
{
    row[index / 64] |= (uint64_t)1 << index % 64;
}

static inline void bit_clear(uint64_t *row, size_t index)
{
    row[index / 64] &= ~((uint64_t)1 << index % 64);
}

// The first set bit from `index` on, or NO_INDEX.
static inline uint32_t bit_next(const uint64_t *row, size_t words, size_t index)
{
    for (size_t at = index / 64, skipped = index % 64; at < words; at++, skipped = 0) {
        if (row[at] >> skipped) {
            return (uint32_t)(64 * at + skipped) + (uint32_t)__builtin_ctzll(row[at] >> skipped);
        }
    }
    return NO_INDEX;
}

// Each row starts a word.
typedef struct bit_table {
    ARRAY(uint64_t) words;
    size_t side;
} bit_table;

static inline uint64_t *bit_row(const bit_table *table, size_t index)
{
    return table->words.items + index * bit_words(table->side);
}

#endif
