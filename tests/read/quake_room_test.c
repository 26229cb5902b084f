// One room as people really save it. Each form must compile to the same sealed room.
#include "document/document.h"
#include "read/quake.h"
#include "support/brushwork.h"

enum {
    SIDE = 256,
    WALL = 16,
};

typedef struct room_form {
    const char *sides[2]; // what follows the points, in turn; NULL for a plain texture
    double shift;         // along every axis
    const char *brushes;  // more of the world's
    const char *entities;
    const char *warning; // the only one, besides that of missing textures
} room_form;

static void add_box(GString *text, clv_box box, const room_form *form)
{
    g_string_append(text, "{\n");
    for (int side = WEST; side <= TOP; side++) {
        int axis = side / 2, is_far = side % 2;
        for (int point = 0; point < 3; point++) {
            g_string_append(text, "( ");
            for (int k = 0; k < 3; k++) {
                bool steps = point > 0 && k == (axis + (is_far ? 3 - point : point)) % 3;
                g_string_append_printf(
                    text, "%.0f ", vec3_along(is_far ? box.max : box.min, k) + form->shift + steps);
            }
            g_string_append(text, ") ");
        }
        g_string_append_printf(text, "%s\n", form->sides[is_far] ? form->sides[is_far] : "a" PLAIN);
    }
    g_string_append(text, "}\n");
}

// The extra brushes start on line 51.
static const char *saved_room(const room_form *form)
{
    static const clv_box walls[] = {
        {{-WALL, 0, 0}, {0, SIDE, SIDE}}, {{SIDE, 0, 0}, {SIDE + WALL, SIDE, SIDE}},
        {{0, -WALL, 0}, {SIDE, 0, SIDE}}, {{0, SIDE, 0}, {SIDE, SIDE + WALL, SIDE}},
        {{0, 0, -WALL}, {SIDE, SIDE, 0}}, {{0, 0, SIDE}, {SIDE, SIDE, SIDE + WALL}}};
    g_autoptr(GString) text = g_string_new("{\n" KEY("classname", "worldspawn"));
    for (size_t i = 0; i < COUNT_OF(walls); i++) {
        add_box(text, walls[i], form);
    }
    double middle = form->shift + SIDE / 2.0;
    g_string_append_printf(text, "%s}\n" ENTITY("light", KEY("origin", "%.0f %.0f %.0f")) "%s",
                           form->brushes ? form->brushes : "", middle, middle, middle,
                           form->entities ? form->entities : "");
    return scratch_text("room.map", text->str);
}

// `taken` is the volume that the extra brushes fill.
static void assert_is_sealed(room_form form, double taken)
{
    document opened;
    require_ok(document_open(&opened, saved_room(&form), &(read_options){0}, &error) &&
               document_need_surfaces(&opened, NULL, &error) &&
               document_need_tree(&opened, NULL, &error) &&
               document_need_cells(&opened, NULL, &error) &&
               clv_tree_validate(opened.level.tree, &error) &&
               clv_cells_validate(opened.level.cells, &error));
    assert_near(volume_of(opened.level.cells, CLV_CONTENTS_EMPTY, NULL), SIDE * SIDE * SIDE - taken,
                10);
    assert_int_equal(opened.level.warnings.all.count, form.warning ? 2 : 1);
    if (form.warning) {
        assert_warning(opened.level.scene->source, 0, WARNING_BAD_GEOMETRY, form.warning);
    }
    document_close(&opened);
}

TEST(a_texture_may_start_with_a_mark_be_a_number_or_hold_a_space)
{
    const char *names[] = {"{grate" PLAIN, "*water" PLAIN, "+0button" PLAIN, "123" PLAIN,
                           "\"old wall\"" PLAIN};
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        assert_is_sealed((room_form){.sides = {NULL, names[i]}}, 0);
    }
}

TEST(quake_2_flags_may_be_on_some_sides_only)
{
    assert_is_sealed((room_form){.sides = {NULL, "a" PLAIN " 1 1 300"}}, 0);
    assert_is_sealed((room_form){.sides = {"a [ 1 1 0 0 ] [ 0 1 1 0 ] 0 1 1 0 0 0", NULL}}, 0);
}

#define LID(points) CUBE_WITH_TOP("a" PLAIN, "a" PLAIN "\n" points " a" PLAIN)

TEST(a_brush_with_no_volume_is_left_out_with_its_line)
{
    const char *flat[] = {LID("( 0 0 0 ) ( 0 1 0 ) ( 1 0 0 )"),
                          LID("( 0 0 -8 ) ( 0 1 -8 ) ( 1 0 -8 )"),
                          LID("( 0 0 1e-9 ) ( 0 1 1e-9 ) ( 1 0 1e-9 )")};
    for (size_t i = 0; i < COUNT_OF(flat); i++) {
        assert_is_sealed(
            (room_form){.brushes = flat[i], .warning = "line 51: left out a brush that has no"}, 0);
    }
}

TEST(nearly_equal_planes_count_as_one)
{
    const char *doubled[] = {LID("( 0 0 64 ) ( 0 64 64 ) ( 64 0 64 )"),
                             LID("( 0 0 63.99999 ) ( 0 64 64.00001 ) ( 64 0 64 )"),
                             LID("( 0 0 64 ) ( 0 64 63.9997 ) ( 64 0 64.0002 )"),
                             CUBE("a") LID("( 0 0 63.9999 ) ( 0 64 64 ) ( 64 0 63.99995 )")};
    for (size_t i = 0; i < COUNT_OF(doubled); i++) {
        assert_is_sealed((room_form){.brushes = doubled[i]}, 64 * 64 * 64);
    }
}

TEST(a_room_may_lie_far_out)
{
    assert_is_sealed((room_form){.shift = 131072}, 0);
    assert_is_sealed((room_form){.shift = -131072}, 0);
    // A brush at the origin makes the level, and so its tolerance, far larger than the room.
    assert_is_sealed((room_form){.shift = 131072, .brushes = CUBE("a")}, 0);
}

TEST(a_brush_entity_may_have_its_origin_outside)
{
    assert_is_sealed(
        (room_form){.entities = ENTITY("func_door", KEY("origin", "900 0 0") CUBE("a"))}, 0);
    assert_is_sealed(
        (room_form){.entities = ENTITY("trigger_once", KEY("origin", "0 -900 0") CUBE("a"))}, 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_texture_may_start_with_a_mark_be_a_number_or_hold_a_space),
        cmocka_unit_test(quake_2_flags_may_be_on_some_sides_only),
        cmocka_unit_test(a_brush_with_no_volume_is_left_out_with_its_line),
        cmocka_unit_test(nearly_equal_planes_count_as_one),
        cmocka_unit_test(a_room_may_lie_far_out),
        cmocka_unit_test(a_brush_entity_may_have_its_origin_outside),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
