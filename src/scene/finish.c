// Turning the faces that were read into flat convex polygons.
#include "base/input_limits.h"
#include "geometry/tolerance.h"
#include "geometry/triangulate.h"
#include "scene/scene.h"

// A face of a smaller radius counts as having no area. Its tolerance would be lost in a float.
#define SMALLEST_FACE 1e-20

typedef struct dropped_faces {
    size_t count, first;
} dropped_faces;

typedef struct finisher {
    clv_scene *scene;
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

static bool is_usable(const clv_scene *scene, const polygon *face)
{
    for (size_t i = 0; i < face->corner_count; i++) {
        if (!is_within_limit(scene_corner(scene, face, i)->position)) {
            return false;
        }
    }
    return true;
}

// Corners in a line leave only rounding in the cross product, which says nothing about a plane.
static bool has_area(winding face)
{
    double size = box_radius(box_of_points(face.points, face.count));
    return size >= SMALLEST_FACE && polygon_area(face) > 1e-12 * size * size;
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
        clv_vec3 point = scene_corner(work->scene, face, i)->position;
        if (count == 0 || !vec3_equal(point, work->points.items[count - 1])) {
            work->indices.items[count] = work->scene->corners.items[face->first_corner + i];
            work->points.items[count++] = point;
        }
    }
    count -= count > 1 && vec3_equal(work->points.items[0], work->points.items[count - 1]);
    work->indices.count = work->points.count = count;
    return true;
}

static bool keep(finisher *work, polygon face, const uint32_t *indices, winding shape)
{
    if (!has_area(shape)) {
        return true;
    }
    clv_scene *scene = work->scene;
    scene->area += polygon_area(shape);
    scene->bounds = box_union(scene->bounds, box_of_points(shape.points, shape.count));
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
    if (shape.count == 3 || polygon_is_flat_and_convex(shape, work->scene->tolerance)) {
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

static void report(clv_scene *scene, dropped_faces dropped, const char *cause)
{
    if (dropped.count == 0) {
        return;
    }
    uint32_t line = scene->polygons.items[dropped.first].line;
    scene_warn_of_fault(
        scene, line, scene_corner(scene, &scene->polygons.items[dropped.first], 0)->position,
        "left out %zu %s with %s (%s%s %zu)", dropped.count, dropped.count == 1 ? "face" : "faces",
        cause, dropped.count == 1 ? "" : "the first: ", line ? "line" : "face",
        line ? line : dropped.first + 1);
}

static bool has_some_area(const clv_scene *scene, const polygon *face)
{
    for (size_t k = 2; k < face->corner_count; k++) {
        clv_vec3 fan[] = {scene_corner(scene, face, 0)->position,
                          scene_corner(scene, face, k - 1)->position,
                          scene_corner(scene, face, k)->position};
        if (has_area((winding){fan, 3})) {
            return true;
        }
    }
    return false;
}

// Of those that will be kept, so that a stray one far away does not coarsen the tolerance.
static clv_box bounds_of_faces(const clv_scene *scene)
{
    clv_box bounds = box_empty();
    for (size_t i = 0; i < scene->polygons.count; i++) {
        const polygon *face = &scene->polygons.items[i];
        size_t count = is_usable(scene, face) ? face->corner_count : 0;
        clv_box grown = bounds;
        for (size_t k = 0; k < count; k++) {
            grown = box_with_point(grown, scene_corner(scene, face, k)->position);
        }
        bool grows = !vec3_equal(grown.min, bounds.min) || !vec3_equal(grown.max, bounds.max);
        bounds = grows && has_some_area(scene, face) ? grown : bounds;
    }
    return bounds;
}

// Movers keep their places among the polygons as faces are divided or dropped.
static void pass_movers(finisher *work, size_t faces_done, size_t *passed)
{
    mover *movers = work->scene->movers.items;
    for (; *passed < work->scene->movers.count && movers[*passed].polygons_before <= faces_done;
         ++*passed) {
        movers[*passed].polygons_before = (uint32_t)work->polygons.count;
    }
}

static bool is_whole_number(double value)
{
    return fabs(value - round(value)) < 1e-3;
}

static bool has_six_decimals(const clv_scene *scene)
{
    bool needs_all_six = false;
    for (size_t i = 0; i < 3 * scene->vertices.count; i++) {
        double value = vec3_along(scene->vertices.items[i / 3].position, (int)(i % 3));
        if (!is_whole_number(value * 1e6)) {
            return false;
        }
        needs_all_six |= !is_whole_number(value * 1e5);
    }
    return needs_all_six;
}

static double choose_tolerance(const clv_scene *scene, clv_box bounds)
{
    double tolerance = tolerance_for_bounds(bounds);
    if (tolerance > 0 && tolerance < TOLERANCE_OF_SIX_DECIMALS && has_six_decimals(scene)) {
        return greater(tolerance, lesser(TOLERANCE_OF_SIX_DECIMALS,
                                         MOST_TOLERANCE_OF_RADIUS * box_radius(bounds)));
    }
    return tolerance;
}

static bool divide_all(finisher *work)
{
    clv_scene *scene = work->scene;
    bool done = ARRAY_RESERVE(work->corners, scene->corners.count) &&
                ARRAY_RESERVE(work->polygons, scene->polygons.count);
    size_t movers_passed = 0;
    scene->faces.count = 0;
    for (size_t i = 0; done && i < scene->polygons.count; i++) {
        pass_movers(work, i, &movers_passed);
        const polygon *face = &scene->polygons.items[i];
        if (!is_usable(scene, face)) {
            drop(&work->unusable, i);
            continue;
        }
        size_t kept = work->polygons.count;
        done = gather(work, face) && divide(work, *face);
        while (done && scene->faces.count < work->polygons.count) {
            done = ARRAY_PUSH(scene->faces, (uint32_t)i);
        }
        if (work->polygons.count == kept) {
            drop(&work->empty, i);
        }
    }
    pass_movers(work, scene->polygons.count, &movers_passed);
    return done;
}

// The tolerance stays that of the polygons, so that a wide landscape does not coarsen a building.
static void take_in(clv_scene *scene, clv_box box)
{
    scene->bounds = box_union(scene->bounds, box);
    scene->tolerance = scene->tolerance > 0 ? scene->tolerance : tolerance_for_bounds(box);
}

// Sprites are no geometry, and count only where there is nothing else to frame.
static void take_in_the_rest(clv_scene *scene)
{
    take_in(scene, scene_mover_bounds(scene));
    if (scene->ground) {
        take_in(scene, terrain_block_box(scene->ground, terrain_root(scene->ground)));
    }
    if (box_is_empty(scene->bounds)) {
        take_in(scene, scene_sprite_bounds(scene));
    }
}

// Faces that lie too far out have been dropped, but a mover, a terrain or a brush may have been
// scaled there.
static bool check_bounds(clv_scene *scene, clv_error *error)
{
    clv_box box = scene->bounds;
    scene->finished = isfinite(scene->tolerance) &&
                      (box_is_empty(box) || (is_within_limit(box.min) && is_within_limit(box.max)));
    return scene->finished ||
           FAIL(error, CLV_ERROR_LIMIT, "something reaches beyond the limit of %g units",
                LIMIT_COORDINATE);
}

bool clv_scene_finish(clv_scene *scene, clv_error *error)
{
    if (scene->finished) {
        return true;
    }
    if (scene->ground && !terrain_finish(scene->ground, error)) {
        return false;
    }
    const brush_set none = {0},
                    *brushwork = scene->brushwork.is_compiled ? &none : &scene->brushwork;
    scene->bounds = box_of_points(brushwork->points.items, brushwork->points.count);
    if (scene->plan) {
        scene->bounds = box_union(scene->bounds, plan_finish(scene->plan));
    }
    scene->tolerance = choose_tolerance(scene, box_union(scene->bounds, bounds_of_faces(scene)));
    scene->area = 0;
    for (size_t i = 0; i < brushwork->sides.count; i++) {
        scene->area += polygon_area(brush_side_winding(brushwork, &brushwork->sides.items[i]));
    }
    finisher work = {.scene = scene,
                     .corners.heap = scene->heap,
                     .polygons.heap = scene->heap,
                     .indices.heap = scene->heap,
                     .triangles.heap = scene->heap,
                     .points.heap = scene->heap};
    scene->finished = divide_all(&work);
    if (scene->finished) {
        report(scene, work.unusable, "a coordinate that is not a number or is beyond 1e30");
        report(scene, scene->brushwork.is_compiled ? (dropped_faces){0} : work.empty, "no area");
        SWAP(index_array, scene->corners, work.corners);
        SWAP(polygon_array, scene->polygons, work.polygons);
        // A warped needle may have area only once it is divided.
        scene->tolerance = greater(scene->tolerance, tolerance_for_bounds(scene->bounds));
        take_in_the_rest(scene);
    }
    ARRAY_FREE(work.corners);
    ARRAY_FREE(work.polygons);
    ARRAY_FREE(work.indices);
    ARRAY_FREE(work.triangles);
    ARRAY_FREE(work.points);
    return (scene->finished || FAIL_MEMORY(error)) && check_bounds(scene, error);
}
