#include "level/stored.h"

#include "compiled/world.h"
#include "read/files.h"

static bool load(level *opened, unsigned needs, clv_error *error)
{
    const chunk *part = world_load(opened->mapped, 0, needs, error);
    if (part) {
        opened->scene = part->scene;
        opened->tree = part->tree;
        opened->cells = part->cells;
    }
    return part != NULL;
}

bool stored_need_cells(level *opened, clv_error *error)
{
    return load(opened, NEED_CELLS, error);
}

// Gives the level a scene with the world's bounds and no polygons, and takes the world.
static bool outline_world(level *opened, world *whole, const clv_scene *source, clv_error *error)
{
    opened->world = whole;
    clv_scene *outline = opened->scene = clv_scene_create();
    if (!outline) {
        return FAIL_MEMORY(error);
    }
    for (size_t i = 0; i < source->warnings.count; i++) {
        scene_warn(outline, source->warnings.items[i].code, "%s",
                   source->warnings.items[i].message);
    }
    outline->format = "world";
    outline->start = source->start;
    outline->bounds = whole->bounds;
    outline->tolerance = tolerance_for_bounds(whole->bounds);
    outline->finished = true;
    return level_compile(opened, NULL, error);
}

static bool open_compiled(level *opened, clv_error *error)
{
    world *whole = opened->mapped = world_create(opened->reading.memory_budget);
    const world_file *file =
        file_check(opened->path, error) ? world_open_file(whole, opened->path, error) : NULL;
    if (!file || (file->outline && !(world_place_file(whole, file, transform_identity(), error) &&
                                     world_arrange(whole, error)))) {
        error_prefix(error, "%s: ", opened->path);
        return false;
    }
    return file->outline
               ? outline_world(opened, g_steal_pointer(&opened->mapped), file->outline, error)
               : load(opened, NEED_TREE, error);
}

static bool place_file(void *context, const char *path, const transform *place, clv_error *error)
{
    const world_file *file = file_check(path, error) ? world_open_file(context, path, error) : NULL;
    if (!file) {
        error_prefix(error, "%s: ", path);
    }
    return file && world_place_file(context, file, *place, error);
}

// The level file's other objects are one more piece of its world.
static bool place_own_objects(level *own, world *whole, clv_error *error)
{
    if (!level_carve(own, NULL, error) || !level_compile(own, NULL, error) ||
        !level_need_cells(own, NULL, error)) {
        return false;
    }
    world_place_level(whole, own->scene, own->tree, own->cells);
    *own = (level){.path = own->path, .reading = own->reading};
    return true;
}

// Levels that overlap, and lights that may fall on them, need one tree for all.
static bool read_as_one(level *opened, const char *reason, clv_error *error)
{
    bool done = level_read_whole(opened, error);
    if (!done && error->code == CLV_ERROR_LIMIT) {
        clv_error cause = *error;
        error_set(error, cause.code, "%s; its compiled levels are merged because %s", cause.message,
                  reason);
    }
    return done;
}

static bool finish_world(level *opened, world *whole, clv_error *error)
{
    const clv_scene *own = opened->scene;
    clv_error cause = {.code = CLV_ERROR_INVALID, .message = "it has lights"};
    bool is_bare = box_is_empty(own->bounds);
    if (own->lights.count == 0 && (is_bare || place_own_objects(opened, whole, &cause)) &&
        world_arrange(whole, &cause)) {
        clv_scene *spent = opened->scene;
        bool done = outline_world(opened, whole, own, error);
        clv_scene_destroy(spent);
        return done;
    }
    world_destroy(whole);
    if (cause.code == CLV_ERROR_INVALID) {
        return read_as_one(opened, cause.message, error);
    }
    return FAIL(error, cause.code, "%s: %s", opened->path, cause.message);
}

bool stored_read(level *opened, clv_error *error)
{
    if (file_has_extension(opened->path, COMPILED_EXTENSION)) {
        return open_compiled(opened, error);
    }
    world *whole = world_create(opened->reading.memory_budget);
    read_options options = opened->reading;
    options.place_compiled = place_file;
    options.place_context = whole;
    opened->scene = read_scene(opened->path, &options, error);
    if (opened->scene && whole->pieces->len > 0) {
        return finish_world(opened, whole, error);
    }
    world_destroy(whole);
    return opened->scene != NULL;
}
