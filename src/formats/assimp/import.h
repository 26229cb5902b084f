// A file that assimp has read, on its way into a source.
#ifndef FORMATS_ASSIMP_IMPORT_H
#define FORMATS_ASSIMP_IMPORT_H

#include "formats/assimp/library.h"
#include "formats/common/left_out.h"
#include "formats/common/textures.h"

#include <assimp/cfileio.h>
#include <assimp/scene.h>

// Whether a mesh has vertex colours, and whether their alpha needs a blended material.
typedef enum vertex_coloring {
    COLORING_NONE,
    COLORING_OPAQUE,
    COLORING_FADED,
    COLORING_COUNT,
} vertex_coloring;

typedef struct imported_material {
    uint32_t index; // in the source, or 0 until it is made
    unsigned uv_set;
} imported_material;

typedef struct import {
    reader *in;
    const struct aiScene *imported;
    imported_material (*materials)[COLORING_COUNT]; // by assimp's index
    index_array face;
    size_t lines_and_points;
    left_out_list left_out;
    clv_box bounds; // of the meshes so far
    double reach;   // the largest float that has gone into placing them
} import;

struct aiFileIO import_streams(reader *in);

// Adds the material to the source on first use. NULL on an error.
const imported_material *import_material(import *work, unsigned number, vertex_coloring coloring);

// Adds the meshes of every node, with `root_place` standing for the root's own transform. It checks
// every index that it uses, because assimp's own validation is not run: that refuses a whole file
// for a stray light or an empty solid.
bool import_nodes(import *work, transform root_place);

// losses.c

// From now on, warns of what assimp logs that it leaves out. This lasts as long as the process.
void import_relay_log(reader *in);

// These note what a source has no place for, and what floats have lost.
void import_note_material(import *work, const struct aiMaterial *imported);
void import_note_mesh(import *work, const struct aiMesh *mesh, const transform *place);
void import_warn_of_losses(import *work);

static inline transform transform_of_node(const struct aiNode *node)
{
    const struct aiMatrix4x4 *m = &node->mTransformation;
    return (transform){
        {m->a1, m->b1, m->c1}, {m->a2, m->b2, m->c2}, {m->a3, m->b3, m->c3}, {m->a4, m->b4, m->c4}};
}

static inline bool import_is(const import *work, const char *format)
{
    return strcmp(work->in->source->format, format) == 0;
}

#endif
