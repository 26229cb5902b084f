#include "check/heat.h"

#include "base/threads.h"
#include "compile/options.h"
#include "compile/vis/cell_graph.h"
#include "formats/doom/check/meter.h"
#include "inspect/paint.h"

enum {
    QUICK_PLACES = 160,
    QUICK_DIRECTIONS = 8,
    THOROUGH_DIRECTIONS = 32,
    PLACES_BETWEEN_REPORTS = 64,
};

// A place reaches half a column beyond its outermost footholds.
#define HEAT_MARGIN 4.0

// Places nearer to each other than this are one of the worst.
#define SAME_PLACE 512.0

static int threads_of(const clv_tree_options *options)
{
    return options && options->threads > 0 ? options->threads : threads_available();
}

static void meter_sample(const frame_meter *meter, heat_sample *sample, int directions)
{
    for (int i = 0; i < directions; i++) {
        double degrees = 360.0 * i / directions;
        frame_cost cost = meter_frame(meter, (plan_point){sample->feet.x, sample->feet.y}, degrees);
        int values[] = {cost.visplanes, cost.drawsegs, cost.solidsegs};
        for (size_t k = 0; k < COUNT_OF(values); k++) {
            sample->degrees[k] = values[k] > sample->values[k] ? degrees : sample->degrees[k];
            sample->values[k] = MAX(sample->values[k], values[k]);
        }
    }
}

static void find_most(heat_map *heat)
{
    for (size_t i = 0; i < heat->samples.count; i++) {
        heat->most = MAX(heat->most, heat->samples.items[i].values[0]);
    }
}

heat_map heat_of_frames(const frame_meter *meter, const game_rules *rules,
                        const ground_array *ground, bool is_thorough,
                        const clv_tree_options *options)
{
    static const heat_measure measures[] = {
        {"visplanes", MOST_VISPLANES}, {"drawsegs", MOST_DRAWSEGS}, {"solidsegs", MOST_SOLIDSEGS}};
    heat_map made = {measures, .measure_count = COUNT_OF(measures)};
    for (size_t i = 0; i < MIN(rules->starts.count, QUICK_PLACES); i++) {
        must(ARRAY_PUSH(made.samples,
                        (heat_sample){rules->starts.items[i],
                                      .area = {rules->starts.items[i], rules->starts.items[i]}}));
    }
    // A lift has a place at each of its stops, and one frame serves them all.
    g_autoptr(GHashTable) seen = g_hash_table_new(g_bytes_hash, g_bytes_equal);
    g_autoptr(GPtrArray) keys = g_ptr_array_new_with_free_func((GDestroyNotify)g_bytes_unref);
    for (size_t i = 0; i < ground->count; i += is_thorough ? 1 : ground->count / QUICK_PLACES + 1) {
        GBytes *key = g_bytes_new_static(&ground->items[i].feet, 2 * sizeof(double));
        g_ptr_array_add(keys, key);
        must(!g_hash_table_add(seen, key) ||
             ARRAY_PUSH(made.samples,
                        (heat_sample){ground->items[i].feet, .area = ground->items[i].area}));
    }
    bool goes_on = true;
    for (size_t first = 0; goes_on && first < made.samples.count; first += PLACES_BETWEEN_REPORTS) {
        size_t end = MIN(first + PLACES_BETWEEN_REPORTS, made.samples.count);
#pragma omp parallel for num_threads(threads_of(options)) schedule(dynamic)
        for (size_t i = first; i < end; i++) {
            meter_sample(meter, &made.samples.items[i],
                         is_thorough ? THOROUGH_DIRECTIONS : QUICK_DIRECTIONS);
        }
        goes_on =
            !options || !options->progress ||
            options->progress(options->progress_context, (double)end / (double)made.samples.count);
    }
    find_most(&made);
    return made;
}

typedef struct face_counter {
    const clv_level *level;
    index_array regions; // of each cell
    size_t region_count;
    index_array *faces; // of each region
    uint32_t face;      // that is being listed
    bit_table seen;
} face_counter;

static bool list_face(void *context, G_GNUC_UNUSED winding part, uint32_t at)
{
    face_counter *work = context;
    uint32_t region = work->regions.items[at & ~LEAF_BIT];
    return region == NO_INDEX || ARRAY_PUSH(work->faces[region], work->face);
}

static void list_faces(face_counter *work)
{
    const clv_cells *cells = work->level->cells;
    polygon_fall fall = fall_start(&cells->nodes, cells->tolerance, false);
    point_array corners = {0};
    for (; work->face < work->level->scene->mesh.polygons.count; work->face++) {
        must(mesh_polygon_points(&work->level->scene->mesh, work->face, &corners) &&
             fall_polygon(&fall, cells->root, winding_of(corners),
                          polygon_plane(winding_of(corners)).normal, list_face, work));
    }
    ARRAY_FREE(corners);
    fall_free(&fall);
}

// `counted_by` has, for each face, the last region that counted it, plus 1.
static int count_faces(const face_counter *work, uint32_t own, uint32_t *counted_by)
{
    int count = 0;
    for (uint32_t region = 0; region < work->region_count; region++) {
        for (size_t i = 0;
             bit_at(bit_row(&work->seen, own), region) && i < work->faces[region].count; i++) {
            uint32_t *last = &counted_by[work->faces[region].items[i]];
            count += *last != own + 1;
            *last = own + 1;
        }
    }
    return count;
}

static void sample_faces(face_counter *work, heat_map *made, const ground_array *ground)
{
    const clv_level *level = work->level;
    work->faces = g_new0(index_array, work->region_count);
    list_faces(work);
    g_autofree uint32_t *counted_by = g_new0(uint32_t, level->scene->mesh.polygons.count);
    g_autofree int *counts = g_new0(int, work->region_count);
    for (size_t i = 0; i < ground->count; i++) {
        clv_vec3 eye = vec3_add_scaled(ground->items[i].feet, vec3_axis(2),
                                       level->scene->source->machinery.body.eye);
        uint32_t home = cells_find(level->cells, eye),
                 own = home == NO_INDEX ? NO_INDEX : work->regions.items[home];
        if (own != NO_INDEX) {
            counts[own] = counts[own] ? counts[own] : count_faces(work, own, counted_by);
            must(ARRAY_PUSH(made->samples,
                            (heat_sample){ground->items[i].feet, ground->items[i].area,
                                          .values = {counts[own]}}));
        }
    }
    for (size_t i = 0; i < work->region_count; i++) {
        ARRAY_FREE(work->faces[i]);
    }
    g_free(work->faces);
}

bool heat_of_faces(heat_map *made, const clv_level *level, const ground_array *ground,
                   clv_visibility effort, const clv_tree_options *options, clv_error *error)
{
    static const heat_measure faces = {"faces", 0};
    *made = (heat_map){&faces, .measure_count = 1};
    face_counter work = {.level = level};
    pvs_graph graph;
    progress meter = tree_options_meter(options);
    bool done = cell_graph_build(&graph, &work.regions, level->cells, error) &&
                pvs_find(&graph, effort, threads_of(options), &meter, &work.seen, error);
    if (done) {
        work.region_count = graph.region_count;
        sample_faces(&work, made, ground);
        find_most(made);
    }
    pvs_graph_free(&graph);
    ARRAY_FREE(work.regions);
    ARRAY_FREE(work.seen.words);
    return done;
}

void heat_square(const heat_sample *sample, clv_vec3 corners[4])
{
    clv_box area = box_grown(sample->area, HEAT_MARGIN);
    for (unsigned i = 0; i < 4; i++) {
        corners[i] = vec3_with(box_corner(area, i ^ i >> 1), 2, sample->feet.z);
    }
}

size_t heat_worst(const heat_map *heat, size_t measure, const heat_sample **worst, size_t most)
{
    for (size_t count = 0; count < most; count++) {
        worst[count] = NULL;
        for (size_t k = 0; k < heat->samples.count; k++) {
            const heat_sample *at = &heat->samples.items[k];
            bool is_apart = !worst[count] || at->values[measure] > worst[count]->values[measure];
            for (size_t i = 0; is_apart && i < count; i++) {
                is_apart = vec3_distance(at->feet, worst[i]->feet) > SAME_PLACE;
            }
            worst[count] = is_apart ? at : worst[count];
        }
        if (!worst[count]) {
            return count;
        }
    }
    return most;
}

uint32_t heat_color(const heat_map *heat, int value)
{
    int limit = heat->measures->limit;
    return limit > 0 && value > limit
               ? 0xf01830
               : color_of_share((double)value / MAX(limit > 0 ? limit : heat->most, 1));
}
