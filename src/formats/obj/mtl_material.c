// From an MTL file's definition to a material, with a warning for what that cannot show.
#include "formats/obj/definition.h"

// The illumination models that `illum` chooses. Those from 3 to 9 mirror their surroundings by Ks.
enum {
    CONSTANT_COLOR = 0,
    FIRST_MIRROR = 3,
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
        {any_above(entry->emission, 0), "the light that materials give off (\"Ke\")"},
        {model >= FIRST_MIRROR && model < SHADOW_MATTE && any_above(entry->specular, 0),
         "materials' mirror reflections (\"illum\" 3 to 9, with \"Ks\")"},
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
    return true;
}
