// A scene's materials at one moment, worked out without a GPU, for formats with simpler materials.
#ifndef FORMATS_EXPORT_SHADING_H
#define FORMATS_EXPORT_SHADING_H

#include "draw/terrain_colors.h"
#include "level/scene.h"

typedef struct rgba {
    clv_vec3 rgb;
    double alpha;
} rgba;

typedef struct frozen_materials {
    const clv_scene *scene;
    // Each has the moment's texture and cut-off, and its `scroll` is how far it has moved.
    clv_material *materials;
    image *images; // the scene's, with the moment's light on the lit patches
    rgba *means;   // see material_mean; a negative alpha until it is asked for
} frozen_materials;

void frozen_materials_create(frozen_materials *materials, const clv_scene *scene, double time);
void frozen_materials_free(frozen_materials *materials);

static inline rgba rgba_of_bytes(const uint8_t bytes[4])
{
    return (rgba){{bytes[0] / 255.0, bytes[1] / 255.0, bytes[2] / 255.0}, bytes[3] / 255.0};
}

static inline void rgba_to_bytes(rgba color, uint8_t bytes[4])
{
    for (int i = 0; i < 4; i++) {
        bytes[i] = color_byte(i < 3 ? vec3_along(color.rgb, i) : color.alpha);
    }
}

static inline clv_vec3 filtered_by(clv_vec3 color, clv_vec3 filter)
{
    return (clv_vec3){color.x * filter.x, color.y * filter.y, color.z * filter.z};
}

static inline bool material_is_uniform(const clv_material *material)
{
    return material->texture == NO_INDEX && material->glow == NO_INDEX &&
           material->dissolved == NO_INDEX;
}

// The material's c and a at a place in its texture, before vertex colours and light. A hole has
// an alpha of 0.
rgba material_color_at(const frozen_materials *materials, const clv_material *material, double u,
                       double v);

// Adds up colours so that holes count for none of the mean colour. A zeroed one is ready.
typedef struct color_sum {
    clv_vec3 rgb;
    double alpha, weight, count;
} color_sum;

void color_sum_add(color_sum *sum, const clv_material *material, rgba color);
rgba color_sum_mean(const color_sum *sum);

// The mean of material_color_at over the whole texture.
rgba material_mean(frozen_materials *materials, uint32_t material_index);

// What the material's lightmap gives at the vertex.
clv_vec3 material_lightmap_at(const frozen_materials *materials, const clv_material *material,
                              const vertex *at);

// The vertex's colour. A sector's light level and colour become the light at a middling distance.
rgba material_tint_at(const clv_source *source, const clv_material *material, const vertex *at,
                      bool unlit);

// Where the texture is read at a vertex with a normal, for a camera with these axes.
void material_place_uv(const clv_material *material, vertex *at, clv_vec3 right, clv_vec3 up);

// The colour and opacity that plain alpha blending needs to come nearest to the blend mode.
rgba as_alpha_blended(clv_blend blend, rgba color);

#endif
