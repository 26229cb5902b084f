// Operations on a layout's half-edge mesh: dividing an edge, cutting a face, and measuring one.
#include "compile/plan/edges.h"

static void join(plan_layout *layout, uint32_t edge, uint32_t next)
{
    layout->edges.items[edge].next = next;
    layout->edges.items[next].previous = edge;
}

static bool add_pair(plan_layout *layout, uint32_t from, uint32_t to, uint32_t node, bool is_behind)
{
    plan_edge edge = {
        .corner = from, .leaf = NO_INDEX, .side = NO_INDEX, .border = 2 * node + is_behind};
    plan_edge twin = {
        .corner = to, .leaf = NO_INDEX, .side = NO_INDEX, .border = 2 * node + !is_behind};
    return ARRAY_PUSH(layout->edges, edge) && ARRAY_PUSH(layout->edges, twin);
}

bool edges_start(plan_layout *layout, clv_box frame)
{
    static const unsigned corners[] = {0, 1, 3, 2}, sides[] = {2, 1, 3, 0};
    layout->frame = frame;
    for (uint32_t i = 0; i < 4; i++) {
        clv_vec3 corner = box_corner(frame, corners[i]);
        if (!ARRAY_PUSH(layout->corners, (plan_point){corner.x, corner.y}) ||
            !ARRAY_PUSH(layout->nodes,
                        (partition_node){.plane = plane_flipped(box_side_plane(frame, i))}) ||
            !add_pair(layout, i, (i + 1) % 4, sides[i], false)) {
            return false;
        }
    }
    for (uint32_t i = 0; i < 4; i++) {
        join(layout, 2 * i, 2 * ((i + 1) % 4));
        join(layout, 2 * ((i + 1) % 4) + 1, 2 * i + 1);
    }
    return true;
}

bool edges_divide(plan_layout *layout, uint32_t edge, plan_point point)
{
    uint32_t corner = (uint32_t)layout->corners.count, rest = (uint32_t)layout->edges.count;
    plan_edge own = layout->edges.items[edge], twin = layout->edges.items[edge ^ 1];
    own.corner = corner;
    if (!ARRAY_PUSH(layout->corners, point) || !ARRAY_PUSH(layout->edges, own) ||
        !ARRAY_PUSH(layout->edges, twin)) {
        return false;
    }
    layout->edges.items[edge ^ 1].corner = corner;
    join(layout, rest, own.next);
    join(layout, edge, rest);
    join(layout, twin.previous, rest ^ 1);
    join(layout, rest ^ 1, edge ^ 1);
    return true;
}

static double start_distance(const plan_layout *layout, uint32_t edge, clv_plane line)
{
    return plan_distance(line, plan_edge_start(layout, edge));
}

// Sets `found` to the edge that starts where this one meets the line.
static bool meet(plan_layout *layout, uint32_t edge, clv_plane line, double margin, uint32_t *found)
{
    plan_point start = plan_edge_start(layout, edge), end = plan_edge_start(layout, edge ^ 1);
    double from = plan_distance(line, start), to = plan_distance(line, end);
    if (fabs(from) > margin && fabs(to) > margin &&
        !edges_divide(layout, edge, plan_cut_point(line, start, end))) {
        return false;
    }
    *found = fabs(from) <= margin ? edge : layout->edges.items[edge].next;
    return true;
}

bool edges_cut_face(plan_layout *layout, uint32_t edge, clv_plane line, double margin,
                    uint32_t *cut)
{
    double least = HUGE_VAL, most = -HUGE_VAL;
    uint32_t furthest = edge;
    FOR_EACH_EDGE (layout, edge, at) {
        double distance = start_distance(layout, at, line);
        furthest = distance > most ? at : furthest;
        most = greater(most, distance);
        least = lesser(least, distance);
    }
    *cut = NO_INDEX;
    if (side_of_range(least, most, margin) != SIDE_BOTH) {
        return true;
    }
    // Going both ways from the furthest corner gives two crossings, however rounding has bent the
    // face.
    uint32_t leaving = furthest, entering = layout->edges.items[furthest].previous;
    while (start_distance(layout, leaving ^ 1, line) > margin) {
        leaving = layout->edges.items[leaving].next;
    }
    while (start_distance(layout, entering, line) > margin) {
        entering = layout->edges.items[entering].previous;
    }
    if (!meet(layout, leaving, line, margin, &leaving) ||
        !meet(layout, entering, line, margin, &entering)) {
        return false;
    }
    plan_edge out = layout->edges.items[leaving], in = layout->edges.items[entering];
    *cut = (uint32_t)layout->edges.count;
    if (!add_pair(layout, out.corner, in.corner, (uint32_t)layout->nodes.count, false)) {
        return false;
    }
    join(layout, out.previous, *cut);
    join(layout, *cut, entering);
    join(layout, in.previous, *cut ^ 1);
    join(layout, *cut ^ 1, leaving);
    return ARRAY_PUSH(layout->nodes, (partition_node){.plane = line});
}

face_measures edges_measure_face(const plan_layout *layout, uint32_t edge)
{
    plan_point origin = plan_edge_start(layout, edge);
    double area = 0, perimeter = 0, x = 0, y = 0, xx = 0, xy = 0, yy = 0;
    FOR_EACH_EDGE (layout, edge, at) {
        plan_point a = plan_sub(plan_edge_start(layout, at), origin);
        plan_point b = plan_sub(plan_edge_start(layout, at ^ 1), origin);
        double part = (a.x * b.y - a.y * b.x) / 2;
        area += part;
        perimeter += plan_length(plan_sub(b, a));
        x += part * (a.x + b.x) / 3;
        y += part * (a.y + b.y) / 3;
        xx += part * (a.x * a.x + a.x * b.x + b.x * b.x) / 6;
        yy += part * (a.y * a.y + a.y * b.y + b.y * b.y) / 6;
        xy += part * (2 * a.x * a.y + a.x * b.y + b.x * a.y + 2 * b.x * b.y) / 12;
    }
    if (!(area > 0)) {
        return (face_measures){.perimeter = perimeter, .centre = origin};
    }
    x /= area;
    y /= area;
    return (face_measures){area,
                           perimeter,
                           {origin.x + x, origin.y + y},
                           {xx / area - x * x, xy / area - x * y, yy / area - y * y}};
}
