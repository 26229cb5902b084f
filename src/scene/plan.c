#include "scene/scene.h"

floor_plan *scene_add_plan(clv_scene *scene, clv_error *error)
{
    const clv_allocator *heap = scene->heap;
    plan_destroy(heap, scene->plan);
    scene->plan = HEAP_NEW(heap, floor_plan, 1);
    if (!scene->plan) {
        (void)FAIL_MEMORY(error);
        return NULL;
    }
    *scene->plan = (floor_plan){.sectors.heap = heap,
                                .lines.heap = heap,
                                .things.heap = heap,
                                .layout = {.corners.heap = heap,
                                           .edges.heap = heap,
                                           .nodes.heap = heap,
                                           .leaves.heap = heap,
                                           .homes.heap = heap}};
    return scene->plan;
}

clv_box plan_finish(floor_plan *plan)
{
    clv_box bounds = box_empty();
    for (size_t i = 0; i < plan->lines.count; i++) {
        plan_line *line = &plan->lines.items[i];
        plan_point run = plan_sub(line->ends[1], line->ends[0]);
        size_t reached = 0;
        for (int side = 0; side < 2 && plan_length(run) > 0; side++) {
            uint32_t sector = line->sides[side].sector;
            for (int k = 0; sector != NO_INDEX && k < 4; k++, reached++) {
                plan_point end = line->ends[k / 2];
                bounds = box_with_point(
                    bounds,
                    plan_at(end, plan_height(&plan->sectors.items[sector].flats[k % 2], end)));
            }
        }
        // A line that faces no sector divides nothing.
        line->plane = reached > 0
                          ? plane_through(plan_at(line->ends[0], 0), (clv_vec3){run.y, -run.x, 0})
                          : (clv_plane){.offset = 0};
    }
    return bounds;
}

void plan_destroy(const clv_allocator *heap, floor_plan *plan)
{
    if (!plan) {
        return;
    }
    ARRAY_FREE(plan->sectors);
    ARRAY_FREE(plan->lines);
    ARRAY_FREE(plan->things);
    ARRAY_FREE(plan->layout.corners);
    ARRAY_FREE(plan->layout.edges);
    ARRAY_FREE(plan->layout.nodes);
    ARRAY_FREE(plan->layout.leaves);
    ARRAY_FREE(plan->layout.homes);
    heap_free(heap, plan);
}
