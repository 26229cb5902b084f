// Colours that show how a level was divided, in place of its materials.
#ifndef INSPECT_PAINT_H
#define INSPECT_PAINT_H

#include "bsp/tree.h"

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

typedef struct painted_part {
    uint32_t polygon, fragment;
    uint32_t first_point, point_count;
    uint32_t color;
} painted_part;

// Covers every fragment once. The parts are in the order of their polygons, then of their
// fragments.
typedef struct paint_coat {
    ARRAY(painted_part) parts;
    point_array points;
} paint_coat;

// Each fills a zeroed paint, which is to be freed even if it runs out of memory and is false.
bool paint_by_fragment(const clv_tree *tree, paint_coat *coat);
bool paint_by_depth(const clv_tree *tree, paint_coat *coat);

// A node's own fragments and those of its two subtrees.
bool paint_by_side(const clv_tree *tree, uint32_t node_index, paint_coat *coat);

// By the cell in front in a level of rooms, and otherwise by the one behind, which shows a solid's
// convex pieces. A fragment that bounds several cells is divided among them.
bool paint_by_cell(const clv_tree *tree, const clv_cells *cells, paint_coat *coat);
void paint_free(paint_coat *coat);

static inline bool scene_has_rooms(const clv_scene *scene)
{
    return scene->plan || scene->brushwork.is_compiled || scene->brushwork.occupants.count > 0;
}

#endif
