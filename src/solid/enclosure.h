// The closed surface of a scene's solids: its meshes, mended and capped as they are for the cells,
// and its solid brushes. A point is inside if the faces wind round it more than zero times.
#ifndef SOLID_ENCLOSURE_H
#define SOLID_ENCLOSURE_H

#include "compile/cells/boundaries.h"

// It must stay at one address.
typedef struct enclosure {
    const clv_scene *scene;
    // Its faces look outward, and come shell after shell. Each one's `polygon` is an input polygon,
    // which may be the side of a brush. A cap has none.
    boundary_set surface;
    index_array sheets; // the polygons of meshes that stop a trace and enclose nothing
    clv_cells settings; // only the tolerance and the warnings, for the mending
} enclosure;

// False when out of memory. It is to be freed either way.
bool enclosure_find(enclosure *made, const clv_scene *scene, bool with_brushes);
void enclosure_free(enclosure *freed);

// The side of a brush that an input polygon is, or NULL.
static inline const brush_side *scene_side_of(const clv_scene *scene, uint32_t input)
{
    size_t loose = scene_loose_count(scene);
    return input == NO_INDEX || input < loose
               ? NULL
               : &scene->source->brushwork.sides.items[input - loose];
}

// The material of an input polygon. One that is not drawn has the default.
uint32_t scene_input_material(const clv_scene *scene, uint32_t input);

#endif
