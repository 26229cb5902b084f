// Quake's and Half-Life's textures, as WADs and compiled levels hold them.
#ifndef FORMATS_QUAKE_MIPTEX_H
#define FORMATS_QUAKE_MIPTEX_H

#include "base/error.h"
#include "formats/common/bytes.h"
#include "source/material.h"

// 256 colours of three bytes each.
#define PALETTE_BYTES 768U

#define MIPTEX_NAME_BYTES 16 // with the NUL

// Points into the lump that it came from.
typedef struct miptex {
    int width, height;
    const uint8_t *indices;
    const uint8_t *palette; // Half-Life's have their own; else NULL
} miptex;

typedef enum miptex_use {
    MIPTEX_PLAIN,
    MIPTEX_FENCE,    // the last colour is a hole
    MIPTEX_SKY,      // the left half is clouds, to be laid over the right half
    MIPTEX_SKY_BACK, // these two are its halves alone
    MIPTEX_SKY_CLOUDS,
} miptex_use;

bool miptex_parse(byte_span lump, bool has_palette, miptex *stored, clv_error *error);

// Sets the picture's size and pixels. The palette must be set. False when out of memory.
bool miptex_decode(const miptex *stored, miptex_use use, image *picture);

// Moves the fullbright texels of a decoded wall or fence into `glow`, which gets no pixels if there
// are none. False when out of memory.
bool miptex_split_glow(const miptex *stored, image *picture, image *glow);

// Appends the texture as a compiled level holds it. `lump` is where it came from, whose smaller
// levels are used if it has them.
void miptex_encode(const miptex *stored, byte_span lump, const char *name, GByteArray *bytes);

// Sets the size if the lump has a header that gives a usable one, with pixels or without.
void miptex_size(byte_span lump, int *width, int *height);

#endif
