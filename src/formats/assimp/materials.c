// assimp's materials and their textures.
#include "formats/assimp/import.h"

#include <assimp/material.h>

// The key, type and index are what an AI_MATKEY macro expands to.
static float number_or(const struct aiMaterial *imported, const char *key, unsigned type,
                       unsigned index, float fallback)
{
    float value = 0;
    bool found =
        libassimp.aiGetMaterialFloatArray(imported, key, type, index, &value, NULL) == AI_SUCCESS;
    return found && isfinite(value) ? value : fallback;
}

static int integer_or(const struct aiMaterial *imported, const char *key, unsigned type,
                      unsigned index, int fallback)
{
    int value = 0;
    bool found =
        libassimp.aiGetMaterialIntegerArray(imported, key, type, index, &value, NULL) == AI_SUCCESS;
    return found ? value : fallback;
}

// Empty if there is none. Free it with g_free.
static char *text_of(const struct aiMaterial *imported, const char *key, unsigned type,
                     unsigned index)
{
    struct aiString value;
    bool found = libassimp.aiGetMaterialString(imported, key, type, index, &value) == AI_SUCCESS;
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
static const struct aiTexture *embedded_image(const struct aiScene *imported, const char *name)
{
    if (name[0] == '*') {
        guint64 number = g_ascii_strtoull(name + 1, NULL, 10);
        return number < imported->mNumTextures ? imported->mTextures[number] : NULL;
    }
    const struct aiTexture *namesake = NULL;
    for (unsigned i = 0; i < imported->mNumTextures; i++) {
        const char *held_name = imported->mTextures[i]->mFilename.data;
        if (strcmp(held_name, name) == 0) {
            return imported->mTextures[i];
        }
        if (!namesake && strcmp(last_part(held_name), last_part(name)) == 0) {
            namesake = imported->mTextures[i];
        }
    }
    return namesake;
}

static image_source image_named(const import *work, const char *name)
{
    image_source found = {.name = *name ? name : NULL, .named_in = work->in->path};
    const struct aiTexture *held = *name ? embedded_image(work->imported, name) : NULL;
    if (held) {
        bool is_raw = held->mHeight > 0;
        found.bytes = held->pcData;
        found.size = is_raw ? (size_t)4 * held->mWidth * held->mHeight : held->mWidth;
        found.raw_width = is_raw ? (int)held->mWidth : 0;
    }
    return found;
}

// glTF 1.0 names an image by URI, with "%20" for a space, and assimp leaves it so.
static char *texture_name(const import *work, const struct aiMaterial *imported, unsigned type)
{
    g_autofree char *name = text_of(imported, AI_MATKEY_TEXTURE(type, 0));
    if (g_str_has_prefix(name, "$texture_dummy")) { // assimp makes it up for a model with no skin
        return g_strdup("");
    }
    char *decoded = import_is(work, "gltf") ? g_uri_unescape_string(name, NULL) : NULL;
    return decoded ? decoded : g_steal_pointer(&name);
}

static clv_wrap wrap_of(int mode)
{
    if (mode == aiTextureMapMode_Clamp || mode == aiTextureMapMode_Decal) {
        return CLV_WRAP_CLAMP;
    }
    return mode == aiTextureMapMode_Mirror ? CLV_WRAP_MIRROR : CLV_WRAP_REPEAT;
}

static unsigned uv_set_of(const struct aiMaterial *imported, unsigned type)
{
    unsigned uv_set = (unsigned)integer_or(imported, AI_MATKEY_UVWSRC(type, 0), 0);
    return uv_set < AI_MAX_NUMBER_OF_TEXTURECOORDS ? uv_set : 0;
}

static bool take_texture(import *work, const struct aiMaterial *imported, clv_material *material,
                         imported_material *made, alpha_use *alpha)
{
    unsigned type = libassimp.aiGetMaterialTextureCount(imported, aiTextureType_DIFFUSE) > 0
                        ? aiTextureType_DIFFUSE
                        : aiTextureType_BASE_COLOR;
    g_autofree char *color_name = texture_name(work, imported, type);
    g_autofree char *mask_name = texture_name(work, imported, aiTextureType_OPACITY);
    texture loaded;
    if (!texture_load(work->in, image_named(work, color_name), image_named(work, mask_name),
                      &loaded)) {
        return false;
    }
    type = *color_name ? type : aiTextureType_OPACITY;
    material->texture = loaded.image;
    material->wrap[0] = wrap_of(integer_or(imported, AI_MATKEY_MAPPINGMODE_U(type, 0), 0));
    material->wrap[1] = wrap_of(integer_or(imported, AI_MATKEY_MAPPINGMODE_V(type, 0), 0));
    made->uv_set = uv_set_of(imported, type);
    *alpha = MAX(*alpha, loaded.alpha);
    return true;
}

static void set_color(clv_material *material, struct aiColor4D color)
{
    material->color[0] = (float)clamp(color.r, 0, 1);
    material->color[1] = (float)clamp(color.g, 0, 1);
    material->color[2] = (float)clamp(color.b, 0, 1);
}

// By convention, vertex colours replace the diffuse colour, a black
// diffuse colour beside a texture means the texture alone, and an opacity of 0 means "not set".
static void follow_convention(const struct aiMaterial *imported, vertex_coloring coloring,
                              alpha_use alpha, clv_material *material)
{
    struct aiColor4D color;
    bool is_textured = material->texture != NO_INDEX;
    bool has_color =
        strcmp(material->name, AI_DEFAULT_MATERIAL_NAME) != 0 &&
        libassimp.aiGetMaterialColor(imported, AI_MATKEY_COLOR_DIFFUSE, &color) == AI_SUCCESS &&
        (!is_textured || color.r + color.g + color.b > 0);
    if (has_color && coloring == COLORING_NONE) {
        set_color(material, color);
    } else if (is_textured || coloring != COLORING_NONE) {
        set_color(material, (struct aiColor4D){1, 1, 1, 1});
    }
    float opacity = number_or(imported, AI_MATKEY_OPACITY, 1);
    material->opacity = opacity > 0 && opacity < 1 ? opacity : 1;
    material_choose_blend(material, alpha);
    if (integer_or(imported, AI_MATKEY_BLEND_FUNC, aiBlendMode_Default) == aiBlendMode_Additive) {
        material->blend = CLV_BLEND_ADDITIVE;
    }
}

const imported_material *import_material(import *work, unsigned number, vertex_coloring coloring)
{
    imported_material *made = &work->materials[number][coloring];
    if (made->index != 0) {
        return made;
    }
    clv_source *source = work->in->source;
    const struct aiMaterial *imported = work->imported->mMaterials[number];
    g_autofree char *name = text_of(imported, AI_MATKEY_NAME);
    clv_material material = source->materials.items[DEFAULT_MATERIAL];
    material.name = name;
    alpha_use alpha = coloring == COLORING_FADED ? ALPHA_GRADED : ALPHA_NONE;
    if (!take_texture(work, imported, &material, made, &alpha)) {
        return NULL;
    }
    follow_convention(imported, coloring, alpha, &material);
    import_note_material(work, imported);
    made->index = (uint32_t)source->materials.count;
    return source_add_material(source, material, work->in->error) ? made : NULL;
}
