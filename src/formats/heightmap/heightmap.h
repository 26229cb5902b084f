// Grids of heights from files. docs/terrain.md describes the formats.
#ifndef FORMATS_HEIGHTMAP_HEIGHTMAP_H
#define FORMATS_HEIGHTMAP_HEIGHTMAP_H

#include "formats/reader.h"

typedef enum grid_space {
    SPACE_UNKNOWN,
    SPACE_PROJECTED,
    SPACE_MERCATOR, // projected, and stretched by its latitude
    SPACE_GEOGRAPHIC,
} grid_space;

typedef struct coordinate_system {
    grid_space space;
    double across; // metres in a horizontal unit, or degrees if it is geographic; 0 if not known
    double upward; // metres in a unit of height; 0 if not known
    bool is_depth; // its heights grow downward
    uint32_t epsg_code;     // or 0
    const char *definition; // as PROJ takes it, among the source's text; or NULL
} coordinate_system;

typedef struct heightmap {
    uint32_t columns, rows; // of nodes
    float *heights;         // north row first, with room for one row more; NaN is a void
    double spacing[2];      // from west to east and from north to south; 0 if the file gives none
    bool is_elevation;      // metres above the sea
    const char *format;
    terrain_survey survey;
    coordinate_system system;
    bool is_only_located; // a reader may then leave the heights unread
} heightmap;

// The heights are for the caller to free, even if this fails. Messages do not name the file.
bool heightmap_read(reader *in, const char *path, heightmap *map);

// The same where only the survey is wanted.
bool heightmap_locate(reader *in, const char *path, heightmap *map);

// The same for one or more files, which become one grid with the finest of their spacings. Where
// they overlap the earlier wins, and where none reaches there are voids. With several, a message
// names the file.
bool heightmap_read_mosaic(reader *in, const char *const *paths, size_t count, heightmap *whole);

// The path, and then those of the files of its kind that touch it.
GPtrArray *heightmap_neighbours(reader *in, const char *path);

// Adds an image to the source, and lays it on a terrain whose heights were in this system. One that
// misses the terrain gets a warning, and is not given.
bool terrain_read_overlay(reader *in, const char *path, const terrain *ground,
                          const coordinate_system *system, terrain_overlay *overlay);

// Takes the heights, as a terrain with a tile between every four nodes.
terrain heightmap_take(heightmap *map);

// Applies the user's options, chooses the tile size and atlas where there is none yet, and gives
// the terrain to the source. Takes its heights and tiles even when it fails.
bool terrain_settle(reader *in, terrain ground);

// Applies the user's options for the light, the sky and the drape, to the source's last terrain.
bool terrain_dress_as_asked(reader *in, const coordinate_system *system);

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
