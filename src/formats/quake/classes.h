// The classes of entity that Quake has, and which entities are there at a skill and in a mode.
#ifndef FORMATS_QUAKE_CLASSES_H
#define FORMATS_QUAKE_CLASSES_H

#include "formats/quake/game.h"
#include "formats/quake/map_text.h"

enum {
    SILVER_KEY = 1,
    GOLD_KEY = 2,
    HARDEST_SKILL = 3,
};

extern const key_kind quake_keys[];

// How a level is played.
typedef struct quake_play {
    quake_game game;
    play_request asked; // with the skill filled in
} quake_play;

// `game` is what the textures or the file's version tell. Half-Life is also told by its entities.
// Fails for a skill that the game does not have.
bool quake_play_of(const reader *in, const map_text *parsed, quake_game game, quake_play *play);

bool entity_has_flag(const map_entity *thing, unsigned flag);
bool entity_is_present(const map_entity *thing, quake_play play);

// Unless a skill or a mode is asked for, the brushes of every entity are drawn.
static inline bool entity_is_filtered_out(const map_entity *thing, quake_play play)
{
    return (play.asked.has_skill || play.asked.has_mode) && !entity_is_present(thing, play);
}

typedef enum class_shape {
    SHAPE_POINT,
    SHAPE_BRUSHES,
    SHAPE_EITHER,
} class_shape;

typedef struct entity_class {
    const char *name; // a pattern, as for name_matches
    figure_kind kind;
    class_shape shape;
    int16_t box[4];    // about its origin: the least and the most across, and then in height
    const char *model; // in the game's folder, or NULL
} entity_class;

// NULL unless it is a class of Quake or of its compilers, or an item of Quake III in that game.
const entity_class *entity_class_of(const map_entity *thing, quake_game game);

// Of a point entity of any class.
clv_box entity_box(const map_entity *thing, quake_game game);

#endif
