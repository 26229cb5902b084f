// What walls hide from an eye among them.
//
// The tree is walked from front to back. Each opaque fragment that shows is taken out of the view,
// which narrows to the doorways and windows that remain, and a subtree whose box misses them all is
// passed over. Only what is drawn counts, so this needs no cells, and a sky, a clip brush or a
// missing wall cannot mislead it.
#ifndef QUERY_OCCLUSION_H
#define QUERY_OCCLUSION_H

#include "bsp/tree.h"
#include "geometry/cover.h"

#include <cleave/order.h>

// A perspective view. The axes are unit vectors, and the sizes are in pixels.
typedef struct sight {
    clv_vec3 eye, right, up, forward;
    double width, height, focal_length;
    double near; // what has less depth is not drawn
} sight;

// The caller's, for one thread, and reused from frame to frame.
typedef struct occlusion {
    const clv_tree *tree;
    sight view;
    bool *shows_fragment, *shows_polygon; // a polygon shows if any of its fragments does
    uint32_t *kept;
    cover open;
    ARRAY(struct sight_step) steps;
    point_array shape, scratch[2];
} occlusion;

// Both are false when out of memory. Freeing leaves it zeroed, as does a failure to create it.
bool occlusion_create(occlusion *made, const clv_tree *tree);

// The polygons flagged in `absent`, which may be NULL, neither show nor hide.
bool occlusion_look(occlusion *walls, sight view, const bool *absent);
void occlusion_free(occlusion *walls);

// Those that the last look showed, in the same order, until the next such call. With NULL, all.
clv_indices occlusion_keep_fragments(occlusion *walls, clv_indices fragments);
clv_indices occlusion_keep_polygons(occlusion *walls, clv_indices polygons);

// For what is not in the tree.
bool occlusion_hides_box(occlusion *walls, clv_box box);

#endif
