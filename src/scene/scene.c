#include "scene/scene.h"

#include "base/input_limits.h"

#include <stdarg.h>
#include <stdio.h>

clv_scene *clv_scene_create(void)
{
    return clv_scene_create_with(NULL);
}

clv_scene *clv_scene_create_with(const clv_allocator *heap)
{
    clv_scene *scene = HEAP_NEW(heap, clv_scene, 1);
    if (!scene) {
        return NULL;
    }
    *scene = (clv_scene){.heap = heap,
                         .format = "",
                         .up_axis = 2,
                         .vertices.heap = heap,
                         .corners.heap = heap,
                         .polygons.heap = heap,
                         .materials.heap = heap,
                         .images.heap = heap,
                         .frames.heap = heap,
                         .movers.heap = heap,
                         .lights.heap = heap,
                         .lit_patches.heap = heap,
                         .sprites.heap = heap,
                         .sprite_views.heap = heap,
                         .brushwork = {.brushes.heap = heap,
                                       .sides.heap = heap,
                                       .points.heap = heap,
                                       .occupants.heap = heap,
                                       .link_of_face.heap = heap,
                                       .links.heap = heap,
                                       .owners.heap = heap},
                         .machinery = {.machines.heap = heap, .triggers.heap = heap},
                         .warnings.heap = heap,
                         .missing_textures.heap = heap,
                         .text.heap = heap,
                         .faces.heap = heap,
                         .bounds = box_empty()};
    material grey = material_plain();
    grey.color[0] = grey.color[1] = grey.color[2] = 0.8F;
    grey.two_sided = true;
    if (!scene_add_material(scene, grey, NULL)) {
        clv_scene_destroy(scene);
        return NULL;
    }
    return scene;
}

void clv_scene_destroy(clv_scene *scene)
{
    if (!scene) {
        return;
    }
    for (size_t i = 0; i < scene->images.count; i++) {
        heap_free(scene->heap, scene->images.items[i].pixels);
    }
    ARRAY_FREE(scene->vertices);
    ARRAY_FREE(scene->corners);
    ARRAY_FREE(scene->polygons);
    ARRAY_FREE(scene->faces);
    ARRAY_FREE(scene->materials);
    ARRAY_FREE(scene->images);
    for (size_t i = 0; i < scene->movers.count; i++) {
        mover_free(scene->heap, &scene->movers.items[i]);
    }
    ARRAY_FREE(scene->movers);
    ARRAY_FREE(scene->lights);
    ARRAY_FREE(scene->lit_patches);
    ARRAY_FREE(scene->frames);
    ARRAY_FREE(scene->sprites);
    ARRAY_FREE(scene->sprite_views);
    ARRAY_FREE(scene->machinery.machines);
    ARRAY_FREE(scene->machinery.triggers);
    brush_set_free(&scene->brushwork);
    plan_destroy(scene->heap, scene->plan);
    terrain_destroy(scene->ground);
    ARRAY_FREE(scene->warnings);
    ARRAY_FREE(scene->missing_textures);
    arena_free(&scene->text);
    heap_free(scene->heap, scene);
}

size_t clv_scene_polygon_count(const clv_scene *scene)
{
    return scene->polygons.count;
}

uint32_t clv_scene_face_of(const clv_scene *scene, uint32_t polygon_index)
{
    return polygon_index < scene->faces.count ? scene->faces.items[polygon_index] : NO_INDEX;
}

clv_box clv_scene_bounds(const clv_scene *scene)
{
    return scene->bounds;
}

bool scene_polygon_points(const clv_scene *scene, size_t polygon_index, point_array *points)
{
    const polygon *face = &scene->polygons.items[polygon_index];
    if (!ARRAY_RESIZE(*points, face->corner_count)) {
        return false;
    }
    for (size_t k = 0; k < face->corner_count; k++) {
        points->items[k] = scene_corner(scene, face, k)->position;
    }
    return true;
}

static bool has_room(const clv_scene *scene, size_t held, size_t added, clv_error *error)
{
    if (scene->finished) {
        return FAIL(error, CLV_ERROR_ARGUMENT, "a finished scene cannot be changed");
    }
    return held + added <= LIMIT_SCENE_CORNERS ||
           FAIL(error, CLV_ERROR_LIMIT, "more than %u corners in one scene", LIMIT_SCENE_CORNERS);
}

bool scene_add_vertices(clv_scene *scene, const vertex *vertices, size_t count, clv_error *error)
{
    return has_room(scene, scene->vertices.count, count, error) &&
           (ARRAY_APPEND(scene->vertices, vertices, count) || FAIL_MEMORY(error));
}

// Adds the polygon, and returns where its vertex indices are to be written.
static uint32_t *open_face(clv_scene *scene, polygon face, size_t count, clv_error *error)
{
    if (count < 3 || count > LIMIT_FACE_CORNERS) {
        error_set(error, count < 3 ? CLV_ERROR_FORMAT : CLV_ERROR_LIMIT,
                  "a face has %zu corners, and needs from 3 to %u", count, LIMIT_FACE_CORNERS);
        return NULL;
    }
    if (!has_room(scene, scene->corners.count, count, error)) {
        return NULL;
    }
    face.first_corner = (uint32_t)scene->corners.count;
    face.corner_count = (uint32_t)count;
    if (!ARRAY_RESERVE(scene->corners, face.first_corner + count) ||
        !ARRAY_PUSH(scene->polygons, face)) {
        (void)FAIL_MEMORY(error);
        return NULL;
    }
    scene->corners.count += count;
    return scene->corners.items + face.first_corner;
}

bool scene_add_indexed_face(clv_scene *scene, polygon face, const uint32_t *corners,
                            clv_error *error)
{
    uint32_t *indices = open_face(scene, face, face.corner_count, error);
    return indices && memcpy(indices, corners, face.corner_count * sizeof *corners);
}

// Adds the polygon, and returns where its new vertices are to be written.
static vertex *open_own_face(clv_scene *scene, polygon face, size_t count, clv_error *error)
{
    size_t first = scene->vertices.count;
    if (!has_room(scene, first, count, error) ||
        !(ARRAY_RESERVE(scene->vertices, first + count) || FAIL_MEMORY(error))) {
        return NULL;
    }
    uint32_t *indices = open_face(scene, face, count, error);
    if (!indices) {
        return NULL;
    }
    for (size_t i = 0; i < count; i++) {
        indices[i] = (uint32_t)scene->vertices.count++;
    }
    return scene->vertices.items + first;
}

bool scene_add_face(clv_scene *scene, polygon face, const vertex *corners, clv_error *error)
{
    vertex *vertices = open_own_face(scene, face, face.corner_count, error);
    return vertices && memcpy(vertices, corners, face.corner_count * sizeof *corners);
}

bool clv_scene_add_face(clv_scene *scene, const clv_vec3 *corners, size_t count, clv_error *error)
{
    vertex *vertices = open_own_face(scene, (polygon){.material = DEFAULT_MATERIAL}, count, error);
    for (size_t i = 0; vertices && i < count; i++) {
        vertices[i] = vertex_at(corners[i]);
    }
    return vertices != NULL;
}

bool scene_add_material(clv_scene *scene, material look, clv_error *error)
{
    look.name = arena_copy_text(&scene->text, look.name);
    return (look.name && ARRAY_PUSH(scene->materials, look)) || FAIL_MEMORY(error);
}

bool scene_add_image(clv_scene *scene, image picture, clv_error *error)
{
    scene->image_pixels += (size_t)picture.width * (size_t)picture.height;
    if (scene->image_pixels > LIMIT_SCENE_PIXELS) {
        heap_free(scene->heap, picture.pixels);
        return FAIL(error, CLV_ERROR_LIMIT,
                    "the textures together pass the limit of %u million pixels; make them smaller",
                    LIMIT_SCENE_PIXELS / 1000000);
    }
    picture.name = arena_copy_text(&scene->text, picture.name);
    if (!picture.name || !ARRAY_PUSH(scene->images, picture)) {
        heap_free(scene->heap, picture.pixels);
        return FAIL_MEMORY(error);
    }
    return true;
}

bool scene_add_frames(clv_scene *scene, material *look, const uint32_t *images, size_t count,
                      clv_error *error)
{
    look->texture = count > 0 ? images[0] : look->texture;
    look->first_frame = (uint32_t)scene->frames.count;
    look->frame_count = (uint32_t)count;
    return ARRAY_APPEND(scene->frames, images, count) || FAIL_MEMORY(error);
}

bool scene_add_sprite_views(clv_scene *scene, const sprite_view *views, size_t count,
                            clv_error *error)
{
    return ARRAY_APPEND(scene->sprite_views, views, count) || FAIL_MEMORY(error);
}

bool scene_add_sprite(clv_scene *scene, sprite added, clv_error *error)
{
    return ARRAY_PUSH(scene->sprites, added) || FAIL_MEMORY(error);
}

__attribute__((format(printf, 3, 0))) static void add_warning(clv_scene *scene, warning added,
                                                              const char *format, va_list arguments)
{
    if (scene->warnings.count > LIMIT_WARNINGS) {
        return;
    }
    char message[sizeof(clv_error){0}.message];
    vsnprintf(message, sizeof message, format, arguments);
    for (size_t i = 0; i < scene->warnings.count; i++) {
        if (strcmp(scene->warnings.items[i].message, message) == 0) {
            return;
        }
    }
    added.message = arena_copy_text(&scene->text, message);
    if (scene->warnings.count == LIMIT_WARNINGS) {
        added = (warning){.code = WARNING_TOO_MANY, .message = "further warnings are left out"};
    }
    (void)(added.message && ARRAY_PUSH(scene->warnings, added));
}

void scene_warn(clv_scene *scene, warning_code code, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    add_warning(scene, (warning){.code = code}, format, arguments);
    va_end(arguments);
}

void scene_warn_of_fault(clv_scene *scene, uint32_t line, clv_vec3 position, const char *format,
                         ...)
{
    va_list arguments;
    va_start(arguments, format);
    add_warning(
        scene,
        (warning){
            .code = WARNING_BAD_GEOMETRY, .is_fault = true, .line = line, .position = position},
        format, arguments);
    va_end(arguments);
}

bool scene_note_missing_texture(clv_scene *scene, const char *name, clv_error *error)
{
    if (scene->missing_textures.count == LIMIT_MISSING_TEXTURES) {
        return true;
    }
    for (size_t i = 0; i < scene->missing_textures.count; i++) {
        if (strcmp(scene->missing_textures.items[i], name) == 0) {
            return true;
        }
    }
    const char *copy = arena_copy_text(&scene->text, name);
    return (copy && ARRAY_PUSH(scene->missing_textures, copy)) || FAIL_MEMORY(error);
}
