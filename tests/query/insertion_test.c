// What inserting movers does besides ordering them, which tests/render/movers_test.c checks.
#include "support/brute_force.h"
#include "support/check.h"
#include "support/movers.h"
#include "support/scenes.h"
#include "view/insertion.h"

// The linker sends the core's calls here.
static size_t allocations;
void *real_malloc(size_t size) __asm__("__real_malloc");
void *real_calloc(size_t count, size_t size) __asm__("__real_calloc");
void *real_realloc(void *block, size_t size) __asm__("__real_realloc");
void *counted_malloc(size_t size) __asm__("__wrap_malloc");
void *counted_calloc(size_t count, size_t size) __asm__("__wrap_calloc");
void *counted_realloc(void *block, size_t size) __asm__("__wrap_realloc");

void *counted_malloc(size_t size)
{
    allocations++;
    return real_malloc(size);
}

void *counted_calloc(size_t count, size_t size)
{
    allocations++;
    return real_calloc(count, size);
}

void *counted_realloc(void *block, size_t size)
{
    allocations++;
    return real_realloc(block, size);
}

// A glass box with a ball that starts far off, and is halfway through its side at time 1.
static clv_scene *ball_and_box(void)
{
    clv_scene *scene = new_scene();
    uint32_t glass = add_color(scene, 1, 0, 0, 0.5);
    add_box(scene, glass, (clv_box){{-1, -1, -1}, {1, 1, 1}});
    add_moving_shape(scene, (shape){SHAPE_SPHERE, 0.5, 0, 10, 6}, glass, (clv_vec3){5.03, 0, 0},
                     (course){.move = {{-4, 0, 0}, 1}});
    return scene;
}

TEST(a_mover_is_cut_only_where_it_crosses)
{
    clv_tree *tree = checked_tree(finished(ball_and_box()), (clv_tree_options){0});
    mover_frames frames;
    mover_frames_open(&frames, tree);
    assert_int_equal(mover_frames_order(&frames, 0, (clv_vec3){9, 3, 2}, HOLDS_ANY), 100);
    assert_true(mover_frames_order(&frames, 1, (clv_vec3){9, 3, 2}, HOLDS_ANY) > 100);
    mover_frames_close(&frames);
    destroy_tree_and_scene(tree);
}

TEST(frames_allocate_nothing_once_they_have_run_and_leave_the_tree_alone)
{
    clv_scene *scene = ball_and_box();
    add_four_metaballs(scene, add_color(scene, 0, 0, 1, 0.5), 16);
    clv_tree *tree = checked_tree(finished(scene), (clv_tree_options){0});
    uint64_t hash = clv_tree_hash(tree);
    mover_frames frames;
    mover_frames_open(&frames, tree);
    size_t in_round[3];
    for (size_t round = 0; round < COUNT_OF(in_round); round++) {
        allocations = 0;
        for (int i = 0; i < 30; i++) {
            mover_frames_order(&frames, i / 7.0, (clv_vec3){9, 3, i}, HOLDS_ANY);
        }
        in_round[round] = allocations;
    }
    assert_true(in_round[0] > 0);
    assert_int_equal(in_round[2], 0);
    assert_int_equal(clv_tree_hash(tree), hash);
    mover_frames_close(&frames);
    destroy_tree_and_scene(tree);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_mover_is_cut_only_where_it_crosses),
        cmocka_unit_test(frames_allocate_nothing_once_they_have_run_and_leave_the_tree_alone),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
