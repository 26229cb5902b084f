// Which of a compiled level's models and vertices each entity has.
#include "formats/quake/bsp/level.h"
#include "formats/quake/cast.h"

bool level_add_cast(bsp_level *level)
{
    level_cast cast = cast_open(level->in, &level->parsed, level->play);
    for (size_t i = 0, placed = 1; i < level->parsed.entities.count; i++) {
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
        cast.members[i].shape = parts;
        cast.members[i].bounds = bounds;
    }
    bool done = cast_finish(&cast, &level->store);
    cast_close(&cast);
    return done;
}
