// Finds the brushes of a door or a lift that have undrawn sides, such as the clip brush in a
// grating. Those sides are not among the mover's polygons, but must still stop the walker.
#include "walk/walk_world.h"

bool walk_world_find_clip_brushes(walk_world *world, clv_error *error)
{
    const clv_scene *scene = world->scene;
    const brush_set *brushwork = &scene->source->brushwork;
    uint32_t most_points = 0;
    world->clips = HEAP_NEW(scene->heap, clip_brushes, world->moving->source->movers.count);
    for (size_t i = 0; world->clips && i < world->machinery->machines.count; i++) {
        const machine *model = &world->machinery->machines.items[i];
        if (model->kind != MACHINE_MODEL || world->mover_of_machine[i] == NO_INDEX) {
            continue;
        }
        clip_brushes part = {model->index, .at_rest = box_empty()};
        for (uint32_t k = model->index;
             k < brushwork->brushes.count && k - model->index < model->brush_count; k++) {
            const brush *solid = &brushwork->brushes.items[k];
            for (uint32_t n = 0; brush_stops_sweeps(solid) && n < solid->side_count; n++) {
                const brush_side *side = &brushwork->sides.items[solid->first_side + n];
                most_points = side->point_count > most_points ? side->point_count : most_points;
                if (solid->role == BRUSH_CLIP || side->material == NO_INDEX) {
                    part.end_brush = k + 1;
                    part.at_rest = box_union(part.at_rest, solid->bounds);
                }
            }
        }
        world->clips[world->mover_of_machine[i]] = part;
    }
    world->moved_points = HEAP_NEW(scene->heap, clv_vec3, most_points);
    return (world->clips && world->moved_points) || FAIL_MEMORY(error);
}
