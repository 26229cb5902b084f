// Which regions of a plane can see each other, past its opaque lines.
#ifndef COMPILE_SEGS_SIGHT_H
#define COMPILE_SEGS_SIGHT_H

#include "compile/segs/portals.h"

#include <stdatomic.h>

// Regions that a table is built for. It then takes 50 MB.
#define LIMIT_SIGHT_REGIONS 20000U

typedef struct sight_options {
    size_t region_count;
    plan_points standpoints; // places to be seen from, even if they are in the void
    clv_effort effort;
    int threads;                     // at least 1; any number gives the same table
    const atomic_bool *is_cancelled; // or NULL; once it is set, the table is of no use
} sight_options;

// A symmetric matrix of bits. It may let regions see each other that cannot, but never the reverse.
typedef struct sight_table {
    uint64_t *bits;
    size_t region_count, row_words;
    size_t most_steps; // from portal to portal, that were allowed
    bool is_coarse;    // the steps ran out, and regions see all that they are connected to
} sight_table;

// False when out of memory. The table is to be freed even then.
bool sight_table_build(sight_table *table, const seg_cells *cells, const sight_options *options);

// Lets one region see, and be seen by, all that another does.
void sight_table_share(sight_table *table, size_t from, size_t with);

void sight_table_free(sight_table *table);

static inline bool sight_table_sees(const sight_table *table, size_t from, size_t to)
{
    return table->bits[from * table->row_words + to / 64] >> to % 64 & 1;
}

#endif
