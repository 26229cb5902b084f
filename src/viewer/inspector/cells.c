// The cell that the eye is in, and the portals round it. Cells are built when first asked for.
#include "level/cells.h"
#include "viewer/inspector/tools.h"
#include "viewer/walking.h"

#define PATIENCE_SECONDS 0.1

enum {
    CELL_COLOR = 0x6dff8f,
    PORTAL_COLOR = 0x5ce1ff,
    CLOSED_COLOR = 0xffa14a,
    MOST_PORTALS = 1500, // those that are the fewest cells from the eye are drawn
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

static bool joins_open_cells(const clv_cells *cells, const cell_portal *portal)
{
    return contents_are_open(cells->cells.items[portal->cell[FRONT]].contents) &&
           contents_are_open(cells->cells.items[portal->cell[BACK]].contents);
}

// Draws the portals between open cells, in a breadth-first search from the start. Each is drawn
// once, from the first of its two cells to be visited.
static bool mark_portals(const clv_cells *cells, uint32_t start, marker *marks)
{
    enum {
        UNSEEN,
        WAITING,
        DONE
    };
    uint8_t *states = ALLOCATE(uint8_t, cells->cells.count);
    index_array queue = {0};
    point_array shape[3] = {{0}};
    bool done = states && ARRAY_PUSH(queue, start);
    for (size_t next = 0, drawn = 0; done && next < queue.count && drawn < MOST_PORTALS; next++) {
        uint32_t here = queue.items[next];
        const cell *room = &cells->cells.items[here];
        states[here] = DONE;
        for (uint32_t i = 0; done && i < room->portal_count; i++) {
            const cell_portal *portal =
                &cells->portals.items[cells->cell_portals.items[room->first_portal + i]];
            uint32_t other = portal_other_cell(portal, here);
            if (states[other] == UNSEEN) {
                states[other] = WAITING;
                done = ARRAY_PUSH(queue, other);
            }
            if (done && states[other] != DONE && joins_open_cells(cells, portal)) {
                done = cells_portal_shape(cells, portal, shape);
                mark_polygon(marks, winding_of(shape[0]),
                             (pen){portal->is_closed ? CLOSED_COLOR : PORTAL_COLOR,
                                   here == start ? 1 : 0.45, 1, 0},
                             here != start       ? 0
                             : portal->is_closed ? 0.3
                                                 : 0.06);
                drawn++;
            }
        }
    }
    for (size_t i = 0; i < COUNT_OF(shape); i++) {
        ARRAY_FREE(shape[i]);
    }
    ARRAY_FREE(queue);
    free(states);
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
    bool done = mark_portals(cells, home, marks) && cells_shape(cells, home, shape);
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
        counts[portal->is_closed] += joins_open_cells(cells, portal);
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
