// assimp's materials and their textures.
#include "read/assimp/import.h"
#include "scene/name_hints.h"

#include <assimp/GltfMaterial.h>
#include <assimp/material.h>

// The key, type and index are what an AI_MATKEY macro expands to.
static float number_or(const struct aiMaterial *source, const char *key, unsigned type,
                       unsigned index, float fallback)
{
    float value = 0;
    bool found = aiGetMaterialFloatArray(source, key, type, index, &value, NULL) == AI_SUCCESS;
    return found && isfinite(value) ? value : fallback;
}

static int integer_or(const struct aiMaterial *source, const char *key, unsigned type,
                      unsigned index, int fallback)
{
    int value = 0;
    bool found = aiGetMaterialIntegerArray(source, key, type, index, &value, NULL) == AI_SUCCESS;
    return found ? value : fallback;
}

// Empty if there is none. Free it with g_free.
static char *text_of(const struct aiMaterial *source, const char *key, unsigned type,
                     unsigned index)
{
    struct aiString value;
    bool found = aiGetMaterialString(source, key, type, index, &value) == AI_SUCCESS;
    return g_strdup(found ? value.data : "");
}

static const char *last_part(const char *path)
{
    for (const char *slash; (slash = strpbrk(path, "/\\"));) {
        path = slash + 1;
    }
    return path;
}

// An embedded image is named "*N", or by the file that it once was.
static const struct aiTexture *embedded_image(const struct aiScene *source, const char *name)
{
    if (name[0] == '*') {
        guint64 number = g_ascii_strtoull(name + 1, NULL, 10);
        return number < source->mNumTextures ? source->mTextures[number] : NULL;
    }
    const struct aiTexture *namesake = NULL;
    for (unsigned i = 0; i < source->mNumTextures; i++) {
        const char *held_name = source->mTextures[i]->mFilename.data;
        if (strcmp(held_name, name) == 0) {
            return source->mTextures[i];
        }
        if (!namesake && strcmp(last_part(held_name), last_part(name)) == 0) {
            namesake = source->mTextures[i];
        }
    }
    return namesake;
}

static image_source image_named(const import *work, const char *name)
{
    image_source found = {.name = *name ? name : NULL, .named_in = work->in->path};
    const struct aiTexture *held = *name ? embedded_image(work->source, name) : NULL;
    if (held) {
        bool is_raw = held->mHeight > 0;
        found.bytes = held->pcData;
        found.size = is_raw ? (size_t)4 * held->mWidth * held->mHeight : held->mWidth;
        found.raw_width = is_raw ? (int)held->mWidth : 0;
    }
    return found;
}

// glTF names an image by URI, with "%20" for a space, and assimp leaves it so.
static char *texture_name(const import *work, const struct aiMaterial *source, unsigned type)
{
    g_autofree char *name = text_of(source, AI_MATKEY_TEXTURE(type, 0));
    if (g_str_has_prefix(name, "$texture_dummy")) { // assimp makes it up for a model with no skin
        return g_strdup("");
    }
    char *decoded = import_is(work, "gltf") ? g_uri_unescape_string(name, NULL) : NULL;
    return decoded ? decoded : g_steal_pointer(&name);
}

static wrap_mode wrap_of(int mode)
{
    if (mode == aiTextureMapMode_Clamp || mode == aiTextureMapMode_Decal) {
        return WRAP_CLAMP;
    }
    return mode == aiTextureMapMode_Mirror ? WRAP_MIRROR : WRAP_REPEAT;
}

// KHR_texture_transform scales, turns about the top left corner, then moves. assimp negates the
// angle, and restates the move for a turn about the image's centre with v running up.
static transform gltf_uv_mapping(const struct aiMaterial *source, unsigned type)
{
    enum {
        MOVE_U,
        MOVE_V,
        SCALE_U,
        SCALE_V,
        ANGLE,
    };
    float given[5];
    unsigned count = COUNT_OF(given);
    if (aiGetMaterialFloatArray(source, AI_MATKEY_UVTRANSFORM(type, 0), given, &count) !=
            AI_SUCCESS ||
        count != COUNT_OF(given)) {
        return transform_identity();
    }
    double cosine = cos((double)-given[ANGLE]), sine = sin((double)-given[ANGLE]);
    double wide = given[SCALE_U], high = given[SCALE_V];
    return (transform){
        .x = {wide * cosine, -wide * sine, 0},
        .y = {high * sine, high * cosine, 0},
        .origin = {given[MOVE_U] - wide * (1 + sine - cosine) / 2,
                   1 - given[MOVE_V] + high * (sine + cosine - 3) / 2, 0},
    };
}

static unsigned uv_set_of(const struct aiMaterial *source, unsigned type)
{
    unsigned uv_set = (unsigned)integer_or(source, AI_MATKEY_UVWSRC(type, 0), 0);
    return uv_set < AI_MAX_NUMBER_OF_TEXTURECOORDS ? uv_set : 0;
}

static bool take_texture(import *work, const struct aiMaterial *source, material *look,
                         imported_material *made, alpha_use *alpha)
{
    unsigned type = aiGetMaterialTextureCount(source, aiTextureType_DIFFUSE) > 0
                        ? aiTextureType_DIFFUSE
                        : aiTextureType_BASE_COLOR;
    g_autofree char *color_name = texture_name(work, source, type);
    g_autofree char *mask_name = texture_name(work, source, aiTextureType_OPACITY);
    texture loaded;
    if (!texture_load(work->in, image_named(work, color_name), image_named(work, mask_name),
                      &loaded)) {
        return false;
    }
    type = *color_name ? type : aiTextureType_OPACITY;
    look->texture = loaded.image;
    look->wrap[0] = wrap_of(integer_or(source, AI_MATKEY_MAPPINGMODE_U(type, 0), 0));
    look->wrap[1] = wrap_of(integer_or(source, AI_MATKEY_MAPPINGMODE_V(type, 0), 0));
    made->uv_set = uv_set_of(source, type);
    made->uv_mapping =
        import_is(work, "gltf") ? gltf_uv_mapping(source, type) : transform_identity();
    *alpha = MAX(*alpha, loaded.alpha);
    return true;
}

static void set_color(material *look, struct aiColor4D color)
{
    look->color[0] = (float)clamp(color.r, 0, 1);
    look->color[1] = (float)clamp(color.g, 0, 1);
    look->color[2] = (float)clamp(color.b, 0, 1);
}

// glTF says how to use alpha, and which sides show. Returns whether alpha is used at all.
static bool follow_gltf(const struct aiMaterial *source, const char *alpha_mode, alpha_use alpha,
                        material *look)
{
    struct aiColor4D color = {1, 1, 1, 1};
    aiGetMaterialColor(source, AI_MATKEY_COLOR_DIFFUSE, &color);
    set_color(look, color_of_light(color));
    look->two_sided = integer_or(source, AI_MATKEY_TWOSIDED, 0) != 0;
    look->unlit = integer_or(source, AI_MATKEY_SHADING_MODEL, 0) == aiShadingMode_Unlit;

    bool blends = strcmp(alpha_mode, "BLEND") == 0, masks = strcmp(alpha_mode, "MASK") == 0;
    look->opacity = blends || masks ? (float)clamp(color.a, 0, 1) : 1;
    look->cutoff = masks ? number_or(source, AI_MATKEY_GLTF_ALPHACUTOFF, 0.5F) : 0;
    if (blends && (look->opacity < 1 || alpha != ALPHA_NONE)) {
        look->blend = BLEND_ALPHA;
    }
    double transmission = clamp(number_or(source, AI_MATKEY_TRANSMISSION_FACTOR, 0), 0, 1);
    if (transmission > 0) {
        // The cutoff is compared with the product of all alphas, so it shrinks with the opacity.
        float kept = (float)(1 - transmission * (1 - (double)GLASS_OPACITY));
        look->opacity *= kept;
        look->cutoff *= kept;
        look->blend = BLEND_ALPHA;
    }
    return blends || masks;
}

static bool take_hint(char *name, const char *hint)
{
    bool is_there = g_str_has_suffix(name, hint);
    name[strlen(name) - (is_there ? strlen(hint) : 0)] = '\0';
    return is_there;
}

static bool follow_hints(import *work, const struct aiMaterial *source, char *name, material *look,
                         imported_material *made)
{
    look->overbright = take_hint(name, HINT_OVERBRIGHT);
    look->unlit |= take_hint(name, HINT_UNLIT);
    if (!take_hint(name, HINT_LIGHTMAP)) {
        return true;
    }
    g_autofree char *file = texture_name(work, source, aiTextureType_LIGHTMAP);
    texture loaded = {.image = NO_INDEX};
    bool done = texture_load(work->in, image_named(work, file), (image_source){0}, &loaded);
    look->lightmap = loaded.image;
    made->lightmap_uv_set = uv_set_of(source, aiTextureType_LIGHTMAP);
    return done;
}

// Elsewhere vertex colours replace the diffuse colour, a black one beside a texture means the
// texture alone, and exporters write an opacity of 0 for "not set".
static void follow_custom(const struct aiMaterial *source, vertex_coloring coloring,
                          alpha_use alpha, material *look)
{
    struct aiColor4D color;
    bool is_textured = look->texture != NO_INDEX;
    bool has_color = strcmp(look->name, AI_DEFAULT_MATERIAL_NAME) != 0 &&
                     aiGetMaterialColor(source, AI_MATKEY_COLOR_DIFFUSE, &color) == AI_SUCCESS &&
                     (!is_textured || color.r + color.g + color.b > 0);
    if (has_color && coloring == COLORING_NONE) {
        set_color(look, color);
    } else if (is_textured || coloring != COLORING_NONE) {
        set_color(look, (struct aiColor4D){1, 1, 1, 1});
    }
    float opacity = number_or(source, AI_MATKEY_OPACITY, 1);
    look->opacity = opacity > 0 && opacity < 1 ? opacity : 1;
    material_choose_blend(look, alpha);
    if (integer_or(source, AI_MATKEY_BLEND_FUNC, aiBlendMode_Default) == aiBlendMode_Additive) {
        look->blend = BLEND_ADDITIVE;
    }
}

const imported_material *import_material(import *work, unsigned number, vertex_coloring coloring)
{
    imported_material *made = &work->materials[number][coloring];
    if (made->index != 0) {
        return made;
    }
    clv_scene *scene = work->in->scene;
    const struct aiMaterial *source = work->source->mMaterials[number];
    g_autofree char *name = text_of(source, AI_MATKEY_NAME);
    g_autofree char *alpha_mode = text_of(source, AI_MATKEY_GLTF_ALPHAMODE);
    material look = scene->materials.items[DEFAULT_MATERIAL];
    look.name = name;
    alpha_use alpha = coloring == COLORING_FADED ? ALPHA_GRADED : ALPHA_NONE;
    if (!take_texture(work, source, &look, made, &alpha)) {
        return NULL;
    }
    if (*alpha_mode) {
        made->ignores_alpha = !follow_gltf(source, alpha_mode, alpha, &look);
        if (!follow_hints(work, source, name, &look, made)) {
            return NULL;
        }
    } else {
        follow_custom(source, coloring, alpha, &look);
    }
    made->index = (uint32_t)scene->materials.count;
    return scene_add_material(scene, look, work->in->error) ? made : NULL;
}
