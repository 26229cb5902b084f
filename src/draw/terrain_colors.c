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

static uint32_t tile_count_of(const clv_source *source, const terrain *ground)
{
    return (uint32_t)lesser(terrain_atlas_count(source, ground), TILE_HOLE);
}

static clv_vec3 mean_of(const uint8_t *corner, int width, int height, int line)
{
    clv_vec3 mean = {0, 0, 0};
    for (size_t y = 0; y < (size_t)height; y++) {
        const uint8_t *texel = corner + 4 * y * (size_t)line;
        for (int x = 0; x < width; x++, texel += 4) {
            mean = vec3_add_scaled(mean,
                                   (clv_vec3){texel[0] / 255.0, texel[1] / 255.0, texel[2] / 255.0},
                                   1 / ((double)width * height));
        }
    }
    return mean;
}

clv_vec3 *terrain_atlas_means(const clv_source *source, const terrain *ground)
{
    uint32_t count = tile_count_of(source, ground);
    clv_vec3 *means = HEAP_NEW(source->heap, clv_vec3, count + SPLAT_LAYERS);
    for (uint32_t i = 0; means && i < count; i++) {
        means[i] = mean_of(terrain_atlas_pixels(source, ground, i), ground->tile_pixels,
                           ground->tile_pixels, source->images.items[ground->atlas].width);
    }
    for (uint32_t i = 0; means && i < ground->dress.layer_count; i++) {
        const image *layer = &source->images.items[ground->dress.layer_images[i]];
        means[count + i] = mean_of(layer->pixels, layer->width, layer->height, layer->width);
    }
    return means;
}

// With `weighs`, the colours are multiplied by their alpha before they are mixed.
static void sample(const image *picture, const double uv[2], bool wraps, bool weighs,
                   double color[4])
{
    const int sides[] = {picture->width, picture->height};
    size_t texels[2][2];
    double past[2];
    for (int k = 0; k < 2; k++) {
        double place = clamp(wraps ? uv[k] - floor(uv[k]) : uv[k], 0, 1) * sides[k] - 0.5;
        int before = (int)floor(place), last = sides[k] - 1;
        past[k] = place - before;
        texels[k][0] = (size_t)(before >= 0 ? before : wraps ? last : 0);
        texels[k][1] = (size_t)(before < last ? before + 1 : wraps ? 0 : last);
    }
    memset(color, 0, 4 * sizeof *color);
    for (int i = 0; i < 4; i++) {
        const uint8_t *texel =
            picture->pixels + 4 * (texels[1][i / 2] * (size_t)sides[0] + texels[0][i % 2]);
        double weight = (i % 2 ? past[0] : 1 - past[0]) * (i / 2 ? past[1] : 1 - past[1]) / 255;
        for (int k = 0; k < 4; k++) {
            color[k] += weight * texel[k] * (weighs && k < 3 ? texel[3] / 255.0 : 1);
        }
    }
}

void terrain_sample_image(const image *picture, double u, double v, bool wraps, double color[4])
{
    sample(picture, (double[]){u, v}, wraps, false, color);
}

// The mean of a few samples in the square. Beyond the image all is 0.
static void read_overlay(const clv_source *source, const terrain_overlay *overlay, bool weighs,
                         const terrain *ground, grid_point at, double span, double color[4])
{
    const image *picture = &source->images.items[overlay->image];
    const double(*to_uv)[3] = overlay->to_uv;
    int side = (int)clamp(span * hypot(to_uv[0][0], to_uv[0][1]) * picture->width + 0.5, 1, 3);
    memset(color, 0, 4 * sizeof *color);
    for (int i = 0; i < side * side; i++) {
        int x = i % side, y = i / side;
        double column = clamp(at.column + span * ((x + 0.5) / side - 0.5), 0, ground->columns);
        double row = clamp(at.row + span * ((y + 0.5) / side - 0.5), 0, ground->rows);
        double uv[2], found[4];
        for (int k = 0; k < 2; k++) {
            uv[k] = to_uv[k][0] * column + to_uv[k][1] * row + to_uv[k][2];
        }
        if (terrain_overlay_covers(uv[0], uv[1])) {
            sample(picture, uv, false, weighs, found);
            for (int k = 0; k < 4; k++) {
                color[k] += found[k] / (side * side);
            }
        }
    }
}

// Where a repeat is narrower than this many spans, a layer has its mean colour.
#define LEAST_SPANS_A_REPEAT 16

clv_vec3 terrain_dressed(const clv_source *source, const terrain *ground, const clv_vec3 *means,
                         clv_vec3 color, grid_point at, double span)
{
    const terrain_dress *dress = &ground->dress;
    double found[4], total = 0;
    clv_vec3 sum = {0, 0, 0};
    if (dress->splat.is_given) {
        read_overlay(source, &dress->splat, false, ground, at, span, found);
        for (uint32_t i = 0; i < dress->layer_count; i++) {
            const double *repeats = dress->layer_repeats[i];
            clv_vec3 own = means[tile_count_of(source, ground) + i];
            if (found[i] > 0 && span * repeats[0] * LEAST_SPANS_A_REPEAT <= 1) {
                double texel[4];
                terrain_sample_image(&source->images.items[dress->layer_images[i]],
                                     at.column * repeats[0], at.row * repeats[1], true, texel);
                own = (clv_vec3){texel[0], texel[1], texel[2]};
            }
            sum = vec3_add_scaled(sum, own, found[i]);
            total += found[i];
        }
        color = (clv_vec3){terrain_splatted(color.x, sum.x, total),
                           terrain_splatted(color.y, sum.y, total),
                           terrain_splatted(color.z, sum.z, total)};
    }
    if (dress->drape.is_given) {
        read_overlay(source, &dress->drape, true, ground, at, span, found);
        color = vec3_add_scaled((clv_vec3){found[0], found[1], found[2]}, color, 1 - found[3]);
    }
    return color;
}

terrain_colors terrain_lights_at(const terrain *ground, uint32_t row, uint32_t column,
                                 uint32_t step)
{
    double fall = terrain_light_at(ground, row, column, step);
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
