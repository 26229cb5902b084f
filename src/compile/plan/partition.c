// Building a floor plan's 2D BSP tree, whose leaves are subsectors.
//
// Each step takes a convex face of the layout and the segments of linedefs inside it. It chooses
// one segment's line, cuts the face in two, and sorts the other segments to the two sides. Those on
// the line are used up, and label the new edges with their sidedefs, so the partition ends. A face
// with no segment left is a subsector.
//
// Unlike compile/tree/build.c, which sorts polygons and never forms a node's region, this builder
// cuts the regions themselves and keeps them joined as a half-edge mesh, because floors, walls and
// portals are all made from the regions.
#include "base/input_limits.h"
#include "base/sort.h"
#include "compile/plan/edges.h"
#include "compile/plan/plan.h"
#include "compile/plan/sectors.h"
#include "geometry/tolerance.h"

// The frame's margin round the plan's bounds, as a share of its radius.
#define FRAME_OF_RADIUS 0.25

// A face still to be divided, by the last `count` segments.
typedef struct region {
    uint32_t edge;
    uint32_t link; // twice its parent plus FRONT or BACK, or NO_INDEX
    size_t count;
} region;

// Where a segment on a cut begins or ends.
typedef struct breakpoint {
    double along; // comes first, to be sorted by
    plan_point point;
    uint32_t edge; // that runs on from it
} breakpoint;

// A part of a subsector that has yet to be tried against the pairs of its flats from these on.
typedef struct uncut_face {
    region face;
    uint32_t upper, lower;
} uncut_face;

typedef struct partitioner {
    const floor_plan *plan;
    plan_layout *layout;
    double margin;
    size_t budget; // of nodes
    sector_index sectors;
    ARRAY(segment) segments, in_front, on;
    ARRAY(region) waiting;
    ARRAY(breakpoint) breakpoints;
    ARRAY(uncut_face) uncut;
} partitioner;

static bool add_leaf(partitioner *work, region face, subsector leaf)
{
    plan_layout *layout = work->layout;
    uint32_t index = (uint32_t)layout->leaves.count;
    leaf.edge = face.edge;
    if (leaf.shown != NO_INDEX) {
        const plan_flat *flats = work->plan->sectors.items[leaf.shown].flats;
        plan_point centre = edges_measure_face(layout, face.edge).centre;
        leaf.is_open = plan_height(&flats[CEILING], centre) - plan_height(&flats[FLOOR], centre) >
                       work->margin;
        layout->subsector_count++;
    }
    FOR_EACH_EDGE (layout, face.edge, at) {
        layout->edges.items[at].leaf = index;
    }
    partition_link(&layout->nodes, &layout->root, face.link, index | LEAF_BIT);
    return ARRAY_PUSH(layout->leaves, leaf);
}

// Leaves `face` with what is behind the line, and gives `ahead` the rest. If the line does not
// cross the face, the edge of `ahead` is NO_INDEX.
static bool cut_face(partitioner *work, region *face, clv_plane line, region *ahead)
{
    uint32_t index = (uint32_t)work->layout->nodes.count;
    *ahead = (region){.link = 2 * index + FRONT};
    if (!edges_cut_face(work->layout, face->edge, line, work->margin, &ahead->edge)) {
        return false;
    }
    if (ahead->edge != NO_INDEX) {
        partition_link(&work->layout->nodes, &work->layout->root, face->link, index);
        *face = (region){.edge = ahead->edge ^ 1, .link = 2 * index + BACK};
    }
    return true;
}

// A sector's floor and ceiling, and then the bottom and top of each of its slabs.
static const plan_flat *flat_numbered(const floor_plan *plan, const plan_sector *sector,
                                      uint32_t number)
{
    return number < 2 ? &sector->flats[number]
                      : &plan->slabs.items[sector->first_slab + number / 2 - 1].flats[number % 2];
}

// Cuts the face by the next line along which two of the sector's flats meet in it. The part ahead
// stays in `part`, and the other is pushed. Sets `is_whole` if there is no such line.
static bool cut_at_next_meeting(partitioner *work, const plan_sector *sector, uncut_face *part,
                                bool *is_whole)
{
    for (; part->upper < 2 * sector->slab_count + 2; part->upper++, part->lower = 0) {
        const plan_flat *upper = flat_numbered(work->plan, sector, part->upper);
        while (part->lower < part->upper) {
            const plan_flat *lower = flat_numbered(work->plan, sector, part->lower++);
            plan_point tilt = plan_sub(upper->slope, lower->slope);
            double steepness = plan_length(tilt);
            region ahead = {.edge = NO_INDEX};
            if (steepness > 0 && !cut_face(work, &part->face,
                                           (clv_plane){{tilt.x / steepness, tilt.y / steepness, 0},
                                                       (lower->height - upper->height) / steepness},
                                           &ahead)) {
                return false;
            }
            if (ahead.edge != NO_INDEX) {
                uncut_face behind = *part;
                part->face = ahead;
                return ARRAY_PUSH(work->uncut, behind);
            }
        }
    }
    *is_whole = true;
    return true;
}

// A leaf is open throughout or not at all, and has the same storeys throughout. So it ends wherever
// a slope meets another of its sector's flats.
static bool add_leaves_between_meetings(partitioner *work, region face, subsector leaf)
{
    const plan_sector *sector = &work->plan->sectors.items[leaf.shown];
    bool done = ARRAY_PUSH(work->uncut, (uncut_face){face, CEILING, FLOOR});
    while (done && work->uncut.count > 0) {
        uncut_face part = ARRAY_POP(work->uncut);
        for (bool is_whole = false;
             done && !is_whole && work->layout->nodes.count <= work->budget;) {
            done = cut_at_next_meeting(work, sector, &part, &is_whole);
        }
        done = done && add_leaf(work, part.face, leaf);
    }
    return done;
}

static bool touches_frame(const plan_layout *layout, uint32_t edge)
{
    FOR_EACH_EDGE (layout, edge, at) {
        if (layout->edges.items[at].border / 2 < PLAN_FRAME_NODES) {
            return true;
        }
    }
    return false;
}

// Makes a subsector of a face that has no segments left, after cutting off any part that cannot
// belong to its sector.
static bool finish_face(partitioner *work, region face)
{
    subsector leaf = sector_of_face(&work->sectors, face.edge);
    if (leaf.shown == NO_INDEX) {
        return add_leaf(work, face, leaf);
    }
    // An unclosed sector would spill out to the frame. It ends where its own lines do.
    bool spills = touches_frame(work->layout, face.edge), done = true;
    for (unsigned side = 0; spills && done && side < 4; side++) {
        region beyond;
        done = cut_face(work, &face, box_side_plane(work->sectors.boxes[leaf.sector], side),
                        &beyond) &&
               (beyond.edge == NO_INDEX ||
                add_leaf(work, beyond, (subsector){.sector = NO_INDEX, .shown = NO_INDEX}));
    }
    if (touches_frame(work->layout, face.edge)) {
        return done && add_leaf(work, face, (subsector){.sector = NO_INDEX, .shown = NO_INDEX});
    }
    return done && add_leaves_between_meetings(work, face, leaf);
}

// Sorts the top `count` segments of the stack by the splitter's line, and splits those that cross
// it. Those behind it stay on the stack, and the others move to `in_front` and `on`.
static bool sort_segments(partitioner *work, size_t count, plan_splitter splitter)
{
    if (!ARRAY_RESERVE(work->in_front, count) || !ARRAY_RESERVE(work->on, count)) {
        return false;
    }
    work->in_front.count = work->on.count = 0;
    clv_plane line = splitter.plane;
    segment *end = work->segments.items + work->segments.count, *kept = end - count;
    for (const segment *at = kept; at < end; at++) {
        segment part = *at;
        double from = plan_distance(line, part.ends[0]), to = plan_distance(line, part.ends[1]);
        plane_side side = side_of_range(lesser(from, to), greater(from, to), work->margin);
        if (side == SIDE_ON || part.line == splitter.line) {
            work->on.items[work->on.count++] = part;
        } else if (side == SIDE_FRONT) {
            work->in_front.items[work->in_front.count++] = part;
        } else if (side == SIDE_BACK) {
            *kept++ = part;
        } else {
            segment ahead = part;
            ahead.ends[from > 0] = part.ends[to > 0] =
                plan_cut_point(line, part.ends[0], part.ends[1]);
            work->in_front.items[work->in_front.count++] = ahead;
            *kept++ = part;
        }
    }
    work->segments.count = (size_t)(kept - work->segments.items);
    return true;
}

// A point's position along the line, in the direction of the edges in front of it.
static double along_line(clv_plane line, plan_point point)
{
    return line.normal.y * point.x - line.normal.x * point.y;
}

// Divides the new edge wherever a segment on it ends, so that each part is wholly on or off each
// linedef. Afterwards `breakpoints` holds the corners along the cut in order, both ends included.
static bool divide_cut(partitioner *work, uint32_t cut, clv_plane line)
{
    if (!ARRAY_RESIZE(work->breakpoints, 2 * work->on.count + 2)) {
        return false;
    }
    breakpoint *breakpoints = work->breakpoints.items;
    size_t count = 2 * work->on.count, kept = 1;
    for (size_t i = 0; i < count; i++) {
        plan_point point = work->on.items[i / 2].ends[i % 2];
        breakpoints[1 + i] = (breakpoint){.along = along_line(line, point), .point = point};
    }
    SORT(breakpoint, breakpoints + 1, count, by_leading_double);
    double end = along_line(line, plan_edge_start(work->layout, cut ^ 1));
    breakpoints[0] =
        (breakpoint){.along = along_line(line, plan_edge_start(work->layout, cut)), .edge = cut};
    for (size_t i = 1; i <= count; i++) {
        breakpoint last = breakpoints[kept - 1];
        if (breakpoints[i].along > last.along + work->margin &&
            breakpoints[i].along < end - work->margin) {
            if (!edges_divide(work->layout, last.edge, breakpoints[i].point)) {
                return false;
            }
            breakpoints[kept] = breakpoints[i];
            breakpoints[kept++].edge = work->layout->edges.items[last.edge].next;
        }
    }
    breakpoints[kept] = (breakpoint){.along = end};
    work->breakpoints.count = kept + 1;
    return true;
}

// Records that a sidedef has lost one of its edges on the newest cut, if it has a sheet to show.
static bool note_covered(partitioner *work, covered_side lost)
{
    if (!sidedef_has_sheet(plan_sidedef(work->plan, lost.side))) {
        return true;
    }
    const covered_side *all = work->layout->covered.items;
    size_t count = work->layout->covered.count;
    for (size_t i = count; i-- > 0 && all[i].border / 2 == lost.border / 2;) {
        if (all[i].side == lost.side || count - i == 2 * (size_t)LIMIT_COVERED_SHEETS) {
            return true;
        }
    }
    return ARRAY_PUSH(work->layout->covered, lost);
}

// Gives an edge its sidedef, unless that has no sector. Where linedefs overlap the last one wins,
// and the first such pair is recorded for a warning.
static bool label_edge(partitioner *work, uint32_t edge, uint32_t side)
{
    uint32_t *held = &work->layout->edges.items[edge].side;
    if (plan_sidedef(work->plan, side)->sector == NO_INDEX) {
        return true;
    }
    if (*held != NO_INDEX && work->layout->overlap[0] == NO_INDEX) {
        work->layout->overlap[0] = *held / 2;
        work->layout->overlap[1] = side / 2;
    }
    covered_side lost = {work->layout->edges.items[edge].border, *held};
    *held = side;
    return lost.side == NO_INDEX || note_covered(work, lost);
}

// Labels the edges along the cut with the sidedefs of the segments that cover their midpoints. A
// binary search finds each segment's first edge.
static bool label_cut(partitioner *work, clv_plane line)
{
    const breakpoint *breakpoints = work->breakpoints.items;
    for (const segment *part = work->on.items; part < work->on.items + work->on.count; part++) {
        double from = along_line(line, part->ends[0]), to = along_line(line, part->ends[1]);
        uint32_t facing = 2 * part->line + (to > from);
        size_t low = 0, last = work->breakpoints.count - 1;
        for (size_t high = last; low < high;) {
            size_t middle = (low + high) / 2;
            bool is_before =
                (breakpoints[middle].along + breakpoints[middle + 1].along) / 2 < lesser(from, to);
            *(is_before ? &low : &high) = middle + is_before;
        }
        for (; low < last &&
               (breakpoints[low].along + breakpoints[low + 1].along) / 2 < greater(from, to);
             low++) {
            if (!label_edge(work, breakpoints[low].edge, facing) ||
                !label_edge(work, breakpoints[low].edge ^ 1, facing ^ 1)) {
                return false;
            }
        }
    }
    return true;
}

// Cuts a face by one of its segments, and pushes both halves. The segments are stacked in the same
// order as the waiting faces, so the top face always owns the top segments.
static bool divide_face(partitioner *work, region face)
{
    size_t first = work->segments.count - face.count;
    plan_splitter splitter = plan_choose_splitter(work->plan, work->segments.items + first,
                                                  face.count, work->plan->tolerance);
    clv_plane line = splitter.plane;
    uint32_t cut, index = (uint32_t)work->layout->nodes.count;
    if (!sort_segments(work, face.count, splitter) ||
        !ARRAY_APPEND(work->segments, work->in_front.items, work->in_front.count) ||
        !edges_cut_face(work->layout, face.edge, line, work->margin, &cut)) {
        return false;
    }
    face.count = work->segments.count - first;
    if (cut == NO_INDEX) {
        // The splitter only grazes the face, and is dropped.
        return ARRAY_PUSH(work->waiting, face);
    }
    partition_link(&work->layout->nodes, &work->layout->root, face.link, index);
    if (!divide_cut(work, cut, line) || !label_cut(work, line)) {
        return false;
    }
    region behind = {cut ^ 1, 2 * index + BACK, face.count - work->in_front.count};
    return ARRAY_PUSH(work->waiting, behind) &&
           ARRAY_PUSH(work->waiting, (region){cut, 2 * index + FRONT, work->in_front.count});
}

static bool start(partitioner *work)
{
    clv_box bounds = work->plan->bounds;
    bool done = sector_index_build(&work->sectors, work->layout) &&
                edges_start(work->layout, box_grown(bounds, FRAME_OF_RADIUS * box_radius(bounds)));
    for (uint32_t i = 0; done && i < work->plan->lines.count; i++) {
        const linedef *line = &work->plan->lines.items[i];
        done = vec3_is_zero(line->plane.normal) ||
               ARRAY_PUSH(work->segments, (segment){{line->ends[0], line->ends[1]}, i});
    }
    return done && ARRAY_PUSH(work->waiting, (region){0, NO_INDEX, work->segments.count});
}

bool plan_partition(plan_layout *layout, progress *meter, clv_error *error)
{
    const clv_allocator *heap = layout->nodes.heap;
    size_t budget = BUDGET_BASE_PLAN_NODES + BUDGET_PLAN_NODES_PER_LINE * layout->plan->lines.count;
    partitioner work = {.plan = layout->plan,
                        .layout = layout,
                        .margin = PLAN_CUT_TOLERANCES * layout->plan->tolerance,
                        .budget = budget,
                        .uncut.heap = heap,
                        .segments.heap = heap,
                        .in_front.heap = heap,
                        .on.heap = heap,
                        .waiting.heap = heap,
                        .breakpoints.heap = heap};
    bool done = start(&work);
    size_t total = work.segments.count;
    while (done && work.waiting.count > 0 && work.layout->nodes.count <= budget) {
        region face = ARRAY_POP(work.waiting);
        size_t left = work.segments.count < total ? work.segments.count : total;
        done = (face.count > 0 ? divide_face(&work, face) : finish_face(&work, face)) &&
               progress_tick(meter, total - left, total);
    }

    done = (done || progress_fail(meter, error)) &&
           (layout->nodes.count <= budget ||
            FAIL(error, CLV_ERROR_LIMIT,
                 "the %zu lines cross so often that the plan would need more than %zu cuts",
                 work.plan->lines.count, budget));
    sector_index_free(&work.sectors);
    ARRAY_FREE(work.segments);
    ARRAY_FREE(work.in_front);
    ARRAY_FREE(work.on);
    ARRAY_FREE(work.waiting);
    ARRAY_FREE(work.breakpoints);
    ARRAY_FREE(work.uncut);
    return done;
}
