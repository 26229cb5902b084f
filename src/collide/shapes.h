// The one interface that each kind of geometry has for collision. collide.c lists the kinds.
#ifndef COLLIDE_SHAPES_H
#define COLLIDE_SHAPES_H

#include "compile/hull/obstacles.h"
#include "geometry/contact.h"
#include "level/cells.h"
#include "motion/poses.h"

// The geometry that a query collides with, and its tolerance.
typedef struct collider {
    const clv_scene *scene;
    const clv_tree *tree; // may be NULL for locating
    // May be NULL for tracing, and for collide_first_contact in a level with no brushes.
    const clv_cells *cells;
    // Where the movers are, or NULL to leave them out. With them, the polygon of a hit is numbered
    // with the movers' polygons counted in.
    const pose_set *movers;
    double tolerance;
    // For each of the scene's polygons and brushes, whether a sweep goes through it; or NULL.
    const bool *passes_polygon, *passes_brush;
} collider;

// A trace or a sweep under way.
typedef struct probe {
    moving_box box;   // of no size, for a trace
    bool any_will_do; // the search may end at any contact, and not only at the first
    contact first;    // the earliest so far
    uint32_t polygon; // the input polygon that was met, or NO_INDEX
    bool is_mover;    // `polygon` is a mover's, and has its final number
} probe;

// Each function handles all of the level's shapes of one kind, and is NULL if that kind takes no
// part in the query. `locate` corrects what earlier kinds have found. The next two replace the
// probe's contact only with an earlier one. `gather` adds just what `sweep` meets.
typedef struct shape_kind {
    void (*locate)(const collider *with, clv_vec3 point, clv_location *found);
    void (*trace)(const collider *with, probe *way);
    void (*sweep)(const collider *with, probe *way);
    bool (*gather)(const collider *with, obstacle_set *obstacles);
} shape_kind;

extern const shape_kind brush_shapes, polygon_shapes, compiled_brush_shapes, plan_shapes,
    terrain_shapes, mover_shapes;

// Sweeps against one of the scene's brushes. If `place` is not NULL the brush is moved by it, and
// `scratch` must have room for the points of any one side.
void probe_sweep_brush(const collider *with, probe *way, const brush *solid, const transform *place,
                       clv_vec3 *scratch);

// Traces or sweeps against one of the collider's movers. A box that starts inside it is stuck.
void probe_meet_pose(const collider *with, probe *way, const pose *posed, bool is_segment);

bool obstacles_add_pose(obstacle_set *obstacles, const pose_set *set, const pose *posed);

// Whether the box comes near these bounds before its first contact so far.
static inline bool probe_comes_near(const collider *with, const probe *way, clv_box bounds)
{
    return box_comes_near(&way->box, bounds, with->tolerance, way->first.fraction);
}

// The next item of the index that the box comes as near to, or NO_INDEX. `cursor` starts at 0.
static inline uint32_t probe_next_near(const collider *with, const probe *way,
                                       const box_index *index, uint32_t *cursor)
{
    return box_index_next_along(index, &way->box, with->tolerance, way->first.fraction, cursor);
}

static inline void probe_sweep_face(const collider *with, probe *way, winding face, clv_plane plane,
                                    uint32_t number)
{
    if (probe_comes_near(with, way, box_of_points(face.points, face.count)) &&
        box_meets_polygon(&way->box, face, plane, with->tolerance, &way->first)) {
        way->polygon = number;
    }
}

// Sweeps against a face of a convex solid or a hull. At an edge several faces are met at once, so
// one that the box starts behind is skipped: its normal would be the wrong answer.
static inline void probe_sweep_outer_face(const collider *with, probe *way, winding face,
                                          clv_plane plane, uint32_t number)
{
    clv_box start = {vec3_sub(way->box.start, way->box.half_size),
                     vec3_add(way->box.start, way->box.half_size)};
    if (side_of_box(plane, start, SURFACE_TOLERANCES * with->tolerance) != SIDE_BACK) {
        probe_sweep_face(with, way, face, plane, number);
    }
}

#endif
