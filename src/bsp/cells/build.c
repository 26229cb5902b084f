// Building cells, stage by stage.
#include "bsp/brushes/csg.h"
#include "bsp/cells/cells.h"
#include "bsp/plan/plan.h"

// The margin round the scene, as a share of its radius, and at least, lest rounding lose it.
#define MARGIN_OF_RADIUS 0.25
#define LEAST_MARGIN_TOLERANCES 8

// Up to this many faces, only their own planes are used, and all are tried. The pieces of a simple
// solid then follow its shape.
enum {
    FEW_FACES = 512
};

// Every face across which the contents can change.
static bool gather_boundaries(const clv_cells *cells, clv_scene *boundaries, progress *meter,
                              clv_error *error)
{
    progress_begin_stage(meter, 0.15);
    const clv_scene *scene = cells->scene;
    face_list faces = face_list_empty(cells->heap);
    point_array points = {.heap = cells->heap};
    bool done = (csg_find_faces(scene, &cells->brushes, FACES_BETWEEN_CONTENTS, &faces, meter) &&
                 faces_merge(&faces, scene)) ||
                progress_fail(meter, error);
    for (size_t i = 0; done && i < faces.faces.count; i++) {
        winding shape = faces.faces.items[i].shape;
        done = clv_scene_add_face(boundaries, shape.points, shape.count, error);
    }
    for (size_t i = 0; done && i < scene_loose_count(scene); i++) {
        done = scene_material_of(scene, i)->thin ||
               ((scene_polygon_points(scene, i, &points) || FAIL_MEMORY(error)) &&
                clv_scene_add_face(boundaries, points.items, points.count, error));
    }
    face_list_free(&faces);
    ARRAY_FREE(points);
    boundaries->finished = true;
    return done;
}

static bool divide_by(clv_cells *cells, const clv_scene *boundaries, clv_tree_options options,
                      corner_lists *corners, progress *meter, clv_error *error)
{
    options = tree_options_for_stage(&options, meter, 0.45);
    options = tree_resolve_options(boundaries, &options);
    if (boundaries->polygons.count <= FEW_FACES && options.splitter == CLV_SPLITTER_TUNED) {
        options.splitter = CLV_SPLITTER_FEWEST_SPLITS;
    }
    clv_scene finer = *boundaries;
    finer.tolerance = cells->tolerance *
                      (boundaries == cells->scene ? SURFACE_TOLERANCES : BOUNDARY_CUT_TOLERANCES);
    clv_tree *tree = tree_build_for(TREE_FOR_CELLS, &finer, &options, error);
    progress_begin_stage(meter, 0.7);
    bool done = tree && (cells_divide(cells, tree, corners, meter) || progress_fail(meter, error));
    clv_tree_destroy(tree);
    return done;
}

static bool divide(clv_cells *cells, clv_tree_options options, corner_lists *corners,
                   progress *meter, clv_error *error)
{
    if (cells->scene->brushwork.brushes.count == 0) {
        return divide_by(cells, cells->scene, options, corners, meter, error);
    }
    clv_scene *boundaries = clv_scene_create_with(cells->heap);
    bool done = (boundaries || FAIL_MEMORY(error)) &&
                gather_boundaries(cells, boundaries, meter, error) &&
                divide_by(cells, boundaries, options, corners, meter, error);
    clv_scene_destroy(boundaries);
    return done;
}

static bool index_brushes(clv_cells *cells)
{
    const brush_set *set = &cells->scene->brushwork;
    for (uint32_t i = 0; i < set->brushes.count; i++) {
        if (!box_index_add(&cells->brushes, set->brushes.items[i].bounds, i)) {
            return false;
        }
    }
    return box_index_build(&cells->brushes);
}

static bool mark_contents(clv_cells *cells, int threads, progress *meter)
{
    progress_begin_stage(meter, 0.8);
    if (!cells_mark_mesh_insides(cells, threads, meter)) {
        return false;
    }
    cells_mark_brush_insides(cells);
    return cells->scene->brushwork.occupants.count == 0 || cells_fill_outside(cells);
}

clv_cells *clv_cells_build(const clv_scene *scene, const clv_tree_options *options,
                           clv_error *error)
{
    const clv_allocator *heap = scene->heap;
    clv_cells *cells = HEAP_NEW(heap, clv_cells, 1);
    if (!cells) {
        (void)FAIL_MEMORY(error);
        return NULL;
    }
    const point_array *points = &scene->brushwork.points;
    clv_box filled = box_union(scene->bounds, box_of_points(points->items, points->count));
    clv_box bounds = box_is_empty(filled) ? box_grown((clv_box){.min.x = 0}, 1) : filled;
    double tolerance = greater(scene->tolerance, tolerance_for_bounds(bounds) / 2);
    double margin =
        greater(MARGIN_OF_RADIUS * box_radius(bounds), LEAST_MARGIN_TOLERANCES * tolerance);
    *cells = (clv_cells){.scene = scene,
                         .heap = heap,
                         .nodes.heap = heap,
                         .cells.heap = heap,
                         .sides.heap = heap,
                         .portals.heap = heap,
                         .cell_portals.heap = heap,
                         .sectors.heap = heap,
                         .brushes.nodes.heap = heap,
                         .leak = {.path.heap = heap, .brush_lines.heap = heap},
                         .filled = filled,
                         .bounds = box_grown(bounds, margin),
                         .tolerance = tolerance};
    clv_tree_options given = options ? *options : (clv_tree_options){0};
    corner_lists corners = {.offsets.heap = heap, .firsts.heap = heap};
    progress meter = tree_options_meter(options);
    bool done = (scene->finished || FAIL(error, CLV_ERROR_ARGUMENT, "the scene is not finished")) &&
                (index_brushes(cells) || FAIL_MEMORY(error));
    if (scene->plan) {
        done = done && (plan_make_cells(cells) || FAIL_MEMORY(error));
    } else {
        done = done && divide(cells, given, &corners, &meter, error) &&
               (mark_contents(cells, tree_resolve_options(scene, options).threads, &meter) ||
                progress_fail(&meter, error));
        progress_begin_stage(&meter, 1);
        done = done && (cells_merge(cells, &corners, &meter) || progress_fail(&meter, error));
    }
    ARRAY_FREE(corners.offsets);
    ARRAY_FREE(corners.firsts);
    if (!done || !progress_finish(&meter, error)) {
        clv_cells_destroy(cells);
        return NULL;
    }
    return cells;
}
