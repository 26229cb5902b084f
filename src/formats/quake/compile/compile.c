// The cells come first, since they tell the world's outside. Each tree of each model is then a job
// of its own.
#include "formats/quake/compile/compile.h"

#include "base/threads.h"
#include "compile/compile.h"
#include "compile/tree/build.h"

// In units. Slivers of a hundredth of this are passed over, which is less than the 1/32 by which an
// engine keeps a moving box off a plane.
#define HULL_TOLERANCE 1.0

#define CELLS_END 0.3 // as a share of the time

enum {
    TREES = 1 + CLIP_HULLS
};

clv_box clip_hull_box(size_t index)
{
    static const clv_box boxes[CLIP_HULLS] = {{{-16, -16, -24}, {16, 16, 32}},
                                              {{-32, -32, -24}, {32, 32, 64}}};
    return boxes[index];
}

static bool gather_models(game_level *made)
{
    const clv_source *source = made->project->source;
    const brush_set *all = &source->brushwork;
    made->models = ALLOCATE(game_model, made->project->models.count);
    made->model_count = made->models ? made->project->models.count : 0;
    bool done = made->models != NULL;
    for (size_t i = 0; done && i < all->brushes.count; i++) {
        done = ARRAY_PUSH(made->models[all->brushes.items[i].model].brushes.brushes,
                          all->brushes.items[i]);
    }
    for (uint32_t i = 0; done && i < made->model_count; i++) {
        game_model *model = &made->models[i];
        model->brushes.sides = all->sides;
        model->brushes.points = all->points;
        model->given = (brush_model){{&model->brushes, &model->index, source->tolerance, i},
                                     i == WORLD_MODEL ? made->level.cells : NULL,
                                     HULL_TOLERANCE};
        done = csg_index_brushes(&model->brushes, &model->index);
    }
    return done;
}

static bool build_tree(const game_level *made, size_t job, clv_error *error)
{
    game_model *model = &made->models[job / TREES];
    if (job % TREES == 0) {
        return leaf_tree_build(&model->tree, &model->given, made->project->source->materials.items,
                               error) &&
               model_make_faces(model, made->project, error);
    }
    clv_box body = clip_hull_box(job % TREES - 1);
    return clip_hull_build(&model->hulls[job % TREES - 1], &model->given,
                           (clv_box){vec3_scale(body.max, -1), vec3_scale(body.min, -1)}, error);
}

static bool build_trees(const game_level *made, int threads, progress *meter, clv_error *error)
{
    size_t count = TREES * made->model_count, first_failed = count;
#pragma omp parallel for num_threads(threads) schedule(dynamic)
    for (size_t job = 0; job < count; job++) {
        clv_error own;
        if (!build_tree(made, job, &own)) {
#pragma omp critical
            if (job < first_failed) {
                first_failed = job;
                error_set(error, own.code, "line %u: %s",
                          made->project->models.items[job / TREES].line, own.message);
            }
        }
        // The world's trees take nearly all the time.
        if (thread_number() == 0) {
            progress_report(meter, (double)MIN(job + 1, TREES) / (TREES + 1));
        }
    }
    return first_failed == count;
}

bool game_level_build(game_level *made, const map_project *project, const clv_tree_options *options,
                      clv_error *error)
{
    *made = (game_level){project, {.scene = scene_of_source(project->source)}, .model_count = 0};
    warnings_append(&made->level.warnings, &project->source->warnings);
    progress meter = tree_options_meter(options);
    clv_tree_options stage = tree_options_for_stage(options, &meter, CELLS_END);
    if (!(made->level.scene || FAIL_MEMORY(error)) || !compile_cells(&made->level, &stage, error)) {
        return false;
    }
    progress_begin_stage(&meter, 1);
    return (gather_models(made) || FAIL_MEMORY(error)) &&
           build_trees(made, tree_resolve_options(made->level.scene, options).threads, &meter,
                       error) &&
           (!game_level_is_sealed(made) || clusters_find(&made->clusters, &made->models->tree) ||
            FAIL_MEMORY(error)) &&
           progress_finish(&meter, error);
}

bool game_level_find_visibility(game_level *made, clv_visibility effort,
                                const clv_tree_options *options, clv_error *error)
{
    progress meter = tree_options_meter(options);
    progress_begin_stage(&meter, 1);
    return effort == CLV_VISIBILITY_NONE || !game_level_is_sealed(made) ||
           (pvs_find(&made->clusters.graph, effort,
                     tree_resolve_options(made->level.scene, options).threads, &meter, &made->seen,
                     error) &&
            progress_finish(&meter, error));
}

void game_level_free(game_level *made)
{
    for (size_t i = 0; i < made->model_count; i++) {
        game_model *model = &made->models[i];
        ARRAY_FREE(model->brushes.brushes);
        box_index_free(&model->index);
        leaf_tree_free(&model->tree);
        for (size_t k = 0; k < CLIP_HULLS; k++) {
            hull_free(&model->hulls[k]);
        }
        ARRAY_FREE(model->faces);
        ARRAY_FREE(model->points);
        ARRAY_FREE(model->marks);
    }
    free(made->models);
    clusters_free(&made->clusters);
    ARRAY_FREE(made->seen.words);
    ARRAY_FREE(made->light.faces);
    ARRAY_FREE(made->light.colors);
    level_free(&made->level);
}
