#include "formats/clv/world_query.h"

#include "collide/collide.h"

static double tolerance_of(const world *whole, const placed_chunk *at)
{
    return at->scale * world_chunk(whole, at->placed.chunk)->summary.tolerance;
}

// The box outside which a placement has nothing solid. Everything below a terrain is solid, so a
// terrain's box has no bottom.
static clv_box solid_box(const world *whole, const placed_chunk *at)
{
    clv_box box = box_grown(at->box, tolerance_of(whole, at));
    if (!world_chunk(whole, at->placed.chunk)->summary.has_terrain) {
        return box;
    }
    clv_vec3 down = vec3_scale(at->placed.place.z, -LARGEST_REAL / at->scale);
    return box_union(box, (clv_box){vec3_add(box.min, down), vec3_add(box.max, down)});
}

// Where placements touch, the contents of greater rank win. The outside of one level never hides
// the inside of another.
static int contents_rank(clv_contents contents)
{
    return contents == CLV_CONTENTS_OUTSIDE ? -1 : (int)contents;
}

bool world_locate(world *whole, clv_vec3 point, clv_location *found, clv_error *error)
{
    *found = (clv_location){NO_INDEX, CLV_CONTENTS_EMPTY, NO_INDEX};
    world_begin_round(whole);
    bool is_placed = false;
    for (uint32_t i = 0; i < whole->placements->len; i++) {
        const placed_chunk *at = world_placement(whole, i);
        if (!boxes_overlap(solid_box(whole, at), (clv_box){point, point})) {
            continue;
        }
        const chunk *part = world_load(whole, at->placed.chunk, NEED_CELLS, error);
        if (!part) {
            return false;
        }
        clv_location own =
            clv_cells_locate(part->level.cells, transform_point(&at->inverse, point));
        own.cell += own.cell == NO_INDEX ? 0 : at->first_cell;
        if (!is_placed || contents_rank(own.contents) > contents_rank(found->contents)) {
            *found = own;
        }
        is_placed = true;
    }
    return true;
}

// The void round a sealed level is solid to a swept box. In a world that void ends at the chunk's
// bounds, so a box that starts beyond them is swept against the bounds.
static clv_hit sweep_against_bounds(const chunk *part, const moving_box *box)
{
    contact first = NO_CONTACT;
    for (unsigned side = 0; side < 6; side++) {
        clv_vec3 corners[4];
        box_side(part->summary.reach, side, corners);
        box_meets_polygon(box, (winding){corners, 4}, box_side_plane(part->summary.reach, side),
                          part->summary.tolerance, &first);
    }
    return hit_from_contact(first, box->start, box->end, NO_INDEX);
}

static clv_hit sweep_chunk(const chunk *part, const moving_box *box)
{
    collider with = collider_of(part->level.tree, part->level.cells, part->poses);
    clv_hit found = collide_sweep(&with, *box);
    clv_box start = {vec3_sub(box->start, box->half_size), vec3_add(box->start, box->half_size)};
    if (found.stuck && !part->summary.has_terrain && !boxes_overlap(start, part->summary.reach)) {
        return sweep_against_bounds(part, box);
    }
    return found;
}

// Traces or sweeps through the placements, nearest first, so that nothing beyond the first hit is
// loaded.
static bool find_first(world *whole, double time, const moving_box *box, bool is_segment,
                       clv_hit *found, clv_error *error)
{
    *found = hit_from_contact(NO_CONTACT, box->start, box->end, NO_INDEX);
    world_begin_round(whole);
    clv_indices order = world_order(whole, &(clv_view){.eye = box->start});
    for (size_t i = order.count; i-- > 0 && !found->stuck;) {
        const placed_chunk *at = world_placement(whole, order.items[i]);
        if (!box_comes_near(box, is_segment ? at->box : solid_box(whole, at),
                            tolerance_of(whole, at), found->fraction)) {
            continue;
        }
        const chunk *part = world_load(whole, at->placed.chunk,
                                       NEED_POSES | (is_segment ? NEED_TREE : NEED_STORED), error);
        if (!part || !(pose_set_update(part->poses, time, NULL) || FAIL_MEMORY(error))) {
            return false;
        }
        moving_box own = {vec3_abs(transform_direction(&at->inverse, box->half_size)),
                          transform_point(&at->inverse, box->start),
                          transform_point(&at->inverse, box->end), box->radius / at->scale,
                          transform_direction(&at->inverse, box->half_axis)};
        collider with = collider_of(part->level.tree, NULL, part->poses);
        clv_hit met =
            is_segment ? collide_trace(&with, own.start, own.end) : sweep_chunk(part, &own);
        if (met.hit && (!found->hit || met.stuck || met.fraction < found->fraction)) {
            met.point = vec3_lerp(box->start, box->end, met.fraction);
            met.normal = placed_direction(&at->placed.place, met.normal);
            met.polygon += met.polygon == NO_INDEX ? 0 : at->first_polygon;
            *found = met;
        }
    }
    return true;
}

bool world_trace(world *whole, double time, clv_vec3 start, clv_vec3 end, clv_hit *found,
                 clv_error *error)
{
    return find_first(whole, time, &(moving_box){.start = start, .end = end}, true, found, error);
}

bool world_sweep(world *whole, double time, const moving_box *box, clv_hit *found, clv_error *error)
{
    return find_first(whole, time, box, false, found, error);
}

typedef struct renumbering {
    uint32_t first_cell;
    clv_cell_visitor visit;
    void *context;
} renumbering;

static void visit_renumbered(void *context, uint32_t index)
{
    const renumbering *job = context;
    job->visit(job->context, job->first_cell + index);
}

bool world_visit_cells(world *whole, const clv_plane *planes, size_t plane_count,
                       clv_cell_visitor visit, void *context, clv_error *error)
{
    world_begin_round(whole);
    for (uint32_t i = 0; i < whole->placements->len; i++) {
        const placed_chunk *at = world_placement(whole, i);
        bool is_touched = !box_is_empty(at->box);
        clv_plane own[CLV_MAX_FRUSTUM_PLANES];
        for (size_t k = 0; k < plane_count; k++) {
            is_touched &= side_of_box(planes[k], at->box, tolerance_of(whole, at)) != SIDE_BACK;
            own[k] = placed_plane(&at->inverse, planes[k]);
        }
        if (!is_touched) {
            continue;
        }
        const chunk *part = world_load(whole, at->placed.chunk, NEED_CELLS, error);
        renumbering job = {at->first_cell, visit, context};
        if (!part || !clv_cells_visit_frustum(part->level.cells, own, plane_count, visit_renumbered,
                                              &job, error)) {
            return false;
        }
    }
    return true;
}

const placed_chunk *world_placement_of_cell(const world *whole, uint32_t cell_number)
{
    uint32_t index = whole->placements->len - 1;
    while (world_placement(whole, index)->first_cell > cell_number) {
        index--;
    }
    return world_placement(whole, index);
}
