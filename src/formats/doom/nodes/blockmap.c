// The BLOCKMAP lump: for each square of 128 units, the lines that touch it, even at an edge.
//
// Each list starts with a 0, which original Doom reads as a line and later ports skip, and ends
// with -1. Blocks with the same lines share one list.
#include "base/hash.h"
#include "formats/doom/nodes/encode.h"

#define BLOCK_SIZE 128.0

enum {
    HEADER_WORDS = 4,
    END_OF_LIST = 0xFFFF,
    // Far more than can be shared down to 16-bit offsets in a real map, and quick to count.
    MOST_ENTRIES = 4000000,
};

typedef struct block_grid {
    plan_point origin;
    size_t columns, rows, entries;
    uint32_t *ends;  // of each block's part of `lines`, as far as that is filled
    uint16_t *lines; // NULL while they are only counted
} block_grid;

// Mappers draw on even numbers, so from an odd origin few lines lie on an edge and in two blocks.
static double origin_below(double least)
{
    return greater(2 * floor(least / 2) - 1, INT16_MIN);
}

static block_grid grid_round(const map_outline *map)
{
    clv_vec3 first = plan_at(map->for_compiler.items[0].ends[0], 0);
    clv_box box = {first, first};
    for (size_t i = 0; i < 2 * map->lines.count; i++) {
        box = box_with_point(box, plan_at(map->for_compiler.items[i / 2].ends[i % 2], 0));
    }
    plan_point origin = {origin_below(box.min.x), origin_below(box.min.y)};
    return (block_grid){origin, (size_t)((box.max.x - origin.x) / BLOCK_SIZE) + 1,
                        (size_t)((box.max.y - origin.y) / BLOCK_SIZE) + 1, .entries = 0};
}

// The first and the last of `count` blocks that an interval touches.
static void blocks_between(double a, double b, size_t count, size_t range[2])
{
    range[0] = (size_t)(greater(lesser(a, b) - SEG_TREE_MARGIN, 0) / BLOCK_SIZE);
    range[1] = MIN((size_t)((greater(a, b) + SEG_TREE_MARGIN) / BLOCK_SIZE), count - 1);
}

static void add_line(block_grid *grid, const sided_line *line, size_t number)
{
    plan_point low = plan_sub(line->ends[0], grid->origin);
    plan_point high = plan_sub(line->ends[1], grid->origin);
    if (low.y > high.y) {
        SWAP(plan_point, low, high);
    }
    size_t rows[2], columns[2];
    blocks_between(low.y, high.y, grid->rows, rows);
    for (size_t row = rows[0]; row <= rows[1]; row++) {
        double bottom = BLOCK_SIZE * (double)row, top = bottom + BLOCK_SIZE;
        double from = low.x, to = high.x;
        if (rows[0] < rows[1] && low.y < high.y) {
            double slope = (high.x - low.x) / (high.y - low.y);
            from = low.x + slope * (clamp(bottom, low.y, high.y) - low.y);
            to = low.x + slope * (clamp(top, low.y, high.y) - low.y);
        }
        blocks_between(from, to, grid->columns, columns);
        for (size_t column = columns[0]; column <= columns[1]; column++) {
            uint32_t at = grid->ends[row * grid->columns + column]++;
            if (grid->lines) {
                grid->lines[at] = (uint16_t)number;
            }
        }
        grid->entries += columns[1] - columns[0] + 1;
    }
}

static const uint16_t *list_of(const block_grid *grid, size_t block, size_t *count)
{
    size_t start = block > 0 ? grid->ends[block - 1] : 0;
    *count = grid->ends[block] - start;
    return grid->lines + start;
}

// The first block with the same lines as this one. Without memory to note it, none will share it.
static size_t first_alike(const block_grid *grid, index_table *known, size_t block)
{
    size_t count, other_count;
    const uint16_t *lines = list_of(grid, block, &count);
    index_search search = {0};
    for (size_t i = 0; i < count; i++) {
        search.hash = hash_mix(search.hash, lines[i]);
    }
    for (uint32_t other; (other = index_table_next(known, &search)) != NO_INDEX;) {
        const uint16_t *others = list_of(grid, other, &other_count);
        if (other_count == count && memcmp(lines, others, count * sizeof *lines) == 0) {
            return other;
        }
    }
    index_table_add(known, search.hash, (uint32_t)block);
    return block;
}

static GByteArray *encode_grid(const block_grid *grid, size_t entries, size_t *last_offset)
{
    size_t blocks = grid->columns * grid->rows;
    GByteArray *bytes = bytes_of_size(2 * (HEADER_WORDS + 3 * blocks + entries));
    uint8_t *offsets = put_16(bytes->data, (uint32_t)(int32_t)grid->origin.x);
    offsets = put_16(offsets, (uint32_t)(int32_t)grid->origin.y);
    offsets = put_16(put_16(offsets, (uint32_t)grid->columns), (uint32_t)grid->rows);
    uint8_t *at = offsets + 2 * blocks;
    index_table known = {0};
    for (size_t block = 0; block < blocks; block++) {
        size_t count, alike = first_alike(grid, &known, block);
        if (alike < block) {
            memcpy(offsets + 2 * block, offsets + 2 * alike, 2);
            continue;
        }
        *last_offset = (size_t)(at - bytes->data) / 2;
        put_16(offsets + 2 * block, (uint32_t)*last_offset);
        const uint16_t *lines = list_of(grid, block, &count);
        at = put_16(at, 0);
        for (size_t i = 0; i < count; i++) {
            at = put_16(at, lines[i]);
        }
        at = put_16(at, END_OF_LIST);
    }
    index_table_free(&known);
    if (*last_offset > UINT16_MAX) {
        g_byte_array_unref(bytes);
        return NULL;
    }
    return g_byte_array_set_size(bytes, (guint)(at - bytes->data));
}

// A counting sort: the lines are walked once to count, and once to fill.
GByteArray *encode_blockmap(const map_outline *map, size_t *last_offset)
{
    block_grid grid = grid_round(map);
    size_t blocks = grid.columns * grid.rows;
    g_autofree uint32_t *ends = grid.ends = g_new0(uint32_t, blocks);
    for (size_t i = 0; i < map->lines.count && grid.entries <= MOST_ENTRIES; i++) {
        add_line(&grid, &map->for_compiler.items[i], i);
    }
    size_t entries = grid.entries;
    if (entries > MOST_ENTRIES || map->lines.count > END_OF_LIST) {
        return NULL;
    }
    for (uint32_t block = 0, start = 0; block < blocks; block++) {
        uint32_t count = ends[block];
        ends[block] = start;
        start += count;
    }
    g_autofree uint16_t *lines = g_new0(uint16_t, entries + 1);
    grid.lines = lines;
    for (size_t i = 0; i < map->lines.count; i++) {
        add_line(&grid, &map->for_compiler.items[i], i);
    }
    return encode_grid(&grid, entries, last_offset);
}
