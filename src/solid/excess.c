// Measuring how far a hull stands out of the solids, by branch and bound over its triangles.
//
// Two bounds hold over a triangle. The signed distance changes no faster than the point moves. And
// the distance to any one triangle of the solids is convex, so it is greatest at a corner.
#include "solid/colliders.h"

#define SLACK 1.05

// A triangle is halved along its longest edge at most this many times.
enum {
    MOST_HALVINGS = 24
};

typedef struct patch {
    clv_vec3 corners[3];
    int halvings;
} patch;

bool solids_hold(const exact_solids *solids, clv_vec3 point)
{
    const clv_cells *cells = solids->cells;
    bool holds = cells && cell_is_of_solids(&cells->cells.items[cells_find(cells, point)]);
    for (uint32_t cursor = 0, i;
         !holds &&
         (i = box_index_next(&solids->pieces, (clv_box){point, point}, &cursor)) != NO_INDEX;) {
        holds = true;
        for (uint32_t k = solids->first_planes.items[i];
             holds && k < solids->first_planes.items[i + 1]; k++) {
            holds = plane_distance(solids->planes.items[k], point) <= solids->tolerance;
        }
    }
    return holds;
}

typedef struct excess_search {
    const exact_solids *solids;
    uint32_t nearest;
    double found; // at some point
    double bound; // on all the patches that have been passed over
    double enough;
} excess_search;

// Whether the patch needs no closer look.
static bool settle(excess_search *search, const patch *part)
{
    const triangle_index *surface = &search->solids->surface;
    clv_vec3 centre = polygon_centre((winding){part->corners, 3});
    double distance = triangle_index_nearest(surface, centre, &search->nearest);
    distance *= solids_hold(search->solids, centre) ? -1 : 1;
    double radius = 0, furthest = 0;
    for (size_t i = 0; i < 3; i++) {
        radius = greater(radius, vec3_distance(centre, part->corners[i]));
        furthest = greater(
            furthest, triangle_distance(&surface->all.items[search->nearest], part->corners[i]));
    }
    search->found = greater(search->found, distance);
    double bound = lesser(distance + radius, furthest);
    bool is_settled =
        bound <= greater(search->enough, SLACK * search->found) || part->halvings == MOST_HALVINGS;
    search->bound = is_settled ? greater(search->bound, bound) : search->bound;
    return is_settled;
}

static void halve(patch part, patch halves[2])
{
    size_t longest = 0;
    double most = 0;
    for (size_t i = 0; i < 3; i++) {
        double length = vec3_distance(part.corners[i], part.corners[(i + 1) % 3]);
        longest = length > most ? i : longest;
        most = greater(most, length);
    }
    part.halvings++;
    halves[0] = halves[1] = part;
    halves[0].corners[longest] = halves[1].corners[(longest + 1) % 3] =
        vec3_lerp(part.corners[longest], part.corners[(longest + 1) % 3], 0.5);
}

// The first pass takes only the centres, which makes the second's bounds bite.
double solids_measure_excess(const exact_solids *solids, const convex_hull *outer, double enough,
                             double limit)
{
    excess_search search = {solids, .enough = enough};
    size_t count = outer->triangles.count / 3;
    for (size_t i = 0; i < 2 * count && search.found <= limit; i++) {
        patch waiting[MOST_HALVINGS + 1];
        waiting[0].halvings = i < count ? MOST_HALVINGS : 0;
        hull_triangle(outer, i < count ? i : i - count, waiting[0].corners);
        search.bound = i == count ? 0 : search.bound;
        for (size_t depth = 1; depth > 0 && search.found <= limit;) {
            if (!settle(&search, &waiting[--depth])) {
                halve(waiting[depth], waiting + depth);
                depth += 2;
            }
        }
    }
    return greater(search.found, search.bound);
}
