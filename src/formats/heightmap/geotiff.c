// GeoTIFF's tags and keys, and GDAL's own tags.
#include "formats/heightmap/tiff.h"

enum {
    TAG_PIXEL_SCALE = 33550,
    TAG_TIE_POINT = 33922,
    TAG_TRANSFORMATION = 34264,
    TAG_GEO_KEYS = 34735,
    TAG_GEO_NUMBERS = 34736,

    KEY_MODEL = 1024,
    KEY_RASTER = 1025,
    KEY_GEOGRAPHIC_SYSTEM = 2048,
    KEY_ANGULAR_UNIT = 2054,
    KEY_PROJECTED_SYSTEM = 3072,
    KEY_LINEAR_UNIT = 3076,
    KEY_LINEAR_UNIT_SIZE = 3077,
    KEY_VERTICAL_SYSTEM = 4096,
    KEY_VERTICAL_UNIT = 4099,

    MODEL_PROJECTED = 1,
    MODEL_GEOGRAPHIC = 2,
    PIXEL_IS_POINT = 2,
    USER_DEFINED = 32767,

    // GeoTIFF 1.0 gave these codes to vertical systems of its own, which have no unit.
    FIRST_OLD_VERTICAL = 5001,
    LAST_OLD_VERTICAL = 5106,
};

// The values of a tag that libtiff may not know, or NULL unless it has `least` of this type.
static const void *tag_values(TIFF *file, uint32_t tag, TIFFDataType type, uint32_t least,
                              uint32_t *count)
{
    const TIFFField *kind = libtiff.TIFFFindField(file, tag, TIFF_ANY);
    void *values = NULL;
    *count = 0;
    if (!kind || libtiff.TIFFFieldDataType(kind) != type) {
        return NULL;
    }
    if (libtiff.TIFFFieldPassCount(kind) && libtiff.TIFFFieldReadCount(kind) == TIFF_VARIABLE2) {
        libtiff.TIFFGetField(file, tag, count, &values);
    } else if (!libtiff.TIFFFieldPassCount(kind) && type == TIFF_ASCII &&
               libtiff.TIFFGetField(file, tag, &values)) {
        *count = (uint32_t)strlen(values);
    }
    return *count >= least ? values : NULL;
}

// After a header, each key is four numbers: its name, the tag that holds its value or 0, a count,
// and the value or its place in that tag. NULL if there is no such key.
static const uint16_t *find_key(TIFF *file, unsigned name, unsigned tag)
{
    uint32_t count;
    const uint16_t *keys = tag_values(file, TAG_GEO_KEYS, TIFF_SHORT, 4, &count);
    for (uint32_t i = 4; keys && i + 4 <= count; i += 4) {
        if (keys[i] == name && keys[i + 1] == tag) {
            return &keys[i + 3];
        }
    }
    return NULL;
}

// 0 unless the key has a code that is registered.
static unsigned key_code(TIFF *file, unsigned name)
{
    const uint16_t *value = find_key(file, name, 0);
    return value && *value < USER_DEFINED ? *value : 0;
}

static double key_number(TIFF *file, unsigned name, double otherwise)
{
    uint32_t count;
    const uint16_t *place = find_key(file, name, TAG_GEO_NUMBERS);
    const double *numbers =
        place ? tag_values(file, TAG_GEO_NUMBERS, TIFF_DOUBLE, *place + 1U, &count) : NULL;
    return numbers ? numbers[*place] : otherwise;
}

// Free it with g_free. NULL if there is none.
static char *tag_text(TIFF *file, uint32_t tag)
{
    uint32_t length;
    const char *text = tag_values(file, tag, TIFF_ASCII, 1, &length);
    return g_strndup(text, length);
}

double geotiff_no_data(TIFF *file)
{
    g_autofree char *text = tag_text(file, TIFFTAG_GDAL_NODATA);
    return text && *text ? g_ascii_strtod(text, NULL) : NAN;
}

static void read_place(reader *in, TIFF *file, georeference *known)
{
    uint32_t scales, count;
    const double *scale = tag_values(file, TAG_PIXEL_SCALE, TIFF_DOUBLE, 2, &scales);
    const double *tie = tag_values(file, TAG_TIE_POINT, TIFF_DOUBLE, 6, &count);
    const double *matrix = tag_values(file, TAG_TRANSFORMATION, TIFF_DOUBLE, 16, &count);
    known->is_placed = scale || matrix;
    if (scale) {
        known->column_step = (clv_vec3){scale[0], 0, 0};
        known->row_step = (clv_vec3){0, -scale[1], 0};
        if (tie) {
            known->corner = (clv_vec3){tie[3] - tie[0] * scale[0], tie[4] + tie[1] * scale[1], 0};
        }
        // Writers put anything in the third scale, so GDAL heeds it only beside a vertical system.
        if (tie && scales > 2 && scale[2] != 0 && find_key(file, KEY_VERTICAL_SYSTEM, 0)) {
            known->scale = scale[2];
            known->offset = tie[5] - tie[2] * scale[2];
        }
    } else if (matrix) {
        known->column_step = (clv_vec3){matrix[0], matrix[4], 0};
        known->row_step = (clv_vec3){matrix[1], matrix[5], 0};
        known->corner = (clv_vec3){matrix[3], matrix[7], 0};
    } else if (tie) {
        source_warn(in->source, WARNING_ASSUMED,
                    "left out the grid's ground control points, so its spacing is not known");
    }
    if (key_code(file, KEY_RASTER) == PIXEL_IS_POINT) {
        known->corner =
            vec3_add_scaled(known->corner, vec3_add(known->column_step, known->row_step), -0.5);
    }
}

// A unit's own key overrides the unit of the system that a code names.
static bool read_system(reader *in, TIFF *file, coordinate_system *system)
{
    unsigned model = key_code(file, KEY_MODEL);
    bool is_projected = model == MODEL_PROJECTED ||
                        (model != MODEL_GEOGRAPHIC && find_key(file, KEY_PROJECTED_SYSTEM, 0));
    bool is_geographic =
        !is_projected && (model == MODEL_GEOGRAPHIC || key_code(file, KEY_GEOGRAPHIC_SYSTEM));
    system->space = is_projected    ? SPACE_PROJECTED
                    : is_geographic ? SPACE_GEOGRAPHIC
                                    : SPACE_UNKNOWN;
    unsigned code = key_code(file, is_geographic ? KEY_GEOGRAPHIC_SYSTEM : KEY_PROJECTED_SYSTEM);
    unsigned unit = key_code(file, is_geographic ? KEY_ANGULAR_UNIT : KEY_LINEAR_UNIT);
    unsigned vertical = key_code(file, KEY_VERTICAL_SYSTEM);
    unsigned vertical_unit = key_code(file, KEY_VERTICAL_UNIT);
    vertical = vertical >= FIRST_OLD_VERTICAL && vertical <= LAST_OLD_VERTICAL ? 0 : vertical;
    coordinate_system heights = {0};
    if ((code && !coordinate_system_from_code(in, code, system)) ||
        (vertical && !coordinate_system_from_code(in, vertical, &heights))) {
        return false;
    }
    system->upward = heights.upward > 0 ? heights.upward : system->upward;
    system->is_depth = heights.is_depth;
    if (!is_geographic) {
        system->across = key_number(file, KEY_LINEAR_UNIT_SIZE, system->across);
    }
    return (!unit || unit_from_code(in, unit, &system->across)) &&
           (!vertical_unit || unit_from_code(in, vertical_unit, &system->upward));
}

bool geotiff_read_tags(reader *in, TIFF *file, georeference *known)
{
    *known = georeference_none();
    read_place(in, file, known);
    g_autofree char *metadata = tag_text(file, TIFFTAG_GDAL_METADATA);
    return read_system(in, file, &known->system) &&
           (!metadata || !*metadata ||
            georeference_read_xml(in, "GDAL's metadata", metadata, known));
}
