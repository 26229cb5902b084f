// From an MTL file's definition to a material, with a warning for what that cannot show.
#include "formats/gltf/srgb.h"
#include "formats/obj/definition.h"
#include "source/stages.h"

// Blender's scale, on which a Ks of 0.5 is the 4% that glass and plastic reflect head on.
#define REFLECTANCE_PER_KS 0.08
#define USUAL_KS 0.5
#define USUAL_SHININESS 32
#define MOST_LIGHT 1e6

// The illumination models that `illum` chooses.
enum {
    CONSTANT_COLOR = 0,
    DIFFUSE_ONLY = 1,
    FIRST_MIRROR = 3,
    FRESNEL_MIRROR = 5,
    MIRROR_WITHOUT_RAYS = 8,
    GLASS = 4,
    REFRACTION = 6,
    FRESNEL_REFRACTION = 7,
    GLASS_WITHOUT_RAYS = 9,
    SHADOW_MATTE = 10,
};

static bool refracts(const mtl_definition *entry)
{
    return entry->illumination == REFRACTION || entry->illumination == FRESNEL_REFRACTION;
}

static bool any_above(const double color[3], double level)
{
    return color[0] > level || color[1] > level || color[2] > level;
}

static bool any_below(const double color[3], double level)
{
    return color[0] < level || color[1] < level || color[2] < level;
}

static bool are_laid_alike(const mtl_map *one, const mtl_map *other)
{
    const uv_mapping *a = &one->mapping, *b = &other->mapping;
    return a->scale[0] == b->scale[0] && a->scale[1] == b->scale[1] &&
           a->offset[0] == b->offset[0] && a->offset[1] == b->offset[1] &&
           one->clamps == other->clamps;
}

// No material is named, so that a file gets one warning for each kind of loss.
static void warn_of_what_is_left_out(reader *in, const mtl_definition *entry)
{
    double model = entry->illumination;
    const mtl_map *color = &entry->color_map, *dissolve = &entry->dissolve_map;
    const struct {
        bool applies;
        const char *what;
    } losses[] = {
        {refracts(entry), "materials' refraction (\"illum\" 6 and 7)"},
        {(refracts(entry) || model == GLASS || model == GLASS_WITHOUT_RAYS) &&
             any_below(entry->filter, 1),
         "the filter of light through glass (\"Tf\")"},
        {model == SHADOW_MATTE, "\"illum 10\", which hides a surface and shows only its shadows"},
        // Exporters give the texture as the ambient map too.
        {entry->ambient_map.name && g_strcmp0(entry->ambient_map.name, color->name) != 0,
         "materials' \"map_Ka\""},
        {color->name && dissolve->name && !are_laid_alike(color, dissolve),
         "the \"-s\", \"-o\" and \"-clamp\" of \"map_d\", which is laid as \"map_Kd\" is"},
        {entry->emission_map.name && !are_laid_alike(color, &entry->emission_map),
         "the \"-s\", \"-o\" and \"-clamp\" of \"map_Ke\", which is laid as \"map_Kd\" is"},
    };
    for (size_t i = 0; i < COUNT_OF(losses); i++) {
        if (losses[i].applies) {
            source_warn(in->source, WARNING_UNKNOWN_NAME, "left out %s", losses[i].what);
        }
    }
    for (guint i = 0; i < entry->left_out->len; i++) {
        source_warn(in->source, WARNING_UNKNOWN_NAME, "left out materials' \"%s\"",
                    (const char *)entry->left_out->pdata[i]);
    }
}

static bool are_equal(double one, double other)
{
    return one == other || (isnan(one) && isnan(other));
}

static bool look_alike(const mtl_definition *one, const mtl_definition *other)
{
    return are_equal(one->color[0], other->color[0]) && are_equal(one->color[1], other->color[1]) &&
           are_equal(one->color[2], other->color[2]) && are_equal(one->dissolve, other->dissolve) &&
           are_equal(one->transparency, other->transparency) &&
           are_equal(one->illumination, other->illumination) &&
           g_strcmp0(one->color_map.name, other->color_map.name) == 0 &&
           g_strcmp0(one->dissolve_map.name, other->dissolve_map.name) == 0 &&
           are_laid_alike(&one->color_map, &other->color_map);
}

static void warn_of_assumptions(reader *in, const char *name, const mtl_definition *entry)
{
    for (const mtl_definition *old = entry->replaced; old; old = old->replaced) {
        if (!look_alike(entry, old)) {
            source_warn(in->source, WARNING_ASSUMED,
                        "material \"%s\" is defined in different ways, and the last is used", name);
            break;
        }
    }
    const double opacities[3] = {entry->dissolve, entry->transparency, 0};
    if (any_below(entry->color, 0) || any_above(entry->color, 1) || any_below(opacities, 0) ||
        any_above(opacities, 1)) {
        source_warn(
            in->source, WARNING_ASSUMED,
            "some materials have a \"Kd\", \"d\" or \"Tr\" outside 0 to 1, which is clamped");
    }
}

static double opacity_of(reader *in, const char *name, const mtl_definition *entry)
{
    if (!isnan(entry->dissolve)) {
        return entry->dissolve;
    }
    if (entry->transparency >= 1) {
        source_warn(in->source, WARNING_UNKNOWN_NAME,
                    "material \"%s\" has \"Tr 1\", which some exporters write for opaque, and is "
                    "drawn so; \"d 0\" makes it invisible",
                    name);
        return 1;
    }
    if (!isnan(entry->transparency)) {
        return 1 - entry->transparency;
    }
    return refracts(entry) ? GLASS_OPACITY : 1;
}

static double given_or(double value, double usual)
{
    return isnan(value) ? usual : value;
}

// Maps the highlights and the emission onto metallic-roughness shading. A material with neither
// keeps the plain shading.
static bool make_physical(reader *in, const mtl_definition *entry, clv_material *material)
{
    double model = entry->illumination;
    bool is_pbr = !isnan(entry->roughness[0]) || !isnan(entry->metallic[0]);
    bool shines = is_pbr || (any_above(entry->specular, 0) && model != DIFFUSE_ONLY);
    const mtl_map *map = &entry->emission_map;
    bool emits = any_above(entry->emission, 0) || (map->name && isnan(entry->emission[0]));
    if (material->unlit || material->opacity == 0 || !(shines || emits)) {
        return true;
    }
    bool is_mirror =
        !is_pbr && material->opacity == 1 &&
        (model == FIRST_MIRROR || model == FRESNEL_MIRROR || model == MIRROR_WITHOUT_RAYS);
    // Phong's exponent n suits microfacets whose slopes have a mean square of 2 / (n + 2).
    double exponent = greater(given_or(entry->shininess[0], USUAL_SHININESS), 0);
    material->physical = material->is_clear = true;
    material->roughness =
        (float)clamp(given_or(entry->roughness[0], pow(2 / (exponent + 2), 0.25)), 0, 1);
    material->metallic = (float)clamp(given_or(entry->metallic[0], 0), 0, 1);
    material->transmission = 1 - material->opacity;
    material->glass_opacity = material->opacity;
    clv_stage emission = clv_plain_stage();
    emission.role = CLV_STAGE_EMISSION;
    for (size_t k = 0; k < 3; k++) {
        double specular = shines ? clamp(given_or(entry->specular[k], USUAL_KS), 0, 1) : 0;
        material->specular[k] = (float)(is_mirror ? specular : REFLECTANCE_PER_KS * specular);
        double given = clamp(given_or(entry->emission[k], 1), 0, MOST_LIGHT);
        emission.color[k] = (float)(given < 1 ? light_of_srgb(given) : given);
    }
    texture loaded = {.image = NO_INDEX};
    if (emits && !texture_load(in, (image_source){.name = map->name, .named_in = entry->path},
                               (image_source){0}, &loaded)) {
        return false;
    }
    emission.texture = loaded.image;
    memcpy(emission.wrap, material->wrap, sizeof emission.wrap);
    // A glowing chequerboard would hide the colour's texture.
    emits &= !map->name || !texture_is_placeholder(in, loaded);
    return source_add_stages(in->source, material, &emission, emits, in->error);
}

bool mtl_make_material(reader *in, const mtl_library *library, const char *name, mtl_material *made)
{
    const mtl_definition blank = mtl_blank_definition();
    const mtl_definition *entry = g_hash_table_lookup(library->definitions, name);
    if (!entry && *name && !library->is_incomplete) {
        source_warn(in->source, WARNING_UNKNOWN_NAME, "material \"%s\" is not defined", name);
    }
    if (entry) {
        warn_of_what_is_left_out(in, entry);
        warn_of_assumptions(in, name, entry);
    }
    entry = entry ? entry : &blank;

    texture loaded;
    if (!texture_load(in, (image_source){.name = entry->color_map.name, .named_in = entry->path},
                      (image_source){.name = entry->dissolve_map.name, .named_in = entry->path},
                      &loaded)) {
        return false;
    }
    bool is_textured = entry->color_map.name != NULL, has_color = !isnan(entry->color[0]);
    const mtl_map *map = is_textured ? &entry->color_map : &entry->dissolve_map;
    *made = (mtl_material){in->source->materials.items[DEFAULT_MATERIAL], loaded.alpha,
                           map->mapping, .is_grey = !is_textured && !has_color};
    clv_material *material = &made->material;
    material->name = name;
    material->unlit = entry->illumination == CONSTANT_COLOR;
    material->texture = loaded.image;
    material->wrap[0] = material->wrap[1] = map->clamps ? CLV_WRAP_CLAMP : CLV_WRAP_REPEAT;
    material->opacity = (float)clamp(opacity_of(in, name, entry), 0, 1);

    // Maya writes a black Kd beside a texture, to mean the texture alone.
    bool tints = has_color && entry->color[0] + entry->color[1] + entry->color[2] > 0;
    for (size_t i = 0; i < 3 && !made->is_grey; i++) {
        material->color[i] = is_textured && !tints ? 1 : (float)clamp(entry->color[i], 0, 1);
    }
    return make_physical(in, entry, material);
}
