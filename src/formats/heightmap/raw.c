// Grids with no header: the RAW files of terrain editors, and SRTM tiles.
#include "formats/common/files.h"
#include "formats/heightmap/georeference.h"

#define SRTM_VOID INT16_MIN

static uint32_t sample_at(const uint8_t *bytes, size_t size, bool big_endian)
{
    uint32_t value = 0;
    for (size_t i = 0; i < size; i++) {
        value = value << 8 | bytes[big_endian ? i : size - 1 - i];
    }
    return value;
}

// The side of the square that the bytes fill, or 0.
static double square_side(size_t file_size, size_t sample_size)
{
    double side = round(sqrt((double)file_size / (double)sample_size));
    return side * side * (double)sample_size == (double)file_size ? side : 0;
}

// Returns the bytes in one sample, or 0 after setting an error.
static size_t fit_raw(reader *in, const char *path, size_t file_size, double sides[2])
{
    const terrain_options *options = &in->job->options.terrain;
    const char *extension = strrchr(path, '.');
    // ".r16" states the bits, and ".raw" does not.
    size_t stated = (size_t)g_ascii_strtoull(extension + 2, NULL, 10) / 8;
    static const size_t likeliest_first[] = {2, 1, 4};
    for (size_t i = 0; i < COUNT_OF(likeliest_first); i++) {
        size_t size = likeliest_first[i];
        for (int k = 0; k < 2; k++) {
            sides[k] = options->raw_size[k] ? options->raw_size[k] : square_side(file_size, size);
        }
        if ((!stated || size == stated) &&
            sides[0] * sides[1] * (double)size == (double)file_size) {
            return size;
        }
    }
    size_t usual = stated ? stated : 2;
    if (options->raw_size[0]) {
        error_set(in->error, CLV_ERROR_FORMAT,
                  "%.0f x %.0f heights of %zu bits take %.0f bytes, but the file has %zu", sides[0],
                  sides[1], 8 * usual, sides[0] * sides[1] * (double)usual, file_size);
    } else {
        error_set(in->error, CLV_ERROR_FORMAT,
                  "the file's %zu bytes are not a square of %zu-bit heights; give its size with "
                  "--raw-size WxH",
                  file_size, 8 * usual);
    }
    return 0;
}

bool heightmap_read_raw(reader *in, const char *path, heightmap *map)
{
    const terrain_options *options = &in->job->options.terrain;
    g_autoptr(GBytes) file = file_read(path, in->error);
    double sides[2];
    size_t size = file ? fit_raw(in, path, g_bytes_get_size(file), sides) : 0;
    if (size == 0 || !heightmap_allocate(map, sides[0], sides[1], in->error)) {
        return false;
    }
    const uint8_t *bytes = g_bytes_get_data(file, NULL);
    bool big_endian = options->byte_order == BYTES_BIG_ENDIAN;
    for (size_t i = 0; i < (size_t)map->columns * map->rows; i++) {
        union {
            uint32_t whole;
            float real;
        } sample = {sample_at(bytes + i * size, size, big_endian)};
        map->heights[i] = size == 4 ? height_or_void(sample.real, NAN) : (float)sample.whole;
    }
    if (!options->raw_size[0] || (size > 1 && options->byte_order == BYTES_ASSUMED)) {
        source_warn(in->source, WARNING_ASSUMED,
                    "the heightmap has no header: assumed %u x %u heights of %zu bits%s "
                    "(--raw-size and --byte-order say otherwise)",
                    map->columns, map->rows, 8 * size,
                    size == 1    ? ""
                    : big_endian ? ", big-endian"
                                 : ", little-endian");
    }
    return true;
}

// A tile is named for its south-west node, as in N27E086.
static bool place_by_name(reader *in, const char *path, heightmap *map)
{
    g_autofree char *name = g_filename_display_basename(path);
    g_auto(GStrv) parts = g_regex_split_simple("([NS])([0-8]\\d)_?([EW])(\\d\\d\\d)", name,
                                               G_REGEX_CASELESS, G_REGEX_MATCH_DEFAULT);
    double across = 1.0 / (map->columns - 1), down = 1.0 / (map->rows - 1);
    map->is_elevation = true;
    if (g_strv_length(parts) < 5) {
        source_warn(in->source, WARNING_ASSUMED,
                    "the name gives no latitude, as N27E086.hgt does: assumed the equator");
        heightmap_set_degrees(map, across, down, 0);
        return true;
    }
    double south = (g_ascii_toupper(parts[1][0]) == 'S' ? -1 : 1) * g_ascii_strtod(parts[2], NULL);
    double west = (g_ascii_toupper(parts[3][0]) == 'W' ? -1 : 1) * g_ascii_strtod(parts[4], NULL);
    heightmap_set_degrees(map, across, down, south + 0.5);
    coordinate_system system = {0};
    bool done = coordinate_system_from_code(in, WORLD_GEODETIC_SYSTEM, &system);
    georeference_place(map, (clv_vec3){west - across / 2, south + 1 + down / 2, 0}, across, down,
                       system);
    return done;
}

bool heightmap_read_hgt(reader *in, const char *path, heightmap *map)
{
    g_autoptr(GBytes) file = (map->is_only_located ? file_map : file_read)(path, in->error);
    if (!file) {
        return false;
    }
    double side = square_side(g_bytes_get_size(file), 2);
    // From 50 degrees of latitude on, a tile of one arc second has half the columns.
    double half = round((sqrt(4 * (double)g_bytes_get_size(file) + 1) + 1) / 4);
    double columns = side > 0 ? side : half, rows = side > 0 ? side : 2 * half - 1;
    if (2 * columns * rows != (double)g_bytes_get_size(file)) {
        return FAIL(in->error, CLV_ERROR_FORMAT,
                    "the file's %zu bytes are not a square of 16-bit heights; an SRTM tile has "
                    "2884802 (1201 x 1201), 12970802 (1801 x 3601) or 25934402 (3601 x 3601)",
                    g_bytes_get_size(file));
    }
    if (!heightmap_allocate(map, columns, rows, in->error)) {
        return false;
    }
    const uint8_t *bytes = g_bytes_get_data(file, NULL);
    for (size_t i = 0; !map->is_only_located && i < (size_t)map->columns * map->rows; i++) {
        map->heights[i] = height_or_void((int16_t)sample_at(bytes + 2 * i, 2, true), SRTM_VOID);
    }
    return place_by_name(in, path, map);
}
