// All of a scene's images, with their mipmaps, in one texture array.
//
// Drawing in the tree's order cannot be batched by texture, so one sampler has to reach them all.
// Each mipmap level is a rectangle of its own with a one-texel border, and the shader filters
// between levels itself. So images of any size repeat, and none bleeds into another.
#ifndef RENDER_ATLAS_H
#define RENDER_ATLAS_H

#include "level/scene.h"
#include "render/gl.h"

// An image as some material uses it. Its borders and its filtering depend on the use.
typedef struct atlas_use {
    uint32_t image; // or NO_INDEX, which gets a place with no size
    clv_wrap wrap[2];
    bool weigh_by_alpha; // the colour of a clear texel must not tint its neighbours
    bool mipmapped;
} atlas_use;

typedef ARRAY(atlas_use) atlas_use_array;

// Where an image's mipmap level 0 lies in the atlas, without its border.
typedef struct atlas_place {
    int x, y, width, height;
    int page, last_level;
    clv_wrap wrap[2];
} atlas_place;

typedef struct atlas {
    GLuint texture; // 0 if no material has one
    atlas_place *place_of_use;
} atlas;

// An image that does not fit a page `page_limit` texels across is halved until it does, and the
// largest are halved further while the pages would take over a gigabyte.
// The atlas is to be freed even if this fails.
bool atlas_create(atlas *packed, const clv_scene *scene, const atlas_use_array *uses,
                  int page_limit, clv_error *error);
void atlas_free(atlas *packed);

// Replaces an image that has no mipmaps and was not halved. `bordered` is scratch, with room for
// the image and a border round it.
void atlas_replace(const atlas *packed, atlas_place place, const image *picture, uint8_t *bordered);

// The next mipmap level. `to` has its memory already.
void image_halve(const image *from, bool weigh_by_alpha, image *to);

#endif
