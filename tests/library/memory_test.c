// The caller's allocator: the core takes memory nowhere else, and survives each refusal of it.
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

// Refuses each request in turn. Some only serve a shortcut or a warning, and then all ends well.
static void refuse_each(const workload *job, const clv_scene *source, int threads, size_t step)
{
    clv_tree_options options = {.threads = threads};
    double expected, result;
    size_t before = c_library_calls, survived = 0, runs = 0;
    require_ok(workload_run(job, source, NULL, &options, &expected, &error));
    assert_true(c_library_calls > before);
    before = c_library_calls;
    for (size_t refused = 1;; refused += step, runs++) {
        ledger book = {.refused = refused};
        clv_error error = {0};
        bool done = workload_run(job, source, &(clv_allocator){resize, release, &book}, &options,
                                 &result, &error);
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
        refuse_each(job, source, 1, 1);
        clv_scene_destroy(source);
    }
}

TEST(an_allocation_can_fail_on_any_thread)
{
    clv_scene *source = crossing_tori(8);
    refuse_each(&(workload){.name = "tori on 3 threads"}, source, 3, 23);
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
        cmocka_unit_test(an_allocation_can_fail_on_any_thread),
        cmocka_unit_test(a_scene_can_be_filled_and_finished_after_a_failure),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
