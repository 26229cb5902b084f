// Generated closed shapes, centred on the origin with Z as their axis. Each is made of triangles
// that face outward and have smooth normals and texture coordinates.
#ifndef SOURCE_SHAPES_H
#define SOURCE_SHAPES_H

#include "source/source.h"

typedef enum shape_kind {
    SHAPE_SPHERE,
    SHAPE_TORUS,
    SHAPE_KNOT, // a trefoil: twice round the axis, three times through the hole
    SHAPE_CONE, // with its tip up, and no use for `sides`
} shape_kind;

typedef struct shape {
    shape_kind kind;
    double radius;      // of the sphere, or the mean distance of the tube's centre from the axis
    double tube_radius; // not for a sphere
    uint32_t segments;  // steps round the axis or along the tube, at least 3
    uint32_t sides;     // steps from pole to pole or round the tube, at least 3
} shape;

// Any but a cone.
bool source_add_shape(clv_source *source, const shape *form, const transform *place,
                      uint32_t material_index, clv_error *error);
bool source_add_cone(clv_source *source, const shape *form, double height, const transform *place,
                     uint32_t material_index, clv_error *error);

#endif
