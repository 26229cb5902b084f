// The parts of brushes' sides that other brushes leave exposed.
#ifndef COMPILE_BRUSHES_CSG_H
#define COMPILE_BRUSHES_CSG_H

#include "base/progress.h"
#include "geometry/box_index.h"
#include "level/scene.h"

static inline bool brush_is_opaque(const brush *solid)
{
    return solid->role <= BRUSH_DETAIL && solid->contents >= CLV_CONTENTS_SKY;
}

static inline bool brush_seals(const brush *solid)
{
    return solid->model == WORLD_MODEL && solid->role == BRUSH_STRUCTURAL && brush_is_opaque(solid);
}

// Where brushes overlap, the higher rank fills the space. One of rank 0 fills none.
static inline int brush_rank(const brush *solid)
{
    int tier = solid->contents < CLV_CONTENTS_SKY ? 0 : BRUSH_ILLUSION - (int)solid->role;
    return solid->role >= BRUSH_ILLUSION ? 0 : tier * CLV_CONTENTS_OUTSIDE + (int)solid->contents;
}

typedef struct csg_face {
    winding shape;
    uint32_t brush, side; // of its first part
    uint32_t link;        // the start of the list of all its sides
    uint32_t group;       // faces of two groups are never merged
} csg_face;

typedef struct face_list {
    ARRAY(csg_face) faces;
    ARRAY(side_link) links;
    arena points;
    bool is_drawn;
    double tolerance; // that they were cut to
} face_list;

typedef enum face_choice {
    FACES_BETWEEN_CONTENTS, // drawn or not, and hints
    FACES_DRAWN,
} face_choice;

#define EVERY_MODEL NO_INDEX

typedef struct csg_input {
    const brush_set *set;
    const box_index *index; // of its brushes
    double tolerance;
    uint32_t model; // whose faces are wanted, or EVERY_MODEL
} csg_input;

// These are false when out of memory or cancelled.
bool csg_find_faces(const csg_input *given, face_choice choice, face_list *found, progress *meter);

// Fills an empty index with the set's brushes.
bool csg_index_brushes(const brush_set *set, box_index *index);

// The brush of highest rank among those of the model that hold the point, or NULL.
const brush *csg_densest_at(const csg_input *given, clv_vec3 point, double margin);

// Joins coplanar faces that share an edge, wherever the result is convex. Faces that are drawn must
// also have the same material, texture alignment, collision and model.
bool faces_merge(face_list *list, const brush_set *set);

face_list face_list_empty(const clv_allocator *heap);

// Copies the corners, and sets the link. False when out of memory.
bool face_list_add(face_list *list, csg_face face);
void face_list_free(face_list *list);

#endif
