// bench [TOPIC...]: exit status 1 if a target was missed, 2 if something could not be measured.
#include "bench.h"

#include <stdio.h>

typedef struct topic {
    const char *name, *title;
    void (*run)(void);
} topic;

static const topic topics[] = {
    {"compile", "Compiling meshes", bench_compile},
    {"scaling", "Ten times the triangles", bench_scaling},
    {"order", "Ordering", bench_order},
    {"frames", "One frame", bench_frames},
    {"walls", "What walls hide", bench_walls},
    {"doom", "Doom maps", bench_doom},
    {"movers", "Movers", bench_movers},
    {"pictures", "File to PNG", bench_pictures},
    {"maps", "Quake maps", bench_maps},
    {"archives", "Compiled Quake levels", bench_archives},
    {"terrain", "Terrain", bench_terrain},
    {"growth", "Growth", bench_growth},
    {"vectors", "Vector pictures", bench_vectors},
    {"worlds", "Compiled levels and worlds", bench_worlds},
};

static const topic *topic_named(const char *name)
{
    GString *names = g_string_new(NULL);
    for (size_t i = 0; i < COUNT_OF(topics); i++) {
        if (strcmp(name, topics[i].name) == 0) {
            g_string_free(names, TRUE);
            return &topics[i];
        }
        g_string_append_printf(names, " %s", topics[i].name);
    }
    give_up("no topic is named '%s'; the topics are:%s", name, names->str);
}

int main(int argc, char **argv)
{
    if (argc > 1 && strcmp(argv[1], METER_OPTION) == 0) {
        return run_meter(argv + 2);
    }
    for (int i = 1; i < argc; i++) {
        topic_named(argv[i]);
    }
    setvbuf(stdout, NULL, _IOLBF, 0);
    double load = 0;
    getloadavg(&load, 1);
    printf("%u cores, load average %.1f at the start\n", g_get_num_processors(), load);
    for (size_t i = 0; i < COUNT_OF(topics); i++) {
        if (argc == 1 || g_strv_contains((const char *const *)argv + 1, topics[i].name)) {
            print_table_head(topics[i].title);
            topics[i].run();
        }
    }
    printf("\nTargets missed: %d\n", missed_targets());
    return missed_targets() > 0;
}
