// Collision with the polygons in the tree: those of meshes and floor plans, and for traces also the
// visible faces of brushes.
//
// A trace follows the segment down the tree. At each plane it takes the near side, then the
// fragments in the plane, and then the far side, so the first contact that it finds is the answer.
// A sweep goes down the nodes' bounding boxes. Both find the fragments of crowded nodes through the
// tree's index of them.
#include "collide/shapes.h"
#include "level/tree_spans.h"

// A search stacks at most this many subtrees. When the stack is full it tests all of a subtree's
// fragments instead, so it allocates nothing however deep the tree is.
enum {
    WALK_STACK_SIZE = 96
};

// A fragment may reach one tolerance past its node's plane, and a segment hits it up to one
// tolerance past its edge.
#define REACH_TOLERANCES 2

typedef struct tracer {
    const clv_tree *tree;
    clv_vec3 start, end;
    double tolerance;
    contact first;
    uint32_t polygon;
} tracer;

static void test_fragment(tracer *ray, uint32_t index, contact met)
{
    const clv_tree *tree = ray->tree;
    const fragment *part = &tree->fragments.items[index];
    if (segment_meets_polygon(ray->start, ray->end, tree_fragment_winding(tree, part),
                              tree->planes.items[part->polygon], ray->tolerance, &met) &&
        !tree->scene->mesh.polygons.items[part->polygon].collision.passable) {
        ray->first = met;
        ray->polygon = part->polygon;
    }
}

// The index is in no order along the segment, so of two polygons that tie the earlier is chosen.
static void test_crowded(tracer *ray)
{
    const clv_tree *tree = ray->tree;
    moving_box way = {.start = ray->start, .end = ray->end};
    for (uint32_t cursor = 0, i;
         (i = box_index_next_along(&tree->crowded, &way, ray->tolerance, ray->first.fraction,
                                   &cursor)) != NO_INDEX;) {
        contact met = ray->first;
        if (ray->polygon != NO_INDEX && tree->fragments.items[i].polygon < ray->polygon) {
            met.fraction = nextafter(met.fraction, HUGE_VAL);
        }
        test_fragment(ray, i, met);
    }
}

// Tests the fragments from `first` up to `end` that are near the segment between two fractions.
static void test_fragments(tracer *ray, uint32_t first, uint32_t end, double from, double to)
{
    const clv_tree *tree = ray->tree;
    compact_box near =
        tree_span_box(tree, ray->start, ray->end, from, to, REACH_TOLERANCES * ray->tolerance);
    for (uint32_t i = first; i < end; i++) {
        if (compact_boxes_overlap(&near, &tree->fragment_boxes.items[i])) {
            test_fragment(ray, i, ray->first);
        }
    }
}

static void test_node(tracer *ray, const node *at, double from, double to)
{
    if (tree_unindexed_count(ray->tree, at) > 0) {
        test_fragments(ray, at->first_fragment, at->first_fragment + at->fragment_count, from, to);
    }
}

// Follows the near sides down to a leaf, and stacks each plane that the span crosses. Returns the
// stack's new height.
static size_t descend(tracer *ray, node_span here, plane_crossing *waiting, size_t count)
{
    const clv_tree *tree = ray->tree;
    double thickness = REACH_TOLERANCES * ray->tolerance;
    while (here.node != NO_INDEX) {
        const node *at = &tree->nodes.items[here.node];
        if (at->kind != CLV_NODE_PLANE) {
            test_node(ray, at, here.from, here.to);
            here.node = at->child[BACK];
            continue;
        }
        plane_crossing met;
        double to = here.to;
        if (!tree_pass_plane(tree, ray->start, ray->end, thickness, &here, &met)) {
            continue;
        }
        if (count == WALK_STACK_SIZE) {
            test_fragments(ray, at->first_fragment, subtree_fragment_end(tree, at), here.from, to);
            break;
        }
        waiting[count++] = met;
    }
    return count;
}

static void trace_polygons(const collider *with, probe *way)
{
    const clv_tree *tree = with->tree;
    tracer ray = {tree, way->box.start, way->box.end, with->tolerance, way->first, NO_INDEX};
    if (tree->crowded.nodes.count > 0) {
        test_crowded(&ray);
    }
    plane_crossing waiting[WALK_STACK_SIZE];
    size_t count =
        descend(&ray, (node_span){tree->nodes.count > 0 ? 0 : NO_INDEX, 0, 1}, waiting, 0);
    while (count > 0 && !(way->any_will_do && ray.polygon != NO_INDEX)) {
        plane_crossing next = waiting[--count];
        if (next.far.from < ray.first.fraction) {
            test_node(&ray, next.at, next.far.from, next.leaves_at);
            next.far.to = lesser(next.far.to, ray.first.fraction);
            count = descend(&ray, next.far, waiting, count);
        }
    }
    if (ray.polygon != NO_INDEX) {
        way->first = ray.first;
        way->polygon = scene_input_at(with->scene, ray.polygon,
                                      vec3_lerp(ray.start, ray.end, ray.first.fraction));
    }
}

static bool stops_sweeps(const collider *with, uint32_t index)
{
    return index < scene_loose_count(with->scene) &&
           !with->scene->mesh.polygons.items[index].collision.passable &&
           !(with->passes_polygon && with->passes_polygon[index]);
}

// The whole polygon is tested, because a box must not catch on an edge that a cut made.
static void sweep_fragment(const collider *with, probe *way, uint32_t index)
{
    const clv_tree *tree = with->tree;
    uint32_t whole = tree->fragments.items[index].polygon;
    if (stops_sweeps(with, whole)) {
        probe_sweep_face(with, way, tree_polygon_winding(tree, whole), tree->planes.items[whole],
                         whole);
    }
}

static void sweep_polygons(const collider *with, probe *way)
{
    const clv_tree *tree = with->tree;
    size_t loose_count = scene_loose_count(tree->scene);
    for (uint32_t cursor = 0, i; loose_count > 0 && (i = probe_next_near(with, way, &tree->crowded,
                                                                         &cursor)) != NO_INDEX;) {
        sweep_fragment(with, way, i);
    }
    uint32_t waiting[WALK_STACK_SIZE] = {0};
    for (size_t count = loose_count > 0 && tree->nodes.count > 0; count > 0;) {
        uint32_t index = waiting[--count];
        const node *at = &tree->nodes.items[index];
        if (!probe_comes_near(with, way, tree->boxes.items[index])) {
            continue;
        }
        bool is_full = count + 2 > WALK_STACK_SIZE;
        uint32_t end = is_full ? subtree_fragment_end(tree, at)
                               : at->first_fragment + tree_unindexed_count(tree, at);
        for (uint32_t i = at->first_fragment; i < end; i++) {
            sweep_fragment(with, way, i);
        }
        bool starts_in_front = at->kind == CLV_NODE_PLANE &&
                               plane_distance(tree->planes.items[at->plane], way->box.start) > 0;
        for (int near = 0; near < 2 && !is_full; near++) {
            waiting[count] = at->child[starts_in_front != near];
            count += waiting[count] != NO_INDEX;
        }
    }
}

static bool gather_polygons(const collider *with, obstacle_set *obstacles)
{
    bool done = true;
    for (uint32_t i = 0; done && i < with->scene->mesh.polygons.count; i++) {
        done = !stops_sweeps(with, i) ||
               obstacles_add_polygon(obstacles, tree_polygon_winding(with->tree, i));
    }
    return done;
}

const shape_kind polygon_shapes = {NULL, trace_polygons, sweep_polygons, gather_polygons};
