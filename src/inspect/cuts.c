#include "inspect/cuts.h"

#include "inspect/nodes.h"
#include "inspect/slice.h"
#include "inspect/source.h"

typedef struct inquiry {
    const clv_tree *tree;
    uint32_t home; // the fragment's node
    winding whole; // its polygon
    cut_array *cuts;
} inquiry;

static bool planes_equal(clv_plane a, clv_plane b)
{
    return vec3_equal(a.normal, b.normal) && a.offset == b.offset;
}

// One cut for each line, though its edge may come in several parts.
static bool add_plan_cut(const inquiry *asked, const plan_edge *edge)
{
    const clv_tree *tree = asked->tree;
    cut made = {.plane = tree->scene->plan->layout.nodes.items[edge->border / 2].line,
                .node = NO_INDEX,
                .face = NO_INDEX};
    for (size_t i = 0; i < asked->cuts->count; i++) {
        if (planes_equal(asked->cuts->items[i].plane, made.plane)) {
            return true;
        }
    }
    double tolerance = tree->scene->tolerance;
    if (!polygon_section(asked->whole, made.plane, tolerance, made.ends) &&
        !polygon_section(asked->whole, plane_flipped(made.plane), tolerance, made.ends)) {
        return true;
    }
    FOR_EACH_ANCESTOR (tree, asked->home, at) {
        const node *above = &tree->nodes.items[at];
        if (above->kind == NODE_PLANE &&
            planes_equal(tree->planes.items[above->plane], made.plane)) {
            made.node = at;
        }
    }
    made.plan_line = plan_line_in(tree->scene, made.plane, made.ends[0]);
    return ARRAY_PUSH(*asked->cuts, made);
}

// A flat was cut wherever its leaf's edge is no part of a line.
static bool find_flat_cuts(const inquiry *asked, const plan_leaf *leaf)
{
    const plan_layout *layout = &asked->tree->scene->plan->layout;
    bool done = true;
    FOR_EACH_EDGE (layout, leaf->edge, at) {
        const plan_edge *edge = &layout->edges.items[at];
        done = done && (edge->side != NO_INDEX || add_plan_cut(asked, edge));
    }
    return done;
}

// A wall was cut where an edge of another node meets its line between the line's ends.
static bool find_wall_cuts(const inquiry *asked, uint32_t own_node)
{
    const clv_scene *scene = asked->tree->scene;
    const plan_layout *layout = &scene->plan->layout;
    uint32_t own_line =
        plan_line_in(scene, layout->nodes.items[own_node].line, polygon_centre(asked->whole));
    clv_box reach =
        box_grown(box_of_points(asked->whole.points, asked->whole.count), scene->tolerance);
    bool done = true;
    for (uint32_t i = 0; done && own_line != NO_INDEX && i < layout->edges.count; i++) {
        const plan_edge *edge = &layout->edges.items[i];
        const plan_line *line = &scene->plan->lines.items[own_line];
        plan_point start = plan_edge_start(layout, i);
        if (edge->border / 2 != own_node && box_distance(reach, plan_at(start, reach.min.z)) == 0 &&
            fabs(plan_distance(line->plane, start)) <= scene->tolerance &&
            plan_length(plan_sub(start, line->ends[0])) > scene->tolerance &&
            plan_length(plan_sub(start, line->ends[1])) > scene->tolerance) {
            done = add_plan_cut(asked, edge);
        }
    }
    return done;
}

// The same tests and cuts as partition_pieces made, and so the same results to the bit.
static bool find_tree_cuts(const inquiry *asked)
{
    const clv_tree *tree = asked->tree;
    double tolerance = tree->scene->tolerance;
    point_array left = {0}, halves[2] = {{0}};
    bool done = ARRAY_APPEND(left, asked->whole.points, asked->whole.count);
    FOR_EACH_ANCESTOR (tree, asked->home, at) {
        const node *above = &tree->nodes.items[at];
        if (!done || above->kind != NODE_PLANE) {
            continue;
        }
        cut made = {tree->planes.items[above->plane], .node = at, .face = node_face(tree, at),
                    .plan_line = NO_INDEX};
        if (side_of_points(made.plane, left.items, left.count, tolerance) == SIDE_BOTH) {
            (void)polygon_section(winding_of(left), made.plane, 0, made.ends);
            done = ARRAY_PUSH(*asked->cuts, made) &&
                   polygon_split(winding_of(left), made.plane, tolerance, &halves[FRONT],
                                 &halves[BACK]);
            SWAP(point_array, left, halves[node_side_towards(tree, at, asked->home)]);
        }
    }
    ARRAY_FREE(left);
    ARRAY_FREE(halves[FRONT]);
    ARRAY_FREE(halves[BACK]);
    return done;
}

static int compare_cuts(const void *a, const void *b)
{
    const cut *first = a, *second = b;
    return (first->node > second->node) - (first->node < second->node);
}

bool fragment_cuts(const clv_tree *tree, uint32_t fragment_index, cut_array *cuts)
{
    const fragment *part = &tree->fragments.items[fragment_index];
    inquiry asked = {tree, node_of_fragment(tree, fragment_index),
                     tree_polygon_winding(tree, part->polygon), cuts};
    cuts->count = 0;
    uint32_t home = plan_home_of(tree->scene, part->polygon);
    bool done = home == NO_INDEX ||
                (home & PLAN_LEAF_BIT
                     ? find_flat_cuts(
                           &asked, &tree->scene->plan->layout.leaves.items[home & ~PLAN_LEAF_BIT])
                     : find_wall_cuts(&asked, home));
    if (cuts->count > 0) {
        qsort(cuts->items, cuts->count, sizeof(cut), compare_cuts);
    }
    return done && (tree_fragment_is_whole(tree, part) || find_tree_cuts(&asked));
}
