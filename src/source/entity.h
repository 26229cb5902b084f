// What an author named or placed besides bare geometry: entities, parts and instances.
#ifndef SOURCE_ENTITY_H
#define SOURCE_ENTITY_H

#include "base/array.h"
#include "geometry/transform.h"

#include <cleave/source.h>

// An entity as its file gives it, with every key in the order written. Only the folder of its game
// knows what the keys mean. Doom's things are entities, and so is each linedef or sector that has a
// special or a tag.
typedef struct entity {
    const char *class_name;
    // In the source's coordinates. It follows the entity into an instance, while the keys keep the
    // coordinates of their own file.
    clv_vec3 position;
    bool has_position;
    uint32_t line; // in the input file, from 1, or 0 where there is none
    uint32_t first_key, key_count;
} entity;

// A run of a source's polygons, and a run of its brushes.
typedef struct geometry_range {
    uint32_t first_polygon, polygon_count;
    uint32_t first_brush, brush_count;
} geometry_range;

// Geometry that has a name: an object or a group of a model, or all that one entity owns. Parts do
// not overlap, and geometry need not be in any.
typedef struct named_part {
    const char *name;
    uint32_t line;   // where it starts in the input file, or 0
    uint32_t entity; // that owns it, or NO_INDEX
    geometry_range range;
} named_part;

typedef enum instance_kind {
    INSTANCE_OF_MESH,
    INSTANCE_OF_FILE,
    INSTANCE_GROUP, // a node of a model that only holds others, and is not counted as an instance
} instance_kind;

// One placing of a file or a mesh that may be placed many times. Its geometry is copied into place,
// because the tree cuts each copy differently. Instances may lie inside others, and then come after
// them.
typedef struct instance {
    const char *name; // of what is placed
    transform place;  // from its coordinates to the source's
    geometry_range range;
    instance_kind kind;
} instance;

#endif
