// What a material of a level file may add to its colour and texture.
#include "base/input_limits.h"
#include "read/level/level.h"
#include "read/textures.h"

static bool load_image(const field *at, uint32_t *index)
{
    image_source picture = {.name = json_string_value(at->json), .named_in = at->in->path};
    texture loaded = {.image = NO_INDEX};
    bool done = !at->json || ((picture.name || FIELD_FAIL(at, "expected the name of an image")) &&
                              texture_load(at->in, picture, (image_source){0}, &loaded));
    *index = loaded.image;
    return done;
}

static bool member_image(const field *object, const char *key, uint32_t *index)
{
    field at = field_member(object, key);
    return load_image(&at, index);
}

static bool member_float(const field *object, const char *key, double low, double high,
                         float *value)
{
    double read = *value;
    bool done = member_number(object, key, low, high, &read);
    *value = (float)read;
    return done;
}

static bool read_test(const field *entry, material *look)
{
    static const char *const names[] = {
        [ALPHA_GREATER] = "greater", [ALPHA_LESS] = "less", [ALPHA_EQUAL] = "equal"};
    const char *name = names[ALPHA_GREATER];
    if (!member_text(entry, "test", &name)) {
        return false;
    }
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        if (strcmp(name, names[i]) == 0) {
            look->test = (alpha_test)i;
            return true;
        }
    }
    field at = field_member(entry, "test");
    return FIELD_FAIL(&at, "\"%s\" is not greater, less or equal", name);
}

static bool read_dissolve(const field *form, material *look)
{
    if (!form->json) {
        return true;
    }
    field_check_keys(form, "cutoff seconds into");
    look->last_cutoff = 1;
    return field_is_object(form) && member_is_given(form, "seconds") &&
           member_float(form, "seconds", LEAST_SECONDS, MOST_SECONDS, &look->cutoff_seconds) &&
           member_float(form, "cutoff", 0, 1, &look->last_cutoff) &&
           member_image(form, "into", &look->dissolved);
}

static bool read_frames(const field *entry, material *look)
{
    field list = field_member(entry, "frames");
    if (!list.json) {
        return true;
    }
    size_t count = json_array_size(list.json);
    g_autofree uint32_t *images = g_new(uint32_t, count);
    look->frame_seconds = 0.1F;
    bool done =
        field_is_list(&list, 1, "images") &&
        member_float(entry, "frame_seconds", LEAST_SECONDS, MOST_SECONDS, &look->frame_seconds);
    for (size_t i = 0; done && i < count; i++) {
        field item = field_item(&list, i);
        done = load_image(&item, &images[i]);
    }
    return done && scene_add_frames(entry->in->scene, look, images, count, entry->in->error);
}

static bool read_lightmap(const field *entry, material *look, level_material *made)
{
    field form = field_member(entry, "lightmap");
    if (!json_is_object(form.json)) {
        return load_image(&form, &look->lightmap) &&
               member_float(entry, "lightmap_gain", 0, 100, &look->lightmap_gain);
    }
    field_check_keys(&form, "texels ambient");
    made->lit_texels = 32;
    made->ambient = (clv_vec3){0.3, 0.3, 0.3};
    return member_count(&form, "texels", 1, LIMIT_LIT_SIDE, &made->lit_texels) &&
           member_color(&form, "ambient", LIT_PATCH_GAIN, &made->ambient);
}

bool level_read_effects(const field *entry, material *look, level_material *made)
{
    field dissolve = field_member(entry, "dissolve"), scroll = field_member(entry, "scroll");
    double speeds[2] = {0, 0};
    look->reflectivity = 0.5F;
    bool done = read_test(entry, look) && read_dissolve(&dissolve, look) &&
                read_frames(entry, look) && read_lightmap(entry, look, made) &&
                member_image(entry, "glow", &look->glow) &&
                member_image(entry, "reflection", &look->reflection) &&
                member_float(entry, "reflectivity", 0, 1, &look->reflectivity) &&
                member_flag(entry, "sphere_map", &look->sphere_mapped) &&
                member_flag(entry, "nearest", &look->nearest) &&
                (!scroll.json || field_numbers(&scroll, 2, speeds));
    // The file's v runs upward.
    look->scroll[0] = (float)speeds[0];
    look->scroll[1] = (float)-speeds[1];
    return done;
}

bool level_lay_lightmap(const level_object *object, vertex *corners, size_t count,
                        uint32_t *material_index)
{
    clv_scene *scene = object->in->scene;
    bool is_lit = object->look->lit_texels > 0 && !level_object_moves(object->whole);
    if (!is_lit && scene->materials.items[*material_index].lightmap == NO_INDEX) {
        return true;
    }
    clv_vec3 normal = vec3_normalize(level_face_normal(corners, count));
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
    uint32_t texels = object->look->lit_texels;
    lit_patch patch = {*material_index,
                       transform_point(&back, span.min),
                       vec3_scale(back.x, size.x),
                       vec3_scale(back.y, size.y),
                       normal,
                       object->look->ambient};
    bool done = !is_lit || (level_allow_expansion(&object->form, (double)texels * texels) &&
                            scene_add_lit_patch(scene, &patch, (int)texels, object->in->error));
    *material_index = patch.material;
    return done;
}
