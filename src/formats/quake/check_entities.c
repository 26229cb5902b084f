// Entities that Quake does not know or cannot start, targets that lead nowhere, and the game's
// limits.
#include "formats/common/problems.h"
#include "formats/quake/cast.h"
#include "formats/quake/roles.h"

enum {
    // The original engine's. Later ones raise all of these but the last.
    MOST_EDICTS = 600,
    MOST_MODELS = 256,
    MOST_STATIC_ENTITIES = 128,
    LONGEST_TOKEN = 1023,
    ORIGINAL_REACH = 4096,
    FILE_REACH = 32767, // of the 16 bits in which a BSP29 holds a node's bounds
};

static problem_list *problems_of(const level_cast *cast)
{
    return &reader_findings(cast->in)->problems;
}

static problem problem_of(const level_cast *cast, size_t index, problem_code code, severity level)
{
    const cast_member *member = &cast->members[index];
    problem made = problem_at(code, level, cast_object(cast, index), member_position(member));
    made.has_position = member_has_shape(member) || entity_has_vector(member->thing, "origin");
    return made;
}

static void report(const level_cast *cast, size_t index, problem_code code, severity level,
                   const char *what)
{
    problems_add(problems_of(cast), problem_of(cast, index, code, level), "%.60s (line %u) %s",
                 *cast_name_of(cast, index) ? cast_name_of(cast, index) : "an entity",
                 cast->members[index].thing->line, what);
}

// The game stops at a teleporter or a train that leads nowhere.
static void check_targets(const level_cast *cast, size_t index)
{
    const cast_member *member = &cast->members[index];
    const map_entity *thing = member->thing;
    bool needs_target = entity_is(thing, "trigger_teleport") || entity_is(thing, "func_train");
    for (int kills = 0; kills < 2; kills++) {
        const char *key = kills ? "killtarget" : "target", *name = entity_text(thing, key);
        if ((*name || (needs_target && !kills)) && cast_first_named(cast, name) == NO_INDEX) {
            g_autofree char *what =
                *name ? g_strdup_printf("has the %s \"%.60s\", which no entity has as its name",
                                        key, name)
                      : g_strdup("has no target");
            report(cast, index, PROBLEM_DANGLING_TARGET,
                   needs_target && !kills ? SEVERITY_ERROR : SEVERITY_WARNING, what);
        }
    }
    bool waits = entity_is(thing, "func_door") || entity_is(thing, "func_plat") ||
                 entity_is(thing, "func_train") || entity_is(thing, "trigger_teleport") ||
                 entity_is(thing, "trigger_relay") || entity_is(thing, "trigger_counter");
    const char *name = entity_text(thing, "targetname");
    if (cast->play.game == GAME_QUAKE && waits && *name && !member->is_targeted &&
        !member->is_killed && cast->in->source->rules.all.items[index].cause != CAUSE_SHOT &&
        cast_first_named(cast, name) == index) {
        g_autofree char *what =
            g_strdup_printf("waits to be set off as \"%.60s\", which no entity targets", name);
        report(cast, index, PROBLEM_UNTARGETED_ENTITY, SEVERITY_WARNING, what);
    }
}

static void check_keys(const level_cast *cast, size_t index)
{
    const map_entity *thing = cast->members[index].thing;
    for (size_t i = 0; i < thing->pair_count; i++) {
        entity_pair pair = thing->pairs[i];
        if (!*pair.key) {
            report(cast, index, PROBLEM_BAD_ENTITY, SEVERITY_WARNING, "has a key with no name");
        } else if (MAX(strlen(pair.key), strlen(pair.value)) > LONGEST_TOKEN) {
            report(cast, index, PROBLEM_ENGINE_LIMIT, SEVERITY_ERROR,
                   "has a key or a value of over 1,023 letters, which the game cannot read");
        }
    }
    if (entity_is(thing, "trigger_changelevel") && !*entity_text(thing, "map")) {
        report(cast, index, PROBLEM_BAD_ENTITY, SEVERITY_ERROR, "names no map");
    }
}

// Each unknown class is reported once. A trigger with no brush may serve as a relay.
static void check_class(const level_cast *cast, size_t index, GHashTable *unknown)
{
    const cast_member *member = &cast->members[index];
    const entity_class *known = entity_class_of(member->thing, cast->play.game);
    const char *name = cast_name_of(cast, index);
    if (!*name) {
        report(cast, index, PROBLEM_BAD_ENTITY, SEVERITY_WARNING, "has no classname");
    } else if (!known && cast->play.game == GAME_QUAKE && g_hash_table_add(unknown, (char *)name)) {
        report(cast, index, PROBLEM_UNKNOWN_CLASS, SEVERITY_WARNING,
               "is of a class that Quake does not have");
    } else if (known && known->shape == SHAPE_BRUSHES && !member_has_shape(member) &&
               !*entity_text(member->thing, "model") &&
               entity_number(member->thing, "_omitbrushes") == 0 &&
               !(entity_kind_of(member->thing) == ENTITY_TRIGGER && member->is_targeted)) {
        report(cast, index, PROBLEM_BAD_ENTITY, SEVERITY_ERROR, "has no brush");
    } else if (known && known->shape == SHAPE_POINT && member_has_shape(member) &&
               cast->play.game == GAME_QUAKE) {
        report(cast, index, PROBLEM_BAD_ENTITY, SEVERITY_WARNING,
               "has brushes, but is a point entity");
    }
}

static void hold_to(const level_cast *cast, size_t count, size_t most, const char *what)
{
    if (count > most) {
        problems_add(problems_of(cast), (problem){PROBLEM_ENGINE_LIMIT, .level = SEVERITY_WARNING},
                     "the level has %zu %s, and original Quake takes %zu", count, what, most);
    }
}

// A light without a name, and a mark for the compiler, are gone once the level has started.
static void check_counts(const level_cast *cast)
{
    size_t edicts = 0, models = 0, statics = 0;
    for (size_t i = 0; i < cast->count; i++) {
        const map_entity *thing = cast->members[i].thing;
        bool is_static = entity_is(thing, "func_illusionary") ||
                         entity_is(thing, "light_torch...") || entity_is(thing, "light_flame...") ||
                         entity_is(thing, "light_globe");
        bool is_dropped = !entity_kind_is_model(entity_kind_of(thing)) ||
                          entity_is(thing, "info_null") ||
                          (entity_is(thing, "light") && !*entity_text(thing, "targetname"));
        models +=
            member_has_shape(&cast->members[i]) && entity_kind_is_model(entity_kind_of(thing));
        statics += cast->members[i].is_present && is_static;
        edicts += cast->members[i].is_present && !is_static && !is_dropped;
    }
    hold_to(cast, edicts, MOST_EDICTS, "entities in play");
    hold_to(cast, models, MOST_MODELS, "brush models");
    hold_to(cast, statics, MOST_STATIC_ENTITIES, "static entities");
}

static void check_reach(const level_cast *cast)
{
    const brush_set *set = &cast->in->source->brushwork;
    problem found = {PROBLEM_ENGINE_LIMIT, .has_position = true};
    double furthest = 0;
    for (size_t i = 0; !set->is_compiled && i < set->brushes.count; i++) {
        const brush *solid = &set->brushes.items[i];
        clv_vec3 corner = vec3_max(vec3_abs(solid->bounds.min), vec3_abs(solid->bounds.max));
        if (vec3_along(corner, vec3_main_axis(corner)) > furthest) {
            furthest = vec3_along(corner, vec3_main_axis(corner));
            found.position = box_centre(solid->bounds);
            found.object.line = solid->line;
        }
    }
    found.level = furthest > FILE_REACH ? SEVERITY_ERROR : SEVERITY_WARNING;
    if (furthest > (cast->play.game == GAME_QUAKE ? ORIGINAL_REACH : FILE_REACH) &&
        cast->play.game != GAME_QUAKE_3) {
        problems_add(problems_of(cast), found,
                     "the brush at line %u reaches %g from the origin, and %s takes %d",
                     found.object.line, furthest,
                     furthest > FILE_REACH ? "the game's format" : "original Quake",
                     furthest > FILE_REACH ? FILE_REACH : ORIGINAL_REACH);
    }
}

void cast_check(const level_cast *cast)
{
    g_autoptr(GHashTable) unknown = g_hash_table_new(g_str_hash, g_str_equal);
    for (size_t i = 0; i < cast->count; i++) {
        check_class(cast, i, unknown);
        check_keys(cast, i);
        check_targets(cast, i);
    }
    check_reach(cast);
    if (cast->play.game == GAME_QUAKE) {
        check_counts(cast);
    }
}
