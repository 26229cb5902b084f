#include "query/pose_query.h"

#include "query/hit.h"

// A sprite may be clipped when the eye is nearer than this share of its radius. An eye in its very
// plane must not cost the whole level its depth precision.
#define SPRITE_CLEARANCE (1.0 / 16)

typedef struct probe {
    const pose_set *set;
    moving_box box;
    bool is_segment;
    double tolerance;
    contact first;
    uint32_t polygon;
} probe;

static void test_triangle(probe *way, const pose *posed, uint32_t triangle)
{
    clv_vec3 points[3];
    pose_points(way->set, posed, triangle, points);
    double tolerance = way->tolerance;
    if (posed_material(way->set, triangle)->passable ||
        !box_comes_near(&way->box, box_of_points(points, 3), tolerance, way->first.fraction)) {
        return;
    }
    winding face = {points, 3};
    clv_plane plane = polygon_plane(face);
    if (!vec3_is_zero(plane.normal) &&
        (way->is_segment ? segment_meets_polygon(way->box.start, way->box.end, face, plane,
                                                 tolerance, &way->first)
                         : box_meets_polygon(&way->box, face, plane, tolerance, &way->first))) {
        way->polygon = posed_number(way->set, posed, triangle);
    }
}

// Inside a closed surface and clear of it, since a point on it is free to leave.
static bool encloses(const pose_set *set, const pose *posed, clv_vec3 point)
{
    double turns = 0;
    for (uint32_t i = posed->triangles.first; i < posed->triangles.first + posed->triangles.count;
         i++) {
        clv_vec3 points[3];
        pose_points(set, posed, i, points);
        winding face = {points, 3};
        clv_plane plane = polygon_plane(face);
        double margin = 2 * set->scene->tolerance;
        if (fabs(plane_distance(plane, point)) < margin &&
            polygon_contains(face, plane.normal, point, margin)) {
            return false;
        }
        const material *look = posed_material(set, i);
        turns += look->thin || look->passable ? 0 : polygon_winding_share(face, point);
    }
    return turns > 0.999;
}

static void test_pose(probe *way, const pose *posed)
{
    if (box_is_empty(posed->box) ||
        !box_comes_near(&way->box, posed->box, way->tolerance, way->first.fraction)) {
        return;
    }
    if (!way->is_segment && box_distance(posed->box, way->box.start) == 0 &&
        encloses(way->set, posed, way->box.start)) {
        way->first = (contact){.fraction = -1};
        way->polygon = NO_INDEX;
    }
    for (uint32_t k = 0; k < posed->triangles.count; k++) {
        test_triangle(way, posed, posed->triangles.first + k);
    }
}

bool pose_meets_box(const pose_set *set, const pose *posed, const moving_box *box, double tolerance,
                    contact *first)
{
    probe way = {set, *box, false, tolerance, *first, NO_INDEX};
    test_pose(&way, posed);
    bool is_earlier = way.first.fraction < first->fraction;
    *first = way.first;
    return is_earlier;
}

static clv_hit first_hit(const pose_set *set, moving_box box, bool is_segment, clv_hit in_tree)
{
    probe way = {set, box, is_segment, set->scene->tolerance, NO_CONTACT, NO_INDEX};
    for (size_t i = 0; i < set->scene->movers.count; i++) {
        test_pose(&way, &set->poses.items[i]);
    }
    if (in_tree.stuck || (in_tree.hit && in_tree.fraction <= way.first.fraction)) {
        in_tree.polygon = scene_number_of_source(set->scene, in_tree.polygon);
        return in_tree;
    }
    return hit_from_contact(way.first, way.box.start, way.box.end, way.polygon);
}

clv_hit poses_trace(const pose_set *set, clv_hit in_tree, clv_vec3 start, clv_vec3 end)
{
    return first_hit(set, (moving_box){.start = start, .end = end}, true, in_tree);
}

clv_hit poses_sweep(const pose_set *set, clv_hit in_tree, const moving_box *box)
{
    return first_hit(set, *box, false, in_tree);
}

double poses_clearance(const pose_set *set, clv_vec3 point, double clearance)
{
    for (size_t i = 0; i < set->poses.count; i++) {
        const pose *posed = &set->poses.items[i];
        double least = greater(box_distance(posed->box, point),
                               posed->is_sprite ? SPRITE_CLEARANCE * box_radius(posed->box) : 0);
        if (least > box_radius(posed->box)) {
            clearance = box_is_empty(posed->box) ? clearance : lesser(clearance, least);
            continue;
        }
        for (uint32_t k = 0; least < clearance && k < posed->triangles.count; k++) {
            clv_vec3 points[3];
            pose_points(set, posed, posed->triangles.first + k, points);
            double distance = greater(least, box_distance(box_of_points(points, 3), point));
            if (distance < clearance) {
                double height = fabs(plane_distance(polygon_plane((winding){points, 3}), point));
                clearance = lesser(clearance, greater(distance, height));
            }
        }
    }
    return clearance;
}
