// Checking the cells against their planes, which neither volumes nor portals were taken from.
#include "level/cells.h"

// Portals may miss this share of a face's area, besides a strip a few tolerances wide round its
// edge. Their areas are sums of floats, and slivers are left out.
#define AREA_ERROR 1e-3

// The cells' volumes must add up to that of the bounds to within this share, which allows for
// rounding.
#define VOLUME_ERROR 1e-6

#define FAULT(error, ...) FAIL(error, CLV_ERROR_INVALID, __VA_ARGS__)

static bool check_links(const clv_cells *cells, clv_error *error)
{
    // Lists rise and name only the cell's own portals. So if they hold two entries a portal, each
    // portal is in those of both its cells.
    size_t entries = 0;
    for (uint32_t i = 0; i < cells->cells.count; i++) {
        clv_cell at = clv_cells_cell(cells, i);
        for (size_t k = 0; k < at.portal_count; k++, entries++) {
            const uint32_t *ends = cells->portals.items[at.portals[k]].cell;
            if ((ends[FRONT] == i) == (ends[BACK] == i) ||
                (k > 0 && at.portals[k] <= at.portals[k - 1])) {
                return FAULT(error, "portal %u is not shared by exactly two cells", at.portals[k]);
            }
        }
    }
    return entries == 2 * cells->portals.count || FAULT(error, "a portal is missing from a cell");
}

// A sliver that is folded into a merged cell adds portals on both its faces. So their areas must
// reach that of the cell's faces, and match it only as vectors.
static bool portals_cover(const clv_cells *cells, uint32_t index, const polyhedron *shape,
                          polyhedron_measures size)
{
    clv_cell at = clv_cells_cell(cells, index);
    clv_vec3 imbalance = {0, 0, 0};
    // Moving a plane by the tolerance moves the tip of a sharp wedge far.
    double wedge_error = cells->tolerance * size.area / at.volume;
    double uncovered = 0, slack = 0;
    for (size_t i = 0; i < shape->faces.count; i++) {
        winding face = polyhedron_winding(shape, i);
        if (shape->faces.items[i].label >= 2 * BOUNDS_NODES) {
            imbalance = vec3_add(imbalance, polygon_area_vector(face));
            uncovered += polygon_area(face);
        }
        slack += (AREA_ERROR + wedge_error) * polygon_area(face) +
                 8 * PI * cells->tolerance * box_radius(box_of_points(face.points, face.count));
    }
    for (size_t i = 0; i < at.portal_count; i++) {
        clv_portal portal = clv_cells_portal(cells, at.portals[i]);
        imbalance = vec3_add_scaled(imbalance, portal.plane.normal,
                                    portal.back_cell == index ? -portal.area : portal.area);
        uncovered -= portal.area;
    }
    return greater(uncovered, vec3_length(imbalance)) <= slack;
}

static bool check_shape(const clv_cells *cells, uint32_t index, const polyhedron *shape,
                        clv_error *error)
{
    const cell *at = &cells->cells.items[index];
    polyhedron_measures size = polyhedron_measure(shape);
    bool has_its_volume =
        fabs(size.volume - at->volume) <= cells->tolerance * size.area + pow(cells->tolerance, 3);
    return (has_its_volume && (at->is_thin || portals_cover(cells, index, shape, size))) ||
           FAULT(error, "cell %u, at %.9g %.9g %.9g, has %s", index, at->centre.x, at->centre.y,
                 at->centre.z,
                 has_its_volume ? "portals that do not cover its faces"
                                : "a volume that its planes do not give");
}

bool clv_cells_validate(const clv_cells *cells, clv_error *error)
{
    polyhedron shape[2] = {polyhedron_empty(cells->heap), polyhedron_empty(cells->heap)};
    double volume = 0;
    bool valid = check_links(cells, error);
    for (uint32_t i = 0; valid && i < cells->cells.count; i++) {
        volume += cells->cells.items[i].volume;
        valid = (cells_shape(cells, i, shape) || FAIL_MEMORY(error)) &&
                check_shape(cells, i, &shape[0], error);
    }
    polyhedron_free(&shape[0]);
    polyhedron_free(&shape[1]);
    clv_vec3 size = vec3_sub(cells->bounds.max, cells->bounds.min);
    double share = volume / (size.x * size.y * size.z);
    return valid && (fabs(share - 1) <= VOLUME_ERROR ||
                     FAULT(error, "the cells fill %.9g of their bounds", share));
}
