// The records of a compiled level, numbered as they are stored but with room for any count.
#ifndef FORMATS_QUAKE_COMPILE_LUMPS_H
#define FORMATS_QUAKE_COMPILE_LUMPS_H

#include "formats/quake/compile/compile.h"

typedef enum ambient_sound {
    AMBIENT_WATER,
    AMBIENT_SKY,
    AMBIENT_SLIME,
    AMBIENT_LAVA,
    AMBIENT_SOUNDS,
} ambient_sound;

typedef struct plane_record {
    float normal[3], offset;
    uint32_t type; // the axis that it lies across, or 3 more than the nearest
} plane_record;

typedef struct edge_record {
    uint32_t ends[2];
} edge_record;

typedef struct face_record {
    uint32_t plane, faces_back, first_edge, edge_count, mapping;
} face_record;

// A child is a node, or the complement of a leaf. In a clip node it is a node or contents.
typedef struct node_record {
    uint32_t plane, child[2];
    clv_box bounds;
    uint32_t first_face, face_count;
} node_record;

typedef ARRAY(node_record) node_records;

typedef struct leaf_record {
    int32_t contents;
    uint32_t row_at; // in the visibility, or NO_INDEX
    clv_box bounds;
    uint32_t first_mark, mark_count;
    uint8_t sounds[AMBIENT_SOUNDS];
} leaf_record;

typedef struct model_record {
    clv_box bounds;
    uint32_t roots[1 + CLIP_HULLS];
    uint32_t leaf_count, first_face, face_count;
} model_record;

typedef struct level_lumps {
    const map_project *project;
    const level_light *light;
    ARRAY(plane_record) planes;
    point_array vertices;
    ARRAY(edge_record) edges;
    index_array face_edges; // each negated if the face runs it backwards
    ARRAY(texture_rows) mappings;
    ARRAY(face_record) faces;
    index_array marks;
    node_records nodes, clip_nodes;
    ARRAY(leaf_record) leaves; // the solid, then the world's with the sky's last
    ARRAY(model_record) models;
    index_array world_leaves; // for each leaf of the world's tree, its record
    GByteArray *visibility;
} level_lumps;

// They are to be freed even if this fails, which means out of memory.
bool lumps_gather(level_lumps *lumps, const game_level *made);
void lumps_free(level_lumps *lumps);

// Its last step, which gives the world's leaves their rows and their sounds.
void lumps_add_visibility(level_lumps *lumps, const game_level *made);

typedef enum bsp_version {
    BSP_AUTO,
    BSP_29,
    BSP_2,
} bsp_version;

// The first of BSP29's limits that the level is past, as a phrase to be freed, or NULL.
char *lumps_past_bsp29(const level_lumps *lumps);

// The whole file, or NULL if it is past BSP2's limit.
GByteArray *lumps_encode(const level_lumps *lumps, bool is_bsp2, clv_error *error);

// A compiled level with the project's entities in place of its own, and all else as it was.
GByteArray *bsp_with_entities(byte_span old, const map_project *project, clv_error *error);

#endif
