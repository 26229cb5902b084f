// Prints the level file of the valley's ground: a plateau round the origin for a building to stand
// on, roads, a lake to the north, and mountains behind it. Units are metres.
#include "base/array.h"
#include "geometry/vec3.h"

#include <stb_perlin.h>
#include <stdio.h>

enum {
    ROWS = 72,
    COLUMNS = 80,
    TILE_SIZE = 4,
    WEST = -162, // so that a road can run along x = 0
    NORTH = 226,
};

enum {
    SAND,
    GRASS,
    ROCK,
    SNOW,
};

#define PLATEAU_HEIGHT (-0.1)
#define WATER_HEIGHT (-1.55)

// Straight stretches, as the x and y of their south-west and north-east ends.
static const int roads[][4] = {
    {0, 12, 0, 28},     {-44, 24, 64, 24},   {-44, 24, -44, 60},   {-56, 60, -44, 60},
    {-56, 60, -56, 92}, {64, 24, 64, 40},    {64, 40, 80, 40},     {80, 40, 80, 76},
    {24, -32, 24, 24},  {-20, -32, 24, -32}, {-20, -60, -20, -32},
};

static double x_of(double column)
{
    return WEST + column * TILE_SIZE;
}

static double y_of(double row)
{
    return NORTH - row * TILE_SIZE;
}

static double step_up(double value, double from, double to)
{
    return 0.5 - 0.5 * cos(PI * clamp((value - from) / (to - from), 0, 1));
}

static double wave(double x, double y, double length, int layer)
{
    return stb_perlin_noise3((float)(x / length), (float)(y / length), (float)layer + 0.4F, 0, 0,
                             0);
}

static double height_at(int row, int column)
{
    double x = x_of(column), y = y_of(row), ridges = 0;
    for (int octave = 0; octave < 3; octave++) {
        ridges += (1 - 2 * fabs(wave(x, y, 90 >> octave, octave))) / (1 << octave);
    }
    double mountains = step_up(hypot(0.8 * x, greater(y - 30, 0.5 * (30 - y))), 62, 170);
    double hills = 2.2 + 4.5 * wave(x, y, 42, 5) + wave(x, y, 15, 6);
    double height = greater(hills, 0) * step_up(hypot(x, y - 3), 19, 60) + PLATEAU_HEIGHT +
                    mountains * (22 + 27 * ridges);
    double shore = hypot(0.72 * (x - 12), y - 66) + 11 * wave(x, y, 26, 7);
    double lake = height + (-6 - height) * (1 - step_up(shore, 14, 42));
    return lake + 7 * (1 - step_up(hypot(x - 24, y - 70), 1, 12));
}

static int kind_at(int row, int column)
{
    double height = height_at(row, column), rough = wave(x_of(column), y_of(row), 13, 8);
    double slope = hypot(height_at(row + 1, column) - height_at(row - 1, column),
                         height_at(row, column + 1) - height_at(row, column - 1)) /
                   (2 * TILE_SIZE);
    return height < WATER_HEIGHT + 0.7             ? SAND
           : height + 12 * rough > 46              ? SNOW
           : height + 10 * rough + 22 * slope > 36 ? ROCK
                                                   : GRASS;
}

static bool has_road(double row, double column)
{
    double x = x_of(column + 0.5), y = y_of(row + 0.5);
    for (size_t i = 0; i < COUNT_OF(roads); i++) {
        if (x >= roads[i][0] && y >= roads[i][1] && x <= roads[i][2] && y <= roads[i][3]) {
            return true;
        }
    }
    return false;
}

// The atlas has four groups of 16 tiles. In the first three a kind of ground meets the next, which
// has the corners that bits 0 to 3 name: north-west, north-east, south-west and south-east. The
// last is roads, with arms to the north, east, south and west.
static int tile_at(int row, int column)
{
    if (has_road(row, column)) {
        return 48 + has_road(row - 1, column) + 2 * has_road(row, column + 1) +
               4 * has_road(row + 1, column) + 8 * has_road(row, column - 1);
    }
    int kinds[4], lowest = ROCK, corners = 0;
    for (int i = 0; i < 4; i++) {
        kinds[i] = kind_at(row + i / 2, column + i % 2);
        lowest = kinds[i] < lowest ? kinds[i] : lowest;
    }
    for (int i = 0; i < 4; i++) {
        corners |= (kinds[i] > lowest) << i;
    }
    return 16 * lowest + corners;
}

static int decimetres_at(int row, int column)
{
    return (int)lround(10 * height_at(row, column));
}

static void print_rows(const char *key, int rows, int columns, int (*value_at)(int, int))
{
    printf("    \"%s\": [", key);
    for (int row = 0; row < rows; row++) {
        for (int column = 0; column < columns; column++) {
            printf("%s%d",
                   column > 0 ? ","
                   : row > 0  ? "],\n      ["
                              : "\n      [",
                   value_at(row, column));
        }
    }
    puts("]\n    ],");
}

int main(void)
{
    printf("{\n  \"cleave\": 1,\n"
           "  \"materials\": {\"water\": {\"color\": [0.1, 0.42, 0.68], \"opacity\": 0.68, "
           "\"unlit\": true}},\n"
           "  \"objects\": [{\"material\": \"water\", \"translate\": [0, 0, %g],\n"
           "    \"polygon\": [[-48, 24, 0], [72, 24, 0], [72, 112, 0], [-48, 112, 0]]}],\n"
           "  \"terrain\": {\n",
           WATER_HEIGHT);
    print_rows("heights", ROWS + 2, COLUMNS + 1, decimetres_at);
    print_rows("tiles", ROWS, COLUMNS, tile_at);
    printf("    \"atlas\": \"textures/tiles.png\", \"tile_pixels\": 64, \"tile_size\": %d,\n"
           "    \"height_scale\": 0.1, \"light_range\": 4.5, \"origin\": [%d, %d, 0]\n  }\n}\n",
           TILE_SIZE, WEST, NORTH);
    return fflush(stdout) != 0;
}
