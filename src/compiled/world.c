// What a world holds, and which of it is in memory.
#include "compiled/world.h"

#include "base/input_limits.h"

static void close_file(void *file)
{
    compiled_file_close(file);
}

static void free_chunk(void *held)
{
    chunk_unload(&((held_chunk *)held)->part);
    g_free(held);
}

static void free_contents(void *contents)
{
    arena_free(&((world_file *)contents)->memory);
    g_free(contents);
}

world *world_create(size_t budget)
{
    world *whole = g_new(world, 1);
    *whole = (world){.files = g_ptr_array_new_with_free_func(close_file),
                     .chunks = g_ptr_array_new_with_free_func(free_chunk),
                     .pieces = g_array_new(FALSE, FALSE, sizeof(placed_chunk)),
                     .known = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, free_contents),
                     .splits = g_array_new(FALSE, FALSE, sizeof(world_split)),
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
    g_array_unref(whole->pieces);
    g_array_unref(whole->splits);
    g_free(whole->order);
    g_free(whole);
}

static void add_chunk(world *whole, chunk part)
{
    held_chunk *held = g_new0(held_chunk, 1);
    held->part = part;
    g_ptr_array_add(whole->chunks, held);
}

static bool read_placements(world_file *contents, section_group *group, clv_error *error)
{
    contents->outline = group_read_scene(group, error);
    if (!contents->outline || !group_read(group, SECTION_PLACEMENTS, error)) {
        return false;
    }
    contents->placements = group->items[SECTION_PLACEMENTS];
    contents->placement_count = group->counts[SECTION_PLACEMENTS];
    for (size_t i = 0; i < contents->placement_count; i++) {
        if (!world_can_place(&contents->placements[i].place)) {
            return DAMAGED(error, "placement %zu is not valid", i);
        }
    }
    return true;
}

static bool read_contents(world *whole, world_file *contents, const compiled_file *file,
                          clv_error *error)
{
    static const placement as_it_is = {.place = {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}, {0, 0, 0}}};
    *contents = (world_file){.placements = &as_it_is,
                             .placement_count = 1,
                             .first_chunk = whole->chunks->len,
                             .up_axis = 2};
    section_group group;
    if (!group_open(&group, file, 0, 0, &contents->memory, error)) {
        return false;
    }
    bool is_world = group.counts[SECTION_PLACEMENTS] > 0;
    if (is_world ? !group_read(&group, SECTION_CHUNKS, error) ||
                       !read_placements(contents, &group, error)
                 : !group_read_one(&group, SECTION_CHUNKS, error)) {
        return false;
    }
    const chunk_summary *summaries = group.items[SECTION_CHUNKS];
    for (uint32_t i = 0; i < group.counts[SECTION_CHUNKS]; i++) {
        add_chunk(whole, (chunk){.summary = summaries[i], .file = file, .number = i + 1});
    }
    contents->up_axis = is_world ? 2 : summaries[0].up_axis;
    return true;
}

const world_file *world_open_file(world *whole, const char *path, clv_error *error)
{
    g_autofree char *key = g_canonicalize_filename(path, NULL);
    world_file *contents = g_hash_table_lookup(whole->known, key);
    if (contents) {
        return contents;
    }
    compiled_file *file = compiled_file_open(path, error);
    if (!file) {
        return NULL;
    }
    g_ptr_array_add(whole->files, file);
    contents = g_new(world_file, 1);
    if (!read_contents(whole, contents, file, error)) {
        free_contents(contents);
        return NULL;
    }
    g_hash_table_insert(whole->known, g_steal_pointer(&key), contents);
    // The system maps much more than the few bytes that were read.
    compiled_file_release(file, 0, NO_INDEX);
    return contents;
}

bool world_can_place(const transform *place)
{
    double scale = vec3_length(place->x);
    const clv_vec3 axes[] = {place->x, place->y, place->z};
    bool fits = scale >= 1 / LIMIT_COORDINATE && transform_determinant(place) > 0;
    for (size_t i = 0; i < COUNT_OF(axes); i++) {
        fits &=
            vec3_equal(vec3_abs(axes[i]), vec3_scale(vec3_axis(vec3_main_axis(axes[i])), scale));
    }
    return fits;
}

static void add_piece(world *whole, placement placed)
{
    placed_chunk added = {
        .placed = placed,
        .inverse = transform_inverse(&placed.place),
        .scale = vec3_length(placed.place.x),
        .box = placed_box(&placed.place, world_chunk(whole, placed.chunk)->summary.reach)};
    g_array_append_val(whole->pieces, added);
}

bool world_place_file(world *whole, const world_file *file, transform place, clv_error *error)
{
    if (whole->pieces->len + file->placement_count > LIMIT_WORLD_PIECES) {
        return FAIL(error, CLV_ERROR_LIMIT, "more than %u compiled levels in one world",
                    LIMIT_WORLD_PIECES);
    }
    place = placed_upright(place, file->up_axis);
    for (size_t i = 0; i < file->placement_count; i++) {
        add_piece(whole, (placement){transform_compose(place, file->placements[i].place),
                                     file->first_chunk + file->placements[i].chunk});
    }
    return true;
}

void world_place_level(world *whole, clv_scene *scene, clv_tree *tree, clv_cells *cells)
{
    add_chunk(whole, (chunk){.summary = summarise_level(scene, cells),
                             .scene = scene,
                             .tree = tree,
                             .cells = cells});
    add_piece(whole, (placement){transform_identity(), whole->chunks->len - 1});
}

void world_begin_round(world *whole)
{
    whole->round++;
}

void world_want(world *whole, uint32_t chunk_index)
{
    world_held(whole, chunk_index)->last_round = whole->round;
}

// A round that needs more than the budget goes through its chunks in much the same order each time.
// Unloading the newest of them lets the others stay.
static bool goes_before(const held_chunk *a, const held_chunk *b)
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
                (first == NO_INDEX || goes_before(held, world_held(whole, first)))) {
                first = i;
            }
        }
        if (bytes <= whole->budget || first == NO_INDEX) {
            return;
        }
        if (whole->on_unload) {
            whole->on_unload(whole->borrower, first);
        }
        chunk_unload(world_chunk(whole, first));
    }
}

chunk *world_load(world *whole, uint32_t chunk_index, unsigned needs, clv_error *error)
{
    held_chunk *held = world_held(whole, chunk_index);
    size_t before = held_bytes(held);
    world_want(whole, chunk_index);
    if (!chunk_load(&held->part, needs, error)) {
        if (held->part.file) {
            error_prefix(error, "%s: ", held->part.file->path);
        }
        return NULL;
    }
    if (held_bytes(held) > before) {
        held->loaded_at = ++whole->loads;
        world_trim(whole, chunk_index);
    }
    return &held->part;
}
