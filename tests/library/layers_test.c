// The sources keep to the layers that the table in docs/architecture.md gives them.
#include "support/check.h"
#include "support/files.h"
#include "support/samples.h"

#include <glib.h>

static char *contents_of(const char *path)
{
    g_autoptr(GBytes) file = bytes_of_file(path);
    return g_strndup(g_bytes_get_data(file, NULL), g_bytes_get_size(file));
}

// The first group of each match.
static GStrv find_all(const char *pattern, const char *text)
{
    g_autoptr(GRegex) regex = g_regex_new(pattern, G_REGEX_MULTILINE, 0, NULL);
    g_autoptr(GStrvBuilder) found = g_strv_builder_new();
    g_autoptr(GMatchInfo) match = NULL;
    for (g_regex_match(regex, text, 0, &match); g_match_info_matches(match);
         g_match_info_next(match, NULL)) {
        g_autofree char *group = g_match_info_fetch(match, 1);
        g_strv_builder_add(found, group);
    }
    return g_strv_builder_end(found);
}

// The paths of the C files and headers below a folder.
static GPtrArray *sources_in(const char *folder)
{
    GPtrArray *files = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GPtrArray) waiting = g_ptr_array_new_with_free_func(g_free);
    g_ptr_array_add(waiting, g_strdup(source_path(folder)));
    for (guint i = 0; i < waiting->len; i++) {
        g_autoptr(GDir) entries = g_dir_open(waiting->pdata[i], 0, NULL);
        for (const char *name; entries && (name = g_dir_read_name(entries));) {
            bool is_source = g_str_has_suffix(name, ".c") || g_str_has_suffix(name, ".h");
            g_ptr_array_add(is_source ? files : waiting,
                            g_build_filename(waiting->pdata[i], name, NULL));
        }
    }
    require(files->len > 0, "%s has no sources", folder);
    return files;
}

// The layers in the table's order. Bit k of reach[i] is set if layer i may include layer k.
typedef struct layering {
    GStrv names;
    uint32_t reach[32];
} layering;

static size_t layer_named(const layering *layers, const char *name)
{
    size_t index = 0;
    while (layers->names[index] && strcmp(layers->names[index], name) != 0) {
        index++;
    }
    require(layers->names[index], "%s is not in the table of docs/architecture.md", name);
    return index;
}

// A row may name only earlier ones, so that there can be no cycle.
static layering read_table(void)
{
    g_autofree char *page = contents_of(source_path("docs/architecture.md"));
    layering layers = {.names = find_all("^\\| `src/(\\w+)/`", page)};
    g_auto(GStrv) rules = find_all("^\\| `src/\\w+/`.*\\|([^|]*)\\|$", page);
    assert_in_range(g_strv_length(layers.names), 5, 31);
    for (size_t i = 0; layers.names[i]; i++) {
        g_auto(GStrv) below = find_all("\\b([a-z]+)", rules[i]);
        layers.reach[i] = strstr(rules[i], "Everything") ? (2U << i) - 1 : 1U << i;
        for (char **name = below; *name; name++) {
            size_t other = layer_named(&layers, *name);
            require(other < i, "%s comes after %s, which may include it", *name, layers.names[i]);
            layers.reach[i] |= layers.reach[other];
        }
    }
    return layers;
}

TEST(includes_run_one_way)
{
    layering layers = read_table();
    g_autoptr(GPtrArray) files = sources_in("src");
    size_t seen = 0;
    for (guint i = 0; i < files->len; i++) {
        const char *path = files->pdata[i];
        g_auto(GStrv) folders = g_strsplit(path + strlen(source_path("src/")), "/", 2);
        uint32_t reach = layers.reach[layer_named(&layers, folders[0])];
        g_autofree char *text = contents_of(path);
        g_auto(GStrv) included = find_all("^# *include \"([^/\"]+)/", text);
        for (char **name = included; *name; name++, seen++) {
            require(reach >> layer_named(&layers, *name) & 1, "%s may not include %s/", path,
                    *name);
        }
    }
    assert_true(seen > files->len);
    g_strfreev(layers.names);
}

// A module is x.c and x.h as one, named by its path below src/. Gives what each includes.
static GHashTable *read_modules(void)
{
    GHashTable *modules =
        g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)g_strfreev);
    g_autoptr(GPtrArray) files = sources_in("src");
    for (guint i = 0; i < files->len; i++) {
        const char *below = (char *)files->pdata[i] + strlen(source_path("src/"));
        char *name = g_strndup(below, strlen(below) - 2);
        g_autofree char *text = contents_of(files->pdata[i]);
        g_auto(GStrv) included = find_all("^# *include \"([^\"]+)\\.h\"", text);
        g_autoptr(GStrvBuilder) all = g_strv_builder_new();
        const char **earlier = g_hash_table_lookup(modules, name);
        g_strv_builder_addv(all, earlier ? earlier : (const char *[]){NULL});
        g_strv_builder_addv(all, (const char **)included);
        g_hash_table_insert(modules, name, g_strv_builder_end(all));
    }
    return modules;
}

// The shortest circle of includes through a module, by a breadth-first search, or NULL.
static char *circle_through(GHashTable *modules, const char *start)
{
    g_autoptr(GHashTable) paths = g_hash_table_new_full(g_str_hash, g_str_equal, NULL, g_free);
    g_autoptr(GPtrArray) waiting = g_ptr_array_new();
    g_ptr_array_add(waiting, (char *)start);
    for (guint i = 0; i < waiting->len; i++) {
        const char *from = waiting->pdata[i];
        const char *path = i == 0 ? start : g_hash_table_lookup(paths, from);
        for (char **next = g_hash_table_lookup(modules, from); next && *next; next++) {
            if (strcmp(*next, from) != 0 && !g_hash_table_contains(paths, *next)) {
                g_hash_table_insert(paths, *next, g_strconcat(path, " > ", *next, NULL));
                g_ptr_array_add(waiting, *next);
            }
        }
    }
    return g_strdup(g_hash_table_lookup(paths, start));
}

TEST(no_modules_include_each_other)
{
    g_autoptr(GHashTable) modules = read_modules();
    g_autofree const char **names = (const char **)g_hash_table_get_keys_as_array(modules, NULL);
    for (const char **name = names; *name; name++) {
        g_autofree char *circle = circle_through(modules, *name);
        require(!circle, "these include each other: %s", circle);
    }

    // One more include, from the bottom layer to the top, closes a circle.
    g_hash_table_insert(modules, g_strdup("base/error"), g_strsplit("render/canvas", " ", -1));
    g_autofree char *planted = circle_through(modules, "base/error");
    assert_contains(planted ? planted : "", "base/error > render/canvas > ");
}

static void forbid(const char *folder, const char *pattern, const char *rule)
{
    g_autoptr(GPtrArray) files = sources_in(folder);
    for (guint i = 0; i < files->len; i++) {
        g_autofree char *text = contents_of(files->pdata[i]);
        g_auto(GStrv) found = find_all(pattern, text);
        require(!found[0], "%s has %s, but %s", (char *)files->pdata[i], found[0], rule);
    }
}

TEST(public_headers_need_only_each_other_and_the_c_library)
{
    forbid("include", "^# *include (?!<(?:cleave/|std|string\\.h))(.*)", "it is not installed");
}

TEST(the_core_takes_memory_only_from_its_heap_and_never_prints)
{
    g_autofree char *build = contents_of(source_path("src/meson.build"));
    char *end = strstr(build, "core_needs =");
    require(end, "the core's folders are no longer listed before core_needs");
    *end = '\0';
    g_auto(GStrv) core = find_all("^subdir\\('(\\w+)'\\)", build);
    assert_in_range(g_strv_length(core), 5, 31);
    for (char **name = core; *name; name++) {
        g_autofree char *folder = g_strconcat("src/", *name, NULL);
        forbid(folder, "\\b(f?printf|f?puts|exit|abort|qsort|strdup)\\(",
               "the core may not call it");
        if (strcmp(*name, "base") != 0) {
            forbid(folder, "\\b(malloc|calloc|realloc|aligned_alloc|free|ALLOCATE)\\(",
                   "the core must use base/heap.h");
        }
    }
}

TEST(calls_that_differ_between_systems_stay_in_platform)
{
    const char *pattern =
        "(\\b(?:v?fork|exec[lv]\\w*|posix_spawn\\w*|waitpid|_exit|kill|raise|signal|sigaction|prctl"
        "|[gs]etrlimit|getrusage|pipe2?|dup2|poll|eventfd|inotify_\\w+|mallopt|malloc_trim|madvise"
        "|dlopen|mmap|sysconf|syscall|ioctl|fsync|isatty|tcgetpgrp|egl[A-Z]\\w*)\\("
        "|\"/(?:proc|sys|dev)/|<(?:EGL/|linux/|sys/(?!stat|types)|malloc\\.h|poll\\.h|signal\\.h))";
    layering layers = read_table();
    for (char **name = layers.names; *name; name++) {
        g_autofree char *folder = g_strconcat("src/", *name, NULL);
        if (strcmp(*name, "platform") != 0) {
            forbid(folder, pattern, "only src/platform may");
        }
    }
    g_strfreev(layers.names);

    // The pattern does find such calls where they are.
    g_autofree char *text = contents_of(source_path("src/platform/child_process.c"));
    g_auto(GStrv) found = find_all(pattern, text);
    assert_true(g_strv_contains((const char *const *)found, "fork("));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(includes_run_one_way),
        cmocka_unit_test(no_modules_include_each_other),
        cmocka_unit_test(public_headers_need_only_each_other_and_the_c_library),
        cmocka_unit_test(the_core_takes_memory_only_from_its_heap_and_never_prints),
        cmocka_unit_test(calls_that_differ_between_systems_stay_in_platform),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
