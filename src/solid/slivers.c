// First the corners of slivers are welded, or added to the edges that they lie on. Any face that
// still has no area is then given some, by moving a corner a hair in every face that has it.
#include "solid/slivers.h"

#include "geometry/junctions.h"
#include "geometry/point_table.h"
#include "geometry/triangulate.h"

// Ten times the width below which the largest face would have no area.
#define SHAKE_OF_RADIUS 1e-11

enum {
    WELDING_ROUNDS = 4,
    SHAKING_ROUNDS = 32,
};

bool surface_add(closed_surface *surface, winding shape, uint32_t label)
{
    return ARRAY_PUSH(surface->faces, (labelled_face){(uint32_t)surface->points.count,
                                                      (uint32_t)shape.count, label}) &&
           ARRAY_APPEND(surface->points, shape.points, shape.count);
}

void surface_free(closed_surface *freed)
{
    ARRAY_FREE(freed->faces);
    ARRAY_FREE(freed->points);
}

// Takes out each corner that repeats the one before, and each edge that is run straight back.
static void remove_spikes(point_array *ring)
{
    for (size_t i = 0, calm = 0; ring->count >= 3 && calm < ring->count;) {
        size_t next = ring_next(i, ring->count);
        if (vec3_equal(ring->items[i], ring->items[next]) ||
            vec3_equal(ring->items[i], ring->items[ring_next(next, ring->count)])) {
            memmove(ring->items + next, ring->items + next + 1,
                    (--ring->count - next) * sizeof *ring->items);
            i = calm = 0;
        } else {
            i = next;
            calm++;
        }
    }
}

// The same for any first corner.
static uint64_t hash_ring(winding shape, bool is_reversed)
{
    uint64_t sum = 0;
    for (size_t i = 0; i < shape.count; i++) {
        const clv_vec3 ends[] = {shape.points[i], shape.points[ring_next(i, shape.count)]};
        sum += hash_point(hash_point(0, ends[is_reversed]), ends[!is_reversed]);
    }
    return sum;
}

// Welding may bring two faces back to back. They enclose nothing, and both go.
static bool cancel_opposites(closed_surface *list)
{
    index_table known = {.heap = list->faces.heap};
    labelled_face *faces = list->faces.items;
    bool done = true;
    for (uint32_t i = 0; done && i < list->faces.count; i++) {
        index_search search = {.hash = hash_ring(surface_winding(list, i), true)};
        uint32_t other;
        do {
            other = index_table_next(&known, &search);
        } while (other != NO_INDEX &&
                 hash_ring(surface_winding(list, other), false) != search.hash);
        if (other == NO_INDEX) {
            done = index_table_add(&known, hash_ring(surface_winding(list, i), false), i);
        } else {
            faces[other].point_count = faces[i].point_count = 0;
        }
    }
    size_t kept = 0;
    for (size_t i = 0; i < list->faces.count; i++) {
        faces[kept] = faces[i];
        kept += faces[i].point_count > 0;
    }
    list->faces.count = kept;
    index_table_free(&known);
    return done;
}

static bool is_closed(const closed_surface *surface)
{
    uint64_t sum = 0;
    for (size_t i = 0; i < surface->faces.count; i++) {
        sum += hash_ring(surface_winding(surface, i), false) -
               hash_ring(surface_winding(surface, i), true);
    }
    return sum == 0;
}

static bool list_slivers(const closed_surface *surface, junction_set *slivers)
{
    bool done = true;
    for (size_t i = 0; done && i < surface->faces.count; i++) {
        winding shape = surface_winding(surface, i);
        double perimeter = 0;
        for (size_t k = 0; done && k < shape.count; k++) {
            const clv_vec3 ends[] = {shape.points[k], shape.points[ring_next(k, shape.count)]};
            double length = vec3_distance(ends[0], ends[1]);
            perimeter += length;
            done = length > slivers->tolerance || junctions_add(slivers, (winding){ends, 2});
        }
        done = done && (8 * polygon_area(shape) > slivers->tolerance * perimeter ||
                        junctions_add(slivers, shape));
    }
    return done && junctions_prepare(slivers);
}

// Both faces at an edge mend it alike, unless rounding decides. Then the round is not kept.
static bool weld(closed_surface *surface, double width, bool *has_changed)
{
    const clv_allocator *heap = surface->faces.heap;
    junction_set slivers = junctions_empty(heap, width);
    closed_surface next = surface_empty(heap);
    point_array shape = {.heap = heap};
    bool done = list_slivers(surface, &slivers);
    for (size_t i = 0; done && slivers.corners.count > 0 && i < surface->faces.count; i++) {
        done = junctions_mend(&slivers, surface_winding(surface, i), &shape);
        remove_spikes(&shape);
        done = done && (shape.count < 3 ||
                        surface_add(&next, winding_of(shape), surface->faces.items[i].label));
    }
    done = done && cancel_opposites(&next);
    *has_changed = done && slivers.corners.count > 0 && is_closed(&next);
    if (*has_changed) {
        SWAP(closed_surface, *surface, next);
    }
    junctions_free(&slivers);
    surface_free(&next);
    ARRAY_FREE(shape);
    return done;
}

// Divides each face that a source would, but keeps all the triangles whose corners differ.
static bool divide_bent(closed_surface *surface, double tolerance)
{
    index_array triangles = {.heap = surface->faces.heap};
    bool done = true;
    size_t kept = 0;
    for (size_t i = 0; done && i < surface->faces.count; i++) {
        labelled_face face = surface->faces.items[i];
        winding shape = surface_winding(surface, i);
        if (shape.count == 3 ||
            (polygon_has_area(shape) && polygon_is_flat_and_convex(shape, tolerance))) {
            surface->faces.items[kept++] = face;
            continue;
        }
        done = polygon_triangulate(shape, &triangles);
        for (size_t k = 0; done && k < triangles.count; k += 3) {
            const clv_vec3 *points = surface->points.items + face.first_point;
            const clv_vec3 corners[] = {points[triangles.items[k]], points[triangles.items[k + 1]],
                                        points[triangles.items[k + 2]]};
            done = vec3_equal(corners[0], corners[1]) || vec3_equal(corners[1], corners[2]) ||
                   vec3_equal(corners[2], corners[0]) ||
                   surface_add(surface, (winding){corners, 3}, face.label);
        }
    }
    surface->faces.count = kept;
    ARRAY_FREE(triangles);
    return done;
}

static bool shake(closed_surface *surface, double reach, bool *has_changed)
{
    index_table moved = {.heap = surface->faces.heap};
    bool done = true;
    for (size_t i = 0; done && i < surface->faces.count; i++) {
        winding shape = surface_winding(surface, i);
        for (size_t k = polygon_has_area(shape) ? shape.count : 0; done && k < shape.count; k++) {
            done = index_table_add(&moved, hash_point(0, shape.points[k]), 0);
        }
    }
    *has_changed = moved.count > 0;
    for (size_t i = 0; done && *has_changed && i < surface->points.count; i++) {
        clv_vec3 *at = &surface->points.items[i];
        index_search search = {.hash = hash_point(0, *at)};
        bool moves = index_table_next(&moved, &search) != NO_INDEX;
        for (int axis = 0; moves && axis < 3; axis++) {
            *at =
                vec3_add_scaled(*at, vec3_axis(axis), random_between(&search.hash, -reach, reach));
        }
    }
    index_table_free(&moved);
    return done;
}

bool surface_close_slivers(closed_surface *surface, double width)
{
    bool done = true, has_changed = true;
    for (int round = 0; done && has_changed && round < WELDING_ROUNDS; round++) {
        done = weld(surface, width, &has_changed);
    }
    clv_box bounds = box_of_points(surface->points.items, surface->points.count);
    double tolerance = tolerance_for_bounds(bounds);
    double reach = tolerance_at_share(bounds, SHAKE_OF_RADIUS);
    has_changed = true;
    for (int round = 0; done && has_changed && round < SHAKING_ROUNDS; round++) {
        done = divide_bent(surface, tolerance) && shake(surface, reach, &has_changed);
    }
    return done;
}
