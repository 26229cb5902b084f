// Brushes: convex solids given by their planes, as Quake levels are made.
//
// A brush's sides are not drawn as they are. Carving finds the parts of them that can be seen, and
// adds those to the scene as polygons.
#ifndef SCENE_BRUSH_H
#define SCENE_BRUSH_H

#include "geometry/polygon.h"
#include "geometry/transform.h"

#include <cleave/scene.h>

// Brushes of the world make the cells. Each other model, such as a door, is carved on its own.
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

// A point entity. What can be reached from one is the inside of the level.
typedef struct occupant {
    const char *name;
    clv_vec3 position;
    uint32_t line;
} occupant;

// An entity that has surfaces: those up to the next such entity's first line or, in a compiled
// level, which has no lines, up to its first vertex.
typedef struct surface_owner {
    const char *name;
    uint32_t line, first_vertex;
} surface_owner;

// A carved face may be merged from several sides. They form a list.
typedef struct side_link {
    uint32_t side;
    uint32_t next; // or NO_INDEX
} side_link;

typedef struct brush_set {
    ARRAY(brush) brushes;
    ARRAY(brush_side) sides;
    point_array points;
    ARRAY(occupant) occupants;
    ARRAY(surface_owner) owners;
    index_array link_of_face; // for each polygon that carving added; those come last in the scene
    ARRAY(side_link) links;
    // The level was compiled before: the polygons are all its faces, and the brushes only fill
    // space. They are not carved or counted, and the level neither leaks nor has faults to mend.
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
void brush_set_free(brush_set *set);

// Finds the corners of each side, and leaves out sides that do not touch the brush. A brush that
// has no volume, or is not closed, is left out with a warning that gives its line.
bool scene_add_brush(clv_scene *scene, brush solid, const brush_side *sides, size_t side_count,
                     clv_error *error);

// Adds another scene's brushes, moved into place, without its occupants: a level that is part of a
// larger one has no outside to fill. The materials are as for scene_merge.
bool scene_merge_brushes(clv_scene *scene, const brush_set *other, const transform *place,
                         uint32_t first_material, uint32_t material_index, clv_error *error);

// Each copies the name. An owner is added before its surfaces.
bool scene_add_occupant(clv_scene *scene, occupant entity, clv_error *error);
bool scene_add_owner(clv_scene *scene, const char *name, uint32_t line, clv_error *error);

#endif
