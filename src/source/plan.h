// A floor plan: linedefs on the ground, and the sectors between them. Z is up.
#ifndef SOURCE_PLAN_H
#define SOURCE_PLAN_H

#include "base/array.h"
#include "geometry/box_index.h"
#include "geometry/plane.h"
#include "source/billboard.h"
#include "source/mesh.h"

#include <cleave/cells.h>

// The flats of a sector.
enum {
    FLOOR,
    CEILING,
};

// The parts of a sidedef. The first two are the steps in the floor and in the ceiling.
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
typedef struct plan_texture {
    uint32_t material; // NO_INDEX where a side has none; the flat beyond it is then used
    collision collision;
    double scale[2], offset[2];
} plan_texture;

typedef struct plan_flat {
    double height;    // at the origin
    plan_point slope; // the rise for each unit of x and of y
    plan_texture paint;
    double turn; // of the points that the paint is given, in radians
    int light;   // from 0 to 255; it becomes the vertex colour
    uint32_t atmosphere;
} plan_flat;

// Where a slab's light takes the place of its sector's.
typedef enum light_reach {
    LIGHTS_NOTHING,
    LIGHTS_INSIDE,
    LIGHTS_BELOW, // from its top down to the next slab that gives light
} light_reach;

// A 3D floor: a layer across one sector, between its floor and its ceiling.
typedef struct plan_slab {
    plan_flat flats[2]; // its bottom and its top, which take the light of what they face
    plan_texture side;  // where no sidedef gives it one
    int light;
    uint32_t atmosphere;
    clv_contents contents;
    light_reach reach;
    // Where slabs overlap, the one of highest rank fills the space, so solid ones must rank above
    // the rest. A slab of rank 0 fills nothing, has no faces, and only gives light.
    uint8_t rank;
    bool is_opaque;    // solid, and nothing in it can be seen
    bool shows_inside; // its faces are drawn from within too
} plan_slab;

typedef struct plan_sector {
    plan_flat flats[2];
    int light; // of its walls and things
    // A lid is a level sheet across the sector that nothing collides with, like water's surface.
    bool has_lid[2];
    plan_flat lids[2];
    uint32_t atmosphere;             // of its walls and things
    uint32_t first_slab, slab_count; // at most LIMIT_SECTOR_SLABS; with any, it shows no lids
} plan_sector;

typedef struct sidedef {
    uint32_t sector;    // or NO_INDEX
    int16_t light_step; // added to the sector's
    bool is_wall;       // the middle runs from floor to ceiling; else it is a sheet in the opening
    bool sheet_repeats; // up and down the opening; else it spans v from 0 to 1
    plan_texture paints[3];
} sidedef;

typedef struct linedef {
    plan_point ends[2];
    sidedef sides[2]; // on its right and on its left, going from the first end
    clv_plane plane;  // facing right, or zero if it has no length; set by plan_finish
    bool is_passable; // a walker goes through the sheets in its opening
    // Into the plan's slab paints. The right sidedef has one for each slab of the sector on the
    // left, and then the left sidedef has one for each on the right.
    uint32_t first_slab_paint;
} linedef;

// A billboard whose height counts from its sector's floor or ceiling, and that takes its light.
typedef struct plan_thing {
    billboard figure;
    int flat;
    bool is_bright;
} plan_thing;

typedef struct floor_plan {
    ARRAY(plan_sector) sectors;
    ARRAY(linedef) lines;
    ARRAY(plan_slab) slabs;
    ARRAY(plan_texture) slab_paints;
    ARRAY(plan_thing) things;
    // Each line has its sector on both sides, and a point is in the last sector that goes round it.
    bool sectors_are_outlines;
    bool start_is_above_floor; // the heights of the source's start count from the floor under it

    // A plan that came with an instance keeps its own coordinates, and is partitioned in them just
    // as it would be alone. `place` takes them to the source's, and is the identity for any other
    // plan.
    bool is_placed;
    transform place;
    // Those of the source that it was read into, set when that was finished.
    clv_box bounds;
    double tolerance;
} floor_plan;

// Adds a sector that lies over those before it. `outline` has the x and y of each corner, and
// `light` runs from 0 to 1.
bool plan_add_outline(floor_plan *plan, const double *outline, size_t count,
                      const plan_flat flats[2], plan_texture walls, double light, clv_error *error);

// Sets the lines' planes, and returns the plan's bounds in the source's coordinates.
clv_box plan_finish(floor_plan *plan);

void plan_free(floor_plan *plan);

// Fills an empty index with the lines that have a side, at a height of 0. False when out of memory.
bool plan_index_lines(const floor_plan *plan, box_index *index);

// Whether the line passes through the inside of a square.
bool linedef_crosses_square(const linedef *line, plan_point centre, double half_side);

// From the plan's coordinates to the source's. A plan that is not placed keeps every bit.
static inline clv_vec3 plan_placed_point(const floor_plan *plan, clv_vec3 point)
{
    return plan->is_placed ? transform_point(&plan->place, point) : point;
}

// The other way.
static inline clv_vec3 plan_own_point(const floor_plan *plan, clv_vec3 point)
{
    transform back = transform_inverse(&plan->place);
    return transform_point(&back, point);
}

static inline clv_vec3 plan_at(plan_point point, double height)
{
    return (clv_vec3){point.x, point.y, height};
}

static inline clv_box linedef_bounds(const linedef *line)
{
    return box_of_points((clv_vec3[]){plan_at(line->ends[0], 0), plan_at(line->ends[1], 0)}, 2);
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

// Whether it has a middle texture that stands between two sectors.
static inline bool sidedef_has_sheet(const sidedef *side)
{
    return !side->is_wall && side->paints[MIDDLE].material != NO_INDEX;
}

static inline const sidedef *plan_sidedef(const floor_plan *plan, uint32_t side)
{
    return &plan->lines.items[side / 2].sides[side % 2];
}

#endif
