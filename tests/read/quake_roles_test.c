#include "read/quake.h"

#define SOLID CLV_CONTENTS_SOLID
#define EMPTY CLV_CONTENTS_EMPTY
#define FLAGGED(numbers) "e1u1/a" PLAIN " " numbers

static clv_source *read_brush(const char *classname, const char *keys, const char *sides,
                              const char *top)
{
    g_autofree char *text =
        g_strdup_printf(WORLD("") ENTITY("%s", "%s" CUBE_OF("%s")), classname, keys, sides, sides,
                        sides, sides, sides, top ? top : sides);
    return read_text("brush.map", text);
}

TEST(names_flags_and_classes_give_contents_and_roles)
{
    const struct {
        const char *classname, *sides, *top;
        clv_contents contents;
        brush_role role;
        uint32_t model, drawn_sides, hint_sides;
    } cases[] = {
        {"func_group", "wall" PLAIN, NULL, SOLID, BRUSH_STRUCTURAL, 0, 6, 0},
        {"func_group", "SKIP" PLAIN, "wall" PLAIN, SOLID, BRUSH_STRUCTURAL, 0, 1, 0},
        {"func_group", "Sky4" PLAIN, NULL, CLV_CONTENTS_SKY, BRUSH_STRUCTURAL, 0, 6, 0},
        {"func_group", "*waterskip" PLAIN, "*04mwat1" PLAIN, CLV_CONTENTS_WATER, BRUSH_STRUCTURAL,
         0, 1, 0},
        {"func_group", "*SLIME0" PLAIN, NULL, CLV_CONTENTS_SLIME, BRUSH_STRUCTURAL, 0, 6, 0},
        {"func_group", "!lava" PLAIN, NULL, CLV_CONTENTS_LAVA, BRUSH_STRUCTURAL, 0, 6, 0},
        {"func_group", "clip" PLAIN, "wall" PLAIN, EMPTY, BRUSH_CLIP, 0, 0, 0},
        {"func_group", "clipboard" PLAIN, NULL, SOLID, BRUSH_STRUCTURAL, 0, 6, 0},
        {"func_group", "hintskip" PLAIN, "hint" PLAIN, EMPTY, BRUSH_HINT, 0, 0, 1},
        {"func_group", "skip" PLAIN, "hint" PLAIN, EMPTY, BRUSH_HINT, 0, 0, 1},
        {"func_detail", "wall" PLAIN, NULL, SOLID, BRUSH_DETAIL, 0, 6, 0},
        {"func_detail", "sky1" PLAIN, NULL, CLV_CONTENTS_SKY, BRUSH_STRUCTURAL, 0, 6, 0},
        {"func_detail", "clip" PLAIN, NULL, EMPTY, BRUSH_CLIP, 0, 0, 0},
        {"func_detail_wall", "wall" PLAIN, NULL, SOLID, BRUSH_DETAIL, 0, 6, 0},
        {"func_detail_wall", "{grate" PLAIN, NULL, SOLID, BRUSH_SEE_THROUGH, 0, 6, 0},
        {"func_detail_fence", "wall" PLAIN, NULL, SOLID, BRUSH_SEE_THROUGH, 0, 6, 0},
        {"func_detail_illusionary", "wall" PLAIN, NULL, EMPTY, BRUSH_ILLUSION, 0, 6, 0},
        {"func_detail_illusionary", "clip" PLAIN, NULL, EMPTY, BRUSH_TRIGGER, 0, 0, 0},
        {"func_areaportal", FLAGGED("65536 128 0"), NULL, EMPTY, BRUSH_HINT, 0, 0, 6},
        {"func_door", "wall" PLAIN, NULL, SOLID, BRUSH_STRUCTURAL, 1, 6, 0},
        {"func_illusionary", "wall" PLAIN, NULL, EMPTY, BRUSH_ILLUSION, 1, 6, 0},
        {"Trigger_Once", "wall" PLAIN, NULL, EMPTY, BRUSH_TRIGGER, 1, 0, 0},
        {"func_group", FLAGGED("0 1 300"), NULL, SOLID, BRUSH_STRUCTURAL, 0, 6, 0},
        {"func_group", FLAGGED("134217728 0 0"), NULL, SOLID, BRUSH_DETAIL, 0, 6, 0},
        {"func_group", FLAGGED("2 0 0"), NULL, SOLID, BRUSH_SEE_THROUGH, 0, 6, 0},
        {"func_group", FLAGGED("1 128 0"), FLAGGED("1 16 0"), SOLID, BRUSH_SEE_THROUGH, 0, 1, 0},
        {"func_group", FLAGGED("8 0 0"), NULL, CLV_CONTENTS_LAVA, BRUSH_STRUCTURAL, 0, 6, 0},
        {"func_group", FLAGGED("16 0 0"), NULL, CLV_CONTENTS_SLIME, BRUSH_STRUCTURAL, 0, 6, 0},
        {"func_group", FLAGGED(""), FLAGGED("32 0 0"), CLV_CONTENTS_WATER, BRUSH_STRUCTURAL, 0, 6,
         0},
        {"func_group", FLAGGED("64 0 0"), NULL, EMPTY, BRUSH_ILLUSION, 0, 6, 0},
        {"func_group", FLAGGED("196608 128 0"), NULL, EMPTY, BRUSH_CLIP, 0, 0, 0},
        {"func_group", FLAGGED("131072 128 0"), NULL, EMPTY, BRUSH_TRIGGER, 0, 0, 0},
        {"func_group", FLAGGED("0 132 0"), NULL, CLV_CONTENTS_SKY, BRUSH_STRUCTURAL, 0, 6, 0},
        {"func_group", FLAGGED("0 512 0"), FLAGGED("0 256 0"), EMPTY, BRUSH_HINT, 0, 0, 1},
        {"func_group", "e1u1/clip" PLAIN, NULL, EMPTY, BRUSH_CLIP, 0, 0, 0},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        g_autoptr(clv_source) source =
            read_brush(cases[i].classname, "", cases[i].sides, cases[i].top);
        uint32_t drawn = 0, hints = 0;
        for (size_t side = 0; side < 6; side++) {
            drawn += side_of(source, 0, side)->material != NO_INDEX;
            hints += side_of(source, 0, side)->is_hint;
        }
        const brush *solid = brush_of(source, 0);
        require(solid->contents == cases[i].contents && solid->role == cases[i].role &&
                    solid->model == cases[i].model && drawn == cases[i].drawn_sides &&
                    hints == cases[i].hint_sides,
                "%s of %s: contents %d, role %d, model %u, %u drawn, %u hints", cases[i].classname,
                cases[i].sides, solid->contents, solid->role, solid->model, drawn, hints);
        assert_int_equal(source->missing_textures.count, drawn > 0);
    }
}

TEST(liquids_and_alpha_entities_are_translucent)
{
    const struct {
        const char *classname, *keys, *sides;
        double opacity;
        clv_blend blend;
        bool two_sided, passable;
    } cases[] = {
        {"func_wall", "", "wall" PLAIN, 1, CLV_BLEND_OPAQUE, false, false},
        {"func_wall", KEY("alpha", "0"), "wall" PLAIN, 1, CLV_BLEND_OPAQUE, false, false},
        {"func_wall", KEY("alpha", ".25"), "wall" PLAIN, 0.25, CLV_BLEND_ALPHA, false, false},
        {"func_wall", KEY("rendermode", "2") KEY("renderamt", "51"), "a" PLAIN, 0.2,
         CLV_BLEND_ALPHA, false, false},
        {"func_wall", KEY("rendermode", "5") KEY("renderamt", "255"), "a" PLAIN, 1,
         CLV_BLEND_ADDITIVE, false, false},
        {"func_illusionary", "", "wall" PLAIN, 1, CLV_BLEND_OPAQUE, false, true},
        {"func_detail_illusionary", KEY("_mirrorinside", "1"), "a" PLAIN, 1, CLV_BLEND_OPAQUE, true,
         true},
        {"func_group", "", "*water" PLAIN, 0.6, CLV_BLEND_ALPHA, true, true},
        {"func_group", "", "*lava" PLAIN, 0.9, CLV_BLEND_ALPHA, true, true},
        {"func_wall", KEY("alpha", "0.3"), "*water" PLAIN, 0.3, CLV_BLEND_ALPHA, true, true},
        {"func_group", "", FLAGGED("32 24 0"), 0.33, CLV_BLEND_ALPHA, true, true},
        {"func_group", "", FLAGGED("2 32 0"), 0.66, CLV_BLEND_ALPHA, false, false},
        {"func_group", "", FLAGGED("64 0 0"), 1, CLV_BLEND_OPAQUE, true, true},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        g_autoptr(clv_source) source =
            read_brush(cases[i].classname, cases[i].keys, cases[i].sides, NULL);
        const clv_material *material = look_of(source, 0, TOP);
        assert_blend(material, cases[i].blend, cases[i].opacity, 0);
        assert_int_equal(material->two_sided, cases[i].two_sided);
        assert_int_equal(source->brushwork.sides.items[TOP].collision.passable, cases[i].passable);
    }
}

TEST(the_world_sets_the_opacity_of_each_liquid)
{
    g_autoptr(clv_source) source =
        read_text("liquids.map", WORLD(KEY("_wateralpha", "0.4") KEY("lavaalpha", "1")
                                           CUBE("*water") CUBE("*lava") CUBE("*slime")));
    assert_blend(look_of(source, 0, TOP), CLV_BLEND_ALPHA, 0.4, 0);
    assert_blend(look_of(source, 1, TOP), CLV_BLEND_OPAQUE, 1, 0);
    assert_blend(look_of(source, 2, TOP), CLV_BLEND_ALPHA, 0.75, 0);
}

TEST(each_entity_is_a_model_and_loses_its_origin_brush)
{
    g_autoptr(clv_source) source = read_text(
        "models.map",
        WORLD(CUBE("a")) ENTITY("rotate_object", CUBE("origin") CUBE("a") CUBE("a"))
            ENTITY("func_group", CUBE("a")) ENTITY("func_wall", KEY("_omitbrushes", "1") CUBE("a"))
                ENTITY("func_rotating", CUBE("a") CUBE_OF(FLAGGED("16777216 0 0"))));
    const uint32_t models[] = {0, 1, 1, 0, 2};
    assert_int_equal(source->brushwork.brushes.count, COUNT_OF(models));
    for (size_t i = 0; i < COUNT_OF(models); i++) {
        assert_int_equal(brush_of(source, i)->model, models[i]);
    }
    assert_int_equal(source->materials.count, 2);
}

TEST(only_placed_point_entities_are_occupants)
{
#define PLACED KEY("origin", "1 2 3")
    g_autoptr(clv_source) source =
        read_text("occupants.map",
                  WORLD(PLACED) ENTITY("light", PLACED) ENTITY("info_null", KEY("origin", "0 0 0"))
                      ENTITY("trigger_relay", "") ENTITY("light", PLACED KEY("_nofill", "1"))
                          ENTITY("func_door", PLACED CUBE("a"))
                              ENTITY("func_door", PLACED "{ patchDef3 { } }"));
    assert_int_equal(source->brushwork.seeds.count, 1);
    const flood_seed *light = &source->brushwork.seeds.items[0];
    assert_string_equal(light->name, "light");
    assert_near_point(light->position, 1, 2, 3, 0);
    assert_int_equal(light->line, 5);
}

#define OMIT KEY("_tb_layer_omit_from_export", "1")
#define HOLDER(type, id, contents)                                                                 \
    ENTITY("func_group", contents KEY("_tb_type", type) KEY("_tb_id", id))

TEST(a_layer_that_is_omitted_from_export_takes_all_that_it_holds)
{
    g_autoptr(clv_source) source = read_text(
        "layers.map", WORLD(CUBE("kept")) HOLDER("_tb_layer", "1", OMIT CUBE("a"))
                          HOLDER("_tb_group", "2", KEY("_tb_layer", "1") CUBE("a"))
                              HOLDER("_tb_group", "3", KEY("_tb_group", "2") CUBE("a"))
                                  ENTITY("info_player_start", PLACED KEY("_tb_group", "3")));
    assert_int_equal(source->brushwork.brushes.count, 1);
    assert_int_equal(source->brushwork.seeds.count, 0);
    assert_false(source->start.given);

    g_autoptr(clv_source) other =
        read_text("default.map", WORLD(OMIT CUBE("a")) ENTITY("light", PLACED)
                                     HOLDER("_tb_layer", "1", CUBE("kept")));
    assert_int_equal(other->brushwork.brushes.count, 1);
    assert_string_equal(look_of(other, 0, TOP)->name, "kept");
    assert_int_equal(other->brushwork.seeds.count, 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(names_flags_and_classes_give_contents_and_roles),
        cmocka_unit_test(liquids_and_alpha_entities_are_translucent),
        cmocka_unit_test(the_world_sets_the_opacity_of_each_liquid),
        cmocka_unit_test(each_entity_is_a_model_and_loses_its_origin_brush),
        cmocka_unit_test(only_placed_point_entities_are_occupants),
        cmocka_unit_test(a_layer_that_is_omitted_from_export_takes_all_that_it_holds),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
