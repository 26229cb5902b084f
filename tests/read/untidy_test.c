// Each text format, saved in each of the ways that people save or type it.
#include "doom/sketch.h"
#include "read/quake.h"

#define FLAT_MAP WORLD(KEY("_NAME", "NAME") CUBE_OF("a/NAME 0 0 0 2.5 1"))

// "2.5" stands where its value matters, and "NAME" where any name will do.
typedef struct sample {
    const char *file, *text;
    const char *opener, *opener_text; // the file that is opened, if it is another
    bool takes_comma;                 // for a decimal point, as the formats of plain meshes do
} sample;

static const sample samples[] = {
    {.file = "a.obj",
     .text = "# NAME\no NAME\nv 0 0 0\nv 2.5 0 0\nv 0 1 0\nvt 1 1\nf -3/1 -2/1 -1/1\n"},
    {.file = "a.mtl",
     .text = "# NAME\nnewmtl red\nKd 1 0 0\nmap_Kd -s 2.5 1 red.png\nd 0.25\n",
     .opener = "a.obj",
     .opener_text = "mtllib a.mtl\n" TRIANGLE_VERTICES "vt 1 1\nusemtl red\nf 1/1 2/1 3/1"},
    {.file = "a.map", .text = "// NAME\n" FLAT_MAP},
    {.file = "a.map",
     .text = WORLD(KEY("message", "NAME") CUBE("a/NAME"))
         ENTITY("info_player_start", KEY("origin", "9 9 99") KEY("angle", "2.5"))},
    {.file = "scripts/a.shader",
     .text = "// NAME\ntextures/a/it\n{\n{\nmap red.png\ntcMod scroll 2.5 0\n}\n}\n",
     .opener = "maps/a.map",
     .opener_text = WORLD(CUBE("a/it"))},
    {.file = "a.level.json",
     .text = "{\n\"cleave\": 1,\n\"materials\": {\"NAME\": {\"scale\": 2.5}},\n\"objects\": [\n"
             "{\"polygon\": [[0, 0, 0], [1, 0, 0], [0, 1, 0]], \"material\": \"NAME\"}]}\n"},
    {.file = "a.asc", .text = "ncols 2\nnrows 2\ncellsize 10\n1 2.5\n3 4\n"},
    {.file = "a.wad",
     .text =
         "// NAME\nnamespace = \"zdoom\";\nvertex { x = 0; y = 0; }\nvertex { x = 0; y = 64; }\n"
         "vertex { x = 2.5; y = 0; comment = \"NAME\"; }\nsidedef { sector = 0; }\n"
         "linedef { v1 = 0; v2 = 1; sidefront = 0; }\nlinedef { v1 = 1; v2 = 2; sidefront = 0; }\n"
         "linedef { v1 = 2; v2 = 0; sidefront = 0; }\nsector\n{\nheightceiling = 64;\n}\n"},
    {.file = "a.ply",
     .text = "ply\nformat ascii 1.0\ncomment NAME\nelement vertex 3\nproperty float x\n"
             "property float y\nproperty float z\nelement face 1\n"
             "property list uchar int vertex_indices\nend_header\n0 0 0\n2.5 0 0\n0 1 0\n3 0 1 2\n",
     .takes_comma = true},
    {.file = "a.stl",
     .text = "solid NAME\nfacet normal 0 0 1\nouter loop\nvertex 0 0 0\nvertex 2.5 0 0\n"
             "vertex 0 1 0\nendloop\nendfacet\nendsolid NAME\n",
     .takes_comma = true},
    {.file = "a.off",
     .text = "OFF\n4 2 0\n0 0 0\n2.5 0 0\n0 1 0\n0 0 1\n3 0 1 2\n3 0 1 3\n",
     .takes_comma = true},
    {.file = "a.dxf",
     .text = "0\nSECTION\n2\nENTITIES\n0\n3DFACE\n8\nNAME\n10\n0\n20\n0\n30\n0\n11\n2.5\n21\n0\n"
             "31\n0\n12\n0\n22\n3\n32\n4\n0\nENDSEC\n0\nEOF\n",
     .takes_comma = true},
};

static const char *save(const char *folder, const char *name, const char *text)
{
    g_autofree char *path = g_build_filename(folder, name, NULL);
    if (!g_str_has_suffix(name, ".wad")) {
        return scratch_text(path, text);
    }
    wad_file wad = wad_start();
    wad_add(wad, "MAP01", NULL);
    wad_add(wad, "TEXTMAP",
            g_byte_array_append(g_byte_array_new(), (const uint8_t *)text, (guint)strlen(text)));
    wad_add(wad, "ENDMAP", NULL);
    return wad_save(wad, "PWAD", path);
}

static clv_source *read_as(const sample *given, const char *text, clv_error *error)
{
    scratch_png("my Stühle/red.png", 1, "\xff\0\0\xff");
    const char *path = save("my Stühle", given->file, text);
    return read_source(given->opener ? save("my Stühle", given->opener, given->opener_text) : path,
                       NULL, error);
}

// All that the samples' numbers lead to.
static char *summary_of(const clv_source *source)
{
    GString *text = g_string_new(NULL);
    clv_vec3 top = source->bounds.max;
    g_string_append_printf(text, "%zu warnings, area %g to %g %g %g, facing %g;",
                           source->warnings.all.count, source->area, top.x, top.y, top.z,
                           source->start.target.y);
    for (size_t i = 0; i < source->mesh.vertices.count; i++) {
        g_string_append_printf(text, " u %g", source->mesh.vertices.items[i].uv[0]);
    }
    for (size_t i = 0; i < source->brushwork.sides.count; i++) {
        g_string_append_printf(text, " axis %g",
                               vec3_length(source->brushwork.sides.items[i].uv[0].axis));
    }
    for (size_t i = 0; i < source->materials.count; i++) {
        const clv_material *material = &source->materials.items[i];
        g_string_append_printf(text, " look %g %g %g", material->color[1], material->opacity,
                               material->scroll[0]);
    }
    g_string_append_printf(text, " height %g",
                           source->terrains.items ? source->terrains.items->heights[1] : 0);
    return g_string_free(text, FALSE);
}

// The patterns are regular expressions.
static char *changed(const sample *given, const char *pattern, const char *replacement)
{
    g_autoptr(GRegex) finder = g_regex_new(pattern, G_REGEX_DOLLAR_ENDONLY, 0, NULL);
    return g_regex_replace_literal(finder, given->text, -1, 0, replacement, 0, NULL);
}

static char *summary_with(const sample *given, const char *pattern, const char *replacement)
{
    g_autofree char *text = changed(given, pattern, replacement);
    clv_error error = {0};
    g_autoptr(clv_source) source = read_as(given, text, &error);
    require(source, "with \"%s\" for \"%s\": %s", replacement, pattern, error.message);
    return summary_of(source);
}

TEST(every_way_of_saving_gives_the_same_scene)
{
    static const char *const ways[][2] = {
        {"\n", "\r\n"},       {"\n", "\r"},        {"^", "\xEF\xBB\xBF"}, {" ", "\t"},
        {" ", "   "},         {"\n", "\n \t"},     {"^", " \n  "},        {"\n", " \t\n"},
        {"\n$", ""},          {"\n$", "\n\n \n"},  {"2\\.5", "25E-1"},    {"2\\.5", "0.25e+01"},
        {"NAME", "Stühle椅"}, {"\n", "\r\n \r\n"},
    };
    for (const sample *given = samples; given < samples + COUNT_OF(samples); given++) {
        g_autofree char *clean = summary_with(given, "NAME", "NAME");
        g_autofree char *other = summary_with(given, "2\\.5", "3.5");
        require(strcmp(clean, other) != 0, "%s: its number has no effect: %s", given->file, clean);
        // The last way is no DXF, whose lines come in pairs.
        for (size_t i = 0; i < COUNT_OF(ways) - g_str_has_suffix(given->file, ".dxf"); i++) {
            g_autofree char *untidy = summary_with(given, ways[i][0], ways[i][1]);
            require(strcmp(untidy, clean) == 0, "%s, way %zu: %s, not %s", given->file, i, untidy,
                    clean);
        }
    }
}

TEST(a_decimal_comma_is_named_with_its_line_and_column)
{
    for (const sample *given = samples; !given->takes_comma; given++) {
        g_autofree char *before =
            g_strndup(given->text, (size_t)(strstr(given->text, "2.5") - given->text));
        g_auto(GStrv) lines = g_strsplit(before, "\n", -1);
        unsigned line = g_strv_length(lines);
        g_autofree char *expected = g_strdup_printf(
            "line %u, column %zu: \"2,5\" has a decimal comma", line, strlen(lines[line - 1]) + 1);
        g_autofree char *text = changed(given, "2\\.5", "2,5");
        clv_error error = {0};
        g_autoptr(clv_source) source = read_as(given, text, &error);
        bool is_named = !source && strstr(error.message, expected);
        for (size_t i = 0; source && i < source->warnings.all.count; i++) {
            is_named |= strstr(source->warnings.all.items[i].message, expected) != NULL;
        }
        require(is_named, "%s: \"%s\" lacks %s", given->file, error.message, expected);
    }
}

TEST(a_decimal_comma_is_a_point_where_it_can_mean_nothing_else)
{
    for (const sample *given = samples; given < samples + COUNT_OF(samples); given++) {
        if (given->takes_comma) {
            g_autofree char *clean = summary_with(given, "NAME", "NAME");
            g_autofree char *untidy = summary_with(given, "2\\.5", "2,5");
            assert_string_equal(untidy, clean);
        }
    }
}

TEST(a_mesh_that_is_cut_short_is_refused_or_warned_of)
{
    for (const sample *given = samples; given < samples + COUNT_OF(samples); given++) {
        // It lacks its last line at least.
        size_t last_line =
            (size_t)(g_strrstr_len(given->text, (gssize)strlen(given->text) - 1, "\n") -
                     given->text);
        for (size_t size = 1; given->takes_comma && size <= last_line; size += 5) {
            g_autofree char *text = g_strndup(given->text, size);
            clv_error error = {0};
            g_autoptr(clv_source) source = read_as(given, text, &error);
            require(source ? source->warnings.all.count > 0 : error.code == CLV_ERROR_FORMAT,
                    "%s, cut to %zu bytes: %s", given->file, size, error.message);
        }
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_way_of_saving_gives_the_same_scene),
        cmocka_unit_test(a_decimal_comma_is_named_with_its_line_and_column),
        cmocka_unit_test(a_decimal_comma_is_a_point_where_it_can_mean_nothing_else),
        cmocka_unit_test(a_mesh_that_is_cut_short_is_refused_or_warned_of),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
