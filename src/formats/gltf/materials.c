#include "formats/gltf/materials.h"

#include "base/input_limits.h"
#include "formats/gltf/glow.h"
#include "formats/gltf/name_hints.h"
#include "formats/gltf/physical.h"
#include "formats/gltf/srgb.h"

gltf_materials gltf_materials_start(gltf_file *file)
{
    return (gltf_materials){file, g_new0(gltf_material, gltf_count(file, GLTF_MATERIALS) + 1),
                            g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free)};
}

void gltf_materials_free(gltf_materials *materials)
{
    g_free(materials->made);
    g_hash_table_unref(materials->glows);
}

static void take_sampling(const gltf_texture *from, clv_material *material, gltf_material *made)
{
    memcpy(material->wrap, from->wrap, sizeof material->wrap);
    material->nearest = from->nearest;
    made->uv = from->mapping;
}

// KHR_materials_pbrSpecularGlossiness has a diffuse colour in place of the base colour.
static bool read_color(gltf_file *file, const field *listed, clv_material *material,
                       gltf_material *made, alpha_use *alpha)
{
    field metallic, glossy;
    if (!gltf_object(listed, "pbrMetallicRoughness", &metallic) ||
        !GLTF_EXTENSION(listed, "KHR_materials_pbrSpecularGlossiness", &glossy)) {
        return false;
    }
    const field *model = glossy.json ? &glossy : &metallic;
    double factor[] = {1, 1, 1, 1};
    gltf_texture base;
    if (!gltf_numbers(model, glossy.json ? "diffuseFactor" : "baseColorFactor", 4, factor) ||
        !gltf_load_texture(file, model, glossy.json ? "diffuseTexture" : "baseColorTexture",
                           &base)) {
        return false;
    }
    for (size_t k = 0; k < 3; k++) {
        material->color[k] = (float)srgb_of_light(factor[k]);
    }
    material->opacity = (float)clamp(factor[3], 0, 1);
    material->texture = base.loaded.image;
    take_sampling(&base, material, made);
    *alpha = base.loaded.alpha;
    return true;
}

static bool read_blending(const field *listed, alpha_use alpha, clv_material *material,
                          gltf_material *made)
{
    static const char *const modes[] = {
        [GLTF_OPAQUE] = "OPAQUE", [GLTF_MASK] = "MASK", [GLTF_BLEND] = "BLEND", NULL};
    int mode = GLTF_OPAQUE;
    double cutoff = 0.5, transmission = 0;
    field glass;
    if (!member_choice(listed, "alphaMode", modes, "OPAQUE, MASK or BLEND", &mode) ||
        !member_number(listed, "alphaCutoff", -INFINITY, INFINITY, &cutoff) ||
        !GLTF_EXTENSION(listed, "KHR_materials_transmission", &glass) ||
        !member_number(&glass, "transmissionFactor", -INFINITY, INFINITY, &transmission)) {
        return false;
    }
    made->alpha_mode = (gltf_alpha_mode)mode;
    material->opacity = mode == GLTF_OPAQUE ? 1 : material->opacity;
    material->cutoff = mode == GLTF_MASK ? (float)clamp(cutoff, 0, 2) : 0; // above 1, it hides all
    if (mode == GLTF_BLEND && (material->opacity < 1 || alpha != ALPHA_NONE)) {
        material->blend = CLV_BLEND_ALPHA;
    }
    if (transmission > 0) {
        // The cutoff is compared with the product of all alphas, so it shrinks with the opacity.
        float kept = (float)(1 - lesser(transmission, 1) * (1 - (double)GLASS_OPACITY));
        material->transmission = (float)lesser(transmission, 1);
        material->glass_opacity = kept;
        material->opacity *= kept;
        material->cutoff *= kept;
        material->blend = CLV_BLEND_ALPHA;
    }
    return true;
}

static bool is_same_mapping(const gltf_mapping *a, const gltf_mapping *b)
{
    return a->set == b->set && vec3_equal(a->transform.x, b->transform.x) &&
           vec3_equal(a->transform.y, b->transform.y) &&
           vec3_equal(a->transform.origin, b->transform.origin);
}

// Where shading is plain, as in exports, emission is a glow, which is read where the colour's
// texture is.
static bool read_emission(gltf_materials *materials, const field *listed, clv_material *material,
                          gltf_material *made)
{
    double factor[3];
    if (!gltf_read_emissive_factor(listed, factor)) {
        return false;
    }
    if (factor[0] + factor[1] + factor[2] == 0) {
        return true;
    }
    reader *in = materials->file->in;
    if (in->source->image_pixels > LIMIT_SCENE_PIXELS / 4) {
        return true;
    }
    gltf_texture emitted;
    if (!gltf_load_texture(materials->file, listed, "emissiveTexture", &emitted)) {
        return false;
    }
    if (texture_is_placeholder(in, emitted.loaded)) {
        return true; // a glowing chequerboard would hide the colour's texture
    }
    if (emitted.mapping.is_used && !made->uv.is_used) {
        take_sampling(&emitted, material, made);
    }
    if (emitted.mapping.is_used && !is_same_mapping(&emitted.mapping, &made->uv)) {
        return true;
    }
    return gltf_set_glow(in, materials->glows, emitted.loaded.image, factor, material);
}

static bool take_hint(char *name, const char *hint)
{
    bool is_there = g_str_has_suffix(name, hint);
    name[strlen(name) - (is_there ? strlen(hint) : 0)] = '\0';
    return is_there;
}

static bool follow_hints(gltf_file *file, const field *listed, char *name, clv_material *material,
                         gltf_material *made)
{
    material->overbright = take_hint(name, HINT_OVERBRIGHT);
    material->unlit |= take_hint(name, HINT_UNLIT);
    if (!take_hint(name, HINT_LIGHTMAP)) {
        return true;
    }
    gltf_texture lightmap;
    bool done = gltf_load_texture(file, listed, "occlusionTexture", &lightmap);
    material->lightmap = lightmap.loaded.image;
    made->lightmap_uv = lightmap.mapping;
    return done;
}

// Cleave's own exports are of plain shading, and are to look as their levels do.
static bool is_own_export(const gltf_file *file)
{
    const json_t *asset = json_object_get(file->top.json, "asset");
    return g_strcmp0(json_string_value(json_object_get(asset, "generator")), "Cleave") == 0;
}

static bool has_plain_shading(const gltf_file *file, const field *listed,
                              const clv_material *material)
{
    return !listed->json || material->unlit || material->overbright ||
           material->lightmap != NO_INDEX || is_own_export(file);
}

// With no JSON, this gives plain white.
static bool add_material(gltf_materials *materials, const field *listed, gltf_material *made)
{
    gltf_file *file = materials->file;
    const char *given_name = json_string_value(json_object_get(listed->json, "name"));
    g_autofree char *name = g_strdup(given_name ? given_name : "");
    clv_material material = clv_plain_material();
    material.name = name;
    alpha_use alpha = ALPHA_NONE;
    field unlit;
    if (!read_color(file, listed, &material, made, &alpha) ||
        !read_blending(listed, alpha, &material, made) ||
        !member_flag(listed, "doubleSided", &material.two_sided) ||
        !GLTF_EXTENSION(listed, "KHR_materials_unlit", &unlit)) {
        return false;
    }
    material.unlit = unlit.json != NULL;
    made->index = (uint32_t)file->in->source->materials.count;
    return (material.unlit || read_emission(materials, listed, &material, made)) &&
           follow_hints(file, listed, name, &material, made) &&
           (has_plain_shading(file, listed, &material) ||
            gltf_read_physical(file, listed, &material,
                               (gltf_mapping *[]){&made->uv, &made->lightmap_uv})) &&
           source_add_material(file->in->source, material, file->in->error);
}

const gltf_material *gltf_material_of(gltf_materials *materials, const field *primitive)
{
    field listed;
    if (!gltf_follow_member(materials->file, primitive, "material", GLTF_MATERIALS, &listed)) {
        return NULL;
    }
    gltf_material *made =
        &materials->made[listed.json ? listed.index : gltf_count(materials->file, GLTF_MATERIALS)];
    return made->index != 0 || add_material(materials, &listed, made) ? made : NULL;
}
