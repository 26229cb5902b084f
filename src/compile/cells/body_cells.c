// Finding the cells that together fill a finely divided convex body or room, so that they can be
// merged in one step.
//
// A face does not cut a wedge where the wedge is thinner than the tolerance. The wedge's tip then
// sticks out of the body, and would stop the cells from merging pair by pair. So they are gathered
// by a flood fill, which is accepted if their volume matches the body's.
#include "compile/cells/stages.h"
#include "compile/tree/bodies.h"

// Smaller bodies have no such wedges, and merge quickly enough.
enum {
    FEWEST_POLYGONS = 256
};

typedef struct body_flood {
    const clv_cells *cells;
    edge_graph graph;
    body_set found;
    uint32_t *reached_by;    // for each cell, the last body whose flood came to it, plus one
    uint32_t *classified_by; // the same for each side
    bool *bounds_body;       // for each side, whether that whole body lies behind it
    body_cells made;
} body_flood;

// Records whether the whole body lies behind the side, and if so lists the side, once. `joint` is
// where the search for the body's furthest point starts. False when out of memory.
static bool classify_side(body_flood *work, uint32_t body_index, uint32_t side, uint32_t *joint)
{
    if (work->classified_by[side] == body_index + 1) {
        return true;
    }
    clv_plane plane = cells_side_plane(work->cells, side);
    *joint =
        body_support(&work->found.bodies.items[body_index], &work->graph, plane.normal, *joint);
    work->classified_by[side] = body_index + 1;
    work->bounds_body[side] = plane_distance(plane, work->graph.joints.items[*joint]) <=
                              MERGE_TOLERANCES * work->cells->tolerance;
    return !work->bounds_body[side] || ARRAY_PUSH(work->made.sides, side);
}

static bool reach(body_flood *work, uint32_t body_index, uint32_t index)
{
    bool is_new = work->reached_by[index] != body_index + 1;
    work->reached_by[index] = body_index + 1;
    clv_contents contents =
        work->found.bodies.items[body_index].is_hollow ? CLV_CONTENTS_EMPTY : CLV_CONTENTS_SOLID;
    const cell *at = &work->cells->cells.items[index];
    return !is_new || at->contents != contents || at->is_ground ||
           ARRAY_PUSH(work->made.members, index);
}

// Lists the cells that are reached from the body's centre, and sums their volume. The flood
// crosses only open portals whose planes cut the body.
static bool flood(body_flood *work, uint32_t body_index, double *volume)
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
            done = classify_side(work, body_index, cells->sides.items[at->first_side + i], &joint);
        }
        for (uint32_t i = 0; done && i < at->portal_count; i++) {
            const cell_portal *portal =
                &cells->portals.items[cells->cell_portals.items[at->first_portal + i]];
            uint32_t side =
                2 * (uint32_t)portal->node + (portal->cell[FRONT] == index ? FRONT : BACK);
            done = classify_side(work, body_index, side, &joint) &&
                   (work->bounds_body[side] || portal->is_closed ||
                    reach(work, body_index, portal_other_cell(portal, index)));
        }
    }
    return done;
}

static void measure_bodies(const clv_scene *scene, const body_set *found,
                           polyhedron_measures *sizes)
{
    for (size_t i = 0; i < scene->mesh.polygons.count; i++) {
        uint32_t index = found->body_of_polygon[i];
        const polygon *face = &scene->mesh.polygons.items[i];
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

static bool is_large(const body *solid)
{
    return solid->polygon_count >= FEWEST_POLYGONS;
}

static bool visit_bodies(body_flood *work, body_cells_visitor visit, void *context)
{
    const clv_cells *cells = work->cells;
    const clv_allocator *heap = cells->heap;
    polyhedron_measures *sizes = HEAP_NEW(heap, polyhedron_measures, work->found.bodies.count);
    work->reached_by = HEAP_NEW(heap, uint32_t, cells->cells.count);
    work->classified_by = HEAP_NEW(heap, uint32_t, 2 * cells->nodes.count);
    work->bounds_body = HEAP_NEW(heap, bool, 2 * cells->nodes.count);
    bool done = sizes && work->reached_by && work->classified_by && work->bounds_body;
    if (done) {
        measure_bodies(cells->scene, &work->found, sizes);
    }
    for (uint32_t i = 0; done && i < work->found.bodies.count; i++) {
        double volume = 0;
        if (is_large(&work->found.bodies.items[i])) {
            // Anything inside it leaves the volume short. One thinner than the snap has no cells.
            done = flood(work, i, &volume) &&
                   (work->made.members.count == 0 ||
                    fabs(volume - fabs(sizes[i].volume)) >
                        SURFACE_TOLERANCES * cells->tolerance * sizes[i].area ||
                    visit(context, &work->made));
        }
    }
    heap_free(heap, sizes);
    heap_free(heap, work->reached_by);
    heap_free(heap, work->classified_by);
    heap_free(heap, work->bounds_body);
    return done;
}

bool cells_visit_bodies(clv_cells *cells, body_cells_visitor visit, void *context)
{
    const clv_scene *scene = cells->scene;
    if (scene->mesh.polygons.count < FEWEST_POLYGONS || !scene_is_mesh_alone(scene)) {
        return true;
    }
    body_flood work = {.cells = cells,
                       .made = {.members.heap = cells->heap, .sides.heap = cells->heap}};
    bool done =
        edge_graph_build(&work.graph, scene) && bodies_find(&work.found, scene, &work.graph);
    bool has_any = false;
    for (size_t i = 0; done && i < work.found.bodies.count; i++) {
        has_any |= is_large(&work.found.bodies.items[i]);
    }
    done = done && (!has_any || (cells_link_portals(cells) && visit_bodies(&work, visit, context)));
    bodies_free(&work.found);
    edge_graph_free(&work.graph);
    ARRAY_FREE(work.made.members);
    ARRAY_FREE(work.made.sides);
    return done;
}
