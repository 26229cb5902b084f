// A level as one walker meets it. Doors and lifts are lifted out of the tree and become movers,
// beside copies of the level's own, and each mover is wherever the walker has last put it.
#ifndef WALK_STAGE_H
#define WALK_STAGE_H

#include "query/poses.h"
#include "query/sweep.h"

// The brushes of a mover, up to the last that has a side which is not drawn.
typedef struct unseen_part {
    uint32_t first_brush, end_brush;
    clv_box at_rest;
    clv_box reach; // of these and of its polygons, where the mover now is
} unseen_part;

typedef struct stage {
    const clv_scene *level;
    const clv_tree *tree;
    const clv_cells *cells; // or NULL
    double tolerance;

    // Has the level's materials and sprites, and no polygons. Its first movers are the level's.
    clv_scene *cast;
    pose_set poses;
    uint32_t *mover_of_machine; // NO_INDEX for one with nothing to show
    unseen_part *unseen;        // for each mover
    clv_vec3 *moved_points;     // scratch, for one side of a brush

    bool *hides_polygon; // a mover is drawn in its place
    bool *passes_polygon, *passes_brush;
} stage;

typedef struct stage_hit {
    contact met;
    uint32_t mover; // or NO_INDEX
} stage_hit;

static inline bool contact_is_made(contact met)
{
    return met.fraction <= 1;
}

static inline bool contact_is_stuck(contact met)
{
    return met.fraction < 0;
}

static inline bool stage_needs_cells(const clv_scene *scene)
{
    return scene->brushwork.brushes.count > 0 || scene->plan;
}

// It is to be freed even if this fails.
bool stage_create(stage *set, const clv_tree *tree, const clv_cells *cells, double tolerance,
                  clv_error *error);
void stage_free(stage *set);

// For a mover that has a body.
void stage_put(stage *set, uint32_t mover_index, transform place);

// `ignored` is a mover, or NO_INDEX.
stage_hit stage_sweep(const stage *set, moving_box box, uint32_t ignored);

// Each replaces `first` and is true if it finds an earlier contact.
bool stage_mover_meets_box(const stage *set, uint32_t mover_index, const moving_box *box,
                           contact *first);
bool stage_unseen_meets_box(const stage *set, uint32_t mover_index, const moving_box *box,
                            contact *first);

// Steps of stage_create. The first makes a mover of the faces that the cast has been given.
bool stage_close_mover(stage *set, uint32_t *mover_index, clv_error *error);
bool stage_lift_sectors(stage *set, clv_error *error);
bool stage_find_unseen(stage *set, clv_error *error);

static inline void stage_hide_polygon(stage *set, size_t index)
{
    set->hides_polygon[index] = set->passes_polygon[index] = true;
}

#endif
