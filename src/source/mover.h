// Objects that slide, turn or change shape. They are kept apart from the source's polygons, and so
// are in neither its tree nor its cells.
#ifndef SOURCE_MOVER_H
#define SOURCE_MOVER_H

#include "base/array.h"
#include "source/mesh.h"
#include "source/motion.h"

// An object grows about the pivot, turns about it, then slides. A zeroed course stays still.
typedef struct course {
    clv_vec3 pivot;
    slide grow;          // is added to a scale of 1, which stays positive
    clv_vec3 axis;       // a unit vector
    double turn_seconds; // for a whole turn, counter-clockwise seen from the tip of the axis
    slide move;
} course;

static inline bool course_runs(const course *path)
{
    return path->move.seconds > 0 || path->grow.seconds > 0 || path->turn_seconds != 0;
}

typedef struct sample_grid {
    clv_vec3 origin;
    double step;
    uint32_t counts[3]; // at least 2 each
} sample_grid;

enum {
    MOST_METABALLS = 32
};

typedef struct metaball {
    clv_vec3 centre;
    double charge; // a negative one dents the surface
    slide move;
} metaball;

// The surface on which the sum of charge / r^2 is the threshold.
typedef struct metaballs {
    size_t count;
    metaball balls[MOST_METABALLS];
    double threshold;
    sample_grid grid;
    collision collision;
} metaballs;

// It has a body or a blob, which is placed by `inner`, then the course, then `outer`.
typedef struct mover {
    struct clv_source *body; // finished; its materials serve only its own tree
    metaballs *blob;
    index_array materials; // the level's: for each of the body's, or the blob's one
    transform inner, outer;
    course path;
    uint32_t polygons_before; // of the source's own, which gives its polygons their numbers
} mover;

transform mover_place(const mover *thing, double time);

// Takes away its course, so that it is at this place at every moment.
static inline void mover_stand_at(mover *thing, transform place)
{
    thing->inner = transform_identity();
    thing->path = (course){.turn_seconds = 0};
    thing->outer = place;
}

// Returns a box that holds the mover at every moment, given its bounds at rest.
clv_box mover_reach(const mover *thing, clv_box at_rest);

#endif
