// The "fog" of a level file.
#include "base/input_limits.h"
#include "formats/level_file/level.h"

#define LEAST_DISTANCE 1e-9

static bool read_bounds(const field *box, clv_box *bounds)
{
    *bounds = fog_everywhere();
    if (!box->json) {
        return true;
    }
    field_check_keys(box, "min max");
    return field_is_object(box) && member_is_given(box, "min") && member_is_given(box, "max") &&
           member_point(box, "min", &bounds->min) && member_point(box, "max", &bounds->max) &&
           ((bounds->min.x < bounds->max.x && bounds->min.y < bounds->max.y &&
             bounds->min.z < bounds->max.z) ||
            FIELD_FAIL(box, "\"min\" must be less than \"max\" on every axis"));
}

static bool read_volume(const field *form)
{
    static const char *const falloffs[] = {
        [FOG_EXPONENTIAL] = "exponential", [FOG_SQUARED] = "squared", NULL};
    field_check_keys(form, "color distance falloff box sky");
    field box = field_member(form, "box");
    clv_vec3 color = {0.7, 0.75, 0.8};
    double distance = 1, sky = box.json ? 0 : 1;
    int falloff = FOG_EXPONENTIAL;
    fog_volume fog = {.liquid = CLV_CONTENTS_EMPTY};
    if (!field_is_object(form) || !member_is_given(form, "distance") ||
        !member_number(form, "distance", LEAST_DISTANCE, LIMIT_COORDINATE, &distance) ||
        !member_color(form, "color", 1, &color) || !member_number(form, "sky", 0, 1, &sky) ||
        !member_choice(form, "falloff", falloffs, "exponential or squared", &falloff) ||
        !read_bounds(&box, &fog.bounds)) {
        return false;
    }
    // Half of a surface is hidden at the distance.
    fog.density = (float)((falloff == FOG_SQUARED ? sqrt(log(2)) : log(2)) / distance);
    fog.falloff = (fog_falloff)falloff;
    fog.sky = (float)sky;
    vec3_to_floats(color, fog.color);
    return ARRAY_PUSH(form->in->source->fogs, fog) || FAIL_MEMORY(form->in->error);
}

bool level_read_fog(const field *top)
{
    field fog = field_member(top, "fog");
    bool done = !fog.json || json_is_array(fog.json) || read_volume(&fog);
    for (size_t i = 0; done && i < json_array_size(fog.json); i++) {
        field item = field_item(&fog, i);
        done = read_volume(&item);
    }
    return done;
}
