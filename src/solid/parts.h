// Hiding and ghosting some of a source's geometry.
#ifndef SOLID_PARTS_H
#define SOLID_PARTS_H

#include "source/source.h"

#include <cleave/solid.h>

typedef struct range_showing {
    geometry_range range;
    clv_showing showing;
} range_showing;

// Changes a finished source, and finishes it again. A later range overrides an earlier one, and
// `rest` is for what is in none. Parts keep their numbers, and a hidden one is left empty. If the
// rest is hidden, so are floor plans, terrains and all that moves.
bool source_show_ranges(clv_source *source, const range_showing *ranges, size_t count,
                        clv_showing rest, clv_error *error);

#endif
