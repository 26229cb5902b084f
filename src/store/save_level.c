// The public call that saves a level, whole or in chunks.
#include "base/arguments.h"
#include "compile/chunks/chunks.h"
#include "compile/compile.h"
#include "store/chunk.h"
#include "store/save.h"

static const clv_level *level_at(void *levels, size_t index, clv_error *error)
{
    (void)error;
    return (const clv_level *)levels + index;
}

static bool save_chunks(const level_chunks *chunks, const clv_allocator *heap, clv_writer write,
                        void *context, clv_error *error)
{
    size_t count = chunks->levels.count;
    chunk_summary *summaries = HEAP_NEW(heap, chunk_summary, count);
    placement *placements = HEAP_NEW(heap, placement, count);
    bool done = (summaries && placements) || FAIL_MEMORY(error);
    for (uint32_t i = 0; done && i < count; i++) {
        summaries[i] = summarise_level(&chunks->levels.items[i]);
        placements[i] = (placement){transform_identity(), i};
    }
    saved_file saved = {summaries,        count,    placements,          count,
                        &chunks->outline, level_at, chunks->levels.items};
    done = done && compiled_save(&saved, heap, write, context, error);
    heap_free(heap, summaries);
    heap_free(heap, placements);
    return done;
}

bool clv_level_save(const clv_level *level, const clv_save_options *options, clv_writer write,
                    void *context, clv_error *error)
{
    clv_save_options own;
    if (!level_check_cells(level, error) || !GIVEN(write, error) ||
        !SIZED_READ(clv_save_options, &own, options, error) ||
        !check_length(own.chunk_size, "the chunk size", error) ||
        !compile_check_options(&own.tree, error)) {
        return false;
    }
    const clv_allocator *heap = level->scene->heap;
    if (own.chunk_size == 0 || box_is_empty(level->scene->bounds)) {
        chunk_summary summary = summarise_level(level);
        saved_file saved = {&summary, 1, .chunk_at = level_at, .context = (clv_level *)level};
        return compiled_save(&saved, heap, write, context, error);
    }
    level_chunks chunks;
    bool done = level_divide(&chunks, level, own.chunk_size, &own.tree, error) &&
                save_chunks(&chunks, heap, write, context, error);
    level_chunks_free(&chunks);
    return done;
}
