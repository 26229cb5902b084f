// Locating and tracing in a hull, and finding the faces between its leaves.
#include "compile/hull/hull.h"

// A segment this near to a plane lies in it.
#define SLACK_TOLERANCES 1e-4

// A trace that has more far sides than this waiting counts as blocked.
enum {
    MOST_WAITING = 128
};

uint32_t hull_leaf_at(const hull *space, clv_vec3 point)
{
    return boxes_overlap(space->space, (clv_box){point, point})
               ? partition_leaf_at(&space->nodes, space->root, point)
               : HULL_SOLID;
}

// The part of the segment that lies in a subtree, which it entered through the plane of `entry`.
typedef struct hull_span {
    uint32_t at, entry;
    double from, to;
} hull_span;

contact hull_trace(const hull *space, clv_vec3 start, clv_vec3 end)
{
    const partition_node *nodes = space->nodes.items;
    clv_vec3 run = vec3_sub(end, start);
    // Every plane faces out of an obstacle, so a segment that lies in one is in the open.
    double slack = SLACK_TOLERANCES * space->tolerance;
    hull_span waiting[MOST_WAITING], here = {space->root, NO_INDEX, 0, 1};
    for (size_t count = 0;;) {
        while (!(here.at & LEAF_BIT) && count < MOST_WAITING) {
            const partition_node *split = &nodes[here.at];
            double base = plane_distance(split->plane, start) + slack,
                   rise = vec3_dot(split->plane.normal, run);
            bool starts_behind = base + rise * here.from <= 0,
                 ends_behind = base + rise * here.to <= 0;
            if (starts_behind != ends_behind) {
                double middle = clamp(-base / rise, here.from, here.to);
                waiting[count++] = (hull_span){split->child[ends_behind], here.at, middle, here.to};
                here.to = middle;
            }
            here.at = split->child[starts_behind];
        }
        if (here.at == (LEAF_BIT | HULL_SOLID) || !(here.at & LEAF_BIT)) {
            clv_vec3 normal =
                here.entry == NO_INDEX ? (clv_vec3){0, 0, 0} : nodes[here.entry].plane.normal;
            return (contact){here.from,
                             vec3_dot(normal, run) > 0 ? vec3_scale(normal, -1) : normal};
        }
        if (count == 0) {
            return NO_CONTACT;
        }
        here = waiting[--count];
    }
}

// A part of a node's section on its way down both of the node's subtrees, the front one first. One
// that is popped keeps its memory.
typedef struct falling_face {
    point_array points;
    uint32_t at[2];
} falling_face;

typedef struct face_search {
    const hull *space;
    ARRAY(falling_face) stack;
    point_array spare;
} face_search;

static bool visit_section(face_search *search, size_t index, hull_face_visitor visit, void *context)
{
    const hull *space = search->space;
    const partition_node *own = &space->nodes.items[index];
    point_range section = space->sections.items[index];
    double cut = HULL_CUT_TOLERANCES * space->tolerance;
    falling_face *top = search->stack.items;
    memcpy(top->at, own->child, sizeof top->at);
    top->points.count = 0;
    bool done =
        ARRAY_APPEND(top->points, space->points.items + section.first, (size_t)section.count);
    for (size_t height = 1; done && height > 0;) {
        if (search->stack.count == height &&
            !ARRAY_PUSH(search->stack, (falling_face){.points.heap = search->spare.heap})) {
            return false;
        }
        top = &search->stack.items[height - 1];
        int half = top->at[FRONT] & LEAF_BIT ? BACK : FRONT;
        if (top->at[half] & LEAF_BIT) {
            const uint32_t leaves[] = {top->at[FRONT] & ~LEAF_BIT, top->at[BACK] & ~LEAF_BIT};
            done = leaves[FRONT] == leaves[BACK] ||
                   visit(context, winding_of(top->points), own->plane, leaves);
            height--;
            continue;
        }
        const partition_node *split = &space->nodes.items[top->at[half]];
        plane_side side = side_of_points(split->plane, top->points.items, top->points.count, cut);
        if (side == SIDE_BOTH) {
            done = polygon_split(winding_of(top->points), split->plane, cut, &top[1].points,
                                 &search->spare);
            SWAP(point_array, top->points, search->spare);
            memcpy(top[1].at, top->at, sizeof top->at);
            top[1].at[half] = split->child[FRONT];
            height++;
        }
        // A part that lies in the plane goes to the side on which this half of the node is.
        bool is_in_front =
            side == SIDE_ON
                ? (vec3_dot(split->plane.normal, own->plane.normal) > 0) == (half == FRONT)
                : side == SIDE_FRONT;
        top->at[half] = split->child[is_in_front ? FRONT : BACK];
    }
    return done;
}

bool hull_visit_faces(const hull *space, hull_face_visitor visit, void *context)
{
    const clv_allocator *heap = space->nodes.heap;
    face_search search = {space, {.heap = heap}, {.heap = heap}};
    bool done = ARRAY_PUSH(search.stack, (falling_face){.points.heap = heap});
    for (size_t i = 0; done && i < space->nodes.count; i++) {
        done = space->sections.items[i].count == 0 || visit_section(&search, i, visit, context);
    }
    for (size_t i = 0; i < search.stack.count; i++) {
        ARRAY_FREE(search.stack.items[i].points);
    }
    ARRAY_FREE(search.stack);
    ARRAY_FREE(search.spare);
    return done;
}
