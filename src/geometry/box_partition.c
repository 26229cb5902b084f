// Building a k-d tree over whole boxes, and walking it from back to front.
//
// Unlike the other builders of partition trees, it never splits what it sorts: each box stands for
// something that is drawn as a whole, so planes go only in the gaps between boxes.
#include "geometry/box_partition.h"

#include "base/sort.h"

enum {
    // Rows and grids are halved each time, so only a spiral of boxes comes near this depth. Below
    // it every set is halved, gap or no gap, which takes at most 32 more levels.
    MOST_GAP_DEPTH = 256,
    STACK_SIZE = MOST_GAP_DEPTH + 34,
};

typedef struct extent {
    clv_box box;
    double key; // that the boxes are being sorted by
    uint32_t index;
} extent;

// A run of the extents that is still to be parted.
typedef struct extent_run {
    size_t first, count;
    uint32_t link, depth;
} extent_run;

static int by_key(const void *a, const void *b)
{
    const extent *first = a, *second = b;
    int order = COMPARE(first->key, second->key);
    return order != 0 ? order : COMPARE(first->index, second->index);
}

static void sort_by_start(extent *items, size_t count, int axis)
{
    for (size_t i = 0; i < count; i++) {
        items[i].key = vec3_along(items[i].box.min, axis);
    }
    SORT(extent, items, count, by_key);
}

static size_t smaller_side(size_t behind, size_t count)
{
    return behind < count - behind ? behind : count - behind;
}

// Finds the gap that parts the boxes most evenly, and puts those behind it first. Returns how many
// those are, or 0 if there is no gap.
static size_t split_at_gap(extent *items, size_t count, clv_plane *plane)
{
    size_t best = 0;
    int best_axis = 0;
    for (int axis = 0; axis < 3; axis++) {
        sort_by_start(items, count, axis);
        double end = -HUGE_VAL;
        for (size_t i = 1; i < count; i++) {
            end = greater(end, vec3_along(items[i - 1].box.max, axis));
            if (end < items[i].key && smaller_side(i, count) > smaller_side(best, count)) {
                best = i;
                best_axis = axis;
                *plane = (clv_plane){vec3_axis(axis), (end + items[i].key) / 2};
            }
        }
    }
    sort_by_start(items, count, best_axis);
    return best;
}

// The same, but between the middle two centres, along the axis on which the centres spread most.
static size_t split_at_median(extent *items, size_t count, clv_plane *plane)
{
    clv_box centres = box_empty();
    for (size_t i = 0; i < count; i++) {
        centres = box_with_point(centres, box_centre(items[i].box));
    }
    int axis = vec3_main_axis(box_half_size(centres));
    for (size_t i = 0; i < count; i++) {
        items[i].key = vec3_along(box_centre(items[i].box), axis);
    }
    SORT(extent, items, count, by_key);
    *plane = (clv_plane){vec3_axis(axis), (items[count / 2 - 1].key + items[count / 2].key) / 2};
    return count / 2;
}

static bool split_all(box_partition *made, extent *items, size_t count)
{
    extent_run waiting[STACK_SIZE] = {{.count = count, .link = NO_INDEX}};
    for (size_t left = count > 0; left > 0;) {
        extent_run next = waiting[--left];
        extent *own = items + next.first;
        uint32_t child = own->index | LEAF_BIT;
        if (next.count > 1) {
            partition_node split = {0};
            size_t behind =
                next.depth < MOST_GAP_DEPTH ? split_at_gap(own, next.count, &split.plane) : 0;
            if (behind == 0) {
                made->unparted = made->unparted == NO_INDEX ? own[1].index : made->unparted;
                behind = split_at_median(own, next.count, &split.plane);
            }
            child = (uint32_t)made->nodes.count;
            if (!ARRAY_PUSH(made->nodes, split)) {
                return false;
            }
            waiting[left++] = (extent_run){next.first, behind, 2 * child + BACK, next.depth + 1};
            waiting[left++] = (extent_run){next.first + behind, next.count - behind,
                                           2 * child + FRONT, next.depth + 1};
        }
        partition_link(&made->nodes, &made->root, next.link, child);
    }
    return true;
}

bool box_partition_build(box_partition *made, const clv_allocator *heap, const clv_box *boxes,
                         size_t count)
{
    *made = (box_partition){.nodes.heap = heap, .root = NO_INDEX, .unparted = NO_INDEX};
    extent *items = HEAP_NEW(heap, extent, count);
    size_t kept = 0;
    for (uint32_t i = 0; items && i < count; i++) {
        items[kept] = (extent){.box = boxes[i], .index = i};
        kept += !box_is_empty(boxes[i]);
    }
    bool done = items && split_all(made, items, kept);
    heap_free(heap, items);
    return done;
}

void box_partition_free(box_partition *made)
{
    ARRAY_FREE(made->nodes);
}

size_t box_partition_order(const box_partition *made, const clv_view *view, uint32_t *order)
{
    uint32_t waiting[STACK_SIZE] = {made->root};
    size_t count = 0;
    for (size_t left = made->root != NO_INDEX; left > 0;) {
        uint32_t at = waiting[--left];
        if (at & LEAF_BIT) {
            order[count++] = at & ~LEAF_BIT;
            continue;
        }
        const partition_node *split = &made->nodes.items[at];
        unsigned near = view_faces(view, split->plane) ? FRONT : BACK;
        waiting[left++] = split->child[near];
        waiting[left++] = split->child[!near];
    }
    return count;
}
