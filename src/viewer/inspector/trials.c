// Compiling again with another splitter rule or with trial walls, and what each try cost.
#include "viewer/inspector/tools.h"
#include "viewer/loading.h"

static void recompile(viewer *view, clv_tree_options options)
{
    const point_array *corners = &view->tools->trials.wall_corners;
    view->tools->trials.is_on = true;
    loading_recompile(view, &options, corners->items, corners->count / 4);
}

void trials_change_splitter(viewer *view, G_GNUC_UNUSED int unused)
{
    clv_tree_options options = view->options->compiling;
    options.splitter =
        splitter_names[options.splitter + 1] ? options.splitter + 1 : CLV_SPLITTER_TUNED;
    recompile(view, options);
}

void trials_add_wall(viewer *view, clv_vec3 from, clv_vec3 to)
{
    clv_box bounds = inspected_bounds(view);
    clv_vec3 up = inspected_up(view);
    double middle = vec3_dot(up, box_centre(bounds));
    // A flat level still gets a wall that can be seen.
    double half = greater(vec3_dot(vec3_abs(up), box_half_size(bounds)), 0.02 * box_radius(bounds));
    clv_vec3 corners[] = {from, to, to, from};
    for (size_t i = 0; i < COUNT_OF(corners); i++) {
        corners[i] = vec3_add_scaled(corners[i], up,
                                     middle + (i < 2 ? -half : half) - vec3_dot(up, corners[i]));
    }
    if (ARRAY_APPEND(view->tools->trials.wall_corners, corners, COUNT_OF(corners))) {
        recompile(view, view->options->compiling);
    } else {
        viewer_notify(view, "out of memory");
    }
}

// With no wall left, it puts the table away.
void trials_remove_wall(viewer *view, G_GNUC_UNUSED int unused)
{
    if (view->tools->trials.wall_corners.count == 0) {
        view->tools->trials.is_on = false;
        return;
    }
    view->tools->trials.wall_corners.count -= 4;
    recompile(view, view->options->compiling);
}

static void append_row(GString *text, const trial *row)
{
    g_string_append_printf(text, "%-13s %5zu ", splitter_names[row->splitter], row->walls);
    if (row->is_refused) {
        g_string_append_printf(text, "%9s", "refused");
    } else {
        g_string_append_printf(text, "%9zu %5zu %7.1f", row->fragments, row->depth,
                               1000 * row->seconds);
    }
}

// Once nothing more is on its way, the tree is that of the last request.
static void update(viewer *view)
{
    inspector *tools = view->tools;
    const clv_tree *tree = view->shown->level.tree;
    if (tools->trials.is_recorded || loading_status_of(view).is_compiling) {
        return;
    }
    if (tools->trials.count == MOST_TRIALS) {
        memmove(tools->trials.rows, tools->trials.rows + 1, --tools->trials.count * sizeof(trial));
    }
    trial *row = &tools->trials.rows[tools->trials.count++];
    *row = (trial){view->options->compiling.splitter, tools->trials.wall_corners.count / 4,
                   tree ? tree->fragments.count : 0,  tree ? tree->depth : 0,
                   view->shown->compile_seconds,      !tree};
    tools->trials.is_recorded = true;
    view->needs_show |= tools->trials.is_on;
    if (tools->trials.is_on && tree) {
        g_autofree char *news =
            g_strdup_printf("splitter %s, trial walls %zu: %zu fragments, depth %zu, %.1f ms",
                            splitter_names[row->splitter], row->walls, row->fragments, row->depth,
                            1000 * row->seconds);
        view->options->report(news);
    }
}

static void show(viewer *view, page *layout)
{
    const inspector *tools = view->tools;
    if (!tools->trials.is_on) {
        return;
    }
    g_autoptr(GString) text = g_string_new("the whole tree, at each try\n"
                                           "splitter      walls fragments depth      ms");
    for (size_t i = 0; i < tools->trials.count; i++) {
        g_string_append_c(text, '\n');
        append_row(text, &tools->trials.rows[i]);
    }
    if (loading_status_of(view).is_compiling) {
        g_string_append_printf(text, "\n%-13s %5zu       ...",
                               splitter_names[view->options->compiling.splitter],
                               tools->trials.wall_corners.count / 4);
    }
    if (view->shown->level.scene->layouts.count > 0 && tools->trials.wall_corners.count > 0) {
        g_string_append(text, "\nWith a wall, the plan is compiled in 3D.");
    }
    page_add_text(layout, AT_RIGHT, "%s", text->str);
}

static void forget(inspector *tools)
{
    tools->trials.is_recorded = false;
}

const tool trials_tool = {.update = update, .show = show, .forget = forget};
