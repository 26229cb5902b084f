#include "support/landscapes.h"

#include "base/hash.h"
#include "source/terrain_tiles.h"
#include "support/check.h"

double hills_at(double u, double v)
{
    return 0.55 * sin(9 * u + 2 * sin(7 * v)) * cos(8 * v) +
           0.3 * sin(31 * u + 17 * v) * sin(27 * v) + 0.1 * sin(113 * u) * sin(97 * v + 40 * u);
}

void add_hills(clv_scene *scene, uint32_t rows, uint32_t columns, uint32_t voids_every)
{
    terrain ground = {.rows = rows,
                      .columns = columns,
                      .heights = ALLOCATE(float, (size_t)(rows + 2) * (columns + 1)),
                      .origin = {-2, 1.5, 0},
                      .scale = {4.0 / columns, 3.0 / rows, 0.3}};
    require(ground.heights, "out of memory");
    uint64_t seed = 1;
    for (uint32_t row = 0, i = 0; row < rows + 2; row++) {
        for (uint32_t column = 0; column <= columns; column++) {
            bool is_void = voids_every > 0 && random_below(&seed, voids_every) == 0;
            ground.heights[i++] =
                is_void ? NAN : (float)hills_at((double)column / columns, (double)row / rows);
        }
    }
    require_ok(source_add_terrain(scene->own_source, ground, &error));
    require_ok(terrain_paint_atlas(scene->own_source, scene->source->terrains.items, &error));
}
