// Meeting a small budget from the top down. Cells are long and thin, so hulls that are merged from
// them overlap, and those of portions that planes part do not.
//
// The portion that gains most by a cut is cut, until there are more than the budget. They are then
// merged down to it, which undoes the cuts that only led to better ones. Last, the plane between
// each two neighbours is moved to where it now does best.
#include "solid/cutting.h"

// The portions before merging, for each hull of the budget.
#define SURPLUS 1.25

// Two hulls are neighbours if a cut is within this share of the smaller one's radius of both.
#define NEIGHBOUR_GAP 0.05

// So many more cuts may be made to clear the openings.
enum {
    MOST_CUTS_FOR_OPENINGS = 48
};

typedef struct cutter {
    const exact_solids *solids;
    const clv_allocator *heap;
    progress *meter;
    ARRAY(portion) all;
    ARRAY(clv_plane) cuts;
    sketch scratch;
    point_array points[2];
} cutter;

static portion portion_empty(const clv_allocator *heap)
{
    return (portion){polyhedron_empty(heap), .regions.heap = heap, convex_hull_empty(heap),
                     .gain = NAN, NO_INDEX};
}

static void portion_free(portion *freed)
{
    const clv_allocator *heap = freed->regions.heap;
    polyhedron_free(&freed->surface);
    for (size_t i = 0; i < freed->regions.count; i++) {
        polyhedron_free(&freed->regions.items[i]);
    }
    ARRAY_FREE(freed->regions);
    convex_hull_free(&freed->hull);
    *freed = portion_empty(heap);
}

static bool covers_opening(const cutter *job, const portion *own)
{
    return solids_opening_is_covered(job->solids, &own->hull, hull_box(&own->hull));
}

static bool add_polygon(portion *to, winding face)
{
    polyhedron *surface = &to->surface;
    return ARRAY_PUSH(surface->faces, (polyhedron_face){0, (uint32_t)surface->points.count,
                                                        (uint32_t)face.count}) &&
           ARRAY_APPEND(surface->points, face.points, face.count);
}

static bool find_hull(cutter *job, portion *own)
{
    point_array *points = &own->surface.points;
    size_t count = points->count;
    bool done = portion_add_inner_corners(own, job->solids, points) &&
                convex_hull_find(&job->scratch.builder, winding_of(*points), job->solids->tolerance,
                                 SIZE_MAX, &own->hull);
    points->count = count;
    return done;
}

// Adds what is in front of the plane to the first half, and the rest to the second. A polygon in
// the plane goes with the solid that it bounds.
static bool share_out(cutter *job, const portion *whole, clv_plane plane, portion halves[2])
{
    double tolerance = job->solids->tolerance;
    bool done = true;
    for (size_t i = 0; done && i < whole->surface.faces.count; i++) {
        winding face = polyhedron_winding(&whole->surface, i);
        plane_side side = side_of_points(plane, face.points, face.count, tolerance);
        bool is_behind = side == SIDE_BACK ||
                         (side == SIDE_ON && vec3_dot(polygon_area_vector(face), plane.normal) > 0);
        done = side != SIDE_BOTH
                   ? add_polygon(&halves[is_behind], face)
                   : polygon_split(face, plane, tolerance, &job->points[0], &job->points[1]) &&
                         add_polygon(&halves[0], winding_of(job->points[0])) &&
                         add_polygon(&halves[1], winding_of(job->points[1]));
    }
    for (size_t i = 0; done && i < 2 * whole->regions.count; i++) {
        polyhedron kept = polyhedron_empty(job->heap);
        done = polyhedron_clip(&whole->regions.items[i / 2], i % 2 ? plane : plane_flipped(plane),
                               0, tolerance, &kept);
        if (!done || kept.faces.count == 0 || !(done = ARRAY_PUSH(halves[i % 2].regions, kept))) {
            polyhedron_free(&kept);
        }
    }
    return done;
}

// Cuts one portion, or two as one, near the plane. The halves are to be freed even if this fails.
static bool cut_near(cutter *job, const portion *first, const portion *second, clv_plane plane,
                     portion halves[2])
{
    halves[0] = halves[1] = portion_empty(job->heap);
    halves[0].born = halves[1].born = (uint32_t)job->cuts.count;
    return portions_refine_cut(first, second, &job->scratch, &plane) &&
           ARRAY_PUSH(job->cuts, plane) && share_out(job, first, plane, halves) &&
           (!second || share_out(job, second, plane, halves)) && find_hull(job, &halves[0]) &&
           find_hull(job, &halves[1]);
}

static bool start_whole(cutter *job)
{
    const triangle_index *surface = &job->solids->surface;
    if (!ARRAY_PUSH(job->all, portion_empty(job->heap))) {
        return false;
    }
    portion *whole = job->all.items;
    clv_box box = surface->boxes.nodes.items[0].box;
    bool done = ARRAY_PUSH(whole->regions, polyhedron_empty(job->heap)) &&
                polyhedron_from_box(whole->regions.items, box_grown(box, box_radius(box)), 0);
    for (size_t i = 0; done && i < surface->all.count; i++) {
        done = add_polygon(whole, (winding){surface->all.items[i].corners, 3});
    }
    return done && find_hull(job, whole);
}

// Once there are enough, only those that cover an opening are cut. `next` is NULL if none is left.
static bool choose_portion(cutter *job, bool has_enough, portion **next)
{
    *next = NULL;
    for (portion *own = job->all.items; own < job->all.items + job->all.count; own++) {
        if (has_enough && !covers_opening(job, own)) {
            continue;
        }
        if (isnan(own->gain) && !portion_choose_cut(own, &job->scratch)) {
            return false;
        }
        *next = own->gain > (*next ? (*next)->gain : -HUGE_VAL) ? own : *next;
    }
    return true;
}

static bool cut_up(cutter *job, size_t wanted)
{
    bool done = ARRAY_RESERVE(job->all, job->all.count + wanted + MOST_CUTS_FOR_OPENINGS);
    for (size_t i = 0; done && i < wanted + MOST_CUTS_FOR_OPENINGS; i++) {
        portion *next, halves[2];
        done = progress_report(job->meter, (double)i / (double)(2 * wanted)) &&
               choose_portion(job, job->all.count >= wanted, &next);
        if (!done || !next) {
            break;
        }
        done = cut_near(job, next, NULL, next->best_cut, halves);
        next->gain = -HUGE_VAL;
        if (done && halves[0].hull.volume > 0 && halves[1].hull.volume > 0) {
            SWAP(portion, *next, halves[0]);
            job->all.items[job->all.count++] = halves[1];
        } else {
            portion_free(&halves[1]);
        }
        portion_free(&halves[0]);
    }
    return done;
}

// Moves the portions' hulls to an empty array.
static bool hand_over(cutter *job, uint32_t owner, collider_array *hulls)
{
    bool done = ARRAY_RESERVE(*hulls, job->all.count);
    for (size_t i = 0; done && i < job->all.count; i++) {
        convex_hull *own = &job->all.items[i].hull;
        hulls->items[hulls->count++] = (collider_hull){*own, hull_box(own), owner, NO_INDEX, true};
        *own = convex_hull_empty(job->heap);
    }
    return done;
}

static bool absorb(portion *kept, portion *gone)
{
    bool done = true;
    for (size_t i = 0; done && i < gone->surface.faces.count; i++) {
        done = add_polygon(kept, polyhedron_winding(&gone->surface, i));
    }
    done = done && ARRAY_APPEND(kept->regions, gone->regions.items, gone->regions.count);
    gone->regions.count = done ? 0 : gone->regions.count;
    portion_free(gone);
    kept->born = NO_INDEX;
    kept->gain = NAN;
    return done;
}

static bool merge_down(cutter *job, size_t pieces)
{
    collider_array hulls = {.heap = job->heap};
    uint32_t *keepers = HEAP_NEW(job->heap, uint32_t, job->all.count);
    bool done = keepers && hand_over(job, NO_INDEX, &hulls) &&
                colliders_merge(&hulls, job->solids, &(clv_collider_options){.pieces = pieces},
                                &(progress){0}, keepers);
    portion *all = job->all.items;
    for (size_t i = 0; done && i < job->all.count; i++) {
        done = keepers[i] == i || absorb(&all[keepers[i]], &all[i]);
    }
    for (size_t i = 0, kept = 0; done && i < job->all.count; i++) {
        if (keepers[i] == i) {
            SWAP(convex_hull, all[i].hull, hulls.items[kept].hull);
            SWAP(portion, all[kept], all[i]);
            kept++;
        }
    }
    job->all.count = done ? hulls.count : job->all.count;
    collider_array_free(&hulls);
    heap_free(job->heap, keepers);
    return done;
}

// Finds the cut that lies most nearly between two hulls. False if they are not neighbours.
static bool find_border(const cutter *job, const convex_hull *const hulls[2], clv_plane *border)
{
    clv_box boxes[] = {hull_box(hulls[0]), hull_box(hulls[1])};
    double most = NEIGHBOUR_GAP * lesser(box_radius(boxes[0]), box_radius(boxes[1])), least = most;
    for (size_t i = 0; boxes_overlap(box_grown(boxes[0], most), boxes[1]) && i < job->cuts.count;
         i++) {
        double low[] = {HUGE_VAL, HUGE_VAL}, high[] = {-HUGE_VAL, -HUGE_VAL};
        for (size_t k = 0; k < 2; k++) {
            for (size_t n = 0; n < hulls[k]->corners.count; n++) {
                double height = plane_distance(job->cuts.items[i], hulls[k]->corners.items[n]);
                low[k] = lesser(low[k], height);
                high[k] = greater(high[k], height);
            }
        }
        double gap = lesser(fabs(low[0]) + fabs(high[1]), fabs(low[1]) + fabs(high[0]));
        *border = gap < least ? job->cuts.items[i] : *border;
        least = lesser(least, gap);
    }
    return least < most;
}

static bool move_border(cutter *job, portion *a, portion *b)
{
    clv_plane border = {0};
    if ((a->born == b->born && a->born != NO_INDEX) ||
        !find_border(job, (const convex_hull *[]){&a->hull, &b->hull}, &border)) {
        return true;
    }
    portion halves[2];
    bool done = cut_near(job, a, b, border, halves);
    if (done && halves[0].hull.volume > 0 && halves[1].hull.volume > 0 &&
        halves[0].hull.volume + halves[1].hull.volume < a->hull.volume + b->hull.volume &&
        !covers_opening(job, &halves[0]) && !covers_opening(job, &halves[1])) {
        SWAP(portion, *a, halves[0]);
        SWAP(portion, *b, halves[1]);
    }
    portion_free(&halves[0]);
    portion_free(&halves[1]);
    return done;
}

static bool move_borders(cutter *job)
{
    bool done = true;
    for (size_t i = 0; done && i < job->all.count; i++) {
        done = progress_report(job->meter, 0.5 + (double)i / (double)(2 * job->all.count));
        for (size_t k = 0; done && k < i; k++) {
            done = move_border(job, &job->all.items[k], &job->all.items[i]);
        }
    }
    return done;
}

bool colliders_cut(collider_array *made, const exact_solids *solids, size_t pieces, uint32_t owner,
                   progress *meter)
{
    const clv_allocator *heap = made->heap;
    cutter job = {solids,
                  heap,
                  meter,
                  .all.heap = heap,
                  .cuts.heap = heap,
                  sketch_empty(solids),
                  {{.heap = heap}, {.heap = heap}}};
    bool done = start_whole(&job) && cut_up(&job, (size_t)(SURPLUS * (double)pieces) + 1) &&
                merge_down(&job, pieces) && move_borders(&job);
    bool is_open = true;
    for (size_t i = 0; done && i < job.all.count; i++) {
        is_open &= job.all.items[i].hull.volume > 0 && !covers_opening(&job, &job.all.items[i]);
    }
    done = done && (!is_open || hand_over(&job, owner, made));
    for (size_t i = 0; i < job.all.count; i++) {
        portion_free(&job.all.items[i]);
    }
    ARRAY_FREE(job.all);
    ARRAY_FREE(job.cuts);
    sketch_free(&job.scratch);
    ARRAY_FREE(job.points[0]);
    ARRAY_FREE(job.points[1]);
    return done;
}
