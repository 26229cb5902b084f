// What a grid's tags and side files say of where it lies and what its numbers mean.
#ifndef FORMATS_HEIGHTMAP_GEOREFERENCE_H
#define FORMATS_HEIGHTMAP_GEOREFERENCE_H

#include "formats/heightmap/heightmap.h"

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
} coordinate_system;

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

#endif
