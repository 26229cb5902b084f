// Turning the faces that were read into flat convex polygons.
#include "base/input_limits.h"
#include "geometry/tolerance.h"
#include "geometry/triangulate.h"
#include "source/source.h"

// How far a parsed decimal, once scaled to a whole number, may be from one through rounding.
#define DECIMAL_ERROR 1e-3

typedef struct dropped_faces {
    size_t count, first;
} dropped_faces;

typedef struct finisher {
    clv_source *source;
    index_array corners;
    polygon_array polygons;
    dropped_faces unusable, empty;

    // The face in hand.
    index_array indices, triangles;
    point_array points;
} finisher;

// False for NaN too.
static bool is_within_limit(clv_vec3 point)
{
    clv_vec3 size = vec3_abs(point);
    return size.x <= LIMIT_COORDINATE && size.y <= LIMIT_COORDINATE && size.z <= LIMIT_COORDINATE;
}

static bool is_usable(const clv_source *source, const polygon *face)
{
    for (size_t i = 0; i < face->corner_count; i++) {
        if (!is_within_limit(mesh_corner(&source->mesh, face, i)->position)) {
            return false;
        }
    }
    return true;
}

// Takes up the face's corners, less any that repeat the one before.
static bool gather(finisher *work, const polygon *face)
{
    if (!ARRAY_RESERVE(work->indices, face->corner_count) ||
        !ARRAY_RESERVE(work->points, face->corner_count)) {
        return false;
    }
    size_t count = 0;
    for (size_t i = 0; i < face->corner_count; i++) {
        clv_vec3 point = mesh_corner(&work->source->mesh, face, i)->position;
        if (count == 0 || !vec3_equal(point, work->points.items[count - 1])) {
            work->indices.items[count] = work->source->mesh.corners.items[face->first_corner + i];
            work->points.items[count++] = point;
        }
    }
    count -= count > 1 && vec3_equal(work->points.items[0], work->points.items[count - 1]);
    work->indices.count = work->points.count = count;
    return true;
}

static bool keep(finisher *work, polygon face, const uint32_t *indices, winding shape)
{
    if (!polygon_has_area(shape)) {
        return true;
    }
    clv_source *source = work->source;
    source->area += polygon_area(shape);
    source->bounds = box_union(source->bounds, box_of_points(shape.points, shape.count));
    face.first_corner = (uint32_t)work->corners.count;
    face.corner_count = (uint32_t)shape.count;
    return ARRAY_APPEND(work->corners, indices, shape.count) && ARRAY_PUSH(work->polygons, face);
}

static bool divide(finisher *work, polygon face)
{
    winding shape = winding_of(work->points);
    if (shape.count < 3) {
        return true;
    }
    if (shape.count == 3 || polygon_is_flat_and_convex(shape, work->source->tolerance)) {
        return keep(work, face, work->indices.items, shape);
    }
    bool done = polygon_triangulate(shape, &work->triangles);
    for (size_t i = 0; done && i < work->triangles.count; i += 3) {
        uint32_t indices[3];
        clv_vec3 points[3];
        for (size_t k = 0; k < 3; k++) {
            indices[k] = work->indices.items[work->triangles.items[i + k]];
            points[k] = shape.points[work->triangles.items[i + k]];
        }
        done = keep(work, face, indices, (winding){points, 3});
    }
    return done;
}

static void drop(dropped_faces *dropped, size_t face)
{
    if (dropped->count++ == 0) {
        dropped->first = face;
    }
}

static void report(clv_source *source, dropped_faces dropped, const char *cause)
{
    if (dropped.count == 0) {
        return;
    }
    uint32_t line = source->mesh.polygons.items[dropped.first].line;
    source_warn_of_fault(
        source, line,
        mesh_corner(&source->mesh, &source->mesh.polygons.items[dropped.first], 0)->position,
        "left out %zu %s with %s (%s%s %zu)", dropped.count, dropped.count == 1 ? "face" : "faces",
        cause, dropped.count == 1 ? "" : "the first: ", line ? "line" : "face",
        line ? line : dropped.first + 1);
}

static bool has_some_area(const clv_source *source, const polygon *face)
{
    for (size_t k = 2; k < face->corner_count; k++) {
        clv_vec3 fan[] = {mesh_corner(&source->mesh, face, 0)->position,
                          mesh_corner(&source->mesh, face, k - 1)->position,
                          mesh_corner(&source->mesh, face, k)->position};
        if (polygon_has_area((winding){fan, 3})) {
            return true;
        }
    }
    return false;
}

// Bounds only the faces that will be kept, so that a stray one far away does not coarsen the
// tolerance.
static clv_box bounds_of_faces(const clv_source *source)
{
    clv_box bounds = box_empty();
    for (size_t i = 0; i < source->mesh.polygons.count; i++) {
        const polygon *face = &source->mesh.polygons.items[i];
        size_t count = is_usable(source, face) ? face->corner_count : 0;
        clv_box grown = bounds;
        for (size_t k = 0; k < count; k++) {
            grown = box_with_point(grown, mesh_corner(&source->mesh, face, k)->position);
        }
        bool grows = !vec3_equal(grown.min, bounds.min) || !vec3_equal(grown.max, bounds.max);
        bounds = grows && has_some_area(source, face) ? grown : bounds;
    }
    return bounds;
}

static bool is_whole_number(double value)
{
    return fabs(value - round(value)) < DECIMAL_ERROR;
}

static bool has_six_decimals(const clv_source *source)
{
    bool needs_all_six = false;
    for (size_t i = 0; i < 3 * source->mesh.vertices.count; i++) {
        double value = vec3_along(source->mesh.vertices.items[i / 3].position, (int)(i % 3));
        if (!is_whole_number(value * 1e6)) {
            return false;
        }
        needs_all_six |= !is_whole_number(value * 1e5);
    }
    return needs_all_six;
}

static double choose_tolerance(const clv_source *source, clv_box bounds)
{
    if (source->asked_tolerance > 0 && !box_is_empty(bounds)) {
        return greater(
            lesser(source->asked_tolerance, MOST_ASKED_TOLERANCE_OF_RADIUS * box_radius(bounds)),
            least_tolerance_for_bounds(bounds));
    }
    double tolerance = tolerance_for_bounds(bounds);
    if (tolerance > 0 && tolerance < TOLERANCE_OF_SIX_DECIMALS && has_six_decimals(source)) {
        return greater(tolerance, lesser(TOLERANCE_OF_SIX_DECIMALS,
                                         MOST_TOLERANCE_OF_RADIUS * box_radius(bounds)));
    }
    return tolerance;
}

static bool divide_all(finisher *work)
{
    clv_source *source = work->source;
    bool done = ARRAY_RESERVE(work->corners, source->mesh.corners.count) &&
                ARRAY_RESERVE(work->polygons, source->mesh.polygons.count);

    source->faces.count = 0;
    for (size_t i = 0; done && i < source->mesh.polygons.count; i++) {
        const polygon *face = &source->mesh.polygons.items[i];
        if (face->corner_count == 0) {
            continue; // it has been hidden
        }
        if (!is_usable(source, face)) {
            drop(&work->unusable, i);
            continue;
        }
        size_t kept = work->polygons.count;
        done = gather(work, face) && divide(work, *face);
        while (done && source->faces.count < work->polygons.count) {
            done = ARRAY_PUSH(source->faces, (uint32_t)i);
        }
        if (work->polygons.count == kept) {
            drop(&work->empty, i);
        }
    }

    return done;
}

// The tolerance stays that of the polygons, so that a wide landscape does not coarsen a building.
static void extend_bounds(clv_source *source, clv_box box)
{
    source->bounds = box_union(source->bounds, box);
    source->tolerance = source->tolerance > 0         ? source->tolerance
                        : source->asked_tolerance > 0 ? choose_tolerance(source, box)
                                                      : tolerance_for_bounds(box);
}

// Billboards are no geometry, and count only where there is nothing else to frame.
static void extend_bounds_by_the_rest(clv_source *source)
{
    extend_bounds(source, source_mover_bounds(source));
    clv_box land = box_empty();
    for (size_t i = 0; i < source->terrains.count; i++) {
        land = box_union(land, terrain_bounds(&source->terrains.items[i]));
    }
    extend_bounds(source, land);
    if (box_is_empty(source->bounds)) {
        extend_bounds(source, source_billboard_bounds(source, &source->billboards));
    }
}

// Faces that lie too far out have been dropped, but a mover, a terrain or a brush may have been
// scaled there.
static bool check_bounds(const clv_source *source, clv_error *error)
{
    clv_box box = source->bounds;
    return (isfinite(source->tolerance) &&
            (box_is_empty(box) || (is_within_limit(box.min) && is_within_limit(box.max)))) ||
           FAIL(error, CLV_ERROR_LIMIT, "something reaches beyond the limit of %g units",
                LIMIT_COORDINATE);
}

// The greatest depth of a brush behind any one of its sides, for the side where that is least.
static double brush_thickness(const brush_set *set, const brush *solid)
{
    const brush_side *first = &set->sides.items[solid->first_side],
                     *end = first + solid->side_count;
    uint32_t point_end = end[-1].first_point + end[-1].point_count;
    double least = HUGE_VAL;
    for (const brush_side *side = first; side < end; side++) {
        double depth = 0;
        for (uint32_t i = first->first_point; i < point_end && depth < least; i++) {
            depth = greater(depth, -plane_distance(side->plane, set->points.items[i]));
        }
        least = lesser(least, depth);
    }
    return least;
}

static void warn_of_tolerance(clv_source *source)
{
    if (source->asked_tolerance > 0 && source->tolerance > 0 &&
        source->tolerance != source->asked_tolerance) {
        source_warn(source, WARNING_ASSUMED,
                    "the tolerance is %.3g, the nearest to %.3g that a level of this size allows",
                    source->tolerance, source->asked_tolerance);
    }
    const brush_set *set = &source->brushwork;
    for (size_t i = 0; !set->is_compiled && i < set->brushes.count; i++) {
        const brush *solid = &set->brushes.items[i];
        double thickness = solid->role <= BRUSH_ILLUSION ? brush_thickness(set, solid) : HUGE_VAL;
        if (thickness < source->tolerance) {
            source_warn(source, WARNING_BAD_GEOMETRY,
                        "line %u: a brush only %.3g thick is finer than the tolerance of %.3g, and "
                        "may be lost; a smaller --tolerance keeps it",
                        solid->line, thickness, source->tolerance);
            return;
        }
    }
}

// How many polygons the faces before this one have become.
static uint32_t polygons_before(const clv_source *source, uint32_t face)
{
    size_t low = 0;
    for (size_t high = source->faces.count; low < high;) {
        size_t middle = low + (high - low) / 2;
        *(source->faces.items[middle] < face ? &low : &high) =
            middle + (source->faces.items[middle] < face);
    }
    return (uint32_t)low;
}

static void renumber_range(const clv_source *source, geometry_range *range)
{
    uint32_t end = polygons_before(source, range->first_polygon + range->polygon_count);
    range->first_polygon = polygons_before(source, range->first_polygon);
    range->polygon_count = end - range->first_polygon;
}

// Movers, parts and instances have counted in faces until now. This converts them to polygons.
static void renumber(clv_source *source)
{
    for (size_t i = 0; i < source->movers.count; i++) {
        mover *thing = &source->movers.items[i];
        thing->polygons_before = polygons_before(source, thing->polygons_before);
    }
    for (size_t i = 0; i < source->parts.count; i++) {
        renumber_range(source, &source->parts.items[i].range);
    }
    for (size_t i = 0; i < source->instances.count; i++) {
        renumber_range(source, &source->instances.items[i].range);
    }
}

// A placed plan keeps the measures of the source that it came from.
static void measure_own_plans(clv_source *source)
{
    for (size_t i = 0; i < source->plans.count; i++) {
        floor_plan *plan = &source->plans.items[i];
        if (!plan->is_placed) {
            plan->bounds = source->bounds;
            plan->tolerance = source->tolerance;
        }
    }
}

bool source_finish(clv_source *source, clv_error *error)
{
    for (size_t i = 0; i < source->terrains.count; i++) {
        if (!terrain_finish(&source->terrains.items[i], error)) {
            return false;
        }
    }
    const brush_set none = {0},
                    *brushwork = source->brushwork.is_compiled ? &none : &source->brushwork;
    source->bounds = box_of_points(brushwork->points.items, brushwork->points.count);
    for (size_t i = 0; i < source->plans.count; i++) {
        source->bounds = box_union(source->bounds, plan_finish(&source->plans.items[i]));
    }
    source->tolerance =
        choose_tolerance(source, box_union(source->bounds, bounds_of_faces(source)));
    source->area = 0;
    for (size_t i = 0; i < brushwork->sides.count; i++) {
        source->area += polygon_area(brush_side_winding(brushwork, &brushwork->sides.items[i]));
    }
    finisher work = {.source = source,
                     .corners.heap = source->heap,
                     .polygons.heap = source->heap,
                     .indices.heap = source->heap,
                     .triangles.heap = source->heap,
                     .points.heap = source->heap};
    bool done = divide_all(&work);
    if (done) {
        report(source, work.unusable, "a coordinate that is not a number or is beyond 1e30");
        report(source, source->brushwork.is_compiled ? (dropped_faces){0} : work.empty, "no area");
        SWAP(index_array, source->mesh.corners, work.corners);
        SWAP(polygon_array, source->mesh.polygons, work.polygons);
        // A warped needle may have area only once it is divided.
        source->tolerance =
            greater(source->tolerance, source->asked_tolerance > 0
                                           ? least_tolerance_for_bounds(source->bounds)
                                           : tolerance_for_bounds(source->bounds));
        extend_bounds_by_the_rest(source);
        warn_of_tolerance(source);
        renumber(source);
        measure_own_plans(source);
    }
    ARRAY_FREE(work.corners);
    ARRAY_FREE(work.polygons);
    ARRAY_FREE(work.indices);
    ARRAY_FREE(work.triangles);
    ARRAY_FREE(work.points);
    return (done || FAIL_MEMORY(error)) && check_bounds(source, error);
}
