// Loads a map's nodes for counting frames, and works out the game's tables.
#include "formats/doom/check/meter.h"

#include "formats/doom/check/meter_state.h"
#include "formats/doom/nodes/one_map.h"

enum {
    VERTEX_BYTES = 4,
    SUBSECTOR_BYTES = 4,
    NODE_BYTES = 28,
    // A frame descends the nodes by recursion.
    DEEPEST_NODE = 1024,
};

// The game's tables hold the value at the middle of each step.
static double fine_angle(int index)
{
    return (index + 0.5) * 2 * PI / FINE_ANGLES;
}

static void make_tables(frame_meter *meter)
{
    for (int i = 0; i < FINE_ANGLES; i++) {
        meter->sines[i] = (fixed)(UNIT * sin(fine_angle(i)));
    }
    for (int i = 0; i <= SLOPES; i++) {
        meter->arctangents[i] = (binary_angle)(atan((double)i / SLOPES) / PI * HALF_TURN);
    }
    fixed middle = COLUMNS / 2 * UNIT;
    fixed focus = fixed_over(middle, (fixed)(UNIT * tan(fine_angle(FINE_ANGLES / 8))));
    for (int i = FINE_ANGLES / 2, next = 0; i-- > 0;) {
        fixed slope = (fixed)(UNIT * clamp(tan(fine_angle(i - FINE_ANGLES / 4)), -2, 2));
        int column = (middle - fixed_times(slope, focus) + UNIT - 1) >> 16;
        meter->column_of_angle[i] = CLAMP(column, 0, COLUMNS);
        // A column's angle is the least that does not fall to its right.
        for (; next <= COLUMNS && next < column; next++) {
            meter->angle_of_column[next] = ((binary_angle)(i + 1) << FINE_SHIFT) - QUARTER_TURN;
        }
    }
}

static void add_sectors(frame_meter *meter, const doom_map *map, const char *sky_flat)
{
    g_autoptr(GHashTable) numbers = g_hash_table_new(NULL, NULL);
    for (size_t i = 0; i < map->sectors.count; i++) {
        const map_sector *given = &map->sectors.items[i];
        meter_sector *made = &meter->sectors.items[i];
        made->light = (int)given->light;
        for (int flat = FLOOR; flat <= CEILING; flat++) {
            const char *name = given->flats[flat].texture;
            // A flat's number is where it first stands among the sectors'.
            const int *first = g_hash_table_lookup(numbers, name);
            made->heights[flat] = (int)given->flats[flat].height;
            made->flats[flat] = name && name == sky_flat ? SKY
                                : first                  ? *first
                                                         : 1 + 2 * (int)i + flat;
            g_hash_table_insert(numbers, (char *)name, &made->flats[flat]);
        }
    }
}

static const meter_sector *sector_behind(const frame_meter *meter, const map_sidedef *side)
{
    uint32_t index = side ? map_index(side->sector, meter->sectors.count) : NO_INDEX;
    return index == NO_INDEX ? NULL : &meter->sectors.items[index];
}

static bool add_seg(frame_meter *meter, const doom_map *map, byte_span vertices,
                    const uint8_t *record)
{
    meter_seg made = {.angle = u16_at(record + 4) << 16};
    for (size_t end = 0; end < 2; end++) {
        const uint8_t *corner =
            span_part(vertices, VERTEX_BYTES * (size_t)u16_at(record + 2 * end), VERTEX_BYTES)
                .start;
        if (!corner) {
            return false;
        }
        made.ends[end][0] = i16_at(corner);
        made.ends[end][1] = i16_at(corner + 2);
    }
    if (u16_at(record + 6) >= map->lines.count) {
        return false;
    }
    const map_linedef *line = &map->lines.items[u16_at(record + 6)];
    int side = u16_at(record + 8) != 0;
    const map_sidedef *face = map_side_of(map, line, side);
    made.front = sector_behind(meter, face);
    made.back = line->is_two_sided ? sector_behind(meter, map_side_of(map, line, !side)) : NULL;
    for (size_t part = 0; made.front && part < 3; part++) {
        made.has_texture[part] = face->textures[part] != NULL;
    }
    return made.front && ARRAY_PUSH(meter->segs, made);
}

// Each node may have only one parent, or a frame could visit it any number of times.
static bool add_node(frame_meter *meter, const uint8_t *record, int *depths)
{
    meter_node made;
    int depth = 0;
    for (size_t k = 0; k < 2; k++) {
        made.origin[k] = i16_at(record + 2 * k);
        made.run[k] = i16_at(record + 4 + 2 * k);
        for (size_t n = 0; n < 4; n++) {
            made.boxes[k][n] = i16_at(record + 8 + 8 * k + 2 * n);
        }
        uint32_t child = made.children[k] = u16_at(record + 24 + 2 * k);
        if (child & IS_SUBSECTOR ? child - IS_SUBSECTOR >= meter->subsectors.count
                                 : child >= meter->nodes.count || depths[child] == 0) {
            return false;
        }
        if (!(child & IS_SUBSECTOR)) {
            depth = MAX(depth, depths[child]);
            depths[child] = 0;
        }
    }
    depths[meter->nodes.count] = depth + 1;
    return depth < DEEPEST_NODE && ARRAY_PUSH(meter->nodes, made);
}

// `lumps` are in the order of built_lump. False unless they are sound.
static bool load_nodes(frame_meter *meter, const doom_map *map, const byte_span *lumps)
{
    meter->segs.count = meter->subsectors.count = meter->nodes.count = 0;
    bool done = true;
    for (size_t at = 0; done && at + SEG_BYTES <= lumps[LUMP_SEGS].size; at += SEG_BYTES) {
        done = add_seg(meter, map, lumps[LUMP_VERTEXES], lumps[LUMP_SEGS].start + at);
    }
    size_t seg_count = 0;
    for (size_t at = 0; done && at + SUBSECTOR_BYTES <= lumps[LUMP_SSECTORS].size;
         at += SUBSECTOR_BYTES) {
        const uint8_t *record = lumps[LUMP_SSECTORS].start + at;
        meter_subsector made = {u16_at(record + 2), u16_at(record)};
        seg_count += made.count;
        done = made.count > 0 && MAX(made.first + made.count, seg_count) <= meter->segs.count &&
               ARRAY_PUSH(meter->subsectors, made);
    }
    g_autofree int *depths = g_new(int, lumps[LUMP_NODES].size / NODE_BYTES + 1);
    for (size_t at = 0; done && at + NODE_BYTES <= lumps[LUMP_NODES].size; at += NODE_BYTES) {
        done = add_node(meter, lumps[LUMP_NODES].start + at, depths);
    }
    return done && meter->subsectors.count == meter->nodes.count + 1 &&
           meter->nodes.count < IS_SUBSECTOR;
}

static bool build_nodes(frame_meter *meter, const doom_map *map)
{
    rebuilt_map built = {"", map->lumps, .lump_count = map->lump_count};
    rebuild_map(&built,
                &(rebuild_options){NODES_VANILLA, REJECT_EMPTY, BLOCKMAP_EMPTY, .threads = 1});
    byte_span lumps[LUMP_NODES + 1] = {0};
    for (size_t i = 0; i < COUNT_OF(lumps); i++) {
        lumps[i] = built.made[i] ? (byte_span){built.made[i]->data, built.made[i]->len} : lumps[i];
    }
    bool done = built.is_built && load_nodes(meter, map, lumps);
    rebuilt_map_free(&built);
    return done;
}

frame_meter *meter_create(const doom_map *map, const char *sky_flat)
{
    static const char *const names[] = {"VERTEXES", "SEGS", "SSECTORS", "NODES"};
    byte_span lumps[COUNT_OF(names)];
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        const lump *found = lump_among(map->lumps, map->lump_count, names[i]);
        lumps[i] = found ? found->bytes : (byte_span){0};
    }
    frame_meter *meter = g_new0(frame_meter, 1);
    if (ARRAY_RESIZE(meter->sectors, map->sectors.count)) {
        add_sectors(meter, map, sky_flat);
        if (load_nodes(meter, map, lumps) || build_nodes(meter, map)) {
            make_tables(meter);
            return meter;
        }
    }
    meter_destroy(meter);
    return NULL;
}

void meter_destroy(frame_meter *meter)
{
    if (meter) {
        ARRAY_FREE(meter->sectors);
        ARRAY_FREE(meter->segs);
        ARRAY_FREE(meter->subsectors);
        ARRAY_FREE(meter->nodes);
        g_free(meter);
    }
}
