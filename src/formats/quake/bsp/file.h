// A compiled level's lumps, under the same names whichever game it is for.
#ifndef FORMATS_QUAKE_BSP_FILE_H
#define FORMATS_QUAKE_BSP_FILE_H

#include "base/error.h"
#include "formats/common/bytes.h"
#include "formats/quake/game.h"
#include "geometry/plane.h"

typedef enum lump_name {
    LUMP_ENTITIES,
    LUMP_PLANES,
    LUMP_NODES,
    LUMP_LEAVES,
    LUMP_MODELS,
    LUMP_VERTICES,
    LUMP_FACES,
    LUMP_LIGHT,
    LUMP_TEXTURES, // Quake's images, or Quake III's shader names
    LUMP_TEXINFO,
    LUMP_EDGES,
    LUMP_FACE_CORNERS, // signed edges, or Quake III's vertex offsets
    LUMP_BRUSHES,
    LUMP_BRUSH_SIDES,
    LUMP_LEAF_BRUSHES,
    LUMP_CLIP_NODES,
    LUMP_FOGS,
    LUMP_COUNT,
} lump_name;

typedef struct bsp_file {
    byte_span whole;
    const char *format;
    quake_game game;
    bool is_wide;          // BSP2 and 2PSB, whose indices have 32 bits where Quake's have 16
    bool has_float_bounds; // of nodes and leaves: BSP2 alone
    byte_span lumps[LUMP_COUNT];
    size_t record_bytes[LUMP_COUNT];
    uint64_t end_of_lumps;
    clv_error *error;
    bool is_damaged; // something was asked for that is not there, and the error says what
} bsp_file;

// Where Quake II's texinfo and Quake III's shader record keep their surface flags.
#define QUAKE_2_FLAGS_AT 32
#define QUAKE_3_FLAGS_AT 64

// A texinfo starts with two rows of four floats, which take a point to its texel.
#define ROW_BYTES 16

bool bsp_open(bsp_file *file, byte_span whole, clv_error *error);
size_t bsp_count(const bsp_file *file, lump_name lump);

// Whether the lump holds these records. If not, the file is marked as damaged.
bool bsp_holds(bsp_file *file, lump_name lump, uint64_t first, uint64_t count);

// One that is not there marks the file as damaged, and reads as zeros.
const uint8_t *bsp_record(bsp_file *file, lump_name lump, uint64_t index);

// The nth of a run of indices that have 16 bits, or 32 in BSP2.
uint32_t bsp_index(const bsp_file *file, const uint8_t *run, size_t n);
clv_plane bsp_plane(bsp_file *file, uint32_t index);

// The directory of the BSPX lumps, whose entries are a name, an offset and a size.
#define EXTENSION_NAME_BYTES 24
#define EXTENSION_ENTRY_BYTES 32
byte_span bsp_extension_entries(const bsp_file *file);

// A BSPX lump. It has no start if there is none.
byte_span bsp_extension(const bsp_file *file, const char *name);

typedef struct bsp_model {
    clv_box bounds;
    uint32_t root; // a node; negative as an int32_t for a leaf, as a node's children are
    uint32_t first_face, face_count;
    uint32_t first_brush, brush_count; // Quake III only
    uint32_t hull_roots[3];            // clip nodes, in Quake and Half-Life only
} bsp_model;

bsp_model bsp_model_at(bsp_file *file, uint32_t index);

static inline clv_vec3 point_at(const uint8_t *bytes)
{
    return (clv_vec3){f32_at(bytes), f32_at(bytes + 4), f32_at(bytes + 8)};
}

#endif
