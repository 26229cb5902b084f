// Lighting a terrain from any side, and by a sun whose shadows the ground casts on itself.
#include "source/terrain.h"

// The share of the sky's light that a cliff gets, beside level ground. It gives shadows relief.
#define SKY_ON_A_CLIFF 0.25

// The rise in scaled height for each tile from one node to another, or 0 if either is a void.
static double rise_between(const terrain *ground, double from, double to, uint32_t tiles)
{
    return isnan(to - from) ? 0 : (to - from) * ground->scale.z / tiles;
}

static double rise_to_east(const terrain *ground, uint32_t row, uint32_t column, uint32_t step)
{
    uint32_t west = column < step ? 0 : column - step;
    uint32_t east = terrain_column_after(ground, column, step);
    return rise_between(ground, terrain_height(ground, row, west),
                        terrain_height(ground, row, east), east - west);
}

static double rise_to_north(const terrain *ground, uint32_t row, uint32_t column, uint32_t step)
{
    uint32_t north = row < step ? 0 : row - step, south = terrain_row_after(ground, row, step);
    return rise_between(ground, terrain_height(ground, south, column),
                        terrain_height(ground, north, column), south - north);
}

double terrain_drop_to_light(const terrain *ground, uint32_t row, uint32_t column, uint32_t step)
{
    clv_vec3 way = ground->dress.light_direction;
    double south = terrain_south_drop(ground, row, column, step);
    if (way.x == 0) {
        return way.y < 0 ? -south : south;
    }
    double west = rise_to_east(ground, row, column, step) * ground->scale.y / ground->scale.x;
    return (way.x * west + way.y * south) / sqrt(way.x * way.x + way.y * way.y);
}

double terrain_light_at(const terrain *ground, uint32_t row, uint32_t column, uint32_t step)
{
    if (!ground->sunlight) {
        return terrain_drop_to_light(ground, row, column, step) / ground->light_range;
    }
    // Lambert's law, as a share of what level ground gets.
    clv_vec3 way = ground->dress.light_direction;
    clv_vec3 normal = {-rise_to_east(ground, row, column, step) / ground->scale.x,
                       -rise_to_north(ground, row, column, step) / ground->scale.y, 1};
    double facing = greater(vec3_dot(normal, way) / (way.z * vec3_length(normal)), 0);
    double seen = ground->sunlight[(size_t)row * (ground->columns + 1) + column] / 255.0;
    double sky = SKY_ON_A_CLIFF + (1 - SKY_ON_A_CLIFF) / vec3_length(normal);
    double light = sky + ground->dress.shadow * (facing * seen - sky) - 1;
    // Under a low sun a slope gets many times the light of level ground, and would be washed out.
    return light > 0 ? light / (1 + light) : light;
}

// The grid as the sunlight crosses it: in ranks, which are rows or columns, from the sun's side.
typedef struct sun_sweep {
    uint32_t rank_count, width;   // in nodes
    ptrdiff_t first, ahead, side; // the first node, and the strides to the next rank and along one
    double drift;                 // of a ray along the rank, from one rank to the next: -1 to 1
    double descent;               // of a ray in that step, in scaled height
} sun_sweep;

static sun_sweep sweep_of(const terrain *ground)
{
    clv_vec3 way = ground->dress.light_direction;
    double east = way.x / ground->scale.x, south = -way.y / ground->scale.y;
    ptrdiff_t line = (ptrdiff_t)ground->columns + 1;
    bool by_rows = fabs(south) >= fabs(east);
    double forward = by_rows ? south : east;
    sun_sweep made = {.rank_count = (by_rows ? ground->rows : ground->columns) + 1,
                      .width = (by_rows ? ground->columns : ground->rows) + 1,
                      .ahead = by_rows ? line : 1,
                      .side = by_rows ? 1 : line,
                      .drift = clamp((by_rows ? east : south) / fabs(forward), -1, 1),
                      .descent = -way.z / fabs(forward)};
    if (forward < 0) {
        made.first = made.ahead * (ptrdiff_t)(made.rank_count - 1);
        made.ahead = -made.ahead;
    }
    return made;
}

// A horizon sweep. Parallel rays cross the grid one node apart, and each keeps the height of the
// shadow's top so far. A node reads that from the two rays beside it, so no error adds up along a
// shadow. Ray i crosses this rank at i - `beyond`, and `tops` has width + 1 of them.
static void shade_rank(terrain *ground, const sun_sweep *sweep, ptrdiff_t first, double beyond,
                       double *tops)
{
    double before = NAN;
    for (uint32_t i = 0; i <= sweep->width; i++) {
        ptrdiff_t at = first + sweep->side * (ptrdiff_t)i;
        double height = i < sweep->width ? ground->heights[at] * ground->scale.z : NAN;
        if (i < sweep->width) {
            double top = isinf(tops[i + 1]) ? tops[i]
                         : isinf(tops[i])   ? tops[i + 1]
                                            : tops[i] + beyond * (tops[i + 1] - tops[i]);
            // The edge of a shadow is one step wide, on level ground.
            double seen = 1.5 + (height - top) / sweep->descent;
            ground->sunlight[at] = isnan(seen) ? UINT8_MAX : (uint8_t)(255 * clamp(seen, 0, 1));
        }
        double under = beyond == 0 ? height : height + beyond * (before - height);
        tops[i] -= sweep->descent;
        tops[i] = under > tops[i] ? under : tops[i];
        before = height;
    }
}

bool terrain_cast_shadows(terrain *ground)
{
    heap_free(ground->heap, ground->sunlight);
    ground->sunlight = NULL;
    if (!dress_has_sun(&ground->dress)) {
        return true;
    }
    sun_sweep sweep = sweep_of(ground);
    size_t ray_count = (size_t)sweep.width + sweep.rank_count + 2;
    double *tops = HEAP_NEW(ground->heap, double, ray_count);
    ground->sunlight =
        tops ? HEAP_NEW(ground->heap, uint8_t, (size_t)sweep.width * sweep.rank_count) : NULL;
    for (size_t i = 0; tops && i < ray_count; i++) {
        tops[i] = -HUGE_VAL;
    }
    for (uint32_t rank = 0; ground->sunlight && rank < sweep.rank_count; rank++) {
        double ray = (sweep.drift > 0 ? sweep.rank_count : 0) - rank * sweep.drift;
        shade_rank(ground, &sweep, sweep.first + sweep.ahead * (ptrdiff_t)rank, ray - floor(ray),
                   tops + (size_t)ray);
    }
    heap_free(ground->heap, tops);
    return ground->sunlight != NULL;
}
