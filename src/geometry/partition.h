// Binary space partitions whose leaves are numbered regions. A floor plan's subsectors, a level's
// cells and a set of boxes are each held in one. They are built differently, since each cuts a
// different kind of region, but are stored, walked and validated alike.
#ifndef GEOMETRY_PARTITION_H
#define GEOMETRY_PARTITION_H

#include "geometry/polygon.h"

// Set in a child that is a leaf and not a node.
#define LEAF_BIT 0x80000000U

typedef struct partition_node {
    clv_plane plane;
    uint32_t child[2]; // FRONT and BACK
} partition_node;

typedef ARRAY(partition_node) partition_nodes;

// A link says where a subtree hangs: twice its parent plus FRONT or BACK, or NO_INDEX for the root.
static inline void partition_link(partition_nodes *nodes, uint32_t *root, uint32_t link,
                                  uint32_t child)
{
    *(link == NO_INDEX ? root : &nodes->items[link / 2].child[link % 2]) = child;
}

// The leaf that holds the point. A point on a plane counts as behind it.
static inline uint32_t partition_leaf_at(const partition_nodes *nodes, uint32_t root,
                                         clv_vec3 point)
{
    uint32_t at = root;
    while (!(at & LEAF_BIT)) {
        at = nodes->items[at].child[plane_distance(nodes->items[at].plane, point) <= 0];
    }
    return at & ~LEAF_BIT;
}

// Gets a part of a polygon, and the child at which it has come to rest. False ends the fall.
typedef bool (*part_visitor)(void *context, winding part, uint32_t at);

typedef struct falling_part {
    uint32_t at, first_point;
} falling_part;

// What stays the same from one polygon to the next. A zeroed rest is scratch.
typedef struct polygon_fall {
    const partition_nodes *nodes;
    double tolerance;
    // A part that lies in a node's plane rests there. Otherwise it goes to the side that it faces.
    bool rests_on_nodes;
    ARRAY(falling_part) waiting;
    point_array points, halves[2];
} polygon_fall;

polygon_fall fall_start(const partition_nodes *nodes, double tolerance, bool rests_on_nodes);
void fall_free(polygon_fall *fall);

// Cuts a convex polygon down a subtree. False when out of memory, or if the visitor was.
bool fall_polygon(polygon_fall *fall, uint32_t root, winding shape, clv_vec3 normal,
                  part_visitor visit, void *context);

#endif
