// The baker's driver. Each stage is a loop over the patches, which the threads share.
#include "compile/light/baker.h"
#include "base/threads.h"

// Of a texel. A sample is also never so near to its surface that a float could not tell.
#define USUAL_LIFT (1.0 / 16)
#define LEAST_LIFT (16 * RAY_SLACK)

static bool list_patches(baker *oven)
{
    const bake_input *input = oven->input;
    size_t samples = 0;
    bool done = true;
    for (uint32_t i = 0; done && i < input->charts.count; i++) {
        const uint32_t *size = input->charts.items[i].size;
        done = ARRAY_PUSH(oven->first_patches, (uint32_t)oven->patches.count) &&
               ARRAY_PUSH(oven->first_owners, (uint32_t)samples);
        samples += (size_t)size[0] * size[1];
        for (uint32_t y = 0; y < size[1]; y += PATCH_SIDE) {
            for (uint32_t x = 0; done && x < size[0]; x += PATCH_SIDE) {
                baked_patch shown = {i,
                                     {x, y},
                                     {(uint32_t)lesser(size[0] - x, PATCH_SIDE),
                                      (uint32_t)lesser(size[1] - y, PATCH_SIDE)},
                                     .layer_count = 0};
                done = ARRAY_PUSH(oven->patches, (light_patch){.shown = shown});
            }
        }
    }
    return done && ARRAY_RESIZE(oven->owners, samples);
}

// The frame is rounded, so that most edits leave it, and with it every float, as it was.
static void choose_frame(baker *oven)
{
    const vertex_array *vertices = &oven->input->mesh.vertices;
    clv_box bounds = box_empty();
    for (size_t i = 0; i < vertices->count; i++) {
        bounds = box_with_point(bounds, vertices->items[i].position);
    }
    bounds = box_is_empty(bounds) ? (clv_box){{-1, -1, -1}, {1, 1, 1}} : bounds;
    double step = ldexp(1, ilogb(box_radius(bounds)) - 2);
    clv_vec3 steps = vec3_scale(box_centre(bounds), 1 / step);
    oven->centre = vec3_scale((clv_vec3){round(steps.x), round(steps.y), round(steps.z)}, step);
    oven->radius = step * (ceil(box_radius(bounds) / step) + 1);
    double lift = oven->plan->lift > 0 ? oven->plan->lift : USUAL_LIFT * oven->input->texel;
    oven->lift = greater(lift / oven->radius, LEAST_LIFT);
}

baker *baker_create(const bake_input *input, clv_error *error)
{
    const clv_allocator *heap = input->source->heap;
    baker *oven = HEAP_NEW(heap, baker, 1);
    if (oven) {
        *oven = (baker){input,
                        &input->source->lighting,
                        heap,
                        .warnings = warnings_empty(heap),
                        .solids = ray_tree_empty(heap),
                        .skies = ray_tree_empty(heap),
                        .records.heap = heap,
                        .albedos.heap = heap,
                        .emitters.heap = heap,
                        .patches.heap = heap,
                        .first_patches.heap = heap,
                        .first_owners.heap = heap,
                        .owners.heap = heap,
                        .known_patches.heap = heap,
                        .probes.heap = heap,
                        .hits.heap = heap,
                        .probe_runs.heap = heap};
        choose_frame(oven);
        warnings_append(&oven->warnings, &oven->plan->warnings);
    }
    if (!oven || !list_patches(oven) || !reuse_hash_all(oven)) {
        baker_destroy(oven);
        (void)FAIL_MEMORY(error);
        return NULL;
    }
    return oven;
}

void baker_destroy(baker *oven)
{
    if (!oven) {
        return;
    }
    for (size_t i = 0; i < oven->patches.count; i++) {
        heap_free(oven->heap, oven->patches.items[i].pixels);
        heap_free(oven->heap, oven->patches.items[i].packets);
    }
    warnings_free(&oven->warnings);
    ray_tree_free(&oven->solids);
    ray_tree_free(&oven->skies);
    ARRAY_FREE(oven->records);
    ARRAY_FREE(oven->albedos);
    ARRAY_FREE(oven->emitters);
    ARRAY_FREE(oven->patches);
    ARRAY_FREE(oven->first_patches);
    ARRAY_FREE(oven->first_owners);
    ARRAY_FREE(oven->owners);
    index_table_free(&oven->known_patches);
    ARRAY_FREE(oven->probes);
    ARRAY_FREE(oven->hits);
    ARRAY_FREE(oven->probe_runs);
    heap_free(oven->heap, oven);
}

typedef struct bake_run {
    baker *oven;
    level_changes changes;
    bool is_full, keeps_hits;
    uint32_t bounces, bounce; // all of them, and the one in hand
    int threads;
    bake_scratch *scratches;
    progress *meter;
} bake_run;

typedef bool (*patch_stage)(const bake_run *run, light_patch *patch, bake_scratch *scratch);

// It lasts until this share of the whole.
static bool run_stage(const bake_run *run, patch_stage stage, double end)
{
    size_t count = run->oven->patches.count;
    bool goes_on = true;
    progress_begin_stage(run->meter, end);
#pragma omp parallel for num_threads(run->threads) schedule(dynamic, 4)
    for (size_t i = 0; i < count; i++) {
        bool is_wanted;
#pragma omp atomic read
        is_wanted = goes_on;
        if (is_wanted &&
            !(stage(run, &run->oven->patches.items[i], &run->scratches[thread_number()]) &&
              (thread_number() != 0 || progress_report(run->meter, (double)i / (double)count)))) {
#pragma omp atomic write
            goes_on = false;
        }
    }
    return goes_on;
}

static bool find_owners(const bake_run *run, light_patch *patch, bake_scratch *scratch)
{
    (void)scratch;
    return patch->shown.corner[0] > 0 || patch->shown.corner[1] > 0 ||
           samples_find_owners(run->oven, patch->shown.chart);
}

static bool copy_samples(const baker *oven, light_patch *patch, const light_patch *twin)
{
    heap_free(oven->heap, patch->packets);
    patch->packets =
        heap_copy(oven->heap, twin->packets, twin->packet_count * sizeof *twin->packets);
    patch->packet_count = twin->packet_count;
    patch->box = twin->box;
    patch->is_flat = twin->is_flat;
    return patch->packets != NULL;
}

static bool light_directly(const bake_run *run, light_patch *patch, bake_scratch *scratch)
{
    const baker *oven = run->oven;
    const light_patch *twin = reuse_find_twin(run->changes.earlier, patch);
    twin = twin && reuse_keeps_samples(oven, &run->changes, twin) ? twin : NULL;
    if (twin ? !copy_samples(oven, patch, twin)
             : !patch->packets && !samples_place(oven, patch, scratch)) {
        return false;
    }
    if (!twin && run->is_full && oven->plan->basic.occlusion_depth > 0 &&
        !patch_face(oven, patch)->rule->ignores_dirt) {
        samples_find_occlusion(oven, patch);
    }
    patch->lamp_hash = direct_list_emitters(oven, patch, scratch);
    patch->was_relit = !twin || twin->lamp_hash != patch->lamp_hash ||
                       !reuse_keeps_light(oven, &run->changes, twin, &scratch->reaching);
    if (!(twin && !patch->was_relit ? patch_copy_pixels(oven, patch, twin)
                                    : direct_light_patch(oven, patch, scratch))) {
        return false;
    }
    if (run->bounces > 0) {
        bounce_place_probes(oven, patch);
    }
    return true;
}

static bool reflect(const bake_run *run, light_patch *patch, bake_scratch *scratch)
{
    (void)scratch;
    bounce_reflect(run->oven, patch);
    return true;
}

static bool gather(const bake_run *run, light_patch *patch, bake_scratch *scratch)
{
    (void)scratch;
    if (run->bounce == 0 && !run->keeps_hits) {
        bounce_trace(run->oven, patch);
    }
    bounce_gather(run->oven, patch, run->bounce == 0);
    return true;
}

static bool finish(const bake_run *run, light_patch *patch, bake_scratch *scratch)
{
    memset(scratch->light, 0, patch->packet_count * sizeof *scratch->light);
    if (run->bounces > 0) {
        bounce_spread(run->oven, patch, scratch);
    }
    direct_finish_patch(run->oven, patch, scratch);
    return true;
}

static bool make_scratches(bake_run *run)
{
    const baker *oven = run->oven;
    const bit_table *seen = oven->input->sight.seen;
    bool done = (run->scratches = HEAP_NEW(oven->heap, bake_scratch, (size_t)run->threads)) != NULL;
    for (int i = 0; done && i < run->threads; i++) {
        bake_scratch *own = &run->scratches[i];
        own->reaching.heap = own->points.heap = oven->heap;
        own->likely = HEAP_NEW(oven->heap, uint32_t, oven->emitters.count);
        own->seen = HEAP_NEW(oven->heap, uint64_t, seen ? bit_words(seen->side) : 0);
        done = own->likely && own->seen && ARRAY_RESERVE(own->reaching, oven->emitters.count);
        if (done) {
            memset(own->likely, 0xff, oven->emitters.count * sizeof *own->likely);
        }
    }
    return done;
}

static void free_scratches(bake_run *run)
{
    for (int i = 0; run->scratches && i < run->threads; i++) {
        ARRAY_FREE(run->scratches[i].reaching);
        ARRAY_FREE(run->scratches[i].points);
        heap_free(run->oven->heap, run->scratches[i].likely);
        heap_free(run->oven->heap, run->scratches[i].seen);
    }
    heap_free(run->oven->heap, run->scratches);
}

static bool run_stages(bake_run *run, const baker *earlier)
{
    baker *oven = run->oven;
    bool done = make_scratches(run) &&
                reuse_find_changes(&run->changes, oven, run->is_full ? earlier : NULL) &&
                (run->bounces == 0 || bounce_lay_out(oven)) &&
                (oven->effort != CLV_LIGHT_NONE || run_stage(run, find_owners, 0.03)) &&
                run_stage(run, light_directly, run->bounces > 0 ? 0.5 : 0.95);
    run->keeps_hits =
        done && run->bounces > 0 && oven->hits.count > 0 && reuse_keeps_hits(oven, &run->changes);
    if (run->keeps_hits) {
        memcpy(oven->hits.items, earlier->hits.items, oven->hits.count * sizeof *oven->hits.items);
    }
    for (; done && run->bounce < run->bounces; run->bounce++) {
        done = run_stage(run, reflect, run->meter->stage_end) && run_stage(run, gather, 0.9);
    }
    return done && run_stage(run, finish, 1);
}

static void warn_of_lost_styles(baker *oven)
{
    for (size_t i = 0; i < oven->patches.count; i++) {
        if (oven->patches.items[i].has_lost_styles) {
            clv_vec3 at = in_level(oven, box_centre(box_of_floats(&oven->patches.items[i].box)));
            warnings_add(&oven->warnings, (warning){.code = WARNING_ASSUMED},
                         "some faces, such as one at %.0f %.0f %.0f, get more than %d styles of "
                         "light besides "
                         "the steady one, and keep the brightest",
                         at.x, at.y, at.z, MOST_LIGHT_LAYERS - 1);
            return;
        }
    }
}

bool baker_run(baker *oven, clv_light_effort effort, const baker *earlier, int threads,
               progress *meter, clv_error *error)
{
    bool is_full = effort == CLV_LIGHT_FULL;
    bake_run run = {oven, .is_full = is_full, .bounces = is_full ? oven->plan->basic.bounces : 0,
                    .threads = threads, .meter = meter};
    bool done = (oven->effort != CLV_LIGHT_NONE || blockers_gather(oven) || FAIL_MEMORY(error)) &&
                emitters_make(oven, effort, error) &&
                (run_stages(&run, earlier) || progress_fail(meter, error));
    free_scratches(&run);
    box_index_free(&run.changes.boxes);
    if (done) {
        oven->effort = effort;
        warn_of_lost_styles(oven);
    }
    return done;
}

double baker_borrow(baker *oven, const baker *earlier)
{
    double found = 0;
    for (size_t i = 0; i < oven->patches.count; i++) {
        const light_patch *twin = reuse_find_twin(earlier, &oven->patches.items[i]);
        found += twin && twin->pixels && patch_copy_pixels(oven, &oven->patches.items[i], twin);
    }
    return found / greater((double)oven->patches.count, 1);
}

const warning_list *baker_warnings(const baker *oven)
{
    return &oven->warnings;
}

size_t baker_patch_count(const baker *oven)
{
    return oven->patches.count;
}

size_t baker_relit_count(const baker *oven)
{
    size_t count = 0;
    for (size_t i = 0; i < oven->patches.count; i++) {
        count += oven->patches.items[i].was_relit;
    }
    return count;
}

baked_patch baker_patch(const baker *oven, size_t index)
{
    baked_patch shown = oven->patches.items[index].shown;
    shown.pixels = oven->patches.items[index].pixels;
    return shown;
}
