// The rules that Quake's entities make. Each entity has one rule, of the same index.
#include "base/input_limits.h"
#include "base/union_find.h"
#include "formats/common/problems.h"
#include "formats/quake/cast.h"
#include "formats/quake/roles.h"
#include "geometry/box_index.h"

// In units a second. A player who turns and sidesteps into a jump is faster.
#define RUNNING_SPEED 320.0
#define STRAFE_JUMPING_SPEED 410.0

// How far beyond itself each is touched.
#define DOOR_FIELD ((clv_vec3){60, 60, 8})
#define ITEM_FIELD ((clv_vec3){15, 15, 0})
#define SOLID_FIELD ((clv_vec3){1, 1, 1})

#define PLATFORM_WAIT 3.0
#define SECRET_DOOR_WAIT 5.0

enum {
    DOOR_IS_UNLINKED = 4,
    DOOR_NEEDS_GOLD = 8,
    DOOR_NEEDS_SILVER = 16,
    DOOR_TOGGLES = 32,
    SECRET_STAYS_OPEN = 1,
    SECRET_IS_ALWAYS_SHOT = 16,
    TRIGGER_IS_NOT_TOUCHED = 1,
    ZOMBIE_IS_CRUCIFIED = 1,
    // Past so many pairs, no more doors are linked, and no more monsters are found in teleporters.
    MOST_PAIRS = 4000000,
};

typedef struct member_state {
    uint32_t part; // or NO_INDEX
    double speed;
    uint32_t next_door;   // in the ring of those that touch it and so move with it, or itself
    bool waits_for_order; // a door of the ring is named, is shot or has a lock
    uint32_t passenger, next_passenger; // a list of the monsters that stand in a teleporter
    uint32_t ferry;                     // the teleporter that a monster stands in, or NO_INDEX
} member_state;

typedef struct rule_builder {
    const level_cast *cast;
    game_rules *rules;
    member_state *states;
    index_array held_platforms; // whose second rules follow those of the entities
    size_t pairs;
} rule_builder;

static clv_box widened(clv_box box, clv_vec3 field)
{
    return (clv_box){vec3_sub(box.min, field), vec3_add(box.max, field)};
}

static bool is_named(const map_entity *thing)
{
    return *entity_text(thing, "targetname");
}

static bool is_door(const map_entity *thing)
{
    return entity_is(thing, "func_door") || entity_is(thing, "func_door_rotating");
}

static uint8_t lock_of(const map_entity *door)
{
    return entity_has_flag(door, DOOR_NEEDS_GOLD)     ? GOLD_KEY
           : entity_has_flag(door, DOOR_NEEDS_SILVER) ? SILVER_KEY
                                                      : 0;
}

static void add_track(game_rules *rules, moving_part *part, const member_course *path,
                      bool starts_at_end)
{
    double position = 0;
    part->first_point = (uint32_t)rules->tracks.count;
    part->point_count = (uint32_t)MAX(path->count, 1);
    for (size_t i = 0; i < part->point_count; i++) {
        position += i > 0 ? vec3_distance(path->offsets[i - 1], path->offsets[i]) +
                                vec3_length(path->turn) / radians(1)
                          : 0;
        must(ARRAY_PUSH(rules->tracks, (track_point){position, path->offsets[i], path->waits[i]}));
    }
    track_point *track = &rules->tracks.items[part->first_point];
    for (size_t i = 0; starts_at_end && i < part->point_count; i++) {
        track[i].position -= position;
    }
    part->loops = path->loops_to < path->count && track[path->loops_to].position < position;
    part->loop_position = part->loops ? track[path->loops_to].position : 0;
}

// A platform that has a name waits at the top until it is told.
static void add_part(rule_builder *work, uint32_t index)
{
    const cast_member *member = &work->cast->members[index];
    const map_entity *thing = member->thing;
    member_course path =
        member->is_present ? cast_course_of(work->cast, member) : (member_course){.count = 0};
    entity_kind kind = entity_kind_of(thing);
    if (!member_has_shape(member) || !entity_kind_is_model(kind) || kind == ENTITY_TRIGGER ||
        (path.count == 0 && member->is_present && !member->is_killed)) {
        return;
    }
    game_rules *rules = work->rules;
    work->states[index].part = (uint32_t)rules->parts.count;
    work->states[index].speed = path.speed;
    moving_part made = {cast_name_of(work->cast, index), cast_object(work->cast, index),
                        .bounds = member->bounds};
    add_track(rules, &made, &path, entity_is(thing, "func_plat") && is_named(thing));
    machine shape = member->shape;
    shape.turn = path.turn;
    shape.habit = member->is_present ? HABIT_ONCE : HABIT_ABSENT;
    must(ARRAY_PUSH(rules->parts, made) && ARRAY_PUSH(rules->machinery.machines, shape));
}

static bool is_linkable(const cast_member *member)
{
    return member->is_present && member_has_shape(member) && is_door(member->thing) &&
           !entity_has_flag(member->thing, DOOR_IS_UNLINKED);
}

static bool is_ferry(const level_cast *cast, const cast_member *member)
{
    return member->is_present && member_has_shape(member) &&
           entity_is(member->thing, "trigger_teleport") && cast_point_target(cast, member->thing);
}

// Links the doors that touch, and finds the monsters that wait in a teleporter.
static void find_touching(rule_builder *work)
{
    const level_cast *cast = work->cast;
    member_state *states = work->states;
    box_index near = {0};
    g_autofree uint32_t *rings = sets_create(NULL, cast->count);
    must(rings != NULL);
    for (uint32_t i = 0; i < cast->count; i++) {
        must(!(is_linkable(&cast->members[i]) || is_ferry(cast, &cast->members[i])) ||
             box_index_add(&near, cast->members[i].bounds, i));
    }
    must(box_index_build(&near));
    for (uint32_t i = 0; i < cast->count; i++) {
        const cast_member *member = &cast->members[i];
        bool is_monster = entity_is(member->thing, "monster_..."), links = is_linkable(member);
        clv_box box = is_monster ? entity_box(member->thing, cast->play.game) : member->bounds;
        for (uint32_t cursor = 0, other;
             (is_monster || links) && ++work->pairs < MOST_PAIRS &&
             (other = box_index_next(&near, box, &cursor)) != NO_INDEX;) {
            if (links && is_linkable(&cast->members[other]) &&
                sets_find(rings, i) != sets_find(rings, other)) {
                sets_join(rings, i, other);
                SWAP(uint32_t, states[i].next_door, states[other].next_door);
            } else if (is_monster && states[i].ferry == NO_INDEX &&
                       !is_linkable(&cast->members[other])) {
                states[i].ferry = other;
                states[i].next_passenger = states[other].passenger;
                states[other].passenger = i;
            }
        }
    }
    for (uint32_t i = 0; i < cast->count; i++) {
        const map_entity *thing = cast->members[i].thing;
        states[sets_find(rings, i)].waits_for_order |=
            is_named(thing) || entity_number(thing, "health") > 0 || lock_of(thing);
    }
    for (uint32_t i = 0; i < cast->count; i++) {
        states[i].waits_for_order = states[sets_find(rings, i)].waits_for_order;
    }
    box_index_free(&near);
}

static void add_effect(rule_builder *work, effect_kind kind, uint32_t target)
{
    must(work->rules->effects.count > LIMIT_RULE_EFFECTS ||
         rules_add_effect(work->rules, (rule_effect){kind, .target = target}));
}

static void add_motion(rule_builder *work, uint32_t index, goal_kind goal, double amount,
                       machine_habit habit, double wait)
{
    const member_state *state = &work->states[index];
    must(rules_add_effect(work->rules,
                          (rule_effect){EFFECT_MOVE, state->part,
                                        .motion = {goal, .amount = amount, .habit = habit,
                                                   .speed = state->speed, .wait = wait}}));
}

// Monsters, items and exits take no orders that matter here.
static bool takes_orders(const map_entity *thing)
{
    return (entity_is(thing, "func_...") || entity_is(thing, "trigger_...") ||
            entity_is_late_trigger(thing)) &&
           !entity_is(thing, "trigger_changelevel");
}

static void add_targets(rule_builder *work, uint32_t index, bool fires)
{
    const level_cast *cast = work->cast;
    const cast_member *member = &cast->members[index];
    for (int kills = 0; kills < 2; kills++) {
        FOR_EACH_NAMED (cast, entity_text(member->thing, kills ? "killtarget" : "target"), at) {
            const member_state *state = &work->states[at];
            if (work->rules->arrows.count > LIMIT_RULE_EFFECTS) {
                break;
            }
            must(!cast->members[at].is_present ||
                 ARRAY_PUSH(
                     work->rules->arrows,
                     (target_arrow){member_position(member), member_position(&cast->members[at])}));
            if (!fires || !cast->members[at].is_present ||
                !(kills || takes_orders(cast->members[at].thing))) {
                continue;
            }
            add_effect(work, kills ? EFFECT_DISABLE : EFFECT_TELL, at);
            if (kills && state->part != NO_INDEX) {
                add_effect(work, EFFECT_REMOVE, state->part);
            }
            for (uint32_t k = state->passenger; !kills && k != NO_INDEX;
                 k = work->states[k].next_passenger) {
                add_effect(work, EFFECT_TELL, k);
            }
        }
    }
}

static game_rule *last_rule(const rule_builder *work)
{
    return &work->rules->all.items[work->rules->all.count - 1];
}

static void add_cause(rule_builder *work, rule_cause cause, trigger zone)
{
    last_rule(work)->cause = cause;
    zone.channel = (uint32_t)work->rules->all.count - 1;
    must(ARRAY_PUSH(work->rules->machinery.triggers, zone));
}

static void add_volume(rule_builder *work, rule_cause cause, clv_box box, bool is_reported)
{
    trigger zone = trigger_in_box(box, NO_INDEX);
    g_strlcpy(zone.name, is_reported ? last_rule(work)->name : "", sizeof zone.name);
    add_cause(work, cause, zone);
}

// A door or a button, which comes back after its wait unless that is negative.
static void add_slider(rule_builder *work, uint32_t index)
{
    const cast_member *member = &work->cast->members[index];
    const member_state *state = &work->states[index];
    const map_entity *thing = member->thing;
    game_rule *own = last_rule(work);
    bool is_button = !is_door(thing), toggles = !is_button && entity_has_flag(thing, DOOR_TOGGLES);
    own->lock[0] = is_button ? 0 : lock_of(thing);
    double wait = own->lock[0] ? -1 : entity_number_or(thing, "wait", is_button ? 1 : 3);
    own->is_once = wait < 0 && !toggles;
    add_motion(work, index, toggles ? GOAL_OTHER_END : GOAL_POSITION,
               rules_track_end(work->rules, state->part),
               wait < 0 || toggles ? HABIT_ONCE
               : is_button         ? HABIT_SHUTTLE
                                   : HABIT_DOOR,
               wait);
    if (state->next_door != index) {
        add_effect(work, EFFECT_TELL, state->next_door);
    }
    if (entity_number(thing, "health") > 0 && !own->lock[0]) {
        add_volume(work, CAUSE_SHOT, member->bounds, false);
    } else if (is_button || own->lock[0]) {
        add_volume(work, CAUSE_TOUCH, widened(member->bounds, SOLID_FIELD), true);
    } else if (!state->waits_for_order) {
        own->role = toggles ? ROLE_PLAIN : ROLE_AT_HAND;
        add_volume(work, CAUSE_TOUCH, widened(member->bounds, DOOR_FIELD), false);
    }
}

static void let_platform_rise(rule_builder *work, uint32_t index)
{
    uint32_t part = work->states[index].part;
    last_rule(work)->role = ROLE_AT_HAND;
    add_motion(work, index, GOAL_POSITION, rules_track_end(work->rules, part), HABIT_DOOR,
               PLATFORM_WAIT);
    add_volume(
        work, CAUSE_TOUCH,
        platform_zone(work->cast->members[index].bounds, -rules_track(work->rules, part)->offset.z),
        false);
}

static void add_mover(rule_builder *work, uint32_t index)
{
    const cast_member *member = &work->cast->members[index];
    const map_entity *thing = member->thing;
    uint32_t part = work->states[index].part;
    double end = rules_track_end(work->rules, part);
    if (is_door(thing) || entity_is(thing, "func_button")) {
        add_slider(work, index);
    } else if (entity_is(thing, "func_door_secret")) {
        last_rule(work)->is_once = entity_has_flag(thing, SECRET_STAYS_OPEN);
        add_motion(work, index, GOAL_POSITION, end,
                   last_rule(work)->is_once ? HABIT_ONCE : HABIT_SHUTTLE,
                   entity_number_or(thing, "wait", SECRET_DOOR_WAIT));
        if (!is_named(thing) || entity_has_flag(thing, SECRET_IS_ALWAYS_SHOT)) {
            add_volume(work, CAUSE_SHOT, member->bounds, false);
        }
    } else if (entity_is(thing, "func_train")) {
        last_rule(work)->cause = is_named(thing) ? CAUSE_NONE : CAUSE_START;
        add_motion(work, index, GOAL_POSITION, end, HABIT_FOREVER, 0);
    } else if (entity_is(thing, "func_plat") && is_named(thing)) {
        last_rule(work)->is_once = true;
        add_motion(work, index, GOAL_POSITION, rules_track(work->rules, part)->position, HABIT_ONCE,
                   0);
        add_effect(work, EFFECT_TELL, (uint32_t)(work->cast->count + work->held_platforms.count));
        must(ARRAY_PUSH(work->held_platforms, index));
    } else if (entity_is(thing, "func_plat")) {
        let_platform_rise(work, index);
    }
}

static void add_trigger(rule_builder *work, const cast_member *member)
{
    const map_entity *thing = member->thing;
    game_rule *own = last_rule(work);
    bool is_secret = entity_is(thing, "trigger_secret"),
         counts = entity_is(thing, "trigger_counter");
    bool is_plain =
        is_secret || entity_is(thing, "trigger_once") || entity_is(thing, "trigger_multiple");
    own->role = is_secret                                 ? ROLE_SECRET
                : entity_is(thing, "trigger_changelevel") ? ROLE_EXIT
                                                          : own->role;
    own->is_once = is_secret || counts || entity_is(thing, "trigger_once") ||
                   (is_plain && entity_number(thing, "wait") < 0);
    own->count = counts ? (uint32_t)greater(entity_number_or(thing, "count", 2), 1) : 0;
    bool is_relay = entity_is(thing, "trigger_relay") ||
                    strcmp(entity_text(thing, "use"), "SUB_UseTargets") == 0;
    own->stays_armed = entity_is_late_trigger(thing) && member_has_shape(member) && !is_relay;
    own->needs_arming =
        own->stays_armed || (entity_is(thing, "trigger_teleport") && is_named(thing));
    if (member_has_shape(member) && !counts && !is_relay &&
        !(is_plain && entity_has_flag(thing, TRIGGER_IS_NOT_TOUCHED))) {
        add_cause(work, is_plain && entity_number(thing, "health") > 0 ? CAUSE_SHOT : CAUSE_TOUCH,
                  cast_trigger_of(work->cast, member));
    }
}

// A monster's death sets off its targets. One that waits in a teleporter dies where that leads.
static void add_monster(rule_builder *work, uint32_t index, clv_box box)
{
    const level_cast *cast = work->cast;
    const map_entity *thing = cast->members[index].thing, *path = cast_point_target(cast, thing);
    game_rule *own = last_rule(work);
    own->role = ROLE_MONSTER;
    own->is_once = own->stays_armed = true;
    if (work->states[index].ferry != NO_INDEX) {
        const map_entity *ferry = cast->members[work->states[index].ferry].thing;
        clv_vec3 feet = {box_centre(box).x, box_centre(box).y, box.min.z};
        box = box_moved(box, transform_translation(vec3_sub(
                                 entity_vector(cast_point_target(cast, ferry), "origin"), feet)));
        own->position = box_centre(box);
        own->needs_arming = is_named(ferry);
    }
    if (*entity_text(thing, "killtarget") ||
        (*entity_text(thing, "target") && !(path && entity_is(path, "path_corner")))) {
        add_volume(work, CAUSE_SHOT, box, false);
    }
}

static bool is_start_of_mode(const map_entity *thing, game_mode mode)
{
    return mode == GAME_MODE_DEATHMATCH
               ? entity_is(thing, "info_player_deathmatch")
               : entity_is(thing, "info_player_start") ||
                     (mode == GAME_MODE_COOP && entity_is(thing, "info_player_coop"));
}

static void add_point_entity(rule_builder *work, uint32_t index, const entity_class *known)
{
    game_rules *rules = work->rules;
    const map_entity *thing = work->cast->members[index].thing;
    game_rule *own = last_rule(work);
    map_figure made = {own->name, own->object, known ? known->kind : FIGURE_OTHER,
                       entity_is(thing, "item_key2"),
                       .bounds = entity_box(thing, work->cast->play.game)};
    if (made.kind == FIGURE_START && !is_start_of_mode(thing, rules->play.mode)) {
        return;
    }
    made.is_solid =
        work->cast->play.game == GAME_QUAKE && made.kind < FIGURE_LIGHT &&
        own->role != ROLE_DOUBT &&
        !(entity_is(thing, "monster_zombie") && entity_has_flag(thing, ZOMBIE_IS_CRUCIFIED));
    must(ARRAY_PUSH(rules->figures, made));
    if (made.kind == FIGURE_START &&
        (rules->starts.count == 0 || rules->play.mode != GAME_MODE_SINGLE)) {
        must(ARRAY_PUSH(rules->starts, vec3_with(own->position, 2, made.bounds.min.z)));
    } else if (made.kind == FIGURE_KEY || made.kind == FIGURE_ITEM) {
        own->role = ROLE_ITEM;
        own->is_once = true;
        own->keys = made.kind == FIGURE_KEY ? (uint8_t)(1 << made.key) : 0;
        own->name = own->keys ? quake_keys[made.key].name : own->name;
        add_volume(work, CAUSE_TAKE, widened(made.bounds, ITEM_FIELD), own->keys);
    } else if (made.kind == FIGURE_MONSTER && own->role != ROLE_DOUBT) {
        add_monster(work, index, made.bounds);
    }
}

// An unknown class can only open a way if it has brushes, or gives or takes orders. A key that
// names a function of the game's code makes any class do anything.
static bool is_doubtful(const map_entity *thing, const entity_class *known)
{
    const char *use = entity_text(thing, "use");
    if ((*use && !entity_is_late_trigger(thing) && strcmp(use, "barrel_explode") != 0) ||
        *entity_text(thing, "think") || *entity_text(thing, "touch")) {
        return true;
    }
    return known ? entity_is(thing, "monster_boss") || entity_is(thing, "monster_oldone") ||
                       entity_is(thing, "func_bossgate")
                 : thing->has_geometry || *entity_text(thing, "model") == '*' || is_named(thing) ||
                       *entity_text(thing, "target") || *entity_text(thing, "killtarget");
}

static void add_member(rule_builder *work, uint32_t index)
{
    const level_cast *cast = work->cast;
    const cast_member *member = &cast->members[index];
    const map_entity *thing = member->thing;
    const entity_class *known = entity_class_of(thing, cast->play.game);
    game_rule made = {cast_name_of(cast, index), cast_object(cast, index),
                      .position = member_position(member)};
    if (member->is_present && is_doubtful(thing, known)) {
        made.role = ROLE_DOUBT;
        made.cause = CAUSE_START;
    }
    must(rules_add(work->rules, made));
    if (!member->is_present) {
        return;
    }
    if (work->states[index].part != NO_INDEX) {
        add_mover(work, index);
    } else if (entity_kind_of(thing) == ENTITY_TRIGGER) {
        add_trigger(work, member);
    } else if (entity_is(thing, "misc_teleporter")) {
        add_cause(work, CAUSE_TOUCH, cast_trigger_of(cast, member));
    }
    if (!member_has_shape(member) && entity_has_vector(thing, "origin") &&
        !entity_is(thing, "worldspawn")) {
        add_point_entity(work, index, known);
    }
    add_targets(work, index,
                last_rule(work)->cause != CAUSE_START && !entity_is(thing, "func_train") &&
                    !entity_is(thing, "func_plat") && !entity_is(thing, "func_wall"));
}

bool cast_add_rules(const level_cast *cast)
{
    static const char *const games[] = {"Quake", "Half-Life", "Quake II", "Quake III"};
    game_rules *rules = &cast->in->source->rules;
    *rules = (game_rules){games[cast->play.game],
                          cast->play.asked,
                          quake_keys,
                          RUNNING_SPEED,
                          STRAFE_JUMPING_SPEED,
                          .jump = cast->in->source->machinery.body.jump,
                          .skills = {0, HARDEST_SKILL}};
    g_autofree member_state *states = g_new(member_state, cast->count);
    rule_builder work = {cast, rules, .states = states};
    size_t arena_starts = 0, monsters = 0;
    for (uint32_t i = 0; i < cast->count; i++) {
        states[i] =
            (member_state){NO_INDEX, .next_door = i, .passenger = NO_INDEX, .ferry = NO_INDEX};
        add_part(&work, i);
        arena_starts += entity_is(cast->members[i].thing, "info_player_deathmatch");
        monsters += entity_is(cast->members[i].thing, "monster_...");
    }
    rules->is_arena =
        cast->play.game == GAME_QUAKE_3 || (arena_starts >= ARENA_STARTS && monsters == 0);
    find_touching(&work);
    for (uint32_t i = 0; i < cast->count; i++) {
        add_member(&work, i);
    }
    for (size_t i = 0; i < work.held_platforms.count; i++) {
        game_rule second = rules->all.items[work.held_platforms.items[i]];
        second.is_once = false;
        second.needs_arming = second.stays_armed = true;
        must(rules_add(rules, second));
        let_platform_rise(&work, work.held_platforms.items[i]);
    }
    bool is_cut_short = MAX(rules->effects.count, rules->arrows.count) > LIMIT_RULE_EFFECTS ||
                        work.pairs >= MOST_PAIRS;
    if (cast->play.game != GAME_QUAKE || is_cut_short) {
        must(rules_add(rules, (game_rule){is_cut_short ? "more targets than the limit"
                                                       : "the rules of a game other than Quake",
                                          .cause = CAUSE_START, .role = ROLE_DOUBT}));
    }
    ARRAY_FREE(work.held_platforms);
    return rules_finish(rules) || FAIL_MEMORY(cast->in->error);
}
