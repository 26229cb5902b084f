// What a .map leaves to other files, or to the game that it is for.
#include "read/bsp_builder.h"

#define SKY_BITS PLAIN " 0 4 0"

TEST(a_quake_3_sides_numbers_say_only_whether_it_is_detail)
{
    scratch_text("q3/scripts/a.shader", "textures/a/scripted\n{\nsurfaceparm nomarks\n}\n");
    const struct {
        const char *name, *text;
        clv_contents contents;
    } maps[] = {
        {"a.map", WORLD(CUBE_OF("common/caulk" SKY_BITS)), CLV_CONTENTS_SOLID},
        {"a.map", "// Game: Quake 3\n// Format: Quake3 (legacy)\n" WORLD(CUBE_OF("a/b" SKY_BITS)),
         CLV_CONTENTS_SOLID},
        {"q3/maps/a.map", WORLD(CUBE_OF("a/b" SKY_BITS) CUBE("a/scripted")), CLV_CONTENTS_SOLID},
        {"a.map", WORLD(CUBE_OF("a/b" SKY_BITS)), CLV_CONTENTS_SKY},
        {"a.map", WORLD(CUBE_OF("e1u1/b" SKY_BITS) CUBE("common/clip")), CLV_CONTENTS_SKY},
        {"a.map", "// Game: Quetoo\n// Format: Quake2\n" WORLD(CUBE_OF("common/b" SKY_BITS)),
         CLV_CONTENTS_SKY},
    };
    for (size_t i = 0; i < COUNT_OF(maps); i++) {
        g_autoptr(clv_source) source = read_text(maps[i].name, maps[i].text);
        require(brush_of(source, 0)->contents == maps[i].contents, "map %zu", i);
    }
    g_autoptr(clv_source) detail =
        read_text("a.map", WORLD(CUBE_OF("common/caulk" PLAIN " 134217760 4 0")));
    assert_int_equal(brush_of(detail, 0)->contents, CLV_CONTENTS_SOLID);
    assert_int_equal(brush_of(detail, 0)->role, BRUSH_DETAIL);
}

TEST(a_quake_2_side_with_no_numbers_takes_them_from_its_wal)
{
    g_autoptr(GString) wal = g_string_new(NULL);
    put_name(wal, "e1u1/pool", 32);
    PUT(wal, "i", 8, 8, 100);
    put_many(wal, 0, 44);
    PUT(wal, "i", 1 << 4, 1 << 5, 0);
    put_many(wal, 9, 85);
    scratch_string("baseq2/textures/e1u1/pool.wal", wal);
    g_autoptr(clv_source) source = read_text(
        "baseq2/maps/a.map", WORLD(CUBE("e1u1/pool") CUBE_OF("e1u1/pool" PLAIN " 0 0 0")));
    assert_int_equal(brush_of(source, 0)->contents, CLV_CONTENTS_WATER);
    assert_near(look_of(source, 0, TOP)->opacity, 0.33, 1e-6);
    assert_int_equal(brush_of(source, 1)->contents, CLV_CONTENTS_SOLID);
}

#define EXTERNAL(file, keys)                                                                       \
    ENTITY("misc_external_map", KEY("origin", "100 200 300") keys KEY("_external_map", file))
#define AS_DETAIL KEY("_external_map_classname", "func_detail")

TEST(an_external_map_is_scaled_turned_and_moved_with_its_textures)
{
    scratch_text("parts/crate.map", WORLD(CUBE("wood")) ENTITY("light", KEY("origin", "1 2 3")));
    const struct {
        const char *keys;
        clv_box bounds;
    } cases[] = {
        {"", {{100, 200, 300}, {164, 264, 364}}},
        {KEY("_external_map_scale", "2"), {{100, 200, 300}, {228, 328, 428}}},
        {KEY("_external_map_scale", "-1 1 1"), {{36, 200, 300}, {100, 264, 364}}},
        {KEY("_external_map_scale", "2 1 1") KEY("_external_map_angle", "90"),
         {{36, 200, 300}, {100, 328, 364}}},
        {KEY("_external_map_scale", "2 1 1") KEY("_external_map_angles", "90 90 0"),
         {{36, 200, 172}, {100, 264, 300}}},
        {KEY("_external_map_angles", "0 0 90"), {{100, 136, 300}, {164, 200, 364}}},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        g_autofree char *text = g_strdup_printf(
            WORLD(CUBE("wood")) EXTERNAL("parts\\\\Crate.map", AS_DETAIL "%s"), cases[i].keys);
        g_autoptr(clv_source) source = read_text("a.map", text);
        const brush *crate = brush_of(source, 1);
        assert_near(vec3_distance(crate->bounds.min, cases[i].bounds.min), 0, 1e-6);
        assert_near(vec3_distance(crate->bounds.max, cases[i].bounds.max), 0, 1e-6);
        assert_int_equal(crate->role, BRUSH_DETAIL);
        assert_int_equal(source->brushwork.seeds.count, 0);
        // The corner opposite the prefab's origin has the texel that it has in the world's cube.
        clv_vec3 far =
            vec3_sub(vec3_add(crate->bounds.min, crate->bounds.max), (clv_vec3){100, 200, 300});
        for (size_t k = 0; k < 2; k++) {
            texture_axis own = side_of(source, 0, TOP)->uv[k],
                         moved = side_of(source, 1, TOP)->uv[k];
            assert_near(vec3_dot(moved.axis, far) + moved.offset,
                        vec3_dot(own.axis, (clv_vec3){64, 64, 64}) + own.offset, 1e-6);
        }
    }
}

TEST(an_external_map_becomes_its_class_and_merges_its_entities)
{
    scratch_text("door.map",
                 WORLD(CUBE("skip")) ENTITY("func_group", KEY("_omitbrushes", "1") CUBE("skip"))
                     ENTITY("func_wall", CUBE("skip")) EXTERNAL("door.map", AS_DETAIL));
    g_autoptr(clv_source) source = read_text(
        "a.map", WORLD("") EXTERNAL("door.map", KEY("_external_map_classname", "func_door")));
    assert_int_equal(source->brushwork.brushes.count, 2);
    assert_int_equal(brush_of(source, 1)->model, 1);
    assert_int_equal(source->machinery.machines.count, 1);
    assert_warning(source, 0, WARNING_MISSING_FILE, "misc_external_map entities in door.map");
}

TEST(an_external_map_that_cannot_be_used_is_named)
{
    scratch_text("crate.map", WORLD(CUBE("skip")));
    const char *const cases[][2] = {
        {WORLD(CUBE("skip")) EXTERNAL("gone.map", AS_DETAIL),
         "\"gone.map\": the file was not found"},
        {WORLD(CUBE("skip")) EXTERNAL("crate.map", ""), "no \"_external_map_classname\""},
        {WORLD(CUBE("skip")) EXTERNAL("crate.map", AS_DETAIL KEY("_external_map_scale", "1 0 1")),
         "its scale is 0"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        g_autoptr(clv_source) source = read_text("a.map", cases[i][0]);
        assert_warning(source, 0, WARNING_MISSING_FILE, cases[i][1]);
        assert_int_equal(source->brushwork.brushes.count, 1);
    }
    scratch_text("bad.map", "{\n\n(");
    assert_refused(scratch_text("a.map", WORLD("") EXTERNAL("bad.map", AS_DETAIL)),
                   CLV_ERROR_FORMAT, "line 4: bad.map: line 3");
}

// The game lists the scripts from the archive that wins down, each in its stored order, and the
// last definition counts.
TEST(of_two_shaders_with_one_name_the_games_choice_wins)
{
    const char *water = scratch_text("water", "textures/a/it\n{\nsurfaceparm water\n}\n");
    const char *lava = scratch_text("lava", "textures/a/it\n{\nsurfaceparm lava\n}\n");
    const char *slime = scratch_text("slime", "textures/a/it\n{\nsurfaceparm slime\n}\n");
    const char *map = scratch_text("game/maps/a.map", WORLD(CUBE("a/it")));
    scratch_archive("game/pak0.pk3", "scripts/z.shader", lava, "scripts/b.shader", water);
    scratch_archive("game/pak1.pk3", "scripts/c.shader", slime);
    g_autoptr(clv_source) first = read_path(map);
    assert_int_equal(brush_of(first, 0)->contents, CLV_CONTENTS_WATER);
    scratch_archive("game/pak1.pk3", "scripts/b.shader", slime);
    g_autoptr(clv_source) second = read_path(map);
    assert_int_equal(brush_of(second, 0)->contents, CLV_CONTENTS_LAVA);
}

TEST(models_and_shader_effects_that_are_not_drawn_are_named)
{
    scratch_png("fx/textures/a/red.png", 1, "\xff\0\0\xff");
    scratch_text("fx/scripts/a.shader", "textures/a/flag\n{\ndeformVertexes wave 30 sin 0 3 0 1\n"
                                        "{\nmap textures/a/red.png\n}\n}\n");
    g_autoptr(clv_source) source =
        read_text("fx/maps/a.map", WORLD(KEY("message", "A flag") CUBE("a/flag"))
                                       ENTITY("misc_model", KEY("origin", "9 9 99")));
    assert_warning(source, 0, WARNING_UNKNOWN_NAME, "deformVertexes (as in textures/a/flag)");
    assert_warning(source, 1, WARNING_UNKNOWN_NAME, "1 misc_model (line 13)");
}

TEST(the_worlds_key_a_liquid_and_a_shader_each_give_fog)
{
    g_autoptr(clv_source) quake =
        read_text("a.map", WORLD(KEY("_fog", "0.032 1 0.5") CUBE("*lava1")));
    assert_int_equal(quake->fogs.count, 2);
    const fog_volume *fogs = quake->fogs.items;
    assert_true(fogs[0].falloff == FOG_SQUARED && fogs[0].sky == 0.5F);
    assert_near(fogs[0].density, 0.0005, 1e-9);
    assert_near_point(vec3_from_floats(fogs[0].color), 1, 0.5, 0.3, 1e-7);
    assert_true(fogs[1].falloff == FOG_TINT && fogs[1].liquid == CLV_CONTENTS_LAVA);

    scratch_text("mist/scripts/a.shader",
                 "textures/a/mist\n{\nsurfaceparm fog\nfogparms ( 1 0 0 ) 256\n}\n");
    g_autoptr(clv_source) arena = read_text("mist/maps/a.map", WORLD(CUBE("a/mist")));
    assert_int_equal(arena->fogs.count, 1);
    assert_near(arena->fogs.items->density, 1.0 / 256, 0);
    assert_memory_equal(&arena->fogs.items->bounds, &arena->brushwork.brushes.items->bounds,
                        sizeof(clv_box));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_quake_3_sides_numbers_say_only_whether_it_is_detail),
        cmocka_unit_test(a_quake_2_side_with_no_numbers_takes_them_from_its_wal),
        cmocka_unit_test(an_external_map_is_scaled_turned_and_moved_with_its_textures),
        cmocka_unit_test(an_external_map_becomes_its_class_and_merges_its_entities),
        cmocka_unit_test(an_external_map_that_cannot_be_used_is_named),
        cmocka_unit_test(of_two_shaders_with_one_name_the_games_choice_wins),
        cmocka_unit_test(models_and_shader_effects_that_are_not_drawn_are_named),
        cmocka_unit_test(the_worlds_key_a_liquid_and_a_shader_each_give_fog),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
