// 3D floors: their faces, cells, light and collision.
#include "base/input_limits.h"
#include "doom/small_game.h"
#include "walk/outing.h"

enum {
    SOLID = 1,
    SWIMMABLE = 2,
    NOT_SOLID = 3,
    CONTROL_LINE = 8,
};

// The room with a level floor, and over its square a 3D floor from a control sector to the
// north-east.
static sketch bridged(int bottom, int top, int type, int alpha)
{
    sketch map = room();
    map.sectors[1] = map.sectors[0];
    map.sectors[map.sector_count++] = (drawn_sector){bottom, top, "WALL", "NUKAGE1", .light = 96};
    drawn_line *control = sketch_square(&map, 512, 576, 2, -1);
    control->special = 160;
    memcpy(control->arguments, (int[]){2, type, 0, alpha}, sizeof(int[4]));
    return map;
}

static double height_hit(const document *opened, double from, double to)
{
    clv_hit hit =
        clv_tree_trace(opened->level.tree, (clv_vec3){128, 130, from}, (clv_vec3){128, 130, to});
    require(hit.hit, "nothing is hit");
    return hit.point.z;
}

static double area_without_slab(int thickness)
{
    return 2 * 256 * 256 + 4 * 256 * 128 + 2 * 64 * 64 + 4 * 64 * thickness;
}

TEST(a_solid_floor_is_the_same_in_each_format)
{
    for (map_format format = AS_DOOM; format <= AS_UDMF; format++) {
        sketch map = bridged(48, 64, SOLID, 255);
        map.lines[CONTROL_LINE].special = format == AS_DOOM ? 281 : 160;
        map.lines[CONTROL_LINE + 1].special = map.lines[CONTROL_LINE].special; // counts once
        memcpy(map.lines[CONTROL_LINE + 1].arguments, map.lines[CONTROL_LINE].arguments,
               sizeof(int[5]));
        document opened = open_path(saved(&map, format), NULL);
        assert_int_equal(opened.level.scene->source->plans.items->slabs.count, 1);
        assert_near(height_hit(&opened, 100, -10), 64, 1e-9);
        assert_near(height_hit(&opened, 10, 200), 48, 1e-9);
        assert_place(&opened, (clv_vec3){128, 130, 56}, CLV_CONTENTS_SOLID, 1);
        assert_place(&opened, (clv_vec3){128, 130, 40}, CLV_CONTENTS_EMPTY, 1);
        assert_place(&opened, (clv_vec3){128, 130, 70}, CLV_CONTENTS_EMPTY, 1);
        assert_near(opened.level.scene->area, area_without_slab(16) + 2 * 64 * 64 + 4 * 64 * 16,
                    1e-6);
        assert_string_equal(look_at(&opened, 56)->name, "WALL");
        assert_string_equal(flat_of_square(&opened, FLOOR)->name,
                            "WALL"); // from within, the bottom
        assert_string_equal(flat_of_square(&opened, CEILING)->name, "NUKAGE1");
        document_close(&opened);
    }
}

static int light_between(const document *opened, clv_vec3 from, clv_vec3 to)
{
    const clv_scene *scene = opened->level.scene;
    return scene_corner(scene, &scene->mesh.polygons.items[polygon_on(opened, from, to)], 0)
        ->color[0];
}

TEST(a_floor_lights_what_is_under_it_unless_its_flags_say_otherwise)
{
    // The light under it, and in it, for the flags 0, 1 and 2. Its top always has the sector's.
    static const int lights[][2] = {{96, 96}, {192, 192}, {192, 96}};
    for (int flags = 0; flags < 3; flags++) {
        sketch map = bridged(48, 64, NOT_SOLID, 0);
        map.lines[CONTROL_LINE].arguments[0] = 1;
        map.lines[CONTROL_LINE].arguments[2] = flags;
        map.things[1][0] = 30;
        document opened = open_path(saved(&map, AS_UDMF), NULL);
        assert_int_equal(light_between(&opened, (clv_vec3){30, 30, 20}, (clv_vec3){30, 30, -9}),
                         lights[flags][0]);
        assert_int_equal(opened.level.scene->billboards.items->color[0], lights[flags][0]);
        // This wall runs north, and so is a step brighter.
        assert_int_equal(light_between(&opened, (clv_vec3){30, 30, 56}, (clv_vec3){-9, 30, 56}),
                         lights[flags][1] + 16);
        assert_int_equal(light_between(&opened, (clv_vec3){30, 30, 70}, (clv_vec3){-9, 30, 70}),
                         192 + 16);
        assert_near(opened.level.scene->area, area_without_slab(16), 1e-6);
        document_close(&opened);
    }
}

TEST(a_side_takes_its_texture_and_offsets_from_the_control_and_the_sidedef)
{
    sketch map = bridged(48, 64, SOLID, 255);
    map.lines[CONTROL_LINE].offset[1] = 5;
    map.lines[4].offset[1] = 7;
    map.lines[4].step = "TOWER";
    for (int flags = 0; flags <= 16; flags += 16) {
        map.lines[CONTROL_LINE].arguments[2] = flags;
        document opened = open_path(saved(&map, AS_HEXEN), NULL);
        const clv_scene *scene = opened.level.scene;
        assert_string_equal(look_at(&opened, 56)->name, flags ? "TOWER" : "WALL");
        const vertex *corner =
            scene_corner(scene, &scene->mesh.polygons.items[polygon_at(&opened, 56)], 0);
        double row = 64 - corner->position.z + (flags ? 7 : 12);
        assert_near(corner->uv[1], row / (flags ? 400 : 48), 1e-6);
        document_close(&opened);
    }
}

TEST(a_floor_may_be_invisible_or_have_no_thickness)
{
    sketch map = bridged(64, 64, SOLID, 255);
    document opened = open_path(saved(&map, AS_UDMF), NULL);
    assert_near(height_hit(&opened, 100, -10), 64, 1e-9);
    assert_near(opened.level.scene->area, area_without_slab(0) - 64 * 64 + 2 * 64 * 64, 1e-6);
    document_close(&opened);

    map = bridged(48, 64, SOLID, 0);
    map.lines[CONTROL_LINE].arguments[2] = 1;
    opened = open_path(saved(&map, AS_UDMF), NULL);
    assert_near(height_hit(&opened, 100, -10), 64, 1e-9);
    document_close(&opened);
    png_picture with = picture_with(saved(&map, AS_UDMF), "20,100,90", "128,128,50", NULL, NULL);
    map.lines[CONTROL_LINE].special = 0;
    assert_int_equal(wrong_pixels(with, picture_with(saved(&map, AS_UDMF), "20,100,90",
                                                     "128,128,50", NULL, NULL)),
                     0);
}

static outing outing_on(const sketch *map)
{
    g_autofree char *folder = g_path_get_dirname(small_iwad());
    g_setenv("DOOMWADDIR", folder, TRUE);
    outing trip = outing_open(saved(map, AS_UDMF), NULL, (clv_walk_options){0});
    g_unsetenv("DOOMWADDIR");
    return trip;
}

TEST(a_walker_goes_under_onto_and_against_a_floor_and_swims_in_water)
{
    // The slab's bottom and top, and where a walk to the east ends, with the highest that it gets.
    static const double walks[][4] = {{60, 70, 240, 0}, {8, 20, 240, 20}, {30, 50, 80, 0}};
    for (size_t i = 0; i < COUNT_OF(walks); i++) {
        sketch map = bridged((int)walks[i][0], (int)walks[i][1], SOLID, 128);
        g_auto(outing) trip = outing_on(&map);
        stand_at(&trip, 30, 128, 1);
        go(&trip, 1, 0, 2);
        assert_near(trip.now.feet.x, walks[i][2], 0.1);
        assert_near(trip.highest, walks[i][3], 0.1);
    }
    sketch map = bridged(0, 100, SWIMMABLE, 128);
    g_auto(outing) trip = outing_on(&map);
    stand_at(&trip, 30, 128, 1);
    go(&trip, 1, 0, 0.4);
    assert_true(trip.now.is_swimming);
    go(&trip, 1, 0, 2);
    assert_false(trip.now.is_swimming);
    assert_near(trip.now.feet.x, 240, 0.1);
}

TEST(a_floor_stays_where_it_is_over_a_lift)
{
    sketch map = bridged(80, 90, SOLID, 255);
    map.sectors[0].ceiling = map.sectors[1].ceiling = 200;
    map.sectors[1].floor = 16;
    map.lines[4].special = 62;
    map.lines[4].arguments[0] = 2;
    g_auto(outing) trip = outing_on(&map);
    stand_at(&trip, 128, 128, 95);
    go(&trip, 0, 0, 1);
    assert_near(trip.now.feet.z, 90, 0.1);
}

TEST(things_and_the_start_stand_on_a_floor_that_they_are_in)
{
    sketch map = bridged(-8, 30, SOLID, 255);
    map.things[0][0] = map.things[0][1] = 110;
    document opened = open_path(saved(&map, AS_HEXEN), NULL);
    assert_near(opened.level.scene->billboards.items->position.z, 30, 0);
    assert_near(opened.level.scene->start.eye.z, 30 + 41, 0);
    document_close(&opened);
}

// A grid of sectors with random slopes, each with a random choice of some random 3D floors.

enum {
    GRID = 3,
    CELL = 128,
    MODELS = 6,
};

typedef struct tilted {
    double height, east, north;
} tilted;

typedef struct random_map {
    tilted floors[GRID * GRID], bottoms[MODELS], tops[MODELS];
    int types[MODELS];
    unsigned models_in[GRID * GRID]; // a bit for each
} random_map;

static double height_of(tilted flat, clv_vec3 at)
{
    return flat.height + flat.east * at.x + flat.north * at.y;
}

// Heights are multiples of 16, so that flats often coincide.
static tilted random_flat(uint64_t *seed, int low, int high)
{
    bool slopes = random_below(seed, 3) == 0;
    return (tilted){low + 16.0 * random_below(seed, (uint32_t)(high - low) / 16 + 1),
                    slopes ? random_below(seed, 17) / 32.0 - 0.25 : 0,
                    slopes ? random_below(seed, 17) / 32.0 - 0.25 : 0};
}

static void write_sector(GString *text, tilted floor, tilted ceiling, unsigned tags)
{
    g_string_append(text, "sector { texturefloor = 'FLAT'; textureceiling = 'WALL'; moreids = '");
    for (unsigned k = 0; k < MODELS; k++) {
        g_string_append_printf(text, " %u", (tags >> k & 1) * (k + 1));
    }
    g_string_append(text, "';");
    for (int which = FLOOR; which <= CEILING; which++) {
        tilted flat = which == FLOOR ? floor : ceiling;
        const char *name = which == FLOOR ? "floor" : "ceiling";
        g_string_append_printf(text,
                               " %splane_a = %g; %splane_b = %g; %splane_c = -1; %splane_d = %g;",
                               name, flat.east, name, flat.north, name, name, flat.height);
    }
    g_string_append(text, " }\n");
}

// `sectors` are on its right and left, and the right may be -1 too.
static void write_line(GString *text, int *count, const int ends[4], const int sectors[2],
                       const char *more)
{
    int n = 2 * (*count)++, flips = sectors[0] < 0;
    g_string_append_printf(text, "vertex { x = %d; y = %d; } vertex { x = %d; y = %d; }\n", ends[0],
                           ends[1], ends[2], ends[3]);
    g_string_append_printf(
        text, "linedef { v1 = %d; v2 = %d; sidefront = %d; sideback = %d; %s }\n", n + flips,
        n + !flips, n + flips, sectors[!flips] < 0 ? -1 : n + !flips, more);
    for (int side = 0; side < 2; side++) {
        g_string_append_printf(text,
                               "sidedef { sector = %d; texturetop = 'WALL'; texturebottom = "
                               "'WALL'; texturemiddle = '%s'; }\n",
                               sectors[side], sectors[!side] < 0 ? "WALL" : "-");
    }
}

static int sector_of(int column, int row)
{
    return MIN(column, row) < 0 || MAX(column, row) >= GRID ? -1 : row * GRID + column;
}

static void write_model(GString *text, int *lines, int k, random_map *map, uint64_t *seed)
{
    map->bottoms[k] = map->tops[k] = random_flat(seed, 0, 192);
    map->tops[k] = random_below(seed, 4) ? map->tops[k] : random_flat(seed, 64, 192);
    map->tops[k].height += 16 + 16 * random_below(seed, 4);
    map->types[k] = 1 + (int)random_below(seed, 4) % 3;
    if (map->tops[k].east == 0 && map->tops[k].north == 0) {
        map->tops[k].height = greater(map->tops[k].height, map->bottoms[k].height + 16);
    }
    write_sector(text, map->bottoms[k], map->tops[k], 0);
    g_autofree char *special =
        g_strdup_printf("special = 160; arg0 = %d; arg1 = %d; arg3 = %d;", k + 1, map->types[k],
                        random_below(seed, 2) ? 255 : 100);
    const int corners[] = {64 * k, -64, 64 * k, -32, 64 * k + 32, -64, 64 * k, -64};
    for (size_t i = 0; i < 3; i++) {
        write_line(text, lines, corners + 2 * i, (int[]){GRID * GRID + k, -1},
                   i == 0 ? special : "");
    }
}

static const char *saved_random_map(random_map *map, uint64_t seed)
{
    g_autoptr(GString) text = g_string_new("namespace = 'zdoom';\n");
    int lines = 0;
    for (int i = 0; i < GRID * GRID; i++) {
        map->floors[i] = random_flat(&seed, -32, 32);
        map->models_in[i] = random_below(&seed, 1U << MODELS);
        write_sector(text, map->floors[i], (tilted){.height = 256}, map->models_in[i]);
    }
    for (int i = 0; i < GRID * (GRID + 1); i++) {
        int a = i / GRID, b = i % GRID;
        write_line(text, &lines, (int[]){a * CELL, b * CELL, a * CELL, b * CELL + CELL},
                   (int[]){sector_of(a, b), sector_of(a - 1, b)}, "");
        write_line(text, &lines, (int[]){b * CELL, a * CELL, b * CELL + CELL, a * CELL},
                   (int[]){sector_of(b, a - 1), sector_of(b, a)}, "");
    }
    for (int k = 0; k < MODELS; k++) {
        write_model(text, &lines, k, map, &seed);
    }
    wad_file wad = wad_start();
    wad_add(wad, "MAP01", NULL);
    wad_add(wad, "TEXTMAP", text_lump(text->str));
    wad_add(wad, "ENDMAP", NULL);
    return wad_save(wad, "PWAD", "random.wad");
}

// Straight from the map's numbers: solid wins over water.
static clv_contents contents_of(const random_map *map, clv_vec3 at)
{
    int sector = sector_of((int)floor(at.x / CELL), (int)floor(at.y / CELL));
    bool is_solid = at.z < height_of(map->floors[sector], at) || at.z > 256, is_wet = false;
    for (unsigned k = 0; k < MODELS; k++) {
        bool is_in = map->models_in[sector] >> k & 1 && at.z > height_of(map->bottoms[k], at) &&
                     at.z < height_of(map->tops[k], at);
        is_solid |= is_in && map->types[k] == SOLID;
        is_wet |= is_in && map->types[k] == SWIMMABLE;
    }
    return is_solid ? CLV_CONTENTS_SOLID : is_wet ? CLV_CONTENTS_WATER : CLV_CONTENTS_EMPTY;
}

static clv_vec3 random_point(uint64_t *seed)
{
    return (clv_vec3){random_between(seed, 0, GRID * CELL), random_between(seed, 0, GRID * CELL),
                      random_between(seed, -40, 260)};
}

// Each point has the right contents, and each trace from the open stops just where solid starts.
static void assert_follows_the_numbers(const document *opened, const random_map *map, uint64_t seed)
{
    for (int i = 0; i < 300; i++) {
        clv_vec3 from = random_point(&seed), to = random_point(&seed);
        from.z =
            greater(from.z, opened->level.scene->bounds.min.z + 0.5); // a placed plan ends below
        clv_contents found = clv_cells_locate(opened->level.cells, from).contents;
        require(found == contents_of(map, from), "%s: contents %d, not %d, at %g %g %g",
                opened->path, found, contents_of(map, from), from.x, from.y, from.z);
        if (contents_of(map, from) == CLV_CONTENTS_SOLID) {
            continue;
        }
        clv_hit hit = clv_tree_trace(opened->level.tree, from, to);
        double end = hit.hit ? hit.fraction : 1;
        for (int k = 1; k < 64; k++) {
            assert_int_not_equal(contents_of(map, vec3_lerp(from, to, end * k / 64)),
                                 CLV_CONTENTS_SOLID);
        }
        assert_true(!hit.hit ||
                    contents_of(map, vec3_lerp(from, to, end + 1e-7)) == CLV_CONTENTS_SOLID);
    }
}

TEST(random_floors_have_the_contents_and_the_surfaces_that_their_numbers_give)
{
    const char *iwad = small_iwad();
    read_options options = {.data_paths = &iwad, .data_path_count = 1};
    for (uint64_t seed = 1; seed <= 40; seed++) {
        random_map map;
        const char *paths[] = {
            saved_random_map(&map, seed), scratch_path("random.clv"),
            scratch_quoted("placed.level.json",
                           "{'cleave': 1, 'objects': [{'file': 'random.wad'},"
                           "{'box': {'min': [500, 0, 0], 'max': [600, 99, 99]}}]}")};
        // Some are also saved, and placed beside a box, which takes the general builders.
        size_t count = seed <= 3 ? COUNT_OF(paths) : 1;
        if (count > 1) {
            succeeded(run_cleave("compile", paths[0], "--data", iwad, "-o", paths[1]));
        }
        for (size_t i = 0; i < count; i++) {
            document opened = open_sound(paths[i], options);
            assert_follows_the_numbers(&opened, &map, seed);
            document_close(&opened);
        }
    }
}

TEST(the_tree_orders_translucent_floors_as_depth_peeling_does)
{
    random_map map;
    for (uint64_t seed = 1; seed <= 2; seed++) {
        const char *path = saved_random_map(&map, seed);
        png_picture peeled = picture_with(path, "9,13,251", "200,190,60", "--mode", "peel");
        assert_in_range(
            wrong_pixels(picture_with(path, "9,13,251", "200,190,60", "--mode", "hybrid"), peeled),
            0, 4);
        assert_in_range(
            wrong_pixels(picture_with(path, "9,13,251", "200,190,60", "--mode", "bsp"), peeled), 0,
            4);
    }
}

TEST(too_many_floors_in_a_sector_are_refused)
{
    sketch map = room();
    GByteArray *text = sketch_as_text(&map);
    for (unsigned i = 0; i <= LIMIT_SECTOR_SLABS; i++) {
        g_autofree char *more =
            g_strdup_printf("sector {} sidedef { sector = %u; } linedef { v1 = 0; v2 = 0; "
                            "sidefront = %u; special = 160; arg0 = 1; arg1 = 1; }\n",
                            2 + i, 16 + i);
        g_byte_array_append(text, (const uint8_t *)more, (guint)strlen(more));
    }
    wad_file wad = wad_start();
    wad_add(wad, "MAP01", NULL);
    wad_add(wad, "TEXTMAP", text);
    outcome run = run_cleave("info", wad_save(wad, "PWAD", "many.wad"), "--data", small_iwad());
    assert_int_equal(run.status, 1);
    assert_contains(run.err, "sector 0 has more than 128 3D floors");
}

int main(void)
{
    hide_installed_games();
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_solid_floor_is_the_same_in_each_format),
        cmocka_unit_test(a_floor_lights_what_is_under_it_unless_its_flags_say_otherwise),
        cmocka_unit_test(a_side_takes_its_texture_and_offsets_from_the_control_and_the_sidedef),
        cmocka_unit_test(a_floor_may_be_invisible_or_have_no_thickness),
        cmocka_unit_test(a_walker_goes_under_onto_and_against_a_floor_and_swims_in_water),
        cmocka_unit_test(a_floor_stays_where_it_is_over_a_lift),
        cmocka_unit_test(things_and_the_start_stand_on_a_floor_that_they_are_in),
        cmocka_unit_test(random_floors_have_the_contents_and_the_surfaces_that_their_numbers_give),
        cmocka_unit_test(the_tree_orders_translucent_floors_as_depth_peeling_does),
        cmocka_unit_test(too_many_floors_in_a_sector_are_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
