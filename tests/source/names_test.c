// What an author named is kept: entities with their keys, parts and instances. Each case is read
// from its file and again from its .clv.
#include "compile/compile.h"
#include "document/document.h"
#include "doom/sketch.h"
#include "inspect/provenance.h"
#include "support/program.h"
#include "support/samples.h"

static void check_both(const char *path, void (*check)(const clv_scene *scene))
{
    const char *paths[] = {path, compiled_copy(path)};
    for (size_t i = 0; i < COUNT_OF(paths); i++) {
        document opened;
        require_ok(document_open(&opened, paths[i], NULL, &error) &&
                   document_need_surfaces(&opened, NULL, &error));
        check(opened.level.scene);
        document_close(&opened);
    }
}

static void assert_range(geometry_range range, geometry_range expected)
{
    assert_memory_equal(&range, &expected, sizeof range);
}

static void assert_key(const clv_source *source, size_t index, const char *name, const char *value)
{
    require(index < source->entities.count, "there is no entity %zu", index);
    const entity *thing = &source->entities.items[index];
    const char *found = NULL;
    for (size_t i = thing->first_key; i < thing->first_key + thing->key_count; i++) {
        found = strcmp(source->keys.items[i].name, name) == 0 ? source->keys.items[i].value : found;
    }
    require(found, "entity %zu has no %s", index, name);
    assert_string_equal(found, value);
}

static void check_room(const clv_scene *scene)
{
    const clv_source *source = scene->source;
    assert_string_equal(source->entities.items[1].class_name, "info_player_start");
    assert_near_point(source->entities.items[1].position, 48, 128, 24, 0);
    assert_false(source->entities.items[2].has_position);
    assert_key(source, 2, "angle", "-1");
    assert_key(source, 4, "targetname", "back");
    assert_string_equal(source->parts.items[1].name, "func_door");
    assert_int_equal(source->parts.items[1].entity, 2);
    assert_range(source->parts.items[1].range,
                 (geometry_range){0, 0, source->parts.items[0].range.brush_count, 1});
}

TEST(a_quake_map_keeps_every_entity_and_what_it_owns)
{
    check_both(sample_path("room.map"), check_room);
}

static void check_groups(const clv_scene *scene)
{
    const named_part *parts = scene->source->parts.items;
    assert_int_equal(scene->source->parts.count, 2);
    assert_string_equal(parts[0].name, "chair");
    assert_range(parts[0].range, (geometry_range){1, 2, 0, 0});
    assert_string_equal(parts[1].name, "table/left leg");
    assert_range(parts[1].range, (geometry_range){3, 1, 0, 0});
    assert_null(provenance_of_polygon(scene, 0, (clv_vec3){0, 0, 0}).part);
    assert_ptr_equal(provenance_of_polygon(scene, 2, (clv_vec3){0, 0, 0}).part, &parts[0]);
}

// The chair has a face with no area, and a concave one that becomes two polygons.
static const char *furniture(void)
{
    return scratch_text("furniture.obj",
                        "v 0 0 0\nv 2 1 0\nv 0 2 0\nv 1 1 0\nv 0 0 1\nv 0 0 2\nf 1 2 5\no chair\nf "
                        "1 5 6\nf 1 2 3 4\no table\ng left leg\nf 1 3 5\n");
}

TEST(an_objs_objects_and_groups_are_parts)
{
    check_both(furniture(), check_groups);
}

static void check_nested(const clv_scene *scene)
{
    const clv_source *source = scene->source;
    assert_int_equal(source->instances.count, 3);
    assert_string_equal(source->instances.items[0].name, "hall");
    assert_range(source->instances.items[0].range,
                 (geometry_range){6, 4, 0, (uint32_t)source->brushwork.brushes.count});
    assert_string_equal(source->instances.items[1].name, "furniture.obj");
    assert_near_point(source->instances.items[1].place.origin, 1000, 2, 0, 0);
    assert_string_equal(source->parts.items[0].name, "plinth");
    assert_range(source->parts.items[0].range, (geometry_range){0, 6, 0, 0});
    assert_range(source->parts.items[1].range, (geometry_range){7, 2, 0, 0});
    assert_near_point(source->entities.items[1].position, 1096, 256, 48, 0);
    assert_key(source, 1, "origin", "48 128 24");
}

TEST(included_files_are_instances_with_their_parts_and_entities_moved)
{
    g_autofree char *inner =
        g_strdup_printf("{'objects': [{'file': '%s', 'translate': [0, 1, 0]}, {'file': '%s'}]}",
                        strrchr(furniture(), '/') + 1, sample_path("room.map"));
    scratch_quoted("inner.json", inner);
    check_both(
        scratch_quoted(
            "outer.json",
            "{'objects': [{'box': {'min': [0, 0, 0], 'max': [9, 9, 9]}, 'name': 'plinth'}, "
            "{'file': 'inner.json', 'name': 'hall', 'scale': 2, 'translate': [1000, 0, 0]}]}"),
        check_nested);
}

static void check_nodes(const clv_scene *scene)
{
    const clv_source *source = scene->source;
    assert_int_equal(source->parts.count, 2);
    assert_string_equal(source->parts.items[1].name, "right");
    assert_int_equal(source->instances.count, 2);
    assert_string_equal(source->instances.items[1].name, "fin");
    assert_near_point(source->instances.items[1].place.origin, 5, 0, 0, 0);
    assert_range(source->instances.items[1].range, (geometry_range){1, 1, 0, 0});
}

TEST(a_models_nodes_are_parts_and_their_meshes_are_instances)
{
    scratch_bytes("fin.bin", (float[]){0, 0, 0, 1, 0, 0, 0, 1, 0}, sizeof(float[9]));
    check_both(
        scratch_quoted(
            "fins.gltf",
            "{'asset': {'version': '2.0'}, 'scene': 0, 'scenes': [{'nodes': [0, 1]}],"
            "'nodes': [{'name': 'left', 'mesh': 0}, {'name': 'right', 'mesh': 0, 'translation': "
            "[5, 0, 0]}],"
            "'meshes': [{'name': 'fin', 'primitives': [{'attributes': {'POSITION': 0}}]}],"
            "'accessors': [{'bufferView': 0, 'componentType': 5126, 'count': 3, 'type': 'VEC3'}],"
            "'bufferViews': [{'buffer': 0, 'byteLength': 36}], 'buffers': [{'uri': 'fin.bin', "
            "'byteLength': 36}]}"),
        check_nodes);
}

static void check_udmf(const clv_scene *scene)
{
    const clv_source *source = scene->source;
    assert_int_equal(source->entities.count, 3);
    assert_string_equal(source->entities.items[0].class_name, "linedef");
    assert_key(source, 0, "index", "1");
    assert_key(source, 0, "arg4", "9");
    assert_string_equal(source->entities.items[1].class_name, "sector");
    assert_key(source, 1, "id", "7");
    assert_near_point(source->entities.items[2].position, 8, 40, 0, 0);
    assert_key(source, 2, "user_note", "say \"hi\"");
}

TEST(a_udmf_map_keeps_all_keys_of_things_specials_and_tags)
{
    const char text[] =
        "namespace = \"zdoom\"; vertex {x = 0; y = 0;} vertex {x = 0; y = 64;} vertex {x = 64; y = "
        "64;}"
        "linedef {v1 = 0; v2 = 1; sidefront = 0;} linedef {v1 = 1; v2 = 2; sidefront = 0; special "
        "= 80; arg4 = 9;} linedef {v1 = 2; v2 = 0; sidefront = 0; id = -1;}"
        "sidedef {sector = 0;} sector {heightceiling = 64; id = 7;} thing {x = 8; y = 40; type = "
        "1; User_Note = \"say \\\"hi\\\"\";}";
    wad_file wad = wad_start();
    wad_add(wad, "MAP01", NULL);
    wad_add(wad, "TEXTMAP",
            g_byte_array_append(g_byte_array_new(), (const uint8_t *)text, sizeof text - 1));
    wad_add(wad, "ENDMAP", NULL);
    check_both(wad_save(wad, "PWAD", "text.wad"), check_udmf);
}

// The first lump of this name, straight from the WAD's directory.
static const uint8_t *lump_in(GBytes *wad, const char *name, size_t *size)
{
    const uint8_t *bytes = g_bytes_get_data(wad, NULL);
    uint32_t head[3], entry[2];
    memcpy(head, bytes, sizeof head);
    const uint8_t *at = bytes + head[2];
    while (strncmp((const char *)at + 8, name, 8) != 0) {
        at += 16;
    }
    memcpy(entry, at, sizeof entry);
    *size = entry[1];
    return bytes + entry[0];
}

static void check_freedoom(const clv_scene *scene)
{
    static const struct {
        const char *lump, *key;
        size_t size, key_at, tag_at; // a thing has no tag
    } kinds[] = {{"LINEDEFS", "special", 14, 6, 8},
                 {"SECTORS", "special", 26, 22, 24},
                 {"THINGS", "type", 10, 6, 6}};
    g_autoptr(GBytes) wad = bytes_of_file(freedoom_path(2));
    size_t count = 0;
    for (size_t k = 0; k < COUNT_OF(kinds); k++) {
        size_t size;
        const uint8_t *records = lump_in(wad, kinds[k].lump, &size);
        for (size_t i = 0; i < size / kinds[k].size; i++) {
            uint16_t value, tag;
            memcpy(&value, records + i * kinds[k].size + kinds[k].key_at, sizeof value);
            memcpy(&tag, records + i * kinds[k].size + kinds[k].tag_at, sizeof tag);
            if (value != 0 || tag != 0) {
                g_autofree char *index = g_strdup_printf("%zu", i),
                                *text = g_strdup_printf("%u", value);
                assert_key(scene->source, count, "index", index);
                assert_key(scene->source, count++, kinds[k].key, text);
            }
        }
    }
    assert_int_equal(scene->source->entities.count, count);
    assert_true(count > 100);
}

TEST(a_binary_doom_map_keeps_its_things_specials_and_tags)
{
    check_both(freedoom_path(2), check_freedoom);
}

TEST(one_source_compiles_twice_to_the_same_level)
{
    g_autofree char *text = g_strdup_printf(
        "{'objects': [{'file': '%s', 'scale': 32}, {'file': '%s', 'translate': [999, 0, 0]}]}",
        sample_path("plan.level.json"), sample_path("room.map"));
    clv_source *source;
    require_ok(source = read_source(scratch_quoted("twice.json", text), NULL, &error));
    uint8_t before[sizeof *source];
    memcpy(before, source, sizeof before);
    clv_level levels[2];
    for (size_t i = 0; i < COUNT_OF(levels); i++) {
        require_ok(compile_surfaces(&levels[i], source, NULL, &error) &&
                   compile_tree(&levels[i], NULL, &error));
    }
    assert_memory_equal(before, source, sizeof before);
    assert_true(clv_scene_polygon_count(levels[0].scene) > source->mesh.polygons.count);
    assert_int_equal(clv_tree_hash(levels[0].tree), clv_tree_hash(levels[1].tree));
    level_free(&levels[0]);
    level_free(&levels[1]);
    source_destroy(source);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_quake_map_keeps_every_entity_and_what_it_owns),
        cmocka_unit_test(an_objs_objects_and_groups_are_parts),
        cmocka_unit_test(included_files_are_instances_with_their_parts_and_entities_moved),
        cmocka_unit_test(a_models_nodes_are_parts_and_their_meshes_are_instances),
        cmocka_unit_test(a_udmf_map_keeps_all_keys_of_things_specials_and_tags),
        cmocka_unit_test(a_binary_doom_map_keeps_its_things_specials_and_tags),
        cmocka_unit_test(one_source_compiles_twice_to_the_same_level),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
