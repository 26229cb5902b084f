// What a segment or a moving box meets first.
// None of these allocates or writes to the tree, so any number of threads may ask at once.
#ifndef CLEAVE_TRACE_H
#define CLEAVE_TRACE_H

#include <cleave/cells.h>

CLV_BEGIN_DECLS

typedef struct clv_hit {
    bool hit;
    bool stuck;       // a sweep started in a solid or across a surface: a hit at 0, with no normal
    double fraction;  // of the way along; 1 without a hit
    clv_vec3 point;   // where the segment, or the box's centre, stops
    clv_vec3 normal;  // faces the start
    uint32_t polygon; // of the scene, or UINT32_MAX if none is to blame
} clv_hit;

// The first surface on the segment, from either side. Liquids are passed through.
clv_hit clv_tree_trace(const clv_tree *tree, clv_vec3 start, clv_vec3 end);

// Whether a trace would hit nothing. It is quicker, since any surface will do.
bool clv_tree_sees(const clv_tree *tree, clv_vec3 start, clv_vec3 end);

// Moves the centre of an axis-aligned box, and stops one tolerance short of contact. Clip brushes
// stop it too. The tree and the cells must be of the same scene.
clv_hit clv_tree_sweep(const clv_tree *tree, const clv_cells *cells, clv_vec3 half_size,
                       clv_vec3 start, clv_vec3 end);

CLV_END_DECLS

#endif
