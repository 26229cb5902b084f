// Collision with floor plans, beyond that with their polygons: the sector that a point is in, and
// the hull that keeps a box from entering a plan's solid from outside.
#include "collide/shapes.h"
#include "level/plan_volume.h"

// Where plans overlap, the last one gives the sector.
static void locate_sector(const collider *with, clv_vec3 point, clv_location *found)
{
    if (found->cell < with->cells->sectors.count) {
        found->sector = with->cells->sectors.items[found->cell];
        return;
    }
    for (size_t i = with->scene->layouts.count; i-- > 0 && found->sector == NO_INDEX;) {
        found->sector = plan_locate(with->scene, &with->scene->layouts.items[i], point).sector;
    }
}

typedef struct hull_sweep {
    const collider *with;
    probe *way;
} hull_sweep;

static bool sweep_hull_face(void *context, winding face)
{
    const hull_sweep *job = context;
    probe trial = *job->way;
    probe_sweep_outer_face(job->with, &trial, face, polygon_plane(face), NO_INDEX);
    // A drawn wall coincides with the hull. If the hull is met earlier only by rounding, the hit
    // keeps the wall's polygon number.
    double gain = (lesser(job->way->first.fraction, 1) - trial.first.fraction) *
                  vec3_distance(trial.box.start, trial.box.end);
    if (trial.first.fraction < job->way->first.fraction) {
        trial.polygon = gain < job->with->tolerance ? job->way->polygon : NO_INDEX;
        *job->way = trial;
    }
    return true;
}

static void sweep_hulls(const collider *with, probe *way)
{
    const clv_scene *scene = with->scene;
    for (size_t i = 0; i < scene->layouts.count && !source_is_one_plan(scene->source); i++) {
        const plan_layout *layout = &scene->layouts.items[i];
        if (probe_comes_near(with, way, plan_hull_bounds(layout->plan))) {
            clv_vec3 ends[] = {way->box.start, vec3_lerp(way->box.start, way->box.end,
                                                         clamp(way->first.fraction, 0, 1))};
            clv_box passed = box_grown(box_of_points(ends, 2),
                                       vec3_length(way->box.half_size) + with->tolerance);
            plan_visit_hull(scene, layout, passed, sweep_hull_face, &(hull_sweep){with, way});
        }
    }
}

static bool gather_hull_face(void *obstacles, winding face)
{
    return obstacles_add_polygon(obstacles, face);
}

static bool gather_hulls(const collider *with, obstacle_set *obstacles)
{
    const clv_scene *scene = with->scene;
    bool done = true;
    for (size_t i = 0; done && i < scene->layouts.count && !source_is_one_plan(scene->source);
         i++) {
        const plan_layout *layout = &scene->layouts.items[i];
        done = plan_visit_hull(scene, layout, plan_hull_bounds(layout->plan), gather_hull_face,
                               obstacles);
    }
    return done;
}

const shape_kind plan_shapes = {locate_sector, NULL, sweep_hulls, gather_hulls};
