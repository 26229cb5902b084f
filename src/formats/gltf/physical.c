#include "formats/gltf/physical.h"

#include "base/input_limits.h"
#include "source/stages.h"

// Far past white, and small enough for a shader to add and to square.
#define MOST_LIGHT 1e6

typedef struct map_reader {
    gltf_file *file;
    gltf_mapping **held;
    clv_stage maps[CLV_MOST_STAGES];
    size_t count;
} map_reader;

// The step from the coordinates that vertices hold to a map's own. False if those are flattened.
static bool step_between(const gltf_mapping *held, const gltf_mapping *wanted, clv_uv_step *step)
{
    transform from = held->transform;
    from.z = (clv_vec3){0, 0, 1};
    if (!(fabs(transform_determinant(&from)) > 1e-12)) {
        return false;
    }
    transform by = transform_compose(wanted->transform, transform_inverse(&from));
    const double values[] = {by.x.x, by.x.y, by.y.x, by.y.y, by.origin.x, by.origin.y};
    step->kind = CLV_UV_TRANSFORM;
    for (size_t i = 0; i < COUNT_OF(values); i++) {
        step->values[i] = (float)clamp(values[i], -LIMIT_COORDINATE, LIMIT_COORDINATE);
    }
    return true;
}

// A vertex has two pairs of coordinates, each for the first map that asks for its set.
static bool place_map(gltf_mapping *held[2], const gltf_mapping *wanted, clv_stage *map)
{
    for (size_t i = 0; i < 2; i++) {
        map->coordinates = i == 0 ? CLV_COORDINATES_UV : CLV_COORDINATES_LIGHTMAP_UV;
        if (!held[i]->is_used) {
            *held[i] = *wanted;
            return true;
        }
        if (held[i]->set == wanted->set && step_between(held[i], wanted, map->steps)) {
            return true;
        }
    }
    return false;
}

// Adds the map if the object has that texture and it can be drawn.
static bool add_map(map_reader *work, const field *object, const char *key, clv_stage map)
{
    reader *in = work->file->in;
    if (!json_object_get(object->json, key)) {
        return true;
    }
    if (in->source->image_pixels > LIMIT_SCENE_PIXELS / 4) {
        source_warn(in->source, WARNING_TOO_MANY,
                    "left out some materials' maps, to keep room for the base colours' images");
        return true;
    }
    gltf_texture read;
    if (!gltf_load_texture(work->file, object, key, &read)) {
        return false;
    }
    if (read.loaded.image == NO_INDEX || texture_is_placeholder(in, read.loaded)) {
        return true;
    }
    map.texture = read.loaded.image;
    memcpy(map.wrap, read.wrap, sizeof map.wrap);
    if (place_map(work->held, &read.mapping, &map)) {
        work->maps[work->count++] = map;
    } else {
        source_warn(in->source, WARNING_UNKNOWN_NAME,
                    "left out each %s that needs a third set of coordinates", key);
    }
    return true;
}

static clv_stage map_of(clv_stage_role role)
{
    clv_stage map = clv_plain_stage();
    map.role = role;
    return map;
}

// Values out of range are clamped, as viewers do.
static bool read_factor(const field *object, const char *key, double low, double high, float *value)
{
    double read = *value;
    bool done = member_number(object, key, -INFINITY, INFINITY, &read);
    *value = (float)clamp(read, low, high);
    return done;
}

static bool add_scaled_map(map_reader *work, const field *listed, const char *key,
                           const char *factor, clv_stage_role role)
{
    clv_stage map = map_of(role);
    double most = role == CLV_STAGE_NORMAL ? MOST_LIGHT : 1;
    field use;
    return gltf_object(listed, key, &use) && read_factor(&use, factor, -most, most, &map.opacity) &&
           add_map(work, listed, key, map);
}

bool gltf_read_emissive_factor(const field *listed, double factor[3])
{
    field boost;
    double strength = 1;
    factor[0] = factor[1] = factor[2] = 0;
    bool done = gltf_numbers(listed, "emissiveFactor", 3, factor) &&
                GLTF_EXTENSION(listed, "KHR_materials_emissive_strength", &boost) &&
                member_number(&boost, "emissiveStrength", 0, INFINITY, &strength);
    for (size_t k = 0; k < 3; k++) {
        factor[k] = clamp(factor[k] * strength, 0, MOST_LIGHT);
    }
    return done;
}

static bool add_emission(map_reader *work, const field *listed)
{
    double factor[3];
    if (!gltf_read_emissive_factor(listed, factor)) {
        return false;
    }
    if (factor[0] + factor[1] + factor[2] == 0) {
        return true;
    }
    clv_stage map = map_of(CLV_STAGE_EMISSION);
    vec3_to_floats((clv_vec3){factor[0], factor[1], factor[2]}, map.color);
    if (json_object_get(listed->json, "emissiveTexture")) {
        return add_map(work, listed, "emissiveTexture", map);
    }
    work->maps[work->count++] = map;
    return true;
}

static bool read_glossy(map_reader *work, const field *glossy, clv_material *material)
{
    double specular[] = {1, 1, 1};
    float glossiness = 1;
    bool done = gltf_numbers(glossy, "specularFactor", 3, specular) &&
                read_factor(glossy, "glossinessFactor", 0, 1, &glossiness);
    material->roughness = 1 - glossiness;
    for (size_t k = 0; k < 3; k++) {
        material->specular[k] = (float)clamp(specular[k], 0, 1);
    }
    return done && add_map(work, glossy, "specularGlossinessTexture",
                           map_of(CLV_STAGE_SPECULAR_GLOSSINESS));
}

static bool read_metallic(map_reader *work, const field *listed, clv_material *material)
{
    field model, refraction, tinted;
    float index = 1.5F, strength = 1;
    double tint[] = {1, 1, 1};
    material->metallic = material->roughness = 1;
    bool done = gltf_object(listed, "pbrMetallicRoughness", &model) &&
                read_factor(&model, "metallicFactor", 0, 1, &material->metallic) &&
                read_factor(&model, "roughnessFactor", 0, 1, &material->roughness) &&
                GLTF_EXTENSION(listed, "KHR_materials_ior", &refraction) &&
                read_factor(&refraction, "ior", 0, MOST_LIGHT, &index) &&
                GLTF_EXTENSION(listed, "KHR_materials_specular", &tinted) &&
                read_factor(&tinted, "specularFactor", 0, 1, &strength) &&
                gltf_numbers(&tinted, "specularColorFactor", 3, tint);
    for (size_t k = 0; k < 3; k++) {
        material->specular[k] =
            strength * (float)clamp(pow((index - 1.0) / (index + 1.0), 2) * tint[k], 0, 1);
    }
    return done &&
           add_map(work, &model, "metallicRoughnessTexture", map_of(CLV_STAGE_METALLIC_ROUGHNESS));
}

bool gltf_read_physical(gltf_file *file, const field *listed, clv_material *material,
                        gltf_mapping *held[2])
{
    map_reader work = {file, held, .count = 0};
    field glossy, glass;
    material->physical = true;
    return GLTF_EXTENSION(listed, "KHR_materials_pbrSpecularGlossiness", &glossy) &&
           (glossy.json ? read_glossy(&work, &glossy, material)
                        : read_metallic(&work, listed, material)) &&
           add_scaled_map(&work, listed, "normalTexture", "scale", CLV_STAGE_NORMAL) &&
           add_scaled_map(&work, listed, "occlusionTexture", "strength", CLV_STAGE_OCCLUSION) &&
           add_emission(&work, listed) &&
           GLTF_EXTENSION(listed, "KHR_materials_transmission", &glass) &&
           add_map(&work, &glass, "transmissionTexture", map_of(CLV_STAGE_TRANSMISSION)) &&
           source_add_stages(file->in->source, material, work.maps, work.count, file->in->error);
}
