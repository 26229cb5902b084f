// The entities of a compiled level: which have models, where those turn, and their text.
#include "formats/quake/compile/project.h"
#include "formats/quake/roles.h"

// Engines read a key or a value into a buffer of this size, and stop at a longer one.
#define ENGINE_TOKEN_BYTES 1024

static bool is_origin_brush(const map_text *parsed, const map_brush *solid)
{
    bool is_origin = solid->side_count > 0;
    for (size_t i = 0; is_origin && i < solid->side_count; i++) {
        uint32_t name = parsed->sides.items[solid->first_side + i].texture;
        is_origin =
            surface_of_name(parsed->texture_names.items[name]).substance == SUBSTANCE_ORIGIN;
    }
    return is_origin;
}

// Leaves the bounds empty if the brush has no volume.
static bool measure_brush(const map_text *parsed, const map_brush *given, clv_box *bounds,
                          clv_error *error)
{
    g_autofree brush_side *sides = g_new0(brush_side, given->side_count);
    for (size_t i = 0; i < given->side_count; i++) {
        sides[i].plane = parsed->sides.items[given->first_side + i].plane;
    }
    brush_set set = {0};
    const char *fault = NULL;
    brush solid = {.line = given->line, .position = parsed->sides.items[given->first_side].point};
    bool done = brush_set_add(&set, solid, sides, given->side_count, &fault, error);
    *bounds = set.brushes.count > 0 ? set.brushes.items->bounds : box_empty();
    brush_set_free(&set);
    return done;
}

// Hipnotic's rotating entities turn about the entity that they target.
static const map_entity *find_target(map_project *made, const map_entity *thing)
{
    const char *name = entity_text(thing, "target");
    for (size_t i = 0; *name && i < made->parsed.entities.count; i++) {
        if (strcmp(entity_text(&made->parsed.entities.items[i], "targetname"), name) == 0) {
            return &made->parsed.entities.items[i];
        }
    }
    source_warn(made->source, WARNING_ASSUMED,
                "line %u: this %.60s has no target or origin brush, and so turns about 0 0 0",
                thing->line, entity_text(thing, "classname"));
    return NULL;
}

static bool move_to_pivot(map_text *parsed, map_entity *thing, clv_vec3 pivot)
{
    transform place = transform_identity();
    place.origin = vec3_scale(pivot, -1);
    for (size_t i = 0; i < thing->brush_count; i++) {
        map_brush *solid = &parsed->brushes.items[thing->first_brush + i];
        map_text_move_brush(parsed, solid, &place, solid->line);
    }
    char parts[3][G_ASCII_DTOSTR_BUF_SIZE];
    for (int axis = 0; axis < 3; axis++) {
        g_ascii_formatd(parts[axis], sizeof parts[axis], "%.8g", vec3_along(pivot, axis) + 0.0);
    }
    g_autofree char *origin = g_strjoin(" ", parts[0], parts[1], parts[2], NULL);
    return map_text_set_key(parsed, thing, "origin", origin);
}

static bool add_model(map_project *made, map_entity *thing, clv_error *error)
{
    map_text *parsed = &made->parsed;
    clv_box marked = box_empty();
    for (size_t i = 0; i < thing->brush_count; i++) {
        const map_brush *solid = &parsed->brushes.items[thing->first_brush + i];
        if (is_origin_brush(parsed, solid) && !measure_brush(parsed, solid, &marked, error)) {
            return false;
        }
    }
    bool rotates = entity_is(thing, "rotate_...");
    const map_entity *target = rotates && box_is_empty(marked) ? find_target(made, thing) : NULL;
    g_autofree char *name = g_strdup_printf("*%zu", made->models.count);
    return ((box_is_empty(marked) || move_to_pivot(parsed, thing, box_centre(marked))) &&
            (!target || move_to_pivot(parsed, thing, entity_vector(target, "origin"))) &&
            map_text_set_key(parsed, thing, "model", name) &&
            ARRAY_PUSH(made->models,
                       (model_entity){thing->line, entity_vector(thing, "origin"), rotates})) ||
           FAIL_MEMORY(error);
}

bool project_find_models(map_project *made, clv_error *error)
{
    bool done = ARRAY_PUSH(made->models, (model_entity){.line = made->parsed.world.line}) ||
                FAIL_MEMORY(error);
    for (size_t i = 0; done && i < made->parsed.entities.count; i++) {
        map_entity *thing = &made->parsed.entities.items[i];
        done = !entity_has_model(thing) || add_model(made, thing, error);
    }
    return done;
}

static void append_entity(map_project *made, const map_entity *thing, GString *text)
{
    g_string_append(text, "{\n");
    for (const entity_pair *pair = thing->pairs; pair && pair < thing->pairs + thing->pair_count;
         pair++) {
        g_string_append_printf(text, "\"%s\" \"%s\"\n", pair->key, pair->value);
        const char *fault = strchr(pair->value, '"')                    ? "holds a quote"
                            : strlen(pair->value) >= ENGINE_TOKEN_BYTES ? "is over 1023 bytes long"
                                                                        : NULL;
        if (fault) {
            source_warn(made->source, WARNING_ASSUMED,
                        "line %u: the value of \"%.60s\" %s, which most engines cannot read",
                        thing->line, pair->key, fault);
        }
    }
    g_string_append(text, "}\n");
}

// The world comes first. Groups and detail have become part of it.
void project_write_entities(map_project *made)
{
    g_autoptr(GString) text = g_string_new(NULL);
    append_entity(made, &made->parsed.world, text);
    for (size_t i = 0; i < made->parsed.entities.count; i++) {
        const map_entity *thing = &made->parsed.entities.items[i];
        bool is_point = !thing->has_geometry && *entity_text(thing, "classname") &&
                        entity_kind_is_model(entity_kind_of(thing));
        if (is_point || entity_has_model(thing)) {
            append_entity(made, thing, text);
        } else if (thing->pair_count > 0 && !*entity_text(thing, "classname")) {
            source_warn(made->source, WARNING_UNKNOWN_NAME,
                        "line %u: left out the keys of an entity that has no classname",
                        thing->line);
        }
    }
    g_byte_array_append(made->entity_lump, (const uint8_t *)text->str, (guint)text->len + 1);
}
