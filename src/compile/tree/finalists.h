// The best effort's second round. A sample cannot tell a plane that cuts a few fragments from one
// that cuts none, so its best directions are each slid through all the fragments, stopping at every
// corner.
#ifndef COMPILE_TREE_FINALISTS_H
#define COMPILE_TREE_FINALISTS_H

#include "compile/tree/draft.h"

// Added to a plane's entropy before dividing by it, so that a plane that tells nothing has a
// finite score.
#define LEAST_ENTROPY_BITS 1e-3

enum {
    MOST_FINALISTS = 24
};

typedef struct finalists {
    clv_vec3 normals[MOST_FINALISTS];
    float scores[MOST_FINALISTS];
    size_t count;
} finalists;

// Offers a direction. The list keeps those with the lowest scores, each once.
void finalists_nominate(finalists *list, clv_vec3 normal, float score);

// False if no plane in their directions makes progress, or memory runs out.
bool finalists_choose(const finalists *list, const clv_tree *tree, fragment_set fragments,
                      double visit_cost, clv_plane *best);

// n x log2(n), by the series for the inverse hyperbolic tangent. C libraries round log2 in
// different ways, and a tree must be the same with all of them.
static inline double n_log_n(double n)
{
    const double log_of_2 = 0.6931471805599453, root_of_2 = 1.4142135623730951;
    int exponent;
    frexp(n * root_of_2, &exponent);
    double rest = ldexp(n, 1 - exponent), ratio = (rest - 1) / (rest + 1), sum = 0;
    for (int k = 19; k > 0; k -= 2) {
        sum = sum * ratio * ratio + 1.0 / k;
    }
    return n > 0 ? n * (exponent - 1 + 2 * ratio * sum / log_of_2) : 0;
}

#endif
