// Two convex solids that share a side are convex together if the corners of each lie behind all the
// other sides of both.
#include "compile/cells/unions.h"

#include "base/input_limits.h"

// A thin union must be convex to within this share of its thickness, or its sides would describe
// something else.
#define MOST_DENT_OF_THICKNESS 0.05

// Two sides are one if they part by less than this across the union.
#define SAME_SIDE_TOLERANCES 0.2

enum {
    MOST_CORNERS = 4 * LIMIT_MERGED_SIDES,
    // A union with more corners drops those that have come to lie on its edges and faces.
    FEW_CORNERS = 24,
};

bool trial_prepare(union_trial *trial, const clv_cells *cells)
{
    *trial = (union_trial){.cells = cells, .sides.heap = cells->heap, .planes.heap = cells->heap};
    return ARRAY_RESERVE(trial->sides, LIMIT_MERGED_SIDES) &&
           ARRAY_RESERVE(trial->planes, LIMIT_MERGED_SIDES);
}

void trial_free(union_trial *trial)
{
    ARRAY_FREE(trial->sides);
    ARRAY_FREE(trial->planes);
}

static bool is_parallel(clv_vec3 a, clv_vec3 b, double angle)
{
    clv_vec3 apart = vec3_sub(a, b);
    return vec3_dot(apart, apart) <= angle * angle;
}

static bool reaches(const cell_union *other, clv_plane plane, double distance)
{
    // Most sides of a large union are far from the other.
    if (other->corner_count > FEW_CORNERS &&
        !(side_of_box(plane, other->box, distance) & SIDE_FRONT)) {
        return false;
    }
    for (size_t i = 0; i < other->corner_count; i++) {
        if (plane_distance(plane, other->corners[i]) > distance) {
            return true;
        }
    }
    return false;
}

typedef struct convexity {
    double dent;  // how far a corner may be in front of a side
    double angle; // within which two sides are parallel
} convexity;

// Appends the union's sides, except the shared one. False if the other reaches in front of one.
static bool keep_sides(union_trial *trial, const cell_union *own, const cell_union *other,
                       clv_vec3 toward_other, convexity rule)
{
    for (size_t i = 0; i < own->side_count; i++) {
        clv_plane plane = cells_side_plane(trial->cells, own->sides[i]);
        if (!is_parallel(plane.normal, toward_other, rule.angle)) {
            if (reaches(other, plane, rule.dent)) {
                return false;
            }
            trial->sides.items[trial->sides.count++] = own->sides[i];
            trial->planes.items[trial->planes.count++] = plane;
        }
    }
    return true;
}

// Drops each of the first sides that a later one repeats.
static void drop_repeats(union_trial *trial, size_t first_count, double angle)
{
    size_t kept = 0, count = trial->sides.count;
    clv_plane *planes = trial->planes.items;
    for (size_t i = 0; i < count; i++) {
        bool is_repeated = false;
        for (size_t k = first_count; i < first_count && k < count && !is_repeated; k++) {
            is_repeated = is_parallel(planes[i].normal, planes[k].normal, angle);
        }
        planes[kept] = planes[i];
        trial->sides.items[kept] = trial->sides.items[i];
        kept += !is_repeated;
    }
    trial->sides.count = trial->planes.count = kept;
}

static double joint_area(const clv_cells *cells, const cell_portal *portal, double a, double b)
{
    return greater(a + b - 2 * cells_portal_area(cells, portal), greater(a, b));
}

bool trial_is_convex(union_trial *trial, const cell_portal *portal, const cell_union *pair[2])
{
    const clv_cells *cells = trial->cells;
    if ((size_t)pair[FRONT]->side_count + pair[BACK]->side_count > LIMIT_MERGED_SIDES ||
        (size_t)pair[FRONT]->corner_count + pair[BACK]->corner_count > MOST_CORNERS) {
        return false;
    }
    double thickness = 2 * (pair[FRONT]->volume + pair[BACK]->volume) /
                       joint_area(cells, portal, pair[FRONT]->area, pair[BACK]->area);
    double dent = lesser(MERGE_TOLERANCES * cells->tolerance, MOST_DENT_OF_THICKNESS * thickness);
    double size = 2 * box_radius(box_union(pair[FRONT]->box, pair[BACK]->box));
    convexity rule = {dent, SAME_SIDE_TOLERANCES * dent / size};

    // The smaller goes first: its sides are the likelier to fail, and the larger's are kept.
    int small = pair[FRONT]->volume < pair[BACK]->volume ? FRONT : BACK;
    clv_vec3 outward = cells_side_plane(cells, 2U * portal->node + (unsigned)small).normal;
    trial->sides.count = trial->planes.count = 0;
    if (!keep_sides(trial, pair[small], pair[!small], outward, rule)) {
        return false;
    }
    size_t first_count = trial->sides.count;
    if (!keep_sides(trial, pair[!small], pair[small], vec3_scale(outward, -1), rule)) {
        return false;
    }
    drop_repeats(trial, first_count, rule.angle);
    return true;
}

// Whether the point is near three of the trial's sides, as a corner must be.
static bool is_corner(const union_trial *trial, clv_vec3 point)
{
    double margin = PLANE_THICKNESS_TOLERANCES * trial->cells->tolerance;
    int near = 0;
    for (size_t i = 0; i < trial->planes.count && near < 3; i++) {
        near += plane_distance(trial->planes.items[i], point) > -margin;
    }
    return near == 3;
}

void union_add_measures(cell_union *kept, const cell_union *gone)
{
    kept->volume += gone->volume;
    kept->centre =
        vec3_lerp(kept->centre, gone->centre, gone->volume > 0 ? gone->volume / kept->volume : 0);
    kept->box = box_union(kept->box, gone->box);
}

bool trial_accept(const union_trial *trial, const cell_portal *portal, cell_union *kept,
                  cell_union *gone)
{
    const clv_cells *cells = trial->cells;
    size_t most = (size_t)kept->corner_count + gone->corner_count;
    clv_vec3 *corners =
        heap_take(cells->heap, most * sizeof *corners + trial->sides.count * sizeof(uint32_t));
    if (!corners) {
        return false;
    }
    clv_plane shared = cells->nodes.items[portal->node].plane;
    uint32_t count = 0;
    for (size_t i = 0; i < most; i++) {
        corners[count] =
            i < kept->corner_count ? kept->corners[i] : gone->corners[i - kept->corner_count];
        count += most <= FEW_CORNERS ||
                 fabs(plane_distance(shared, corners[count])) > cells->tolerance ||
                 is_corner(trial, corners[count]);
    }
    heap_free(cells->heap, kept->memory);
    heap_free(cells->heap, gone->memory);
    gone->memory = NULL;
    kept->corners = kept->memory = corners;
    kept->corner_count = count;
    kept->side_count = (uint32_t)trial->sides.count;
    kept->sides = memcpy(corners + most, trial->sides.items, kept->side_count * sizeof(uint32_t));
    kept->area = joint_area(cells, portal, kept->area, gone->area);
    union_add_measures(kept, gone);
    return true;
}
