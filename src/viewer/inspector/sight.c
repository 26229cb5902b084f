// Works out, once the minimap is on, which of a floor plan's sectors can see each other.
#include "viewer/inspector/tools.h"

static void find(void *context)
{
    inspector *tools = context;
    if (!plan_find_sight(tools->sight.layout->plan, &tools->sight.finder.is_cancelled,
                         &tools->sight.table)) {
        sight_table_free(&tools->sight.table);
    }
}

static void update(viewer *view)
{
    inspector *tools = view->tools;
    if (tools->minimap.is_on && !tools->sight.layout && view->shown->level.tree) {
        tools->sight.layout = layout_with_sight(view->shown->level.scene);
        if (tools->sight.layout) {
            task_start(&tools->sight.finder, find, tools);
        }
    }
    view->needs_show |= tools->sight.finder.thread && task_wait(&tools->sight.finder, 0);
}

uint32_t sight_sector_at(const inspector *tools, clv_vec3 point)
{
    return tools->sight.finder.thread || !tools->sight.table.bits
               ? NO_INDEX
               : layout_subsector_at(tools->sight.layout, point)->sector;
}

static void show(viewer *view, page *layout)
{
    const inspector *tools = view->tools;
    uint32_t own = sight_sector_at(tools, view->frame.camera.eye);
    if (!tools->minimap.is_on || own == NO_INDEX) {
        return;
    }
    size_t hidden = 0, count = tools->sight.table.region_count;
    for (size_t i = 0; i < count; i++) {
        hidden += !sight_table_sees(&tools->sight.table, own, i);
    }
    page_add_text(layout, AT_RIGHT, "sector %u: REJECT rules out %zu of %zu", own, hidden, count);
}

static void forget(inspector *tools)
{
    task_stop(&tools->sight.finder);
    sight_table_free(&tools->sight.table);
    tools->sight.layout = NULL;
}

const tool sight_tool = {.update = update, .show = show, .forget = forget};
