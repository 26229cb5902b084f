// Brushes that are doubled, too thin to compile well, or of two substances.
#ifndef FORMATS_QUAKE_CHECK_BRUSHES_H
#define FORMATS_QUAKE_CHECK_BRUSHES_H

#include "base/index_table.h"
#include "formats/quake/surface.h"
#include "formats/reader.h"

// Checks the brush that the source got last, which is `number` among its entity's. `seen` starts
// zeroed, and the caller frees it. `sides` are those that the file gave.
void check_last_brush(const reader *in, index_table *seen, size_t number, const surface *sides,
                      size_t side_count);

#endif
