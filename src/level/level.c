#include "level/level.h"

#include <glib.h>

static double seconds_now(void)
{
    return (double)g_get_monotonic_time() / G_USEC_PER_SEC;
}

bool level_read(level *opened, const char *path, const read_options *options, clv_error *error)
{
    double start = seconds_now();
    *opened = (level){.path = path, .scene = read_scene(path, options, error)};
    opened->read_seconds = seconds_now() - start;
    return opened->scene != NULL;
}

bool level_compile(level *opened, const clv_tree_options *options, clv_error *error)
{
    double start = seconds_now();
    opened->tree = clv_tree_build(opened->scene, options, error);
    opened->compile_seconds = seconds_now() - start;
    if (!opened->tree) {
        error_prefix(error, "%s: ", opened->path);
    }
    return opened->tree != NULL;
}

void level_close(level *opened)
{
    clv_tree_destroy(opened->tree);
    clv_scene_destroy(opened->scene);
    *opened = (level){0};
}
