// The images of a level's textures, each decoded when it is first asked for.
#ifndef FORMATS_QUAKE_IMAGES_H
#define FORMATS_QUAKE_IMAGES_H

#include "formats/common/textures.h"
#include "formats/quake/loose.h"
#include "formats/quake/wad.h"

// The commonest size of a texture, which one that is missing is taken to have.
#define USUAL_TEXTURE_SIDE 64

// All but the first also drop the alpha.
typedef enum image_change {
    IMAGE_AS_STORED,
    IMAGE_OPAQUE,
    IMAGE_DOUBLED,
    IMAGE_INVERTED,
} image_change;

// A texture is looked for in `stored`, then in the WADs, then in the game's folder "textures".
typedef struct image_request {
    const char *name;
    miptex_use use;
    byte_span stored;     // in a compiled level, which may hold just its name and size
    bool has_own_palette; // of what is stored
    bool glows;           // the last colours of Quake's palette are to be fullbright
    bool is_path;         // the name is that of a file, from the game's folder
    image_change change;
    const char *underlay;   // the path of an image to fill its holes with, or NULL
    bool underlay_is_plain; // only its mean colour is used
} image_request;

typedef struct map_image {
    uint32_t image;    // into the source's images, or NO_INDEX, as for a missing sky
    int width, height; // of one repeat, in texels
    alpha_use alpha;
    bool has_holes, is_missing;
    bool has_glow; // which is the next image
} map_image;

typedef struct image_store {
    reader *in;
    wad_set wads;
    search_path *places;
    loose_images loose;
    GHashTable *loaded; // request to map_image
    uint8_t palette[PALETTE_BYTES];
    bool has_palette;
    size_t pixel_count;
    bool wants_sizes_only; // of the textures in WADs that have no holes, which then get no image
} image_store;

// `wad_names` is as for wad_set_open. Close the store even if this fails.
bool image_store_open(image_store *store, reader *in, const char *wad_names);

// A texture that is missing or damaged is listed as missing, and gets a placeholder.
bool image_store_load(image_store *store, image_request wanted, map_image *loaded);

// Quake's, which is looked for when it is first needed.
const uint8_t *image_store_palette(image_store *store);

// As source_add_image, within the limit on all the textures' pixels.
bool image_store_add(image_store *store, image picture);

// Makes the material a sky box if there are images named `stem` and then rt, lf, bk, ft, up and dn.
bool image_store_load_sky_box(image_store *store, const char *stem, clv_material *material);

// Gives one warning for all the textures that were missing.
void image_store_close(image_store *store);

#endif
