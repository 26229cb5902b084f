// Finds the cells that a box or a frustum touches, by clipping it down the cells' BSP tree.
#include "level/cells.h"

// A part of the query's volume, and the node that it has reached. A popped entry keeps its memory.
typedef struct pending_volume {
    polyhedron shape;
    uint32_t at;
} pending_volume;

typedef struct cell_search {
    const clv_cells *cells;
    ARRAY(pending_volume) stack;
    polyhedron spare;
    bool *touched;
} cell_search;

// Marks the leaves that the volume on the stack reaches. At a split, the back part stays in its
// entry and the front part is pushed.
static bool mark_touched(cell_search *search)
{
    const clv_cells *cells = search->cells;
    double tolerance = CELL_CUT_TOLERANCES * cells->tolerance;
    for (size_t count = search->stack.items[0].shape.faces.count > 0; count > 0;) {
        if (search->stack.count == count &&
            !ARRAY_PUSH(search->stack,
                        (pending_volume){.shape = polyhedron_empty(search->stack.heap)})) {
            return false;
        }
        pending_volume *top = &search->stack.items[count - 1];
        if (top->at & LEAF_BIT) {
            search->touched[top->at & ~LEAF_BIT] = true;
            count--;
            continue;
        }
        const partition_node *split = &cells->nodes.items[top->at];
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
                ARRAY_PUSH(search.stack, (pending_volume){polyhedron_empty(heap), cells->root}) &&
                polyhedron_from_box(&search.stack.items[0].shape, cells->bounds, 0);
    for (size_t i = 0; done && i < plane_count; i++) {
        // The volume is grown a little, so that a cell which only touches it is found.
        clv_plane outward = plane_flipped(planes[i]);
        outward.offset += SURFACE_TOLERANCES * cells->tolerance;
        done = polyhedron_trim(&search.stack.items[0].shape, outward, 0,
                               CELL_CUT_TOLERANCES * cells->tolerance, &search.spare);
    }
    done = done && mark_touched(&search);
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
