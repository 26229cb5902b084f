// Poses: a scene's movers and billboards at one moment, as triangles in the scene's coordinates.
//
// The caller owns a pose set and uses it on one thread, and the scene is only read. The set's
// arrays keep their memory, so nothing is allocated once the largest frame has been seen.
#ifndef MOTION_POSES_H
#define MOTION_POSES_H

#include "level/tree.h"
#include "source/marching_cubes.h"

typedef struct posed_vertex {
    vertex at; // with a normal
    uint32_t material;
} posed_vertex;

typedef struct posed_triangle {
    uint32_t corners[3]; // counter-clockwise from the front, unless its pose is mirrored
    uint32_t polygon;    // of its mover's body
    collision collision;
} posed_triangle;

typedef struct index_range {
    uint32_t first, count;
} index_range;

// One mover or billboard.
typedef struct pose {
    clv_box box;
    index_range triangles; // of its whole polygons
    bool mirrored;
    bool is_billboard;
    uint32_t first_number;   // of its polygons, in the order read, or NO_INDEX if they have none
    struct rigid_body *body; // or NULL
    transform place;
} pose;

// A mover that keeps its shape is compiled once into a tree of its own, which orders its fragments
// from any eye.
typedef struct rigid_body {
    clv_scene *scene;
    clv_tree *tree;
    clv_order *order;
    ARRAY(posed_vertex) at_rest;
    uint32_t first_vertex;
    ARRAY(index_range) fragments;   // the triangles of each
    size_t fragment_triangle_count; // of them all
} rigid_body;

typedef struct pose_set {
    const clv_scene *scene;
    ARRAY(pose) poses; // the scene's movers, then its billboards
    ARRAY(posed_vertex) vertices;
    ARRAY(posed_triangle) triangles;

    rigid_body *bodies; // for each mover
    size_t rigid_vertex_count, rigid_triangle_count;
    volume field;
    cube_mesher mesher;
} pose_set;

// The camera's view and axes, which billboards turn to face.
typedef struct billboard_facing {
    clv_view view;
    clv_vec3 right, up; // unit vectors
} billboard_facing;

// The scene must be finished, and must outlive the set. Free the set even if this fails.
bool pose_set_create(pose_set *set, const clv_scene *scene, clv_error *error);
void pose_set_free(pose_set *set);

// Without `facing`, billboards are left out. False when out of memory.
bool pose_set_update(pose_set *set, double time, const billboard_facing *facing);

// Moves one mover that has a body, and leaves the rest as they are. A body that is flattened gets
// an empty box, and is neither drawn nor met.
void pose_set_place_body(pose_set *set, size_t index, transform place);

// Returns the indices of a rigid body's fragments, back to front.
clv_indices pose_order(const pose *posed, const clv_view *view);

// Gives a triangle's vertex indices, counter-clockwise from the front even in a mirrored pose.
static inline void pose_corners(const pose_set *set, const pose *posed, uint32_t triangle,
                                uint32_t corners[3])
{
    const uint32_t *own = set->triangles.items[triangle].corners;
    corners[0] = own[0];
    corners[1] = own[1 + posed->mirrored];
    corners[2] = own[2 - posed->mirrored];
}

static inline void pose_points(const pose_set *set, const pose *posed, uint32_t triangle,
                               clv_vec3 points[3])
{
    uint32_t corners[3];
    pose_corners(set, posed, triangle, corners);
    points[0] = set->vertices.items[corners[0]].at.position;
    points[1] = set->vertices.items[corners[1]].at.position;
    points[2] = set->vertices.items[corners[2]].at.position;
}

static inline const clv_material *posed_material(const pose_set *set, uint32_t triangle)
{
    uint32_t corner = set->triangles.items[triangle].corners[0];
    return &set->scene->source->materials.items[set->vertices.items[corner].material];
}

// Returns the number that queries report for a triangle's polygon, or NO_INDEX.
static inline uint32_t posed_number(const pose_set *set, const pose *posed, uint32_t triangle)
{
    return posed->first_number == NO_INDEX
               ? NO_INDEX
               : posed->first_number + set->triangles.items[triangle].polygon;
}

#endif
