// Each face meets the plane in a directed segment, and those of a closed surface form loops. A
// sweep up the plane divides it into trapezoids, and keeps those that the loops wind round.
#include "solid/section.h"

#include "base/arguments.h"
#include "base/sort.h"
#include "geometry/junctions.h"
#include "geometry/point_table.h"
#include "level/level.h"

#include <cleave/solid.h>

// What is narrower than this many tolerances is rounding.
#define NARROWEST_TOLERANCES 1e-2

// In the plane's own x and y.
typedef struct cut_segment {
    double low_y, high_y, low_x, high_x;
    int entering; // what crossing it to the right adds to the winding number
    uint32_t body;
    // The trapezoid that has it as its left side, while that grows.
    uint32_t right, owner;
    double bottom, top;
} cut_segment;

typedef struct plane_sweep {
    const solid_bodies *bodies;
    section_cut *cut;
    clv_vec3 origin, axes[2];
    double narrowest;
    ARRAY(cut_segment) segments;
    ARRAY(double) levels;
    index_array active, holding; // segments from left to right; the bodies round a point
    int *windings;               // of each body there
} plane_sweep;

static double x_at(const cut_segment *line, double y)
{
    return y == line->high_y ? line->high_x
                             : line->low_x + (line->high_x - line->low_x) * (y - line->low_y) /
                                                 (line->high_y - line->low_y);
}

static bool add_segment(plane_sweep *job, const clv_vec3 ends[2], uint32_t body)
{
    double x[2], y[2];
    for (size_t i = 0; i < 2; i++) {
        x[i] = vec3_dot(vec3_sub(ends[i], job->origin), job->axes[0]);
        y[i] = vec3_dot(vec3_sub(ends[i], job->origin), job->axes[1]);
    }
    size_t low = y[1] < y[0];
    return y[0] == y[1] ||
           (ARRAY_PUSH(job->segments, (cut_segment){y[low], y[!low], x[low], x[!low], low ? 1 : -1,
                                                    body, .right = NO_INDEX}) &&
            ARRAY_APPEND(job->levels, y, 2UL));
}

// A segment runs from where the face's border comes back behind the plane to where it leaves, which
// is counter-clockwise round the solid.
static bool cut_face(plane_sweep *job, const boundary *face, uint32_t body)
{
    const boundary_set *set = &job->bodies->found.surface;
    const uint32_t *joints = set->corners.items + face->first_corner;
    clv_plane plane = job->cut->plane;
    clv_vec3 from = set->points.items[joints[face->corner_count - 1]], ends[2];
    double before = plane_distance(plane, from);
    bool done = true;
    for (size_t i = 0, found = 0; done && i < face->corner_count; i++) {
        clv_vec3 to = set->points.items[joints[i]];
        double height = plane_distance(plane, to);
        if ((before > 0) != (height > 0)) {
            ends[height > 0] = edge_cut_point(plane, from, before, to, height);
            done = ++found % 2 != 0 || add_segment(job, ends, body);
        }
        from = to;
        before = height;
    }
    return done;
}

static bool close_trapezoid(plane_sweep *job, cut_segment *left)
{
    if (left->right == NO_INDEX) {
        return true;
    }
    const cut_segment *right = &job->segments.items[left->right];
    const clv_vec3 corners[] = {{x_at(left, left->bottom), left->bottom, 0},
                                {x_at(right, left->bottom), left->bottom, 0},
                                {x_at(right, left->top), left->top, 0},
                                {x_at(left, left->top), left->top, 0}};
    section_cut *cut = job->cut;
    left->right = NO_INDEX;
    cut->area += polygon_area_vector((winding){corners, 4}).z;
    return ARRAY_PUSH(cut->caps, (section_cap){(uint32_t)cut->points.count, 4, left->owner,
                                               job->bodies->materials.items[left->owner]}) &&
           ARRAY_APPEND(cut->points, corners, COUNT_OF(corners));
}

static bool add_span(plane_sweep *job, cut_segment span, uint32_t left)
{
    cut_segment *open = &job->segments.items[left];
    if (open->right != span.right || open->owner != span.owner || open->top != span.bottom) {
        if (!close_trapezoid(job, open)) {
            return false;
        }
        open->right = span.right;
        open->owner = span.owner;
        open->bottom = span.bottom;
    }
    open->top = span.top;
    return true;
}

// Crosses a segment, and returns the last body that then holds the point, or NO_INDEX. `holding`
// has room for every body.
static uint32_t cross(plane_sweep *job, const cut_segment *line)
{
    index_array *holding = &job->holding;
    int *own = &job->windings[line->body];
    *own += line->entering;
    if (*own == 1 && line->entering > 0) {
        holding->items[holding->count++] = line->body;
    }
    uint32_t last = NO_INDEX;
    for (size_t i = holding->count; i-- > 0;) {
        uint32_t body = holding->items[i];
        if (job->windings[body] <= 0) {
            holding->items[i] = holding->items[--holding->count];
        } else if (last == NO_INDEX ||
                   job->bodies->polygons.items[body] > job->bodies->polygons.items[last]) {
            last = body;
        }
    }
    return last;
}

// No segments cross between the two heights.
static bool fill_slab(plane_sweep *job, double bottom, double top)
{
    const cut_segment *all = job->segments.items;
    const uint32_t *active = job->active.items;
    cut_segment span = {.owner = NO_INDEX, .bottom = bottom, .top = top};
    double middle = (bottom + top) / 2;
    uint32_t left = NO_INDEX;
    int winding_number = 0;
    bool done = true;
    for (size_t i = 0; i < job->active.count; i++) {
        winding_number += all[active[i]].entering;
        uint32_t last = cross(job, &all[active[i]]);
        bool is_end = i + 1 == job->active.count;
        uint32_t owner = winding_number > 0 && !is_end ? last : NO_INDEX;
        if (owner != span.owner && (is_end || x_at(&all[active[i + 1]], middle) >
                                                  x_at(&all[active[i]], middle) + job->narrowest)) {
            span.right = active[i];
            done = done && (span.owner == NO_INDEX || add_span(job, span, left));
            span.owner = owner;
            left = active[i];
        }
    }
    for (size_t i = 0; i < job->active.count; i++) {
        job->windings[all[active[i]].body] = 0;
    }
    job->holding.count = 0;
    return done;
}

// Sorts the active segments at the middle of a slab. Returns the lowest height within it at which
// two neighbours cross, or else its top.
static double sort_slab(plane_sweep *job, double bottom, double top)
{
    const cut_segment *all = job->segments.items;
    uint32_t *active = job->active.items;
    double middle = (bottom + top) / 2, lowest = top;
    for (size_t i = 1; i < job->active.count; i++) {
        double x = x_at(&all[active[i]], middle);
        for (size_t k = i; k > 0 && x_at(&all[active[k - 1]], middle) > x; k--) {
            SWAP(uint32_t, active[k - 1], active[k]);
        }
    }
    for (size_t i = 1; i < job->active.count; i++) {
        double below = x_at(&all[active[i]], bottom) - x_at(&all[active[i - 1]], bottom);
        double above = x_at(&all[active[i]], top) - x_at(&all[active[i - 1]], top);
        double y = bottom + (top - bottom) * below / (below - above);
        if (lesser(below, above) < -job->narrowest && y > bottom + job->narrowest) {
            lowest = lesser(lowest, y);
        }
    }
    return lowest;
}

static bool sweep(plane_sweep *job)
{
    SORT(cut_segment, job->segments.items, job->segments.count, by_leading_double);
    SORT(double, job->levels.items, job->levels.count, by_leading_double);
    cut_segment *all = job->segments.items;
    bool done = ARRAY_RESERVE(job->active, job->segments.count);
    for (size_t i = 1, entered = 0; done && i < job->levels.count; i++) {
        double bottom = job->levels.items[i - 1], end = job->levels.items[i];
        if (bottom == end) {
            continue;
        }
        for (; entered < job->segments.count && all[entered].low_y <= bottom; entered++) {
            job->active.items[job->active.count++] = (uint32_t)entered;
        }
        size_t kept = 0;
        for (size_t k = 0; k < job->active.count; k++) {
            job->active.items[kept] = job->active.items[k];
            kept += all[job->active.items[k]].high_y > bottom;
        }
        job->active.count = kept;
        for (double top = end; done && bottom < end;) {
            double crossing = sort_slab(job, bottom, top);
            if (crossing < top - job->narrowest) {
                top = crossing;
                continue;
            }
            done = fill_slab(job, bottom, top);
            bottom = top;
            top = end;
        }
    }
    for (size_t i = 0; done && i < job->segments.count; i++) {
        done = close_trapezoid(job, &all[i]);
    }
    return done;
}

static bool mend_caps(section_cut *cut, double tolerance)
{
    const clv_allocator *heap = cut->points.heap;
    junction_set corners = junctions_empty(heap, tolerance);
    point_array points = {.heap = heap}, mended = points;
    bool done = junctions_add(&corners, winding_of(cut->points)) && junctions_prepare(&corners);
    size_t kept = 0;
    for (size_t i = 0; done && i < cut->caps.count; i++) {
        section_cap cap = cut->caps.items[i];
        done = junctions_mend(&corners, cap_winding(cut, &cap), &mended);
        if (done && mended.count >= 3 && polygon_width(winding_of(mended)) > tolerance / 2) {
            cut->caps.items[kept++] = (section_cap){(uint32_t)points.count, (uint32_t)mended.count,
                                                    cap.body, cap.material};
            done = ARRAY_APPEND(points, mended.items, mended.count);
        }
    }
    cut->caps.count = kept;
    SWAP(point_array, cut->points, points);
    junctions_free(&corners);
    ARRAY_FREE(points);
    ARRAY_FREE(mended);
    return done;
}

// The first pass lists every edge, and the second keeps those that the same body does not run back.
static bool find_outline(section_cut *cut)
{
    index_table edges = {.heap = cut->points.heap};
    bool done = true;
    for (size_t i = 0; done && i < 2 * cut->caps.count; i++) {
        const section_cap *cap = &cut->caps.items[i % cut->caps.count];
        winding shape = cap_winding(cut, cap);
        bool is_listing = i < cut->caps.count;
        for (uint32_t k = 0; done && k < shape.count; k++) {
            const clv_vec3 ends[] = {shape.points[k], shape.points[ring_next(k, shape.count)]};
            index_search search = {
                .hash = hash_point(hash_point(cap->body, ends[!is_listing]), ends[is_listing])};
            uint32_t twin = is_listing ? NO_INDEX : index_table_next(&edges, &search);
            while (twin != NO_INDEX && !vec3_equal(cut->points.items[twin], ends[1])) {
                twin = index_table_next(&edges, &search);
            }
            done = is_listing ? index_table_add(&edges, search.hash, cap->first_point + k)
                              : twin != NO_INDEX || ARRAY_APPEND(cut->outline, ends, 2UL);
        }
    }
    index_table_free(&edges);
    return done;
}

static void lift_points(const plane_sweep *job, point_array *points)
{
    for (clv_vec3 *at = points->items; at && at < points->items + points->count; at++) {
        *at =
            vec3_add_scaled(vec3_add_scaled(job->origin, job->axes[0], at->x), job->axes[1], at->y);
    }
}

bool section_find(section_cut *made, const solid_bodies *bodies, clv_plane plane)
{
    const clv_scene *scene = bodies->found.scene;
    const boundary_set *set = &bodies->found.surface;
    const clv_allocator *heap = scene->heap;
    *made = (section_cut){plane, .caps.heap = heap, .points.heap = heap, .outline.heap = heap};
    clv_vec3 centre = box_centre(bodies->found.settings.bounds),
             across = vec3_perpendicular(plane.normal);
    plane_sweep job = {bodies,
                       made,
                       vec3_add_scaled(centre, plane.normal, -plane_distance(plane, centre)),
                       {across, vec3_cross(plane.normal, across)},
                       NARROWEST_TOLERANCES * scene->tolerance,
                       .segments.heap = heap,
                       .levels.heap = heap,
                       .active.heap = heap,
                       .holding.heap = heap,
                       .windings = HEAP_NEW(heap, int, bodies->materials.count)};
    bool done = job.windings && ARRAY_RESERVE(job.holding, bodies->materials.count);
    for (size_t i = 0; done && i < set->faces.count; i++) {
        done = cut_face(&job, &set->faces.items[i], bodies->body_of_face.items[i]);
    }
    done = done && (job.segments.count == 0 ||
                    (sweep(&job) && (made->caps.count == 0 ||
                                     (mend_caps(made, 4 * job.narrowest) && find_outline(made)))));
    lift_points(&job, &made->points);
    lift_points(&job, &made->outline);
    ARRAY_FREE(job.segments);
    ARRAY_FREE(job.levels);
    ARRAY_FREE(job.active);
    ARRAY_FREE(job.holding);
    heap_free(heap, job.windings);
    return done;
}

void section_free(section_cut *freed)
{
    ARRAY_FREE(freed->caps);
    ARRAY_FREE(freed->points);
    ARRAY_FREE(freed->outline);
}

bool section_check_plane(clv_plane *plane, clv_error *error)
{
    double length = vec3_length(plane->normal);
    if (!check_point(plane->normal, "the plane's normal", error) ||
        !check_number(plane->offset, "the plane's offset", error) ||
        !REQUIRE(isnormal(length), error, "the plane has no normal")) {
        return false;
    }
    *plane = (clv_plane){vec3_normalize(plane->normal), plane->offset / length};
    return true;
}

bool clv_level_section(const clv_level *level, clv_plane plane, clv_cap_visitor visit,
                       void *context, double *area, clv_error *error)
{
    if (!GIVEN(level, error) || !GIVEN(area, error) || !section_check_plane(&plane, error)) {
        return false;
    }
    solid_bodies bodies;
    section_cut cut = {0};
    bool done = solid_bodies_find(&bodies, level->scene) && section_find(&cut, &bodies, plane);
    for (size_t i = 0; done && visit && i < cut.caps.count; i++) {
        winding shape = cap_winding(&cut, &cut.caps.items[i]);
        visit(context, shape.points, shape.count, cut.caps.items[i].material);
    }
    *area = cut.area;
    section_free(&cut);
    solid_bodies_free(&bodies);
    return done || FAIL_MEMORY(error);
}
