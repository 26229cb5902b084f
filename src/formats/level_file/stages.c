#include "formats/level_file/stages.h"

#include "source/stages.h"

// A float's coordinates would mean nothing beyond it.
#define MOST_VALUE 1e6

static bool read_factors(const field *entry, clv_stage *stage)
{
    // The picture has no alpha, so the last three are constants.
    static const char *const factors[] = {"zero",
                                          "one",
                                          "src_color",
                                          "one_minus_src_color",
                                          "src_alpha",
                                          "one_minus_src_alpha",
                                          "dst_color",
                                          "one_minus_dst_color",
                                          "one_minus_dst_alpha",
                                          "dst_alpha",
                                          "src_alpha_saturate",
                                          NULL};
    static const char listed[] = "a blend factor such as one, src_alpha or one_minus_dst_color";
    int source = CLV_FACTOR_ONE, destination = CLV_FACTOR_ZERO;
    bool done = member_choice(entry, "source", factors, listed, &source) &&
                member_choice(entry, "destination", factors, listed, &destination);
    stage->source = (clv_factor)(source > CLV_FACTOR_ONE_MINUS_DST_COLOR ? source % 2 : source);
    stage->destination =
        (clv_factor)(destination > CLV_FACTOR_ONE_MINUS_DST_COLOR ? destination % 2 : destination);
    return done;
}

static bool read_wave(const field *object, const char *key, clv_wave *wave)
{
    static const char *const shapes[] = {
        "sine", "triangle", "square", "sawtooth", "inverse_sawtooth", "noise", NULL};
    field form = field_member(object, key);
    if (!form.json) {
        return true;
    }
    field_check_keys(&form, "shape base amplitude phase frequency");
    int shape = 0;
    *wave = (clv_wave){.amplitude = 1, .frequency = 1};
    bool done =
        field_is_object(&form) &&
        member_choice(&form, "shape", shapes,
                      "sine, triangle, square, sawtooth, inverse_sawtooth or noise", &shape) &&
        member_float(&form, "base", -MOST_VALUE, MOST_VALUE, &wave->base) &&
        member_float(&form, "amplitude", -MOST_VALUE, MOST_VALUE, &wave->amplitude) &&
        member_float(&form, "phase", -MOST_VALUE, MOST_VALUE, &wave->phase) &&
        member_float(&form, "frequency", -MOST_VALUE, MOST_VALUE, &wave->frequency);
    wave->shape = (clv_wave_shape)(CLV_WAVE_SINE + shape);
    return done;
}

static bool read_pair(const field *object, const char *key, double pair[2])
{
    field form = field_member(object, key);
    return field_numbers(&form, 2, pair) &&
           (greater(fabs(pair[0]), fabs(pair[1])) <= MOST_VALUE ||
            FIELD_FAIL(&form, "expected numbers from %g to %g", -MOST_VALUE, MOST_VALUE));
}

// The file's v runs upward.
static bool read_step(const field *item, clv_uv_step *step)
{
    const char *key =
        json_object_size(item->json) == 1 ? json_object_iter_key(json_object_iter(item->json)) : "";
    double pair[2] = {0, 0};
    if (strcmp(key, "scale") == 0) {
        bool done = read_pair(item, key, pair);
        *step = uv_scaling(pair[0], pair[1]);
        step->values[5] = (float)(1 - pair[1]);
        return done;
    }
    if (strcmp(key, "scroll") == 0) {
        bool done = read_pair(item, key, pair);
        *step = (clv_uv_step){CLV_UV_SCROLL, .values = {(float)pair[0], (float)-pair[1]}};
        return done;
    }
    if (strcmp(key, "rotate") == 0) {
        step->kind = CLV_UV_ROTATE;
        return member_float(item, key, -MOST_VALUE, MOST_VALUE, step->values);
    }
    step->kind = CLV_UV_STRETCH;
    return strcmp(key, "stretch") == 0
               ? read_wave(item, key, &step->wave)
               : FIELD_FAIL(item,
                            "expected an object with one key: scale, scroll, rotate or stretch");
}

static bool read_coordinates(const field *entry, clv_stage *stage)
{
    field steps = field_member(entry, "steps");
    bool is_clamped = false, reflects = false;
    bool done = member_flag(entry, "clamp", &is_clamped) &&
                member_flag(entry, "environment", &reflects) &&
                (!steps.json || field_is_list(&steps, 0, "steps")) &&
                (json_array_size(steps.json) <= CLV_UV_STEPS ||
                 FIELD_FAIL(&steps, "a stage has at most %d steps", CLV_UV_STEPS));
    stage->wrap[0] = stage->wrap[1] = is_clamped ? CLV_WRAP_CLAMP : CLV_WRAP_REPEAT;
    stage->coordinates = reflects ? CLV_COORDINATES_REFLECTION : CLV_COORDINATES_UV;
    for (size_t i = 0; done && i < json_array_size(steps.json); i++) {
        field item = field_item(&steps, i);
        done = read_step(&item, &stage->steps[i]);
    }
    return done;
}

static bool read_stage(const field *entry, clv_stage *stage)
{
    field_check_keys(entry,
                     "source destination texture frames frame_seconds color opacity "
                     "color_wave opacity_wave lit cutoff test masked clamp environment steps");
    *stage = clv_plain_stage();
    clv_material images = clv_plain_material();
    clv_vec3 color = {1, 1, 1};
    if (!field_is_object(entry) || !read_factors(entry, stage)) {
        return false;
    }
    // What covers is paint, and what adds or multiplies is light itself, or a filter.
    bool is_lit = stage_replaces(stage) || stage->destination == CLV_FACTOR_ONE_MINUS_SRC_ALPHA;
    bool done = member_image(entry, "texture", &images.texture) &&
                level_read_frames(entry, &images) && member_color(entry, "color", 1, &color) &&
                member_float(entry, "opacity", 0, 1, &stage->opacity) &&
                read_wave(entry, "color_wave", &stage->color_wave) &&
                read_wave(entry, "opacity_wave", &stage->opacity_wave) &&
                member_flag(entry, "lit", &is_lit) &&
                member_float(entry, "cutoff", 0, 1, &stage->cutoff) &&
                level_read_test(entry, &stage->test) &&
                member_flag(entry, "masked", &stage->is_masked) && read_coordinates(entry, stage);
    stage->texture = images.texture;
    stage->first_frame = images.first_frame;
    stage->frame_count = images.frame_count;
    stage->frame_seconds = images.frame_seconds;
    stage->color_tint = is_lit ? CLV_TINT_LIGHT : CLV_TINT_NONE;
    vec3_to_floats(color, stage->color);
    return done;
}

// The first stage stands for the material in exports and in baked light.
static void take_first_stage(const clv_stage *first, clv_material *material)
{
    clv_material own = clv_plain_material();
    own.name = material->name;
    own.two_sided = material->two_sided;
    own.unlit = material->unlit;
    own.nearest = material->nearest;
    own.lightmap = material->lightmap;
    own.lightmap_gain = material->lightmap_gain;
    own.texture = first->texture;
    memcpy(own.color, first->color, sizeof own.color);
    memcpy(own.wrap, first->wrap, sizeof own.wrap);
    own.opacity = first->opacity;
    own.blend = first->source == CLV_FACTOR_DST_COLOR || first->source == CLV_FACTOR_ZERO
                    ? CLV_BLEND_MULTIPLY
                : first->destination == CLV_FACTOR_ONE ? CLV_BLEND_ADDITIVE
                                                       : CLV_BLEND_ALPHA;
    *material = own;
}

bool level_read_stages(const field *entry, clv_material *material)
{
    static const char *const replaced[] = {"color",  "opacity",    "texture",   "mask",   "blend",
                                           "cutoff", "test",       "dissolve",  "frames", "scroll",
                                           "glow",   "sphere_map", "reflection"};
    field list = field_member(entry, "stages");
    if (!list.json) {
        return true;
    }
    size_t count = json_array_size(list.json);
    clv_stage stages[CLV_MOST_STAGES] = {0};
    bool done = field_is_list(&list, 1, "stages") &&
                (count <= CLV_MOST_STAGES ||
                 FIELD_FAIL(&list, "a material has at most %d stages", CLV_MOST_STAGES));
    bool is_lit = false;
    for (size_t i = 0; done && i < count; i++) {
        field item = field_item(&list, i);
        done = read_stage(&item, &stages[i]);
        is_lit |= stages[i].color_tint == CLV_TINT_LIGHT;
    }
    if (!done) {
        return false;
    }
    for (size_t i = 0; i < COUNT_OF(replaced); i++) {
        member_leave_out(entry, replaced[i], "\"stages\" take its place");
    }
    if (!is_lit) {
        member_leave_out(entry, "lightmap", "no stage is \"lit\"");
    }
    take_first_stage(stages, material);
    material_fit_to_stages(material, stages, count);
    return source_add_stages(entry->in->source, material, stages, count, entry->in->error);
}
