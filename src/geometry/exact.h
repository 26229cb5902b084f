// Exact signs, for points and planes that have been snapped to a grid of whole numbers.
//
// A grid has 2^41 steps along each axis. A corner is held as the three planes that meet in it, as
// in Bernstein and Fussell's exact booleans, so it is never rounded however often a solid is cut.
// Its side of a fourth plane is the sign of a determinant. Doubles decide that where they can, and
// integers decide the rest.
#ifndef GEOMETRY_EXACT_H
#define GEOMETRY_EXACT_H

#include "geometry/plane.h"

#include <stdint.h>

// The steps from a grid's centre to its edge. A 3 x 3 determinant of such numbers fits in 127 bits.
#define GRID_REACH 0x1p40

// A rounded corner is within 4 units in the last place, so its height over a plane is wrong by less
// than this share of the grid's reach.
#define EXACT_FILTER 0x1p-47

typedef struct exact_grid {
    clv_vec3 centre;
    double half_size; // a power of two, so that round numbers lie on the grid
} exact_grid;

typedef struct exact_point {
    int64_t at[3];
} exact_point;

// The points u for which dot(normal, u) = offset, where u runs from -1 to 1 across the grid.
typedef struct exact_plane {
    int64_t normal[3], offset;
} exact_plane;

__extension__ typedef __int128 wide;

static inline int sign_of(wide value)
{
    return (value > 0) - (value < 0);
}

static inline wide determinant(int64_t a, int64_t b, int64_t c, int64_t d)
{
    return (wide)a * d - (wide)b * c;
}

static inline exact_point step_between(exact_point from, exact_point to)
{
    return (exact_point){{to.at[0] - from.at[0], to.at[1] - from.at[1], to.at[2] - from.at[2]}};
}

// Good to one unit in the last place, and much quicker than the compiler's own conversion. The
// value must be below 2^125.
static inline double wide_rounded(wide value)
{
    // The low part is given the sign of the whole, so that the two cannot cancel.
    wide mask = value >> 127, size = (value ^ mask) - mask;
    double sum = (double)(int64_t)(size >> 62) * 0x1p62 + (double)((int64_t)size & INT64_MAX >> 1);
    return sum * (double)((int64_t)mask | 1);
}

// A grid that holds the box.
exact_grid exact_grid_for(clv_box bounds);

// The point must lie within the grid, and the plane must pass through it.
exact_point exact_snap_point(exact_grid grid, clv_vec3 point);
exact_plane exact_snap_plane(exact_grid grid, clv_plane plane);

// 1 if the segment passes through the triangle from front to back, -1 if from back to front, and
// else 0. Every segment is moved by the same infinitely small step, so none touches an edge or ends
// on a face. The crossings of a closed mesh along any path therefore add up to its winding number.
int exact_crossing(const exact_point triangle[3], exact_point start, exact_point end);

// Where three planes meet, which must be in one point. It is rounded, and runs from -1 to 1.
clv_vec3 exact_corner(const exact_plane *a, const exact_plane *b, const exact_plane *c);

// 1 if that point, unrounded, is in front of `plane`, -1 if it is behind, and 0 if it is on it.
int exact_corner_side(const exact_plane *a, const exact_plane *b, const exact_plane *c,
                      const exact_plane *plane);

// The plane in doubles, for the filter: with exact_corner's point, plane_distance gives the side
// wherever its size is above EXACT_FILTER.
static inline clv_plane exact_plane_filter(const exact_plane *plane)
{
    const int64_t *normal = plane->normal;
    clv_vec3 direction = {(double)normal[0], (double)normal[1], (double)normal[2]};
    return (clv_plane){vec3_scale(direction, 1 / GRID_REACH), (double)plane->offset / GRID_REACH};
}

// From exact_corner's coordinates to the scene's.
static inline clv_vec3 exact_grid_place(exact_grid grid, clv_vec3 corner)
{
    return vec3_add_scaled(grid.centre, corner, grid.half_size);
}

#endif
