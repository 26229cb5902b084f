// Brushes: convex solids given by their planes, as Quake levels are made.
//
// A brush's sides are not drawn as they are. CSG finds the parts of them that can be seen, and
// adds those to the scene as polygons.
#ifndef SOURCE_BRUSH_H
#define SOURCE_BRUSH_H

#include "source/mesh.h"

// Brushes of the world make the cells. Each other model, such as a door, has its own CSG.
#define WORLD_MODEL 0U

typedef enum brush_role {
    BRUSH_STRUCTURAL,  // fills space with its contents; if solid or sky, seals the level
    BRUSH_DETAIL,      // the same, but seals nothing
    BRUSH_SEE_THROUGH, // as detail, but hides no faces of others: fences and windows
    BRUSH_ILLUSION,    // drawn, but fills no space and hides nothing
    BRUSH_CLIP,        // stops sweeps, and nothing else
    BRUSH_HINT,        // only divides cells, along the sides that are marked
    BRUSH_TRIGGER,     // does nothing
} brush_role;

// A texture coordinate, in repeats: dot(axis, point) + offset.
typedef struct texture_axis {
    clv_vec3 axis;
    double offset;
} texture_axis;

typedef struct brush_side {
    clv_plane plane;   // facing out
    uint32_t material; // NO_INDEX for a side that is not drawn
    bool is_hint;
    collision collision; // of the faces that are drawn of it
    texture_axis uv[2];
    uint32_t first_point, point_count; // set when the brush is added
} brush_side;

typedef struct brush {
    clv_contents contents;
    brush_role role;
    uint32_t model;
    uint32_t line;
    clv_vec3 position; // any point of it that the file gives, for messages

    // Set when the brush is added.
    uint32_t first_side, side_count;
    clv_box bounds;
} brush;

// A point inside the level, such as where an entity stands. The compiler floods from the seeds to
// tell the inside from the outside, and a seed that the void can reach marks a leak.
typedef struct flood_seed {
    const char *name;
    clv_vec3 position;
    uint32_t line;
} flood_seed;

typedef struct brush_set {
    ARRAY(brush) brushes;
    ARRAY(brush_side) sides;
    point_array points;
    ARRAY(flood_seed) seeds;
    // The level was compiled before: the mesh has all its faces, and the brushes only fill space.
    // They give no faces and are not counted, and the level neither leaks nor has faults to mend.
    bool is_compiled;
} brush_set;

static inline winding brush_side_winding(const brush_set *set, const brush_side *side)
{
    return (winding){set->points.items + side->first_point, side->point_count};
}

static inline bool brush_stops_sweeps(const brush *solid)
{
    return solid->role == BRUSH_CLIP ||
           (solid->role < BRUSH_ILLUSION && solid->contents >= CLV_CONTENTS_SKY);
}

// Whether the point is behind every side, or in front by no more than the margin.
bool brush_contains(const brush_set *set, const brush *solid, clv_vec3 point, double margin);
uint32_t brush_of_side(const brush_set *set, uint32_t side);
void brush_set_free(brush_set *set);

// Finds the corners of each side, and leaves out sides that do not touch the brush. A brush that
// has no volume, or is not closed, is left out too, and `fault` then says why. It must start NULL.
bool brush_set_add(brush_set *set, brush solid, const brush_side *sides, size_t side_count,
                   const char **fault, clv_error *error);

// One of the set's sides with its plane and its texture moved, ready to be added again.
brush_side brush_side_moved(const brush_set *set, brush_side side, const transform *place);

#endif
