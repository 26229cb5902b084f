// Opening a path: a file of any format as a source, a .clv by mapping it, or many of them as a
// world.
#include "document/document.h"

#include "formats/clv/world.h"
#include "formats/common/files.h"

// Gives the document a level with the world's bounds and no polygons, and takes the world.
static bool outline_world(document *opened, world *whole, const clv_source *source,
                          clv_error *error)
{
    opened->world = whole;
    clv_source *outline = opened->source = source_create(NULL);
    if (!outline) {
        return FAIL_MEMORY(error);
    }
    for (size_t i = 0; i < source->warnings.all.count; i++) {
        source_warn(outline, source->warnings.all.items[i].code, "%s",
                    source->warnings.all.items[i].message);
    }
    outline->format = "world";
    outline->start = source->start;
    outline->up_axis = source->up_axis;
    outline->bounds = whole->bounds;
    outline->tolerance = tolerance_for_bounds(whole->bounds);
    return document_need_tree(opened, NULL, error);
}

static bool open_compiled(document *opened, clv_error *error)
{
    world *whole = opened->mapped = world_create(opened->reading.memory_budget);
    const world_file *file =
        file_check(opened->path, error) ? world_open_file(whole, opened->path, error) : NULL;
    if (!file ||
        (file->stored.outline && !(world_place_file(whole, file, transform_identity(), error) &&
                                   world_arrange(whole, error)))) {
        error_prefix(error, "%s: ", opened->path);
        return false;
    }
    if (file->stored.outline) {
        return outline_world(opened, g_steal_pointer(&opened->mapped), file->stored.outline, error);
    }
    const chunk *part = world_load(whole, 0, NEED_TREE, error);
    opened->level = part ? part->level : opened->level;
    return part != NULL;
}

static bool place_file(void *context, const char *path, const transform *place, clv_error *error)
{
    const world_file *file = file_check(path, error) ? world_open_file(context, path, error) : NULL;
    if (!file) {
        error_prefix(error, "%s: ", path);
    }
    return file &&
           world_place_file(context, file, placed_upright(*place, file->stored.up_axis), error);
}

// The level file's other objects are one more placement in its world.
static bool place_own_objects(document *own, world *whole, clv_error *error)
{
    if (!document_need_tree(own, NULL, error) || !document_need_cells(own, NULL, error)) {
        return false;
    }
    world_place_level(whole, own->source, own->level);
    *own = (document){.path = own->path, .reading = own->reading};
    return true;
}

// Merges a world's levels into one source. Levels that overlap need one tree, and so do levels that
// the file's lights may reach.
static bool read_as_one(document *opened, const char *reason, clv_error *error)
{
    bool done = document_read_whole(opened, error);
    if (!done && error->code == CLV_ERROR_LIMIT) {
        clv_error cause = *error;
        error_set(error, cause.code, "%s; its compiled levels are merged because %s", cause.message,
                  reason);
    }
    return done;
}

// Streams the placed levels as a world if it can, and otherwise merges them. It takes `whole`
// either way.
static bool finish_world(document *opened, world *whole, clv_error *error)
{
    const clv_source *own = opened->source;
    clv_error cause = {.code = CLV_ERROR_INVALID, .message = "it has lights"};
    bool is_bare = box_is_empty(own->bounds);
    if (own->lights.count == 0 && (is_bare || place_own_objects(opened, whole, &cause)) &&
        world_arrange(whole, &cause)) {
        clv_source *spent = opened->source;
        bool done = outline_world(opened, whole, own, error);
        source_destroy(spent);
        return done;
    }
    world_destroy(whole);
    if (cause.code == CLV_ERROR_INVALID) {
        return read_as_one(opened, cause.message, error);
    }
    return FAIL(error, cause.code, "%s: %s", opened->path, cause.message);
}

static bool open_any(document *opened, clv_error *error)
{
    if (file_has_extension(opened->path, COMPILED_EXTENSION)) {
        return open_compiled(opened, error);
    }
    world *whole = world_create(opened->reading.memory_budget);
    read_options options = opened->reading;
    options.place_compiled = place_file;
    options.place_context = whole;
    opened->source = read_source(opened->path, &options, error);
    if (opened->source && whole->placements->len > 0) {
        return finish_world(opened, whole, error);
    }
    world_destroy(whole);
    return opened->source != NULL;
}

bool document_open(document *opened, const char *path, const read_options *options,
                   clv_error *error)
{
    int64_t start = g_get_monotonic_time();
    *opened = (document){.path = path, .reading = options ? *options : (read_options){0}};
    bool done =
        opened->reading.part_rules ? document_read_whole(opened, error) : open_any(opened, error);
    opened->read_seconds = (double)(g_get_monotonic_time() - start) / G_USEC_PER_SEC;
    return done;
}
