#include "query/terrain_query.h"

// A block counts as its box once the box is nearly as far as the nearest tile so far.
#define NEARLY 0.8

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

typedef struct clearance_search {
    const terrain *ground;
    clv_vec3 point;
    double nearest_tile, nearest_box;
} clearance_search;

static bool measure_clearance(void *context, terrain_block block, clv_box box)
{
    clearance_search *search = context;
    double distance = box_distance(box, search->point);
    if (distance >= NEARLY * search->nearest_tile) {
        search->nearest_box = lesser(search->nearest_box, distance);
        return false;
    }
    if (block.level == 0 && !terrain_is_hole(search->ground, block.row, block.column)) {
        clv_vec3 triangles[2][3];
        terrain_tile_triangles(search->ground, block.row, block.column, triangles);
        for (int half = 0; half < 2; half++) {
            clv_plane plane = polygon_plane((winding){triangles[half], 3});
            search->nearest_tile =
                lesser(search->nearest_tile,
                       greater(distance, fabs(plane_distance(plane, search->point))));
        }
    }
    return true;
}

double terrain_clearance(const terrain *ground, clv_vec3 point)
{
    clearance_search search = {ground, point, HUGE_VAL, HUGE_VAL};
    terrain_walk(ground, terrain_grid_point(ground, point), measure_clearance, &search);
    return lesser(search.nearest_tile, search.nearest_box);
}
