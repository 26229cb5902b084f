// The rules that a map's things and sectors make, and what it depends on that is not modelled.
#include "formats/doom/rules.h"
#include "formats/doom/thing_traits.h"

enum {
    // Sectors' specials. Boom has a flag for a secret, above the number of the light.
    SECRET_SECTOR = 9,
    EXIT_SECTOR = 11,
    LATE_DOOR_SECTOR = 14,
    BOOM_SECRET = 128,
    ZDOOM_SECRET = 1024,
    BOSS_BRAIN = 88,
    // An item is taken from this far above it.
    TAKING_HEIGHT = 8,
};

// When the last monster of the type dies, the game acts as a linedef with this special and tag.
static const struct boss {
    const char *map; // or NULL for any
    int type, special, tag;
} bosses[] = {{"E1M8", 3003, 38, 666}, {"E2M8", 16, 52, 0},  {"E3M8", 7, 52, 0},
              {"E4M6", 16, 109, 666},  {"E4M8", 7, 38, 666}, {"MAP07", 67, 38, 666},
              {"MAP07", 68, 30, 667},  {NULL, 72, 2, 666}};

static void add_volume(game_rules *rules, game_rule added, clv_box box)
{
    trigger made = trigger_in_box(box, (uint32_t)rules->all.count);
    if (added.keys) {
        g_strlcpy(made.name, added.name, sizeof made.name);
    }
    must(rules_add(rules, added) && ARRAY_PUSH(rules->machinery.triggers, made));
}

static bool is_start_of_mode(double type, game_mode mode)
{
    return mode == GAME_MODE_DEATHMATCH ? type == DEATHMATCH_START
           : mode == GAME_MODE_COOP     ? type >= PLAYER_ONE && type <= LAST_PLAYER
                                        : type == PLAYER_ONE;
}

static void add_doubt(game_rules *rules, const char *name, map_object object, clv_vec3 position)
{
    must(rules_add(rules, (game_rule){name, object, position, CAUSE_START, .role = ROLE_DOUBT}));
}

static void add_thing(rule_builder *work, size_t index)
{
    game_rules *rules = work->rules;
    const map_thing *thing = &work->map->things.items[index];
    thing_traits traits = thing_traits_of(thing->type);
    if (traits.kind == FIGURE_START ? !is_start_of_mode(thing->type, rules->play.mode)
                                    : !map_has_thing(work->map, thing)) {
        return;
    }
    plan_point spot = {thing->x, thing->y};
    uint32_t sector = lookup_sector_at(work->lookup, spot);
    clv_vec3 feet = plan_at(spot, thing->height);
    feet.z +=
        sector == NO_INDEX ? 0 : plan_height(work->lookup->plan->sectors.items[sector].flats, spot);
    clv_box box = {vec3_sub(feet, (clv_vec3){traits.radius, traits.radius, 0}),
                   vec3_add(feet, (clv_vec3){traits.radius, traits.radius, traits.height})};
    int key = thing_key_of(traits.type);
    must(
        ARRAY_PUSH(rules->figures,
                   (map_figure){traits.name, thing_object(index), traits.kind, (uint8_t)MAX(key, 0),
                                traits.kind != FIGURE_START && traits.type != TELEPORT_LANDING,
                                traits.is_solid, box}));
    game_rule made = {traits.name,     thing_object(index),
                      box_centre(box), CAUSE_TAKE,
                      ROLE_ITEM,       .keys = key >= 0 ? (uint8_t)(1 << key) : 0,
                      .is_once = true};
    if (traits.kind == FIGURE_START) {
        // Of several starts for one player the last counts, and the others are dolls.
        if (rules->play.mode == GAME_MODE_SINGLE && rules->starts.count > 0) {
            add_doubt(rules, "a voodoo doll", made.object, ARRAY_POP(rules->starts));
        }
        must(ARRAY_PUSH(rules->starts, feet));
    } else if (traits.kind == FIGURE_KEY || traits.kind == FIGURE_ITEM) {
        box.max.z = feet.z + TAKING_HEIGHT;
        add_volume(rules, made, box);
    } else if (traits.type == BOSS_BRAIN) {
        made.cause = CAUSE_SHOT;
        made.role = ROLE_EXIT;
        add_volume(rules, made, box);
    }
}

static void add_boss(rule_builder *work, const struct boss *kind)
{
    game_rules *rules = work->rules;
    uint32_t last_death = (uint32_t)rules->all.count, count = 0;
    line_action action = doom_action(kind->special, kind->tag);
    for (size_t i = 0; i < rules->figures.count; i++) {
        map_figure monster = rules->figures.items[i];
        if (work->map->things.items[monster.object.index].type != kind->type) {
            continue;
        }
        game_rule death = {"last boss", monster.object, box_centre(monster.bounds),
                           .role = action.kind == EXITS ? ROLE_EXIT : ROLE_PLAIN, .is_once = true};
        if (count++ == 0) {
            must(rules_add(rules, death));
            if (action.kind != EXITS) {
                rules_act_on_tag(work, &action);
            }
        }
        rules->all.items[last_death].count = count;
        death.name = monster.name;
        death.cause = CAUSE_SHOT;
        death.role = ROLE_MONSTER;
        add_volume(rules, death, monster.bounds);
        must(rules_add_effect(rules, (rule_effect){EFFECT_TELL, .target = last_death}));
    }
}

// A sector is entered over one of its lines, or at a teleport landing or a start.
static void add_entered_sector(rule_builder *work, uint32_t sector, const char *name,
                               rule_role role)
{
    game_rules *rules = work->rules;
    uint32_t first = work->lookup->first_side[sector], own = (uint32_t)rules->all.count;
    if (first == NO_INDEX) {
        return;
    }
    must(rules_add(rules,
                   (game_rule){name, sector_object(sector), lookup_side_point(work->lookup, first),
                               CAUSE_TOUCH, role, .is_once = true}));
    FOR_EACH_SIDE (work->lookup, sector, side) {
        if (lookup_sector_of(work->lookup, side ^ 1) != NO_INDEX) {
            rules_add_line(work, side / 2);
        }
    }
    clv_box bounds = lookup_sector_bounds(work->lookup, sector);
    for (size_t i = 0; i < rules->figures.count; i++) {
        const map_figure *at = &rules->figures.items[i];
        clv_vec3 centre = box_centre(at->bounds);
        if (!at->is_drawn && boxes_overlap(bounds, at->bounds) &&
            lookup_sector_at(work->lookup, (plan_point){centre.x, centre.y}) == sector) {
            must(ARRAY_PUSH(rules->machinery.triggers,
                            trigger_in_box((clv_box){centre, centre}, own)));
        }
    }
}

static void add_sector(rule_builder *work, uint32_t sector)
{
    int special = (int)work->map->sectors.items[sector].special;
    bool is_hexen = work->map->has_hexen_specials;
    if (is_hexen ? special & ZDOOM_SECRET : special == SECRET_SECTOR || special & BOOM_SECRET) {
        add_entered_sector(work, sector, "secret", ROLE_SECRET);
    } else if (!is_hexen && special == EXIT_SECTOR) {
        add_entered_sector(work, sector, "floor that ends the level", ROLE_EXIT);
    } else if (!is_hexen && special == LATE_DOOR_SECTOR) {
        add_doubt(work->rules, "a door that opens after five minutes", sector_object(sector),
                  box_centre(lookup_sector_bounds(work->lookup, sector)));
    }
}

static bool lump_mentions(lump_stack *lumps, const char *name, const char *phrase)
{
    g_autoptr(GPtrArray) named = lumps_named(lumps, name);
    bool is_there = false;
    for (guint i = 0; i < named->len; i++) {
        const lump *text = named->pdata[i];
        byte_span bytes = text->is_of_iwad ? (byte_span){0} : lump_bytes(lumps, text);
        g_autofree char *lower =
            g_ascii_strdown(bytes.size > 0 ? (const char *)bytes.start : "", (gssize)bytes.size);
        is_there |= strstr(lower, phrase) != NULL;
    }
    return is_there;
}

static void add_doubts(rule_builder *work)
{
    static const struct {
        const char *lump, *phrase, *doubt;
    } lumps[] = {{"UMAPINFO", "bossaction", "a boss's action in UMAPINFO"},
                 {"MAPINFO", "special", "a boss's action in MAPINFO"},
                 {"ZMAPINFO", "special", "a boss's action in ZMAPINFO"},
                 {"DEHACKED", "\nthing ", "things that DEHACKED changes"},
                 {"DEHACKED", "[codeptr]", "things that DEHACKED changes"},
                 {"DECORATE", "actor", "things of DECORATE"},
                 {"ZSCRIPT", "class", "things of ZSCRIPT"}};
    const doom_map *map = work->map;
    map_object none = {0};
    clv_vec3 nowhere = {0, 0, 0};
    if (map->omitted.kinds[OMIT_SCRIPTS].count > 0) {
        add_doubt(work->rules, "ACS scripts", none, nowhere);
    }
    for (size_t i = 0; i < COUNT_OF(lumps); i++) {
        if (lump_mentions(&work->pictures->lumps, lumps[i].lump, lumps[i].phrase)) {
            add_doubt(work->rules, lumps[i].doubt, none, nowhere);
        }
    }
    if (map->has_hexen_specials) {
        add_doubt(work->rules, "the jumping and the things' specials of Hexen's format", none,
                  nowhere);
    }
    for (size_t i = 0; i < map->things.count; i++) {
        const map_thing *thing = &map->things.items[i];
        if (map_has_thing(map, thing) && map_thing_is_unknown(thing->type)) {
            add_doubt(work->rules, "a thing that Doom II does not have", thing_object(i),
                      (clv_vec3){thing->x, thing->y, 0});
            break;
        }
    }
}

void rules_add_things(rule_builder *work)
{
    const doom_map *map = work->map;
    game_rules *rules = work->rules;
    size_t arena_starts = 0, monsters = 0;
    for (size_t i = 0; i < map->things.count; i++) {
        add_thing(work, i);
        arena_starts += map->things.items[i].type == DEATHMATCH_START;
        monsters += thing_traits_of(map->things.items[i].type).kind == FIGURE_MONSTER;
    }
    rules->is_arena = arena_starts >= ARENA_STARTS && monsters == 0;
    const char *name = work->pictures->in->map;
    for (size_t i = 0; i < COUNT_OF(bosses); i++) {
        if (!bosses[i].map || (name && g_ascii_strcasecmp(bosses[i].map, name) == 0)) {
            add_boss(work, &bosses[i]);
        }
    }
    for (uint32_t i = 0; i < map->sectors.count; i++) {
        add_sector(work, i);
    }
    if (rules->play.mode == GAME_MODE_DEATHMATCH) {
        must(rules_add(rules, (game_rule){"deathmatch", .cause = CAUSE_START, .keys = ALL_KEYS}));
    }
    add_doubts(work);
}
