// Whole processes, from OpenArena's archive of maps to a PNG of each.
#include "bench.h"

#include "formats/formats.h"
#include "support/files.h"
#include "support/program.h"

static int compare_doubles(const void *a, const void *b)
{
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

void bench_archives(void)
{
    g_auto(GStrv) names = read_map_names(OPENARENA_MAPS, NULL);
    if (!names) {
        row_skipped("OpenArena",
                    "install openarena-data, openarena-081-maps and openarena-081-textures");
        return;
    }
    const char *out = scratch_path("map.png");
    const char *empty = scratch_text("empty.level.json", "{\"cleave\": 1}");
    size_t count = g_strv_length(names);
    g_autofree double *seconds = g_new(double, count);
    g_autofree double *idle = g_new(double, count);
    double peak = 0, draw_calls = 0;
    for (size_t i = 0; i < count; i++) {
        // This first run also fills the driver's cache of shaders.
        json_t *facts = json_of(run_cleave("render", OPENARENA_MAPS, "--map", names[i], "-o", out,
                                           "--json", "--size", "64x36"));
        process_cost cost = best_process_cost(
            1, COMMAND(program_path(), "render", OPENARENA_MAPS, "--map", names[i], "-o", out));
        idle[i] =
            best_process_cost(1, COMMAND(program_path(), "render", empty, "-o", out)).wall_seconds;
        seconds[i] = cost.wall_seconds;
        peak = greater(peak, cost.peak_megabytes);
        draw_calls = greater(draw_calls, number_in(facts, "draw_calls"));
    }
    qsort(seconds, count, sizeof *seconds, compare_doubles);
    qsort(idle, count, sizeof *idle, compare_doubles);
    row_ratio_at_most("Median map to PNG", seconds[count / 2], "s", "empty level", idle[count / 2],
                      10);
    row("Slowest map to PNG", seconds[count - 1], "s");
    row_at_most("Greatest peak memory", peak, "MB", 500);
    row_at_most("Most draw calls in a frame", draw_calls, "", 20);
}
