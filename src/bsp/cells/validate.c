// Checking the cells against their planes, which neither volumes nor portals were taken from.
#include "bsp/cells/cells.h"

#define FAULT(error, ...) FAIL(error, CLV_ERROR_INVALID, __VA_ARGS__)

// Working out a cell's faces takes time quadratic in its sides.
enum { MOST_SIDES_CHECKED = 4096 };

static bool check_links(const clv_cells *cells, clv_error *error)
{
    // Lists rise and name only the cell's own portals. So if they hold two entries a portal, each
    // portal is in those of both its cells.
    size_t entries = 0;
    for (uint32_t i = 0; i < cells->cells.count; i++) {
        clv_cell at = clv_cells_cell(cells, i);
        for (size_t k = 0; k < at.portal_count; k++, entries++) {
            const uint32_t *ends = cells->portals.items[at.portals[k]].cell;
            if ((ends[FRONT] == i) == (ends[BACK] == i) || (k > 0 && at.portals[k] <= at.portals[k - 1])) {
                return FAULT(error, "portal %u is not shared by exactly two cells", at.portals[k]);
            }
        }
    }
    return entries == 2 * cells->portals.count || FAULT(error, "a portal is missing from a cell");
}

static bool check_shape(const clv_cells *cells, uint32_t index, const polyhedron *shape, clv_error *error)
{
    clv_cell at = clv_cells_cell(cells, index);
    polyhedron_measures size = polyhedron_measure(shape);
    double open_area = 0, portal_area = 0, edges = 0;
    for (size_t i = 0; i < shape->faces.count; i++) {
        winding face = polyhedron_winding(shape, i);
        open_area += shape->faces.items[i].label < 2 * BOUNDS_NODES ? 0 : polygon_area(face);
        edges += 2 * box_radius(box_of_points(face.points, face.count)) * PI;
    }
    for (size_t i = 0; i < at.portal_count; i++) {
        portal_area += clv_cells_portal(cells, at.portals[i]).area;
    }
    const char *fault = fabs(size.volume - at.volume) > cells->tolerance * size.area + pow(cells->tolerance, 3) ? "a volume that its planes do not give"
        : !cells->cells.items[index].is_thin && fabs(open_area - portal_area) > 1e-3 * open_area + 4 * cells->tolerance * edges ? "portals that do not cover its faces" : NULL;
    return !fault || FAULT(error, "cell %u, at %.9g %.9g %.9g, has %s", index, at.centre.x, at.centre.y, at.centre.z, fault);
}

bool clv_cells_validate(const clv_cells *cells, clv_error *error)
{
    polyhedron shape[2] = {0};
    double volume = 0;
    bool valid = check_links(cells, error);
    for (uint32_t i = 0; valid && i < cells->cells.count; i++) {
        volume += cells->cells.items[i].volume;
        valid = cells->cells.items[i].side_count > MOST_SIDES_CHECKED ||
                ((cells_shape(cells, i, shape) || FAIL_MEMORY(error)) && check_shape(cells, i, &shape[0], error));
    }
    polyhedron_free(&shape[0]);
    polyhedron_free(&shape[1]);
    clv_vec3 size = vec3_sub(cells->bounds.max, cells->bounds.min);
    double share = volume / (size.x * size.y * size.z);
    return valid && (fabs(share - 1) <= 1e-6 || FAULT(error, "the cells fill %.9g of their bounds", share));
}
