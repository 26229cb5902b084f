// Reading built cells.
#include "level/cells.h"

#include "geometry/half_spaces.h"

// Two sides whose normals are this near to opposite, about 2.6 degrees, form a sharp wedge.
#define WEDGE_COSINE (-0.999)

// A merged cell has planes that differ only by rounding. One that cuts off less than this makes no
// face.
#define SAME_SIDE_TOLERANCES (SURFACE_TOLERANCES / 4)

enum {
    MOST_SIDES_IN_TURN = 256
};

const char *clv_contents_name(clv_contents contents)
{
    static const char *const names[] = {"empty", "water", "slime",  "lava",
                                        "sky",   "solid", "outside"};
    return (size_t)contents < COUNT_OF(names) ? names[contents] : "";
}

bool clv_cells_has_visibility(const clv_cells *cells)
{
    return cells->sight_rows.count > 0;
}

bool clv_cells_may_see(const clv_cells *cells, uint32_t from, uint32_t to)
{
    const index_array *rows = &cells->sight_rows;
    return from >= rows->count || to >= rows->count || rows->items[from] == NO_INDEX ||
           (rows->items[to] != NO_INDEX &&
            bit_at(bit_row(&cells->seen, rows->items[from]), rows->items[to]));
}

void clv_cells_destroy(clv_cells *cells)
{
    if (!cells) {
        return;
    }
    ARRAY_FREE(cells->nodes);
    ARRAY_FREE(cells->cells);
    ARRAY_FREE(cells->sides);
    ARRAY_FREE(cells->portals);
    ARRAY_FREE(cells->cell_portals);
    ARRAY_FREE(cells->sectors);
    ARRAY_FREE(cells->sight_rows);
    ARRAY_FREE(cells->seen.words);
    ARRAY_FREE(cells->leak.path);
    ARRAY_FREE(cells->leak.openings);
    ARRAY_FREE(cells->leak.brush_lines);
    box_index_free(&cells->brushes);
    warnings_free(&cells->warnings);
    heap_free(cells->heap, cells);
}

clv_box clv_cells_bounds(const clv_cells *cells)
{
    return cells->bounds;
}

size_t clv_cells_count(const clv_cells *cells)
{
    return cells->cells.count;
}

clv_cell clv_cells_cell(const clv_cells *cells, size_t index)
{
    const cell *at = &cells->cells.items[index];
    return (clv_cell){at->contents,
                      at->volume,
                      at->centre,
                      at->side_count,
                      cells->cell_portals.items + at->first_portal,
                      at->portal_count};
}

clv_plane clv_cells_plane(const clv_cells *cells, size_t cell_index, size_t index)
{
    return cells_side_plane(cells,
                            cells->sides.items[cells->cells.items[cell_index].first_side + index]);
}

// Whether the cell's contents are unreliable at the point: either the point is outside the cell, or
// it is at the tip of a sharp wedge. Such a tip is too thin for faces to have cut it, so it may
// reach on into other contents.
static bool is_sliver_at(const clv_cells *cells, uint32_t index, clv_vec3 point)
{
    clv_vec3 near[8];
    size_t count = 0;
    for (size_t i = 0; i < cells->cells.items[index].side_count && count < COUNT_OF(near); i++) {
        clv_plane plane = clv_cells_plane(cells, index, i);
        double distance = plane_distance(plane, point) / cells->tolerance;
        if (distance > MERGE_TOLERANCES + SURFACE_TOLERANCES) {
            return true;
        }
        if (distance < -PLANE_THICKNESS_TOLERANCES * SURFACE_TOLERANCES) {
            continue;
        }
        for (size_t k = 0; k < count; k++) {
            if (vec3_dot(near[k], plane.normal) < WEDGE_COSINE) {
                return true;
            }
        }
        near[count++] = plane.normal;
    }
    return false;
}

// Ranks the cells that a point on a surface touches. The highest is the one that it is in.
static int density(const clv_cells *cells, uint32_t index, clv_vec3 point)
{
    const cell *at = &cells->cells.items[index];
    if (is_sliver_at(cells, index, point)) {
        return -2;
    }
    return at->contents == CLV_CONTENTS_OUTSIDE ? -1
                                                : at->contents + CLV_CONTENTS_OUTSIDE * at->seals;
}

uint32_t cells_find(const clv_cells *cells, clv_vec3 point)
{
    // A point is seldom on more than three planes. Past the stack's size, it counts as behind.
    uint32_t waiting[32], best = NO_INDEX;
    size_t count = 0;
    double margin = SURFACE_TOLERANCES * cells->tolerance;
    point = vec3_min(vec3_max(point, cells->bounds.min), cells->bounds.max);
    bool is_inner = cells->inner_root &&
                    boxes_overlap(box_grown(cells->filled, -PLANE_THICKNESS_TOLERANCES * margin),
                                  (clv_box){point, point});
    for (uint32_t at = is_inner ? cells->inner_root : cells->root;; at = waiting[--count]) {
        while (!(at & LEAF_BIT)) {
            const partition_node *split = &cells->nodes.items[at];
            double distance = plane_distance(split->plane, point);
            if (fabs(distance) <= margin && count < COUNT_OF(waiting)) {
                waiting[count++] = split->child[FRONT];
            }
            at = split->child[distance <= margin];
        }
        at &= ~LEAF_BIT;
        best =
            best == NO_INDEX || density(cells, at, point) > density(cells, best, point) ? at : best;
        if (count == 0) {
            return best;
        }
    }
}

static bool trim_by_many(const clv_cells *cells, const cell *at, double tolerance,
                         polyhedron shape[2])
{
    half_space *spaces = HEAP_NEW(cells->heap, half_space, at->side_count);
    for (uint32_t i = 0; spaces && i < at->side_count; i++) {
        uint32_t side = cells->sides.items[at->first_side + i];
        spaces[i] = (half_space){cells_side_plane(cells, side), side};
    }
    bool done =
        spaces && polyhedron_trim_by_many(&shape[0], spaces, at->side_count, tolerance, &shape[1]);
    heap_free(cells->heap, spaces);
    return done;
}

bool cells_shape(const clv_cells *cells, size_t index, polyhedron shape[2])
{
    const cell *at = &cells->cells.items[index];
    double tolerance =
        cells->tolerance * (at->is_thin ? CELL_CUT_TOLERANCES : SAME_SIDE_TOLERANCES);
    bool done = polyhedron_from_box(&shape[0], cells->bounds, 2);
    if (at->side_count > MOST_SIDES_IN_TURN) {
        return done && trim_by_many(cells, at, tolerance, shape);
    }
    for (uint32_t i = 0; done && i < at->side_count; i++) {
        uint32_t side = cells->sides.items[at->first_side + i];
        done =
            polyhedron_trim(&shape[0], cells_side_plane(cells, side), side, tolerance, &shape[1]);
    }
    return done;
}

bool clv_cells_visit_faces(const clv_cells *cells, size_t cell_index, clv_face_visitor visit,
                           void *context, clv_error *error)
{
    polyhedron shape[2] = {polyhedron_empty(cells->heap), polyhedron_empty(cells->heap)};
    bool done = cells_shape(cells, cell_index, shape);
    for (size_t i = 0; done && i < shape[0].faces.count; i++) {
        winding face = polyhedron_winding(&shape[0], i);
        visit(context, face.points, face.count);
    }
    polyhedron_free(&shape[0]);
    polyhedron_free(&shape[1]);
    return done || FAIL_MEMORY(error);
}
