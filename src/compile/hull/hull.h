// A hull is the space in which a box's centre may be, as a BSP tree whose leaves are convex, and
// each open or solid. Moving the box is then moving a point.
#ifndef COMPILE_HULL_HULL_H
#define COMPILE_HULL_HULL_H

#include "compile/hull/obstacles.h"
#include "geometry/contact.h"
#include "geometry/partition.h"

// The one solid leaf. Open leaves are numbered from 0.
#define HULL_SOLID (LEAF_BIT - 1)

// A plane that would cut off no more than this is passed over, so an obstacle may be out by as
// much. It is far above the last, because a region as thin as that could lose the faces that cross
// it.
#define HULL_SLIVER_TOLERANCES 1e-2

typedef struct point_range {
    uint32_t first, count;
} point_range;

static inline winding points_in_range(const point_array *points, point_range range)
{
    return (winding){points->items + range.first, range.count};
}

typedef struct hull {
    clv_box space; // all outside it counts as solid
    double tolerance;
    partition_nodes nodes;
    uint32_t root, open_count;
    // The polygon in which each node's plane crosses its region, facing as the plane does.
    ARRAY(point_range) sections;
    point_array points;
    index_array cluster_links; // where each cluster's subtree hangs
} hull;

// The hull is to be freed even if this fails.
bool hull_build(hull *made, const obstacle_set *obstacles, clv_error *error);
void hull_free(hull *made);

typedef struct hull_face {
    uint32_t plane;
    point_range corners;
    // Faces that are not detail are listed first, and cut along first. The regions that they leave
    // are clusters.
    bool is_detail;
    uint32_t obstacle; // for hull_build alone
} hull_face;

typedef struct hull_faces {
    ARRAY(hull_face) all;
    point_array points;
} hull_faces;

static inline bool hull_faces_add(hull_faces *to, hull_face face, winding shape)
{
    face.corners = (point_range){(uint32_t)to->points.count, (uint32_t)shape.count};
    return ARRAY_PUSH(to->all, face) && ARRAY_APPEND(to->points, shape.points, shape.count);
}

// A region that no face crosses.
typedef struct hull_leaf {
    clv_vec3 centre;
    clv_box bounds;
    uint32_t cluster;
} hull_leaf;

typedef struct hull_rules {
    clv_box space;
    double tolerance;
    const clv_plane *planes; // that the faces name
    // Gives the leaf's number or HULL_SOLID, or NO_INDEX when out of memory. Two leaves of one node
    // that get the same become one.
    uint32_t (*number_leaf)(void *context, const hull_leaf *found);
    void *context;
} hull_rules;

// Builds a hull from faces that part all its kinds of leaf, and frees them. Only the nodes above
// the clusters get sections. The hull is to be freed even if this fails.
bool hull_divide(hull *made, hull_faces *faces, const hull_rules *rules, clv_error *error);

// The open leaf that holds the point, or HULL_SOLID.
uint32_t hull_leaf_at(const hull *space, clv_vec3 point);

// Where a segment first enters solid. The normal is zero if it starts there.
contact hull_trace(const hull *space, clv_vec3 start, clv_vec3 end);

static inline bool hull_is_clear(const hull *space, clv_vec3 start, clv_vec3 end)
{
    return hull_trace(space, start, end).fraction > 1;
}

// Gets each polygon at which an open leaf meets another leaf. It faces as `plane` does, towards
// leaves[FRONT]. False ends the visit.
typedef bool (*hull_face_visitor)(void *context, winding face, clv_plane plane,
                                  const uint32_t leaves[2]);

// False when out of memory, or if the visitor was.
bool hull_visit_faces(const hull *space, hull_face_visitor visit, void *context);

#endif
