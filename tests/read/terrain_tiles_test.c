// A terrain's tiles from an image or a Tiled map.
#include "draw/terrain_colors.h"
#include "read/reading.h"

static const char *level_with(const char *members)
{
    g_autofree char *text = g_strdup_printf(
        "{'cleave': 1, 'terrain': {'heights': [[0,0,0,0], [0,0,0,0]], %s}}", members);
    return scratch_quoted("land.level.json", text);
}

static void assert_tiles(const char *members, uint16_t first, uint16_t second, uint16_t third)
{
    g_autoptr(clv_source) source = read_path(level_with(members));
    assert_memory_equal(source->terrains.items->tiles, ((uint16_t[]){first, second, third}), 6);
    assert_int_equal(source->warnings.all.count, 0);
}

TEST(an_images_greys_are_numbers_and_its_colours_choose_the_nearest_tile)
{
    scratch_png("grey.png", 3, "\4\4\4\xff\7\7\7\0\2\2\2\xff");
    assert_tiles("'tiles': 'grey.png'", 4, TILE_HOLE, 2);
    scratch_png("atlas.png", 3, "\xff\0\0\xff\0\xff\0\xff\0\0\xff\xff");
    scratch_png("paint.png", 3, "\0\x10\xc0\xff\xe0\x20\0\xff\x10\x90\x10\xff");
    assert_tiles("'tiles': 'paint.png', 'atlas': 'atlas.png', 'tile_pixels': 1", 2, 0, 1);
    assert_tiles("'tiles': 'paint.png', 'tile_colors': [[0,0,1], [0,1,0], [1,0,0]]", 0, 2, 1);
    scratch_png("one.png", 1, "\3\3\3\xff");
    assert_tiles("'tiles': 'one.png'", 3, 3, 3);
    assert_refused(level_with("'tiles': 'grey.png', 'atlas': 'atlas.png', 'tile_pixels': 1"),
                   CLV_ERROR_FORMAT,
                   "terrain.tiles: grey.png: pixel 0, 0: its grey of 4 is beyond");
}

// Two tiles of 2 x 2 pixels, with a margin and a gap. Their reds are 1, 2 over 3, 4; and 200 with
// one pixel clear.
static void save_tileset(void)
{
    const uint8_t reds[4][7] = {{0}, {0, 1, 2, 0, 200, 200, 0}, {0, 3, 4, 0, 200, 255, 0}, {0}};
    uint8_t pixels[28][3] = {0};
    for (int i = 0; i < 28; i++) {
        pixels[i][0] = reds[i / 7][i % 7];
    }
    assert_true(stbi_write_png(scratch_path("sets/sheet.png"), 7, 4, 3, pixels, 0));
    scratch_text("sets/sheet.tsx", "<tileset tilewidth='2' tileheight='2' margin='1' spacing='1'>"
                                   "<image source='sheet.png' trans='ff0000'/></tileset>");
}

static const char *level_of_tmx(const char *attributes, const char *layers)
{
    save_tileset();
    g_autofree char *text = g_strdup_printf(
        "<?xml version='1.0'?>\n<map width='3' height='1' tilewidth='2' tileheight='2' %s>"
        "<tileset firstgid='5' source='sets/sheet.tsx'/>%s</map>",
        attributes, layers);
    scratch_text("map.tmx", text);
    return level_with("'tiles': 'map.tmx'");
}

static void assert_reds(const clv_source *source, uint32_t column, const char *expected)
{
    const terrain *ground = source->terrains.items;
    const uint8_t *corner = terrain_atlas_pixels(source, ground, ground->tiles[column]);
    const uint8_t *below = corner + 4 * source->images.items[ground->atlas].width;
    assert_memory_equal(((uint8_t[]){corner[0], corner[4], below[0], below[4]}), expected, 4);
}

// Tile 5; nothing; and tile 5 turned clockwise, which Tiled writes as two flips.
static void assert_usual_map(const char *level)
{
    g_autoptr(clv_source) source = read_path(level);
    assert_reds(source, 0, "\1\2\3\4");
    assert_int_equal(source->terrains.items->tiles[1], TILE_HOLE);
    assert_reds(source, 2, "\3\1\4\2");
    assert_int_equal(source->warnings.all.count, 0);
}

TEST(every_encoding_of_a_tiled_map_gives_the_same_tiles)
{
    const char *layers[] = {
        "<layer><data encoding='csv'>\r\n5,0,2684354565\r\n</data></layer>",
        "<layer><data><tile gid='5'/><tile/><tile gid='2684354565'/></data></layer>",
        "<layer><data encoding='base64'>\n  BQAAAAAAAAAFAACg\n</data></layer>",
        "<layer><data encoding='base64' compression='zlib'>eJxjZYAAVgaGBQAA/ACr</data></layer>",
        ("<layer><data encoding='base64' "
         "compression='gzip'>H4sIAAAAAAACA2NlgABWBoYFAKXifgIMAAAA</data></layer>"),
    };
    for (size_t i = 0; i < COUNT_OF(layers); i++) {
        assert_usual_map(level_of_tmx("", layers[i]));
    }
    assert_usual_map(level_of_tmx(
        "infinite='1'",
        "<layer><data encoding='csv'><chunk x='-1' y='0' width='2' height='1'>0,5</chunk>"
        "<chunk x='1' y='0' width='2' "
        "height='1'>0,2684354565</chunk></data></layer><layer><data/></layer>"));
    scratch_quoted("map.tmj",
                   "{'width': 3, 'height': 1, 'tilewidth': 2, 'tileheight': 2, 'tilesets': "
                   "[{'firstgid': 5, 'source': 'sets/sheet.tsx'}], 'layers': "
                   "[{'type': 'tilelayer', 'data': [5, 0, 2684354565]}]}");
    assert_usual_map(level_with("'tiles': 'map.tmj'"));
}

TEST(layers_are_painted_over_one_another)
{
    g_autoptr(clv_source) source = read_path(level_of_tmx(
        "", "<layer><data encoding='csv'>5,1073741829,5</data></layer>"
            "<group opacity='0.5'><layer opacity='0.2'><data "
            "encoding='csv'>6,0,6</data></layer></group>"
            "<group visible='0'><layer><data encoding='csv'>6,6,6</data></layer></group>"
            "<objectgroup><object id='1'/></objectgroup>"));
    assert_reds(source, 0, "\x15\x16\x17\4");
    assert_reds(source, 1, "\3\4\1\2");
    assert_int_equal(source->terrains.items->tiles[2], source->terrains.items->tiles[0]);
    assert_warning(source, 0, WARNING_BAD_GEOMETRY, "layers of objects");
}

TEST(a_tiled_maps_faults_are_named)
{
    const char *cases[][3] = {
        {"orientation='isometric'", "", "terrain.tiles: map.tmx: the map is isometric"},
        {"", "", "0 visible layers"},
        {"", "<layer name='a'><data encoding='csv'>5,5</data></layer>",
         "layer \"a\": data: expected 3 tiles"},
        {"", "<layer><data encoding='csv'>5,x,5</data></layer>", "damaged"},
        {"", "<layer><data encoding='csv'>5,7,5</data></layer>", "tile 7 is in none"},
        {"", "<layer><data encoding='csv'>0,0,0</data></layer>", "the map is empty"},
        {"", "<layer><data encoding='base64' compression='zstd'>AA==</data></layer>",
         "zstd is not read"},
        {"", "<layer><data encoding='base64' compression='zlib'>AAAA</data></layer>", "damaged"},
        {"", "<layer><data encoding='base64'></data></layer>", "there are 0"},
        {"", "<layer>", "line 2"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        assert_refused(level_of_tmx(cases[i][0], cases[i][1]), CLV_ERROR_FORMAT, cases[i][2]);
    }
    scratch_text("map.tmx", "<map width='4' height='4' tilewidth='2' tileheight='2'/>");
    assert_refused(level_with("'tiles': 'map.tmx'"), CLV_ERROR_FORMAT, "4 x 2 heights take 3 x 1");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_images_greys_are_numbers_and_its_colours_choose_the_nearest_tile),
        cmocka_unit_test(every_encoding_of_a_tiled_map_gives_the_same_tiles),
        cmocka_unit_test(layers_are_painted_over_one_another),
        cmocka_unit_test(a_tiled_maps_faults_are_named),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
