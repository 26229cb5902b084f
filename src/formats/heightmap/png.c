// Heightmaps in PNG: grey at 8 or 16 bits, and the two ways that map tiles pack metres into RGB.
#include "formats/common/files.h"
#include "formats/common/textures.h"
#include "formats/heightmap/georeference.h"

#include <stb_image.h>

// Lossy tools leave a grey image's channels this far apart, of 255.
#define GREY_SPREAD 3

#define EQUATOR_METRES 40075016.686

typedef struct pixels {
    void *samples;
    size_t count;
    int channels;
    bool is_deep; // 16 bits
} pixels;

static int channel_of(const pixels *image_data, size_t pixel, int channel)
{
    size_t at = pixel * (size_t)image_data->channels + (size_t)channel;
    return image_data->is_deep ? ((const uint16_t *)image_data->samples)[at]
                               : ((const uint8_t *)image_data->samples)[at];
}

static bool is_clear(const pixels *from, size_t pixel)
{
    return channel_of(from, pixel, from->channels - 1) == 0;
}

static double decode(const pixels *from, size_t pixel, height_encoding encoding)
{
    if (from->channels < 3) {
        return channel_of(from, pixel, 0);
    }
    double red = channel_of(from, pixel, 0), green = channel_of(from, pixel, 1),
           blue = channel_of(from, pixel, 2);
    return encoding == ENCODING_TERRARIUM     ? 256 * red + green + blue / 256 - 32768
           : encoding == ENCODING_TERRAIN_RGB ? (65536 * red + 256 * green + blue) / 10 - 10000
                                              : (red + green + blue) / 3;
}

// Heights that the Earth has give a red of 0 to 2 in Terrain-RGB, and of 84 to 163 in Terrarium,
// where black is a void.
static height_encoding recognise(reader *in, const pixels *from)
{
    bool is_grey = true, is_terrarium = !from->is_deep, is_terrain_rgb = !from->is_deep;
    int spread = GREY_SPREAD * (from->is_deep ? 257 : 1);
    for (size_t i = 0; from->channels >= 3 && i < from->count; i++) {
        int red = channel_of(from, i, 0), green = channel_of(from, i, 1),
            blue = channel_of(from, i, 2);
        if (!is_clear(from, i)) {
            is_grey &= abs(red - green) <= spread && abs(red - blue) <= spread;
            is_terrarium &= (red >= 84 && red <= 163) || red + green + blue == 0;
            is_terrain_rgb &= red <= 2;
        }
    }
    if (!is_grey && !is_terrarium && !is_terrain_rgb) {
        source_warn(in->source, WARNING_ASSUMED,
                    "the image is neither grey, Terrarium nor Terrain-RGB: assumed that brightness "
                    "is height (--encoding says otherwise)");
    }
    return is_grey          ? ENCODING_GREY
           : is_terrain_rgb ? ENCODING_TERRAIN_RGB
           : is_terrarium   ? ENCODING_TERRARIUM
                            : ENCODING_GREY;
}

// A web map's tile is saved as ZOOM/X/Y.png or ZOOM-X-Y.png. Returns the parts of such a path, of
// which 1, 3 and 5 are those numbers, or NULL.
static GStrv split_map_tile(const char *path)
{
    g_autofree char *whole = g_canonicalize_filename(path, NULL);
    g_autofree char *name = g_utf8_make_valid(whole, -1);
    g_auto(GStrv) parts =
        g_regex_split_simple("(?<!\\d)(\\d\\d?)([/_-])(\\d+)([/_-])(\\d+)((?:@2x)?\\.png)$", name,
                             G_REGEX_CASELESS, G_REGEX_MATCH_DEFAULT);
    double tiles = g_strv_length(parts) < 7 ? 0 : exp2(g_ascii_strtod(parts[1], NULL));
    return tiles > 0 && tiles <= 0x1p24 && g_ascii_strtod(parts[3], NULL) < tiles &&
                   g_ascii_strtod(parts[5], NULL) < tiles
               ? g_steal_pointer(&parts)
               : NULL;
}

bool map_tile_list_neighbours(const char *path, GPtrArray *paths)
{
    g_auto(GStrv) parts = split_map_tile(path);
    for (int i = 0; parts && i < 9; i++) {
        int east = i % 3 - 1, south = i / 3 - 1;
        if (east != 0 || south != 0) {
            g_ptr_array_add(paths,
                            g_strdup_printf("%s%s%s%.0f%s%.0f%s", parts[0], parts[1], parts[2],
                                            g_ascii_strtod(parts[3], NULL) + east, parts[4],
                                            g_ascii_strtod(parts[5], NULL) + south, parts[6]));
        }
    }
    return parts != NULL;
}

static bool measure_map_tile(reader *in, const char *path, heightmap *map)
{
    g_auto(GStrv) parts = split_map_tile(path);
    if (!parts) {
        return true;
    }
    double tiles = exp2(g_ascii_strtod(parts[1], NULL));
    double x = g_ascii_strtod(parts[3], NULL), y = g_ascii_strtod(parts[5], NULL);
    double cosine_of_latitude = 1 / cosh(PI * (1 - 2 * (y + 0.5) / tiles));
    map->spacing[0] = map->spacing[1] = EQUATOR_METRES * cosine_of_latitude / tiles / map->columns;
    coordinate_system system = {0};
    bool done = coordinate_system_from_code(in, WEB_MERCATOR, &system);
    georeference_place(
        map, vec3_scale((clv_vec3){x / tiles - 0.5, 0.5 - y / tiles, 0}, EQUATOR_METRES),
        EQUATOR_METRES / tiles / map->columns, EQUATOR_METRES / tiles / map->rows, system);
    return done;
}

static bool convert(reader *in, const pixels *from, heightmap *map)
{
    height_encoding encoding = in->job->options.terrain.encoding;
    encoding = encoding == ENCODING_RECOGNISED ? recognise(in, from) : encoding;
    map->is_elevation = encoding != ENCODING_GREY;
    if (map->is_elevation && (from->channels < 3 || from->is_deep)) {
        return FAIL(in->error, CLV_ERROR_FORMAT, "that --encoding needs an image in 8-bit RGB");
    }
    map->format = encoding == ENCODING_TERRARIUM     ? "terrarium"
                  : encoding == ENCODING_TERRAIN_RGB ? "terrain-rgb"
                                                     : map->format;
    double black = encoding == ENCODING_TERRARIUM     ? -32768
                   : encoding == ENCODING_TERRAIN_RGB ? -10000
                                                      : NAN;
    for (size_t i = 0; i < from->count; i++) {
        map->heights[i] =
            is_clear(from, i) ? NAN : height_or_void(decode(from, i, encoding), black);
    }
    return true;
}

bool heightmap_read_png(reader *in, const char *path, heightmap *map)
{
    int width = 0, height = 0;
    pixels from = {0};
    g_autoptr(GBytes) file = file_read(path, in->error);
    if (!file) {
        return false;
    }
    const uint8_t *bytes = g_bytes_get_data(file, NULL);
    int size = (int)g_bytes_get_size(file);
    if (!png_stated_size(bytes, (size_t)size, &width, &height)) {
        return FAIL(in->error, CLV_ERROR_FORMAT,
                    "this is not a PNG image, or its header is damaged");
    }
    if (!heightmap_allocate(map, width, height, in->error)) {
        return false;
    }
    from.count = (size_t)width * (size_t)height;
    from.is_deep = stbi_is_16_bit_from_memory(bytes, size);
    // Always with alpha: stb does not count a transparent colour, which is how GDAL marks voids.
    if (!stbi_info_from_memory(bytes, size, NULL, NULL, &from.channels)) {
        return FAIL(in->error, CLV_ERROR_FORMAT,
                    "the image's header is damaged, or it has over a billion samples");
    }
    from.channels += from.channels % 2;
    from.samples =
        from.is_deep
            ? (void *)stbi_load_16_from_memory(bytes, size, &width, &height, NULL, from.channels)
            : (void *)stbi_load_from_memory(bytes, size, &width, &height, NULL, from.channels);
    g_clear_pointer(&file, g_bytes_unref);
    bool done = from.samples ? convert(in, &from, map)
                             : FAIL(in->error, CLV_ERROR_FORMAT, "the image is damaged (%s)",
                                    stbi_failure_reason());
    stbi_image_free(from.samples);
    if (done && map->is_elevation) {
        done = measure_map_tile(in, path, map) &&
               georeference_apply(in, path, georeference_none(), map);
    }
    return done;
}
