// Patches: the pieces of a mesh in which each face meets the next along an edge that no third face
// has. Only within a patch is it clear which way a face should be turned.
#ifndef COMPILE_CELLS_PATCHES_H
#define COMPILE_CELLS_PATCHES_H

#include "base/index_table.h"
#include "compile/cells/boundaries.h"

typedef struct patch_edge {
    uint32_t ends[2];  // in the direction of the first face
    uint32_t faces[2]; // the first two along it
    uint32_t face_count;
    int surplus; // faces that run its way, less those that run against it
} patch_edge;

typedef struct patch_face {
    uint32_t patch;
    bool is_copy;      // it has the corners of an earlier face, and is in no patch
    bool is_two_sided; // it has a copy that faces the other way
    bool is_doubled;   // it has a copy that faces the same way
    bool is_turned;    // against the first face of its patch
    bool is_capped;    // it is part of a solid whose openings have caps
} patch_face;

// Faces are counted from `first_face` of the set.
typedef struct patch_set {
    boundary_set *set;
    size_t first_face, face_count;
    patch_face *faces;
    ARRAY(patch_edge) edges;
    index_table known_edges;
    uint32_t *edge_of_corner;
    index_array members; // patch after patch
    index_array firsts;  // in the members: one for each patch, and the end
} patch_set;

static inline boundary *patch_boundary(const patch_set *patches, size_t face)
{
    return &patches->set->faces.items[patches->first_face + face];
}

// First closes the cracks and T-junctions between the faces from this one on. False when out of
// memory. The patches are to be freed either way.
bool patches_find(patch_set *patches, boundary_set *set, size_t first_face, enclosing rule);
void patches_free(patch_set *patches);

// Adds a fin behind each edge at which a surface that stops a trace ends. False when out of memory.
bool patches_add_fins(const patch_set *patches);

#endif
