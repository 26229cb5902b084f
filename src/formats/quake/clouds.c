#include "formats/quake/clouds.h"

#include "formats/common/textures.h"

enum {
    SIDE = 512,
    MOST_TILES = 4,
};

static double scale_of(const shader_stage *stage)
{
    return clamp(sqrt(fabs((double)stage->scale[0] * stage->scale[1])), 0.01, 100);
}

// The scale of the layer with the largest clouds, which fills the picture once.
static double least_scale(const shader *sky)
{
    double least = HUGE_VAL;
    for (const shader_stage *stage = sky->stages; stage < sky->stages + sky->stage_count; stage++) {
        least = stage->frame_count > 0 ? lesser(least, scale_of(stage)) : least;
    }
    return isfinite(least) ? least : 1;
}

// How often the layer fits across the picture.
static int tiles_of(const shader *sky, const shader_stage *stage)
{
    return (int)clamp(round(scale_of(stage) / least_scale(sky)), 1, MOST_TILES);
}

// A layer without pixels is white.
static void paint_stage(const shader_stage *stage, const image *layer, int tiles, image *picture)
{
    static const uint8_t white[] = {255, 255, 255, 255};
    for (int y = 0; y < SIDE; y++) {
        for (int x = 0; x < SIDE; x++) {
            const uint8_t *texel =
                layer->pixels
                    ? image_pixel_under(layer, picture, x * tiles % SIDE, y * tiles % SIDE)
                    : white;
            uint8_t *out = picture->pixels + 4 * (y * SIDE + x);
            for (size_t k = 0; k < 3; k++) {
                out[k] =
                    color_byte(stage_blended(stage->blend, texel[k] / 255.0 * stage->color[k],
                                             texel[3] / 255.0 * stage->opacity, out[k] / 255.0));
            }
            out[3] = 255;
        }
    }
}

bool clouds_paint(loose_images *loose, const shader *sky, image *picture)
{
    picture->width = picture->height = SIDE;
    for (const shader_stage *stage = sky->stages; stage < sky->stages + sky->stage_count; stage++) {
        image layer = {0};
        g_autofree char *name = g_strndup(stage->frames[0].start, stage->frames[0].length);
        if (stage->is_lightmap || (name && !loose_image_read(loose, name, &layer))) {
            continue;
        }
        picture->pixels = picture->pixels ? picture->pixels : ALLOCATE(uint8_t, 4 * SIDE * SIDE);
        if (picture->pixels) {
            paint_stage(stage, &layer, tiles_of(sky, stage), picture);
        }
        free(layer.pixels);
        if (!picture->pixels) {
            return false;
        }
    }
    return true;
}

void clouds_place(const shader *sky, const shader_stage *leader, clv_material *material)
{
    // At a scale of 1, a repeat is a radian as seen from the planet's centre.
    double height = shader_cloud_height(sky);
    material->sky_repeats =
        (float)(2 * acos(PLANET_RADIUS / (PLANET_RADIUS + height)) * least_scale(sky));
    for (size_t i = 0; leader && i < 2; i++) {
        material->scroll[i] = leader->scroll[i] / (float)tiles_of(sky, leader);
    }
}
