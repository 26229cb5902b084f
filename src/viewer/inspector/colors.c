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
    if (view->tools->pvs.is_on && view->tools->pvs.colors.of_cells && inspected_tree(view)) {
        return COLOR_BY_SIGHT;
    }
    if (wanted == COLOR_BY_MATERIAL && view->tools->diagram.is_on && inspected_tree(view)) {
        return COLOR_BY_SIDE;
    }
    bool can = wanted == COLOR_BY_OVERDRAW ||
               (view->shown->level.tree && (wanted != COLOR_BY_CELL || view->shown->level.cells));
    return can ? wanted : COLOR_BY_MATERIAL;
}

static bool repaint(viewer *view, coloring colors, clv_error *error)
{
    const clv_tree *tree = view->shown->level.tree;
    paint_coat coat = {0};
    bool done = colors == COLOR_BY_FRAGMENT ? paint_by_fragment(tree, &coat)
                : colors == COLOR_BY_CELL   ? paint_by_cell(tree, view->shown->level.cells, &coat)
                : colors == COLOR_BY_DEPTH  ? paint_by_depth(tree, &coat)
                : colors == COLOR_BY_SIDE   ? paint_by_side(tree, view->tools->diagram.node, &coat)
                : colors == COLOR_BY_SIGHT  ? paint_cells_in(tree, view->shown->level.cells,
                                                             view->tools->pvs.colors.of_cells, &coat)
                                            : true;
    done = (done || FAIL_MEMORY(error)) &&
           renderer_set_paint(view->renderer, colors == COLOR_BY_MATERIAL ? NULL : &coat, error);
    paint_free(&coat);
    return done;
}

static bool prepare(viewer *view, clv_error *error)
{
    inspector *tools = view->tools;
    coloring colors = view->frame.inspection.colors = colors_due(view);
    colors = colors == COLOR_BY_OVERDRAW ? COLOR_BY_MATERIAL : colors;
    uint32_t version = colors == COLOR_BY_SIDE    ? tools->diagram.node
                       : colors == COLOR_BY_SIGHT ? tools->pvs.generation
                                                  : 0;
    if (colors == tools->colors.painted && version == tools->colors.painted_version) {
        return true;
    }
    tools->colors.painted = colors;
    tools->colors.painted_version = version;
    minimap_redraw(tools);
    return repaint(view, colors, error);
}

// Reads the mean overdraw from the frame's blue channel, which is the last to saturate.
bool colors_measure_overdraw(viewer *view, clv_error *error)
{
    if (view->frame.inspection.colors != COLOR_BY_OVERDRAW) {
        return true;
    }
    uint8_t *pixels = renderer_read(view->renderer, error);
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
    clv_box bar = page_add_bar(layout, scene_has_terrain(view->shown->level.scene)
                                           ? "colour by depth; terrain by its LOD"
                                           : "colour by depth in the tree");
    for (int i = 0; i < DEPTH_SWATCHES; i++) {
        fill_swatch(layout, bar, i, DEPTH_SWATCHES, color_of_share(i / (DEPTH_SWATCHES - 1.0)));
    }
    if (inspected_tree(view)) {
        page_label(layout, area_point(bar, 0.04, 0.5), WHITE, "1");
        page_label(layout, area_point(bar, 0.95, 0.5), BLACK, "%zu",
                   view->shown->level.tree->depth);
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
        page_add_text(
            layout, AT_BOTTOM, "colour by fragment: the whole tree has %zu, from %zu polygons%s",
            view->shown->level.tree->fragments.count, view->shown->level.scene->mesh.polygons.count,
            scene_has_terrain(view->shown->level.scene) ? "; terrain by patch" : "");
    } else if (colors == COLOR_BY_CELL) {
        page_add_text(layout, AT_BOTTOM, "colour by the cell %s each surface",
                      scene_has_rooms(view->shown->level.scene) ? "in front of" : "behind");
    } else if (colors == COLOR_BY_DEPTH) {
        show_depths(view, layout);
    } else if (colors == COLOR_BY_OVERDRAW) {
        show_overdraw(view, layout);
    } else if (view->tools->colors.wanted != COLOR_BY_MATERIAL && !view->shown->level.tree) {
        page_add_text(layout, AT_BOTTOM, "these colours need the tree");
    }
}

// The next level comes with a renderer of its own.
static void forget(inspector *tools)
{
    tools->colors.painted = COLOR_BY_MATERIAL;
    tools->colors.painted_version = 0;
}

const tool colors_tool = {.prepare = prepare, .show = show, .forget = forget};
