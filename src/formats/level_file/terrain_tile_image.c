// A terrain's tiles from an image, with a pixel for each.
#include "draw/terrain_colors.h"
#include "formats/common/files.h"
#include "formats/common/textures.h"
#include "formats/level_file/terrain.h"

#include <stb_image.h>

// Colours times the tiles that each is compared with.
#define MOST_COMPARISONS 200e6

typedef struct tile_legend {
    clv_vec3 *colors; // of the atlas tiles; NULL if a grey is the tile's number
    uint32_t count;
    GHashTable *tile_of_color;
} tile_legend;

static bool is_grey(const image *picture)
{
    bool are_equal = true;
    for (size_t i = 0; are_equal && i < (size_t)picture->width * (size_t)picture->height; i++) {
        const uint8_t *pixel = picture->pixels + 4 * i;
        are_equal = pixel[3] == 0 || (pixel[0] == pixel[1] && pixel[0] == pixel[2]);
    }
    return are_equal;
}

static bool read_legend(const field *list, tile_legend *legend)
{
    size_t count = json_array_size(list->json);
    if (!field_is_list(list, 1, "colours") ||
        !(count <= legend->count ||
          FIELD_FAIL(list, "there are %zu colours, but the atlas has %u tiles", count,
                     legend->count))) {
        return false;
    }
    legend->count = (uint32_t)count;
    legend->colors = ALLOCATE(clv_vec3, count);
    bool done = legend->colors || FAIL_MEMORY(list->in->error);
    for (size_t i = 0; done && i < count; i++) {
        field item = field_item(list, i);
        double rgb[3] = {0};
        done = field_numbers(&item, 3, rgb);
        legend->colors[i] = (clv_vec3){rgb[0], rgb[1], rgb[2]};
        for (int k = 0; done && k < 3; k++) {
            done = (rgb[k] >= 0 && rgb[k] <= 1) ||
                   FIELD_FAIL(&item, "%g is not between 0 and 1", rgb[k]);
        }
    }
    return done;
}

static uint32_t nearest_tile(const tile_legend *legend, const uint8_t *pixel)
{
    void *key = GUINT_TO_POINTER((guint)(pixel[0] << 16 | pixel[1] << 8 | pixel[2])), *known;
    if (g_hash_table_lookup_extended(legend->tile_of_color, key, NULL, &known)) {
        return GPOINTER_TO_UINT(known);
    }
    clv_vec3 color = {pixel[0] / 255.0, pixel[1] / 255.0, pixel[2] / 255.0};
    uint32_t nearest = 0;
    double least = HUGE_VAL;
    for (uint32_t i = 0; i < legend->count; i++) {
        clv_vec3 apart = vec3_sub(legend->colors[i], color);
        if (vec3_dot(apart, apart) < least) {
            least = vec3_dot(apart, apart);
            nearest = i;
        }
    }
    g_hash_table_insert(legend->tile_of_color, key, GUINT_TO_POINTER(nearest));
    return nearest;
}

// `deep` has the greys of a 16-bit image, or is NULL.
static bool assign_tiles(const image *picture, const uint16_t *deep, const tile_legend *legend,
                         terrain *ground, clv_error *error)
{
    for (size_t i = 0; i < (size_t)ground->rows * ground->columns; i++) {
        size_t row = i / ground->columns, column = i % ground->columns;
        size_t x = (2 * column + 1) * (size_t)picture->width / (2 * (size_t)ground->columns);
        size_t y = (2 * row + 1) * (size_t)picture->height / (2 * (size_t)ground->rows);
        size_t at = y * (size_t)picture->width + x;
        const uint8_t *pixel = picture->pixels + 4 * at;
        uint32_t tile = legend->colors ? nearest_tile(legend, pixel) : deep ? deep[at] : pixel[0];
        if (pixel[3] > 0 && tile >= legend->count) {
            return FAIL(error, CLV_ERROR_FORMAT,
                        "pixel %zu, %zu: its grey of %u is beyond the atlas, whose tiles are 0 to "
                        "%u; \"tile_colors\" gives each tile a colour",
                        x, y, tile, legend->count - 1);
        }
        if ((double)g_hash_table_size(legend->tile_of_color) * legend->count > MOST_COMPARISONS) {
            return FAIL(
                error, CLV_ERROR_LIMIT,
                "it has too many colours to match with %u tiles; \"drape\" shows a photograph",
                legend->count);
        }
        ground->tiles[i] = pixel[3] == 0 ? TILE_HOLE : (uint16_t)tile;
    }
    return true;
}

static bool take_image(const field *name, GBytes *file, tile_legend *legend, terrain *ground)
{
    reader *in = name->in;
    const uint8_t *bytes = g_bytes_get_data(file, NULL);
    int size = (int)g_bytes_get_size(file), width, height;
    image picture = {0};
    if (!image_decode(bytes, (size_t)size, &picture, in->error)) {
        return false;
    }
    // As with rows of numbers, a last row of heights may only light.
    ground->rows -=
        picture.width == (int)ground->columns && picture.height + 1 == (int)ground->rows;
    bool needs_means = !legend->colors && !is_grey(&picture);
    if (needs_means) {
        legend->colors = terrain_atlas_means(in->source, ground);
        legend->count = MIN(legend->count, terrain_atlas_count(in->source, ground));
    }
    bool is_deep = !legend->colors && stbi_is_16_bit_from_memory(bytes, size);
    uint16_t *deep =
        is_deep ? stbi_load_16_from_memory(bytes, size, &width, &height, NULL, 1) : NULL;
    ground->tiles = ALLOCATE(uint16_t, (size_t)ground->rows * ground->columns);
    bool done = ((ground->tiles && (deep || !is_deep) && (legend->colors || !needs_means)) ||
                 FAIL_MEMORY(in->error)) &&
                assign_tiles(&picture, deep, legend, ground, in->error);
    stbi_image_free(deep);
    free(picture.pixels);
    return done;
}

bool level_read_tile_image(const field *object, uint32_t atlas_tile_count, terrain *ground)
{
    field name = field_member(object, "tiles"), colors = field_member(object, "tile_colors");
    g_autoptr(GHashTable) known = g_hash_table_new(NULL, NULL);
    tile_legend legend = {NULL, MIN(atlas_tile_count, TILE_HOLE), known};
    g_autofree char *path = field_find_file(&name);
    bool done = path && (!colors.json || read_legend(&colors, &legend));
    if (done) {
        g_autoptr(GBytes) file = file_read(path, object->in->error);
        done = (file && take_image(&name, file, &legend, ground)) || field_blame_file(&name);
    }
    free(legend.colors);
    return done;
}
