// Openings that the slim body passes, and the true one may not.
//
// An opening that is two columns wide lets the true body by. In one that is a single column, the
// true body is tried at places across it. If it fits at none, only a trick gets it through.
#include "check/surveyor.h"

// The places lie this far apart, which finds an opening of a whole unit more than the body.
#define TRY_SPACING 0.5

static uint32_t room_fact(surveyor *work, const field *space, const column *at,
                          const foothold *from)
{
    double raised = from->z + work->climb;
    const free_gap *room = at ? column_gap_holding(space, at, raised, from->z) : NULL;
    if (!room) {
        return FACT_NEVER;
    }
    passage way = passage_from(from);
    column_limit_passage(space, at, lesser(raised, room->top), greater(from->z, room->floor), &way);
    return way.count == 0 ? FACT_ALWAYS : logic_passage_fact(work->logic, &way, from->part);
}

// Whether the next column has room whenever the foothold's own has.
static bool is_open_beside(surveyor *work, const foothold *at, grid_cell by)
{
    field *space = &work->space;
    const column *own = field_column(space, at->at),
                 *next = field_column(space, (grid_cell){at->at.x + by.x, at->at.y + by.y});
    if (next && own->is_plain && next->is_plain) {
        return true;
    }
    uint32_t beside = room_fact(work, space, next, at);
    return beside == FACT_ALWAYS ||
           (beside != FACT_NEVER && beside == room_fact(work, space, own, at));
}

// The fact that the true body fits at some place along an axis, or that a trick is allowed.
static uint32_t fits_across(surveyor *work, const foothold *at, grid_cell axis)
{
    field *whole = &work->whole;
    const tile *within = field_tile(whole, at->at, true);
    clv_vec3 middle = foothold_position(at);
    uint32_t fits = FACT_TRICKS;
    for (int i = 0; within && fits != FACT_ALWAYS && i * TRY_SPACING <= 2 * CELL; i++) {
        double offset = i * TRY_SPACING - CELL;
        column tried = field_probe(
            whole, within, (plan_point){middle.x + offset * axis.x, middle.y + offset * axis.y});
        fits = facts_either(&work->logic->net, fits, room_fact(work, whole, &tried, at));
        whole->gaps.count = whole->spans.count = 0;
    }
    return fits;
}

void footholds_measure(surveyor *work, uint32_t index)
{
    foothold at = work->footholds.items[index];
    at.squeeze = FACT_ALWAYS;
    for (int x = 0; x < 2 && !at.is_steep && at.high == at.z; x++) {
        grid_cell axis = {x, !x};
        if (!is_open_beside(work, &at, axis) &&
            !is_open_beside(work, &at, (grid_cell){-axis.x, -axis.y})) {
            at.squeeze = facts_both(&work->logic->net, at.squeeze, fits_across(work, &at, axis));
        }
    }
    at.fact = facts_both(&work->logic->net, at.fact, at.squeeze);
    work->footholds.items[index] = at;
}
