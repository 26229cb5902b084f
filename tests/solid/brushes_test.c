// Meshes as brushes, against what reading and compiling the written map gives.
#include "base/hash.h"
#include "solid/levels.h"
#include "support/files.h"
#include "support/map_text.h"
#include "support/program.h"
#include "support/scenes.h"

static json_t *facts_of(const char *name)
{
    return json_of(run_cleave("info", name, "--json"));
}

// Its texture coordinates are not linear in space, so that no two faces share a mapping.
static const char *bumpy_torus(void)
{
    clv_source *torus = torus_solid(12, 6);
    g_autoptr(GString) text = g_string_new(NULL);
    for (size_t i = 0; i < torus->mesh.polygons.count; i++) {
        for (size_t k = 0; k < 3; k++) {
            clv_vec3 at = mesh_corner(&torus->mesh, &torus->mesh.polygons.items[i], k)->position;
            at = vec3_scale(at, 1 + 0.15 * sin(5 * at.x + 3 * at.y) * cos(7 * at.z));
            g_string_append_printf(text, "v %.6f %.6f %.6f\nvt %.6f %.6f\n", at.x, at.y, at.z,
                                   at.x * at.y + at.y, at.z * at.z + at.x + 2 * at.z);
        }
        g_string_append(text, "f -3/-3 -2/-2 -1/-1\n");
    }
    clv_source_destroy(torus);
    return scratch_text("bumpy.obj", text->str);
}

TEST(a_written_map_reads_back_with_its_volume_and_its_textures)
{
    const char *path = bumpy_torus();
    json_t *written = json_of(run_cleave("export", path, "--scale=64", "-o", "a.map", "--json"));
    clv_source *mesh = solid_in_file(path), *map = solid_in_file(scratch_path("a.map"));
    json_t *facts = facts_of("a.map");
    double volume = number_in(facts_of(path), "solid_volume") * pow(64, 3);
    assert_near(map->brushwork.brushes.count, number_in(written, "brushes"), 0);
    assert_near(number_in(written, "volume"), volume, 1e-5 * volume);
    assert_near(number_in(facts, "solid_volume"), volume, 1e-5 * volume);
    assert_near(number_in(facts, "fragment_area"), 64 * 64 * number_in(facts_of(path), "area"), 10);
    assert_int_equal(json_array_size(json_object_get(facts, "warnings")), 0);
    assert_near(number_in(facts, "textures"), 1, 0);
    assert_int_equal(json_array_size(json_object_get(facts, "missing_textures")), 0);
    clv_source_destroy(mesh);
    clv_source_destroy(map);
}

// How many sides hold the point. Each must give it these coordinates, but for whole repeats.
static size_t check_sides_at(const brush_set *set, clv_vec3 point, clv_vec3 normal,
                             const double uv[2])
{
    size_t count = 0;
    for (const brush_side *side = set->sides.items; side < set->sides.items + set->sides.count;
         side++) {
        if (vec3_dot(side->plane.normal, normal) > 1 - 1e-9 &&
            fabs(plane_distance(side->plane, point)) < 1e-3 &&
            polygon_contains(brush_side_winding(set, side), normal, point, 1e-3)) {
            for (size_t i = 0; i < 2; i++) {
                double found = vec3_dot(side->uv[i].axis, point) + side->uv[i].offset;
                assert_near(remainder(found - uv[i], 1), 0, 1e-4);
            }
            count++;
        }
    }
    return count;
}

TEST(each_face_keeps_its_texture_coordinates)
{
    const char *path = bumpy_torus();
    succeeded(run_cleave("export", path, "--scale=64", "--up=0,0,1", "-o", "a.map"));
    clv_source *mesh = solid_in_file(path), *map = solid_in_file(scratch_path("a.map"));
    for (size_t i = 0; i < 3 * mesh->mesh.polygons.count; i++) {
        clv_vec3 corners[3], at = {0, 0, 0};
        double uv[] = {0, 0};
        for (size_t k = 0; k < 3; k++) {
            const vertex *own = mesh_corner(&mesh->mesh, &mesh->mesh.polygons.items[i / 3], k);
            double share = k == i % 3 ? 0.8 : 0.1;
            corners[k] = own->position;
            at = vec3_add_scaled(at, own->position, 64 * share);
            uv[0] += share * own->uv[0];
            uv[1] += share * own->uv[1];
        }
        assert_true(check_sides_at(&map->brushwork, at, polygon_plane((winding){corners, 3}).normal,
                                   uv) > 0);
    }
    clv_source_destroy(mesh);
    clv_source_destroy(map);
}

TEST(a_wall_of_two_materials_keeps_both)
{
    scratch_text("two.mtl", "newmtl red\nKd 1 0 0\nnewmtl blue\nKd 0 0 1\n");
    scratch_text("two.obj", "mtllib two.mtl\nv 0 0 0\nv 1 0 0\nv 4 0 0\nv 4 1 0\nv 1 1 0\nv 0 1 0\n"
                            "v 0 0 -1\nv 4 0 -1\nv 4 1 -1\nv 0 1 -1\nusemtl red\nf 1 2 5 6\n"
                            "usemtl blue\nf 2 3 4 5\nf 10 9 8 7\nf 7 8 3 2 1\nf 8 9 4 3\n"
                            "f 9 10 6 5 4\nf 10 7 1 6\n");
    json_t *written =
        json_of(run_cleave("export", "two.obj", "--scale=32", "-o", "a.map", "--json"));
    assert_near(number_in(written, "brushes"), 2, 0);
    clv_source *map = solid_in_file(scratch_path("a.map"));
    double red = 0;
    for (size_t i = 0; i < map->brushwork.sides.count; i++) {
        const brush_side *side = &map->brushwork.sides.items[i];
        if (side->plane.normal.y < -0.9 &&
            strstr(map->materials.items[side->material].name, "red")) {
            red += polygon_area(brush_side_winding(&map->brushwork, side));
        }
    }
    assert_near(red, 32 * 32, 1e-6);
    clv_source_destroy(map);
}

TEST(on_a_grid_every_corner_lies_on_it)
{
    const char *path = bumpy_torus();
    double volume = number_in(facts_of(path), "solid_volume") * pow(256, 3);
    json_t *written =
        json_of(run_cleave("export", path, "--scale=256", "--grid=4", "-o", "a.map", "--json"));
    clv_source *map = solid_in_file(scratch_path("a.map"));
    assert_near(map->brushwork.brushes.count, number_in(written, "brushes"), 0);
    assert_true(map->brushwork.points.count > 1000);
    for (size_t i = 0; i < 3 * map->brushwork.points.count; i++) {
        assert_near(remainder(vec3_along(map->brushwork.points.items[i / 3], (int)(i % 3)), 4), 0,
                    1e-3);
    }
    assert_near(number_in(facts_of("a.map"), "solid_volume"), volume, 0.02 * volume);
    clv_source_destroy(map);
}

TEST(a_quake_map_keeps_its_brushes_names_and_entities)
{
    g_autoptr(GString) text = g_string_new("{\n\"classname\" \"worldspawn\"\n");
    append_map_box(text, "stone", (clv_box){{-256, -256, -16}, {256, 256, 0}});
    append_map_box(text, "clip", (clv_box){{64, -256, 0}, {80, 256, 128}});
    g_string_append(text, "}\n{\n\"classname\" \"func_door\"\n\"speed\" \"77\"\n");
    append_map_box(text, "wood", (clv_box){{-80, -256, 0}, {-64, 256, 128}});
    scratch_text("in.map", g_string_append(text, "}\n")->str);
    succeeded(run_cleave("export", "in.map", "-o", "out.map"));
    g_autofree char *out = NULL;
    assert_true(g_file_get_contents(scratch_path("out.map"), &out, NULL, NULL));
    const char *door = strstr(out, "\"func_door\"\n\"speed\" \"77\"");
    assert_true(door && strstr(out, " stone ") < door && strstr(out, " clip ") < door);
    assert_contains(door, " wood ");
    assert_contains(out, " clip ");
    assert_near(number_in(facts_of("out.map"), "area"), number_in(facts_of("in.map"), "area"),
                1e-3);
}

static void add_to_source(void *source, const clv_brush *found)
{
    require_ok(clv_source_add_brush(source, found, &error));
}

TEST(the_library_gives_brushes_that_hold_what_the_mesh_does)
{
    solid_level torus = level_of(torus_solid(10, 5));
    clv_source *copy = source_create(NULL);
    require_ok(clv_level_brushes(torus.level, NULL, add_to_source, copy, &error) &&
               clv_source_finish(copy, &error));
    solid_level brushes = level_of(copy);
    uint64_t seed = 1;
    size_t inside = 0;
    for (size_t i = 0; i < 2000; i++) {
        clv_vec3 at = random_point(&seed, 1.2);
        bool holds = mesh_winding(torus.source, at) > 0.5;
        assert_int_equal(clv_cells_locate(clv_level_cells(brushes.level), at).contents ==
                             CLV_CONTENTS_SOLID,
                         holds);
        inside += holds;
    }
    assert_true(inside > 100);
    close_level(brushes);
    close_level(torus);
}

TEST(a_thin_surface_becomes_a_slab)
{
    scratch_text("sheet.obj", "v 0 0 0\nv 64 0 0\nv 64 32 0\nv 0 32 0\nf 1 2 3 4\n");
    succeeded(run_cleave("export", "sheet.obj", "--thickness=4", "-o", "a.map"));
    assert_near(number_in(facts_of("a.map"), "solid_volume"), 64 * 32 * 4, 1e-6);
    succeeded(run_cleave("export", "sheet.obj", "--grid=8", "-o", "a.map"));
    assert_near(number_in(facts_of("a.map"), "solid_volume"), 64 * 32 * 8, 1e-6);
}

static void ignore_brush(void *context, const clv_brush *found)
{
    (void)context;
    (void)found;
}

static bool make_brushes(const clv_level *level, clv_error *error)
{
    clv_brush_options on_grid = {sizeof on_grid, .grid = 0.125};
    return clv_level_brushes(level, NULL, ignore_brush, NULL, error) &&
           clv_level_brushes(level, &on_grid, ignore_brush, NULL, error);
}

TEST(a_refusal_of_memory_is_an_error_and_leaks_nothing)
{
    clv_source *ring = torus_solid(4, 3);
    refuse_in_turn(ring, 1, make_brushes);
    clv_source_destroy(ring);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_written_map_reads_back_with_its_volume_and_its_textures),
        cmocka_unit_test(each_face_keeps_its_texture_coordinates),
        cmocka_unit_test(a_wall_of_two_materials_keeps_both),
        cmocka_unit_test(on_a_grid_every_corner_lies_on_it),
        cmocka_unit_test(a_quake_map_keeps_its_brushes_names_and_entities),
        cmocka_unit_test(the_library_gives_brushes_that_hold_what_the_mesh_does),
        cmocka_unit_test(a_thin_surface_becomes_a_slab),
        cmocka_unit_test(a_refusal_of_memory_is_an_error_and_leaks_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
