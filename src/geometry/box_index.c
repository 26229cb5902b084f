// Building a bounding volume hierarchy top down, by median splits along the axis on which the
// boxes' centres spread most.
#include "geometry/box_index.h"

#include "base/hash.h"

typedef struct stretch {
    uint32_t node, first, count;
} stretch;

bool box_index_add(box_index *index, clv_box box, uint32_t item)
{
    return ARRAY_PUSH(index->nodes, (box_node){.box = box, .item = item});
}

static double key_of(const box_node *leaf, int axis)
{
    return vec3_along(leaf->box.min, axis) + vec3_along(leaf->box.max, axis);
}

// Quickselect: no leaf in the first half comes after one in the second.
static void halve(box_node *leaves, uint32_t count, int axis)
{
    uint64_t random = count;
    ptrdiff_t middle = (ptrdiff_t)(count / 2);
    for (ptrdiff_t low = 0, high = (ptrdiff_t)count - 1; low < high;) {
        uint32_t offset = random_below(&random, (uint32_t)(high - low + 1));
        double pivot = key_of(leaves + low + offset, axis);
        ptrdiff_t left = low, right = high;
        while (left <= right) {
            while (key_of(&leaves[left], axis) < pivot) {
                left++;
            }
            while (key_of(&leaves[right], axis) > pivot) {
                right--;
            }
            if (left <= right) {
                SWAP(box_node, leaves[left], leaves[right]);
                left++;
                right--;
            }
        }
        low = right < middle ? left : low;
        high = left > middle ? right : high;
    }
}

bool box_index_build(box_index *index)
{
    uint32_t count = (uint32_t)index->nodes.count;
    box_index built = {.nodes.heap = index->nodes.heap};
    if (count == 0) {
        return true;
    }
    if (!ARRAY_RESIZE(built.nodes, 2 * (size_t)count - 1)) {
        return false;
    }
    stretch waiting[40] = {{0, 0, count}};
    for (size_t depth = 1; depth > 0;) {
        stretch next = waiting[--depth];
        box_node *leaves = index->nodes.items + next.first;
        clv_box box = box_empty(), centres = box_empty();
        for (uint32_t i = 0; i < next.count; i++) {
            box = box_union(box, leaves[i].box);
            centres = box_with_point(centres, box_centre(leaves[i].box));
        }
        built.nodes.items[next.node] = (box_node){box, next.node + 2 * next.count - 1,
                                                  next.count == 1 ? leaves[0].item : NO_INDEX};
        if (next.count > 1) {
            uint32_t half = next.count / 2;
            halve(leaves, next.count, vec3_main_axis(box_half_size(centres)));
            waiting[depth++] =
                (stretch){next.node + 2 * half, next.first + half, next.count - half};
            waiting[depth++] = (stretch){next.node + 1, next.first, half};
        }
    }
    box_index_free(index);
    *index = built;
    return true;
}

void box_index_free(box_index *index)
{
    ARRAY_FREE(index->nodes);
}
