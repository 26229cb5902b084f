// Cutting the faces of a layout. A cut that ends on an edge divides it for the faces on both sides,
// so no corner ever lies inside another face's edge.
#ifndef COMPILE_PLAN_EDGES_H
#define COMPILE_PLAN_EDGES_H

#include "level/layout.h"

// Those that return bool are false when out of memory.

// Makes the first face, the frame, to which edge 0 belongs.
bool edges_start(plan_layout *layout, clv_box frame);

// The edge keeps the part before the point, and the next edge of its face is the rest.
bool edges_divide(plan_layout *layout, uint32_t edge, plan_point point);

// Cuts the face that `edge` belongs to, and adds a node for the cut. `cut` gets the new edge of the
// face in front, or NO_INDEX if the line misses the face by more than the margin.
bool edges_cut_face(plan_layout *layout, uint32_t edge, clv_plane line, double margin,
                    uint32_t *cut);

typedef struct face_measures {
    double area, perimeter;
    plan_point centre;
    double inertia[3]; // the means of xx, xy and yy about the centre
} face_measures;

face_measures edges_measure_face(const plan_layout *layout, uint32_t edge);

#endif
