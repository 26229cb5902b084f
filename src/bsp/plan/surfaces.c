// The polygons of a partitioned plan: a floor and a ceiling for each leaf, and a wall wherever the
// next leaf is less open. Walls follow the leaves and not the lines' own sectors, so the surface is
// closed even where the lines are wrong. Neighbours share their corners to the bit.
#include "bsp/plan/band.h"
#include "bsp/plan/plan.h"
#include "geometry/tolerance.h"

// What a sector's lid is before any of its edges has been seen.
#define LID_UNKNOWN (NO_INDEX - 1)

typedef struct surfacer {
    clv_scene *scene;
    const floor_plan *plan;
    plan_layout *layout;
    double margin;
    bool *is_corner; // for each of the layout's corners: whether anything that is drawn ends there
    uint32_t *lids;  // two for each sector: the neighbour whose flat runs on across it, or NO_INDEX
    ARRAY(vertex) ring;
    ARRAY(double) heights;
    clv_error *error;
} surfacer;

// The wall along a run of edges, as seen from their leaf. Its left end is first.
typedef struct wall {
    uint32_t leaving[2]; // an edge that starts at each end
    plan_point ends[2];
    uint32_t home;
    double along[2]; // from the left end of its side
    int light;
} wall;

static const plan_leaf *leaf_of(const plan_layout *layout, uint32_t edge)
{
    static const plan_leaf beyond_frame = {.sector = NO_INDEX, .shown = NO_INDEX};
    uint32_t leaf = layout->edges.items[edge].leaf;
    return leaf == NO_INDEX ? &beyond_frame : &layout->leaves.items[leaf];
}

static const plan_flat *flats_of(const surfacer *work, uint32_t edge)
{
    uint32_t shown = leaf_of(work->layout, edge)->shown;
    return shown == NO_INDEX ? NULL : work->plan->sectors.items[shown].flats;
}

static bool is_sky(const surfacer *work, const plan_flat *flat)
{
    return work->scene->materials.items[flat->paint.material].sky;
}

// Cuts in the void leave corners along walls, where nothing changes.
static void find_corners(surfacer *work)
{
    const plan_edge *edges = work->layout->edges.items;
    for (uint32_t i = 0; i < work->layout->edges.count; i++) {
        uint32_t before = edges[i].previous;
        if (flats_of(work, i) &&
            (edges[i].border != edges[before].border || edges[i].side != edges[before].side ||
             (edges[i ^ 1].leaf != edges[before ^ 1].leaf &&
              (flats_of(work, i ^ 1) || flats_of(work, before ^ 1))))) {
            work->is_corner[edges[i].corner] = true;
        }
    }
}

// Whether the flat beyond the edge stands out over this one's, with no texture on the step.
static bool runs_on(const surfacer *work, uint32_t edge, int which)
{
    const plan_flat *own = flats_of(work, edge), *other = flats_of(work, edge ^ 1);
    uint32_t side = work->layout->edges.items[edge].side;
    if (!other || side == NO_INDEX || plan_is_sloped(own) || plan_is_sloped(other)) {
        return false;
    }
    const plan_side *face = plan_side_of(work->plan, side);
    double height = other[which].height;
    return !face->is_wall && face->paints[which].material == NO_INDEX &&
           !is_sky(work, &own[which]) && height > own[FLOOR].height && height < own[CEILING].height;
}

// Doom fills a step that has no texture with the flat beyond it. A pit with such steps all round,
// at one height, looks as if it were filled to the brim.
static void find_lids(surfacer *work)
{
    for (size_t i = 0; i < 2 * work->plan->sectors.count; i++) {
        work->lids[i] = LID_UNKNOWN;
    }
    const plan_sector *sectors = work->plan->sectors.items;
    for (uint32_t edge = 0; edge < work->layout->edges.count; edge++) {
        uint32_t own = leaf_of(work->layout, edge)->shown;
        uint32_t other = leaf_of(work->layout, edge ^ 1)->shown;
        for (int which = FLOOR; own != NO_INDEX && own != other && which <= CEILING; which++) {
            uint32_t *lid = &work->lids[2 * (size_t)own + (size_t)which];
            bool holds = *lid != NO_INDEX && runs_on(work, edge, which) &&
                         (*lid == LID_UNKNOWN ||
                          sectors[*lid].flats[which].height == sectors[other].flats[which].height);
            *lid = holds ? other : NO_INDEX;
        }
    }
}

static bool add_corner(surfacer *work, clv_vec3 position, int light)
{
    vertex corner = vertex_at(position);
    memset(corner.color, (int)clamp(light, 0, UINT8_MAX), 3);
    return ARRAY_PUSH(work->ring, corner) || FAIL_MEMORY(work->error);
}

// Less the whole repeats at the first corner, so that floats hold them well however far out it is.
static void set_uv(surfacer *work, const plan_paint *paint, plan_point on_face, double repeats[2])
{
    double uv[2] = {paint->offset[0] + paint->scale[0] * on_face.x,
                    paint->offset[1] - paint->scale[1] * on_face.y};
    const wrap_mode *wrap = work->scene->materials.items[paint->material].wrap;
    for (int k = 0; k < 2; k++) {
        repeats[k] = work->ring.count == 1 && wrap[k] == WRAP_REPEAT ? floor(uv[k]) : repeats[k];
        work->ring.items[work->ring.count - 1].uv[k] = (float)(uv[k] - repeats[k]);
    }
}

static bool add_ring(surfacer *work, uint32_t material_index, uint32_t home)
{
    size_t count = work->ring.count;
    work->ring.count = 0;
    clv_vec3 twice_area = {0, 0, 0};
    const vertex *ring = work->ring.items;
    for (size_t i = 2; i < count; i++) {
        twice_area = vec3_add(twice_area, vec3_cross(vec3_sub(ring[i - 1].position, ring->position),
                                                     vec3_sub(ring[i].position, ring->position)));
    }
    double area = vec3_length(twice_area) / 2;
    if (area <= work->margin * work->margin) {
        return true;
    }
    clv_scene *scene = work->scene;
    scene->area += area;
    for (size_t i = 0; i < count; i++) {
        scene->bounds = box_with_point(scene->bounds, ring[i].position);
    }
    polygon face = {.corner_count = (uint32_t)count, .material = material_index};
    return scene_add_face(scene, face, ring, work->error) &&
           (ARRAY_PUSH(work->layout->homes, home) || FAIL_MEMORY(work->error));
}

static bool add_flat(surfacer *work, uint32_t leaf, const plan_flat *flat, int which,
                     uint32_t material_index)
{
    const plan_layout *layout = work->layout;
    uint32_t first = layout->leaves.items[leaf].edge, at = first;
    double repeats[2] = {0, 0}, cosine = cos(flat->turn), sine = sin(flat->turn);
    do {
        const plan_edge *edge = &layout->edges.items[at];
        plan_point point = layout->corners.items[edge->corner];
        if (work->is_corner[edge->corner]) {
            if (!add_corner(work, plan_at(point, plan_height(flat, point)), flat->light)) {
                return false;
            }
            plan_point turned = {cosine * point.x - sine * point.y,
                                 sine * point.x + cosine * point.y};
            set_uv(work, &flat->paint, turned, repeats);
        }
        at = which == FLOOR ? edge->next : edge->previous;
    } while (at != first);
    return add_ring(work, material_index, leaf | PLAN_LEAF_BIT);
}

static bool add_lid(surfacer *work, uint32_t leaf, const plan_flat *flat, int which)
{
    clv_scene *scene = work->scene;
    material look = scene->materials.items[flat->paint.material];
    uint32_t index = (uint32_t)scene->materials.count - 1;
    while (index != NO_INDEX && !(scene->materials.items[index].passable &&
                                  scene->materials.items[index].texture == look.texture &&
                                  strcmp(scene->materials.items[index].name, look.name) == 0)) {
        index--;
    }
    look.passable = true;
    return (index != NO_INDEX || scene_add_material(scene, look, work->error)) &&
           add_flat(work, leaf, flat, which,
                    index != NO_INDEX ? index : (uint32_t)scene->materials.count - 1);
}

// Each lies in front of those before it, which the tree relies on.
static bool add_flats(surfacer *work, uint32_t index)
{
    const plan_leaf *leaf = &work->layout->leaves.items[index];
    const plan_sector *sectors = work->plan->sectors.items;
    const plan_sector *own = &sectors[leaf->shown];
    double lowest = -HUGE_VAL;
    bool done = true;
    for (int which = FLOOR; done && which <= (leaf->is_open ? CEILING : FLOOR); which++) {
        const plan_flat *flat = &own->flats[which];
        uint32_t lid = work->lids[2 * (size_t)leaf->shown + (size_t)which];
        const plan_flat *cover = own->has_lid[which] ? &own->lids[which]
                                 : lid < LID_UNKNOWN ? &sectors[lid].flats[which]
                                                     : NULL;
        done = add_flat(work, index, flat, which, flat->paint.material);
        if (done && cover && cover->height > lowest) {
            lowest = cover->height;
            done = add_lid(work, index, cover, which);
        }
    }
    return done;
}

// The heights inside a stop at which the flats around a corner meet it, rising.
static bool gather_heights(surfacer *work, uint32_t leaving, band_stop stop)
{
    plan_point point = plan_edge_start(work->layout, leaving);
    work->heights.count = 0;
    uint32_t at = leaving;
    do {
        const plan_flat *flats = flats_of(work, at);
        for (int which = FLOOR; flats && which <= CEILING; which++) {
            double height = plan_height(&flats[which], point);
            bool is_new = height > stop.bottom + work->margin && height < stop.top - work->margin;
            for (size_t i = 0; is_new && i < work->heights.count; i++) {
                is_new = work->heights.items[i] != height;
                if (work->heights.items[i] > height) {
                    SWAP(double, work->heights.items[i], height);
                }
            }
            if (is_new && !ARRAY_PUSH(work->heights, height)) {
                return FAIL_MEMORY(work->error);
            }
        }
        at = work->layout->edges.items[at ^ 1].next;
    } while (at != leaving);
    return true;
}

typedef struct wall_part {
    const wall *whole;
    const plan_paint *paint;
    double repeats[2];
} wall_part;

static bool add_wall_corner(surfacer *work, wall_part *part, double along, double height)
{
    const wall *whole = part->whole;
    plan_point point =
        along == 1 ? whole->ends[1] : plan_lerp(whole->ends[0], whole->ends[1], along);
    if (!add_corner(work, plan_at(point, height), whole->light)) {
        return false;
    }
    double distance = whole->along[0] + along * (whole->along[1] - whole->along[0]);
    set_uv(work, part->paint, (plan_point){distance, height}, part->repeats);
    return true;
}

// Up the right end, or down the left.
static bool add_wall_end(surfacer *work, wall_part *part, band_stop stop, int end)
{
    bool done = stop.along != end || gather_heights(work, part->whole->leaving[end], stop);
    size_t count = stop.along == end ? work->heights.count : 0;
    for (size_t i = 0; done && i < count; i++) {
        done = add_wall_corner(work, part, end, work->heights.items[end ? i : count - 1 - i]);
    }
    return done;
}

static bool add_band(surfacer *work, const wall *whole, band shape, const plan_paint *paint)
{
    band_stop stops[BAND_MOST_STOPS];
    size_t count = band_stops(&shape, stops);
    if (count == 0) {
        return true;
    }
    wall_part part = {.whole = whole, .paint = paint};
    bool done = true;
    for (size_t i = 0; done && i < count; i++) {
        done = add_wall_corner(work, &part, stops[i].along, stops[i].bottom);
    }
    done = done && add_wall_end(work, &part, stops[count - 1], 1);
    for (size_t i = count; done && i-- > 0;) {
        done = stops[i].top <= stops[i].bottom + work->margin ||
               add_wall_corner(work, &part, stops[i].along, stops[i].top);
    }
    return done && add_wall_end(work, &part, stops[0], 0) &&
           add_ring(work, paint->material, whole->home);
}

static const plan_paint *paint_or(const plan_side *side, int part, const plan_flat *flat)
{
    return side && side->paints[part].material != NO_INDEX ? &side->paints[part] : &flat->paint;
}

// A sheet in the opening, such as a grating.
static bool add_sheet(surfacer *work, const wall *whole, band opening, const plan_side *side)
{
    const plan_paint *paint = &side->paints[MIDDLE];
    if (!side->sheet_repeats) {
        double from = paint->offset[1] / paint->scale[1], to = from - 1.0 / paint->scale[1];
        opening.bottoms[opening.count] = (rise){{lesser(from, to), lesser(from, to)}};
        opening.tops[opening.count++] = (rise){{greater(from, to), greater(from, to)}};
    }
    return add_band(work, whole, opening, paint);
}

static bool add_wall(surfacer *work, uint32_t first, uint32_t last)
{
    const plan_layout *layout = work->layout;
    const plan_edge *edge = &layout->edges.items[first];
    const plan_flat *own = flats_of(work, first), *other = flats_of(work, first ^ 1);
    const plan_side *side = edge->side == NO_INDEX ? NULL : plan_side_of(work->plan, edge->side);
    if (!side && own == other) {
        return true;
    }
    wall whole = {.leaving = {last ^ 1, first},
                  .ends = {plan_edge_start(layout, last ^ 1), plan_edge_start(layout, first)},
                  .home = edge->border / 2,
                  .light = side ? side->light_step : 0};
    whole.light += work->plan->sectors.items[leaf_of(layout, first)->shown].light;
    plan_point origin =
        side ? work->plan->lines.items[edge->side / 2].ends[edge->side % 2] : whole.ends[0];
    for (int end = 0; end < 2; end++) {
        whole.along[end] = plan_length(plan_sub(whole.ends[end], origin));
    }
    rise bottom = rise_of(&own[FLOOR], whole.ends), top = rise_of(&own[CEILING], whole.ends);
    if (!other || (side && side->is_wall)) {
        return add_band(work, &whole, (band){1, {bottom}, {top}},
                        paint_or(side, side && side->is_wall ? MIDDLE : LOWER, &own[FLOOR]));
    }
    rise sill = rise_of(&other[FLOOR], whole.ends);
    rise lintel = leaf_of(layout, first ^ 1)->is_open ? rise_of(&other[CEILING], whole.ends) : sill;
    bool under_sky = is_sky(work, &own[CEILING]) && is_sky(work, &other[CEILING]);
    return add_band(work, &whole, (band){2, {bottom, bottom}, {top, sill}},
                    paint_or(side, LOWER, &other[FLOOR])) &&
           add_band(work, &whole, (band){2, {bottom, lintel}, {top, top}},
                    paint_or(under_sky ? NULL : side, UPPER, &other[CEILING])) &&
           (!side || side->paints[MIDDLE].material == NO_INDEX ||
            add_sheet(work, &whole, (band){2, {bottom, sill}, {top, lintel}}, side));
}

static bool add_walls(surfacer *work, const plan_leaf *leaf)
{
    const plan_edge *edges = work->layout->edges.items;
    FOR_EACH_EDGE (work->layout, leaf->edge, first) {
        if (!work->is_corner[edges[first].corner]) {
            continue;
        }
        uint32_t last = first;
        while (!work->is_corner[edges[last ^ 1].corner]) {
            last = edges[last].next;
        }
        if (!add_wall(work, first, last)) {
            return false;
        }
    }
    return true;
}

bool plan_add_surfaces(clv_scene *scene, clv_error *error)
{
    plan_layout *layout = &scene->plan->layout;
    surfacer work = {.scene = scene,
                     .plan = scene->plan,
                     .layout = layout,
                     .margin = PLAN_CUT_TOLERANCES * scene->tolerance,
                     .is_corner = HEAP_NEW(scene->heap, bool, layout->corners.count),
                     .lids = HEAP_NEW(scene->heap, uint32_t, 2 * scene->plan->sectors.count),
                     .ring.heap = scene->heap,
                     .heights.heap = scene->heap,
                     .error = error};
    bool done = (work.is_corner && work.lids) || FAIL_MEMORY(error);
    if (done) {
        find_corners(&work);
        find_lids(&work);
    }
    for (uint32_t i = 0; done && i < layout->leaves.count; i++) {
        const plan_leaf *leaf = &layout->leaves.items[i];
        done = leaf->shown == NO_INDEX ||
               (add_flats(&work, i) && (!leaf->is_open || add_walls(&work, leaf)));
    }
    heap_free(scene->heap, work.is_corner);
    heap_free(scene->heap, work.lids);
    ARRAY_FREE(work.ring);
    ARRAY_FREE(work.heights);
    return done;
}
