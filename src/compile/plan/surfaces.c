// The polygons of a partitioned plan: a floor and a ceiling for each storey of each leaf, and a
// wall wherever the next leaf is less open. Walls follow the leaves and not the lines' own sectors,
// so the surface is closed even where the lines are wrong. Neighbours share their corners to the
// bit.
#include "compile/plan/plan.h"
#include "compile/plan/walls.h"
#include "geometry/tolerance.h"

// What a sector's lid is before any of its edges has been seen.
#define LID_UNKNOWN (NO_INDEX - 1)

static bool is_sky(const surface_builder *work, const plan_flat *flat)
{
    return work->scene->source->materials.items[flat->paint.material].sky;
}

// Whether the flat beyond the edge stands out over this one's, with no texture on the step.
static bool runs_on(const surface_builder *work, uint32_t edge, int which)
{
    const plan_flat *own = layout_flats_of(work->layout, edge),
                    *other = layout_flats_of(work->layout, edge ^ 1);
    uint32_t side = work->layout->edges.items[edge].side;
    if (!other || side == NO_INDEX || plan_is_sloped(own) || plan_is_sloped(other)) {
        return false;
    }
    const sidedef *face = plan_sidedef(work->plan, side);
    double height = other[which].height;
    return !face->is_wall && face->paints[which].material == NO_INDEX &&
           !is_sky(work, &own[which]) && height > own[FLOOR].height && height < own[CEILING].height;
}

// Finds the sectors that a neighbour's flat covers. A step with no texture shows the flat beyond
// it, as in Doom, so a pit with such steps all round, at one height, looks filled to the brim.
static void find_lids(surface_builder *work)
{
    for (size_t i = 0; i < 2 * work->plan->sectors.count; i++) {
        work->lids[i] = LID_UNKNOWN;
    }
    const plan_sector *sectors = work->plan->sectors.items;
    for (uint32_t edge = 0; edge < work->layout->edges.count; edge++) {
        uint32_t own = layout_subsector_of(work->layout, edge)->shown;
        uint32_t other = layout_subsector_of(work->layout, edge ^ 1)->shown;
        for (int which = FLOOR; own != NO_INDEX && own != other && which <= CEILING; which++) {
            uint32_t *lid = &work->lids[2 * (size_t)own + (size_t)which];
            bool holds = *lid != NO_INDEX && runs_on(work, edge, which) &&
                         (*lid == LID_UNKNOWN ||
                          sectors[*lid].flats[which].height == sectors[other].flats[which].height);
            *lid = holds ? other : NO_INDEX;
        }
    }
}

static bool add_flat(surface_builder *work, uint32_t leaf, const plan_flat *flat, int which)
{
    const plan_layout *layout = work->layout;
    uint32_t first = layout->leaves.items[leaf].edge, at = first;
    do {
        const plan_edge *edge = &layout->edges.items[at];
        if (work->is_corner[edge->corner] &&
            !face_add_flat_corner(&work->face, flat, layout->corners.items[edge->corner])) {
            return FAIL_MEMORY(work->error);
        }
        at = which == FLOOR ? edge->next : edge->previous;
    } while (at != first);
    // Rounding can turn a sliver inside out, and the tree takes a flat's facing from its corners.
    vertex_array *corners = &work->face.corners;
    if (corners->count > 0 &&
        (face_normal(corners->items, corners->count).z > 0) != (which == FLOOR)) {
        corners->count = 0;
    }
    return surface_builder_end_face(work, &flat->paint, leaf | LEAF_BIT);
}

static bool add_lid(surface_builder *work, uint32_t leaf, plan_flat lid, int which)
{
    lid.paint.collision.passable = true;
    return add_flat(work, leaf, &lid, which);
}

// Adds a subsector's floor and ceiling, with their lids. Each lies in front of those before it,
// which plan_make_drafts relies on.
static bool add_flats(surface_builder *work, uint32_t index)
{
    const subsector *leaf = &work->layout->leaves.items[index];
    const plan_sector *sectors = work->plan->sectors.items;
    const plan_sector *own = &sectors[leaf->shown];
    double lowest = -HUGE_VAL;
    bool done = true;
    for (int which = FLOOR; done && which <= (leaf->is_open ? CEILING : FLOOR); which++) {
        const plan_flat *flat = &own->flats[which];
        uint32_t lid = work->lids[2 * (size_t)leaf->shown + (size_t)which];
        const plan_flat *cover = own->slab_count > 0   ? NULL
                                 : own->has_lid[which] ? &own->lids[which]
                                 : lid < LID_UNKNOWN   ? &sectors[lid].flats[which]
                                                       : NULL;
        done = add_flat(work, index, flat, which);
        if (done && cover && cover->height > lowest) {
            lowest = cover->height;
            done = add_lid(work, index, *cover, which);
        }
    }
    return done;
}

// Adds the floor or the ceiling of a storey: the sector's own, or a face of a slab.
static bool add_storey_flat(surface_builder *work, uint32_t leaf, const storey_list *storeys,
                            size_t index, int which)
{
    const storey *own = &storeys->items[index];
    const plan_sector *sector = &work->plan->sectors.items[work->layout->leaves.items[leaf].shown];
    const plan_flat *level = own->levels[which];
    plan_flat flat = *level;
    if (level != &sector->flats[which]) {
        const plan_slab *slab = storey_face_towards(own, which == FLOOR ? own - 1 : own + 1, false);
        if (!slab) {
            return true;
        }
        flat = slab->flats[slab == own->slab ? which : !which];
        flat.height = level->height;
        flat.slope = level->slope;
        flat.light = sector->light;
        flat.atmosphere = sector->atmosphere;
    }
    if (own->lamp) {
        flat.light = own->lamp->light;
        flat.atmosphere = own->lamp->atmosphere;
    }
    return add_flat(work, leaf, &flat, which);
}

// Adds the flats of a subsector that has slabs, from the lowest up, which plan_make_drafts relies
// on.
static bool add_storey_flats(surface_builder *work, uint32_t leaf, const storey_list *storeys)
{
    bool done = true;
    for (size_t i = 0; done && i < 2 * storeys->count; i++) {
        done = !storey_is_seen(&storeys->items[i / 2]) ||
               add_storey_flat(work, leaf, storeys, i / 2, i % 2);
    }
    return done;
}

static bool add_subsector(surface_builder *work, uint32_t index)
{
    const subsector *leaf = &work->layout->leaves.items[index];
    if (!leaf->is_open) {
        return add_flats(work, index);
    }
    storey_list storeys;
    subsector_storeys(work->layout, leaf, &storeys);
    return (work->plan->sectors.items[leaf->shown].slab_count > 0
                ? add_storey_flats(work, index, &storeys)
                : add_flats(work, index)) &&
           walls_add(work, leaf, &storeys);
}

bool plan_add_surfaces(clv_scene *scene, plan_layout *layout, clv_error *error)
{
    surface_builder work = {
        .scene = scene,
        .plan = layout->plan,
        .layout = layout,
        .margin = PLAN_CUT_TOLERANCES * layout->plan->tolerance,
        .is_corner = HEAP_NEW(scene->heap, bool, layout->corners.count),
        .lids = HEAP_NEW(scene->heap, uint32_t, 2 * layout->plan->sectors.count),
        .face = {layout->plan, scene->source->materials.items, .corners.heap = scene->heap},
        .heights.heap = scene->heap,
        .error = error};
    bool done = (work.is_corner && work.lids) || FAIL_MEMORY(error);
    if (done) {
        walls_find_corners(&work);
        find_lids(&work);
    }
    for (uint32_t i = 0; done && i < layout->leaves.count; i++) {
        done = layout->leaves.items[i].shown == NO_INDEX || add_subsector(&work, i);
    }
    heap_free(scene->heap, work.is_corner);
    heap_free(scene->heap, work.lids);
    ARRAY_FREE(work.face.corners);
    ARRAY_FREE(work.heights);
    return done;
}
