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
    {"occlusion", "Occlusion culling", bench_occlusion},
    {"doom", "Doom maps", bench_doom},
    {"nodes", "Doom nodes", bench_nodes},
    {"movers", "Movers", bench_movers},
    {"start", "Starting", bench_start},
    {"pictures", "File to PNG", bench_pictures},
    {"maps", "Quake maps", bench_maps},
    {"quake", "Compiling for Quake", bench_quake},
    {"archives", "Compiled Quake levels", bench_archives},
    {"openarena", "Beside OpenArena", bench_openarena},
    {"terrain", "Terrain", bench_terrain},
    {"growth", "Growth", bench_growth},
    {"cells", "Cells", bench_cells},
    {"booleans", "Booleans", bench_booleans},
    {"vectors", "Vector pictures", bench_vectors},
    {"worlds", "Compiled levels and worlds", bench_worlds},
    {"chunks", "Chunks", bench_chunks},
    {"ways", "Ways", bench_ways},
    {"check", "Checking", bench_check},
    {"colliders", "Colliders and brushes", bench_colliders},
};

static const topic *topic_named(const char *name)
{
    // The release's name for the topic.
    if (strcmp(name, "walls") == 0) {
        name = "occlusion";
    }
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
    bool is_asked_for[COUNT_OF(topics)] = {false};
    for (int i = 1; i < argc; i++) {
        is_asked_for[topic_named(argv[i]) - topics] = true;
    }
    setvbuf(stdout, NULL, _IOLBF, 0);
    double load = 0;
    getloadavg(&load, 1);
    printf("%u cores, load average %.1f at the start\n", g_get_num_processors(), load);
    for (size_t i = 0; i < COUNT_OF(topics); i++) {
        if (argc == 1 || is_asked_for[i]) {
            print_table_head(topics[i].title);
            topics[i].run();
        }
    }
    printf("\nTargets missed: %d\n", missed_targets());
    return missed_targets() > 0;
}
