// The parts of brushes' sides that other brushes leave exposed.
#ifndef BSP_BRUSHES_CSG_H
#define BSP_BRUSHES_CSG_H

#include "base/progress.h"
#include "geometry/box_index.h"
#include "scene/scene.h"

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

typedef struct carved_face {
    winding shape;
    uint32_t brush, side; // of its first part
    uint32_t link;        // the start of the list of all its sides
} carved_face;

typedef struct face_list {
    ARRAY(carved_face) faces;
    ARRAY(side_link) links;
    arena points;
    bool is_drawn;
    double tolerance; // that they were cut to
} face_list;

typedef enum face_choice {
    FACES_BETWEEN_CONTENTS, // of the world, drawn or not, and hints
    FACES_DRAWN,            // of every model
} face_choice;

// The index holds the scene's brushes. These are false when out of memory or cancelled.
bool csg_find_faces(const clv_scene *scene, const box_index *index, face_choice choice,
                    face_list *found, progress *meter);

// Joins faces that share an edge and look alike, wherever the result is convex.
bool faces_merge(face_list *list, const clv_scene *scene);

face_list face_list_empty(const clv_allocator *heap);
void face_list_free(face_list *list);

#endif
