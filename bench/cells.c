// Whether the cells keep in step with the input, on the shapes that are hardest for that.
#include "bench.h"

#include "../tests/doom/sketch.h"
#include "base/hash.h"
#include "source/shapes.h"
#include "support/files.h"
#include "support/program.h"
#include "support/scenes.h"

#define MOST_TIME_GROWTH 15
#define MOST_MEMORY_GROWTH 12
#define MOST_TREES_IN_CELLS 4
#define MOST_SPHERE_TRACE 3

enum {
    RUNS = 5,
    TRACES = 100000,
};

static shape torus_of(unsigned triangles)
{
    uint32_t sides = (uint32_t)round(sqrt(triangles / 4.0));
    return (shape){SHAPE_TORUS, 1, 0.3, 2 * sides, sides};
}

static const char *torus(unsigned triangles)
{
    shape form = torus_of(triangles);
    return scratch_text(named("torus%u.level.json", triangles),
                        named("{\"cleave\": 1, \"objects\": [{\"torus\": {\"radius\": 1, "
                              "\"tube_radius\": 0.3, \"segments\": %u, \"sides\": %u}}]}",
                              form.segments, form.sides));
}

// Boxes of all heights that stand apart on one slab.
static const char *town(unsigned count)
{
    clv_scene *scene = new_scene();
    unsigned side = (unsigned)ceil(sqrt(count));
    uint64_t seed = 1;
    add_box(scene, 0, (clv_box){{-1, -1, -1}, {2.0 * side, 2.0 * side, 0}});
    for (unsigned i = 0; i < count; i++) {
        clv_vec3 low = {2.0 * (i % side), 2 * floor((double)i / side), 0};
        add_box(scene, 0,
                (clv_box){low, vec3_add(low, (clv_vec3){1, 1, random_between(&seed, 1, 5)})});
    }
    return saved_as_obj(scene, named("town%u.obj", count));
}

static const char *sheets(unsigned count)
{
    clv_scene *scene = new_scene();
    for (unsigned i = 0; i < count; i++) {
        double z = (double)i / count;
        add_face(scene, 0, 4, (clv_vec3[]){{0, 0, z}, {1, 0, z}, {1, 1, z}, {0, 1, z}});
    }
    return saved_as_obj(scene, named("sheets%u.obj", count));
}

static const char *nested_boxes(unsigned count)
{
    clv_scene *scene = new_scene();
    for (unsigned i = 1; i <= count; i++) {
        add_box(scene, 0, box_grown((clv_box){.min.x = 0}, i));
    }
    return saved_as_obj(scene, named("nested%u.obj", count));
}

static const char *round_room(unsigned lines)
{
    GString *text = g_string_new("namespace = \"zdoom\";\nsidedef { sector = 0; }\n"
                                 "sector { heightceiling = 128; }\n");
    for (unsigned i = 0; i < lines; i++) {
        double angle = -2 * PI * i / lines;
        g_string_append_printf(text,
                               "vertex { x = %.6f; y = %.6f; }\n"
                               "linedef { v1 = %u; v2 = %u; sidefront = 0; }\n",
                               30000 * cos(angle), 30000 * sin(angle), i, (i + 1) % lines);
    }
    wad_file wad = wad_start();
    wad_add(wad, "MAP01", NULL);
    wad_add(wad, "TEXTMAP", g_bytes_unref_to_array(g_string_free_to_bytes(text)));
    wad_add(wad, "ENDMAP", NULL);
    return wad_save(wad, "PWAD", named("round%u.wad", lines));
}

typedef struct cell_cost {
    double tree_seconds, cell_seconds, peak_megabytes;
} cell_cost;

// The two are run in turn, so that a change in the machine's speed falls on both.
static void measure(const char *const paths[2], cell_cost best[2])
{
    for (int i = 0; i < 2; i++) {
        process_cost whole =
            best_process_cost(1, COMMAND(program_path(), "info", paths[i], "--threads", "1"));
        best[i] = (cell_cost){INFINITY, INFINITY, whole.peak_megabytes};
    }
    for (int i = 0; i < 2 * RUNS; i++) {
        json_t *facts = json_of(run_cleave("info", paths[i % 2], "--threads", "1", "--json"));
        const json_t *seconds = json_object_get(facts, "seconds");
        best[i % 2].tree_seconds = fmin(best[i % 2].tree_seconds, number_in(seconds, "compile"));
        best[i % 2].cell_seconds = fmin(best[i % 2].cell_seconds, number_in(seconds, "cells"));
    }
}

// A floor plan's cells are its partition, which is timed with its tree.
static void compare(const char *what, const char *(*make)(unsigned), unsigned count)
{
    cell_cost costs[2];
    measure((const char *[]){make(count), make(10 * count)}, costs);
    cell_cost small = costs[0], large = costs[1];
    double tree_share = make == round_room;
    const char *name = named("%u %s", 10 * count, what), *peer = named("%u", count);
    row_ratio_at_most(named("%s: cells", name),
                      large.cell_seconds + tree_share * large.tree_seconds, "s", peer,
                      small.cell_seconds + tree_share * small.tree_seconds, MOST_TIME_GROWTH);
    row_ratio_at_most(named("%s: peak memory", name), large.peak_megabytes, "MB", peer,
                      small.peak_megabytes, MOST_MEMORY_GROWTH);
    if (make == saved_knot || make == torus) {
        row_ratio_at_most(named("%s: cells", name), large.cell_seconds, "s", "its tree",
                          large.tree_seconds, MOST_TREES_IN_CELLS);
    }
}

static void trace_all(void *tree)
{
    uint64_t seed = 1;
    for (int i = 0; i < TRACES; i++) {
        clv_vec3 start = random_point(&seed, 2);
        (void)clv_tree_trace(tree, start, random_point(&seed, 2));
    }
}

static double microseconds_a_trace(shape form)
{
    clv_scene *scene = new_scene();
    transform place = transform_identity();
    clv_tree *tree;
    must(source_add_shape(scene->own_source, &form, &place, 0, &error));
    must(tree = clv_tree_build(finished(scene), NULL, &error));
    double seconds = best_seconds(RUNS, trace_all, tree);
    clv_tree_destroy(tree);
    clv_scene_destroy(scene);
    return 1e6 * seconds / TRACES;
}

void bench_cells(void)
{
    compare("triangles of a knot", saved_knot, 20000);
    compare("triangles of a torus", torus, 18000);
    compare("triangles of a torus", torus, 25000);
    compare("triangles of a torus", torus, 40000);
    compare("boxes on a slab", town, 4000);
    compare("parallel sheets", sheets, 1000);
    compare("nested boxes", nested_boxes, 200);
    compare("lines of a round room", round_room, 3000);
    row_ratio_at_most("A trace in a sphere of 198,000 triangles",
                      microseconds_a_trace((shape){SHAPE_SPHERE, 1, 0, 446, 223}), "µs", "a torus",
                      microseconds_a_trace(torus_of(198000)), MOST_SPHERE_TRACE);
}
