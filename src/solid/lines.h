// Line drawings: a view's silhouettes, creases and borders, with what is hidden found exactly.
#ifndef SOLID_LINES_H
#define SOLID_LINES_H

#include "solid/section.h"
#include "view/picture_plane.h"

#define DEFAULT_CREASE_DEGREES 30

typedef enum stroke_kind {
    STROKE_HIDDEN,
    STROKE_HATCH,
    STROKE_SEEN,
    STROKE_KINDS,
} stroke_kind;

// Polylines, in pixels.
typedef struct stroke_list {
    point_array points;
    index_array ends; // of each one's points
} stroke_list;

typedef struct line_drawing {
    stroke_list strokes[STROKE_KINDS];
} line_drawing;

typedef struct line_request {
    const clv_scene *scene;
    const frame_settings *frame;
    double crease_degrees;
    bool keeps_hidden;
    // Both are given if the frame has a section.
    const solid_bodies *bodies;
    const section_cut *cut;
} line_request;

static inline winding stroke_at(const stroke_list *list, size_t index)
{
    uint32_t first = index > 0 ? list->ends.items[index - 1] : 0;
    return (winding){list->points.items + first, list->ends.items[index] - first};
}

// Each result is to be freed even after a failure.
bool line_drawing_find(line_drawing *made, const line_request *asked, clv_error *error);

// Only the outline and the hatching of the caps, for a view that sees them from the front.
bool line_drawing_of_caps(line_drawing *made, const picture_plane *picture, const section_cut *cut,
                          clv_error *error);
void line_drawing_free(line_drawing *freed);

// The rest are the steps. Segments are held as their two ends, and those without an error are false
// when out of memory.

typedef struct sketch_face {
    uint32_t first_point, point_count;
    clv_plane plane;
    bool faces_eye, is_drawn;
    bool hides;     // what is behind it
    bool has_edges; // which the sky has not
    bool is_capped; // where a section cuts it
} sketch_face;

// All that a scene draws at one moment, but for its billboards.
typedef struct sketch {
    const line_request *asked;
    picture_plane picture;
    ARRAY(sketch_face) faces;
    point_array points;
} sketch;

static inline winding sketch_winding(const sketch *all, const sketch_face *face)
{
    return (winding){all->points.items + face->first_point, face->point_count};
}

// Appends the edges to draw: to `lines[0]` if a face beside them is drawn, and else to `lines[1]`.
bool sketch_find_features(const sketch *all, point_array lines[2]);

// Projects the segments, and appends the parts that are seen and those that are hidden. The last
// may be NULL.
bool sketch_remove_hidden(const sketch *all, winding segments, point_array *seen,
                          point_array *hidden);

// Joins segments that share an end, straightest first, and drops those that repeat.
bool strokes_join(stroke_list *made, winding segments);

#endif
