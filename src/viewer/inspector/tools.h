// What the inspector's tools share. Each is a file, and a row of the table in inspector.c.
#ifndef VIEWER_INSPECTOR_TOOLS_H
#define VIEWER_INSPECTOR_TOOLS_H

#include "compile/vis/cell_graph.h"
#include "inspect/cuts.h"
#include "inspect/paint.h"
#include "inspect/pick.h"
#include "inspect/plan_sight.h"
#include "inspect/slice.h"
#include "inspect/ways.h"
#include "render/marks.h"
#include "solid/colliders.h"
#include "viewer/annotations.h"
#include "viewer/inspector/actions.h"
#include "viewer/inspector/panels.h"
#include "viewer/notice.h"
#include "viewer/task.h"

// Any may be NULL. A tool that lacks the tree or the cells waits for them.
typedef struct tool {
    void (*update)(viewer *view);                    // between frames
    bool (*prepare)(viewer *view, clv_error *error); // before a frame
    bool (*mark)(viewer *view, marker *marks);       // false when out of memory
    void (*show)(viewer *view, page *layout);
    void (*forget)(inspector *tools); // all that it knows of the scene and the tree
} tool;

extern const tool cells_tool, colliders_tool, colors_tool, diagram_tool, flight_tool, frozen_tool,
    leak_tool, minimap_tool, pvs_tool, report_tool, scrubber_tool, section_tool, sight_tool,
    split_tool, surface_tool, trials_tool, way_tool;

enum {
    MOST_TRIALS = 5
};

typedef struct trial {
    clv_splitter splitter;
    size_t walls, fragments, depth;
    double seconds;
    bool is_refused;
} trial;

typedef enum way_kind {
    WAY_OFF,
    WAY_ON_FOOT,
    WAY_FLYING,
} way_kind;

typedef struct pvs_colors {
    uint32_t *of_cells; // NULL until they are found
    size_t seen, open;
    bool is_blind;
} pvs_colors;

typedef struct pvs_finding {
    const clv_cells *cells; // NULL until the first
    uint32_t cell;
    pvs_graph graph;
    index_array regions;
    pvs_colors found;
    clv_error error;
} pvs_finding;

struct inspector {
    canvas sheet;
    control_array controls;
    control grabbed; // its area is empty unless the button went down on a panel
    clv_vec3 pressed_at;
    bool is_click;       // the button is down, and the pointer has hardly moved
    bool slides_section; // the keys move the section, and not the scrubber

    struct {
        bool is_on;
        bool has_begun; // its first frame has been drawn, which places the divider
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
        bool follows_share; // and is no longer where the command line put it
        bool has_bodies, has_cut;
        solid_bodies bodies;
        section_cut cut;
    } section;
    struct {
        task finder;
        clv_level level; // has no scene until the finder starts, whose these four are while it runs
        clv_collider_options options;
        collider_set found;
        clv_error error;
    } colliders;
    arena part_rules;
    struct {
        clv_vec3 eye;
        bool is_listed;
        index_array culled;
    } frozen;
    struct {
        coloring wanted, painted;
        uint32_t painted_version; // the diagram's node, or the generation of the PVS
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
        bool is_on;
        pvs_colors colors;
        uint32_t generation;
        task finder;
        pvs_finding job; // the finder's while it runs
    } pvs;
    struct {
        bool is_flying;
        double started;
        clv_camera from, to;
    } flight;
    struct {
        bool has_started, is_ready;
        size_t chosen; // of the problems, or SIZE_MAX
        task finder;
        clv_level level; // these five are the finder's while it runs
        const game_findings *findings;
        report_options options;
        level_report found;
        clv_error error;
    } report;
    struct {
        pick picked;
        cut_array cuts;
        char *text;
        const map_figure *thing; // that was clicked in place of a surface, or NULL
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
        const plan_layout *layout; // NULL until the finder has started
        task finder;
        sight_table table; // the finder's while it runs
    } sight;
    struct {
        bool is_on, is_recorded;
        point_array wall_corners;
        trial rows[MOST_TRIALS];
        size_t count;
    } trials;
    struct {
        way_kind kind;
        clv_vec3 clicks[2], normals[2];
        size_t click_count;
        bool is_answered;
        task finder;
        way_guide guide; // these three are the finder's while it runs
        clv_way found;
        clv_error error;
    } way;
};

// The shown level's tree, or NULL if it has none or an empty one.
static inline const clv_tree *inspected_tree(const viewer *view)
{
    const clv_tree *tree = view->shown->level.tree;
    return tree && tree->nodes.count > 0 ? tree : NULL;
}

// The level's bounds, or a small box if it is empty.
static inline clv_box inspected_bounds(const viewer *view)
{
    clv_box bounds = view->shown->level.scene->bounds;
    return box_is_empty(bounds) ? (clv_box){{-1, -1, -1}, {1, 1, 1}} : bounds;
}

// The axis nearest to the camera's up.
static inline clv_vec3 inspected_up(const viewer *view)
{
    int axis = vec3_main_axis(view->frame.camera.up);
    return vec3_scale(vec3_axis(axis), copysign(1, vec3_along(view->frame.camera.up, axis)));
}

// It needs the cells. A frozen frustum holds the eye too, so that its cell can be seen from
// outside.
static inline clv_location inspected_location(const viewer *view)
{
    return clv_cells_locate(view->shown->level.cells, view->frame.inspection.is_frozen
                                                          ? view->tools->frozen.eye
                                                          : view->frame.camera.eye);
}

// The camera as a view with no frustum.
static inline clv_view inspected_view(const viewer *view)
{
    const clv_camera *camera = &view->frame.camera;
    return (clv_view){camera->orthographic ? vec3_sub(camera->eye, camera->target) : camera->eye,
                      .parallel = camera->orthographic};
}

// Turns what renderer_read gave into opaque RGBA, from a column on. The result has no pixels if
// that gave NULL, or memory runs out.
image frame_as_image(const uint8_t *colors, const frame_settings *settings, int first_column,
                     clv_error *error);

// Draws the frame, with the Z-buffer mode's beside it.
bool split_draw(viewer *view, clv_error *error);
bool colors_measure_overdraw(viewer *view, clv_error *error);
void scrubber_move(viewer *view, int way, bool to_end);
void section_move(viewer *view, int way, bool to_end);
pick surface_pick(const viewer *view, clv_vec3 pixel); // needs the tree
void surface_click(viewer *view, clv_vec3 pixel);
void way_click(viewer *view, clv_vec3 pixel);
// Flies to where the target is seen from, at most so far away. `facing` is as for viewpoint_for.
void flight_visit(viewer *view, clv_vec3 target, clv_vec3 facing, double distance);
void flight_start(viewer *view, clv_vec3 eye, clv_vec3 target);

// Draws the line drawing in place of the frame.
bool lines_paint(viewer *view, clv_error *error);

// Draws the report over the frame, or the overview in its place.
bool report_annotate(viewer *view, clv_error *error);
void minimap_arrive(viewer *view);
void minimap_redraw(inspector *tools);

// The sector at a point, or NO_INDEX in the void and while there is no table of sight.
uint32_t sight_sector_at(const inspector *tools, clv_vec3 point);

// Adds a vertical wall as high as the level, and compiles the level again.
void trials_add_wall(viewer *view, clv_vec3 from, clv_vec3 to);

#endif
