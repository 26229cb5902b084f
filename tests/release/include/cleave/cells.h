// Space divided into convex cells, each with its contents, and joined by portals.
// Built cells are read-only: any number of threads may query them.
#ifndef CLEAVE_CELLS_H
#define CLEAVE_CELLS_H

#include <cleave/tree.h>

CLV_BEGIN_DECLS

typedef struct clv_cells clv_cells;

typedef struct clv_cell {
    clv_contents contents;
    double volume;
    clv_vec3 centre; // of mass
    size_t plane_count;
    const uint32_t *portals; // owned by the cells
    size_t portal_count;
} clv_cell;

// The face that two cells share.
typedef struct clv_portal {
    uint32_t front_cell, back_cell;
    clv_plane plane;
    double area;
} clv_portal;

typedef struct clv_location {
    uint32_t cell; // UINT32_MAX under terrain, which is solid and is not divided into cells
    clv_contents contents;
    uint32_t sector; // of a floor plan, also above and below it; else UINT32_MAX
} clv_location;

// "empty", "water", "slime", "lava", "sky", "solid" or "outside".
const char *clv_contents_name(clv_contents contents);

// The scene must be finished, and must outlive the cells. `options` may be NULL, and
// act as on a tree. The inside of a closed mesh that faces outward is solid.
clv_cells *clv_cells_build(const clv_scene *scene, const clv_tree_options *options,
                           clv_error *error);
void clv_cells_destroy(clv_cells *cells);

// The cells fill this box, which is the scene's bounds with a margin.
clv_box clv_cells_bounds(const clv_cells *cells);
size_t clv_cells_count(const clv_cells *cells);
clv_cell clv_cells_cell(const clv_cells *cells, size_t index);

// One of the planes that the cell lies behind.
clv_plane clv_cells_plane(const clv_cells *cells, size_t cell_index, size_t index);
size_t clv_cells_portal_count(const clv_cells *cells);
clv_portal clv_cells_portal(const clv_cells *cells, size_t index);

// Calls `visit` with the corners of each of the cell's faces, counter-clockwise from outside. They
// are worked out on each call, last until `visit` returns, and form a closed surface to the bit.
typedef void (*clv_face_visitor)(void *context, const clv_vec3 *corners, size_t count);
bool clv_cells_visit_faces(const clv_cells *cells, size_t cell_index, clv_face_visitor visit,
                           void *context, clv_error *error);

// A point on a surface counts as behind it. One beyond the bounds is in the nearest cell.
clv_location clv_cells_locate(const clv_cells *cells, clv_vec3 point);

// Each calls `visit` once for every cell that is touched, in rising order. A frustum is what lies
// in front of all its planes.
typedef void (*clv_cell_visitor)(void *context, uint32_t cell);
bool clv_cells_visit_box(const clv_cells *cells, clv_box box, clv_cell_visitor visit, void *context,
                         clv_error *error);
bool clv_cells_visit_frustum(const clv_cells *cells, const clv_plane *planes, size_t plane_count,
                             clv_cell_visitor visit, void *context, clv_error *error);

// Checks that the cells fill their bounds, and that the portals cover their faces.
bool clv_cells_validate(const clv_cells *cells, clv_error *error);

CLV_END_DECLS

#endif
