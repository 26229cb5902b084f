// Which of a compiled level's models and vertices each door, lift and trigger has.
#include "read/quake/machinery.h"

#include "read/quake/bsp/level.h"

// The scene has an owner for each placed model, in order.
static clv_box parts_of_placed(const bsp_level *level, size_t placed, machine *parts)
{
    const clv_scene *scene = level->in->scene;
    const surface_owner *owners = scene->brushwork.owners.items;
    uint32_t end = placed + 1 < scene->brushwork.owners.count ? owners[placed + 1].first_vertex
                                                              : (uint32_t)scene->vertices.count;
    parts->first_vertex = owners[placed].first_vertex;
    parts->vertex_count = end - parts->first_vertex;
    return machine_parts_bounds(scene, parts);
}

bool level_add_machinery(bsp_level *level)
{
    entity_machinery work;
    entity_machinery_open(&work, level->in, &level->source);
    bool done = true;
    for (size_t i = 0, placed = 1; done && i < level->source.entities.count; i++) {
        const entity *thing = &level->source.entities.items[i];
        machine parts = {.kind = MACHINE_MODEL, .pivot = entity_vector(thing, "origin")};
        clv_box bounds = box_empty();
        uint32_t index = level_model_number(level, thing);
        if (index != NO_INDEX) {
            clv_box stored = bsp_model_at(&level->file, index).bounds;
            bounds = box_moved(stored, transform_translation(parts.pivot));
        }
        if (placed < level->models.count && level->models.items[placed].thing == thing) {
            bounds = box_union(bounds, parts_of_placed(level, placed++, &parts));
        }
        done = entity_add_machinery(&work, thing, bounds, parts);
    }
    entity_machinery_close(&work);
    return done;
}
