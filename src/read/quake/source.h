// The text of a .map file as entities, brushes and sides, before any of it has a meaning.
#ifndef READ_QUAKE_SOURCE_H
#define READ_QUAKE_SOURCE_H

#include "read/quake/entity.h"
#include "read/reader.h"

typedef struct map_side {
    clv_plane plane;
    clv_vec3 point;           // the first that the file gives
    texture_axis uv[2];       // in texels
    uint32_t texture;         // into the texture names
    uint32_t contents, flags; // Quake II's, or 0
    uint32_t line;
    bool is_in_repeats; // its uv are, as brushDef gives them
} map_side;

typedef struct map_brush {
    size_t first_side, side_count;
    uint32_t line;

    // A curved patch has no sides, but a texture and control points, row after row.
    uint32_t texture, columns, rows;
    size_t first_control;
} map_brush;

typedef struct map_source {
    entity_array entities;
    ARRAY(map_brush) brushes;
    ARRAY(map_side) sides;
    ARRAY(vertex) controls;
    ARRAY(const char *) texture_names; // each once, whatever its letter case
    arena memory;                      // holds the names and the entities' pairs
} map_source;

// Free the source even if this fails.
bool map_source_parse(reader *in, GBytes *text, map_source *source);
entity map_source_world(const map_source *source);
void map_source_free(map_source *source);

#endif
