// A file that assimp has read, on its way into a scene.
#ifndef READ_ASSIMP_IMPORT_H
#define READ_ASSIMP_IMPORT_H

#include "read/textures.h"
#include "scene/srgb.h"

#include <assimp/cfileio.h>
#include <assimp/scene.h>

// What a mesh's vertex colours ask of its material.
typedef enum vertex_coloring {
    COLORING_NONE,
    COLORING_OPAQUE,
    COLORING_FADED,
    COLORING_COUNT,
} vertex_coloring;

typedef struct imported_material {
    uint32_t index; // in the scene, or 0 until it is made
    unsigned uv_set, lightmap_uv_set;
    transform uv_mapping; // of (u, v, 0), with v running down the image
    bool ignores_alpha;
} imported_material;

typedef struct import {
    reader *in;
    const struct aiScene *source;
    imported_material (*materials)[COLORING_COUNT]; // by assimp's index
    index_array face;
    size_t lines_and_points;
} import;

struct aiFileIO import_streams(reader *in);

// Adds the material to the scene on first use. NULL on an error.
const imported_material *import_material(import *work, unsigned number, vertex_coloring coloring);

// assimp's own validation is not run, as it refuses a whole file for a stray light or an empty
// solid. So this checks the indices that it uses.
//
// Adds the meshes of every node, with `root_place` standing for the root's own transform.
bool import_nodes(import *work, transform root_place);

static inline transform transform_of_node(const struct aiNode *node)
{
    const struct aiMatrix4x4 *m = &node->mTransformation;
    return (transform){
        {m->a1, m->b1, m->c1}, {m->a2, m->b2, m->c2}, {m->a3, m->b3, m->c3}, {m->a4, m->b4, m->c4}};
}

static inline struct aiColor4D color_of_light(struct aiColor4D light)
{
    return (struct aiColor4D){(float)srgb_of_light(light.r), (float)srgb_of_light(light.g),
                              (float)srgb_of_light(light.b), light.a};
}

static inline bool import_is(const import *work, const char *format)
{
    return strcmp(work->in->scene->format, format) == 0;
}

#endif
