// Levels to make colliders and brushes of, and a heap that refuses them memory.
#ifndef SOLID_TEST_LEVELS_H
#define SOLID_TEST_LEVELS_H

#include "solid/solids.h"
#include "support/check.h"

// A level that owns its source.
typedef struct solid_level {
    clv_source *source;
    clv_level *level;
} solid_level;

static inline solid_level level_of(clv_source *source)
{
    solid_level made = {source, NULL};
    require_ok((made.level = clv_level_compile(
                    source, &(clv_compile_options){sizeof(clv_compile_options), .tree.threads = 1},
                    &error)) != NULL);
    return made;
}

static inline void close_level(solid_level closed)
{
    clv_level_destroy(closed.level);
    clv_source_destroy(closed.source);
}

static inline clv_source *torus_solid(uint32_t segments, uint32_t sides)
{
    return shape_solid((shape){SHAPE_TORUS, 1, 0.35, segments, sides}, transform_identity());
}

typedef struct rationed_heap {
    size_t requests, refused, live_blocks;
} rationed_heap;

static inline void *rationed_resize(void *context, void *block, size_t size)
{
    rationed_heap *heap = context;
    if (++heap->requests == heap->refused) {
        return NULL;
    }
    heap->live_blocks += block == NULL;
    return realloc(block, size);
}

static inline void rationed_release(void *context, void *block)
{
    ((rationed_heap *)context)->live_blocks--;
    free(block);
}

// Runs the job on a copy of the solid, refusing every `step`th of its requests in turn.
static inline void refuse_in_turn(const clv_source *solid, size_t step,
                                  bool (*run)(const clv_level *level, clv_error *error))
{
    rationed_heap heap = {0};
    clv_allocator allocator = {rationed_resize, rationed_release, &heap};
    clv_source *copy = source_create(&allocator);
    transform place = transform_identity();
    require_ok(clv_source_add_instance(copy, solid, &place, NULL, &error) &&
               clv_source_finish(copy, &error));
    solid_level own = level_of(copy);
    size_t before = heap.live_blocks, failures = 0;
    for (heap.refused = 1; failures == 0 || heap.requests + step >= heap.refused;
         heap.refused += step) {
        clv_error error = {0};
        heap.requests = 0;
        bool done = run(own.level, &error);
        require(done || error.code == CLV_ERROR_MEMORY, "%zu: %s", heap.refused, error.message);
        require(heap.live_blocks == before, "refusal %zu leaks", heap.refused);
        require(!done || heap.requests > 0, "the heap is not used");
        failures += !done;
    }
    assert_true(failures > 20);
    close_level(own);
}

#endif
