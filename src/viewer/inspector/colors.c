// Colouring by fragment, cell, depth or overdraw, and their legends.
#include "viewer/inspector/tools.h"

enum {
    DEPTH_SWATCHES = 64,
    OVERDRAW_SWATCHES = 12,
};

void colors_cycle(viewer *view, G_GNUC_UNUSED int unused)
{
    coloring *wanted = &view->tools->colors.wanted;
    *wanted = *wanted == COLOR_BY_OVERDRAW ? COLOR_BY_MATERIAL : *wanted + 1;
}

// What can be shown now. The tree's diagram has colours of its own, unless others are asked for.
static coloring colors_due(const viewer *view)
{
    coloring wanted = view->tools->colors.wanted;
    if (wanted == COLOR_BY_MATERIAL && view->tools->diagram.is_on && inspected_tree(view)) {
        return COLOR_BY_SIDE;
    }
    bool can = wanted == COLOR_BY_OVERDRAW ||
               (view->shown->tree && (wanted != COLOR_BY_CELL || view->shown->cells));
    return can ? wanted : COLOR_BY_MATERIAL;
}

static bool repaint(viewer *view, coloring colors, uint32_t node_index, clv_error *error)
{
    const clv_tree *tree = view->shown->tree;
    paint_coat coat = {0};
    bool done = colors == COLOR_BY_FRAGMENT ? paint_by_fragment(tree, &coat)
                : colors == COLOR_BY_CELL   ? paint_by_cell(tree, view->shown->cells, &coat)
                : colors == COLOR_BY_DEPTH  ? paint_by_depth(tree, &coat)
                : colors == COLOR_BY_SIDE   ? paint_by_side(tree, node_index, &coat)
                                            : true;
    done = (done || FAIL_MEMORY(error)) &&
           renderer_set_paint(view->drawer, colors == COLOR_BY_MATERIAL ? NULL : &coat, error);
    paint_free(&coat);
    return done;
}

static bool prepare(viewer *view, clv_error *error)
{
    inspector *tools = view->tools;
    coloring colors = view->frame.inspection.colors = colors_due(view);
    colors = colors == COLOR_BY_OVERDRAW ? COLOR_BY_MATERIAL : colors;
    uint32_t node_index = colors == COLOR_BY_SIDE ? tools->diagram.node : 0;
    if (colors == tools->colors.painted && node_index == tools->colors.painted_node) {
        return true;
    }
    tools->colors.painted = colors;
    tools->colors.painted_node = node_index;
    minimap_redraw(tools);
    return repaint(view, colors, node_index, error);
}

// Blue is the channel that fills last.
bool colors_measure_overdraw(viewer *view, clv_error *error)
{
    if (view->frame.inspection.colors != COLOR_BY_OVERDRAW) {
        return true;
    }
    uint8_t *pixels = renderer_read(view->drawer, error);
    double blue = 0, covered = 0;
    for (size_t i = 0; pixels && i < (size_t)view->frame.width * (size_t)view->frame.height; i++) {
        blue += pixels[3 * i + 2];
        covered += pixels[3 * i + 2] > 0;
    }
    view->tools->colors.overdraw = blue / OVERDRAW_BLUE / greater(covered, 1);
    bool done = pixels != NULL;
    free(pixels);
    return done;
}

static clv_box fill_swatch(page *layout, clv_box bar, int index, int count, uint32_t color)
{
    clv_box swatch = {area_point(bar, (double)index / count, 0),
                      area_point(bar, (index + 1.0) / count, 1)};
    canvas_rectangle(layout->sheet, swatch, (pen){color, .opacity = 1});
    return swatch;
}

static void show_depths(const viewer *view, page *layout)
{
    clv_box bar = page_add_bar(layout, view->shown->scene->ground
                                           ? "colour by depth; terrain by its level of detail"
                                           : "colour by depth in the tree");
    for (int i = 0; i < DEPTH_SWATCHES; i++) {
        fill_swatch(layout, bar, i, DEPTH_SWATCHES, color_of_share(i / (DEPTH_SWATCHES - 1.0)));
    }
    if (inspected_tree(view)) {
        page_label(layout, area_point(bar, 0.04, 0.5), WHITE, "1");
        page_label(layout, area_point(bar, 0.95, 0.5), BLACK, "%zu", view->shown->tree->depth);
    }
}

static void show_overdraw(const viewer *view, page *layout)
{
    g_autofree char *caption = g_strdup_printf("overdraw: a covered pixel is drawn %.2f times",
                                               view->tools->colors.overdraw);
    clv_box bar = page_add_bar(layout, caption);
    for (uint32_t times = 1; times <= OVERDRAW_SWATCHES; times++) {
        uint32_t color = MIN(times * OVERDRAW_RED, UINT8_MAX) << 16 |
                         MIN(times * OVERDRAW_GREEN, UINT8_MAX) << 8 | times * OVERDRAW_BLUE;
        clv_box swatch = fill_swatch(layout, bar, (int)times - 1, OVERDRAW_SWATCHES, color);
        page_label(layout, box_centre(swatch), times < 4 ? WHITE : BLACK, "%u", times);
    }
}

static void show(viewer *view, page *layout)
{
    coloring colors = view->frame.inspection.colors;
    if (colors == COLOR_BY_FRAGMENT) {
        page_add_text(layout, AT_BOTTOM, "colour by fragment: %zu from %zu polygons%s",
                      view->shown->tree->fragments.count, view->shown->scene->polygons.count,
                      view->shown->scene->ground ? "; terrain by patch" : "");
    } else if (colors == COLOR_BY_CELL) {
        page_add_text(layout, AT_BOTTOM, "colour by the cell %s each surface",
                      scene_has_rooms(view->shown->scene) ? "in front of" : "behind");
    } else if (colors == COLOR_BY_DEPTH) {
        show_depths(view, layout);
    } else if (colors == COLOR_BY_OVERDRAW) {
        show_overdraw(view, layout);
    } else if (view->tools->colors.wanted != COLOR_BY_MATERIAL && !view->shown->tree) {
        page_add_text(layout, AT_BOTTOM, "these colours need the tree");
    }
}

// The next level comes with a renderer of its own.
static void forget(inspector *tools)
{
    tools->colors.painted = COLOR_BY_MATERIAL;
    tools->colors.painted_node = 0;
}

const tool colors_tool = {.prepare = prepare, .show = show, .forget = forget};
