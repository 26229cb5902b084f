#include "formats/export/shading.h"

#include "shading_rules.h"
#include "source/lighting.h"

#include <glib.h>

// Sector light falls with the depth in view, which a file cannot express. It gets the light at this
// depth, that of a wall across a room.
#define SECTOR_LIGHT_DEPTH 192.0

// A texture's mean is taken over this many places a side. A prime falls in step with no pattern.
enum {
    MEAN_SAMPLES = 47
};

void frozen_materials_create(frozen_materials *materials, const clv_scene *scene, double time)
{
    *materials = (frozen_materials){
        scene, g_new(clv_material, scene->source->materials.count),
        g_memdup2(scene->source->images.items, scene->source->images.count * sizeof(image)),
        g_new(rgba, scene->source->materials.count)};
    for (size_t i = 0; i < scene->source->materials.count; i++) {
        clv_material material =
            material_at(scene->source->materials.items[i], scene->source->frames.items, time);
        for (size_t k = 0; k < 2; k++) {
            material.scroll[k] = material_scroll_at(&material, k, time);
        }
        materials->materials[i] = material;
        materials->means[i].alpha = -1;
    }
    for (size_t i = 0; i < scene->source->lit_patches.count; i++) {
        const lit_patch *face = &scene->source->lit_patches.items[i];
        image *lightmap = &materials->images[materials->materials[face->material].lightmap];
        lightmap->pixels = g_malloc0_n((size_t)lightmap->width * (size_t)lightmap->height, 4);
        lit_patch_compute_lightmap(scene->source, face, time, lightmap);
    }
}

void frozen_materials_free(frozen_materials *materials)
{
    for (size_t i = 0; i < materials->scene->source->lit_patches.count; i++) {
        uint32_t lit = materials->scene->source->lit_patches.items[i].material;
        g_free(materials->images[materials->materials[lit].lightmap].pixels);
    }
    g_free(materials->materials);
    g_free(materials->images);
    g_free(materials->means);
}

static rgba texel_at(const frozen_materials *materials, uint32_t image_index,
                     const clv_wrap wrap[2], double u, double v)
{
    if (image_index == NO_INDEX) {
        return (rgba){{1, 1, 1}, 1};
    }
    const image *picture = &materials->images[image_index];
    return rgba_of_bytes(picture->pixels +
                         4 * (texel_along(v, wrap[1], picture->height) * (size_t)picture->width +
                              texel_along(u, wrap[0], picture->width)));
}

rgba material_color_at(const frozen_materials *materials, const clv_material *material, double u,
                       double v)
{
    rgba texel = texel_at(materials, material->texture, material->wrap, u, v);
    bool shows =
        passes_alpha_test(texel.alpha * material->opacity, material->cutoff,
                          material->test == CLV_ALPHA_LESS, material->test == CLV_ALPHA_EQUAL);
    if (material->dissolved != NO_INDEX) {
        texel = shows ? (rgba){texel.rgb, 1}
                      : texel_at(materials, material->dissolved, material->wrap, u, v);
        shows = true;
    }
    rgba made = {filtered_by(texel.rgb, vec3_from_floats(material->color)),
                 material_is_translucent(material) ? shows * texel.alpha * material->opacity
                                                   : shows};
    if (material->glow != NO_INDEX) {
        rgba glow = texel_at(materials, material->glow, material->wrap, u, v);
        made.rgb = vec3_min(vec3_add_scaled(made.rgb, glow.rgb, glow.alpha), (clv_vec3){1, 1, 1});
    }
    made.rgb = vec3_scale(made.rgb, shows || material->blend != CLV_BLEND_PREMULTIPLIED);
    return made;
}

void color_sum_add(color_sum *sum, const clv_material *material, rgba color)
{
    double weight = material->blend == CLV_BLEND_PREMULTIPLIED ? 1 : color.alpha;
    sum->rgb = vec3_add_scaled(sum->rgb, color.rgb, weight);
    sum->alpha += color.alpha;
    sum->weight += weight;
    sum->count++;
}

rgba color_sum_mean(const color_sum *sum)
{
    return (rgba){vec3_scale(sum->rgb, sum->weight > 0 ? 1 / sum->weight : 0),
                  sum->alpha / sum->count};
}

rgba material_mean(frozen_materials *materials, uint32_t material_index)
{
    rgba *mean = &materials->means[material_index];
    if (mean->alpha < 0) {
        const clv_material *material = &materials->materials[material_index];
        int side = material_is_uniform(material) ? 1 : MEAN_SAMPLES;
        color_sum sum = {0};
        for (int y = 0; y < side; y++) {
            for (int x = 0; x < side; x++) {
                color_sum_add(
                    &sum, material,
                    material_color_at(materials, material, (x + 0.5) / side, (y + 0.5) / side));
            }
        }
        *mean = color_sum_mean(&sum);
    }
    return *mean;
}

clv_vec3 material_lightmap_at(const frozen_materials *materials, const clv_material *material,
                              const vertex *at)
{
    static const clv_wrap clamped[] = {CLV_WRAP_CLAMP, CLV_WRAP_CLAMP};
    return vec3_scale(
        texel_at(materials, material->lightmap, clamped, at->lightmap_uv[0], at->lightmap_uv[1])
            .rgb,
        material->lightmap_gain);
}

rgba material_tint_at(const clv_source *source, const clv_material *material, const vertex *at,
                      bool unlit)
{
    rgba tint = rgba_of_bytes(at->color);
    if (material->sector_light && (unlit || material->sky)) {
        tint.rgb = (clv_vec3){1, 1, 1};
    } else if (material->sector_light) {
        size_t number = sector_color_atmosphere(at->color);
        atmosphere air = number > 0 && number <= source->atmospheres.count
                             ? source->atmospheres.items[number - 1]
                             : (atmosphere){.color = {1, 1, 1}};
        tint.rgb = vec3_scale(vec3_from_floats(air.color),
                              sector_light_in_fog(tint.rgb.x, SECTOR_LIGHT_DEPTH, air.fog_density));
    }
    return tint;
}

void material_place_uv(const clv_material *material, vertex *at, clv_vec3 right, clv_vec3 up)
{
    if (material->sphere_mapped) {
        clv_vec3 normal = vec3_from_floats(at->normal);
        at->uv[0] = (float)sphere_map_u(vec3_dot(normal, right));
        at->uv[1] = (float)sphere_map_v(vec3_dot(normal, up));
    }
    at->uv[0] += material->scroll[0];
    at->uv[1] += material->scroll[1];
}

rgba as_alpha_blended(clv_blend blend, rgba color)
{
    clv_vec3 rgb = color.rgb;
    double most = greater(rgb.x, greater(rgb.y, rgb.z)),
           least = lesser(rgb.x, lesser(rgb.y, rgb.z));
    double alpha = color.alpha;
    if (blend == CLV_BLEND_ADDITIVE) {
        rgb = vec3_scale(rgb, color.alpha);
        alpha *= most;
    } else if (blend == CLV_BLEND_PREMULTIPLIED) {
        alpha = greater(alpha, most);
    } else if (blend == CLV_BLEND_MULTIPLY) {
        // Exact for a grey filter, and for any in front of a middle grey.
        rgb = vec3_scale(vec3_sub(rgb, (clv_vec3){least, least, least}), color.alpha / 2);
        alpha *= 1 - least;
    } else {
        return color;
    }
    return (rgba){vec3_scale(rgb, alpha > 0 ? 1 / alpha : 0), alpha};
}
