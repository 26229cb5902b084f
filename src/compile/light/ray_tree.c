// Building the tree of boxes. A node's polygons are halved by the surface area heuristic, the
// largest group first, until there are eight groups.
#include "compile/light/rays.h"

enum {
    BINS = 8,
    // Below this depth groups are halved by count, which bounds the stack of a search.
    DEEPEST_BY_AREA = 20,
};

// An edge whose normal is this near to the last one's adds nothing.
#define SAME_EDGE_COSINE (1 - 1e-10)

ray_tree ray_tree_empty(const clv_allocator *heap)
{
    return (ray_tree){
        .blockers.heap = heap, .edges.heap = heap, .boxes.heap = heap, .nodes.heap = heap};
}

void ray_tree_free(ray_tree *tree)
{
    ARRAY_FREE(tree->blockers);
    ARRAY_FREE(tree->edges);
    ARRAY_FREE(tree->boxes);
    ARRAY_FREE(tree->nodes);
}

// Each edge's plane is moved out to the furthest corner, since a mended polygon is not quite
// convex.
bool ray_tree_add(ray_tree *tree, winding shape, blocker added)
{
    clv_plane plane = polygon_plane(shape);
    vec3_to_floats(plane.normal, added.plane);
    added.plane[3] = (float)plane.offset;
    added.first_edge = (uint32_t)tree->edges.count;
    clv_vec3 last = {0, 0, 0};
    for (size_t i = 0; i < shape.count; i++) {
        clv_vec3 out = vec3_normalize(vec3_cross(
            vec3_sub(shape.points[ring_next(i, shape.count)], shape.points[i]), plane.normal));
        if (vec3_is_zero(out) || vec3_dot(out, last) > SAME_EDGE_COSINE) {
            continue;
        }
        double reach = -HUGE_VAL;
        for (size_t k = 0; k < shape.count; k++) {
            reach = greater(reach, vec3_dot(out, shape.points[k]));
        }
        edge_plane edge = {{[3] = (float)reach + RAY_SLACK}};
        vec3_to_floats(last = out, edge.plane);
        if (!ARRAY_PUSH(tree->edges, edge)) {
            return false;
        }
    }
    added.edge_count = (uint32_t)tree->edges.count - added.first_edge;
    clv_box bounds = box_grown(box_of_points(shape.points, shape.count), 2 * RAY_SLACK);
    float_box box;
    vec3_to_floats(bounds.min, box.ends[0]);
    vec3_to_floats(bounds.max, box.ends[1]);
    return added.edge_count < 3 ||
           (ARRAY_PUSH(tree->blockers, added) && ARRAY_PUSH(tree->boxes, box));
}

typedef struct blocker_group {
    uint32_t first, count;
    float_box box;
} blocker_group;

static float half_area(const float_box *box)
{
    float x = box->ends[1][0] - box->ends[0][0], y = box->ends[1][1] - box->ends[0][1],
          z = box->ends[1][2] - box->ends[0][2];
    return x * y + y * z + z * x;
}

static blocker_group group_of(const ray_tree *tree, const uint32_t *order, uint32_t first,
                              uint32_t count)
{
    blocker_group made = {first, count, float_box_empty()};
    for (uint32_t i = first; i < first + count; i++) {
        float_box_join(&made.box, &tree->boxes.items[order[i]]);
    }
    return made;
}

static int bin_of(const float_box *box, const float_box *whole, int axis)
{
    float share = (box->ends[0][axis] + box->ends[1][axis] - 2 * whole->ends[0][axis]) /
                  (2 * (whole->ends[1][axis] - whole->ends[0][axis]));
    return share >= 1 ? BINS - 1 : (int)(share * BINS);
}

// The cost of the best cut along an axis, which is made before `*bin`.
static float best_cut(const ray_tree *tree, const uint32_t *order, blocker_group whole, int axis,
                      int *bin)
{
    blocker_group bins[BINS], after[BINS];
    for (int i = 0; i < BINS; i++) {
        bins[i] = (blocker_group){.box = float_box_empty()};
    }
    for (uint32_t i = whole.first; i < whole.first + whole.count; i++) {
        const float_box *box = &tree->boxes.items[order[i]];
        blocker_group *own = &bins[bin_of(box, &whole.box, axis)];
        own->count++;
        float_box_join(&own->box, box);
    }
    after[BINS - 1] = bins[BINS - 1];
    for (int i = BINS - 1; i-- > 0;) {
        after[i] = after[i + 1];
        after[i].count += bins[i].count;
        float_box_join(&after[i].box, &bins[i].box);
    }
    float least = HUGE_VALF;
    for (int i = 1; i < BINS; i++) {
        float cost = half_area(&bins->box) * (float)bins->count +
                     half_area(&after[i].box) * (float)after[i].count;
        if (bins->count > 0 && after[i].count > 0 && cost < least) {
            least = cost;
            *bin = i;
        }
        bins->count += bins[i].count;
        float_box_join(&bins->box, &bins[i].box);
    }
    return least;
}

// Returns how many are in the first half.
static uint32_t halve(const ray_tree *tree, uint32_t *order, blocker_group whole, bool by_area)
{
    int best_axis = 0, best_bin = 0;
    float least = HUGE_VALF;
    for (int axis = 0, bin = 0; by_area && whole.count > 2 && axis < 3; axis++) {
        float cost = best_cut(tree, order, whole, axis, &bin);
        if (cost < least) {
            least = cost;
            best_axis = axis;
            best_bin = bin;
        }
    }
    uint32_t count = 0, *own = order + whole.first;
    for (uint32_t i = 0; best_bin > 0 && i < whole.count; i++) {
        if (bin_of(&tree->boxes.items[own[i]], &whole.box, best_axis) < best_bin) {
            SWAP(uint32_t, own[i], own[count]);
            count++;
        }
    }
    return count > 0 ? count : whole.count / 2;
}

static size_t divide_group(const ray_tree *tree, uint32_t *order, blocker_group groups[RAY_LANES],
                           bool by_area)
{
    for (size_t count = 1;; count++) {
        blocker_group *largest = NULL;
        for (blocker_group *at = groups; at < groups + count; at++) {
            if (at->count > 1 &&
                (!largest || (by_area ? half_area(&at->box) > half_area(&largest->box)
                                      : at->count > largest->count))) {
                largest = at;
            }
        }
        if (!largest || count == RAY_LANES) {
            return count;
        }
        uint32_t half = halve(tree, order, *largest, by_area);
        groups[count] = group_of(tree, order, largest->first + half, largest->count - half);
        *largest = group_of(tree, order, largest->first, half);
    }
}

typedef struct pending_node {
    blocker_group whole;
    uint32_t depth;
} pending_node;

bool ray_tree_build(ray_tree *tree)
{
    const clv_allocator *heap = tree->nodes.heap;
    uint32_t count = (uint32_t)tree->blockers.count, *order = HEAP_NEW(heap, uint32_t, count);
    ARRAY(pending_node) queue = {.heap = heap};
    for (uint32_t i = 0; order && i < count; i++) {
        order[i] = i;
    }
    bool done = order && (count == 0 ||
                          ARRAY_PUSH(queue, (pending_node){group_of(tree, order, 0, count), 0}));
    for (size_t next = 0; done && next < queue.count; next++) {
        pending_node own = queue.items[next];
        blocker_group groups[RAY_LANES] = {own.whole};
        size_t used = divide_group(tree, order, groups,
                                   own.depth < DEEPEST_BY_AREA && own.whole.count > RAY_LANES);
        ray_node made;
        for (size_t i = 0; done && i < RAY_LANES; i++) {
            // A lane that is not used has a box that is inside out, and far away.
            for (int k = 0; k < 6; k++) {
                made.ends[k / 3][k % 3][i] = i < used ? groups[i].box.ends[k / 3][k % 3]
                                             : k < 3  ? 1e9F
                                                      : -1e9F;
            }
            made.children[i] =
                groups[i].count == 1 ? BLOCKER_BIT | order[groups[i].first] : (uint32_t)queue.count;
            done =
                groups[i].count <= 1 || ARRAY_PUSH(queue, (pending_node){groups[i], own.depth + 1});
        }
        done = done && ARRAY_PUSH(tree->nodes, made);
    }
    heap_free(heap, order);
    ARRAY_FREE(queue);
    return done;
}
