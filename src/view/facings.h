// Tests which side of each plane in a long list the eye is on.
//
// The test is made in floats for speed, and again in doubles wherever rounding could have decided
// it, so the answer is always that of view_faces.
#ifndef VIEW_FACINGS_H
#define VIEW_FACINGS_H

#include "level/tree.h"

#include <cleave/order.h>

typedef struct facings {
    const clv_tree *tree;
    struct plane_group *groups;
    uint32_t *planes; // the tree's index of each
    uint8_t *faces;   // the results: 1 if the eye is in front, else 0
    size_t count;
    clv_vec3 centre;
    double scale;
} facings;

// Makes room for `most` planes, and returns false when out of memory. Free the list either way.
bool facings_create(facings *made, const clv_tree *tree, size_t most);
void facings_free(facings *list);
void facings_add(facings *list, uint32_t plane_index);

// Sets `faces` from `first` up to `end`. It may overwrite a few entries on either side too.
void facings_decide(facings *list, const clv_view *view, size_t first, size_t end);

#endif
