// Faces with holes, divided into convex ones, and the solids that they make.
#include "base/input_limits.h"
#include "formats/ifc/shapes.h"
#include "geometry/triangulate.h"

// As shares of a face's size: how far it may be from flat and convex, and how narrow it may be.
#define FLATNESS 1e-6
#define NARROWEST 1e-10

// The loops over a face's corners do this many for the price of one step.
#define CORNERS_PER_STEP 16

static size_t start_of(const ifc_region *region, size_t loop)
{
    return loop > 0 ? region->ends.items[loop - 1] : 0;
}

static winding loop_of(const ifc_region *region, size_t loop)
{
    size_t first = start_of(region, loop);
    return (winding){region->points.items + first, region->ends.items[loop] - first};
}

bool ifc_end_loop(ifc_model *ifc, ifc_region *region)
{
    point_array *points = &region->points;
    size_t first = start_of(region, region->ends.count);
    if (!region->is_open && points->count > first) {
        // The first point, said again, goes with a last one that is the same.
        if (!ifc_push_point(ifc, points, points->items[first])) {
            return false;
        }
    }
    ifc_drop_repeats(points, first);
    points->count -= !region->is_open && points->count > first;
    if (points->count < first + (region->is_open ? 2 : 3)) {
        points->count = first;
        return ifc_spend(ifc, 1);
    }
    return ifc_check_memory(ifc, ARRAY_PUSH(region->ends, (uint32_t)points->count));
}

void ifc_free_region(ifc_region *region)
{
    ARRAY_FREE(region->points);
    ARRAY_FREE(region->ends);
}

void ifc_orient_loops(ifc_region *region, clv_vec3 normal)
{
    for (size_t i = 0; !region->is_open && i < region->ends.count; i++) {
        if ((vec3_dot(polygon_area_vector(loop_of(region, i)), normal) < 0) == (i == 0)) {
            ifc_reverse(&region->points, start_of(region, i), region->ends.items[i]);
        }
    }
}

static bool add_convex(ifc_model *ifc, winding shape, uint32_t surface, ifc_solid *solid)
{
    double size = box_radius(box_of_points(shape.points, shape.count));
    return !(polygon_area(shape) > NARROWEST * size * size) ||
           (ifc_spend(ifc, shape.count) &&
            ifc_check(ifc, mesh_add_winding(solid, (polygon){.material = surface}, shape,
                                            ifc->in->error)));
}

static bool is_within_limit(ifc_model *ifc, size_t corners)
{
    return ifc_check(ifc, corners <= LIMIT_FACE_CORNERS ||
                              FAIL(ifc->in->error, CLV_ERROR_LIMIT, "a face has over %u corners",
                                   LIMIT_FACE_CORNERS));
}

bool ifc_add_polygon(ifc_model *ifc, winding shape, uint32_t surface, ifc_solid *solid)
{
    if (!shape.points || shape.count < 3 || !is_within_limit(ifc, shape.count)) {
        return !ifc->has_failed;
    }
    double size = box_radius(box_of_points(shape.points, shape.count));
    if (shape.count == 3 || polygon_is_flat_and_convex(shape, FLATNESS * size)) {
        return add_convex(ifc, shape, surface, solid);
    }
    index_array triangles = {0};
    bool done = ifc_spend(ifc, shape.count * shape.count / CORNERS_PER_STEP) &&
                ifc_check_memory(ifc, polygon_triangulate(shape, &triangles));
    for (size_t i = 0; done && i < triangles.count; i += 3) {
        const uint32_t *at = triangles.items + i;
        clv_vec3 corners[] = {shape.points[at[0]], shape.points[at[1]], shape.points[at[2]]};
        done = add_convex(ifc, (winding){corners, 3}, surface, solid);
    }
    ARRAY_FREE(triangles);
    return done;
}

// An outline to which holes are joined one by one, each through a slit.
typedef struct joiner {
    ifc_model *ifc;
    point_array ring;
    clv_vec3 normal, east;
} joiner;

// Positive if the three run counter-clockwise.
static double turn(const joiner *face, clv_vec3 a, clv_vec3 b, clv_vec3 c)
{
    return vec3_dot(vec3_cross(vec3_sub(b, a), vec3_sub(c, a)), face->normal);
}

// Whether a slit from the ring's corner to the point starts inward and meets no edge.
static bool sees(const joiner *face, size_t corner, clv_vec3 point)
{
    const clv_vec3 *ring = face->ring.items, at = ring[corner];
    size_t count = face->ring.count;
    clv_vec3 before = ring[(corner + count - 1) % count], after = ring[ring_next(corner, count)];
    bool is_left_of[] = {turn(face, before, at, point) > 0, turn(face, at, after, point) > 0};
    if (turn(face, before, at, after) > 0 ? !(is_left_of[0] && is_left_of[1])
                                          : !(is_left_of[0] || is_left_of[1])) {
        return vec3_equal(at, point);
    }
    ifc_spend(face->ifc, count / CORNERS_PER_STEP);
    for (size_t i = 0; i < count; i++) {
        clv_vec3 a = ring[i], b = ring[ring_next(i, count)];
        if (turn(face, at, point, a) * turn(face, at, point, b) < 0 &&
            turn(face, a, b, at) * turn(face, a, b, point) < 0) {
            return false;
        }
    }
    return true;
}

typedef struct hole {
    winding loop;
    size_t tip; // its easternmost corner
    double reach;
} hole;

static int eastmost_first(const void *a, const void *b)
{
    const hole *first = a, *second = b;
    return first->reach != second->reach ? (first->reach < second->reach ? 1 : -1)
                                         : (first->loop.points > second->loop.points ? 1 : -1);
}

// The slit runs eastward from the hole's tip, where no hole that is yet to be joined can lie.
static bool join(joiner *face, const hole *next)
{
    point_array *ring = &face->ring;
    clv_vec3 tip = next->loop.points[next->tip];
    size_t best = ring->count;
    double least = HUGE_VAL;
    for (size_t i = 0; i < ring->count && !face->ifc->has_failed; i++) {
        double distance = vec3_distance(ring->items[i], tip);
        if (distance < least && vec3_dot(ring->items[i], face->east) >= next->reach &&
            sees(face, i, tip)) {
            best = i;
            least = distance;
        }
    }
    size_t added = next->loop.count + 2, count = ring->count;
    if (best == count) {
        left_out_add(&face->ifc->left_out, "holes that lie outside their faces", 1);
        return ifc_spend(face->ifc, count / CORNERS_PER_STEP);
    }
    if (!ifc_spend(face->ifc, count / CORNERS_PER_STEP) ||
        !ifc_check_memory(face->ifc, ARRAY_RESIZE(*ring, count + added))) {
        return false;
    }
    memmove(ring->items + best + added, ring->items + best, (count - best) * sizeof *ring->items);
    for (size_t i = 0; i <= next->loop.count; i++) {
        ring->items[best + 1 + i] = next->loop.points[(next->tip + i) % next->loop.count];
    }
    return true;
}

bool ifc_add_region(ifc_model *ifc, ifc_region *region, uint32_t surface, ifc_solid *solid)
{
    if (region->ends.count < 2) {
        return region->ends.count == 0 || ifc_add_polygon(ifc, loop_of(region, 0), surface, solid);
    }
    winding outline = loop_of(region, 0);
    joiner face = {.ifc = ifc, .normal = vec3_normalize(polygon_area_vector(outline))};
    if (!(vec3_length(face.normal) > 0) || !is_within_limit(ifc, region->points.count)) {
        return !ifc->has_failed;
    }
    // Askew, as buildings have many corners in line along the axes.
    face.east = vec3_rotate(vec3_perpendicular(face.normal), face.normal, 0.1);
    ifc_orient_loops(region, face.normal);
    size_t count = region->ends.count - 1;
    g_autofree hole *holes = g_new(hole, count);
    for (size_t i = 0; i < count; i++) {
        holes[i] = (hole){loop_of(region, i + 1), 0, -HUGE_VAL};
        for (size_t k = 0; k < holes[i].loop.count; k++) {
            double reach = vec3_dot(holes[i].loop.points[k], face.east);
            holes[i] = reach > holes[i].reach ? (hole){holes[i].loop, k, reach} : holes[i];
        }
    }
    qsort(holes, count, sizeof *holes, eastmost_first);
    bool done = ifc_check_memory(ifc, ARRAY_APPEND(face.ring, outline.points, outline.count));
    for (size_t i = 0; done && i < count; i++) {
        done = join(&face, &holes[i]);
    }
    done = done && ifc_add_polygon(ifc, winding_of(face.ring), surface, solid);
    ARRAY_FREE(face.ring);
    return done;
}

static void turn_over(ifc_solid *solid)
{
    for (size_t i = 0; i < solid->polygons.count; i++) {
        mesh_flip_polygon(solid, i);
    }
}

void ifc_move_solid(ifc_solid *solid, transform place)
{
    for (size_t i = 0; i < solid->vertices.count; i++) {
        solid->vertices.items[i] = vertex_moved(solid->vertices.items[i], &place);
    }
    if (transform_mirrors(&place)) {
        turn_over(solid);
    }
}

clv_box ifc_solid_bounds(const ifc_solid *solid)
{
    clv_box bounds = box_empty();
    for (size_t i = 0; i < solid->vertices.count; i++) {
        bounds = box_with_point(bounds, solid->vertices.items[i].position);
    }
    return bounds;
}

void ifc_face_outward(ifc_solid *solid)
{
    double volume = 0;
    for (size_t i = 0; i < solid->polygons.count; i++) {
        const polygon *face = &solid->polygons.items[i];
        clv_vec3 origin = solid->vertices.items[0].position;
        clv_vec3 first = vec3_sub(mesh_corner(solid, face, 0)->position, origin);
        for (size_t k = 2; k < face->corner_count; k++) {
            volume += vec3_dot(
                first, vec3_cross(vec3_sub(mesh_corner(solid, face, k - 1)->position, origin),
                                  vec3_sub(mesh_corner(solid, face, k)->position, origin)));
        }
    }
    if (volume < 0) {
        turn_over(solid);
    }
}
