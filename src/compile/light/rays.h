// Rays against convex polygons, sixteen at a time.
//
// The polygons are in a tree of boxes with eight children to a node. A packet descends it as one
// shaft, from the box round its starts to the box round its ends, which is tested against eight
// boxes at once. Each polygon that it reaches is tested against eight rays at once. Coordinates are
// floats, in radii of the level from its centre.
#ifndef COMPILE_LIGHT_RAYS_H
#define COMPILE_LIGHT_RAYS_H

#include "geometry/polygon.h"

enum {
    RAY_LANES = 8,
    PACKET_RAYS = 2 * RAY_LANES,
};

// Polygons are widened by this, so that no ray slips between two.
#define RAY_SLACK 1e-6F

// In a child that is a polygon.
#define BLOCKER_BIT 0x80000000U

typedef struct float_box {
    float ends[2][3]; // the least and the greatest
} float_box;

typedef struct blocker {
    float plane[4];
    uint32_t first_edge, edge_count;
    uint32_t face;    // the caller's number
    uint32_t only_on; // the one receiver that it shades, or NO_INDEX for all
    bool filters;     // the caller says what passes
    bool is_sky;      // for the caller alone
} blocker;

typedef struct edge_plane {
    float plane[4]; // facing out
} edge_plane;

typedef struct ray_node {
    float ends[2][3][RAY_LANES];
    uint32_t children[RAY_LANES];
} ray_node;

typedef struct ray_tree {
    ARRAY(blocker) blockers;
    ARRAY(edge_plane) edges;
    ARRAY(float_box) boxes; // of the blockers
    ARRAY(ray_node) nodes;
    // Gives the share of each colour that passes a face at a point. False if it stops the ray.
    bool (*filter)(const void *context, uint32_t face, const float point[3], float passed[3]);
    const void *context;
} ray_tree;

// Add every polygon, and then build. These are false when out of memory.
ray_tree ray_tree_empty(const clv_allocator *heap);
bool ray_tree_add(ray_tree *tree, winding shape, blocker added);
bool ray_tree_build(ray_tree *tree);
void ray_tree_free(ray_tree *tree);

typedef struct ray_packet {
    float from[3][PACKET_RAYS], run[3][PACKET_RAYS];
    float until[PACKET_RAYS]; // the share of its run at which each ends, or 0 if it is not in use
    float_box starts, ends;   // hold those that are in use, at shares 0 and 1
    uint32_t receiver;
    uint32_t hits[PACKET_RAYS];   // for rays_find_nearest: a blocker, or NO_INDEX
    float passed[3][PACKET_RAYS]; // for rays_find_shadows: multiplied by each filter
} ray_packet;

// Sets the two boxes from the rays.
void rays_measure(ray_packet *rays);

// Ends each ray at the first polygon that stops it.
void rays_find_nearest(const ray_tree *tree, ray_packet *rays);

// Takes each ray that is stopped out of use. `likely` is tried first unless it is NO_INDEX, and
// gets the blocker that stopped the last of them. It changes no result.
void rays_find_shadows(const ray_tree *tree, ray_packet *rays, uint32_t *likely);

static inline float_box float_box_empty(void)
{
    return (float_box){{{HUGE_VALF, HUGE_VALF, HUGE_VALF}, {-HUGE_VALF, -HUGE_VALF, -HUGE_VALF}}};
}

static inline void float_box_add(float_box *box, const float point[3])
{
    for (int axis = 0; axis < 3; axis++) {
        box->ends[0][axis] = point[axis] < box->ends[0][axis] ? point[axis] : box->ends[0][axis];
        box->ends[1][axis] = point[axis] > box->ends[1][axis] ? point[axis] : box->ends[1][axis];
    }
}

static inline void float_box_join(float_box *box, const float_box *other)
{
    for (int axis = 0; axis < 3; axis++) {
        const float low = other->ends[0][axis], high = other->ends[1][axis];
        box->ends[0][axis] = low < box->ends[0][axis] ? low : box->ends[0][axis];
        box->ends[1][axis] = high > box->ends[1][axis] ? high : box->ends[1][axis];
    }
}

static inline clv_box box_of_floats(const float_box *box)
{
    return (clv_box){vec3_from_floats(box->ends[0]), vec3_from_floats(box->ends[1])};
}

#define LANE_VECTOR(rows, lane) ((clv_vec3){(rows)[0][lane], (rows)[1][lane], (rows)[2][lane]})

static inline void lane_set(float rows[3][PACKET_RAYS], size_t lane, clv_vec3 vector)
{
    rows[0][lane] = (float)vector.x;
    rows[1][lane] = (float)vector.y;
    rows[2][lane] = (float)vector.z;
}

#endif
