// The faces that cells must follow: those across which contents change, and those that stop a
// trace. They are gathered from every kind of geometry.
#ifndef COMPILE_CELLS_BOUNDARIES_H
#define COMPILE_CELLS_BOUNDARIES_H

#include "base/progress.h"
#include "level/cells.h"

typedef struct boundary {
    uint32_t first_corner, corner_count;
    uint32_t shell;   // faces that together enclose a solid
    uint32_t polygon; // of the scene, or NO_INDEX
    int8_t weight;    // what entering from the front adds to the winding number: 1, -1 or 0
    bool stops;       // a trace. Of two faces that coincide, only the first does
    bool is_ground;   // it bounds a block of terrain
    bool only_cuts;   // it has no part in the winding number or in closing portals
} boundary;

// A kind of fault in the geometry: how often it was found, and in which polygon first.
typedef struct finding {
    size_t count;
    uint32_t polygon;
} finding;

typedef struct boundary_set {
    clv_cells *cells;
    const clv_cells *whole; // see cells_build_within
    point_array points;
    index_array corners; // into the points
    ARRAY(boundary) faces;
    uint32_t shell_count;
    index_array inward;    // a face of each shell that faces inward
    ARRAY(clv_box) bodies; // of each piece of a mesh that stops a trace
    bool has_fins, has_terrain;

    finding flipped, doubled, openings, cracks, rooms, too_thin;
    bool overlaps; // some space is enclosed twice
    double widest_crack;
    double thinnest; // of the parts that are too thin
} boundary_set;

static inline bool scene_is_mesh_alone(const clv_scene *scene)
{
    return scene->source->brushwork.brushes.count == 0 && scene->layouts.count == 0;
}

static inline void finding_note(finding *found, uint32_t polygon_index)
{
    found->polygon = found->count++ == 0 ? polygon_index : found->polygon;
}

static inline uint32_t boundary_joint(const boundary_set *set, const boundary *face, size_t corner)
{
    return set->corners.items[face->first_corner + corner % face->corner_count];
}

static inline clv_vec3 boundary_point(const boundary_set *set, const boundary *face, size_t corner)
{
    return set->points.items[boundary_joint(set, face, corner)];
}

// Points to the front, and is as long as the face's area.
clv_vec3 boundary_area_vector(const boundary_set *set, const boundary *face);

// The signed volume between the face and `apex`. Adds the face's area to `area`.
double boundary_measure(const boundary_set *set, const boundary *face, clv_vec3 apex, double *area);

// The set is to be freed even if this fails. It may refine the cells' tolerance.
bool boundaries_gather(boundary_set *set, clv_cells *cells, const clv_cells *whole, progress *meter,
                       clv_error *error);
void boundaries_free(boundary_set *set);

// The faces whose planes are to cut the cells, as a scene to build a tree of.
typedef struct boundary_mesh {
    clv_scene scene;
    index_array faces;  // for each of its polygons, the boundary that it is all or part of
    index_array strays; // boundaries of which some part is too narrow to be among them
} boundary_mesh;

// False when out of memory. The mesh is to be freed either way.
bool boundaries_to_mesh(const boundary_set *set, boundary_mesh *listed);
void boundary_mesh_free(boundary_mesh *listed);

// Adds a warning to the cells for each kind of fault that has been found.
void boundaries_warn(const boundary_set *set);

// The rest are the steps of gathering. They are false when out of memory.

boundary_set boundaries_empty(clv_cells *cells);
bool boundaries_add_meshes(boundary_set *set);

// A shell that faces inward is a cavity if there is solid round it. Otherwise it is a room, and
// must not cancel the solids that stand in it, so it loses its weight.
typedef int (*winding_counter)(void *context, clv_vec3 point);
bool boundaries_drop_rooms(boundary_set *set, winding_counter count, void *context);

// Appends a face, on the set's points or on new ones.
bool boundaries_add(boundary_set *set, boundary face, const uint32_t *joints, size_t count);
bool boundaries_add_winding(boundary_set *set, boundary face, winding shape);

// Replaces `points` with the face's corners.
bool boundary_points(const boundary_set *set, const boundary *face, point_array *points);

// When polygons have an inside.
typedef enum enclosing {
    ENCLOSES_ONCE_MENDED, // the sides of solids
    ENCLOSES_IF_CLOSED,   // thin polygons
    ENCLOSES_NOTHING,     // the faces of what has an inside of its own
} enclosing;

// Adds these polygons of the scene.
bool boundaries_add_polygons(boundary_set *set, const index_array *polygons, enclosing rule);

// Mends the faces from this one on. Those that have a weight are closed already, and keep it.
bool boundaries_mend(boundary_set *set, size_t first_face, enclosing rule);

// Closes the opening that runs round these points, in the direction of the faces beside it. Returns
// the cap's area, or -1 when out of memory.
double boundaries_add_cap(boundary_set *set, boundary cap, const uint32_t *loop, size_t count,
                          bool *is_flat);

// Adds the ground that lies near the bodies, the brushes and the floor plans.
bool boundaries_add_terrain(boundary_set *set);

#endif
