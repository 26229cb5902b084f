// The public calls that inspect a level.
#include "level/level.h"

#include "base/arguments.h"

void clv_level_destroy(clv_level *level)
{
    if (level) {
        level->destroy(level);
    }
}

const clv_scene *clv_level_scene(const clv_level *level)
{
    return level ? level->scene : NULL;
}

const clv_tree *clv_level_tree(const clv_level *level)
{
    return level ? level->tree : NULL;
}

const clv_cells *clv_level_cells(const clv_level *level)
{
    return level ? level->cells : NULL;
}

bool level_check_cells(const clv_level *level, clv_error *error)
{
    return GIVEN(level, error) &&
           REQUIRE(level->cells, error, "this needs the level's cells, which were skipped");
}

bool clv_level_describe(const clv_level *level, clv_level_facts *facts, clv_error *error)
{
    if (!GIVEN(level, error)) {
        return false;
    }
    const clv_source *source = level->scene->source;
    clv_level_facts own = {.format = source->format,
                           .bounds = level->scene->bounds,
                           .up = vec3_axis(source->up_axis),
                           .tolerance = level->scene->tolerance,
                           .entity_count = source->entities.count,
                           .part_count = source->parts.count,
                           .warning_count = level->warnings.all.count};
    return SIZED_WRITE(clv_level_facts, facts, &own, error);
}

bool clv_level_entity(const clv_level *level, size_t index, clv_entity *found, clv_error *error)
{
    if (!GIVEN(level, error) || !GIVEN(found, error) ||
        !check_index(index, level->scene->source->entities.count, "entities", error)) {
        return false;
    }
    const clv_source *source = level->scene->source;
    const entity *own = &source->entities.items[index];
    *found = (clv_entity){own->class_name,
                          own->key_count > 0 ? source->keys.items + own->first_key : NULL,
                          own->key_count, own->position, own->has_position};
    return true;
}

bool clv_level_part(const clv_level *level, size_t index, clv_part *found, clv_error *error)
{
    if (!GIVEN(level, error) || !GIVEN(found, error) ||
        !check_index(index, level->scene->source->parts.count, "parts", error)) {
        return false;
    }
    const brush_set *set = &level->scene->source->brushwork;
    const named_part *own = &level->scene->source->parts.items[index];
    geometry_range range = own->range;
    *found = (clv_part){own->name, own->entity, range.first_polygon,
                        .polygon_count = range.polygon_count};
    if (range.brush_count > 0) {
        const brush *first = &set->brushes.items[range.first_brush],
                    *last = first + range.brush_count - 1;
        found->first_side = (uint32_t)scene_loose_count(level->scene) + first->first_side;
        found->side_count = last->first_side + last->side_count - first->first_side;
    }
    return true;
}

const char *clv_level_warning(const clv_level *level, size_t index, clv_error *error)
{
    return GIVEN(level, error) && check_index(index, level->warnings.all.count, "warnings", error)
               ? level->warnings.all.items[index].message
               : NULL;
}

bool clv_level_leak(const clv_level *level, clv_leak *found, clv_error *error)
{
    if (!level_check_cells(level, error) || !GIVEN(found, error)) {
        return false;
    }
    const leak *own = &level->cells->leak;
    *found = own->entity ? (clv_leak){own->entity->name, own->path.items, own->path.count,
                                      own->hole_bounds, own->hole_area}
                         : (clv_leak){.hole = box_empty()};
    return true;
}
