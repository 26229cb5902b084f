// The first thing that a moving box meets.
//
// Loose polygons are found through the tree's boxes. Brushes are taken whole, since clip brushes
// and the faces that carving removed stop a box too.
#include "query/sweep.h"

#include "bsp/brushes/csg.h"
#include "bsp/cells/cells.h"
#include "query/hit.h"
#include "query/terrain_query.h"

typedef struct sweeper {
    const clv_tree *tree;
    const clv_cells *cells;
    moving_box box;
    sweep_rules rules;
    contact first;
    uint32_t source;
} sweeper;

// Whether the box comes near these bounds before its first contact so far.
static bool comes_near(const sweeper *sweep, clv_box bounds)
{
    return box_comes_near(&sweep->box, bounds, sweep->rules.tolerance, sweep->first.fraction);
}

static bool passes(const bool *flags, uint32_t index)
{
    return flags && flags[index];
}

static void test_face(sweeper *sweep, winding face, clv_plane plane, size_t source)
{
    if (comes_near(sweep, box_of_points(face.points, face.count)) &&
        box_meets_polygon(&sweep->box, face, plane, sweep->rules.tolerance, &sweep->first)) {
        sweep->source = (uint32_t)source;
    }
}

static void sweep_polygons(sweeper *sweep)
{
    const clv_tree *tree = sweep->tree;
    size_t loose_count = scene_loose_count(tree->scene);
    uint32_t waiting[WALK_STACK_SIZE] = {0};
    for (size_t count = loose_count > 0 && tree->nodes.count > 0; count > 0;) {
        uint32_t index = waiting[--count];
        const node *at = &tree->nodes.items[index];
        if (!comes_near(sweep, tree->boxes.items[index])) {
            continue;
        }
        bool is_full = count + 2 > WALK_STACK_SIZE;
        uint32_t end =
            is_full ? subtree_fragment_end(tree, at) : at->first_fragment + at->fragment_count;
        for (uint32_t i = at->first_fragment; i < end; i++) {
            // Whole, because the edges that cuts made are no edges of the level.
            uint32_t whole = tree->fragments.items[i].polygon;
            if (whole < loose_count && !scene_material_of(tree->scene, whole)->passable &&
                !passes(sweep->rules.passes_polygon, whole)) {
                test_face(sweep, tree_polygon_winding(tree, whole), tree->planes.items[whole],
                          whole);
            }
        }
        bool starts_in_front = at->kind == NODE_PLANE &&
                               plane_distance(tree->planes.items[at->plane], sweep->box.start) > 0;
        for (int near = 0; near < 2 && !is_full; near++) {
            waiting[count] = at->child[starts_in_front != near];
            count += waiting[count] != NO_INDEX;
        }
    }
}

static void sweep_brushes(sweeper *sweep)
{
    const clv_scene *scene = sweep->tree->scene;
    const brush_set *set = &scene->brushwork;
    if (!sweep->cells) {
        return;
    }
    const box_index *index = &sweep->cells->brushes;
    for (uint32_t i = 0; i < index->nodes.count;) {
        const box_node *at = &index->nodes.items[i];
        bool is_near = comes_near(sweep, at->box);
        i = is_near ? i + 1 : at->end;
        const brush *solid = is_near && at->item != NO_INDEX ? &set->brushes.items[at->item] : NULL;
        if (!solid || !brush_stops_sweeps(solid) || passes(sweep->rules.passes_brush, at->item)) {
            continue;
        }
        if (brush_contains(set, solid, sweep->box.start,
                           -SURFACE_TOLERANCES * sweep->rules.tolerance)) {
            sweep->first = (contact){.fraction = -1};
        }
        for (uint32_t k = solid->first_side; k < solid->first_side + solid->side_count; k++) {
            // At an edge several sides are met at once. One that faces away is never the answer.
            const brush_side *side = &set->sides.items[k];
            clv_box start = {vec3_sub(sweep->box.start, sweep->box.half_size),
                             vec3_add(sweep->box.start, sweep->box.half_size)};
            if (side_of_box(side->plane, start, SURFACE_TOLERANCES * sweep->rules.tolerance) !=
                SIDE_BACK) {
                test_face(sweep, brush_side_winding(set, side), side->plane,
                          scene_loose_count(scene) + k);
            }
        }
    }
}

static void sweep_all(sweeper *sweep)
{
    const clv_scene *scene = sweep->tree->scene;
    // Of two that are met at once the first stands, and a compiled level counts only its polygons.
    bool is_compiled = scene->brushwork.is_compiled;
    (is_compiled ? sweep_polygons : sweep_brushes)(sweep);
    (is_compiled ? sweep_brushes : sweep_polygons)(sweep);
    if (scene->ground) {
        uint32_t triangle =
            terrain_sweep(scene->ground, &sweep->box, sweep->rules.tolerance, &sweep->first);
        sweep->source = triangle == NO_INDEX ? sweep->source : terrain_source(scene, triangle);
    }
}

contact tree_first_contact(const clv_tree *tree, const clv_cells *cells, const moving_box *box,
                           const sweep_rules *rules)
{
    sweeper sweep = {tree, cells, *box, *rules, NO_CONTACT, NO_INDEX};
    sweep_all(&sweep);
    return sweep.first;
}

clv_hit clv_tree_sweep(const clv_tree *tree, const clv_cells *cells, clv_vec3 half_size,
                       clv_vec3 start, clv_vec3 end)
{
    // A box may slide along a surface that it touches. Its centre may not, since that is in the
    // solid.
    double tolerance = tree->scene->tolerance, least = LEAST_BOX_TOLERANCES * tolerance;
    moving_box box = {vec3_max(vec3_abs(half_size), (clv_vec3){least, least, least}), start, end};
    sweeper sweep = {tree, cells, box, {.tolerance = tolerance}, NO_CONTACT, NO_INDEX};
    // No surface parts the void round a floor plan from the ground under it.
    clv_contents contents = clv_cells_locate(cells, start).contents;
    if (contents == CLV_CONTENTS_SOLID || (contents == CLV_CONTENTS_OUTSIDE && tree->scene->plan)) {
        sweep.first = (contact){.fraction = -1};
    }
    sweep_all(&sweep);
    return hit_from_contact(sweep.first, start, end, sweep.source);
}
