// The window's life: events in, frames out, and sleep when nothing changes.
#include "platform/memory.h"
#include "platform/software_gl.h"
#include "viewer/hud.h"
#include "viewer/inspector/inspector.h"
#include "viewer/keys.h"
#include "viewer/loading.h"
#include "viewer/navigation.h"
#include "viewer/notice.h"
#include "viewer/shown.h"
#include "viewer/walking.h"

#include <glib.h>

#define SHIFT_SPEEDUP 4.0
#define WHEEL_STEP 1.15
#define SHORTEST_STEP_SECONDS (1.0 / 120)
#define LONGEST_STEP_SECONDS 0.25
#define SHORTEST_SLEEP_SECONDS 1e-3 // GLFW takes no negative timeout
#define TIMER_POLL_SECONDS 0.02

// The range of the flying speed, in radii of the scene a second.
#define SLOWEST_RADII 1e-5
#define FASTEST_RADII 100

static void on_key(GLFWwindow *window, int key, G_GNUC_UNUSED int scancode, int action,
                   G_GNUC_UNUSED int modifiers)
{
    if (action != GLFW_REPEAT) {
        keys_handle(libglfw.glfwGetWindowUserPointer(window), key, action == GLFW_PRESS);
    } else {
        keys_repeat(libglfw.glfwGetWindowUserPointer(window), key);
    }
}

static void on_button(GLFWwindow *window, int button, int action, G_GNUC_UNUSED int modifiers)
{
    if (button == GLFW_MOUSE_BUTTON_LEFT) {
        inspector_press(libglfw.glfwGetWindowUserPointer(window), action == GLFW_PRESS);
    }
}

static bool is_down(GLFWwindow *window, int button)
{
    return libglfw.glfwGetMouseButton(window, button) == GLFW_PRESS;
}

static void on_cursor(GLFWwindow *window, double x, double y)
{
    viewer *view = libglfw.glfwGetWindowUserPointer(window);
    double right = x - view->cursor[0], down = y - view->cursor[1];
    view->cursor[0] = x;
    view->cursor[1] = y;
    void (*navigate)(clv_camera *, double, double) =
        is_down(window, GLFW_MOUSE_BUTTON_LEFT)     ? navigate_orbit
        : is_down(window, GLFW_MOUSE_BUTTON_RIGHT)  ? navigate_look
        : is_down(window, GLFW_MOUSE_BUTTON_MIDDLE) ? navigate_pan
                                                    : NULL;
    if (!inspector_drag(view) && navigate) {
        navigate = view->projection == VIEW_OBLIQUE ? navigate_pan
                   : view->walk.walker              ? navigate_look
                                                    : navigate;
        // The pointer moves in the window's units, which on a dense screen are not pixels.
        int height;
        libglfw.glfwGetWindowSize(window, NULL, &height);
        navigate(&view->frame.camera, right / MAX(height, 1), down / MAX(height, 1));
        view->needs_frame = true;
    }
}

static void on_wheel(GLFWwindow *window, G_GNUC_UNUSED double sideways, double steps)
{
    viewer *view = libglfw.glfwGetWindowUserPointer(window);
    double radius = viewer_scene_radius(view);
    if (!view->shows_help && inspector_wheel(view, steps)) {
        return;
    }
    if (view->shows_help && view->help_page_count > 1) {
        view->help_page =
            CLAMP(view->help_page + (steps < 0) - (steps > 0), 0, view->help_page_count - 1);
        view->needs_show = true;
    } else if (view->walk.walker) {
        viewer_notify(view, "Shift runs, and --body speed=N sets the pace");
    } else if (view->projection != VIEW_OBLIQUE &&
               (view->held || is_down(window, GLFW_MOUSE_BUTTON_RIGHT))) {
        view->speed = clamp(view->speed * pow(WHEEL_STEP, steps), SLOWEST_RADII * radius,
                            FASTEST_RADII * radius);
        viewer_notify(view, "speed %.3g units a second", view->speed);
    } else {
        navigate_zoom(&view->frame.camera, pow(WHEEL_STEP, -steps), radius);
        view->needs_frame = true;
    }
}

static void on_resize(GLFWwindow *window, int width, int height)
{
    // A minimised window may have no size. The last one then stands.
    viewer *view = libglfw.glfwGetWindowUserPointer(window);
    if (width > 0 && height > 0) {
        view->frame.width = width;
        view->frame.height = height;
        view->needs_frame = true;
        // A compositor may wait for a picture of the new size before it shows the window.
        wayland_frames_cancel(&view->pacing);
    }
}

static void on_damage(GLFWwindow *window)
{
    viewer *view = libglfw.glfwGetWindowUserPointer(window);
    view->needs_show = true;
}

static void on_rescale(GLFWwindow *window, G_GNUC_UNUSED float x, G_GNUC_UNUSED float y)
{
    on_damage(window);
}

static void on_drop(GLFWwindow *window, int count, const char **paths)
{
    if (count > 0) {
        loading_open(libglfw.glfwGetWindowUserPointer(window), paths[0], NULL, NULL);
    }
}

static void fly(viewer *view, double seconds)
{
    double along[MOTION_COUNT];
    bool shift = viewer_has_shift_down(view);
    // The oblique view scrolls by its own height in a second, at any zoom.
    double speed = view->projection == VIEW_OBLIQUE ? 2 * camera_half_height(&view->frame.camera)
                                                    : view->speed;
    for (int i = 0; i < MOTION_COUNT; i++) {
        along[i] =
            ((view->held | view->tapped) >> i & 1) * speed * (shift ? SHIFT_SPEEDUP : 1) * seconds;
    }
    navigate_fly(&view->frame.camera, along[MOVE_FORWARD] - along[MOVE_BACK],
                 along[MOVE_RIGHT] - along[MOVE_LEFT], along[MOVE_UP] - along[MOVE_DOWN]);
    view->tapped = 0;
    view->needs_frame = true;
}

static bool paint(viewer *view, const char *help, clv_error *error)
{
    if (view->needs_frame) {
        frame_timer_begin(&view->timer);
        bool is_drawn = inspector_draw(view, error);
        frame_timer_end(&view->timer);
        if (!is_drawn) {
            return false;
        }
        if (view->stats.placements_left_out > 0) {
            viewer_notify(view, "%zu far levels are left out; --memory makes room for more",
                          view->stats.placements_left_out);
        }
    }
    view->needs_frame = view->stats.is_unfinished;
    view->needs_show = false;
    renderer_show(view->renderer);
    bool done = hud_draw(view, help, error);
    wayland_frames_request(&view->pacing);
    libglfw.glfwSwapBuffers(view->window);
    return done;
}

static bool is_playing(const viewer *view)
{
    return !view->frame.paused && renderer_is_animated(view->renderer);
}

static bool is_flying(const viewer *view)
{
    return view->held && !view->walk.walker;
}

static bool can_paint(const viewer *view)
{
    return !libglfw.glfwGetWindowAttrib(view->window, GLFW_ICONIFIED) &&
           !wayland_frames_are_waiting(&view->pacing);
}

static void wait_for_change(viewer *view)
{
    double seconds = lesser(lesser(loading_seconds_left(view), inspector_seconds_left(view)),
                            view->notice[0] ? view->notice_ends - libglfw.glfwGetTime() : INFINITY);
    seconds = lesser(seconds, walking_seconds_left(view));
    seconds = frame_timer_is_waiting(&view->timer) ? lesser(seconds, TIMER_POLL_SECONDS) : seconds;
    if ((is_flying(view) || view->needs_frame || is_playing(view)) && can_paint(view)) {
        libglfw.glfwPollEvents();
    } else if (isfinite(seconds)) {
        libglfw.glfwWaitEventsTimeout(greater(seconds, SHORTEST_SLEEP_SECONDS));
    } else {
        libglfw.glfwWaitEvents();
    }
    if (view->notice[0] && libglfw.glfwGetTime() >= view->notice_ends) {
        view->notice[0] = '\0';
        view->needs_show = true;
    }
}

static bool run(viewer *view, clv_error *error)
{
    g_autofree char *help = keys_help();
    while (!libglfw.glfwWindowShouldClose(view->window)) {
        if (!loading_update(view, error)) {
            return false;
        }
        inspector_update(view);
        if (!walking_update(view, error)) {
            return false;
        }
        hud_set_title(view);
        double start = libglfw.glfwGetTime();
        view->needs_show |= frame_timer_poll(&view->timer);
        bool was_flying = is_flying(view),
             was_playing =
                 is_playing(view) && !libglfw.glfwGetWindowAttrib(view->window, GLFW_ICONIFIED);
        if ((view->needs_frame || view->needs_show) && can_paint(view) &&
            !paint(view, help, error)) {
            return false;
        }
        wait_for_change(view);
        if (was_playing) {
            view->frame.time += lesser(libglfw.glfwGetTime() - start, LONGEST_STEP_SECONDS);
            view->needs_frame = true;
        }
        if (!view->walk.walker && (view->held || view->tapped)) {
            fly(view, was_flying ? lesser(libglfw.glfwGetTime() - start, LONGEST_STEP_SECONDS)
                                 : SHORTEST_STEP_SECONDS);
        }
    }
    return true;
}

static bool fail_with_glfw(const char *what, const char *remedy, clv_error *error)
{
    const char *cause = NULL;
    libglfw.glfwGetError(&cause);
    return FAIL(error, CLV_ERROR_GRAPHICS, "%s (%s); %s", what, cause ? cause : "no reason given",
                remedy);
}

static bool open_window(viewer *view, clv_error *error)
{
    libglfw.glfwWindowHint(GLFW_CONTEXT_VERSION_MAJOR, 3);
    libglfw.glfwWindowHint(GLFW_CONTEXT_VERSION_MINOR, 3);
    libglfw.glfwWindowHint(GLFW_OPENGL_PROFILE, GLFW_OPENGL_CORE_PROFILE);
    libglfw.glfwWindowHint(GLFW_OPENGL_FORWARD_COMPAT, GLFW_TRUE);
    libglfw.glfwWindowHint(GLFW_SCALE_TO_MONITOR, GLFW_TRUE);
    libglfw.glfwWindowHint(GLFW_VISIBLE, GLFW_FALSE);
    libglfw.glfwWindowHint(GLFW_DEPTH_BITS, 0);
    libglfw.glfwWindowHint(GLFW_STENCIL_BITS, 0);
    libglfw.glfwWindowHint(GLFW_ALPHA_BITS, 0);
    GLFWwindow *window =
        libglfw.glfwCreateWindow(view->frame.width, view->frame.height, "Cleave", NULL, NULL);
    if (!window) {
        return fail_with_glfw("cannot open a window with OpenGL 3.3",
                              "LIBGL_ALWAYS_SOFTWARE=1 draws without the GPU", error);
    }
    view->window = window;
    libglfw.glfwMakeContextCurrent(window);
    bool is_paced = wayland_frames_open(&view->pacing, glfw_wayland_surface(window),
                                        libglfw.glfwPostEmptyEvent);
    libglfw.glfwSwapInterval(is_paced ? 0 : 1);
    libglfw.glfwSetWindowUserPointer(window, view);
    libglfw.glfwSetKeyCallback(window, on_key);
    libglfw.glfwSetCursorPosCallback(window, on_cursor);
    libglfw.glfwSetMouseButtonCallback(window, on_button);
    libglfw.glfwSetScrollCallback(window, on_wheel);
    libglfw.glfwSetFramebufferSizeCallback(window, on_resize);
    libglfw.glfwSetWindowRefreshCallback(window, on_damage);
    libglfw.glfwSetWindowContentScaleCallback(window, on_rescale);
    libglfw.glfwSetDropCallback(window, on_drop);
    libglfw.glfwGetCursorPos(window, &view->cursor[0], &view->cursor[1]);
    int width, height;
    libglfw.glfwGetFramebufferSize(window, &width, &height);
    on_resize(window, width, height);
    return gl_load(libglfw.glfwGetProcAddress, error);
}

static bool show_empty_level(viewer *view, const char *path, clv_error *error)
{
    document empty = {.path = path, .level.scene = clv_scene_create()};
    renderer *drawer =
        (empty.level.scene || FAIL_MEMORY(error)) && clv_scene_finish(empty.level.scene, error)
            ? renderer_create(empty.level.scene, NULL, error)
            : NULL;
    if (drawer) {
        shown_replace(view, empty, drawer, false);
    } else {
        document_close(&empty);
    }
    return drawer != NULL;
}

bool viewer_run(const char *path, viewer_options *options, clv_error *error)
{
    document shown = {0};
    options->shows_overview = options->camera.view == VIEW_MAP;
    options->camera.view = options->shows_overview ? VIEW_PERSPECTIVE : options->camera.view;
    viewer view = {.shown = &shown,
                   .options = options,
                   .frame = options->frame,
                   .wanted_mode = options->frame.mode,
                   .mode_before_peeling =
                       options->frame.mode == MODE_PEEL ? MODE_HYBRID : options->frame.mode,
                   .projection = options->camera.view,
                   .walk.is_wanted = options->walks};
    software_gl_choose_glx_vendor();
    if (!typeface_open(&view.font, error) || !libglfw_load(error)) {
        return false;
    }
    if (!libglfw.glfwInit()) {
        return fail_with_glfw("no display for a window", glfw_remedy_for_no_display(), error);
    }
    view.tools = inspector_create();
    loading_start(&view, path);
    bool done = open_window(&view, error) && loading_wait(&view, error) &&
                (shown.level.scene || show_empty_level(&view, path, error));
    if (done) {
        hud_set_title(&view);
        libglfw.glfwShowWindow(view.window);
        done = run(&view, error);
        wayland_frames_cancel(&view.pacing);
        libglfw.glfwHideWindow(view.window);
        overlay_free(&view.panels);
    }
    g_free(view.title);
    options->left_work_running = !loading_stop(&view);
    if (!options->left_work_running) {
        inspector_destroy(view.tools);
        memory_check_leaks();
        libglfw.glfwTerminate();
    }
    return done;
}
