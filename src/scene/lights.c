#include "scene/scene.h"

// Replaces the lightmap of the face's material with one that no other has.
static bool add_with_lightmap(clv_scene *scene, lit_patch face, int texels, clv_error *error)
{
    image lightmap = {"lightmap", texels, texels,
                      heap_take_zeroed(scene->heap, (size_t)texels * (size_t)texels, 4)};
    if (!lightmap.pixels) {
        return FAIL_MEMORY(error);
    }
    material *look = &scene->materials.items[face.material];
    look->lightmap = (uint32_t)scene->images.count;
    look->lightmap_gain = LIT_PATCH_GAIN;
    return scene_add_image(scene, lightmap, error) &&
           (ARRAY_PUSH(scene->lit_patches, face) || FAIL_MEMORY(error));
}

bool scene_add_lit_patch(clv_scene *scene, lit_patch *face, int texels, clv_error *error)
{
    material twin = scene->materials.items[face->material];
    face->material = (uint32_t)scene->materials.count;
    return scene_add_material(scene, twin, error) && add_with_lightmap(scene, *face, texels, error);
}

bool scene_merge_lights(clv_scene *scene, const clv_scene *other, const transform *place,
                        uint32_t first_material, clv_error *error)
{
    bool done = true;
    for (size_t i = 0; done && i < other->lights.count; i++) {
        point_light lamp = other->lights.items[i];
        lamp.position = transform_point(place, lamp.position);
        lamp.move.by = transform_direction(place, lamp.move.by);
        lamp.range *= transform_mean_scale(place);
        done = ARRAY_PUSH(scene->lights, lamp) || FAIL_MEMORY(error);
    }
    for (size_t i = 0; done && first_material != NO_INDEX && i < other->lit_patches.count; i++) {
        lit_patch face = other->lit_patches.items[i];
        int texels = other->images.items[other->materials.items[face.material].lightmap].width;
        face = (lit_patch){
            first_material + face.material,          transform_point(place, face.corner),
            transform_direction(place, face.across), transform_direction(place, face.down),
            transform_normal(place, face.normal),    face.ambient};
        done = add_with_lightmap(scene, face, texels, error);
    }
    return done;
}

static clv_vec3 light_position(const point_light *lamp, double time)
{
    return vec3_add(lamp->position, slide_offset(lamp->move, time));
}

static clv_vec3 face_point(const lit_patch *face, double u, double v)
{
    return vec3_add_scaled(vec3_add_scaled(face->corner, face->across, u), face->down, v);
}

bool lit_patch_is_reached(const clv_scene *scene, const lit_patch *face, double time)
{
    clv_vec3 corners[] = {face->corner, face_point(face, 1, 0), face_point(face, 0, 1),
                          face_point(face, 1, 1)};
    clv_box box = box_of_points(corners, COUNT_OF(corners));
    for (size_t i = 0; i < scene->lights.count; i++) {
        const point_light *lamp = &scene->lights.items[i];
        if (box_distance(box, light_position(lamp, time)) < lamp->range) {
            return true;
        }
    }
    return false;
}

static clv_vec3 light_at(const clv_scene *scene, const lit_patch *face, clv_vec3 point, double time)
{
    bool both_sides = material_shows_back(&scene->materials.items[face->material]);
    clv_vec3 sum = face->ambient;
    for (size_t i = 0; i < scene->lights.count; i++) {
        const point_light *lamp = &scene->lights.items[i];
        clv_vec3 way = vec3_sub(light_position(lamp, time), point);
        double distance = vec3_length(way), height = vec3_dot(way, face->normal);
        height = both_sides ? fabs(height) : height;
        if (height > 0 && distance < lamp->range) {
            sum =
                vec3_add_scaled(sum, lamp->color, height / distance * (1 - distance / lamp->range));
        }
    }
    return sum;
}

void lit_patch_shine(const clv_scene *scene, const lit_patch *face, double time, image *lightmap)
{
    uint8_t *texel = lightmap->pixels;
    for (int y = 0; y < lightmap->height; y++) {
        for (int x = 0; x < lightmap->width; x++, texel += 4) {
            clv_vec3 point =
                face_point(face, (x + 0.5) / lightmap->width, (y + 0.5) / lightmap->height);
            clv_vec3 sum = light_at(scene, face, point, time);
            for (int channel = 0; channel < 3; channel++) {
                texel[channel] =
                    (uint8_t)(255 * lesser(vec3_along(sum, channel) / LIT_PATCH_GAIN, 1) + 0.5);
            }
            texel[3] = 255;
        }
    }
}
