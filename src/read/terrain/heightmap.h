// Grids of heights from files. docs/terrain.md describes the formats.
#ifndef READ_TERRAIN_HEIGHTMAP_H
#define READ_TERRAIN_HEIGHTMAP_H

#include "read/reader.h"

typedef struct heightmap {
    uint32_t columns, rows; // of nodes
    float *heights;         // north row first, with room for one row more; NaN is a void
    double cell[2];         // from west to east and from north to south; 0 if the file is silent
    bool is_elevation;      // metres above the sea
    const char *format;
} heightmap;

// The heights are for the caller to free, even if this fails. Messages do not name the file.
bool heightmap_read(reader *in, const char *path, heightmap *map);

// Takes the heights, as a terrain with a tile between every four nodes.
terrain heightmap_take(heightmap *map);

// Applies the user's options, chooses the tile size and atlas where there is none yet, and gives
// the terrain to the scene. Takes its heights and tiles even when it fails.
bool terrain_settle(reader *in, terrain ground);

// What the readers of the formats share.

// Checks the size, which must be whole, and makes room.
bool heightmap_allocate(heightmap *map, double columns, double rows, clv_error *error);

// Sets the cell's size in metres from its size in degrees.
void heightmap_set_degrees(heightmap *map, double longitudes, double latitudes, double at_latitude);

// Grids mark voids with the extreme floats as often as with their stated value.
static inline float height_or_void(double value, double no_data)
{
    return fabs(value) < 1e30 && value != no_data ? (float)value : NAN;
}

bool heightmap_read_asc(reader *in, const char *path, heightmap *map);
bool heightmap_read_hgt(reader *in, const char *path, heightmap *map);
bool heightmap_read_png(reader *in, const char *path, heightmap *map);
bool heightmap_read_raw(reader *in, const char *path, heightmap *map);
bool heightmap_read_tiff(reader *in, const char *path, heightmap *map);

#endif
