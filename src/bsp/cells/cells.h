// The layout of the cells, and the stages that build them.
#ifndef BSP_CELLS_CELLS_H
#define BSP_CELLS_CELLS_H

#include "bsp/tree.h"
#include "geometry/box_index.h"
#include "geometry/polyhedron.h"
#include "geometry/tolerance.h"

#include <cleave/cells.h>

// Set in a child that is a cell and not a node.
#define CELL_BIT 0x80000000U

// The first nodes only hold the planes of the bounds, in the order of box_side.
#define BOUNDS_NODES 6U

typedef struct cell_node {
    clv_plane plane;
    uint32_t child[2]; // FRONT and BACK
} cell_node;

typedef struct cell {
    clv_vec3 centre;
    double volume;
    uint32_t first_side, side_count;
    uint32_t first_portal, portal_count; // in cell_portals; set when the cells are merged
    uint8_t contents;
    // These describe a cell before merging.
    bool is_margin; // between the scene's bounds and the cells'
    bool is_thin;   // too thin for a portal that counts
    bool seals;     // stops the search for leaks
    bool is_opaque;
} cell;

typedef struct portal {
    uint32_t cell[2]; // FRONT and BACK
    uint32_t node : 31;
    uint32_t is_narrow : 1;
    float area; // in squares of the tolerance, so that it fits for a scene of any size
} portal;

typedef struct leak {
    const occupant *entity; // NULL if the level is sealed
    point_array path;       // from the entity to the void
    // The smallest set of portals that parts the two. It is empty for an entity in the void itself.
    double hole_area;
    clv_vec3 hole_centre; // of its largest opening, which the path goes through
    clv_box hole_bounds;
    index_array brush_lines; // of the brushes beside the hole, rising
} leak;

struct clv_cells {
    const clv_scene *scene;
    const clv_allocator *heap; // the scene's
    clv_box filled;            // the scene's bounds, and those of brushes that it does not count
    clv_box bounds;
    double tolerance;

    ARRAY(cell_node) nodes;
    uint32_t root;
    uint32_t inner_root; // for a point that is clearly within the scene's bounds, or 0
    ARRAY(cell) cells;
    index_array sides; // for each, twice a node, plus FRONT or BACK for where the cell lies
    ARRAY(portal) portals;
    index_array cell_portals;
    index_array sectors; // for each cell of a floor plan; NO_INDEX in the void

    box_index brushes;
    leak leak;
    bool has_no_seed;       // there are brushes, but no entity in open space to fill from
    const char *mesh_doubt; // why the polygons have no exact inside, or NULL
};

// Facing out of the cell.
static inline clv_plane cells_side_plane(const clv_cells *cells, uint32_t side)
{
    clv_plane plane = cells->nodes.items[side / 2].plane;
    return side % 2 == BACK ? plane : plane_flipped(plane);
}

static inline uint32_t portal_other_cell(const portal *door, uint32_t from)
{
    return door->cell[door->cell[FRONT] == from];
}

static inline double cells_portal_area(const clv_cells *cells, const portal *door)
{
    return door->area * cells->tolerance * cells->tolerance;
}

static inline bool contents_are_open(unsigned contents)
{
    return contents != CLV_CONTENTS_SOLID && contents != CLV_CONTENTS_OUTSIDE;
}

// The cell that the point is in. Of those that it is on the surface of, the one of densest
// contents.
uint32_t cells_find(const clv_cells *cells, clv_vec3 point);

// All that follow are false when out of memory.

// `shape[0]` gets the cell, with its sides as labels. `shape[1]` is scratch.
bool cells_shape(const clv_cells *cells, size_t index, polyhedron shape[2]);

// `points[0]` gets the portal's corners. The other two are scratch.
bool cells_portal_shape(const clv_cells *cells, const portal *door, point_array points[3]);

// Fills in each cell's list of portals.
bool cells_link_portals(clv_cells *cells);

// The corners of each cell before merging, as offsets from its centre.
typedef struct corner_lists {
    ARRAY(float) offsets;
    index_array firsts; // in corners; one for each cell, and the end
} corner_lists;

// The unmerged cells that fill one convex body, and the sides that bound it.
typedef struct body_cells {
    index_array members, sides;
} body_cells;

// Calls `visit` for each large convex body that is solid throughout, until that returns false.
typedef bool (*body_cells_visitor)(void *context, const body_cells *found);
bool cells_visit_bodies(clv_cells *cells, body_cells_visitor visit, void *context);

// The stages, in order. Portals come out with those deepest in the tree first. Those with a meter
// are also false when cancelled.
bool cells_divide(clv_cells *cells, const clv_tree *tree, corner_lists *corners, progress *meter);
bool cells_mark_mesh_insides(clv_cells *cells, int threads, progress *meter);
void cells_mark_brush_insides(clv_cells *cells);
bool cells_fill_outside(clv_cells *cells);
bool cells_merge(clv_cells *cells, const corner_lists *corners, progress *meter);

#endif
