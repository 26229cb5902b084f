// Loading textures, and choosing how a material blends.
#ifndef FORMATS_COMMON_TEXTURES_H
#define FORMATS_COMMON_TEXTURES_H

#include "formats/reader.h"

// The opacity given to clear glass, where a file says only that light passes through.
#define GLASS_OPACITY 0.3F

// Ordered, so that the greater of two covers both.
typedef enum alpha_use {
    ALPHA_NONE,    // 255 everywhere
    ALPHA_CUT_OUT, // 0 or 255
    ALPHA_GRADED,
} alpha_use;

// An image file, or an image held inside another file. With no name, there is no image.
typedef struct image_source {
    const char *name;
    const char *named_in; // the path of the file that gives the name
    const void *bytes;    // a held image: the contents of an image file, or else raw BGRA
    size_t size;
    int raw_width; // 0 unless raw
} image_source;

typedef struct texture {
    uint32_t image; // into the source's images, or NO_INDEX
    alpha_use alpha;
} texture;

bool image_size_is_allowed(int width, int height, clv_error *error);

// Sets the picture's size and pixels from the contents of an image file.
bool image_decode(const uint8_t *bytes, size_t size, image *picture, clv_error *error);
alpha_use image_alpha(const image *picture);

// The pixel of `picture` that lies under pixel (x, y) of `frame`.
const uint8_t *image_pixel_under(const image *picture, const image *frame, int x, int y);

// Adds the image to the source, once however often it is asked for. A `mask` replaces its alpha, by
// the mask's own alpha if it has any, else by its brightness. An image that is missing or broken
// gets a warning and a placeholder, so this fails only when out of memory.
bool texture_load(reader *in, image_source color, image_source mask, texture *loaded);

// The image that stands for every missing one. It is added to the source once.
bool texture_placeholder(reader *in, texture *added);
bool texture_is_placeholder(const reader *in, texture loaded);

// For a format that does not say: blends only if the opacity or graded alpha needs it, and cuts
// out where that is enough.
void material_choose_blend(clv_material *material, alpha_use alpha);

// Reads the size from a PNG's header, and is false for any other file. stb cannot be asked, because
// it takes a PNG of over a billion samples for another format.
bool png_stated_size(const uint8_t *bytes, size_t size, int *width, int *height);

#endif
