// Images that are files of their own among a game's files.
#ifndef READ_QUAKE_LOOSE_H
#define READ_QUAKE_LOOSE_H

#include "read/archive/search_path.h"
#include "read/quake/miptex.h"

typedef struct loose_images {
    clv_scene *scene; // for warnings
    search_path *places;
    uint8_t palette[PALETTE_BYTES]; // Quake II's, once it is needed
    bool has_palette;
} loose_images;

// Tries the extension in the name, if any, and then .wal, .tga, .jpg, .png, .jpeg and .bmp. Sets
// the picture's size and pixels. False if there is none, or with a warning if it cannot be used.
bool loose_image_read(loose_images *loose, const char *name, image *picture);

bool loose_image_exists(const loose_images *loose, const char *name);

#endif
