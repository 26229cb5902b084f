#include "doom/loaded_map.h"

#include "base/sort.h"

#include <zlib.h>

// A place in a lump, which no read may pass the end of.
static uint32_t take(byte_span *rest, size_t size)
{
    require(rest->size >= size, "a lump of nodes is cut short");
    uint32_t value = size == 1   ? *rest->start
                     : size == 2 ? u16_at(rest->start)
                                 : u32_at(rest->start);
    *rest = (byte_span){rest->start + size, rest->size - size};
    return value;
}

static uint32_t take_index(byte_span *rest, size_t size)
{
    uint32_t index = take(rest, size);
    return size == 2 && index == UINT16_MAX ? NO_INDEX : index;
}

static int32_t take_fixed(byte_span *rest, size_t size)
{
    return (int32_t)(take(rest, size) << (size == 2 ? 16 : 0));
}

static void take_vertex(loaded_map *map, byte_span *rest, size_t size)
{
    double x = take_fixed(rest, size) / FIXED_ONE, y = take_fixed(rest, size) / FIXED_ONE;
    assert_true(ARRAY_PUSH(map->vertices, (plan_point){x, y}));
}

static void take_node(loaded_map *map, byte_span *rest, size_t cut_size, size_t child_size)
{
    loaded_node node;
    int32_t *cut[] = {&node.x, &node.y, &node.dx, &node.dy};
    for (size_t i = 0; i < 4; i++) {
        *cut[i] = take_fixed(rest, cut_size);
    }
    for (size_t i = 0; i < 8; i++) {
        node.boxes[i / 4][i % 4] = (int16_t)take(rest, 2);
    }
    for (size_t i = 0; i < 2; i++) {
        uint32_t child = take(rest, child_size);
        node.children[i] = child_size == 2 && child & 0x8000 ? (child & 0x7FFF) | LEAF_BIT : child;
    }
    assert_true(ARRAY_PUSH(map->nodes, node));
}

static void load_short(loaded_map *map, byte_span vertices, byte_span segs, byte_span subsectors,
                       byte_span nodes)
{
    uint32_t own = (uint32_t)map->vertices.count;
    while (vertices.size > 0) {
        take_vertex(map, &vertices, map->is_gl ? 4 : 2);
    }
    while (segs.size > 0) {
        loaded_seg seg;
        for (size_t k = 0; k < 2; k++) {
            uint32_t number = take(&segs, 2);
            seg.vertices[k] = map->is_gl && number & 0x8000 ? own + (number & 0x7FFF) : number;
        }
        if (!map->is_gl) {
            take(&segs, 2); // the angle
        }
        seg.line = take_index(&segs, 2);
        seg.side = take(&segs, 2);
        seg.partner = take_index(&segs, 2);
        assert_true(ARRAY_PUSH(map->segs, seg));
    }
    while (subsectors.size > 0) {
        uint32_t count = take(&subsectors, 2), first = take(&subsectors, 2);
        assert_int_equal(first, map->first_segs.items[map->first_segs.count - 1]);
        assert_true(ARRAY_PUSH(map->first_segs, first + count));
    }
    while (nodes.size > 0) {
        take_node(map, &nodes, 2, 2);
    }
}

static void load_extended(loaded_map *map, byte_span nodes)
{
    char version = (char)nodes.start[3];
    map->is_gl = nodes.start[1] == 'G';
    byte_span rest = {nodes.start + 4, nodes.size - 4};
    uLongf size = 100 * nodes.size;
    g_autofree uint8_t *unpacked = nodes.start[0] == 'Z' ? g_malloc(size) : NULL;
    if (unpacked) {
        assert_int_equal(uncompress(unpacked, &size, rest.start, rest.size), Z_OK);
        rest = (byte_span){unpacked, size};
    }
    assert_int_equal(take(&rest, 4), map->vertices.count);
    for (uint32_t left = take(&rest, 4); left > 0; left--) {
        take_vertex(map, &rest, 4);
    }
    for (uint32_t left = take(&rest, 4), end = 0; left > 0; left--) {
        end += take(&rest, 4);
        assert_true(ARRAY_PUSH(map->first_segs, end));
    }
    for (uint32_t left = take(&rest, 4); left > 0; left--) {
        loaded_seg seg;
        seg.vertices[0] = take(&rest, 4);
        seg.vertices[1] = seg.partner = take(&rest, 4);
        seg.line = take_index(&rest, version == '2' || version == '3' ? 4 : 2);
        seg.side = take(&rest, 1);
        assert_true(ARRAY_PUSH(map->segs, seg));
    }
    for (uint32_t left = take(&rest, 4); left > 0; left--) {
        take_node(map, &rest, version == '3' ? 4 : 2, 4);
    }
    assert_int_equal(rest.size, 0);
    for (size_t i = 0; map->is_gl && i + 1 < map->first_segs.count; i++) {
        const uint32_t *range = &map->first_segs.items[i];
        for (uint32_t k = range[0]; k < range[1] && range[1] <= map->segs.count; k++) {
            map->segs.items[k].vertices[1] =
                map->segs.items[k + 1 < range[1] ? k + 1 : range[0]].vertices[0];
        }
    }
}

static bool is_extended(byte_span bytes)
{
    return bytes.size > 4 && (bytes.start[0] == 'X' || bytes.start[0] == 'Z') &&
           (memcmp(bytes.start + 1, "NOD", 3) == 0 || memcmp(bytes.start + 1, "GL", 2) == 0);
}

loaded_map load_map(const lump_list *wad, const lump *marker, bool prefers_gl)
{
    loaded_map map = {marker->name, .reject = map_lump(wad, marker, "REJECT"),
                      .blockmap = map_lump(wad, marker, "BLOCKMAP")};
    require_ok(outline_read(&map.outline, marker + 1, lumps_after(wad, marker), &error));
    assert_true(
        ARRAY_APPEND(map.vertices, map.outline.vertices.items, map.outline.vertices.count) &&
        ARRAY_PUSH(map.first_segs, 0));
    byte_span nodes = map_lump(wad, marker, map.outline.is_udmf ? "ZNODES" : "NODES");
    byte_span subsectors = map_lump(wad, marker, "SSECTORS");
    if (is_extended(subsectors) && (prefers_gl || nodes.size == 0)) {
        load_extended(&map, subsectors);
    } else if (is_extended(nodes)) {
        load_extended(&map, nodes);
    } else if (prefers_gl) {
        byte_span vertices = map_lump(wad, marker, "GL_VERT");
        assert_true(span_starts_with(vertices, "gNd2"));
        map.is_gl = true;
        load_short(&map, span_part(vertices, 4, vertices.size - 4),
                   map_lump(wad, marker, "GL_SEGS"), map_lump(wad, marker, "GL_SSECT"),
                   map_lump(wad, marker, "GL_NODES"));
    } else {
        map.vertices.count = 0;
        load_short(&map, map_lump(wad, marker, "VERTEXES"), map_lump(wad, marker, "SEGS"),
                   subsectors, nodes);
    }
    assert_int_equal(map.first_segs.items[map.first_segs.count - 1], map.segs.count);
    assert_int_equal(map.nodes.count + 2, map.first_segs.count);
    return map;
}

void unload_map(loaded_map *map)
{
    outline_free(&map->outline);
    ARRAY_FREE(map->vertices);
    ARRAY_FREE(map->segs);
    ARRAY_FREE(map->first_segs);
    ARRAY_FREE(map->nodes);
}

// As the games multiply: each product loses its fraction. Only ports that read fractional cuts keep
// those of the direction.
uint32_t subsector_at(const loaded_map *map, plan_point point)
{
    int64_t x = (int64_t)(point.x * FIXED_ONE), y = (int64_t)(point.y * FIXED_ONE);
    uint32_t at = map->nodes.count > 0 ? (uint32_t)map->nodes.count - 1 : LEAF_BIT;
    while (!(at & LEAF_BIT)) {
        const loaded_node *node = &map->nodes.items[at];
        int64_t left = node->dy * (x - node->x) >> 32, right = (y - node->y) * node->dx >> 32;
        at = node->children[node->dx == 0   ? (x <= node->x) == (node->dy > 0)
                            : node->dy == 0 ? (y <= node->y) == (node->dx < 0)
                                            : right >= left];
    }
    return at & ~LEAF_BIT;
}

uint32_t sector_at(const loaded_map *map, plan_point point)
{
    const loaded_seg *first = &map->segs.items[map->first_segs.items[subsector_at(map, point)]];
    require(first->line != NO_INDEX, "%s: a subsector starts with a miniseg", map->name);
    return map->outline.lines.items[first->line].sectors[first->side];
}

bool is_rejected(const loaded_map *map, size_t from, size_t to)
{
    size_t bit = from * map->outline.sector_count + to;
    require(bit / 8 < map->reject.size, "%s: REJECT is too short", map->name);
    return map->reject.start[bit / 8] >> bit % 8 & 1;
}

static double cross(plan_point a, plan_point b)
{
    return a.x * b.y - a.y * b.x;
}

static plan_point seg_end(const loaded_map *map, const loaded_seg *seg, size_t end)
{
    require(seg->vertices[end] < map->vertices.count, "%s: a seg has no vertex", map->name);
    return map->vertices.items[seg->vertices[end]];
}

static void assert_loop_is_convex(const loaded_map *map, uint32_t first, uint32_t end)
{
    for (uint32_t i = first; i < end; i++) {
        const loaded_seg *seg = &map->segs.items[i];
        assert_int_equal(seg->vertices[1],
                         map->segs.items[i + 1 < end ? i + 1 : first].vertices[0]);
        plan_point start = seg_end(map, seg, 0), along = plan_sub(seg_end(map, seg, 1), start);
        for (uint32_t k = first; k < end; k++) {
            plan_point offset = plan_sub(seg_end(map, &map->segs.items[k], 0), start);
            require(cross(along, offset) <=
                        4 * (plan_length(along) + plan_length(offset)) / FIXED_ONE,
                    "%s: the subsector at %g %g is not convex", map->name, start.x, start.y);
        }
        if (seg->partner != NO_INDEX) {
            const loaded_seg *other = &map->segs.items[seg->partner];
            require(other->partner == i && other->line == seg->line &&
                        other->vertices[0] == seg->vertices[1],
                    "%s: seg %u does not match its partner", map->name, i);
        }
    }
}

// Each node's boxes are those of its children, so it is enough to test one level.
static void assert_boxes_hold_children(const loaded_map *map)
{
    for (size_t i = 0; i < 2 * map->nodes.count; i++) {
        const int *box = map->nodes.items[i / 2].boxes[i % 2];
        uint32_t child = map->nodes.items[i / 2].children[i % 2], leaf = child & ~LEAF_BIT;
        require(child & LEAF_BIT ? leaf <= map->nodes.count : child < i / 2, "a child is wrong");
        for (size_t k = 0; !(child & LEAF_BIT) && k < 2; k++) {
            const int *inner = map->nodes.items[child].boxes[k];
            assert_true(inner[0] <= box[0] && inner[1] >= box[1] && inner[2] >= box[2] &&
                        inner[3] <= box[3]);
        }
        const uint32_t *range = child & LEAF_BIT ? &map->first_segs.items[leaf] : (uint32_t[2]){0};
        for (uint32_t k = 2 * range[0]; k < 2 * range[1]; k++) {
            const loaded_seg *seg = &map->segs.items[k / 2];
            plan_point end = seg_end(map, seg, k % 2);
            assert_true(seg->vertices[0] == seg->vertices[1] ||
                        (end.y <= box[0] && end.y >= box[1] && end.x >= box[2] && end.x <= box[3]));
        }
    }
}

// A closed loop has room for only one of two lines that overlap.
static bool is_overlapped(const sided_lines *lines, uint32_t line)
{
    cut_line own = cut_along(lines, 2 * line);
    clv_plane across = cut_plane((cut_line){own.origin, {-own.direction.y, own.direction.x}});
    for (uint32_t i = 0; i < lines->count; i++) {
        const plan_point *ends = lines->items[i].ends;
        double from = plan_distance(across, ends[0]), to = plan_distance(across, ends[1]);
        if (i != line && cross(own.direction, plan_sub(ends[0], own.origin)) == 0 &&
            cross(own.direction, plan_sub(ends[1], own.origin)) == 0 && greater(from, to) > 0.01 &&
            lesser(from, to) < plan_length(own.direction) - 0.01) {
            return true;
        }
    }
    return false;
}

void assert_segs_are_sound(const loaded_map *map)
{
    const sided_lines *lines = &map->outline.for_compiler;
    g_autofree double *covered = g_new0(double, 2 * lines->count);
    for (const loaded_seg *seg = map->segs.items; seg < map->segs.items + map->segs.count; seg++) {
        if (seg->line != NO_INDEX) {
            require(seg->line < lines->count && seg->side < 2, "%s: a seg has no line", map->name);
            cut_line cut = cut_along(lines, 2 * seg->line + seg->side);
            plan_point along = plan_sub(seg_end(map, seg, 1), seg_end(map, seg, 0));
            covered[2 * seg->line + seg->side] +=
                along.x * cut.direction.x + along.y * cut.direction.y;
            // Rounding to whole numbers moves a point by at most half a diagonal.
            require(seg->vertices[0] == seg->vertices[1] ||
                        fabs(plan_distance(cut_plane(cut), seg_end(map, seg, 0))) < 0.71,
                    "%s: a seg is off line %u", map->name, seg->line);
        }
    }
    for (uint32_t side = 0; side < 2 * lines->count; side++) {
        double length = plan_length(cut_along(lines, side).direction);
        double expected = outline_sector_of(&map->outline, side) == NO_INDEX ? 0 : length;
        require(length == 0 || fabs(covered[side] / length - expected) < 0.01 ||
                    (map->is_gl && is_overlapped(lines, side / 2)),
                "%s: segs cover %g of %g on side %u of line %u", map->name, covered[side] / length,
                expected, side % 2, side / 2);
    }
    for (size_t i = 0; i + 1 < map->first_segs.count; i++) {
        assert_true(map->first_segs.items[i] < map->first_segs.items[i + 1]);
        if (map->is_gl) {
            assert_loop_is_convex(map, map->first_segs.items[i], map->first_segs.items[i + 1]);
        }
    }
    assert_boxes_hold_children(map);
}

typedef struct crossing {
    double along;  // comes first, to be sorted by
    uint32_t side; // that is met first, going forwards
} crossing;

// Where an endless line crosses one of the map's, if it does.
static bool crosses(const loaded_map *map, uint32_t line, cut_line ray, crossing *found)
{
    const plan_point *ends = map->outline.for_compiler.items[line].ends;
    double from = cross(ray.direction, plan_sub(ends[0], ray.origin));
    double to = cross(ray.direction, plan_sub(ends[1], ray.origin));
    if ((from > 0) == (to > 0)) {
        return false;
    }
    plan_point at = plan_sub(plan_lerp(ends[0], ends[1], from / (from - to)), ray.origin);
    *found = (crossing){at.x * ray.direction.x + at.y * ray.direction.y, 2 * line + (to > from)};
    return true;
}

static size_t sorted_crossings(const loaded_map *map, cut_line ray, crossing *crossings)
{
    size_t count = 0;
    for (uint32_t i = 0; i < map->outline.lines.count; i++) {
        count += crosses(map, i, ray, &crossings[count]);
    }
    SORT(crossing, crossings, count, by_leading_double);
    return count;
}

// Through a random point of a random line of the map.
static cut_line random_ray(const loaded_map *map, uint64_t *seed)
{
    const sided_lines *lines = &map->outline.for_compiler;
    const plan_point *ends = lines->items[random_below(seed, (uint32_t)lines->count)].ends;
    double angle = random_between(seed, 0, G_PI);
    return (cut_line){plan_lerp(ends[0], ends[1], random_between(seed, 0, 1)),
                      {cos(angle), sin(angle)}};
}

// The sector that both sides name between two crossings, or NO_INDEX. Self-referencing lines do not
// say which of their sides is the inside.
static uint32_t sector_between(const loaded_map *map, const crossing *pair)
{
    uint32_t before = outline_sector_of(&map->outline, pair[0].side ^ 1);
    bool is_unsure = before == outline_sector_of(&map->outline, pair[0].side) &&
                     before == outline_sector_of(&map->outline, pair[1].side ^ 1);
    return before == outline_sector_of(&map->outline, pair[1].side) && !is_unsure ? before
                                                                                  : NO_INDEX;
}

// Nearer to the line of either crossing than the game's arithmetic can tell.
static bool is_on_a_line(const loaded_map *map, plan_point point, const crossing *pair)
{
    const sided_lines *lines = &map->outline.for_compiler;
    return fabs(plan_distance(cut_plane(cut_along(lines, pair[0].side)), point)) < 1.0 / 128 ||
           fabs(plan_distance(cut_plane(cut_along(lines, pair[1].side)), point)) < 1.0 / 128;
}

void assert_descent_finds_sectors(const loaded_map *map, int points)
{
    g_autofree crossing *crossings = g_new(crossing, map->outline.lines.count + 1);
    uint64_t seed = 1;
    for (int tried = 0, rays = 0; tried < points; rays++) {
        require(rays < 10 * points, "%s: too few points are in a sector", map->name);
        cut_line ray = random_ray(map, &seed);
        size_t count = sorted_crossings(map, ray, crossings);
        for (const crossing *pair = crossings; pair + 1 < crossings + count; pair++) {
            double along = random_between(&seed, pair[0].along, pair[1].along);
            plan_point point = {ray.origin.x + along * ray.direction.x,
                                ray.origin.y + along * ray.direction.y};
            uint32_t sector = sector_between(map, pair);
            if (sector == NO_INDEX || is_on_a_line(map, point, pair)) {
                continue;
            }
            tried++;
            uint32_t found = sector_at(map, point);
            require(found == sector, "%s: %.3f %.3f is in sector %u, not %u", map->name, point.x,
                    point.y, sector, found);
        }
    }
}

static bool touches_block(const plan_point ends[2], plan_point low)
{
    double least = HUGE_VAL, most = -HUGE_VAL;
    for (int i = 0; i < 4; i++) {
        plan_point corner = {low.x + (i % 2 ? 128 : 0), low.y + (i >= 2 ? 128 : 0)};
        double side = cross(plan_sub(ends[1], ends[0]), plan_sub(corner, ends[0]));
        least = lesser(least, side);
        most = greater(most, side);
    }
    return least <= 0 && most >= 0;
}

void assert_blockmap_is_exact(const loaded_map *map)
{
    byte_span head = map->blockmap;
    double left = (int16_t)take(&head, 2), bottom = (int16_t)take(&head, 2);
    uint32_t columns = take(&head, 2), rows = take(&head, 2);
    const sided_lines *lines = &map->outline.for_compiler;
    for (size_t i = 0; i < 2 * lines->count; i++) {
        plan_point end = lines->items[i / 2].ends[i % 2];
        assert_true(end.x >= left && end.x < left + 128 * columns && end.y >= bottom &&
                    end.y < bottom + 128 * rows);
    }
    for (uint32_t row = 0, block = 0; block < columns * rows; row = ++block / columns) {
        size_t offset = 2 * (size_t)take(&head, 2);
        byte_span list = span_part(map->blockmap, offset, map->blockmap.size - offset);
        assert_int_equal(take(&list, 2), 0);
        plan_point low = {left + 128 * (block % columns), bottom + 128 * row};
        for (uint32_t i = 0; i < lines->count; i++) {
            const plan_point *ends = lines->items[i].ends;
            if (greater(ends[0].x, ends[1].x) >= low.x &&
                lesser(ends[0].x, ends[1].x) <= low.x + 128 &&
                greater(ends[0].y, ends[1].y) >= low.y &&
                lesser(ends[0].y, ends[1].y) <= low.y + 128 && touches_block(ends, low)) {
                require(take(&list, 2) == i, "%s: block %u lacks line %u", map->name, block, i);
            }
        }
        assert_int_equal(take(&list, 2), UINT16_MAX);
    }
}

// Sectors are as the game finds them, wherever a side of a line says that there is one.
void assert_reject_allows_sight(const loaded_map *map, int lines)
{
    g_autofree crossing *crossings = g_new(crossing, map->outline.lines.count + 1);
    g_autofree uint32_t *passed = g_new(uint32_t, map->outline.lines.count + 1);
    uint64_t seed = 2;
    for (int i = 0; i < lines; i++) {
        cut_line ray = random_ray(map, &seed);
        size_t count = sorted_crossings(map, ray, crossings), run = 0;
        for (const crossing *pair = crossings; pair + 1 < crossings + count; pair++) {
            run = map->outline.for_compiler.items[pair->side / 2].is_opaque ? 0 : run;
            double along = (pair[0].along + pair[1].along) / 2;
            plan_point point = {ray.origin.x + along * ray.direction.x,
                                ray.origin.y + along * ray.direction.y};
            if (outline_sector_of(&map->outline, pair->side ^ 1) == NO_INDEX ||
                is_on_a_line(map, point, pair)) {
                continue;
            }
            passed[run++] = sector_at(map, point);
            for (size_t k = 0; k < run; k++) {
                require(!is_rejected(map, passed[k], passed[run - 1]) &&
                            !is_rejected(map, passed[run - 1], passed[k]),
                        "%s: sector %u is seen from sector %u at %g %g", map->name, passed[k],
                        passed[run - 1], point.x, point.y);
            }
        }
    }
}
