// Collision queries: what a segment or a moving shape meets first.
//
// No query allocates or writes to what it is given, so any number of threads may ask at once.
#ifndef CLEAVE_TRACE_H
#define CLEAVE_TRACE_H

#include <cleave/level.h>

CLV_BEGIN_DECLS

typedef struct clv_hit {
    bool hit;
    bool stuck;       // a sweep started in a solid or across a surface: a hit at 0, with no normal
    double fraction;  // of the way along; 1 without a hit
    clv_vec3 point;   // where the segment, or the shape's centre, stops
    clv_vec3 normal;  // faces the start
    uint32_t polygon; // of the scene, or UINT32_MAX if no polygon was hit
} clv_hit;

// The first surface on the segment, from either side. Liquids are passed through.
clv_hit clv_tree_trace(const clv_tree *tree, clv_vec3 start, clv_vec3 end);

// Whether a trace would hit nothing. It is quicker, since any surface will do.
bool clv_tree_sees(const clv_tree *tree, clv_vec3 start, clv_vec3 end);

// Moves the centre of an axis-aligned box, and stops one tolerance short of contact. Clip brushes
// stop it too. The tree and the cells must be of the same scene.
clv_hit clv_tree_sweep(const clv_tree *tree, const clv_cells *cells, clv_vec3 half_size,
                       clv_vec3 start, clv_vec3 end);

// A level's moving objects at one moment, which is 0 at first.
typedef struct clv_movers clv_movers;

// The level must outlive them.
clv_movers *clv_movers_create(const clv_level *level, clv_error *error);
void clv_movers_destroy(clv_movers *movers);
bool clv_movers_pose(clv_movers *movers, double time, clv_error *error);

// An axis-aligned box, or else a sphere or a capsule.
typedef struct clv_shape {
    clv_vec3 half_size; // of a box
    double radius;      // of the others
    clv_vec3 half_axis; // from a capsule's centre to that of either cap, in any direction
} clv_shape;

// As clv_tree_trace and clv_tree_sweep. `movers` may be NULL. If it is not, they are met too, and
// polygons are numbered with theirs counted in, where they were read.
bool clv_level_trace(const clv_level *level, const clv_movers *movers, clv_vec3 start, clv_vec3 end,
                     clv_hit *found, clv_error *error);
bool clv_level_sweep(const clv_level *level, const clv_movers *movers, clv_shape shape,
                     clv_vec3 start, clv_vec3 end, clv_hit *found, clv_error *error);

CLV_END_DECLS

#endif
