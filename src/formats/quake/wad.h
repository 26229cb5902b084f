// Texture WADs: Quake's WAD2 and Half-Life's WAD3.
#ifndef FORMATS_QUAKE_WAD_H
#define FORMATS_QUAKE_WAD_H

#include "formats/quake/miptex.h"
#include "formats/reader.h"

typedef struct wad_lump {
    const char *wad_path;
    byte_span bytes; // none if they lie outside the file
    bool has_palette, is_compressed;
} wad_lump;

// All the WADs of one level.
typedef struct wad_set {
    GPtrArray *files, *paths;
    GHashTable *textures;   // lower-case name to wad_lump
    const uint8_t *palette; // from a PALETTE lump, or NULL
    GPtrArray *not_found;   // the names of WADs
} wad_set;

// Opens the WADs among the data paths, then those that `names` lists between semicolons. Of two
// textures with one name the later wins, as in qbsp. A damaged WAD is a warning.
// Close the set even if this fails.
bool wad_set_open(wad_set *wads, reader *in, const char *names);
void wad_set_close(wad_set *wads);

// In any letter case. NULL if there is none.
const wad_lump *wad_set_find(const wad_set *wads, const char *name);

bool wad_lump_parse(const wad_lump *lump, miptex *stored, clv_error *error);

#endif
