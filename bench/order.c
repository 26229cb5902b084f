// The exact order of a tree beside the usual approximation, a radix sort of centroids.
#include "bench.h"

#include "level/level.h"

#include <cleave/order.h>

enum {
    RUNS = 40,
    DIGIT_BITS = 11,
    DIGITS = 3,
    BUCKETS = 1 << DIGIT_BITS,
};

typedef struct keyed {
    uint32_t key, index;
} keyed;

typedef struct sorting {
    clv_vec3 eye;
    clv_order *order;
    clv_drawer *drawer;
    size_t count;
    float (*centroids)[3];
    keyed *lists[2];
} sorting;

static void order_by_tree(sorting *job)
{
    clv_order_back_to_front(job->order, &(clv_view){.eye = job->eye});
}

static void list_frame(sorting *job)
{
    clv_frame_options options = {sizeof options, {.eye = job->eye}, 1280, .height = 720};
    must(clv_drawer_frame(job->drawer, &options, &error));
}

// The bits of a positive float rise with it, so their complement puts the furthest first.
static void sort_centroids(sorting *job)
{
    uint32_t starts[DIGITS][BUCKETS] = {0};
    float eye[3];
    vec3_to_floats(job->eye, eye);
    for (uint32_t i = 0; i < job->count; i++) {
        const float *at = job->centroids[i];
        float x = at[0] - eye[0], y = at[1] - eye[1], z = at[2] - eye[2];
        float squared = x * x + y * y + z * z;
        uint32_t key;
        memcpy(&key, &squared, sizeof key);
        key = ~key;
        job->lists[0][i] = (keyed){key, i};
        starts[0][key % BUCKETS]++;
        starts[1][(key >> DIGIT_BITS) % BUCKETS]++;
        starts[2][key >> 2 * DIGIT_BITS]++;
    }
    for (int digit = 0; digit < DIGITS; digit++) {
        uint32_t *next = starts[digit];
        for (uint32_t bucket = 0, sum = 0; bucket < BUCKETS; bucket++) {
            sum += next[bucket];
            next[bucket] = sum - next[bucket];
        }
        const keyed *from = job->lists[digit % 2];
        keyed *to = job->lists[1 - digit % 2];
        for (size_t i = 0; i < job->count; i++) {
            to[next[(from[i].key >> digit * DIGIT_BITS) % BUCKETS]++] = from[i];
        }
    }
}

static double milliseconds_of(void (*sort)(sorting *), sorting *job)
{
    double start = seconds_now();
    sort(job);
    return 1000 * (seconds_now() - start);
}

void bench_order(void)
{
    clv_scene *scene = large_knot();
    clv_tree *tree = NULL;
    must(tree = clv_tree_build(scene, NULL, &error));
    size_t count = scene->mesh.polygons.count;
    sorting job = {.order = clv_order_create(tree),
                   .drawer = clv_drawer_create(&(clv_level){scene, .tree = tree}, NULL, NULL),
                   .count = count,
                   .centroids = g_malloc_n(count, sizeof *job.centroids),
                   .lists = {g_new(keyed, count), g_new(keyed, count)}};
    for (size_t i = 0; i < count; i++) {
        vec3_to_floats(polygon_centre(tree_polygon_winding(tree, i)), job.centroids[i]);
    }
    // In turn, and from a new side each time, so that no branch is foreseen from the last.
    double own = INFINITY, frame = INFINITY, peer = INFINITY;
    for (int i = 0; i < RUNS; i++) {
        job.eye = (clv_vec3){5 * cos(i), 5 * sin(i), 2};
        own = fmin(own, milliseconds_of(order_by_tree, &job));
        frame = fmin(frame, milliseconds_of(list_frame, &job));
        peer = fmin(peer, milliseconds_of(sort_centroids, &job));
    }
    // The eye orbits by a degree a frame, and the mean is taken, as some frames change much more.
    double step_own = 0, step_frame = 0, step_peer = 0;
    for (int i = 0; i <= RUNS; i++) {
        job.eye = (clv_vec3){5 * cos(radians(i)), 5 * sin(radians(i)), 2};
        double share = i > 0 ? 1.0 / RUNS : 0;
        step_own += share * milliseconds_of(order_by_tree, &job);
        step_frame += share * milliseconds_of(list_frame, &job);
        step_peer += share * milliseconds_of(sort_centroids, &job);
    }
    row_ratio_at_most("Knot of 200,000 triangles: back to front", own, "ms", "radix sort", peer, 1);
    row_ratio_at_most("The same: a frame's lists of indices", frame, "ms", "radix sort", peer, 1);
    row_ratio_at_most("A degree from the last frame: back to front", step_own, "ms", "radix sort",
                      step_peer, 1);
    row_ratio_at_most("A degree from the last frame: lists of indices", step_frame, "ms",
                      "radix sort", step_peer, 1);
    clv_drawer_destroy(job.drawer);
    g_free(job.centroids);
    g_free(job.lists[0]);
    g_free(job.lists[1]);
    clv_order_destroy(job.order);
    clv_tree_destroy(tree);
    clv_scene_destroy(scene);
}
