// The "materials" of a level file.
#include "formats/common/textures.h"
#include "formats/level_file/stages.h"

// The most repeats of a texture per unit. A float's coordinates would mean nothing beyond it.
#define MOST_SCALE 1e6

static bool read_color(const field *entry, clv_material *material)
{
    clv_vec3 color = {1, 1, 1};
    bool done = member_color(entry, "color", 1, &color);
    vec3_to_floats(color, material->color);
    return done;
}

static bool read_blend(const field *entry, alpha_use alpha, clv_material *material)
{
    static const char *const names[] = {[CLV_BLEND_OPAQUE] = "opaque",
                                        [CLV_BLEND_ALPHA] = "alpha",
                                        [CLV_BLEND_PREMULTIPLIED] = "premultiplied",
                                        [CLV_BLEND_ADDITIVE] = "additive",
                                        [CLV_BLEND_MULTIPLY] = "multiply",
                                        NULL};
    int mode = -1;
    double cutoff = -1;
    if (!member_number(entry, "cutoff", 0, 1, &cutoff) ||
        !member_choice(entry, "blend", names, "alpha, premultiplied, additive, multiply or opaque",
                       &mode)) {
        return false;
    }
    // An alpha that is tested is a mask.
    bool is_tested =
        cutoff > 0 || material->test != CLV_ALPHA_GREATER || material->cutoff_seconds > 0;
    cutoff = cutoff < 0 && material->cutoff_seconds > 0 ? 0 : cutoff;
    if (mode < 0) {
        material_choose_blend(material, is_tested ? ALPHA_CUT_OUT : alpha);
        material->cutoff = cutoff >= 0 ? (float)cutoff : material->cutoff;
        return true;
    }
    material->cutoff = (float)greater(cutoff, 0);
    bool hides_all = mode < CLV_BLEND_ADDITIVE && material->opacity == 1 && alpha == ALPHA_NONE;
    material->blend = hides_all ? CLV_BLEND_OPAQUE : (clv_blend)mode;
    return true;
}

static bool read_material(const field *entry, level_material *made)
{
    reader *in = entry->in;
    field_check_keys(entry,
                     "color opacity texture scale blend cutoff two_sided unlit mask test dissolve "
                     "frames frame_seconds scroll nearest lightmap lightmap_gain glow sphere_map "
                     "passable reflection reflectivity emits stages");
    *made = (level_material){.index = (uint32_t)in->source->materials.count, .scale = 1};
    clv_material material = clv_plain_material();
    image_source picture = {.named_in = in->path}, mask = picture;
    double opacity = 1;
    texture loaded;
    if (!field_is_object(entry) || !read_color(entry, &material) ||
        !member_number(entry, "opacity", 0, 1, &opacity) ||
        !member_number(entry, "scale", -MOST_SCALE, MOST_SCALE, &made->scale) ||
        !member_flag(entry, "two_sided", &material.two_sided) ||
        !member_flag(entry, "passable", &made->collision.passable) ||
        !member_flag(entry, "unlit", &material.unlit) ||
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
    material.name = entry->key;
    made->collision.thin = made->collision.passable;
    material.opacity = (float)opacity;
    material.texture = loaded.image;
    return level_read_effects(entry, &material, made) &&
           read_blend(entry, loaded.alpha, &material) && level_read_stages(entry, &material) &&
           source_add_material(in->source, material, in->error);
}

bool level_read_materials(const field *list, level_materials *materials)
{
    clv_source *source = list->in->source;
    clv_material plain = source->materials.items[DEFAULT_MATERIAL];
    plain.two_sided = false;
    materials->plain = (level_material){.index = (uint32_t)source->materials.count, .scale = 1};
    bool done = source_add_material(source, plain, list->in->error) &&
                (!list->json || field_is_object(list));
    for (void *at = json_object_iter(list->json); done && at;
         at = json_object_iter_next(list->json, at)) {
        field entry = field_member(list, json_object_iter_key(at));
        level_material *made = g_new(level_material, 1);
        g_hash_table_insert(materials->by_name, (char *)entry.key, made);
        done = read_material(&entry, made);
    }
    return done;
}
