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

typedef struct contact_search {
    const terrain *ground;
    moving_box box;
    bool is_segment;
    double tolerance;
    contact *first;
    uint32_t triangle;
} contact_search;

// All that lies below a tile is solid, so where the ground ends a box meets a cliff.
static bool meets_cliff(const contact_search *search, const clv_vec3 triangle[3], double bottom)
{
    bool meets = false;
    for (size_t i = 0; i < 3; i++) {
        clv_vec3 a = triangle[i], b = triangle[ring_next(i, 3)];
        clv_vec3 outward = vec3_cross(vec3_sub(b, a), vec3_axis(2));
        clv_vec3 cliff[] = {b, a, {a.x, a.y, bottom}, {b.x, b.y, bottom}};
        if (isnan(terrain_surface_at(search->ground,
                                     vec3_add_scaled(vec3_lerp(a, b, 0.5), outward, 1e-3)))) {
            meets |= box_meets_polygon(&search->box, (winding){cliff, 4}, plane_through(a, outward),
                                       search->tolerance, search->first);
        }
    }
    return meets;
}

static bool find_contact(void *context, terrain_block block, clv_box bounds)
{
    contact_search *search = context;
    const terrain *ground = search->ground;
    const moving_box *box = &search->box;
    if (!search->is_segment) {
        double lowest = lesser(box->start.z, box->end.z) - box->half_size.z;
        bounds.min.z = lesser(bounds.min.z, lowest) - 4 * search->tolerance;
    }
    if (!box_comes_near(box, bounds, search->tolerance, search->first->fraction)) {
        return false;
    }
    if (block.level > 0 || terrain_is_hole(ground, block.row, block.column)) {
        return true;
    }
    clv_vec3 triangles[2][3];
    terrain_tile_triangles(ground, block.row, block.column, triangles);
    for (uint32_t half = 0; half < 2; half++) {
        winding face = {triangles[half], 3};
        clv_plane plane = polygon_plane(face);
        bool meets = search->is_segment
                         ? segment_meets_polygon(box->start, box->end, face, plane,
                                                 search->tolerance, search->first)
                         : box_meets_polygon(box, face, plane, search->tolerance, search->first);
        meets |= !search->is_segment && meets_cliff(search, triangles[half], bounds.min.z);
        if (meets) {
            search->triangle = 2 * (block.row * ground->columns + block.column) + half;
        }
    }
    return false;
}

uint32_t terrain_trace(const terrain *ground, clv_vec3 start, clv_vec3 end, double tolerance,
                       contact *first)
{
    contact_search search = {ground,  {.start = start, .end = end}, true, tolerance, first,
                             NO_INDEX};
    terrain_walk(ground, terrain_grid_point(ground, start), find_contact, &search);
    return search.triangle;
}

uint32_t terrain_sweep(const terrain *ground, const moving_box *box, double tolerance,
                       contact *first)
{
    if (terrain_contains(ground, vec3_add(box->start, (clv_vec3){0, 0, tolerance}))) {
        *first = (contact){.fraction = -1};
        return NO_INDEX;
    }
    contact_search search = {ground, *box, false, tolerance, first, NO_INDEX};
    terrain_walk(ground, terrain_grid_point(ground, box->start), find_contact, &search);
    return search.triangle;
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
