#include "draw/terrain_colors.h"

#include "shading_rules.h"

const uint8_t *terrain_atlas_pixels(const clv_source *source, const terrain *ground,
                                    uint32_t atlas_tile)
{
    const image *atlas = &source->images.items[ground->atlas];
    size_t side = (size_t)ground->tile_pixels, across = (size_t)atlas->width / side;
    return atlas->pixels +
           4 * side * (atlas_tile / across * (size_t)atlas->width + atlas_tile % across);
}

clv_vec3 *terrain_atlas_means(const clv_source *source, const terrain *ground)
{
    uint32_t count = (uint32_t)lesser(terrain_atlas_count(source, ground), TILE_HOLE);
    size_t side = (size_t)ground->tile_pixels;
    size_t width = (size_t)source->images.items[ground->atlas].width;
    clv_vec3 *means = HEAP_NEW(source->heap, clv_vec3, count);
    for (uint32_t i = 0; means && i < count; i++) {
        const uint8_t *corner = terrain_atlas_pixels(source, ground, i);
        for (size_t k = 0; k < side * side; k++) {
            const uint8_t *texel = corner + 4 * (k / side * width + k % side);
            means[i] = vec3_add_scaled(
                means[i], (clv_vec3){texel[0] / 255.0, texel[1] / 255.0, texel[2] / 255.0},
                1 / (double)(side * side));
        }
    }
    return means;
}

terrain_colors terrain_lights_at(const terrain *ground, uint32_t row, uint32_t column,
                                 uint32_t step)
{
    double fall = terrain_south_drop(ground, row, column, step) / ground->light_range;
    return (terrain_colors){terrain_primary(fall), terrain_secondary(fall)};
}

clv_vec3 lit_by(clv_vec3 color, terrain_colors light)
{
    return (clv_vec3){terrain_color(color.x, light.primary, light.secondary),
                      terrain_color(color.y, light.primary, light.secondary),
                      terrain_color(color.z, light.primary, light.secondary)};
}

clv_vec3 terrain_tint(clv_vec3 mean, terrain_colors light)
{
    clv_vec3 divisor = vec3_max(mean, (clv_vec3){1 / 255.0, 1 / 255.0, 1 / 255.0});
    return (clv_vec3){light.primary + light.secondary / divisor.x,
                      light.primary + light.secondary / divisor.y,
                      light.primary + light.secondary / divisor.z};
}
