// The tree round a chosen node, and that node's plane and region in the level.
#include "inspect/describe.h"
#include "inspect/nodes.h"
#include "viewer/inspector/tools.h"

enum {
    ROWS_BELOW = 3,
    WIDTH_LINES = 25,
};

#define ROW_LINES 2.2
#define ARROW_SHARE 0.15 // of the facet's radius

void diagram_toggle(viewer *view, G_GNUC_UNUSED int unused)
{
    view->tools->diagram.is_on = !view->tools->diagram.is_on;
}

// A convex leaf has only its inside.
static unsigned eye_side(const viewer *view, const node *at)
{
    clv_view seen = inspected_view(view);
    return at->kind == CLV_NODE_PLANE &&
                   view_faces(&seen, view->shown->level.tree->planes.items[at->plane])
               ? FRONT
               : BACK;
}

void diagram_step(viewer *view, int step)
{
    const clv_tree *tree = inspected_tree(view);
    if (!view->tools->diagram.is_on || !tree) {
        view->tools->diagram.is_on = true;
        return;
    }
    uint32_t *chosen = &view->tools->diagram.node;
    const node *at = &tree->nodes.items[*chosen];
    unsigned side = step == TO_EYE_SIDE ? eye_side(view, at) : step == TO_FRONT ? FRONT : BACK;
    uint32_t next = step == TO_PARENT ? node_parent(tree, *chosen) : at->child[side];
    if (next == NO_INDEX) {
        viewer_notify(view, "%s",
                      step == TO_PARENT ? "this is the root"
                      : side == FRONT   ? "nothing lies in front of this node"
                                        : "nothing lies behind this node");
    } else {
        *chosen = next;
    }
}

static bool prepare(viewer *view, G_GNUC_UNUSED clv_error *error)
{
    view->frame.inspection.leaves_depths |= view->tools->diagram.is_on;
    return true;
}

// Draws the node's plane within its region, with an arrow to its front.
static void mark_facet(marker *marks, winding facet, clv_vec3 normal)
{
    mark_polygon(marks, facet, (pen){PLANE_COLOR, 1, 2.5, 0.4}, 0.25);
    clv_vec3 foot = polygon_centre(facet), aside = vec3_perpendicular(normal);
    double length = ARROW_SHARE * box_radius(box_of_points(facet.points, facet.count));
    clv_vec3 tip = vec3_add_scaled(foot, normal, length), neck = vec3_lerp(foot, tip, 0.7);
    pen ink = {WHITE, 1, 2, 0.4};
    mark_line(marks, foot, tip, ink);
    for (int i = 0; i < 4; i++) {
        mark_line(marks, tip,
                  vec3_add_scaled(neck, vec3_rotate(aside, normal, i * PI / 2), 0.12 * length),
                  ink);
    }
}

static bool mark(viewer *view, marker *marks)
{
    const clv_tree *tree = inspected_tree(view);
    if (!view->tools->diagram.is_on || !tree) {
        return true;
    }
    uint32_t chosen = view->tools->diagram.node;
    polyhedron region = {0};
    point_array facet = {0};
    bool done = node_region(tree, chosen, &region) && node_facet(tree, chosen, &facet);
    if (done) {
        mark_polyhedron(marks, &region, (pen){WHITE, 0.5, 1, 0.3}, 0);
    }
    if (done && facet.count > 0) {
        mark_facet(marks, winding_of(facet),
                   tree->planes.items[tree->nodes.items[chosen].plane].normal);
    }
    polyhedron_free(&region);
    ARRAY_FREE(facet);
    return done;
}

static void choose(viewer *view, pointer_act act, G_GNUC_UNUSED clv_vec3 place, uint32_t index)
{
    if (act == POINTER_PRESSED) {
        view->tools->diagram.node = index;
    }
}

// A node's place in the diagram. They are numbered as in a heap: the chosen one is 1, its parent 0.
typedef struct diagram_node {
    uint32_t node;
    clv_vec3 centre;
    uint32_t color;
    bool leads_to_eye;
} diagram_node;

enum {
    SHOWN_COUNT = 2 << ROWS_BELOW
};

static void lay_out_nodes(const viewer *view, clv_box area, diagram_node nodes_shown[SHOWN_COUNT])
{
    const clv_tree *tree = view->shown->level.tree;
    uint32_t chosen = view->tools->diagram.node, parent = node_parent(tree, chosen);
    double row = 1.0 / (ROWS_BELOW + 2);
    bool is_front = parent != NO_INDEX && node_side_towards(tree, parent, chosen) == FRONT;
    nodes_shown[0] =
        (diagram_node){parent, area_point(area, is_front ? 0.62 : 0.38, row / 2), MUTED, false};
    nodes_shown[1] = (diagram_node){chosen, area_point(area, 0.5, 1.5 * row), PLANE_COLOR, true};
    for (int depth = 1, i = 2; depth <= ROWS_BELOW; depth++) {
        for (int across = 1 << depth, k = 0; k < across; k++, i++) {
            const diagram_node *above = &nodes_shown[i / 2];
            const node *at = above->node == NO_INDEX ? NULL : &tree->nodes.items[above->node];
            nodes_shown[i] =
                (diagram_node){at ? at->child[k % 2] : NO_INDEX,
                               area_point(area, (k + 0.5) / across, (depth + 1.5) * row),
                               2 * k < across ? FRONT_COLOR : BACK_COLOR,
                               at && above->leads_to_eye && eye_side(view, at) == (unsigned)k % 2};
        }
    }
}

// A node is round for a plane and square for a convex leaf, and is labelled with the number of
// fragments in its subtree.
static void show_node(const viewer *view, page *layout, const diagram_node *place)
{
    const clv_tree *tree = view->shown->level.tree;
    uint32_t count = node_subtree_fragments(tree, place->node);
    char label[16];
    g_snprintf(label, sizeof label, count < 10000 ? "%u" : "%uk",
               count < 10000 ? count : count / 1000);
    clv_vec3 half = {layout->line * (0.35 + 0.24 * (double)strlen(label)), 0.6 * layout->line, 0};
    clv_box area = {vec3_sub(place->centre, half), vec3_add(place->centre, half)};
    pen ink = {place->color, 1, .width = 2 * half.y / layout->sheet->scale};
    if (tree->nodes.items[place->node].kind == CLV_NODE_PLANE) {
        clv_vec3 straight = {greater(half.x - half.y, 0), 0, 0};
        canvas_line(layout->sheet, vec3_sub(place->centre, straight),
                    vec3_add(place->centre, straight), ink);
    } else {
        canvas_rectangle(layout->sheet, area, ink);
    }
    page_label(layout, place->centre, BLACK, "%s", label);
    page_add_control(layout, (control){area, choose, .argument = place->node});
}

static void show(viewer *view, page *layout)
{
    const clv_tree *tree = inspected_tree(view);
    if (!view->tools->diagram.is_on) {
        return;
    }
    if (!tree) {
        page_add_text(layout, AT_LEFT, "%s",
                      view->shown->level.tree
                          ? "the tree is empty: terrain and what moves stay out of it"
                          : "there is no tree");
        return;
    }
    double line = layout->line;
    clv_box area =
        page_add_panel(layout, AT_LEFT, WIDTH_LINES * line, (ROWS_BELOW + 2) * ROW_LINES * line);
    diagram_node nodes_shown[SHOWN_COUNT];
    lay_out_nodes(view, area, nodes_shown);
    for (size_t i = 1; i < SHOWN_COUNT; i++) {
        bool is_bold = i > 1 && nodes_shown[i].leads_to_eye;
        if (nodes_shown[i].node != NO_INDEX && nodes_shown[i / 2].node != NO_INDEX) {
            canvas_line(layout->sheet, nodes_shown[i / 2].centre, nodes_shown[i].centre,
                        is_bold ? (pen){WHITE, 1, .width = 3} : (pen){MUTED, 0.7, .width = 1.2});
        }
    }
    for (size_t i = 0; i < SHOWN_COUNT; i++) {
        if (nodes_shown[i].node != NO_INDEX) {
            show_node(view, layout, &nodes_shown[i]);
        }
    }
    page_label(layout, area_point(area, 0.14, 0.3), FRONT_COLOR, "← front");
    page_label(layout, area_point(area, 0.86, 0.3), BACK_COLOR, "back →");
    page_label(layout, area_point(area, 0.14, 0.1), MUTED, "↑ parent");
    page_label(layout, area_point(area, 0.86, 0.1), WHITE, "↓ eye's side");
    clv_view seen = inspected_view(view);
    g_autofree char *text = describe_node(tree, view->tools->diagram.node, &seen);
    page_add_text(layout, AT_LEFT, "each number: all the fragments of a subtree\n%s", text);
}

static void forget(inspector *tools)
{
    tools->diagram.node = 0;
}

const tool diagram_tool = {.prepare = prepare, .mark = mark, .show = show, .forget = forget};
