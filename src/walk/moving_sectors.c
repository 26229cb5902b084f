// Makes movers of a floor plan's moving floors and ceilings.
//
// Each becomes a slab: its flat, with a skirt of walls long enough to reach the neighbouring
// sectors wherever both have moved. The part of the skirt that is out of sight lies in the solid. A
// second mover, the shaft, never moves. It has the walls that the slab uncovers, such as a door's
// tracks.
#include "level/plan_faces.h"
#include "level/plan_storeys.h"
#include "walk/walk_world.h"

typedef struct slab_builder {
    walk_world *world;
    const floor_plan *plan;
    const plan_layout *layout;
    const machine **machines;                   // each sector's for its floor and ceiling, or NULL
    uint32_t *first_subsector, *next_subsector; // each sector's subsectors, counted from 1
    plan_face face;
    clv_error *error;
} slab_builder;

// Returns the sector that is seen across an edge, or NO_INDEX at a solid wall.
static uint32_t sector_beyond(const slab_builder *build, uint32_t edge)
{
    return !layout_wall(build->layout, edge, edge).beyond
               ? NO_INDEX
               : layout_subsector_of(build->layout, edge ^ 1)->shown;
}

static const machine *machine_of(const slab_builder *build, uint32_t sector, int which)
{
    return build->machines[2 * (size_t)sector + (size_t)which];
}

// Returns how far a flat can move in the given direction, in the plan's units. Downward is
// negative, and a flat that does not move that way gives 0.
static double travel(const slab_builder *build, uint32_t sector, int which, bool upward)
{
    const machine *moves = machine_of(build, sector, which);
    transform back = transform_inverse(&build->plan->place);
    double home = moves ? transform_direction(&back, moves->home).z : 0;
    double far = moves ? transform_direction(&back, moves->far).z : 0;
    return upward ? greater(greater(home, far), 0) : lesser(lesser(home, far), 0);
}

static bool add_face(slab_builder *build, const plan_texture *texture)
{
    if (build->face.corners.count < 3) {
        build->face.corners.count = 0;
        return true;
    }
    return face_add_to_mesh(&build->face, texture, &build->world->moving->own_source->mesh,
                            build->error);
}

static bool add_flat(slab_builder *build, const subsector *area, int which)
{
    const plan_flat *flat = &build->plan->sectors.items[area->shown].flats[which];
    uint32_t at = area->edge;
    bool done = true;
    do {
        done = face_add_flat_corner(&build->face, flat, plan_edge_start(build->layout, at)) ||
               FAIL_MEMORY(build->error);
        at = which == FLOOR ? build->layout->edges.items[at].next
                            : build->layout->edges.items[at].previous;
    } while (done && at != area->edge);
    return done && add_face(build, &flat->paint);
}

// Returns the heights of a sector's flat, raised by `lift`, at an edge's two ends. The left end, as
// seen from the edge's subsector, comes first.
static rise rise_along(const slab_builder *build, uint32_t edge, uint32_t sector, int which,
                       double lift)
{
    plan_point ends[] = {plan_edge_start(build->layout, edge ^ 1),
                         plan_edge_start(build->layout, edge)};
    rise heights = rise_of(&build->plan->sectors.items[sector].flats[which], ends);
    return (rise){{heights.at[0] + lift, heights.at[1] + lift}};
}

// Adds a wall that faces the edge's subsector.
static bool add_wall(slab_builder *build, uint32_t edge, int part, band shape)
{
    plan_wall wall = layout_wall(build->layout, edge, edge);
    const plan_texture *texture = wall_texture(&wall, part, build->face.materials);
    band_stop stops[BAND_MOST_STOPS];
    size_t count = band_stops(&shape, stops);
    bool done = true;
    for (size_t i = 0; done && i < 2 * count; i++) {
        band_stop stop = stops[i < count ? i : 2 * count - 1 - i];
        done = face_add_wall_corner(&build->face, &wall, texture, stop.along,
                                    i < count ? stop.bottom : stop.top) ||
               FAIL_MEMORY(build->error);
    }
    return done && add_face(build, texture);
}

// Adds one subsector's share of a slab. The skirt runs from the flat to the neighbour's flat, and
// on by as far as the two can move apart.
static bool add_slab(slab_builder *build, const subsector *area, int which)
{
    uint32_t own = area->shown;
    bool done = add_flat(build, area, which), is_up = which == CEILING;
    FOR_EACH_EDGE (build->layout, area->edge, edge) {
        uint32_t other = layout_subsector_of(build->layout, edge ^ 1)->shown;
        if (done && other != NO_INDEX && other != own && sector_beyond(build, edge ^ 1) == own) {
            double slack = travel(build, other, which, is_up) - travel(build, own, which, !is_up);
            rise rim = rise_along(build, edge ^ 1, own, which, 0),
                 hem = rise_along(build, edge ^ 1, other, which, slack);
            done = add_wall(build, edge ^ 1, which,
                            (band){1, {is_up ? rim : hem}, {is_up ? hem : rim}});
        }
    }
    return done;
}

// Adds the walls along an edge over the heights that the moving flat uncovers. A wall that belongs
// to a moving neighbour is left to that neighbour's skirt.
static bool add_shaft_wall(slab_builder *build, uint32_t edge, uint32_t own, int which)
{
    bool is_up = which == CEILING;
    rise rest = rise_along(build, edge, own, which, 0),
         widest = rise_along(build, edge, own, which, travel(build, own, which, is_up));
    rise low = is_up ? rest : widest, high = is_up ? widest : rest;
    uint32_t other = sector_beyond(build, edge);
    plan_wall wall = layout_wall(build->layout, edge, edge);
    if (other == NO_INDEX) {
        return add_wall(build, edge, MIDDLE, wall_band(&wall, MIDDLE, low, high));
    }
    bool done = true;
    for (int part = LOWER; done && other != own && part <= UPPER; part++) {
        done = machine_of(build, other, part) ||
               add_wall(build, edge, part, wall_band(&wall, part, low, high));
    }
    return done;
}

static bool add_shaft(slab_builder *build, const subsector *area, int which)
{
    // A closed sector has a floor among the static polygons, but no ceiling, so it gets one here.
    bool done =
        area->is_open || machine_of(build, area->shown, CEILING) || add_flat(build, area, CEILING);
    FOR_EACH_EDGE (build->layout, area->edge, edge) {
        done = done && add_shaft_wall(build, edge, area->shown, which);
    }
    return done;
}

static bool add_mover(slab_builder *build, uint32_t sector, int which,
                      bool (*add)(slab_builder *build, const subsector *area, int which),
                      uint32_t *index)
{
    bool done = true;
    for (uint32_t at = build->first_subsector[sector]; done && at > 0;
         at = build->next_subsector[at - 1]) {
        done = add(build, &build->layout->leaves.items[at - 1], which);
    }
    return done && walk_world_close_mover(build->world, index, build->error);
}

// Returns the edge that a wall stands on, or NO_INDEX. The wall lies in the line of the node
// `home`. This descends to the subsector in front of the wall, and takes the edge in that line
// which passes nearest to its centre.
static uint32_t edge_of_wall(const plan_layout *layout, uint32_t home, clv_vec3 centre,
                             clv_vec3 normal)
{
    uint32_t at = layout->root, found = NO_INDEX;
    while (!(at & LEAF_BIT)) {
        const partition_node *split = &layout->nodes.items[at];
        at = split->child[at == home ? vec3_dot(split->plane.normal, normal) < 0
                                     : plane_distance(split->plane, centre) <= 0];
    }
    double least = HUGE_VAL;
    FOR_EACH_EDGE (layout, layout->leaves.items[at & ~LEAF_BIT].edge, edge) {
        double detour =
            vec3_distance(plan_at(plan_edge_start(layout, edge), centre.z), centre) +
            vec3_distance(plan_at(plan_edge_start(layout, edge ^ 1), centre.z), centre) -
            plan_edge_length(layout, edge);
        if (layout->edges.items[edge].border / 2 == home && detour < least) {
            least = detour;
            found = edge;
        }
    }
    return found;
}

// Which way a polygon faces, in the plan's coordinates.
static clv_vec3 own_normal(const slab_builder *build, size_t index)
{
    transform back = transform_inverse(&build->plan->place);
    return transform_normal(&back, build->world->tree->planes.items[index].normal);
}

// Hides a lower or upper wall whose neighbour's flat moves, and lets the walker through a middle
// texture on a passable linedef, unless a solid 3D floor is behind it.
static void classify_wall(const slab_builder *build, size_t index, uint32_t home)
{
    walk_world *world = build->world;
    clv_vec3 centre =
        plan_own_point(build->plan, polygon_centre(tree_polygon_winding(world->tree, index)));
    uint32_t edge = edge_of_wall(build->layout, home, centre, own_normal(build, index));
    uint32_t other = edge == NO_INDEX || !layout_flats_of(build->layout, edge)
                         ? NO_INDEX
                         : sector_beyond(build, edge);
    if (other == NO_INDEX) {
        return;
    }
    const plan_flat *flats = build->plan->sectors.items[other].flats;
    plan_point under = {centre.x, centre.y};
    int part = centre.z < plan_height(&flats[FLOOR], under)     ? LOWER
               : centre.z > plan_height(&flats[CEILING], under) ? UPPER
                                                                : MIDDLE;
    uint32_t side = build->layout->edges.items[edge].side;
    if (part == MIDDLE) {
        storey behind = storey_at(build->plan, other, centre);
        world->passes_polygon[index] = side != NO_INDEX &&
                                       build->plan->lines.items[side / 2].is_passable &&
                                       storey_contents(&behind) != CLV_CONTENTS_SOLID;
    } else if (machine_of(build, other, part)) {
        walk_world_hide_polygon(world, index);
    }
}

// Whether a polygon in a subsector is its floor or ceiling, and that moves.
static bool is_moving_flat(const slab_builder *build, size_t index, uint32_t sector)
{
    const walk_world *world = build->world;
    int which = own_normal(build, index).z > 0 ? FLOOR : CEILING;
    if (world->scene->mesh.polygons.items[index].collision.passable ||
        !machine_of(build, sector, which)) {
        return false;
    }
    clv_vec3 corner =
        plan_own_point(build->plan, tree_polygon_winding(world->tree, index).points[0]);
    const plan_flat *flat = &build->plan->sectors.items[sector].flats[which];
    return fabs(plan_height(flat, (plan_point){corner.x, corner.y}) - corner.z) <=
           PLAN_CUT_TOLERANCES * build->plan->tolerance;
}

// Hides the static polygons that slabs replace, and marks those that may be walked through.
static void classify_polygons(const slab_builder *build)
{
    walk_world *world = build->world;
    const index_array *homes = &build->layout->homes;
    for (size_t i = 0; i < homes->count; i++) {
        size_t index = build->layout->first_polygon + i;
        uint32_t home = homes->items[i];
        if (!(home & LEAF_BIT)) {
            classify_wall(build, index, home);
        } else if (is_moving_flat(build, index,
                                  build->layout->leaves.items[home & ~LEAF_BIT].shown)) {
            walk_world_hide_polygon(world, index);
        }
    }
}

static bool add_slabs(slab_builder *build)
{
    const machine *machines = build->world->machinery->machines.items;
    size_t sector_count = build->plan->sectors.count;
    for (size_t i = 0; i < build->world->machinery->machines.count; i++) {
        if (machines[i].kind >= MACHINE_FLOOR &&
            &build->world->scene->layouts.items[machines[i].plan] == build->layout &&
            machines[i].index < sector_count) {
            build->machines[2 * (size_t)machines[i].index + (machines[i].kind == MACHINE_CEILING)] =
                &machines[i];
        }
    }
    for (uint32_t i = 0; i < build->layout->leaves.count; i++) {
        uint32_t sector = build->layout->leaves.items[i].shown;
        if (sector != NO_INDEX) {
            build->next_subsector[i] = build->first_subsector[sector];
            build->first_subsector[sector] = i + 1;
        }
    }
    classify_polygons(build);
    bool done = true;
    for (uint32_t i = 0, shaft; done && i < 2 * sector_count; i++) {
        done = !build->machines[i] ||
               (add_mover(build, i / 2, i % 2, add_slab,
                          &build->world->mover_of_machine[build->machines[i] - machines]) &&
                add_mover(build, i / 2, i % 2, add_shaft, &shaft));
    }
    return done;
}

static bool detach_plan(walk_world *world, const plan_layout *layout, clv_error *error)
{
    const floor_plan *plan = layout->plan;
    slab_builder build = {
        .world = world,
        .plan = plan,
        .layout = layout,
        .machines = HEAP_NEW(world->scene->heap, const machine *, 2 * plan->sectors.count),
        .first_subsector = HEAP_NEW(world->scene->heap, uint32_t, plan->sectors.count),
        .next_subsector = HEAP_NEW(world->scene->heap, uint32_t, layout->leaves.count),
        .face = {plan, world->scene->source->materials.items, .corners.heap = world->scene->heap},
        .error = error};
    bool done =
        ((build.machines && build.first_subsector && build.next_subsector) || FAIL_MEMORY(error)) &&
        add_slabs(&build);
    heap_free(world->scene->heap, build.machines);
    heap_free(world->scene->heap, build.first_subsector);
    heap_free(world->scene->heap, build.next_subsector);
    ARRAY_FREE(build.face.corners);
    return done;
}

bool walk_world_detach_sectors(walk_world *world, clv_error *error)
{
    bool done = true;
    for (size_t i = 0; done && i < world->scene->layouts.count; i++) {
        done = detach_plan(world, &world->scene->layouts.items[i], error);
    }
    return done;
}
