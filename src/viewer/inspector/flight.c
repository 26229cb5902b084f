// The camera's flight to something that is to be looked at.
#include "check/viewpoint.h"
#include "viewer/inspector/tools.h"

#define FLIGHT_SECONDS 0.8

// An orthographic camera keeps its direction.
void flight_start(viewer *view, clv_vec3 eye, clv_vec3 target)
{
    inspector *tools = view->tools;
    const clv_camera *camera = &view->frame.camera;
    tools->flight.from = tools->flight.to = *camera;
    tools->flight.to.target = target;
    tools->flight.to.eye =
        camera->orthographic
            ? vec3_add_scaled(target, camera_axes_of(camera).forward, -vec3_distance(eye, target))
            : eye;
    view->walk.is_wanted = false;
    tools->flight.is_flying = true;
    tools->flight.started = libglfw.glfwGetTime();
}

void flight_visit(viewer *view, clv_vec3 target, clv_vec3 facing, double distance)
{
    flight_start(view,
                 viewpoint_for(&view->shown->level, target, facing, inspected_up(view), distance),
                 target);
}

static void update(viewer *view)
{
    inspector *tools = view->tools;
    if (tools->flight.is_flying) {
        double share = lesser((libglfw.glfwGetTime() - tools->flight.started) / FLIGHT_SECONDS, 1);
        double eased = share * share * (3 - 2 * share);
        view->frame.camera.eye = vec3_lerp(tools->flight.from.eye, tools->flight.to.eye, eased);
        view->frame.camera.target =
            vec3_lerp(tools->flight.from.target, tools->flight.to.target, eased);
        tools->flight.is_flying = share < 1;
        view->needs_frame = true;
    }
}

static void forget(inspector *tools)
{
    tools->flight.is_flying = false;
}

const tool flight_tool = {.update = update, .forget = forget};
