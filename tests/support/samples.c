#include "support/samples.h"

#include "support/check.h"
#include "support/files.h"
#include "support/program.h"

const char *const sample_names[SAMPLE_COUNT] = {"effects.level.json", "plan.level.json",
                                                "ground.level.json",  "room.map",
                                                "leaky.map",          "steps.obj"};

const char *sample_path(const char *name)
{
    g_autofree char *relative = g_build_filename("tests/samples", name, NULL);
    return source_path(relative);
}

const char *compiled_copy(const char *path)
{
    g_autofree char *base = g_path_get_basename(path);
    g_autofree char *name = g_strdup_printf("%.*s.clv", (int)strcspn(base, "."), base);
    succeeded(run_cleave("compile", path, "-o", name));
    return scratch_path(name);
}

const char *sample_world(void)
{
    for (size_t i = 0; i < SAMPLE_COUNT; i++) {
        compiled_copy(sample_path(sample_names[i]));
    }
    g_autoptr(GBytes) text = bytes_of_file(sample_path("world.level.json"));
    return scratch_text("world.level.json", g_bytes_get_data(text, NULL));
}

GBytes *bytes_of_file(const char *path)
{
    char *bytes = NULL;
    size_t size = 0;
    require(g_file_get_contents(path, &bytes, &size, NULL), "%s cannot be read", path);
    return g_bytes_new_take(bytes, size);
}

void assert_same_bytes(const char *path, const char *other_path)
{
    g_autoptr(GBytes) one = bytes_of_file(path);
    g_autoptr(GBytes) other = bytes_of_file(other_path);
    require(g_bytes_equal(one, other), "%s and %s differ", path, other_path);
}
