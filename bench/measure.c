#include "bench.h"

#include <stdio.h>
#include <sys/resource.h>
#include <time.h>

double seconds_now(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}

double best_seconds(int runs, void (*work)(void *data), void *data)
{
    double best = INFINITY;
    for (int i = 0; i < runs; i++) {
        double start = seconds_now();
        work(data);
        best = fmin(best, seconds_now() - start);
    }
    return best;
}

// Returns the command's stdout, for the caller to free.
static char *run_or_give_up(char **command, GSpawnFlags flags)
{
    char *out = NULL;
    g_autofree char *err = NULL;
    int status = 0;
    GError *cause = NULL;
    if (!g_spawn_sync(NULL, command, NULL, flags, NULL, NULL, &out, &err, &status, &cause)) {
        give_up("%s", cause->message);
    }
    if (status != 0) {
        give_up("%s failed:\n%s%s", command[0], out, err);
    }
    return out;
}

int run_meter(char **command)
{
    double start = seconds_now();
    g_free(run_or_give_up(command, G_SPAWN_SEARCH_PATH));
    double wall = seconds_now() - start;
    struct rusage usage;
    getrusage(RUSAGE_CHILDREN, &usage);
    printf("%.6f %.6f %.3f\n", wall,
           (double)(usage.ru_utime.tv_sec + usage.ru_stime.tv_sec) +
               1e-6 * (double)(usage.ru_utime.tv_usec + usage.ru_stime.tv_usec),
           1024e-6 * (double)usage.ru_maxrss);
    return 0;
}

process_cost best_process_cost(int runs, const char *const *command)
{
    g_autofree char *self = g_file_read_link("/proc/self/exe", NULL);
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    g_strv_builder_add_many(builder, self, METER_OPTION, NULL);
    g_strv_builder_addv(builder, (const char **)command);
    g_auto(GStrv) metered = g_strv_builder_end(builder);

    process_cost best = {INFINITY, INFINITY, 0};
    for (int i = 0; i < runs; i++) {
        g_autofree char *figures = run_or_give_up(metered, G_SPAWN_DEFAULT);
        char *next = figures;
        best.wall_seconds = fmin(best.wall_seconds, strtod(next, &next));
        best.cpu_seconds = fmin(best.cpu_seconds, strtod(next, &next));
        best.peak_megabytes = fmax(best.peak_megabytes, strtod(next, &next));
    }
    return best;
}

double cpu_milliseconds(const char *const *command)
{
    return 1000 * best_process_cost(1, command).cpu_seconds;
}

bool is_installed(const char *program)
{
    g_autofree char *path = g_find_program_in_path(program);
    return path != NULL;
}
