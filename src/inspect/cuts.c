// Replays the cuts that made a fragment: first those of its floor plan, then those of the tree.
#include "inspect/cuts.h"

#include "inspect/nodes.h"
#include "inspect/provenance.h"
#include "inspect/slice.h"

typedef struct cut_query {
    const clv_tree *tree;
    uint32_t home; // the fragment's node
    winding whole; // its polygon
    cut_array *cuts;
    const plan_layout *layout; // that the polygon was made from, or NULL
} cut_query;

static bool planes_equal(clv_plane a, clv_plane b)
{
    return vec3_equal(a.normal, b.normal) && a.offset == b.offset;
}

// Adds the cut along a subsector's edge. Several edges may lie in one partition line, which counts
// once.
static bool add_plan_cut(const cut_query *query, const plan_edge *edge)
{
    const clv_tree *tree = query->tree;
    const floor_plan *plan = query->layout->plan;
    clv_plane line = query->layout->nodes.items[edge->border / 2].plane;
    cut made = {.plane = plan->is_placed
                             ? plane_through(transform_point(&plan->place,
                                                             vec3_scale(line.normal, line.offset)),
                                             transform_normal(&plan->place, line.normal))
                             : line,
                .plan = plan,
                .node = NO_INDEX,
                .face = NO_INDEX};
    for (size_t i = 0; i < query->cuts->count; i++) {
        if (planes_equal(query->cuts->items[i].plane, made.plane)) {
            return true;
        }
    }
    double tolerance = tree->scene->tolerance;
    if (!polygon_section(query->whole, made.plane, tolerance, made.ends) &&
        !polygon_section(query->whole, plane_flipped(made.plane), tolerance, made.ends)) {
        return true;
    }
    FOR_EACH_ANCESTOR (tree, query->home, at) {
        const node *above = &tree->nodes.items[at];
        if (above->kind == CLV_NODE_PLANE &&
            planes_equal(tree->planes.items[above->plane], made.plane)) {
            made.node = at;
        }
    }
    made.linedef = linedef_in(plan, line, plan_own_point(plan, made.ends[0]));
    return ARRAY_PUSH(*query->cuts, made);
}

// A flat was cut along each edge of its subsector that is not on a linedef.
static bool find_flat_cuts(const cut_query *query, const subsector *leaf)
{
    const plan_layout *layout = query->layout;
    bool done = true;
    FOR_EACH_EDGE (layout, leaf->edge, at) {
        const plan_edge *edge = &layout->edges.items[at];
        done = done && (edge->side != NO_INDEX || add_plan_cut(query, edge));
    }
    return done;
}

// A wall was cut wherever an edge of another node meets its linedef between the linedef's ends.
static bool find_wall_cuts(const cut_query *query, uint32_t own_node)
{
    const plan_layout *layout = query->layout;
    const floor_plan *plan = layout->plan;
    uint32_t own_line = linedef_in(plan, layout->nodes.items[own_node].plane,
                                   plan_own_point(plan, polygon_centre(query->whole)));
    clv_box reach = box_empty();
    for (size_t i = 0; i < query->whole.count; i++) {
        reach = box_with_point(reach, plan_own_point(plan, query->whole.points[i]));
    }
    reach = box_grown(reach, plan->tolerance);
    bool done = true;
    for (uint32_t i = 0; done && own_line != NO_INDEX && i < layout->edges.count; i++) {
        const plan_edge *edge = &layout->edges.items[i];
        const linedef *line = &plan->lines.items[own_line];
        plan_point start = plan_edge_start(layout, i);
        if (edge->border / 2 != own_node && box_distance(reach, plan_at(start, reach.min.z)) == 0 &&
            fabs(plan_distance(line->plane, start)) <= plan->tolerance &&
            plan_length(plan_sub(start, line->ends[0])) > plan->tolerance &&
            plan_length(plan_sub(start, line->ends[1])) > plan->tolerance) {
            done = add_plan_cut(query, edge);
        }
    }
    return done;
}

// Repeats the tests and splits that the tree builder made on the path to the fragment's node, and
// so gets the same results to the bit.
static bool find_tree_cuts(const cut_query *query)
{
    const clv_tree *tree = query->tree;
    double tolerance = tree->scene->tolerance;
    point_array left = {0}, halves[2] = {{0}};
    bool done = ARRAY_APPEND(left, query->whole.points, query->whole.count);
    FOR_EACH_ANCESTOR (tree, query->home, at) {
        const node *above = &tree->nodes.items[at];
        if (!done || above->kind != CLV_NODE_PLANE) {
            continue;
        }
        cut made = {tree->planes.items[above->plane], .node = at, .face = node_face(tree, at),
                    .linedef = NO_INDEX};
        if (side_of_points(made.plane, left.items, left.count, tolerance) == SIDE_BOTH) {
            (void)polygon_section(winding_of(left), made.plane, 0, made.ends);
            done = ARRAY_PUSH(*query->cuts, made) &&
                   polygon_split(winding_of(left), made.plane, tolerance, &halves[FRONT],
                                 &halves[BACK]);
            SWAP(point_array, left, halves[node_side_towards(tree, at, query->home)]);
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
    cut_query query = {tree, node_of_fragment(tree, fragment_index),
                       tree_polygon_winding(tree, part->polygon), cuts,
                       scene_layout_of(tree->scene, part->polygon)};
    cuts->count = 0;
    uint32_t home = query.layout ? layout_home_of(query.layout, part->polygon) : NO_INDEX;
    bool done =
        home == NO_INDEX ||
        (home & LEAF_BIT ? find_flat_cuts(&query, &query.layout->leaves.items[home & ~LEAF_BIT])
                         : find_wall_cuts(&query, home));
    if (cuts->count > 0) {
        qsort(cuts->items, cuts->count, sizeof(cut), compare_cuts);
    }
    return done && (tree_fragment_is_whole(tree, part) || find_tree_cuts(&query));
}
