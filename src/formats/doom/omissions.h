// What a map has that would change the picture or the collision, and is not read.
#ifndef FORMATS_DOOM_OMISSIONS_H
#define FORMATS_DOOM_OMISSIONS_H

#include "formats/common/scanner.h"
#include "source/source.h"

typedef enum omission_kind {
    OMIT_POLYOBJECTS,
    OMIT_PORTALS,
    OMIT_SKY_BOXES,
    OMIT_SKY_LAYERS,
    OMIT_MIRRORS,
    OMIT_HORIZONS,
    OMIT_SLOPE_THINGS,
    OMIT_BRIDGE_THINGS,
    OMIT_WATER_ZONES,
    OMIT_FALSE_FLOORS,
    OMIT_SLAB_MOTION,
    OMIT_DYNAMIC_LIGHTS,
    OMIT_WALL_LIGHTS,
    OMIT_GLOWS,
    OMIT_COLOR_EFFECTS,
    OMIT_COLORMAPS,
    OMIT_SKEWS,
    OMIT_ETERNITY_SCROLLERS,
    OMIT_UNKNOWN_THINGS,
    OMIT_THING_STYLES,
    OMIT_ACTORS,
    OMIT_SCRIPTS,
    OMIT_ANIMATIONS,
    OMIT_TRANSLATIONS,
    OMIT_REPLACEMENTS,
    OMISSION_KINDS,
} omission_kind;

typedef struct omission {
    size_t count;
    char first[64]; // where it was first met
} omission;

typedef struct omission_list {
    omission kinds[OMISSION_KINDS];
} omission_list;

// The format gives the place, such as "line 12".
void omissions_note(omission_list *list, omission_kind kind, const char *format, ...)
    PRINTF_LIKE(3);

// Each of these is OMISSION_KINDS if nothing is lost. The special is in Hexen's numbering, the type
// is of a thing that is not drawn, and the key is a UDMF key that is not read.
omission_kind omission_of_special(double special);
omission_kind omission_of_thing(double type);
omission_kind omission_of_key(word block, word key, word value);

// One warning for each kind.
void omissions_warn(const omission_list *list, clv_source *source);

#endif
