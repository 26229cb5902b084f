// Clusters are the regions that a world's structure leaves before its detail is cut. Visibility is
// found between them, so that detail costs it no time.
#ifndef COMPILE_MODELS_CLUSTERS_H
#define COMPILE_MODELS_CLUSTERS_H

#include "compile/models/model.h"
#include "compile/vis/pvs.h"

typedef struct cluster_set {
    pvs_graph graph;     // whose regions are the clusters that sight can enter
    index_array regions; // for each leaf; NO_INDEX for the sky
    // For each of the graph's portals, counter-clockwise from its front.
    ARRAY(point_range) outlines;
    point_array points;
} cluster_set;

// It is to be freed even if this fails, which means out of memory.
bool clusters_find(cluster_set *found, const leaf_tree *world);
void clusters_free(cluster_set *found);

#endif
