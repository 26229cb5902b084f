#include "source/flicker.h"

#include "geometry/vec3.h"

#define STEPS_A_SECOND 10
#define STORED_LEVEL ('m' - 'a')

// A time of NAN gives a pattern that flickers its stored level.
static int level_at(const char *pattern, double time)
{
    double length = pattern ? (double)strlen(pattern) : 0;
    if (length == 0 || (length > 1 && isnan(time))) {
        return STORED_LEVEL;
    }
    double step = length > 1 ? fmod(floor(time * STEPS_A_SECOND), length) : 0;
    return (uint8_t)pattern[(size_t)(step < 0 ? step + length : step)] - 'a';
}

static void paint(const layered_light *light, const uint8_t *layers, double time, image *picture)
{
    const light_rectangle *place = &light->place;
    int levels[MOST_LIGHT_LAYERS];
    for (size_t i = 0; i < light->layer_count; i++) {
        levels[i] = level_at(light->patterns[i], time);
    }
    size_t size = 3 * (size_t)place->size[0] * place->size[1];
    int width = (int)place->size[0], height = (int)place->size[1], rims = (int)place->rims;
    for (int y = -(rims >> 2 & 1); y < height + (rims >> 3 & 1); y++) {
        for (int x = -(rims & 1); x < width + (rims >> 1 & 1); x++) {
            const uint8_t *from = layers + 3 * ((size_t)clamp(y, 0, height - 1) * place->size[0] +
                                                (size_t)clamp(x, 0, width - 1));
            uint8_t *out = picture->pixels +
                           4 * ((size_t)((int)place->corner[1] + y) * (size_t)picture->width +
                                (size_t)((int)place->corner[0] + x));
            for (size_t k = 0; k < 3; k++) {
                int sum = 0;
                for (size_t i = 0; i < light->layer_count; i++) {
                    sum += levels[i] * from[i * size + k];
                }
                out[k] = (uint8_t)(sum > UINT8_MAX * STORED_LEVEL ? UINT8_MAX : sum / STORED_LEVEL);
            }
            out[3] = UINT8_MAX;
        }
    }
}

bool flickers_paint_new(flicker_set *set, layered_light light, const uint8_t *layers,
                        image *picture)
{
    paint(&light, layers, NAN, picture);
    bool flickers = false;
    for (size_t i = 0; i < light.layer_count; i++) {
        flickers |= light.patterns[i] && strlen(light.patterns[i]) > 1;
    }
    light.first_byte = (uint32_t)set->bytes.count;
    size_t size = 3 * (size_t)light.layer_count * light.place.size[0] * light.place.size[1];
    return !flickers || (ARRAY_APPEND(set->bytes, layers, size) && ARRAY_PUSH(set->parts, light));
}

bool flickers_repaint(const flicker_set *set, double before, double time, image *picture)
{
    bool has_painted = false;
    for (size_t i = 0; i < set->parts.count; i++) {
        const layered_light *light = &set->parts.items[i];
        bool differs = isnan(before);
        for (size_t k = 0; !differs && k < light->layer_count; k++) {
            differs = level_at(light->patterns[k], before) != level_at(light->patterns[k], time);
        }
        if (differs) {
            paint(light, set->bytes.items + light->first_byte, time, picture);
            has_painted = true;
        }
    }
    return has_painted;
}
