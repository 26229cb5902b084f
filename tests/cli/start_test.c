// A run loads only the libraries that its files need, as the system's loader reports them.
#include "base/array.h"
#include "lazy_files.h"
#include "support/check.h"
#include "support/files.h"
#include "support/program.h"
#include "support/samples.h"

#include <glib.h>

// What every run may load: the C library and its parts, GLib, and the small libraries that most
// files need. Any other goes through platform/lazy_library.h.
#define BASIC_LIBRARIES "c|m|dl|pthread|rt|g?omp|glib-2\\.0|pcre2-8|jansson|png16|stb|z"

#if defined(__has_feature) && !defined(__SANITIZE_ADDRESS__)
#if __has_feature(address_sanitizer)
#define __SANITIZE_ADDRESS__ 1
#endif
#endif
#ifdef __SANITIZE_ADDRESS__
#define SANITIZER_LIBRARIES "|asan|ubsan|gcc_s|stdc\\+\\+"
#else
#define SANITIZER_LIBRARIES ""
#endif

// The names of the other libraries that a run loads, each with a blank after it.
static char *extra_libraries(const char *const *arguments)
{
    g_setenv("LD_DEBUG", "files", true);
    outcome run = run_program(NULL, arguments);
    g_unsetenv("LD_DEBUG");
    assert_contains(succeeded(run).err, "file=libc.so");
    g_autoptr(GRegex) extra =
        g_regex_new("file=(?:\\S*/)?(lib(?!(?:" BASIC_LIBRARIES SANITIZER_LIBRARIES
                    ")\\.so)[^/ ]+)\\.so.*link map",
                    0, 0, NULL);
    GString *names = g_string_new(NULL);
    g_autoptr(GMatchInfo) match = NULL;
    for (g_regex_match(extra, run.err, 0, &match); g_match_info_matches(match);
         g_match_info_next(match, NULL)) {
        g_autofree char *name = g_match_info_fetch(match, 1);
        g_string_append_printf(names, "%s ", name);
    }
    return g_string_free(names, FALSE);
}

TEST(the_program_starts_with_the_basic_libraries_alone)
{
    g_autofree char *names = extra_libraries((const char *[]){"--version", NULL});
    assert_string_equal(names, "");
}

TEST(doom_and_quake_maps_and_plain_meshes_need_no_more)
{
    succeeded(run_cleave("export", sample_path("room.map"), "-o", "room.glb"));
    const char *paths[] = {freedoom_path(1), sample_path("room.map"), sample_path("steps.obj"),
                           "room.glb"};
    for (size_t i = 0; i < COUNT_OF(paths); i++) {
        g_autofree char *names = extra_libraries((const char *[]){"info", paths[i], NULL});
        assert_string_equal(names, "");
    }
}

static const char *triangle_for_assimp(void)
{
    return scratch_text("triangle.nff", "p 3\n0 0 0\n1 0 0\n0 1 0\n");
}

TEST(a_format_loads_its_own_library_and_no_other_format_s)
{
    g_autofree char *names = extra_libraries((const char *[]){"info", triangle_for_assimp(), NULL});
    assert_contains(names, "libassimp ");
    require(!strstr(names, "libtiff") && !strstr(names, "libglfw"), "it loads %s", names);
}

// The loader finds this file before the system's library.
TEST(a_broken_library_is_named_and_stops_only_its_own_formats)
{
    g_autofree char *name = g_path_get_basename(LAZY_FILE_libassimp);
    scratch_text(name, "not a library");
    g_autofree char *usual = g_strdup(g_getenv("LD_LIBRARY_PATH"));
    g_autofree char *search = g_strjoin(":", scratch_path("."), usual, NULL);
    g_setenv("LD_LIBRARY_PATH", search, true);
    outcome mesh = run_cleave("info", triangle_for_assimp());
    outcome map = run_cleave("info", sample_path("room.map"));
    g_setenv("LD_LIBRARY_PATH", usual ? usual : "", true);
    succeeded(map);
    assert_int_equal(mesh.status, 1);
    assert_contains(mesh.err, "triangle.nff: the library libassimp.so");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_program_starts_with_the_basic_libraries_alone),
        cmocka_unit_test(doom_and_quake_maps_and_plain_meshes_need_no_more),
        cmocka_unit_test(a_format_loads_its_own_library_and_no_other_format_s),
        cmocka_unit_test(a_broken_library_is_named_and_stops_only_its_own_formats),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
