// Dividing a sector into storeys, and choosing the faces between them.
#include "level/plan_storeys.h"

#include "geometry/tolerance.h"

// A sector's slabs over one point.
typedef struct slab_stack {
    const plan_slab *slabs;
    uint32_t count;
    double heights[LIMIT_SECTOR_SLABS][2];
    double margin;
} slab_stack;

static unsigned rank_of(const plan_slab *slab)
{
    return slab ? slab->rank : 0;
}

// The slabs that fill and light this height. Of those that could light it, the lowest does.
static storey storey_around(const slab_stack *stack, double height)
{
    storey found = {0};
    double lamp_top = HUGE_VAL;
    for (uint32_t i = 0; i < stack->count; i++) {
        const plan_slab *slab = &stack->slabs[i];
        double top = stack->heights[i][CEILING];
        bool is_inside = stack->heights[i][FLOOR] < height && height < top;
        found.slab = is_inside && slab->rank > rank_of(found.slab) ? slab : found.slab;
        if (height < top && top < lamp_top &&
            (slab->reach == LIGHTS_BELOW || (slab->reach == LIGHTS_INSIDE && is_inside))) {
            found.lamp = slab;
            lamp_top = top;
        }
    }
    return found;
}

// The highest in rank of the slabs that have no thickness and lie at this height, or NULL.
static const plan_slab *thin_slab_at(const slab_stack *stack, double height)
{
    const plan_slab *found = NULL;
    for (uint32_t i = 0; i < stack->count; i++) {
        if (fabs(stack->heights[i][FLOOR] - height) <= stack->margin &&
            fabs(stack->heights[i][CEILING] - height) <= stack->margin &&
            stack->slabs[i].rank > rank_of(found)) {
            found = &stack->slabs[i];
        }
    }
    return found;
}

// The lowest of the slabs' flats that is clearly between the two heights, or NULL.
static const plan_flat *next_level(const slab_stack *stack, double low, double high)
{
    const plan_flat *found = NULL;
    high -= stack->margin;
    for (uint32_t i = 0; i < 2 * stack->count; i++) {
        double height = stack->heights[i / 2][i % 2];
        if (height > low + stack->margin && height < high) {
            found = &stack->slabs[i / 2].flats[i % 2];
            high = height;
        }
    }
    return found;
}

static void divide_by_slabs(const slab_stack *stack, const plan_flat flats[2], plan_point point,
                            storey_list *found)
{
    double ceiling = plan_height(&flats[CEILING], point);
    for (const plan_flat *low = &flats[FLOOR]; low != &flats[CEILING];) {
        double bottom = plan_height(low, point);
        // Only rounding could fill the list, which then ends at the ceiling.
        const plan_flat *high =
            found->count + 2 < MOST_STOREYS ? next_level(stack, bottom, ceiling) : NULL;
        high = high ? high : &flats[CEILING];
        storey made = storey_around(stack, (bottom + plan_height(high, point)) / 2);
        made.levels[FLOOR] = low;
        made.levels[CEILING] = high;
        const plan_slab *thin = found->count > 0 ? thin_slab_at(stack, bottom) : NULL;
        if (rank_of(thin) > rank_of(made.slab) && found->count + 1 < MOST_STOREYS &&
            rank_of(thin) > rank_of(found->items[found->count - 1].slab)) {
            found->items[found->count++] = (storey){{low, low}, thin, made.lamp};
        }
        found->items[found->count++] = made;
        low = high;
    }
}

void storeys_over(const floor_plan *plan, uint32_t sector, plan_point point, storey_list *found)
{
    const plan_sector *own = &plan->sectors.items[sector];
    if (own->slab_count == 0) {
        found->count = 1;
        found->items[0] = (storey){.levels = {&own->flats[FLOOR], &own->flats[CEILING]}};
        return;
    }
    slab_stack stack = {.slabs = plan->slabs.items + own->first_slab,
                        .count = own->slab_count,
                        .margin = PLAN_CUT_TOLERANCES * plan->tolerance};
    for (uint32_t i = 0; i < 2 * stack.count; i++) {
        stack.heights[i / 2][i % 2] = plan_height(&stack.slabs[i / 2].flats[i % 2], point);
    }
    found->count = 0;
    divide_by_slabs(&stack, own->flats, point, found);
}

storey storey_at(const floor_plan *plan, uint32_t sector, clv_vec3 point)
{
    plan_point under = {point.x, point.y};
    storey_list all;
    storeys_over(plan, sector, under, &all);
    size_t at = 0;
    while (at + 1 < all.count && plan_height(all.items[at].levels[CEILING], under) <= point.z) {
        at++;
    }
    return all.items[at];
}

const plan_slab *storey_face_towards(const storey *from, const storey *other, bool is_beside)
{
    unsigned own = rank_of(from->slab), others = rank_of(other->slab);
    if (!storey_is_seen(from) || from->slab == other->slab || (is_beside && own == others)) {
        return NULL;
    }
    return others >= own ? other->slab : from->slab->shows_inside ? from->slab : NULL;
}
