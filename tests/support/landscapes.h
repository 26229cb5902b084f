// Generated terrain for tests and benchmarks.
#ifndef SUPPORT_LANDSCAPES_H
#define SUPPORT_LANDSCAPES_H

#include "level/scene.h"

// Rough hills from about -1 to 1, for u and v from 0 to 1.
double hills_at(double u, double v);

// Those hills, centred on the origin, 4 wide, 3 deep and about 0.6 from foot to top. With
// `voids_every`, one node in so many is void. The scene is not finished.
void add_hills(clv_scene *scene, uint32_t rows, uint32_t columns, uint32_t voids_every);

#endif
