// A compiled level as an engine sees it. This shares no code with Cleave's reader or writer.
#ifndef QUAKE_ENGINE_LEVEL_H
#define QUAKE_ENGINE_LEVEL_H

#include "formats/common/bytes.h"
#include "geometry/plane.h"

enum {
    IN_EMPTY = -1,
    IN_SOLID = -2,
    IN_WATER = -3,
    IN_SLIME = -4,
    IN_LAVA = -5,
    IN_SKY = -6,
};

// In the order of the file's directory.
typedef enum engine_lump {
    ENTITIES,
    PLANES,
    TEXTURES,
    VERTICES,
    VISIBILITY,
    NODES,
    TEXINFO,
    FACES,
    LIGHTING,
    CLIP_NODES,
    LEAVES,
    MARKS,
    EDGES,
    FACE_EDGES,
    MODELS,
    ENGINE_LUMPS,
} engine_lump;

// Each record is a row of numbers: its fields in the file's order. These name the ones in use.
enum {
    PLANE_OFFSET = 3,
    PLANE_TYPE,
};
enum {
    NODE_PLANE,
    NODE_CHILDREN,
    NODE_BOUNDS = 3,
    NODE_FIRST_FACE = 9,
    NODE_FACE_COUNT,
};
enum {
    TEXINFO_TEXTURE = 8,
    TEXINFO_FLAGS,
};
enum {
    FACE_PLANE,
    FACE_SIDE,
    FACE_FIRST_EDGE,
    FACE_EDGE_COUNT,
    FACE_TEXINFO,
    FACE_STYLES,
    FACE_LIGHT = 9,
};
enum {
    LEAF_CONTENTS,
    LEAF_ROW,
    LEAF_BOUNDS,
    LEAF_FIRST_MARK = 8,
    LEAF_MARK_COUNT,
    LEAF_SOUNDS,
};
enum {
    MODEL_ROOTS = 9,
    MODEL_LEAF_COUNT = 13,
    MODEL_FIRST_FACE,
    MODEL_FACE_COUNT,
};

typedef struct engine_level {
    GBytes *file;
    bool is_bsp2;
    byte_span lumps[ENGINE_LUMPS];
    size_t counts[ENGINE_LUMPS], widths[ENGINE_LUMPS];
    double *rows[ENGINE_LUMPS];
} engine_level;

engine_level engine_load(const char *path);
void engine_free(engine_level *level);

// These fail the test if there is no such record.
const double *record_of(const engine_level *level, engine_lump lump, double index);
clv_plane engine_plane(const engine_level *level, double index);
clv_vec3 face_corner(const engine_level *level, const double *face, size_t index);
const char *texture_name(const engine_level *level, double index);

static inline const char *face_texture(const engine_level *level, const double *face)
{
    return texture_name(level, record_of(level, TEXINFO, face[FACE_TEXINFO])[TEXINFO_TEXTURE]);
}

static inline clv_box box_in_record(const double *numbers)
{
    return (clv_box){{numbers[0], numbers[1], numbers[2]}, {numbers[3], numbers[4], numbers[5]}};
}

// Along a face's two texture axes: the first sample of its lightmap, in texels, and how many steps
// of 16 it spans.
void face_extents(const engine_level *level, const double *face, int firsts[2], int steps[2]);

// Within the bounds of the world, at whole numbers.
clv_vec3 engine_random_point(const engine_level *level, uint64_t *random);

size_t engine_leaf_at(const engine_level *level, size_t model, clv_vec3 point);
int engine_contents(const engine_level *level, size_t model, size_t hull, clv_vec3 point);

// A flag for each leaf that this one may see. Free it with g_free.
bool *engine_sight(const engine_level *level, size_t leaf);

// How many of the world's faces are in those leaves.
size_t faces_in_sight(const engine_level *level, size_t leaf);

#endif
