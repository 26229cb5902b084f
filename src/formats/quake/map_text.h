// The text of a .map file as entities, brushes and sides, before any of it has a meaning.
#ifndef FORMATS_QUAKE_MAP_TEXT_H
#define FORMATS_QUAKE_MAP_TEXT_H

#include "base/index_table.h"
#include "formats/quake/entity.h"
#include "formats/reader.h"

typedef struct map_brush_side {
    clv_plane plane;
    clv_vec3 point;           // the first that the file gives
    texture_axis uv[2];       // in texels
    uint32_t texture;         // into the texture names
    uint32_t contents, flags; // as written, or 0
    uint32_t line;
    bool has_flags;
    bool is_in_repeats; // its uv are, as brushDef gives them
} map_brush_side;

typedef struct map_brush {
    size_t first_side, side_count;
    uint32_t line;

    // A curved patch has no sides, but a texture and control points, row after row.
    uint32_t texture, columns, rows;
    size_t first_control;
} map_brush;

typedef struct map_text {
    map_entity_array entities;
    map_entity world; // for its keys, which count even if its own layer is omitted
    ARRAY(map_brush) brushes;
    ARRAY(map_brush_side) sides;
    ARRAY(vertex) controls;
    ARRAY(const char *) texture_names; // each once, whatever its letter case
    index_table texture_numbers;
    arena memory; // holds the names and the entities' pairs
} map_text;

// Appends to `parsed`. Free that even if this fails.
bool map_text_parse(reader *in, GBytes *text, map_text *parsed);

// Drops the entities that TrenchBroom would not export.
void map_text_drop_omitted_layers(map_text *parsed);

// Each point keeps its texel. The brush and its sides get the line.
void map_text_move_brush(map_text *parsed, map_brush *solid, const transform *place, uint32_t line);

// The value is copied, but not the key. False when out of memory.
bool map_text_set_key(map_text *parsed, map_entity *thing, const char *key, const char *value);
void map_text_free(map_text *parsed);

#endif
