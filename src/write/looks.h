// A scene's materials at one moment, worked out without a GPU, for formats that say less than they.
#ifndef WRITE_LOOKS_H
#define WRITE_LOOKS_H

#include "scene/scene.h"

typedef struct rgba {
    clv_vec3 rgb;
    double alpha;
} rgba;

typedef struct still_looks {
    const clv_scene *scene;
    // Each has the moment's texture and cut-off, and its `scroll` is how far it has moved.
    material *materials;
    image *images; // the scene's, with the moment's light on the lit patches
    rgba *means;   // see look_mean; a negative alpha until it is asked for
} still_looks;

void still_looks_create(still_looks *looks, const clv_scene *scene, double time);
void still_looks_free(still_looks *looks);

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

static inline bool look_is_uniform(const material *look)
{
    return look->texture == NO_INDEX && look->glow == NO_INDEX && look->dissolved == NO_INDEX;
}

// The material's c and a at a place in its texture, before vertex colours and light. A hole has
// an alpha of 0.
rgba look_color_at(const still_looks *looks, const material *look, double u, double v);

// Adds up colours so that holes count for none of the mean colour. A zeroed one is ready.
typedef struct color_sum {
    clv_vec3 rgb;
    double alpha, weight, count;
} color_sum;

void color_sum_add(color_sum *sum, const material *look, rgba color);
rgba color_sum_mean(const color_sum *sum);

// Of look_color_at, over the whole texture.
rgba look_mean(still_looks *looks, uint32_t material_index);

// What the material's lightmap gives at the vertex.
clv_vec3 look_lightmap_at(const still_looks *looks, const material *look, const vertex *at);

// The vertex's colour. A sector's light level becomes the light at a middling distance.
rgba look_tint_at(const material *look, const vertex *at, bool unlit);

// Where the texture is read at a vertex with a normal, for a camera with these axes.
void look_place_uv(const material *look, vertex *at, clv_vec3 right, clv_vec3 up);

// The colour and opacity that plain alpha blending needs to come nearest to the blend mode.
rgba as_alpha_blended(blend_mode blend, rgba color);

// The mean colour of each cell of the terrain's atlas. Free it with g_free.
clv_vec3 *terrain_cell_means(const clv_scene *scene);

// The atlas cell's top left pixel.
const uint8_t *terrain_cell_pixels(const clv_scene *scene, uint32_t cell_index);

// A pixel is texture x primary + secondary.
typedef struct two_lights {
    double primary, secondary;
} two_lights;

two_lights terrain_lights_at(const terrain *ground, uint32_t row, uint32_t column, uint32_t step);

static inline clv_vec3 lit_by(clv_vec3 color, two_lights light)
{
    return vec3_add_scaled((clv_vec3){light.secondary, light.secondary, light.secondary}, color,
                           light.primary);
}

#endif
