// The driver that makes colliders: it gathers the exact pieces, merges them, caps their corners and
// measures the result.
#include "solid/colliders.h"

#include "base/arguments.h"

// An excess below this share of the level's radius is not looked at more closely.
#define LEAST_EXCESS_OF_RADIUS 1e-3

typedef struct gatherer {
    collider_set *made;
    exact_solids *solids; // or NULL if nothing is to be merged
    const clv_cells *cells;
    hull_builder builder;
    point_array points;
} gatherer;

static bool add_to_solids(exact_solids *solids, const convex_piece *found, clv_box box)
{
    bool done = box_index_add(&solids->pieces, box_grown(box, solids->tolerance),
                              (uint32_t)solids->first_planes.count - 1) &&
                ARRAY_APPEND(solids->planes, found->planes, found->shape->faces.count) &&
                ARRAY_PUSH(solids->first_planes, (uint32_t)solids->planes.count);
    for (size_t i = 0; done && i < found->shape->faces.count; i++) {
        done = triangle_index_add(&solids->surface, polyhedron_winding(found->shape, i), 0);
    }
    return done;
}

// A piece that is too flat to have a hull has no volume to speak of, and is dropped.
static bool take_piece(void *context, const convex_piece *found)
{
    gatherer *job = context;
    winding points = winding_of(found->shape->points);
    collider_hull made = {convex_hull_empty(job->points.heap),
                          box_of_points(points.points, points.count), found->owner, found->cell,
                          false};
    bool done = convex_hull_find(&job->builder, points, SURFACE_TOLERANCES * job->cells->tolerance,
                                 SIZE_MAX, &made.hull);
    if (!done || made.hull.corners.count == 0 || !(done = ARRAY_PUSH(job->made->all, made))) {
        convex_hull_free(&made.hull);
        return done;
    }
    job->made->report.exact_volume += made.hull.volume;
    if (job->solids && found->cell != NO_INDEX) {
        job->solids->cells = job->cells;
    }
    return !job->solids || (found->cell != NO_INDEX && job->cells->brushes.nodes.count == 0) ||
           add_to_solids(job->solids, found, made.box);
}

static bool finish_solids(gatherer *job, const enclosure *meshes)
{
    exact_solids *solids = job->solids;
    bool done = true;
    for (size_t i = 0; done && i < meshes->surface.faces.count; i++) {
        done = boundary_points(&meshes->surface, &meshes->surface.faces.items[i], &job->points) &&
               triangle_index_add(&solids->surface, winding_of(job->points), 0);
    }
    return done && box_index_build(&solids->surface.boxes) && box_index_build(&solids->pieces) &&
           solids_find_openings(solids);
}

static bool cap_corners(gatherer *job, convex_hull *hull, size_t most)
{
    job->points.count = 0;
    hull->left_out = 0;
    return hull->corners.count <= most ||
           (ARRAY_APPEND(job->points, hull->corners.items, hull->corners.count) &&
            convex_hull_find(&job->builder, winding_of(job->points), 0, most, hull));
}

static bool finish_hulls(gatherer *job, const clv_collider_options *options)
{
    clv_collider_report *report = &job->made->report;
    double least = LEAST_EXCESS_OF_RADIUS * box_radius(job->cells->scene->bounds), cut = 0;
    least = options->error > 0 ? lesser(least, options->error) : least;
    bool done = true;
    for (size_t i = 0; done && i < job->made->all.count; i++) {
        collider_hull *own = &job->made->all.items[i];
        if (own->is_merged) {
            // A merge under a limit was shown to be within it, by a closer search than this.
            double excess = solids_measure_excess(job->solids, &own->hull,
                                                  greater(least, report->error), HUGE_VAL);
            report->error = greater(report->error,
                                    options->error > 0 ? lesser(excess, options->error) : excess);
        }
        done = cap_corners(job, &own->hull, options->corners);
        cut = greater(cut, own->hull.left_out);
        report->volume += own->hull.volume;
        report->corners =
            own->hull.corners.count > report->corners ? own->hull.corners.count : report->corners;
    }
    report->error = greater(report->error, cut);
    report->pieces = job->made->all.count;
    return done;
}

bool colliders_find(collider_set *made, const clv_level *level, clv_collider_options options,
                    clv_error *error)
{
    const clv_allocator *heap = level->scene->heap;
    *made = (collider_set){.all.heap = heap, {sizeof made->report, 0}, warnings_empty(heap)};
    options.corners = options.corners > 0 ? options.corners : DEFAULT_HULL_CORNERS;
    exact_solids solids = {.surface = triangle_index_empty(heap),
                           .first_planes.heap = heap,
                           .planes.heap = heap,
                           .pieces.nodes.heap = heap,
                           level->cells->tolerance,
                           .openings.heap = heap,
                           .opening_index.nodes.heap = heap};
    bool merges = options.pieces > 0 || options.error > 0;
    gatherer job = {made, merges ? &solids : NULL, level->cells, hull_builder_empty(heap),
                    .points.heap = heap};
    enclosure meshes;
    piece_search search = {level,      &meshes, options.thickness, false, &made->warnings,
                           take_piece, &job};
    bool done =
        ((enclosure_find(&meshes, level->scene, false) && ARRAY_PUSH(solids.first_planes, 0)) ||
         FAIL_MEMORY(error)) &&
        convex_pieces_visit(&search, error);
    made->report.exact_pieces = made->all.count;
    merges &= made->all.count > options.pieces;
    progress meter = {options.progress, options.progress_context, .stage_end = 1};
    done = done &&
           (((!merges || (finish_solids(&job, &meshes) &&
                          colliders_merge(&made->all, &solids, &options, &meter))) &&
             finish_hulls(&job, &options)) ||
            progress_fail(&meter, error)) &&
           progress_finish(&meter, error);
    enclosure_free(&meshes);
    hull_builder_free(&job.builder);
    ARRAY_FREE(job.points);
    triangle_index_free(&solids.surface);
    ARRAY_FREE(solids.first_planes);
    ARRAY_FREE(solids.planes);
    box_index_free(&solids.pieces);
    ARRAY_FREE(solids.openings);
    box_index_free(&solids.opening_index);
    return done;
}

void colliders_free(collider_set *freed)
{
    for (size_t i = 0; i < freed->all.count; i++) {
        convex_hull_free(&freed->all.items[i].hull);
    }
    ARRAY_FREE(freed->all);
    warnings_free(&freed->warnings);
}

bool clv_level_colliders(const clv_level *level, const clv_collider_options *options,
                         clv_hull_visitor visit, void *context, clv_collider_report *report,
                         clv_error *error)
{
    clv_collider_options own;
    if (!GIVEN(level, error) || !level_check_cells(level, error) || !GIVEN(visit, error) ||
        !SIZED_READ(clv_collider_options, &own, options, error) ||
        !check_length(own.error, "the error", error) ||
        !check_length(own.thickness, "the thickness", error) ||
        !REQUIRE(own.corners == 0 || own.corners >= 4, error, "a hull has at least 4 corners")) {
        return false;
    }
    collider_set found;
    bool done = colliders_find(&found, level, own, error) &&
                (!report || SIZED_WRITE(clv_collider_report, report, &found.report, error));
    for (size_t i = 0; done && i < found.all.count; i++) {
        const collider_hull *next = &found.all.items[i];
        visit(context, &(clv_hull){next->hull.corners.items, next->hull.corners.count,
                                   next->hull.triangles.items, next->hull.triangles.count / 3,
                                   next->owner < level->scene->source->parts.count ? next->owner
                                                                                   : NO_INDEX});
    }
    colliders_free(&found);
    return done;
}
