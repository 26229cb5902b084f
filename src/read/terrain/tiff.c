// Single-band TIFF, in strips or tiles, with the GeoTIFF tags that give the cell's size.
#include "base/input_limits.h"
#include "read/files.h"
#include "read/terrain/heightmap.h"

#include <tiffio.h>

enum {
    TAG_PIXEL_SCALE = 33550,
    TAG_TIE_POINT = 33922,
    TAG_TRANSFORMATION = 34264,
    TAG_GEO_KEYS = 34735,

    KEY_MODEL = 1024,
    KEY_PROJECTION = 3072,
    KEY_LINEAR_UNIT = 3076,
    KEY_VERTICAL_UNIT = 4099,

    MODEL_GEOGRAPHIC = 2,
    PROJECTION_WEB_MERCATOR = 3857,
    UNIT_FOOT = 9002,
    UNIT_SURVEY_FOOT = 9003,
};

#define WEB_MERCATOR_RADIUS 6378137.0

typedef struct tiff_reader {
    TIFF *file;
    clv_error cause; // libtiff's first complaint
    uint16_t bits, sample_format;
    double no_data;
} tiff_reader;

__attribute__((format(printf, 4, 0))) static int note_error(G_GNUC_UNUSED TIFF *file, void *context,
                                                            G_GNUC_UNUSED const char *module,
                                                            const char *format, va_list arguments)
{
    clv_error *cause = context;
    if (cause && !cause->message[0]) {
        g_vsnprintf(cause->message, sizeof cause->message, format, arguments);
    }
    return 1; // handled, so libtiff prints nothing
}

// The values of a tag that libtiff may not know, or NULL unless it has `least` of this type.
static const void *tag_values(TIFF *file, uint32_t tag, TIFFDataType type, uint32_t least,
                              uint32_t *count)
{
    const TIFFField *kind = TIFFFindField(file, tag, TIFF_ANY);
    void *values = NULL;
    *count = 0;
    if (!kind || TIFFFieldDataType(kind) != type) {
        return NULL;
    }
    if (TIFFFieldPassCount(kind) && TIFFFieldReadCount(kind) == TIFF_VARIABLE2) {
        TIFFGetField(file, tag, count, &values);
    } else if (!TIFFFieldPassCount(kind) && type == TIFF_ASCII &&
               TIFFGetField(file, tag, &values)) {
        *count = (uint32_t)strlen(values);
    }
    return *count >= least ? values : NULL;
}

// After a header, each key is four numbers: its name, 0 for a value in place, a count, the value.
static unsigned geo_key(TIFF *file, unsigned name)
{
    uint32_t count;
    const uint16_t *keys = tag_values(file, TAG_GEO_KEYS, TIFF_SHORT, 4, &count);
    for (uint32_t i = 4; keys && i + 4 <= count; i += 4) {
        if (keys[i] == name && keys[i + 1] == 0) {
            return keys[i + 3];
        }
    }
    return 0;
}

static double metres_in(unsigned unit, double otherwise)
{
    return unit == UNIT_FOOT || unit == UNIT_SURVEY_FOOT ? 0.3048 : unit ? 1 : otherwise;
}

// Returns whether the rows run from south to north.
static bool read_cell_size(TIFF *file, heightmap *map)
{
    uint32_t count;
    const double *scale = tag_values(file, TAG_PIXEL_SCALE, TIFF_DOUBLE, 2, &count);
    const double *tie = tag_values(file, TAG_TIE_POINT, TIFF_DOUBLE, 6, &count);
    const double *matrix = tag_values(file, TAG_TRANSFORMATION, TIFF_DOUBLE, 16, &count);
    double width = 0, depth = 0, top = 0;
    if (scale) {
        width = fabs(scale[0]);
        depth = scale[1];
        top = tie ? tie[4] + tie[1] * depth : 0;
    } else if (matrix) {
        width = hypot(matrix[0], matrix[4]);
        depth = copysign(hypot(matrix[1], matrix[5]), -matrix[5]);
        top = matrix[7];
    }
    double middle = top - depth * map->rows / 2;
    if (!isnormal(width * depth) || !isfinite(middle)) {
        return false;
    }
    // The cell is given in the unit of the heights, which is the map's own unless it says so.
    bool is_geographic = geo_key(file, KEY_MODEL) == MODEL_GEOGRAPHIC;
    double across = is_geographic ? 1 : metres_in(geo_key(file, KEY_LINEAR_UNIT), 1);
    double upward = metres_in(geo_key(file, KEY_VERTICAL_UNIT), across);
    map->cell[0] = width;
    map->cell[1] = fabs(depth);
    if (is_geographic) {
        heightmap_set_degrees(map, width, fabs(depth), middle);
    } else if (geo_key(file, KEY_PROJECTION) == PROJECTION_WEB_MERCATOR) {
        across /= cosh(middle / WEB_MERCATOR_RADIUS);
    }
    map->cell[0] *= across / upward;
    map->cell[1] *= across / upward;
    map->is_elevation = upward == 1;
    return depth < 0;
}

static double sample_of(const tiff_reader *in, const void *samples, size_t i)
{
    if (in->sample_format == SAMPLEFORMAT_IEEEFP) {
        return in->bits == 32 ? ((const float *)samples)[i] : ((const double *)samples)[i];
    }
    double value = in->bits == 8    ? ((const uint8_t *)samples)[i]
                   : in->bits == 16 ? ((const uint16_t *)samples)[i]
                                    : (double)((const uint32_t *)samples)[i];
    double values = (double)(1ULL << in->bits);
    return in->sample_format == SAMPLEFORMAT_INT && value >= values / 2 ? value - values : value;
}

static bool read_sample_kind(tiff_reader *in, clv_error *error)
{
    uint16_t bands = 1;
    TIFFGetFieldDefaulted(in->file, TIFFTAG_SAMPLESPERPIXEL, &bands);
    TIFFGetFieldDefaulted(in->file, TIFFTAG_BITSPERSAMPLE, &in->bits);
    TIFFGetFieldDefaulted(in->file, TIFFTAG_SAMPLEFORMAT, &in->sample_format);
    if (bands != 1) {
        return FAIL(error, CLV_ERROR_FORMAT, "the image has %u bands, and a heightmap has one",
                    bands);
    }
    bool is_real = in->sample_format == SAMPLEFORMAT_IEEEFP;
    uint32_t length;
    const char *stated = tag_values(in->file, TIFFTAG_GDAL_NODATA, TIFF_ASCII, 1, &length);
    g_autofree char *text = g_strndup(stated, length);
    in->no_data = text ? g_ascii_strtod(text, NULL) : NAN;
    in->no_data = is_real && in->bits == 32 ? height_or_void(in->no_data, NAN) : in->no_data;
    return (in->sample_format <= SAMPLEFORMAT_VOID &&
            (in->bits == 32 || (is_real ? in->bits == 64 : in->bits == 8 || in->bits == 16))) ||
           FAIL(error, CLV_ERROR_FORMAT,
                "the samples are not integers of 8, 16 or 32 bits, or floats of 32 or 64");
}

// A part is a tile or, in an image of strips, one row. GDAL leaves out parts that are all void.
static bool read_part(const tiff_reader *in, uint32_t top, uint32_t left, void *samples,
                      bool *is_absent)
{
    bool is_tiled = TIFFIsTiled(in->file);
    uint32_t index =
        is_tiled ? TIFFComputeTile(in->file, left, top, 0, 0) : TIFFComputeStrip(in->file, top, 0);
    int failed = 0;
    *is_absent = TIFFGetStrileByteCountWithErr(in->file, index, &failed) == 0 && !failed;
    return *is_absent || (is_tiled ? TIFFReadTile(in->file, samples, left, top, 0, 0)
                                   : TIFFReadScanline(in->file, samples, top, 0)) >= 0;
}

static bool read_parts(const tiff_reader *in, bool from_south, heightmap *map, clv_error *error)
{
    uint32_t width = map->columns, height = 1;
    if (TIFFIsTiled(in->file)) {
        TIFFGetField(in->file, TIFFTAG_TILEWIDTH, &width);
        TIFFGetField(in->file, TIFFTAG_TILELENGTH, &height);
    }
    if (width == 0 || height == 0 || width > LIMIT_TERRAIN_SIDE || height > LIMIT_TERRAIN_SIDE) {
        return FAIL(error, CLV_ERROR_LIMIT, "the image is stored in tiles of %u x %u", width,
                    height);
    }
    // libtiff fills as much as it reckons that a part holds.
    uint64_t stated =
        TIFFIsTiled(in->file) ? TIFFTileSize64(in->file) : TIFFScanlineSize64(in->file);
    if (stated != (uint64_t)width * height * in->bits / 8) {
        return FAIL(error, CLV_ERROR_FORMAT, "the image is damaged, or is not one plain band");
    }
    void *samples = calloc(stated, 1);
    bool done = samples || FAIL_MEMORY(error);
    for (uint32_t top = 0; done && top < map->rows; top += height) {
        for (uint32_t left = 0; done && left < map->columns; left += width) {
            bool is_absent;
            done = read_part(in, top, left, samples, &is_absent) ||
                   FAIL(error, CLV_ERROR_FORMAT, "row %u, column %u: the image is damaged (%s)",
                        top + 1, left + 1, in->cause.message);
            for (uint32_t y = 0; done && y < MIN(height, map->rows - top); y++) {
                size_t row = from_south ? map->rows - 1 - top - y : top + y;
                for (uint32_t x = 0; x < MIN(width, map->columns - left); x++) {
                    double value = is_absent ? NAN : sample_of(in, samples, (size_t)y * width + x);
                    map->heights[row * map->columns + left + x] =
                        height_or_void(value, in->no_data);
                }
            }
        }
    }
    free(samples);
    return done;
}

bool heightmap_read_tiff(reader *in, const char *path, heightmap *map)
{
    if (!file_check(path, in->error)) {
        return false;
    }
    TIFFOpenOptions *options = TIFFOpenOptionsAlloc();
    if (!options) {
        return FAIL_MEMORY(in->error);
    }
    tiff_reader tiff = {0};
    TIFFOpenOptionsSetErrorHandlerExtR(options, note_error, &tiff.cause);
    TIFFOpenOptionsSetWarningHandlerExtR(options, note_error, NULL);
    tiff.file = TIFFOpenExt(path, "rm", options); // m: read it, and map none of it into memory
    TIFFOpenOptionsFree(options);
    if (!tiff.file) {
        return FAIL(in->error, CLV_ERROR_FORMAT, "this is not a TIFF image, or it is damaged (%s)",
                    tiff.cause.message);
    }
    uint32_t columns = 0, rows = 0;
    TIFFGetField(tiff.file, TIFFTAG_IMAGEWIDTH, &columns);
    TIFFGetField(tiff.file, TIFFTAG_IMAGELENGTH, &rows);
    bool done = read_sample_kind(&tiff, in->error) &&
                heightmap_allocate(map, columns, rows, in->error) &&
                read_parts(&tiff, read_cell_size(tiff.file, map), map, in->error);
    TIFFClose(tiff.file);
    return done;
}
