// What part of a picture is still open, as convex polygons cover it from front to back.
//
// It is a 2D BSP tree whose leaves are the open regions. A subtree that is all covered becomes a
// closed leaf, so a polygon behind it costs one test.
#ifndef WRITE_SVG_COVER_H
#define WRITE_SVG_COVER_H

#include "geometry/polygon.h"

// Points are in pixels, with a z of 0.
typedef struct cover {
    ARRAY(struct cover_node) nodes;
    point_array points;

    ARRAY(clv_plane) edges; // of the polygon at hand, facing out
    index_array pending;
    point_array region, halves[2];
} cover;

// These are false when out of memory. The cover is to be freed either way.
bool cover_create(cover *made, double width, double height);

// Sets whether any of the polygon, which may run either way, is in the open. If it `hides`, that
// part is then covered.
bool cover_try(cover *picture, winding shape, bool hides, bool *shows);
void cover_free(cover *picture);

#endif
