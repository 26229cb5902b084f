#include "formats/doom/thing_traits.h"

#include "formats/doom/line_actions.h"

// clang-format off
#define START(type, name) {type, name, FIGURE_START, 16, 56, true}
#define MONSTER(type, name, radius, height) {type, name, FIGURE_MONSTER, radius, height, true}
#define ITEM(type, name) {type, name, FIGURE_ITEM, 20, 16, false}

static const thing_traits named[] = {
    START(1, "player 1 start"), START(2, "player 2 start"), START(3, "player 3 start"),
    START(4, "player 4 start"), START(11, "deathmatch start"),
    MONSTER(3004, "zombieman", 20, 56), MONSTER(9, "shotgun guy", 20, 56),
    MONSTER(65, "chaingunner", 20, 56), MONSTER(3001, "imp", 20, 56),
    MONSTER(3002, "demon", 30, 56), MONSTER(58, "spectre", 30, 56),
    MONSTER(3006, "lost soul", 16, 56), MONSTER(3005, "cacodemon", 31, 56),
    MONSTER(69, "hell knight", 24, 64), MONSTER(3003, "baron of hell", 24, 64),
    MONSTER(68, "arachnotron", 64, 64), MONSTER(71, "pain elemental", 31, 56),
    MONSTER(66, "revenant", 20, 56), MONSTER(67, "mancubus", 48, 64),
    MONSTER(64, "arch-vile", 20, 56), MONSTER(7, "spider mastermind", 128, 100),
    MONSTER(16, "cyberdemon", 40, 110), MONSTER(84, "SS guard", 20, 56),
    MONSTER(72, "Commander Keen", 16, 72), MONSTER(88, "boss brain", 16, 16),
    ITEM(8, "backpack"), ITEM(17, "cell pack"), ITEM(82, "super shotgun"), ITEM(83, "megasphere"),
    ITEM(2001, "shotgun"), ITEM(2002, "chaingun"), ITEM(2003, "rocket launcher"),
    ITEM(2004, "plasma rifle"), ITEM(2005, "chainsaw"), ITEM(2006, "BFG"), ITEM(2007, "clip"),
    ITEM(2008, "shells"), ITEM(2010, "rocket"), ITEM(2011, "stimpack"), ITEM(2012, "medikit"),
    ITEM(2013, "soulsphere"), ITEM(2014, "health bonus"), ITEM(2015, "armor bonus"),
    ITEM(2018, "green armor"), ITEM(2019, "blue armor"), ITEM(2022, "invulnerability"),
    ITEM(2023, "berserk"), ITEM(2024, "invisibility"), ITEM(2025, "radiation suit"),
    ITEM(2026, "computer map"), ITEM(2045, "light goggles"), ITEM(2046, "box of rockets"),
    ITEM(2047, "cell"), ITEM(2048, "box of bullets"), ITEM(2049, "box of shells"),
    {14, "teleport landing", FIGURE_OTHER, 16, 56, false},
    {54, "large tree", FIGURE_OTHER, 32, 16, true},
    {2035, "barrel", FIGURE_OTHER, 10, 42, true},
};

// Runs of the types of pillars, lamps, trees and the like, which stand in the way.
static const int obstacles[][2] = {{25, 33}, {35, 37}, {41, 53}, {55, 57}, {70, 70}, {73, 78},
                                   {85, 86}, {2028, 2028}};
// clang-format on

int thing_key_of(int type)
{
    static const int types[] = {13, 5, 6, 38, 40, 39};
    for (int i = 0; i < (int)COUNT_OF(types); i++) {
        if (types[i] == type) {
            return i;
        }
    }
    return -1;
}

thing_traits thing_traits_of(double type)
{
    for (size_t i = 0; i < COUNT_OF(named); i++) {
        if (named[i].type == type) {
            return named[i];
        }
    }
    thing_traits other = {(int)type, "thing", FIGURE_OTHER, 20, 16, false};
    if (thing_key_of(other.type) >= 0) {
        other.name = doom_keys[thing_key_of(other.type)].name;
        other.kind = FIGURE_KEY;
    }
    for (size_t i = 0; i < COUNT_OF(obstacles); i++) {
        if (type >= obstacles[i][0] && type <= obstacles[i][1]) {
            other = (thing_traits){other.type, "obstacle", FIGURE_OTHER, 16, 16, true};
        }
    }
    return other;
}
