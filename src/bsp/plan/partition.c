// The line BSP. Each node's line cuts one face of the layout in two and uses up the segments that
// lie on it, so the partition ends. A face with no segment left is a leaf.
#include "base/input_limits.h"
#include "base/sort.h"
#include "bsp/plan/edges.h"
#include "bsp/plan/plan.h"
#include "bsp/plan/sectors.h"
#include "geometry/tolerance.h"

// The frame's margin round the scene, as a share of its radius.
#define FRAME_OF_RADIUS 0.25

// A face still to be divided, by the last `count` segments.
typedef struct region {
    uint32_t edge;
    uint32_t link; // twice its parent plus FRONT or BACK, or NO_INDEX
    size_t count;
} region;

// Where a segment on a cut begins or ends.
typedef struct stop {
    double along;
    plan_point point;
    uint32_t edge; // that runs on from it
} stop;

typedef struct partitioner {
    clv_scene *scene;
    floor_plan *plan;
    plan_layout *layout;
    double margin;
    sector_index sectors;
    ARRAY(segment) segments, in_front, on;
    ARRAY(region) waiting;
    ARRAY(stop) stops;
    uint32_t overlap[2]; // the first two lines found to claim the same place
} partitioner;

static void link_child(plan_layout *layout, uint32_t link, uint32_t child)
{
    *(link == NO_INDEX ? &layout->root : &layout->nodes.items[link / 2].child[link % 2]) = child;
}

static bool add_leaf(partitioner *work, region face, plan_leaf leaf)
{
    plan_layout *layout = work->layout;
    uint32_t index = (uint32_t)layout->leaves.count;
    leaf.edge = face.edge;
    if (leaf.shown != NO_INDEX) {
        const plan_flat *flats = work->plan->sectors.items[leaf.shown].flats;
        plan_point centre = edges_measure_face(layout, face.edge).centre;
        leaf.is_open = plan_height(&flats[CEILING], centre) - plan_height(&flats[FLOOR], centre) >
                       work->margin;
        layout->cell_count++;
    }
    FOR_EACH_EDGE (layout, face.edge, at) {
        layout->edges.items[at].leaf = index;
    }
    link_child(layout, face.link, index | PLAN_LEAF_BIT);
    return ARRAY_PUSH(layout->leaves, leaf);
}

// Makes a leaf of what is in front of the line, if that is only a part of the face.
static bool cut_off_leaf(partitioner *work, region *face, clv_plane line, plan_leaf leaf)
{
    uint32_t cut, index = (uint32_t)work->layout->nodes.count;
    if (!edges_cut_face(work->layout, face->edge, line, work->margin, &cut)) {
        return false;
    }
    if (cut == NO_INDEX) {
        return true;
    }
    link_child(work->layout, face->link, index);
    *face = (region){.edge = cut ^ 1, .link = 2 * index + BACK};
    return add_leaf(work, (region){.edge = cut, .link = 2 * index + FRONT}, leaf);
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

static bool finish_face(partitioner *work, region face)
{
    plan_leaf leaf = sector_of_face(&work->sectors, face.edge);
    if (leaf.shown == NO_INDEX) {
        return add_leaf(work, face, leaf);
    }
    // An unclosed sector would spill out to the frame. It ends where its own lines do.
    bool spills = touches_frame(work->layout, face.edge), done = true;
    for (unsigned side = 0; spills && done && side < 4; side++) {
        done = cut_off_leaf(work, &face, box_side_plane(work->sectors.boxes[leaf.sector], side),
                            (plan_leaf){.sector = NO_INDEX, .shown = NO_INDEX});
    }
    if (touches_frame(work->layout, face.edge)) {
        return done && add_leaf(work, face, (plan_leaf){.sector = NO_INDEX, .shown = NO_INDEX});
    }
    // A leaf is open throughout or not at all, so it ends where a slope meets the other flat.
    const plan_flat *flats = work->plan->sectors.items[leaf.shown].flats;
    plan_point tilt = plan_sub(flats[CEILING].slope, flats[FLOOR].slope);
    double steepness = plan_length(tilt);
    if (done && steepness > 0) {
        clv_plane meeting = {{tilt.x / steepness, tilt.y / steepness, 0},
                             (flats[FLOOR].height - flats[CEILING].height) / steepness};
        done = cut_off_leaf(work, &face, meeting, leaf);
    }
    return done && add_leaf(work, face, leaf);
}

// Those behind the line stay where they are, on top of the stack.
static bool sort_segments(partitioner *work, size_t count, const segment *splitter)
{
    if (!ARRAY_RESERVE(work->in_front, count) || !ARRAY_RESERVE(work->on, count)) {
        return false;
    }
    work->in_front.count = work->on.count = 0;
    uint32_t own = splitter->line;
    clv_plane line = work->plan->lines.items[own].plane;
    segment *end = work->segments.items + work->segments.count, *kept = end - count;
    for (const segment *at = kept; at < end; at++) {
        segment part = *at;
        double from = plan_distance(line, part.ends[0]), to = plan_distance(line, part.ends[1]);
        plane_side side = side_of_range(lesser(from, to), greater(from, to), work->margin);
        if (side == SIDE_ON || part.line == own) {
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

// In the direction of the edges in front of the line.
static double along_line(clv_plane line, plan_point point)
{
    return line.normal.y * point.x - line.normal.x * point.y;
}

static int compare_stops(const void *first, const void *second)
{
    double a = ((const stop *)first)->along, b = ((const stop *)second)->along;
    return (a > b) - (a < b);
}

// Divides the cut wherever a segment on it ends. The stops that are left are its corners.
static bool divide_cut(partitioner *work, uint32_t cut, clv_plane line)
{
    if (!ARRAY_RESIZE(work->stops, 2 * work->on.count + 2)) {
        return false;
    }
    stop *stops = work->stops.items;
    size_t count = 2 * work->on.count, kept = 1;
    for (size_t i = 0; i < count; i++) {
        plan_point point = work->on.items[i / 2].ends[i % 2];
        stops[1 + i] = (stop){.along = along_line(line, point), .point = point};
    }
    SORT(stop, stops + 1, count, compare_stops);
    double end = along_line(line, plan_edge_start(work->layout, cut ^ 1));
    stops[0] = (stop){.along = along_line(line, plan_edge_start(work->layout, cut)), .edge = cut};
    for (size_t i = 1; i <= count; i++) {
        stop last = stops[kept - 1];
        if (stops[i].along > last.along + work->margin && stops[i].along < end - work->margin) {
            if (!edges_divide(work->layout, last.edge, stops[i].point)) {
                return false;
            }
            stops[kept] = stops[i];
            stops[kept++].edge = work->layout->edges.items[last.edge].next;
        }
    }
    stops[kept] = (stop){.along = end};
    work->stops.count = kept + 1;
    return true;
}

// Of lines that overlap, the last that has a sector on this side is the one that shows.
static void label_edge(partitioner *work, uint32_t edge, uint32_t side)
{
    uint32_t *held = &work->layout->edges.items[edge].side;
    if (plan_side_of(work->plan, side)->sector == NO_INDEX) {
        return;
    }
    if (*held != NO_INDEX && work->overlap[0] == NO_INDEX) {
        work->overlap[0] = *held / 2;
        work->overlap[1] = side / 2;
    }
    *held = side;
}

static void label_cut(partitioner *work, clv_plane line)
{
    const stop *stops = work->stops.items;
    for (const segment *part = work->on.items; part < work->on.items + work->on.count; part++) {
        double from = along_line(line, part->ends[0]), to = along_line(line, part->ends[1]);
        uint32_t facing = 2 * part->line + (to > from);
        size_t low = 0, last = work->stops.count - 1;
        for (size_t high = last; low < high;) {
            size_t middle = (low + high) / 2;
            bool is_before = (stops[middle].along + stops[middle + 1].along) / 2 < lesser(from, to);
            *(is_before ? &low : &high) = middle + is_before;
        }
        for (; low < last && (stops[low].along + stops[low + 1].along) / 2 < greater(from, to);
             low++) {
            label_edge(work, stops[low].edge, facing);
            label_edge(work, stops[low].edge ^ 1, facing ^ 1);
        }
    }
}

static bool divide_face(partitioner *work, region face)
{
    size_t first = work->segments.count - face.count;
    const segment *splitter = plan_choose_splitter(work->plan, work->segments.items + first,
                                                   face.count, work->scene->tolerance);
    clv_plane line = work->plan->lines.items[splitter->line].plane;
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
    link_child(work->layout, face.link, index);
    if (!divide_cut(work, cut, line)) {
        return false;
    }
    label_cut(work, line);
    region behind = {cut ^ 1, 2 * index + BACK, face.count - work->in_front.count};
    return ARRAY_PUSH(work->waiting, behind) &&
           ARRAY_PUSH(work->waiting, (region){cut, 2 * index + FRONT, work->in_front.count});
}

static bool start(partitioner *work)
{
    clv_box bounds = work->scene->bounds;
    bool done = sector_index_build(&work->sectors, work->plan) &&
                edges_start(work->layout, box_grown(bounds, FRAME_OF_RADIUS * box_radius(bounds)));
    for (uint32_t i = 0; done && i < work->plan->lines.count; i++) {
        const plan_line *line = &work->plan->lines.items[i];
        done = vec3_is_zero(line->plane.normal) ||
               ARRAY_PUSH(work->segments, (segment){{line->ends[0], line->ends[1]}, i});
    }
    return done && ARRAY_PUSH(work->waiting, (region){0, NO_INDEX, work->segments.count});
}

bool plan_partition(clv_scene *scene, progress *meter, clv_error *error)
{
    partitioner work = {.scene = scene,
                        .plan = scene->plan,
                        .layout = &scene->plan->layout,
                        .margin = PLAN_CUT_TOLERANCES * scene->tolerance,
                        .segments.heap = scene->heap,
                        .in_front.heap = scene->heap,
                        .on.heap = scene->heap,
                        .waiting.heap = scene->heap,
                        .stops.heap = scene->heap,
                        .overlap = {NO_INDEX, NO_INDEX}};
    size_t budget = BUDGET_BASE_PLAN_NODES + BUDGET_PLAN_NODES_PER_LINE * work.plan->lines.count;
    bool done = start(&work);
    size_t total = work.segments.count;
    while (done && work.waiting.count > 0 && work.layout->nodes.count <= budget) {
        region face = ARRAY_POP(work.waiting);
        size_t left = work.segments.count < total ? work.segments.count : total;
        done = (face.count > 0 ? divide_face(&work, face) : finish_face(&work, face)) &&
               progress_tick(meter, total - left, total);
    }
    if (work.overlap[0] != NO_INDEX && !work.plan->sectors_are_outlines) {
        scene_warn(scene, WARNING_BAD_GEOMETRY,
                   "line %u overlaps line %u, and is shown in its place", work.overlap[1],
                   work.overlap[0]);
    }
    done = (done || progress_fail(meter, error)) &&
           (work.waiting.count == 0 ||
            FAIL(error, CLV_ERROR_LIMIT,
                 "the %zu lines cross so often that the plan would need more than %zu cuts",
                 work.plan->lines.count, budget));
    sector_index_free(&work.sectors);
    ARRAY_FREE(work.segments);
    ARRAY_FREE(work.in_front);
    ARRAY_FREE(work.on);
    ARRAY_FREE(work.waiting);
    ARRAY_FREE(work.stops);
    return done;
}
