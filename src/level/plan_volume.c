// Locating points in a floor plan's columns, and visiting the faces of its hull.
#include "level/plan_volume.h"

#include "level/plan_storeys.h"

// How far the columns run on above and below the plan's bounds, as a share of its height. The
// lowest floor needs some solid under it, but a thick slab would swallow what stands nearby.
#define SLAB_OF_HEIGHT 0.125

// Subtrees that a search keeps waiting. With any more, it tries every leaf.
enum {
    STACK_SIZE = 96
};

typedef struct hull_search {
    const plan_layout *layout;
    clv_box within; // in the plan's coordinates, as the next is
    double ends[2]; // the heights of the columns' bottom and top
    hull_visitor visit;
    void *context;
} hull_search;

static double column_end(const floor_plan *plan, int which)
{
    double slab = SLAB_OF_HEIGHT * (plan->bounds.max.z - plan->bounds.min.z);
    return which == FLOOR ? plan->bounds.min.z - slab : plan->bounds.max.z + slab;
}

clv_box plan_hull_bounds(const floor_plan *plan)
{
    clv_box own = plan->bounds;
    own.min.z = column_end(plan, FLOOR);
    own.max.z = column_end(plan, CEILING);
    return box_moved(own, plan->place);
}

clv_location plan_locate(const clv_scene *scene, const plan_layout *layout, clv_vec3 point)
{
    const floor_plan *plan = layout->plan;
    clv_vec3 own = plan_own_point(plan, point);
    const subsector *leaf = layout_subsector_at(layout, own);
    bool is_past_end = !source_is_one_plan(scene->source) &&
                       (own.z < column_end(plan, FLOOR) || own.z > column_end(plan, CEILING));
    if (leaf->shown == NO_INDEX || is_past_end) {
        return (clv_location){NO_INDEX, CLV_CONTENTS_OUTSIDE, NO_INDEX};
    }
    const plan_flat *flats = plan->sectors.items[leaf->shown].flats;
    plan_point under = {own.x, own.y};
    bool is_open = leaf->is_open && own.z > plan_height(&flats[FLOOR], under) &&
                   own.z < plan_height(&flats[CEILING], under);
    storey space = storey_at(plan, leaf->shown, own);
    return (clv_location){NO_INDEX, is_open ? storey_contents(&space) : CLV_CONTENTS_SOLID,
                          leaf->sector};
}

// A sliver has no plane to rely on, and its neighbours cover it to within the tolerance.
static bool visit_face(const hull_search *search, clv_vec3 *points, size_t count)
{
    const floor_plan *plan = search->layout->plan;
    if (polygon_width((winding){points, count}) < plan->tolerance) {
        return true;
    }
    for (size_t i = 0; i < count; i++) {
        points[i] = plan_placed_point(plan, points[i]);
    }
    if (transform_mirrors(&plan->place)) {
        SWAP(clv_vec3, points[1], points[count - 1]);
    }
    return search->visit(search->context, (winding){points, count});
}

// A wall wherever the void is next to it, and a fan of triangles across each end.
static bool visit_column(const hull_search *search, const subsector *leaf)
{
    const plan_layout *layout = search->layout;
    double bottom = search->ends[FLOOR], top = search->ends[CEILING];
    if (leaf->shown == NO_INDEX) {
        return true;
    }
    plan_point hub = plan_edge_start(layout, leaf->edge);
    FOR_EACH_EDGE (layout, leaf->edge, edge) {
        plan_point a = plan_edge_start(layout, edge), b = plan_edge_start(layout, edge ^ 1);
        clv_vec3 wall[] = {plan_at(a, bottom), plan_at(b, bottom), plan_at(b, top),
                           plan_at(a, top)};
        clv_vec3 below[] = {plan_at(hub, bottom), plan_at(b, bottom), plan_at(a, bottom)};
        clv_vec3 above[] = {plan_at(hub, top), plan_at(a, top), plan_at(b, top)};
        if ((!layout_flats_of(layout, edge ^ 1) && !visit_face(search, wall, COUNT_OF(wall))) ||
            (search->within.min.z < bottom && !visit_face(search, below, COUNT_OF(below))) ||
            (search->within.max.z > top && !visit_face(search, above, COUNT_OF(above)))) {
            return false;
        }
    }
    return true;
}

static bool visit_every_column(const hull_search *search)
{
    bool goes_on = true;
    for (size_t i = 0; goes_on && i < search->layout->leaves.count; i++) {
        goes_on = visit_column(search, &search->layout->leaves.items[i]);
    }
    return goes_on;
}

bool plan_visit_hull(const clv_scene *scene, const plan_layout *layout, clv_box within,
                     hull_visitor visit, void *context)
{
    hull_search search = {layout,
                          box_moved(within, transform_inverse(&layout->plan->place)),
                          {column_end(layout->plan, FLOOR), column_end(layout->plan, CEILING)},
                          visit,
                          context};
    if (source_is_one_plan(scene->source)) {
        search.ends[FLOOR] = search.within.min.z;
        search.ends[CEILING] = search.within.max.z;
    }
    uint32_t waiting[STACK_SIZE] = {layout->root};
    for (size_t count = 1; count > 0;) {
        uint32_t at = waiting[--count];
        if (at & LEAF_BIT) {
            if (!visit_column(&search, &layout->leaves.items[at & ~LEAF_BIT])) {
                return false;
            }
            continue;
        }
        if (count + 2 > STACK_SIZE) {
            return visit_every_column(&search);
        }
        const partition_node *split = &layout->nodes.items[at];
        plane_side side = side_of_box(split->plane, search.within, 0);
        waiting[count] = split->child[FRONT];
        count += side != SIDE_BACK;
        waiting[count] = split->child[BACK];
        count += side != SIDE_FRONT;
    }
    return true;
}
