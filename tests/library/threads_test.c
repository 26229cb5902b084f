// Progress, cancellation, and sharing between threads. CI also runs this under ThreadSanitizer.
#include "base/hash.h"
#include "compile/brushes/surfaces.h"
#include "compile/plan/plan.h"
#include "library/made.h"
#include "library/workloads.h"
#include "support/brushwork.h"
#include "support/check.h"
#include "support/samples.h"
#include "support/scenes.h"

#include <cleave/io.h>
#include <pthread.h>
#include <stdatomic.h>

enum {
    THREADS = 4
};

// Only `callers` is atomic, so that ThreadSanitizer sees any two calls that are not in order.
typedef struct listener {
    double cancel_at; // a share
    size_t calls, calls_after_cancel, overlaps;
    double share, largest_step;
    bool has_fallen, has_cancelled;
    atomic_int callers;
} listener;

static bool hear(void *context, double share)
{
    listener *ear = context;
    bool is_alone = atomic_fetch_add_explicit(&ear->callers, 1, memory_order_relaxed) == 0;
    ear->overlaps += !is_alone;
    ear->calls++;
    ear->calls_after_cancel += ear->has_cancelled;
    ear->has_fallen |= !(share >= ear->share);
    ear->largest_step = greater(ear->largest_step, share - ear->share);
    ear->share = share;
    bool goes_on = share < ear->cancel_at;
    ear->has_cancelled |= !goes_on;
    atomic_fetch_sub_explicit(&ear->callers, 1, memory_order_relaxed);
    return goes_on;
}

// Each builds something, and gives a number that tells it from others.
typedef bool (*builder)(const clv_tree_options *options, uint64_t *mark, clv_error *error);

static bool build_tree(const clv_tree_options *options, uint64_t *mark, clv_error *error)
{
    clv_scene *scene = crossing_tori(40);
    clv_tree *tree = clv_tree_build(scene, options, error);
    bool done = tree != NULL;
    *mark = done ? clv_tree_hash(tree) : 0;
    clv_tree_destroy(tree);
    clv_scene_destroy(scene);
    return done;
}

static bool build_cells(const clv_tree_options *options, uint64_t *mark, clv_error *error)
{
    clv_scene *scene = crossing_tori(14);
    clv_cells *cells = clv_cells_build(scene, options, error);
    bool done = cells != NULL;
    *mark = done ? clv_cells_portal_count(cells) : 0;
    clv_cells_destroy(cells);
    clv_scene_destroy(scene);
    return done;
}

static bool carve_brushes(const clv_tree_options *options, uint64_t *mark, clv_error *error)
{
    clv_scene *scene = new_scene();
    for (int i = 0; i < 256; i++) {
        int row = i / 16;
        add_solid(scene, (clv_box){{i % 16, row, 0}, {i % 16 + 1, row + 1, 1 + i % 3}});
    }
    clv_cells *cells = clv_cells_build(finished(scene), NULL, error);
    bool done = cells && scene_add_brush_surfaces(scene, cells, options, error);
    *mark = clv_scene_polygon_count(scene);
    clv_cells_destroy(cells);
    clv_scene_destroy(scene);
    return done;
}

static bool raise_plan(const clv_tree_options *options, uint64_t *mark, clv_error *error)
{
    clv_scene *scene = new_scene();
    bool done = source_add_plan(scene->own_source, error);
    for (int i = 0; done && i < 256; i++) {
        int row = i / 16;
        done = add_square_sector(scene->source->plans.items, (plan_point){3 * (i % 16), 3 * row}, 1,
                                 i);
    }
    done = done && scene_add_plan_surfaces(finished(scene), options, error);
    *mark = clv_scene_polygon_count(scene);
    clv_scene_destroy(scene);
    return done;
}

static bool compile_level(const clv_tree_options *options, uint64_t *mark, clv_error *error)
{
    clv_source *source = made_source(MADE_ROOM, NULL, error);
    clv_compile_options own = {sizeof own, .tree = *options};
    clv_level *level = clv_level_compile(source, &own, error);
    bool done = level != NULL;
    *mark = done ? clv_tree_hash(clv_level_tree(level)) : 0;
    clv_level_destroy(level);
    clv_source_destroy(source);
    return done;
}

static const builder builders[] = {build_tree, build_cells, carve_brushes, raise_plan,
                                   compile_level};

TEST(progress_rises_to_one_and_changes_nothing)
{
    for (size_t i = 0; i < COUNT_OF(builders); i++) {
        listener ear = {.cancel_at = 2};
        clv_tree_options heard = {.threads = THREADS, .progress = hear, .progress_context = &ear};
        uint64_t plain, mark;
        require_ok(builders[i](&(clv_tree_options){.threads = 1}, &plain, &error) &&
                   builders[i](&heard, &mark, &error));
        assert_int_equal(mark, plain);
        assert_near(ear.share, 1, 0);
        assert_false(ear.has_fallen);
        assert_int_equal(ear.overlaps, 0);
        require(ear.largest_step < 0.5, "build %zu leaps by %g", i, ear.largest_step);
    }
}

TEST(a_build_stops_wherever_it_is_cancelled)
{
    const double shares[] = {0, 0.3, 0.6, 0.69, 0.9, 1};
    for (size_t i = 0; i < COUNT_OF(builders) * COUNT_OF(shares); i++) {
        listener ear = {.cancel_at = shares[i % COUNT_OF(shares)]};
        clv_tree_options heard = {.threads = THREADS, .progress = hear, .progress_context = &ear};
        clv_error error = {0};
        uint64_t mark;
        assert_false(builders[i / COUNT_OF(shares)](&heard, &mark, &error));
        assert_int_equal(error.code, CLV_ERROR_CANCELLED);
        assert_int_equal(ear.calls_after_cancel, 0);
    }
}

typedef struct visitor {
    world shared;
    // OpenMP's locks order what comes before a build and after another, which would hide races.
    pthread_barrier_t *before_asking;
    uint64_t answers; // a hash of them all, or 0 after a failure
} visitor;

static void hash_cell(void *answers, uint32_t index)
{
    *(uint64_t *)answers = hash_mix(*(uint64_t *)answers, index);
}

static void *ask(void *context)
{
    visitor *guest = context;
    world shared = guest->shared;
    clv_tree *own = clv_tree_build(shared.scene, &(clv_tree_options){.threads = 2}, NULL);
    clv_order *order = clv_order_create(shared.tree);
    bool done = own && order;
    uint64_t answers = done ? clv_tree_hash(own) : 0, seed = 1;
    pthread_barrier_wait(guest->before_asking);
    for (int i = 0; done && i < 20; i++) {
        clv_vec3 start = random_point(&seed, 3), end = random_point(&seed, 1);
        clv_hit sweep =
            clv_tree_sweep(shared.tree, shared.cells, (clv_vec3){0.1, 0.1, 0.1}, start, end);
        answers =
            hash_double(answers, sweep.fraction + clv_tree_trace(shared.tree, start, end).fraction);
        hash_cell(&answers, clv_order_back_to_front(order, &(clv_view){.eye = start}).items[0]);
        hash_cell(&answers, clv_cells_locate(shared.cells, end).cell);
        done = clv_cells_visit_box(shared.cells, box_grown((clv_box){end, end}, 0.2), hash_cell,
                                   &answers, NULL);
    }
    guest->answers = done ? answers : 0;
    clv_order_destroy(order);
    clv_tree_destroy(own);
    return NULL;
}

TEST(threads_that_share_a_level_get_the_answers_of_one)
{
    pthread_barrier_t barrier;
    visitor alone = {world_open(scattered_bodies(1, 12)), &barrier, 0}, guests[THREADS];
    assert_int_equal(pthread_barrier_init(&barrier, NULL, 1), 0);
    ask(&alone);
    assert_int_not_equal(alone.answers, 0);
    pthread_barrier_destroy(&barrier);

    assert_int_equal(pthread_barrier_init(&barrier, NULL, THREADS), 0);
    pthread_t threads[THREADS];
    for (size_t i = 0; i < THREADS; i++) {
        guests[i] = alone;
        assert_int_equal(pthread_create(&threads[i], NULL, ask, &guests[i]), 0);
    }
    for (size_t i = 0; i < THREADS; i++) {
        assert_int_equal(pthread_join(threads[i], NULL), 0);
        assert_int_equal(guests[i].answers, alone.answers);
    }
    pthread_barrier_destroy(&barrier);
    world_close(&alone.shared);
}

typedef struct user {
    const clv_source *source, *cube;
    const clv_level *level;
    const char *path;
    double result; // 0 after a failure
} user;

static void *use_all(void *context)
{
    user *own = context;
    double result = 0;
    clv_source *placer = made_source(MADE_YARD, NULL, NULL);
    clv_level *compiled = clv_level_compile(own->source, NULL, NULL),
              *opened = clv_level_open(own->path, NULL, NULL);
    bool done = placer && compiled && opened && use_for_queries(opened, &result, NULL) &&
                use_for_queries(own->level, &result, NULL) &&
                use_for_drawing(own->level, own->cube, &result, NULL) &&
                use_for_ways(own->level, &result, NULL) &&
                use_for_storing(own->level, NULL, &result, NULL);
    own->result = done ? result : 0;
    clv_level_destroy(opened);
    clv_level_destroy(compiled);
    clv_source_destroy(placer);
    return NULL;
}

TEST(threads_may_share_a_source_and_a_level_in_every_public_call)
{
    for (made_kind kind = 0; kind < MADE_COUNT; kind++) {
        clv_source *source = made_source(kind, NULL, NULL), *cube = made_cube(NULL, NULL);
        clv_level *level = clv_level_compile(source, NULL, NULL);
        user alone = {source, cube, level, sample_path("steps.obj"), 0}, users[THREADS];
        use_all(&alone);
        assert_true(alone.result > 0);
        pthread_t threads[THREADS];
        for (size_t i = 0; i < THREADS; i++) {
            users[i] = alone;
            assert_int_equal(pthread_create(&threads[i], NULL, use_all, &users[i]), 0);
        }
        for (size_t i = 0; i < THREADS; i++) {
            assert_int_equal(pthread_join(threads[i], NULL), 0);
            assert_near(users[i].result, alone.result, 0);
        }
        clv_level_destroy(level);
        clv_source_destroy(cube);
        clv_source_destroy(source);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(progress_rises_to_one_and_changes_nothing),
        cmocka_unit_test(a_build_stops_wherever_it_is_cancelled),
        cmocka_unit_test(threads_that_share_a_level_get_the_answers_of_one),
        cmocka_unit_test(threads_may_share_a_source_and_a_level_in_every_public_call),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
