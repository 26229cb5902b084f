// What a material of a level file may add to its colour and texture.
#include "base/input_limits.h"
#include "formats/common/textures.h"
#include "formats/level_file/stages.h"
#include "source/lighting.h"

static bool load_image(const field *at, uint32_t *index)
{
    image_source picture = {.name = json_string_value(at->json), .named_in = at->in->path};
    texture loaded = {.image = NO_INDEX};
    bool done = !at->json || ((picture.name || FIELD_FAIL(at, "expected the name of an image")) &&
                              texture_load(at->in, picture, (image_source){0}, &loaded));
    *index = loaded.image;
    return done;
}

bool member_image(const field *object, const char *key, uint32_t *index)
{
    field at = field_member(object, key);
    return load_image(&at, index);
}

bool member_float(const field *object, const char *key, double low, double high, float *value)
{
    double read = *value;
    bool done = member_number(object, key, low, high, &read);
    *value = (float)read;
    return done;
}

bool level_read_test(const field *entry, clv_alpha_test *test)
{
    static const char *const names[] = {[CLV_ALPHA_GREATER] = "greater",
                                        [CLV_ALPHA_LESS] = "less",
                                        [CLV_ALPHA_EQUAL] = "equal",
                                        NULL};
    int index = CLV_ALPHA_GREATER;
    bool done = member_choice(entry, "test", names, "greater, less or equal", &index);
    *test = (clv_alpha_test)index;
    return done;
}

static bool read_dissolve(const field *form, clv_material *material)
{
    if (!form->json) {
        return true;
    }
    field_check_keys(form, "cutoff seconds into");
    material->last_cutoff = 1;
    return field_is_object(form) && member_is_given(form, "seconds") &&
           member_float(form, "seconds", LEAST_SECONDS, MOST_SECONDS, &material->cutoff_seconds) &&
           member_float(form, "cutoff", 0, 1, &material->last_cutoff) &&
           member_image(form, "into", &material->dissolved);
}

bool level_read_frames(const field *entry, clv_material *material)
{
    field list = field_member(entry, "frames");
    member_goes_with(entry, "frame_seconds", "frames");
    if (!list.json) {
        return true;
    }
    member_leave_out(entry, "mask", "it does not apply to \"frames\"");
    if (!json_equal(json_object_get(entry->json, "texture"), json_array_get(list.json, 0))) {
        member_leave_out(entry, "texture", "\"frames\" take its place");
    }
    size_t count = json_array_size(list.json);
    g_autofree uint32_t *images = g_new(uint32_t, count);
    material->frame_seconds = 0.1F;
    bool done =
        field_is_list(&list, 1, "images") &&
        member_float(entry, "frame_seconds", LEAST_SECONDS, MOST_SECONDS, &material->frame_seconds);
    for (size_t i = 0; done && i < count; i++) {
        field item = field_item(&list, i);
        done = load_image(&item, &images[i]);
    }
    return done && source_add_frames(entry->in->source, material, images, count, entry->in->error);
}

static bool read_lightmap(const field *entry, clv_material *material, level_material *made)
{
    field form = field_member(entry, "lightmap");
    member_goes_with(entry, "lightmap_gain", "lightmap");
    if (!json_is_object(form.json)) {
        return load_image(&form, &material->lightmap) &&
               member_float(entry, "lightmap_gain", 0, 100, &material->lightmap_gain);
    }
    field_check_keys(&form, "texels ambient");
    member_leave_out(entry, "lightmap_gain", "it multiplies only an image");
    made->lit_texels = 32;
    made->ambient = (clv_vec3){0.3, 0.3, 0.3};
    return member_count(&form, "texels", 1, LIMIT_LIT_SIDE, &made->lit_texels) &&
           member_color(&form, "ambient", LIT_PATCH_GAIN, &made->ambient);
}

bool level_read_effects(const field *entry, clv_material *material, level_material *made)
{
    field dissolve = field_member(entry, "dissolve"), scroll = field_member(entry, "scroll");
    double speeds[2] = {0, 0};
    material->reflectivity = 0.5F;
    member_goes_with(entry, "reflectivity", "reflection");
    bool done = level_read_test(entry, &material->test) && read_dissolve(&dissolve, material) &&
                level_read_frames(entry, material) && read_lightmap(entry, material, made) &&
                level_read_emission(entry, made->index) &&
                member_image(entry, "glow", &material->glow) &&
                member_image(entry, "reflection", &material->reflection) &&
                member_float(entry, "reflectivity", 0, 1, &material->reflectivity) &&
                member_flag(entry, "sphere_map", &material->sphere_mapped) &&
                member_flag(entry, "nearest", &material->nearest) &&
                (!scroll.json || field_numbers(&scroll, 2, speeds));
    // The file's v runs upward.
    material->scroll[0] = (float)speeds[0];
    material->scroll[1] = (float)-speeds[1];
    return done;
}

// The warning names the material and not the object, of which there may be thousands.
void level_warn_of_unshown(reader *in, const level_material *material, unsigned shown,
                           const char *what)
{
    const clv_material *made = &in->source->materials.items[material->index];
    const struct {
        bool is_given;
        unsigned feature;
        const char *key;
    } features[] = {
        {material->scale != 1 && made->texture != NO_INDEX, SHOWS_SCALE, "scale"},
        {made->lightmap != NO_INDEX, SHOWS_LIGHTMAP_IMAGE, "lightmap"},
        {material->lit_texels > 0, SHOWS_LIGHTS, "lightmap"},
    };
    for (size_t i = 0; i < COUNT_OF(features); i++) {
        if (features[i].is_given && !(shown & features[i].feature)) {
            source_warn(in->source, WARNING_UNKNOWN_NAME,
                        "materials.%s.%s: left out on an object with \"%s\"", made->name,
                        features[i].key, what);
        }
    }
}

bool level_lay_lightmap(const level_object *object, vertex *corners, size_t count,
                        uint32_t *material_index)
{
    clv_source *source = object->in->source;
    bool is_lit = object->material->lit_texels > 0 && !level_object_moves(object->whole);
    if (!is_lit && source->materials.items[*material_index].lightmap == NO_INDEX) {
        return true;
    }
    clv_vec3 normal = vec3_normalize(face_normal(corners, count));
    clv_vec3 across =
        vec3_normalize(vec3_cross(vec3_axis(vec3_main_axis(normal) == 2 ? 1 : 2), normal));
    transform back = {across, vec3_cross(across, normal), normal, corners[0].position};
    if (vec3_is_zero(normal)) {
        return true;
    }
    transform onto = transform_inverse(&back);
    clv_box span = box_empty();
    for (size_t i = 0; i < count; i++) {
        span = box_with_point(span, transform_point(&onto, corners[i].position));
    }
    clv_vec3 size = vec3_sub(span.max, span.min);
    for (size_t i = 0; i < count; i++) {
        clv_vec3 at = vec3_sub(transform_point(&onto, corners[i].position), span.min);
        corners[i].lightmap_uv[0] = (float)(at.x / size.x);
        corners[i].lightmap_uv[1] = (float)(at.y / size.y);
    }
    uint32_t texels = object->material->lit_texels;
    lit_patch patch = {*material_index,
                       transform_point(&back, span.min),
                       vec3_scale(back.x, size.x),
                       vec3_scale(back.y, size.y),
                       normal,
                       object->material->ambient};
    bool done = !is_lit || (level_allow_expansion(&object->form, (double)texels * texels) &&
                            source_add_lit_patch(source, &patch, (int)texels, object->in->error));
    *material_index = patch.material;
    return done;
}
