// The formats of nodes. All of them list the root last, and a node's right child first.
#include "formats/doom/nodes/encode.h"

#include "platform/lazy_library.h"

#include <zlib.h>

#define ZLIB_FUNCTIONS(F) F(compressBound) F(compress2)
LAZY_DECLARE(libz, ZLIB_FUNCTIONS);
LAZY_DEFINE(libz, ZLIB_FUNCTIONS)

enum {
    SIGNATURE_SIZE = 4,
    SHORT_LEAF_BIT = 0x8000,
    GL_VERTEX_BIT = 0x8000,
    // The game's test of a point against a node drops the fraction of a product, so it errs by up
    // to one unit divided by the direction's length.
    SHORTEST_DIRECTION = 256,
};

typedef enum node_layout {
    SHORT_CHILDREN,
    LONG_CHILDREN,
    LONG_CHILDREN_AND_CUTS,
} node_layout;

static const size_t node_sizes[] = {28, 32, 40};

static uint8_t *put_signed(uint8_t *at, int32_t value)
{
    return put_16(at, (uint32_t)value);
}

// Doubling keeps the line exact. So does halving, but for a slanted line too long for any game.
static cut_line cut_to_store(cut_line cut)
{
    double length = greater(fabs(cut.direction.x), fabs(cut.direction.y)), scale = 1;
    while (length * scale < SHORTEST_DIRECTION) {
        scale *= 2;
    }
    scale = length > INT16_MAX ? 0.25 : scale;
    cut.direction = (plan_point){cut.direction.x * scale, cut.direction.y * scale};
    if (scale < 1) {
        cut.direction = (plan_point){round(cut.direction.x), round(cut.direction.y)};
    }
    return cut;
}

static bool has_fractional_cuts(const seg_tree *tree)
{
    bool found = false;
    for (size_t i = 0; !found && i < tree->cuts.count; i++) {
        cut_line cut = cut_to_store(tree->cuts.items[i]);
        found = cut.origin.x != (int)cut.origin.x || cut.origin.y != (int)cut.origin.y ||
                cut.direction.x != (int)cut.direction.x || cut.direction.y != (int)cut.direction.y;
    }
    return found;
}

static uint8_t *put_cut(uint8_t *at, cut_line cut, node_layout layout)
{
    double numbers[] = {cut.origin.x, cut.origin.y, cut.direction.x, cut.direction.y};
    for (size_t i = 0; i < COUNT_OF(numbers); i++) {
        at = layout == LONG_CHILDREN_AND_CUTS
                 ? put_32(at, (uint32_t)(int32_t)(numbers[i] * FIXED_ONE))
                 : put_signed(at, (int32_t)numbers[i]);
    }
    return at;
}

// The tree has each node before its children, so its order is reversed.
static void put_nodes(uint8_t *at, const seg_list *list, node_layout layout)
{
    const seg_tree *tree = list->tree;
    g_autofree node_box *boxes = g_new0(node_box, tree->nodes.count + 1);
    for (size_t i = tree->nodes.count; i-- > 0;) {
        const uint32_t *children = tree->nodes.items[i].child;
        at = put_cut(at, cut_to_store(tree->cuts.items[i]), layout);
        for (size_t k = FRONT; k <= BACK; k++) {
            node_box box = children[k] & LEAF_BIT
                               ? list->subsectors.items[children[k] & ~LEAF_BIT].box
                               : boxes[children[k]];
            at = put_signed(put_signed(at, box.top), box.bottom);
            at = put_signed(put_signed(at, box.left), box.right);
            boxes[i] = k == FRONT ? box : node_box_union(boxes[i], box);
        }
        for (size_t k = FRONT; k <= BACK; k++) {
            bool is_leaf = children[k] & LEAF_BIT;
            uint32_t child = is_leaf ? children[k] : (uint32_t)tree->nodes.count - 1 - children[k];
            at = layout == SHORT_CHILDREN ? put_16(at, child | (is_leaf ? SHORT_LEAF_BIT : 0))
                                          : put_32(at, child);
        }
    }
}

static uint8_t *put_new_vertices(uint8_t *at, const seg_list *list)
{
    for (size_t i = list->map->vertices.count; i < list->vertices.count; i++) {
        at = put_32(at, (uint32_t)list->vertices.items[i].x);
        at = put_32(at, (uint32_t)list->vertices.items[i].y);
    }
    return at;
}

GByteArray *encode_vertices(const seg_list *list, size_t count)
{
    GByteArray *bytes = bytes_of_size(4 * count);
    uint8_t *at = bytes->data;
    for (size_t i = 0; i < count; i++) {
        at = put_16(at, (uint32_t)list->vertices.items[i].x >> 16);
        at = put_16(at, (uint32_t)list->vertices.items[i].y >> 16);
    }
    return bytes;
}

// With the segs still to be filled in.
static short_lumps start_short_lumps(const seg_list *list, GByteArray *vertices, size_t seg_size)
{
    short_lumps lumps = {vertices, bytes_of_size(seg_size * list->segs.count),
                         bytes_of_size(4 * list->subsectors.count),
                         bytes_of_size(node_sizes[SHORT_CHILDREN] * list->tree->nodes.count)};
    uint8_t *at = lumps.subsectors->data;
    for (size_t i = 0; i < list->subsectors.count; i++) {
        at = put_16(put_16(at, list->subsectors.items[i].count), list->subsectors.items[i].first);
    }
    put_nodes(lumps.nodes->data, list, SHORT_CHILDREN);
    return lumps;
}

// In 65,536ths of a turn, counter-clockwise from the east.
static int32_t angle_of(plan_point direction)
{
    if (direction.x == 0 || direction.y == 0) {
        return direction.x > 0 ? 0 : direction.y > 0 ? 0x4000 : direction.x < 0 ? 0x8000 : 0xC000;
    }
    return (int32_t)lround(atan2(direction.y, direction.x) * 0x8000 / G_PI);
}

// A seg has its line's angle, since its own ends may have been rounded.
short_lumps encode_vanilla(const seg_list *list)
{
    short_lumps lumps = start_short_lumps(list, encode_vertices(list, list->vertices.count), 12);
    uint8_t *at = lumps.segs->data;
    for (const listed_seg *seg = list->segs.items; seg < list->segs.items + list->segs.count;
         seg++) {
        cut_line line = cut_along(list->tree->lines, seg->side);
        fixed_point start = list->vertices.items[seg->vertices[0]];
        double offset = plan_length(
            plan_sub((plan_point){start.x / FIXED_ONE, start.y / FIXED_ONE}, line.origin));
        at = put_16(put_16(at, seg->vertices[0]), seg->vertices[1]);
        at = put_signed(at, angle_of(line.direction));
        at = put_16(put_16(at, seg->side / 2), seg->side % 2);
        at = put_16(at, (uint32_t)(2 * offset + 1) / 2);
    }
    return lumps;
}

short_lumps encode_gl_lumps(const seg_list *list)
{
    uint32_t own = (uint32_t)list->map->vertices.count;
    GByteArray *vertices = bytes_of_size(SIGNATURE_SIZE + 8 * (list->vertices.count - own));
    memcpy(vertices->data, "gNd2", SIGNATURE_SIZE);
    put_new_vertices(vertices->data + SIGNATURE_SIZE, list);
    short_lumps lumps = start_short_lumps(list, vertices, 10);
    uint8_t *at = lumps.segs->data;
    for (const listed_seg *seg = list->segs.items; seg < list->segs.items + list->segs.count;
         seg++) {
        for (size_t k = 0; k < 2; k++) {
            uint32_t number = seg->vertices[k];
            at = put_16(at, number < own ? number : (number - own) | GL_VERTEX_BIT);
        }
        at = put_16(at, seg->side == NO_INDEX ? NO_INDEX : seg->side / 2);
        at = put_16(put_16(at, seg->side != NO_INDEX && seg->side % 2), seg->partner);
    }
    return lumps;
}

GByteArray *encode_extended(const seg_list *list, bool is_gl)
{
    bool has_fractions = is_gl && has_fractional_cuts(list->tree);
    bool has_long_lines = has_fractions || (is_gl && list->map->lines.count >= UINT16_MAX);
    node_layout layout = has_fractions ? LONG_CHILDREN_AND_CUTS : LONG_CHILDREN;
    size_t own = list->map->vertices.count, added = list->vertices.count - own;
    GByteArray *bytes =
        bytes_of_size(SIGNATURE_SIZE + 5 * 4 + 8 * added + 4 * list->subsectors.count +
                      (has_long_lines ? 13 : 11) * list->segs.count +
                      node_sizes[layout] * list->tree->nodes.count);
    const char *signature = !is_gl           ? "XNOD"
                            : has_fractions  ? "XGL3"
                            : has_long_lines ? "XGL2"
                                             : "XGLN";
    memcpy(bytes->data, signature, SIGNATURE_SIZE);
    uint8_t *at = put_32(put_32(bytes->data + SIGNATURE_SIZE, (uint32_t)own), (uint32_t)added);
    at = put_32(put_new_vertices(at, list), (uint32_t)list->subsectors.count);
    for (size_t i = 0; i < list->subsectors.count; i++) {
        at = put_32(at, list->subsectors.items[i].count);
    }
    at = put_32(at, (uint32_t)list->segs.count);
    for (const listed_seg *seg = list->segs.items; seg < list->segs.items + list->segs.count;
         seg++) {
        uint32_t line = seg->side == NO_INDEX ? NO_INDEX : seg->side / 2;
        at = put_32(put_32(at, seg->vertices[0]), is_gl ? seg->partner : seg->vertices[1]);
        at = has_long_lines ? put_32(at, line) : put_16(at, line);
        *at++ = line != NO_INDEX && seg->side % 2;
    }
    put_nodes(put_32(at, (uint32_t)list->tree->nodes.count), list, layout);
    return bytes;
}

bool compress_extended(GByteArray *nodes, clv_error *error)
{
    if (!libz_load(error)) {
        return false;
    }
    uLongf size = libz.compressBound(nodes->len);
    g_autofree uint8_t *packed = g_malloc(size);
    if (libz.compress2(packed, &size, nodes->data + SIGNATURE_SIZE, nodes->len - SIGNATURE_SIZE,
                       Z_DEFAULT_COMPRESSION) != Z_OK) {
        return FAIL_MEMORY(error);
    }
    nodes->data[0] = 'Z';
    g_byte_array_append(g_byte_array_set_size(nodes, SIGNATURE_SIZE), packed, (guint)size);
    return true;
}
