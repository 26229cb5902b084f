// A scene's materials as a colour times a texture. Whatever else one does is baked into a texture.
#ifndef FORMATS_EXPORT_MATERIALS_H
#define FORMATS_EXPORT_MATERIALS_H

#include "formats/export/model.h"

typedef struct material_map {
    model *made;
    frozen_materials frozen;
    uint32_t *materials, *images; // the model's for the scene's, or NO_INDEX until one is used
} material_map;

void material_map_create(material_map *map, model *made, const clv_scene *scene, double time);
void material_map_free(material_map *map);

// As model_part_for, for one of the scene's materials.
model_part *material_map_part(material_map *map, uint32_t material_index, clv_error *error);

#endif
