#include "formats/quake/classes.h"

enum {
    USUAL_SKILL = 1,
    // Spawn flags that leave an entity out. The next two after the first are for the harder skills.
    NOT_IN_EASY = 256,
    NOT_IN_DEATHMATCH = 2048,
};

const key_kind quake_keys[] = {{"silver key", 0x7890b8}, {"gold key", 0xe8b800}};

// clang-format off
#define SMALL {-8, 8, -8, 8}
#define MONSTER(name, model, ...) {"monster_" name, FIGURE_MONSTER, SHAPE_POINT, {__VA_ARGS__}, "progs/" model ".mdl"}
#define STANDING(name, model) {name, FIGURE_ITEM, SHAPE_POINT, {-16, 16, 0, 56}, "progs/" model ".mdl"}
#define FLOATING(name, kind, model) {name, FIGURE_##kind, SHAPE_POINT, {-16, 16, -24, 32}, "progs/" model ".mdl"}
#define CRATE(name) {name, FIGURE_ITEM, SHAPE_POINT, {0, 32, 0, 56}, NULL}
// A start has no model, since the camera begins inside one.
#define START(name) {name, FIGURE_START, SHAPE_POINT, {-16, 16, -24, 32}, NULL}
#define LIGHT(name, model) {name, FIGURE_LIGHT, SHAPE_POINT, SMALL, model}
#define POINT(name) {name, FIGURE_OTHER, SHAPE_POINT, SMALL, NULL}
#define BRUSHES(name) {name, FIGURE_OTHER, SHAPE_BRUSHES, SMALL, NULL}
#define EITHER(name) {name, FIGURE_OTHER, SHAPE_EITHER, SMALL, NULL}
#define ARENA(name, model) {name, FIGURE_ITEM, SHAPE_POINT, {-15, 15, -15, 15}, "models/" model ".md3"}

static const entity_class quake_classes[] = {
    LIGHT("light", NULL), LIGHT("light_fluoro", NULL), LIGHT("light_fluorospark", NULL),
    LIGHT("light_globe", NULL), LIGHT("light_torch_small_walltorch", "progs/flame.mdl"),
    LIGHT("light_flame_large_yellow", "progs/flame2.mdl"),
    LIGHT("light_flame_small_yellow", "progs/flame2.mdl"),
    LIGHT("light_flame_small_white", "progs/flame2.mdl"),
    EITHER("worldspawn"), EITHER("func_group"), EITHER("func_detail..."),
    EITHER("func_illusionary_visblocker"), EITHER("info_null"), EITHER("info_notnull"),
    EITHER("trigger_counter"), EITHER("trigger_relay"),
    BRUSHES("func_bossgate"), BRUSHES("func_button"), BRUSHES("func_door"),
    BRUSHES("func_door_secret"), BRUSHES("func_episodegate"), BRUSHES("func_illusionary"),
    BRUSHES("func_plat"), BRUSHES("func_train"), BRUSHES("func_wall"),
    BRUSHES("trigger_changelevel"), BRUSHES("trigger_hurt"), BRUSHES("trigger_monsterjump"),
    BRUSHES("trigger_multiple"), BRUSHES("trigger_once"), BRUSHES("trigger_onlyregistered"),
    BRUSHES("trigger_push"), BRUSHES("trigger_secret"), BRUSHES("trigger_setskill"),
    BRUSHES("trigger_teleport"),
    START("info_player_start"), START("info_player_start2"), START("info_player_coop"),
    START("info_player_deathmatch"),
    MONSTER("army", "soldier", -16, 16, -24, 40), MONSTER("dog", "dog", -32, 32, -24, 40),
    MONSTER("enforcer", "enforcer", -16, 16, -24, 40),
    MONSTER("knight", "knight", -16, 16, -24, 40),
    MONSTER("hell_knight", "hknight", -16, 16, -24, 40), MONSTER("ogre", "ogre", -32, 32, -24, 64),
    MONSTER("ogre_marksman", "ogre", -32, 32, -24, 64),
    MONSTER("demon1", "demon", -32, 32, -24, 64), MONSTER("shambler", "shambler", -32, 32, -24, 64),
    MONSTER("shalrath", "shalrath", -32, 32, -24, 64),
    MONSTER("wizard", "wizard", -16, 16, -24, 40), MONSTER("zombie", "zombie", -16, 16, -24, 40),
    MONSTER("tarbaby", "tarbaby", -16, 16, -24, 40), MONSTER("fish", "fish", -16, 16, -24, 24),
    MONSTER("boss", "boss", -128, 128, -24, 256), MONSTER("oldone", "oldone", -128, 128, -24, 256),
    STANDING("item_armor1", "armor"), STANDING("item_armor2", "armor"),
    STANDING("item_armorInv", "armor"), STANDING("weapon_supershotgun", "g_shot"),
    STANDING("weapon_nailgun", "g_nail"), STANDING("weapon_supernailgun", "g_nail2"),
    STANDING("weapon_grenadelauncher", "g_rock"), STANDING("weapon_rocketlauncher", "g_rock2"),
    STANDING("weapon_lightning", "g_light"), FLOATING("item_key1", KEY, "w_s_key"),
    FLOATING("item_key2", KEY, "w_g_key"), FLOATING("item_sigil", ITEM, "end1"),
    FLOATING("item_artifact_invulnerability", ITEM, "invulner"),
    FLOATING("item_artifact_envirosuit", ITEM, "suit"),
    FLOATING("item_artifact_invisibility", ITEM, "invisibl"),
    FLOATING("item_artifact_super_damage", ITEM, "quaddama"), CRATE("item_health"),
    CRATE("item_shells"), CRATE("item_spikes"), CRATE("item_rockets"), CRATE("item_cells"),
    CRATE("item_weapon"),
    POINT("air_bubbles"), POINT("ambient_comp_hum"), POINT("ambient_drip"), POINT("ambient_drone"),
    POINT("ambient_flouro_buzz"), POINT("ambient_light_buzz"), POINT("ambient_suck_wind"),
    POINT("ambient_swamp1"), POINT("ambient_swamp2"), POINT("ambient_thunder"),
    POINT("event_lightning"), POINT("info_intermission"), POINT("info_teleport_destination"),
    POINT("misc_explobox"), POINT("misc_explobox2"), POINT("misc_fireball"),
    POINT("misc_noisemaker"), POINT("misc_teleporttrain"), POINT("misc_external_map"),
    POINT("path_corner"), POINT("testplayerstart"), POINT("trap_shooter"),
    POINT("trap_spikeshooter"), POINT("viewthing"),
};

static const entity_class quake_3_items[] = {
    ARENA("weapon_shotgun", "weapons2/shotgun/shotgun"),
    ARENA("weapon_machinegun", "weapons2/machinegun/machinegun"),
    ARENA("weapon_grenadelauncher", "weapons2/grenadel/grenadel"),
    ARENA("weapon_rocketlauncher", "weapons2/rocketl/rocketl"),
    ARENA("weapon_lightning", "weapons2/lightning/lightning"),
    ARENA("weapon_railgun", "weapons2/railgun/railgun"),
    ARENA("weapon_plasmagun", "weapons2/plasma/plasma"), ARENA("weapon_bfg", "weapons2/bfg/bfg"),
    ARENA("ammo_shells", "powerups/ammo/shotgunam"),
    ARENA("ammo_bullets", "powerups/ammo/machinegunam"),
    ARENA("ammo_grenades", "powerups/ammo/grenadeam"),
    ARENA("ammo_cells", "powerups/ammo/plasmaam"),
    ARENA("ammo_lightning", "powerups/ammo/lightningam"),
    ARENA("ammo_rockets", "powerups/ammo/rocketam"), ARENA("ammo_slugs", "powerups/ammo/railgunam"),
    ARENA("ammo_bfg", "powerups/ammo/bfgam"), ARENA("item_armor_shard", "powerups/armor/shard"),
    ARENA("item_armor_combat", "powerups/armor/armor_yel"),
    ARENA("item_armor_body", "powerups/armor/armor_red"),
    ARENA("item_health_small", "powerups/health/small_cross"),
    ARENA("item_health", "powerups/health/medium_cross"),
    ARENA("item_health_large", "powerups/health/large_cross"),
    ARENA("item_health_mega", "powerups/health/mega_cross"),
    ARENA("item_quad", "powerups/instant/quad"), ARENA("item_enviro", "powerups/instant/enviro"),
    ARENA("item_haste", "powerups/instant/haste"), ARENA("item_invis", "powerups/instant/invis"),
    ARENA("item_regen", "powerups/instant/regen"), ARENA("item_flight", "powerups/instant/flight"),
    ARENA("holdable_teleporter", "powerups/holdable/teleporter"),
    ARENA("holdable_medkit", "powerups/holdable/medkit"), ARENA("team_CTF_redflag", "flags/r_flag"),
    ARENA("team_CTF_blueflag", "flags/b_flag"),
};
// clang-format on

bool quake_play_of(const reader *in, const map_text *parsed, quake_game game, quake_play *play)
{
    for (size_t i = 0; game == GAME_QUAKE && i < parsed->entities.count; i++) {
        const map_entity *thing = &parsed->entities.items[i];
        game = *entity_text(thing, "rendermode") ? GAME_HALF_LIFE : game;
    }
    *play = (quake_play){game, in->job->options.play};
    play->asked.skill = play->asked.has_skill ? play->asked.skill : USUAL_SKILL;
    return play->asked.skill <= HARDEST_SKILL ||
           FAIL(in->error, CLV_ERROR_ARGUMENT, "Quake's skills are 0 to %d, not %d", HARDEST_SKILL,
                play->asked.skill);
}

bool entity_has_flag(const map_entity *thing, unsigned flag)
{
    return (unsigned)clamp(entity_number(thing, "spawnflags"), 0, UINT32_MAX) & flag;
}

// The gate of an episode stands only once that episode has been finished.
bool entity_is_present(const map_entity *thing, quake_play play)
{
    bool is_deathmatch = play.asked.mode == GAME_MODE_DEATHMATCH;
    if (play.game == GAME_QUAKE_3) {
        return entity_number(thing, is_deathmatch ? "notfree" : "notsingle") == 0;
    }
    if (is_deathmatch
            ? entity_has_flag(thing, NOT_IN_DEATHMATCH) || entity_is(thing, "monster_...")
            : play.game != GAME_HALF_LIFE &&
                  entity_has_flag(thing, (unsigned)NOT_IN_EASY << MIN(play.asked.skill, 2))) {
        return entity_is(thing, "worldspawn");
    }
    return !entity_is(thing, "func_episodegate");
}

static const entity_class *class_among(const entity_class *classes, size_t count, const char *name)
{
    for (size_t i = 0; i < count; i++) {
        if (name_matches(name, classes[i].name)) {
            return &classes[i];
        }
    }
    return NULL;
}

const entity_class *entity_class_of(const map_entity *thing, quake_game game)
{
    const char *name = entity_text(thing, "classname");
    const entity_class *item =
        game == GAME_QUAKE_3 ? class_among(quake_3_items, COUNT_OF(quake_3_items), name) : NULL;
    return item ? item : class_among(quake_classes, COUNT_OF(quake_classes), name);
}

clv_box entity_box(const map_entity *thing, quake_game game)
{
    const entity_class *known = entity_class_of(thing, game);
    const int16_t *box = known ? known->box : (const int16_t[])SMALL;
    clv_vec3 origin = entity_vector(thing, "origin");
    return (clv_box){vec3_add(origin, (clv_vec3){box[0], box[0], box[2]}),
                     vec3_add(origin, (clv_vec3){box[1], box[1], box[3]})};
}
