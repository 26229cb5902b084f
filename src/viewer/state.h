// What the window's parts share.
#ifndef VIEWER_STATE_H
#define VIEWER_STATE_H

#include "platform/wayland_frames.h"
#include "render/overlay.h"
#include "render/renderer.h"
#include "viewer/frame_timer.h"
#include "viewer/glfw.h"
#include "viewer/text.h"
#include "viewer/viewer.h"

typedef enum motion {
    MOVE_FORWARD,
    MOVE_BACK,
    MOVE_LEFT,
    MOVE_RIGHT,
    MOVE_UP,
    MOVE_DOWN,
    MOVE_JUMP,
    MOTION_COUNT,
} motion;

typedef struct walk_state {
    bool is_wanted;
    bool starts_again;            // from the camera, with the doors and lifts at home
    clv_walker *walker;           // NULL while flying
    double clock;                 // by glfwGetTime, up to which it has been stepped
    clv_vec3 first_eye, last_eye; // at the start, and before the last step
    clv_vec3 shown_eye;           // that it gave the camera
} walk_state;

typedef struct inspector inspector;
typedef struct loader loader;

typedef struct viewer {
    document *shown;         // empty until the first has been read; see shown.h
    const char *why_no_tree; // NULL if the shown level has a tree, or one is on its way
    loader *loads;
    int maps_skipped; // from the one shown to the last that failed to open
    viewer_options *options;
    GLFWwindow *window;
    wayland_frames pacing;
    renderer *renderer;
    inspector *tools;
    overlay panels;
    int bottom_panels_height; // in pixels, of the inspector's, which messages stay above
    typeface font;

    frame_settings frame;
    draw_mode wanted_mode; // the frame's, unless that needs a tree and there is none
    draw_mode mode_before_peeling;
    view_kind projection;
    clv_camera other_camera; // the one that O returns to, if there is one
    bool has_other_camera;
    clv_vec3 turned_up; // the up vector that F11 chose for this level, or zero
    frame_stats stats;
    frame_timer timer;
    bool needs_frame; // the level must be drawn again
    bool needs_show;  // the last frame will do, but the window must be painted again
    bool shows_help;
    int help_page, help_page_count;
    char *title;

    char notice[1200];
    double notice_ends; // by glfwGetTime

    unsigned held, tapped; // a bit for each motion; a tap may be over before the next frame
    double speed;          // in the scene's units a second
    double cursor[2];
    walk_state walk;
} viewer;

static inline bool viewer_has_shift_down(const viewer *view)
{
    return libglfw.glfwGetKey(view->window, GLFW_KEY_LEFT_SHIFT) ||
           libglfw.glfwGetKey(view->window, GLFW_KEY_RIGHT_SHIFT);
}

static inline double viewer_scene_radius(const viewer *view)
{
    clv_box bounds = view->shown->level.scene->bounds;
    return box_is_empty(bounds) ? 1 : box_radius(bounds);
}

#endif
