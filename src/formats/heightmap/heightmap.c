#include "formats/heightmap/heightmap.h"

#include "base/input_limits.h"
#include "formats/common/files.h"
#include "formats/heightmap/lighting.h"
#include "source/terrain_tiles.h"

// When nothing gives the spacing, it is chosen to make the map this many times as wide as its
// relief. The map is made wider still if its typical slope from north to south would be steeper
// than that of real mountains.
#define WIDTH_IN_RELIEFS 5.5
#define STEEPEST_TYPICAL_SLOPE 0.65

static const struct {
    const char *extensions, *name;
    bool (*read)(reader *in, const char *path, heightmap *map);
} formats[] = {
    {".png", "png", heightmap_read_png},
    {".raw .r8 .r16 .r32", "raw", heightmap_read_raw},
    {".hgt", "hgt", heightmap_read_hgt},
    {".asc", "asc", heightmap_read_asc},
    {".tif .tiff", "geotiff", heightmap_read_tiff},
};

static bool read_by_extension(reader *in, const char *path, heightmap *map)
{
    for (size_t i = 0; i < COUNT_OF(formats); i++) {
        if (file_has_extension(path, formats[i].extensions)) {
            map->format = formats[i].name;
            return formats[i].read(in, path, map);
        }
    }
    return FAIL(in->error, CLV_ERROR_FORMAT, "a heightmap's name ends in one of %s",
                HEIGHTMAP_EXTENSIONS);
}

bool heightmap_read(reader *in, const char *path, heightmap *map)
{
    *map = (heightmap){0};
    return read_by_extension(in, path, map);
}

bool heightmap_locate(reader *in, const char *path, heightmap *map)
{
    *map = (heightmap){.is_only_located = true};
    return read_by_extension(in, path, map);
}

bool heightmap_allocate(heightmap *map, double columns, double rows, clv_error *error)
{
    if (!(columns >= 2 && rows >= 2 && columns <= LIMIT_TERRAIN_SIDE &&
          rows <= LIMIT_TERRAIN_SIDE)) {
        return FAIL(error, columns < 2 || rows < 2 ? CLV_ERROR_FORMAT : CLV_ERROR_LIMIT,
                    "the grid is %.10g x %.10g heights, and a side may have from 2 to %u", columns,
                    rows, LIMIT_TERRAIN_SIDE);
    }
    map->columns = (uint32_t)columns;
    map->rows = (uint32_t)rows;
    map->heights = ALLOCATE(float, (size_t)map->columns *(map->rows + 1));
    return map->heights || FAIL_MEMORY(error);
}

void heightmap_set_degrees(heightmap *map, double longitudes, double latitudes, double at_latitude)
{
    // The two radii of curvature of the WGS 84 ellipsoid.
    const double equator = 6378137, eccentricity_squared = 6.69437999014e-3;
    double latitude = radians(clamp(at_latitude, -89.5, 89.5));
    double squash = 1 - eccentricity_squared * sin(latitude) * sin(latitude);
    map->spacing[0] = radians(longitudes) * equator / sqrt(squash) * cos(latitude);
    map->spacing[1] = radians(latitudes) * equator * (1 - eccentricity_squared) / pow(squash, 1.5);
}

void heightmap_flip(heightmap *map, bool east_west, bool north_south)
{
    for (size_t row = 0; (east_west || north_south) && row < map->rows; row++) {
        for (size_t column = 0; column < map->columns; column++) {
            size_t at = row * map->columns + column;
            size_t other = (north_south ? map->rows - 1 - row : row) * map->columns +
                           (east_west ? map->columns - 1 - column : column);
            if (at < other) {
                SWAP(float, map->heights[at], map->heights[other]);
            }
        }
    }
}

terrain heightmap_take(heightmap *map)
{
    terrain ground = {.rows = map->rows - 1,
                      .columns = map->columns - 1,
                      .heights = map->heights,
                      .atlas = NO_INDEX,
                      .scale = {map->spacing[0], map->spacing[1], 1},
                      .is_elevation = map->is_elevation,
                      .survey = map->survey};
    map->heights = NULL;
    terrain_continue_slope(&ground);
    return ground;
}

static double choose_tile_size(const terrain *ground)
{
    height_range range = terrain_measure(ground);
    double size = WIDTH_IN_RELIEFS * ((double)range.high - range.low) /
                  greater(ground->rows, ground->columns);
    if (!(size > 0)) {
        return 1;
    }
    terrain unscaled = *ground;
    unscaled.scale.z = 1;
    size = greater(size, terrain_typical_drop(&unscaled) / STEEPEST_TYPICAL_SLOPE);
    double unit = pow(10, floor(log10(size)) - 1);
    return round(size / unit) * unit;
}

bool terrain_settle(reader *in, terrain ground)
{
    const terrain_options *options = &in->job->options.terrain;
    if (options->tile_size > 0) {
        ground.scale.x = ground.scale.y = options->tile_size;
    } else if (ground.scale.x == 0) {
        ground.scale.x = ground.scale.y = choose_tile_size(&ground);
    }
    ground.scale.z *= options->height_scale > 0 ? options->height_scale : 1;
    ground.light_range = options->light_range > 0 ? options->light_range : ground.light_range;
    return source_add_terrain(in->source, ground, in->error) &&
           (ground.atlas != NO_INDEX ||
            terrain_paint_atlas(in->source,
                                &in->source->terrains.items[in->source->terrains.count - 1],
                                in->error));
}

bool terrain_dress_as_asked(reader *in, const coordinate_system *system)
{
    const terrain_options *options = &in->job->options.terrain;
    terrain *ground = &in->source->terrains.items[in->source->terrains.count - 1];
    terrain_dress *dress = &ground->dress;
    if (!vec3_is_zero(options->sun)) {
        dress->light_direction = options->sun;
        dress->shadow = dress->shadow > 0 ? dress->shadow : USUAL_SHADOW;
    } else if (!vec3_is_zero(options->light_direction)) {
        dress->light_direction = options->light_direction;
        dress->shadow = 0;
    }
    if (options->has_sky) {
        dress_with_sky(dress);
    }
    if (options->drape &&
        !terrain_read_overlay(in, options->drape, ground, system, &dress->drape)) {
        error_prefix(in->error, "%s: ", options->drape);
        return false;
    }
    return true;
}

static bool read_with_neighbours(reader *in, heightmap *map)
{
    g_autoptr(GPtrArray) paths = heightmap_neighbours(in, in->path);
    return heightmap_read_mosaic(in, (const char *const *)paths->pdata, paths->len, map);
}

bool read_heightmap(reader *in)
{
    heightmap map;
    bool has_neighbours = in->job->options.terrain.has_neighbours && in->job->depth == 0;
    if (!(has_neighbours ? read_with_neighbours(in, &map) : heightmap_read(in, in->path, &map))) {
        free(map.heights);
        return false;
    }
    in->source->format = map.format;
    return terrain_settle(in, heightmap_take(&map)) && terrain_dress_as_asked(in, &map.system);
}
