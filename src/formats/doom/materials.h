// The materials of a Doom map, each made once.
#ifndef FORMATS_DOOM_MATERIALS_H
#define FORMATS_DOOM_MATERIALS_H

#include "base/index_table.h"
#include "formats/doom/map_info.h"
#include "formats/doom/pictures.h"

#define TICS_PER_SECOND 35.0F

typedef enum material_use {
    ON_WALL,
    ON_SHEET, // the middle texture of a two-sided linedef
    ON_SLAB_SIDE,
    ON_FLOOR,
    ON_CEILING,
    ON_SLAB_FLAT,
} material_use;

typedef struct material_request {
    // One of the map's own, so that equal names are the same pointer. On a slab, NULL asks for a
    // plain colour.
    const char *name;
    material_use use;
    bool is_additive, repeats;
    bool is_sky, is_mirrored; // the name is then the sky's texture
    float opacity;
    uint32_t color;
    // What is added in each tic to the offsets: some texels, or units times `stretch` if the
    // texture pans in those. A flat always does.
    float scroll[2], stretch[2];
    // A transferred sky moves with a sidedef's offsets, of which the first counts 65,536 to a turn.
    bool is_transferred;
    float sky_offset[2];
} material_request;

typedef struct material {
    material_request request;
    uint32_t material;
    double size[2];      // of one repeat, in units
    double pan_units[2]; // likewise, in what a sidedef's offsets count
    bool pans_in_world_units, is_null;
} material;

typedef struct material_set {
    picture_cache pictures;
    map_info info;
    ARRAY(material) made;
    index_table known;
    GPtrArray *cycles; // the animations
} material_set;

// The set is to be closed even if this fails.
bool materials_open(material_set *set, reader *in, GBytes *wad, doom_map *map);
void materials_close(material_set *set);

// A texture that is missing gets the placeholder, and is listed in the source.
bool materials_find(material_set *set, material_request request, material *found);

// One warning for all that were missing.
void materials_warn(const material_set *set);

// From 0xRRGGBB.
void color_to_floats(uint32_t color, float floats[3]);

// A material with sector lighting and unfiltered texels, as the game draws.
clv_material doom_material(const char *name, uint32_t image_index);

// The steps from a map to the source's plan, in order.
bool map_make_plan(doom_map *map, material_set *materials);
bool map_add_things(doom_map *map, material_set *materials);

// Whether it is neither one of Doom II's things nor a mark that a port or an editor uses.
bool map_thing_is_unknown(double type);

#endif
