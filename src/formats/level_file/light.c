// A level file's lights, its sun, and how its light is baked.
#include "base/input_limits.h"
#include "formats/level_file/level.h"

#define BRIGHTEST 100.0
#define USUAL_AMBIENT 0.15

static bool member_direction(const field *object, clv_vec3 *direction)
{
    field at = field_member(object, "direction");
    return member_point(object, "direction", direction) &&
           (!at.json || !vec3_is_zero(*direction) ||
            FIELD_FAIL(&at, "expected a direction, not 0, 0, 0"));
}

static bool add_lamp(const field *at, clv_lamp basic)
{
    return ARRAY_PUSH(at->in->source->lighting.lamps, (lamp){.basic = basic}) ||
           FAIL_MEMORY(at->in->error);
}

bool level_add_light(const level_object *object)
{
    static const char *const falloffs[] = {"linear", "inverse", "square", "softened", "none", NULL};
    const field *form = &object->form;
    field_check_keys(form, "color range shadows radius falloff direction angle inner_angle");
    member_leave_out(object->whole, "scale", "a light's size is its \"range\"");
    point_light made = {.position = object->place.origin, .color = {1, 1, 1}, .range = 5};
    clv_lamp baked = {.position = made.position,
                      .cone = json_object_get(form->json, "direction") ? 40 : 0};
    int falloff = CLV_FALLOFF_LINEAR;
    bool has_shadows = false;
    member_goes_with(form, "angle", "direction");
    if (!field_is_object(form) || !member_color(form, "color", BRIGHTEST, &made.color) ||
        !member_number(form, "range", 0, LIMIT_COORDINATE, &made.range) ||
        !level_read_slide(object->whole, &made.move) ||
        !member_flag(form, "shadows", &has_shadows) ||
        !member_number(form, "radius", 0, LIMIT_COORDINATE, &baked.spread) ||
        !member_choice(form, "falloff", falloffs, "linear, inverse, square, softened or none",
                       &falloff) ||
        !member_direction(form, &baked.direction) ||
        !member_number(form, "angle", 0.01, 360, &baked.cone) ||
        !member_number(form, "inner_angle", 0, baked.cone, &baked.inner_cone)) {
        return false;
    }
    baked.color = made.color;
    baked.range = made.range;
    baked.falloff = (clv_falloff)falloff;
    baked.direction = transform_direction(&object->place, baked.direction);
    baked.cone = vec3_is_zero(baked.direction) ? 0 : baked.cone;
    baked.casts_no_shadow = !has_shadows;
    bool moves = made.move.seconds > 0;
    if (moves) {
        member_leave_out(form, "shadows", "a light that moves is not baked");
    }
    object->in->source->lighting.is_wanted |= has_shadows && !moves;
    return (ARRAY_PUSH(object->in->source->lights, made) || FAIL_MEMORY(form->in->error)) &&
           (moves || made.range == 0 || add_lamp(form, baked));
}

bool level_read_emission(const field *entry, uint32_t material_index)
{
    clv_lamp made = {.kind = CLV_LAMP_SURFACE, .material = material_index};
    return !json_object_get(entry->json, "emits") ||
           ((entry->in->source->lighting.is_wanted = true) &&
            member_color(entry, "emits", BRIGHTEST, &made.color) && add_lamp(entry, made));
}

bool level_add_twin(reader *in, uint32_t original, clv_material twin)
{
    light_plan *plan = &in->source->lighting;
    bool done = true;
    for (size_t i = 0, count = plan->lamps.count; done && i < count; i++) {
        lamp copy = plan->lamps.items[i];
        if (copy.basic.kind == CLV_LAMP_SURFACE && copy.basic.material == original) {
            copy.basic.material = (uint32_t)in->source->materials.count;
            done = ARRAY_PUSH(plan->lamps, copy) || FAIL_MEMORY(in->error);
        }
    }
    return done && source_add_material(in->source, twin, in->error);
}

static bool read_sun(const field *sun)
{
    clv_lamp made = {
        .kind = CLV_LAMP_SUN, .color = {1, 0.95, 0.85}, .direction = {0.5, 0.4, -1}, .spread = 0.5};
    if (!json_is_true(sun->json)) {
        field_check_keys(sun, "color direction softness");
        if (!field_is_object(sun) || !member_color(sun, "color", BRIGHTEST, &made.color) ||
            !member_direction(sun, &made.direction) ||
            !member_number(sun, "softness", 0, 90, &made.spread)) {
            return false;
        }
    }
    return add_lamp(sun, made);
}

static bool read_receivers(const field *list, const level_materials *materials)
{
    clv_source *source = list->in->source;
    bool done = !list->json || field_is_list(list, 1, "names of materials");
    for (size_t i = 0; done && i < json_array_size(list->json); i++) {
        field item = field_item(list, i);
        const char *name = json_string_value(item.json);
        const level_material *named = name ? g_hash_table_lookup(materials->by_name, name) : NULL;
        done = named ? ARRAY_PUSH(source->lighting.receivers,
                                  source->materials.items[named->index].name) ||
                           FAIL_MEMORY(list->in->error)
                     : FIELD_FAIL(&item, "expected the name of one of the level's materials");
    }
    return done;
}

static bool read_settings(const field *bake, const level_materials *materials)
{
    clv_baking *settings = &bake->in->source->lighting.basic;
    clv_lamp sky = {.kind = CLV_LAMP_SKY, .direction = {0, 0, -1}};
    field listed = field_member(bake, "materials");
    field_check_keys(bake, "texel ambient occlusion bounces sky materials");
    return field_is_object(bake) &&
           member_number(bake, "texel", 1e-20, LIMIT_COORDINATE, &settings->texel) &&
           member_color(bake, "ambient", 2, &settings->ambient) &&
           member_number(bake, "occlusion", 0, LIMIT_COORDINATE, &settings->occlusion_depth) &&
           member_count(bake, "bounces", 0, LIMIT_BOUNCES, &settings->bounces) &&
           member_color(bake, "sky", BRIGHTEST, &sky.color) &&
           (vec3_is_zero(sky.color) || add_lamp(bake, sky)) && read_receivers(&listed, materials);
}

bool level_read_baking(const field *top, const level_materials *materials)
{
    reader *in = top->in;
    light_plan *plan = &in->source->lighting;
    field bake = field_member(top, "bake"), sun = field_member(top, "sun");
    bool has_sun = sun.json && !json_is_false(sun.json);
    plan->is_wanted = !json_is_false(bake.json) && (plan->is_wanted || bake.json || has_sun);
    plan->basic =
        (clv_baking){.ambient = {USUAL_AMBIENT, USUAL_AMBIENT, USUAL_AMBIENT}, .bounces = 1};
    if (plan->is_wanted && (in->job->depth > 0 || in->has_placed)) {
        source_warn(in->source, WARNING_UNKNOWN_NAME, "no light is baked for %s",
                    in->has_placed ? "a level that places compiled ones"
                                   : "the keys of a file that is included");
    }
    return (!has_sun || read_sun(&sun)) &&
           (!bake.json || json_is_boolean(bake.json) || read_settings(&bake, materials));
}
