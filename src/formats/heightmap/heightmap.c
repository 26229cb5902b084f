#include "formats/heightmap/heightmap.h"

#include "base/input_limits.h"
#include "formats/common/files.h"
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

bool heightmap_read(reader *in, const char *path, heightmap *map)
{
    *map = (heightmap){0};
    for (size_t i = 0; i < COUNT_OF(formats); i++) {
        if (file_has_extension(path, formats[i].extensions)) {
            map->format = formats[i].name;
            return formats[i].read(in, path, map);
        }
    }
    return FAIL(in->error, CLV_ERROR_FORMAT, "a heightmap's name ends in one of %s",
                HEIGHTMAP_EXTENSIONS);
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
                      .is_elevation = map->is_elevation};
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

bool read_heightmap(reader *in)
{
    heightmap map;
    if (!heightmap_read(in, in->path, &map)) {
        free(map.heights);
        return false;
    }
    in->source->format = map.format;
    return terrain_settle(in, heightmap_take(&map));
}
