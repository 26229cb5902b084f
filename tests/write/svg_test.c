// Vector pictures, rasterised by rsvg-convert and read by an XML parser.
#include "base/array.h"
#include "base/hash.h"
#include "support/check.h"
#include "support/files.h"
#include "support/program.h"
#include "support/samples.h"

typedef struct view_pair {
    png_picture raster, vector;
} view_pair;

// The options end with NULL.
static view_pair drawn_both_ways(const char *path, const char *const *options)
{
    const char *outputs[] = {"raster.png", "view.svg"};
    for (size_t i = 0; i < COUNT_OF(outputs); i++) {
        g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
        g_strv_builder_add_many(builder, "render", path, "--unlit", "--size", "400x300", "-o",
                                outputs[i], NULL);
        g_strv_builder_addv(builder, (const char **)options);
        g_auto(GStrv) arguments = g_strv_builder_end(builder);
        succeeded(run_program(NULL, (const char *const *)arguments));
    }
    run_tool("rsvg-convert", "view.svg", "-o", "vector.png");
    return (view_pair){load_png(scratch_path("raster.png")), load_png(scratch_path("vector.png"))};
}

#define OPTIONS(...) ((const char *const[]){__VA_ARGS__, NULL})

static const uint8_t *pixel_at(png_picture picture, int x, int y)
{
    return picture.pixels + 3 * (size_t)(y * picture.width + x);
}

// Away from edges means that the PNG has one colour within 2 pixels. Cuts and joins between faces
// of one colour are no edges, so a seam would count.
static void assert_matches(const char *path, const char *const *options)
{
    view_pair both = drawn_both_ways(path, options);
    size_t covered = 0, wrong = 0;
    for (int y = 2; y < both.raster.height - 2; y++) {
        for (int x = 2; x < both.raster.width - 2; x++) {
            const uint8_t *own = pixel_at(both.raster, x, y);
            bool is_flat = true;
            for (int i = 0; i < 25; i++) {
                is_flat &= !memcmp(own, pixel_at(both.raster, x + i % 5 - 2, y + i / 5 - 2), 3);
            }
            covered += is_flat && memcmp(own, "\x1c\x20\x28", 3) != 0;
            wrong += is_flat && wrong_pixels((png_picture){1, 1, own},
                                             (png_picture){1, 1, pixel_at(both.vector, x, y)});
        }
    }
    printf("# %s %s: %zu of %zu pixels differ\n", strrchr(path, '/') + 1, options[0], wrong,
           covered);
    assert_in_range(covered, 4000, 120000);
    assert_in_range(wrong, 0, covered / 2000);
}

static const char *level_of(const char *name, const char *materials, const char *objects)
{
    g_autofree char *text = g_strdup_printf(
        "{\"cleave\": 1, \"materials\": {%s}, \"objects\": [%s]}", materials, objects);
    return scratch_text(name, text);
}

static const char *crossing_panes(void)
{
    static const char *const blends[] = {"opaque",   "alpha",    "alpha",
                                         "additive", "multiply", "premultiplied"};
    g_autoptr(GString) materials = g_string_new(NULL), objects = g_string_new(NULL);
    uint64_t seed = 3;
    for (size_t i = 0; i < 12; i++) {
        double r[9];
        for (size_t k = 0; k < COUNT_OF(r); k++) {
            r[k] = random_between(&seed, 0, 1);
        }
        g_string_append_printf(materials,
                               "%s\"%zu\": {\"color\": [%f, %f, %f], \"opacity\": 0.5,"
                               " \"two_sided\": true, \"blend\": \"%s\"}",
                               i ? "," : "", i, r[0], r[1], r[2], blends[i % COUNT_OF(blends)]);
        g_string_append_printf(objects,
                               "%s{\"polygon\": [[-1, -1, 0], [1, -1, 0], [1, 1, 0], [-1, 1, 0]],"
                               " \"material\": \"%zu\", \"rotate\": [%f, %f, %f],"
                               " \"translate\": [%f, %f, %f]%s}",
                               i ? "," : "", i, 360 * r[3], 360 * r[4], 360 * r[5], 2 * r[6],
                               2 * r[7], r[8], i % 5 ? "" : ", \"turn\": {\"seconds\": 5}");
    }
    return level_of("panes.level.json", materials->str, objects->str);
}

TEST(an_unlit_scene_matches_its_png_away_from_edges)
{
    const char *panes = crossing_panes();
    assert_matches(panes, OPTIONS("--eye", "1,-3,2", "--target", "1,1,0.5", "--time", "1"));
    assert_matches(panes, OPTIONS("--eye", "1,1,0.6", "--target", "3,2,0", "--fov", "100"));
    assert_matches(panes, OPTIONS("--view", "top"));
    assert_matches(panes, OPTIONS("--view", "oblique"));
    assert_matches(panes, OPTIONS("--opacity", "0.3"));
}

TEST(neighbours_meet_without_seams)
{
    const char *knot =
        level_of("knot.level.json", "", "{\"knot\": {\"segments\": 96, \"sides\": 12}}");
    assert_matches(knot, OPTIONS("--eye", "0,-1,3", "--target", "0,0,0"));
    assert_matches(knot, OPTIONS("--opacity", "0.5", "--eye", "0,-1,3", "--target", "0,0,0"));
    assert_matches(knot, OPTIONS("--samples", "1", "--eye", "0,-1,3", "--target", "0,0,0"));
}

// What an XML parser finds.
typedef struct contents {
    size_t polygons, strangers;
    double outline_length;
    char titles[400]; // each ends with '|'
} contents;

static double length_of_path(const char *path)
{
    double length = 0;
    clv_vec3 pen = {0, 0, 0};
    for (char *at = (char *)path; *at;) {
        bool draws = *at == 'L';
        clv_vec3 next = {.x = g_ascii_strtod(at + 1, &at)};
        next.y = g_ascii_strtod(at + 1, &at);
        length += draws ? vec3_distance(pen, next) : 0;
        pen = next;
    }
    return length;
}

static void meet_element(G_GNUC_UNUSED GMarkupParseContext *parser, const char *name,
                         const char **keys, const char **values, void *context,
                         G_GNUC_UNUSED GError **error)
{
    contents *found = context;
    found->polygons += strcmp(name, "polygon") == 0;
    found->strangers +=
        !g_strv_contains(OPTIONS("svg", "title", "style", "rect", "g", "polygon", "path"), name);
    for (size_t i = 0; keys[i]; i++) {
        found->outline_length += strcmp(keys[i], "d") == 0 ? length_of_path(values[i]) : 0;
    }
}

static void meet_text(GMarkupParseContext *parser, const char *text, size_t length, void *context,
                      G_GNUC_UNUSED GError **error)
{
    contents *found = context;
    size_t used = strlen(found->titles);
    if (strcmp(g_markup_parse_context_get_element(parser), "title") == 0) {
        snprintf(found->titles + used, sizeof found->titles - used, "%.*s|", (int)length, text);
    }
}

// From straight above, with 100 pixels to a unit and the origin at the top left.
static contents plan_view_of(const char *path, const char *option)
{
    succeeded(run_cleave("render", path, "-o", "view.svg", "--size", "400x400", "--view", "oblique",
                         "--lift", "0", "--zoom", "100", "--scroll", "0,0", option));
    run_tool("rsvg-convert", "view.svg", "-o", "vector.png");
    g_autoptr(GBytes) file = bytes_of_file(scratch_path("view.svg"));
    contents found = {0};
    GMarkupParser reader = {.start_element = meet_element, .text = meet_text};
    g_autoptr(GMarkupParseContext) parser = g_markup_parse_context_new(&reader, 0, &found, NULL);
    assert_true(g_markup_parse_context_parse(parser, g_bytes_get_data(file, NULL), -1, NULL) &&
                g_markup_parse_context_end_parse(parser, NULL));
    assert_int_equal(found.strangers, 0);
    return found;
}

#define SHEET(west, east, height, material)                                                        \
    "{\"polygon\": [[" #west ", -3, " #height "], [" #east ", -3, " #height "], [" #east           \
    ", -1, " #height "], [" #west ", -1, " #height "]], \"material\": \"" material "\"}"
#define MATERIALS "\"stone\": {}, \"glass\": {\"opacity\": 0.5}"

TEST(what_is_wholly_hidden_is_left_out)
{
    // The lowest is hidden only by the two others together.
    const char *hidden =
        SHEET(1, 2, 1, "stone") "," SHEET(2, 3, 2, "stone") "," SHEET(1.5, 2.5, 0, "stone");
    const char *by_a_gap =
        SHEET(1, 2, 1, "stone") "," SHEET(2.001, 3, 2, "stone") "," SHEET(1.5, 2.5, 0, "stone");
    const char *by_glass =
        SHEET(1, 2, 1, "stone") "," SHEET(2, 3, 2, "glass") "," SHEET(1.5, 2.5, 0, "stone");
    assert_int_equal(plan_view_of(level_of("a.level.json", MATERIALS, hidden), NULL).polygons, 2);
    assert_int_equal(plan_view_of(level_of("a.level.json", MATERIALS, by_a_gap), NULL).polygons, 3);
    assert_int_equal(plan_view_of(level_of("a.level.json", MATERIALS, by_glass), NULL).polygons, 3);
}

TEST(outlines_follow_the_original_edges_and_never_the_cuts)
{
    // An L of glass, 8 round, and a pane, 7 round from above, that passes through it.
    const char *path = level_of(
        "cut.level.json", MATERIALS,
        "{\"polygon\": [[1, -3, 0], [3, -3, 0], [3, -2, 0], [2, -2, 0], [2, -1, 0], [1, -1, 0]],"
        " \"material\": \"glass\"},"
        "{\"polygon\": [[1.2, -3.5, -1], [1.7, -3.5, 1], [1.7, -0.5, 1], [1.2, -0.5, -1]],"
        " \"material\": \"glass\"}");
    contents found = plan_view_of(path, "--outlines");
    assert_in_range(found.polygons, 4, 8);
    assert_near(found.outline_length, 100 * (8 + 7), 0.1);
    assert_true(plan_view_of(path, NULL).outline_length == 0);
}

#define ODD_NAME "</title><script>&amp;]]>\\\"'\\u0001\\uffff\\u00e9"

TEST(names_stay_text)
{
    contents found = plan_view_of(
        level_of("<a>&\xff.level.json", "\"" ODD_NAME "\": {}", SHEET(1, 2, 0, ODD_NAME)), NULL);
    assert_string_equal(found.titles, "<a>&\ufffd.level.json|"
                                      "</title><script>&amp;]]>\"'\ufffd\ufffd\u00e9|");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_unlit_scene_matches_its_png_away_from_edges),
        cmocka_unit_test(neighbours_meet_without_seams),
        cmocka_unit_test(what_is_wholly_hidden_is_left_out),
        cmocka_unit_test(outlines_follow_the_original_edges_and_never_the_cuts),
        cmocka_unit_test(names_stay_text),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
