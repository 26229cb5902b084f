// The public calls that read a .clv file from memory.
#include "base/arguments.h"
#include "store/chunk.h"
#include "store/contents.h"

#include <cleave/store.h>

typedef struct loaded_level {
    clv_level level;
    const clv_allocator *heap;
    void *copy; // of the bytes, or NULL if they are borrowed
    compiled_file file;
    file_contents contents;
    chunk part;
} loaded_level;

static void destroy_loaded(clv_level *level)
{
    loaded_level *loaded = (loaded_level *)level;
    chunk_unload(&loaded->part);
    arena_free(&loaded->contents.memory);
    heap_free(loaded->heap, loaded->copy);
    heap_free(loaded->heap, loaded);
}

// Reads all but the chunks.
static loaded_level *open_bytes(const void *bytes, size_t size, const clv_load_options *given,
                                clv_load_options *options, clv_error *error)
{
    if (!GIVEN(bytes, error) || !SIZED_READ(clv_load_options, options, given, error) ||
        !check_allocator(options->heap, error) ||
        !REQUIRE(!options->borrows || (uintptr_t)bytes % SECTION_ALIGNMENT == 0, error,
                 "bytes that are borrowed must be aligned to %d", SECTION_ALIGNMENT)) {
        return NULL;
    }
    loaded_level *loaded = HEAP_NEW(options->heap, loaded_level, 1);
    if (!loaded) {
        (void)FAIL_MEMORY(error);
        return NULL;
    }
    loaded->heap = options->heap;
    loaded->copy = options->borrows ? NULL : heap_copy(options->heap, bytes, size);
    if (!(options->borrows || loaded->copy || FAIL_MEMORY(error)) ||
        !compiled_file_read(&loaded->file, options->borrows ? bytes : loaded->copy, size, error) ||
        !file_read_contents(&loaded->file, options->heap, &loaded->contents, error)) {
        destroy_loaded(&loaded->level);
        return NULL;
    }
    return loaded;
}

static bool load_chunk(loaded_level *loaded, uint32_t number, clv_error *error)
{
    const file_contents *contents = &loaded->contents;
    number = number == 0 && !contents->outline ? 1 : number;
    if (!REQUIRE(number > 0 && number <= contents->chunk_count, error,
                 "the options must name one of the file's chunks, from 1 to %zu",
                 contents->chunk_count)) {
        return false;
    }
    loaded->part = (chunk){contents->summaries[number - 1], &loaded->file, number,
                           .memory.heap = loaded->heap};
    return chunk_load(&loaded->part, NEED_STORED, error);
}

clv_level *clv_level_load(const void *bytes, size_t size, const clv_load_options *options,
                          clv_error *error)
{
    clv_load_options own;
    loaded_level *loaded = open_bytes(bytes, size, options, &own, error);
    if (!loaded) {
        return NULL;
    }
    if (!load_chunk(loaded, own.chunk, error)) {
        destroy_loaded(&loaded->level);
        return NULL;
    }
    loaded->level = loaded->part.level;
    loaded->level.destroy = destroy_loaded;
    return &loaded->level;
}

bool clv_file_visit_chunks(const void *bytes, size_t size, const clv_load_options *options,
                           clv_chunk_visitor visit, void *context, clv_error *error)
{
    clv_load_options own;
    loaded_level *loaded =
        GIVEN(visit, error) ? open_bytes(bytes, size, options, &own, error) : NULL;
    if (!loaded) {
        return false;
    }
    for (size_t i = 0; i < loaded->contents.placement_count; i++) {
        const placement *at = &loaded->contents.placements[i];
        visit(context, at->chunk + 1, &at->place,
              placed_box(&at->place, loaded->contents.summaries[at->chunk].reach));
    }
    destroy_loaded(&loaded->level);
    return true;
}
