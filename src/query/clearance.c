#include "query/clearance.h"

// A subtree counts as its box once the box is nearly as far as the best so far, or the stack is
// full. Either only makes the answer smaller.
enum {
    STACK_SIZE = 256
};
#define NEARLY 0.8

static double fragment_clearance(const clv_tree *tree, const fragment *part, clv_vec3 point)
{
    clv_box box = box_of_points(tree->points.items + part->first_point, part->point_count);
    return greater(box_distance(box, point),
                   fabs(plane_distance(tree->planes.items[part->polygon], point)));
}

double scene_clearance(const clv_scene *scene, clv_vec3 point)
{
    // Triangle by triangle, since one's plane needs no list of points.
    double nearest = HUGE_VAL;
    for (size_t i = 0; i < scene->polygons.count; i++) {
        const polygon *face = &scene->polygons.items[i];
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
        if (distance >= NEARLY * nearest_fragment || count + 2 > STACK_SIZE) {
            nearest_box = lesser(nearest_box, distance);
            continue;
        }
        for (uint32_t i = 0; i < at->fragment_count; i++) {
            const fragment *part = &tree->fragments.items[at->first_fragment + i];
            nearest_fragment = lesser(nearest_fragment, fragment_clearance(tree, part, point));
        }
        bool in_front =
            at->kind == NODE_PLANE && plane_distance(tree->planes.items[at->plane], point) > 0;
        uint32_t far_then_near[] = {at->child[in_front], at->child[!in_front]};
        for (size_t i = 0; i < 2; i++) {
            stack[count] = far_then_near[i];
            count += far_then_near[i] != NO_INDEX;
        }
    }
    return lesser(nearest_fragment, nearest_box);
}
