#include "viewer/baking.h"

#include "compile/options.h"
#include "compile/tree/build.h"
#include "viewer/notice.h"

// Of the patches. With less than this to take over, a rough pass looks better than the old light.
#define ENOUGH_TO_BORROW 0.5

bool baking_prepare(baking *job, document *made, clv_light_effort effort,
                    const clv_tree_options *options, clv_error *error)
{
    clv_scene *scene = made->level.scene;
    if (effort == CLV_LIGHT_NONE || made->mapped || made->world ||
        !scene->source->lighting.is_wanted) {
        return true;
    }
    job->wanted = effort;
    job->threads = tree_resolve_options(scene, options).threads;
    if (scene_light_lay_out(&job->layout, scene, error)) {
        return !scene->lit_source || (job->oven = baker_create(&job->layout.input, error)) != NULL;
    }
    warnings_add(&made->level.warnings, (warning){.code = WARNING_ASSUMED},
                 "the level is not lit: %s", error->message);
    return error->code == CLV_ERROR_LIMIT;
}

static void bake(void *context)
{
    baking *job = context;
    progress meter = tree_options_meter(
        &(clv_tree_options){.progress = task_progress, .progress_context = &job->worker});
    if (baker_run(job->oven, job->running, job->earlier, job->threads, &meter, &job->error)) {
        job->finished = job->running;
    }
}

static void start_pass(baking *job, clv_light_effort effort)
{
    job->running = effort;
    task_start(&job->worker, bake, job);
}

void baking_start(baking *job, baking *before)
{
    if (before) {
        task_stop(&before->worker);
        job->earlier = before->finished == before->wanted ? g_steal_pointer(&before->oven)
                                                          : g_steal_pointer(&before->earlier);
    }
    if (job->oven) {
        job->start_time = libglfw.glfwGetTime();
        bool has_enough = job->earlier &&
                          baker_borrow(job->oven, job->earlier) >= ENOUGH_TO_BORROW &&
                          scene_light_store(&job->layout, job->oven);
        start_pass(job, has_enough ? job->wanted : CLV_LIGHT_FAST);
    }
}

void baking_update(baking *job, viewer *view, bool tells)
{
    if (!job->worker.thread || !task_wait(&job->worker, 0)) {
        return;
    }
    view->needs_frame = true;
    if (job->finished != job->running ||
        !((scene_light_store(&job->layout, job->oven) && renderer_take_light(view->renderer)) ||
          FAIL_MEMORY(&job->error))) {
        viewer_notify(view, "the level is not lit: %s", job->error.message);
        view->options->report(view->notice);
    } else if (job->finished != job->wanted) {
        start_pass(job, job->wanted);
    } else {
        g_clear_pointer(&job->earlier, baker_destroy);
        view->options->report_warnings(baker_warnings(job->oven), 0);
        if (tells) {
            viewer_notify(view, "relit %zu of %zu patches, %.3g s", baker_relit_count(job->oven),
                          baker_patch_count(job->oven), libglfw.glfwGetTime() - job->start_time);
        }
    }
}

void baking_free(baking *job)
{
    task_stop(&job->worker);
    baker_destroy(job->oven);
    baker_destroy(job->earlier);
    scene_light_free(&job->layout);
    *job = (baking){0};
}
