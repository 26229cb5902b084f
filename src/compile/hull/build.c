// Building a hull from obstacles that overlap as they please, or from the faces that CSG leaves.
//
// Each region of the tree has the parts of the obstacles' faces that lie in it, and is cut along
// the plane of one. Once an obstacle has no face left in a region, the region is all inside it or
// all outside, and its centre tells which. One that is inside is solid at once, whatever other
// faces it has, so buried faces cost little and no CSG is needed.
#include "base/input_limits.h"
#include "compile/hull/splitter.h"

// The faces of each obstacle follow one another. One that is popped keeps its memory.
typedef struct region {
    polyhedron shape;
    hull_faces faces;
    uint32_t link, cluster;
    bool is_solid;
} region;

typedef struct hull_builder {
    hull *made;
    const hull_rules *rules;
    const obstacle_set *obstacles; // or NULL
    double cut, sliver;
    ARRAY(region) stack;
    size_t height; // of the stack
    region halves[2];
    point_array parts[2];
    polyhedron spare;
    uint64_t random, steps;
} hull_builder;

static region region_empty(const clv_allocator *heap)
{
    return (region){polyhedron_empty(heap), .faces = {.all.heap = heap, .points.heap = heap}};
}

static void region_free(region *freed)
{
    polyhedron_free(&freed->shape);
    ARRAY_FREE(freed->faces.all);
    ARRAY_FREE(freed->faces.points);
}

// Call this when one obstacle's faces have been dealt out to the region, which had `before` faces.
static void test_swallowed(const hull_builder *build, region *part, size_t before, uint32_t index,
                           clv_vec3 centre)
{
    part->is_solid |= build->obstacles && part->faces.all.count == before &&
                      obstacle_holds(build->obstacles, &build->obstacles->all.items[index], centre);
}

static bool add_obstacle(hull_builder *build, region *whole, uint32_t index, polyhedron *shape)
{
    const obstacle_set *set = build->obstacles;
    const grown_solid *solid = &set->all.items[index];
    bool done = obstacle_shape(set, solid, shape, &build->spare);
    size_t before = whole->faces.all.count;
    for (size_t i = 0; done && i < shape->faces.count; i++) {
        uint32_t label = shape->faces.items[i].label;
        done = label >= solid->plane_count ||
               hull_faces_add(&whole->faces,
                              (hull_face){solid->first_plane + label, .obstacle = index},
                              polyhedron_winding(shape, i));
    }
    test_swallowed(build, whole, before, index, box_centre(set->space));
    return done;
}

// A face that lies in the plane is used up, unless it is only too small to tell.
static bool deal_face(hull_builder *build, const region *whole, const hull_face *face,
                      clv_plane plane)
{
    region *halves = build->halves;
    winding shape = points_in_range(&whole->faces.points, face->corners);
    double least = HUGE_VAL, most = -HUGE_VAL;
    for (size_t i = 0; i < shape.count; i++) {
        double distance = plane_distance(plane, shape.points[i]);
        least = lesser(least, distance);
        most = greater(most, distance);
    }
    plane_side side = side_of_range(least, most, build->cut);
    bool is_on = side_of_range(least, most, build->sliver) == SIDE_ON;
    if (side == SIDE_BOTH &&
        !polygon_split(shape, plane, build->cut, &build->parts[FRONT], &build->parts[BACK])) {
        return false;
    }
    bool done = true;
    for (int half = FRONT; done && half <= BACK; half++) {
        bool is_there =
            (side == SIDE_ON || side & (half == FRONT ? SIDE_FRONT : SIDE_BACK)) &&
            !halves[half].is_solid &&
            (!is_on || side_of_polyhedron(build->rules->planes[face->plane], &halves[half].shape,
                                          build->sliver) == SIDE_BOTH);
        done =
            !is_there || hull_faces_add(&halves[half].faces, *face,
                                        side == SIDE_BOTH ? winding_of(build->parts[half]) : shape);
    }
    return done;
}

static bool split_region(hull_builder *build, const region *whole, clv_plane plane)
{
    region *halves = build->halves;
    clv_vec3 centres[2];
    bool done = true;
    for (int half = FRONT; done && half <= BACK; half++) {
        halves[half].faces.all.count = halves[half].faces.points.count = 0;
        halves[half].is_solid = false;
        done = polyhedron_clip(&whole->shape, half == BACK ? plane : plane_flipped(plane), 0,
                               build->cut, &halves[half].shape);
        centres[half] = done && build->obstacles
                            ? polygon_centre(winding_of(halves[half].shape.points))
                            : plane.normal;
    }
    for (size_t i = 0; done && i < whole->faces.all.count;) {
        uint32_t index = whole->faces.all.items[i].obstacle;
        size_t before[] = {halves[FRONT].faces.all.count, halves[BACK].faces.all.count};
        for (; done && i < whole->faces.all.count && whole->faces.all.items[i].obstacle == index;
             i++) {
            done = deal_face(build, whole, &whole->faces.all.items[i], plane);
        }
        for (int half = FRONT; half <= BACK; half++) {
            test_swallowed(build, &halves[half], before[half], index, centres[half]);
        }
    }
    build->steps += whole->faces.all.count;
    return done;
}

// For a face whose plane only grazes the region.
static void drop_face(hull_builder *build, region *within, size_t index)
{
    hull_face *faces = within->faces.all.items;
    uint32_t own = faces[index].obstacle;
    memmove(faces + index, faces + index + 1, (--within->faces.all.count - index) * sizeof *faces);
    if (!(index > 0 && faces[index - 1].obstacle == own) &&
        !(index < within->faces.all.count && faces[index].obstacle == own)) {
        test_swallowed(build, within, within->faces.all.count, own,
                       polygon_centre(winding_of(within->shape.points)));
    }
}

static bool add_leaf(const hull_builder *build, const region *within)
{
    winding corners = winding_of(within->shape.points);
    uint32_t number = within->is_solid ? HULL_SOLID : 0;
    if (build->rules->number_leaf) {
        hull_leaf found = {polygon_centre(corners), box_of_points(corners.points, corners.count),
                           within->cluster};
        number = build->rules->number_leaf(build->rules->context, &found);
    }
    partition_link(&build->made->nodes, &build->made->root, within->link, LEAF_BIT | number);
    return number != NO_INDEX;
}

// Makes the region on top of the stack a leaf, or a node with its halves in its place.
static bool divide_top(hull_builder *build)
{
    hull *made = build->made;
    if (build->stack.count == build->height &&
        !ARRAY_PUSH(build->stack, region_empty(build->stack.heap))) {
        return false;
    }
    region *top = &build->stack.items[build->height - 1];
    size_t chosen =
        top->is_solid ? NO_INDEX : hull_choose_face(&top->faces, build->rules, &build->random);
    bool is_in_cluster = chosen == NO_INDEX || top->faces.all.items[chosen].is_detail;
    if (is_in_cluster && top->cluster == NO_INDEX) {
        top->cluster = (uint32_t)made->cluster_links.count;
        if (!ARRAY_PUSH(made->cluster_links, top->link)) {
            return false;
        }
    }
    if (chosen == NO_INDEX) {
        build->height--;
        return add_leaf(build, top);
    }
    clv_plane plane = build->rules->planes[top->faces.all.items[chosen].plane];
    if (side_of_polyhedron(plane, &top->shape, build->sliver) != SIDE_BOTH) {
        drop_face(build, top, chosen);
        return true;
    }
    if (!split_region(build, top, plane)) {
        return false;
    }
    uint32_t index = (uint32_t)made->nodes.count;
    const polyhedron *behind = &build->halves[BACK].shape;
    winding section = polyhedron_winding(behind, behind->faces.count - 1);
    section.count = is_in_cluster ? 0 : section.count;
    build->halves[FRONT].cluster = build->halves[BACK].cluster = top->cluster;
    if (!ARRAY_PUSH(made->nodes, (partition_node){.plane = plane}) ||
        !ARRAY_PUSH(made->sections,
                    (point_range){(uint32_t)made->points.count, (uint32_t)section.count}) ||
        !ARRAY_APPEND(made->points, section.points, section.count)) {
        return false;
    }
    partition_link(&made->nodes, &made->root, top->link, index);
    for (uint32_t half = FRONT; half <= BACK; half++) {
        build->halves[half].link = 2 * index + half;
        SWAP(region, top[half], build->halves[half]);
    }
    build->height++;
    return true;
}

// Replaces each node that has two like leaves by one. A node comes before its children.
static void prune(hull *made)
{
    partition_node *nodes = made->nodes.items;
    for (size_t i = made->nodes.count; i-- > 0;) {
        for (int half = FRONT; half <= BACK; half++) {
            uint32_t *child = &nodes[i].child[half];
            if (!(*child & LEAF_BIT) && nodes[*child].child[FRONT] == nodes[*child].child[BACK]) {
                made->sections.items[*child].count = 0;
                *child = nodes[*child].child[FRONT];
            }
        }
    }
}

static void number_open_leaves(hull *made)
{
    partition_node *nodes = made->nodes.items;
    made->open_count = made->root == LEAF_BIT;
    for (size_t i = 0; i < 2 * made->nodes.count; i++) {
        uint32_t *child = &nodes[i / 2].child[i % 2];
        *child |=
            made->sections.items[i / 2].count > 0 && *child == LEAF_BIT ? made->open_count++ : 0;
    }
}

static bool divide(hull *made, hull_faces *faces, const obstacle_set *obstacles,
                   const hull_rules *rules, clv_error *error)
{
    const clv_allocator *heap = faces->all.heap;
    *made = (hull){rules->space,          rules->tolerance,    .nodes.heap = heap,
                   .sections.heap = heap, .points.heap = heap, .cluster_links.heap = heap};
    hull_builder build = {made,
                          rules,
                          obstacles,
                          HULL_CUT_TOLERANCES * rules->tolerance,
                          HULL_SLIVER_TOLERANCES * rules->tolerance,
                          {.heap = heap},
                          1,
                          {region_empty(heap), region_empty(heap)},
                          {{.heap = heap}, {.heap = heap}},
                          .spare = polyhedron_empty(heap)};
    bool done = ARRAY_PUSH(build.stack, region_empty(heap)) &&
                polyhedron_from_box(&build.stack.items->shape, rules->space, 0);
    if (done) {
        SWAP(hull_faces, build.stack.items->faces, *faces);
        build.stack.items->link = build.stack.items->cluster = NO_INDEX;
    }
    ARRAY_FREE(faces->all);
    ARRAY_FREE(faces->points);
    for (uint32_t i = 0; done && obstacles && i < obstacles->all.count; i++) {
        done = add_obstacle(&build, build.stack.items, i, &build.halves[FRONT].shape);
    }
    while (done && build.height > 0 && build.steps <= LIMIT_HULL_STEPS) {
        done = divide_top(&build);
    }
    for (size_t i = 0; i < build.stack.count; i++) {
        region_free(&build.stack.items[i]);
    }
    for (int half = FRONT; half <= BACK; half++) {
        region_free(&build.halves[half]);
        ARRAY_FREE(build.parts[half]);
    }
    ARRAY_FREE(build.stack);
    polyhedron_free(&build.spare);
    if (!done || build.height > 0) {
        return done ? FAIL(error, CLV_ERROR_LIMIT,
                           "the geometry is too fine for its hull to be built in %u steps",
                           LIMIT_HULL_STEPS)
                    : FAIL_MEMORY(error);
    }
    prune(made);
    return true;
}

bool hull_build(hull *made, const obstacle_set *obstacles, clv_error *error)
{
    hull_faces none = region_empty(obstacles->all.heap).faces;
    hull_rules rules = {obstacles->space, obstacles->tolerance, .planes = obstacles->planes.items};
    bool done = divide(made, &none, obstacles, &rules, error);
    if (done) {
        number_open_leaves(made);
    }
    return done;
}

bool hull_divide(hull *made, hull_faces *faces, const hull_rules *rules, clv_error *error)
{
    return divide(made, faces, NULL, rules, error);
}

void hull_free(hull *made)
{
    ARRAY_FREE(made->nodes);
    ARRAY_FREE(made->sections);
    ARRAY_FREE(made->points);
    ARRAY_FREE(made->cluster_links);
}
