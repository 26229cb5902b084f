#include "read/terrain/heightmap.h"

#include "base/input_limits.h"
#include "scene/terrain_ground.h"

// Where nothing gives the cell's size, the map is this many times as wide as its relief, or
// wider if its typical slope from north to south would be steeper than that of a real range.
#define WIDTH_IN_RELIEFS 5.5
#define STEEPEST_TYPICAL_SLOPE 0.65

static const struct {
    const char *extension, *name;
    bool (*read)(reader *in, const char *path, heightmap *map);
} formats[] = {
    {".png", "png", heightmap_read_png},       {".raw", "raw", heightmap_read_raw},
    {".r8", "raw", heightmap_read_raw},        {".r16", "raw", heightmap_read_raw},
    {".r32", "raw", heightmap_read_raw},       {".hgt", "hgt", heightmap_read_hgt},
    {".asc", "asc", heightmap_read_asc},       {".tif", "geotiff", heightmap_read_tiff},
    {".tiff", "geotiff", heightmap_read_tiff},
};

bool heightmap_read(reader *in, const char *path, heightmap *map)
{
    *map = (heightmap){0};
    g_autofree char *lower = g_ascii_strdown(path, -1);
    for (size_t i = 0; i < COUNT_OF(formats); i++) {
        if (g_str_has_suffix(lower, formats[i].extension)) {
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
    map->cell[0] = radians(longitudes) * equator / sqrt(squash) * cos(latitude);
    map->cell[1] = radians(latitudes) * equator * (1 - eccentricity_squared) / pow(squash, 1.5);
}

terrain heightmap_take(heightmap *map)
{
    terrain ground = {.rows = map->rows - 1,
                      .columns = map->columns - 1,
                      .heights = map->heights,
                      .atlas = NO_INDEX,
                      .scale = {map->cell[0], map->cell[1], 1},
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
    size = greater(size, terrain_typical_fall(&unscaled) / STEEPEST_TYPICAL_SLOPE);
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
    return scene_set_terrain(in->scene, ground, in->error) &&
           (ground.atlas != NO_INDEX ||
            terrain_paint_atlas(in->scene, in->scene->ground, in->error));
}

bool read_heightmap(reader *in)
{
    heightmap map;
    if (!heightmap_read(in, in->path, &map)) {
        free(map.heights);
        return false;
    }
    in->scene->format = map.format;
    return terrain_settle(in, heightmap_take(&map));
}
