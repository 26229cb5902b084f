// What part of a picture is still open, as convex polygons cover it from front to back.
//
// It is a 2D BSP tree whose leaves are the open regions. A subtree that is all covered becomes a
// closed leaf, so a polygon behind it costs one test.
#ifndef GEOMETRY_COVER_H
#define GEOMETRY_COVER_H

#include "geometry/polygon.h"

// Points are in pixels, and z is their depth. A zeroed cover is ready to be opened.
typedef struct cover {
    double inset; // how far inside its edges a polygon begins to cover
    // Each node that a polygon visits takes one. With none left, a polygon is taken to show, and
    // covers no more. Opening the cover gives it more than can be used.
    int64_t steps_left;
    ARRAY(struct cover_node) nodes;
    point_array points;

    ARRAY(clv_plane) edges; // of the polygon at hand, facing out
    index_array pending;
    point_array region, halves[2];
} cover;

cover cover_empty(const clv_allocator *heap);
void cover_free(cover *picture);

// Uncovers all of the picture. This and the next are false when out of memory.
bool cover_open(cover *picture, double width, double height);

// Sets whether any of the polygon, which may run either way, is in the open. If it `hides`, that
// part is then covered.
bool cover_try(cover *picture, winding shape, bool hides, bool *shows);

// Whether all of the box's rectangle is off the picture, or covered by polygons that end nearer
// than the box begins. In doubt, or out of memory, it is false.
bool cover_hides_box(cover *picture, clv_box box);

#endif
