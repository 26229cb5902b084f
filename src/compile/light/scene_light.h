// Baking a scene's own polygons and terrains.
#ifndef COMPILE_LIGHT_SCENE_LIGHT_H
#define COMPILE_LIGHT_SCENE_LIGHT_H

#include "compile/light/bake.h"
#include "level/scene.h"

typedef struct scene_light {
    clv_scene *scene;
    bake_input input;
    lightmap_set maps; // one for each chart of a front
    index_array map_of_chart;
} scene_light;

// Gives the scene an image for its light, all mid-grey, and materials and vertices that read it.
// Nothing else may use the scene meanwhile. It is to be freed even if this fails.
bool scene_light_lay_out(scene_light *made, clv_scene *scene, clv_error *error);
void scene_light_free(scene_light *made);

// Paints what a baker has made of the input into that image. False when out of memory.
bool scene_light_store(const scene_light *made, const baker *oven);

#endif
