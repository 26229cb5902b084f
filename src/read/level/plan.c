// The floor plan of a level file: sectors as outlines, each laid over those before it.
#include "base/input_limits.h"
#include "read/level/level.h"

static bool read_paint(const field *sector, const char *key, level_materials *materials,
                       plan_paint *paint)
{
    const char *name = NULL;
    if (!member_text(sector, "material", &name) || !member_text(sector, key, &name)) {
        return false;
    }
    const level_material *look =
        name ? g_hash_table_lookup(materials->by_name, name) : &materials->plain;
    if (!look) {
        return FIELD_FAIL(sector, "\"%s\" is not among the materials", name);
    }
    *paint = (plan_paint){.material = look->index, .scale = {look->scale, look->scale}};
    return true;
}

// With a twin of its material, which a view from the top leaves out.
static bool paint_overhead(reader *in, plan_paint *paint)
{
    material twin = in->scene->materials.items[paint->material];
    twin.overhead = true;
    paint->material = (uint32_t)in->scene->materials.count;
    return scene_add_material(in->scene, twin, in->error);
}

static bool add_outline(const field *outline, floor_plan *plan, plan_paint paint)
{
    size_t count = json_array_size(outline->json), first = plan->lines.count;
    if (first + count > LIMIT_PLAN_ITEMS) {
        return FIELD_FAIL(outline, "the plan has more than %u corners", LIMIT_PLAN_ITEMS);
    }
    if (!ARRAY_RESIZE(plan->lines, first + count)) {
        return FAIL_MEMORY(outline->in->error);
    }
    plan_side side = {.sector = (uint32_t)plan->sectors.count,
                      .paints = {paint, paint, {.material = NO_INDEX}}};
    plan_line *lines = plan->lines.items + first;
    for (size_t i = 0; i < count; i++) {
        field corner = field_item(outline, i);
        double at[2];
        if (!field_numbers(&corner, 2, at)) {
            return false;
        }
        if (greater(fabs(at[0]), fabs(at[1])) > LIMIT_PLAN_NUMBER) {
            return FIELD_FAIL(&corner, "further than %g from the origin", LIMIT_PLAN_NUMBER);
        }
        lines[i].is_passable = false;
        lines[i].sides[0] = lines[i].sides[1] = side;
        lines[i].ends[0] = lines[(i + count - 1) % count].ends[1] = (plan_point){at[0], at[1]};
    }
    return true;
}

static bool read_flat(const field *sector, const char *key, level_materials *materials,
                      plan_flat *flat)
{
    g_autofree char *paint_key = g_strconcat(key, "_material", NULL);
    g_autofree char *slope_key = g_strconcat(key, "_slope", NULL);
    field slope = field_member(sector, slope_key), outline = field_member(sector, "outline");
    field first = field_item(&outline, 0);
    double rise[2] = {0, 0}, at[2];
    if (!member_is_given(sector, key) ||
        !member_number(sector, key, -LIMIT_PLAN_NUMBER, LIMIT_PLAN_NUMBER, &flat->height) ||
        (slope.json && !field_numbers(&slope, 2, rise)) || !field_numbers(&first, 2, at)) {
        return false;
    }
    flat->slope = (plan_point){rise[0], rise[1]};
    flat->height -= rise[0] * at[0] + rise[1] * at[1];
    return read_paint(sector, paint_key, materials, &flat->paint);
}

static bool add_sector(const field *sector, floor_plan *plan, level_materials *materials)
{
    field_check_keys(sector, "outline floor ceiling light material floor_material ceiling_material "
                             "floor_slope ceiling_slope");
    field outline = field_member(sector, "outline");
    plan_sector made = {0};
    plan_paint walls;
    double light = 1;
    if (!field_is_object(sector) || !field_is_list(&outline, 3, "points") ||
        !member_number(sector, "light", 0, 1, &light) ||
        !read_flat(sector, "floor", materials, &made.flats[FLOOR]) ||
        !read_flat(sector, "ceiling", materials, &made.flats[CEILING]) ||
        !paint_overhead(sector->in, &made.flats[CEILING].paint) ||
        !read_paint(sector, "material", materials, &walls) || !add_outline(&outline, plan, walls)) {
        return false;
    }
    made.light = made.flats[FLOOR].light = made.flats[CEILING].light = (int)round(255 * light);
    return ARRAY_PUSH(plan->sectors, made) || FAIL_MEMORY(sector->in->error);
}

bool level_read_plan(const field *list, level_materials *materials)
{
    if (!list->json) {
        return true;
    }
    floor_plan *plan =
        field_is_list(list, 1, "sectors") ? scene_add_plan(list->in->scene, list->in->error) : NULL;
    bool done = plan != NULL;
    for (size_t i = 0; done && i < json_array_size(list->json); i++) {
        field sector = field_item(list, i);
        plan->sectors_are_outlines = true;
        done = add_sector(&sector, plan, materials);
    }
    return done && (!box_is_empty(plan_finish(plan)) || FIELD_FAIL(list, "the plan has no size"));
}
