// Finding the plane that leaves least volume in the hulls on its two sides.
//
// Planes are tried on a sketch of the surface, made by Rossignac and Borrel's vertex clustering.
// A fixed set of planes gives a start, and a compass search shifts and tilts the best of them.
#include "base/index_table.h"
#include "geometry/point_table.h"
#include "solid/cutting.h"

// A trial hull leaves out the points that are within this share of the sketch's spacing.
#define TRIAL_TOLERANCE 0.05

// Of a compass search, as a share of the spacing.
#define FIRST_STEP 0.5

// To leave all its openings covered counts as this share of a portion's volume.
#define OPENINGS_PENALTY 0.25

// A sketch's hull is smaller than the true one by about this share of its spacing.
#define OPENING_MARGIN 0.1

enum {
    COARSE_POINTS = 140, // about this many are in the sketch on which a cut is chosen
    FINE_POINTS = 200,   // and in that on which it is refined
    OFFSETS = 4,         // of the fixed planes, along each of 13 directions
    TRIALS = 24,         // in a compass search
    MOST_OPENINGS = 32,  // of the covered lines, that a trial looks at
};

typedef struct trial {
    clv_plane plane;
    double volume;
    clv_box section; // round the points where it cuts the sketch
} trial;

sketch sketch_empty(const exact_solids *solids)
{
    const clv_allocator *heap = solids->openings.heap;
    return (sketch){solids,
                    .points.heap = heap,
                    .inner_corners.heap = heap,
                    .openings.heap = heap,
                    .weights.heap = heap,
                    .edges.heap = heap,
                    .sides = {{.heap = heap}, {.heap = heap}},
                    hull_builder_empty(heap),
                    convex_hull_empty(heap)};
}

void sketch_free(sketch *freed)
{
    ARRAY_FREE(freed->points);
    ARRAY_FREE(freed->inner_corners);
    ARRAY_FREE(freed->openings);
    ARRAY_FREE(freed->weights);
    ARRAY_FREE(freed->edges);
    ARRAY_FREE(freed->sides[0]);
    ARRAY_FREE(freed->sides[1]);
    hull_builder_free(&freed->builder);
    convex_hull_free(&freed->hull);
}

bool portion_add_inner_corners(const portion *own, const exact_solids *solids, point_array *points)
{
    bool done = true;
    for (size_t i = 0; i < own->regions.count; i++) {
        const point_array *corners = &own->regions.items[i].points;
        for (size_t k = 0; done && k < corners->count; k++) {
            done =
                !solids_hold(solids, corners->items[k]) || ARRAY_PUSH(*points, corners->items[k]);
        }
    }
    return done;
}

// Clusters and edges are told apart by their hashes alone. A collision only misleads the search.
static bool add_to_cluster(sketch *made, index_table *clusters, clv_vec3 point, uint32_t *index)
{
    clv_vec3 at = vec3_scale(vec3_sub(point, made->solids->surface.boxes.nodes.items[0].box.min),
                             1 / made->spacing);
    index_search search = {.hash = hash_mix(0, (uint64_t)(int64_t)at.x << 42 ^
                                                   (uint64_t)(int64_t)at.y << 21 ^
                                                   (uint64_t)(int64_t)at.z)};
    *index = index_table_next(clusters, &search);
    if (*index == NO_INDEX) {
        *index = (uint32_t)made->points.count;
        return ARRAY_PUSH(made->points, point) && ARRAY_PUSH(made->weights, 1) &&
               index_table_add(clusters, search.hash, *index);
    }
    made->points.items[*index] = vec3_add(made->points.items[*index], point);
    made->weights.items[*index]++;
    return true;
}

static bool add_edge(sketch *made, index_table *edges, uint32_t a, uint32_t b)
{
    index_search search = {.hash =
                               hash_mix(0, a < b ? (uint64_t)a << 32 | b : (uint64_t)b << 32 | a)};
    return index_table_next(edges, &search) != NO_INDEX ||
           (index_table_add(edges, search.hash, 0) && ARRAY_PUSH(made->edges, a) &&
            ARRAY_PUSH(made->edges, b));
}

static bool add_surface(sketch *made, const polyhedron *surface, index_table tables[2])
{
    bool done = true;
    for (size_t i = 0; done && i < surface->faces.count; i++) {
        winding face = polyhedron_winding(surface, i);
        uint32_t first = 0, last = 0, next = 0;
        for (size_t k = 0; done && k < face.count; k++, last = next) {
            done = add_to_cluster(made, &tables[0], face.points[k], &next) &&
                   (k == 0 || next == last || add_edge(made, &tables[1], last, next));
            first = k == 0 ? next : first;
        }
        done = done && (first == last || add_edge(made, &tables[1], first, last));
    }
    return done;
}

static double hull_area(const convex_hull *hull)
{
    double sum = 0;
    for (size_t i = 0; i < hull->triangles.count / 3; i++) {
        clv_vec3 corners[3];
        hull_triangle(hull, i, corners);
        sum += polygon_area((winding){corners, 3});
    }
    return sum;
}

static bool sample_openings(sketch *made, const convex_hull *hull)
{
    clear_line_array *all = &made->openings;
    clv_box box = hull_box(hull);
    bool done = true;
    all->count = 0;
    for (uint32_t cursor = 0, i;
         done && (i = solids_next_covered(made->solids, hull, box, &cursor)) != NO_INDEX;) {
        done = ARRAY_PUSH(*all, made->solids->openings.items[i]);
    }
    for (size_t i = 0; all->count > MOST_OPENINGS && i < MOST_OPENINGS; i++) {
        all->items[i] = all->items[i * all->count / MOST_OPENINGS];
    }
    all->count = all->count < MOST_OPENINGS ? all->count : MOST_OPENINGS;
    made->penalty = OPENINGS_PENALTY * hull->volume / greater((double)all->count, 1);
    return done;
}

static bool sketch_portions(sketch *made, const portion *first, const portion *second, double count)
{
    made->portions[0] = first;
    made->portions[1] = second;
    made->points.count = made->inner_corners.count = made->weights.count = made->edges.count = 0;
    made->spacing =
        greater(sqrt((hull_area(&first->hull) + (second ? hull_area(&second->hull) : 0)) / count),
                made->solids->tolerance);
    index_table tables[] = {{.heap = made->points.heap}, {.heap = made->points.heap}};
    bool done = sample_openings(made, &first->hull);
    for (size_t i = 0; done && i < 2 && made->portions[i]; i++) {
        done = add_surface(made, &made->portions[i]->surface, tables) &&
               portion_add_inner_corners(made->portions[i], made->solids, &made->inner_corners);
    }
    for (size_t i = 0; done && i < made->points.count; i++) {
        made->points.items[i] = vec3_scale(made->points.items[i], 1.0 / made->weights.items[i]);
    }
    index_table_free(&tables[0]);
    index_table_free(&tables[1]);
    return done && ARRAY_APPEND(made->points, made->inner_corners.items, made->inner_corners.count);
}

static bool add_crossing(sketch *on, trial *tried, clv_vec3 a, clv_vec3 b, bool may_be_outside)
{
    double from = plane_distance(tried->plane, a), to = plane_distance(tried->plane, b);
    if ((from > 0) == (to > 0)) {
        return true;
    }
    clv_vec3 at = vec3_lerp(a, b, from / (from - to));
    if (may_be_outside && (from > 0 || !solids_hold(on->solids, at))) {
        return true;
    }
    tried->section = box_union(tried->section, (clv_box){at, at});
    return ARRAY_PUSH(on->sides[0], at);
}

static bool add_region_crossings(sketch *on, trial *tried, const portion *own)
{
    bool done = true;
    for (size_t i = 0; i < own->regions.count; i++) {
        for (size_t k = 0; k < own->regions.items[i].faces.count; k++) {
            winding face = polyhedron_winding(&own->regions.items[i], k);
            for (size_t n = 0; done && n < face.count; n++) {
                done = add_crossing(on, tried, face.points[n],
                                    face.points[ring_next(n, face.count)], true);
            }
        }
    }
    return done;
}

// Replaces `best` if the plane is better.
static bool try_plane(sketch *on, clv_plane plane, trial *best)
{
    trial tried = {plane, 0, box_empty()};
    const clv_vec3 *points = on->points.items;
    on->sides[0].count = on->sides[1].count = 0;
    bool done = add_region_crossings(on, &tried, on->portions[0]) &&
                (!on->portions[1] || add_region_crossings(on, &tried, on->portions[1]));
    for (size_t i = 0; done && i < on->edges.count; i += 2) {
        done = add_crossing(on, &tried, points[on->edges.items[i]], points[on->edges.items[i + 1]],
                            false);
    }
    size_t shared = on->sides[0].count;
    done = done && ARRAY_APPEND(on->sides[1], on->sides[0].items, on->sides[0].count);
    for (size_t i = 0; done && i < on->points.count; i++) {
        point_array *side = &on->sides[plane_distance(plane, points[i]) > 0];
        done = ARRAY_PUSH(*side, points[i]);
    }
    bool parts = on->sides[0].count > shared && on->sides[1].count > shared;
    for (size_t i = 0; done && parts && i < 2; i++) {
        done = convex_hull_find(&on->builder, winding_of(on->sides[i]),
                                TRIAL_TOLERANCE * on->spacing, SIZE_MAX, &on->hull);
        tried.volume += on->hull.volume;
        for (size_t k = 0, parting = 0; done && k < on->openings.count; k++) {
            tried.volume += on->penalty * convex_hull_meets(&on->hull, on->openings.items[k].ends,
                                                            OPENING_MARGIN * on->spacing, &parting);
        }
    }
    *best = tried.volume < best->volume && parts ? tried : *best;
    return done;
}

// A move shifts the plane, or tilts it about the middle of its section, by `step` at the rim. One
// that helps is made again, and the step is halved when none does.
static bool search_nearby(sketch *on, trial *best)
{
    bool done = true;
    double step = FIRST_STEP * on->spacing;
    clv_vec3 across = vec3_perpendicular(best->plane.normal);
    for (int i = 0, move = 0, failures = 0; done && i < TRIALS && !box_is_empty(best->section);
         i++) {
        clv_vec3 normal = best->plane.normal, pivot = box_centre(best->section);
        pivot = vec3_add_scaled(pivot, normal, -plane_distance(best->plane, pivot));
        double amount = move % 2 ? -step : step, before = best->volume;
        if (move < 2) {
            pivot = vec3_add_scaled(pivot, normal, amount);
        } else {
            normal = vec3_add_scaled(normal, move < 4 ? across : vec3_cross(normal, across),
                                     2 * amount / greater(box_radius(best->section), 3 * step));
        }
        done = try_plane(on, plane_through(pivot, normal), best);
        failures = best->volume < before ? 0 : failures + 1;
        move = failures == 0 ? move : (move + 1) % 6;
        if (failures == 5) {
            step /= 2;
            failures = 0;
        }
    }
    return done;
}

bool portion_choose_cut(portion *whole, sketch *scratch)
{
    trial best = {{{0, 0, 1}, 0}, HUGE_VAL, box_empty()};
    bool done = sketch_portions(scratch, whole, NULL, COARSE_POINTS);
    // Towards the faces, edges and corners of a cube, one of each opposite pair.
    for (int i = 14; done && i < 27; i++) {
        int steps[] = {i % 3 - 1, i / 3 % 3 - 1, i / 9 - 1};
        clv_vec3 normal = vec3_normalize((clv_vec3){steps[0], steps[1], steps[2]});
        double least = HUGE_VAL, most = -HUGE_VAL;
        for (size_t k = 0; k < scratch->points.count; k++) {
            least = lesser(least, vec3_dot(normal, scratch->points.items[k]));
            most = greater(most, vec3_dot(normal, scratch->points.items[k]));
        }
        for (int k = 1; done && k <= OFFSETS; k++) {
            done = try_plane(
                scratch, (clv_plane){normal, least + (most - least) * k / (OFFSETS + 1)}, &best);
        }
    }
    done = done && search_nearby(scratch, &best) &&
           convex_hull_find(&scratch->builder, winding_of(scratch->points),
                            TRIAL_TOLERANCE * scratch->spacing, SIZE_MAX, &scratch->hull);
    whole->best_cut = best.plane;
    whole->gain =
        scratch->hull.volume + scratch->penalty * (double)scratch->openings.count - best.volume;
    return done;
}

bool portions_refine_cut(const portion *first, const portion *second, sketch *scratch,
                         clv_plane *cut)
{
    trial best = {*cut, HUGE_VAL, box_empty()};
    bool done = sketch_portions(scratch, first, second, FINE_POINTS) &&
                try_plane(scratch, *cut, &best) && search_nearby(scratch, &best);
    *cut = best.plane;
    return done;
}
