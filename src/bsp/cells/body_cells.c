// The cells that together fill a finely divided convex body.
//
// A face does not cut a wedge where that is thinner than the tolerance, so its tip sticks out, and
// would stop the cells from merging pair by pair. They are gathered by a flood instead.
#include "bsp/bodies.h"
#include "bsp/cells/cells.h"

// Smaller bodies have no such wedges, and merge quickly enough.
enum {
    FEWEST_POLYGONS = 256
};

typedef struct body_size {
    double volume, area;
} body_size;

typedef struct gatherer {
    const clv_cells *cells;
    edge_graph graph;
    body_set found;
    uint32_t *reached_by; // for each cell, the last body whose flood came to it, plus one
    uint32_t *judged_by;  // the same for each side
    bool *bounds_body;    // for each side, that judgement
    body_cells made;
} gatherer;

// Whether the whole body lies behind the side. If so, it is listed once.
static bool judge_side(gatherer *work, uint32_t body_index, uint32_t side, uint32_t *joint)
{
    if (work->judged_by[side] == body_index + 1) {
        return true;
    }
    clv_plane plane = cells_side_plane(work->cells, side);
    *joint =
        body_support(&work->found.bodies.items[body_index], &work->graph, plane.normal, *joint);
    work->judged_by[side] = body_index + 1;
    work->bounds_body[side] = plane_distance(plane, work->graph.joints.items[*joint]) <=
                              MERGE_TOLERANCES * work->cells->tolerance;
    return !work->bounds_body[side] || ARRAY_PUSH(work->made.sides, side);
}

static bool reach(gatherer *work, uint32_t body_index, uint32_t index)
{
    bool is_new = work->reached_by[index] != body_index + 1;
    work->reached_by[index] = body_index + 1;
    return !is_new || work->cells->cells.items[index].contents != CLV_CONTENTS_SOLID ||
           ARRAY_PUSH(work->made.members, index);
}

// From the body's centre, through solid cells, and across every plane that cuts the body.
static bool flood(gatherer *work, uint32_t body_index, double *volume)
{
    const clv_cells *cells = work->cells;
    const body *solid = &work->found.bodies.items[body_index];
    uint32_t joint = solid->extremes[0][0];
    work->made.members.count = work->made.sides.count = 0;
    bool done = reach(work, body_index, cells_find(cells, solid->centre));
    for (size_t next = 0; done && next < work->made.members.count; next++) {
        uint32_t index = work->made.members.items[next];
        const cell *at = &cells->cells.items[index];
        *volume += at->volume;
        for (uint32_t i = 0; done && i < at->side_count; i++) {
            done = judge_side(work, body_index, cells->sides.items[at->first_side + i], &joint);
        }
        for (uint32_t i = 0; done && i < at->portal_count; i++) {
            const portal *door =
                &cells->portals.items[cells->cell_portals.items[at->first_portal + i]];
            uint32_t side = 2 * (uint32_t)door->node + (door->cell[FRONT] == index ? FRONT : BACK);
            done = judge_side(work, body_index, side, &joint) &&
                   (work->bounds_body[side] ||
                    reach(work, body_index, portal_other_cell(door, index)));
        }
    }
    return done;
}

static void measure_bodies(const clv_scene *scene, const body_set *found, body_size *sizes)
{
    for (size_t i = 0; i < scene->polygons.count; i++) {
        uint32_t index = found->body_of_polygon[i];
        const polygon *face = &scene->polygons.items[i];
        clv_vec3 hub = scene_corner(scene, face, 0)->position;
        for (uint32_t k = 2; index != NO_INDEX && k < face->corner_count; k++) {
            clv_vec3 spanned = vec3_cross(vec3_sub(scene_corner(scene, face, k - 1)->position, hub),
                                          vec3_sub(scene_corner(scene, face, k)->position, hub));
            sizes[index].volume +=
                vec3_dot(spanned, vec3_sub(hub, found->bodies.items[index].centre)) / 6;
            sizes[index].area += vec3_length(spanned) / 2;
        }
    }
}

static bool is_large_solid(const body *solid)
{
    return !solid->is_hollow && solid->polygon_count >= FEWEST_POLYGONS;
}

static bool visit_bodies(gatherer *work, body_cells_visitor visit, void *context)
{
    const clv_cells *cells = work->cells;
    const clv_allocator *heap = cells->heap;
    body_size *sizes = HEAP_NEW(heap, body_size, work->found.bodies.count);
    work->reached_by = HEAP_NEW(heap, uint32_t, cells->cells.count);
    work->judged_by = HEAP_NEW(heap, uint32_t, 2 * cells->nodes.count);
    work->bounds_body = HEAP_NEW(heap, bool, 2 * cells->nodes.count);
    bool done = sizes && work->reached_by && work->judged_by && work->bounds_body;
    if (done) {
        measure_bodies(cells->scene, &work->found, sizes);
    }
    for (uint32_t i = 0; done && i < work->found.bodies.count; i++) {
        double volume = 0;
        if (is_large_solid(&work->found.bodies.items[i])) {
            // A cavity leaves the volume short.
            done = flood(work, i, &volume) &&
                   (fabs(volume - sizes[i].volume) >
                        SURFACE_TOLERANCES * cells->tolerance * sizes[i].area ||
                    visit(context, &work->made));
        }
    }
    heap_free(heap, sizes);
    heap_free(heap, work->reached_by);
    heap_free(heap, work->judged_by);
    heap_free(heap, work->bounds_body);
    return done;
}

bool cells_visit_bodies(clv_cells *cells, body_cells_visitor visit, void *context)
{
    const clv_scene *scene = cells->scene;
    if (scene->polygons.count < FEWEST_POLYGONS || scene->brushwork.brushes.count > 0) {
        return true;
    }
    gatherer work = {.cells = cells,
                     .made = {.members.heap = cells->heap, .sides.heap = cells->heap}};
    bool done =
        edge_graph_build(&work.graph, scene) && bodies_find(&work.found, scene, &work.graph);
    bool has_any = false;
    for (size_t i = 0; done && i < work.found.bodies.count; i++) {
        has_any |= is_large_solid(&work.found.bodies.items[i]);
    }
    done = done && (!has_any || (cells_link_portals(cells) && visit_bodies(&work, visit, context)));
    bodies_free(&work.found);
    edge_graph_free(&work.graph);
    ARRAY_FREE(work.made.members);
    ARRAY_FREE(work.made.sides);
    return done;
}
