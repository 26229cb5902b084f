// A tiny IWAD, a room to vary, and ways to look at what is made of them.
#ifndef TESTS_DOOM_SMALL_GAME_H
#define TESTS_DOOM_SMALL_GAME_H

#include "doom/sketch.h"
#include "level/tree.h"
#include "support/program.h"

static inline void hide_installed_games(void)
{
    g_unsetenv("DOOMWADDIR");
    g_unsetenv("DOOMWADPATH");
    g_setenv("XDG_DATA_HOME", scratch_path("nothing"), TRUE);
    g_setenv("XDG_DATA_DIRS", scratch_path("nothing"), TRUE);
}

static inline GByteArray *ramp(int count, int first, int step)
{
    GByteArray *bytes = pack(NULL, "");
    for (int i = 0; i < count; i++) {
        pack(bytes, "1", first + i * step / 3);
    }
    return bytes;
}

// Every column is the same: runs of two texels, starting at the given rows.
static inline GByteArray *patch(int width, int height, int color, const char *starts)
{
    GByteArray *bytes = pack(NULL, "2222", width, height, width / 2, height - 3);
    for (int i = 0; i < width; i++) {
        pack(bytes, "4", 8 + 4 * width);
    }
    for (; *starts; starts++) {
        pack(bytes, "111111", (uint8_t)*starts, 2, 0, color, color + 90, 0);
    }
    return pack(bytes, "1", 255);
}

// Index i is the grey i. The flat WALL shares its name with a texture.
static inline const char *small_iwad(void)
{
    wad_file wad = wad_start();
    wad_add(wad, "PLAYPAL", ramp(768, 0, 1));
    wad_add(wad, "PNAMES", pack(NULL, "4nnn", 3, "stripe", "TALL", "ABSENT"));
    GByteArray *table = pack(NULL, "4444", 3, 16, 48, 80);
    pack(table, "n422422224", "WALL", 0, 32, 48, 0, 1, 2, 0, 0, 0);
    pack(table, "n422422224", "TOWER", 0, 2, 400, 0, 1, 0, 0, 1, 0);
    pack(table, "n422422224", "HOLED", 0, 8, 8, 0, 1, 0, 0, 2, 0);
    wad_add(wad, "TEXTURE1", table);
    wad_add(wad, "STRIPE", patch(20, 48, 100, "\x01\x08\x20"));
    wad_add(wad, "TALL", patch(2, 400, 70, "\xFE\x64"));
    wad_add(wad, "F_START", NULL);
    const char *flats[] = {"FLAT", "WALL", "NUKAGE1", "NUKAGE2", "NUKAGE3"};
    for (int i = 0; i < 5; i++) {
        wad_add(wad, flats[i], ramp(4096, 10 + i, 5));
    }
    wad_add(wad, "F_END", NULL);
    wad_add(wad, "S_START", NULL);
    const char *views[] = {"TROOA1", "TROOA2A8", "TROOA3A7", "TROOA4A6", "TROOA5"};
    for (int i = 0; i < 5; i++) {
        wad_add(wad, views[i], patch(10 + i, 30, 50, "\x01"));
    }
    wad_add(wad, "S_END", NULL);
    return wad_save(wad, "IWAD", "game/DOOM2.WAD");
}

// A room of 256 by 256, round a raised square from 96 to 160.
static inline sketch room(void)
{
    sketch map = {
        .sectors = {{0, 128, "FLAT", "FLAT", NULL, 0, 0}, {24, 100, "NUKAGE2", "WALL", NULL, 0, 0}},
        .sector_count = 2,
        .things = {{32, 40, 45, 1}, {128, 128, 90, 3001}}};
    sketch_square(&map, 0, 256, 0, -1);
    sketch_square(&map, 96, 160, 1, 0);
    return map;
}

static inline const char *saved(const sketch *map, map_format format)
{
    wad_file wad = wad_start();
    wad_add_map(wad, "MAP01", map, format);
    return wad_save(wad, "PWAD", "map.wad");
}

// It must have that one warning, or none.
static inline document open_path(const char *path, const char *warned)
{
    const char *iwad = small_iwad();
    document opened = open_sound(path, (read_options){.data_paths = &iwad, .data_path_count = 1});
    require(opened.level.warnings.all.count == (warned != NULL), "%zu warnings: %s",
            opened.level.warnings.all.count,
            opened.level.warnings.all.count ? opened.level.warnings.all.items[0].message : "");
    assert_contains(warned ? opened.level.warnings.all.items[0].message : "", warned ? warned : "");
    assert_sweeps_stay_in_the_open(&opened);
    return opened;
}

static inline void assert_place(const document *opened, clv_vec3 point, clv_contents contents,
                                uint32_t sector)
{
    clv_location found = clv_cells_locate(opened->level.cells, point);
    assert_int_equal(found.contents, contents);
    assert_int_equal(found.sector, sector);
}

static inline uint32_t polygon_on(const document *opened, clv_vec3 from, clv_vec3 to)
{
    clv_hit hit = clv_tree_trace(opened->level.tree, from, to);
    require(hit.hit, "nothing is hit");
    return hit.polygon;
}

// What is seen eastward from beside the square, at this height.
static inline uint32_t polygon_at(const document *opened, double height)
{
    return polygon_on(opened, (clv_vec3){50, 130, height}, (clv_vec3){300, 130, height});
}

static inline const clv_material *look_at(const document *opened, double height)
{
    return scene_material_of(opened->level.scene, polygon_at(opened, height));
}

static inline const uint8_t *texel(const document *opened, uint32_t image_index, size_t x, size_t y)
{
    const image *shown = &opened->level.scene->source->images.items[image_index];
    return shown->pixels + 4 * (y * (size_t)shown->width + x);
}

// In which ' stands for ".
static inline GByteArray *text_lump(const char *text)
{
    return g_byte_array_new_take((uint8_t *)g_strdelimit(g_strdup(text), "'", '"'), strlen(text));
}

// The map, and a text lump beside it.
static inline const char *saved_with(const sketch *map, map_format format, const char *name,
                                     const char *text)
{
    wad_file wad = wad_start();
    wad_add_map(wad, "MAP01", map, format);
    wad_add(wad, name, text_lump(text));
    return wad_save(wad, "PWAD", "map.wad");
}

// The material straight below or above the middle of the square.
static inline const clv_material *flat_of_square(const document *opened, int which)
{
    clv_vec3 end = {120, 130, which == FLOOR ? -100 : 300};
    return scene_material_of(opened->level.scene,
                             polygon_on(opened, (clv_vec3){120, 130, 50}, end));
}

// A picture of 64 by 64 pixels, through a field of view of 90 degrees.
static inline png_picture picture_with(const char *path, const char *eye, const char *target,
                                       const char *option, const char *value)
{
    succeeded(run_cleave("render", path, "--data", small_iwad(), "-o", "a.png", "--size", "64x64",
                         "--fov", "90", "--samples", "1", "--eye", eye, "--target", target, option,
                         value));
    return load_png(scratch_path("a.png"));
}

#endif
