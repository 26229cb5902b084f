#include "viewer/walking.h"

#include "viewer/inspector/inspector.h"
#include "viewer/notice.h"
#include "walk/walker.h"

#include <glib.h>

#define RUNNING_SPEEDUP 2.0

// After a frame that took longer, the walk falls behind the clock.
#define LONGEST_FRAME_SECONDS 0.25

// A direction within this sine of the vertical has no heading, and takes the camera's.
#define VERTICAL_SINE 1e-6

void walking_forget_level(viewer *view)
{
    clv_walker_destroy(g_steal_pointer(&view->walk.walker));
}

bool walking_needs_cells(const viewer *view)
{
    return view->walk.is_wanted && walk_world_needs_cells(view->shown->level.scene);
}

static void move_camera(viewer *view, clv_vec3 eye)
{
    clv_camera *camera = &view->frame.camera;
    view->needs_frame |= !vec3_equal(eye, camera->eye);
    camera->target = vec3_add(camera->target, vec3_sub(eye, camera->eye));
    camera->eye = view->walk.shown_eye = eye;
}

// Moves the camera straight to a walker that has been placed or teleported.
static void catch_up(viewer *view)
{
    view->walk.last_eye = clv_walker_state(view->walk.walker).eye;
    move_camera(view, view->walk.last_eye);
}

static clv_vec3 level_heading(const viewer *view, clv_vec3 way)
{
    const clv_walker *walker = view->walk.walker;
    clv_vec3 heading = walker_horizontal(walker, way);
    return vec3_length(heading) > VERTICAL_SINE * vec3_length(way)
               ? vec3_normalize(heading)
               : vec3_cross(walker->up, camera_axes_of(&view->frame.camera).right);
}

static void face(viewer *view, clv_vec3 way)
{
    clv_camera *camera = &view->frame.camera;
    camera->target =
        vec3_add_scaled(camera->eye, level_heading(view, way), view->walk.walker->body.speed);
    view->needs_frame = true;
}

static void give_up(viewer *view, const char *reason)
{
    view->walk.is_wanted = false;
    viewer_notify(view, "cannot walk: %s", reason);
    view->options->report(view->notice);
}

static bool start(viewer *view, clv_error *error)
{
    const document *shown = view->shown;
    const clv_camera *camera = &view->frame.camera;
    clv_walk_options options = {view->options->body, view->frame.time, camera->up};
    clv_error refusal = {0};
    // Cells that a mesh has only been given for inspection must not change the walk.
    clv_walker *walker = walker_create(
        shown->level.tree, walk_world_needs_cells(shown->level.scene) ? shown->level.cells : NULL,
        &options, view->options->is_strict, &refusal);
    if (!walker) {
        give_up(view, refusal.message);
        return true;
    }
    view->walk = (walk_state){.is_wanted = true, .walker = walker, .clock = libglfw.glfwGetTime()};
    bool stays = clv_walker_place(walker, camera->eye);
    catch_up(view);
    if (!stays) {
        const clv_scene *scene = shown->level.scene;
        viewer_notify(view, "no place to stand below the eye, so the walk starts here");
        face(view, vec3_sub(scene->start.given ? scene->start.target : box_centre(scene->bounds),
                            camera->eye));
    }
    view->walk.first_eye = view->walk.last_eye;
    view->needs_frame = true;
    inspector_forget_pick(view);
    return renderer_set_movers(view->renderer, walker->world.moving, walker->world.hides_polygon,
                               error);
}

static bool stop(viewer *view, clv_error *error)
{
    inspector_forget_pick(view);
    bool done = renderer_set_movers(view->renderer, NULL, NULL, error);
    clv_walker_destroy(g_steal_pointer(&view->walk.walker));
    view->needs_frame = true;
    return done;
}

static clv_walk_input input_of(const viewer *view)
{
    const clv_walker *walker = view->walk.walker;
    double along[MOTION_COUNT];
    for (int i = 0; i < MOTION_COUNT; i++) {
        along[i] = (view->held | view->tapped) >> i & 1;
    }
    camera_axes axes = camera_axes_of(&view->frame.camera);
    clv_vec3 ahead = walker->is_swimming ? axes.forward : level_heading(view, axes.forward);
    clv_vec3 way = vec3_add_scaled(vec3_scale(ahead, along[MOVE_FORWARD] - along[MOVE_BACK]),
                                   axes.right, along[MOVE_RIGHT] - along[MOVE_LEFT]);
    if (walker->is_swimming) {
        way = vec3_add_scaled(way, walker->up, along[MOVE_UP] - along[MOVE_DOWN]);
    }
    return (clv_walk_input){
        vec3_scale(vec3_normalize(way), viewer_has_shift_down(view) ? RUNNING_SPEEDUP : 1),
        along[MOVE_JUMP] > 0, view->frame.paused};
}

static void handle_event(viewer *view, const clv_walk_event *event)
{
    static const char *const verbs[] = {[CLV_WALK_ENTERED] = "entered",
                                        [CLV_WALK_LEFT] = "left",
                                        [CLV_WALK_CROSSED] = "crossed",
                                        [CLV_WALK_TELEPORTED] = "teleported by"};
    if (event->kind == CLV_WALK_TELEPORTED) {
        catch_up(view);
        if (!vec3_is_zero(event->heading)) {
            face(view, event->heading);
        }
    }
    if (*event->name) {
        viewer_notify(view, "%s %s", verbs[event->kind], event->name);
        view->options->report(view->notice);
    }
}

static void step(viewer *view)
{
    walk_state *walk = &view->walk;
    clv_walk_input input = input_of(view);
    view->tapped = 0;
    walk->last_eye = clv_walker_state(walk->walker).eye;
    clv_walk_events events = clv_walker_step(walk->walker, &input);
    for (size_t i = 0; i < events.count; i++) {
        handle_event(view, &events.items[i]);
    }
    clv_walk_state state = clv_walker_state(walk->walker);
    view->needs_frame |= !state.is_still;
    if (state.is_lost &&
        (clv_walker_place(walk->walker, walk->first_eye) || walker_place_at_start(walk->walker))) {
        viewer_notify(view, "fell out of the level: back where the walk began");
        view->options->report(view->notice);
        catch_up(view);
    }
}

static void advance(viewer *view)
{
    walk_state *walk = &view->walk;
    // Something else, such as a click in the minimap, has moved the camera.
    if (!vec3_equal(view->frame.camera.eye, walk->shown_eye)) {
        if (!clv_walker_place(walk->walker, view->frame.camera.eye)) {
            viewer_notify(view, "no room to stand there");
        }
        catch_up(view);
    }
    double now = libglfw.glfwGetTime();
    // The time that the window has slept through is not walked.
    double owed = walk->walker->is_still ? 1.5 * CLV_WALK_STEP_SECONDS : LONGEST_FRAME_SECONDS;
    walk->clock = greater(walk->clock, now - owed);
    while (walk->clock + CLV_WALK_STEP_SECONDS <= now) {
        walk->clock += CLV_WALK_STEP_SECONDS;
        step(view);
    }
    // The eye is interpolated between the last two steps, so that motion is even at any frame rate.
    clv_walk_state state = clv_walker_state(walk->walker);
    move_camera(view, state.is_still ? state.eye
                                     : vec3_lerp(walk->last_eye, state.eye,
                                                 (now - walk->clock) / CLV_WALK_STEP_SECONDS));
}

bool walking_update(viewer *view, clv_error *error)
{
    walk_state *walk = &view->walk;
    const char *obstacle = view->frame.camera.orthographic ? "the view is not a perspective one"
                           : view->shown->world ? "this is a world; open one of its levels"
                                                : view->why_no_tree;
    if (walk->is_wanted && obstacle) {
        give_up(view, obstacle);
    }
    if (walk->walker && (!walk->is_wanted || walk->starts_again) && !stop(view, error)) {
        return false;
    }
    if (walk->is_wanted && !walk->walker && view->shown->level.tree &&
        (view->shown->level.cells || !walking_needs_cells(view)) && !start(view, error)) {
        return false;
    }
    if (walk->walker) {
        advance(view);
    }
    return true;
}

double walking_seconds_left(const viewer *view)
{
    const clv_walker *walker = view->walk.walker;
    return walker && (!walker->is_still || view->held || view->tapped) ? 0 : HUGE_VAL;
}

bool walking_shoot(viewer *view, clv_vec3 at)
{
    const trigger *hit =
        view->walk.walker ? walker_shoot(view->walk.walker, view->frame.camera.eye, at) : NULL;
    if (hit) {
        viewer_notify(view, "shot the %s",
                      view->walk.walker->game.rules->all.items[hit->channel].name);
        view->options->report(view->notice);
    }
    return hit != NULL;
}

const machine *walking_driver_of(const viewer *view, uint32_t mover_index)
{
    return view->walk.walker ? view->walk.walker->movers[mover_index].driver : NULL;
}

char *walking_status(const viewer *view)
{
    const clv_walker *walker = view->walk.walker;
    return walker
               ? g_strdup_printf("%s, %.3g high; G flies%s\n",
                                 walker->is_swimming ? "swimming" : "walking", walker->body.height,
                                 walker->game.rules ? "; strictly, and a click shoots" : "")
               : g_strdup(view->walk.is_wanted ? "walking once the level is compiled\n" : "");
}
