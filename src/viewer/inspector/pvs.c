// Colours what the eye's cell may see. A level's own PVS is used if it has one. Otherwise the row
// of each cell is found as the eye enters it, on a thread of its own.
#include "viewer/inspector/tools.h"

enum {
    OWN_COLOR = 0xffe04d,
    SEEN_COLOR = 0x4ddf7a,
    HIDDEN_COLOR = 0xd8364a,
};

void pvs_toggle(viewer *view, G_GNUC_UNUSED int unused)
{
    view->tools->pvs.is_on = !view->tools->pvs.is_on;
}

static void find(void *context)
{
    pvs_finding *job = context;
    const clv_cells *cells = job->cells;
    bool is_stored = clv_cells_has_visibility(cells);
    if (!is_stored && job->regions.count == 0 &&
        !cell_graph_build(&job->graph, &job->regions, cells, &job->error)) {
        return;
    }
    const uint32_t *regions = is_stored ? cells->sight_rows.items : job->regions.items;
    uint32_t own = job->cell == NO_INDEX ? NO_INDEX : regions[job->cell];
    g_autofree uint64_t *row = g_new0(uint64_t, bit_words(job->graph.region_count));
    if (!is_stored && own != NO_INDEX && !pvs_find_row(&job->graph, own, row)) {
        (void)FAIL_MEMORY(&job->error);
        return;
    }
    job->found = (pvs_colors){g_new(uint32_t, cells->cells.count), .is_blind = own == NO_INDEX};
    for (uint32_t i = 0; i < cells->cells.count; i++) {
        bool is_seen = own != NO_INDEX && regions[i] != NO_INDEX &&
                       bit_at(is_stored ? bit_row(&cells->seen, own) : row, regions[i]);
        job->found.of_cells[i] = own == NO_INDEX  ? NEUTRAL_COLOR
                                 : i == job->cell ? OWN_COLOR
                                 : is_seen        ? SEEN_COLOR
                                                  : HIDDEN_COLOR;
        job->found.seen += is_seen;
        job->found.open += regions[i] != NO_INDEX;
    }
}

static void update(viewer *view)
{
    inspector *tools = view->tools;
    pvs_finding *job = &tools->pvs.job;
    if (tools->pvs.finder.thread && task_wait(&tools->pvs.finder, 0)) {
        g_free(tools->pvs.colors.of_cells);
        tools->pvs.colors = job->found;
        job->found = (pvs_colors){0};
        tools->pvs.generation++;
        view->needs_frame = true;
    }
    const clv_cells *cells = view->shown->level.cells;
    if (tools->pvs.is_on && cells && !tools->pvs.finder.thread && job->error.code == CLV_OK &&
        (!job->cells || job->cell != inspected_location(view).cell)) {
        job->cells = cells;
        job->cell = inspected_location(view).cell;
        task_start(&tools->pvs.finder, find, job);
    }
}

static void show(viewer *view, page *layout)
{
    const inspector *tools = view->tools;
    const pvs_colors *colors = &tools->pvs.colors;
    if (!tools->pvs.is_on || !view->shown->level.cells) {
        return;
    }
    if (!colors->of_cells) {
        page_add_text(layout, AT_BOTTOM, "%s",
                      tools->pvs.finder.thread ? "finding the PVS" : tools->pvs.job.error.message);
    } else if (colors->is_blind) {
        page_add_text(layout, AT_BOTTOM, "the eye is in a solid or outside, and so has no PVS");
    } else {
        page_add_text(layout, AT_BOTTOM,
                      "the eye's cell, in yellow, may see %zu of %zu, in green; F holds it",
                      colors->seen, colors->open);
    }
}

static void forget(inspector *tools)
{
    task_stop(&tools->pvs.finder);
    pvs_finding *job = &tools->pvs.job;
    pvs_graph_free(&job->graph);
    ARRAY_FREE(job->regions);
    g_free(job->found.of_cells);
    g_free(tools->pvs.colors.of_cells);
    *job = (pvs_finding){0};
    tools->pvs.colors = (pvs_colors){0};
}

const tool pvs_tool = {.update = update, .show = show, .forget = forget};
