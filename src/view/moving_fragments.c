// Splitting and joining runs of moving fragments.
#include "view/moving_fragments.h"

#include "base/input_limits.h"

fragment_run run_part(const fragment_store *store, fragment_run whole, uint32_t first,
                      uint32_t count)
{
    whole.first = first;
    whole.count = count;
    whole.box = box_empty();
    for (uint32_t i = first; i < first + count; i++) {
        whole.box = box_union(whole.box, store->fragments.items[i].box);
    }
    return whole;
}

// Records each fragment's side in `sides`, and counts the fragments by side. Against an axial
// plane, a fragment's box gives the side without its points.
static void classify(fragment_store *store, fragment_run run, const run_cut *cut,
                     uint32_t counts[4])
{
    clv_plane plane = cut->plane;
    int axis = vec3_main_axis(plane.normal);
    double sign = vec3_along(plane.normal, axis), tolerance = store->tolerance;
    bool is_axial = vec3_equal(vec3_abs(plane.normal), vec3_axis(axis));
    const moving_fragment *part = store->fragments.items + run.first;
    uint8_t *restrict sides = store->sides.items;
    plane_side on = cut->on;
    uint32_t own_triangle = cut->own_triangle;
    for (uint32_t i = 0; i < run.count; i++, part++) {
        plane_side side;
        if (is_axial) {
            double from = sign * coordinate(&part->box.min, axis) - plane.offset,
                   to = sign * coordinate(&part->box.max, axis) - plane.offset;
            side = side_of_range(lesser(from, to), greater(from, to), tolerance);
        } else {
            side = side_of_fragment(store, part, plane);
        }
        side = side == SIDE_ON || part->triangle == own_triangle ? on : side;
        sides[i] = (uint8_t)side;
        counts[side]++;
    }
}

static inline void extend_run(fragment_store *store, fragment_run *run, const moving_fragment *part)
{
    store->fragments.items[run->first + run->count++] = *part;
    run->box = box_union(run->box, part->box);
}

// Adds the vertex at which the plane cuts an edge, and returns its index. There must be room. Both
// triangles along an edge get the same point, and attributes are linear along it.
static uint32_t add_cut_vertex(pose_set *set, clv_plane plane, const uint32_t ends[2],
                               const double heights[2])
{
    const posed_vertex *from = &set->vertices.items[ends[0]];
    const vertex *a = &from->at, *b = &set->vertices.items[ends[1]].at;
    posed_vertex *made = &set->vertices.items[set->vertices.count];
    float share = (float)(heights[0] / (heights[0] - heights[1]));
#define BETWEEN(field) (a->field + share * (float)(b->field - a->field))
    *made = (posed_vertex){{edge_cut_point(plane, a->position, heights[0], b->position, heights[1]),
                            {BETWEEN(normal[0]), BETWEEN(normal[1]), BETWEEN(normal[2])},
                            {BETWEEN(uv[0]), BETWEEN(uv[1])},
                            {BETWEEN(lightmap_uv[0]), BETWEEN(lightmap_uv[1])},
                            {a->color[0], a->color[1], a->color[2], a->color[3]}},
                           from->material};
    for (size_t i = 0; memcmp(a->color, b->color, sizeof a->color) != 0 && i < sizeof a->color;
         i++) {
        made->at.color[i] = (uint8_t)(BETWEEN(color[i]) + 0.5F);
    }
#undef BETWEEN
    return (uint32_t)set->vertices.count++;
}

// Cuts a fragment that has corners on both sides of the plane, by Sutherland and Hodgman's method.
// Unlike polygon_split it works on vertex indices, so the halves share their new vertices and
// nothing need be interpolated later. A corner in the plane goes to both halves.
static bool cut_fragment(fragment_store *store, const moving_fragment *part, clv_plane plane,
                         fragment_run parts[3])
{
    // Rounding may make a convex polygon cross a plane more than twice, so each edge may be cut.
    pose_set *set = store->poses;
    size_t count = part->corner_count;
    if (!ARRAY_RESERVE(store->corners, store->corners.count + 4 * count + 1) ||
        !ARRAY_RESERVE(set->vertices, set->vertices.count + count)) {
        return false;
    }
    const uint32_t *corners = store->corners.items + part->first_corner;
    uint32_t *front = store->corners.items + store->corners.count, *back = front + 2 * count;
    size_t sizes[2] = {0, 0};
    uint32_t ends[2] = {0, corners[count - 1]};
    double heights[2] = {0, plane_distance(plane, set->vertices.items[ends[1]].at.position)};
    for (size_t i = 0; i < count; i++) {
        ends[0] = ends[1];
        ends[1] = corners[i];
        heights[0] = heights[1];
        heights[1] = plane_distance(plane, set->vertices.items[ends[1]].at.position);
        if (side_of_range(lesser(heights[0], heights[1]), greater(heights[0], heights[1]),
                          store->tolerance) == SIDE_BOTH) {
            front[sizes[0]++] = back[sizes[1]++] = add_cut_vertex(set, plane, ends, heights);
        }
        front[sizes[0]] = back[sizes[1]] = ends[1];
        sizes[0] += heights[1] >= -store->tolerance;
        sizes[1] += heights[1] <= store->tolerance;
    }
    for (size_t side = 0; side < 2; side++) {
        const uint32_t *own = side == 0 ? front : back;
        moving_fragment half = {box_empty(), part->triangle, (uint32_t)store->corners.count,
                                (uint32_t)sizes[side]};
        for (size_t i = 0; i < sizes[side]; i++) {
            half.box = box_with_point(half.box, set->vertices.items[own[i]].at.position);
            store->corners.items[store->corners.count++] = own[i];
        }
        extend_run(store, &parts[SIDE_FRONT + side], &half);
    }
    return true;
}

bool run_split(fragment_store *store, fragment_run run, const run_cut *cut, fragment_run parts[3])
{
    parts[SIDE_ON].count = parts[SIDE_FRONT].count = parts[SIDE_BACK].count = 0;
    plane_side side = cut->own_triangle == NO_INDEX
                          ? clear_side_of_box(cut->plane, run.box, store->tolerance)
                          : SIDE_BOTH;
    uint32_t counts[4] = {0};
    if (side == SIDE_BOTH) {
        if (!ARRAY_RESERVE(store->sides, run.count)) {
            return false;
        }
        // A plane often crosses the run's box but leaves every fragment on one side. Nothing is
        // copied then.
        classify(store, run, cut, counts);
        side = counts[store->sides.items[0]] == run.count ? store->sides.items[0] : SIDE_BOTH;
    }
    if (side != SIDE_BOTH) {
        parts[side] = run;
        return true;
    }
    // The three parts are laid out at the end of the store. A fragment that is cut takes a place in
    // both the front and the back part.
    size_t next = store->fragments.count, end = next + run.count + counts[SIDE_BOTH];
    if (end > LIMIT_MOVING_FRAGMENTS || !ARRAY_RESIZE(store->fragments, end)) {
        return false;
    }
    for (size_t i = 0; i < 3; i++) {
        parts[i] = run_part(store, run, (uint32_t)next, 0);
        next += counts[i] + (i == SIDE_ON ? 0 : counts[SIDE_BOTH]);
    }
    for (uint32_t i = 0; i < run.count; i++) {
        const moving_fragment *part = &store->fragments.items[run.first + i];
        if (store->sides.items[i] != SIDE_BOTH) {
            extend_run(store, &parts[store->sides.items[i]], part);
        } else if (!cut_fragment(store, part, cut->plane, parts)) {
            return false;
        }
    }
    return true;
}

bool runs_join(fragment_store *store, const fragment_run *runs, size_t count, fragment_run *joined)
{
    fragment_run made = runs[0];
    made.first = count > 1 ? (uint32_t)store->fragments.count : made.first;
    for (size_t i = 0; count > 1 && i < count; i++) {
        if (!ARRAY_RESERVE(store->fragments, store->fragments.count + runs[i].count)) {
            return false;
        }
        memcpy(store->fragments.items + store->fragments.count,
               store->fragments.items + runs[i].first, runs[i].count * sizeof(moving_fragment));
        store->fragments.count += runs[i].count;
        made.count = (uint32_t)store->fragments.count - made.first;
        made.box = box_union(made.box, runs[i].box);
    }
    *joined = made;
    return true;
}

fragment_store fragment_store_empty(const clv_allocator *heap)
{
    return (fragment_store){.fragments.heap = heap, .corners.heap = heap, .sides.heap = heap};
}

void fragment_store_free(fragment_store *store)
{
    ARRAY_FREE(store->fragments);
    ARRAY_FREE(store->corners);
    ARRAY_FREE(store->sides);
}
