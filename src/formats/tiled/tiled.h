// Maps of the Tiled editor, as a terrain's tiles. docs/terrain.md says what is read.
#ifndef FORMATS_TILED_TILED_H
#define FORMATS_TILED_TILED_H

#include "formats/common/fields.h"

#define TILED_EXTENSIONS ".tmx .tmj .json"

// A map whose layers have been painted into one.
typedef struct tiled_map {
    uint32_t columns, rows;
    uint16_t *tiles; // into the atlas, or TILE_HOLE
    image atlas;     // of each different pile of tiles
    int tile_pixels;
} tiled_map;

// The map must be `columns` wide, and `rows` high or one less. Its tiles and the atlas's pixels are
// for the caller to free, even if this fails.
bool tiled_read(reader *in, const char *path, uint32_t columns, uint32_t rows, tiled_map *map);

// What the files of this folder share.

// A map or a tileset, in either of Tiled's formats, in the shape of its JSON one. NULL on an error.
json_t *tiled_load(reader *in, const char *path);

// Reads a layer's, or a chunk's, global tile IDs.
bool tiled_decode(const field *layer, const field *data, uint32_t *ids, size_t count);

// The top bits of a global ID.
#define FLIPPED_ACROSS 0x80000000U
#define FLIPPED_DOWN 0x40000000U
#define FLIPPED_DIAGONALLY 0x20000000U
#define TILE_ID_BITS 0x0fffffffU

typedef struct tileset_list {
    ARRAY(struct tileset) all;
    GHashTable *images; // by path
    bool has_odd_sizes; // a tile was not of the map's size
} tileset_list;

// The list is to be freed even if this fails.
bool tilesets_read(const field *list, const char *map_path, tileset_list *sets);
void tilesets_free(tileset_list *sets);

// Paints a tile over a square of premultiplied pixels. `cell` is the map's size of a tile.
bool tilesets_paint(reader *in, tileset_list *sets, uint32_t global_id, double opacity,
                    const uint32_t cell[2], image *square);

#endif
