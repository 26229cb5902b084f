// The first surface on a segment: near side of each plane, then the plane, then the far side.
#include "query/hit.h"
#include "query/terrain_query.h"

// The part of the segment, as fractions, that lies in a node's region.
typedef struct span {
    uint32_t node;
    double from, to;
} span;

// A plane node whose near side is being walked. `far` starts where the segment reaches the plane.
typedef struct crossing {
    const node *at;
    span far;
    double leaves_at;
} crossing;

typedef struct tracer {
    const clv_tree *tree;
    clv_vec3 start, end;
    double tolerance;
    contact first;
    uint32_t polygon;
} tracer;

static bool compact_boxes_overlap(const compact_box *a, const compact_box *b)
{
    int overlaps = 1;
    for (int axis = 0; axis < 3; axis++) {
        overlaps &= (a->min[axis] <= b->max[axis]) & (b->min[axis] <= a->max[axis]);
    }
    return overlaps;
}

// Tests those that come near the part of the segment between two fractions.
static void test_fragments(tracer *ray, uint32_t first, uint32_t end, double from, double to)
{
    const clv_tree *tree = ray->tree;
    clv_vec3 ends[] = {vec3_lerp(ray->start, ray->end, from), vec3_lerp(ray->start, ray->end, to)};
    compact_box near =
        tree_compact_box(tree, box_grown(box_of_points(ends, 2), 2 * ray->tolerance));
    for (uint32_t i = first; i < end; i++) {
        if (!compact_boxes_overlap(&near, &tree->fragment_boxes.items[i])) {
            continue;
        }
        const fragment *part = &tree->fragments.items[i];
        contact met = ray->first;
        if (segment_meets_polygon(ray->start, ray->end, tree_fragment_winding(tree, part),
                                  tree->planes.items[part->polygon], ray->tolerance, &met) &&
            !scene_material_of(tree->scene, part->polygon)->passable) {
            ray->first = met;
            ray->polygon = part->polygon;
        }
    }
}

static void test_node(tracer *ray, const node *at, double from, double to)
{
    if (at->fragment_count > 0) {
        test_fragments(ray, at->first_fragment, at->first_fragment + at->fragment_count, from, to);
    }
}

// Goes down the near sides until there is none. Returns the new number of crossings waiting.
static size_t descend(tracer *ray, span here, crossing *waiting, size_t count)
{
    // Fragments reach a tolerance past their planes, and may be hit a little past their edges.
    const clv_tree *tree = ray->tree;
    double thickness = 2 * ray->tolerance;
    while (here.node != NO_INDEX) {
        const node *at = &tree->nodes.items[here.node];
        if (at->kind != NODE_PLANE) {
            test_node(ray, at, here.from, here.to);
            here.node = at->child[BACK];
            continue;
        }
        clv_plane plane = tree->planes.items[at->plane];
        double base = plane_distance(plane, ray->start),
               rise = plane_distance(plane, ray->end) - base;
        double from = base + rise * here.from, to = base + rise * here.to;
        if (lesser(from, to) > thickness || greater(from, to) < -thickness) {
            here.node = at->child[from < 0];
            continue;
        }
        if (count == WALK_STACK_SIZE) {
            test_fragments(ray, at->first_fragment, subtree_fragment_end(tree, at), here.from,
                           here.to);
            break;
        }
        double per_rise = rise != 0 ? 1 / rise : 0, middle = -base * per_rise;
        double half = rise != 0 ? thickness * fabs(per_rise) : HUGE_VAL;
        double leaves_at = lesser(here.to, middle + half);
        waiting[count++] = (crossing){
            at, {at->child[rise < 0], greater(here.from, middle - half), here.to}, leaves_at};
        here = (span){at->child[rise >= 0], here.from, leaves_at};
    }
    return count;
}

static tracer trace(const clv_tree *tree, clv_vec3 start, clv_vec3 end, bool any_will_do)
{
    tracer ray = {tree, start, end, tree->scene->tolerance, NO_CONTACT, NO_INDEX};
    crossing waiting[WALK_STACK_SIZE];
    size_t count = descend(&ray, (span){tree->nodes.count > 0 ? 0 : NO_INDEX, 0, 1}, waiting, 0);
    while (count > 0 && !(any_will_do && ray.polygon != NO_INDEX)) {
        crossing next = waiting[--count];
        if (next.far.from < ray.first.fraction) {
            test_node(&ray, next.at, next.far.from, next.leaves_at);
            next.far.to = lesser(next.far.to, ray.first.fraction);
            count = descend(&ray, next.far, waiting, count);
        }
    }
    return ray;
}

// Returns the triangle, if it is met before all else.
static uint32_t trace_terrain(tracer *ray)
{
    const terrain *ground = ray->tree->scene->ground;
    return ground ? terrain_trace(ground, ray->start, ray->end, ray->tolerance, &ray->first)
                  : NO_INDEX;
}

clv_hit clv_tree_trace(const clv_tree *tree, clv_vec3 start, clv_vec3 end)
{
    tracer ray = trace(tree, start, end, false);
    uint32_t triangle = trace_terrain(&ray);
    if (triangle != NO_INDEX) {
        return hit_from_contact(ray.first, start, end, terrain_source(tree->scene, triangle));
    }
    clv_hit found = hit_from_contact(ray.first, start, end, NO_INDEX);
    found.polygon =
        ray.polygon == NO_INDEX ? NO_INDEX : scene_source_at(tree->scene, ray.polygon, found.point);
    return found;
}

bool clv_tree_sees(const clv_tree *tree, clv_vec3 start, clv_vec3 end)
{
    tracer ray = trace(tree, start, end, true);
    return ray.first.fraction > 1 && trace_terrain(&ray) == NO_INDEX;
}
