// A polygon's provenance: where in its input file it came from.
#ifndef INSPECT_PROVENANCE_H
#define INSPECT_PROVENANCE_H

#include "level/scene.h"

typedef struct provenance {
    uint32_t number;          // in the order read
    uint32_t line;            // or 0
    const named_part *part;   // or NULL
    const instance *placed;   // the outermost that holds it, or NULL
    const floor_plan *plan;   // that has the next two
    uint32_t sector, linedef; // or NO_INDEX
    const char *material;
} provenance;

// After CSG, one face may be merged from the sides of several brushes. The point picks among them.
provenance provenance_of_polygon(const clv_scene *scene, uint32_t polygon_index, clv_vec3 point);

// Returns the provenance of a polygon of a mover's body. `driver` is the door or the lift that a
// walker has made into this mover, or NULL.
provenance provenance_of_mover(const clv_scene *scene, const machine *driver, const mover *thing,
                               uint32_t polygon_index);

// Of the linedefs that lie in the plane, returns the nearest to the point, or NO_INDEX if there is
// none. The plane and the point are in the floor plan's coordinates.
uint32_t linedef_in(const floor_plan *plan, clv_plane plane, clv_vec3 point);

#endif
