// Things that move, for tests and benchmarks.
#ifndef SUPPORT_MOVERS_H
#define SUPPORT_MOVERS_H

#include "source/shapes.h"
#include "view/insertion.h"

// It starts at `centre`, which is its pivot too.
void add_moving_shape(clv_scene *scene, shape form, uint32_t material_index, clv_vec3 centre,
                      course path);

// They merge and part within 1.7 of the origin, on a cube of so many cells a side.
void add_four_metaballs(clv_scene *scene, uint32_t material_index, uint32_t cells);

// Ordering movers as the renderer does, with no culling.
typedef struct mover_frames {
    pose_set poses;
    slot_finder finder;
    insertion inserted;
} mover_frames;

void mover_frames_open(mover_frames *frames, const clv_tree *tree);
void mover_frames_close(mover_frames *frames);

// The last is the first two together. The result is the number of parts.
void mover_frames_begin(mover_frames *frames, clv_vec3 eye, unsigned wanted);
size_t mover_frames_insert(mover_frames *frames, double time);
size_t mover_frames_order(mover_frames *frames, double time, clv_vec3 eye, unsigned wanted);

#endif
