// Working with solids: booleans, sections, line drawings, parts, colliders and brushes.
//
// A solid is the inside of a mesh, as the cells have it, or a solid brush. What a visitor is given
// lasts until it returns.
#ifndef CLEAVE_SOLID_H
#define CLEAVE_SOLID_H

#include <cleave/cells.h>
#include <cleave/draw.h>

CLV_BEGIN_DECLS

typedef enum clv_operation {
    CLV_UNION,
    CLV_DIFFERENCE, // the first operand, less all the others
    CLV_INTERSECTION,
} clv_operation;

// Combines the solids of finished sources, which may be open or cross themselves, into a new
// finished source with the first one's heap. It is one watertight mesh, or is empty. It keeps
// materials, normals and texture coordinates, and a face that meets no other stays whole.
clv_source *clv_source_boolean(clv_operation operation, const clv_source *const *operands,
                               size_t count, clv_error *error);

typedef enum clv_showing {
    CLV_SHOWN,
    CLV_GHOSTED, // faint and transparent
    CLV_HIDDEN,
} clv_showing;

// Returns a finished copy of a finished source, with one showing for each of its parts. They are
// numbered as in clv_level_part. `rest` is for all that is in no part.
clv_source *clv_source_show_parts(const clv_source *source, const clv_showing *parts, size_t count,
                                  clv_showing rest, clv_error *error);

// Finds where a plane passes through the level's solids. `visit` may be NULL. It gets convex
// polygons that face the plane's front and do not overlap, each with its solid's main material.
typedef void (*clv_cap_visitor)(void *context, const clv_vec3 *corners, size_t count,
                                uint32_t material);
bool clv_level_section(const clv_level *level, clv_plane plane, clv_cap_visitor visit,
                       void *context, double *area, clv_error *error);

typedef struct clv_line_options {
    size_t size;
    clv_camera camera;
    int width, height;     // of the picture
    double crease_degrees; // faces that meet at more than this have a line; by default 30
    bool keeps_hidden;     // hidden lines are given too
    clv_plane section;     // if it has a normal, all that is in front of it is cut away
    double time;
} clv_line_options;

// Finds the silhouettes, creases and borders in a view, and joins them into strokes. A point's x
// and y are in pixels from the top left. The level's movers are drawn, and its billboards are not.
typedef void (*clv_stroke_visitor)(void *context, const clv_vec3 *points, size_t count,
                                   bool is_hidden);
bool clv_level_lines(const clv_level *level, const clv_line_options *options,
                     clv_stroke_visitor visit, void *context, clv_error *error);

// With neither `pieces` nor `error`, the hulls are exact. With both, merging ends at whichever
// comes first. No merge closes a hole or a doorway.
typedef struct clv_collider_options {
    size_t size;
    size_t pieces;    // merge until there are this many
    double error;     // the furthest that a merged hull's surface may be from the solids
    size_t corners;   // the most in one hull, from 4; by default 255
    double thickness; // that a thin surface is given; by default a 500th of the level's radius
    clv_progress_callback progress; // may be NULL
    void *progress_context;
} clv_collider_options;

// A convex solid, as triangles that run counter-clockwise seen from outside.
typedef struct clv_hull {
    const clv_vec3 *corners;
    size_t corner_count;
    const uint32_t *triangles; // three corners each
    size_t triangle_count;
    uint32_t part; // that it belongs to, if that is an entity's, such as a door; else CLV_NO_INDEX
} clv_hull;

typedef struct clv_collider_report {
    size_t size;
    size_t pieces, exact_pieces;
    size_t corners;              // the most in one hull
    double error;                // the furthest that a hull stands out, or that a corner was cut
    double volume, exact_volume; // each a sum over the pieces
} clv_collider_report;

// Gives all that stops a sweep as convex hulls. The level needs its cells. `report` may be NULL.
typedef void (*clv_hull_visitor)(void *context, const clv_hull *hull);
bool clv_level_colliders(const clv_level *level, const clv_collider_options *options,
                         clv_hull_visitor visit, void *context, clv_collider_report *report,
                         clv_error *error);

typedef struct clv_brush_options {
    size_t size;
    double grid;      // every corner is moved to a multiple of this, unless it is 0
    double thickness; // as for colliders
} clv_brush_options;

// Gives the level's solids and thin surfaces as textured brushes. The level needs its cells.
typedef void (*clv_brush_visitor)(void *context, const clv_brush *brush);
bool clv_level_brushes(const clv_level *level, const clv_brush_options *options,
                       clv_brush_visitor visit, void *context, clv_error *error);

CLV_END_DECLS

#endif
