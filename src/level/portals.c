// The portals of built cells. A portal keeps only its plane and its two cells, and its polygon is
// the part of the plane that lies in both.
#include "base/hash.h"
#include "base/index_table.h"
#include "level/cells.h"

// The sine of the angle below which a side is parallel to a portal.
#define LEAST_SLANT 1e-2

// The share by which a polygon may miss its portal's area.
#define AREA_ERROR 1e-3

// A cell with more sides finds its portals on its faces, since clipping each by every side would
// take quadratic time.
enum {
    FEW_SIDES = 256
};

size_t clv_cells_portal_count(const clv_cells *cells)
{
    return cells->portals.count;
}

clv_portal clv_cells_portal(const clv_cells *cells, size_t index)
{
    const cell_portal *portal = &cells->portals.items[index];
    return (clv_portal){portal->cell[FRONT], portal->cell[BACK],
                        cells->nodes.items[portal->node].plane, cells_portal_area(cells, portal)};
}

bool clv_cells_portal_is_closed(const clv_cells *cells, size_t index)
{
    return cells->portals.items[index].is_closed;
}

// Clips points[0] to the cells that are given. A side that is nearly parallel to the portal is let
// off by its cell's slack.
static bool clip_to_cells(const clv_cells *cells, const cell_portal *portal, const uint32_t ends[2],
                          const double slacks[2], point_array points[3])
{
    clv_vec3 normal = cells->nodes.items[portal->node].plane.normal;
    bool done = true;
    for (int end = 0; end < 2 && ends[end] != NO_INDEX; end++) {
        for (size_t i = 0; done && i < cells->cells.items[ends[end]].side_count; i++) {
            clv_plane side = clv_cells_plane(cells, ends[end], i);
            side.offset += vec3_length(vec3_cross(side.normal, normal)) < LEAST_SLANT
                               ? slacks[end] * cells->tolerance
                               : 0;
            done =
                polygon_clip(&points[0], side, CELL_CUT_TOLERANCES * cells->tolerance, points + 1);
        }
    }
    return done;
}

// The side of a thin wedge ends a portal just where it crosses it. But a side of a merged cell may
// graze the portal anywhere, by as much as merging allows. So each cell is tried with and without
// that slack, and the least polygon that has the portal's area is taken.
static bool clip_outline(const clv_cells *cells, const cell_portal *portal, winding outline,
                         const uint32_t ends[2], point_array points[3])
{
    static const double slacks[][2] = {
        {0, 0}, {MERGE_TOLERANCES, 0}, {0, MERGE_TOLERANCES}, {MERGE_TOLERANCES, MERGE_TOLERANCES}};
    double wanted = cells_portal_area(cells, portal), least_error = HUGE_VAL;
    for (size_t i = 0, best = COUNT_OF(slacks) - 1;
         i <= COUNT_OF(slacks) && least_error > AREA_ERROR * wanted; i++) {
        points[0].count = 0;
        if (!ARRAY_APPEND(points[0], outline.points, outline.count) ||
            !clip_to_cells(cells, portal, ends, slacks[i < COUNT_OF(slacks) ? i : best], points)) {
            return false;
        }
        double area = points[0].count > 0 ? polygon_area(winding_of(points[0])) : 0;
        double error = area >= (1 - AREA_ERROR) * wanted ? fabs(area - wanted) : HUGE_VAL;
        best = error < least_error ? i : best;
        least_error = lesser(least_error, error);
    }
    return true;
}

bool cells_portal_shape(const clv_cells *cells, const cell_portal *portal, point_array points[3])
{
    clv_vec3 square[4];
    plane_square(cells->nodes.items[portal->node].plane, cells->bounds, square);
    const cell *all = cells->cells.items;
    bool simpler = all[portal->cell[BACK]].side_count < all[portal->cell[FRONT]].side_count;
    return clip_outline(cells, portal, (winding){square, 4},
                        (uint32_t[]){portal->cell[simpler], portal->cell[!simpler]}, points);
}

// The faces of a cell with many sides, by their labels.
typedef struct face_table {
    polyhedron shape[2];
    index_table known;
} face_table;

static bool list_faces(face_table *table, const clv_cells *cells, size_t cell_index)
{
    bool done = cells_shape(cells, cell_index, table->shape);
    for (uint32_t i = 0; done && i < table->shape[0].faces.count; i++) {
        done = index_table_add(&table->known, hash_mix(0, table->shape[0].faces.items[i].label), i);
    }
    return done;
}

// Leaves the portal's corners in points[0], counter-clockwise from outside the cell.
static bool shape_from(const clv_cells *cells, const face_table *table, const cell_portal *portal,
                       size_t cell_index, point_array points[3])
{
    uint32_t side = portal->cell[FRONT] == cell_index ? FRONT : BACK;
    uint32_t label = 2U * portal->node + side;
    index_search search = {.hash = hash_mix(0, label)};
    const polyhedron_face *faces = table->shape[0].faces.items;
    for (uint32_t i; faces && (i = index_table_next(&table->known, &search)) != NO_INDEX;) {
        if (faces[i].label == label) {
            return clip_outline(cells, portal, polyhedron_winding(&table->shape[0], i),
                                (uint32_t[]){portal->cell[!side], NO_INDEX}, points);
        }
    }
    bool done = cells_portal_shape(cells, portal, points);
    for (size_t i = 0, count = points[0].count; side == FRONT && i < count / 2; i++) {
        SWAP(clv_vec3, points[0].items[i], points[0].items[count - 1 - i]);
    }
    return done;
}

bool clv_cells_visit_portals(const clv_cells *cells, size_t cell_index, clv_portal_visitor visit,
                             void *context, clv_error *error)
{
    const clv_allocator *heap = cells->heap;
    face_table table = {{polyhedron_empty(heap), polyhedron_empty(heap)}, {.heap = heap}};
    point_array points[3] = {{.heap = heap}, {.heap = heap}, {.heap = heap}};
    clv_cell own = clv_cells_cell(cells, cell_index);
    bool done = own.plane_count <= FEW_SIDES || list_faces(&table, cells, cell_index);
    for (size_t i = 0; done && i < own.portal_count; i++) {
        done = shape_from(cells, &table, &cells->portals.items[own.portals[i]], cell_index, points);
        if (done) {
            visit(context, own.portals[i], points[0].items, points[0].count);
        }
    }
    for (size_t i = 0; i < COUNT_OF(points); i++) {
        ARRAY_FREE(points[i]);
    }
    polyhedron_free(&table.shape[0]);
    polyhedron_free(&table.shape[1]);
    index_table_free(&table.known);
    return done || FAIL_MEMORY(error);
}

bool cells_link_portals(clv_cells *cells)
{
    if (!ARRAY_RESIZE(cells->cell_portals, 2 * cells->portals.count)) {
        return false;
    }
    cell *all = cells->cells.items;
    for (size_t i = 0; i < cells->cells.count; i++) {
        all[i].portal_count = 0;
    }
    for (size_t i = 0; i < 2 * cells->portals.count; i++) {
        all[cells->portals.items[i / 2].cell[i % 2]].portal_count++;
    }
    for (uint32_t i = 0, end = 0; i < cells->cells.count; i++) {
        end += all[i].portal_count;
        all[i].first_portal = end;
    }
    for (size_t i = 2 * cells->portals.count; i-- > 0;) {
        cells->cell_portals.items[--all[cells->portals.items[i / 2].cell[i % 2]].first_portal] =
            (uint32_t)(i / 2);
    }
    return true;
}

void cells_close_borders(clv_cells *cells)
{
    const cell *all = cells->cells.items;
    for (size_t i = 0; i < cells->portals.count; i++) {
        cell_portal *portal = &cells->portals.items[i];
        portal->is_closed = contents_are_open(all[portal->cell[FRONT]].contents) !=
                            contents_are_open(all[portal->cell[BACK]].contents);
    }
}
