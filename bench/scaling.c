// What ten times as many triangles cost the compiler.
#include "bench.h"

#include "support/scenes.h"

#include <malloc.h>

enum {
    RUNS = 3
};

typedef struct ledger {
    GMutex lock;
    double held, peak;
} ledger;

static void enter(ledger *book, double change)
{
    g_mutex_lock(&book->lock);
    book->held += change;
    book->peak = fmax(book->peak, book->held);
    g_mutex_unlock(&book->lock);
}

static void *resize_counted(void *book, void *block, size_t size)
{
    double before = (double)malloc_usable_size(block);
    void *moved = realloc(block, size);
    enter(book, moved ? (double)malloc_usable_size(moved) - before : 0);
    return moved;
}

static void release_counted(void *book, void *block)
{
    enter(book, -(double)malloc_usable_size(block));
    free(block);
}

static void compile(void *scene)
{
    clv_tree *tree = NULL;
    must(tree = clv_tree_build(scene, NULL, &error));
    clv_tree_destroy(tree);
}

// The most that a build holds at once, touched or not, beside the scene.
static double peak_bytes(const clv_scene *scene)
{
    ledger book = {0};
    clv_allocator counted = {resize_counted, release_counted, &book};
    clv_scene borrowed = *scene;
    borrowed.heap = &counted;
    compile(&borrowed);
    return book.peak;
}

void bench_scaling(void)
{
    clv_scene *small = large_knot(), *large = glass_knot(6250, 160);
    double small_time = INFINITY, large_time = INFINITY;
    for (int i = 0; i < RUNS; i++) {
        small_time = fmin(small_time, best_seconds(3, compile, small));
        large_time = fmin(large_time, best_seconds(1, compile, large));
    }
    double bytes = peak_bytes(large);
    row_ratio_at_most("2 million triangles: time", large_time, "s", "200,000", small_time, 12);
    row_ratio_at_most("2 million triangles: memory", bytes / 1e6, "MB", "200,000",
                      peak_bytes(small) / 1e6, 10);
    row_at_most("2 million triangles: bytes for each", bytes / (double)large->mesh.polygons.count,
                "", 400);
    clv_scene_destroy(small);
    clv_scene_destroy(large);
}
