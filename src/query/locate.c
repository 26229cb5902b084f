// Which cells a point, a box or a frustum is in.
#include "bsp/cells/cells.h"
#include "query/terrain_query.h"

clv_location clv_cells_locate(const clv_cells *cells, clv_vec3 point)
{
    if (cells->scene->ground && terrain_contains(cells->scene->ground, point)) {
        return (clv_location){NO_INDEX, CLV_CONTENTS_SOLID, NO_INDEX};
    }
    uint32_t index = cells_find(cells, point);
    return (clv_location){index, cells->cells.items[index].contents,
                          index < cells->sectors.count ? cells->sectors.items[index] : NO_INDEX};
}

// A part of the query's volume on its way down the tree. A popped slot keeps its memory.
typedef struct falling_volume {
    polyhedron shape;
    uint32_t at;
} falling_volume;

typedef struct cell_search {
    const clv_cells *cells;
    ARRAY(falling_volume) stack;
    polyhedron spare;
    bool *touched;
} cell_search;

static bool sift(cell_search *search)
{
    const clv_cells *cells = search->cells;
    double tolerance = CELL_CUT_TOLERANCES * cells->tolerance;
    for (size_t count = search->stack.items[0].shape.faces.count > 0; count > 0;) {
        if (search->stack.count == count &&
            !ARRAY_PUSH(search->stack,
                        (falling_volume){.shape = polyhedron_empty(search->stack.heap)})) {
            return false;
        }
        falling_volume *top = &search->stack.items[count - 1];
        if (top->at & CELL_BIT) {
            search->touched[top->at & ~CELL_BIT] = true;
            count--;
            continue;
        }
        const cell_node *split = &cells->nodes.items[top->at];
        plane_side side = side_of_polyhedron(split->plane, &top->shape, tolerance);
        if (side == SIDE_BOTH) {
            if (!polyhedron_clip(&top->shape, plane_flipped(split->plane), 0, tolerance,
                                 &top[1].shape) ||
                !polyhedron_trim(&top->shape, split->plane, 0, tolerance, &search->spare)) {
                return false;
            }
            top[1].at = split->child[FRONT];
            count++;
        }
        top->at = split->child[side == SIDE_FRONT ? FRONT : BACK];
    }
    return true;
}

bool clv_cells_visit_frustum(const clv_cells *cells, const clv_plane *planes, size_t plane_count,
                             clv_cell_visitor visit, void *context, clv_error *error)
{
    const clv_allocator *heap = cells->scene->heap;
    cell_search search = {.cells = cells,
                          .stack.heap = heap,
                          .spare = polyhedron_empty(heap),
                          .touched = HEAP_NEW(heap, bool, cells->cells.count)};
    bool done = search.touched &&
                ARRAY_PUSH(search.stack, (falling_volume){polyhedron_empty(heap), cells->root}) &&
                polyhedron_from_box(&search.stack.items[0].shape, cells->bounds, 0);
    for (size_t i = 0; done && i < plane_count; i++) {
        // A little wider, so that a cell that only touches is found.
        clv_plane outward = plane_flipped(planes[i]);
        outward.offset += SURFACE_TOLERANCES * cells->tolerance;
        done = polyhedron_trim(&search.stack.items[0].shape, outward, 0,
                               CELL_CUT_TOLERANCES * cells->tolerance, &search.spare);
    }
    done = done && sift(&search);
    for (uint32_t i = 0; done && i < cells->cells.count; i++) {
        if (search.touched[i]) {
            visit(context, i);
        }
    }
    for (size_t i = 0; i < search.stack.count; i++) {
        polyhedron_free(&search.stack.items[i].shape);
    }
    ARRAY_FREE(search.stack);
    polyhedron_free(&search.spare);
    heap_free(heap, search.touched);
    return done || FAIL_MEMORY(error);
}

bool clv_cells_visit_box(const clv_cells *cells, clv_box box, clv_cell_visitor visit, void *context,
                         clv_error *error)
{
    clv_plane sides[6];
    for (unsigned side = 0; side < 6; side++) {
        sides[side] = plane_flipped(box_side_plane(box, side));
    }
    return clv_cells_visit_frustum(cells, sides, COUNT_OF(sides), visit, context, error);
}
