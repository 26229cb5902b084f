// A floor plan: lines on the ground, and the sectors between them. Z is up.
#ifndef SCENE_PLAN_H
#define SCENE_PLAN_H

#include "base/array.h"
#include "geometry/plane.h"
#include "scene/sprite.h"

// The flats of a sector.
enum {
    FLOOR,
    CEILING,
};

// The parts of a side. The first two are the steps in the floor and in the ceiling.
enum {
    LOWER = FLOOR,
    UPPER = CEILING,
    MIDDLE,
};

typedef struct plan_point {
    double x, y;
} plan_point;

// u = offset + scale x and v = offset - scale y. On a side, x is the distance from its left end and
// y is the height.
typedef struct plan_paint {
    uint32_t material; // NO_INDEX where a side has none; the flat beyond it is then used
    double scale[2], offset[2];
} plan_paint;

typedef struct plan_flat {
    double height;    // at the origin
    plan_point slope; // the rise for each unit of x and of y
    plan_paint paint;
    double turn; // of the points that the paint is given, in radians
    int light;   // from 0 to 255; it becomes the vertex colour
} plan_flat;

typedef struct plan_sector {
    plan_flat flats[2];
    int light; // of its walls and things
    // A lid is a level sheet across the sector that nothing collides with, like water's surface.
    bool has_lid[2];
    plan_flat lids[2];
} plan_sector;

typedef struct plan_side {
    uint32_t sector;    // or NO_INDEX
    int16_t light_step; // added to the sector's
    bool is_wall;       // the middle runs from floor to ceiling; else it is a sheet in the opening
    bool sheet_repeats; // up and down the opening; else it spans v from 0 to 1
    plan_paint paints[3];
} plan_side;

typedef struct plan_line {
    plan_point ends[2];
    plan_side sides[2]; // on its right and on its left, going from the first end
    clv_plane plane;    // facing right, or zero if it has no length; set by plan_finish
    bool is_passable;   // a walker goes through the sheets in its opening
} plan_line;

// A sprite whose height counts from its sector's floor or ceiling, and that takes its light.
typedef struct plan_thing {
    sprite figure;
    int flat;
    bool is_bright;
} plan_thing;

// The rest is the compiler's: the plan cut into convex faces by a tree of lines.

// Set in a child that is a leaf and not a node.
#define PLAN_LEAF_BIT 0x80000000U

// The first nodes only hold the lines of the frame, facing in, in the order of box_side.
#define PLAN_FRAME_NODES 4U

typedef struct plan_node {
    clv_plane line;
    uint32_t child[2]; // in front, and behind
} plan_node;

// Edges come in pairs: edge ^ 1 runs the other way. Each has its face on its left.
typedef struct plan_edge {
    uint32_t corner; // where it starts
    uint32_t next, previous;
    uint32_t leaf;   // NO_INDEX outside the frame
    uint32_t border; // twice the node that it lies on, plus 1 if its face is behind
    uint32_t side;   // twice the line that it is part of, plus 1 for the left; or NO_INDEX
} plan_edge;

typedef struct plan_leaf {
    uint32_t edge;   // any of its own
    uint32_t sector; // NO_INDEX in the void
    uint32_t shown;  // whose flats and light it has: nearly always its own sector's
    bool is_open;    // the ceiling is above the floor
} plan_leaf;

typedef struct plan_layout {
    clv_box frame;
    ARRAY(plan_point) corners;
    ARRAY(plan_edge) edges;
    ARRAY(plan_node) nodes;
    ARRAY(plan_leaf) leaves;
    uint32_t root;
    size_t cell_count; // the leaves that are not void
    index_array homes; // for each polygon made from the plan, the node or leaf that it lies in
} plan_layout;

typedef struct floor_plan {
    ARRAY(plan_sector) sectors;
    ARRAY(plan_line) lines;
    ARRAY(plan_thing) things;
    // Each line has its sector on both sides, and a point is in the last sector that goes round it.
    bool sectors_are_outlines;
    bool start_is_above_floor; // the heights of the scene's start count from the floor under it
    plan_layout layout;
} floor_plan;

// Gives the scene an empty plan, and returns it. NULL when out of memory.
floor_plan *scene_add_plan(clv_scene *scene, clv_error *error);

// Sets the lines' planes, and returns the plan's bounds.
clv_box plan_finish(floor_plan *plan);
void plan_destroy(const clv_allocator *heap, floor_plan *plan);

// Round a face, counter-clockwise.
#define FOR_EACH_EDGE(layout, first, at)                                                           \
    for (uint32_t at = (first); (at) != NO_INDEX; (at) = (layout)->edges.items[at].next == (first) \
                                                             ? NO_INDEX                            \
                                                             : (layout)->edges.items[at].next)

static inline clv_vec3 plan_at(plan_point point, double height)
{
    return (clv_vec3){point.x, point.y, height};
}

static inline plan_point plan_sub(plan_point a, plan_point b)
{
    return (plan_point){a.x - b.x, a.y - b.y};
}

static inline double plan_length(plan_point offset)
{
    return sqrt(offset.x * offset.x + offset.y * offset.y);
}

static inline plan_point plan_lerp(plan_point from, plan_point to, double fraction)
{
    return (plan_point){from.x + fraction * (to.x - from.x), from.y + fraction * (to.y - from.y)};
}

// From an upright plane.
static inline double plan_distance(clv_plane line, plan_point point)
{
    return line.normal.x * point.x + line.normal.y * point.y - line.offset;
}

// For ends on both sides of the line. A line along an axis gives that coordinate exactly.
static inline plan_point plan_cut_point(clv_plane line, plan_point start, plan_point end)
{
    double from = plan_distance(line, start), to = plan_distance(line, end);
    plan_point cut = plan_lerp(start, end, from / (from - to));
    return (plan_point){line.normal.y == 0 ? line.offset * line.normal.x : cut.x,
                        line.normal.x == 0 ? line.offset * line.normal.y : cut.y};
}

static inline double plan_height(const plan_flat *flat, plan_point point)
{
    return flat->height + flat->slope.x * point.x + flat->slope.y * point.y;
}

static inline bool plan_is_sloped(const plan_flat flats[2])
{
    return plan_length(flats[FLOOR].slope) > 0 || plan_length(flats[CEILING].slope) > 0;
}

static inline const plan_side *plan_side_of(const floor_plan *plan, uint32_t side)
{
    return &plan->lines.items[side / 2].sides[side % 2];
}

static inline plan_point plan_edge_start(const plan_layout *layout, uint32_t edge)
{
    return layout->corners.items[layout->edges.items[edge].corner];
}

static inline double plan_edge_length(const plan_layout *layout, uint32_t edge)
{
    return plan_length(plan_sub(plan_edge_start(layout, edge ^ 1), plan_edge_start(layout, edge)));
}

#endif
