// Painting the built-in terrain atlas, and choosing its tiles by altitude and slope.
#include "source/terrain_tiles.h"

#include "base/hash.h"

typedef enum ground_kind {
    WATER,
    SAND,
    GRASS,
    ROCK,
    SNOW,
    KIND_COUNT,
} ground_kind;

_Static_assert((int)ROCK == GRAINIEST_TILE, "the shader takes its grain");

// The atlas tiles stay within the 256 texture layers that OpenGL 3.3 promises.
enum {
    ALTITUDES = 12,
    STEEPNESSES = 4,
    FACINGS = 5,
    ATLAS_TILES = KIND_COUNT + ALTITUDES * STEEPNESSES * FACINGS,
    ATLAS_COLUMNS = 35,
    TILE_PIXELS = 32,
};
_Static_assert(ATLAS_TILES % ATLAS_COLUMNS == 0, "the atlas has no spare tiles");

// Snow starts at about 60% of the way from the sea to the summit. For real elevations the summit
// counts as at least this high, in metres, so that lowlands stay green.
#define LOWEST_SUMMIT 4500.0

// Rise over run, from where rock starts to show to where little else does.
#define GENTLE_SLOPE 0.3
#define SHEER_SLOPE 1.25

typedef struct ground_paint {
    clv_vec3 color;
    double grain; // how much the noise shows
} ground_paint;

static const ground_paint PURE[KIND_COUNT] = {
    [WATER] = {{0.16, 0.36, 0.55}, 0.04}, [SAND] = {{0.66, 0.62, 0.43}, 0.06},
    [GRASS] = {{0.3, 0.45, 0.2}, 0.14},   [ROCK] = {{0.33, 0.31, 0.31}, 0.2},
    [SNOW] = {{0.88, 0.91, 0.95}, 0.02},
};

// Level ground, from the shore up: meadow, forest, pasture, scree and snow.
static const ground_paint BY_ALTITUDE[ALTITUDES] = {
    {{0.37, 0.5, 0.23}, 0.14},  {{0.3, 0.45, 0.2}, 0.14},   {{0.25, 0.4, 0.18}, 0.16},
    {{0.24, 0.37, 0.18}, 0.16}, {{0.3, 0.39, 0.2}, 0.16},   {{0.39, 0.42, 0.24}, 0.14},
    {{0.47, 0.44, 0.29}, 0.14}, {{0.5, 0.44, 0.34}, 0.16},  {{0.45, 0.42, 0.39}, 0.18},
    {{0.7, 0.72, 0.75}, 0.14},  {{0.84, 0.87, 0.91}, 0.04}, {{0.88, 0.91, 0.95}, 0.02},
};

// The share of the way to the summit at which the last of them starts.
#define TOP_ALTITUDE 0.7

static ground_paint paint_of(unsigned atlas_tile)
{
    if (atlas_tile < KIND_COUNT) {
        return PURE[atlas_tile];
    }
    unsigned mix = atlas_tile - KIND_COUNT, altitude = mix / (STEEPNESSES * FACINGS);
    double steepness = (double)(mix / FACINGS % STEEPNESSES) / (STEEPNESSES - 1);
    double westward = 2.0 * (mix % FACINGS) / (FACINGS - 1) - 1;
    ground_paint level = BY_ALTITUDE[altitude];
    double bare = 0.85 * steepness * steepness;
    clv_vec3 color = vec3_lerp(level.color, PURE[ROCK].color, bare);
    // Sunlight is warm, and the shade is lit by a blue sky.
    clv_vec3 light = westward > 0 ? (clv_vec3){1.17, 1.14, 1.08} : (clv_vec3){0.52, 0.57, 0.68};
    light = vec3_lerp((clv_vec3){1, 1, 1}, light, fabs(westward));
    return (ground_paint){{color.x * light.x, color.y * light.y, color.z * light.z},
                          level.grain + bare * (PURE[ROCK].grain - level.grain)};
}

// From -1 to 1.
static double chance(uint32_t row, uint32_t column, uint32_t purpose)
{
    return (double)(hash_mix((uint64_t)row << 32 | column, (uint64_t)purpose << 56) >> 40) *
               0x1p-23 -
           1;
}

// Value noise that repeats with the atlas tile.
static double grain_at(uint32_t y, uint32_t x)
{
    double sum = 0;
    for (uint32_t size = 1; size <= 4; size *= 2) {
        for (uint32_t corner = 0; corner < 4; corner++) {
            uint32_t row = y / size + corner / 2, column = x / size + corner % 2;
            double weight =
                (1 - fabs((double)y / size - row)) * (1 - fabs((double)x / size - column));
            sum += weight * chance(row * size % TILE_PIXELS, column * size % TILE_PIXELS, size);
        }
    }
    return sum / 2;
}

bool terrain_paint_atlas(clv_source *source, terrain *ground, clv_error *error)
{
    image picture = {"ground", ATLAS_COLUMNS * TILE_PIXELS,
                     ATLAS_TILES / ATLAS_COLUMNS * TILE_PIXELS,
                     heap_take(source->heap, (size_t)4 * ATLAS_TILES * TILE_PIXELS * TILE_PIXELS)};
    if (!picture.pixels) {
        return FAIL_MEMORY(error);
    }
    double grain[TILE_PIXELS * TILE_PIXELS];
    for (uint32_t i = 0; i < COUNT_OF(grain); i++) {
        grain[i] = grain_at(i / TILE_PIXELS, i % TILE_PIXELS);
    }
    for (unsigned atlas_tile = 0; atlas_tile < ATLAS_TILES; atlas_tile++) {
        ground_paint paint = paint_of(atlas_tile);
        for (size_t i = 0; i < COUNT_OF(grain); i++) {
            size_t y = atlas_tile / ATLAS_COLUMNS * TILE_PIXELS + i / TILE_PIXELS;
            size_t x = atlas_tile % ATLAS_COLUMNS * TILE_PIXELS + i % TILE_PIXELS;
            uint8_t *pixel = picture.pixels + 4 * (y * (size_t)picture.width + x);
            clv_vec3 color = vec3_scale(paint.color, 255 * (1 + paint.grain * grain[i]));
            pixel[0] = (uint8_t)lesser(color.x, 255);
            pixel[1] = (uint8_t)lesser(color.y, 255);
            pixel[2] = (uint8_t)lesser(color.z, 255);
            pixel[3] = 255;
        }
    }
    ground->atlas = (uint32_t)source->images.count;
    ground->tile_pixels = TILE_PIXELS;
    return source_add_image(source, picture, error);
}

// 0 at the sea, and 1 at the summit. Heights in no known unit get a little sea at the bottom.
static double altitude_of(const terrain *ground, double height)
{
    if (ground->is_elevation) {
        return height / greater(ground->range.high, LOWEST_SUMMIT);
    }
    double span = (double)ground->range.high - ground->range.low;
    return span > 0 ? (height - ground->range.low) / span - 0.03 : 0.1;
}

// The nearest of `count` grades, for a value from 0 to 1. The jitter breaks up their borders.
static unsigned grade(double value, unsigned count, double jitter)
{
    return (unsigned)clamp(value * (count - 1) + 0.5 + jitter, 0, count - 1);
}

uint16_t terrain_tile(const terrain *ground, uint32_t row, uint32_t column, uint32_t step)
{
    uint32_t south = terrain_row_after(ground, row, step);
    uint32_t east = terrain_column_after(ground, column, step);
    if (terrain_is_hole(ground, row, column)) {
        return TILE_HOLE;
    }
    if (ground->tiles) {
        return ground->tiles[(size_t)row * ground->columns + column];
    }
    if (isnan(terrain_height(ground, row, east) + terrain_height(ground, south, column) +
              terrain_height(ground, south, east))) {
        south = row + 1;
        east = column + 1;
    }
    double nw = terrain_height(ground, row, column), ne = terrain_height(ground, row, east);
    double sw = terrain_height(ground, south, column), se = terrain_height(ground, south, east);
    double altitude = altitude_of(ground, (nw + ne + sw + se) / 4);
    if (altitude <= (ground->is_elevation ? 0.001 : 0.015)) {
        return altitude <= 0 ? WATER : SAND;
    }
    double eastward = ground->scale.z * (ne + se - nw - sw) / 2 / (east - column) / ground->scale.x;
    double southward = ground->scale.z * (sw + se - nw - ne) / 2 / (south - row) / ground->scale.y;
    double slope = sqrt(eastward * eastward + southward * southward);
    double jitter = 0.15 * chance(row, column, 0);
    unsigned band = grade(altitude / TOP_ALTITUDE, ALTITUDES, jitter);
    unsigned steepness =
        grade((slope - GENTLE_SLOPE) / (SHEER_SLOPE - GENTLE_SLOPE), STEEPNESSES, 0);
    unsigned facing =
        !vec3_is_zero(ground->dress.light_direction)
            ? FACINGS / 2
            : grade(0.5 + eastward * ground->scale.y / ground->light_range, FACINGS, jitter);
    return (uint16_t)(KIND_COUNT + (band * STEEPNESSES + steepness) * FACINGS + facing);
}
