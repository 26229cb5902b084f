// Placing one scene inside another.
#include "scene/scene.h"

// Sets `index` to the scene's equal image, which is added if there is none.
static bool share_image(clv_scene *scene, image picture, uint32_t *index, clv_error *error)
{
    size_t size = 4 * (size_t)picture.width * (size_t)picture.height;
    for (*index = 0; *index < scene->images.count; ++*index) {
        const image *held = &scene->images.items[*index];
        if (held->width == picture.width && held->height == picture.height &&
            strcmp(held->name, picture.name) == 0 &&
            memcmp(held->pixels, picture.pixels, size) == 0) {
            return true;
        }
    }
    uint8_t *pixels = heap_take(scene->heap, size);
    if (!pixels) {
        return FAIL_MEMORY(error);
    }
    picture.pixels = memcpy(pixels, picture.pixels, size);
    return scene_add_image(scene, picture, error);
}

// Turns each of the material's images from the other scene's into this one's.
static bool share_images(clv_scene *scene, const clv_scene *other, material *look, clv_error *error)
{
    uint32_t *named[] = {&look->texture, &look->lightmap, &look->glow, &look->reflection,
                         &look->dissolved};
    bool done = true;
    for (size_t i = 0; done && i < COUNT_OF(named); i++) {
        done = *named[i] == NO_INDEX ||
               share_image(scene, other->images.items[*named[i]], named[i], error);
    }
    uint32_t first = look->first_frame;
    look->first_frame = (uint32_t)scene->frames.count;
    for (uint32_t i = 0, shared; done && i < look->frame_count; i++) {
        done = share_image(scene, other->images.items[other->frames.items[first + i]], &shared,
                           error) &&
               (ARRAY_PUSH(scene->frames, shared) || FAIL_MEMORY(error));
    }
    return done;
}

static bool merge_materials(clv_scene *scene, const clv_scene *other, clv_error *error)
{
    bool done = true;
    for (size_t i = 0; done && i < other->materials.count; i++) {
        material look = other->materials.items[i];
        done = share_images(scene, other, &look, error) && scene_add_material(scene, look, error);
    }
    for (size_t i = 0; done && i < other->missing_textures.count; i++) {
        done = scene_note_missing_texture(scene, other->missing_textures.items[i], error);
    }
    return done;
}

static bool merge_terrain(clv_scene *scene, const clv_scene *other, const transform *place,
                          clv_error *error)
{
    terrain copy;
    return terrain_copy(scene->heap, other->ground, place, &copy, error) &&
           scene_set_terrain(scene, copy, error) &&
           share_image(scene, other->images.items[copy.atlas], &scene->ground->atlas, error);
}

bool scene_merge(clv_scene *scene, const clv_scene *other, const transform *place,
                 uint32_t material_index, clv_error *error)
{
    if (other->plan) {
        return FAIL(error, CLV_ERROR_FORMAT, "a floor plan cannot be placed inside another level");
    }
    for (size_t i = 0; i < other->warnings.count; i++) {
        scene_warn(scene, other->warnings.items[i].code, "%s", other->warnings.items[i].message);
    }
    uint32_t first_vertex = (uint32_t)scene->vertices.count;
    uint32_t first_material = (uint32_t)scene->materials.count;
    if ((material_index == NO_INDEX && !merge_materials(scene, other, error)) ||
        (other->ground && !merge_terrain(scene, other, place, error)) ||
        !scene_merge_machinery(scene, &other->machinery, place, error) ||
        !scene_merge_moving(scene, other, place, first_material, material_index, error) ||
        !scene_add_vertices(scene, other->vertices.items, other->vertices.count, error)) {
        return false;
    }
    for (size_t i = first_vertex; i < scene->vertices.count; i++) {
        scene->vertices.items[i] = vertex_moved(scene->vertices.items[i], place);
    }

    bool mirrored = transform_mirrors(place);
    for (size_t i = 0; i < other->polygons.count; i++) {
        polygon face = other->polygons.items[i];
        const uint32_t *source = other->corners.items + face.first_corner;
        face.material =
            material_index == NO_INDEX ? first_material + face.material : material_index;
        if (!scene_add_indexed_face(scene, face, source, error)) {
            return false;
        }
        // A mirrored face keeps its first corner, so that it is divided as before.
        uint32_t count = face.corner_count;
        uint32_t *corners = scene->corners.items + scene->corners.count - count;
        for (uint32_t k = 0; k < count; k++) {
            corners[k] = first_vertex + source[mirrored ? (count - k) % count : k];
        }
    }
    return scene_merge_brushes(scene, &other->brushwork, place, first_material, material_index,
                               error);
}
