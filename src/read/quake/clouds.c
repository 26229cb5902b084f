#include "read/quake/clouds.h"

#include "read/textures.h"

enum {
    SIDE = 512
};

// From 0 to 1, with the letters of stage_blend.
static double blended(stage_blend blend, double c, double a, double b)
{
    const double results[] = {
        [STAGE_REPLACE] = c,
        [STAGE_ALPHA] = c * a + b * (1 - a),
        [STAGE_PREMULTIPLIED] = c + b * (1 - a),
        [STAGE_ADD] = c + b,
        [STAGE_ADD_BY_ALPHA] = c * a + b,
        [STAGE_MULTIPLY] = c * b,
        [STAGE_DOUBLE] = 2 * c * b,
        [STAGE_BRIGHTEN] = c * b + b,
        [STAGE_DARKEN] = (1 - c) * b,
        [STAGE_KEEP] = b,
    };
    return results[blend];
}

// A layer without pixels is white.
static void paint_stage(const shader_stage *stage, const image *layer, image *picture)
{
    static const uint8_t white[] = {255, 255, 255, 255};
    for (int y = 0; y < SIDE; y++) {
        for (int x = 0; x < SIDE; x++) {
            const uint8_t *texel = layer->pixels ? image_pixel_under(layer, picture, x, y) : white;
            uint8_t *out = picture->pixels + 4 * (y * SIDE + x);
            for (size_t k = 0; k < 3; k++) {
                out[k] = color_byte(blended(stage->blend, texel[k] / 255.0 * stage->color[k],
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
            paint_stage(stage, &layer, picture);
        }
        free(layer.pixels);
        if (!picture->pixels) {
            return false;
        }
    }
    return true;
}
