// Point lights, and the small lightmaps that they fall on. Nothing casts a shadow.
#ifndef SCENE_LIGHTS_H
#define SCENE_LIGHTS_H

#include "base/error.h"
#include "scene/material.h"
#include "scene/motion.h"

#include <cleave/scene.h>

// A lit patch's lightmap holds the light over this, so that it can pass 1.
#define LIT_PATCH_GAIN 2.0F

// At a distance d and an angle t to the normal, it adds colour x |cos t| x (1 - d / range).
typedef struct point_light {
    clv_vec3 position, color;
    double range;
    slide move;
} point_light;

// A flat face whose material's lightmap is its own.
typedef struct lit_patch {
    uint32_t material;
    clv_vec3 corner, across, down; // the lightmap's top left corner, and its two sides
    clv_vec3 normal;               // lights behind count only if the material shows its back
    clv_vec3 ambient;
} lit_patch;

// Gives `face.material` a twin with a square lightmap of its own, and sets it to that.
bool scene_add_lit_patch(clv_scene *scene, lit_patch *face, int texels, clv_error *error);

// For scene_merge. The lit patches are left out if `first_material` is NO_INDEX.
bool scene_merge_lights(clv_scene *scene, const clv_scene *other, const transform *place,
                        uint32_t first_material, clv_error *error);

// Whether some light may reach the face.
bool lit_patch_is_reached(const clv_scene *scene, const lit_patch *face, double time);

// Fills the lightmap, which has its size and memory already.
void lit_patch_shine(const clv_scene *scene, const lit_patch *face, double time, image *lightmap);

#endif
