// Drawing one of Doom's pictures, a patch, a flat or an image file, on the canvas of a texture.
#ifndef FORMATS_DOOM_PATCHES_H
#define FORMATS_DOOM_PATCHES_H

#include "formats/doom/lumps.h"

typedef struct picture {
    uint32_t image; // NO_INDEX if there is none, or it is damaged
    int width, height;
    int left, top;            // a sprite's origin, from its top left corner
    double scale[2];          // texels to a unit
    bool pans_in_world_units; // a sidedef's offsets count units, and not texels
    bool is_graded;           // some alpha is neither 0 nor 255
    bool is_null;             // it stands for no texture
} picture;

#define NO_PICTURE ((picture){.image = NO_INDEX, .scale = {1, 1}})

// How a patch's colour is combined with what is under it, in the order of PATCH_STYLE_NAMES.
typedef enum patch_style {
    STYLE_COPY,
    STYLE_TRANSLUCENT,
    STYLE_ADD,
    STYLE_SUBTRACT,
    STYLE_REVERSE_SUBTRACT,
    STYLE_MODULATE,
    STYLE_COPY_ALPHA,
    STYLE_COPY_NEW_ALPHA,
    STYLE_OVERLAY,
} patch_style;

#define PATCH_STYLE_NAMES                                                                          \
    "copy translucent add subtract reversesubtract modulate copyalpha copynewalpha overlay"

typedef enum patch_tinting {
    TINT_NONE,
    TINT_MULTIPLIED,
    TINT_MIXED,
} patch_tinting;

// A patch is flipped, then turned clockwise, and then put with its top left corner at x and y.
typedef struct patch_placement {
    const char *name;
    lump_space space; // where it is looked for first
    int x, y;
    unsigned quarter_turns;
    bool flips[2];
    bool uses_origin; // its origin goes to x and y instead
    patch_style style;
    patch_tinting tinting;
    uint32_t tint;
    double tint_share, alpha;
} patch_placement;

typedef struct patch_canvas {
    image pixels;
    const uint8_t *palette; // 256 colours, as RGBA
    // For each column, how many patches reach it, up to 2. With these, patches are placed as the
    // original game places them. NULL puts each at its stated height.
    const uint8_t *coverage;
    bool is_graded;
} patch_canvas;

// Gives the size and origin. False if the bytes are no picture, or one that is too large.
bool patch_measure(byte_span bytes, bool is_flat, picture *size);

// False if the picture is damaged.
bool patch_draw(patch_canvas *canvas, byte_span bytes, bool is_flat, int x, int y);

void patch_blend(patch_canvas *canvas, const image *part, const patch_placement *place);

#endif
