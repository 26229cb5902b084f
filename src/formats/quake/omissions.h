// Warnings of what the games draw from a level's entities, and Cleave does not.
#ifndef FORMATS_QUAKE_OMISSIONS_H
#define FORMATS_QUAKE_OMISSIONS_H

#include "formats/quake/map_text.h"

// `bakes_models`: the map's compiler would make each misc_model a part of the level, as q3map does.
void warn_of_undrawn_entities(clv_source *source, const map_text *parsed, bool bakes_models);

#endif
