// Files that a level includes. Each is read once, however often and however deep it is placed.
#include "base/input_limits.h"
#include "compiled/world.h"
#include "read/files.h"
#include "read/level/level.h"

bool level_allow_expansion(const field *at, double corners)
{
    at->in->job->expanded_corners += corners;
    if (at->in->job->expanded_corners <= LIMIT_EXPANDED_CORNERS) {
        return true;
    }
    error_set(at->in->error, CLV_ERROR_LIMIT,
              "included files and shapes add more than the limit of %u corners",
              LIMIT_EXPANDED_CORNERS);
    field_add_place(at);
    return false;
}

static void name_warnings(clv_scene *scene, const char *name)
{
    for (size_t i = 0; i < scene->warnings.count; i++) {
        warning *entry = &scene->warnings.items[i];
        g_autofree char *named = g_strdup_printf("%s: %s", name, entry->message);
        const char *kept = arena_copy_text(&scene->text, named);
        entry->message = kept ? kept : entry->message;
    }
}

// The job owns the result.
static const clv_scene *read_once(reader *in, const char *name)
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
    void *known = NULL;
    if (g_hash_table_lookup_extended(job->included, real_path, NULL, &known)) {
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
    job->depth++;
    clv_scene *scene = read_in_job(job, path, in->error);
    job->depth--;
    if (scene) {
        name_warnings(scene, name);
        g_hash_table_insert(job->included, g_steal_pointer(&real_path), scene);
    }
    return scene;
}

// Spare vertices and materials are copied too, and must not escape the limit.
static double size_when_placed(const clv_scene *scene)
{
    return (double)MAX(scene->corners.count, MAX(scene->vertices.count, scene->materials.count));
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
        const clv_scene *other = read_once(file.in, name);
        if (!other) {
            field_add_place(&file);
            return false;
        }
        corners += size_when_placed(other);
        if (file.in->job->expanded_corners + corners > LIMIT_EXPANDED_CORNERS) {
            return level_allow_expansion(&file, corners);
        }
    }
    return true;
}

static bool has_uvs(const clv_scene *scene)
{
    for (size_t i = 0; i < scene->vertices.count; i++) {
        if (scene->vertices.items[i].uv[0] != 0 || scene->vertices.items[i].uv[1] != 0) {
            return true;
        }
    }
    return false;
}

// Neighbours project along different axes, so each face gets vertices of its own.
static bool project_faces(reader *in, size_t first, double scale)
{
    clv_scene *scene = in->scene;
    for (size_t i = first; i < scene->polygons.count; i++) {
        const polygon *face = &scene->polygons.items[i];
        size_t own = scene->vertices.count;
        for (size_t k = 0; k < face->corner_count; k++) {
            vertex copy = *scene_corner(scene, face, k);
            if (!scene_add_vertices(scene, &copy, 1, in->error)) {
                return false;
            }
            scene->corners.items[face->first_corner + k] = (uint32_t)(own + k);
        }
        project_texture(scene->vertices.items + own, face->corner_count, scale);
    }
    return true;
}

// The path of a compiled level that can stand in a world as it is, or NULL.
static char *find_placeable(const level_object *object, const char *name)
{
    const reader *in = object->in;
    bool fits = in->job->options.place_compiled && in->job->depth == 0 &&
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
    if (!in->has_placed) {
        field_add_place(&object->form);
    }
    return in->has_placed;
}

bool level_add_file(const level_object *object)
{
    reader *in = object->in;
    const char *name = NULL;
    if (!member_text(object->whole, "file", &name)) {
        return false;
    }
    g_autofree char *compiled = find_placeable(object, name);
    if (compiled) {
        return place_compiled(object, compiled);
    }
    const clv_scene *other = read_once(in, name);
    if (!other) {
        field_add_place(&object->form);
        return false;
    }
    transform place = placed_upright(object->place, other->up_axis);
    uint32_t material_index = object->names_material ? object->look->index : NO_INDEX;
    bool projects = object->names_material &&
                    in->scene->materials.items[material_index].texture != NO_INDEX &&
                    !has_uvs(other);
    size_t first = in->scene->polygons.count;
    return level_allow_expansion(&object->form, size_when_placed(other)) &&
           scene_merge(in->scene, other, &place, material_index, in->error) &&
           (!projects || project_faces(in, first, object->look->scale));
}
