#include "base/input_limits.h"
#include "scene/scene.h"

// Corners are found in two passes: within all the room that a brush may take, and again, now far
// more precisely, within the bounds that the first pass gave. Tolerances are shares of those.
#define ROUGH_TOLERANCE 1e-13
#define FINE_TOLERANCE 1e-7

typedef struct shaper {
    brush_set *set;
    const brush_side *sides;
    size_t side_count;
    point_array face, scratch[2];
} shaper;

bool brush_contains(const brush_set *set, const brush *solid, clv_vec3 point, double margin)
{
    for (uint32_t i = 0; i < solid->side_count; i++) {
        if (plane_distance(set->sides.items[solid->first_side + i].plane, point) > margin) {
            return false;
        }
    }
    return true;
}

uint32_t scene_source_at(const clv_scene *scene, uint32_t polygon_index, clv_vec3 point)
{
    const brush_set *set = &scene->brushwork;
    uint32_t loose = (uint32_t)scene_loose_count(scene);
    if (polygon_index < loose) {
        return polygon_index;
    }
    const side_link *link = &set->links.items[set->link_of_face.items[polygon_index - loose]];
    for (; link->next != NO_INDEX; link = &set->links.items[link->next]) {
        const brush_side *side = &set->sides.items[link->side];
        if (polygon_contains(brush_side_winding(set, side), side->plane.normal, point,
                             scene->tolerance)) {
            break;
        }
    }
    return loose + link->side;
}

static clv_box brush_bounds(const brush_set *set, const brush *solid)
{
    const brush_side *first = &set->sides.items[solid->first_side],
                     *last = first + solid->side_count - 1;
    return box_of_points(set->points.items + first->first_point,
                         last->first_point + last->point_count - first->first_point);
}

void brush_set_free(brush_set *set)
{
    ARRAY_FREE(set->brushes);
    ARRAY_FREE(set->sides);
    ARRAY_FREE(set->points);
    ARRAY_FREE(set->occupants);
    ARRAY_FREE(set->owners);
    ARRAY_FREE(set->link_of_face);
    ARRAY_FREE(set->links);
}

// Of two sides in one plane the first stays. If they face apart, the brush is flat: neither does.
static bool shape_side(shaper *work, size_t index, clv_box room, double tolerance)
{
    if (!ARRAY_RESIZE(work->face, 4)) {
        return false;
    }
    clv_plane own = work->sides[index].plane;
    plane_square(own, room, work->face.items);
    for (size_t i = 0; i < work->side_count && work->face.count > 0; i++) {
        if (i != index &&
            !polygon_clip(&work->face, work->sides[i].plane, tolerance, work->scratch)) {
            return false;
        }
    }
    for (size_t i = 0; i < work->side_count && work->face.count > 0; i++) {
        clv_plane other = work->sides[i].plane;
        if (i != index &&
            side_of_points(other, work->face.items, work->face.count, tolerance) == SIDE_ON &&
            (i < index || vec3_dot(own.normal, other.normal) < 0)) {
            work->face.count = 0;
        }
    }
    return true;
}

static bool append_sides(shaper *work, clv_box room, double relative_tolerance)
{
    brush_set *set = work->set;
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
static bool shape_brush(shaper *work, brush *solid, const char **fault)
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

bool scene_add_brush(clv_scene *scene, brush solid, const brush_side *sides, size_t side_count,
                     clv_error *error)
{
    brush_set *set = &scene->brushwork;
    if (side_count > LIMIT_BRUSH_SIDES) {
        return FAIL(error, CLV_ERROR_LIMIT, "line %u: a brush has more than %u sides", solid.line,
                    LIMIT_BRUSH_SIDES);
    }
    if (set->points.count > LIMIT_SCENE_CORNERS) {
        return FAIL(error, CLV_ERROR_LIMIT, "more than %u corners in one scene",
                    LIMIT_SCENE_CORNERS);
    }
    shaper work = {.set = set,
                   .sides = sides,
                   .side_count = side_count,
                   .face.heap = scene->heap,
                   .scratch = {{.heap = scene->heap}, {.heap = scene->heap}}};
    solid.first_side = (uint32_t)set->sides.count;
    const char *fault = NULL;
    bool done = shape_brush(&work, &solid, &fault) && (fault || ARRAY_PUSH(set->brushes, solid));
    if (fault && !set->is_compiled) {
        scene_warn_of_fault(scene, solid.line, solid.position, "line %u: left out a brush that %s",
                            solid.line, fault);
    }
    ARRAY_FREE(work.face);
    ARRAY_FREE(work.scratch[0]);
    ARRAY_FREE(work.scratch[1]);
    return done || FAIL_MEMORY(error);
}

static brush_side moved_side(const brush_set *set, brush_side side, const transform *place)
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

bool scene_merge_brushes(clv_scene *scene, const brush_set *other, const transform *place,
                         uint32_t first_material, uint32_t material_index, clv_error *error)
{
    ARRAY(brush_side) sides = {.heap = scene->heap};
    bool done = true;
    for (size_t i = 0; done && i < other->brushes.count; i++) {
        brush solid = other->brushes.items[i];
        solid.position = transform_point(place, solid.position);
        done = ARRAY_RESIZE(sides, solid.side_count) || FAIL_MEMORY(error);
        for (size_t k = 0; done && k < solid.side_count; k++) {
            brush_side *side = &sides.items[k];
            *side = moved_side(other, other->sides.items[solid.first_side + k], place);
            if (side->material != NO_INDEX) {
                side->material =
                    material_index == NO_INDEX ? first_material + side->material : material_index;
            }
        }
        done = done && scene_add_brush(scene, solid, sides.items, sides.count, error);
    }
    ARRAY_FREE(sides);
    return done;
}

bool scene_add_occupant(clv_scene *scene, occupant entity, clv_error *error)
{
    entity.name = arena_copy_text(&scene->text, entity.name);
    return (entity.name && ARRAY_PUSH(scene->brushwork.occupants, entity)) || FAIL_MEMORY(error);
}

bool scene_add_owner(clv_scene *scene, const char *name, uint32_t line, clv_error *error)
{
    surface_owner added = {arena_copy_text(&scene->text, name), line,
                           (uint32_t)scene->vertices.count};
    return (added.name && ARRAY_PUSH(scene->brushwork.owners, added)) || FAIL_MEMORY(error);
}
