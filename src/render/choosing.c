// What a frame draws, and in which order.
#include "query/clearance.h"
#include "query/pose_query.h"
#include "query/terrain_query.h"
#include "render/renderer_state.h"

static void look(renderer *drawer, const frame_settings *settings)
{
    const camera *lens = &settings->camera;
    drawer->settings = drawer->shader.settings = settings;
    drawer->stats = (frame_stats){.scrubbed_fragment = NO_INDEX};
    frame_frustum(settings, drawer->frustum);
    drawer->view =
        (clv_view){.eye = lens->parallel ? vec3_sub(lens->eye, lens->target) : lens->eye,
                   .parallel = lens->parallel,
                   .frustum = drawer->frustum,
                   .frustum_plane_count = settings->no_cull ? 0 : COUNT_OF(drawer->frustum)};
}

static void choose_depths(renderer *drawer)
{
    const frame_settings *settings = drawer->settings;
    clv_vec3 eye = settings->camera.eye;
    double clearance =
        drawer->tree ? tree_clearance(drawer->tree, eye) : scene_clearance(drawer->scene, eye);
    if (drawer->scene->ground) {
        // A coarse patch can be nearer than the tiles that it stands for.
        clearance = lesser(clearance, terrain_clearance(drawer->scene->ground, eye) / 2);
    }
    drawer->stats.depths = drawer->shader.depths = camera_depth_range(
        &settings->camera, (double)settings->width / settings->height, drawer->moving.bounds,
        poses_clearance(&drawer->moving.poses, eye, clearance));
}

static bool find_hidden(renderer *drawer)
{
    const frame_settings *settings = drawer->settings;
    drawer->hiding = frame_uses_occlusion(settings, drawer->scene->bounds) ? &drawer->walls : NULL;
    if (!drawer->hiding) {
        return true;
    }
    camera_axes axes = camera_axes_of(&settings->camera);
    // Wider by a pixel, as the frustum is.
    sight view = {.eye = settings->camera.eye,
                  .right = axes.right,
                  .up = axes.up,
                  .forward = axes.forward,
                  .width = settings->width + 2,
                  .height = settings->height + 2,
                  .focal_length = settings->height / (2 * camera_half_height(&settings->camera)),
                  .near = drawer->shader.depths.near};
    return (drawer->walls.tree || occlusion_create(&drawer->walls, drawer->tree)) &&
           occlusion_look(&drawer->walls, view, drawer->lists.hides_polygon);
}

static pose_filter filter_for(const renderer *drawer, unsigned wanted)
{
    return (pose_filter){&drawer->view, wanted,
                         drawer->settings->xray || drawer->settings->inspection.shows_backs,
                         drawer->hiding};
}

static bool fill_terrain(renderer *drawer, slot_finder *finder, clv_error *error)
{
    return !drawer->scene->ground ||
           terrain_mesh_fill(&drawer->land, drawer->settings, &drawer->view, finder, error);
}

// Movers fall through the tree, and terrain through both unless the depth buffer sees to it.
static bool fill_back_to_front(renderer *drawer, clv_error *error)
{
    bool takes_all = !draws_opaque_first(drawer->settings);
    bool takes_terrain = takes_all && drawer->scene->ground;
    pose_filter filter = filter_for(drawer, takes_all ? HOLDS_ANY : HOLDS_TRANSLUCENT);
    merged_order order = {.moving = &drawer->moving.inserted,
                          .land = takes_terrain ? &drawer->land : NULL,
                          .marks_steps = drawer->settings->inspection.scrub != SCRUB_OFF};
    if (takes_terrain || scene_has_poses(drawer->moving.poses.scene)) {
        order.fragments = slot_finder_look(&drawer->slots, &drawer->view, filter.wanted);
        order.ranks = drawer->slots.ranks;
        if (!insertion_fill(&drawer->moving.inserted, &drawer->moving.poses, &drawer->slots,
                            &filter, takes_terrain, error)) {
            return false;
        }
    } else {
        order.fragments = (takes_all ? clv_order_back_to_front
                                     : order_translucent_fragments)(drawer->order, &drawer->view);
    }
    order.fragments = occlusion_keep_fragments(drawer->hiding, order.fragments);
    return fill_terrain(drawer, takes_terrain ? &drawer->slots : NULL, error) &&
           (draw_lists_fill_merged(&drawer->lists, &order, &filter) || FAIL_MEMORY(error));
}

static bool fill_lists(renderer *drawer, clv_error *error)
{
    const frame_settings *settings = drawer->settings;
    const pose_set *poses = &drawer->moving.poses;
    bool by_tree = mode_uses_tree(settings->mode);
    bool draws_opaque =
        !settings->xray && (settings->mode != MODE_BSP || needs_depth_pass(settings));
    pose_filter opaque = filter_for(drawer, draws_opaque ? HOLDS_OPAQUE : 0);
    pose_filter blended = filter_for(drawer, by_tree          ? 0
                                             : settings->xray ? HOLDS_ANY
                                                              : HOLDS_TRANSLUCENT);
    if (draws_opaque_first(settings)) {
        clv_indices in_view = order_opaque_polygons(drawer->order, &drawer->view);
        draw_lists_fill_polygons(&drawer->lists, occlusion_keep_polygons(drawer->hiding, in_view),
                                 &opaque);
    }
    return (by_tree ? fill_back_to_front(drawer, error) : fill_terrain(drawer, NULL, error)) &&
           ((draw_lists_fill_moving(&drawer->lists, LIST_MOVING_OPAQUE, poses, &opaque) &&
             draw_lists_fill_moving(&drawer->lists, LIST_MOVING_TRANSLUCENT, poses, &blended) &&
             mesh_set_moving(&drawer->geometry, poses, &drawer->shader.frame)) ||
            FAIL_MEMORY(error));
}

bool renderer_choose(renderer *drawer, const frame_settings *settings, clv_error *error)
{
    look(drawer, settings);
    surface_table_animate(&drawer->table, settings->time);
    if (!moving_update(&drawer->moving, settings, &drawer->view, &drawer->table, error)) {
        return false;
    }
    choose_depths(drawer);
    return (find_hidden(drawer) || FAIL_MEMORY(error)) && fill_lists(drawer, error);
}
