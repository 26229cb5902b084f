#include "viewer/loading.h"

#include "formats/common/files.h"
#include "platform/watch.h"
#include "viewer/baking.h"
#include "viewer/inspector/inspector.h"
#include "viewer/notice.h"
#include "viewer/settings.h"
#include "viewer/shown.h"
#include "viewer/task.h"
#include "viewer/world_view.h"

// Work that ends within this is waited for, so that a small level comes in one step.
#define PATIENCE_SECONDS 0.1
#define PROGRESS_SECONDS 0.1

typedef enum purpose {
    FOR_OPENING,
    FOR_RELOADING,
    FOR_RECOMPILING,
} purpose;

// One reading of a file, and then its compiling. The worker writes `made`, `is_read` and `error`,
// and prepares `light`.
typedef struct load {
    task worker;
    purpose reason;
    char *path, *map, *news;
    read_options reading;
    clv_tree_options compiling;
    clv_light_effort light_effort;
    baking light;
    GArray *wall_corners;
    watcher *files;
    document made;
    game_findings findings;
    bool is_read;
    clv_error error;
} load;

struct loader {
    load *shown;   // NULL at first. Its `made` is a copy of the viewer's level, which owns it.
    load *coming;  // being read, or NULL
    load *waiting; // for a reading that has been cancelled to end, or NULL
    clv_error problem;
};

static load *load_create(const viewer *view, purpose reason, const char *path, const char *map)
{
    load *job = g_new(load, 1);
    *job = (load){.reason = reason,
                  .path = g_strdup(path),
                  .map = g_strdup(map),
                  .reading = view->options->reading,
                  .compiling = view->options->compiling,
                  .light_effort = view->options->light,
                  .wall_corners = g_array_new(false, false, sizeof(clv_vec3))};
    job->reading.map = job->map;
    job->reading.findings = &job->findings;
    job->compiling.progress = task_progress;
    job->compiling.progress_context = &job->worker;
    return job;
}

// Its level is not closed.
static void load_destroy(load *job)
{
    if (job) {
        baking_free(&job->light);
        findings_free(&job->findings);
        watcher_destroy(job->files);
        g_array_unref(job->wall_corners);
        g_free(job->path);
        g_free(job->map);
        g_free(job->news);
        g_free(job);
    }
}

static void read_and_compile_surfaces(void *context)
{
    load *job = context;
    files_observe(watcher_add, job->files);
    job->is_read =
        document_open(&job->made, job->path, &job->reading, &job->error) &&
        document_add_walls(&job->made, (const void *)job->wall_corners->data,
                           job->wall_corners->len / 4, &job->error) &&
        document_need_surfaces(&job->made, &job->compiling, &job->error) &&
        baking_prepare(&job->light, &job->made, job->light_effort, &job->compiling, &job->error);
}

static void compile(void *context)
{
    load *job = context;
    document_need_tree(&job->made, &job->compiling, &job->error);
}

static void request(viewer *view, load *job)
{
    loader *loads = view->loads;
    if (loads->coming) {
        loads->coming->worker.is_cancelled = true;
        load_destroy(loads->waiting);
        loads->waiting = job;
    } else {
        loads->coming = job;
        job->files = watcher_create(libglfw.glfwPostEmptyEvent);
        task_start(&job->worker, read_and_compile_surfaces, job);
    }
    view->needs_show = true;
}

void loading_open(viewer *view, const char *path, const char *map, const char *news)
{
    load *job = load_create(view, FOR_OPENING, path, map);
    job->news = g_strdup(news);
    request(view, job);
}

void loading_start(viewer *view, const char *path)
{
    view->loads = g_new0(loader, 1);
    loading_open(view, path, view->options->reading.map, NULL);
}

void loading_recompile(viewer *view, const clv_tree_options *options, const clv_vec3 *wall_corners,
                       size_t wall_count)
{
    const load *shown = view->loads->shown;
    view->options->compiling = *options;
    if (shown) {
        load *job = load_create(view, FOR_RECOMPILING, shown->path, shown->map);
        g_array_append_vals(job->wall_corners, wall_corners, (guint)(4 * wall_count));
        request(view, job);
    }
}

void loading_reload(viewer *view)
{
    const load *shown = view->loads->shown;
    if (!shown) {
        return;
    }
    load *job = load_create(view, FOR_RELOADING, shown->path, shown->map);
    g_array_append_vals(job->wall_corners, shown->wall_corners->data, shown->wall_corners->len);
    request(view, job);
}

static void report_tree(viewer *view)
{
    const load *job = view->loads->shown;
    const clv_tree *tree = view->shown->level.tree;
    if (!tree) {
        view->why_no_tree = job->error.message;
        view->options->report(job->error.message);
        view->options->report("showing it in the Z-buffer mode instead");
        viewer_set_mode(view, view->wanted_mode);
    } else if (job->reason != FOR_OPENING) {
        viewer_notify(view, "%s: %zu fragments, depth %zu, %.3g s",
                      job->reason == FOR_RELOADING ? "reloaded" : "recompiled",
                      clv_tree_fragment_count(tree), clv_tree_depth(tree),
                      view->shown->compile_seconds);
    }
}

static void take_tree(viewer *view)
{
    load *job = view->loads->shown;
    const document *made = &job->made;
    renderer *drawer =
        made->level.tree ? renderer_create(made->level.scene, made->level.tree, &job->error) : NULL;
    if (drawer) {
        shown_add_tree(view, made, drawer);
    } else {
        clv_tree_destroy(made->level.tree);
    }
    report_tree(view);
}

static void report_level(viewer *view)
{
    const load *job = view->loads->shown;
    if (job->reason != FOR_RECOMPILING) {
        view->options->report_warnings(&view->shown->level.warnings, 0);
    }
    if (!job->worker.thread) {
        report_tree(view);
    }
    if (job->news) {
        viewer_notify(view, "%s", job->news);
    }
    if (!job->files) {
        viewer_notify(view, "saves will not be noticed: " WATCHER_REMEDY);
    }
}

// Stops the shown level's compiler, whose scene is about to go.
static void forget_shown(loader *loads)
{
    load *job = g_steal_pointer(&loads->shown);
    if (job && job->worker.thread) {
        task_stop(&job->worker);
        clv_tree_destroy(job->made.level.tree);
    }
    load_destroy(job);
}

static bool show(viewer *view, load *job)
{
    loader *loads = view->loads;
    document next = job->made;
    baking_start(&job->light, job->reason == FOR_OPENING ? NULL : &loads->shown->light);
    if (!next.level.tree) {
        task_start(&job->worker, compile, job);
        next = task_wait(&job->worker, PATIENCE_SECONDS) ? job->made : next;
    }
    clv_error error = {0};
    renderer *drawer = renderer_with_world(
        renderer_create(next.level.scene, next.level.tree, &error), next.world, STREAM_LIVE);
    if (!drawer) {
        task_stop(&job->worker);
        baking_free(&job->light);
        job->error = error;
        error_prefix(&job->error, "%s: ", job->path);
        return false;
    }
    if (loads->shown && job->reason == FOR_OPENING) {
        // A place given on the command line belongs to the first level.
        view->options->camera.has_eye = view->options->camera.has_target = false;
    }
    // A tool may still be reading the findings.
    inspector_forget_level(view->tools);
    forget_shown(loads);
    loads->shown = job;
    view->why_no_tree = NULL;
    loads->problem.code = CLV_OK;
    shown_replace(view, next, drawer, job->reason != FOR_OPENING);
    report_level(view);
    return true;
}

static void refuse(viewer *view, load *job)
{
    view->options->report(job->error.message);
    if (job->reason == FOR_OPENING) {
        viewer_notify(view, "%s", job->error.message);
    } else {
        // The files that the failed reading reached are watched, since only a change to one can
        // mend it.
        SWAP(watcher *, view->loads->shown->files, job->files);
        view->loads->problem = job->error;
    }
}

static bool take_level(viewer *view, clv_error *error)
{
    loader *loads = view->loads;
    load *job = g_steal_pointer(&loads->coming);
    bool goes_on = true;
    if (loads->waiting) {
        request(view, g_steal_pointer(&loads->waiting));
    } else if (job->is_read && show(view, job)) {
        return true;
    } else if (loads->shown) {
        refuse(view, job);
    } else {
        *error = job->error;
        goes_on = false;
    }
    document_close(&job->made);
    load_destroy(job);
    return goes_on;
}

bool loading_update(viewer *view, clv_error *error)
{
    loader *loads = view->loads;
    view->needs_show |= loading_status_of(view).doing != NULL;
    if (loads->coming && task_wait(&loads->coming->worker, 0) && !take_level(view, error)) {
        return false;
    }
    if (loads->shown && loads->shown->worker.thread && task_wait(&loads->shown->worker, 0)) {
        take_tree(view);
    }
    if (loads->shown) {
        baking_update(&loads->shown->light, view, loads->shown->reason == FOR_RELOADING);
    }
    if (loads->shown && !loads->coming && watcher_seconds_left(loads->shown->files) <= 0) {
        loading_reload(view);
    }
    return true;
}

bool loading_wait(viewer *view, clv_error *error)
{
    return !task_wait(&view->loads->coming->worker, PATIENCE_SECONDS) || take_level(view, error);
}

double loading_seconds_left(const viewer *view)
{
    return loading_status_of(view).doing ? PROGRESS_SECONDS
                                         : watcher_seconds_left(view->loads->shown->files);
}

loading_status loading_status_of(const viewer *view)
{
    const loader *loads = view->loads;
    const load *shown = loads->shown, *coming = loads->coming;
    const load *busy = coming ? coming : shown && shown->worker.thread ? shown : NULL;
    loading_status status = {.problem = loads->problem.code ? loads->problem.message : NULL};
    if (busy) {
        status.share_done = busy->worker.share_done;
        status.doing = !coming ? "compiling" : status.share_done > 0 ? "running CSG on" : "reading";
        status.path = busy->path;
        status.is_compiling = true;
    } else if (shown && shown->light.worker.thread) {
        status.share_done = shown->light.worker.share_done;
        status.doing = "lighting";
        status.path = shown->path;
    }
    return status;
}

bool loading_stop(viewer *view)
{
    loader *loads = view->loads;
    load *busy[] = {loads->coming, loads->shown};
    bool had_tree = !loads->shown || !loads->shown->worker.thread;
    for (size_t i = 0; i < COUNT_OF(busy); i++) {
        if (busy[i] && !(task_stop_within(&busy[i]->worker, PATIENCE_SECONDS) &&
                         task_stop_within(&busy[i]->light.worker, PATIENCE_SECONDS))) {
            return false;
        }
    }
    if (!had_tree) {
        clv_tree_destroy(loads->shown->made.level.tree);
    }
    if (loads->coming) {
        document_close(&loads->coming->made);
    }
    shown_close(view);
    load_destroy(loads->shown);
    load_destroy(loads->coming);
    load_destroy(loads->waiting);
    g_free(loads);
    return true;
}
