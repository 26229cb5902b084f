#include "read/quake.h"

enum {
    PALETTE_LUMP = 0x40,
    HALF_LIFE_TEXTURE = 0x43,
    QUAKE_TEXTURE = 0x44
};

// A texture is 16 x 8, with one index in each half but for index 0 in the top left corner.
typedef struct lump {
    const char *name;
    uint8_t type, left, right;
} lump;

static void add_number(GByteArray *bytes, size_t number)
{
    uint32_t stored = GUINT32_TO_LE((uint32_t)number);
    g_byte_array_append(bytes, (const uint8_t *)&stored, 4);
}

static void add_name(GByteArray *bytes, const char *name, unsigned size)
{
    char padded[64] = {0};
    g_strlcpy(padded, name, sizeof padded);
    g_byte_array_append(bytes, (const uint8_t *)padded, size);
}

// Colour i is (i, 255 - i, `blue`), so that the blue tells which palette was used.
static void add_palette(GByteArray *bytes, uint8_t blue)
{
    for (unsigned i = 0; i < 256; i++) {
        g_byte_array_append(bytes, (uint8_t[]){(uint8_t)i, (uint8_t)(255 - i), blue}, 3);
    }
}

static void add_texture(GByteArray *bytes, lump texture)
{
    add_name(bytes, texture.name, 16);
    const size_t header[] = {16, 8, 40, 168, 200, 208};
    for (size_t i = 0; i < COUNT_OF(header); i++) {
        add_number(bytes, header[i]);
    }
    for (size_t i = 0; i < 128 + 32 + 8 + 2; i++) {
        g_byte_array_append(bytes,
                            &(uint8_t){i == 0       ? 0
                                       : i % 16 < 8 ? texture.left
                                                    : texture.right},
                            1);
    }
    if (texture.type == HALF_LIFE_TEXTURE) {
        g_byte_array_append(bytes, (uint8_t[]){0, 1}, 2);
        add_palette(bytes, 3);
    }
}

// The lumps end with one that has no name. The directory comes first, at byte 12.
static GByteArray *wad_of(const lump *lumps)
{
    size_t count = 0;
    while (lumps[count].name) {
        count++;
    }
    GByteArray *wad = g_byte_array_new();
    add_name(wad, lumps[0].type == HALF_LIFE_TEXTURE ? "WAD3" : "WAD2", 4);
    add_number(wad, count);
    add_number(wad, 12);
    g_autoptr(GByteArray) contents = g_byte_array_new();
    for (size_t i = 0; i < count; i++) {
        size_t start = contents->len;
        if (lumps[i].type == PALETTE_LUMP) {
            add_palette(contents, 2);
        } else {
            add_texture(contents, lumps[i]);
        }
        add_number(wad, 12 + 32 * count + start);
        add_number(wad, contents->len - start);
        add_number(wad, contents->len - start);
        add_number(wad, lumps[i].type);
        add_name(wad, lumps[i].name, 16);
    }
    return g_byte_array_append(wad, contents->data, contents->len);
}

#define WAD(...) wad_of((lump[]){__VA_ARGS__, {0}})
#define WALL(index) ((lump){"WALL", QUAKE_TEXTURE, index, index})
#define MAP_WITH(wads) WORLD(KEY("wad", wads) CUBE("wall"))

// Takes the bytes.
static const char *save(const char *name, GByteArray *bytes)
{
    remove(scratch_path(name));
    const char *path = scratch_bytes(name, bytes->data, bytes->len);
    g_byte_array_unref(bytes);
    return path;
}

static const char *save_palette(const char *name, bool in_pak)
{
    GByteArray *bytes = g_byte_array_new();
    if (in_pak) {
        add_name(bytes, "PACK", 4);
        add_number(bytes, 12);
        add_number(bytes, 64);
        add_name(bytes, "gfx/palette.lmp", 56);
        add_number(bytes, 76);
        add_number(bytes, 768);
    }
    add_palette(bytes, in_pak ? 4 : 1);
    return save(name, bytes);
}

static clv_source *read_with_data(const char *path, const char *data)
{
    clv_source *source = NULL;
    read_options options = {.data_paths = &data, .data_path_count = 1};
    require_ok(source = read_source(path, &options, &error));
    return source;
}

static const image *picture_of(const clv_source *source, size_t brush_index)
{
    uint32_t index = look_of(source, brush_index, TOP)->texture;
    require(index < source->images.count, "brush %zu has no texture", brush_index);
    return &source->images.items[index];
}

static void assert_pixel(const image *picture, size_t at, uint8_t index, uint8_t blue,
                         uint8_t alpha)
{
    assert_memory_equal(picture->pixels + 4 * at, ((uint8_t[]){index, 255 - index, blue, alpha}),
                        4);
}

TEST(textures_fences_and_skies_are_decoded_only_if_used)
{
    save_palette("game/GFX/Palette.lmp", false);
    save("game/GFX/base.wad",
         WAD({"WALL", QUAKE_TEXTURE, 7, 255}, {"{grate", QUAKE_TEXTURE, 7, 255},
             {"sky1", QUAKE_TEXTURE, 8, 9}, {"fifteen_letters", QUAKE_TEXTURE, 5, 5},
             {"unused", QUAKE_TEXTURE, 1, 1}, {"clip", QUAKE_TEXTURE, 1, 1},
             {"PALETTE", PALETTE_LUMP, 0, 0}));
    g_autoptr(clv_source) source =
        read_text("game/maps/src/a.map",
                  WORLD(KEY("wad", "gfx/base.wad") CUBE_OF("Wall 4 2 0 1 1") CUBE("{grate")
                            CUBE("sky1") CUBE("fifteen_letters_and_more") CUBE("clip")));
    assert_int_equal(source->warnings.all.count, 0);
    assert_int_equal(source->images.count, 6);

    assert_pixel(picture_of(source, 0), 7, 7, 1, 255);
    assert_pixel(picture_of(source, 0), 8, 255, 1, 255);
    const texture_axis *uv = side_of(source, 0, TOP)->uv;
    assert_near_point(uv[0].axis, 1.0 / 16, 0, 0, 0);
    assert_near_point(uv[1].axis, 0, -1.0 / 8, 0, 0);
    assert_near(uv[0].offset, 0.25, 0);
    assert_near(uv[1].offset, 0.25, 0);

    assert_pixel(picture_of(source, 1), 8, 255, 1, 0);
    assert_blend(look_of(source, 1, TOP), CLV_BLEND_OPAQUE, 1, 0.5);

    assert_true(look_of(source, 2, TOP)->sky);
    assert_int_equal(picture_of(source, 2)->width, 8);
    assert_pixel(picture_of(source, 2), 0, 9, 1, 255);
    assert_pixel(picture_of(source, 2), 63, 8, 1, 255);
    const clv_stage *layers = source->stages.items + look_of(source, 2, TOP)->first_stage;
    assert_int_equal(look_of(source, 2, TOP)->stage_count, 2);
    assert_pixel(&source->images.items[layers[0].texture], 63, 9, 1, 255);
    assert_pixel(&source->images.items[layers[1].texture], 0, 9, 1, 0);
    assert_pixel(&source->images.items[layers[1].texture], 63, 8, 1, 255);
    assert_near(layers[1].steps[1].values[0], 2 * layers[0].steps[1].values[0], 0);
}

TEST(half_life_textures_bring_their_own_palette)
{
    save("valve/a.wad", WAD({"wall", HALF_LIFE_TEXTURE, 7, 7}));
    g_autoptr(clv_source) source = read_text("valve/a.map", MAP_WITH("\\half-life\\valve\\a.wad"));
    assert_int_equal(source->warnings.all.count, 0);
    assert_pixel(picture_of(source, 0), 1, 7, 3, 255);
}

TEST(wads_are_found_however_they_are_named_and_the_last_wins)
{
    save_palette("names/palette.lmp", false);
    save("names/first.wad", WAD(WALL(1)));
    save("names/My Wads/second.wad", WAD(WALL(2)));
    const struct {
        const char *map;
        uint8_t index;
    } cases[] = {
        {MAP_WITH("first.wad;My Wads/second.wad"), 2},
        {MAP_WITH("My Wads\\\\second.wad; first.wad ;;gone.wad;"), 1},
        {MAP_WITH("C:\\Quake\\my wads\\SECOND.WAD"), 2},
        {MAP_WITH("/home/someone/first.wad"), 1},
        {MAP_WITH("first"), 1},
        {WORLD(KEY("_wad", "first.wad") CUBE("wall")), 1},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        g_autoptr(clv_source) source = read_text("names/a.map", cases[i].map);
        assert_int_equal(source->warnings.all.count, 0);
        assert_pixel(picture_of(source, 0), 1, cases[i].index, 1, 255);
    }
}

TEST(data_paths_supply_wads_and_palettes)
{
    const char *wad = save("data/extra.wad", WAD(WALL(6), {"PALETTE", PALETTE_LUMP, 0, 0}));
    scratch_text("data/doom.wad", "IWAD");
    const char *pak = save_palette("data/id1/PAK0.PAK", true);
    const char *loose = save_palette("loose/colors.lmp", false);
    save("alone/own.wad", WAD(WALL(5)));
    const char *bare = scratch_text("alone/bare.map", MAP_WITH("gone.wad"));
    const char *own = scratch_text("alone/own.map", MAP_WITH("own.wad"));
    const struct {
        const char *map, *data;
        uint8_t index, blue;
    } cases[] = {
        {bare, wad, 6, 2},  {bare, scratch_path("data"), 6, 4}, {own, wad, 5, 2}, {own, pak, 5, 4},
        {own, loose, 5, 1},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        g_autoptr(clv_source) source = read_with_data(cases[i].map, cases[i].data);
        assert_int_equal(source->warnings.all.count, 0);
        assert_pixel(picture_of(source, 0), 1, cases[i].index, cases[i].blue, 255);
    }
}

TEST(without_a_palette_textures_are_grey_and_one_warning_says_why)
{
    save("grey/a.wad", WAD({"wall", QUAKE_TEXTURE, 17, 30}, {"b", QUAKE_TEXTURE, 1, 1}));
    g_autoptr(clv_source) source =
        read_text("grey/a.map", WORLD(KEY("wad", "a.wad") CUBE("wall") CUBE("b")));
    assert_int_equal(source->warnings.all.count, 1);
    assert_warning(source, 0, WARNING_MISSING_FILE, "gfx/palette.lmp was not found; give");
    assert_memory_equal(picture_of(source, 0)->pixels + 4 * 7, "\x25\x25\x25\xFF\xCE\xCE\xCE\xFF",
                        8);

    scratch_text("grey/gfx/palette.lmp", "too short");
    g_autoptr(clv_source) again = read_path(scratch_path("grey/a.map"));
    assert_warning(again, 0, WARNING_MISSING_FILE, "it is not 768 bytes long");
}

TEST(missing_textures_share_a_placeholder_and_a_warning)
{
    g_autoptr(clv_source) source =
        read_text("missing/a.map", WORLD(KEY("wad", "gone.wad") CUBE("a") CUBE("b") CUBE("A") CUBE(
                                       "sky1") CUBE("trigger") CUBE_OF("b" PLAIN " 8 0 0")));
    assert_int_equal(source->missing_textures.count, 3);
    assert_int_equal(source->warnings.all.count, 1);
    assert_warning(source, 0, WARNING_MISSING_TEXTURE,
                   "textures \"a\", \"b\" and 1 more are missing, as is the WAD \"gone.wad\"");
    assert_int_equal(source->images.count, 1);
    assert_string_equal(picture_of(source, 1)->name, "placeholder");
    assert_color(look_of(source, 1, TOP), 1, 1, 1);
    assert_color(look_of(source, 3, TOP), 0.45, 0.6, 0.8);
    assert_color(look_of(source, 5, TOP), 1, 0.45, 0.1);
}

TEST(a_damaged_wad_is_named_with_the_cause)
{
    const struct {
        size_t at;
        const char *bytes, *message;
    } cases[] = {
        {0, "IWAD", "a.wad: it is a Doom WAD"},
        {0, "RIFF", "a.wad: it is not a Quake or Half-Life texture WAD"},
        {4, "\xFF\xFF\xFF\xFF", "a.wad: it is cut short or damaged"},
        {8, "\xF0\xFF\xFF\xFF", "a.wad: it is cut short or damaged"},
        {12, "\xFF\xFF\xFF\xFF", "a.wad: it lies outside the file"},
        {25, "\x01", "a.wad: it is compressed"},
        {60, "\xFF\xFF\xFF\xFF", "a.wad: it is 4294967295 x 8 pixels"},
        {64, "\x7F", "a.wad: its pixels lie outside it"},
        {80, "\xFF\xFF\xFF\xFF", "a.wad: its palette lies outside it"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        GByteArray *wad = WAD({"wall", HALF_LIFE_TEXTURE, 1, 1});
        memcpy(wad->data + cases[i].at, cases[i].bytes, strlen(cases[i].bytes));
        save("damaged/a.wad", wad);
        g_autoptr(clv_source) source = read_text("damaged/a.map", MAP_WITH("a.wad"));
        assert_int_equal(source->warnings.all.count, 2);
        assert_contains(source->warnings.all.items[0].message, cases[i].message);
        assert_int_equal(source->missing_textures.count, 1);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(textures_fences_and_skies_are_decoded_only_if_used),
        cmocka_unit_test(half_life_textures_bring_their_own_palette),
        cmocka_unit_test(wads_are_found_however_they_are_named_and_the_last_wins),
        cmocka_unit_test(data_paths_supply_wads_and_palettes),
        cmocka_unit_test(without_a_palette_textures_are_grey_and_one_warning_says_why),
        cmocka_unit_test(missing_textures_share_a_placeholder_and_a_warning),
        cmocka_unit_test(a_damaged_wad_is_named_with_the_cause),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
