// What the inspector says. Each text is to be freed with g_free.
#ifndef INSPECT_DESCRIBE_H
#define INSPECT_DESCRIBE_H

#include "inspect/cuts.h"
#include "inspect/pick.h"

enum {
    MOST_CUTS_TOLD = 4
};

// Its source and, for a fragment, the last few of its cuts.
char *describe_pick(const clv_tree *tree, const pick *picked, const cut_array *cuts);

// Its plane, what it holds, and the order that it gives for this view.
char *describe_node(const clv_tree *tree, uint32_t index, const clv_view *view);

#endif
