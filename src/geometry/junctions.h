// Mending T-junctions. Where one polygon's corner lies on another's edge, a rasteriser rounds the
// two apart and the background shows through. Giving the edge that corner too closes the gap.
#ifndef GEOMETRY_JUNCTIONS_H
#define GEOMETRY_JUNCTIONS_H

#include "base/index_table.h"
#include "geometry/box_index.h"
#include "geometry/polygon.h"

// Add every polygon, prepare, then mend each.
typedef struct junction_set {
    double tolerance;
    point_array corners; // after preparing, those within the tolerance of each other are equal
    index_table known;
    box_index index;
} junction_set;

static inline junction_set junctions_empty(const clv_allocator *heap, double tolerance)
{
    return (junction_set){
        .tolerance = tolerance, .corners.heap = heap, .known.heap = heap, .index.nodes.heap = heap};
}

// These are false when out of memory.
bool junctions_add(junction_set *set, winding polygon);
bool junctions_prepare(junction_set *set);

// Replaces `mended` with the polygon, its corners welded to their neighbours' and with theirs added
// along its edges. A polygon smaller than the tolerance is left with fewer than three.
bool junctions_mend(const junction_set *set, winding polygon, point_array *mended);

// Appends a mended polygon's triangles, none of which is flat: a driver may cull a flat one that
// would have covered a pixel once rounded. `ring` names the corners, and is used up. With no corner
// on an edge, the result is a fan round the first.
bool junctions_triangulate(point_array *points, index_array *ring, double tolerance,
                           index_array *triangles);
void junctions_free(junction_set *set);

#endif
