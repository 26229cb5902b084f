// From IFC's curves, profiles and solids to faces. Those that return false have noted why.
#ifndef FORMATS_IFC_SHAPES_H
#define FORMATS_IFC_SHAPES_H

#include "formats/ifc/model.h"

// An arc has a side for each 10 degrees or less.
#define IFC_ARC_STEP (PI / 18)

// A flat region: its outline and then its holes, none of which repeats its first point.
typedef struct ifc_region {
    point_array points;
    index_array ends; // of each loop, among the points
    bool is_open;     // a profile that is only a line
} ifc_region;

// Its faces are flat and convex, and each has vertices of its own.
typedef polygon_mesh ifc_solid;
typedef ARRAY(ifc_solid) solid_array;

// curves.c

// Appends the points of a curve. A closed one ends with its first point again.
bool ifc_add_curve(ifc_model *ifc, step_value curve, point_array *points);

// Appends part of the ellipse whose axes are those of the transform, with both its ends.
bool ifc_add_arc(ifc_model *ifc, transform ellipse, double start, double sweep,
                 point_array *points);

// Drops each point from `first` on that is all but the same as the one before it.
void ifc_drop_repeats(point_array *points, size_t first);
void ifc_reverse(point_array *points, size_t first, size_t end);

// profiles.c

// Fills a region that is empty.
bool ifc_make_profile(ifc_model *ifc, step_value profile, ifc_region *region);
bool ifc_make_ring(ifc_model *ifc, double radius, double inner_radius, ifc_region *region);

// faces.c

// Makes a loop of the points that follow the last loop.
bool ifc_end_loop(ifc_model *ifc, ifc_region *region);
void ifc_free_region(ifc_region *region);

// Turns the outline counter-clockwise about the normal, and the holes the other way.
void ifc_orient_loops(ifc_region *region, clv_vec3 normal);

// Adds a face, which may be concave and have holes.
bool ifc_add_region(ifc_model *ifc, ifc_region *region, uint32_t surface, ifc_solid *solid);
bool ifc_add_polygon(ifc_model *ifc, winding shape, uint32_t surface, ifc_solid *solid);

void ifc_move_solid(ifc_solid *solid, transform place);
clv_box ifc_solid_bounds(const ifc_solid *solid);

// Turns a closed solid's faces over if they face inward.
void ifc_face_outward(ifc_solid *solid);

// meshes.c and sweeps.c: each fills a solid that is empty.

bool ifc_make_face_set(ifc_model *ifc, step_value set, uint32_t surface, ifc_solid *solid);
bool ifc_make_shells(ifc_model *ifc, step_value model, uint32_t surface, ifc_solid *solid);
bool ifc_make_sweep(ifc_model *ifc, step_value shape, uint32_t surface, ifc_solid *solid);

// The part of a half-space that lies in and around the box.
bool ifc_make_half_space(ifc_model *ifc, step_value half, clv_box box, ifc_solid *solid);

// subtract.c

// Takes the cutters, which may overlap, away from the solid. All must be closed, and the cutters
// must face outward. The new faces take the surface of the solid's first.
void ifc_subtract(ifc_model *ifc, ifc_solid *solid, const solid_array *cutters);

// items.c

// Appends the solids of a representation's items, with this surface where they have none.
void ifc_add_items(ifc_model *ifc, step_value items, uint32_t surface, solid_array *solids);

// Takes the cutters away from each of the solids from `first` on.
void ifc_cut_solids(ifc_model *ifc, solid_array *solids, size_t first, solid_array *cutters);
void ifc_free_solids(solid_array *solids);

#endif
