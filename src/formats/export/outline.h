// Sorting a scene's polygons into the objects of an export, by the parts and instances that hold
// them.
#ifndef FORMATS_EXPORT_OUTLINE_H
#define FORMATS_EXPORT_OUTLINE_H

#include "level/scene.h"

// Each of the first three may be NO_INDEX.
typedef struct outline_object {
    uint32_t part;
    uint32_t placing; // the innermost instance of a mesh or a file
    uint32_t group;   // the innermost instance that is a group or a file
    index_array polygons;
} outline_object;

typedef struct scene_outline {
    ARRAY(outline_object) objects; // in the order of their first polygons
    uint32_t *outer;               // for each instance, the group or file round it, or NO_INDEX
} scene_outline;

// With `is_flat`, all polygons are one object.
scene_outline scene_outline_of(const clv_scene *scene, bool is_flat);
void scene_outline_free(scene_outline *freed);

#endif
