// Adding a plan's faces to the scene.
#include "compile/plan/surface_builder.h"

static double area_of(const vertex *corners, size_t count)
{
    return count < 3 ? 0 : vec3_length(face_normal(corners, count)) / 2;
}

bool surface_builder_end_face(surface_builder *work, const plan_texture *paint, uint32_t home)
{
    const vertex *corners = work->face.corners.items;
    size_t count = work->face.corners.count;
    if (area_of(corners, count) <= work->margin * work->margin) {
        work->face.corners.count = 0;
        return true;
    }
    clv_scene *scene = work->scene;
    if (!face_add_to_mesh(&work->face, paint, &scene->mesh, work->error)) {
        return false;
    }
    // The corners are in the scene's coordinates now.
    scene->area += area_of(corners, count);
    for (size_t i = 0; i < count; i++) {
        scene->bounds = box_with_point(scene->bounds, corners[i].position);
    }
    return ARRAY_PUSH(work->layout->homes, home) || FAIL_MEMORY(work->error);
}

void subsector_storeys(const plan_layout *layout, const subsector *leaf, storey_list *found)
{
    bool has_slabs = layout->plan->sectors.items[leaf->shown].slab_count > 0;
    storeys_over(layout->plan, leaf->shown,
                 has_slabs ? edges_measure_face(layout, leaf->edge).centre : (plan_point){0, 0},
                 found);
}
