// Collision with brushes. A sweep takes them whole, since clip brushes and the sides that CSG
// removed stop a box too. Traces meet their visible faces, which are among the tree's polygons.
#include "collide/shapes.h"

void probe_sweep_brush(const collider *with, probe *way, const brush *solid, const transform *place,
                       clv_vec3 *scratch)
{
    const brush_set *set = &with->scene->source->brushwork;
    clv_vec3 start = way->box.start;
    if (place) {
        transform back = transform_inverse(place);
        start = transform_point(&back, start);
    }
    if (brush_contains(set, solid, start, -SURFACE_TOLERANCES * with->tolerance)) {
        way->first = (contact){.fraction = -1};
    }
    for (uint32_t k = solid->first_side; k < solid->first_side + solid->side_count; k++) {
        winding face = brush_side_winding(set, &set->sides.items[k]);
        clv_plane plane = set->sides.items[k].plane;
        if (place) {
            for (size_t i = 0; i < face.count; i++) {
                scratch[i] = transform_point(place, face.points[i]);
            }
            face.points = scratch;
            plane = plane_through(scratch[0], transform_direction(place, plane.normal));
        }
        probe_sweep_outer_face(with, way, face, plane,
                               (uint32_t)scene_loose_count(with->scene) + k);
    }
}

static bool stops_sweeps(const collider *with, size_t index)
{
    return brush_stops_sweeps(&with->scene->source->brushwork.brushes.items[index]) &&
           !(with->passes_brush && with->passes_brush[index]);
}

static void sweep_brushes(const collider *with, probe *way, bool compiled)
{
    const brush_set *set = &with->scene->source->brushwork;
    if (!with->cells || set->is_compiled != compiled) {
        return;
    }
    for (uint32_t cursor = 0, i;
         (i = probe_next_near(with, way, &with->cells->brushes, &cursor)) != NO_INDEX;) {
        if (stops_sweeps(with, i)) {
            probe_sweep_brush(with, way, &set->brushes.items[i], NULL, NULL);
        }
    }
}

static void sweep_own_brushes(const collider *with, probe *way)
{
    sweep_brushes(with, way, false);
}

static void sweep_compiled_brushes(const collider *with, probe *way)
{
    sweep_brushes(with, way, true);
}

static bool gather_brushes(const collider *with, obstacle_set *obstacles)
{
    const brush_set *set = &with->scene->source->brushwork;
    bool done = true;
    for (size_t i = 0; done && i < set->brushes.count; i++) {
        done = !stops_sweeps(with, i) ||
               obstacles_add_brush(obstacles, set, &set->brushes.items[i], NULL);
    }
    return done;
}

const shape_kind brush_shapes = {.sweep = sweep_own_brushes, .gather = gather_brushes};
const shape_kind compiled_brush_shapes = {.sweep = sweep_compiled_brushes};
