// The rules for a floor plan's faces: which walls stand on an edge, and how walls and flats are
// textured and lit. The compiler follows them for the level at rest, and the walker for its doors
// and lifts.
#ifndef LEVEL_PLAN_FACES_H
#define LEVEL_PLAN_FACES_H

#include "level/band.h"
#include "level/layout.h"
#include "source/material.h"

// The wall along a run of edges, as seen from their leaf. Its left end is first.
typedef struct plan_wall {
    plan_point ends[2];
    double along[2];      // how far each end is from the left end of the side
    const sidedef *side;  // NULL where the run is no part of a line
    const plan_flat *own; // the leaf's floor and ceiling
    // Those that are seen across the run, or NULL if the wall is solid from floor to ceiling.
    const plan_flat *beyond;
    bool is_open_beyond;
    int light;
    uint32_t atmosphere;
} plan_wall;

// The run goes from the edge `first` to the edge `last`, and its leaf is not void.
plan_wall layout_wall(const plan_layout *layout, uint32_t first, uint32_t last);

// The shape of one part of the wall, between two heights. LOWER and UPPER are the steps, and MIDDLE
// is the opening between them. A solid wall has only a MIDDLE.
band wall_band(const plan_wall *wall, int part, rise bottom, rise top);

// A step with no texture shows the flat beyond it, and so does an upper step between two skies. A
// solid wall with no texture shows its own floor.
const plan_texture *wall_texture(const plan_wall *wall, int part, const clv_material *materials);

// The texture on the side of one of a sector's slabs, where a sidedef, or NO_INDEX, faces it or
// lies in it.
const plan_texture *slab_side_texture(const floor_plan *plan, uint32_t side, uint32_t sector,
                                      const plan_slab *slab);

// Makes the wall a part of this sidedef, or of none for NO_INDEX.
void wall_set_side(plan_wall *wall, const floor_plan *plan, uint32_t side);

// A face that is gathered corner by corner, in the plan's coordinates.
typedef struct plan_face {
    const floor_plan *plan;
    const clv_material *materials;
    vertex_array corners;
    double repeats[2]; // whole repeats of the texture at the first corner
} plan_face;

// Both are false when out of memory. `along` runs from 0 at the wall's left end to 1 at its right.
bool face_add_flat_corner(plan_face *face, const plan_flat *flat, plan_point point);
bool face_add_wall_corner(plan_face *face, const plan_wall *wall, const plan_texture *paint,
                          double along, double height);

// Moves the corners into the scene's coordinates, adds them to the mesh as a polygon, and starts
// the next face.
bool face_add_to_mesh(plan_face *face, const plan_texture *paint, polygon_mesh *mesh,
                      clv_error *error);

#endif
