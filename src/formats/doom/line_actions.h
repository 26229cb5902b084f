// What a linedef's special does for a player, in Doom's, Boom's and Hexen's numbering.
#ifndef FORMATS_DOOM_LINE_ACTIONS_H
#define FORMATS_DOOM_LINE_ACTIONS_H

#include "formats/doom/map.h"

// The bits of a set of keys.
enum {
    RED_CARD = 1,
    BLUE_CARD = 2,
    YELLOW_CARD = 4,
    SKULL_SHIFT = 3,
    ALL_KEYS = 63,
};

extern const key_kind doom_keys[];

typedef enum action_kind {
    DOES_NOTHING, // when a player meets it
    DOES_UNKNOWN,
    OPENS_NO_WAY, // it closes, crushes, stops or lights the sectors of its tag
    MOVES_DOOR,
    MOVES_LIFT,
    MOVES_FLOOR,
    MOVES_CEILING,
    RAISES_BY_TEXTURE, // the floor, in the motion's direction
    BUILDS_STAIRS,     // with steps of the motion's amount
    LOWERS_DONUT,
    TELEPORTS,
    TELEPORTS_MONSTERS,
    EXITS,
    EXITS_SECRETLY,
} action_kind;

typedef struct line_action {
    action_kind kind;
    rule_cause cause;
    bool is_once;
    bool is_by_hand;                  // it moves the sector behind it, and not those of its tag
    bool is_past_doom;                // original Doom does not have it
    bool ignores_flats;               // stairs go on into a sector of any floor
    bool lands_at_line, lands_behind; // it teleports to a side of another linedef with its tag
    double tag, landing_id;
    uint8_t lock[MOST_KEYS];
    part_motion motion;
} line_action;

line_action line_action_of(const doom_map *map, const map_linedef *line);

// The action that this special has in Doom's numbering.
line_action doom_action(int special, double tag);

#endif
