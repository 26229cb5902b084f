// How long the program takes to start, beside the same program made to load its libraries at once.
#include "bench.h"

#include "lazy_files.h"
#include "support/program.h"

#define ROUNDS 200

static double milliseconds_of(const char *const *command)
{
    return 1000 * best_process_cost(1, command).wall_seconds;
}

// The loader takes the libraries as an option, so that only the measured process gets them.
static double milliseconds_to_start_with(const char *libraries)
{
    return milliseconds_of(COMMAND("ld.so", "--preload", libraries, program_path(), "--version"));
}

void bench_start(void)
{
    g_auto(GStrv) libraries = g_strsplit(LAZY_FILES, ":", -1);
    size_t count = g_strv_length(libraries);
    g_autofree double *with_one = g_new0(double, count);
    double idle = INFINITY, alone = INFINITY, with_all = INFINITY;
    // They take turns, so that a busy moment does not fall on one alone.
    for (int round = 0; round < ROUNDS; round++) {
        idle = fmin(idle, milliseconds_of(COMMAND("true")));
        alone = fmin(alone, milliseconds_to_start_with(""));
        with_all = fmin(with_all, milliseconds_to_start_with(LAZY_FILES));
        for (size_t i = 0; i < count; i++) {
            with_one[i] =
                fmin(round > 0 ? with_one[i] : INFINITY, milliseconds_to_start_with(libraries[i]));
        }
    }
    row_ratio_at_most("cleave --version", alone, "ms", "with all libraries", with_all, 0.5);
    row("A program that does nothing", idle, "ms");
    for (size_t i = 0; i < count; i++) {
        g_autofree char *name = g_path_get_basename(libraries[i]);
        row(named("The start with %s", name), with_one[i], "ms");
    }
}
