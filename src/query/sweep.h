// A sweep with rules of the caller's own.
#ifndef QUERY_SWEEP_H
#define QUERY_SWEEP_H

#include "geometry/contact.h"

#include <cleave/trace.h>

typedef struct sweep_rules {
    double tolerance;
    const bool *passes_polygon, *passes_brush; // for each of the scene's, or NULL
} sweep_rules;

// The first surface that the box meets, whatever the cells say of where it starts. They only index
// the brushes, and may be NULL if there are none.
contact tree_first_contact(const clv_tree *tree, const clv_cells *cells, const moving_box *box,
                           const sweep_rules *rules);

#endif
