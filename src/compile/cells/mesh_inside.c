// Marking the cells that are inside the meshes, by the winding number at each cell's centre.
//
// Every shell that has a weight is closed, so the number is whole, and changes only where a path
// crosses a face. One path runs from outside through the centres of many cells in turn. They come
// in the tree's order, so its steps are short.
#include "base/threads.h"
#include "compile/cells/stages.h"

enum {
    CELLS_IN_A_PATH = 4096,
    PATHS_BETWEEN_REPORTS = 16,
};

typedef struct moving_probe {
    const crossing_index *index;
    winding_probe probe;
} moving_probe;

static int move_probe(void *context, clv_vec3 point)
{
    moving_probe *path = context;
    crossings_move(path->index, 0, &path->probe, point);
    return path->probe.meshes;
}

bool boundaries_drop_rooms(boundary_set *set, winding_counter count, void *context)
{
    const clv_cells *cells = set->cells;
    bool *is_room = HEAP_NEW(cells->heap, bool, set->shell_count);
    point_array shape = {.heap = cells->heap};
    bool done = is_room != NULL;
    for (size_t i = 0; done && i < set->inward.count; i++) {
        const boundary *face = &set->faces.items[set->inward.items[i]];
        if (face->corner_count == 0 || !(done = boundary_points(set, face, &shape))) {
            continue;
        }
        clv_vec3 behind = vec3_add_scaled(polygon_centre(winding_of(shape)),
                                          polygon_plane(winding_of(shape)).normal,
                                          -face->weight * cells->tolerance);
        is_room[face->shell] = count(context, behind) < 1;
        if (is_room[face->shell]) {
            finding_note(&set->rooms, face->polygon);
        }
    }
    for (size_t i = 0; done && set->rooms.count > 0 && i < set->faces.count; i++) {
        boundary *face = &set->faces.items[i];
        face->weight = (int8_t)(face->weight != 0 && is_room[face->shell] ? 0 : face->weight);
    }
    heap_free(cells->heap, is_room);
    ARRAY_FREE(shape);
    return done;
}

// Returns whether a cell of any thickness is enclosed more than once.
static bool mark_along_path(const crossing_index *index, cell_drafts *drafts, size_t first)
{
    const clv_cells *cells = index->set->cells;
    winding_probe probe = {.at = cells->bounds.max};
    bool overlaps = false;
    for (size_t i = first; i < first + CELLS_IN_A_PATH && i < cells->cells.count; i++) {
        cell *next = &cells->cells.items[i];
        if (!next->is_margin) {
            crossings_move(index, thread_number(), &probe, next->centre);
            drafts->cells.items[i].is_in_mesh = probe.meshes > 0;
            next->is_ground = probe.ground > 0 && probe.meshes <= 0;
            next->contents =
                probe.meshes > 0 || next->is_ground ? CLV_CONTENTS_SOLID : CLV_CONTENTS_EMPTY;
            overlaps |= probe.meshes > 1 && !next->is_thin;
        }
    }
    return overlaps;
}

bool cells_mark_mesh_insides(boundary_set *set, const crossing_index *index, cell_drafts *drafts,
                             progress *meter)
{
    if (index->is_empty) {
        return true;
    }
    if (!boundaries_drop_rooms(set, move_probe,
                               &(moving_probe){index, {.at = set->cells->bounds.max}})) {
        return false;
    }
    size_t paths = (set->cells->cells.count + CELLS_IN_A_PATH - 1) / CELLS_IN_A_PATH;
    bool overlaps = false;
    for (size_t first = 0; first < paths; first += PATHS_BETWEEN_REPORTS) {
        if (!progress_report(meter, (double)first / (double)paths)) {
            return false;
        }
        size_t end = first + PATHS_BETWEEN_REPORTS < paths ? first + PATHS_BETWEEN_REPORTS : paths;
#pragma omp parallel for num_threads(index->threads) schedule(dynamic)                             \
    reduction(||                                                                                   \
              : overlaps) if (paths > 1)
        for (size_t i = first; i < end; i++) {
            overlaps = mark_along_path(index, drafts, i * CELLS_IN_A_PATH) || overlaps;
        }
    }
    set->overlaps = overlaps;
    return true;
}
