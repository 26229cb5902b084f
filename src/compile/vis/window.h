// Windows: the part of a portal that sight may pass, and the beam from one window through another.
//
// Each portal has eight directions in its plane, and a window is how far it reaches in each. Two
// windows are thus joined by taking the greater of each pair of numbers. Every loop over the eight
// is one vector instruction, and rounds as scalars would, so all processors give the same bits.
//
// Coordinates are floats, in radii of the level from its centre.
#ifndef COMPILE_VIS_WINDOW_H
#define COMPILE_VIS_WINDOW_H

#include "geometry/polygon.h"

// A bound on the rounding of one distance from a plane.
#define SIGHT_ROUNDING 3e-7F

// Portals are shrunk by this much, so that a line which only grazes an edge is no line of sight.
// Levels that are built on a grid are full of those.
#define SIGHT_MARGIN 4e-6

// A greater slope than the inverse of this is as good as none.
#define LEAST_HEIGHT 1e-12F

enum {
    WINDOW_SIDES = 8,
    BEAM_PLANES = 2 * WINDOW_SIDES,
    OUTLINE_CORNERS = WINDOW_SIDES + BEAM_PLANES,
};

typedef struct sight_window {
    float reach[WINDOW_SIDES]; // from the portal's centre
} sight_window;

typedef struct float_polygon {
    uint32_t count;
    float corners[3][OUTLINE_CORNERS];
} float_polygon;

typedef struct portal_frame {
    float normal[3], centre[3];
    float outward[3][WINDOW_SIDES]; // unit vectors, in their order round the normal
    // Corner i of a window is the centre, plus these times its reaches i and i + 1.
    float by_own[3][WINDOW_SIDES], by_next[3][WINDOW_SIDES];
    sight_window whole;
    float_polygon shape; // of the whole, with no corner twice
} portal_frame;

// The portal holds all the corners, of which the first so many are a convex polygon.
portal_frame frame_of_portal(winding corners, size_t first_count, clv_vec3 normal);

// A point is in the beam if it is behind all of these planes.
typedef struct beam {
    float normals[3][BEAM_PLANES], offsets[BEAM_PLANES];
} beam;

static inline float float_max(float a, float b)
{
    return a > b ? a : b;
}

static inline void window_corners(const portal_frame *frame, sight_window part,
                                  float_polygon *shape)
{
    float next[WINDOW_SIDES];
    memcpy(next, part.reach + 1, sizeof next - sizeof *next);
    next[WINDOW_SIDES - 1] = part.reach[0];
    shape->count = WINDOW_SIDES;
    for (int axis = 0; axis < 3; axis++) {
        float row[WINDOW_SIDES];
        for (int i = 0; i < WINDOW_SIDES; i++) {
            row[i] = frame->by_own[axis][i] * part.reach[i] + frame->by_next[axis][i] * next[i] +
                     frame->centre[axis];
        }
        memcpy(shape->corners[axis], row, sizeof row);
    }
}

// The least window that holds a shape in the portal's plane.
static inline sight_window window_round(const portal_frame *frame, const float_polygon *shape)
{
    sight_window found;
    for (int i = 0; i < WINDOW_SIDES; i++) {
        found.reach[i] = -HUGE_VALF;
    }
    for (uint32_t k = 0; k < shape->count; k++) {
        float x = shape->corners[0][k] - frame->centre[0],
              y = shape->corners[1][k] - frame->centre[1],
              z = shape->corners[2][k] - frame->centre[2];
        for (int i = 0; i < WINDOW_SIDES; i++) {
            found.reach[i] = float_max(frame->outward[0][i] * x + frame->outward[1][i] * y +
                                           frame->outward[2][i] * z,
                                       found.reach[i]);
        }
    }
    return found;
}

static inline bool window_holds(const sight_window *outer, const sight_window *inner)
{
    int exceeded = 0;
    for (int i = 0; i < WINDOW_SIDES; i++) {
        exceeded += inner->reach[i] > outer->reach[i] + 2 * SIGHT_ROUNDING;
    }
    return exceeded == 0;
}

static inline sight_window windows_join(sight_window a, sight_window b)
{
    for (int i = 0; i < WINDOW_SIDES; i++) {
        a.reach[i] = float_max(a.reach[i], b.reach[i]);
    }
    return a;
}

// How far a corner is in front of a portal's plane.
static inline float corner_height(const portal_frame *frame, const float_polygon *shape, uint32_t k)
{
    return frame->normal[0] * (shape->corners[0][k] - frame->centre[0]) +
           frame->normal[1] * (shape->corners[1][k] - frame->centre[1]) +
           frame->normal[2] * (shape->corners[2][k] - frame->centre[2]);
}

// Keeps the part of a shape whose heights are not above 0. Rounding could make a shape that is
// crossed more than twice, and outgrow its arrays. Such a one is kept whole.
static inline void outline_clip(const float_polygon *shape, const float *heights,
                                float_polygon *kept)
{
    uint32_t count = 0;
    for (uint32_t to = 0, from = shape->count - 1; to < shape->count; from = to++) {
        if (count + 2 > OUTLINE_CORNERS) {
            *kept = *shape;
            return;
        }
        if ((heights[from] > 0) != (heights[to] > 0)) {
            float share = heights[from] / (heights[from] - heights[to]);
            for (int axis = 0; axis < 3; axis++) {
                const float *row = shape->corners[axis];
                kept->corners[axis][count] = row[from] + share * (row[to] - row[from]);
            }
            count++;
        }
        for (int axis = 0; axis < 3; axis++) {
            kept->corners[axis][count] = shape->corners[axis][to];
        }
        count += heights[to] <= 0;
    }
    kept->count = count;
}

// Finds eight planes of a beam. Each turns about one side of `hinge` until it touches `other`, of
// which only the part on the `side` (1 or -1) of the hinge's portal counts. False if there is none.
//
// Let a be a point's distance outwards from that side, and h its height on the side of `other`. The
// plane is -a = k h, for the greatest k of any corner. `sense` is 1 to keep the points with
// -a <= k h, and -1 to keep the rest.
static inline bool beam_turn_planes(beam *made, int first, const portal_frame *frame,
                                    const sight_window *hinge, float side,
                                    const float_polygon *other, float sense)
{
    float depths[OUTLINE_CORNERS], deepest = -HUGE_VALF;
    for (uint32_t k = 0; k < other->count; k++) {
        depths[k] = -side * corner_height(frame, other, k) - SIGHT_ROUNDING;
        deepest = float_max(deepest, depths[k]);
    }
    float_polygon clipped;
    if (deepest > 0) {
        outline_clip(other, depths, &clipped);
        other = &clipped;
    }
    float slopes[WINDOW_SIDES];
    for (int i = 0; i < WINDOW_SIDES; i++) {
        slopes[i] = -HUGE_VALF;
    }
    for (uint32_t k = 0; k < other->count; k++) {
        float x = other->corners[0][k] - frame->centre[0],
              y = other->corners[1][k] - frame->centre[1],
              z = other->corners[2][k] - frame->centre[2];
        float scale = 1 / float_max(side * corner_height(frame, other, k), LEAST_HEIGHT);
        for (int i = 0; i < WINDOW_SIDES; i++) {
            float along =
                frame->outward[0][i] * x + frame->outward[1][i] * y + frame->outward[2][i] * z;
            slopes[i] = float_max((hinge->reach[i] - along) * scale, slopes[i]);
        }
    }
    float offsets[WINDOW_SIDES];
    for (int i = 0; i < WINDOW_SIDES; i++) {
        offsets[i] = (1 + fabsf(slopes[i])) * SIGHT_ROUNDING - sense * hinge->reach[i];
    }
    for (int axis = 0; axis < 3; axis++) {
        float row[WINDOW_SIDES], up = side * frame->normal[axis], centre = frame->centre[axis];
        for (int i = 0; i < WINDOW_SIDES; i++) {
            row[i] = -sense * (frame->outward[axis][i] + slopes[i] * up);
            offsets[i] += row[i] * centre;
        }
        memcpy(made->normals[axis] + first, row, sizeof row);
    }
    memcpy(made->offsets + first, offsets, sizeof offsets);
    return other->count > 0;
}

// What a whole portal sees through a window of another, beyond that other. False if nothing is. A
// way is 1 if sight runs along the portal's normal, and else -1.
static inline bool beam_through(beam *made, const portal_frame *source, float source_way,
                                const portal_frame *passed, float passed_way,
                                const sight_window *part)
{
    float_polygon corners;
    window_corners(passed, *part, &corners);
    return beam_turn_planes(made, 0, passed, part, -passed_way, &source->shape, -1) &&
           beam_turn_planes(made, WINDOW_SIDES, source, &source->whole, source_way, &corners, 1);
}

// The part of a shape that is in the beam: the shape itself, one of `scratch`, or NULL for none.
static inline const float_polygon *beam_cut(const beam *light, const float_polygon *shape,
                                            float_polygon scratch[2])
{
    float least[BEAM_PLANES], most[BEAM_PLANES];
    for (int i = 0; i < BEAM_PLANES; i++) {
        least[i] = HUGE_VALF;
        most[i] = -HUGE_VALF;
    }
    for (uint32_t k = 0; k < shape->count; k++) {
        float x = shape->corners[0][k], y = shape->corners[1][k], z = shape->corners[2][k];
        for (int i = 0; i < BEAM_PLANES; i++) {
            float height = light->normals[0][i] * x + light->normals[1][i] * y +
                           light->normals[2][i] * z - light->offsets[i];
            least[i] = height < least[i] ? height : least[i];
            most[i] = float_max(height, most[i]);
        }
    }
    static const uint32_t bits[BEAM_PLANES] = {1,   2,   4,    8,    16,   32,   64,    128,
                                               256, 512, 1024, 2048, 4096, 8192, 16384, 32768};
    uint32_t hiding = 0, cutting = 0;
    for (int i = 0; i < BEAM_PLANES; i++) {
        hiding |= least[i] > 0;
        cutting |= bits[i] & -(uint32_t)(most[i] > 0);
    }
    for (; !hiding && cutting; cutting &= cutting - 1) {
        int i = __builtin_ctz(cutting);
        float heights[OUTLINE_CORNERS];
        uint32_t outside = 0;
        for (uint32_t k = 0; k < shape->count; k++) {
            heights[k] = light->normals[0][i] * shape->corners[0][k] +
                         light->normals[1][i] * shape->corners[1][k] +
                         light->normals[2][i] * shape->corners[2][k] - light->offsets[i];
            outside += heights[k] > 0;
        }
        hiding = outside == shape->count;
        if (outside > 0 && !hiding) {
            float_polygon *kept = &scratch[shape == scratch];
            outline_clip(shape, heights, kept);
            shape = kept;
        }
    }
    return hiding ? NULL : shape;
}

#endif
