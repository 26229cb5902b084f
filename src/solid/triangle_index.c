#include "solid/triangle_index.h"

// As a share of a ray's length: how near to a triangle it must pass to hit it.
#define RAY_MARGIN 1e-9

bool triangle_index_add(triangle_index *index, winding shape, uint32_t label)
{
    bool done = true;
    for (size_t i = 2; done && i < shape.count; i++) {
        indexed_triangle made = {{shape.points[0], shape.points[i - 1], shape.points[i]},
                                 .label = label};
        made.plane = polygon_plane((winding){made.corners, 3});
        done = !polygon_has_area((winding){made.corners, 3}) ||
               (box_index_add(&index->boxes, box_of_points(made.corners, 3),
                              (uint32_t)index->all.count) &&
                ARRAY_PUSH(index->all, made));
    }
    return done;
}

void triangle_index_free(triangle_index *index)
{
    ARRAY_FREE(index->all);
    box_index_free(&index->boxes);
}

double triangle_distance(const indexed_triangle *to, clv_vec3 point)
{
    double least = HUGE_VAL; // squared, to an edge that the point is beyond
    for (size_t i = 0; i < 3; i++) {
        clv_vec3 edge = vec3_sub(to->corners[(i + 1) % 3], to->corners[i]);
        clv_vec3 arm = vec3_sub(point, to->corners[i]);
        if (vec3_dot(vec3_cross(edge, arm), to->plane.normal) < 0) {
            arm = vec3_add_scaled(arm, edge,
                                  -clamp(vec3_dot(arm, edge) / vec3_dot(edge, edge), 0, 1));
            least = lesser(least, vec3_dot(arm, arm));
        }
    }
    return least < HUGE_VAL ? sqrt(least) : fabs(plane_distance(to->plane, point));
}

double triangle_index_nearest(const triangle_index *index, clv_vec3 point, uint32_t *nearest)
{
    double least = triangle_distance(&index->all.items[*nearest], point);
    for (uint32_t cursor = 0; cursor < index->boxes.nodes.count;) {
        const box_node *at = &index->boxes.nodes.items[cursor];
        clv_vec3 gap = vec3_sub(point, vec3_min(vec3_max(point, at->box.min), at->box.max));
        bool is_near = vec3_dot(gap, gap) < least * least;
        cursor = is_near ? cursor + 1 : at->end;
        double distance = is_near && at->item != NO_INDEX
                              ? triangle_distance(&index->all.items[at->item], point)
                              : HUGE_VAL;
        *nearest = distance < least ? at->item : *nearest;
        least = lesser(least, distance);
    }
    return least;
}

contact triangle_index_trace(const triangle_index *index, clv_vec3 start, clv_vec3 end)
{
    moving_box ray = box_moving((clv_vec3){0, 0, 0}, start, end);
    double margin = RAY_MARGIN * vec3_distance(start, end);
    contact first = NO_CONTACT;
    for (uint32_t cursor = 0, i; (i = box_index_next_along(&index->boxes, &ray, margin,
                                                           first.fraction, &cursor)) != NO_INDEX;) {
        const indexed_triangle *met = &index->all.items[i];
        segment_meets_polygon(start, end, (winding){met->corners, 3}, met->plane, margin, &first);
    }
    return first;
}
