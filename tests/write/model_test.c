// Exported models, opened again: by Cleave, by f3d, and as the bytes that they are.
#include "base/array.h"
#include "support/check.h"
#include "support/display.h"
#include "support/files.h"
#include "support/program.h"
#include "support/samples.h"

// In the level's axes. Z is up.
typedef struct viewpoint {
    clv_vec3 eye, target;
} viewpoint;

static const char *spelled(clv_vec3 point, bool is_turned)
{
    g_autofree char *text = g_strdup_printf("%g,%g,%g", point.x, is_turned ? point.z : point.y,
                                            is_turned ? -point.y : point.z);
    return g_intern_string(text);
}

// `option` may be NULL.
static png_picture seen(const char *path, viewpoint from, bool is_turned, const char *option)
{
    succeeded(run_cleave("render", path, "-o", "view.png", "--size", "240x150", "--samples", "1",
                         "--fov", "60", "--eye", spelled(from.eye, is_turned), "--target",
                         spelled(from.target, is_turned), option));
    return load_png(scratch_path("view.png"));
}

static json_t *facts_of(const char *path)
{
    return json_of(run_cleave("info", path, "--json"));
}

// An OBJ has no place for light, and shows every face from both sides.
static void assert_comes_back(const char *source, viewpoint from, const char *glb_option)
{
    double area = number_in(facts_of(source), "fragment_area");
    const char *jobs[][2] = {{"out.glb", glb_option}, {"out.obj", "--unlit"}};
    for (size_t i = 0; i < COUNT_OF(jobs); i++) {
        const char *name = jobs[i][0], *option = jobs[i][1];
        succeeded(run_cleave("export", source, "-o", name, option));
        json_t *facts = facts_of(name);
        assert_near(number_in(facts, "area"), area, 1e-5 * area);
        assert_int_equal(json_array_size(json_object_get(facts, "missing_textures")), 0);
        size_t wrong =
            wrong_pixels(seen(name, from, true, option), seen(source, from, false, option));
        printf("# %s as %s: %zu of 36000 pixels differ\n", strrchr(source, '/') + 1, name, wrong);
        assert_in_range(wrong, 0, 36);
    }
}

// Two panes of glass that cross, and a fence, before a textured wall.
static const char *yard(void)
{
    g_autofree char *text = g_strdup_printf(
        "{\"cleave\": 1, \"materials\": {"
        "\"wall\": {\"texture\": \"%s\", \"scale\": 0.25, \"unlit\": true},"
        "\"fence\": {\"texture\": \"%s\"},"
        "\"red\": {\"color\": [1, 0, 0], \"opacity\": 0.4},"
        "\"green\": {\"color\": [0, 1, 0], \"opacity\": 0.6}}, \"objects\": ["
        "{\"box\": {\"min\": [-4, 3, 0], \"max\": [4, 4, 4]}, \"material\": \"wall\"},"
        "{\"walls\": [[-4, 2], [-2, 2]], \"top\": 1, \"material\": \"fence\"},"
        "{\"walls\": [[-2, -1], [1, 1]], \"top\": 3, \"material\": \"red\"},"
        "{\"walls\": [[-1, 1], [2, -1]], \"top\": 2, \"material\": \"green\"},"
        "{\"box\": {\"min\": [3, 0, 0], \"max\": [4, 1, 1]},"
        " \"move\": {\"by\": [0, 0, 2], \"seconds\": 1}}]}",
        sample_path("two.png"), sample_path("cut.png"));
    return scratch_text("yard.level.json", text);
}

static const viewpoint BEFORE_YARD = {{0, -5, 2}, {0, 0, 2}};

TEST(each_kind_of_level_comes_back_with_its_area_and_its_looks)
{
    assert_comes_back(yard(), BEFORE_YARD, NULL);
    assert_comes_back(sample_path("room.map"), (viewpoint){{20, 150, 70}, {200, 60, 20}}, NULL);
    assert_comes_back(sample_path("plan.level.json"), (viewpoint){{1, 1, 1.7}, {8, 3, 1}}, NULL);
    assert_comes_back(sample_path("ground.level.json"), (viewpoint){{5, -17, 9}, {6, -6, 0}},
                      "--unlit");
}

TEST(a_real_map_comes_back)
{
    assert_comes_back(corpus_path("quake-map/librequake/lq1/maps/src/dm/lqdm3.map"),
                      (viewpoint){{700, -300, -130}, {560, -240, -190}}, "--unlit");
}

TEST(a_lightmap_comes_back)
{
    g_autofree char *text = g_strdup_printf(
        "{\"cleave\": 1, \"materials\": {\"lit\": {\"lightmap\": \"%s\"}}, \"objects\": ["
        "{\"box\": {\"min\": [-4, 3, 0], \"max\": [4, 4, 4]}, \"material\": \"lit\"}]}",
        sample_path("two.png"));
    assert_comes_back(scratch_text("lit.level.json", text), BEFORE_YARD, NULL);
}

TEST(faces_are_whole_scaled_and_turned_upright)
{
    json_t *source = facts_of(yard());
    assert_true(number_in(source, "fragments") > number_in(source, "polygons"));
    json_t *written =
        json_of(run_cleave("export", yard(), "-o", "a.obj", "--scale", "2", "--json"));
    // The mover's six faces are in triangles.
    assert_int_equal(number_in(written, "faces"), 6 + 3 + 12);
    written = json_of(run_cleave("export", yard(), "-o", "a.glb", "--scale", "2", "--json"));
    assert_int_equal(number_in(written, "faces"), 2 * number_in(source, "polygons"));
    const char *names[] = {"a.obj", "a.glb"};
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        g_autofree char *bounds = json_dumps(json_object_get(facts_of(names[i]), "bounds"), 0);
        assert_string_equal(bounds, "{\"min\": [-8.0, 0.0, -8.0], \"max\": [8.0, 8.0, 2.0]}");
    }
}

static int strongest_channel(const uint8_t *pixel, int *lead)
{
    int top = pixel[1] > pixel[0];
    top = pixel[2] > pixel[top] ? 2 : top;
    *lead = pixel[top] - MAX(pixel[(top + 1) % 3], pixel[(top + 2) % 3]);
    return top;
}

// f3d has its own light, so only hues are compared. Lost textures or opaque glass would change
// them.
TEST(f3d_shows_the_textures_and_sees_through_the_glass)
{
    g_autofree char *f3d = g_find_program_in_path("f3d");
    if (!f3d || !start_private_display()) {
        skip_for_want_of(f3d ? "Xvfb" : "f3d", "install f3d and xvfb");
    }
    succeeded(run_cleave("export", yard(), "-o", "yard.glb"));
    run_tool("f3d", "yard.glb", "--dry-run", "--depth-peeling", "--resolution=240,150",
             "--camera-position=0,2,5", "--camera-focal-point=0,2,0", "--camera-view-up=0,1,0",
             "--camera-view-angle=60", "--output=f3d.png");
    png_picture theirs = load_png(scratch_path("f3d.png")),
                ours = seen(yard(), BEFORE_YARD, false, NULL);
    size_t vivid = 0, wrong = 0;
    for (int i = 0; i < 3 * ours.width * ours.height; i += 3) {
        int lead, their_lead, hue = strongest_channel(ours.pixels + i, &lead);
        int their_hue = strongest_channel(theirs.pixels + i, &their_lead);
        vivid += lead > 40;
        wrong += lead > 40 && (hue != their_hue || their_lead == 0);
    }
    printf("# %zu of %zu vivid pixels have another hue in f3d\n", wrong, vivid);
    assert_in_range(vivid, 4000, 36000);
    assert_in_range(wrong, 0, vivid / 20);
}

static uint32_t word_at(const uint8_t *bytes)
{
    uint32_t value;
    memcpy(&value, bytes, sizeof value);
    return value;
}

static const json_t *item_of(const json_t *root, const char *list, double index)
{
    const json_t *item = json_array_get(json_object_get(root, list), (size_t)index);
    require(item, "%s has no item %g", list, index);
    return item;
}

typedef struct glb {
    GBytes *file;
    json_t *root;
    const uint8_t *data;
} glb;

static glb opened_glb(const char *name)
{
    glb made = {.file = bytes_of_file(scratch_path(name))};
    size_t size;
    const uint8_t *bytes = g_bytes_get_data(made.file, &size);
    uint32_t json_size = word_at(bytes + 12);
    assert_memory_equal(bytes, "glTF\2\0\0\0", 8);
    assert_true(word_at(bytes + 8) == size && json_size % 4 == 0);
    made.root = json_loadb((const char *)bytes + 20, json_size, JSON_REJECT_DUPLICATES, NULL);
    made.data = bytes + 28 + json_size;
    assert_int_equal(number_in(item_of(made.root, "buffers", 0), "byteLength"),
                     size - 28 - json_size);
    return made;
}

static const void *values_of(const glb *file, const json_t *accessor)
{
    const json_t *view = item_of(file->root, "bufferViews", number_in(accessor, "bufferView"));
    return file->data + (size_t)number_in(view, "byteOffset");
}

// The test fails unless each edge is run once each way.
static double volume_within(const glb *file, const json_t *node)
{
    const json_t *part =
        item_of(item_of(file->root, "meshes", number_in(node, "mesh")), "primitives", 0);
    const json_t *indices = item_of(file->root, "accessors", number_in(part, "indices"));
    const uint16_t *corners = values_of(file, indices);
    const float *points =
        values_of(file, item_of(file->root, "accessors",
                                number_in(json_object_get(part, "attributes"), "POSITION")));
    size_t count = (size_t)number_in(indices, "count");
    double volume = 0;
    for (size_t i = 0; i < count; i++) {
        size_t next = i / 3 * 3 + (i + 1) % 3, last = i / 3 * 3 + (i + 2) % 3, twins = 0;
        for (size_t k = 0; k < count; k++) {
            twins += corners[k] == corners[next] && corners[k / 3 * 3 + (k + 1) % 3] == corners[i];
        }
        assert_int_equal(twins, 1);
        volume += vec3_dot(vec3_from_floats(points + 3 * (size_t)corners[i]),
                           vec3_cross(vec3_from_floats(points + 3 * (size_t)corners[next]),
                                      vec3_from_floats(points + 3 * (size_t)corners[last]))) /
                  18;
    }
    return volume;
}

// The area that a cell's node gives for its portal to another, or 0.
static double portal_area(const json_t *extras, double other_cell)
{
    double area = 0;
    for (size_t i = 0; i < json_array_size(json_object_get(extras, "neighbours")); i++) {
        if (json_number_value(item_of(extras, "neighbours", (double)i)) == other_cell) {
            area += json_number_value(item_of(extras, "portal_areas", (double)i));
        }
    }
    return area;
}

// Sets the area of the portals between cells of different contents, counted from both sides.
static double volume_of_pieces(const char *name, double *boundary)
{
    glb file = opened_glb(name);
    const json_t *nodes = json_object_get(file.root, "nodes");
    double volume = 0;
    *boundary = 0;
    for (size_t i = 0; i < json_array_size(nodes); i++) {
        const json_t *own = json_object_get(json_array_get(nodes, i), "extras");
        volume += volume_within(&file, json_array_get(nodes, i));
        size_t found = 0;
        for (size_t k = 0; k < json_array_size(nodes); k++) {
            const json_t *other = json_object_get(json_array_get(nodes, k), "extras");
            double area = portal_area(own, number_in(other, "cell"));
            assert_true(area == portal_area(other, number_in(own, "cell")));
            found += area > 0;
            *boundary +=
                json_equal(json_object_get(own, "contents"), json_object_get(other, "contents"))
                    ? 0
                    : area;
        }
        assert_int_equal(found, json_array_size(json_object_get(own, "neighbours")));
    }
    json_decref(file.root);
    g_bytes_unref(file.file);
    return volume;
}

TEST(cells_are_closed_nodes_that_know_their_neighbours)
{
    double boundary;
    succeeded(run_cleave("export", sample_path("steps.obj"), "--solids", "-o", "solids.glb"));
    assert_near(volume_of_pieces("solids.glb", &boundary), 3, 1e-5);
    succeeded(run_cleave("export", sample_path("steps.obj"), "--solids", "--cells", "--scale", "2",
                         "-o", "both.glb"));
    assert_true(volume_of_pieces("both.glb", &boundary) > 8 * 4);
    assert_near(boundary, 2 * 4 * 14, 1e-3);

    // The water stands on the floor and against one wall.
    succeeded(run_cleave("export", sample_path("room.map"), "--cells", "-o", "room.glb"));
    assert_near(volume_of_pieces("room.glb", &boundary), 384 * 256 * 128, 1);
    assert_near(boundary, 2 * (64 * 96 + 24 * (96 + 64 + 96)), 0.1);
}

TEST(names_stay_names)
{
    const char *level = scratch_text(
        "names.level.json", "{\"cleave\": 1, \"materials\": {\"../a \\\"b\\\"\\nKd 0 0 0 "
                            "#\\u00e9\": {\"color\": [1, 0, 0]}},"
                            "\"objects\": [{\"box\": {\"min\": [-4, 3, 0], \"max\": [4, 4, 4]},"
                            " \"material\": \"../a \\\"b\\\"\\nKd 0 0 0 #\\u00e9\"}]}");
    succeeded(run_cleave("export", level, "-o", "names.glb"));
    glb file = opened_glb("names.glb");
    assert_string_equal(
        json_string_value(json_object_get(item_of(file.root, "materials", 0), "name")),
        "../a \"b\"\nKd 0 0 0 #\xc3\xa9");
    json_decref(file.root);
    g_bytes_unref(file.file);
    const char *path = scratch_path("a folder/my #1 level.obj");
    succeeded(run_cleave("export", level, "-o", path));
    assert_int_equal(wrong_pixels(seen(path, BEFORE_YARD, true, "--unlit"),
                                  seen(level, BEFORE_YARD, false, "--unlit")),
                     0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_kind_of_level_comes_back_with_its_area_and_its_looks),
        cmocka_unit_test(a_real_map_comes_back),
        cmocka_unit_test(a_lightmap_comes_back),
        cmocka_unit_test(faces_are_whole_scaled_and_turned_upright),
        cmocka_unit_test(f3d_shows_the_textures_and_sees_through_the_glass),
        cmocka_unit_test(cells_are_closed_nodes_that_know_their_neighbours),
        cmocka_unit_test(names_stay_names),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
