// The floor plan of a level file: sectors as outlines, each laid over those before it.
#include "base/input_limits.h"
#include "formats/level_file/level.h"

static bool read_paint(const field *sector, const char *key, level_materials *materials,
                       plan_texture *paint)
{
    const char *name = NULL;
    if (!member_text(sector, "material", &name) || !member_text(sector, key, &name)) {
        return false;
    }
    const level_material *material =
        name ? g_hash_table_lookup(materials->by_name, name) : &materials->plain;
    if (!material) {
        return FIELD_FAIL(sector, "\"%s\" is not among the materials", name);
    }
    level_warn_of_unshown(sector->in, material, SHOWS_SCALE, "outline");
    *paint = (plan_texture){.material = material->index,
                            .collision = material->collision,
                            .scale = {material->scale, material->scale}};
    return true;
}

// Gives a ceiling a copy of its material that a view from the top leaves out.
static bool paint_overhead(reader *in, plan_texture *paint)
{
    clv_material twin = in->source->materials.items[paint->material];
    twin.overhead = true;
    uint32_t original = paint->material;
    paint->material = (uint32_t)in->source->materials.count;
    return level_add_twin(in, original, twin);
}

static bool add_outline(const field *outline, floor_plan *plan, const plan_flat flats[2],
                        plan_texture walls, double light)
{
    size_t count = json_array_size(outline->json);
    g_autofree double *corners = g_new(double, 2 * count);
    for (size_t i = 0; i < count; i++) {
        field corner = field_item(outline, i);
        double *at = corners + 2 * i;
        if (!field_numbers(&corner, 2, at)) {
            return false;
        }
        if (greater(fabs(at[0]), fabs(at[1])) > LIMIT_PLAN_NUMBER) {
            return FIELD_FAIL(&corner, "further than %g from the origin", LIMIT_PLAN_NUMBER);
        }
    }
    return plan_add_outline(plan, corners, count, flats, walls, light, outline->in->error) ||
           FIELD_BLAME(outline);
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
    plan_flat flats[2] = {0};
    plan_texture walls;
    double light = 1;
    return field_is_object(sector) && field_is_list(&outline, 3, "points") &&
           member_number(sector, "light", 0, 1, &light) &&
           read_flat(sector, "floor", materials, &flats[FLOOR]) &&
           read_flat(sector, "ceiling", materials, &flats[CEILING]) &&
           paint_overhead(sector->in, &flats[CEILING].paint) &&
           read_paint(sector, "material", materials, &walls) &&
           add_outline(&outline, plan, flats, walls, light);
}

bool level_read_plan(const field *list, level_materials *materials)
{
    if (!list->json) {
        return true;
    }
    floor_plan *plan = field_is_list(list, 1, "sectors")
                           ? source_add_plan(list->in->source, list->in->error)
                           : NULL;
    bool done = plan != NULL;
    for (size_t i = 0; done && i < json_array_size(list->json); i++) {
        field sector = field_item(list, i);
        done = add_sector(&sector, plan, materials);
    }
    return done && (!box_is_empty(plan_finish(plan)) || FIELD_FAIL(list, "the plan has no size"));
}
