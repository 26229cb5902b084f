// The inspector's text about a picked surface or a node. Free each with g_free.
#ifndef INSPECT_DESCRIBE_H
#define INSPECT_DESCRIBE_H

#include "inspect/cuts.h"
#include "inspect/pick.h"

enum {
    MOST_CUTS_LISTED = 4
};

// Describes a surface's provenance and, for a fragment, the last few of its cuts.
char *describe_pick(const clv_tree *tree, const pick *picked, const cut_array *cuts);

// Names a thing, and lists its keys.
char *describe_figure(const clv_source *source, const map_figure *thing);

// Describes a node's plane, what it holds, and the order that it gives for this view.
char *describe_node(const clv_tree *tree, uint32_t index, const clv_view *view);

#endif
