// Welding nearby corners, inserting them into the edges that they lie on, and triangulating the
// result.
#include "geometry/junctions.h"

#include "geometry/point_table.h"

bool junctions_add(junction_set *set, winding polygon)
{
    for (const clv_vec3 *at = polygon.points; at < polygon.points + polygon.count; at++) {
        uint32_t added = (uint32_t)set->corners.count, first;
        if (!ARRAY_PUSH(set->corners, *at) ||
            !points_find_or_add(&set->known, set->corners.items, added, &first) ||
            (first == added && !box_index_add(&set->index, (clv_box){*at, *at}, added))) {
            return false;
        }
        set->corners.count -= first != added;
    }
    return true;
}

// The earliest corner within the tolerance stands for the point.
static clv_vec3 welded(const junction_set *set, clv_vec3 point)
{
    clv_box near = box_grown((clv_box){point, point}, set->tolerance);
    uint32_t earliest = NO_INDEX;
    for (uint32_t cursor = 0, i; (i = box_index_next(&set->index, near, &cursor)) != NO_INDEX;) {
        earliest = i < earliest ? i : earliest;
    }
    return earliest == NO_INDEX ? point : set->corners.items[earliest];
}

bool junctions_prepare(junction_set *set)
{
    if (!box_index_build(&set->index)) {
        return false;
    }
    for (size_t i = 0; i < set->corners.count; i++) {
        set->corners.items[i] = welded(set, set->corners.items[i]);
    }
    return true;
}

// The same after preparing, when most corners are found to stand for themselves.
static clv_vec3 look_up_welded(const junction_set *set, clv_vec3 point)
{
    index_search search = {.hash = hash_point(0, point)};
    uint32_t own = index_table_next(&set->known, &search);
    return own != NO_INDEX && vec3_equal(set->corners.items[own], point) ? point
                                                                         : welded(set, point);
}

// Appends the edge's start, and the corners along it in order.
static bool add_edge(const junction_set *set, clv_vec3 start, clv_vec3 end, point_array *mended)
{
    size_t first = mended->count + 1;
    clv_vec3 heading = vec3_normalize(vec3_sub(end, start));
    double length = vec3_distance(start, end);
    clv_box near = box_grown(box_with_point((clv_box){start, start}, end), set->tolerance);
    bool done = ARRAY_PUSH(*mended, start);
    for (uint32_t cursor = 0, i;
         done && (i = box_index_next(&set->index, near, &cursor)) != NO_INDEX;) {
        clv_vec3 corner = set->corners.items[i], offset = vec3_sub(corner, start);
        double along = vec3_dot(offset, heading);
        if (along <= set->tolerance || along >= length - set->tolerance ||
            vec3_length(vec3_cross(offset, heading)) > set->tolerance) {
            continue;
        }
        size_t at = mended->count;
        while (at > first && vec3_dot(vec3_sub(mended->items[at - 1], start), heading) > along) {
            at--;
        }
        if (!vec3_equal(mended->items[at - 1], corner) && (done = ARRAY_PUSH(*mended, corner))) {
            memmove(mended->items + at + 1, mended->items + at,
                    (mended->count - 1 - at) * sizeof corner);
            mended->items[at] = corner;
        }
    }
    return done;
}

bool junctions_mend(const junction_set *set, winding polygon, point_array *mended)
{
    mended->count = 0;
    clv_vec3 first = look_up_welded(set, polygon.points[0]), start = first;
    for (size_t i = 1; i <= polygon.count; i++) {
        clv_vec3 end = i < polygon.count ? look_up_welded(set, polygon.points[i]) : first;
        if (!vec3_equal(start, end) && !add_edge(set, start, end, mended)) {
            return false;
        }
        start = end;
    }
    return true;
}

static bool is_flat(clv_vec3 a, clv_vec3 b, clv_vec3 c, double tolerance)
{
    return polygon_width((winding){(clv_vec3[]){a, b, c}, 3}) <= tolerance;
}

bool junctions_triangulate(point_array *points, index_array *ring, double tolerance,
                           index_array *triangles)
{
    bool done = true;
    for (size_t at = 1, misses = 0; done && ring->count >= 3;) {
        size_t count = ring->count, before = (at + count - 1) % count, after = ring_next(at, count);
        clv_vec3 *corner = points->items;
        if (count > 3 && misses++ < count &&
            (is_flat(corner[before], corner[at], corner[after], tolerance) ||
             is_flat(corner[before], corner[after], corner[ring_next(after, count)], tolerance))) {
            at = after;
            continue;
        }
        uint32_t ear[] = {ring->items[before], ring->items[at], ring->items[after]};
        done = ARRAY_APPEND(*triangles, ear, COUNT_OF(ear));
        memmove(corner + at, corner + at + 1, (count - 1 - at) * sizeof *corner);
        memmove(ring->items + at, ring->items + at + 1, (count - 1 - at) * sizeof *ring->items);
        points->count = --ring->count;
        at %= ring->count;
        misses = 0;
    }
    return done;
}

void junctions_free(junction_set *set)
{
    ARRAY_FREE(set->corners);
    index_table_free(&set->known);
    box_index_free(&set->index);
}
