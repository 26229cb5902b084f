// A subsector has a wall wherever the next one is less open: steps, the sides of slabs, and the
// sheets that hang in openings. Each storey has its own part of a wall, in its own light.
#include "compile/plan/walls.h"

// One part of a wall, while its corners are being added.
typedef struct wall_part {
    plan_wall wall;
    uint32_t leaving[2]; // an edge that starts at each end
    uint32_t home;
    const plan_texture *paint;
} wall_part;

// The first of the layout's covered sidedefs that lies in this node or a later one.
static size_t first_covered(const plan_layout *layout, uint32_t node_index)
{
    size_t low = 0;
    for (size_t high = layout->covered.count; low < high;) {
        size_t middle = (low + high) / 2;
        bool is_before = layout->covered.items[middle].border / 2 < node_index;
        *(is_before ? &low : &high) = middle + is_before;
    }
    return low;
}

static bool is_covered_in(const plan_layout *layout, size_t index, uint32_t node_index)
{
    return index < layout->covered.count && layout->covered.items[index].border / 2 == node_index;
}

// Marks the corners at which a drawn face must have a vertex. Cuts in the void leave other corners
// along walls, where nothing changes unless a covered sidedef ends there.
void walls_find_corners(surface_builder *work)
{
    const plan_edge *edges = work->layout->edges.items;
    for (uint32_t i = 0; i < work->layout->edges.count; i++) {
        uint32_t before = edges[i].previous;
        uint32_t home = edges[i].border / 2;
        if (layout_flats_of(work->layout, i) &&
            (is_covered_in(work->layout, first_covered(work->layout, home), home) ||
             edges[i].border != edges[before].border || edges[i].side != edges[before].side ||
             (edges[i ^ 1].leaf != edges[before ^ 1].leaf &&
              (layout_flats_of(work->layout, i ^ 1) ||
               layout_flats_of(work->layout, before ^ 1))))) {
            work->is_corner[edges[i].corner] = true;
        }
    }
}

// Adds the heights of two flats at a point to the sorted list, if they are new and within the stop.
static bool insert_heights(surface_builder *work, const plan_flat flats[2], plan_point point,
                           band_stop stop)
{
    for (int which = FLOOR; which <= CEILING; which++) {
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
    return true;
}

// Lists, in rising order, the heights at which the flats and slabs round a corner meet a wall's
// end. The wall gets a vertex at each, so that it has no T-junctions.
static bool gather_heights(surface_builder *work, uint32_t leaving, band_stop stop)
{
    plan_point point = plan_edge_start(work->layout, leaving);
    work->heights.count = 0;
    uint32_t at = leaving;
    bool done = true;
    do {
        uint32_t shown = layout_subsector_of(work->layout, at)->shown;
        const plan_sector *sector = shown == NO_INDEX ? NULL : &work->plan->sectors.items[shown];
        done = !sector || insert_heights(work, sector->flats, point, stop);
        for (uint32_t i = 0; done && sector && i < sector->slab_count; i++) {
            done = insert_heights(work, work->plan->slabs.items[sector->first_slab + i].flats,
                                  point, stop);
        }
        at = work->layout->edges.items[at ^ 1].next;
    } while (done && at != leaving);
    return done;
}

static bool add_wall_corner(surface_builder *work, const wall_part *part, double along,
                            double height)
{
    return face_add_wall_corner(&work->face, &part->wall, part->paint, along, height) ||
           FAIL_MEMORY(work->error);
}

// Up the right end, or down the left.
static bool add_wall_end(surface_builder *work, const wall_part *part, band_stop stop, int end)
{
    bool done = stop.along != end || gather_heights(work, part->leaving[end], stop);
    size_t count = stop.along == end ? work->heights.count : 0;
    for (size_t i = 0; done && i < count; i++) {
        done = add_wall_corner(work, part, end, work->heights.items[end ? i : count - 1 - i]);
    }
    return done;
}

static bool add_band(surface_builder *work, const wall_part *part, band shape)
{
    band_stop stops[BAND_MOST_STOPS];
    size_t count = band_stops(&shape, stops);
    if (count == 0) {
        return true;
    }

    bool done = true;
    for (size_t i = 0; done && i < count; i++) {
        done = add_wall_corner(work, part, stops[i].along, stops[i].bottom);
    }
    done = done && add_wall_end(work, part, stops[count - 1], 1);
    for (size_t i = count; done && i-- > 0;) {
        done = stops[i].top <= stops[i].bottom + work->margin ||
               add_wall_corner(work, part, stops[i].along, stops[i].top);
    }
    return done && add_wall_end(work, part, stops[0], 0) &&
           surface_builder_end_face(work, part->paint, part->home);
}

// A sheet in an opening, such as a grating, is only as high as its texture unless it repeats.
static band sheet_in(band opening, const sidedef *side)
{
    const plan_texture *paint = &side->paints[MIDDLE];
    if (!side->sheet_repeats) {
        double from = paint->offset[1] / paint->scale[1], to = from - 1.0 / paint->scale[1];
        opening.bottoms[opening.count] = (rise){{lesser(from, to), lesser(from, to)}};
        opening.tops[opening.count++] = (rise){{greater(from, to), greater(from, to)}};
    }
    return opening;
}

static bool add_sheet(surface_builder *work, wall_part *part, band opening)
{
    const sidedef *side = part->wall.side;
    if (!side || side->paints[MIDDLE].material == NO_INDEX) {
        return true;
    }
    part->paint = &side->paints[MIDDLE];
    return add_band(work, part, sheet_in(opening, side));
}

static bool runs_along(const linedef *line, const plan_wall *wall)
{
    plan_point run = plan_sub(line->ends[1], line->ends[0]);
    plan_point middle = plan_sub(plan_lerp(wall->ends[0], wall->ends[1], 0.5), line->ends[0]);
    double along = run.x * middle.x + run.y * middle.y;
    return along > 0 && along < run.x * run.x + run.y * run.y;
}

// Adds the sheets of the sidedefs that the wall's own lies over, and then its own on top.
static bool add_sheets(surface_builder *work, wall_part *part, band opening)
{
    const plan_layout *layout = work->layout;
    const plan_edge *edge = &layout->edges.items[part->leaving[1]];
    bool done = true;
    for (size_t i = first_covered(layout, part->home); done && is_covered_in(layout, i, part->home);
         i++) {
        covered_side under = layout->covered.items[i];
        if (under.border == edge->border && under.side != edge->side &&
            runs_along(&work->plan->lines.items[under.side / 2], &part->wall)) {
            wall_part other = *part;
            wall_set_side(&other.wall, work->plan, under.side);
            done = add_sheet(work, &other, opening);
        }
    }
    return done && add_sheet(work, part, opening);
}

// Adds what stands where a storey opens on one beyond the wall: the side of a slab, and sheets.
static bool add_opening(surface_builder *work, wall_part *part, const storey *own,
                        const storey *other)
{
    const plan_point *ends = part->wall.ends;
    band opening = {2,
                    {rise_of(own->levels[FLOOR], ends), rise_of(other->levels[FLOOR], ends)},
                    {rise_of(own->levels[CEILING], ends), rise_of(other->levels[CEILING], ends)}};
    const plan_slab *slab = storey_face_towards(own, other, true);
    if (slab) {
        uint32_t edge = part->leaving[1];
        part->paint = slab_side_texture(
            work->plan, work->layout->edges.items[edge].side,
            layout_subsector_of(work->layout, slab == own->slab ? edge : edge ^ 1)->shown, slab);
    }
    return (!slab || add_band(work, part, opening)) && add_sheets(work, part, opening);
}

// Adds one storey's part of a wall. `beyond` is empty if nothing is open there.
static bool add_storey_wall(surface_builder *work, wall_part part, const storey *own,
                            const storey_list *beyond)
{
    plan_wall *wall = &part.wall;
    if (own->lamp) {
        wall->light = own->lamp->light + (wall->side ? wall->side->light_step : 0);
        wall->atmosphere = own->lamp->atmosphere;
    }
    rise bottom = rise_of(own->levels[FLOOR], wall->ends),
         top = rise_of(own->levels[CEILING], wall->ends);
    bool done = true;
    for (int which = wall->beyond ? LOWER : MIDDLE;
         done && which <= (wall->beyond ? UPPER : MIDDLE); which++) {
        part.paint = wall_texture(wall, which, work->face.materials);
        done = add_band(work, &part, wall_band(wall, which, bottom, top));
    }
    for (size_t i = 0; done && i < beyond->count; i++) {
        done = add_opening(work, &part, own, &beyond->items[i]);
    }
    return done;
}

static bool add_wall(surface_builder *work, uint32_t first, uint32_t last,
                     const storey_list *storeys)
{
    wall_part part = {layout_wall(work->layout, first, last),
                      {last ^ 1, first},
                      .home = work->layout->edges.items[first].border / 2};
    if (!part.wall.side && part.wall.own == part.wall.beyond) {
        return true;
    }
    storey_list beyond;
    beyond.count = 0;
    if (part.wall.beyond && part.wall.is_open_beyond) {
        subsector_storeys(work->layout, layout_subsector_of(work->layout, first ^ 1), &beyond);
    }
    bool done = true;
    for (size_t i = 0; done && i < storeys->count; i++) {
        done = !storey_is_seen(&storeys->items[i]) ||
               add_storey_wall(work, part, &storeys->items[i], &beyond);
    }
    return done;
}

bool walls_add(surface_builder *work, const subsector *leaf, const storey_list *storeys)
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
        if (!add_wall(work, first, last, storeys)) {
            return false;
        }
    }
    return true;
}
