// The driver that builds cells. It gathers the faces that cells must follow, builds a BSP tree of
// them, cuts the bounds into the tree's leaves, gives each leaf its contents, closes the portals
// that faces cover, and merges the leaves. A level that is one floor plan takes its cells from the
// plan's own partition instead.
#include "compile/brushes/csg.h"
#include "compile/cells/stages.h"
#include "compile/plan/plan.h"
#include "level/plan_volume.h"

// The cells reach beyond the scene by this share of its radius, and by no less than this many
// tolerances, so that rounding cannot lose the margin.
#define MARGIN_OF_RADIUS 0.25
#define LEAST_MARGIN_TOLERANCES 8

// Brushes that the scene does not count may reach beyond it. The cells keep the scene's tolerance
// unless it is below this share of the one that their own bounds would get.
#define LEAST_SHARE_OF_BOUNDS_TOLERANCE 0.5

// Up to this many faces, only their own planes are used, and all are tried. The cells of a simple
// solid then follow its shape.
enum {
    FEW_FACES = 512
};

static clv_tree *build_tree_of(const clv_scene *faces, const clv_tree_options *given,
                               progress *meter, clv_error *error)
{
    clv_tree_options options = tree_options_for_stage(given, meter, 0.4);
    options = tree_resolve_options(faces, &options);
    if (faces->mesh.polygons.count <= FEW_FACES && options.splitter == CLV_SPLITTER_TUNED) {
        options.splitter = CLV_SPLITTER_FEWEST_SPLITS;
    }
    return tree_build_for(TREE_FOR_CELLS, faces, &options, error);
}

// Whether one floor plan is all that fills space, so that its own partition gives the cells.
static bool is_plan_alone(const clv_scene *scene)
{
    bool is_alone = source_is_one_plan(scene->source);
    for (size_t i = 0; is_alone && i < scene->source->mesh.polygons.count; i++) {
        is_alone = scene->mesh.polygons.items[i].collision.thin &&
                   scene->mesh.polygons.items[i].collision.passable;
    }
    return is_alone;
}

// Returns a box outside which all space is empty, except for the endless columns of a level that is
// one plan.
static clv_box filled_bounds(const clv_scene *scene)
{
    const clv_source *source = scene->source;
    clv_box filled = box_union(scene->bounds, box_of_points(source->brushwork.points.items,
                                                            source->brushwork.points.count));
    for (size_t i = 0; !source_is_one_plan(source) && i < source->plans.count; i++) {
        filled = box_union(filled, plan_hull_bounds(&source->plans.items[i]));
    }
    return filled;
}

static void copy_contents(clv_cells *cells, const clv_cells *whole)
{
    for (size_t i = 0; i < cells->cells.count; i++) {
        cell *at = &cells->cells.items[i];
        const cell *original = &whole->cells.items[cells_find(whole, at->centre)];
        at->contents = at->is_margin ? CLV_CONTENTS_EMPTY : original->contents;
        at->is_ground = !at->is_margin && original->is_ground;
    }
}

static bool mark_contents(boundary_set *set, const crossing_index *index, cell_drafts *drafts,
                          progress *meter)
{
    clv_cells *cells = set->cells;
    progress_begin_stage(meter, 0.8);
    if (!cells_mark_mesh_insides(set, index, drafts, meter)) {
        return false;
    }
    cells_mark_brush_insides(cells, drafts);
    cells_mark_plan_insides(cells);
    if (cells->scene->source->brushwork.seeds.count > 0 && !cells_fill_outside(cells)) {
        return false;
    }
    if (set->whole) {
        copy_contents(cells, set->whole);
    }
    cells_close_portals(index, drafts);
    return true;
}

// A tree of the boundaries' planes cuts the bounds into cells, and then serves to find which
// boundaries lie between two points.
static bool divide_and_mark(boundary_set *set, const clv_tree_options *options, cell_drafts *drafts,
                            progress *meter, clv_error *error)
{
    clv_cells *cells = set->cells;
    boundary_mesh listed;
    crossing_index index = {0};
    clv_tree *tree = boundaries_to_mesh(set, &listed) || FAIL_MEMORY(error)
                         ? build_tree_of(&listed.scene, options, meter, error)
                         : NULL;
    int threads = tree_resolve_options(cells->scene, options).threads;
    progress_begin_stage(meter, 0.65);
    bool done = tree && ((cells_divide(cells, tree, drafts, meter) &&
                          crossings_prepare(&index, set, &listed, tree, threads) &&
                          mark_contents(set, &index, drafts, meter)) ||
                         progress_fail(meter, error));
    crossings_free(&index);
    clv_tree_destroy(tree);
    boundary_mesh_free(&listed);
    return done;
}

// The margin is not divided, so neither a sheet nor the side of a block of terrain may lie on its
// border. Only brushes need one, as the void that a leak reaches. The columns of a level that is
// one plan run on through it.
static clv_box bounds_to_divide(const boundary_set *set, double margin)
{
    const clv_cells *cells = set->cells;
    const clv_source *source = cells->scene->source;
    if (set->whole || (!set->has_fins && !set->has_terrain && !source_is_one_plan(source))) {
        return cells->filled;
    }
    return source->brushwork.brushes.count > 0 ? box_grown(cells->filled, margin / 2)
                                               : cells->bounds;
}

static bool build_from_boundaries(clv_cells *cells, const clv_cells *whole,
                                  const clv_tree_options *options, double margin, progress *meter,
                                  clv_error *error)
{
    const clv_allocator *heap = cells->heap;
    cell_drafts drafts = {.cells.heap = heap, .corners.heap = heap, .portal_centres.heap = heap};
    boundary_set set;
    progress_begin_stage(meter, 0.15);
    bool done = boundaries_gather(&set, cells, whole, meter, error);
    cells->filled = bounds_to_divide(&set, margin);
    done = done && divide_and_mark(&set, options, &drafts, meter, error);
    if (done) {
        boundaries_warn(&set);
    }
    boundaries_free(&set);
    progress_begin_stage(meter, 1);
    done = done && (cells_merge(cells, &drafts, meter) || progress_fail(meter, error));
    ARRAY_FREE(drafts.cells);
    ARRAY_FREE(drafts.corners);
    ARRAY_FREE(drafts.portal_centres);
    return done;
}

clv_cells *cells_build_within(const clv_scene *scene, const clv_cells *whole,
                              const clv_tree_options *options, clv_error *error)
{
    const clv_allocator *heap = scene->heap;
    clv_cells *cells = HEAP_NEW(heap, clv_cells, 1);
    if (!cells) {
        (void)FAIL_MEMORY(error);
        return NULL;
    }
    clv_box filled = filled_bounds(scene);
    clv_box bounds = box_is_empty(filled) ? box_grown((clv_box){.min.x = 0}, 1) : filled;
    double tolerance = greater(scene->tolerance, scene->source->asked_tolerance > 0
                                                     ? least_tolerance_for_bounds(bounds)
                                                     : LEAST_SHARE_OF_BOUNDS_TOLERANCE *
                                                           tolerance_for_bounds(bounds));
    double margin =
        greater(MARGIN_OF_RADIUS * box_radius(bounds), LEAST_MARGIN_TOLERANCES * tolerance);
    *cells =
        (clv_cells){.scene = scene,
                    .heap = heap,
                    .nodes.heap = heap,
                    .cells.heap = heap,
                    .sides.heap = heap,
                    .portals.heap = heap,
                    .cell_portals.heap = heap,
                    .sectors.heap = heap,
                    .sight_rows.heap = heap,
                    .seen.words.heap = heap,
                    .brushes.nodes.heap = heap,
                    .leak = {.path.heap = heap, .brush_lines.heap = heap, .openings.heap = heap},
                    .warnings = warnings_empty(heap),
                    .filled = filled,
                    .bounds = box_grown(bounds, margin),
                    .tolerance = tolerance};
    progress meter = tree_options_meter(options);
    bool done =
        (!scene->is_open || FAIL(error, CLV_ERROR_ARGUMENT, "the scene is not finished")) &&
        (csg_index_brushes(&scene->source->brushwork, &cells->brushes) || FAIL_MEMORY(error)) &&
        (is_plan_alone(scene)
             ? plan_make_cells(cells) || FAIL_MEMORY(error)
             : build_from_boundaries(cells, whole, options, margin, &meter, error));
    if (!done || !progress_finish(&meter, error)) {
        clv_cells_destroy(cells);
        return NULL;
    }
    return cells;
}

clv_cells *clv_cells_build(const clv_scene *scene, const clv_tree_options *options,
                           clv_error *error)
{
    return cells_build_within(scene, NULL, options, error);
}
