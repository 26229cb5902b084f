// Which sector a face of the layout is in, also where the lines disagree about it.
#ifndef COMPILE_PLAN_SECTORS_H
#define COMPILE_PLAN_SECTORS_H

#include "geometry/box_index.h"
#include "level/layout.h"

// The sides that face each sector, each as twice its line plus 0 or 1.
typedef struct sector_index {
    const floor_plan *plan;
    const plan_layout *layout;
    uint32_t *firsts; // into the sides; one for each sector, and the end
    uint32_t *sides;
    clv_box *boxes;
    box_index outlines; // the same boxes, if the sectors are outlines
} sector_index;

// False when out of memory. The index is to be freed either way.
bool sector_index_build(sector_index *index, const plan_layout *layout);
void sector_index_free(sector_index *index);

// For a face that no line passes through.
subsector sector_of_face(const sector_index *index, uint32_t edge);

#endif
