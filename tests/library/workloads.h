// Whole uses of the core, from an empty scene to answers, that give up at their first failure.
#ifndef LIBRARY_WORKLOADS_H
#define LIBRARY_WORKLOADS_H

#include "level/scene.h"

#include <cleave/cleave.h>

typedef struct workload {
    const char *name;
    clv_scene *(*make_source)(void);                 // what is merged into the scene, or NULL
    bool (*add)(clv_scene *scene, clv_error *error); // the rest, or NULL
} workload;

enum {
    WORKLOAD_COUNT = 7
};

extern const workload workloads[WORKLOAD_COUNT];

// `source` is from make_source. `result` gets a sum of measures that any valid tree would give.
bool workload_run(const workload *job, const clv_scene *source, const clv_allocator *heap,
                  const clv_tree_options *options, double *result, clv_error *error);

// Its corners are `reach` from the centre, and its floor rises with the turn, which is in radians.
// False when out of memory.
bool add_square_sector(floor_plan *plan, plan_point centre, double reach, double turn);

#endif
