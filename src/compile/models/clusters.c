#include "compile/models/clusters.h"

static bool add_portal(void *context, winding face, clv_plane plane, const uint32_t leaves[2])
{
    cluster_set *found = context;
    return leaves[FRONT] == HULL_SOLID || leaves[BACK] == HULL_SOLID ||
           (pvs_graph_add(&found->graph, face, face.count, plane.normal, leaves) &&
            ARRAY_PUSH(found->outlines,
                       (point_range){(uint32_t)found->points.count, (uint32_t)face.count}) &&
            ARRAY_APPEND(found->points, face.points, face.count));
}

// Cuts the graph's copy of the tree off at the clusters. The leaves of one follow one another.
static void number_regions(cluster_set *found, const leaf_tree *world)
{
    pvs_graph *graph = &found->graph;
    const index_array *links = &world->space.cluster_links;
    for (size_t i = 0; i < links->count; i++) {
        partition_link(&graph->nodes, &graph->root, links->items[i], LEAF_BIT | HULL_SOLID);
    }
    for (uint32_t i = 0, last = NO_INDEX; i < world->leaves.count; i++) {
        const model_leaf *leaf = &world->leaves.items[i];
        if (leaf->contents != CLV_CONTENTS_SKY && leaf->cluster != last) {
            last = leaf->cluster;
            partition_link(&graph->nodes, &graph->root, links->items[last],
                           LEAF_BIT | graph->region_count++);
        }
        found->regions.items[i] =
            leaf->contents == CLV_CONTENTS_SKY ? NO_INDEX : graph->region_count - 1;
    }
}

bool clusters_find(cluster_set *found, const leaf_tree *world)
{
    const clv_allocator *heap = world->leaves.heap;
    *found = (cluster_set){pvs_graph_empty(heap, world->space.space), .regions.heap = heap,
                           .outlines.heap = heap, .points.heap = heap};
    hull cut_off = world->space;
    if (!ARRAY_APPEND(found->graph.nodes, cut_off.nodes.items, cut_off.nodes.count) ||
        !ARRAY_RESIZE(found->regions, world->leaves.count)) {
        return false;
    }
    found->graph.root = cut_off.root;
    number_regions(found, world);
    cut_off.nodes = found->graph.nodes;
    cut_off.root = found->graph.root;
    return hull_visit_faces(&cut_off, add_portal, found) && pvs_graph_link(&found->graph);
}

void clusters_free(cluster_set *found)
{
    pvs_graph_free(&found->graph);
    ARRAY_FREE(found->regions);
    ARRAY_FREE(found->outlines);
    ARRAY_FREE(found->points);
}
