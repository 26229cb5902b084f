// Finding a brush's corners from its planes. Each side starts as a large square, and is clipped by
// all the other sides.
#include "source/brush.h"
#include "base/input_limits.h"

// Corners are found in two passes: within all the room that a brush may take, and again, now far
// more precisely, within the bounds that the first pass gave. Tolerances are shares of those.
#define ROUGH_TOLERANCE 1e-13
#define FINE_TOLERANCE 1e-7

// The cosine of about 0.8 degrees.
#define NEARLY_PARALLEL 0.9999

typedef struct brush_builder {
    brush_set *set;
    const brush_side *sides;
    size_t side_count;
    bool is_repeat[LIMIT_BRUSH_SIDES];
    point_array face, scratch[2];
} brush_builder;

static bool is_nearly_parallel(clv_plane a, clv_plane b)
{
    return vec3_dot(a.normal, b.normal) > NEARLY_PARALLEL;
}

bool brush_contains(const brush_set *set, const brush *solid, clv_vec3 point, double margin)
{
    for (uint32_t i = 0; i < solid->side_count; i++) {
        if (plane_distance(set->sides.items[solid->first_side + i].plane, point) > margin) {
            return false;
        }
    }
    return true;
}

static clv_box brush_bounds(const brush_set *set, const brush *solid)
{
    const brush_side *first = &set->sides.items[solid->first_side],
                     *last = first + solid->side_count - 1;
    return box_of_points(set->points.items + first->first_point,
                         last->first_point + last->point_count - first->first_point);
}

uint32_t brush_of_side(const brush_set *set, uint32_t side)
{
    size_t low = 0;
    for (size_t high = set->brushes.count; high - low > 1;) {
        size_t middle = (low + high) / 2;
        *(set->brushes.items[middle].first_side <= side ? &low : &high) = middle;
    }
    return (uint32_t)low;
}

void brush_set_free(brush_set *set)
{
    ARRAY_FREE(set->brushes);
    ARRAY_FREE(set->sides);
    ARRAY_FREE(set->points);
    ARRAY_FREE(set->seeds);
}

// Whether two planes stay within the tolerance of each other all through the room.
static bool coincide(clv_plane a, clv_plane b, clv_box room, double tolerance)
{
    clv_plane apart = {vec3_sub(a.normal, b.normal), a.offset - b.offset};
    return side_of_box(apart, room, tolerance) == SIDE_ON;
}

// Of two sides that coincide the first stays, and the other has no effect at all.
static void find_repeats(brush_builder *work, clv_box room, double tolerance)
{
    for (size_t i = 0; i < work->side_count; i++) {
        work->is_repeat[i] = false;
        for (size_t k = 0; k < i && !work->is_repeat[i]; k++) {
            clv_plane own = work->sides[i].plane, other = work->sides[k].plane;
            work->is_repeat[i] = !work->is_repeat[k] && is_nearly_parallel(own, other) &&
                                 coincide(own, other, room, tolerance);
        }
    }
}

// Sides that nearly coincide cut each other with no tolerance, so that they divide their face along
// one line. With any, each could be found to lie on or outside the other. Two that coincide and
// face apart make the brush flat, and neither stays.
static bool shape_side(brush_builder *work, size_t index, clv_box room, double tolerance)
{
    if (!ARRAY_RESIZE(work->face, 4)) {
        return false;
    }
    clv_plane own = work->sides[index].plane;
    plane_square(own, room, work->face.items);
    work->face.count = work->is_repeat[index] ? 0 : 4;
    for (size_t i = 0; i < work->side_count && work->face.count > 0; i++) {
        clv_plane other = work->sides[i].plane;
        if (i != index && !work->is_repeat[i] &&
            !polygon_clip(&work->face, other, is_nearly_parallel(own, other) ? 0 : tolerance,
                          work->scratch)) {
            return false;
        }
    }
    bool is_empty = work->face.count == 0 || polygon_width(winding_of(work->face)) <= tolerance / 2;
    for (size_t i = 0; i < work->side_count && !is_empty; i++) {
        clv_plane other = work->sides[i].plane;
        is_empty = vec3_dot(own.normal, other.normal) < 0 &&
                   side_of_points(other, work->face.items, work->face.count, tolerance) == SIDE_ON;
    }
    work->face.count = is_empty ? 0 : work->face.count;
    return true;
}

static bool append_sides(brush_builder *work, clv_box room, double relative_tolerance)
{
    brush_set *set = work->set;
    find_repeats(work, room, relative_tolerance * box_radius(room));
    for (size_t i = 0; i < work->side_count; i++) {
        if (!shape_side(work, i, room, relative_tolerance * box_radius(room))) {
            return false;
        }
        brush_side side = work->sides[i];
        side.first_point = (uint32_t)set->points.count;
        side.point_count = (uint32_t)work->face.count;
        if (side.point_count > 0 &&
            (!ARRAY_APPEND(set->points, work->face.items, work->face.count) ||
             !ARRAY_PUSH(set->sides, side))) {
            return false;
        }
    }
    return true;
}

// Sets `fault` if the sides make no solid.
static bool shape_brush(brush_builder *work, brush *solid, const char **fault)
{
    brush_set *set = work->set;
    size_t first_point = set->points.count;
    clv_box room = box_grown((clv_box){.min.x = 0}, LIMIT_BRUSH_COORDINATE);
    for (int pass = 0; pass < 2 && !*fault; pass++) {
        set->points.count = first_point;
        set->sides.count = solid->first_side;
        if (!append_sides(work, room, pass == 0 ? ROUGH_TOLERANCE : FINE_TOLERANCE)) {
            return false;
        }
        solid->side_count = (uint32_t)set->sides.count - solid->first_side;
        room = solid->bounds =
            solid->side_count > 0 ? brush_bounds(set, solid) : (clv_box){.min.x = 0};
        clv_vec3 reach = vec3_max(vec3_abs(room.min), vec3_abs(room.max));
        if (vec3_along(reach, vec3_main_axis(reach)) > LIMIT_BRUSH_COORDINATE) {
            *fault = "is open, or reaches too far from the origin";
        } else if (solid->side_count < 4) {
            *fault = "has no volume";
        }
    }
    if (*fault) {
        set->points.count = first_point;
        set->sides.count = solid->first_side;
    }
    return true;
}

bool brush_set_add(brush_set *set, brush solid, const brush_side *sides, size_t side_count,
                   const char **fault, clv_error *error)
{
    const clv_allocator *heap = set->brushes.heap;
    if (side_count > LIMIT_BRUSH_SIDES) {
        return FAIL(error, CLV_ERROR_LIMIT, "line %u: a brush has more than %u sides", solid.line,
                    LIMIT_BRUSH_SIDES);
    }
    if (set->points.count > LIMIT_SCENE_CORNERS) {
        return FAIL(error, CLV_ERROR_LIMIT, "more than %u corners in one scene",
                    LIMIT_SCENE_CORNERS);
    }
    brush_builder work = {.set = set,
                          .sides = sides,
                          .side_count = side_count,
                          .face.heap = heap,
                          .scratch = {{.heap = heap}, {.heap = heap}}};
    solid.first_side = (uint32_t)set->sides.count;
    bool done = shape_brush(&work, &solid, fault) && (*fault || ARRAY_PUSH(set->brushes, solid));
    ARRAY_FREE(work.face);
    ARRAY_FREE(work.scratch[0]);
    ARRAY_FREE(work.scratch[1]);
    return done || FAIL_MEMORY(error);
}

brush_side brush_side_moved(const brush_set *set, brush_side side, const transform *place)
{
    clv_vec3 corner = set->points.items[side.first_point], moved = transform_point(place, corner);
    side.plane = plane_through(moved, transform_normal(place, side.plane.normal));
    for (texture_axis *uv = side.uv; uv < side.uv + 2; uv++) {
        // A gradient turns as a normal does, and is scaled to give the same rise along itself.
        clv_vec3 turned = transform_normal(place, uv->axis);
        double rise = vec3_dot(turned, transform_direction(place, uv->axis));
        double at_corner = vec3_dot(uv->axis, corner) + uv->offset;
        uv->axis = vec3_scale(turned, rise != 0 ? vec3_dot(uv->axis, uv->axis) / rise : 0);
        uv->offset = at_corner - vec3_dot(uv->axis, moved);
    }
    return side;
}
