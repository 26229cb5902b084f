#include "viewer/settings.h"

#include "viewer/notice.h"

// The flying speed at the start.
#define RADII_PER_SECOND 0.3

void viewer_reset_camera(viewer *view)
{
    const clv_scene *scene = view->shown->level.scene;
    camera_request request = view->options->camera;
    request.view = view->projection;
    request.up = vec3_is_zero(view->turned_up) ? request.up : view->turned_up;
    request.has_target &= view->projection == view->options->camera.view;
    if (request.pixel_aspect == 0 && request.view == VIEW_PERSPECTIVE) {
        request.pixel_aspect = scene->start.pixel_aspect;
    }
    view->frame.camera =
        camera_resolve(scene, &request, (double)view->frame.width / view->frame.height);
    // A landscape says nothing about the size of the building that the view starts in.
    view->speed = RADII_PER_SECOND * (scene_has_terrain(scene) && scene->start.given
                                          ? 2 * vec3_distance(scene->start.eye, scene->start.target)
                                          : viewer_scene_radius(view));
}

void viewer_settle_mode(viewer *view)
{
    bool lacks_tree = mode_uses_tree(view->wanted_mode) && !view->shown->level.tree;
    view->frame.mode = lacks_tree ? MODE_ZBUFFER : view->wanted_mode;
}

void viewer_set_mode(viewer *view, draw_mode mode)
{
    if (mode_uses_tree(mode) && view->why_no_tree) {
        viewer_notify(view, "No tree: %s. The Z-buffer mode (3) and depth peeling (4) need none.",
                      view->why_no_tree);
    }
    view->mode_before_peeling = mode == MODE_PEEL ? view->mode_before_peeling : mode;
    view->wanted_mode = mode;
    viewer_settle_mode(view);
}
