// Small maps for the Quake compiler, and the corpus's.
#ifndef QUAKE_MAPS_H
#define QUAKE_MAPS_H

#include "quake/engine_level.h"
#include "support/check.h"
#include "support/files.h"
#include "support/map_text.h"
#include "support/program.h"

#define BOX(x, y, z, to_x, to_y, to_z) ((clv_box){{x, y, z}, {to_x, to_y, to_z}})
#define ROOM BOX(-256, -256, 0, 256, 256, 256)
#define PLAYER "{\n\"classname\" \"info_player_start\"\n\"origin\" \"-200 -200 24\"\n}\n"

static const char *const librequake_maps[] = {
    "dm/lqdm2", "dm/lqdm3", "dm/lqdm8",   "e1/e1m4",        "e1/lq_e1m7",
    "e2/e2m2",  "e4/e4m4",  "misc/slope", "misc/old-start", "misc/start"};

static inline const char *librequake_path(const char *name)
{
    return corpus_path_of("quake-map/librequake/lq1/maps/src/%s.map", name);
}

// The world, still open for more brushes: walls 16 thick, but for those whose bits are `missing`.
static inline GString *map_of_room(clv_box inside, unsigned missing)
{
    GString *text = g_string_new("{\n\"classname\" \"worldspawn\"\n\"wad\" \"own.wad\"\n");
    for (unsigned side = 0; side < 6; side++) {
        clv_box wall = box_grown(inside, 16);
        int axis = (int)side / 2;
        wall.min = side % 2 ? vec3_with(wall.min, axis, vec3_along(inside.max, axis)) : wall.min;
        wall.max = side % 2 ? wall.max : vec3_with(wall.max, axis, vec3_along(inside.min, axis));
        if (!(missing >> side & 1)) {
            append_map_box(text, "stone", wall);
        }
    }
    return text;
}

// Ends the entity in hand, and starts one with a box.
static inline void next_entity(GString *text, const char *classname, const char *keys,
                               const char *texture, clv_box box)
{
    g_string_append_printf(text, "}\n{\n\"classname\" \"%s\"\n%s", classname, keys);
    append_map_box(text, texture, box);
}

// Each texture is 32 x 16, and its texels are its place in this list.
static inline void save_own_wad(void)
{
    static const char names[][16] = {"STONE",  "wood",   "*water", "*lava1", "*slime", "sky1",
                                     "{grate", "+0lamp", "+1lamp", "+3lamp", "+alamp", "+zodd"};
    g_autoptr(GByteArray) wad = g_byte_array_append(g_byte_array_new(), (const uint8_t *)"WAD2", 4);
    const uint32_t size = 40 + 680, header[] = {32, 16, 40, 552, 680, 712};
    append_32(wad, COUNT_OF(names));
    append_32(wad, 12 + COUNT_OF(names) * size);
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        g_byte_array_append(wad, (const uint8_t *)names[i], 16);
        for (size_t k = 0; k < COUNT_OF(header); k++) {
            append_32(wad, header[k]);
        }
        g_byte_array_set_size(wad, wad->len + 680);
        memset(wad->data + wad->len - 680, (int)i, 680);
    }
    for (uint32_t i = 0; i < COUNT_OF(names); i++) {
        const uint32_t entry[] = {12 + i * size, size, size, 0x44};
        for (size_t k = 0; k < COUNT_OF(entry); k++) {
            append_32(wad, entry[k]);
        }
        g_byte_array_append(wad, (const uint8_t *)names[i], 16);
    }
    scratch_bytes("own.wad", wad->data, wad->len);
}

// Ends the entity in hand, adds the rest, and saves the map as "own.map". Frees the text.
static inline const char *save_map(GString *text, const char *rest)
{
    save_own_wad();
    g_string_append_printf(text, "}\n%s", rest);
    const char *path = scratch_text("own.map", text->str);
    g_string_free(text, true);
    return path;
}

#define compile_own(...) run_cleave("compile", "own.map", "-o", "own.bsp", __VA_ARGS__)

#endif
