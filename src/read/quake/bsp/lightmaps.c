#include "read/quake/bsp/lightmaps.h"

#include "base/input_limits.h"

#include <glib.h>

// Anti-aliasing reads a little past a polygon's edge, so each lightmap's rim is repeated.
#define BORDER 1

uint8_t *lightmaps_add(lightmap_set *set, int width, int height, clv_error *error)
{
    size_t first = set->bytes.count, size = 3 * (size_t)width * (size_t)height;
    if ((first + size) / 3 > LIMIT_LIGHTMAP_PIXELS) {
        error_set(error, CLV_ERROR_LIMIT, "the lightmaps have more than %u million pixels",
                  LIMIT_LIGHTMAP_PIXELS / 1000000);
        return NULL;
    }
    bool done = (ARRAY_RESIZE(set->bytes, first + size) &&
                 ARRAY_PUSH(set->maps, (lightmap){width, height, first, 0, 0})) ||
                FAIL_MEMORY(error);
    return done ? memset(set->bytes.items + first, 0, size) : NULL;
}

bool lightmaps_use(lightmap_set *set, uint32_t index, const clv_scene *scene, size_t first,
                   clv_error *error)
{
    return ARRAY_PUSH(set->users, (lit_vertices){index, first, scene->vertices.count}) ||
           FAIL_MEMORY(error);
}

typedef struct ranked {
    int height;
    uint32_t index;
} ranked;

static int taller_first(const void *first, const void *second)
{
    const ranked *a = first, *b = second;
    return a->height != b->height ? b->height - a->height
                                  : (a->index > b->index) - (a->index < b->index);
}

// In rows, the tallest first. Sets the picture's size.
static bool arrange(lightmap_set *set, image *picture)
{
    ranked *order = ALLOCATE(ranked, set->maps.count);
    if (!order) {
        return false;
    }
    double area = 0;
    for (uint32_t i = 0; i < set->maps.count; i++) {
        const lightmap *map = &set->maps.items[i];
        order[i] = (ranked){map->height, i};
        area += (double)(map->width + 2 * BORDER) * (map->height + 2 * BORDER);
        picture->width = MAX(picture->width, map->width + 2 * BORDER);
    }
    picture->width = MAX(picture->width, (int)ceil(sqrt(area)));
    qsort(order, set->maps.count, sizeof *order, taller_first);
    int x = 0, y = 0;
    for (size_t i = 0; i < set->maps.count; i++) {
        lightmap *map = &set->maps.items[order[i].index];
        if (x + map->width + 2 * BORDER > picture->width) {
            x = 0;
            y = picture->height;
        }
        map->x = x + BORDER;
        map->y = y + BORDER;
        x += map->width + 2 * BORDER;
        picture->height = MAX(picture->height, y + map->height + 2 * BORDER);
    }
    free(order);
    return true;
}

static void paint(const lightmap *map, const uint8_t *colors, image *picture)
{
    for (int y = -BORDER; y < map->height + BORDER; y++) {
        const uint8_t *row = colors + 3 * (size_t)(CLAMP(y, 0, map->height - 1) * map->width);
        uint8_t *out = picture->pixels + 4 * ((size_t)(map->y + y) * (size_t)picture->width +
                                              (size_t)(map->x - BORDER));
        for (int x = -BORDER; x < map->width + BORDER; x++, out += 4) {
            memcpy(out, row + 3 * CLAMP(x, 0, map->width - 1), 3);
            out[3] = 255;
        }
    }
}

bool lightmaps_pack(lightmap_set *set, clv_scene *scene, clv_error *error)
{
    if (set->maps.count == 0) {
        return true;
    }
    image picture = {.name = "lightmaps"};
    if (!arrange(set, &picture) ||
        !(picture.pixels = ALLOCATE(uint8_t, 4 * (size_t)picture.width * (size_t)picture.height))) {
        return FAIL_MEMORY(error);
    }
    for (size_t i = 0; i < set->maps.count; i++) {
        paint(&set->maps.items[i], set->bytes.items + set->maps.items[i].first_byte, &picture);
    }
    for (size_t i = 0; i < set->users.count; i++) {
        const lightmap *map = &set->maps.items[set->users.items[i].lightmap];
        for (size_t k = set->users.items[i].first; k < set->users.items[i].end; k++) {
            float *uv = scene->vertices.items[k].lightmap_uv;
            uv[0] = (float)((map->x + clamp(uv[0], 0, 1) * map->width) / picture.width);
            uv[1] = (float)((map->y + clamp(uv[1], 0, 1) * map->height) / picture.height);
        }
    }
    for (size_t i = 0; i < scene->materials.count; i++) {
        material *look = &scene->materials.items[i];
        if (look->lightmap == LIGHTMAP_TO_COME) {
            look->lightmap = (uint32_t)scene->images.count;
            look->lightmap_gain = LIGHTMAP_GAIN;
        }
    }
    return scene_add_image(scene, picture, error);
}

void lightmaps_free(lightmap_set *set)
{
    ARRAY_FREE(set->maps);
    ARRAY_FREE(set->bytes);
    ARRAY_FREE(set->users);
}
