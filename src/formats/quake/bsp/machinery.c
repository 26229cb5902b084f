// Which of a compiled level's models and vertices each door, lift and trigger has.
#include "formats/quake/machinery.h"

#include "formats/quake/bsp/level.h"

bool level_add_machinery(bsp_level *level)
{
    entity_machinery work;
    entity_machinery_open(&work, level->in, &level->parsed);
    bool done = true;
    for (size_t i = 0, placed = 1; done && i < level->parsed.entities.count; i++) {
        const map_entity *thing = &level->parsed.entities.items[i];
        machine parts = {.kind = MACHINE_MODEL, .pivot = entity_vector(thing, "origin")};
        clv_box bounds = box_empty();
        uint32_t index = level_model_number(level, thing);
        if (index != NO_INDEX) {
            clv_box stored = bsp_model_at(&level->file, index).bounds;
            bounds = box_moved(stored, transform_translation(parts.pivot));
        }
        if (placed < level->models.count && level->models.items[placed].thing == thing) {
            parts.first_vertex = level->models.items[placed].first_vertex;
            parts.vertex_count = level->models.items[placed++].vertex_count;
            bounds = box_union(bounds, machine_parts_bounds(level->in->source, &parts));
        }
        done = entity_add_machinery(&work, thing, bounds, parts);
    }
    entity_machinery_close(&work);
    return done;
}
