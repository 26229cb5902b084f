// Solids to work on, and measures of them that share nothing with the code under test.
#ifndef SOLID_TEST_SOLIDS_H
#define SOLID_TEST_SOLIDS_H

#include "source/shapes.h"
#include "source/source.h"

#include <cleave/cleave.h>

enum {
    HARD_PAIR_COUNT = 7
};

// In the corpus's mesh/manifold. The first takes seconds, and is left to the benchmark.
extern const char *const hard_pairs[HARD_PAIR_COUNT][2];

// Each returns a finished source.
clv_source *box_solid(clv_box box, transform place);
clv_source *shape_solid(shape form, transform place);
clv_source *placed_solid(const clv_source *other, transform place);
clv_source *solid_in_file(const char *path);

// A turn about a random axis, and a move by up to `reach`.
transform random_place(uint64_t *seed, double reach);

// Destroys neither operand.
clv_source *combined(clv_operation operation, const clv_source *a, const clv_source *b);

double mesh_volume(const clv_source *solid);

// The generalised winding number, from the solid angles of all the faces.
double mesh_winding(const clv_source *solid, clv_vec3 point);

// Whether each edge is run as often one way as the other, between corners that are equal to the
// bit.
bool is_watertight(const clv_source *solid);

#endif
