// glTF adds emission to a surface as amounts of light, while the renderer adds a glow to it as sRGB
// values. The same image would come out far too bright. So a glow holds only the rise in the sRGB
// value that the emission gives to the surface under it, at a usual level of shading.
#include "formats/gltf/glow.h"

#include "formats/common/textures.h"
#include "formats/gltf/srgb.h"

#define USUAL_SHADING 0.7

enum {
    LEVELS = UINT8_MAX + 1,
    MEAN_SAMPLES = 16, // along each side
};

static uint8_t rise_of(double surface, double emission)
{
    double shaded = USUAL_SHADING * surface, sum = light_of_srgb(shaded) + emission;
    // Past white the curve goes on, so that the surface is white under less light too.
    return color_byte((sum > 1 ? pow(sum, 1 / 2.4) : srgb_of_light(sum)) - shaded);
}

static void find_mean(const image *picture, uint8_t mean[3])
{
    const image grid = {.width = MEAN_SAMPLES, .height = MEAN_SAMPLES};
    for (size_t k = 0; k < 3; k++) {
        int sum = 0;
        for (int i = 0; i < MEAN_SAMPLES * MEAN_SAMPLES; i++) {
            sum += image_pixel_under(picture, &grid, i % MEAN_SAMPLES, i / MEAN_SAMPLES)[k];
        }
        mean[k] = (uint8_t)(sum / (MEAN_SAMPLES * MEAN_SAMPLES));
    }
}

// It has the emissive image's size.
static bool add_glow(reader *in, const image *emitted, const double factor[3], const image *base,
                     const float color[3])
{
    image glow = *emitted;
    glow.pixels = ALLOCATE(uint8_t, 4 * (size_t)glow.width * (size_t)glow.height);
    if (!glow.pixels) {
        return FAIL_MEMORY(in->error);
    }
    // By channel, base texel and emissive texel: 1 more than the rise, once that is worked out.
    g_autofree uint16_t *rises = g_new0(uint16_t, 3 * LEVELS * LEVELS);
    uint8_t *out = glow.pixels;
    const uint8_t *light = emitted->pixels;
    for (int y = 0; y < glow.height; y++) {
        for (int x = 0; x < glow.width; x++, out += 4, light += 4) {
            const uint8_t *under = image_pixel_under(base, &glow, x, y);
            for (size_t k = 0; k < 3; k++) {
                uint16_t *rise = &rises[(k * LEVELS + under[k]) * LEVELS + light[k]];
                if (*rise == 0) {
                    *rise = (uint16_t)(1 + rise_of(color[k] * (under[k] / 255.0),
                                                   factor[k] * light_of_srgb(light[k] / 255.0)));
                }
                out[k] = (uint8_t)(*rise - 1);
            }
            out[3] = UINT8_MAX;
        }
    }
    return source_add_image(in->source, glow, in->error);
}

bool gltf_set_glow(reader *in, GHashTable *known, uint32_t emissive, const double factor[3],
                   clv_material *material)
{
    g_autofree char *key = g_strdup_printf(
        "%u %a %a %a %u %a %a %a", emissive, factor[0], factor[1], factor[2], material->texture,
        material->color[0], material->color[1], material->color[2]);
    const uint32_t *made = g_hash_table_lookup(known, key);
    material->glow = made ? *made : (uint32_t)in->source->images.count;
    if (made) {
        return true;
    }
    g_hash_table_insert(known, g_steal_pointer(&key),
                        g_memdup2(&material->glow, sizeof material->glow));

    const image *images = in->source->images.items;
    uint8_t white[] = {255, 255, 255, 255}, mean[] = {255, 255, 255, 255};
    image emitted = emissive == NO_INDEX ? (image){"emission", 1, 1, white} : images[emissive];
    image base = {"", 1, 1, mean};
    if (material->texture != NO_INDEX && emissive != NO_INDEX) {
        base = images[material->texture];
    } else if (material->texture != NO_INDEX) {
        find_mean(&images[material->texture], mean);
    }
    return add_glow(in, &emitted, factor, &base, material->color);
}
