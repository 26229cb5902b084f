// Building an index quickly, and finding all its pairs of boxes that overlap.
//
// The build is Lauterbach's: the boxes are sorted along a Morton curve, and a node is divided where
// the highest bit of their codes changes.
#include "geometry/box_index.h"

enum {
    BITS_OF_AN_AXIS = 10,
    BUCKETS = 1 << BITS_OF_AN_AXIS,
    DEEPEST = 3 * BITS_OF_AN_AXIS + 32,
    // Two subtrees with no more leaves than this each are compared leaf by leaf.
    FEW_LEAVES = 16,
    LOOK_AHEAD = 16,
};

typedef struct coded_box {
    uint32_t code, leaf;
} coded_box;

// Puts two zeros after each of ten bits.
static uint32_t spread_bits(double share)
{
    uint32_t bits = (uint32_t)clamp(share * BUCKETS, 0, BUCKETS - 1);
    bits = (bits | bits << 16) & 0x030000FFU;
    bits = (bits | bits << 8) & 0x0300F00FU;
    bits = (bits | bits << 4) & 0x030C30C3U;
    return (bits | bits << 2) & 0x09249249U;
}

// A radix sort, between the two halves of `room`. Returns the half that has the result.
static const coded_box *sort_by_code(const box_node *leaves, uint32_t count, coded_box *room)
{
    clv_box centres = box_empty();
    for (uint32_t i = 0; i < count; i++) {
        centres = box_with_point(centres, box_centre(leaves[i].box));
    }
    clv_vec3 size = vec3_sub(centres.max, centres.min);
    double scale = 1 / greater(vec3_along(size, vec3_main_axis(size)), DBL_MIN);
    coded_box *from = room, *to = room + count;
    for (uint32_t i = 0; i < count; i++) {
        clv_vec3 at = vec3_scale(vec3_sub(box_centre(leaves[i].box), centres.min), scale);
        from[i] =
            (coded_box){spread_bits(at.x) | spread_bits(at.y) << 1 | spread_bits(at.z) << 2, i};
    }
    for (unsigned shift = 0; shift < 3 * BITS_OF_AN_AXIS; shift += BITS_OF_AN_AXIS) {
        uint32_t places[BUCKETS + 1] = {0};
        for (uint32_t i = 0; i < count; i++) {
            places[(from[i].code >> shift) % BUCKETS + 1]++;
        }
        for (size_t i = 0; i < BUCKETS; i++) {
            places[i + 1] += places[i];
        }
        for (uint32_t i = 0; i < count; i++) {
            to[places[(from[i].code >> shift) % BUCKETS]++] = from[i];
        }
        SWAP(coded_box *, from, to);
    }
    return from;
}

// How many of the boxes go to the first child.
static uint32_t first_half(const coded_box *sorted, uint32_t count)
{
    uint32_t differing = sorted[0].code ^ sorted[count - 1].code, low = 0, high = count - 1;
    if (differing == 0) {
        return count / 2;
    }
    uint32_t bit = 1U << (31 - __builtin_clz(differing));
    while (high - low > 1) {
        uint32_t middle = low + (high - low) / 2;
        bool is_past = sorted[middle].code & bit;
        high = is_past ? middle : high;
        low = is_past ? low : middle;
    }
    return high;
}

bool box_index_build_quickly(box_index *index)
{
    uint32_t count = (uint32_t)index->nodes.count;
    if (count == 0) {
        return true;
    }
    box_index built = {.nodes.heap = index->nodes.heap};
    coded_box *room = heap_take(built.nodes.heap, 2 * (size_t)count * sizeof *room);
    if (!room || !ARRAY_RESIZE(built.nodes, 2 * (size_t)count - 1)) {
        heap_free(built.nodes.heap, room);
        return false;
    }
    const coded_box *sorted = sort_by_code(index->nodes.items, count, room), *end = sorted + count;
    box_node *nodes = built.nodes.items;
    uint32_t sizes[DEEPEST + 1] = {count};
    for (uint32_t at = 0, depth = 1; depth > 0; at++) {
        uint32_t size = sizes[--depth];
        if (size == 1) {
            __builtin_prefetch(
                &index->nodes.items[sorted[end - sorted > LOOK_AHEAD ? LOOK_AHEAD : 0].leaf]);
            nodes[at] = index->nodes.items[sorted++->leaf];
        } else {
            nodes[at].item = NO_INDEX;
            sizes[depth + 1] = first_half(sorted, size);
            sizes[depth] = size - sizes[depth + 1];
            depth += 2;
        }
        nodes[at].end = at + 2 * size - 1;
    }
    for (size_t i = built.nodes.count; i-- > 0;) {
        if (nodes[i].item == NO_INDEX) {
            nodes[i].box = box_union(nodes[i + 1].box, nodes[nodes[i + 1].end].box);
        }
    }
    heap_free(built.nodes.heap, room);
    box_index_free(index);
    *index = built;
    return true;
}

typedef struct pair_search {
    const box_node *nodes;
    pair_visitor visit;
    void *context;
} pair_search;

static bool has_few_leaves(const box_node *nodes, uint32_t at)
{
    return nodes[at].end - at < 2 * FEW_LEAVES;
}

// These two lists are filled without branches, which could not be foreseen.
static size_t leaves_near(const box_node *nodes, uint32_t at, clv_box box, uint32_t *found)
{
    size_t count = 0;
    for (uint32_t i = at; i < nodes[at].end; i++) {
        found[count] = i;
        count += (size_t)(nodes[i].item != NO_INDEX) & (size_t)boxes_overlap(nodes[i].box, box);
    }
    return count;
}

// `a` and `b` may be the same.
static bool visit_leaves(const pair_search *search, uint32_t a, uint32_t b)
{
    const box_node *nodes = search->nodes;
    uint32_t firsts[FEW_LEAVES + 1] = {0}, seconds[FEW_LEAVES + 1] = {0};
    item_pair pairs[FEW_LEAVES * FEW_LEAVES + 1];
    size_t first_count = leaves_near(nodes, a, nodes[b].box, firsts), count = 0;
    size_t second_count = first_count > 0 ? leaves_near(nodes, b, nodes[a].box, seconds) : 0;
    for (size_t i = 0; i < first_count; i++) {
        const box_node own = nodes[firsts[i]];
        for (size_t k = a == b ? i + 1 : 0; k < second_count; k++) {
            pairs[count] = (item_pair){{own.item, nodes[seconds[k]].item}};
            count += boxes_overlap(own.box, nodes[seconds[k]].box);
        }
    }
    return count == 0 || search->visit(search->context, pairs, count);
}

// Visits the pairs that have one item under each of two nodes. The larger node is opened first.
static bool visit_across(const pair_search *search, uint32_t a, uint32_t b)
{
    const box_node *nodes = search->nodes;
    uint32_t waiting[2 * DEEPEST + 2][2];
    waiting[0][0] = a;
    waiting[0][1] = b;
    bool done = true;
    for (size_t depth = boxes_overlap(nodes[a].box, nodes[b].box); done && depth > 0;) {
        depth--;
        a = waiting[depth][0];
        b = waiting[depth][1];
        if (nodes[a].end - a < nodes[b].end - b) {
            SWAP(uint32_t, a, b);
        }
        if (has_few_leaves(nodes, a)) {
            done = visit_leaves(search, a, b);
            continue;
        }
        const uint32_t children[] = {nodes[a + 1].end, a + 1};
        for (size_t i = 0; i < 2; i++) {
            waiting[depth][0] = children[i];
            waiting[depth][1] = b;
            depth += boxes_overlap(nodes[children[i]].box, nodes[b].box);
        }
    }
    return done;
}

bool box_index_visit_pairs(const box_index *index, pair_visitor visit, void *context)
{
    const box_node *nodes = index->nodes.items;
    pair_search search = {nodes, visit, context};
    bool done = true;
    for (uint32_t i = 0; done && i < index->nodes.count;) {
        bool is_small = has_few_leaves(nodes, i);
        done =
            is_small ? visit_leaves(&search, i, i) : visit_across(&search, i + 1, nodes[i + 1].end);
        i = is_small ? nodes[i].end : i + 1;
    }
    return done;
}
