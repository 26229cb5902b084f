#include "formats/quake/entity.h"

#include <glib.h>

// Above a player's origin, in Quake and Quake II.
#define EYE_HEIGHT 22.0

// How far ahead the view's target lies: across a small room.
#define TARGET_DISTANCE 256.0

const char *entity_text(const map_entity *thing, const char *key)
{
    for (size_t i = thing->pair_count; i-- > 0;) {
        if (g_ascii_strcasecmp(thing->pairs[i].key, key) == 0) {
            return thing->pairs[i].value;
        }
    }
    return "";
}

// Takes as many finite numbers as the text starts with. True if it is just three of them.
static bool parse_vector(const char *text, double parts[3])
{
    for (size_t i = 0; i < 3; i++) {
        char *end = NULL;
        double number = g_ascii_strtod(text, &end);
        if (end == text || !isfinite(number)) {
            return false;
        }
        parts[i] = number;
        text = end;
    }
    return text[strspn(text, " \t")] == '\0';
}

clv_vec3 entity_vector(const map_entity *thing, const char *key)
{
    double parts[3] = {0};
    parse_vector(entity_text(thing, key), parts);
    return (clv_vec3){parts[0], parts[1], parts[2]};
}

bool entity_has_vector(const map_entity *thing, const char *key)
{
    double parts[3];
    return parse_vector(entity_text(thing, key), parts);
}

double entity_number(const map_entity *thing, const char *key)
{
    return entity_vector(thing, key).x;
}

const char *entity_wads(const map_entity *world)
{
    return entity_text(world, *entity_text(world, "_wad") ? "_wad" : "wad");
}

bool name_matches(const char *name, const char *pattern)
{
    return g_str_has_suffix(pattern, "...")
               ? g_ascii_strncasecmp(name, pattern, strlen(pattern) - 3) == 0
               : g_ascii_strcasecmp(name, pattern) == 0;
}

bool entity_is(const map_entity *thing, const char *pattern)
{
    return name_matches(entity_text(thing, "classname"), pattern);
}

static start_view view_from(const map_entity *spot, double height)
{
    // Pitch (downwards), yaw and roll. "angle" is the yaw alone.
    clv_vec3 angles = entity_vector(spot, *entity_text(spot, "mangle") ? "mangle" : "angles");
    double yaw = radians(*entity_text(spot, "angle") ? entity_number(spot, "angle") : angles.y);
    double pitch = radians(clamp(remainder(angles.x, 360), -89, 89));
    clv_vec3 ahead = {cos(yaw) * cos(pitch), sin(yaw) * cos(pitch), -sin(pitch)};
    clv_vec3 eye = vec3_add(entity_vector(spot, "origin"), (clv_vec3){0, 0, height});
    return (start_view){
        .given = true, .eye = eye, .target = vec3_add_scaled(eye, ahead, TARGET_DISTANCE)};
}

start_view entities_start(const map_entity *entities, size_t count)
{
    static const struct {
        const char *classname;
        double height;
    } spots[] = {
        {"info_player_start", EYE_HEIGHT}, {"info_player_deathmatch", EYE_HEIGHT},
        {"info_player_coop", EYE_HEIGHT},  {"info_player_intermission", 0},
        {"info_player_...", EYE_HEIGHT},   {"info_intermission", 0},
    };
    for (size_t rank = 0; rank < COUNT_OF(spots); rank++) {
        for (size_t i = 0; i < count; i++) {
            if (entity_is(&entities[i], spots[rank].classname)) {
                return view_from(&entities[i], spots[rank].height);
            }
        }
    }
    return (start_view){0};
}

bool entities_keep(const map_entity_array *entities, clv_source *source, clv_error *error)
{
    bool done = true;
    for (size_t i = 0; done && i < entities->count; i++) {
        const map_entity *thing = &entities->items[i];
        entity kept = {entity_text(thing, "classname"), entity_vector(thing, "origin"),
                       entity_has_vector(thing, "origin"), .line = thing->line};
        done = source_add_entity(source, kept, error);
        for (size_t k = 0; done && k < thing->pair_count; k++) {
            done = source_add_key(source, thing->pairs[k].key, thing->pairs[k].value, error);
        }
    }
    return done;
}
