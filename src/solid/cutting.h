// Cutting the solids into a few portions that are nearly convex, for a small budget of hulls.
//
// The functions that return bool are false when out of memory.
#ifndef SOLID_CUTTING_H
#define SOLID_CUTTING_H

#include "solid/colliders.h"

// All of the solids that lies in some convex regions. Its hull is that of its surface and of those
// corners of the regions that are inside the solids.
typedef struct portion {
    polyhedron surface; // only a list of polygons, which is open where it was cut
    ARRAY(polyhedron) regions;
    convex_hull hull;
    clv_plane best_cut;
    double gain;   // the volume that it is expected to save, or NAN until it has been found
    uint32_t born; // the number of the cut that made it, or NO_INDEX
} portion;

// A coarse copy of some portions, on which a cut is quickly tried, and the scratch for that.
typedef struct sketch {
    const exact_solids *solids;
    const portion *portions[2]; // the second may be NULL
    point_array points, inner_corners;
    clear_line_array openings; // some of those that are covered
    double penalty;            // the volume that each costs while it stays so
    index_array weights, edges;
    double spacing;
    point_array sides[2];
    hull_builder builder;
    convex_hull hull;
} sketch;

sketch sketch_empty(const exact_solids *solids);
void sketch_free(sketch *freed);

// Looks all over the portion, and sets its `best_cut` and `gain`.
bool portion_choose_cut(portion *whole, sketch *scratch);

// Moves the plane, a little, to where the hulls on its two sides have least volume.
bool portions_refine_cut(const portion *first, const portion *second, sketch *scratch,
                         clv_plane *cut);

bool portion_add_inner_corners(const portion *own, const exact_solids *solids, point_array *points);

#endif
