// A level as one walker collides with it. Doors and lifts are taken out of the static geometry and
// become movers, beside copies of the level's own. Each mover is wherever the walker last put it.
#ifndef WALK_WALK_WORLD_H
#define WALK_WALK_WORLD_H

#include "collide/collide.h"

// The range of a mover's brushes that is swept whole. It ends with the last brush that has an
// undrawn side, and is empty if there is none.
typedef struct clip_brushes {
    uint32_t first_brush, end_brush;
    clv_box at_rest;
    clv_box reach; // of these and of its polygons, where the mover now is
} clip_brushes;

typedef struct walk_world {
    const clv_scene *scene;
    const machine_set *machinery; // one of the source's
    const clv_tree *tree;
    const clv_cells *cells; // or NULL
    double tolerance;

    // This scene has the level's materials and billboards, and no static polygons. Its first movers
    // are copies of the level's.
    clv_scene *moving;
    pose_set poses;
    uint32_t *mover_of_machine; // NO_INDEX for one with nothing to show
    clip_brushes *clips;        // for each mover
    clv_vec3 *moved_points;     // scratch, for one side of a brush

    bool *hides_polygon; // a mover is drawn in its place
    bool *passes_polygon, *passes_brush;
} walk_world;

typedef struct walk_hit {
    contact met;
    uint32_t mover; // or NO_INDEX
} walk_hit;

static inline bool contact_is_made(contact met)
{
    return met.fraction <= 1;
}

static inline bool contact_is_stuck(contact met)
{
    return met.fraction < 0;
}

static inline bool walk_world_needs_cells(const clv_scene *scene)
{
    return scene->source->brushwork.brushes.count > 0 || scene->layouts.count > 0;
}

// Free the world even if this fails.
bool walk_world_create(walk_world *world, const clv_tree *tree, const clv_cells *cells,
                       const machine_set *machinery, double tolerance, clv_error *error);
void walk_world_free(walk_world *world);

// Moves a rigid mover to `place`. One that is flattened is neither drawn nor met.
void walk_world_put(walk_world *world, uint32_t mover_index, transform place);

// Sweeps a box against the level and every rigid mover but `ignored`, which may be NO_INDEX.
walk_hit walk_world_sweep(const walk_world *world, moving_box box, uint32_t ignored);

// Sweeps a box against one mover's polygons and clip brushes. If it finds an earlier contact, it
// replaces `first` and returns true.
bool walk_world_mover_meets_box(const walk_world *world, uint32_t mover_index,
                                const moving_box *box, contact *first);

// Adds all that walk_world_sweep meets.
bool walk_world_gather(const walk_world *world, obstacle_set *obstacles);

// The rest are steps of walk_world_create.

// Makes a mover of the polygons added to `moving` since the last call. The index is NO_INDEX if
// there are none.
bool walk_world_close_mover(walk_world *world, uint32_t *mover_index, clv_error *error);
bool walk_world_detach_sectors(walk_world *world, clv_error *error);
bool walk_world_find_clip_brushes(walk_world *world, clv_error *error);

// Takes a static polygon out of drawing and collision, because a mover replaces it.
void walk_world_hide_polygon(walk_world *world, size_t index);

#endif
