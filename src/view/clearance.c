// Each clearance is a branch-and-bound search. The distance to a polygon is bounded from below by
// the greater of the distances to its bounding box and to its plane.
#include "view/clearance.h"

// The search does not enter a subtree whose box is at least PRUNING_SHARE as far as the nearest
// surface so far, nor any once the stack is full. It takes the box's distance instead, which can
// only make the answer smaller.
enum {
    STACK_SIZE = 256
};
#define PRUNING_SHARE 0.8

static double fragment_clearance(const clv_tree *tree, const fragment *part, clv_vec3 point)
{
    clv_box box = box_of_points(tree->points.items + part->first_point, part->point_count);
    return greater(box_distance(box, point),
                   fabs(plane_distance(tree->planes.items[part->polygon], point)));
}

double scene_clearance(const clv_scene *scene, clv_vec3 point)
{
    // Polygons are taken as fans of triangles, so that no list of points need be allocated.
    double nearest = HUGE_VAL;
    for (size_t i = 0; i < scene->mesh.polygons.count; i++) {
        const polygon *face = &scene->mesh.polygons.items[i];
        for (size_t k = 2; k < face->corner_count; k++) {
            clv_vec3 fan[] = {scene_corner(scene, face, 0)->position,
                              scene_corner(scene, face, k - 1)->position,
                              scene_corner(scene, face, k)->position};
            double distance = box_distance(box_of_points(fan, 3), point);
            if (distance < nearest) {
                double height = fabs(plane_distance(polygon_plane((winding){fan, 3}), point));
                nearest = lesser(nearest, greater(distance, height));
            }
        }
    }
    return nearest;
}

double tree_clearance(const clv_tree *tree, clv_vec3 point)
{
    double nearest_fragment = HUGE_VAL, nearest_box = HUGE_VAL;
    uint32_t stack[STACK_SIZE] = {0};
    for (size_t count = tree->nodes.count > 0; count > 0;) {
        uint32_t index = stack[--count];
        const node *at = &tree->nodes.items[index];
        double distance = box_distance(tree->boxes.items[index], point);
        if (distance >= PRUNING_SHARE * nearest_fragment || count + 2 > STACK_SIZE) {
            nearest_box = lesser(nearest_box, distance);
            continue;
        }
        for (uint32_t i = 0; i < at->fragment_count; i++) {
            const fragment *part = &tree->fragments.items[at->first_fragment + i];
            nearest_fragment = lesser(nearest_fragment, fragment_clearance(tree, part, point));
        }
        bool in_front =
            at->kind == CLV_NODE_PLANE && plane_distance(tree->planes.items[at->plane], point) > 0;
        uint32_t far_then_near[] = {at->child[in_front], at->child[!in_front]};
        for (size_t i = 0; i < 2; i++) {
            stack[count] = far_then_near[i];
            count += far_then_near[i] != NO_INDEX;
        }
    }
    return lesser(nearest_fragment, nearest_box);
}

typedef struct clearance_search {
    const terrain *ground;
    clv_vec3 point;
    double nearest_tile, nearest_box;
} clearance_search;

static bool measure_clearance(void *context, terrain_block block, clv_box box)
{
    clearance_search *search = context;
    double distance = box_distance(box, search->point);
    if (distance >= PRUNING_SHARE * search->nearest_tile) {
        search->nearest_box = lesser(search->nearest_box, distance);
        return false;
    }
    if (block.level == 0 && !terrain_is_hole(search->ground, block.row, block.column)) {
        clv_vec3 triangles[2][3];
        terrain_tile_triangles(search->ground, block.row, block.column, triangles);
        for (int half = 0; half < 2; half++) {
            clv_plane plane = polygon_plane((winding){triangles[half], 3});
            search->nearest_tile =
                lesser(search->nearest_tile,
                       greater(distance, fabs(plane_distance(plane, search->point))));
        }
    }
    return true;
}

double terrain_clearance(const terrain *ground, clv_vec3 point)
{
    clearance_search search = {ground, point, HUGE_VAL, HUGE_VAL};
    terrain_walk(ground, terrain_grid_point(ground, point), measure_clearance, &search);
    return lesser(search.nearest_tile, search.nearest_box);
}

// A billboard may be clipped when the eye is nearer than this share of its radius. Otherwise an eye
// in its plane would cost the whole level its depth precision.
#define BILLBOARD_CLEARANCE (1.0 / 16)

double poses_clearance(const pose_set *set, clv_vec3 point, double clearance)
{
    for (size_t i = 0; i < set->poses.count; i++) {
        const pose *posed = &set->poses.items[i];
        double least =
            greater(box_distance(posed->box, point),
                    posed->is_billboard ? BILLBOARD_CLEARANCE * box_radius(posed->box) : 0);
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
