// Ordering boxes from back to front, by a partition whose planes lie in the gaps between them.
#ifndef GEOMETRY_BOX_PARTITION_H
#define GEOMETRY_BOX_PARTITION_H

#include "geometry/box.h"
#include "geometry/partition.h"

#include <cleave/order.h>

typedef struct box_partition {
    partition_nodes nodes;
    uint32_t root; // NO_INDEX if there are no boxes
    // A box that overlaps or interlocks with others, so that no plane across an axis parts them; or
    // NO_INDEX. Such boxes are still listed, but their order is only roughly right.
    uint32_t unparted;
} box_partition;

// Each leaf is the index of a box. Boxes that touch count as overlapping, and empty ones are left
// out. False when out of memory. The partition is to be freed either way.
bool box_partition_build(box_partition *made, const clv_allocator *heap, const clv_box *boxes,
                         size_t count);
void box_partition_free(box_partition *made);

// Fills `order`, which has room for every box, and returns their number. The frustum is ignored.
size_t box_partition_order(const box_partition *made, const clv_view *view, uint32_t *order);

// The box less a tolerance on each side, so that neighbours may touch.
static inline clv_box box_partition_core(clv_box box, double tolerance)
{
    clv_box inner = box_grown(box, -tolerance);
    return box_is_empty(box) ? box
                             : (clv_box){vec3_min(inner.min, box_centre(box)),
                                         vec3_max(inner.max, box_centre(box))};
}

#endif
