// The caps of a section: where a plane passes through a scene's solids.
#ifndef SOLID_SECTION_H
#define SOLID_SECTION_H

#include "solid/enclosure.h"

// What stays the same from one plane to the next. A body is a run of faces that closes up, so parts
// that touch are told apart. It must stay at one address.
typedef struct solid_bodies {
    enclosure found;
    index_array body_of_face;
    index_array materials; // of each body, the one that covers the most
    index_array polygons;  // of each body, its first, by which it comes before or after another
} solid_bodies;

// False when out of memory. They are to be freed either way.
bool solid_bodies_find(solid_bodies *made, const clv_scene *scene);
void solid_bodies_free(solid_bodies *freed);

typedef struct section_cap {
    uint32_t first_point, point_count;
    uint32_t body, material;
} section_cap;

typedef struct section_cut {
    clv_plane plane;
    // They are convex, face the plane's front, and have no T-junctions. Where solids overlap, the
    // later one has the cap.
    ARRAY(section_cap) caps;
    point_array points;
    point_array outline; // the two ends of each edge of each body's caps
    double area;
} section_cut;

static inline winding cap_winding(const section_cut *found, const section_cap *cap)
{
    return (winding){found->points.items + cap->first_point, cap->point_count};
}

// Gives a caller's plane a unit normal.
bool section_check_plane(clv_plane *plane, clv_error *error);

// False when out of memory. It is to be freed either way.
bool section_find(section_cut *made, const solid_bodies *bodies, clv_plane plane);
void section_free(section_cut *freed);

#endif
