// What the renderer brings up to date for each frame: movers, sprites and the lights' lightmaps.
#ifndef RENDER_MOVING_H
#define RENDER_MOVING_H

#include "query/insertion.h"
#include "render/frame.h"
#include "render/surfaces.h"

typedef struct moving_things {
    pose_set poses;
    insertion inserted;
    clv_box bounds; // of all that is drawn, still or not
    bool is_animated;

    bool *is_dark;              // for each lit patch: its lightmap holds only the ambient light
    uint8_t *texels, *bordered; // for any one lightmap
    double lit_time;            // that the lightmaps show
} moving_things;

// They are to be freed even if this fails.
bool moving_create(moving_things *things, const clv_scene *scene, clv_error *error);
void moving_free(moving_things *things);

// Poses the movers and sprites of another scene from now on. The lights stay those of the first.
bool moving_set_cast(moving_things *things, const clv_scene *cast, clv_error *error);

static inline bool scene_has_poses(const clv_scene *scene)
{
    return scene->movers.count > 0 || scene->sprites.count > 0;
}

bool moving_update(moving_things *things, const frame_settings *settings, const clv_view *view,
                   const surface_table *table, clv_error *error);

#endif
