// One model, compiled: its three trees, and its faces as the engine wants them.
#ifndef FORMATS_QUAKE_COMPILE_MODEL_H
#define FORMATS_QUAKE_COMPILE_MODEL_H

#include "compile/models/model.h"
#include "formats/quake/compile/project.h"

enum {
    CLIP_HULLS = 2,
    MOST_FACE_CORNERS = 60, // of a liquid's face, in GLQuake
    LIGHTMAP_TEXELS = 16,   // from one sample of light to the next
};

// Two rows that take a point to its texel, as they are stored.
typedef struct texture_rows {
    float rows[2][4];
    uint32_t texture;
    uint32_t is_unlit; // a sky or a liquid
} texture_rows;

typedef struct game_face {
    node_face placed;
    texture_rows mapping;
    uint32_t contents; // in front of it
} game_face;

// A leaf lists the faces that bound it, and the engine draws those of the leaves that it sees.
typedef struct face_mark {
    uint32_t leaf, face;
} face_mark;

typedef struct game_model {
    brush_set brushes; // shares the source's sides and points
    box_index index;
    brush_model given;
    leaf_tree tree;
    hull hulls[CLIP_HULLS];
    ARRAY(game_face) faces; // in the order of their nodes
    point_array points;     // of the faces; each is a float
    ARRAY(face_mark) marks; // in the order of their leaves; the world's only
} game_model;

// The boxes of the player and of the largest monsters, round their origins.
clv_box clip_hull_box(size_t index);

// Gives it the rest, once it has its tree.
bool model_make_faces(game_model *model, const map_project *project, clv_error *error);

#endif
