// Which of a long list of planes face the viewer, several at a time.
//
// The test is made in floats, and again in doubles wherever rounding could have decided it, so the
// answer is always that of view_faces.
#ifndef QUERY_FACINGS_H
#define QUERY_FACINGS_H

#include "query/order.h"

typedef struct facings {
    const clv_tree *tree;
    struct plane_group *groups;
    uint32_t *planes; // the tree's index of each
    uint8_t *faces;   // the answers, 0 or 1
    size_t count;
    clv_vec3 centre;
    double scale;
} facings;

// With room for `most` planes. False when out of memory. It is to be freed either way.
bool facings_create(facings *made, const clv_tree *tree, size_t most);
void facings_free(facings *list);
void facings_add(facings *list, uint32_t plane_index);

// Sets `faces` from `first` up to `end`, and perhaps a few to either side.
void facings_decide(facings *list, const clv_view *view, size_t first, size_t end);

#endif
