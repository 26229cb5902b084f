// Pictures that stand at a point and turn to face the camera.
#ifndef SOURCE_BILLBOARD_H
#define SOURCE_BILLBOARD_H

#include "base/array.h"
#include "source/motion.h"

#include <stdint.h>

// A billboard as seen from one side: a rectangle that shows the whole of its material's texture.
typedef struct billboard_view {
    uint32_t material;
    float left, bottom; // the lower left corner, rightward and upward from the billboard's position
    float width, height; // all four in the source's units
    bool mirrored;       // flips the texture from left to right; the rectangle stays where it is
} billboard_view;

// It stays parallel to the source's up axis, and turns about it to lie square to the view. It is in
// no tree, stops no trace, and counts as no polygon. Seen from straight above, it lies flat.
typedef struct billboard {
    clv_vec3 position;
    uint8_t color[4]; // as a vertex colour
    // Into the source's billboard views, which billboards may share. With n of them, view k shows
    // when the eye is k / n of a turn counter-clockwise from the heading: 0 is the face, and of 8,
    // view 2 is the billboard's left side.
    uint32_t first_view, view_count;
    float heading; // in degrees, counter-clockwise from +X as seen from above
    bool tilts;    // faces the camera fully, not only about the up axis
    slide move;
} billboard;

typedef ARRAY(billboard) billboard_array;

static inline billboard billboard_moved(billboard from, const transform *place)
{
    clv_vec3 heading =
        transform_direction(place, vec3_rotate(vec3_axis(0), vec3_axis(2), radians(from.heading)));
    from.heading = (float)(atan2(heading.y, heading.x) / radians(1));
    from.position = transform_point(place, from.position);
    from.move.by = transform_direction(place, from.move.by);
    return from;
}

#endif
