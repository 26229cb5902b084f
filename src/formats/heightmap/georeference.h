// What a grid's tags and side files say of where it lies and what its numbers mean.
#ifndef FORMATS_HEIGHTMAP_GEOREFERENCE_H
#define FORMATS_HEIGHTMAP_GEOREFERENCE_H

#include "formats/heightmap/heightmap.h"

// The commonest EPSG codes.
enum {
    WORLD_GEODETIC_SYSTEM = 4326,
    WEB_MERCATOR = 3857,
};

typedef struct georeference {
    bool is_placed;
    clv_vec3 corner; // the outer one of the first cell
    clv_vec3 column_step, row_step;
    coordinate_system system;
    double scale, offset; // height = value x scale + offset
    double no_data;       // a further value that marks a void, or NaN
} georeference;

static inline georeference georeference_none(void)
{
    return (georeference){.scale = 1, .no_data = NAN};
}

// Reads the side files of the grid at the path, and then sets the map's spacing, turns it north up
// and converts its values to heights.
bool georeference_apply(reader *in, const char *path, georeference known, heightmap *map);

// Notes where a map that is north up lies, from the outer corner of its north-west cell.
void georeference_place(heightmap *map, clv_vec3 corner, double across, double down,
                        coordinate_system system);

// In proportion to the true length of a unit of the survey, eastward and northward, at the map's
// middle.
void georeference_stretch(const heightmap *map, double lengths[2]);

// The easting or northing of the last column or row.
static inline double heightmap_last(const heightmap *map, int axis)
{
    return map->survey.first[axis] +
           ((axis == 0 ? map->columns : map->rows) - 1) * map->survey.step[axis];
}

// Moves a map round the Earth, to lie beside another across the 180th meridian.
void heightmap_wrap_near(heightmap *map, const heightmap *other);

// png.c. Adds the paths that the eight tiles round a web map's tile would have. False if the path
// is not that of such a tile.
bool map_tile_list_neighbours(const char *path, GPtrArray *paths);

// tiff.c. The picture's pixels are for the caller to free, even if this fails.
bool tiff_read_picture(reader *in, const char *path, image *picture, georeference *known);

// side_files.c

// As in GDAL, a .aux.xml overrides the file's own tags, while a world file and a .prj only add what
// they lack. One that cannot be used gets a warning.
bool georeference_read_side_files(reader *in, const char *path, georeference *known);

// Takes what GDAL's XML says, in a TIFF tag or in a .aux.xml, of the first band.
bool georeference_read_xml(reader *in, const char *name, const char *xml, georeference *known);

// coordinate_system.c. These fail only if PROJ cannot be loaded. Each sets what it learns, and
// warns of what it cannot.

bool coordinate_system_from_code(reader *in, unsigned epsg_code, coordinate_system *system);
bool coordinate_system_from_text(reader *in, const char *name, const char *well_known_text,
                                 coordinate_system *system);

// Gives the metres, or the degrees, in a unit.
bool unit_from_code(reader *in, unsigned epsg_code, double *size);

// From one system to another, with eastings or longitudes as x. A zeroed one changes nothing.
typedef struct coordinate_mapping {
    struct pj_ctx *context;
    struct PJconsts *operation;
} coordinate_mapping;

// Where either system is not known, the two are taken to be one.
bool coordinate_mapping_open(reader *in, const coordinate_system *from, const coordinate_system *to,
                             coordinate_mapping *mapping);
void coordinate_mapping_close(coordinate_mapping *mapping);

// Not finite where the projection does not reach.
clv_vec3 coordinate_mapping_apply(const coordinate_mapping *mapping, clv_vec3 point, bool backward);

#endif
