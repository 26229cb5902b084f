// What the inspector's tools share. Each is a file, and a row of the table in inspector.c.
#ifndef VIEWER_INSPECTOR_TOOLS_H
#define VIEWER_INSPECTOR_TOOLS_H

#include "inspect/cuts.h"
#include "inspect/paint.h"
#include "inspect/pick.h"
#include "inspect/slice.h"
#include "render/marks.h"
#include "viewer/hud.h"
#include "viewer/inspector/inspector.h"
#include "viewer/inspector/panels.h"
#include "viewer/task.h"

// Any may be NULL. A tool that lacks the tree or the cells waits for them.
typedef struct tool {
    void (*update)(viewer *view);                    // between frames
    bool (*prepare)(viewer *view, clv_error *error); // before a frame
    bool (*mark)(viewer *view, marker *marks);       // false when out of memory
    void (*show)(viewer *view, page *layout);
    void (*forget)(inspector *tools); // all that it knows of the scene and the tree
} tool;

extern const tool cells_tool, colors_tool, diagram_tool, frozen_tool, leak_tool, minimap_tool,
    scrubber_tool, section_tool, split_tool, surface_tool, trials_tool;

enum {
    MOST_TRIALS = 5
};

typedef struct trial {
    clv_splitter splitter;
    size_t walls, fragments, depth;
    double seconds;
    bool is_refused;
} trial;

struct inspector {
    canvas sheet;
    control_array controls;
    control grabbed; // its area is empty unless the button went down on a panel
    clv_vec3 pressed_at;
    bool is_click;       // the button is down, and the pointer has hardly moved
    bool slides_section; // the keys move the section, and not the scrubber

    struct {
        bool is_on, is_told;
        double divider; // across the picture, from 0 to 1
        double share;   // of the pixels, that differ
    } split;
    struct {
        draw_mode mode_before;
        bool is_playing;
        double started;
    } scrubber;
    struct {
        int turn; // how often K has been pressed
        double share;
    } section;
    struct {
        clv_vec3 eye;
        bool is_listed;
        index_array culled;
    } frozen;
    struct {
        coloring wanted, painted;
        uint32_t painted_node;
        double overdraw;
    } colors;
    struct {
        bool shows_portals;
        task builder;
        clv_cells *built; // these two are the builder's while it runs
        clv_error error;
        const clv_scene *scene;
        clv_tree_options options;
    } cells;
    struct {
        bool is_flying;
        double started;
        camera from, to;
    } leak;
    struct {
        pick picked;
        cut_array cuts;
        char *text;
    } surface;
    struct {
        bool is_on;
        uint32_t node;
    } diagram;
    struct {
        bool is_on, is_dragging;
        double zoom; // in doublings
        clv_vec3 centre, drag[2];
        double half_width;
        image backdrop; // has no pixels when it must be drawn again
    } minimap;
    struct {
        bool is_on, is_recorded;
        point_array wall_corners;
        trial rows[MOST_TRIALS];
        size_t count;
    } trials;
};

// NULL also if it has no node.
static inline const clv_tree *inspected_tree(const viewer *view)
{
    const clv_tree *tree = view->shown->tree;
    return tree && tree->nodes.count > 0 ? tree : NULL;
}

// Never empty.
static inline clv_box inspected_bounds(const viewer *view)
{
    clv_box bounds = view->shown->scene->bounds;
    return box_is_empty(bounds) ? (clv_box){{-1, -1, -1}, {1, 1, 1}} : bounds;
}

// The axis nearest to the camera's up.
static inline clv_vec3 inspected_up(const viewer *view)
{
    int axis = vec3_main_axis(view->frame.camera.up);
    return vec3_scale(vec3_axis(axis), copysign(1, vec3_along(view->frame.camera.up, axis)));
}

// Without its frustum.
static inline clv_view inspected_view(const viewer *view)
{
    const camera *lens = &view->frame.camera;
    return (clv_view){lens->parallel ? vec3_sub(lens->eye, lens->target) : lens->eye,
                      .parallel = lens->parallel};
}

// The last frame as opaque RGBA, from a column on. Its pixels are NULL on failure.
image frame_as_image(const viewer *view, const frame_settings *settings, int first_column,
                     clv_error *error);

// Draws the frame, with the Z-buffer mode's beside it.
bool split_draw(viewer *view, clv_error *error);
bool colors_measure_overdraw(viewer *view, clv_error *error);
void scrubber_move(viewer *view, int way, bool to_end);
void section_move(viewer *view, int way, bool to_end);
void surface_click(viewer *view, clv_vec3 pixel);
void minimap_arrive(viewer *view);
void minimap_redraw(inspector *tools);

// Upright, and as high as the level.
void trials_add_wall(viewer *view, clv_vec3 from, clv_vec3 to);

#endif
