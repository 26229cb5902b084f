// The caller's allocator: the core takes memory nowhere else, and survives each refusal of it.
#include "library/made.h"
#include "library/workloads.h"
#include "support/check.h"
#include "support/scenes.h"

#include <stdatomic.h>

// The linker sends every call that Cleave and this test make to these. OpenMP's own are not seen.
void *counted_malloc(size_t size) __asm__("__wrap_malloc");
void *counted_calloc(size_t count, size_t size) __asm__("__wrap_calloc");
void *counted_realloc(void *block, size_t size) __asm__("__wrap_realloc");
void *real_calloc(size_t count, size_t size) __asm__("__real_calloc");
void *real_realloc(void *block, size_t size) __asm__("__real_realloc");

static atomic_size_t c_library_calls;

void *counted_malloc(size_t size)
{
    return counted_realloc(NULL, size);
}

void *counted_calloc(size_t count, size_t size)
{
    c_library_calls++;
    return real_calloc(count, size);
}

void *counted_realloc(void *block, size_t size)
{
    c_library_calls++;
    return real_realloc(block, size);
}

typedef struct ledger {
    atomic_size_t requests, live_blocks;
    size_t refused; // which request, from 1
} ledger;

// Blocks start this far into the C library's, so that giving one to free() ends the program.
#define HEADER_BYTES sizeof(max_align_t)

static void *resize(void *context, void *block, size_t size)
{
    ledger *book = context;
    if (++book->requests == book->refused || size == 0) {
        return NULL;
    }
    char *start = real_realloc(block ? (char *)block - HEADER_BYTES : NULL, HEADER_BYTES + size);
    book->live_blocks += start && !block;
    return start ? start + HEADER_BYTES : NULL;
}

static void release(void *context, void *block)
{
    ((ledger *)context)->live_blocks--;
    free((char *)block - HEADER_BYTES);
}

// Something that takes all its memory from a heap, and gives a number.
typedef struct trial {
    const char *name;
    bool (*run)(const struct trial *job, const clv_allocator *heap, double *result,
                clv_error *error);
    const workload *work;
    const clv_scene *source;
    made_kind kind;
    int threads;
} trial;

static bool run_workload(const trial *job, const clv_allocator *heap, double *result,
                         clv_error *error)
{
    return workload_run(job->work, job->source, heap, &(clv_tree_options){.threads = job->threads},
                        result, error);
}

static bool run_public_calls(const trial *job, const clv_allocator *heap, double *result,
                             clv_error *error)
{
    clv_source *source = made_source(job->kind, heap, error),
               *cube = source ? made_cube(heap, error) : NULL;
    clv_compile_options options = {sizeof options, .tree.threads = 1,
                                   .visibility = CLV_VISIBILITY_FULL, .light = CLV_LIGHT_FULL};
    clv_level *level = cube ? clv_level_compile(source, &options, error) : NULL;
    *result = 0;
    bool done = level && use_for_queries(level, result, error) &&
                use_for_drawing(level, cube, result, error) && use_for_ways(level, result, error) &&
                use_for_storing(level, heap, result, error);
    clv_level_destroy(level);
    clv_source_destroy(cube);
    clv_source_destroy(source);
    return done;
}

static void count_points(void *sum, __attribute__((unused)) const clv_vec3 *points, size_t count,
                         bool is_hidden)
{
    *(double *)sum += (double)count + is_hidden;
}

// The second cube is turned a hair about a shared face, which takes a nudge.
static bool run_solids(__attribute__((unused)) const trial *job, const clv_allocator *heap,
                       double *result, clv_error *error)
{
    clv_transform place = transform_rotation(vec3_axis(0), 1e-8);
    place.origin.x = 0.1;
    clv_source *cube = made_cube(heap, error);
    clv_source *moved =
        cube ? clv_source_create(&(clv_source_options){sizeof(clv_source_options), .heap = heap},
                                 error)
             : NULL;
    clv_source *both =
        moved && clv_source_add_instance(moved, cube, &place, NULL, error) &&
                clv_source_finish(moved, error)
            ? clv_source_boolean(CLV_UNION, (const clv_source *[]){cube, moved}, 2, error)
            : NULL;
    clv_source *shown = both ? clv_source_show_parts(both, NULL, 0, CLV_SHOWN, error) : NULL;
    clv_compile_options options = {sizeof options, .tree.threads = 1, .skips_cells = true};
    clv_level *level = shown ? clv_level_compile(shown, &options, error) : NULL;
    clv_line_options view = {sizeof view, {{3, 4, 5}, .up = {0, 0, 1}}, 64,
                             64,          .keeps_hidden = true,         {{0, 0, 1}, 0.01}};
    bool done = level && clv_level_section(level, view.section, NULL, NULL, result, error) &&
                clv_level_lines(level, &view, count_points, result, error);
    clv_level_destroy(level);
    clv_source_destroy(shown);
    clv_source_destroy(both);
    clv_source_destroy(moved);
    clv_source_destroy(cube);
    return done;
}

// Refuses each request in turn. Some only serve a shortcut or a warning, and then all ends well.
static void refuse_each(const trial *job, size_t step)
{
    double expected, result;
    size_t before = c_library_calls, survived = 0, runs = 0;
    require_ok(job->run(job, NULL, &expected, &error));
    assert_true(c_library_calls > before);
    before = c_library_calls;
    for (size_t refused = 1;; refused += step, runs++) {
        ledger book = {.refused = refused};
        clv_error error = {0};
        bool done = job->run(job, &(clv_allocator){resize, release, &book}, &result, &error);
        require(book.live_blocks == 0, "%s: refusal %zu leaks", job->name, refused);
        require(c_library_calls == before, "%s: refusal %zu calls malloc", job->name, refused);
        require(done ? fabs(result - expected) <= 1e-9 * expected : error.code == CLV_ERROR_MEMORY,
                "%s: refusal %zu gives %g for %g, and \"%s\"", job->name, refused, result, expected,
                error.message);
        if (book.requests < refused) {
            assert_true(done);
            break;
        }
        survived += done;
    }
    assert_in_range(survived, 0, runs / 2);
    print_message("# %s: %zu refusals, %zu of them survived\n", job->name, runs, survived);
}

TEST(each_allocation_can_fail_and_none_goes_past_the_allocator)
{
    for (const workload *job = workloads; job < workloads + WORKLOAD_COUNT; job++) {
        clv_scene *source = job->make_source ? job->make_source() : NULL;
        refuse_each(&(trial){job->name, run_workload, job, source, .threads = 1}, 1);
        clv_scene_destroy(source);
    }
}

TEST(each_allocation_of_the_public_calls_can_fail)
{
    refuse_each(&(trial){"a room", run_public_calls, .kind = MADE_ROOM}, 1);
    refuse_each(&(trial){"a yard", run_public_calls, .kind = MADE_YARD}, 1);
    refuse_each(&(trial){"solids", .run = run_solids}, 1);
}

TEST(frames_and_paths_allocate_nothing)
{
    for (made_kind kind = 0; kind < MADE_COUNT; kind++) {
        ledger book = {0};
        clv_allocator heap = {resize, release, &book};
        clv_source *source = made_source(kind, &heap, NULL), *cube = made_cube(&heap, NULL);
        clv_level *level = clv_level_compile(source, NULL, NULL);
        clv_drawer_options options = {sizeof options, .objects = (const clv_source *[]){cube, cube},
                                      .object_count = 2};
        clv_drawer *drawer = clv_drawer_create(level, &options, NULL);
        clv_pathfinder *finder = clv_pathfinder_create(level, NULL, NULL);
        size_t before = book.requests + c_library_calls, listed = 0;
        uint64_t seed = 3;
        for (int i = 0; i < 300; i++) {
            clv_vec3 middle = {5, 2, 1.5};
            clv_transform places[] = {transform_rotation(random_direction(&seed), i),
                                      transform_identity()};
            places[0].origin = vec3_add(middle, random_point(&seed, 3));
            places[1].origin = vec3_add(places[0].origin, random_point(&seed, 1));
            clv_frame_options seen = {
                sizeof seen,
                {vec3_add(middle, random_point(&seed, 0.05 * i)), .target = places[0].origin},
                640,
                480,
                i,
                .places = places};
            const clv_frame *frame;
            clv_way way;
            require_ok(
                (frame = clv_drawer_frame(drawer, &seen, &error)) &&
                clv_pathfinder_find(finder, seen.camera.eye, places[0].origin, &way, &error));
            listed += frame->transparent.indices.count > 0 && way.found;
        }
        assert_int_equal(book.requests + c_library_calls, before);
        assert_true(listed > 10);
        clv_pathfinder_destroy(finder);
        clv_drawer_destroy(drawer);
        clv_level_destroy(level);
        clv_source_destroy(cube);
        clv_source_destroy(source);
        assert_int_equal(book.live_blocks, 0);
    }
}

TEST(an_allocation_can_fail_on_any_thread)
{
    clv_scene *source = crossing_tori(8);
    refuse_each(
        &(trial){"tori on 3 threads", run_workload, &(workload){.name = ""}, source, .threads = 3},
        23);
    clv_scene_destroy(source);
}

TEST(a_scene_can_be_filled_and_finished_after_a_failure)
{
    const clv_vec3 arrow[] = {{0, 0, 0}, {2, 1, 0}, {0, 2, 0}, {1, 1, 0}};
    for (size_t refused = 1, requests = 1; refused <= requests; refused++) {
        ledger book = {0};
        clv_allocator heap = {resize, release, &book};
        clv_scene *scene = clv_scene_create_with(&heap);
        book.requests = 0;
        book.refused = refused;
        for (int i = 0; i < 20; i++) {
            assert_true(clv_scene_add_face(scene, arrow, 4, NULL) ||
                        clv_scene_add_face(scene, arrow, 4, NULL));
        }
        assert_true(clv_scene_finish(scene, NULL) || clv_scene_finish(scene, NULL));
        assert_int_equal(clv_scene_polygon_count(scene), 40);
        assert_int_equal(clv_scene_face_of(scene, 39), 19);
        requests = book.requests;
        clv_scene_destroy(scene);
        assert_int_equal(book.live_blocks, 0);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_allocation_can_fail_and_none_goes_past_the_allocator),
        cmocka_unit_test(each_allocation_of_the_public_calls_can_fail),
        cmocka_unit_test(frames_and_paths_allocate_nothing),
        cmocka_unit_test(an_allocation_can_fail_on_any_thread),
        cmocka_unit_test(a_scene_can_be_filled_and_finished_after_a_failure),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
