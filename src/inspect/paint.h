// Colours that show how a level was divided, in place of its materials.
#ifndef INSPECT_PAINT_H
#define INSPECT_PAINT_H

#include "draw/mesh.h"

#include <cleave/cells.h>

// Colours are 0xRRGGBB.
enum {
    FRONT_COLOR = 0x4da3ff,
    BACK_COLOR = 0xff8a4d,
    PLANE_COLOR = 0xffe04d,
    NEUTRAL_COLOR = 0x767c88,
};

// Bright, and unlike those of the numbers next to it.
uint32_t color_of_number(uint32_t number);

// From dark blue at 0, through green, to yellow at 1.
uint32_t color_of_share(double share);

// Each fills a zeroed coat, and returns false when out of memory. Free the coat either way.
bool paint_by_fragment(const clv_tree *tree, paint_coat *coat);
bool paint_by_depth(const clv_tree *tree, paint_coat *coat);

// A node's own fragments and those of its two subtrees.
bool paint_by_side(const clv_tree *tree, uint32_t node_index, paint_coat *coat);

// By the cell in front in a level of rooms, and otherwise by the one behind, which shows a solid's
// convex decomposition. A fragment that bounds several cells is divided among them.
bool paint_by_cell(const clv_tree *tree, const clv_cells *cells, paint_coat *coat);

// By the cell in front, given a colour for each.
bool paint_cells_in(const clv_tree *tree, const clv_cells *cells, const uint32_t *colors,
                    paint_coat *coat);
void paint_free(paint_coat *coat);

static inline bool scene_has_rooms(const clv_scene *scene)
{
    return scene->layouts.count > 0 || scene->source->brushwork.is_compiled ||
           scene->source->brushwork.seeds.count > 0;
}

#endif
