// The problems that the compiled level shows, whatever its game.
#include "check/report.h"
#include "collide/collide.h"
#include "inspect/provenance.h"

// An entity may be this far in a wall. The game lifts a monster by 1, and an item by 6.
#define WALL_MARGIN 0.5
#define MONSTER_LIFT 1.0
#define ITEM_LIFT 6.0

// Whatever the box of an entity, Quake moves it as one of two, which share its lowest corner.
#define SMALL_HULL ((clv_vec3){32, 32, 56})
#define LARGE_HULL ((clv_vec3){64, 64, 88})

// The game drops a monster or an item by up to this, and so frees one whose head is in a ceiling.
#define DROP 256
#define DROP_STEP 8

// More than this are most likely a missing WAD, and are one problem.
#define MOST_TEXTURES_LISTED 20

static void add_warnings(problem_list *problems, const clv_level *level)
{
    static const problem_code codes[] = {[WARNING_MISSING_TEXTURE] = PROBLEM_MISSING_TEXTURE,
                                         [WARNING_MISSING_FILE] = PROBLEM_MISSING_FILE,
                                         [WARNING_UNKNOWN_NAME] = PROBLEM_LEFT_OUT,
                                         [WARNING_BAD_GEOMETRY] = PROBLEM_BAD_GEOMETRY,
                                         [WARNING_ASSUMED] = PROBLEM_ASSUMED,
                                         [WARNING_NOT_CLOSED] = PROBLEM_NOT_CLOSED,
                                         [WARNING_TOO_MANY] = PROBLEM_TOO_MANY};
    const clv_source *source = level->scene->source;
    for (size_t i = 0; i < level->warnings.all.count; i++) {
        const warning *at = &level->warnings.all.items[i];
        if (!at->is_itemised && !(at->code == WARNING_MISSING_TEXTURE && source->rules.game &&
                                  source->missing_textures.count > 0)) {
            problems_add(problems,
                         (problem){codes[at->code],
                                   at->is_fault ? SEVERITY_ERROR : SEVERITY_WARNING,
                                   {.line = at->line},
                                   at->is_fault,
                                   .position = at->position},
                         "%s", at->message);
        }
    }
}

static problem problem_of_polygon(const clv_level *level, uint32_t index)
{
    problem made = problem_at(PROBLEM_MISSING_TEXTURE, SEVERITY_ERROR, (map_object){0},
                              polygon_centre(tree_polygon_winding(level->tree, index)));
    provenance origin = provenance_of_polygon(level->scene, index, made.position);
    made.facing = level->tree->planes.items[index].normal;
    made.object = origin.linedef != NO_INDEX  ? (map_object){"linedef", .index = origin.linedef}
                  : origin.sector != NO_INDEX ? (map_object){"sector", .index = origin.sector}
                                              : (map_object){.line = origin.line};
    return made;
}

// Each is placed at the first polygon that shows it. One that none shows is only a warning.
static void add_missing_textures(problem_list *problems, const clv_level *level)
{
    const clv_source *source = level->scene->source;
    if (source->missing_textures.count > MOST_TEXTURES_LISTED) {
        problems_add(problems, (problem){PROBLEM_MISSING_TEXTURE, .level = SEVERITY_ERROR},
                     "%zu textures are missing (the first: %.80s), which `cleave info` lists; "
                     "--data gives more places to look",
                     source->missing_textures.count, source->missing_textures.items[0]);
        return;
    }
    g_autofree uint32_t *first_use = g_new0(uint32_t, source->materials.count);
    for (uint32_t i = (uint32_t)level->scene->mesh.polygons.count; i-- > 0;) {
        first_use[level->scene->mesh.polygons.items[i].material] = i + 1;
    }
    for (size_t i = 0; i < source->missing_textures.count; i++) {
        const char *name = source->missing_textures.items[i];
        size_t k = 0;
        while (k < source->materials.count &&
               !(first_use[k] && g_ascii_strcasecmp(source->materials.items[k].name, name) == 0)) {
            k++;
        }
        problems_add(problems,
                     k < source->materials.count
                         ? problem_of_polygon(level, first_use[k] - 1)
                         : (problem){PROBLEM_MISSING_TEXTURE, .level = SEVERITY_WARNING},
                     "the texture %.80s is missing; --data gives more places to look", name);
    }
}

static void add_hole(problem_list *problems, const leak *found, clv_vec3 centre, clv_box bounds,
                     double area)
{
    problem made = problem_at(PROBLEM_LEAK, SEVERITY_ERROR, (map_object){0}, centre);
    made.facing = leak_facing(found, centre, bounds);
    problems_add(problems, made,
                 "the level leaks from the %.60s at line %u, through a hole of area %.6g",
                 found->entity->name, found->entity->line, area);
}

static void add_leaks(problem_list *problems, const clv_level *level)
{
    const brush_set *set = &level->scene->source->brushwork;
    const leak *found = &level->cells->leak;
    if (level->cells->has_no_seed ||
        (set->seeds.count == 0 && !set->is_compiled && level->scene->source->rules.game)) {
        problems_add(problems, (problem){PROBLEM_LEAK_UNTESTED, .level = SEVERITY_WARNING},
                     "leaks were not tested, since no entity stands in open space to flood from");
    } else if (found->entity && found->hole_area == 0) {
        problems_add(problems,
                     problem_at(PROBLEM_LEAK, SEVERITY_ERROR,
                                (map_object){.line = found->entity->line}, found->entity->position),
                     "the level leaks, since the %.60s at line %u stands in the void",
                     found->entity->name, found->entity->line);
    } else if (found->entity && found->openings.count == 0) {
        add_hole(problems, found, found->hole_centre, found->hole_bounds, found->hole_area);
    }
    for (size_t i = 0; found->entity && i < found->openings.count; i++) {
        const leak_opening *hole = &found->openings.items[i];
        add_hole(problems, found, hole->centre, hole->box, hole->area);
    }
}

static clv_box hull_of(const map_figure *thing)
{
    clv_vec3 corner = thing->bounds.min;
    corner.z += thing->kind <= FIGURE_MONSTER ? MONSTER_LIFT : ITEM_LIFT;
    return (clv_box){corner, vec3_add(corner, box_half_size(thing->bounds).x > SMALL_HULL.x / 2
                                                  ? LARGE_HULL
                                                  : SMALL_HULL)};
}

// Only the world counts, since an entity may be meant to wait behind a door or on a lift.
static bool is_in_wall(const clv_level *level, const bool *is_model_brush,
                       const bool *is_model_polygon, clv_box box)
{
    collider with = collider_of(level->tree, level->cells, NULL);
    with.passes_brush = is_model_brush;
    with.passes_polygon = is_model_polygon;
    moving_box still =
        box_moving(box_half_size(box_grown(box, -WALL_MARGIN)), box_centre(box), box_centre(box));
    return collide_first_contact(&with, &still).fraction < 0 ||
           collide_locate(&with, box_centre(box)).contents >= CLV_CONTENTS_SOLID;
}

static void add_overlaps(problem_list *problems, const game_rules *rules, const box_index *bodies,
                         const map_figure *thing)
{
    for (uint32_t cursor = 0, i; (i = box_index_next(bodies, box_grown(thing->bounds, -WALL_MARGIN),
                                                     &cursor)) != NO_INDEX;) {
        const map_figure *other = &rules->figures.items[i];
        if (other < thing && (other->kind == FIGURE_MONSTER || thing->kind == FIGURE_MONSTER)) {
            g_autofree char *name = describe_object(thing->name, thing->object),
                            *other_name = describe_object(other->name, other->object);
            problems_add(problems,
                         problem_at(PROBLEM_STUCK_ENTITY, SEVERITY_WARNING, thing->object,
                                    box_centre(thing->bounds)),
                         "%s is stuck in %s", name, other_name);
            return;
        }
    }
}

static void add_stuck_entities(problem_list *problems, const clv_level *level)
{
    const clv_source *source = level->scene->source;
    const game_rules *rules = &source->rules;
    g_autofree bool *is_model_brush = g_new(bool, source->brushwork.brushes.count);
    g_autofree bool *is_model_polygon = g_new(bool, level->scene->mesh.polygons.count);
    for (size_t i = 0; i < source->brushwork.brushes.count; i++) {
        is_model_brush[i] = source->brushwork.brushes.items[i].model != WORLD_MODEL;
    }
    for (size_t i = 0; i < level->scene->mesh.polygons.count; i++) {
        is_model_polygon[i] =
            source->parts.count > 0 && i >= source->parts.items->range.polygon_count;
    }
    box_index bodies = {0};
    for (uint32_t i = 0; i < rules->figures.count; i++) {
        const map_figure *thing = &rules->figures.items[i];
        must(!thing->is_solid || thing->kind > FIGURE_MONSTER ||
             box_index_add(&bodies, thing->bounds, i));
    }
    must(box_index_build(&bodies));
    for (size_t i = 0; i < rules->figures.count; i++) {
        const map_figure *thing = &rules->figures.items[i];
        bool is_stuck = thing->is_solid;
        for (int depth = 0; is_stuck && depth <= (thing->kind == FIGURE_START ? 0 : DROP);
             depth += DROP_STEP) {
            is_stuck = is_in_wall(
                level, is_model_brush, is_model_polygon,
                box_moved(hull_of(thing), transform_translation((clv_vec3){0, 0, -depth})));
        }
        if (is_stuck) {
            g_autofree char *name = describe_object(thing->name, thing->object);
            bool is_vital = thing->kind == FIGURE_START || thing->kind == FIGURE_KEY;
            problems_add(problems,
                         problem_at(PROBLEM_STUCK_ENTITY,
                                    is_vital ? SEVERITY_ERROR : SEVERITY_WARNING, thing->object,
                                    box_centre(thing->bounds)),
                         "%s is stuck in a wall", name);
        } else if (thing->is_solid && thing->kind <= FIGURE_MONSTER) {
            add_overlaps(problems, rules, &bodies, thing);
        }
    }
    box_index_free(&bodies);
}

void report_level_problems(problem_list *problems, const clv_level *level)
{
    const clv_source *source = level->scene->source;
    add_warnings(problems, level);
    if (source->rules.game) {
        add_missing_textures(problems, level);
    }
    if (level->cells && source->brushwork.brushes.count > 0) {
        add_leaks(problems, level);
        add_stuck_entities(problems, level);
    }
}
