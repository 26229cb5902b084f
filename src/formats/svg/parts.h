// All that a view holds, as convex parts from back to front: fragments, movers and terrain.
#ifndef FORMATS_SVG_PARTS_H
#define FORMATS_SVG_PARTS_H

#include "motion/poses.h"
#include "view/frame.h"

typedef enum part_kind {
    FROM_POLYGON,
    FROM_POSE,
    FROM_TERRAIN,
} part_kind;

typedef struct view_part {
    part_kind kind;
    uint32_t whole; // the polygon, posed triangle or terrain triangle that it is of
    uint32_t pose;
    uint32_t first_point, point_count;
    uint64_t place; // in the order
} view_part;

typedef struct terrain_triangle {
    clv_vec3 corners[3];
    uint32_t terrain; // which of the source's
    uint32_t step;    // tiles along a side
} terrain_triangle;

typedef struct view_parts {
    const clv_scene *scene;
    clv_plane sides[4];
    clv_view view;
    ARRAY(view_part) parts;
    point_array points;
    pose_set poses;
    ARRAY(terrain_triangle) terrain_triangles;
} view_parts;

// They are to be freed even if this fails.
bool view_parts_find(view_parts *made, const clv_tree *tree, const frame_settings *frame,
                     clv_error *error);
void view_parts_free(view_parts *made);

static inline winding view_part_winding(const view_parts *all, const view_part *part)
{
    return (winding){all->points.items + part->first_point, part->point_count};
}

// The atlas tile in the triangle's middle, or TILE_HOLE.
uint16_t terrain_triangle_tile(const terrain *ground, const terrain_triangle *triangle);

#endif
