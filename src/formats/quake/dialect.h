// Which game a .map is for. The text does not say, yet Quake II and III give other meanings to the
// three numbers after a side.
#ifndef FORMATS_QUAKE_DIALECT_H
#define FORMATS_QUAKE_DIALECT_H

#include "formats/quake/map_text.h"

// The last two tell whether any of its textures was found as a .wal, and as a shader.
bool map_is_for_quake_3(const char *text, const map_text *parsed, bool has_wals, bool has_shaders);

#endif
