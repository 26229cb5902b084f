// Objects that slide, turn or change shape. They are kept apart from the scene's polygons, and so
// are in neither its tree nor its cells.
#ifndef SCENE_MOVER_H
#define SCENE_MOVER_H

#include "base/array.h"
#include "base/error.h"
#include "scene/motion.h"

#include <cleave/scene.h>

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
    double charge; // positive
    slide move;
} metaball;

// The surface on which the sum of charge / r^2 is the threshold.
typedef struct metaballs {
    size_t count;
    metaball balls[MOST_METABALLS];
    double threshold;
    sample_grid grid;
} metaballs;

// It has a body or a blob, which is placed by `inner`, then the course, then `outer`.
typedef struct mover {
    clv_scene *body; // finished; its materials serve only its own tree
    metaballs *blob;
    index_array materials; // the level's: for each of the body's, or the blob's one
    transform inner, outer;
    course path;
    uint32_t polygons_before; // of the scene's own, which gives its polygons their numbers
} mover;

// Takes the scene's polygons and vertices from these on out of it, as the body of a new mover.
// They must be all that uses those vertices.
bool scene_detach_mover(clv_scene *scene, size_t first_polygon, size_t first_vertex, course path,
                        clv_error *error);
bool scene_add_metaballs(clv_scene *scene, const metaballs *blob, const transform *place,
                         course path, uint32_t material_index, clv_error *error);

// The movers, sprites and lights for scene_merge, which has added no polygon yet.
bool scene_merge_moving(clv_scene *scene, const clv_scene *other, const transform *place,
                        uint32_t first_material, uint32_t material_index, clv_error *error);
void mover_free(const clv_allocator *heap, mover *thing);

transform mover_place(const mover *thing, double time);

// The box round the moved corners.
clv_box box_moved(clv_box box, transform by);

// Holds the movers at every moment.
clv_box scene_mover_bounds(const clv_scene *scene);

// Holds the sprites at every moment, however they face.
clv_box scene_sprite_bounds(const clv_scene *scene);

// Counts the movers' polygons in, where they were read. `source` is from scene_source_at.
uint32_t scene_number_of_source(const clv_scene *scene, uint32_t source);

// Whether its picture may change with time.
bool scene_is_animated(const clv_scene *scene);

#endif
