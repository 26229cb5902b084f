// Images that are files of their own among a game's files.
#ifndef FORMATS_QUAKE_LOOSE_H
#define FORMATS_QUAKE_LOOSE_H

#include "formats/archive/search_path.h"
#include "formats/quake/miptex.h"

typedef struct loose_images {
    clv_source *source; // for warnings
    search_path *places;
    uint8_t palette[PALETTE_BYTES]; // Quake II's, once it is needed
    bool has_palette;
    GHashTable *means; // the name of each image that has been read, to its four bytes
} loose_images;

loose_images loose_images_open(clv_source *source, search_path *places);
void loose_images_close(loose_images *loose);

// Tries the extension in the name, if any, and then .wal, .tga, .jpg, .png, .jpeg and .bmp. Sets
// the picture's size and pixels. False if there is none, or with a warning if it cannot be used.
bool loose_image_read(loose_images *loose, const char *name, image *picture);

// Its mean colour and alpha. False as above, and then `mean` is left alone.
bool loose_image_mean(loose_images *loose, const char *name, uint8_t mean[4]);

// Quake II's bits, as a .wal holds them for the sides that state none.
typedef struct wal_flags {
    uint32_t flags, contents;
} wal_flags;

// False if there is no .wal of that name.
bool loose_image_flags(loose_images *loose, const char *name, wal_flags *found);

bool loose_image_exists(const loose_images *loose, const char *name);

#endif
