#include "formats/quake/styles.h"

// The game has 64 styles, and switches the upper half.
enum {
    FIRST_SWITCHED = 32,
    MOST_SWITCHED = 32,
    STARTS_OFF = 1, // among an entity's spawnflags
};

bool styles_assign(map_text *parsed, clv_error *error)
{
    const char *names[MOST_SWITCHED];
    size_t count = 0;
    for (size_t i = 0; i < parsed->entities.count; i++) {
        map_entity *thing = &parsed->entities.items[i];
        const char *name = entity_text(thing, "targetname");
        if (!entity_is(thing, "light...") || !*name) {
            continue;
        }
        size_t own = 0;
        while (own < count && strcmp(names[own], name) != 0) {
            own++;
        }
        if (own == MOST_SWITCHED) {
            return FAIL(error, CLV_ERROR_LIMIT,
                        "line %u: the game can switch lights of only %d names", thing->line,
                        MOST_SWITCHED);
        }
        names[own] = name;
        count += own == count;
        g_autofree char *style = g_strdup_printf("%zu", FIRST_SWITCHED + own);
        if (!map_text_set_key(parsed, thing, "style", style)) {
            return FAIL_MEMORY(error);
        }
    }
    return true;
}

void styles_find_patterns(const map_text *parsed, const char *patterns[STYLE_COUNT])
{
    // Two flickers, three candles, two strobes, three pulses and a fluorescent tube. These are the
    // values that the game's levels were made for.
    static const char *const usual[STYLE_COUNT] = {
        [1] = "mmnmmommommnonmmonqnmmo",
        [6] = "nmonqnmomnmomomno",
        [3] = "mmmmmaaaaammmmmaaaaaabcdefgabcdefg",
        [7] = "mmmaaaabcdefgmmmmaaaammmaamm",
        [8] = "mmmaaammmaaammmabcdefaaaammmmabcdefmmmaaaa",
        [4] = "ma",
        [9] = "aaaaaaaazzzzzzzz",
        [2] = "abcdefghijklmnopqrstuvwxyzyxwvutsrqponmlkjihgfedcba",
        [5] = "jklmnopqrstuvwxyzyxwvutsrqponmlkj",
        [11] = "abcdefghijklmnopqrrqponmlkjihgfedcba",
        [10] = "mmamammmmammamamaaamammma",
    };
    memcpy(patterns, usual, sizeof usual);
    for (size_t i = 0; i < parsed->entities.count; i++) {
        const map_entity *thing = &parsed->entities.items[i];
        double style = entity_number(thing, "style");
        if (entity_is(thing, "light...") && style >= FIRST_SWITCHED && style < NO_STYLE) {
            patterns[(size_t)style] =
                fmod(entity_number(thing, "spawnflags"), 2) == STARTS_OFF ? "a" : NULL;
        }
    }
}
