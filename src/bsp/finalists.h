// The best effort's second round. A sample cannot tell a plane that cuts a few pieces from one that
// cuts none, so its best directions are each slid through all the pieces, stopping at every corner.
#ifndef BSP_FINALISTS_H
#define BSP_FINALISTS_H

#include "bsp/draft.h"

enum {
    MOST_FINALISTS = 24
};

typedef struct finalists {
    clv_vec3 normals[MOST_FINALISTS];
    float scores[MOST_FINALISTS];
    size_t count;
} finalists;

// Those of the lowest scores stay, one for each direction.
void finalists_nominate(finalists *list, clv_vec3 normal, float score);

// False if no plane in their directions makes progress, or memory runs out.
bool finalists_choose(const finalists *list, const clv_tree *tree, piece_set pieces,
                      double visit_cost, clv_plane *best);

#endif
