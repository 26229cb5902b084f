// A level's start, lights and entities, as nodes of a glTF that is being written.
#ifndef FORMATS_GLTF_WRITE_MARKERS_H
#define FORMATS_GLTF_WRITE_MARKERS_H

#include "formats/export/model.h"

#include <jansson.h>

// Returns the nodes, and adds the camera and the lights that they name to the file's root.
json_t *gltf_marker_nodes(const model *exported, json_t *root);

// Its class and its keys.
json_t *gltf_entity_extras(const clv_source *source, uint32_t index);

// In column order.
json_t *gltf_matrix(const transform *place);

// Adds to "extensionsUsed", once.
void gltf_use_extension(json_t *root, const char *name);

#endif
