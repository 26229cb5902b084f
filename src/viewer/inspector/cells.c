// The cell that the eye is in, and the portals round it. Cells are built when first asked for.
#include "viewer/inspector/near_portals.h"
#include "viewer/inspector/tools.h"
#include "viewer/walking.h"

#define PATIENCE_SECONDS 0.1

enum {
    CELL_COLOR = 0x6dff8f,
    PORTAL_COLOR = 0x5ce1ff,
    CLOSED_COLOR = 0xffa14a,
    NEAR_PORTALS = 32, // so many of the nearest are drawn, and all of the eye's cell
};

void portals_toggle(viewer *view, G_GNUC_UNUSED int unused)
{
    view->tools->cells.shows_portals = !view->tools->cells.shows_portals;
}

static void build(void *context)
{
    inspector *tools = context;
    tools->cells.built =
        clv_cells_build(tools->cells.scene, &tools->cells.options, &tools->cells.error);
}

static bool lacks_cells(const viewer *view)
{
    return !view->shown->level.cells &&
           (view->tools->cells.shows_portals || view->tools->colors.wanted == COLOR_BY_CELL ||
            view->tools->pvs.is_on || view->tools->way.kind != WAY_OFF ||
            walking_needs_cells(view));
}

static void update(viewer *view)
{
    inspector *tools = view->tools;
    task *builder = &tools->cells.builder;
    bool starts = lacks_cells(view) && view->shown->level.tree && !tools->cells.scene;
    if (starts) {
        tools->cells.scene = view->shown->level.scene;
        tools->cells.options = view->options->compiling;
        tools->cells.options.progress = task_progress;
        tools->cells.options.progress_context = builder;
        task_start(builder, build, tools);
    }
    view->needs_show |= builder->thread != NULL;
    if (builder->thread && task_wait(builder, starts ? PATIENCE_SECONDS : 0) &&
        !view->shown->level.cells) {
        view->shown->level.cells = g_steal_pointer(&tools->cells.built);
        view->needs_frame = true;
    }
}

static void forget(inspector *tools)
{
    task_stop(&tools->cells.builder);
    clv_cells_destroy(g_steal_pointer(&tools->cells.built));
    tools->cells.scene = NULL;
}

static bool prepare(viewer *view, G_GNUC_UNUSED clv_error *error)
{
    view->frame.inspection.leaves_depths |= view->tools->cells.shows_portals;
    return true;
}

static bool mark_portal(const clv_cells *cells, uint32_t index, double opacity, bool is_filled,
                        point_array shape[3], marker *marks)
{
    const cell_portal *portal = &cells->portals.items[index];
    if (!cells_portal_shape(cells, portal, shape)) {
        return false;
    }
    double fill = portal->is_closed ? 0.3 : 0.06;
    mark_polygon(marks, winding_of(shape[0]),
                 (pen){portal->is_closed ? CLOSED_COLOR : PORTAL_COLOR, opacity, 1, 0},
                 is_filled ? fill : 0);
    return true;
}

// Draws the portals of the eye's cell in full, and the nearest others fainter with their distance.
static bool mark_portals(const clv_cells *cells, uint32_t home, clv_vec3 eye, marker *marks)
{
    near_portal_array near = {0};
    point_array shape[3] = {{0}};
    bool done = find_near_portals(cells, home, eye, NEAR_PORTALS, &near);
    for (size_t i = 0; done && i < near.count; i++) {
        const uint32_t *sides = cells->portals.items[near.items[i].portal].cell;
        done = sides[FRONT] == home || sides[BACK] == home ||
               mark_portal(cells, near.items[i].portal, 0.7 - 0.45 * (double)i / NEAR_PORTALS,
                           false, shape, marks);
    }
    clv_cell own = clv_cells_cell(cells, home);
    for (size_t i = 0; done && i < own.portal_count; i++) {
        done = !portal_joins_open_cells(cells, &cells->portals.items[own.portals[i]]) ||
               mark_portal(cells, own.portals[i], 1, true, shape, marks);
    }
    for (size_t i = 0; i < COUNT_OF(shape); i++) {
        ARRAY_FREE(shape[i]);
    }
    ARRAY_FREE(near);
    return done;
}

static bool mark(viewer *view, marker *marks)
{
    const clv_cells *cells = view->shown->level.cells;
    uint32_t home =
        view->tools->cells.shows_portals && cells ? inspected_location(view).cell : NO_INDEX;
    if (home == NO_INDEX) {
        return true;
    }
    polyhedron shape[2] = {0};
    clv_vec3 eye =
        view->frame.inspection.is_frozen ? view->tools->frozen.eye : view->frame.camera.eye;
    bool done = mark_portals(cells, home, eye, marks) && cells_shape(cells, home, shape);
    if (done) {
        // From inside, a fill would only tint the whole picture.
        bool is_inside = clv_cells_locate(cells, view->frame.camera.eye).cell == home;
        mark_polyhedron(marks, &shape[0], (pen){CELL_COLOR, 1, 2.5, 0.3}, is_inside ? 0 : 0.12);
    }
    polyhedron_free(&shape[0]);
    polyhedron_free(&shape[1]);
    return done;
}

static void show_cell(const viewer *view, page *layout)
{
    const clv_cells *cells = view->shown->level.cells;
    clv_location place = inspected_location(view);
    if (place.cell == NO_INDEX) {
        page_add_text(layout, AT_RIGHT, "the eye is under the terrain");
        return;
    }
    clv_cell home = clv_cells_cell(cells, place.cell);
    size_t counts[2] = {0}; // of the open portals, and of the closed
    for (size_t i = 0; i < home.portal_count; i++) {
        const cell_portal *portal = &cells->portals.items[home.portals[i]];
        counts[portal->is_closed] += portal_joins_open_cells(cells, portal);
    }
    g_autofree char *sector =
        place.sector == NO_INDEX ? g_strdup("") : g_strdup_printf(", sector %u", place.sector);
    page_add_text(layout, AT_RIGHT,
                  "the eye's cell, in green: %u, %s%s\n%zu sides; open portals, in blue: %zu",
                  place.cell, clv_contents_name(place.contents), sector, home.plane_count,
                  counts[0]);
    if (counts[1] > 0) {
        page_add_text(layout, AT_RIGHT, "portals that a thin surface closes, in orange: %zu",
                      counts[1]);
    }
}

static void show(viewer *view, page *layout)
{
    const inspector *tools = view->tools;
    if (tools->cells.builder.thread) {
        page_add_text(layout, AT_RIGHT, "building the cells %3.0f%%",
                      100 * tools->cells.builder.share_done);
    } else if (lacks_cells(view)) {
        page_add_text(layout, AT_RIGHT, "no cells: %s",
                      tools->cells.scene ? tools->cells.error.message : "there is no tree");
    } else if (tools->cells.shows_portals) {
        show_cell(view, layout);
    }
}

const tool cells_tool = {update, prepare, mark, show, forget};
