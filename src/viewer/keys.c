#include "viewer/keys.h"

#include "formats/common/png.h"
#include "viewer/inspector/inspector.h"
#include "viewer/inspector/tools.h"
#include "viewer/maps.h"
#include "viewer/notice.h"
#include "viewer/settings.h"
#include "viewer/view_options.h"

#include <glib.h>

static void toggle_oblique(viewer *view, G_GNUC_UNUSED int argument)
{
    view_kind asked = view->options->camera.view;
    view->projection = view->projection != VIEW_OBLIQUE ? VIEW_OBLIQUE
                       : asked == VIEW_OBLIQUE          ? VIEW_PERSPECTIVE
                                                        : asked;
    SWAP(clv_camera, view->frame.camera, view->other_camera);
    if (!view->has_other_camera) {
        viewer_reset_camera(view);
    }
    view->has_other_camera = true;
}

static void choose_terrain_light(viewer *view, int shown)
{
    view->frame.terrain_light = (terrain_light)shown;
    viewer_notify(view, "terrain light: %s", terrain_light_names[shown]);
}

static void choose_mode(viewer *view, int mode)
{
    viewer_set_mode(view, (draw_mode)mode);
}

static void toggle_tree_or_depth(viewer *view, int key)
{
    bool tree = mode_uses_tree(view->frame.mode) != (key == GLFW_KEY_B);
    bool depth = mode_uses_depth(view->frame.mode) != (key == GLFW_KEY_Z);
    viewer_set_mode(view,
                    tree ? (depth ? MODE_HYBRID : MODE_BSP) : (depth ? MODE_ZBUFFER : MODE_NONE));
}

static void toggle_peeling(viewer *view, G_GNUC_UNUSED int argument)
{
    viewer_set_mode(view, view->frame.mode == MODE_PEEL ? view->mode_before_peeling : MODE_PEEL);
}

static void toggle_flag(viewer *view, int offset)
{
    bool *flag = (bool *)((char *)view + offset);
    *flag = !*flag;
}

static void reset(viewer *view, G_GNUC_UNUSED int argument)
{
    viewer_reset_camera(view);
    view->walk.starts_again = true;
}

// A model on its side has Y or Z up, so from either of those the first press gives the other.
static void turn_up_axis(viewer *view, G_GNUC_UNUSED int argument)
{
    int own = view->shown->level.scene->source->up_axis;
    const int axes[] = {own, own == 2 ? 1 : 2, own == 0 ? 1 : 0};
    clv_vec3 up = inspected_up(view);
    int next = 0;
    for (int i = 0; i < 6; i++) {
        next = vec3_along(up, axes[i % 3]) == (i < 3 ? 1 : -1) ? (i + 1) % 6 : next;
    }
    view->turned_up = vec3_scale(vec3_axis(axes[next % 3]), next < 3 ? 1 : -1);
    view->has_other_camera = false;
    reset(view, 0);
    minimap_redraw(view->tools);
    viewer_notify(view, "%s%c is up", next < 3 ? "" : "-", "XYZ"[axes[next % 3]]);
}

static void take_screenshot(viewer *view, G_GNUC_UNUSED int argument)
{
    char name[32];
    unsigned number = 0;
    do {
        g_snprintf(name, sizeof name, "cleave-%03u.png", ++number);
    } while (g_file_test(name, G_FILE_TEST_EXISTS));

    // Keys that came just before this one have not been drawn yet.
    clv_error error;
    uint8_t *pixels = inspector_draw(view, &error) ? renderer_read(view->renderer, &error) : NULL;
    if (pixels && write_png(name, view->frame.width, view->frame.height, pixels, &error)) {
        g_autofree char *path = g_canonicalize_filename(name, NULL);
        viewer_notify(view, "saved %s", path);
    } else {
        viewer_notify(view, "%s", error.message);
    }
    view->options->report(view->notice);
    free(pixels);
}

static void quit(viewer *view, G_GNUC_UNUSED int argument)
{
    libglfw.glfwSetWindowShouldClose(view->window, GLFW_TRUE);
}

typedef struct binding {
    int key;
    void (*act)(viewer *view, int argument); // NULL for a motion, which the argument then names
    int argument;
    const char *label, *help; // NULL where the line above covers this key too
} binding;

#define FLAG(field) toggle_flag, offsetof(viewer, field)
#define OPTION(field) annotation_toggle, offsetof(viewer_options, field)

// Rows of the help that bind no key.
#define HEADING(text) GLFW_KEY_UNKNOWN, NULL, 0, NULL, text
#define POINTER(label, text) GLFW_KEY_UNKNOWN, NULL, 0, label, text

static const binding bindings[] = {
    {HEADING("MOVING")},
    {GLFW_KEY_W, NULL, MOVE_FORWARD, "W A S D", "move; faster with Shift"},
    {GLFW_KEY_A, NULL, MOVE_LEFT, NULL, NULL},
    {GLFW_KEY_S, NULL, MOVE_BACK, NULL, NULL},
    {GLFW_KEY_D, NULL, MOVE_RIGHT, NULL, NULL},
    {GLFW_KEY_E, NULL, MOVE_UP, "E Q", "up, down"},
    {GLFW_KEY_Q, NULL, MOVE_DOWN, NULL, NULL},
    {POINTER("Left drag", "orbit, or look while walking")},
    {POINTER("Right drag", "look")},
    {POINTER("Middle drag", "pan")},
    {POINTER("Wheel", "zoom, or set the speed while flying")},
    {GLFW_KEY_G, FLAG(walk.is_wanted), "G", "walk or fly"},
    {GLFW_KEY_SPACE, NULL, MOVE_JUMP, "Space", "jump, or swim up"},
    {GLFW_KEY_ENTER, reset, 0, "Enter", "reset the view"},
    {GLFW_KEY_KP_ENTER, reset, 0, NULL, NULL},
    {GLFW_KEY_F11, turn_up_axis, 0, "F11", "turn the up axis, for a model on its side"},

    {HEADING("THE ORDER OF DRAWING")},
    {GLFW_KEY_B, toggle_tree_or_depth, GLFW_KEY_B, "B",
     "BSP order (painter's algorithm) on or off"},
    {GLFW_KEY_Z, toggle_tree_or_depth, GLFW_KEY_Z, "Z", "depth buffer on or off"},
    {GLFW_KEY_1, choose_mode, MODE_HYBRID, "1 2 3 4", "hybrid, bsp, zbuffer, peel"},
    {GLFW_KEY_2, choose_mode, MODE_BSP, NULL, NULL},
    {GLFW_KEY_3, choose_mode, MODE_ZBUFFER, NULL, NULL},
    {GLFW_KEY_4, choose_mode, MODE_PEEL, NULL, NULL},
    {GLFW_KEY_P, toggle_peeling, 0, "P", "to depth peeling, the reference, and back"},
    {GLFW_KEY_V, split_toggle, 0, "V", "split view beside the Z-buffer mode"},
    {GLFW_KEY_R, scrubber_cycle, 0, "R", "scrubber: back to front, front to back, off"},
    {GLFW_KEY_C, FLAG(frame.no_cull), "C", "frustum and occlusion culling on or off"},
    {GLFW_KEY_F, frozen_toggle, 0, "F", "freeze the frustum, to fly out of it"},

    {HEADING("LOOKING AT A MODEL")},
    {GLFW_KEY_X, FLAG(frame.xray), "X", "X-ray"},
    {GLFW_KEY_L, FLAG(frame.wireframe), "L", "wireframe of the fragments"},
    {GLFW_KEY_K, section_cycle, 0, "K", "section across each axis in turn"},
    {GLFW_KEY_LEFT_BRACKET, slider_step, -1, "[ ]", "move the section or scrubber; Shift: faster"},
    {GLFW_KEY_RIGHT_BRACKET, slider_step, 1, NULL, NULL},
    {GLFW_KEY_HOME, slider_jump, -1, "Home, End", "move it to an end"},
    {GLFW_KEY_END, slider_jump, 1, NULL, NULL},
    {GLFW_KEY_F9, lines_cycle, 0, "F9", "line drawing; again for hidden lines"},
    {GLFW_KEY_F10, colliders_toggle, 0, "F10", "colliders"},
    {GLFW_KEY_DELETE, part_act, PART_HIDE, "Del / \\", "hide, isolate or ghost the clicked part"},
    {GLFW_KEY_SLASH, part_act, PART_ISOLATE, NULL, NULL},
    {GLFW_KEY_BACKSLASH, part_act, PART_GHOST, NULL, NULL},
    {GLFW_KEY_INSERT, parts_show_all, 0, "Insert", "show all parts"},
    {GLFW_KEY_O, toggle_oblique, 0, "O", "to the oblique view and back"},
    {GLFW_KEY_0, FLAG(frame.light_alone), "0", "the light alone, on white surfaces"},
    {GLFW_KEY_5, choose_terrain_light, LIGHT_BOTH, "5 6 7 8",
     "terrain light: both, primary, secondary, neither"},
    {GLFW_KEY_6, choose_terrain_light, LIGHT_PRIMARY, NULL, NULL},
    {GLFW_KEY_7, choose_terrain_light, LIGHT_SECONDARY, NULL, NULL},
    {GLFW_KEY_8, choose_terrain_light, LIGHT_NEITHER, NULL, NULL},
    {GLFW_KEY_N, FLAG(frame.paused), "N, Pause", "pause or resume the animation"},
    {GLFW_KEY_PAUSE, FLAG(frame.paused), NULL, NULL},

    {HEADING("INSPECTING THE TREE AND THE CELLS")},
    {POINTER("Click", "where a surface came from, and why it was split")},
    {GLFW_KEY_T, diagram_toggle, 0, "T", "BSP tree inspector"},
    {GLFW_KEY_UP, diagram_step, TO_PARENT, "Arrows", "its parent, front, back, or the eye's side"},
    {GLFW_KEY_LEFT, diagram_step, TO_FRONT, NULL, NULL},
    {GLFW_KEY_RIGHT, diagram_step, TO_BACK, NULL, NULL},
    {GLFW_KEY_DOWN, diagram_step, TO_EYE_SIDE, NULL, NULL},
    {GLFW_KEY_U, colors_cycle, 0, "U", "colour by fragment, cell, depth, overdraw"},
    {GLFW_KEY_I, portals_toggle, 0, "I", "the eye's cell, and the portals near it"},
    {GLFW_KEY_9, pvs_toggle, 0, "9", "colour what the eye's cell may see (PVS)"},
    {GLFW_KEY_M, minimap_toggle, 0, "M", "minimap: click to go, drag a trial wall"},
    {GLFW_KEY_BACKSPACE, trials_remove_wall, 0, "Backspace", "take the last trial wall away"},
    {GLFW_KEY_Y, trials_change_splitter, 0, "Y", "compile with the next splitter rule"},

    {HEADING("CHECKING A LEVEL")},
    {GLFW_KEY_F3, entities_toggle, 0, "F3", "entities, triggers, clip brushes, targets"},
    {GLFW_KEY_F4, OPTION(annotations.shows_problems), "F4", "problems, and the way to the exit"},
    {GLFW_KEY_COMMA, problem_step, -1, ", .", "fly to the previous or next problem"},
    {GLFW_KEY_PERIOD, problem_step, 1, NULL, NULL},
    {GLFW_KEY_J, leak_visit, 0, "J", "fly to the hole of a leak"},
    {GLFW_KEY_F5, OPTION(annotations.shows_heat), "F5", "heat map of what the game pays to draw"},
    {GLFW_KEY_F6, OPTION(shows_overview), "F6", "overview"},
    {GLFW_KEY_F7, play_cycle, false, "F7, F8", "next skill; next game mode"},
    {GLFW_KEY_F8, play_cycle, true, NULL, NULL},
    {GLFW_KEY_TAB, way_cycle, 0, "Tab", "a way between two clicks: on foot, flying, off"},

    {HEADING("FILES AND THE WINDOW")},
    {POINTER("Drop a file", "open it")},
    {GLFW_KEY_PAGE_UP, viewer_change_map, -1, "Page Up/Down", "previous and next map"},
    {GLFW_KEY_PAGE_DOWN, viewer_change_map, 1, NULL, NULL},
    {GLFW_KEY_F2, viewer_print_options, 0, "F2", "print the view as options for render"},
    {GLFW_KEY_F12, take_screenshot, 0, "F12", "screenshot"},
    {GLFW_KEY_H, FLAG(shows_help), "H, F1", "this help"},
    {GLFW_KEY_F1, FLAG(shows_help), NULL, NULL},
    {GLFW_KEY_ESCAPE, quit, 0, "Esc", "quit"},
};

static bool goes_by_letter(const binding *bound)
{
    return bound->act && bound->key >= GLFW_KEY_A && bound->key <= GLFW_KEY_Z;
}

static const binding *bound_by_position(int key, bool letters)
{
    for (size_t i = 0; i < COUNT_OF(bindings); i++) {
        if (bindings[i].key == key && goes_by_letter(&bindings[i]) == letters) {
            return &bindings[i];
        }
    }
    return NULL;
}

// GLFW numbers the letter keys by their capitals. A key that prints no letter gives 0.
static int printed_letter(int key)
{
    // GLFW takes it as an error to ask for the name of a key that the keyboard lacks.
    const char *name = libglfw.glfwGetKeyScancode(key) >= 0 ? libglfw.glfwGetKeyName(key, 0) : NULL;
    return name && g_ascii_isalpha(name[0]) && !name[1] ? g_ascii_toupper(name[0]) : 0;
}

static bool some_free_key_prints(int letter)
{
    for (int key = GLFW_KEY_APOSTROPHE; key <= GLFW_KEY_WORLD_2; key++) {
        if (printed_letter(key) == letter && !bound_by_position(key, false)) {
            return true;
        }
    }
    return false;
}

// Motions and digits go by position and win any clash. Other keys go by their printed letter, and
// by position where the layout has no free key with that letter.
static const binding *binding_of(int key)
{
    const binding *bound = bound_by_position(key, false);
    bound = bound ? bound : bound_by_position(printed_letter(key), true);
    return bound || some_free_key_prints(key) ? bound : bound_by_position(key, true);
}

void keys_handle(viewer *view, int key, bool pressed)
{
    const binding *bound = key == GLFW_KEY_UNKNOWN ? NULL : binding_of(key);
    if (bound && !bound->act) {
        unsigned bit = 1U << bound->argument;
        view->held = pressed ? view->held | bit : view->held & ~bit;
        view->tapped |= pressed ? bit : 0;
    } else if (bound && pressed) {
        bound->act(view, bound->argument);
        view->needs_frame = true;
    }
}

void keys_repeat(viewer *view, int key)
{
    const binding *bound = bound_by_position(key, false);
    if (bound && bound->act == slider_step) {
        keys_handle(view, key, true);
    }
}

char *keys_help(void)
{
    GString *help = g_string_new(NULL);
    for (size_t i = 0; i < COUNT_OF(bindings); i++) {
        if (bindings[i].label) {
            g_string_append_printf(help, "\n%-12s  %s", bindings[i].label, bindings[i].help);
        } else if (bindings[i].help) {
            g_string_append_printf(help, "%s%s", i > 0 ? "\n\n" : "", bindings[i].help);
        }
    }
    return g_string_free(help, FALSE);
}
