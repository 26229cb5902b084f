// Deciding a subsector's sector from the sidedefs round it, or from the outlines that enclose it.
#include "compile/plan/sectors.h"

#include "compile/plan/edges.h"
#include "source/plan_ray.h"

bool sector_index_build(sector_index *index, const plan_layout *layout)
{
    const floor_plan *plan = layout->plan;
    const clv_allocator *heap = layout->nodes.heap;
    size_t count = plan->sectors.count;
    uint32_t side_count = 2 * (uint32_t)plan->lines.count;
    *index = (sector_index){plan,
                            layout,
                            HEAP_NEW(heap, uint32_t, count + 1),
                            HEAP_NEW(heap, uint32_t, side_count),
                            HEAP_NEW(heap, clv_box, count),
                            {.nodes.heap = heap}};
    if (!index->firsts || !index->sides || !index->boxes) {
        return false;
    }
    for (uint32_t side = 0; side < side_count; side++) {
        uint32_t sector = plan_sidedef(plan, side)->sector;
        if (sector != NO_INDEX) {
            index->firsts[sector]++;
        }
    }
    for (size_t i = 0; i < count; i++) {
        index->firsts[i + 1] += index->firsts[i];
        index->boxes[i] = box_empty();
    }
    for (uint32_t side = 0; side < side_count; side++) {
        uint32_t sector = plan_sidedef(plan, side)->sector;
        if (sector != NO_INDEX) {
            index->sides[--index->firsts[sector]] = side;
            const plan_point *ends = plan->lines.items[side / 2].ends;
            index->boxes[sector] = box_with_point(
                box_with_point(index->boxes[sector], plan_at(ends[0], 0)), plan_at(ends[1], 0));
        }
    }
    for (uint32_t i = 0; plan->sectors_are_outlines && i < count; i++) {
        if (!box_is_empty(index->boxes[i]) &&
            !box_index_add(&index->outlines, index->boxes[i], i)) {
            return false;
        }
    }
    return box_index_build(&index->outlines);
}

void sector_index_free(sector_index *index)
{
    const clv_allocator *heap = index->layout->nodes.heap;
    heap_free(heap, index->firsts);
    heap_free(heap, index->sides);
    heap_free(heap, index->boxes);
    box_index_free(&index->outlines);
}

// With the same sector on both sides, a line says nothing of where that sector ends.
static bool is_inner(const linedef *line)
{
    return line->sides[0].sector == line->sides[1].sector;
}

// Whether the sector's inner lines, or else its others, go round the point.
static bool encloses(const sector_index *index, uint32_t sector, bool inner, plan_point point)
{
    if (box_distance(index->boxes[sector], plan_at(point, 0)) > 0) {
        return false;
    }
    bool inside = false;
    for (uint32_t i = index->firsts[sector]; i < index->firsts[sector + 1]; i++) {
        const linedef *line = &index->plan->lines.items[index->sides[i] / 2];
        inside ^= is_inner(line) == inner && !(inner && index->sides[i] % 2) &&
                  linedef_distance_east(line, point) < HUGE_VAL;
    }
    return inside;
}

static uint32_t surrounding_sector(const floor_plan *plan, plan_point point)
{
    uint32_t sector = NO_INDEX;
    double nearest = HUGE_VAL;
    for (const linedef *line = plan->lines.items; line < plan->lines.items + plan->lines.count;
         line++) {
        double distance = is_inner(line) ? HUGE_VAL : linedef_distance_east(line, point);
        if (distance < nearest) {
            nearest = distance;
            sector = line->sides[plan_distance(line->plane, point) < 0].sector;
        }
    }
    return sector;
}

// Handles a face that only inner lines border. A self-referencing sector, which has only such
// lines, is a mapper's trick: none of its edges is drawn, and it shows the flats of the sector
// round it.
static subsector among_inner_lines(const sector_index *index, uint32_t edge, uint32_t sector)
{
    plan_point centre = edges_measure_face(index->layout, edge).centre;
    if (encloses(index, sector, false, centre)) {
        return (subsector){.edge = edge, .sector = sector, .shown = sector};
    }
    uint32_t host = surrounding_sector(index->plan, centre);
    sector = encloses(index, sector, true, centre) ? sector : host;
    return (subsector){.edge = edge, .sector = sector, .shown = host == NO_INDEX ? sector : host};
}

static subsector under_last_outline(const sector_index *index, uint32_t edge)
{
    plan_point centre = edges_measure_face(index->layout, edge).centre;
    clv_box spot = {plan_at(centre, 0), plan_at(centre, 0)};
    uint32_t sector = NO_INDEX;
    for (uint32_t cursor = 0, i;
         (i = box_index_next(&index->outlines, spot, &cursor)) != NO_INDEX;) {
        sector =
            (sector == NO_INDEX || i > sector) && encloses(index, i, true, centre) ? i : sector;
    }
    return (subsector){.edge = edge, .sector = sector, .shown = sector};
}

subsector sector_of_face(const sector_index *index, uint32_t edge)
{
    const floor_plan *plan = index->plan;
    const plan_layout *layout = index->layout;
    if (plan->sectors_are_outlines) {
        return under_last_outline(index, edge);
    }
    // The sidedefs may disagree, so they vote by length: a weighted Boyer-Moore majority vote.
    uint32_t leader = NO_INDEX, inner = NO_INDEX;
    double lead = 0;
    FOR_EACH_EDGE (layout, edge, at) {
        uint32_t side = layout->edges.items[at].side;
        uint32_t sector = side == NO_INDEX ? NO_INDEX : plan_sidedef(plan, side)->sector;
        if (sector != NO_INDEX && is_inner(&plan->lines.items[side / 2])) {
            inner = sector;
        } else if (sector != NO_INDEX) {
            lead += (sector == leader ? 1 : -1) * plan_edge_length(layout, at);
            leader = lead < 0 ? sector : leader;
            lead = fabs(lead);
        }
    }
    return leader == NO_INDEX && inner != NO_INDEX
               ? among_inner_lines(index, edge, inner)
               : (subsector){.edge = edge, .sector = leader, .shown = leader};
}
