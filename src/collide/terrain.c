// Collision with terrain, which is solid from its surface down.
#include "collide/terrain.h"

#include "collide/shapes.h"

// To learn whether the ground ends at an edge, it is sampled this share of the edge's length
// outside.
#define BEYOND_EDGE_SHARE 1e-3

// A cliff reaches this far below the box, so that the box cannot touch its lower edge.
#define CLIFF_DEPTH_TOLERANCES 4

typedef struct contact_search {
    const terrain *ground;
    moving_box box;
    bool is_segment;
    double tolerance;
    contact *first;
    uint32_t triangle;
} contact_search;

// Gives the vertical face under one of a triangle's edges, if the ground ends there, at a hole or
// at the terrain's border.
static bool find_cliff(const terrain *ground, const clv_vec3 triangle[3], size_t edge,
                       double bottom, clv_vec3 cliff[4], clv_plane *plane)
{
    clv_vec3 a = triangle[edge], b = triangle[ring_next(edge, 3)];
    clv_vec3 outward = vec3_cross(vec3_sub(b, a), vec3_axis(2));
    if (!isnan(terrain_surface_at(
            ground, vec3_add_scaled(vec3_lerp(a, b, 0.5), outward, BEYOND_EDGE_SHARE)))) {
        return false;
    }
    memcpy(cliff, (clv_vec3[]){b, a, {a.x, a.y, bottom}, {b.x, b.y, bottom}}, 4 * sizeof *cliff);
    *plane = plane_through(a, outward);
    return true;
}

static bool meets_cliff(const contact_search *search, const clv_vec3 triangle[3], double bottom)
{
    bool meets = false;
    for (size_t i = 0; i < 3; i++) {
        clv_vec3 cliff[4];
        clv_plane plane;
        meets |= find_cliff(search->ground, triangle, i, bottom, cliff, &plane) &&
                 box_meets_polygon(&search->box, (winding){cliff, 4}, plane, search->tolerance,
                                   search->first);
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
        bounds.min.z = lesser(bounds.min.z, lowest) - CLIFF_DEPTH_TOLERANCES * search->tolerance;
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

// Terrain has cells only near other geometry.
static void locate_terrains(const collider *with, clv_vec3 point, clv_location *found)
{
    const clv_source *source = with->scene->source;
    for (size_t i = 0; i < source->terrains.count; i++) {
        if (found->contents != CLV_CONTENTS_SOLID &&
            terrain_contains(&source->terrains.items[i], point)) {
            *found = (clv_location){NO_INDEX, CLV_CONTENTS_SOLID, NO_INDEX};
        }
    }
}

static void note_triangle(const collider *with, probe *way, size_t terrain_index, uint32_t triangle)
{
    if (triangle != NO_INDEX) {
        way->polygon = scene_terrain_start(with->scene, terrain_index) + triangle;
    }
}

static void trace_terrains(const collider *with, probe *way)
{
    const clv_source *source = with->scene->source;
    for (size_t i = 0; i < source->terrains.count; i++) {
        note_triangle(with, way, i,
                      terrain_trace(&source->terrains.items[i], way->box.start, way->box.end,
                                    with->tolerance, &way->first));
    }
}

static void sweep_terrains(const collider *with, probe *way)
{
    const clv_source *source = with->scene->source;
    for (size_t i = 0; i < source->terrains.count; i++) {
        note_triangle(
            with, way, i,
            terrain_sweep(&source->terrains.items[i], &way->box, with->tolerance, &way->first));
    }
}

typedef struct gathering {
    const terrain *ground;
    obstacle_set *obstacles;
    bool done;
} gathering;

static bool gather_block(void *context, terrain_block block, clv_box bounds)
{
    gathering *job = context;
    bounds.min.z = lesser(bounds.min.z, job->obstacles->reach.min.z);
    if (!job->done || !boxes_overlap(bounds, job->obstacles->reach)) {
        return false;
    }
    if (block.level > 0 || terrain_is_hole(job->ground, block.row, block.column)) {
        return true;
    }
    clv_vec3 triangles[2][3], cliff[4];
    clv_plane plane;
    terrain_tile_triangles(job->ground, block.row, block.column, triangles);
    for (size_t half = 0; half < 2; half++) {
        job->done =
            job->done && obstacles_add_polygon(job->obstacles, (winding){triangles[half], 3});
        for (size_t i = 0; job->done && i < 3; i++) {
            job->done = !find_cliff(job->ground, triangles[half], i, bounds.min.z, cliff, &plane) ||
                        obstacles_add_polygon(job->obstacles, (winding){cliff, 4});
        }
    }
    return false;
}

static bool gather_terrains(const collider *with, obstacle_set *obstacles)
{
    gathering job = {.obstacles = obstacles, .done = true};
    for (size_t i = 0; i < with->scene->source->terrains.count; i++) {
        job.ground = &with->scene->source->terrains.items[i];
        terrain_walk(job.ground, (grid_point){0, 0}, gather_block, &job);
    }
    return job.done;
}

const shape_kind terrain_shapes = {locate_terrains, trace_terrains, sweep_terrains,
                                   gather_terrains};
