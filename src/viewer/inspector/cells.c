// The cell that the eye is in, and the portals round it. Cells are built when first asked for.
#include "bsp/cells/cells.h"
#include "viewer/inspector/tools.h"
#include "viewer/walking.h"

#define PATIENCE_SECONDS 0.1

enum {
    CELL_COLOR = 0x6dff8f,
    PORTAL_COLOR = 0x5ce1ff,
    MOST_PORTALS = 1500, // the fewest steps from the eye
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
    return !view->shown->cells &&
           (view->tools->cells.shows_portals || view->tools->colors.wanted == COLOR_BY_CELL ||
            walking_needs_cells(view));
}

static void update(viewer *view)
{
    inspector *tools = view->tools;
    task *builder = &tools->cells.builder;
    bool starts = lacks_cells(view) && view->shown->tree && !tools->cells.scene;
    if (starts) {
        tools->cells.scene = view->shown->scene;
        tools->cells.options = view->options->compiling;
        tools->cells.options.progress = task_progress;
        tools->cells.options.progress_context = builder;
        task_start(builder, build, tools);
    }
    view->needs_show |= builder->thread != NULL;
    if (builder->thread && task_wait(builder, starts ? PATIENCE_SECONDS : 0) &&
        !view->shown->cells) {
        view->shown->cells = g_steal_pointer(&tools->cells.built);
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

// A frozen frustum holds the eye too, so that its cell can be seen from outside.
static clv_location locate_eye(const viewer *view)
{
    return clv_cells_locate(view->shown->cells, view->frame.inspection.is_frozen
                                                    ? view->tools->frozen.eye
                                                    : view->frame.camera.eye);
}

static bool joins_open_cells(const clv_cells *cells, const portal *door)
{
    return contents_are_open(cells->cells.items[door->cell[FRONT]].contents) &&
           contents_are_open(cells->cells.items[door->cell[BACK]].contents);
}

// Breadth first, each from the first of its two cells to be reached.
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
            const portal *door =
                &cells->portals.items[cells->cell_portals.items[room->first_portal + i]];
            uint32_t other = portal_other_cell(door, here);
            if (states[other] == UNSEEN) {
                states[other] = WAITING;
                done = ARRAY_PUSH(queue, other);
            }
            if (done && states[other] != DONE && joins_open_cells(cells, door)) {
                done = cells_portal_shape(cells, door, shape);
                mark_polygon(marks, winding_of(shape[0]),
                             (pen){PORTAL_COLOR, here == start ? 1 : 0.45, 1, 0},
                             here == start ? 0.06 : 0);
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
    const clv_cells *cells = view->shown->cells;
    uint32_t home = view->tools->cells.shows_portals && cells ? locate_eye(view).cell : NO_INDEX;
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
    const clv_cells *cells = view->shown->cells;
    clv_location place = locate_eye(view);
    if (place.cell == NO_INDEX) {
        page_add_text(layout, AT_RIGHT, "the eye is under the terrain");
        return;
    }
    clv_cell home = clv_cells_cell(cells, place.cell);
    size_t open = 0;
    for (size_t i = 0; i < home.portal_count; i++) {
        open += joins_open_cells(cells, &cells->portals.items[home.portals[i]]);
    }
    g_autofree char *sector =
        place.sector == NO_INDEX ? g_strdup("") : g_strdup_printf(", sector %u", place.sector);
    page_add_text(layout, AT_RIGHT,
                  "the eye's cell, in green: %u, %s%s\n%zu sides; open portals, in blue: %zu",
                  place.cell, clv_contents_name(place.contents), sector, home.plane_count, open);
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
