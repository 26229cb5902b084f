// The "materials" of a level file.
#include "read/level/level.h"
#include "read/textures.h"

static bool read_color(const field *entry, material *look)
{
    clv_vec3 color = {1, 1, 1};
    bool done = member_color(entry, "color", 1, &color);
    vec3_to_floats(color, look->color);
    return done;
}

static bool read_blend(const field *entry, alpha_use alpha, material *look)
{
    static const char *const names[] = {[BLEND_OPAQUE] = "opaque",
                                        [BLEND_ALPHA] = "alpha",
                                        [BLEND_PREMULTIPLIED] = "premultiplied",
                                        [BLEND_ADDITIVE] = "additive",
                                        [BLEND_MULTIPLY] = "multiply"};
    const char *name = NULL;
    double cutoff = -1;
    if (!member_text(entry, "blend", &name) || !member_number(entry, "cutoff", 0, 1, &cutoff)) {
        return false;
    }
    // An alpha that is tested is a mask.
    bool is_tested = cutoff > 0 || look->test != ALPHA_GREATER || look->cutoff_seconds > 0;
    cutoff = cutoff < 0 && look->cutoff_seconds > 0 ? 0 : cutoff;
    if (!name) {
        material_choose_blend(look, is_tested ? ALPHA_CUT_OUT : alpha);
        look->cutoff = cutoff >= 0 ? (float)cutoff : look->cutoff;
        return true;
    }
    look->cutoff = (float)greater(cutoff, 0);
    for (size_t mode = 0; mode < COUNT_OF(names); mode++) {
        if (strcmp(name, names[mode]) == 0) {
            bool hides_all = mode < BLEND_ADDITIVE && look->opacity == 1 && alpha == ALPHA_NONE;
            look->blend = hides_all ? BLEND_OPAQUE : (blend_mode)mode;
            return true;
        }
    }
    field blend = field_member(entry, "blend");
    return FIELD_FAIL(&blend, "\"%s\" is not alpha, premultiplied, additive, multiply or opaque",
                      name);
}

static bool read_material(const field *entry, level_material *made)
{
    reader *in = entry->in;
    field_check_keys(entry,
                     "color opacity texture scale blend cutoff two_sided unlit mask test dissolve "
                     "frames frame_seconds scroll nearest lightmap lightmap_gain glow sphere_map "
                     "passable reflection reflectivity");
    *made = (level_material){.index = (uint32_t)in->scene->materials.count, .scale = 1};
    material look = material_plain();
    image_source picture = {.named_in = in->path}, mask = picture;
    double opacity = 1;
    texture loaded;
    if (!field_is_object(entry) || !read_color(entry, &look) ||
        !member_number(entry, "opacity", 0, 1, &opacity) ||
        !member_number(entry, "scale", -1e6, 1e6, &made->scale) ||
        !member_flag(entry, "two_sided", &look.two_sided) ||
        !member_flag(entry, "passable", &look.passable) ||
        !member_flag(entry, "unlit", &look.unlit) ||
        !member_text(entry, "texture", &picture.name) || !member_text(entry, "mask", &mask.name)) {
        return false;
    }
    // The first frame says how all of them blend.
    const char *first_frame =
        json_string_value(json_array_get(json_object_get(entry->json, "frames"), 0));
    picture.name = first_frame ? first_frame : picture.name;
    if (!texture_load(in, picture, mask, &loaded)) {
        return false;
    }
    look.name = entry->key;
    look.thin = look.passable;
    look.opacity = (float)opacity;
    look.texture = loaded.image;
    return level_read_effects(entry, &look, made) && read_blend(entry, loaded.alpha, &look) &&
           scene_add_material(in->scene, look, in->error);
}

bool level_read_materials(const field *list, level_materials *materials)
{
    clv_scene *scene = list->in->scene;
    material plain = scene->materials.items[DEFAULT_MATERIAL];
    plain.two_sided = false;
    materials->plain = (level_material){.index = (uint32_t)scene->materials.count, .scale = 1};
    bool done =
        scene_add_material(scene, plain, list->in->error) && (!list->json || field_is_object(list));
    for (void *at = json_object_iter(list->json); done && at;
         at = json_object_iter_next(list->json, at)) {
        field entry = field_member(list, json_object_iter_key(at));
        level_material *made = g_new(level_material, 1);
        g_hash_table_insert(materials->by_name, (char *)entry.key, made);
        done = read_material(&entry, made);
    }
    return done;
}
