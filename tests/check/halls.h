// Straight halls in both games, which run east from a start to an exit.
#ifndef TESTS_CHECK_HALLS_H
#define TESTS_CHECK_HALLS_H

#include "doom/sketch.h"
#include "support/map_text.h"

enum {
    BAY = 128, // the length and the width of each sector of a Doom hall
    LINES_PER_BAY = 3,
    SWITCH_OPENS_DOOR = 103,
    SWITCH_EXITS = 11,
};

static inline drawn_line *north_of(sketch *map, int bay)
{
    return &map->lines[LINES_PER_BAY * bay];
}

static inline drawn_line *east_of(sketch *map, int bay)
{
    return north_of(map, bay) + 2;
}

static inline void add_thing(sketch *map, int bay, int type)
{
    size_t count = 0;
    while (map->things[count][3]) {
        count++;
    }
    memcpy(map->things[count], (int[4]){BAY * bay + BAY / 2, BAY / 2, 0, type},
           sizeof *map->things);
}

// A letter for each sector: . is a room, and D is a shut door that nothing opens.
static inline sketch doom_hall(const char *bays)
{
    sketch map = {.sector_count = (int)strlen(bays)};
    for (int i = 0; i < map.sector_count; i++) {
        int west = BAY * i, east = west + BAY, next = bays[i + 1] ? i + 1 : -1;
        map.sectors[i] =
            (drawn_sector){0, bays[i] == 'D' ? 0 : 128, "FLOOR4_8", .ceiling_flat = "CEIL3_5"};
        north_of(&map, i)[0] =
            (drawn_line){{west, BAY}, {east, BAY}, {i, -1}, .middle = "STARTAN2"};
        north_of(&map, i)[1] = (drawn_line){{east, 0}, {west, 0}, {i, -1}, .middle = "STARTAN2"};
        *east_of(&map, i) = (drawn_line){{east, BAY},
                                         {east, 0},
                                         {i, next},
                                         .step = "STARTAN2",
                                         .middle = next < 0 ? "STARTAN2" : NULL,
                                         .flags = next < 0 ? 1 : 4,
                                         .special = next < 0 ? SWITCH_EXITS : 0};
    }
    map.line_count = LINES_PER_BAY * map.sector_count + 1;
    *north_of(&map, map.sector_count) =
        (drawn_line){{0, 0}, {0, BAY}, {0, -1}, .middle = "STARTAN2"};
    add_thing(&map, 0, 1);
    return map;
}

static inline void aim_at_bay(drawn_line *line, int special, int bay)
{
    line->special = special;
    line->arguments[0] = bay + 1;
}

static inline const char *save_hall(const sketch *map)
{
    wad_file wad = wad_start();
    wad_add_map(wad, "MAP01", map, AS_DOOM);
    return wad_save(wad, "PWAD", "hall.wad");
}

typedef struct quake_entity {
    const char *keys; // in which ' stands for "; NULL ends a list
    clv_box brush;    // or zero
} quake_entity;

#define QUAKE_START                                                                                \
    {                                                                                              \
        .keys = "'classname' 'info_player_start' 'origin' '32 0 24'"                               \
    }
#define QUAKE_EXIT                                                                                 \
    {                                                                                              \
        "'classname' 'trigger_changelevel' 'map' 'next'",                                          \
        {                                                                                          \
            {900, -64, 0},                                                                         \
            {                                                                                      \
                932, 64, 128                                                                       \
            }                                                                                      \
        }                                                                                          \
    }
#define ACROSS(x)                                                                                  \
    {                                                                                              \
        {x, -64, 0},                                                                               \
        {                                                                                          \
            (x) + 16, 64, 128                                                                      \
        }                                                                                          \
    }
#define QUAKE_HALL(...) quake_hall((const quake_entity[]){__VA_ARGS__, {0}})

// 1024 long, and 128 wide and high. An entity whose keys are empty is a brush of the world.
static inline const char *quake_hall(const quake_entity *entities)
{
    g_autoptr(GString) text = g_string_new("{\n'classname' 'worldspawn'\n");
    for (int side = 0; side < 6; side++) {
        clv_box inside = {{0, -64, 0}, {1024, 64, 128}}, wall = box_grown(inside, 16);
        clv_vec3 *moved = side % 2 ? &wall.min : &wall.max;
        *moved =
            vec3_with(*moved, side / 2, vec3_along(side % 2 ? inside.max : inside.min, side / 2));
        append_map_box(text, "wall", wall);
    }
    for (const quake_entity *at = entities; at->keys; at++) {
        g_string_append_printf(text, *at->keys ? "}\n{\n%s\n" : "%s", at->keys);
        if (at->brush.min.x < at->brush.max.x) {
            append_map_box(text, strstr(at->keys, "'trigger_") ? "trigger" : "wall", at->brush);
        }
    }
    return scratch_quoted("hall.map", g_string_append(text, "}\n")->str);
}

#endif
