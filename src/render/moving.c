#include "render/moving.h"

#include "base/input_limits.h"

bool moving_create(moving_things *things, const clv_scene *scene, clv_error *error)
{
    size_t side = scene->lit_patches.count > 0 ? LIMIT_LIT_SIDE + 2 : 0;
    *things = (moving_things){.bounds = box_union(scene->bounds, scene_sprite_bounds(scene)),
                              .is_animated = scene_is_animated(scene),
                              .is_dark = ALLOCATE(bool, scene->lit_patches.count),
                              .texels = ALLOCATE(uint8_t, 4 * side * side),
                              .bordered = ALLOCATE(uint8_t, 4 * side * side),
                              .lit_time = NAN};
    return ((things->is_dark && things->texels && things->bordered) || FAIL_MEMORY(error)) &&
           pose_set_create(&things->poses, scene, error);
}

bool moving_set_cast(moving_things *things, const clv_scene *cast, clv_error *error)
{
    pose_set_free(&things->poses);
    return pose_set_create(&things->poses, cast, error);
}

void moving_free(moving_things *things)
{
    pose_set_free(&things->poses);
    insertion_free(&things->inserted);
    free(things->is_dark);
    free(things->texels);
    free(things->bordered);
}

// Only the faces that a light reaches now, or reached before, are lit again.
static void shine(moving_things *things, const surface_table *table, double time)
{
    const clv_scene *scene = table->scene;
    for (size_t i = 0; time != things->lit_time && i < scene->lit_patches.count; i++) {
        const lit_patch *face = &scene->lit_patches.items[i];
        bool is_dark = !lit_patch_is_reached(scene, face, time);
        if (!is_dark || !things->is_dark[i]) {
            atlas_place place = surface_table_lightmap(table, face->material);
            image lightmap = {
                .width = place.width, .height = place.height, .pixels = things->texels};
            lit_patch_shine(scene, face, time, &lightmap);
            atlas_replace(&table->images, place, &lightmap, things->bordered);
        }
        things->is_dark[i] = is_dark;
    }
    things->lit_time = time;
}

bool moving_update(moving_things *things, const frame_settings *settings, const clv_view *view,
                   const surface_table *table, clv_error *error)
{
    shine(things, table, settings->time);
    camera_axes axes = camera_axes_of(&settings->camera);
    sprite_facing facing = {*view, axes.right, axes.up};
    return pose_set_update(&things->poses, settings->time, &facing) || FAIL_MEMORY(error);
}
