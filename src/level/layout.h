// A floor plan as the compiler has partitioned it: convex subsectors under a tree of lines, joined
// up as a half-edge mesh. All of it is in the plan's own coordinates.
#ifndef LEVEL_LAYOUT_H
#define LEVEL_LAYOUT_H

#include "geometry/partition.h"
#include "source/plan.h"

// The first nodes only hold the lines of the frame, facing in, in the order of box_side.
#define PLAN_FRAME_NODES 4U

// Edges come in pairs: edge ^ 1 runs the other way. Each has its face on its left.
typedef struct plan_edge {
    uint32_t corner; // where it starts
    uint32_t next, previous;
    uint32_t leaf;   // NO_INDEX outside the frame
    uint32_t border; // twice the node that it lies on, plus 1 if its face is behind
    uint32_t side;   // twice the line that it is part of, plus 1 for the left; or NO_INDEX
} plan_edge;

typedef struct subsector {
    uint32_t edge;   // any of its own
    uint32_t sector; // NO_INDEX in the void
    uint32_t shown;  // whose flats and light it has: nearly always its own sector's
    bool is_open;    // the ceiling is above the floor
} subsector;

// A sidedef with a sheet, over some of which a later linedef lies.
typedef struct covered_side {
    uint32_t border, side; // as in an edge
} covered_side;

typedef struct plan_layout {
    const floor_plan *plan;
    clv_box frame;
    ARRAY(plan_point) corners;
    ARRAY(plan_edge) edges;
    partition_nodes nodes;
    ARRAY(subsector) leaves;
    uint32_t root;
    size_t subsector_count; // the leaves that are not void
    uint32_t first_polygon; // the scene's polygons from this one on were made from the plan
    index_array homes;      // for each polygon made from the plan, the node or leaf that it lies in
    uint32_t overlap[2];    // the first two lines that were found to overlap, or NO_INDEX
    ARRAY(covered_side) covered; // in the order of their nodes
} plan_layout;

// Round a face, counter-clockwise.
#define FOR_EACH_EDGE(layout, first, at)                                                           \
    for (uint32_t at = (first); (at) != NO_INDEX; (at) = (layout)->edges.items[at].next == (first) \
                                                             ? NO_INDEX                            \
                                                             : (layout)->edges.items[at].next)

static inline plan_point plan_edge_start(const plan_layout *layout, uint32_t edge)
{
    return layout->corners.items[layout->edges.items[edge].corner];
}

static inline double plan_edge_length(const plan_layout *layout, uint32_t edge)
{
    return plan_length(plan_sub(plan_edge_start(layout, edge ^ 1), plan_edge_start(layout, edge)));
}

// The leaf that the edge belongs to. Beyond the frame that is a leaf of the void.
static inline const subsector *layout_subsector_of(const plan_layout *layout, uint32_t edge)
{
    static const subsector beyond_frame = {.sector = NO_INDEX, .shown = NO_INDEX};
    uint32_t leaf = layout->edges.items[edge].leaf;
    return leaf == NO_INDEX ? &beyond_frame : &layout->leaves.items[leaf];
}

// The floor and the ceiling of the edge's leaf, or NULL in the void.
static inline const plan_flat *layout_flats_of(const plan_layout *layout, uint32_t edge)
{
    uint32_t shown = layout_subsector_of(layout, edge)->shown;
    return shown == NO_INDEX ? NULL : layout->plan->sectors.items[shown].flats;
}

static inline const subsector *layout_subsector_at(const plan_layout *layout, clv_vec3 point)
{
    return &layout->leaves.items[partition_leaf_at(&layout->nodes, layout->root, point)];
}

// The node or leaf that one of the scene's polygons lies in, or NO_INDEX if it is not this plan's.
static inline uint32_t layout_home_of(const plan_layout *layout, size_t polygon_index)
{
    return polygon_index - layout->first_polygon < layout->homes.count
               ? layout->homes.items[polygon_index - layout->first_polygon]
               : NO_INDEX;
}

static inline void layout_free(plan_layout *layout)
{
    ARRAY_FREE(layout->corners);
    ARRAY_FREE(layout->edges);
    ARRAY_FREE(layout->nodes);
    ARRAY_FREE(layout->leaves);
    ARRAY_FREE(layout->homes);
    ARRAY_FREE(layout->covered);
}

#endif
