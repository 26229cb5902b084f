// Floors and ceilings of a plan that move.
//
// Each becomes a slab: its flat, with a skirt that is long enough to reach the neighbours wherever
// both are. What of the skirt is out of sight lies in the solid. A second mover, which never moves,
// has the walls that the slab uncovers, such as a door's tracks.
#include "bsp/plan/band.h"
#include "bsp/tree.h"
#include "walk/stage.h"

typedef struct lifter {
    stage *set;
    const floor_plan *plan;
    const plan_layout *layout;
    const machine **machines;         // two for each sector, or NULL
    uint32_t *first_leaf, *next_leaf; // a list for each sector, counted from 1
    vertex_array ring;
    clv_error *error;
} lifter;

static uint32_t sector_of_edge(const plan_layout *layout, uint32_t edge)
{
    uint32_t leaf = layout->edges.items[edge].leaf;
    return leaf == NO_INDEX ? NO_INDEX : layout->leaves.items[leaf].shown;
}

static const plan_side *side_of_edge(const lifter *work, uint32_t edge)
{
    uint32_t side = work->layout->edges.items[edge].side;
    return side == NO_INDEX ? NULL : plan_side_of(work->plan, side);
}

// The sector that is seen across the edge, or NO_INDEX at a wall.
static uint32_t sector_beyond(const lifter *work, uint32_t edge)
{
    const plan_side *side = side_of_edge(work, edge);
    return side && side->is_wall ? NO_INDEX : sector_of_edge(work->layout, edge ^ 1);
}

static const machine *machine_of(const lifter *work, uint32_t sector, int which)
{
    return work->machines[2 * (size_t)sector + (size_t)which];
}

// How far a flat ever rises, or sinks as a negative number.
static double travel(const lifter *work, uint32_t sector, int which, bool upward)
{
    const machine *moves = machine_of(work, sector, which);
    return moves && (moves->far.z > 0) == upward ? moves->far.z : 0;
}

static bool add_corner(lifter *work, clv_vec3 position, const plan_paint *paint, plan_point on_face,
                       int light)
{
    vertex corner = vertex_at(position);
    memset(corner.color, (int)clamp(light, 0, UINT8_MAX), 3);
    corner.uv[0] = (float)(paint->offset[0] + paint->scale[0] * on_face.x);
    corner.uv[1] = (float)(paint->offset[1] - paint->scale[1] * on_face.y);
    return ARRAY_PUSH(work->ring, corner) || FAIL_MEMORY(work->error);
}

static bool add_ring(lifter *work, const plan_paint *paint)
{
    polygon face = {.corner_count = (uint32_t)work->ring.count, .material = paint->material};
    work->ring.count = 0;
    return face.corner_count < 3 ||
           scene_add_face(work->set->cast, face, work->ring.items, work->error);
}

static bool add_flat(lifter *work, const plan_leaf *leaf, int which)
{
    const plan_flat *flat = &work->plan->sectors.items[leaf->shown].flats[which];
    uint32_t at = leaf->edge;
    bool done = true;
    do {
        plan_point point = plan_edge_start(work->layout, at);
        clv_vec3 turned = vec3_rotate(plan_at(point, 0), vec3_axis(2), flat->turn);
        done = add_corner(work, plan_at(point, plan_height(flat, point)), &flat->paint,
                          (plan_point){turned.x, turned.y}, flat->light);
        at = which == FLOOR ? work->layout->edges.items[at].next
                            : work->layout->edges.items[at].previous;
    } while (done && at != leaf->edge);
    return done && add_ring(work, &flat->paint);
}

// A sector's flat along an edge, from the left as the edge's leaf sees it.
static rise rise_along(const lifter *work, uint32_t edge, uint32_t sector, int which, double lift)
{
    plan_point ends[] = {plan_edge_start(work->layout, edge ^ 1),
                         plan_edge_start(work->layout, edge)};
    rise level = rise_of(&work->plan->sectors.items[sector].flats[which], ends);
    return (rise){{level.at[0] + lift, level.at[1] + lift}};
}

static const plan_paint *paint_of(const lifter *work, uint32_t edge, int part)
{
    const plan_side *side = side_of_edge(work, edge);
    const plan_flat *own = work->plan->sectors.items[sector_of_edge(work->layout, edge)].flats;
    const plan_flat *other =
        part == MIDDLE ? own : &work->plan->sectors.items[sector_beyond(work, edge)].flats[part];
    const material *looks = work->set->level->materials.items;
    bool under_sky =
        part == UPPER && looks[own[CEILING].paint.material].sky && looks[other->paint.material].sky;
    return side && side->paints[part].material != NO_INDEX && !under_sky ? &side->paints[part]
                                                                         : &other->paint;
}

// Facing the edge's leaf.
static bool add_wall(lifter *work, uint32_t edge, int part, band shape)
{
    const plan_side *side = side_of_edge(work, edge);
    const plan_paint *paint = paint_of(work, edge, part);
    uint32_t number = work->layout->edges.items[edge].side;
    plan_point left = plan_edge_start(work->layout, edge ^ 1),
               right = plan_edge_start(work->layout, edge);
    plan_point origin = side ? work->plan->lines.items[number / 2].ends[number % 2] : left;
    int light = work->plan->sectors.items[sector_of_edge(work->layout, edge)].light +
                (side ? side->light_step : 0);
    band_stop stops[BAND_MOST_STOPS];
    size_t count = band_stops(&shape, stops);
    bool done = true;
    for (size_t i = 0; done && i < 2 * count; i++) {
        band_stop stop = stops[i < count ? i : 2 * count - 1 - i];
        plan_point point = plan_lerp(left, right, stop.along);
        double height = i < count ? stop.bottom : stop.top;
        done = add_corner(work, plan_at(point, height), paint,
                          (plan_point){plan_length(plan_sub(point, origin)), height}, light);
    }
    return done && add_ring(work, paint);
}

static bool add_slab(lifter *work, const plan_leaf *leaf, int which)
{
    uint32_t own = leaf->shown;
    bool done = add_flat(work, leaf, which), is_up = which == CEILING;
    FOR_EACH_EDGE (work->layout, leaf->edge, edge) {
        uint32_t other = sector_of_edge(work->layout, edge ^ 1);
        if (done && other != NO_INDEX && other != own && sector_beyond(work, edge ^ 1) == own) {
            double slack = travel(work, other, which, is_up) - travel(work, own, which, !is_up);
            rise rim = rise_along(work, edge ^ 1, own, which, 0),
                 hem = rise_along(work, edge ^ 1, other, which, slack);
            done = add_wall(work, edge ^ 1, which,
                            (band){1, {is_up ? rim : hem}, {is_up ? hem : rim}});
        }
    }
    return done;
}

static bool add_shaft_wall(lifter *work, uint32_t edge, uint32_t own, int which)
{
    bool is_up = which == CEILING;
    rise rest = rise_along(work, edge, own, which, 0),
         widest = rise_along(work, edge, own, which, travel(work, own, which, is_up));
    rise low = is_up ? rest : widest, high = is_up ? widest : rest;
    uint32_t other = sector_beyond(work, edge);
    if (other == NO_INDEX) {
        return add_wall(work, edge, MIDDLE, (band){1, {low}, {high}});
    }
    rise sill = rise_along(work, edge, other, FLOOR, 0),
         lintel = rise_along(work, edge, other, CEILING, 0);
    return other == own || ((machine_of(work, other, FLOOR) ||
                             add_wall(work, edge, LOWER, (band){2, {low, low}, {high, sill}})) &&
                            (machine_of(work, other, CEILING) ||
                             add_wall(work, edge, UPPER, (band){2, {low, lintel}, {high, high}})));
}

static bool add_shaft(lifter *work, const plan_leaf *leaf, int which)
{
    // A shut sector has a floor among the level's polygons, but no ceiling.
    bool done =
        leaf->is_open || machine_of(work, leaf->shown, CEILING) || add_flat(work, leaf, CEILING);
    FOR_EACH_EDGE (work->layout, leaf->edge, edge) {
        done = done && add_shaft_wall(work, edge, leaf->shown, which);
    }
    return done;
}

static bool add_mover(lifter *work, uint32_t sector, int which,
                      bool (*add)(lifter *work, const plan_leaf *leaf, int which), uint32_t *index)
{
    bool done = true;
    for (uint32_t at = work->first_leaf[sector]; done && at > 0; at = work->next_leaf[at - 1]) {
        done = add(work, &work->layout->leaves.items[at - 1], which);
    }
    return done && stage_close_mover(work->set, index, work->error);
}

// The edge that a wall stands on. The wall lies in the line of the node `home`.
static uint32_t edge_of_wall(const plan_layout *layout, uint32_t home, clv_vec3 centre,
                             clv_vec3 normal)
{
    uint32_t at = layout->root, found = NO_INDEX;
    while (!(at & PLAN_LEAF_BIT)) {
        const plan_node *split = &layout->nodes.items[at];
        at = split->child[at == home ? vec3_dot(split->line.normal, normal) < 0
                                     : plane_distance(split->line, centre) <= 0];
    }
    double least = HUGE_VAL;
    FOR_EACH_EDGE (layout, layout->leaves.items[at & ~PLAN_LEAF_BIT].edge, edge) {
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

static void sort_wall(const lifter *work, size_t index, uint32_t home)
{
    stage *set = work->set;
    clv_vec3 centre = polygon_centre(tree_polygon_winding(set->tree, (uint32_t)index));
    uint32_t edge = edge_of_wall(work->layout, home, centre, set->tree->planes.items[index].normal);
    uint32_t other = edge == NO_INDEX ? NO_INDEX : sector_beyond(work, edge);
    if (other == NO_INDEX) {
        return;
    }
    const plan_flat *flats = work->plan->sectors.items[other].flats;
    plan_point under = {centre.x, centre.y};
    int part = centre.z < plan_height(&flats[FLOOR], under)     ? LOWER
               : centre.z > plan_height(&flats[CEILING], under) ? UPPER
                                                                : MIDDLE;
    uint32_t side = work->layout->edges.items[edge].side;
    if (part == MIDDLE) {
        set->passes_polygon[index] =
            side != NO_INDEX && work->plan->lines.items[side / 2].is_passable;
    } else if (machine_of(work, other, part)) {
        stage_hide_polygon(set, index);
    }
}

// Finds the level's polygons that the slabs replace, and the sheets that may be walked through.
static void sort_polygons(const lifter *work)
{
    stage *set = work->set;
    const index_array *homes = &work->layout->homes;
    for (size_t i = 0; i < homes->count; i++) {
        size_t index = set->level->polygons.count - homes->count + i;
        uint32_t home = homes->items[i];
        if (!(home & PLAN_LEAF_BIT)) {
            sort_wall(work, index, home);
        } else if (!scene_material_of(set->level, index)->passable &&
                   machine_of(work, work->layout->leaves.items[home & ~PLAN_LEAF_BIT].shown,
                              set->tree->planes.items[index].normal.z > 0 ? FLOOR : CEILING)) {
            stage_hide_polygon(set, index);
        }
    }
}

static bool lift_all(lifter *work)
{
    const machine *machines = work->set->level->machinery.machines.items;
    size_t sector_count = work->plan->sectors.count;
    for (size_t i = 0; i < work->set->level->machinery.machines.count; i++) {
        if (machines[i].kind >= MACHINE_FLOOR && machines[i].index < sector_count) {
            work->machines[2 * (size_t)machines[i].index + (machines[i].kind == MACHINE_CEILING)] =
                &machines[i];
        }
    }
    for (uint32_t i = 0; i < work->layout->leaves.count; i++) {
        uint32_t sector = work->layout->leaves.items[i].shown;
        if (sector != NO_INDEX) {
            work->next_leaf[i] = work->first_leaf[sector];
            work->first_leaf[sector] = i + 1;
        }
    }
    sort_polygons(work);
    bool done = true;
    for (uint32_t i = 0, shaft; done && i < 2 * sector_count; i++) {
        done = !work->machines[i] ||
               (add_mover(work, i / 2, i % 2, add_slab,
                          &work->set->mover_of_machine[work->machines[i] - machines]) &&
                add_mover(work, i / 2, i % 2, add_shaft, &shaft));
    }
    return done;
}

bool stage_lift_sectors(stage *set, clv_error *error)
{
    const floor_plan *plan = set->level->plan;
    lifter work = {.set = set,
                   .plan = plan,
                   .layout = &plan->layout,
                   .machines = HEAP_NEW(set->level->heap, const machine *, 2 * plan->sectors.count),
                   .first_leaf = HEAP_NEW(set->level->heap, uint32_t, plan->sectors.count),
                   .next_leaf = HEAP_NEW(set->level->heap, uint32_t, plan->layout.leaves.count),
                   .ring = {.heap = set->level->heap},
                   .error = error};
    bool done = ((work.machines && work.first_leaf && work.next_leaf) || FAIL_MEMORY(error)) &&
                lift_all(&work);
    heap_free(set->level->heap, work.machines);
    heap_free(set->level->heap, work.first_leaf);
    heap_free(set->level->heap, work.next_leaf);
    ARRAY_FREE(work.ring);
    return done;
}
