#include "write/looks.h"

#include "scene/terrain_ground.h"

#include <glib.h>

// Doom's light falls with depth. A file has one for all depths: that of a wall across a room.
#define SECTOR_LIGHT_DEPTH 192.0

// A texture's mean is taken over this many places a side. A prime falls in step with no pattern.
enum {
    MEAN_SAMPLES = 47
};

void still_looks_create(still_looks *looks, const clv_scene *scene, double time)
{
    *looks = (still_looks){scene, g_new(material, scene->materials.count),
                           g_memdup2(scene->images.items, scene->images.count * sizeof(image)),
                           g_new(rgba, scene->materials.count)};
    for (size_t i = 0; i < scene->materials.count; i++) {
        material look = scene->materials.items[i];
        look.cutoff = material_cutoff_at(&look, time);
        if (material_has_frames(&look)) {
            look.texture = scene->frames.items[look.first_frame + material_frame_at(&look, time)];
        }
        for (size_t k = 0; k < 2; k++) {
            look.scroll[k] = material_scroll_at(&look, k, time);
        }
        looks->materials[i] = look;
        looks->means[i].alpha = -1;
    }
    for (size_t i = 0; i < scene->lit_patches.count; i++) {
        const lit_patch *face = &scene->lit_patches.items[i];
        image *lightmap = &looks->images[looks->materials[face->material].lightmap];
        lightmap->pixels = g_malloc0_n((size_t)lightmap->width * (size_t)lightmap->height, 4);
        lit_patch_shine(scene, face, time, lightmap);
    }
}

void still_looks_free(still_looks *looks)
{
    for (size_t i = 0; i < looks->scene->lit_patches.count; i++) {
        uint32_t lit = looks->scene->lit_patches.items[i].material;
        g_free(looks->images[looks->materials[lit].lightmap].pixels);
    }
    g_free(looks->materials);
    g_free(looks->images);
    g_free(looks->means);
}

static size_t texel_along(double place, wrap_mode wrap, int size)
{
    place = wrap == WRAP_REPEAT   ? place - floor(place)
            : wrap == WRAP_MIRROR ? fabs(remainder(place, 2))
                                  : place;
    return place > 0 ? (size_t)lesser(place * size, size - 1) : 0;
}

static rgba texel_at(const still_looks *looks, uint32_t image_index, const wrap_mode wrap[2],
                     double u, double v)
{
    if (image_index == NO_INDEX) {
        return (rgba){{1, 1, 1}, 1};
    }
    const image *picture = &looks->images[image_index];
    return rgba_of_bytes(picture->pixels +
                         4 * (texel_along(v, wrap[1], picture->height) * (size_t)picture->width +
                              texel_along(u, wrap[0], picture->width)));
}

static bool passes_test(const material *look, double alpha)
{
    return look->test == ALPHA_LESS    ? alpha < look->cutoff
           : look->test == ALPHA_EQUAL ? fabs(alpha - look->cutoff) <= 0.5 / 255
                                       : alpha >= look->cutoff;
}

rgba look_color_at(const still_looks *looks, const material *look, double u, double v)
{
    rgba texel = texel_at(looks, look->texture, look->wrap, u, v);
    bool shows = passes_test(look, texel.alpha * look->opacity);
    if (look->dissolved != NO_INDEX) {
        texel = shows ? (rgba){texel.rgb, 1} : texel_at(looks, look->dissolved, look->wrap, u, v);
        shows = true;
    }
    rgba made = {filtered_by(texel.rgb, vec3_from_floats(look->color)),
                 material_is_translucent(look) ? shows * texel.alpha * look->opacity : shows};
    if (look->glow != NO_INDEX) {
        rgba glow = texel_at(looks, look->glow, look->wrap, u, v);
        made.rgb = vec3_min(vec3_add_scaled(made.rgb, glow.rgb, glow.alpha), (clv_vec3){1, 1, 1});
    }
    made.rgb = vec3_scale(made.rgb, shows || look->blend != BLEND_PREMULTIPLIED);
    return made;
}

void color_sum_add(color_sum *sum, const material *look, rgba color)
{
    double weight = look->blend == BLEND_PREMULTIPLIED ? 1 : color.alpha;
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

rgba look_mean(still_looks *looks, uint32_t material_index)
{
    rgba *mean = &looks->means[material_index];
    if (mean->alpha < 0) {
        const material *look = &looks->materials[material_index];
        int side = look_is_uniform(look) ? 1 : MEAN_SAMPLES;
        color_sum sum = {0};
        for (int y = 0; y < side; y++) {
            for (int x = 0; x < side; x++) {
                color_sum_add(&sum, look,
                              look_color_at(looks, look, (x + 0.5) / side, (y + 0.5) / side));
            }
        }
        *mean = color_sum_mean(&sum);
    }
    return *mean;
}

clv_vec3 look_lightmap_at(const still_looks *looks, const material *look, const vertex *at)
{
    static const wrap_mode clamped[] = {WRAP_CLAMP, WRAP_CLAMP};
    return vec3_scale(
        texel_at(looks, look->lightmap, clamped, at->lightmap_uv[0], at->lightmap_uv[1]).rgb,
        look->lightmap_gain);
}

// As surface.frag has it.
static double sector_light(double level)
{
    return 1 - clamp(60 - 63.75 * level - 1280 / SECTOR_LIGHT_DEPTH, 0, 31) / 32;
}

rgba look_tint_at(const material *look, const vertex *at, bool unlit)
{
    rgba tint = rgba_of_bytes(at->color);
    if (look->sector_light) {
        tint.rgb = unlit || look->sky
                       ? (clv_vec3){1, 1, 1}
                       : (clv_vec3){sector_light(tint.rgb.x), sector_light(tint.rgb.y),
                                    sector_light(tint.rgb.z)};
    }
    return tint;
}

void look_place_uv(const material *look, vertex *at, clv_vec3 right, clv_vec3 up)
{
    if (look->sphere_mapped) {
        clv_vec3 normal = vec3_from_floats(at->normal);
        at->uv[0] = (float)(1 + vec3_dot(normal, right)) / 2;
        at->uv[1] = (float)(1 - vec3_dot(normal, up)) / 2;
    }
    at->uv[0] += look->scroll[0];
    at->uv[1] += look->scroll[1];
}

rgba as_alpha_blended(blend_mode blend, rgba color)
{
    clv_vec3 rgb = color.rgb;
    double most = greater(rgb.x, greater(rgb.y, rgb.z)),
           least = lesser(rgb.x, lesser(rgb.y, rgb.z));
    double alpha = color.alpha;
    if (blend == BLEND_ADDITIVE) {
        rgb = vec3_scale(rgb, color.alpha);
        alpha *= most;
    } else if (blend == BLEND_PREMULTIPLIED) {
        alpha = greater(alpha, most);
    } else if (blend == BLEND_MULTIPLY) {
        // Exact for a grey filter, and for any in front of a middle grey.
        rgb = vec3_scale(vec3_sub(rgb, (clv_vec3){least, least, least}), color.alpha / 2);
        alpha *= 1 - least;
    } else {
        return color;
    }
    return (rgba){vec3_scale(rgb, alpha > 0 ? 1 / alpha : 0), alpha};
}

const uint8_t *terrain_cell_pixels(const clv_scene *scene, uint32_t cell_index)
{
    const image *atlas = &scene->images.items[scene->ground->atlas];
    size_t side = (size_t)scene->ground->tile_pixels, across = (size_t)atlas->width / side;
    return atlas->pixels +
           4 * side * (cell_index / across * (size_t)atlas->width + cell_index % across);
}

clv_vec3 *terrain_cell_means(const clv_scene *scene)
{
    uint32_t count = terrain_cell_count(scene, scene->ground);
    size_t side = (size_t)scene->ground->tile_pixels;
    size_t width = (size_t)scene->images.items[scene->ground->atlas].width;
    clv_vec3 *means = g_new0(clv_vec3, MIN(count, TILE_HOLE));
    for (uint32_t i = 0; i < MIN(count, TILE_HOLE); i++) {
        const uint8_t *corner = terrain_cell_pixels(scene, i);
        for (size_t k = 0; k < side * side; k++) {
            rgba texel = rgba_of_bytes(corner + 4 * (k / side * width + k % side));
            means[i] = vec3_add_scaled(means[i], texel.rgb, 1 / (double)(side * side));
        }
    }
    return means;
}

two_lights terrain_lights_at(const terrain *ground, uint32_t row, uint32_t column, uint32_t step)
{
    double light = terrain_fall(ground, row, column, step) / ground->light_range;
    return (two_lights){clamp(1 + light, 0, 1), clamp(light / 5, 0, 0.5)};
}
