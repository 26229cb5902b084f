// What a floor plan fills of a column. As in Doom, a box is in the sector under its middle and in
// those on both sides of each line that it touches.
#include "check/field.h"

enum {
    MOST_TOUCHED = 32
};

void field_index_plan(field *space)
{
    const floor_plan *plan = space->scene->layouts.items->plan;
    const machine_set *parts = &space->logic->rules->machinery;
    must(space->shared_index || plan_index_lines(plan, &space->index));
    space->flat_parts = g_new(uint32_t, 2 * plan->sectors.count + 1);
    memset(space->flat_parts, 0xFF, 2 * plan->sectors.count * sizeof *space->flat_parts);
    for (uint32_t i = 0; i < parts->machines.count; i++) {
        const machine *flat = &parts->machines.items[i];
        space->flat_parts[2 * flat->index + (flat->kind == MACHINE_CEILING)] = i;
    }
}

static void fill(field *space, double low, double high, fill_kind kind, uint32_t part,
                 unsigned stop)
{
    must(ARRAY_PUSH(
        space->fillings,
        (filling){{(float)low, (float)high, part, .stop = (uint8_t)stop}, .kind = kind}));
}

static void fill_flat(field *space, uint32_t sector, int flat, double height)
{
    uint32_t part = space->flat_parts[2 * sector + (uint32_t)flat];
    for (unsigned stop = 0; stop < (part == NO_INDEX ? 1 : space->logic->parts[part].stop_count);
         stop++) {
        double moved =
            height + (part == NO_INDEX ? 0 : logic_stop(space->logic, part, stop)->offset.z);
        fill(space, flat == FLOOR ? -HUGE_VAL : moved - space->height,
             flat == FLOOR ? moved : HUGE_VAL, FILL_SOLID, part, stop);
    }
}

static void fill_sector(field *space, const floor_plan *plan, uint32_t index, plan_point point)
{
    const plan_sector *sector = &plan->sectors.items[index];
    for (int flat = FLOOR; flat <= CEILING; flat++) {
        fill_flat(space, index, flat, plan_height(&sector->flats[flat], point));
    }
    for (size_t i = 0; i < sector->slab_count; i++) {
        const plan_slab *slab = &plan->slabs.items[sector->first_slab + i];
        double bottom = plan_height(&slab->flats[FLOOR], point),
               top = plan_height(&slab->flats[CEILING], point);
        if (slab->rank > 0 && slab->contents == CLV_CONTENTS_SOLID) {
            fill(space, bottom - space->height, top, FILL_SOLID, NO_INDEX, 0);
        } else if (slab->rank > 0 && slab->contents != CLV_CONTENTS_EMPTY) {
            fill(space, bottom - space->height / 2, top - space->height / 2, FILL_LIQUID, NO_INDEX,
                 0);
        }
    }
}

bool field_touches_line(const field *space, const tile *within, plan_point point)
{
    const linedef *lines = space->scene->layouts.items->plan->lines.items;
    for (size_t i = 0; i < within->shapes.count; i++) {
        if (linedef_crosses_square(&lines[within->shapes.items[i]], point, space->half_width)) {
            return true;
        }
    }
    return false;
}

bool field_fill_from_plan(field *space, const tile *within, plan_point point)
{
    const plan_layout *layout = space->scene->layouts.items;
    uint32_t touched[MOST_TOUCHED];
    size_t count = 0;
    bool is_blocked = false;
    for (size_t i = 0; !is_blocked && i < within->shapes.count; i++) {
        const linedef *line = &layout->plan->lines.items[within->shapes.items[i]];
        if (!linedef_crosses_square(line, point, space->half_width)) {
            continue;
        }
        is_blocked = !line->is_passable && space->height > 0;
        for (int side = 0; side < 2; side++) {
            size_t k = 0;
            while (k < count && touched[k] != line->sides[side].sector) {
                k++;
            }
            is_blocked |= line->sides[side].sector == NO_INDEX;
            if (k == count && count < MOST_TOUCHED) {
                touched[count++] = line->sides[side].sector;
            }
        }
    }
    bool is_clear = count == 0;
    if (is_clear) {
        touched[count++] = layout_subsector_at(layout, plan_at(point, 0))->sector;
    }
    if (is_blocked || touched[0] == NO_INDEX) {
        fill(space, -HUGE_VAL, HUGE_VAL, FILL_SOLID, NO_INDEX, 0);
        return false;
    }
    for (size_t i = 0; i < count; i++) {
        fill_sector(space, layout->plan, touched[i], point);
    }
    const plan_sector *sector = &layout->plan->sectors.items[touched[0]];
    return is_clear && sector->slab_count == 0 && !plan_is_sloped(sector->flats);
}
