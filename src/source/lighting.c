// Computing the lightmaps of lit patches from point lights.
#include "source/lighting.h"

bool source_add_with_lightmap(clv_source *source, lit_patch face, int texels, clv_error *error)
{
    image lightmap = {"lightmap", texels, texels,
                      heap_take_zeroed(source->heap, (size_t)texels * (size_t)texels, 4)};
    if (!lightmap.pixels) {
        return FAIL_MEMORY(error);
    }
    clv_material *material = &source->materials.items[face.material];
    material->lightmap = (uint32_t)source->images.count;
    material->lightmap_gain = LIT_PATCH_GAIN;
    return source_add_image(source, lightmap, error) &&
           (ARRAY_PUSH(source->lit_patches, face) || FAIL_MEMORY(error));
}

bool source_add_lit_patch(clv_source *source, lit_patch *face, int texels, clv_error *error)
{
    clv_material twin = source->materials.items[face->material];
    face->material = (uint32_t)source->materials.count;
    return source_add_material(source, twin, error) &&
           source_add_with_lightmap(source, *face, texels, error);
}

static clv_vec3 light_position(const point_light *light, double time)
{
    return vec3_add(light->position, slide_offset(light->move, time));
}

static clv_vec3 face_point(const lit_patch *face, double u, double v)
{
    return vec3_add_scaled(vec3_add_scaled(face->corner, face->across, u), face->down, v);
}

bool lit_patch_is_reached(const clv_source *source, const lit_patch *face, double time)
{
    clv_vec3 corners[] = {face->corner, face_point(face, 1, 0), face_point(face, 0, 1),
                          face_point(face, 1, 1)};
    clv_box box = box_of_points(corners, COUNT_OF(corners));
    for (size_t i = 0; i < source->lights.count; i++) {
        const point_light *light = &source->lights.items[i];
        if (box_distance(box, light_position(light, time)) < light->range) {
            return true;
        }
    }
    return false;
}

static clv_vec3 light_at(const clv_source *source, const lit_patch *face, clv_vec3 point,
                         double time)
{
    bool both_sides = material_shows_back(&source->materials.items[face->material]);
    clv_vec3 sum = face->ambient;
    for (size_t i = 0; i < source->lights.count; i++) {
        const point_light *light = &source->lights.items[i];
        clv_vec3 way = vec3_sub(light_position(light, time), point);
        double distance = vec3_length(way), height = vec3_dot(way, face->normal);
        height = both_sides ? fabs(height) : height;
        if (height > 0 && distance < light->range) {
            sum = vec3_add_scaled(sum, light->color,
                                  height / distance * (1 - distance / light->range));
        }
    }
    return sum;
}

void lit_patch_compute_lightmap(const clv_source *source, const lit_patch *face, double time,
                                image *lightmap)
{
    uint8_t *texel = lightmap->pixels;
    for (int y = 0; y < lightmap->height; y++) {
        for (int x = 0; x < lightmap->width; x++, texel += 4) {
            clv_vec3 point =
                face_point(face, (x + 0.5) / lightmap->width, (y + 0.5) / lightmap->height);
            clv_vec3 sum = light_at(source, face, point, time);
            for (int channel = 0; channel < 3; channel++) {
                texel[channel] = color_byte(vec3_along(sum, channel) / LIT_PATCH_GAIN);
            }
            texel[3] = 255;
        }
    }
}
