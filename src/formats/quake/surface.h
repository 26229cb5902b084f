// What a texture's name and Quake II's flags say about a side, and about the brush behind it.
#ifndef FORMATS_QUAKE_SURFACE_H
#define FORMATS_QUAKE_SURFACE_H

#include "base/array.h"

// Quake II's bits for contents and for surfaces. Quake III shares those that Cleave reads from it.
enum {
    CONTENTS_SOLID = 1 << 0,
    CONTENTS_WINDOW = 1 << 1,
    CONTENTS_AUX = 1 << 2,
    CONTENTS_LAVA = 1 << 3,
    CONTENTS_SLIME = 1 << 4,
    CONTENTS_WATER = 1 << 5,
    CONTENTS_MIST = 1 << 6,
    CONTENTS_AREA_PORTAL = 1 << 15,
    CONTENTS_PLAYER_CLIP = 1 << 16,
    CONTENTS_MONSTER_CLIP = 1 << 17,
    CONTENTS_ORIGIN = 1 << 24,
    CONTENTS_DETAIL = 1 << 27,
    CONTENTS_TRANSLUCENT = 1 << 28,

    FLAG_SKY = 1 << 2,
    FLAG_TRANS33 = 1 << 4,
    FLAG_TRANS66 = 1 << 5,
    FLAG_NO_DRAW = 1 << 7,
    FLAG_HINT = 1 << 8,
    FLAG_SKIP = 1 << 9,
    FLAG_ALPHA_TEST = 1 << 25,
};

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
