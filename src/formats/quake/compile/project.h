// A .map file, read for compiling.
#ifndef FORMATS_QUAKE_COMPILE_PROJECT_H
#define FORMATS_QUAKE_COMPILE_PROJECT_H

#include "formats/quake/map.h"

typedef struct model_entity {
    uint32_t line;
    clv_vec3 origin;
    bool rotates; // about its origin, so that its bounds must hold it at any angle
} model_entity;

// What a material's texture is in the compiled level.
typedef struct stored_texture {
    uint32_t number;
    int size[2]; // in texels
} stored_texture;

typedef struct map_project {
    clv_source *source; // its models stand round their origins
    map_text parsed;
    ARRAY(model_entity) models; // the world first
    GByteArray *entity_lump, *texture_lump;
    ARRAY(stored_texture) textures; // for each material
} map_project;

// With `entities_only`, it gets no textures, and its source holds only warnings. It is to be freed
// even if this fails.
bool project_read(map_project *made, const char *path, const read_options *options,
                  bool entities_only, clv_error *error);
void project_free(map_project *made);

// The steps of the reading.

// Lists the models, and moves each that has a pivot so that this is its origin.
bool project_find_models(map_project *made, clv_error *error);
void project_write_entities(map_project *made);
bool project_write_textures(map_project *made, image_store *store);

#endif
