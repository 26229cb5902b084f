// What the benchmarks share. A topic is one file with one function, listed in main.c.
#ifndef BENCH_BENCH_H
#define BENCH_BENCH_H

#include "base/error.h"
#include "level/scene.h"
#include "render/renderer.h"

#include <cleave/tree.h>
#include <glib.h>

void bench_archives(void);
void bench_booleans(void);
void bench_cells(void);
void bench_check(void);
void bench_chunks(void);
void bench_colliders(void);
void bench_compile(void);
void bench_doom(void);
void bench_frames(void);
void bench_growth(void);
void bench_maps(void);
void bench_movers(void);
void bench_nodes(void);
void bench_occlusion(void);
void bench_openarena(void);
void bench_order(void);
void bench_pictures(void);
void bench_quake(void);
void bench_scaling(void);
void bench_start(void);
void bench_terrain(void);
void bench_vectors(void);
void bench_ways(void);
void bench_worlds(void);

// Ends the run. A benchmark that cannot do its work has no figure to give.
G_GNUC_NORETURN void give_up(const char *format, ...) PRINTF_LIKE(1);

// Runs a call that reports through a variable named `error`.
#define must(call)                                                                                 \
    do {                                                                                           \
        clv_error error = {0};                                                                     \
        if (!(call)) {                                                                             \
            give_up("%s", error.message);                                                          \
        }                                                                                          \
    } while (0)

// Measuring. The least of several runs is the one that other work disturbed least.

double seconds_now(void);
double best_seconds(int runs, void (*work)(void *data), void *data);

typedef struct process_cost {
    double wall_seconds, cpu_seconds;
    double peak_megabytes; // resident, in millions of bytes
} process_cost;

// The least times and the greatest peak of a command, which ends with NULL and must succeed. Its
// output is shown only if it fails.
process_cost best_process_cost(int runs, const char *const *command);
double cpu_milliseconds(const char *const *command); // of one run
#define COMMAND(...) ((const char *const[]){__VA_ARGS__, NULL})

// A child's peak memory starts at its parent's, so commands are started by a fresh, small copy of
// this program, which is given this option and prints their cost.
#define METER_OPTION "--meter"
int run_meter(char **command);

bool is_installed(const char *program);

// A renderer at work. The eye moves before each frame, by a thousandth of a radian.
typedef struct drawing {
    renderer *drawer;
    frame_settings frame;
} drawing;

double milliseconds_in(drawing job, draw_mode mode);

// A view that goes to an SVG file.
typedef struct vector_job {
    const clv_scene *scene;
    frame_settings frame;
    const char *path;
} vector_job;

// The best of the runs. Only in a build WITH_GL2PS.
double seconds_in_gl2ps(int runs, vector_job job);

// Reporting: the rows of a Markdown table. `unit` may be empty.

void print_table_head(const char *title);
void row(const char *what, double value, const char *unit);
void row_at_most(const char *what, double value, const char *unit, double target);
void row_at_least(const char *what, double value, const char *unit, double target);
void row_beside(const char *what, double value, const char *unit, const char *peer,
                double peer_value);

// The target is on value / peer_value.
#define NO_TARGET INFINITY
void row_ratio_at_most(const char *what, double value, const char *unit, const char *peer,
                       double peer_value, double target);
void row_skipped(const char *what, const char *reason);
int missed_targets(void);

// Formats a row's name. The text lives until the program ends.
const char *named(const char *format, ...) PRINTF_LIKE(1);

// Inputs.

// A glass torus knot of 200,000 or 20,000 triangles.
clv_scene *large_knot(void);
clv_scene *small_knot(void);

// Writes the scene's polygons to the scratch folder, and returns the path. Consumes the scene.
const char *saved_as_obj(clv_scene *scene, const char *name);

// The glass knot as an OBJ in the scratch folder.
const char *saved_knot(unsigned triangles);

// A path in Debian's assimp-testmodels, or in $CLEAVE_CORPUS; NULL where the file is absent.
const char *find_assimp_model(const char *name);
const char *find_in_corpus(const char *name);

clv_scene *scene_of_file(const char *path);

typedef struct named_level {
    const char *name, *path;
    double faces, leaves; // of a Quake map, as recorded from qbsp 2.0
} named_level;

// In Debian's freedoom, and in the corpus.
extern const named_level large_doom_maps[4], large_quake_maps[3];

#endif
