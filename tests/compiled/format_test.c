// The format may not drift: from the structs, from its documentation, or from files once written.
#include "compiled/questions.h"
#include "formats/clv/world.h"

// tests/samples/world.level.json, as version 1 stored it. It is never to be written again.
#define FIXTURE "tests/compiled/version1.clv"

static void append_rule(GString *row, const record_field *field)
{
    const char *target = section_layouts[field->target].name;
    const char *sides = field->most == 2 ? "sides of " : "";
    if (field->rule == VALUE_BETWEEN) {
        g_string_append_printf(row, " %u..%u", field->least, field->most);
    } else if (field->rule == VALUE_RANGE) {
        g_string_append_printf(row, " range of %s", target);
    } else if (field->rule >= VALUE_INDEX) {
        bool is_optional =
            field->rule == VALUE_OPTIONAL || (field->rule == VALUE_POINTER && field->least == 0);
        g_string_append_printf(row, " in %s%s%s", sides, target, is_optional ? "?" : "");
    }
}

TEST(the_documentation_gives_every_field_where_it_is)
{
    g_autoptr(GBytes) page = bytes_of_file(source_path("docs/compiled-levels.md"));
    size_t missing = 0;
    for (section_kind kind = 0; kind < SECTION_COUNT; kind++) {
        const section_layout *layout = &section_layouts[kind];
        g_autoptr(GString) row = g_string_new(NULL);
        g_string_printf(row, "| %u | %s | %zu |", kind, layout->name, layout->size);
        for (size_t i = 0; i < layout->field_count; i++) {
            const record_field *field = &layout->fields[i];
            if (field->rule != VALUE_APART) {
                g_string_append_printf(row, "%s %u+%u `%s`", i ? "," : "", field->at, field->size,
                                       field->name);
                append_rule(row, field);
            }
        }
        if (!strstr(g_bytes_get_data(page, NULL), g_string_append(row, " |")->str)) {
            printf("# %s\n", row->str);
            missing++;
        }
    }
    assert_int_equal(missing, 0);
}

#if __has_builtin(__builtin_clear_padding)
// Clears what is stored or listed as apart. Any byte that is still set belongs to a new member.
static void assert_is_covered(section_kind kind, section_holder holder, uint8_t *bytes, size_t size)
{
    for (size_t i = 0; kind < SECTION_COUNT && i < section_layouts[kind].field_count; i++) {
        const record_field *field = &section_layouts[kind].fields[i];
        memset(bytes + field->member_at, 0, field->member_size);
    }
    for (section_kind i = 0; holder != HELD_APART && i < SECTION_COUNT; i++) {
        const section_layout *layout = &section_layouts[i];
        memset(bytes + (layout->holder == holder ? layout->array_at : 0), 0,
               layout->holder == holder ? layout->array_size : 0);
    }
    for (size_t i = 0; i < size; i++) {
        require(bytes[i] == 0, "src/store/records.c lacks the member at byte %zu of the %s", i,
                kind < SECTION_COUNT ? section_layouts[kind].name : "tree");
    }
}

#define COVERED(kind, holder, type, ...)                                                           \
    do {                                                                                           \
        type item;                                                                                 \
        memset(&item, UINT8_MAX, sizeof item);                                                     \
        __builtin_clear_padding(&item);                                                            \
        __VA_ARGS__;                                                                               \
        assert_is_covered(SECTION_##kind, holder, (uint8_t *)&item, sizeof item);                  \
    } while (0)
#define PLAIN(kind, type) COVERED(kind, HELD_APART, type, )
#define WORKED_OUT(member) memset(&item.member, 0, sizeof item.member)
#define IN_SOURCE WORKED_OUT

// gcc 12 misses padding in and after long arrays, which rules out metaballs, sectors and lines.
TEST(every_member_of_a_stored_struct_is_accounted_for)
{
    COVERED(SCENE, HELD_BY_SOURCE, stored_source, );
    COVERED(COUNT, HELD_BY_SCENE, clv_scene, item.heap = NULL,
            item.source = item.own_source = item.lit_source = NULL, WORKED_OUT(is_open),
            WORKED_OUT(owns_mesh), WORKED_OUT(layouts), IN_SOURCE(mesh), IN_SOURCE(is_mended),
            IN_SOURCE(billboards), IN_SOURCE(start), IN_SOURCE(bounds), IN_SOURCE(tolerance),
            IN_SOURCE(area));
    COVERED(MOVERS, HELD_BY_MOVER, mover, );
    COVERED(PLAN, HELD_BY_PLAN, stored_plan, );
    COVERED(SPACE, HELD_BY_CELLS, clv_cells, );
    COVERED(COUNT, HELD_BY_TREE, clv_tree, item.scene = NULL, item.heap = NULL, WORKED_OUT(depth));
    PLAIN(CHUNKS, chunk_summary);
    PLAIN(PLACEMENTS, placement);
    PLAIN(VERTICES, vertex);
    PLAIN(POLYGONS, polygon);
    PLAIN(MATERIALS, clv_material);
    PLAIN(ATMOSPHERES, atmosphere);
    PLAIN(SLAB_PAINTS, plan_texture);
    PLAIN(IMAGES, image);
    PLAIN(WARNINGS, warning);
    PLAIN(METABALLS, metaball);
    PLAIN(LIGHTS, point_light);
    PLAIN(LIT_PATCHES, lit_patch);
    PLAIN(FLICKERS, layered_light);
    PLAIN(TERRAIN_LIGHTMAPS, terrain_lightmap);
    PLAIN(BILLBOARDS, billboard);
    PLAIN(BILLBOARD_VIEWS, billboard_view);
    PLAIN(BRUSHES, brush);
    PLAIN(BRUSH_SIDES, brush_side);
    PLAIN(SEEDS, flood_seed);
    PLAIN(ENTITIES, entity);
    PLAIN(KEYS, clv_key);
    PLAIN(PARTS, named_part);
    PLAIN(INSTANCES, instance);
    PLAIN(MACHINES, machine);
    PLAIN(TRIGGERS, trigger);
    PLAIN(TERRAIN, terrain);
    PLAIN(TERRAIN_DRESS, terrain_dress);
    PLAIN(TERRAIN_SURVEY, terrain_survey);
    PLAIN(SUBSECTORS, subsector);
    PLAIN(NODES, node);
    PLAIN(CELLS, cell);
}
#else
TEST(every_member_of_a_stored_struct_is_accounted_for)
{
    puts("# skipped: only gcc tells members from padding");
    skip();
}
#endif

TEST(the_version_1_file_has_every_section_of_that_version)
{
    mapped_file *mapped;
    require_ok(mapped = mapped_file_open(source_path(FIXTURE), &error));
    const compiled_file *file = &mapped->stored;
    assert_int_equal(file->header->version, 1);
    uint64_t kinds = 0;
    for (size_t i = 0; i < file->entry_count; i++) {
        kinds |= UINT64_C(1) << file_entry(file, i)->kind;
    }
    assert_int_equal(kinds, (UINT64_C(2) << SECTION_TRIGGERS) - 1);
    mapped_file_close(mapped);
}

TEST(the_version_1_file_still_looks_as_its_sources_do)
{
    const char *fixture = source_path(FIXTURE), *today = sample_world();
    const char *views[][2] = {{"20,-26,22", "20,6,0"},
                              {"0,-5,1.7", "0,0,1"},
                              {"11,1,1.7", "18,3,1"},
                              {"1,17,2", "8,14,1"},
                              {"30,-10,9", "30,0,0"}};
    for (size_t i = 0; i < COUNT_OF(views); i++) {
        assert_in_range(
            wrong_pixels(picture_of(fixture, "--eye", views[i][0], "--target", views[i][1]),
                         picture_of(today, "--eye", views[i][0], "--target", views[i][1])),
            0, 36);
    }
}

// Worked out from the samples' text.
TEST(the_version_1_file_still_gives_the_right_answers)
{
    const char *cases[][2] = {
        {"locate 0 0 -0.5", "\"solid\""},
        {"locate 18 2 2", "\"sector\":1"},
        {"locate 4 13 0.5", "\"water\""},
        {"locate 28 2 1.9", "\"solid\""},
        {"locate 40.5 -0.5 1.5", "\"solid\""},
        {"locate 41.5 -0.5 1.5", "\"empty\""},
        {"trace 12 2 2 12 2 -2", "\"fraction\":0.5,"},
        {"trace 28 2 4 28 2 0", "\"point\":[28.0,2.0,2.0]"},
        {"trace 2 16 1 10 16 1", "\"point\":[6.0,16.0,1.0]"},
        {"trace 43 9 8 43 9 0", "\"point\":[43.0,9.0,4.0]"},
        {"sight 1 19 1 5 19 1", "true"},
        {"sweep 0.1 0.1 0.1 1 19 1 5 19 1", "\"hit\":true"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        g_autoptr(GString) answer = g_string_new(answers_of(cases[i][0], source_path(FIXTURE)));
        g_string_replace(answer, " ", "", 0);
        assert_contains(answer->str, cases[i][1]);
    }
    json_t *faults = json_object_get(
        json_of(
            (outcome){.out = run_cleave("check", source_path(FIXTURE), "--json").out, .err = ""}),
        "faults");
    assert_int_equal(json_array_size(faults), 1);
    assert_string_equal(json_string_value(json_object_get(json_array_get(faults, 0), "message")),
                        "the level leaks");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_documentation_gives_every_field_where_it_is),
        cmocka_unit_test(every_member_of_a_stored_struct_is_accounted_for),
        cmocka_unit_test(the_version_1_file_has_every_section_of_that_version),
        cmocka_unit_test(the_version_1_file_still_looks_as_its_sources_do),
        cmocka_unit_test(the_version_1_file_still_gives_the_right_answers),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
