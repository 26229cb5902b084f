// A level is what the compiler gives for a source: a scene, its tree and its cells, with all that
// the source named. It is read-only, so any number of threads may share it.
#ifndef CLEAVE_LEVEL_H
#define CLEAVE_LEVEL_H

#include <cleave/light.h>

CLV_BEGIN_DECLS

typedef struct clv_level clv_level;

typedef struct clv_compile_options {
    size_t size;
    clv_tree_options tree; // they act on the cells too
    // The cells take longest, and drawing and tracing need none. Brushes get them anyway.
    bool skips_cells;
    clv_visibility visibility; // of the cells, which are then built in any case
    clv_light_effort light;    // for a source that has lamps or asks for baking
} clv_compile_options;

// The source must be finished, and must outlive the level.
clv_level *clv_level_compile(const clv_source *source, const clv_compile_options *options,
                             clv_error *error);

// For a level from any call.
void clv_level_destroy(clv_level *level);

// These belong to the level. Each is NULL if the level is, and the last if the cells were skipped.
const clv_scene *clv_level_scene(const clv_level *level);
const clv_tree *clv_level_tree(const clv_level *level);
const clv_cells *clv_level_cells(const clv_level *level);

typedef struct clv_level_facts {
    size_t size;
    const char *format; // of the file that it was read from, such as "obj"; else empty
    clv_box bounds;
    clv_vec3 up;
    double tolerance;
    size_t entity_count, part_count, warning_count;
} clv_level_facts;

// Text and arrays that the rest of these calls give last as long as the level.
bool clv_level_describe(const clv_level *level, clv_level_facts *facts, clv_error *error);

bool clv_level_entity(const clv_level *level, size_t index, clv_entity *found, clv_error *error);

// Geometry that has a name: an object of a model, or all that one entity owns.
typedef struct clv_part {
    const char *name;
    uint32_t entity; // that owns it, or CLV_NO_INDEX
    // Its polygons and the sides of its brushes, both as clv_tree_trace numbers polygons.
    uint32_t first_polygon, polygon_count;
    uint32_t first_side, side_count;
} clv_part;

bool clv_level_part(const clv_level *level, size_t index, clv_part *found, clv_error *error);

// What a reader or the compiler has left out, mended or assumed. NULL after a failure.
const char *clv_level_warning(const clv_level *level, size_t index, clv_error *error);

typedef struct clv_leak {
    const char *entity;   // the class of one that the void reaches, or NULL if the level is sealed
    const clv_vec3 *path; // from that entity to the void
    size_t point_count;
    // The smallest opening that the path must go through. It has no area if the entity is outside.
    clv_box hole;
    double hole_area;
} clv_leak;

bool clv_level_leak(const clv_level *level, clv_leak *found, clv_error *error);

CLV_END_DECLS

#endif
