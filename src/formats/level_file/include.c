// Files that a level includes. Each is read once, however often and however deep it is placed.
#include "base/input_limits.h"
#include "formats/clv/world.h"
#include "formats/common/files.h"
#include "formats/level_file/level.h"
#include "source/instance.h"

bool level_allow_expansion(const field *at, double corners)
{
    at->in->job->expanded_corners += corners;
    if (at->in->job->expanded_corners <= LIMIT_EXPANDED_CORNERS) {
        return true;
    }
    error_set(at->in->error, CLV_ERROR_LIMIT,
              "included files and shapes add more than the limit of %u corners",
              LIMIT_EXPANDED_CORNERS);
    return FIELD_BLAME(at);
}

static void name_warnings(clv_source *source, const char *name)
{
    for (size_t i = 0; i < source->warnings.all.count; i++) {
        warning *entry = &source->warnings.all.items[i];
        g_autofree char *named = g_strdup_printf("%s: %s", name, entry->message);
        const char *kept = arena_copy_text(&source->warnings.text, named);
        entry->message = kept ? kept : entry->message;
    }
}

// The job owns the result. `map` may be NULL.
static const clv_source *read_once(reader *in, const char *name, const char *map)
{
    read_job *job = in->job;
    g_autofree char *path = file_find(in, in->path, name);
    g_autofree char *real_path = path ? realpath(path, NULL) : NULL;
    g_autofree char *own_path = realpath(in->path, NULL);
    if (!real_path) {
        error_set(in->error, CLV_ERROR_FILE, "\"%s\" was not found", name);
        return NULL;
    }
    // The outermost file is entered here, as no other includes it.
    if (own_path && !g_hash_table_contains(job->included, own_path)) {
        g_hash_table_insert(job->included, g_steal_pointer(&own_path), NULL);
    }
    // No path goes on after a file's name, so this is no other file's key.
    g_autofree char *key = g_strjoin("/", real_path, map, NULL);
    void *known = NULL;
    if (g_hash_table_lookup_extended(job->included, key, NULL, &known)) {
        if (!known) {
            error_set(in->error, CLV_ERROR_FORMAT, "\"%s\" includes itself", name);
        }
        return known;
    }
    if (job->depth == LIMIT_INCLUDE_DEPTH) {
        error_set(in->error, CLV_ERROR_LIMIT, "files include one another more than %u deep",
                  LIMIT_INCLUDE_DEPTH);
        return NULL;
    }
    const char *outer_map = job->options.map;
    job->options.map = map ? map : outer_map;
    job->depth++;
    clv_source *source = read_in_job(job, path, in->error);
    job->depth--;
    job->options.map = outer_map;
    if (source) {
        name_warnings(source, name);
        g_hash_table_insert(job->included, g_steal_pointer(&key), source);
    }
    return source;
}

// A linedef makes about this many corners when it is compiled.
enum {
    CORNERS_OF_A_LINE = 24
};

// What one instance of the source costs, in corners. Everything that is copied counts, so that
// nothing escapes the limit.
static double size_when_placed(const clv_source *source)
{
    size_t size =
        MAX(source->mesh.corners.count, MAX(source->mesh.vertices.count, source->materials.count));
    size = MAX(size, source->entities.count + source->keys.count + source->parts.count +
                         source->instances.count);
    for (size_t i = 0; i < source->plans.count; i++) {
        const floor_plan *plan = &source->plans.items[i];
        size += CORNERS_OF_A_LINE * (plan->lines.count + plan->sectors.count) + plan->things.count;
    }
    return (double)size;
}

bool level_read_files(const field *objects)
{
    double corners = 0;
    for (size_t i = 0; i < json_array_size(objects->json); i++) {
        field item = field_item(objects, i), file = field_member(&item, "file");
        const char *name = json_string_value(file.json);
        if (!name || file_has_extension(name, COMPILED_EXTENSION)) {
            continue;
        }
        const clv_source *other =
            read_once(file.in, name, json_string_value(json_object_get(item.json, "map")));
        if (!other) {
            return FIELD_BLAME(&file);
        }
        corners += size_when_placed(other);
        if (file.in->job->expanded_corners + corners > LIMIT_EXPANDED_CORNERS) {
            return level_allow_expansion(&file, corners);
        }
    }
    return true;
}

static bool has_uvs(const clv_source *source)
{
    for (size_t i = 0; i < source->mesh.vertices.count; i++) {
        if (source->mesh.vertices.items[i].uv[0] != 0 ||
            source->mesh.vertices.items[i].uv[1] != 0) {
            return true;
        }
    }
    return false;
}

// Neighbours project along different axes, so each face gets vertices of its own.
static bool project_faces(reader *in, size_t first, double scale)
{
    clv_source *source = in->source;
    for (size_t i = first; i < source->mesh.polygons.count; i++) {
        const polygon *face = &source->mesh.polygons.items[i];
        size_t own = source->mesh.vertices.count;
        for (size_t k = 0; k < face->corner_count; k++) {
            vertex copy = *mesh_corner(&source->mesh, face, k);
            if (!mesh_add_vertices(&source->mesh, &copy, 1, in->error)) {
                return false;
            }
            source->mesh.corners.items[face->first_corner + k] = (uint32_t)(own + k);
        }
        project_texture(source->mesh.vertices.items + own, face->corner_count, scale);
    }
    return true;
}

// The path of a compiled level that can stand in a world as it is, or NULL.
static char *find_placeable(const level_object *object, const char *name)
{
    const reader *in = object->in;
    bool fits = in->job->options.place_compiled && in->job->depth == 0 && object->depth == 0 &&
                file_has_extension(name, COMPILED_EXTENSION) && !object->names_material &&
                !level_object_moves(object->whole) && world_can_place(&object->place);
    return fits ? file_find(in, in->path, name) : NULL;
}

static bool place_compiled(const level_object *object, const char *path)
{
    reader *in = object->in;
    const read_options *options = &in->job->options;
    in->has_placed =
        options->place_compiled(options->place_context, path, &object->place, in->error);
    return in->has_placed || FIELD_BLAME(&object->form);
}

bool level_add_file(const level_object *object)
{
    reader *in = object->in;
    const char *name = NULL, *map = NULL;
    if (!member_text(object->whole, "file", &name) || !member_text(object->whole, "map", &map)) {
        return false;
    }
    g_autofree char *compiled = find_placeable(object, name);
    if (compiled) {
        return place_compiled(object, compiled);
    }
    const clv_source *other = read_once(in, name, map);
    if (!other) {
        return FIELD_BLAME(&object->form);
    }
    if (map && !other->map_name) {
        field_warn(&object->form, WARNING_UNKNOWN_NAME,
                   "the file holds only one level, so \"map\" is left out");
    }
    if (other->terrains.count > 0 && object->names_material) {
        field at = field_member(object->whole, "material");
        field_warn(&at, WARNING_UNKNOWN_NAME,
                   "left out on the file's terrain, which keeps its tiles");
    }
    const char *own_name = json_string_value(json_object_get(object->whole->json, "name"));
    instancing how = {own_name ? own_name : name, placed_upright(object->place, other->up_axis),
                      object->names_material, object->material->index, object->material->collision};
    bool projects = object->names_material &&
                    in->source->materials.items[how.material].texture != NO_INDEX &&
                    !has_uvs(other);
    size_t first = in->source->mesh.polygons.count;
    return level_allow_expansion(&object->form, size_when_placed(other)) &&
           source_place(in->source, other, &how, in->error) &&
           (!projects || project_faces(in, first, object->material->scale));
}
