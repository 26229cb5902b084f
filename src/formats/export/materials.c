#include "formats/export/materials.h"

// How a scene's image is used.
enum {
    AS_COLOR,
    WITH_ALPHA,
    AS_LIGHTMAP,
    IMAGE_USES,
};

static uint32_t *unknown_indices(size_t count)
{
    return memset(g_new(uint32_t, count + 1), UINT8_MAX, count * sizeof(uint32_t));
}

void material_map_create(material_map *map, model *made, const clv_scene *scene, double time)
{
    *map = (material_map){.made = made,
                          .materials = unknown_indices(scene->source->materials.count),
                          .images = unknown_indices(IMAGE_USES * scene->source->images.count)};
    frozen_materials_create(&map->frozen, scene, time);
}

void material_map_free(material_map *map)
{
    frozen_materials_free(&map->frozen);
    g_free(map->materials);
    g_free(map->images);
}

static bool tests_alpha(const clv_material *material)
{
    return material->cutoff > 0 || material->test != CLV_ALPHA_GREATER;
}

static bool needs_baking(const model *made, const clv_material *material)
{
    bool has_own_test =
        made->is_gltf && material->test == CLV_ALPHA_GREATER && material->blend == CLV_BLEND_OPAQUE;
    return material->glow != NO_INDEX || material->dissolved != NO_INDEX ||
           material->blend > CLV_BLEND_ALPHA || (tests_alpha(material) && !has_own_test);
}

static void set_color(clv_material *material, rgba color)
{
    vec3_to_floats(color.rgb, material->color);
    material->opacity = (float)color.alpha;
}

// As large as the largest of the images that go into it.
static image baked_size(const frozen_materials *materials, const clv_material *material)
{
    const uint32_t sources[] = {material->texture, material->glow, material->dissolved};
    image size = {0};
    for (size_t i = 0; i < COUNT_OF(sources); i++) {
        if (sources[i] != NO_INDEX) {
            size.width = MAX(size.width, materials->images[sources[i]].width);
            size.height = MAX(size.height, materials->images[sources[i]].height);
        }
    }
    return size;
}

static bool bake(model *made, const frozen_materials *materials, const clv_material *material,
                 clv_material *plain, clv_error *error)
{
    image baked = baked_size(materials, material);
    g_autofree uint8_t *pixels = g_try_malloc_n((size_t)baked.width * (size_t)baked.height, 4);
    if (!pixels) {
        return FAIL_MEMORY(error);
    }
    bool has_alpha = false;
    uint8_t *next = baked.pixels = pixels;
    for (int y = 0; y < baked.height; y++) {
        for (int x = 0; x < baked.width; x++, next += 4) {
            rgba color = material_color_at(materials, material, (x + 0.5) / baked.width,
                                           (y + 0.5) / baked.height);
            rgba_to_bytes(as_alpha_blended(material->blend, color), next);
            has_alpha |= next[3] < UINT8_MAX;
        }
    }
    plain->cutoff = has_alpha && plain->blend == CLV_BLEND_OPAQUE ? 0.5F : 0;
    return model_add_image(made, &baked, has_alpha, &plain->texture, error);
}

// f3d takes no opacity from a glTF material's colour, so that goes into its texture's alpha.
// Without a `picture`, it gets one of a single texel.
static bool fade_texture(model *made, const image *picture, clv_material *plain, clv_error *error)
{
    image faded = picture ? *picture : (image){"", 1, 1, (uint8_t[]){255, 255, 255, 255}};
    size_t size = 4 * (size_t)faded.width * (size_t)faded.height;
    g_autofree uint8_t *pixels = g_memdup2(faded.pixels, size);
    for (size_t i = 3; i < size; i += 4) {
        pixels[i] = color_byte(pixels[i] / 255.0 * plain->opacity);
    }
    faded.pixels = pixels;
    plain->opacity = 1;
    return model_add_image(made, &faded, true, &plain->texture, error);
}

static bool is_faded(const model *made, const clv_material *plain)
{
    return made->is_gltf && plain->blend == CLV_BLEND_ALPHA && plain->opacity < 1;
}

static bool keep_texture(material_map *map, const clv_material *material, clv_material *plain,
                         clv_error *error)
{
    bool has_alpha = material_is_translucent(material) || tests_alpha(material);
    set_color(plain, (rgba){vec3_from_floats(material->color), has_alpha ? material->opacity : 1});
    plain->cutoff = material->cutoff;
    if (material->texture == NO_INDEX) {
        return true;
    }
    const image *picture = &map->frozen.images[material->texture];
    if (is_faded(map->made, plain)) {
        return fade_texture(map->made, picture, plain, error);
    }
    uint32_t *known =
        &map->images[IMAGE_USES * material->texture + (has_alpha ? WITH_ALPHA : AS_COLOR)];
    bool done = *known != NO_INDEX || model_add_image(map->made, picture, has_alpha, known, error);
    plain->texture = *known;
    return done;
}

// glTF's occlusion only darkens, so light that passes 1 is lost.
static bool keep_lightmap(material_map *map, const clv_material *material, clv_material *plain,
                          clv_error *error)
{
    uint32_t *known = &map->images[IMAGE_USES * material->lightmap + AS_LIGHTMAP];
    if (*known == NO_INDEX) {
        image lit = map->frozen.images[material->lightmap];
        size_t size = 4 * (size_t)lit.width * (size_t)lit.height;
        g_autofree uint8_t *pixels = g_memdup2(lit.pixels, size);
        for (size_t i = 0; i < size; i++) {
            pixels[i] = color_byte(pixels[i] / 255.0 * material->lightmap_gain);
        }
        lit.pixels = pixels;
        if (!model_add_image(map->made, &lit, false, known, error)) {
            return false;
        }
    }
    plain->lightmap = *known;
    return true;
}

static bool add_material(material_map *map, uint32_t material_index, clv_error *error)
{
    model *made = map->made;
    frozen_materials *materials = &map->frozen;
    const clv_material *material = &materials->materials[material_index];
    bool has_lightmap =
        material->lightmap != NO_INDEX && !material->sky && !made->is_unlit && made->is_gltf;
    clv_material plain = clv_plain_material();
    plain.name = material->name;
    plain.blend = material_is_translucent(material) ? CLV_BLEND_ALPHA : CLV_BLEND_OPAQUE;
    plain.two_sided = material_shows_back(material);
    plain.unlit = !has_lightmap &&
                  (made->is_unlit || material->unlit || material->sky || material->sector_light);
    plain.overbright =
        material->overbright && material->lightmap == NO_INDEX && !material->sky && !made->is_unlit;
    plain.nearest = material->nearest;
    memcpy(plain.wrap, material->wrap, sizeof plain.wrap);
    bool done = true;
    if (!material->sky && !needs_baking(made, material)) {
        done = keep_texture(map, material, &plain, error);
    } else if (!material->sky && !material_is_uniform(material)) {
        done = bake(made, materials, material, &plain, error);
    } else {
        set_color(&plain,
                  as_alpha_blended(material->blend, material_mean(materials, material_index)));
        plain.blend = plain.opacity < 1 ? CLV_BLEND_ALPHA : plain.blend;
    }
    return done && (!is_faded(made, &plain) || fade_texture(made, NULL, &plain, error)) &&
           (!has_lightmap || keep_lightmap(map, material, &plain, error)) &&
           (ARRAY_PUSH(made->materials, plain) || FAIL_MEMORY(error));
}

model_part *material_map_part(material_map *map, uint32_t material_index, clv_error *error)
{
    uint32_t *known = &map->materials[material_index];
    if (*known == NO_INDEX) {
        if (!add_material(map, material_index, error)) {
            return NULL;
        }
        *known = (uint32_t)map->made->materials.count - 1;
    }
    model_part *part = model_part_for(map->made, *known);
    return part || FAIL_MEMORY(error) ? part : NULL;
}
