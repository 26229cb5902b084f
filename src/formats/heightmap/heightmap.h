// Grids of heights from files. docs/terrain.md describes the formats.
#ifndef FORMATS_HEIGHTMAP_HEIGHTMAP_H
#define FORMATS_HEIGHTMAP_HEIGHTMAP_H

#include "formats/reader.h"

typedef struct heightmap {
    uint32_t columns, rows; // of nodes
    float *heights;         // north row first, with room for one row more; NaN is a void
    double spacing[2];      // from west to east and from north to south; 0 if the file gives none
    bool is_elevation;      // metres above the sea
    const char *format;
} heightmap;

// The heights are for the caller to free, even if this fails. Messages do not name the file.
bool heightmap_read(reader *in, const char *path, heightmap *map);

// Takes the heights, as a terrain with a tile between every four nodes.
terrain heightmap_take(heightmap *map);

// Applies the user's options, chooses the tile size and atlas where there is none yet, and gives
// the terrain to the source. Takes its heights and tiles even when it fails.
bool terrain_settle(reader *in, terrain ground);

// What the readers of the formats share.

// Checks the size, which must be whole, and makes room.
bool heightmap_allocate(heightmap *map, double columns, double rows, clv_error *error);

// Sets the spacing in metres from the spacing in degrees.
void heightmap_set_degrees(heightmap *map, double longitudes, double latitudes, double at_latitude);

void heightmap_flip(heightmap *map, bool east_west, bool north_south);

// Grids mark voids with the extreme floats as often as with their stated value, so any height of
// this size or more is a void.
#define VOID_MAGNITUDE 1e30

static inline float height_or_void(double value, double no_data)
{
    return fabs(value) < VOID_MAGNITUDE && value != no_data ? (float)value : NAN;
}

bool heightmap_read_asc(reader *in, const char *path, heightmap *map);
bool heightmap_read_hgt(reader *in, const char *path, heightmap *map);
bool heightmap_read_png(reader *in, const char *path, heightmap *map);
bool heightmap_read_raw(reader *in, const char *path, heightmap *map);
bool heightmap_read_tiff(reader *in, const char *path, heightmap *map);

#endif
