// Convex solids and polygons that are held as planes, and so are cut exactly.
//
// Planes are named by sides: twice the plane's index in the caller's table, plus FRONT or BACK for
// where the shape lies. Positions are those of exact_corner.
#ifndef GEOMETRY_POLYTOPE_H
#define GEOMETRY_POLYTOPE_H

#include "geometry/exact.h"
#include "geometry/polyhedron.h"

// Every corner is in just three faces. Where more meet in a point, it has several corners, which
// are joined by edges of no length.
typedef struct polytope_corner {
    clv_vec3 position;
    uint32_t sides[3];
    // The corner that follows this one round each of those faces, counter-clockwise from outside.
    // The edge to next[i] lies between sides[i] and the side after it.
    uint32_t next[3];
    int height;     // the sign that polytope_classify found
    uint32_t moved; // scratch
} polytope_corner;

typedef ARRAY(polytope_corner) polytope;

// A corner of a polygon, whose own plane is known to the caller.
typedef struct facet_corner {
    clv_vec3 position;
    uint32_t planes[2]; // that meet the polygon's here
    uint32_t edge;      // the plane that bounds it from here to the next corner
    int height;
} facet_corner;

typedef ARRAY(facet_corner) facet;

// The functions that return bool are false when out of memory.

// The box in front of the first six planes, which face in and are in the order of box_side.
bool polytope_from_box(polytope *shape, const exact_plane *planes);

// Finds the side of `plane` for each corner. `depths` gets how far the shape reaches in front of it
// and behind it, rounded.
plane_side polytope_classify(polytope *shape, const exact_plane *planes, const exact_plane *plane,
                             double depths[2]);

// Replaces the halves, FRONT and BACK, and the face between them. The shape must have been found to
// be on both sides of planes[index].
bool polytope_split(polytope *shape, const exact_plane *planes, uint32_t index, polytope *halves[2],
                    facet *between);

// Replaces `faces`, and labels each with its side. Some may have no area.
bool polytope_faces(polytope *shape, polyhedron *faces);

// The same two steps for a polygon that lies in planes[own].
plane_side facet_classify(facet *shape, const exact_plane *planes, uint32_t own, uint32_t index);
bool facet_split(const facet *shape, const exact_plane *planes, uint32_t own, uint32_t index,
                 facet *halves[2]);

#endif
