// Sites: the corners of meshes on a grid of whole numbers, and the points where their edges and
// faces meet, which are held as exact fractions. Equal points are one site, so a site's number
// stands for its place, and every sign is exact.
#ifndef SOLID_SITES_H
#define SOLID_SITES_H

#include "base/index_table.h"
#include "geometry/exact.h"

typedef struct site {
    clv_vec3 near;     // in steps of the grid, rounded down to a 1,024th
    uint32_t fraction; // or NO_INDEX for a point of the grid
} site;

typedef struct site_set {
    ARRAY(site) all;
    ARRAY(struct site_fraction) fractions;
    index_table known;
} site_set;

// The plane through three points of the grid. Its normal is their cross product.
typedef struct site_plane {
    wide normal[3];
    exact_point through;
} site_plane;

static inline site_set sites_empty(const clv_allocator *heap)
{
    return (site_set){.all.heap = heap, .fractions.heap = heap, .known.heap = heap};
}

void sites_free(site_set *sites);

// For a site that is a point of the grid.
static inline exact_point site_point(const site_set *sites, uint32_t index)
{
    clv_vec3 at = sites->all.items[index].near;
    return (exact_point){{(int64_t)at.x, (int64_t)at.y, (int64_t)at.z}};
}

static inline site_plane site_plane_through(exact_point a, exact_point b, exact_point c)
{
    exact_point u = step_between(a, b), v = step_between(a, c);
    return (site_plane){{determinant(u.at[1], u.at[2], v.at[1], v.at[2]),
                         determinant(u.at[2], u.at[0], v.at[2], v.at[0]),
                         determinant(u.at[0], u.at[1], v.at[0], v.at[1])},
                        a};
}

// Positive in front.
static inline wide site_plane_height(const site_plane *plane, exact_point point)
{
    exact_point step = step_between(plane->through, point);
    return plane->normal[0] * step.at[0] + plane->normal[1] * step.at[1] +
           plane->normal[2] * step.at[2];
}

// Each of these three returns the site at a place, or NO_INDEX when out of memory. The line and the
// planes must meet in one point.
uint32_t sites_add_point(site_set *sites, exact_point point);
uint32_t sites_add_crossing(site_set *sites, exact_point from, exact_point to,
                            const site_plane *plane);
uint32_t sites_add_meeting(site_set *sites, const site_plane planes[3]);

// 1 in front, -1 behind, and 0 on the plane.
int site_side(const site_set *sites, uint32_t index, const site_plane *plane);

// 1 if the three run counter-clockwise seen from the positive end of the axis, -1 if clockwise, and
// 0 if they are in a line.
int sites_turn(const site_set *sites, int axis, uint32_t a, uint32_t b, uint32_t c);

#endif
