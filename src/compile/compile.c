// The compiler's driver: its stages in order, and the warnings that they give.
#include "compile/compile.h"

#include "base/arguments.h"
#include "base/threads.h"
#include "compile/brushes/surfaces.h"
#include "compile/light/scene_light.h"
#include "compile/plan/plan.h"
#include "compile/tree/build.h"
#include "compile/vis/cell_graph.h"

// Where the stages of a source with brushes end, as shares of the time that its surfaces take.
#define PLANS_END 0.05
#define CELLS_END 0.8

// The same for the surfaces and the tree, as shares of a whole compilation.
#define SURFACES_END 0.3
#define TREE_END 0.5
#define BRUSH_SURFACES_END 0.8 // which take in the cells
#define END_BEFORE_VISIBILITY 0.1
#define END_BEFORE_LIGHT 0.6

#define WARN(made, warning_code, ...)                                                              \
    warnings_add(&(made)->warnings, (warning){.code = (warning_code)}, __VA_ARGS__)

// Sectors that are given as outlines are meant to overlap, and get no warning.
static void warn_of_overlaps(clv_level *made)
{
    for (size_t i = 0; i < made->scene->layouts.count; i++) {
        const plan_layout *layout = &made->scene->layouts.items[i];
        if (layout->overlap[0] != NO_INDEX && !layout->plan->sectors_are_outlines) {
            warnings_add(
                &made->warnings,
                (warning){WARNING_BAD_GEOMETRY, .is_itemised = made->scene->source->rules.game},
                "line %u overlaps line %u, of which only a middle texture is shown there",
                layout->overlap[1], layout->overlap[0]);
        }
    }
}

static void warn_of_openings(clv_level *made)
{
    const clv_cells *cells = made->cells;
    const flood_seed *exposed = cells->leak.entity;
    warning itemised = {WARNING_NOT_CLOSED, .is_itemised = true};
    if (exposed) {
        warnings_add(
            &made->warnings, itemised,
            "line %u: the level leaks from this %s, so its outside is kept; `cleave check` "
            "finds the hole",
            exposed->line, exposed->name);
    }
    if (cells->has_no_seed) {
        warnings_add(&made->warnings, itemised,
                     "every entity is inside a brush, so the level's outside is kept");
    }
}

static bool needs_carving(const clv_source *source)
{
    return source->brushwork.brushes.count > 0 && !source->brushwork.is_compiled;
}

bool compile_surfaces(clv_level *made, const clv_source *source, const clv_tree_options *options,
                      clv_error *error)
{
    bool has_brushes = needs_carving(source);
    progress meter = tree_options_meter(options);

    // 1. The mesh is polygons already.
    *made = (clv_level){.scene = scene_of_source(source), .warnings = warnings_empty(source->heap)};
    warnings_append(&made->warnings, &source->warnings);
    bool done = made->scene || FAIL_MEMORY(error);

    // 2. Floor plans are partitioned, and raised into floors, ceilings and walls.
    if (done && source->plans.count > 0) {
        clv_tree_options stage =
            tree_options_for_stage(options, &meter, has_brushes ? PLANS_END : 1);
        done = scene_add_plan_surfaces(made->scene, &stage, error);
        warn_of_overlaps(made);
    }

    // 3. Brushes need the cells, which tell the inside of the level from the outside.
    if (done && has_brushes) {
        clv_tree_options stage = tree_options_for_stage(options, &meter, CELLS_END);
        done = compile_cells(made, &stage, error);
    }

    // 4. CSG leaves the faces of the brushes that can be seen from inside.
    if (done && has_brushes) {
        clv_tree_options stage = tree_options_for_stage(options, &meter, 1);
        done = scene_add_brush_surfaces(made->scene, made->cells, &stage, error);
    }
    return done;
}

bool compile_tree(clv_level *made, const clv_tree_options *options, clv_error *error)
{
    made->tree = made->tree ? made->tree : clv_tree_build(made->scene, options, error);
    return made->tree != NULL;
}

bool compile_cells(clv_level *made, const clv_tree_options *options, clv_error *error)
{
    if (!made->cells) {
        double start = wall_seconds();
        made->cells = clv_cells_build(made->scene, options, error);
        made->cell_seconds = wall_seconds() - start;
        if (made->cells) {
            warn_of_openings(made);
            warnings_append(&made->warnings, &made->cells->warnings);
        }
    }
    return made->cells != NULL;
}

bool compile_visibility(clv_level *made, clv_visibility effort, const clv_tree_options *options,
                        clv_error *error)
{
    if (effort == CLV_VISIBILITY_NONE) {
        return true;
    }
    clv_cells *cells = made->cells;
    progress meter = tree_options_meter(options);
    progress_begin_stage(&meter, 1);
    pvs_graph graph;
    bool done = cell_graph_build(&graph, &cells->sight_rows, cells, error) &&
                pvs_find(&graph, effort, tree_resolve_options(made->scene, options).threads, &meter,
                         &cells->seen, error) &&
                progress_finish(&meter, error);
    cells->sight_rows.count = done ? cells->sight_rows.count : 0;
    pvs_graph_free(&graph);
    return done;
}

static uint32_t sight_row_at(const void *context, clv_vec3 point)
{
    const clv_cells *cells = context;
    return cells->sight_rows.items[cells_find(cells, point)];
}

bool compile_light(clv_level *made, clv_light_effort effort, const clv_tree_options *options,
                   clv_error *error)
{
    if (effort == CLV_LIGHT_NONE || !made->scene->source->lighting.is_wanted ||
        made->scene->lit_source) {
        return true;
    }
    progress meter = tree_options_meter(options);
    scene_light light;
    baker *oven =
        scene_light_lay_out(&light, made->scene, error) ? baker_create(&light.input, error) : NULL;
    if (made->cells && clv_cells_has_visibility(made->cells)) {
        light.input.sight = (bake_sight){&made->cells->seen, sight_row_at, made->cells};
    }
    bool done = oven &&
                baker_run(oven, effort, NULL, tree_resolve_options(made->scene, options).threads,
                          &meter, error) &&
                (scene_light_store(&light, oven) || FAIL_MEMORY(error)) &&
                progress_finish(&meter, error);
    if (done) {
        warnings_append(&made->warnings, baker_warnings(oven));
    }
    baker_destroy(oven);
    scene_light_free(&light);
    return done;
}

bool compile_check_options(const clv_tree_options *options, clv_error *error)
{
    return REQUIRE((unsigned)options->splitter <= CLV_SPLITTER_MOST_SPLITS, error,
                   "there is no such splitter") &&
           REQUIRE((unsigned)options->effort <= CLV_EFFORT_BEST, error,
                   "there is no such effort") &&
           REQUIRE(options->threads >= 0, error, "the number of threads cannot be negative");
}

static bool compile_division(clv_level *made, const clv_source *source,
                             const clv_tree_options *options, bool with_cells, clv_error *error)
{
    progress meter = tree_options_meter(options);
    double end = !made->scene && needs_carving(source) ? BRUSH_SURFACES_END : SURFACES_END;
    clv_tree_options stage = tree_options_for_stage(options, &meter, end);
    bool done = made->scene || compile_surfaces(made, source, &stage, error);
    with_cells &= !made->cells;
    stage = tree_options_for_stage(options, &meter, with_cells ? TREE_END : 1);
    done = done && compile_tree(made, &stage, error);
    stage = tree_options_for_stage(options, &meter, 1);
    return done && (!with_cells || compile_cells(made, &stage, error));
}

bool compile_rest(clv_level *made, const clv_source *source, const clv_compile_options *options,
                  clv_error *error)
{
    bool sees = options->visibility != CLV_VISIBILITY_NONE,
         bakes = options->light != CLV_LIGHT_NONE;
    if (!sees && !bakes) {
        return compile_division(made, source, &options->tree, !options->skips_cells, error);
    }
    progress meter = tree_options_meter(&options->tree);
    clv_tree_options stage = tree_options_for_stage(&options->tree, &meter, END_BEFORE_VISIBILITY);
    bool done = REQUIRE((unsigned)options->visibility <= CLV_VISIBILITY_FULL, error,
                        "there is no such kind of visibility") &&
                REQUIRE((unsigned)options->light <= CLV_LIGHT_FULL, error,
                        "there is no such effort for the light") &&
                compile_division(made, source, &stage, sees || !options->skips_cells, error);
    stage = tree_options_for_stage(&options->tree, &meter,
                                   sees ? END_BEFORE_LIGHT : END_BEFORE_VISIBILITY);
    done = done && compile_visibility(made, options->visibility, &stage, error);
    stage = tree_options_for_stage(&options->tree, &meter, 1);
    return done && compile_light(made, options->light, &stage, error) &&
           progress_finish(&meter, error);
}

static void destroy_compiled(clv_level *level)
{
    const clv_allocator *heap = level->warnings.all.heap;
    level_free(level);
    heap_free(heap, level);
}

clv_level *clv_level_compile(const clv_source *source, const clv_compile_options *options,
                             clv_error *error)
{
    clv_compile_options own;
    if (!source_check_stage(source, SOURCE_FINISHED, error) ||
        !SIZED_READ(clv_compile_options, &own, options, error) ||
        !compile_check_options(&own.tree, error)) {
        return NULL;
    }
    clv_level made = {0};
    bool done = compile_rest(&made, source, &own, error);
    made.destroy = destroy_compiled;
    clv_level *level = done ? heap_copy(source->heap, &made, sizeof made) : NULL;
    if (!level) {
        (void)(!done || FAIL_MEMORY(error));
        level_free(&made);
    }
    return level;
}
