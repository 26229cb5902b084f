// Building the tree: subtrees as parallel jobs, each with a stack of its own in place of recursion.
//
// The build ends because each child has fewer fragments than its parent. It is the same for any
// number of threads because a node's choice depends only on its fragments and its path from the
// root.
//
// Of the builders of partition trees, only this one splits a scene's polygons and stores the
// fragments in its nodes, to order them for any view. It never forms a node's region, and it spends
// time on good planes, which view/frame_bsp.c, run for each frame, cannot.
#include "compile/tree/build.h"

#include "base/hash.h"
#include "base/input_limits.h"
#include "base/threads.h"
#include "compile/plan/plan.h"
#include "compile/tree/partition.h"

#include <assert.h>
#include <stdatomic.h>

enum {
    FEWEST_FRAGMENTS_FOR_A_JOB = 256,
    MOST_THREADS = 256,
    FRAGMENTS_BETWEEN_REPORTS = 4096,
};

// Drafting takes this share of a build's time, and flattening the rest.
#define DRAFTING_SHARE 0.95

typedef enum stop_reason {
    NOT_STOPPED,
    OUT_OF_MEMORY,
    OUT_OF_FRAGMENTS,
    OUT_OF_WORK,
    CANCELLED,
} stop_reason;

// One for each thread.
typedef struct worker {
    arena memory;
    partition parts;
    batch scratch;
    size_t unreported_fragments;
    double unreported_share;
} worker;

typedef struct builder {
    clv_tree_options options;
    splitter_context context;
    worker *workers;
    _Atomic uint64_t fragment_count, work;
    _Atomic stop_reason stopped_by;
    atomic_bool is_reporting; // held by the one thread that may use the next two
    progress meter;
    double share_done;
} builder;

// A subtree still to be built, from the last `fragment_count` fragments of its job.
typedef struct subtree {
    draft **link;
    size_t fragment_count;
    uint64_t seed;
    double share; // its estimated part of all the drafting
} subtree;

typedef struct job {
    draft_fragment_array fragments;
    ARRAY(subtree) waiting;
} job;

static bool stop(builder *build, stop_reason cause)
{
    build->stopped_by = cause;
    return false;
}

static job job_empty(const builder *build)
{
    const clv_allocator *heap = build->context.tree->heap;
    return (job){.fragments.heap = heap, .waiting.heap = heap};
}

static bool job_add(job *work, fragment_set fragments, draft **link, uint64_t seed, double share)
{
    return fragments.count == 0 ||
           (ARRAY_APPEND(work->fragments, fragments.items, fragments.count) &&
            ARRAY_PUSH(work->waiting, (subtree){link, fragments.count, seed, share}));
}

static void job_free(job *work)
{
    ARRAY_FREE(work->fragments);
    ARRAY_FREE(work->waiting);
}

// Reports progress now and then. A thread that finds another one reporting keeps its count for
// later, and so never waits. False if the build is cancelled.
static bool report_progress(builder *build, worker *own, size_t fragment_count, double share)
{
    own->unreported_share += share;
    own->unreported_fragments += fragment_count;
    if (own->unreported_fragments < FRAGMENTS_BETWEEN_REPORTS ||
        atomic_exchange(&build->is_reporting, true)) {
        return true;
    }
    build->share_done += own->unreported_share;
    own->unreported_share = 0;
    own->unreported_fragments = 0;
    bool goes_on = progress_report(&build->meter, build->share_done);
    build->is_reporting = false;
    return goes_on || stop(build, CANCELLED);
}

static bool choose(builder *build, worker *own, fragment_set fragments, uint64_t seed,
                   choice *chosen)
{
    if (build->options.splitter == CLV_SPLITTER_TUNED) {
        *chosen = splitter_tuned(&build->context, fragments, seed, &own->scratch);
        return true;
    }
    uint64_t work = splitter_textbook(build->context.tree, build->options.splitter, fragments,
                                      BUDGET_TEXTBOOK_TESTS, chosen);
    return atomic_fetch_add(&build->work, work) + work <= BUDGET_TEXTBOOK_TESTS ||
           stop(build, OUT_OF_WORK);
}

// Sorts the fragments into own->parts by the choice. If its plane would leave them all on one side,
// the first fragment's plane replaces it.
static bool divide(builder *build, worker *own, fragment_set fragments, choice *chosen)
{
    const clv_tree *tree = build->context.tree;
    partition *parts = &own->parts;
    parts->planes = build->context.purpose == TREE_FOR_CELLS ? tree->planes.items : NULL;
    if (chosen->has_inner) {
        return partition_body(parts, fragments, &build->context.bodies, chosen->body) ||
               stop(build, OUT_OF_MEMORY);
    }
    bool done = partition_fragments(parts, fragments, chosen, tree->scene->tolerance, &own->memory);
    if (done && (parts->sides[FRONT].count == fragments.count ||
                 parts->sides[BACK].count == fragments.count)) {
        // The splitter judged in floats, and the doubles disagree.
        *chosen = choose_plane_of(tree, &fragments.items[0]);
        done = partition_fragments(parts, fragments, chosen, tree->scene->tolerance, &own->memory);
    }
    if (!done) {
        return stop(build, OUT_OF_MEMORY);
    }
    return parts->split_count == 0 ||
           atomic_fetch_add(&build->fragment_count, parts->split_count) + parts->split_count <=
               build->options.max_fragments ||
           stop(build, OUT_OF_FRAGMENTS);
}

static draft *make_draft(arena *memory, const choice *chosen, fragment_set held,
                         const index_array *cut)
{
    draft made = {
        .kind = chosen->kind,
        .plane_polygon = chosen->polygon,
        .fragments = arena_copy(memory, held.items, held.count * sizeof(draft_fragment)),
        .fragment_count = (uint32_t)held.count,
        .cut_polygons = arena_copy(memory, cut->items, cut->count * sizeof(uint32_t)),
        .cut_count = (uint32_t)cut->count,
    };
    bool is_free = chosen->kind == CLV_NODE_PLANE && chosen->polygon == NO_INDEX;
    made.free_plane = is_free ? arena_copy(memory, &chosen->plane, sizeof(clv_plane)) : NULL;
    bool whole = made.fragments && made.cut_polygons && (made.free_plane || !is_free);
    return whole ? arena_copy(memory, &made, sizeof made) : NULL;
}

// Builds the node on top of the job's stack. Its children go on the stack, except that a large
// enough smaller one goes to `spin_off`.
static bool build_node(builder *build, job *work, job *spin_off)
{
    worker *own = &build->workers[thread_number()];
    subtree next = ARRAY_POP(work->waiting);
    assert(work->fragments.items && next.fragment_count > 0);
    work->fragments.count -= next.fragment_count;
    fragment_set fragments = {work->fragments.items + work->fragments.count, next.fragment_count};

    choice chosen;
    if (!choose(build, own, fragments, next.seed, &chosen)) {
        return false;
    }
    if ((chosen.kind != CLV_NODE_PLANE && !chosen.has_inner) || fragments.count == 1) {
        *next.link = make_draft(&own->memory, &chosen, fragments, &(index_array){0});
        return (*next.link || stop(build, OUT_OF_MEMORY)) &&
               report_progress(build, own, fragments.count, next.share);
    }
    if (!divide(build, own, fragments, &chosen)) {
        return false;
    }
    const partition *parts = &own->parts;
    draft *made = make_draft(&own->memory, &chosen,
                             (fragment_set){parts->on.items, parts->on.count}, &parts->first_cut);
    *next.link = made;
    unsigned smaller = parts->sides[BACK].count < parts->sides[FRONT].count ? BACK : FRONT;
    // Each level of a balanced subtree takes about as long as any other.
    double own_share = next.share / (32 - __builtin_clz((unsigned)fragments.count));
    double share_of_fragment =
        (next.share - own_share) /
        greater(1, (double)(parts->sides[FRONT].count + parts->sides[BACK].count));
    bool done = made != NULL;
    for (unsigned side = FRONT; done && side <= BACK; side++) {
        fragment_set below = {parts->sides[side].items, parts->sides[side].count};
        job *owner = side == smaller && below.count >= FEWEST_FRAGMENTS_FOR_A_JOB ? spin_off : work;
        done = job_add(owner, below, &made->child[side], hash_mix(next.seed, side),
                       share_of_fragment * (double)below.count);
    }
    return (done || stop(build, OUT_OF_MEMORY)) &&
           report_progress(build, own, fragments.count, own_share);
}

// OpenMP may run a task at once, on this stack. Only smaller children become tasks, so each level
// of nesting halves the fragments to come, and there are at most 32.
static void run_job(builder *build, job work) // NOLINT(misc-no-recursion)
{
    while (work.waiting.count > 0 && build->stopped_by == NOT_STOPPED) {
        job spin_off = job_empty(build);
        if (build_node(build, &work, &spin_off) && spin_off.waiting.count > 0) {
#pragma omp task firstprivate(spin_off)
            run_job(build, spin_off);
        } else {
            job_free(&spin_off);
        }
    }
    job_free(&work);
}

static void measure_polygon(clv_tree *tree, size_t index, draft_fragment *whole)
{
    const polygon *face = &tree->scene->mesh.polygons.items[index];
    clv_vec3 *points = tree->points.items + face->first_corner;
    for (size_t k = 0; k < face->corner_count; k++) {
        points[k] = scene_corner(tree->scene, face, k)->position;
    }
    tree->planes.items[index] = polygon_plane((winding){points, face->corner_count});
    *whole = (draft_fragment){points, face->corner_count & INT32_MAX, false, (uint32_t)index};
}

static void build_drafts(builder *build, clv_tree *tree, draft **root)
{
    size_t count = tree->scene->mesh.polygons.count;
    job first = job_empty(build);
    if (!ARRAY_RESIZE(tree->points, tree->scene->mesh.corners.count) ||
        !ARRAY_RESIZE(tree->planes, count) || !ARRAY_RESIZE(first.fragments, count) ||
        !(count == 0 || ARRAY_PUSH(first.waiting, (subtree){root, count, 0, 1}))) {
        job_free(&first);
        stop(build, OUT_OF_MEMORY);
        return;
    }
    // A floor plan is partitioned already, and its tree is reused.
    if (build->options.splitter == CLV_SPLITTER_TUNED &&
        build->context.purpose == TREE_FOR_DRAWING && plan_holds_all_polygons(tree->scene)) {
        for (size_t i = 0; i < count; i++) {
            measure_polygon(tree, i, &first.fragments.items[i]);
        }
        if (!plan_make_drafts(tree->scene->layouts.items, first.fragments.items,
                              &build->workers[0].memory, root)) {
            stop(build, OUT_OF_MEMORY);
        }
        job_free(&first);
        return;
    }
#pragma omp parallel num_threads(build->options.threads) if (count >= FEWEST_FRAGMENTS_FOR_A_JOB)
    {
#pragma omp single nowait
        if (build->options.splitter == CLV_SPLITTER_TUNED &&
            !splitter_tuned_prepare(&build->context)) {
            stop(build, OUT_OF_MEMORY);
        }
#pragma omp for schedule(dynamic, 4096)
        for (size_t i = 0; i < count; i++) {
            measure_polygon(tree, i, &first.fragments.items[i]);
        }
#pragma omp single
        run_job(build, first);
    }
}

clv_tree_options tree_resolve_options(const clv_scene *scene, const clv_tree_options *given)
{
    clv_tree_options options = given ? *given : (clv_tree_options){0};
    options.threads = options.threads > 0 ? options.threads : threads_available();
    options.threads = options.threads < MOST_THREADS ? options.threads : MOST_THREADS;
    if (options.max_fragments == 0) {
        options.max_fragments =
            BUDGET_BASE_FRAGMENTS + BUDGET_FRAGMENTS_PER_POLYGON * scene->mesh.polygons.count;
    }
    options.max_fragments = options.max_fragments < INT32_MAX ? options.max_fragments : INT32_MAX;
    return options;
}

static bool conclude(builder *build, clv_error *error)
{
    size_t polygons = build->context.tree->scene->mesh.polygons.count;
    switch (atomic_load(&build->stopped_by)) {
    case NOT_STOPPED:
        return progress_finish(&build->meter, error);
    case OUT_OF_FRAGMENTS:
        return FAIL(error, CLV_ERROR_BUDGET,
                    "the %zu polygons cross each other so often that the tree would pass its "
                    "budget of %zu fragments",
                    polygons, build->options.max_fragments);
    case OUT_OF_WORK:
        return FAIL(error, CLV_ERROR_BUDGET,
                    "on these %zu polygons this splitter rule would pass its budget of %.0f "
                    "billion plane tests; the default rule has no such cost",
                    polygons, BUDGET_TEXTBOOK_TESTS / 1e9);
    default:
        return progress_fail(&build->meter, error);
    }
}

bool tree_index_crowded(clv_tree *tree)
{
    bool done = true;
    for (const node *at = tree->nodes.items; at < tree->nodes.items + tree->nodes.count; at++) {
        uint32_t count = at->fragment_count > CROWDED_NODE_FRAGMENTS ? at->fragment_count : 0;
        for (uint32_t i = at->first_fragment; done && i < at->first_fragment + count; i++) {
            winding shape = tree_fragment_winding(tree, &tree->fragments.items[i]);
            done = box_index_add(&tree->crowded, box_of_points(shape.points, shape.count), i);
        }
    }
    return done && box_index_build(&tree->crowded);
}

static bool build_tree(clv_tree *tree, tree_purpose purpose, clv_tree_options options,
                       clv_error *error)
{
    builder build = {.options = options,
                     .context = {.tree = tree, .purpose = purpose, .effort = options.effort},
                     .workers = HEAP_NEW(tree->heap, worker, (size_t)options.threads),
                     .fragment_count = tree->scene->mesh.polygons.count,
                     .meter = tree_options_meter(&options)};
    if (!build.workers) {
        return FAIL_MEMORY(error);
    }
    for (int i = 0; i < options.threads; i++) {
        build.workers[i].memory.heap = tree->heap;
        build.workers[i].parts = partition_empty(tree->heap);
    }
    draft *root = NULL;
    progress_begin_stage(&build.meter, DRAFTING_SHARE);
    build_drafts(&build, tree, &root);
    splitter_context_free(&build.context);
    for (int i = 0; i < options.threads; i++) {
        partition_free(&build.workers[i].parts);
    }
    if (build.stopped_by == NOT_STOPPED &&
        (!flatten_drafts(tree, root, options.threads) ||
         (purpose == TREE_FOR_DRAWING && !tree_index_crowded(tree)))) {
        stop(&build, OUT_OF_MEMORY);
    }
    for (int i = 0; i < options.threads; i++) {
        arena_free(&build.workers[i].memory);
    }
    heap_free(tree->heap, build.workers);
    return conclude(&build, error);
}

static bool can_build(const clv_scene *scene, const clv_tree_options *options, clv_error *error)
{
    if (scene->is_open) {
        return FAIL(error, CLV_ERROR_ARGUMENT, "the scene is not finished");
    }
    if ((unsigned)options->splitter > CLV_SPLITTER_MOST_SPLITS ||
        (unsigned)options->effort > CLV_EFFORT_BEST) {
        return FAIL(error, CLV_ERROR_ARGUMENT, "no such splitter or effort");
    }
    return scene->mesh.polygons.count <= options->max_fragments ||
           FAIL(error, CLV_ERROR_BUDGET, "the %zu polygons alone pass the budget of %zu fragments",
                scene->mesh.polygons.count, options->max_fragments);
}

clv_tree *tree_build_for(tree_purpose purpose, const clv_scene *scene,
                         const clv_tree_options *options, clv_error *error)
{
    clv_tree_options resolved = tree_resolve_options(scene, options);
    if (!can_build(scene, &resolved, error)) {
        return NULL;
    }
    const clv_allocator *heap = scene->heap;
    clv_tree *tree = HEAP_NEW(heap, clv_tree, 1);
    if (!tree) {
        (void)FAIL_MEMORY(error);
        return NULL;
    }
    *tree = (clv_tree){.scene = scene,
                       .heap = heap,
                       .nodes.heap = heap,
                       .boxes.heap = heap,
                       .fragments.heap = heap,
                       .fragment_boxes.heap = heap,
                       .crowded.nodes.heap = heap,
                       .cut_polygons.heap = heap,
                       .planes.heap = heap,
                       .points.heap = heap};
    if (!build_tree(tree, purpose, resolved, error)) {
        clv_tree_destroy(tree);
        return NULL;
    }
    return tree;
}

clv_tree *clv_tree_build(const clv_scene *scene, const clv_tree_options *options, clv_error *error)
{
    return tree_build_for(TREE_FOR_DRAWING, scene, options, error);
}
