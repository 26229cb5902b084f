// What brushes and polygons fill of a column. Each is grown by the box, so that the column is only
// a line through it.
#include "check/field.h"

#include "base/input_limits.h"

// A floor whose normal is further from the vertical than this cosine cannot be stood on.
#define LEAST_GROUND_COSINE 0.7

// A plane with less of an upward part than this is upright.
#define UPRIGHT_SINE 1e-6

// A body that is pushed goes no higher than this above the push.
#define HIGHEST_THROW 4096.0

static clv_vec3 offset_of(const field *space, const field_shape *shape)
{
    return shape->part == NO_INDEX ? (clv_vec3){0, 0, 0}
                                   : logic_stop(space->logic, shape->part, shape->stop)->offset;
}

// Adds the solids from `first` on, at each stop of their part. One that turns is out of the way
// once it has.
static void add_shapes(field *space, size_t first, field_shape shape)
{
    const machine *parts = space->logic->rules->machinery.machines.items;
    unsigned stops = shape.part == NO_INDEX ? 1 : space->logic->parts[shape.part].stop_count;
    stops = shape.part == NO_INDEX || vec3_is_zero(parts[shape.part].turn) ? stops : MIN(stops, 1);
    for (shape.solid = (uint32_t)first; shape.solid < space->solids.all.count; shape.solid++) {
        for (shape.stop = 0; shape.stop < stops; shape.stop++) {
            clv_box bounds = box_moved(space->solids.all.items[shape.solid].bounds,
                                       transform_translation(offset_of(space, &shape)));
            must(box_index_add(&space->index, bounds, (uint32_t)space->shapes.count) &&
                 ARRAY_PUSH(space->shapes, shape));
        }
    }
}

// The body swims while its middle is in a liquid.
static bool add_brush(field *space, const brush *solid, uint32_t part)
{
    bool is_liquid = solid->role < BRUSH_ILLUSION && solid->contents >= CLV_CONTENTS_WATER &&
                     solid->contents <= CLV_CONTENTS_LAVA;
    bool is_sight = space->height == 0;
    if (is_liquid ? is_sight
                  : !brush_stops_sweeps(solid) || (is_sight && solid->role == BRUSH_CLIP)) {
        return true;
    }
    obstacle_set *solids = &space->solids;
    size_t first = solids->all.count;
    clv_box by = solids->by;
    if (is_liquid) {
        solids->by.min.z = solids->by.max.z = -space->height / 2;
    }
    bool done = obstacles_add_brush(solids, &space->scene->source->brushwork, solid, NULL);
    solids->by = by;
    add_shapes(space, first,
               (field_shape){.part = is_liquid ? NO_INDEX : part,
                             .kind = !is_liquid                             ? FILL_SOLID
                                     : solid->contents == CLV_CONTENTS_LAVA ? FILL_HARMFUL
                                                                            : FILL_LIQUID});
    return done;
}

// A ladder or a push is like a liquid, which reaches as high as the push throws the body.
static void add_push(field *space, const trigger *at)
{
    double gravity = space->scene->source->machinery.body.gravity;
    clv_box box = box_of_points(at->ends, 2);
    clv_vec3 velocity = at->effect == CLV_EFFECT_SWIM ? (clv_vec3){0, 0, 0} : at->vector;
    if (at->effect == CLV_EFFECT_THROW) {
        clv_vec3 way = vec3_sub(at->vector, box_centre(box));
        double seconds = sqrt(2 * greater(way.z, 1) / gravity);
        velocity = vec3_with(vec3_scale(way, 1 / seconds), 2, gravity * seconds);
    }
    box =
        (clv_box){vec3_add(box.min, space->solids.by.min), vec3_add(box.max, space->solids.by.max)};
    double rise = lesser(greater(velocity.z, 0) * velocity.z / (2 * gravity), HIGHEST_THROW);
    box.max.z += rise;
    // The body keeps its speed on the way up too, which about doubles its reach.
    double launch = hypot(velocity.x, velocity.y) * (rise > 0 ? 2 : 1) +
                    (rise > 0 ? space->logic->rules->speed : 0);
    size_t first = space->solids.all.count;
    must(ARRAY_PUSH(space->solids.all, (grown_solid){.bounds = box_grown(box, CELL / 2)}));
    add_shapes(space, first,
               (field_shape){.part = NO_INDEX, .kind = FILL_PUSH, .launch = (float)launch});
}

// In a compiled level the brushes fill the world, whose polygons then add nothing, unless some are
// curves.
static bool add_polygons(field *space, const uint32_t *part_of_vertex)
{
    const clv_source *source = space->scene->source;
    bool skips_world = source->brushwork.is_compiled && source->parts.count > 0;
    point_array corners = {0};
    bool done = true;
    for (size_t i = 0; done && i < source->mesh.polygons.count; i++) {
        const polygon *face = &source->mesh.polygons.items[i];
        if (!face->collision.passable && (!skips_world || face->collision.thin ||
                                          i >= source->parts.items->range.polygon_count)) {
            size_t first = space->solids.all.count;
            done = mesh_polygon_points(&source->mesh, i, &corners) &&
                   obstacles_add_polygon(&space->solids, winding_of(corners));
            add_shapes(
                space, first,
                (field_shape){
                    .part = part_of_vertex[source->mesh.corners.items[face->first_corner]] - 1});
        }
    }
    ARRAY_FREE(corners);
    return done;
}

bool field_index_solids(field *space)
{
    const clv_source *source = space->scene->source;
    const machine_set *set = &space->logic->rules->machinery;
    double half = space->half_width;
    space->solids =
        obstacles_empty(NULL, (clv_box){{-half, -half, -space->height}, {half, half, 0}},
                        box_grown((clv_box){{0, 0, 0}, {0, 0, 0}}, 2 * LIMIT_BRUSH_COORDINATE),
                        space->scene->tolerance);
    // Parts are counted from 1 here.
    g_autofree uint32_t *part_of_brush = g_new0(uint32_t, source->brushwork.brushes.count);
    g_autofree uint32_t *part_of_vertex = g_new0(uint32_t, source->mesh.vertices.count);
    for (uint32_t i = 0; i < set->machines.count; i++) {
        const machine *part = &set->machines.items[i];
        for (size_t k = 0; k < part->brush_count; k++) {
            part_of_brush[part->index + k] = i + 1;
        }
        for (size_t k = 0; k < part->vertex_count; k++) {
            part_of_vertex[part->first_vertex + k] = i + 1;
        }
    }
    bool done = add_polygons(space, part_of_vertex);
    for (size_t i = 0; done && i < source->brushwork.brushes.count; i++) {
        done = add_brush(space, &source->brushwork.brushes.items[i], part_of_brush[i] - 1);
    }
    for (size_t i = 0; space->height > 0 && i < set->triggers.count; i++) {
        if (set->triggers.items[i].effect != CLV_EFFECT_NONE &&
            set->triggers.items[i].effect != CLV_EFFECT_TELEPORT) {
            add_push(space, &set->triggers.items[i]);
        }
    }
    must(box_index_build(&space->index));
    return done;
}

// The first six planes of a solid are those of its bounds.
static bool pierce(const obstacle_set *set, const grown_solid *solid, plan_point point,
                   part_span *span)
{
    clv_box box = solid->bounds;
    if (point.x <= box.min.x || point.x >= box.max.x || point.y <= box.min.y ||
        point.y >= box.max.y) {
        return false;
    }
    double low = box.min.z, high = box.max.z;
    for (uint32_t i = 6; i < solid->plane_count && low <= high; i++) {
        clv_plane plane = set->planes.items[solid->first_plane + i];
        double outside = plan_distance(plane, point);
        if (plane.normal.z < -UPRIGHT_SINE) {
            low = greater(low, -outside / plane.normal.z);
        } else if (plane.normal.z <= UPRIGHT_SINE) {
            low = outside > 0 ? HUGE_VAL : low;
        } else if (-outside / plane.normal.z < high) {
            high = -outside / plane.normal.z;
            span->is_steep = plane.normal.z < LEAST_GROUND_COSINE;
        }
    }
    span->low = (float)low;
    span->high = (float)high;
    return low <= high;
}

void field_fill_from_solids(field *space, const tile *within, plan_point point)
{
    for (size_t i = 0; i < within->shapes.count; i++) {
        const field_shape *shape = &space->shapes.items[within->shapes.items[i]];
        clv_vec3 offset = offset_of(space, shape);
        filling made = {{.part = shape->part, .stop = shape->stop}, shape->kind, shape->launch};
        if (pierce(&space->solids, &space->solids.all.items[shape->solid],
                   (plan_point){point.x - offset.x, point.y - offset.y}, &made.span)) {
            made.span.low += (float)offset.z;
            made.span.high += (float)offset.z;
            must(ARRAY_PUSH(space->fillings, made));
        }
    }
}
