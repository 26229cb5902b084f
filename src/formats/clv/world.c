// A world's files, chunks and placements, and the streaming of its chunks.
#include "formats/clv/world.h"

#include "base/input_limits.h"
#include "store/save.h"

void held_unload(held_chunk *held)
{
    bool was_mapped = held->part.sections != NULL;
    chunk_unload(&held->part);
    if (was_mapped) {
        mapped_file_release(held->file, held->part.number, held->part.number + 1);
    }
}

static void free_chunk(void *held)
{
    chunk_unload(&((held_chunk *)held)->part);
    g_free(held);
}

static void free_contents(void *contents)
{
    arena_free(&((world_file *)contents)->stored.memory);
    g_free(contents);
}

world *world_create(size_t budget)
{
    world *whole = g_new(world, 1);
    *whole = (world){.files = g_ptr_array_new_with_free_func((GDestroyNotify)mapped_file_close),
                     .chunks = g_ptr_array_new_with_free_func(free_chunk),
                     .placements = g_array_new(FALSE, FALSE, sizeof(placed_chunk)),
                     .known = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, free_contents),

                     .budget = budget > 0 ? budget : DEFAULT_WORLD_BYTES};
    return whole;
}

void world_destroy(world *whole)
{
    if (!whole) {
        return;
    }
    g_ptr_array_unref(whole->chunks);
    g_hash_table_unref(whole->known);
    g_ptr_array_unref(whole->files);
    g_array_unref(whole->placements);
    box_partition_free(&whole->splits);
    g_free(whole->order);
    g_free(whole);
}

static void add_chunk(world *whole, chunk part, const mapped_file *file)
{
    held_chunk *held = g_new(held_chunk, 1);
    *held = (held_chunk){part, .file = file};
    g_ptr_array_add(whole->chunks, held);
}

const world_file *world_open_file(world *whole, const char *path, clv_error *error)
{
    g_autofree char *key = g_canonicalize_filename(path, NULL);
    world_file *contents = g_hash_table_lookup(whole->known, key);
    if (contents) {
        return contents;
    }
    mapped_file *file = mapped_file_open(path, error);
    if (!file) {
        return NULL;
    }
    g_ptr_array_add(whole->files, file);
    contents = g_new(world_file, 1);
    contents->first_chunk = whole->chunks->len;
    if (!file_read_contents(&file->stored, NULL, &contents->stored, error)) {
        free_contents(contents);
        return NULL;
    }
    for (uint32_t i = 0; i < contents->stored.chunk_count; i++) {
        add_chunk(whole, (chunk){contents->stored.summaries[i], &file->stored, .number = i + 1},
                  file);
    }
    g_hash_table_insert(whole->known, g_steal_pointer(&key), contents);
    // The system maps much more than the few bytes that were read.
    mapped_file_release(file, 0, NO_INDEX);
    return contents;
}

static void add_placement(world *whole, placement placed)
{
    placed_chunk added = {
        .placed = placed,
        .inverse = transform_inverse(&placed.place),
        .scale = vec3_length(placed.place.x),
        .box = placed_box(&placed.place, world_chunk(whole, placed.chunk)->summary.reach)};
    g_array_append_val(whole->placements, added);
}

bool world_place_file(world *whole, const world_file *file, transform place, clv_error *error)
{
    if (whole->placements->len + file->stored.placement_count > LIMIT_WORLD_PLACEMENTS) {
        return FAIL(error, CLV_ERROR_LIMIT, "more than %u compiled levels in one world",
                    LIMIT_WORLD_PLACEMENTS);
    }
    for (size_t i = 0; i < file->stored.placement_count; i++) {
        add_placement(whole, (placement){transform_compose(place, file->stored.placements[i].place),
                                         file->first_chunk + file->stored.placements[i].chunk});
    }
    return true;
}

void world_place_level(world *whole, clv_source *source, clv_level compiled)
{
    add_chunk(whole,
              (chunk){.summary = summarise_level(&compiled), .source = source, .level = compiled},
              NULL);
    add_placement(whole, (placement){transform_identity(), whole->chunks->len - 1});
}

void world_begin_round(world *whole)
{
    whole->round++;
}

void world_want(world *whole, uint32_t chunk_index)
{
    world_held(whole, chunk_index)->last_round = whole->round;
}

// The order of eviction: least recently used by round, and within a round the most recently loaded.
// Rounds visit their chunks in much the same order, so when one needs more than the budget, plain
// LRU would evict every chunk just before its next use.
static bool is_evicted_before(const held_chunk *a, const held_chunk *b)
{
    return a->last_round != b->last_round ? a->last_round < b->last_round
                                          : a->loaded_at > b->loaded_at;
}

void world_trim(world *whole, uint32_t kept_chunk)
{
    for (;;) {
        size_t bytes = 0;
        uint32_t first = NO_INDEX;
        for (uint32_t i = 0; i < whole->chunks->len; i++) {
            const held_chunk *held = world_held(whole, i);
            bytes += held_bytes(held);
            if (held->part.sections && i != kept_chunk &&
                (first == NO_INDEX || is_evicted_before(held, world_held(whole, first)))) {
                first = i;
            }
        }
        if (bytes <= whole->budget || first == NO_INDEX) {
            return;
        }
        if (whole->on_unload) {
            whole->on_unload(whole->client, first);
        }
        held_unload(world_held(whole, first));
    }
}

chunk *world_load(world *whole, uint32_t chunk_index, unsigned needs, clv_error *error)
{
    held_chunk *held = world_held(whole, chunk_index);
    size_t before = held_bytes(held);
    world_want(whole, chunk_index);
    if (!chunk_load(&held->part, needs, error)) {
        if (held->file) {
            error_prefix(error, "%s: ", held->file->path);
        }
        return NULL;
    }
    if (held_bytes(held) > before) {
        held->loaded_at = ++whole->loads;
        world_trim(whole, chunk_index);
    }
    return &held->part;
}

static const clv_level *load_for_saving(void *whole, size_t index, clv_error *error)
{
    const chunk *part = world_load(whole, (uint32_t)index, NEED_STORED, error);
    return part ? &part->level : NULL;
}

bool world_save(world *whole, const clv_level *outline, clv_writer write, void *context,
                clv_error *error)
{
    g_autofree chunk_summary *summaries = g_new(chunk_summary, whole->chunks->len);
    g_autofree placement *placements = g_new(placement, whole->placements->len);
    for (uint32_t i = 0; i < whole->chunks->len; i++) {
        summaries[i] = world_chunk(whole, i)->summary;
    }
    for (uint32_t i = 0; i < whole->placements->len; i++) {
        placements[i] = world_placement(whole, i)->placed;
    }
    saved_file saved = {summaries, whole->chunks->len, placements, whole->placements->len,
                        outline,   load_for_saving,    whole};
    return compiled_save(&saved, NULL, write, context, error);
}
