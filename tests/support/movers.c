#include "support/movers.h"

#include "scene/volume.h"
#include "support/check.h"

void add_moving_shape(clv_scene *scene, shape form, uint32_t material_index, clv_vec3 centre,
                      course path)
{
    size_t polygons = scene->polygons.count, vertices = scene->vertices.count;
    transform place = transform_translation(centre);
    path.pivot = centre;
    require_ok(scene_add_shape(scene, &form, &place, material_index, &error) &&
               scene_detach_mover(scene, polygons, vertices, path, &error));
}

void add_four_metaballs(clv_scene *scene, uint32_t material_index, uint32_t cells)
{
    metaballs blob = {.count = 4,
                      .balls = {{{-0.8, -0.8, -0.8}, 0.2, {{1.6, 1.2, 0.5}, 2.3}},
                                {{0.8, -0.6, 0.8}, 0.2, {{-1.4, 0.4, -1.3}, 3.1}},
                                {{0.3, 0.8, -0.5}, 0.2, {{-0.5, -1.5, 1.2}, 1.7}},
                                {{-0.6, 0.7, 0.6}, 0.2, {{1.1, -0.9, -0.4}, 2.9}}},
                      .threshold = 1};
    metaballs_fit_grid(&blob, cells);
    transform place = transform_identity();
    require_ok(scene_add_metaballs(scene, &blob, &place, (course){.turn_seconds = 0},
                                   material_index, &error));
}
