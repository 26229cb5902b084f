// TIFF's samples, in strips or tiles: a band of heights with an alpha band or a mask, or a picture.
#include "formats/heightmap/tiff.h"

#include "base/input_limits.h"
#include "formats/common/files.h"
#include "formats/common/textures.h"

LAZY_DEFINE(libtiff, TIFF_FUNCTIONS)

typedef struct tiff_reader {
    reader *in;
    heightmap *map;
    TIFF *file;
    clv_error cause; // libtiff's first complaint

    // Of the image in hand.
    uint16_t bits, sample_format, bands;
    bool is_interleaved;
    double no_data;
} tiff_reader;

// What a band is read for.
typedef enum band_use {
    BAND_HEIGHTS,
    BAND_COVER, // where it is 0 there is a void
} band_use;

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

static uint16_t short_field(TIFF *file, uint32_t tag, uint16_t otherwise)
{
    libtiff.TIFFGetField(file, tag, &otherwise);
    return otherwise;
}

static uint32_t long_field(TIFF *file, uint32_t tag)
{
    uint32_t value = 0;
    libtiff.TIFFGetField(file, tag, &value);
    return value;
}

// IEEE 754's binary16: a sign, five bits of exponent and ten of fraction.
static double half_float(uint32_t bits)
{
    int exponent = (int)(bits >> 10 & 31);
    double fraction = bits & 1023;
    double size = exponent == 31  ? NAN
                  : exponent == 0 ? ldexp(fraction, -24)
                                  : ldexp(1024 + fraction, exponent - 25);
    return bits & 0x8000 ? -size : size;
}

// libtiff has put whole bytes in this machine's order. Other sizes are packed, high bit first.
static uint64_t bits_at(const void *row, size_t index, unsigned bits)
{
    if (bits == 8 || bits == 16 || bits == 32 || bits == 64) {
        return bits == 8    ? ((const uint8_t *)row)[index]
               : bits == 16 ? ((const uint16_t *)row)[index]
               : bits == 32 ? ((const uint32_t *)row)[index]
                            : ((const uint64_t *)row)[index];
    }
    uint64_t value = 0;
    for (size_t at = index * bits; at < (index + 1) * bits; at++) {
        value = value << 1 | (((const uint8_t *)row)[at / 8] >> (7 - at % 8) & 1U);
    }
    return value;
}

static double sample_of(const tiff_reader *tiff, const void *row, size_t index)
{
    if (tiff->sample_format == SAMPLEFORMAT_IEEEFP) {
        return tiff->bits == 16   ? half_float(((const uint16_t *)row)[index])
               : tiff->bits == 32 ? ((const float *)row)[index]
                                  : ((const double *)row)[index];
    }
    uint64_t value = bits_at(row, index, tiff->bits), sign = 1ULL << (tiff->bits - 1);
    return tiff->sample_format == SAMPLEFORMAT_INT ? (double)(int64_t)((value ^ sign) - sign)
                                                   : (double)value;
}

static bool read_sample_kind(tiff_reader *tiff)
{
    tiff->bands = short_field(tiff->file, TIFFTAG_SAMPLESPERPIXEL, 1);
    tiff->bits = short_field(tiff->file, TIFFTAG_BITSPERSAMPLE, 1);
    tiff->sample_format = short_field(tiff->file, TIFFTAG_SAMPLEFORMAT, SAMPLEFORMAT_UINT);
    tiff->is_interleaved =
        short_field(tiff->file, TIFFTAG_PLANARCONFIG, PLANARCONFIG_CONTIG) == PLANARCONFIG_CONTIG;
    bool is_real = tiff->sample_format == SAMPLEFORMAT_IEEEFP;
    tiff->no_data = geotiff_no_data(tiff->file);
    if (is_real && tiff->bits == 32) {
        tiff->no_data = height_or_void(tiff->no_data, NAN);
    } else if (is_real && tiff->bits == 16 && isnormal(tiff->no_data)) {
        double unit = ldexp(1, MAX(ilogb(tiff->no_data), -14) - 10);
        tiff->no_data = nearbyint(tiff->no_data / unit) * unit;
    }
    return (tiff->sample_format <= SAMPLEFORMAT_VOID &&
            (tiff->bits == 16 || tiff->bits == 32 || tiff->bits == 64 ||
             (!is_real && tiff->bits > 0 && tiff->bits < 16))) ||
           FAIL(
               tiff->in->error, CLV_ERROR_FORMAT,
               "the samples are not integers of 1 to 16, 32 or 64 bits, or floats of 16, 32 or 64");
}

// A part is a tile or, in an image of strips, one row.
typedef struct image_part {
    uint32_t top, left, width, height;
    size_t row_bytes;
    uint8_t *samples;
    bool is_absent; // GDAL leaves out parts that are all void
} image_part;

static bool read_part(const tiff_reader *tiff, uint16_t band, image_part *part)
{
    TIFF *file = tiff->file;
    bool is_tiled = libtiff.TIFFIsTiled(file);
    uint16_t plane = tiff->is_interleaved ? 0 : band;
    uint32_t index = is_tiled ? libtiff.TIFFComputeTile(file, part->left, part->top, 0, plane)
                              : libtiff.TIFFComputeStrip(file, part->top, plane);
    int failed = 0;
    part->is_absent = libtiff.TIFFGetStrileByteCountWithErr(file, index, &failed) == 0 && !failed;
    return part->is_absent ||
           (is_tiled ? libtiff.TIFFReadTile(file, part->samples, part->left, part->top, 0, plane)
                     : libtiff.TIFFReadScanline(file, part->samples, part->top, plane)) >= 0 ||
           FAIL(tiff->in->error, CLV_ERROR_FORMAT, "row %u, column %u: the image is damaged (%s)",
                part->top + 1, part->left + 1, tiff->cause.message);
}

static void store_part(const tiff_reader *tiff, const image_part *part, uint16_t band, band_use use)
{
    const heightmap *map = tiff->map;
    for (size_t y = 0; y < MIN(part->height, map->rows - part->top); y++) {
        const uint8_t *row = part->samples + y * part->row_bytes;
        float *heights = map->heights + (part->top + y) * map->columns + part->left;
        for (size_t x = 0; x < MIN(part->width, map->columns - part->left); x++) {
            size_t index = tiff->is_interleaved ? x * tiff->bands + band : x;
            double value = part->is_absent ? NAN : sample_of(tiff, row, index);
            heights[x] = use == BAND_HEIGHTS ? height_or_void(value, tiff->no_data)
                         : value > 0         ? heights[x]
                                             : NAN;
        }
    }
}

static bool read_band(const tiff_reader *tiff, uint16_t band, band_use use)
{
    clv_error *error = tiff->in->error;
    bool is_tiled = libtiff.TIFFIsTiled(tiff->file);
    image_part part = {.width = is_tiled ? long_field(tiff->file, TIFFTAG_TILEWIDTH)
                                         : tiff->map->columns,
                       .height = is_tiled ? long_field(tiff->file, TIFFTAG_TILELENGTH) : 1};
    size_t samples = (size_t)part.width * (tiff->is_interleaved ? tiff->bands : 1);
    part.row_bytes = (samples * tiff->bits + 7) / 8;
    if (samples == 0 || part.height == 0 || part.height > LIMIT_TERRAIN_SIDE ||
        samples * part.height > (size_t)LIMIT_TERRAIN_SIDE * LIMIT_TERRAIN_SIDE) {
        return FAIL(error, CLV_ERROR_LIMIT, "the image is stored in tiles of %u x %u", part.width,
                    part.height);
    }
    // libtiff fills as much as it reckons that a part holds.
    uint64_t stated =
        is_tiled ? libtiff.TIFFTileSize64(tiff->file) : libtiff.TIFFScanlineSize64(tiff->file);
    if (stated != part.row_bytes * part.height) {
        return FAIL(error, CLV_ERROR_FORMAT, "the image is damaged, or its bands are not plain");
    }
    part.samples = calloc(stated, 1);
    bool done = part.samples || FAIL_MEMORY(error);
    for (part.top = 0; done && part.top < tiff->map->rows; part.top += part.height) {
        for (part.left = 0; done && part.left < tiff->map->columns; part.left += part.width) {
            done = read_part(tiff, band, &part);
            if (done) {
                store_part(tiff, &part, band, use);
            }
        }
    }
    free(part.samples);
    return done;
}

// Returns 0 if there is none.
static uint16_t find_alpha_band(const tiff_reader *tiff)
{
    uint16_t count = 0, *kinds = NULL;
    libtiff.TIFFGetField(tiff->file, TIFFTAG_EXTRASAMPLES, &count, &kinds);
    for (uint16_t i = 0; kinds && count < tiff->bands && i < count; i++) {
        if (kinds[i] == EXTRASAMPLE_ASSOCALPHA || kinds[i] == EXTRASAMPLE_UNASSALPHA) {
            return (uint16_t)(tiff->bands - count + i);
        }
    }
    return 0;
}

static bool read_bands(const tiff_reader *tiff)
{
    if (tiff->bands > 1 &&
        short_field(tiff->file, TIFFTAG_PHOTOMETRIC, PHOTOMETRIC_MINISBLACK) >= PHOTOMETRIC_RGB) {
        return FAIL(tiff->in->error, CLV_ERROR_FORMAT,
                    "the image has %u bands of colour, and a heightmap has one of heights",
                    tiff->bands);
    }
    uint16_t alpha = find_alpha_band(tiff);
    if (tiff->bands > 1 + (alpha > 0)) {
        source_warn(tiff->in->source, WARNING_ASSUMED,
                    "the image has %u bands: assumed that the first holds the heights",
                    tiff->bands);
    }
    return tiff->map->is_only_located ||
           (read_band(tiff, 0, BAND_HEIGHTS) && (alpha == 0 || read_band(tiff, alpha, BAND_COVER)));
}

// Further images are smaller copies of the first, its mask, or other pages.
static bool read_mask(tiff_reader *tiff)
{
    bool has_mask = false;
    for (unsigned i = 1; i < LIMIT_TIFF_IMAGES && libtiff.TIFFReadDirectory(tiff->file); i++) {
        uint32_t kind = long_field(tiff->file, TIFFTAG_SUBFILETYPE);
        bool is_full_size = long_field(tiff->file, TIFFTAG_IMAGEWIDTH) == tiff->map->columns &&
                            long_field(tiff->file, TIFFTAG_IMAGELENGTH) == tiff->map->rows;
        if (is_full_size && !(kind & (FILETYPE_MASK | FILETYPE_REDUCEDIMAGE))) {
            source_warn(tiff->in->source, WARNING_ASSUMED, "left out all pages but the first");
            break;
        }
        if (is_full_size && kind == FILETYPE_MASK && !has_mask) {
            has_mask = true;
            if (!read_sample_kind(tiff) || !read_band(tiff, 0, BAND_COVER)) {
                return false;
            }
        }
    }
    return true;
}

// GeoTIFF places the samples as they are stored, so the orientation counts only without that.
static void follow_orientation(const tiff_reader *tiff, uint16_t orientation)
{
    if (orientation >= ORIENTATION_LEFTTOP) {
        source_warn(tiff->in->source, WARNING_ASSUMED,
                    "left out the image's orientation, which exchanges its rows and columns");
    }
    heightmap_flip(tiff->map,
                   orientation == ORIENTATION_TOPRIGHT || orientation == ORIENTATION_BOTRIGHT,
                   orientation == ORIENTATION_BOTLEFT || orientation == ORIENTATION_BOTRIGHT);
}

static bool open_tiff(tiff_reader *tiff, const char *path)
{
    clv_error *error = tiff->in->error;
    if (!file_check(path, error) || !libtiff_load(error)) {
        return false;
    }
    TIFFOpenOptions *options = libtiff.TIFFOpenOptionsAlloc();
    if (!options) {
        return FAIL_MEMORY(error);
    }
    libtiff.TIFFOpenOptionsSetErrorHandlerExtR(options, note_error, &tiff->cause);
    libtiff.TIFFOpenOptionsSetWarningHandlerExtR(options, note_error, NULL);
    tiff->file =
        libtiff.TIFFOpenExt(path, "rm", options); // m: read it, and map none of it into memory
    libtiff.TIFFOpenOptionsFree(options);
    return tiff->file ||
           FAIL(error, CLV_ERROR_FORMAT, "this is not a TIFF image, or it is damaged (%s)",
                tiff->cause.message);
}

// libtiff would multiply the colours by their alpha, and takes a band such as infrared for alpha.
// So it is told that they are multiplied already, and this mends the result.
static bool read_colors(tiff_reader *tiff, uint16_t orientation, image *picture)
{
    uint16_t count = 0, *kinds = NULL;
    libtiff.TIFFGetField(tiff->file, TIFFTAG_EXTRASAMPLES, &count, &kinds);
    uint16_t extra = count > 0 && kinds ? kinds[0] : EXTRASAMPLE_UNSPECIFIED;
    if (count == 1) {
        libtiff.TIFFSetField(tiff->file, TIFFTAG_EXTRASAMPLES, 1,
                             &(uint16_t){EXTRASAMPLE_ASSOCALPHA});
    }
    double no_data = geotiff_no_data(tiff->file);
    size_t size = 4 * (size_t)picture->width * (size_t)picture->height;
    picture->pixels = calloc(size, 1);
    if (!picture->pixels) {
        return FAIL_MEMORY(tiff->in->error);
    }
    if (!libtiff.TIFFReadRGBAImageOriented(tiff->file, (uint32_t)picture->width,
                                           (uint32_t)picture->height, (void *)picture->pixels,
                                           orientation, true)) {
        return FAIL(tiff->in->error, CLV_ERROR_FORMAT,
                    "the image is damaged, or is no picture of 8 or 16 bits (%s)",
                    tiff->cause.message);
    }
    for (uint8_t *pixel = picture->pixels; pixel < picture->pixels + size; pixel += 4) {
        for (int k = 0; extra == EXTRASAMPLE_ASSOCALPHA && pixel[3] > 0 && k < 3; k++) {
            pixel[k] = color_byte((double)pixel[k] / pixel[3]);
        }
        bool is_void = pixel[0] == no_data && pixel[1] == no_data && pixel[2] == no_data;
        pixel[3] = is_void ? 0 : extra == EXTRASAMPLE_UNSPECIFIED ? UINT8_MAX : pixel[3];
    }
    return true;
}

bool tiff_read_picture(reader *in, const char *path, image *picture, georeference *known)
{
    tiff_reader tiff = {.in = in};
    if (!open_tiff(&tiff, path)) {
        return false;
    }
    picture->width = (int)MIN(long_field(tiff.file, TIFFTAG_IMAGEWIDTH), INT_MAX);
    picture->height = (int)MIN(long_field(tiff.file, TIFFTAG_IMAGELENGTH), INT_MAX);
    uint16_t stored = short_field(tiff.file, TIFFTAG_ORIENTATION, ORIENTATION_TOPLEFT);
    bool done = image_size_is_allowed(picture->width, picture->height, in->error) &&
                geotiff_read_tags(in, tiff.file, known) &&
                read_colors(&tiff, known->is_placed ? stored : ORIENTATION_TOPLEFT, picture);
    libtiff.TIFFClose(tiff.file);
    return done;
}

bool heightmap_read_tiff(reader *in, const char *path, heightmap *map)
{
    tiff_reader tiff = {.in = in, .map = map};
    if (!open_tiff(&tiff, path)) {
        return false;
    }
    uint16_t orientation = short_field(tiff.file, TIFFTAG_ORIENTATION, ORIENTATION_TOPLEFT);
    georeference known;
    bool done = read_sample_kind(&tiff) &&
                heightmap_allocate(map, long_field(tiff.file, TIFFTAG_IMAGEWIDTH),
                                   long_field(tiff.file, TIFFTAG_IMAGELENGTH), in->error) &&
                read_bands(&tiff) && geotiff_read_tags(in, tiff.file, &known) &&
                (map->is_only_located || read_mask(&tiff)) &&
                georeference_apply(in, path, known, map);
    if (done && map->spacing[0] == 0) {
        follow_orientation(&tiff, orientation);
    }
    libtiff.TIFFClose(tiff.file);
    return done;
}
