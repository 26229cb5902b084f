// The window's life: events in, frames out, and sleep when nothing changes.
#include "viewer/hud.h"
#include "viewer/inspector/inspector.h"
#include "viewer/keys.h"
#include "viewer/loading.h"
#include "viewer/navigation.h"
#include "viewer/shown.h"
#include "viewer/walking.h"

#include <glib.h>

#define SHIFT_SPEEDUP 4.0
#define WHEEL_STEP 1.15
#define SHORTEST_STEP_SECONDS (1.0 / 120)
#define LONGEST_STEP_SECONDS 0.25

static void on_key(GLFWwindow *window, int key, G_GNUC_UNUSED int scancode, int action,
                   G_GNUC_UNUSED int modifiers)
{
    if (action != GLFW_REPEAT) {
        keys_handle(glfwGetWindowUserPointer(window), key, action == GLFW_PRESS);
    } else {
        keys_repeat(glfwGetWindowUserPointer(window), key);
    }
}

static void on_button(GLFWwindow *window, int button, int action, G_GNUC_UNUSED int modifiers)
{
    if (button == GLFW_MOUSE_BUTTON_LEFT) {
        inspector_press(glfwGetWindowUserPointer(window), action == GLFW_PRESS);
    }
}

static bool is_down(GLFWwindow *window, int button)
{
    return glfwGetMouseButton(window, button) == GLFW_PRESS;
}

static void on_cursor(GLFWwindow *window, double x, double y)
{
    viewer *view = glfwGetWindowUserPointer(window);
    double right = x - view->cursor[0], down = y - view->cursor[1];
    view->cursor[0] = x;
    view->cursor[1] = y;
    void (*navigate)(camera *, double, double) =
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
        glfwGetWindowSize(window, NULL, &height);
        navigate(&view->frame.camera, right / MAX(height, 1), down / MAX(height, 1));
        view->needs_frame = true;
    }
}

static void on_wheel(GLFWwindow *window, G_GNUC_UNUSED double sideways, double steps)
{
    viewer *view = glfwGetWindowUserPointer(window);
    double radius = viewer_scene_radius(view);
    if (!view->shows_help && inspector_wheel(view, steps)) {
        return;
    }
    if (view->shows_help && view->help_page_count > 1) {
        view->help_page =
            CLAMP(view->help_page + (steps < 0) - (steps > 0), 0, view->help_page_count - 1);
        view->needs_show = true;
    } else if (view->walk.walker) {
        hud_notify(view, "Shift runs, and --body speed=N sets the pace");
    } else if (view->projection != VIEW_OBLIQUE &&
               (view->held || is_down(window, GLFW_MOUSE_BUTTON_RIGHT))) {
        view->speed = clamp(view->speed * pow(WHEEL_STEP, steps), 1e-5 * radius, 100 * radius);
        hud_notify(view, "speed %.3g units a second", view->speed);
    } else {
        navigate_zoom(&view->frame.camera, pow(WHEEL_STEP, -steps), radius);
        view->needs_frame = true;
    }
}

static void on_resize(GLFWwindow *window, int width, int height)
{
    // A minimised window may have no size. The last one then stands.
    viewer *view = glfwGetWindowUserPointer(window);
    if (width > 0 && height > 0) {
        view->frame.width = width;
        view->frame.height = height;
        view->needs_frame = true;
    }
}

static void on_damage(GLFWwindow *window)
{
    viewer *view = glfwGetWindowUserPointer(window);
    view->needs_show = true;
}

static void on_rescale(GLFWwindow *window, G_GNUC_UNUSED float x, G_GNUC_UNUSED float y)
{
    on_damage(window);
}

static void on_drop(GLFWwindow *window, int count, const char **paths)
{
    if (count > 0) {
        loading_open(glfwGetWindowUserPointer(window), paths[0], NULL, NULL);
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
        double start = glfwGetTime();
        if (!inspector_draw(view, error)) {
            return false;
        }
        renderer_finish();
        view->frame_seconds = glfwGetTime() - start;
        if (view->stats.pieces_left_out > 0) {
            hud_notify(view, "%zu far levels are left out; --memory makes room for more",
                       view->stats.pieces_left_out);
        }
    }
    view->needs_frame = view->stats.is_unfinished;
    view->needs_show = false;
    renderer_show(view->drawer);
    bool done = hud_draw(view, help, error);
    glfwSwapBuffers(view->window);
    return done;
}

static bool is_playing(const viewer *view)
{
    return !view->frame.paused && renderer_is_animated(view->drawer);
}

static bool is_flying(const viewer *view)
{
    return view->held && !view->walk.walker;
}

static void wait_for_change(viewer *view, bool is_visible)
{
    double seconds = lesser(lesser(loading_seconds_left(view), inspector_seconds_left(view)),
                            view->notice[0] ? view->notice_ends - glfwGetTime() : INFINITY);
    seconds = lesser(seconds, walking_seconds_left(view));
    if ((is_flying(view) || view->needs_frame || is_playing(view)) && is_visible) {
        glfwPollEvents();
    } else if (isfinite(seconds)) {
        glfwWaitEventsTimeout(greater(seconds, 1e-3));
    } else {
        glfwWaitEvents();
    }
    if (view->notice[0] && glfwGetTime() >= view->notice_ends) {
        view->notice[0] = '\0';
        view->needs_show = true;
    }
}

static bool run(viewer *view, clv_error *error)
{
    g_autofree char *help = keys_help();
    while (!glfwWindowShouldClose(view->window)) {
        if (!loading_update(view, error)) {
            return false;
        }
        inspector_update(view);
        if (!walking_update(view, error)) {
            return false;
        }
        hud_set_title(view);
        double start = glfwGetTime();
        bool is_visible = !glfwGetWindowAttrib(view->window, GLFW_ICONIFIED),
             was_flying = is_flying(view), was_playing = is_visible && is_playing(view);
        if (is_visible && (view->needs_frame || view->needs_show) && !paint(view, help, error)) {
            return false;
        }
        wait_for_change(view, is_visible);
        if (was_playing) {
            view->frame.time += lesser(glfwGetTime() - start, LONGEST_STEP_SECONDS);
            view->needs_frame = true;
        }
        if (!view->walk.walker && (view->held || view->tapped)) {
            fly(view, was_flying ? lesser(glfwGetTime() - start, LONGEST_STEP_SECONDS)
                                 : SHORTEST_STEP_SECONDS);
        }
    }
    return true;
}

static bool fail_with_glfw(const char *what, const char *remedy, clv_error *error)
{
    const char *cause = NULL;
    glfwGetError(&cause);
    return FAIL(error, CLV_ERROR_GRAPHICS, "%s (%s); %s", what, cause ? cause : "no reason given",
                remedy);
}

static bool open_window(viewer *view, clv_error *error)
{
    glfwWindowHint(GLFW_CONTEXT_VERSION_MAJOR, 3);
    glfwWindowHint(GLFW_CONTEXT_VERSION_MINOR, 3);
    glfwWindowHint(GLFW_OPENGL_PROFILE, GLFW_OPENGL_CORE_PROFILE);
    glfwWindowHint(GLFW_OPENGL_FORWARD_COMPAT, GLFW_TRUE);
    glfwWindowHint(GLFW_SCALE_TO_MONITOR, GLFW_TRUE);
    glfwWindowHint(GLFW_VISIBLE, GLFW_FALSE);
    glfwWindowHint(GLFW_DEPTH_BITS, 0);
    glfwWindowHint(GLFW_STENCIL_BITS, 0);
    glfwWindowHint(GLFW_ALPHA_BITS, 0);
    GLFWwindow *window =
        glfwCreateWindow(view->frame.width, view->frame.height, "Cleave", NULL, NULL);
    if (!window) {
        return fail_with_glfw("cannot open a window with OpenGL 3.3",
                              "LIBGL_ALWAYS_SOFTWARE=1 draws without the GPU", error);
    }
    view->window = window;
    glfwMakeContextCurrent(window);
    glfwSwapInterval(1);
    glfwSetWindowUserPointer(window, view);
    glfwSetKeyCallback(window, on_key);
    glfwSetCursorPosCallback(window, on_cursor);
    glfwSetMouseButtonCallback(window, on_button);
    glfwSetScrollCallback(window, on_wheel);
    glfwSetFramebufferSizeCallback(window, on_resize);
    glfwSetWindowRefreshCallback(window, on_damage);
    glfwSetWindowContentScaleCallback(window, on_rescale);
    glfwSetDropCallback(window, on_drop);
    glfwGetCursorPos(window, &view->cursor[0], &view->cursor[1]);
    int width, height;
    glfwGetFramebufferSize(window, &width, &height);
    on_resize(window, width, height);
    return gl_load(glfwGetProcAddress, error);
}

static bool show_empty_level(viewer *view, const char *path, clv_error *error)
{
    level empty = {.path = path, .scene = clv_scene_create()};
    renderer *drawer = (empty.scene || FAIL_MEMORY(error)) && clv_scene_finish(empty.scene, error)
                           ? renderer_create(empty.scene, NULL, error)
                           : NULL;
    if (drawer) {
        shown_replace(view, empty, drawer, false);
    } else {
        level_close(&empty);
    }
    return drawer != NULL;
}

bool viewer_run(const char *path, viewer_options *options, clv_error *error)
{
    level shown = {0};
    viewer view = {.shown = &shown,
                   .options = options,
                   .frame = options->frame,
                   .wanted_mode = options->frame.mode,
                   .mode_before_peeling =
                       options->frame.mode == MODE_PEEL ? MODE_HYBRID : options->frame.mode,
                   .projection = options->camera.view,
                   .walk.is_wanted = options->walks};
    if (!typeface_open(&view.font)) {
        return FAIL(error, CLV_ERROR_FORMAT, "the font that was built in is not TrueType");
    }
    if (!glfwInit()) {
        return fail_with_glfw("no display for a window",
                              "`cleave render FILE -o OUT.png` needs none", error);
    }
    view.tools = inspector_create();
    loading_start(&view, path);
    bool done = open_window(&view, error) && loading_wait(&view, error) &&
                (shown.scene || show_empty_level(&view, path, error));
    if (done) {
        hud_set_title(&view);
        glfwShowWindow(view.window);
        done = run(&view, error);
        glfwHideWindow(view.window);
        overlay_free(&view.panels);
    }
    g_free(view.title);
    options->left_work_running = !loading_stop(&view);
    if (!options->left_work_running) {
        inspector_destroy(view.tools);
        gl_before_unloading();
        glfwTerminate();
    }
    return done;
}
