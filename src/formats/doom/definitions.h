// The textures that ZDoom's TEXTURES lumps define, and what ANIMDEFS and GLDEFS do to textures.
#ifndef FORMATS_DOOM_DEFINITIONS_H
#define FORMATS_DOOM_DEFINITIONS_H

#include "formats/doom/omissions.h"
#include "formats/doom/patches.h"

// A texture of the space SPACE_TEXTURES serves for walls and flats, and one of SPACE_GLOBAL for
// walls.
typedef struct texture_definition {
    const char *name; // in upper case, of any length
    lump_space space;
    unsigned rank;
    picture size;
    guint first_patch, patch_count;
    bool is_optional;      // its patches need not exist
    bool has_translations; // which are not applied
} texture_definition;

typedef struct definition_set {
    GStringChunk *names;
    GArray *patches;                  // of patch_placement
    GHashTable *by_name[SPACE_COUNT]; // the last definition of each
    GHashTable *omitted;              // from a texture's name to the kind of omission
} definition_set;

void definitions_read(definition_set *set, lump_stack *lumps);
void definitions_free(definition_set *set);

// OMISSION_KINDS if the texture is shown in full.
omission_kind definitions_omit(const definition_set *set, const char *name);

#endif
