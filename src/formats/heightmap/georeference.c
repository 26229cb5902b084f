#include "formats/heightmap/georeference.h"

#include "base/input_limits.h"

// No survey has a spacing this small in metres, and few have a larger one in degrees.
#define LARGEST_SPACING_IN_DEGREES 0.05

#define MERCATOR_RADIUS 6378137.0

// A grid whose rows are further than this from running east, in radians, counts as turned.
#define LEAST_TURN 1e-3

static size_t node_count(const heightmap *map)
{
    return (size_t)map->columns * map->rows;
}

static double unit_of(const coordinate_system *system)
{
    return isnormal(system->across) ? fabs(system->across) : 1;
}

static void convert_values(reader *in, const georeference *known, heightmap *map)
{
    double sense = known->system.is_depth ? -1 : 1;
    if (known->system.is_depth) {
        source_warn(in->source, WARNING_ASSUMED, "the values are depths, so they are negated");
    }
    double scale = isnormal(known->scale) ? known->scale : 1;
    double offset = isfinite(known->offset) ? known->offset : 0;
    float no_data = height_or_void(known->no_data, NAN);
    bool changes =
        !map->is_only_located && (scale != 1 || offset != 0 || sense != 1 || !isnan(no_data));
    for (size_t i = 0; changes && i < node_count(map); i++) {
        float value = map->heights[i];
        map->heights[i] =
            value == no_data ? NAN : height_or_void(sense * (value * scale + offset), NAN);
    }
}

// In metres, a grid in degrees would be far higher than it is wide.
static bool seems_geographic(const heightmap *map, clv_vec3 middle)
{
    if (map->spacing[1] > LARGEST_SPACING_IN_DEGREES || fabs(middle.x) > 360 ||
        fabs(middle.y) > 90) {
        return false;
    }
    height_range range = terrain_measure(
        &(terrain){.rows = map->rows - 1, .columns = map->columns - 1, .heights = map->heights});
    return map->is_only_located || range.high - range.low > 2 * map->rows * map->spacing[1];
}

// The spacing is converted to the unit of the heights, which is the horizontal unit unless the file
// names another. Returns the system, with any guess.
static coordinate_system set_spacing(reader *in, const georeference *known, clv_vec3 middle,
                                     heightmap *map)
{
    coordinate_system system = known->system;
    map->spacing[0] = vec3_length(known->column_step);
    map->spacing[1] = vec3_length(known->row_step);
    bool is_guessed = system.space == SPACE_UNKNOWN && system.across == 0 &&
                      in->job->options.terrain.tile_size == 0 && seems_geographic(map, middle);
    double across = unit_of(&system);
    if (is_guessed || system.space == SPACE_GEOGRAPHIC) {
        heightmap_set_degrees(map, map->spacing[0] * across, map->spacing[1] * across,
                              middle.y * across);
        across = 1;
    }
    if (is_guessed) {
        source_warn(in->source, WARNING_ASSUMED,
                    "assumed that the cell size is in degrees, which is %.4g x %.4g m there "
                    "(--tile-size says otherwise)",
                    map->spacing[0], map->spacing[1]);
    }
    double upward = isnormal(system.upward) ? fabs(system.upward) : map->is_elevation ? 1 : across;
    if (system.space == SPACE_MERCATOR) {
        across /= cosh(middle.y * across / MERCATOR_RADIUS);
    }
    map->spacing[0] *= across / upward;
    map->spacing[1] *= across / upward;
    map->is_elevation = upward == 1;
    system.space = is_guessed ? SPACE_GEOGRAPHIC : system.space;
    return system;
}

void georeference_place(heightmap *map, clv_vec3 corner, double across, double down,
                        coordinate_system system)
{
    map->system = system;
    map->survey = (terrain_survey){{corner.x + across / 2, corner.y - down / 2},
                                   {across, -down},
                                   system.epsg_code,
                                   system.space == SPACE_GEOGRAPHIC};
    if (!(fabs(corner.x) + fabs(corner.y) + across + down <= LIMIT_COORDINATE)) {
        map->survey = (terrain_survey){0};
    }
}

void georeference_stretch(const heightmap *map, double lengths[2])
{
    double middle = (map->survey.first[1] + heightmap_last(map, 1)) / 2 * unit_of(&map->system);
    heightmap unit = {.spacing = {1, 1}};
    if (map->system.space == SPACE_GEOGRAPHIC) {
        heightmap_set_degrees(&unit, 1, 1, middle);
    } else if (map->system.space == SPACE_MERCATOR) {
        unit.spacing[0] = unit.spacing[1] = 1 / cosh(middle / MERCATOR_RADIUS);
    }
    memcpy(lengths, unit.spacing, sizeof unit.spacing);
}

void heightmap_wrap_near(heightmap *map, const heightmap *other)
{
    if (map->survey.is_geographic) {
        double turn = 360 / unit_of(&map->system);
        double apart = map->survey.first[0] + heightmap_last(map, 0) - other->survey.first[0] -
                       heightmap_last(other, 0);
        map->survey.first[0] -= turn * round(apart / 2 / turn);
    }
}

bool georeference_apply(reader *in, const char *path, georeference known, heightmap *map)
{
    if (!georeference_read_side_files(in, path, &known)) {
        return false;
    }
    convert_values(in, &known, map);
    if (!known.is_placed) {
        return true;
    }
    clv_vec3 middle = vec3_add_scaled(known.corner, known.column_step, map->columns / 2.0);
    middle = vec3_add_scaled(middle, known.row_step, map->rows / 2.0);
    if (!isnormal(vec3_length(known.column_step) * vec3_length(known.row_step)) ||
        !isfinite(middle.y)) {
        source_warn(in->source, WARNING_ASSUMED, "the grid's cell size is no usable number");
        return true;
    }
    coordinate_system system = set_spacing(in, &known, middle, map);
    heightmap_flip(map, known.column_step.x<0, known.row_step.y> 0);
    double turn = atan2(fabs(known.column_step.y), fabs(known.column_step.x));
    if (turn > LEAST_TURN) {
        source_warn(in->source, WARNING_ASSUMED,
                    "left out the grid's turn of %.3g degrees from north", turn / radians(1));
        map->survey = (terrain_survey){0};
        return true;
    }
    double across = fabs(known.column_step.x), down = fabs(known.row_step.y);
    clv_vec3 corner = {middle.x - across * map->columns / 2, middle.y + down * map->rows / 2, 0};
    georeference_place(map, corner, across, down, system);
    return true;
}
