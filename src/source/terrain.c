// Measuring a terrain, and building and walking its min-max quadtree.
#include "source/terrain.h"

#include "base/input_limits.h"

enum {
    // Smaller blocks are measured when asked for, which keeps the quadtree at 4% of the heights.
    FIRST_STORED_LEVEL = 3,
    LIGHT_SAMPLES_A_SIDE = 256,
    // Slopes are judged at the scale that a picture of it all shows, not by a fine map's rounding.
    PICTURE_ROWS = 1024,
};

_Static_assert(LIMIT_TERRAIN_SIDE - 1 <= 1U << (TERRAIN_LEVELS - 1), "the root must cover it all");

// A chosen light range is this many times the typical fall, so that few slopes go black.
#define LIGHT_RANGE_IN_FALLS 3.2

static const height_range NO_HEIGHTS = {HUGE_VALF, -HUGE_VALF};

void terrain_free_ranges(terrain *ground)
{
    for (unsigned level = 0; level < TERRAIN_LEVELS; level++) {
        heap_free(ground->heap, ground->ranges[level]);
    }
    heap_free(ground->heap, ground->sunlight);
}

void terrain_free(terrain *ground)
{
    terrain_free_ranges(ground);
    heap_free(ground->heap, ground->heights);
    heap_free(ground->heap, ground->tiles);
}

bool terrain_copy(const clv_allocator *heap, const terrain *ground, const transform *place,
                  terrain *copy, clv_error *error)
{
    clv_vec3 factor = {place->x.x, place->y.y, place->z.z};
    transform upright = transform_scaling(vec3_abs(factor));
    if (!vec3_equal(place->x, upright.x) || !vec3_equal(place->y, upright.y) ||
        !vec3_equal(place->z, upright.z)) {
        return FAIL(error, CLV_ERROR_FORMAT,
                    "terrain can be moved and scaled, but not turned or mirrored");
    }
    size_t rows = ground->rows, columns = ground->columns;
    *copy = *ground;
    copy->heap = heap;
    memset(copy->ranges, 0, sizeof copy->ranges);
    copy->sunlight = NULL;
    copy->origin = transform_point(place, ground->origin);
    copy->scale = transform_direction(place, ground->scale);
    copy->light_range *= factor.z;
    copy->heights = heap_copy(heap, ground->heights, (rows + 2) * (columns + 1) * sizeof(float));
    copy->tiles =
        ground->tiles ? heap_copy(heap, ground->tiles, rows * columns * sizeof(uint16_t)) : NULL;
    if (!copy->heights || (ground->tiles && !copy->tiles)) {
        heap_free(heap, copy->heights);
        heap_free(heap, copy->tiles);
        return FAIL_MEMORY(error);
    }
    return true;
}

void terrain_continue_slope(terrain *ground)
{
    float *lighting_row = ground->heights + (size_t)(ground->rows + 1) * (ground->columns + 1);
    for (uint32_t column = 0; column <= ground->columns; column++) {
        lighting_row[column] = 2 * terrain_height(ground, ground->rows, column) -
                               terrain_height(ground, ground->rows - 1, column);
    }
}

// A NaN compares false, and so leaves `range` as it is.
static height_range widened(height_range range, height_range added)
{
    return (height_range){added.low < range.low ? added.low : range.low,
                          added.high > range.high ? added.high : range.high};
}

static height_range measure_block(const terrain *ground, terrain_block block)
{
    uint32_t last_row = terrain_row_after(ground, block.row, 1U << block.level);
    uint32_t last_column = terrain_column_after(ground, block.column, 1U << block.level);
    height_range range = NO_HEIGHTS;
    for (uint32_t row = block.row; row <= last_row; row++) {
        for (uint32_t column = block.column; column <= last_column; column++) {
            float height = terrain_height(ground, row, column);
            range = widened(range, (height_range){height, height});
        }
    }
    return range;
}

height_range terrain_measure(const terrain *ground)
{
    return measure_block(ground, (terrain_block){.level = TERRAIN_LEVELS - 1});
}

height_range terrain_block_range(const terrain *ground, terrain_block block)
{
    return block.level < FIRST_STORED_LEVEL
               ? measure_block(ground, block)
               : ground->ranges[block.level][terrain_block_index(ground, block)];
}

// Returns how many quarters lie on the terrain. Bits 0 and 1 of `first` mean east and south.
static size_t quarters_of(const terrain *ground, terrain_block block, unsigned first,
                          terrain_block quarters[4])
{
    size_t count = 0;
    unsigned level = block.level - 1;
    for (unsigned i = 0; i < 4; i++) {
        quarters[count] = (terrain_block){level, block.row + ((i ^ first) >> 1 << level),
                                          block.column + (((i ^ first) & 1) << level)};
        count += quarters[count].row < ground->rows && quarters[count].column < ground->columns;
    }
    return count;
}

static height_range join_quarters(const terrain *ground, terrain_block block)
{
    terrain_block quarters[4];
    height_range range = NO_HEIGHTS;
    for (size_t i = quarters_of(ground, block, 0, quarters); i-- > 0;) {
        range = widened(range, terrain_block_range(ground, quarters[i]));
    }
    return range;
}

static bool store_ranges(terrain *ground, unsigned level)
{
    heap_free(ground->heap, ground->ranges[level]);
    height_range *next = HEAP_NEW(ground->heap, height_range, terrain_block_count(ground, level));
    ground->ranges[level] = next;
    for (uint32_t row = 0; next && row < ground->rows; row += 1U << level) {
        for (uint32_t column = 0; column < ground->columns; column += 1U << level) {
            terrain_block block = {level, row, column};
            *next++ = level == FIRST_STORED_LEVEL ? measure_block(ground, block)
                                                  : join_quarters(ground, block);
        }
    }
    return ground->ranges[level] != NULL;
}

double terrain_typical_drop(const terrain *ground)
{
    double squares = 0, count = 0;
    for (uint32_t row = 0; row < ground->rows; row += 1 + ground->rows / LIGHT_SAMPLES_A_SIDE) {
        for (uint32_t column = 0; column <= ground->columns;
             column += 1 + ground->columns / LIGHT_SAMPLES_A_SIDE) {
            double fall =
                terrain_drop_to_light(ground, row, column, 1 + ground->rows / PICTURE_ROWS);
            squares += fall * fall;
            count += fall != 0; // a sea or a plain says nothing about the hills
        }
    }
    return squares > 0 ? sqrt(squares / count) : 0;
}

bool terrain_finish(terrain *ground, clv_error *error)
{
    ground->tile_count = 0;
    for (uint32_t row = 0; row < ground->rows; row++) {
        for (uint32_t column = 0; column < ground->columns; column++) {
            ground->tile_count += !terrain_is_hole(ground, row, column);
        }
    }
    if (ground->tile_count == 0) {
        return FAIL(error, CLV_ERROR_FORMAT, "every tile of the terrain is a hole");
    }
    unsigned level = FIRST_STORED_LEVEL;
    do {
        if (!store_ranges(ground, level)) {
            return FAIL_MEMORY(error);
        }
        ground->top_level = level;
    } while (terrain_block_count(ground, level++) > 1);
    ground->range = terrain_block_range(ground, terrain_root(ground));
    if (ground->light_range == 0) {
        double fall = terrain_typical_drop(ground);
        ground->light_range = fall > 0 ? LIGHT_RANGE_IN_FALLS * fall : ground->scale.y;
    }
    clv_box box = terrain_block_box(ground, terrain_root(ground));
    return (greater(vec3_length(box.min), vec3_length(box.max)) <= LIMIT_COORDINATE ||
            FAIL(error, CLV_ERROR_LIMIT, "the terrain reaches beyond %g", LIMIT_COORDINATE)) &&
           (terrain_cast_shadows(ground) || FAIL_MEMORY(error));
}

clv_box terrain_block_box(const terrain *ground, terrain_block block)
{
    height_range range = terrain_block_range(ground, block);
    uint32_t side = 1U << block.level;
    clv_vec3 corners[] = {terrain_point(ground, block.row, block.column, range.low),
                          terrain_point(ground, terrain_row_after(ground, block.row, side),
                                        terrain_column_after(ground, block.column, side),
                                        range.high)};
    return range.low <= range.high ? box_of_points(corners, 2) : box_empty();
}

static clv_vec3 node_at(const terrain *ground, uint32_t row, uint32_t column)
{
    return terrain_point(ground, row, column, terrain_height(ground, row, column));
}

void terrain_tile_triangles(const terrain *ground, uint32_t row, uint32_t column,
                            clv_vec3 triangles[2][3])
{
    triangles[0][0] = triangles[1][0] = node_at(ground, row, column);
    triangles[0][1] = node_at(ground, row + 1, column);
    triangles[0][2] = triangles[1][1] = node_at(ground, row + 1, column + 1);
    triangles[1][2] = node_at(ground, row, column + 1);
}

double terrain_south_drop(const terrain *ground, uint32_t row, uint32_t column, uint32_t step)
{
    uint32_t south = row < ground->rows ? terrain_row_after(ground, row, step) : row + 1;
    double fall =
        (double)terrain_height(ground, row, column) - terrain_height(ground, south, column);
    return isnan(fall) ? 0 : fall * ground->scale.z / (south - row);
}

double terrain_area(const terrain *ground)
{
    double area = 0;
    for (uint32_t row = 0; row < ground->rows; row++) {
        for (uint32_t column = 0; column < ground->columns; column++) {
            if (!terrain_is_hole(ground, row, column)) {
                clv_vec3 triangles[2][3];
                terrain_tile_triangles(ground, row, column, triangles);
                area += polygon_area((winding){triangles[0], 3}) +
                        polygon_area((winding){triangles[1], 3});
            }
        }
    }
    return area;
}

void terrain_walk(const terrain *ground, grid_point from, block_visitor visit, void *context)
{
    terrain_block stack[3 * TERRAIN_LEVELS + 1] = {terrain_root(ground)};
    for (size_t count = 1; count > 0;) {
        terrain_block block = stack[--count];
        clv_box box = terrain_block_box(ground, block);
        if (!box_is_empty(box) && visit(context, block, box) && block.level > 0) {
            uint32_t half = 1U << (block.level - 1);
            unsigned farthest =
                (from.column < block.column + half ? 1 : 0) | (from.row < block.row + half ? 2 : 0);
            count += quarters_of(ground, block, farthest, stack + count);
        }
    }
}

double terrain_surface_at(const terrain *ground, clv_vec3 point)
{
    grid_point at = terrain_grid_point(ground, point);
    if (!(at.row >= 0 && at.row <= ground->rows && at.column >= 0 &&
          at.column <= ground->columns)) {
        return NAN;
    }
    uint32_t row = (uint32_t)lesser(at.row, ground->rows - 1);
    uint32_t column = (uint32_t)lesser(at.column, ground->columns - 1);
    if (terrain_is_hole(ground, row, column)) {
        return NAN;
    }
    double south = at.row - row, east = at.column - column;
    double third = terrain_height(ground, row + (south > east), column + (south <= east));
    double height = (1 - greater(south, east)) * terrain_height(ground, row, column) +
                    fabs(south - east) * third +
                    lesser(south, east) * terrain_height(ground, row + 1, column + 1);
    return ground->origin.z + height * ground->scale.z;
}
