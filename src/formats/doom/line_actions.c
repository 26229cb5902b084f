#include "formats/doom/line_actions.h"

// In units and seconds. The game has a few speeds of each, of which these are the commonest.
#define DOOR_SPEED 70.0
#define LIFT_SPEED 140.0
#define FLOOR_SPEED 35.0
#define DOOR_WAIT (150 / 35.0)
#define LIFT_WAIT 3.0

// An open door stops this far below the lowest ceiling beside it.
#define DOOR_LIP 4.0

const key_kind doom_keys[] = {{"red keycard", 0xe02020},    {"blue keycard", 0x2060f0},
                              {"yellow keycard", 0xe8b800}, {"red skull key", 0xe02020},
                              {"blue skull key", 0x2060f0}, {"yellow skull key", 0xe8b800}};

// How Doom's and Boom's specials are set off, in the order of Boom's generalised ones: by walking,
// by a switch, by a gun or by hand, and each once or repeatedly.
// clang-format off
enum { W1, WR, S1, SR, G1, GR, D1, DR, ACTIVATIONS };

#define DOOR(how) {GOAL_LOWEST, CEILING, 1, -DOOR_LIP, HABIT_##how, DOOR_SPEED, DOOR_WAIT}
#define LIFT(goal, flat, how) {GOAL_##goal, flat, -1, 0, HABIT_##how, LIFT_SPEED, LIFT_WAIT}
#define MOVE(goal, flat, direction, amount) {GOAL_##goal, flat, direction, amount, HABIT_ONCE, FLOOR_SPEED, 0}
#define STILL {GOAL_FURTHER, FLOOR, 0, 0, HABIT_ONCE, FLOOR_SPEED, 0}

// A floor that is sent to a height on the wrong side of it goes there at once, so some have no
// direction. Each list ends with 0.
static const struct {
    action_kind kind;
    part_motion motion;
    int16_t specials[ACTIVATIONS][26];
} doom_actions[] = {
    {MOVES_DOOR, DOOR(DOOR), {[W1] = {4, 108}, {90, 105}, {29, 111}, {63, 114}, [DR] = {1, 26, 27, 28, 117}}},
    {MOVES_DOOR, DOOR(ONCE), {{2, 109}, {86, 106}, {103, 112, 133, 135, 137}, {61, 99, 115, 134, 136},
                              [GR] = {46}, {31, 32, 33, 34, 118}}},
    {MOVES_LIFT, LIFT(LOWEST, FLOOR, SHUTTLE), {{10, 121}, {88, 120}, {21, 122}, {62, 123}}},
    {MOVES_LIFT, LIFT(LOWEST, FLOOR, FOREVER), {{53}, {87}, {162}, {181}}},
    {MOVES_FLOOR, MOVE(LOWEST, FLOOR, -1, 0), {{37, 38}, {82, 84}, {23, 159}, {60, 177}}},
    {MOVES_FLOOR, MOVE(HIGHEST, FLOOR, 0, 0), {{19}, {83}, {102}, {45}}},
    {MOVES_FLOOR, MOVE(HIGHEST, FLOOR, 0, 8), {{36}, {98}, {71}, {70}}},
    {MOVES_FLOOR, MOVE(NEXT, FLOOR, -1, 0), {{219}, {220}, {221}, {222}}},
    {MOVES_FLOOR, MOVE(NEXT, FLOOR, 1, 0), {{22, 119, 130}, {95, 128, 129}, {18, 20, 131}, {68, 69, 132}, {47}}},
    {MOVES_FLOOR, MOVE(LOWEST, CEILING, 0, 0), {{5}, {91}, {101}, {64}, {24}}},
    {MOVES_FLOOR, MOVE(LOWEST, CEILING, 0, -8), {{56}, {94}, {55}, {65}}},
    {MOVES_FLOOR, MOVE(FURTHER, FLOOR, 1, 24), {{58, 59, 143}, {92, 93, 148}, {15, 160, 161}, {66, 179, 180}}},
    {MOVES_FLOOR, MOVE(FURTHER, FLOOR, 1, 32), {{144}, {149}, {14}, {67}}},
    {MOVES_FLOOR, MOVE(FURTHER, FLOOR, 1, 512), {{142}, {147}, {140}, {178}}},
    {MOVES_CEILING, MOVE(HIGHEST, CEILING, 0, 0), {{40}, {151}, {166}, {186}}},
    {RAISES_BY_TEXTURE, MOVE(FURTHER, FLOOR, 1, 0), {{30}, {96}, {158}, {176}}},
    {BUILDS_STAIRS, MOVE(POSITION, FLOOR, 0, 8), {{8}, {256}, {7}, {258}}},
    {BUILDS_STAIRS, MOVE(POSITION, FLOOR, 0, 16), {{100}, {257}, {127}, {259}}},
    {LOWERS_DONUT, MOVE(POSITION, FLOOR, 0, 0), {{146}, {155}, {9}, {191}}},
    {TELEPORTS, STILL, {{39, 207}, {97, 208}, {174, 209}, {195, 210}}},
    {TELEPORTS, STILL, {{243, 262}, {244, 263}}},
    {TELEPORTS_MONSTERS, STILL, {{125, 268}, {126, 269}}},
    {EXITS, STILL, {[W1] = {52}, [S1] = {11}, [G1] = {197}}},
    {EXITS_SECRETLY, STILL, {[W1] = {124}, [S1] = {51}, [G1] = {198}}},
    {OPENS_NO_WAY, STILL,
     {{3, 6, 12, 13, 16, 17, 25, 35, 44, 54, 57, 104, 110, 141, 145, 153, 199, 200, 239},
      {72, 73, 74, 75, 76, 77, 79, 80, 81, 89, 107, 150, 152, 154, 156, 157, 201, 202, 240},
      {41, 49, 50, 113, 163, 164, 165, 167, 168, 169, 170, 171, 172, 173, 175, 189, 203, 204, 241},
      {42, 43, 78, 116, 138, 139, 182, 183, 184, 185, 187, 188, 190, 192, 193, 194, 196, 205, 206}}},
};

// Scrollers, lights, false floors, friction, skies, slopes, and lines that teleport only monsters.
static const int16_t idle_specials[] = {48, 85, 213, 214, 215, 218, 223, 242, 245, 246, 249, 250, 251,
                                        254, 255, 260, 261, 264, 265, 266, 267, 271, 272,
                                        340, 341, 342, 343, 344, 345, 346, 347, 0};

// These lead to the front of another linedef, and those to its back.
static const int16_t line_teleporters[2][3] = {{243, 244}, {262, 263}};

// The specials that need each colour of key, in the order of the keys.
static const int16_t locked_specials[3][5] = {{28, 33, 134, 135}, {26, 32, 99, 133}, {27, 34, 136, 137}};

// Boom's generalised floors and ceilings, by their targets.
static const part_motion floor_targets[] = {
    MOVE(HIGHEST, FLOOR, 0, 0), MOVE(LOWEST, FLOOR, -1, 0), MOVE(NEXT, FLOOR, 1, 0), MOVE(LOWEST, CEILING, 0, 0),
    MOVE(OWN, CEILING, 0, 0), MOVE(FURTHER, FLOOR, 1, 0), MOVE(FURTHER, FLOOR, 1, 24), MOVE(FURTHER, FLOOR, 1, 32)};
static const part_motion ceiling_targets[] = {
    MOVE(HIGHEST, CEILING, 0, 0), MOVE(LOWEST, CEILING, 0, 0), MOVE(NEXT, CEILING, 1, 0), MOVE(HIGHEST, FLOOR, 0, 0),
    MOVE(OWN, FLOOR, 0, 0), MOVE(FURTHER, CEILING, 1, 0), MOVE(FURTHER, CEILING, 1, 24), MOVE(FURTHER, CEILING, 1, 32)};
static const part_motion lift_targets[] = {
    LIFT(LOWEST, FLOOR, SHUTTLE), LIFT(NEXT, FLOOR, SHUTTLE), LIFT(LOWEST, CEILING, SHUTTLE), LIFT(LOWEST, FLOOR, FOREVER)};

// A motion that goes further takes its amount from the third argument.
static const struct {
    action_kind kind;
    part_motion motion;
    int16_t specials[6];
} hexen_actions[] = {
    {MOVES_DOOR, DOOR(ONCE), {11}},
    {MOVES_DOOR, DOOR(DOOR), {12, 13, 202}},
    {MOVES_LIFT, LIFT(LOWEST, FLOOR, SHUTTLE), {62, 203, 206}},
    {MOVES_LIFT, LIFT(LOWEST, FLOOR, FOREVER), {60, 207}},
    {MOVES_FLOOR, MOVE(LOWEST, FLOOR, -1, 0), {21}},
    {MOVES_FLOOR, MOVE(HIGHEST, FLOOR, -1, 0), {242}},
    {MOVES_FLOOR, MOVE(HIGHEST, FLOOR, 1, 0), {24}},
    {MOVES_FLOOR, MOVE(NEXT, FLOOR, -1, 0), {22}},
    {MOVES_FLOOR, MOVE(NEXT, FLOOR, 1, 0), {25}},
    {MOVES_FLOOR, MOVE(LOWEST, CEILING, 1, 0), {238}},
    {MOVES_FLOOR, MOVE(FURTHER, FLOOR, -1, 0), {20}},
    {MOVES_FLOOR, MOVE(FURTHER, FLOOR, 1, 0), {23}},
    {MOVES_CEILING, MOVE(FURTHER, CEILING, 1, 0), {41}},
    {TELEPORTS, STILL, {70, 71}},
    {EXITS, STILL, {74, 75, 243}},
    {EXITS_SECRETLY, STILL, {244}},
};
// clang-format on

enum {
    LAST_OF_DOOM = 141,
    // The first of each kind of Boom's generalised specials.
    BOOM_CRUSHERS = 0x2F80,
    BOOM_STAIRS = 0x3000,
    BOOM_LIFTS = 0x3400,
    BOOM_LOCKED_DOORS = 0x3800,
    BOOM_DOORS = 0x3C00,
    BOOM_CEILINGS = 0x4000,
    BOOM_FLOORS = 0x6000,
    END_OF_BOOM = 0x8000,
    BOOM_BY_TEXTURE = 5,
    HEXEN_LOCKED_DOOR = 13,
    ZDOOM_EITHER_KEY = 129, // of the first colour; the others follow
};

static bool is_listed(int special, const int16_t *list)
{
    while (*list != 0 && *list != special) {
        list++;
    }
    return *list != 0;
}

static line_action activated(int activation, double tag)
{
    static const rule_cause causes[] = {CAUSE_TOUCH, CAUSE_USE, CAUSE_SHOT, CAUSE_USE};
    return (line_action){.cause = causes[activation / 2],
                         .is_once = activation % 2 == 0,
                         .is_by_hand = activation >= D1,
                         .tag = tag};
}

static uint8_t either_key(int color)
{
    return (uint8_t)((1 | 1 << SKULL_SHIFT) << color);
}

// The key is 0 for any, 1 to 6 for one, and 7 for all.
static void lock_boom_door(line_action *door, int key, bool takes_either)
{
    for (int i = 0, count = 0; i < 6; i++) {
        if (key == i + 1 || key == 7) {
            door->lock[count++] = takes_either ? either_key(i % 3) : (uint8_t)(1 << i);
        }
    }
    door->lock[0] = key == 0 ? ALL_KEYS : door->lock[0];
}

static void move_boom_flat(line_action *made, int special)
{
    bool is_floor = special >= BOOM_FLOORS;
    int target = special >> 7 & 7, direction = special >> 6 & 1 ? 1 : -1;
    made->motion = (is_floor ? floor_targets : ceiling_targets)[target];
    if (made->motion.direction > 0) {
        made->motion.direction = direction;
        made->motion.amount *= direction;
    }
    made->kind = target != BOOM_BY_TEXTURE ? (is_floor ? MOVES_FLOOR : MOVES_CEILING)
                 : is_floor                ? RAISES_BY_TEXTURE
                                           : DOES_UNKNOWN;
}

// A generalised special is made of fields of bits, of which the lowest say how it is set off.
static line_action generalised_action(int special, double tag)
{
    static const part_motion doors[] = {DOOR(DOOR), DOOR(ONCE)};
    static const double steps[] = {4, 8, 16, 24};
    line_action made = activated(special & 7, tag);
    made.kind = OPENS_NO_WAY;
    if (special >= BOOM_CEILINGS) {
        move_boom_flat(&made, special);
    } else if (special >= BOOM_DOORS) {
        made.kind = special >> 6 & 1 ? OPENS_NO_WAY : MOVES_DOOR;
        made.motion = doors[special >> 5 & 1];
    } else if (special >= BOOM_LOCKED_DOORS) {
        made.kind = MOVES_DOOR;
        made.motion = doors[special >> 5 & 1];
        lock_boom_door(&made, special >> 6 & 7, special >> 9 & 1);
    } else if (special >= BOOM_LIFTS) {
        made.kind = MOVES_LIFT;
        made.motion = lift_targets[special >> 8 & 3];
    } else if (special >= BOOM_STAIRS) {
        made.kind = BUILDS_STAIRS;
        made.motion = (part_motion)MOVE(POSITION, FLOOR, 0,
                                        steps[special >> 6 & 3] * (special >> 8 & 1 ? 1 : -1));
        made.ignores_flats = special >> 9 & 1;
    }
    return made;
}

static line_action numbered_action(int special, double tag)
{
    for (size_t i = 0; i < COUNT_OF(doom_actions); i++) {
        for (int activation = 0; activation < ACTIVATIONS; activation++) {
            if (is_listed(special, doom_actions[i].specials[activation])) {
                line_action made = activated(activation, tag);
                made.kind = doom_actions[i].kind;
                made.motion = doom_actions[i].motion;
                made.lands_behind = is_listed(special, line_teleporters[1]);
                made.lands_at_line = made.lands_behind || is_listed(special, line_teleporters[0]);
                return made;
            }
        }
    }
    return (line_action){.kind = is_listed(special, idle_specials) ? DOES_NOTHING : DOES_UNKNOWN};
}

line_action doom_action(int special, double tag)
{
    line_action made = special >= BOOM_CRUSHERS && special < END_OF_BOOM
                           ? generalised_action(special, tag)
                           : numbered_action(special, tag);
    for (int color = 0; color < 3; color++) {
        made.lock[0] |= is_listed(special, locked_specials[color]) ? either_key(color) : 0;
    }
    made.is_past_doom = special > LAST_OF_DOOM || special == 78 || special == 85;
    return made;
}

static line_action hexen_action(const map_linedef *line)
{
    int special = (int)line->special;
    line_action made = {.kind = DOES_UNKNOWN, .tag = line->arguments[0], .is_past_doom = true};
    for (size_t i = 0; i < COUNT_OF(hexen_actions); i++) {
        if (is_listed(special, hexen_actions[i].specials)) {
            made.kind = hexen_actions[i].kind;
            made.motion = hexen_actions[i].motion;
        }
    }
    made.cause = line->by_use || line->by_push ? CAUSE_USE
                 : line->by_crossing           ? CAUSE_TOUCH
                 : line->by_shot               ? CAUSE_SHOT
                                               : CAUSE_NONE;
    made.is_once = !line->repeats;
    made.is_by_hand = made.tag == 0 && made.kind >= MOVES_DOOR && made.kind <= MOVES_CEILING;
    if (made.motion.goal == GOAL_FURTHER) {
        made.motion.amount = made.motion.direction * line->arguments[2];
    }
    if (made.kind == TELEPORTS) {
        made.landing_id = line->arguments[0];
        made.tag = line->arguments[1];
    }
    // ZDoom's first six locks are for one key each, and take the other of its colour too.
    int lock = (int)(special == HEXEN_LOCKED_DOOR ? line->arguments[3] : line->lock);
    lock -= lock >= ZDOOM_EITHER_KEY ? ZDOOM_EITHER_KEY : 1;
    made.lock[0] = lock >= 0 && lock < 6 ? either_key(lock % 3) : 0;
    return made;
}

line_action line_action_of(const doom_map *map, const map_linedef *line)
{
    return line->special == 0        ? (line_action){.kind = DOES_NOTHING}
           : map->has_hexen_specials ? hexen_action(line)
                                     : doom_action((int)line->special, line->arguments[0]);
}
