#include "formats/gltf/omissions.h"

// The extensions that are followed, and then those that do not change the picture.
static const char *const harmless[] = {
    "EXT_mesh_gpu_instancing",
    "EXT_meshopt_compression",
    "EXT_texture_webp",
    "KHR_draco_mesh_compression",
    "KHR_materials_emissive_strength",
    "KHR_materials_ior",
    "KHR_materials_pbrSpecularGlossiness",
    "KHR_materials_specular",
    "KHR_materials_transmission",
    "KHR_materials_unlit",
    "KHR_mesh_quantization",
    "KHR_meshopt_compression",
    "KHR_node_visibility",
    "KHR_texture_transform",

    "KHR_animation_pointer",
    "KHR_materials_variants",
    "KHR_node_hoverability",
    "KHR_node_selectability",
    "KHR_xmp",
    "KHR_xmp_json_ld",
    NULL,
};

// A file that requires one of these still has its true shapes. They say how light acts,
// which Cleave decides for itself.
static const char *const of_appearance[] = {
    "KHR_lights_punctual",
    "KHR_materials_anisotropy",
    "KHR_materials_clearcoat",
    "KHR_materials_diffuse_transmission",
    "KHR_materials_dispersion",
    "KHR_materials_iridescence",
    "KHR_materials_sheen",
    "KHR_materials_volume",
    "KHR_technique_webgl",
    "KHR_techniques_webgl",
    NULL,
};

static void add_name(GString *list, const char *name)
{
    g_string_append_printf(list, "%s%s", list->len > 0 ? ", " : "", name);
}

// Lists those that are neither harmless nor excused.
static bool list_extensions(const gltf_file *file, const char *key, const char *const *excused,
                            GString *list)
{
    field names;
    bool done = gltf_array(&file->top, key, &names);
    for (size_t i = 0; done && i < json_array_size(names.json); i++) {
        field item = field_item(&names, i);
        const char *name = json_string_value(item.json);
        done = name || FIELD_FAIL(&item, "expected the name of an extension");
        if (name && !g_strv_contains(harmless, name) && !g_strv_contains(excused, name)) {
            add_name(list, name);
        }
    }
    return done;
}

static bool has_map(const json_t *material, const char *const path[3])
{
    for (size_t k = 0; k < 3; k++) {
        material = json_object_get(material, path[k]);
    }
    return material != NULL;
}

static void list_maps(const gltf_file *file, GString *list)
{
    static const char *const paths[][3] = {
        {"extensions", "KHR_materials_specular", "specularTexture"},
        {"extensions", "KHR_materials_specular", "specularColorTexture"},
    };
    for (size_t k = 0; k < COUNT_OF(paths); k++) {
        bool is_used = false;
        for (size_t i = 0; !is_used && i < gltf_count(file, GLTF_MATERIALS); i++) {
            is_used = has_map(json_array_get(file->lists[GLTF_MATERIALS].json, i), paths[k]);
        }
        if (is_used) {
            add_name(list, paths[k][2]);
        }
    }
}

bool gltf_check_omissions(const gltf_file *file)
{
    g_autoptr(GString) list = g_string_new(NULL);
    if (!list_extensions(file, "extensionsRequired", of_appearance, list)) {
        return false;
    }
    if (list->len > 0) {
        return FAIL(file->in->error, CLV_ERROR_FORMAT, "the file requires %s that Cleave lacks: %s",
                    strchr(list->str, ',') ? "extensions" : "an extension", list->str);
    }
    if (json_array_size(json_object_get(file->top.json, "animations")) > 0) {
        add_name(list, "animations");
    }
    list_maps(file, list);
    if (!list_extensions(file, "extensionsUsed", harmless, list)) {
        return false;
    }
    if (list->len > 0) {
        source_warn(file->in->source, WARNING_UNKNOWN_NAME,
                    "left out what Cleave does not draw: %s", list->str);
    }
    return true;
}
