// The light on the faces of Quake, Half-Life and Quake II.
#ifndef FORMATS_QUAKE_BSP_LIGHT_H
#define FORMATS_QUAKE_BSP_LIGHT_H

#include "formats/quake/bsp/level.h"
#include "formats/quake/styles.h"

typedef struct face_light {
    GBytes *lit_file;
    byte_span samples;   // none in a level without lighting
    size_t sample_bytes; // 1 for grey, 3 for colour
    size_t offset_unit;  // a face's offset counts this many bytes
    byte_span decoupled; // BSPX: a projection for each face, apart from its texture's
    const char *patterns[STYLE_COUNT];
} face_light;

// What a face's record says about its light.
typedef struct lit_face {
    uint32_t index;
    const uint8_t *texinfo;
    const uint8_t *styles; // followed by the offset of its samples
} lit_face;

void face_light_open(face_light *light, bsp_level *level);
void face_light_close(face_light *light);

bool face_has_samples(const face_light *light, lit_face face);

// Gives a lightmap to the source's vertices from `first` on, which are the face's, not yet moved to
// their model's origin. A face with no samples is one that no light reaches.
bool face_light_add(const face_light *light, bsp_level *level, lit_face face, size_t first);

#endif
