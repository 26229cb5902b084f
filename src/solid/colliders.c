// The driver that makes colliders: it gathers the exact pieces, merges them, caps their corners and
// measures the result.
#include "solid/colliders.h"

#include "base/arguments.h"

// An excess below this share of the level's radius is not looked at more closely.
#define LEAST_EXCESS_OF_RADIUS 1e-3

// Cutting takes a time in proportion to the budget, and gains little on merging at a large one.
// Merging is tried as well if the pieces are few, or if the cut hulls are looser than this.
#define LOOSE_VOLUME 1.25
enum {
    MOST_CUT_PIECES = 256,
    FEW_PIECES = 1000,
};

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

static double total_volume(const collider_array *hulls)
{
    double sum = 0;
    for (size_t i = 0; i < hulls->count; i++) {
        sum += hulls->items[i].hull.volume;
    }
    return sum;
}

// Cutting cannot tell one owner's solids from another's.
static bool may_cut(const collider_array *exact, size_t pieces)
{
    bool may = pieces > 0 && pieces <= MOST_CUT_PIECES;
    for (size_t i = 1; may && i < exact->count; i++) {
        may = exact->items[i].owner == exact->items[0].owner;
    }
    return may;
}

static bool are_within(const collider_array *hulls, const exact_solids *solids, double limit)
{
    bool are = true;
    for (size_t i = 0; are && i < hulls->count; i++) {
        are = solids_measure_excess(solids, &hulls->items[i].hull, limit, limit) <= limit;
    }
    return are;
}

// Of the hulls that cutting and merging give, keeps those nearer to the budget, or else the
// tighter.
static bool meet_budget(collider_array *all, const exact_solids *solids,
                        const clv_collider_options *options, progress *meter)
{
    collider_array cut = {.heap = all->heap};
    bool cuts = may_cut(all, options->pieces);
    progress_begin_stage(meter, cuts ? 0.5 : 0);
    bool done = !cuts || colliders_cut(&cut, solids, options->pieces, all->items[0].owner, meter);
    bool is_better =
        done && cut.count > 0 && (options->error == 0 || are_within(&cut, solids, options->error));
    progress_begin_stage(meter, 1);
    if (done && (!is_better || cut.count > options->pieces || all->count <= FEW_PIECES ||
                 total_volume(&cut) > LOOSE_VOLUME * total_volume(all))) {
        done = colliders_merge(all, solids, options, meter, NULL);
        is_better &= cut.count == all->count ||
                             (cut.count <= options->pieces && all->count <= options->pieces)
                         ? total_volume(&cut) < total_volume(all)
                         : cut.count < all->count;
    }
    if (is_better) {
        SWAP(collider_array, *all, cut);
    }
    collider_array_free(&cut);
    return done;
}

// Raises `furthest` to the distance of the point from the hull's surface, if that is more.
static void measure_shortfall(const convex_hull *hull, clv_vec3 point, double *furthest)
{
    double least = HUGE_VAL;
    for (size_t i = 0; least > *furthest && i < hull->triangles.count / 3; i++) {
        indexed_triangle face;
        hull_triangle(hull, i, face.corners);
        face.plane = polygon_plane((winding){face.corners, 3});
        least = lesser(least, triangle_distance(&face, point));
    }
    *furthest = least < HUGE_VAL ? greater(*furthest, least) : *furthest;
}

// The distance from a convex hull is convex, so of all that is cut off a corner is furthest.
static bool cap_corners(gatherer *job, convex_hull *hull, size_t most, double *shortfall)
{
    job->points.count = 0;
    bool done = ARRAY_APPEND(job->points, hull->corners.items, hull->corners.count) &&
                convex_hull_find(&job->builder, winding_of(job->points), 0, most, hull);
    for (size_t i = 0; done && i < job->points.count; i++) {
        measure_shortfall(hull, job->points.items[i], shortfall);
    }
    return done;
}

static bool finish_hulls(gatherer *job, const clv_collider_options *options)
{
    clv_collider_report *report = &job->made->report;
    double least = LEAST_EXCESS_OF_RADIUS * box_radius(job->cells->scene->bounds), cut = 0;
    least = options->error > 0 ? lesser(least, options->error) : least;
    bool done = true;
    for (size_t i = 0; done && i < job->made->all.count; i++) {
        collider_hull *own = &job->made->all.items[i];
        bool is_capped = own->hull.corners.count > options->corners;
        done = !is_capped || cap_corners(job, &own->hull, options->corners, &cut);
        if (done && own->is_merged) {
            // Before any cap, it was shown to be within the limit, by a closer search than this.
            bool is_within = options->error > 0 && !is_capped;
            double excess = solids_measure_excess(job->solids, &own->hull,
                                                  greater(least, report->error), HUGE_VAL);
            report->error =
                greater(report->error, is_within ? lesser(excess, options->error) : excess);
        }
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
    *made = (collider_set){.all.heap = heap, {.size = sizeof made->report}, warnings_empty(heap)};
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
    progress meter = {.callback = options.progress, .context = options.progress_context};
    done = done &&
           (((!merges || (finish_solids(&job, &meshes) &&
                          meet_budget(&made->all, &solids, &options, &meter))) &&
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

void collider_array_free(collider_array *freed)
{
    for (size_t i = 0; i < freed->count; i++) {
        convex_hull_free(&freed->items[i].hull);
    }
    ARRAY_FREE(*freed);
}

void colliders_free(collider_set *freed)
{
    collider_array_free(&freed->all);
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
