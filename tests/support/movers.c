#include "support/movers.h"

#include "source/add_mover.h"
#include "source/marching_cubes.h"
#include "support/check.h"

void add_moving_shape(clv_scene *scene, shape form, uint32_t material_index, clv_vec3 centre,
                      course path)
{
    size_t polygons = scene->source->mesh.polygons.count,
           vertices = scene->source->mesh.vertices.count;
    transform place = transform_translation(centre);
    path.pivot = centre;
    require_ok(source_add_shape(scene->own_source, &form, &place, material_index, &error) &&
               source_detach_mover(scene->own_source, polygons, vertices, path, &error));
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
    require_ok(source_add_metaballs(scene->own_source, &blob, &place, (course){.turn_seconds = 0},
                                    material_index, &error));
}

void mover_frames_open(mover_frames *frames, const clv_tree *tree)
{
    *frames = (mover_frames){0};
    require_ok(pose_set_create(&frames->poses, tree->scene, &error));
    assert_true(slot_finder_create(&frames->finder, tree));
}

void mover_frames_close(mover_frames *frames)
{
    pose_set_free(&frames->poses);
    slot_finder_free(&frames->finder);
    insertion_free(&frames->inserted);
}

void mover_frames_begin(mover_frames *frames, clv_vec3 eye, unsigned wanted)
{
    slot_finder_begin(&frames->finder, &(clv_view){.eye = eye}, wanted);
}

size_t mover_frames_insert(mover_frames *frames, double time)
{
    pose_filter filter = {&frames->finder.view, frames->finder.wanted, false, NULL};
    assert_true(pose_set_update(&frames->poses, time, NULL));
    require_ok(
        insertion_fill(&frames->inserted, &frames->poses, &frames->finder, &filter, false, &error));
    return frames->inserted.parts.count;
}

size_t mover_frames_order(mover_frames *frames, double time, clv_vec3 eye, unsigned wanted)
{
    mover_frames_begin(frames, eye, wanted);
    return mover_frames_insert(frames, time);
}
