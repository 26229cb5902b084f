// All of a scene's images, with their mipmaps, in one texture array.
//
// Drawing in the tree's order cannot be batched by texture, so one sampler has to reach them all.
// Each mipmap level is a rectangle of its own with a one-texel border, and the shader filters
// between levels itself. So images of any size repeat, and none bleeds into another.
#ifndef RENDER_ATLAS_H
#define RENDER_ATLAS_H

#include "render/gl.h"
#include "scene/scene.h"

// Of level 0, inside its border.
typedef struct atlas_place {
    int x, y, width, height;
    int page, last_level;
} atlas_place;

typedef struct atlas {
    GLuint texture; // 0 if no material has one
    atlas_place *place_of_material;
} atlas;

// An image that does not fit a page `page_limit` texels across is halved until it does.
// The atlas is to be freed even if this fails.
bool atlas_create(atlas *packed, const clv_scene *scene, int page_limit, clv_error *error);
void atlas_free(atlas *packed);

// The next mipmap level. `to` has its memory already.
void image_halve(const image *from, bool weigh_by_alpha, image *to);

#endif
