#include "source/lightmaps.h"

#include "base/input_limits.h"
#include "base/sort.h"

#define RIM 1U

uint8_t *lightmaps_add(lightmap_set *set, int width, int height, uint32_t layer_count,
                       clv_error *error)
{
    size_t first = set->bytes.count, size = 3 * (size_t)width * (size_t)height * layer_count;
    if ((first + size) / 3 > LIMIT_LIGHTMAP_PIXELS) {
        error_set(error, CLV_ERROR_LIMIT, "the lightmaps have more than %u million pixels",
                  LIMIT_LIGHTMAP_PIXELS / 1000000);
        return NULL;
    }
    layered_light light = {{{0, 0}, {(uint32_t)width, (uint32_t)height}, ALL_RIMS},
                           layer_count,
                           .first_byte = (uint32_t)first};
    bool done = (ARRAY_RESIZE(set->bytes, first + size) &&
                 ARRAY_PUSH(set->maps, (lightmap){light, false})) ||
                FAIL_MEMORY(error);
    return done ? memset(set->bytes.items + first, 0, size) : NULL;
}

bool lightmaps_use(lightmap_set *set, uint32_t index, const clv_source *source, size_t first,
                   clv_error *error)
{
    return ARRAY_PUSH(set->users, (lit_vertices){index, first, source->mesh.vertices.count}) ||
           FAIL_MEMORY(error);
}

typedef struct ranked {
    uint32_t rank, index;
} ranked;

static int compare_ranks(const void *first, const void *second)
{
    const ranked *a = first, *b = second;
    return a->rank != b->rank ? COMPARE(b->rank, a->rank) : COMPARE(a->index, b->index);
}

// Shelf packing, tallest first, into a roughly square atlas. Those with backs come last, on shelves
// of their own, which are then repeated.
bool lightmaps_arrange(lightmap_set *set, image *picture)
{
    const uint32_t one_sided = 1U << 31;
    ranked *order = HEAP_NEW(set->maps.heap, ranked, set->maps.count);
    if (!order) {
        return false;
    }
    double area = 0, width = 1;
    for (uint32_t i = 0; i < set->maps.count; i++) {
        const lightmap *map = &set->maps.items[i];
        const uint32_t *size = map->light.place.size;
        order[i] = (ranked){size[1] | (map->has_back ? 0 : one_sided), i};
        area += (1.0 + map->has_back) * (size[0] + 2 * RIM) * (size[1] + 2 * RIM);
        width = greater(width, size[0] + 2 * RIM);
    }
    width = greater(width, ceil(sqrt(area)));
    SORT(ranked, order, set->maps.count, compare_ranks);
    uint32_t x = 0, y = 0, height = 0, first_with_back = NO_INDEX;
    for (size_t i = 0; i < set->maps.count; i++) {
        lightmap *map = &set->maps.items[order[i].index];
        light_rectangle *place = &map->light.place;
        bool starts_backs = map->has_back && first_with_back == NO_INDEX;
        if (x + place->size[0] + 2 * RIM > width || starts_backs) {
            x = 0;
            y = height;
        }
        first_with_back = starts_backs ? y : first_with_back;
        place->corner[0] = x + RIM;
        place->corner[1] = y + RIM;
        x += place->size[0] + 2 * RIM;
        height = (uint32_t)greater(height, y + place->size[1] + 2 * RIM);
    }
    heap_free(set->maps.heap, order);
    set->back_rows = first_with_back == NO_INDEX ? 0 : height - first_with_back;
    picture->width = (int)width;
    picture->height = (int)(height + set->back_rows);
    picture->pixels =
        heap_take_zeroed(set->maps.heap, (size_t)picture->width * (size_t)picture->height, 4);
    return picture->pixels != NULL;
}

bool lightmaps_pack(lightmap_set *set, clv_source *source, clv_error *error)
{
    if (set->maps.count == 0) {
        return true;
    }
    image picture = {.name = "lightmaps"};
    uint32_t index = (uint32_t)source->images.count;
    if (!(lightmaps_arrange(set, &picture) || FAIL_MEMORY(error)) ||
        !source_add_image(source, picture, error)) {
        return false;
    }
    bool done = true;
    for (size_t i = 0; done && i < set->maps.count; i++) {
        layered_light light = set->maps.items[i].light;
        light.image = index;
        done = flickers_paint_new(&source->flickers, light, set->bytes.items + light.first_byte,
                                  &picture);
    }
    for (size_t i = 0; i < set->users.count; i++) {
        const light_rectangle *place = &set->maps.items[set->users.items[i].lightmap].light.place;
        for (size_t k = set->users.items[i].first; k < set->users.items[i].end; k++) {
            float *uv = source->mesh.vertices.items[k].lightmap_uv;
            uv[0] =
                (float)((place->corner[0] + clamp(uv[0], 0, 1) * place->size[0]) / picture.width);
            uv[1] =
                (float)((place->corner[1] + clamp(uv[1], 0, 1) * place->size[1]) / picture.height);
        }
    }
    for (size_t i = 0; i < source->materials.count; i++) {
        clv_material *material = &source->materials.items[i];
        if (material->lightmap == LIGHTMAP_TO_COME) {
            material->lightmap = index;
            material->lightmap_gain = LIGHTMAP_GAIN;
        }
    }
    return done || FAIL_MEMORY(error);
}

void lightmaps_free(lightmap_set *set)
{
    ARRAY_FREE(set->maps);
    ARRAY_FREE(set->bytes);
    ARRAY_FREE(set->users);
}
