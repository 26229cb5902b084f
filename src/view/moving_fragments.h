// The fragments of moving triangles, in one frame. They are grouped in runs, so that one test of a
// run's box can place many of them.
#ifndef VIEW_MOVING_FRAGMENTS_H
#define VIEW_MOVING_FRAGMENTS_H

#include "geometry/polygon.h"
#include "motion/poses.h"

// A posed triangle, or a convex part of one.
typedef struct moving_fragment {
    clv_box box;
    uint32_t triangle;
    uint32_t first_corner, corner_count;
} moving_fragment;

// A run is a range of the store's fragments, all of one pose.
typedef struct fragment_run {
    clv_box box; // their tight bounding box
    uint32_t first, count;
    uint32_t pose;
    uint32_t slot;
    bool is_ordered; // they are in back-to-front order
} fragment_run;

// Splitting a run appends copies and leaves the run's own fragments alone, so the run stays valid.
typedef struct fragment_store {
    double tolerance;
    pose_set *poses; // whose vertices the corners are. A cut adds to them.
    ARRAY(moving_fragment) fragments;
    index_array corners;
    ARRAY(uint8_t) sides; // of the run being split
} fragment_store;

// As vec3_along, by an offset in place of branches.
static inline double coordinate(const clv_vec3 *point, int axis)
{
    _Static_assert(sizeof *point == 3 * sizeof(double), "a point must be three doubles in a row");
    double value;
    memcpy(&value, (const char *)point + (size_t)axis * sizeof value, sizeof value);
    return value;
}

static inline clv_vec3 corner_position(const fragment_store *store, const moving_fragment *part,
                                       size_t corner)
{
    return store->poses->vertices.items[store->corners.items[part->first_corner + corner]]
        .at.position;
}

static inline plane_side side_of_fragment(const fragment_store *store, const moving_fragment *part,
                                          clv_plane plane)
{
    double least = HUGE_VAL, most = -HUGE_VAL;
    for (size_t i = 0; i < part->corner_count; i++) {
        double distance = plane_distance(plane, corner_position(store, part, i));
        least = lesser(least, distance);
        most = greater(most, distance);
    }
    return side_of_range(least, most, store->tolerance);
}

// The plane of the triangle that the fragment is part of, facing either way.
static inline clv_plane fragment_plane(const fragment_store *store, const moving_fragment *part)
{
    const uint32_t *corners = store->poses->triangles.items[part->triangle].corners;
    const posed_vertex *all = store->poses->vertices.items;
    clv_vec3 points[] = {all[corners[0]].at.position, all[corners[1]].at.position,
                         all[corners[2]].at.position};
    return polygon_plane((winding){points, 3});
}

// Returns the box's side if it is clear of the plane by the tolerance, so that nothing in it can
// lie in the plane. Otherwise it returns SIDE_BOTH.
static inline plane_side clear_side_of_box(clv_plane plane, clv_box box, double tolerance)
{
    return side_of_box(plane, box, -tolerance);
}

// Returns a copy of `whole` that has the given range of the store's fragments, and their box.
fragment_run run_part(const fragment_store *store, fragment_run whole, uint32_t first,
                      uint32_t count);

typedef struct run_cut {
    clv_plane plane;
    plane_side on;         // the side that takes fragments in the plane, which may be SIDE_ON
    uint32_t own_triangle; // counts as in the plane whatever the rounding, or NO_INDEX
} run_cut;

// Splits a run into parts[SIDE_ON], parts[SIDE_FRONT] and parts[SIDE_BACK]. Each keeps the run's
// order, and may be empty. Returns false when out of memory or past LIMIT_MOVING_FRAGMENTS.
bool run_split(fragment_store *store, fragment_run run, const run_cut *cut, fragment_run parts[3]);

// Concatenates several runs of one pose. Returns false when out of memory.
bool runs_join(fragment_store *store, const fragment_run *runs, size_t count, fragment_run *joined);

fragment_store fragment_store_empty(const clv_allocator *heap);
void fragment_store_free(fragment_store *store);

#endif
