// What a texture's name and Quake II's flags say about a side, and about the brush behind it.
#ifndef READ_QUAKE_SURFACE_H
#define READ_QUAKE_SURFACE_H

#include "base/array.h"

typedef enum substance {
    SUBSTANCE_SOLID,
    SUBSTANCE_SKY,
    SUBSTANCE_WATER,
    SUBSTANCE_SLIME,
    SUBSTANCE_LAVA,
    SUBSTANCE_WINDOW, // solid, but seen through
    SUBSTANCE_MIST,   // seen, and walked through
    SUBSTANCE_CLIP,
    SUBSTANCE_HINT,
    SUBSTANCE_ORIGIN,
    SUBSTANCE_NOTHING,
} substance;

typedef struct surface {
    substance substance;
    float opacity;    // 1 unless a flag says otherwise
    bool is_stated;   // the substance is from Quake II's contents
    bool is_hidden;   // a tool texture
    bool is_splitter; // of a hint brush
    bool is_detail;
    bool is_fence; // the texture has holes
    bool is_teleporter;
} surface;

surface surface_of_name(const char *name);

// What the flags say wins over what the name said.
surface surface_with_flags(surface named, uint32_t contents, uint32_t flags);

static inline bool substance_is_liquid(substance kind)
{
    return kind == SUBSTANCE_WATER || kind == SUBSTANCE_SLIME || kind == SUBSTANCE_LAVA;
}

#endif
