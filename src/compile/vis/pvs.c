// Sight goes both ways, so a region whose row is finished, and lacks another, need not be entered
// from that other. Rows are found in waves, each of which uses only those of the waves before it.
// That keeps the result the same for any number of threads.
#include "compile/vis/pvs.h"

#include "base/input_limits.h"
#include "base/threads.h"
#include "compile/vis/flow.h"

enum {
    WAVES = 32,
    LEAST_WAVE_ROWS = 32,
};

typedef struct pvs_job {
    const pvs_graph *graph;
    bit_table *seen;
    uint32_t waves; // a region belongs to the one that is its number modulo this
    progress *meter;
} pvs_job;

static void find_row(const pvs_job *job, sight_flow *flow, uint32_t region)
{
    uint32_t count = job->graph->region_count;
    memset(flow->hidden, 0, bit_words(count) * sizeof *flow->hidden);
    for (uint32_t wave = 0; wave < region % job->waves; wave++) {
        for (uint32_t other = wave; other < count; other += job->waves) {
            if (!bit_at(bit_row(job->seen, other), region)) {
                bit_set(flow->hidden, other);
            }
        }
    }
    flow_from(flow, region, bit_row(job->seen, region));
}

static bool find_wave(const pvs_job *job, uint32_t wave, sight_flow *flows, int threads)
{
    uint32_t count = job->graph->region_count;
    bool goes_on = true;
    (void)threads; // without OpenMP
#pragma omp parallel for num_threads(threads) schedule(dynamic)
    for (uint32_t region = wave; region < count; region += job->waves) {
        // Only the caller's thread reports, and so only it hears of a cancellation at once.
        if (thread_number() == 0) {
            goes_on = progress_report(job->meter, (wave + (double)region / count) / job->waves);
        }
        if (thread_number() != 0 || goes_on) {
            find_row(job, &flows[thread_number()], region);
        }
    }
    return goes_on;
}

static void keep_mutual(bit_table *seen)
{
    size_t words = bit_words(seen->side);
    for (uint32_t i = 0; i < seen->side; i++) {
        uint64_t *row = bit_row(seen, i);
        for (uint32_t k = bit_next(row, words, 0); k != NO_INDEX; k = bit_next(row, words, k + 1)) {
            if (!bit_at(bit_row(seen, k), i)) {
                bit_clear(row, k);
            }
        }
    }
}

bool pvs_find(const pvs_graph *graph, clv_visibility effort, int threads, progress *meter,
              bit_table *seen, clv_error *error)
{
    uint32_t count = graph->region_count;
    if (count > LIMIT_VISIBLE_REGIONS) {
        return FAIL(error, CLV_ERROR_LIMIT,
                    "visibility is found among at most %u regions, and the level has %u",
                    LIMIT_VISIBLE_REGIONS, count);
    }
    const clv_allocator *heap = graph->frames.heap;
    size_t words = count * bit_words(count);
    sight_flow *flows = HEAP_NEW(heap, sight_flow, (size_t)threads);
    bool done = flows && ARRAY_RESIZE(seen->words, words);
    for (int i = 0; done && i < threads; i++) {
        done = flow_start(&flows[i], graph, effort);
    }
    if (done) {
        seen->side = count;
        memset(seen->words.items, 0, words * sizeof *seen->words.items);
    }
    pvs_job job = {graph, seen, (uint32_t)clamp(floor((double)count / LEAST_WAVE_ROWS), 1, WAVES),
                   meter};
    for (uint32_t wave = 0; done && wave < job.waves; wave++) {
        done = find_wave(&job, wave, flows, threads);
    }
    for (int i = 0; flows && i < threads; i++) {
        flow_free(&flows[i]);
    }
    heap_free(heap, flows);
    if (done) {
        keep_mutual(seen);
    }
    return done || progress_fail(meter, error);
}

bool pvs_find_row(const pvs_graph *graph, uint32_t region, uint64_t *row)
{
    sight_flow flow;
    bool done = flow_start(&flow, graph, CLV_VISIBILITY_FULL);
    if (done) {
        flow_from(&flow, region, row);
    }
    flow_free(&flow);
    return done;
}
