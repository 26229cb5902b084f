// What each kind of brush, entity and texture becomes in a compiled level.
#include "quake/level_checks.h"
#include "quake/maps.h"

#define PILLAR BOX(0, 0, 0, 64, 64, 128)
#define IN_PILLAR ((clv_vec3){32, 32, 64})

static engine_level level;
static outcome last_run;

static json_t *compile(GString *text, const char *rest)
{
    const char *path = save_map(text, rest);
    last_run = compile_own("--json");
    json_t *facts = json_of(last_run);
    engine_free(&level);
    level = engine_load(scratch_path("own.bsp"));
    check_lumps(&level);
    check_against_brushes(&level, path, 2000);
    return facts;
}

static const char *entities(void)
{
    return (const char *)level.lumps[ENTITIES].start;
}

static double area_of(const char *texture)
{
    double area = 0;
    for (size_t i = 0; i < level.counts[FACES]; i++) {
        const double *face = record_of(&level, FACES, (double)i);
        clv_vec3 first = face_corner(&level, face, 0);
        for (size_t k = 2;
             strcmp(face_texture(&level, face), texture) == 0 && k < (size_t)face[FACE_EDGE_COUNT];
             k++) {
            area += vec3_length(vec3_cross(vec3_sub(face_corner(&level, face, k - 1), first),
                                           vec3_sub(face_corner(&level, face, k), first))) /
                    2;
        }
    }
    return area;
}

static bool sees(clv_vec3 from, clv_vec3 to)
{
    g_autofree bool *seen = engine_sight(&level, engine_leaf_at(&level, 0, from));
    return seen[engine_leaf_at(&level, 0, to)];
}

TEST(each_kind_of_brush_is_drawn_and_collides_as_mappers_expect)
{
    const double room = 2 * 512 * 512 + 4 * 512 * 256, foot = 64 * 64, sides = foot + 4 * 64 * 128;
    const struct {
        const char *classname, *texture;
        int contents, for_player;
        double own_area, room_area;
        bool divides_clusters;
    } kinds[] = {
        {"func_group", "wood", IN_SOLID, IN_SOLID, sides, room - foot, true},
        {"func_detail", "wood", IN_SOLID, IN_SOLID, sides, room - foot, false},
        {"func_detail_wall", "wood", IN_SOLID, IN_SOLID, sides, room - foot, false},
        {"func_detail_fence", "{grate", IN_SOLID, IN_SOLID, sides, room, false},
        {"func_detail_illusionary", "wood", IN_EMPTY, IN_EMPTY, sides, room, false},
        {"func_group", "clip", IN_EMPTY, IN_SOLID, 0, room, false},
        {"func_group", "skip", IN_SOLID, IN_SOLID, 0, room - foot, true},
        {"func_group", "hint", IN_EMPTY, IN_EMPTY, 0, room, true},
        {"func_group", "*water", IN_WATER, IN_EMPTY, 2 * sides, room, false},
        {"func_group", "*slime", IN_SLIME, IN_EMPTY, 2 * sides, room, false},
        {"func_group", "*lava1", IN_LAVA, IN_EMPTY, 2 * sides, room, false},
        {"func_group", "sky1", IN_SKY, IN_SOLID, sides, room - foot, true},
    };
    for (size_t i = 0; i < COUNT_OF(kinds); i++) {
        print_message("# %s of %s\n", kinds[i].classname, kinds[i].texture);
        GString *text = map_of_room(ROOM, 0);
        next_entity(text, kinds[i].classname, "", kinds[i].texture, PILLAR);
        json_t *facts = compile(text, PLAYER);
        assert_string_equal(last_run.err, "");
        assert_int_equal(engine_contents(&level, 0, 0, IN_PILLAR), kinds[i].contents);
        assert_int_equal(engine_contents(&level, 0, 1, (clv_vec3){79, 32, 64}),
                         kinds[i].for_player);
        assert_int_equal(engine_contents(&level, 0, 1, (clv_vec3){81, 32, 64}), IN_EMPTY);
        assert_near(area_of(kinds[i].texture), kinds[i].own_area, 0.1);
        assert_near(area_of("stone"), kinds[i].room_area, 0.1);
        assert_int_equal(number_in(facts, "clusters") > 1, kinds[i].divides_clusters);
        assert_null(strstr(entities(), "func_"));
    }
}

TEST(a_brush_entity_is_a_solid_model_with_the_bounds_that_games_expect)
{
    GString *text = map_of_room(ROOM, 0);
    next_entity(text, "func_door", "\"model\" \"*9\"\n", "wood", PILLAR);
    append_map_box(text, "clip", BOX(0, 0, 128, 64, 64, 160));
    next_entity(text, "trigger_once", "", "trigger", PILLAR);
    next_entity(text, "func_illusionary", "", "*water", PILLAR);
    compile(text, PLAYER);
    assert_contains(entities(), "\"func_door\"\n\"model\" \"*1\"\n}");
    assert_contains(entities(), "\"func_illusionary\"\n\"model\" \"*3\"\n}");
    assert_int_equal(engine_contents(&level, 0, 1, IN_PILLAR), IN_EMPTY);
    for (size_t model = 1; model <= 3; model++) {
        clv_box bounds = box_in_record(record_of(&level, MODELS, (double)model));
        assert_near_point(bounds.min, 1, 1, 1, 0);
        assert_near_point(bounds.max, 63, 63, model == 1 ? 159 : 127, 0);
        assert_int_equal(engine_contents(&level, model, 0, IN_PILLAR), IN_SOLID);
        assert_int_equal(engine_contents(&level, model, 2, (clv_vec3){95, 32, 64}), IN_SOLID);
    }
    assert_int_equal(record_of(&level, MODELS, 2)[MODEL_FACE_COUNT], 0);
}

TEST(a_model_stands_round_its_origin_brush_or_its_target)
{
    GString *text = map_of_room(ROOM, 0);
    next_entity(text, "func_door", "", "wood", PILLAR);
    append_map_box(text, "origin", BOX(56, -8, 0, 72, 8, 15));
    next_entity(text, "rotate_object", "\"target\" \"hinge\"\n", "wood", PILLAR);
    compile(
        text, PLAYER
        "{\n\"classname\" \"info_rotate\"\n\"targetname\" \"hinge\"\n\"origin\" \"64 64 64\"\n}\n");
    assert_contains(entities(), "\"origin\" \"64 0 7.5\"\n\"model\" \"*1\"");
    assert_near_point(box_in_record(record_of(&level, MODELS, 1)).min, -63, 1, -6.5, 0);
    assert_contains(entities(), "\"origin\" \"64 64 64\"\n\"model\" \"*2\"");
    double reach = 64 * sqrt(3) - 1;
    assert_near_point(box_in_record(record_of(&level, MODELS, 2)).max, reach, reach, reach, 1e-4);
    assert_int_equal(engine_contents(&level, 2, 0, (clv_vec3){-32, -32, 0}), IN_SOLID);
    // The door's top keeps its texels: the corner that was at x = 0 is still at texel 0.
    const double *door = record_of(&level, MODELS, 1);
    for (size_t i = 0; i < (size_t)door[MODEL_FACE_COUNT]; i++) {
        const double *face = record_of(&level, FACES, door[MODEL_FIRST_FACE] + (double)i);
        const double *row = record_of(&level, TEXINFO, face[FACE_TEXINFO]);
        assert_true(engine_plane(&level, face[FACE_PLANE]).normal.z == 0 || row[3] == 64);
    }
}

TEST(entities_pass_through_byte_for_byte)
{
    const char *kept =
        "{\n\"message\" \"caf\xe9 \\n \x80\xff  \\b\"\n\"classname\" \"info_null\"\n"
        "\"Twice\" \"1\"\n\"Twice\" \"2.50\"\n\"empty\" \"\"\n\"origin\" \"1  2 30.0\"\n}\n";
    GString *text = map_of_room(ROOM, 0);
    g_string_prepend(text, kept);
    compile(text, PLAYER);
    g_autofree char *all = g_strconcat("{\n\"classname\" \"worldspawn\"\n\"wad\" \"own.wad\"\n}\n",
                                       kept, PLAYER, NULL);
    assert_string_equal(entities(), all);
}

TEST(omitted_layers_are_left_out_and_external_maps_are_placed)
{
    GString *prefab = g_string_new("{\n\"classname\" \"worldspawn\"\n");
    append_map_box(prefab, "wood", PILLAR);
    scratch_text("prefab.map", g_string_append(prefab, "}\n")->str);
    g_string_free(prefab, true);
    GString *text = map_of_room(ROOM, 0);
    next_entity(
        text, "func_group",
        "\"_tb_type\" \"_tb_layer\"\n\"_tb_id\" \"4\"\n\"_tb_layer_omit_from_export\" \"1\"\n",
        "wood", PILLAR);
    next_entity(text, "func_door", "\"_tb_layer\" \"4\"\n", "wood", PILLAR);
    compile(text, PLAYER
            "{\n\"classname\" \"misc_external_map\"\n\"origin\" \"100 0 0\"\n"
            "\"_external_map\" \"prefab.map\"\n\"_external_map_classname\" \"func_wall\"\n}\n");
    assert_int_equal(engine_contents(&level, 0, 0, IN_PILLAR), IN_EMPTY);
    assert_int_equal(level.counts[MODELS], 2);
    assert_int_equal(engine_contents(&level, 1, 0, (clv_vec3){132, 32, 64}), IN_SOLID);
    assert_contains(entities(), "{\n\"classname\" \"func_wall\"\n\"origin\" \"0 0 0\"\n");
    assert_null(strstr(entities(), "func_door"));
}

// The first texel of a stored texture, or -1 if there is none.
static int first_texel(const char *name)
{
    for (size_t i = 0; i < level.counts[TEXTURES]; i++) {
        if (strcmp(texture_name(&level, (double)i), name) == 0) {
            return texture_name(&level, (double)i)[40];
        }
    }
    return -1;
}

TEST(textures_come_with_their_frames_and_missing_ones_get_placeholders)
{
    GString *text = map_of_room(ROOM, 0);
    append_map_box(text, "+1LAMP", PILLAR);
    append_map_box(text, "+zodd", BOX(100, 0, 0, 120, 20, 20));
    append_map_box(text, "absent", BOX(200, 0, 0, 220, 20, 20));
    compile(text, PLAYER);
    assert_int_equal(level.counts[TEXTURES], 8);
    assert_int_equal(first_texel("stone"), 0);
    assert_int_equal(first_texel("+0lamp"), 7);
    assert_int_equal(first_texel("+3lamp"), 9);
    assert_int_equal(first_texel("+alamp"), 10);
    assert_int_equal(first_texel("_zodd"), 11);
    assert_true(first_texel("absent") >= 0);
    assert_contains(last_run.err, "\"absent\" and \"+2lamp\" are missing");
    assert_contains(last_run.err, "\"+zodd\" is stored with \"_\"");
}

// Three rooms in a row, whose doors are at opposite ends of their walls.
static void compile_rooms(const char *classname, const char *texture)
{
    GString *text = map_of_room(BOX(-256, -256, 0, 1024, 256, 256), 0);
    append_map_box(text, "*water", BOX(900, -256, 0, 1024, 256, 100));
    append_map_box(text, "stone", BOX(0, -256, 0, 64, 224, 256));
    append_map_box(text, "stone", BOX(512, -256, 0, 576, 224, 256));
    next_entity(text, classname, "", texture, BOX(256, -224, 0, 320, 256, 256));
    compile(text, PLAYER);
}

TEST(structure_hides_and_silences_but_detail_and_liquids_do_not)
{
    const clv_vec3 start = {-100, 240, 50}, pool = {1000, 240, 50};
    const char *const kinds[][2] = {{"func_group", "stone"},
                                    {"func_group", "sky1"},
                                    {"func_detail", "stone"},
                                    {"func_group", "*slime"}};
    for (size_t i = 0; i < COUNT_OF(kinds); i++) {
        compile_rooms(kinds[i][0], kinds[i][1]);
        assert_int_equal(sees(start, pool), i >= 2);
        const double *sounds =
            record_of(&level, LEAVES, (double)engine_leaf_at(&level, 0, start)) + LEAF_SOUNDS;
        assert_int_equal(sounds[0], i >= 2 ? 255 : 0);
        assert_int_equal(sounds[1], i == 1 ? 255 : 0);
    }
}

TEST(a_face_with_many_neighbours_is_divided)
{
    GString *text = map_of_room(ROOM, 0);
    append_map_box(text, "*water", BOX(-256, -256, 0, 256, 256, 8));
    for (int i = 0; i < 80; i++) {
        append_map_box(text, i % 2 ? "wood" : "+0lamp",
                       BOX(-256 + 6 * i, 250, 0, -250 + 6 * i, 256, 8));
    }
    compile(text, PLAYER);
    assert_near(area_of("*water"), 2 * (512 * 512 - 480 * 6), 0.1);
}

TEST(an_item_with_no_entities_keeps_its_outside)
{
    GString *text = g_string_new("{\n\"classname\" \"worldspawn\"\n\"wad\" \"own.wad\"\n");
    append_map_box(text, "wood", BOX(0, 0, 0, 32, 32, 32));
    compile(text, "");
    assert_contains(last_run.err, "no inside and no PVS");
    assert_near(area_of("wood"), 6 * 32 * 32, 0);
    assert_int_equal(engine_contents(&level, 0, 1, (clv_vec3){9000, 0, 0}), IN_EMPTY);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_kind_of_brush_is_drawn_and_collides_as_mappers_expect),
        cmocka_unit_test(a_brush_entity_is_a_solid_model_with_the_bounds_that_games_expect),
        cmocka_unit_test(a_model_stands_round_its_origin_brush_or_its_target),
        cmocka_unit_test(entities_pass_through_byte_for_byte),
        cmocka_unit_test(omitted_layers_are_left_out_and_external_maps_are_placed),
        cmocka_unit_test(textures_come_with_their_frames_and_missing_ones_get_placeholders),
        cmocka_unit_test(structure_hides_and_silences_but_detail_and_liquids_do_not),
        cmocka_unit_test(a_face_with_many_neighbours_is_divided),
        cmocka_unit_test(an_item_with_no_entities_keeps_its_outside),
    };
    int failures = cmocka_run_group_tests(tests, NULL, NULL);
    engine_free(&level);
    return failures;
}
