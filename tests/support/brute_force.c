#include "support/brute_force.h"

#include "support/check.h"

clv_tree *checked_tree(const clv_scene *scene, clv_tree_options options)
{
    clv_tree *tree;
    require_ok(tree = clv_tree_build(scene, &options, &error));
    require_ok(clv_tree_validate(tree, &error));
    return tree;
}

void destroy_tree_and_scene(clv_tree *tree)
{
    clv_scene *scene = (clv_scene *)tree->scene;
    clv_tree_destroy(tree);
    clv_scene_destroy(scene);
}

double line_meets_polygon(clv_vec3 origin, clv_vec3 direction, winding face, double margin)
{
    clv_vec3 normal = vec3_normalize(polygon_area_vector(face));
    clv_vec3 start = vec3_sub(origin, face.points[0]);
    double along = -vec3_dot(start, normal) / vec3_dot(direction, normal);
    clv_vec3 met = vec3_add_scaled(start, direction, along);
    for (size_t i = 0; i < face.count; i++) {
        clv_vec3 edge = vec3_sub(face.points[(i + 1) % face.count], face.points[i]);
        clv_vec3 offset = vec3_sub(met, vec3_sub(face.points[i], face.points[0]));
        if (!(vec3_dot(vec3_cross(edge, offset), normal) >= margin * vec3_length(edge))) {
            return NAN;
        }
    }
    return along;
}

double enclosed_volume(const clv_scene *scene)
{
    double volume = 0;
    for (size_t i = 0; i < scene->source->mesh.polygons.count; i++) {
        const polygon *face = &scene->source->mesh.polygons.items[i];
        for (size_t k = 2; k < face->corner_count; k++) {
            clv_vec3 spanned = vec3_cross(mesh_corner(&scene->source->mesh, face, k - 1)->position,
                                          mesh_corner(&scene->source->mesh, face, k)->position);
            volume += vec3_dot(mesh_corner(&scene->source->mesh, face, 0)->position, spanned) / 6;
        }
    }
    return volume;
}
