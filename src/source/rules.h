// A game's rules for one level, in terms that belong to no game: the parts that move, and the
// rules that a player sets off. Each game's folder fills them in for one skill and mode. The strict
// walker obeys them, and the check searches them for a way to the exit. Z is up.
//
// Only what can open a way is here. Doors that close, crushers and damage are left out.
#ifndef SOURCE_RULES_H
#define SOURCE_RULES_H

#include "source/machinery.h"
#include "source/plan.h"

typedef enum game_mode {
    GAME_MODE_SINGLE,
    GAME_MODE_COOP,
    GAME_MODE_DEATHMATCH,
} game_mode;

// What the user asked for. The game's folder chooses whatever is not given.
typedef struct play_request {
    bool has_skill, has_mode;
    int skill; // in the game's own numbers
    game_mode mode;
} play_request;

// Something as an editor names it, such as linedef 12.
typedef struct map_object {
    const char *kind; // static, or NULL for nothing
    uint32_t index;
    uint32_t line; // in the input file, or 0
} map_object;

typedef enum rule_cause {
    CAUSE_NONE,  // only other rules set it off
    CAUSE_START, // of the level
    CAUSE_TOUCH, // of a volume, or the crossing of a line
    CAUSE_TAKE,  // the touch of something that falls to the floor, and rides on it
    CAUSE_USE,   // of a line, from its right and within the reach
    CAUSE_SHOT,
} rule_cause;

typedef enum rule_role {
    ROLE_PLAIN,
    ROLE_AT_HAND, // a door or a lift that starts where it stands, and so is no step of a way
    ROLE_ITEM,
    ROLE_SECRET,
    ROLE_MONSTER, // it is set off by the monster's death
    ROLE_EXIT,
    ROLE_SECRET_EXIT,
    ROLE_DOUBT, // it does what is not modelled, and its name says what
} rule_role;

enum {
    MOST_KEYS = 8,
    ARENA_STARTS = 4,
};

typedef struct key_kind {
    const char *name;
    uint32_t color; // 0xRRGGBB
} key_kind;

typedef struct game_rule {
    const char *name;
    map_object object;
    clv_vec3 position;
    rule_cause cause;
    rule_role role;
    // Sets of keys, a bit for each. Its cause counts only with one key from each set that has any.
    uint8_t lock[MOST_KEYS];
    uint8_t keys; // that it gives
    bool is_once;
    bool needs_arming; // being told does not set it off, but lets its cause do so, for a moment
    bool stays_armed;
    uint32_t count; // how often it must be told, or 0 for once
    uint32_t first_effect, effect_count;
} game_rule;

typedef enum effect_kind {
    EFFECT_TELL,    // a rule
    EFFECT_DISABLE, // a rule
    EFFECT_MOVE,    // a part
    EFFECT_REMOVE,  // a part
} effect_kind;

// Where a part is sent. From GOAL_OWN on, it is a floor or a ceiling that goes to another's height.
typedef enum goal_kind {
    GOAL_POSITION,
    GOAL_FURTHER,
    GOAL_OTHER_END,
    GOAL_OWN, // its own sector's
    GOAL_LOWEST,
    GOAL_HIGHEST,
    GOAL_NEXT, // in the direction
} goal_kind;

typedef struct part_motion {
    goal_kind goal;
    int flat;      // FLOOR or CEILING: whose heights are compared
    int direction; // 1 or -1 if it stays still rather than go the other way, else 0
    double amount; // is added to the goal
    machine_habit habit;
    double speed, wait;
} part_motion;

typedef struct rule_effect {
    effect_kind kind;
    uint32_t target;
    part_motion motion;
    // The furthest positions to which it may lower and raise the part, whatever has gone before.
    // They are infinite if it never goes that way. Set by rules_finish.
    double down_to, up_to;
} rule_effect;

// A part's place is one number, its position along its track. It starts at 0.
typedef struct track_point {
    double position;
    clv_vec3 offset; // from where it is drawn
    double wait;     // of a part that runs for ever
} track_point;

typedef struct sector_heights {
    double heights[2]; // of its floor and its ceiling, at the start
    uint32_t parts[2]; // that they are, or NO_INDEX
} sector_heights;

typedef struct moving_part {
    const char *name;
    map_object object;
    clv_box bounds; // as it is drawn
    uint32_t first_point, point_count;
    bool loops; // its track's end leads on to `loop_position`, which is the same place
    double loop_position;
    uint32_t first_sector, sector_count; // of a floor or a ceiling: its own, and then those beside
} moving_part;

typedef enum figure_kind {
    FIGURE_START,
    FIGURE_MONSTER,
    FIGURE_KEY,
    FIGURE_ITEM,
    FIGURE_LIGHT,
    FIGURE_OTHER,
} figure_kind;

// A thing or a point entity that is there at this skill and in this mode.
typedef struct map_figure {
    const char *name;
    map_object object;
    figure_kind kind;
    uint8_t key;    // its kind, if it is one
    bool is_drawn;  // by a sprite or a model
    bool is_solid;  // the game loses it, or it cannot move, if it starts in a wall
    clv_box bounds; // as the game collides it
} map_figure;

// From an entity to one that it targets.
typedef struct target_arrow {
    clv_vec3 from, to;
} target_arrow;

typedef struct game_rules {
    const char *game;  // NULL if the level has no rules
    play_request play; // with the skill and the mode filled in
    const key_kind *keys;
    // The player runs at `speed`, or at `sprint` by a trick. The body's `jump` may be only a
    // tour's.
    double speed, sprint, jump, reach;
    bool steps_in_air;
    int skills[2];      // the easiest and the hardest
    bool is_arena;      // it has no monsters, and at least ARENA_STARTS starts for deathmatch
    point_array starts; // the player's feet

    // A machine for each part, which gives its geometry. Each trigger's channel is a rule.
    machine_set machinery;
    ARRAY(moving_part) parts;
    ARRAY(track_point) tracks;
    ARRAY(sector_heights) sectors;
    ARRAY(game_rule) all;
    ARRAY(rule_effect) effects;
    ARRAY(map_figure) figures;
    ARRAY(target_arrow) arrows;
} game_rules;

// A game's folder is outside the core, so these arrays are on the C library's heap.
void rules_free(game_rules *rules);

// The effects that are added next are this rule's. False when out of memory.
bool rules_add(game_rules *rules, game_rule added);
bool rules_add_effect(game_rules *rules, rule_effect added);

// Finds how far each effect may take its part, and gives each floor and ceiling its track.
bool rules_finish(game_rules *rules);

// Where a motion sends a part that is at `from`, while the others are at their `positions`. With
// NULL for those, they are at the start.
double rules_goal(const game_rules *rules, uint32_t part, part_motion motion, double from,
                  const double *positions);

// Where a floor that runs for ever turns back.
double rules_turning_point(const game_rules *rules, uint32_t part, double from,
                           const double *positions);

clv_vec3 rules_offset_at(const game_rules *rules, uint32_t part, double position);

static inline const track_point *rules_track(const game_rules *rules, uint32_t part)
{
    return &rules->tracks.items[rules->parts.items[part].first_point];
}

static inline double rules_track_end(const game_rules *rules, uint32_t part)
{
    return rules_track(rules, part)[rules->parts.items[part].point_count - 1].position;
}

static inline const rule_effect *rule_effect_at(const game_rules *rules, const game_rule *owner,
                                                size_t i)
{
    return &rules->effects.items[owner->first_effect + i];
}

static inline bool rule_is_exit(const game_rule *at)
{
    return at->role == ROLE_EXIT || at->role == ROLE_SECRET_EXIT;
}

// The first set of the lock of which no key is held, or 0 if it opens.
static inline unsigned rule_lacks_keys(const game_rule *locked, unsigned held)
{
    for (size_t i = 0; i < MOST_KEYS; i++) {
        if (locked->lock[i] != 0 && !(locked->lock[i] & held)) {
            return locked->lock[i];
        }
    }
    return 0;
}

// The first key of a set that has any.
static inline const key_kind *rules_key_of(const game_rules *rules, unsigned keys)
{
    return &rules->keys[__builtin_ctz(keys)];
}

#endif
