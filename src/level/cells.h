// The layout of the cells.
#ifndef LEVEL_CELLS_H
#define LEVEL_CELLS_H

#include "base/bit_table.h"
#include "geometry/box_index.h"
#include "geometry/polyhedron.h"
#include "geometry/tolerance.h"
#include "level/tree.h"

#include <cleave/cells.h>

// The first nodes only hold the planes of the bounds, in the order of box_side.
#define BOUNDS_NODES 6U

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
    // This holds after it too. The cell is solid only because it is under terrain.
    bool is_ground;
} cell;

#define PORTAL_NODE_MASK 0x3FFFFFFFU

typedef struct cell_portal {
    uint32_t cell[2]; // FRONT and BACK
    uint32_t node : 30;
    uint32_t is_closed : 1; // a surface that stops a trace covers it
    uint32_t is_narrow : 1;
    float area; // in squares of the tolerance, so that it fits for a scene of any size
} cell_portal;

typedef struct leak_opening {
    uint32_t portal; // its largest, before the cells are merged
    double area;
    clv_box box;
    clv_vec3 centre;
} leak_opening;

typedef ARRAY(leak_opening) opening_array;

typedef struct leak {
    const flood_seed *entity; // NULL if the level is sealed
    point_array path;         // from the entity to the void
    // The hole is the set of portals of least area that separates the two. It is empty for a seed
    // in the void itself.
    double hole_area;
    clv_vec3 hole_centre; // of its largest opening, which the path goes through
    clv_box hole_bounds;
    index_array brush_lines; // of the brushes beside the hole, rising
    opening_array openings;  // the parts of the hole that do not touch; a .clv keeps none
} leak;

// The way that an opening faces, on the side of the entity. It is along the axis in which the
// opening is thinnest.
static inline clv_vec3 leak_facing(const leak *found, clv_vec3 centre, clv_box bounds)
{
    clv_vec3 size = box_half_size(bounds), inside = found->entity->position;
    clv_vec3 through =
        vec3_axis(vec3_main_axis((clv_vec3){size.y * size.z, size.z * size.x, size.x * size.y}));
    for (size_t i = 1; i < found->path.count; i++) {
        if (box_distance(bounds, found->path.items[i]) < box_radius(bounds) / 1000) {
            inside = found->path.items[i - 1];
            break;
        }
    }
    return vec3_scale(through, copysign(1, vec3_dot(vec3_sub(inside, centre), through)));
}

struct clv_cells {
    const clv_scene *scene;
    const clv_allocator *heap; // the scene's
    clv_box filled;            // the scene's bounds, and those of brushes that it does not count
    clv_box bounds;
    double tolerance;

    partition_nodes nodes;
    uint32_t root;
    uint32_t inner_root; // for a point that is clearly within the scene's bounds, or 0
    ARRAY(cell) cells;
    index_array sides; // for each, twice a node, plus FRONT or BACK for where the cell lies
    ARRAY(cell_portal) portals;
    index_array cell_portals;
    index_array sectors; // for each cell, if the cells are one floor plan's; NO_INDEX in the void

    // The PVS, if it has been found: each cell's row, or NO_INDEX for one that sight cannot enter.
    index_array sight_rows;
    bit_table seen;

    box_index brushes;
    leak leak;
    bool has_no_seed; // there are brushes, but no entity in open space to fill from
    warning_list warnings;
};

// Facing out of the cell.
static inline clv_plane cells_side_plane(const clv_cells *cells, uint32_t side)
{
    clv_plane plane = cells->nodes.items[side / 2].plane;
    return side % 2 == BACK ? plane : plane_flipped(plane);
}

// Fills in the first nodes, which must exist. Their planes face in, so every cell is in front.
static inline void cells_set_bounds_nodes(clv_cells *cells)
{
    for (unsigned side = 0; side < BOUNDS_NODES; side++) {
        cells->nodes.items[side] =
            (partition_node){.plane = plane_flipped(box_side_plane(cells->bounds, side))};
    }
}

// Whether a cell is too thin to be sure of a portal that is not narrow. A slab's volume over its
// area is half its thickness, so this holds up to four times the narrowest portal's width.
static inline bool cell_is_thin(double cell_volume, double area, double tolerance)
{
    return cell_volume < 2 * NARROWEST_PORTAL_TOLERANCES * tolerance * area;
}

static inline uint32_t portal_other_cell(const cell_portal *portal, uint32_t from)
{
    return portal->cell[portal->cell[FRONT] == from];
}

static inline double cells_portal_area(const clv_cells *cells, const cell_portal *portal)
{
    return portal->area * cells->tolerance * cells->tolerance;
}

static inline bool contents_are_open(unsigned contents)
{
    return contents != CLV_CONTENTS_SOLID && contents != CLV_CONTENTS_OUTSIDE;
}

// Whether the cell counts among the level's solids. Only some of the ground has cells, so it does
// not.
static inline bool cell_is_of_solids(const cell *at)
{
    return at->contents == CLV_CONTENTS_SOLID && !at->is_ground;
}

// The cell that the point is in. Of those that it is on the surface of, the one of densest
// contents.
uint32_t cells_find(const clv_cells *cells, clv_vec3 point);

// All that follow are false when out of memory.

// `shape[0]` gets the cell, with its sides as labels. `shape[1]` is scratch.
bool cells_shape(const clv_cells *cells, size_t index, polyhedron shape[2]);

// `points[0]` gets the portal's corners. The other two are scratch.
bool cells_portal_shape(const clv_cells *cells, const cell_portal *portal, point_array points[3]);

// Fills in each cell's list of portals.
bool cells_link_portals(clv_cells *cells);

// Closes just the portals between an open cell and one that is not.
void cells_close_borders(clv_cells *cells);

#endif
