// Sections against formulas, and line drawings against ray casting.
#include "base/hash.h"
#include "solid/solids.h"
#include "support/check.h"
#include "support/scenes.h"

static const clv_box UNIT = {{0, 0, 0}, {1, 1, 1}};

static clv_level *compiled(const clv_source *source)
{
    clv_level *level = NULL;
    clv_compile_options options = {sizeof options, .skips_cells = true};
    require_ok((level = clv_level_compile(source, &options, &error)) != NULL);
    return level;
}

typedef struct cap_sums {
    clv_plane plane;
    double of_material[4];
} cap_sums;

static void add_cap(void *context, const clv_vec3 *corners, size_t count, uint32_t material)
{
    cap_sums *sums = context;
    for (size_t i = 0; i < count; i++) {
        assert_near(plane_distance(sums->plane, corners[i]), 0, 1e-12);
    }
    double area = vec3_dot(polygon_area_vector((winding){corners, count}), sums->plane.normal);
    assert_true(area > 0);
    sums->of_material[material % COUNT_OF(sums->of_material)] += area;
}

static double cut_area(const clv_source *source, clv_plane plane, cap_sums *sums)
{
    clv_level *level = compiled(source);
    double area = -1;
    *sums = (cap_sums){.plane = plane};
    require_ok(clv_level_section(level, plane, add_cap, sums, &area, &error));
    const double *parts = sums->of_material;
    assert_near(parts[0] + parts[1] + parts[2] + parts[3], area, 1e-6);
    clv_level_destroy(level);
    return area;
}

TEST(the_cap_of_a_torus_has_the_area_of_the_formula)
{
    const double ring = 1, tube = 0.3;
    uint64_t seed = 1;
    transform place = random_place(&seed, 1);
    clv_source *torus = shape_solid((shape){SHAPE_TORUS, ring, tube, 96, 64}, place);
    cap_sums sums;
    for (int i = 0; i < 3; i++) {
        double height = 0.1 * i, wanted = 4 * PI * ring * sqrt(tube * tube - height * height);
        clv_plane plane = plane_through(transform_point(&place, (clv_vec3){0, 0, height}), place.z);
        assert_near(cut_area(torus, plane, &sums), wanted, 0.003 * wanted);
    }
    double discs = 2 * PI * tube * tube;
    assert_near(cut_area(torus, plane_through(place.origin, place.x), &sums), discs, 0.003 * discs);
    assert_near(cut_area(torus, (clv_plane){{0, 0, 1}, 9}, &sums), 0, 0);
    clv_source_destroy(torus);
}

static void add_box_of(clv_source *source, clv_box box, uint32_t material, bool faces_in)
{
    for (unsigned side = 0; side < 6; side++) {
        clv_vec3 corners[4];
        box_side(box, side, corners);
        require_ok(mesh_add_winding(&source->mesh, (polygon){.material = material},
                                    (winding){corners, 4}, &error));
        if (faces_in) {
            mesh_flip_polygon(&source->mesh, source->mesh.polygons.count - 1);
        }
    }
}

TEST(solids_that_touch_or_overlap_count_once_and_keep_their_materials)
{
    clv_source *source = source_create(NULL);
    for (int i = 0; i < 3; i++) {
        require_ok(source_add_material(source, clv_plain_material(), &error));
    }
    add_box_of(source, UNIT, 1, false);
    add_box_of(source, (clv_box){{1, 0, 0}, {2, 1, 1}}, 2, false);
    add_box_of(source, (clv_box){{1.5, 0.5, -1}, {3, 2, 2}}, 3, false);
    add_box_of(source, box_grown(UNIT, -0.25), 1, true);              // a cavity
    add_box_of(source, (clv_box){{1.2, -5, -5}, {9, 9, 9}}, 0, true); // a room
    require_ok(clv_source_finish(source, &error));
    cap_sums sums;
    assert_near(cut_area(source, (clv_plane){{0, 0, 1}, 0.5}, &sums), 0.75 + 0.75 + 2.25, 1e-9);
    assert_near(sums.of_material[1], 0.75, 1e-6);
    assert_near(sums.of_material[2], 0.75, 1e-6);
    clv_source_destroy(source);
}

enum {
    BOXES = 7,
    WIDTH = 640,
    HEIGHT = 480,
};

typedef struct drawn_lines {
    point_array segments[2]; // seen, and hidden
    size_t strokes[2];
    double length[2];
} drawn_lines;

static void add_stroke(void *context, const clv_vec3 *points, size_t count, bool is_hidden)
{
    drawn_lines *all = context;
    all->strokes[is_hidden]++;
    for (size_t i = 1; i < count; i++) {
        assert_true(ARRAY_APPEND(all->segments[is_hidden], points + i - 1, 2UL));
        all->length[is_hidden] += vec3_distance(points[i - 1], points[i]);
    }
}

static drawn_lines lines_of(const clv_source *source, clv_line_options options)
{
    options.size = sizeof options;
    options.width = WIDTH;
    options.height = HEIGHT;
    options.keeps_hidden = true;
    clv_level *level = compiled(source);
    drawn_lines all = {0};
    require_ok(clv_level_lines(level, &options, add_stroke, &all, &error));
    clv_level_destroy(level);
    return all;
}

static void free_lines(drawn_lines *all)
{
    ARRAY_FREE(all->segments[0]);
    ARRAY_FREE(all->segments[1]);
}

static bool is_on_a_line(const point_array *segments, clv_vec3 pixel)
{
    bool found = false;
    for (size_t i = 0; i < segments->count; i += 2) {
        clv_vec3 run = vec3_sub(segments->items[i + 1], segments->items[i]);
        clv_vec3 arm = vec3_sub(pixel, segments->items[i]);
        double share = clamp(vec3_dot(arm, run) / vec3_dot(run, run), 0, 1);
        found |= vec3_distance(arm, vec3_scale(run, share)) < 0.005;
    }
    return found;
}

// By slabs, in the box's own axes. Touching its surface does not count.
static bool passes_through(const transform *place, clv_vec3 from, clv_vec3 to)
{
    transform back = transform_inverse(place);
    from = transform_point(&back, from);
    to = transform_point(&back, to);
    double enters = 0, leaves = 1;
    for (int axis = 0; axis < 3; axis++) {
        double start = vec3_along(from, axis), run = vec3_along(to, axis) - start;
        double a = (1e-9 - start) / run, b = (1 - 1e-9 - start) / run;
        enters = greater(enters, lesser(a, b));
        leaves = lesser(leaves, greater(a, b));
    }
    return enters < leaves;
}

// The camera is on the Z axis, 8 from the origin, and sees 60 degrees.
static clv_vec3 pixel_of(clv_vec3 point, bool is_parallel)
{
    double scale = HEIGHT / 2.0 / tan(PI / 6) / (is_parallel ? 8 : 8 - point.z);
    return (clv_vec3){WIDTH / 2.0 + scale * point.x, HEIGHT / 2.0 - scale * point.y, 0};
}

// Returns how many of the points were hidden.
static size_t check_boxes(uint64_t seed, bool is_parallel, size_t points)
{
    transform places[BOXES];
    clv_source *source = source_create(NULL), *unit = box_solid(UNIT, transform_identity());
    for (size_t i = 0; i < BOXES; i++) {
        places[i] = random_place(&seed, 1.2);
        require_ok(clv_source_add_instance(source, unit, &places[i], NULL, &error));
    }
    require_ok(clv_source_finish(source, &error));
    clv_camera camera = {{0, 0, 8}, .up = {0, 1, 0}, .orthographic = is_parallel};
    drawn_lines all = lines_of(source, (clv_line_options){.camera = camera});
    size_t hidden = 0;
    for (size_t i = 0; i < points; i++) {
        clv_vec3 at = box_corner(UNIT, random_below(&seed, 8));
        at = vec3_with(at, (int)(i % 3), random_between(&seed, 0.01, 0.99));
        at = transform_point(&places[i % BOXES], at);
        bool is_hidden = false;
        for (size_t k = 0; k < BOXES; k++) {
            is_hidden |=
                passes_through(&places[k], at, is_parallel ? vec3_with(at, 2, 8) : camera.eye);
        }
        assert_true(is_on_a_line(&all.segments[is_hidden], pixel_of(at, is_parallel)));
        assert_false(is_on_a_line(&all.segments[!is_hidden], pixel_of(at, is_parallel)));
        hidden += is_hidden;
    }
    free_lines(&all);
    clv_source_destroy(source);
    clv_source_destroy(unit);
    return hidden;
}

TEST(lines_are_hidden_just_where_a_ray_to_the_eye_is_stopped)
{
    for (uint64_t seed = 0; seed < 4; seed++) {
        assert_in_range(check_boxes(seed, seed % 2, 300), 60, 260);
    }
}

TEST(a_ball_is_one_round_stroke_and_a_cut_adds_a_second)
{
    uint64_t seed = 5;
    clv_source *ball = shape_solid((shape){SHAPE_SPHERE, 2, 0, 64, 32}, random_place(&seed, 0));
    clv_line_options options = {.camera = {{0, 0, 8}, .up = {0, 1, 0}, .orthographic = true}};
    double unit = pixel_of((clv_vec3){1, 0, 0}, true).x - WIDTH / 2.0;
    drawn_lines all = lines_of(ball, options);
    assert_int_equal(all.strokes[0], 1);
    assert_near(all.length[0] / unit, 2 * PI * 2, 0.02);
    free_lines(&all);
    options.section = (clv_plane){{0, 0, 2}, 2.4};
    all = lines_of(ball, options);
    assert_int_equal(all.strokes[0], 2);
    assert_near(all.length[0] / unit, 2 * PI * (2 + 1.6), 0.05);
    free_lines(&all);
    clv_source_destroy(ball);
}

TEST(a_flat_sheet_with_t_junctions_has_only_its_border)
{
    clv_source *sheet = source_create(NULL);
    const clv_box tiles[] = {
        {{-1, -1, 0}, {0, 1, 0}}, {{0, -1, 0}, {1, 0.3, 0}}, {{0, 0.3, 0}, {1, 1, 0}}};
    for (size_t i = 0; i < COUNT_OF(tiles); i++) {
        clv_vec3 corners[4];
        box_side(tiles[i], 5, corners);
        require_ok(mesh_add_winding(&sheet->mesh, (polygon){0}, (winding){corners, 4}, &error));
    }
    require_ok(clv_source_finish(sheet, &error));
    drawn_lines all = lines_of(sheet, (clv_line_options){.camera = {{0, 0, 8}, .up = {0, 1, 0}}});
    assert_int_equal(all.strokes[0] + all.strokes[1], 1);
    assert_near(all.length[0], 8 * (pixel_of((clv_vec3){1, 0, 0}, false).x - WIDTH / 2.0), 0.01);
    free_lines(&all);
    clv_source_destroy(sheet);
}

TEST(parts_are_hidden_and_ghosted_in_a_copy)
{
    clv_source *source = source_create(NULL);
    for (int i = 0; i < 4; i++) {
        geometry_range mark = source_mark(source);
        add_box_of(source, (clv_box){{2 * i, 0, 0}, {2 * i + 1, 1 + i, 1}}, 0, false);
        named_part part = {"box", 0, NO_INDEX, source_range_since(source, mark)};
        require_ok(i == 3 || source_add_part(source, part, &error));
    }
    require_ok(clv_source_finish(source, &error));
    const clv_showing showings[] = {CLV_HIDDEN, CLV_GHOSTED, CLV_SHOWN};
    clv_source *shown = clv_source_show_parts(source, showings, 3, CLV_HIDDEN, NULL);
    assert_non_null(shown);
    assert_near(mesh_volume(shown), 2 + 3, 1e-12);
    for (size_t i = 0; i < 3; i++) {
        geometry_range range = shown->parts.items[i].range;
        assert_int_equal(range.polygon_count, i == 0 ? 0 : 6);
        const polygon *face = &shown->mesh.polygons.items[range.first_polygon];
        assert_true(i == 0 ||
                    material_is_translucent(&shown->materials.items[face->material]) == (i == 1));
    }
    clv_error error;
    assert_null(clv_source_show_parts(source, showings, 2, CLV_SHOWN, &error));
    assert_int_equal(error.code, CLV_ERROR_ARGUMENT);
    clv_source_destroy(shown);
    clv_source_destroy(source);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_cap_of_a_torus_has_the_area_of_the_formula),
        cmocka_unit_test(solids_that_touch_or_overlap_count_once_and_keep_their_materials),
        cmocka_unit_test(lines_are_hidden_just_where_a_ray_to_the_eye_is_stopped),
        cmocka_unit_test(a_ball_is_one_round_stroke_and_a_cut_adds_a_second),
        cmocka_unit_test(a_flat_sheet_with_t_junctions_has_only_its_border),
        cmocka_unit_test(parts_are_hidden_and_ghosted_in_a_copy),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
