// Merging hulls to meet a budget. Of all the pairs that touch, the one whose joint hull adds the
// least volume is merged, again and again. A pair's cost is found again only when it comes to the
// front of the queue after one of the two has grown. When no pairs are left, those that lie further
// apart are tried.
#include "base/hash.h"
#include "base/index_table.h"
#include "base/union_find.h"
#include "solid/colliders.h"

// The first gap that is bridged, as a share of the radius of all the solids. It then doubles.
#define FIRST_GAP 0.002

// Across a gap, a hull is paired with at most this many others.
enum {
    MOST_DISTANT_PAIRS = 16
};

typedef struct hull_pair {
    uint32_t members[2];
    uint32_t ages[2]; // of the members when the cost was found
} hull_pair;

typedef struct merger {
    collider_array *all;
    const exact_solids *solids;
    const clv_collider_options *options;
    progress *meter;
    size_t count;      // of the hulls that are left
    uint32_t *parents; // disjoint sets
    uint32_t *ages;    // how often each has grown
    ARRAY(hull_pair) pairs;
    index_table costed; // the pairs, by their members and ages
    min_heap queue;
    hull_builder builder;
    point_array points;
    convex_hull joint;
} merger;

static bool join_hulls(merger *job, const uint32_t members[2])
{
    const point_array *a = &job->all->items[members[0]].hull.corners,
                      *b = &job->all->items[members[1]].hull.corners;
    job->points.count = 0;
    return progress_tick(job->meter, job->all->count - job->count, job->all->count) &&
           ARRAY_APPEND(job->points, a->items, a->count) &&
           ARRAY_APPEND(job->points, b->items, b->count) &&
           convex_hull_find(&job->builder, winding_of(job->points), job->solids->tolerance,
                            SIZE_MAX, &job->joint);
}

// Does nothing if the pair has been costed as it now is.
static bool queue_pair(merger *job, uint32_t a, uint32_t b)
{
    const collider_hull *all = job->all->items;
    uint32_t low = a < b ? a : b, high = a < b ? b : a;
    hull_pair pair = {{low, high}, {job->ages[low], job->ages[high]}};
    if (a == b || all[a].owner != all[b].owner) {
        return true;
    }
    index_search search = {.hash = hash_mix(hash_mix(0, (uint64_t)low << 32 | high),
                                            (uint64_t)pair.ages[0] << 32 | pair.ages[1])};
    for (uint32_t i; (i = index_table_next(&job->costed, &search)) != NO_INDEX;) {
        if (memcmp(&job->pairs.items[i], &pair, sizeof pair) == 0) {
            return true;
        }
    }
    uint32_t index = (uint32_t)job->pairs.count;
    return ARRAY_PUSH(job->pairs, pair) && index_table_add(&job->costed, search.hash, index) &&
           join_hulls(job, pair.members) &&
           min_heap_push(
               &job->queue,
               (ranked_index){job->joint.volume - all[a].hull.volume - all[b].hull.volume, index});
}

static bool try_merge(merger *job, const uint32_t members[2])
{
    collider_hull *kept = &job->all->items[members[0]], *gone = &job->all->items[members[1]];
    clv_box box = box_union(kept->box, gone->box);
    double limit = job->options->error;
    if (!join_hulls(job, members)) {
        return false;
    }
    if (job->joint.corners.count == 0 || solids_opening_is_covered(job->solids, &job->joint, box) ||
        (limit > 0 && solids_measure_excess(job->solids, &job->joint, limit, limit) > limit)) {
        return true;
    }
    SWAP(convex_hull, kept->hull, job->joint);
    *kept = (collider_hull){kept->hull, box, kept->owner, NO_INDEX, true};
    convex_hull_free(&gone->hull);
    job->parents[members[1]] = members[0];
    job->ages[members[0]]++;
    job->count--;
    return true;
}

static bool empty_queue(merger *job)
{
    bool done = true;
    while (done && job->queue.count > 0 && job->count > job->options->pieces) {
        hull_pair next = job->pairs.items[min_heap_pop(&job->queue).index];
        uint32_t a = sets_find(job->parents, next.members[0]),
                 b = sets_find(job->parents, next.members[1]);
        bool is_fresh = a == next.members[0] && b == next.members[1] &&
                        job->ages[a] == next.ages[0] && job->ages[b] == next.ages[1];
        done = is_fresh ? try_merge(job, next.members) : queue_pair(job, a, b);
    }
    return done;
}

// Cells are long and thin, so their portals say better than their boxes which of them touch.
static bool queue_portals(merger *job)
{
    const clv_cells *cells = job->solids->cells;
    uint32_t *hull_of_cell = HEAP_NEW(job->all->heap, uint32_t, cells->cells.count); // plus one
    bool done = hull_of_cell != NULL;
    for (uint32_t i = 0; done && i < job->all->count; i++) {
        if (job->all->items[i].cell != NO_INDEX) {
            hull_of_cell[job->all->items[i].cell] = i + 1;
        }
    }
    for (size_t i = 0; done && i < cells->portals.count; i++) {
        const uint32_t *ends = cells->portals.items[i].cell;
        done = hull_of_cell[ends[0]] == 0 || hull_of_cell[ends[1]] == 0 ||
               queue_pair(job, hull_of_cell[ends[0]] - 1, hull_of_cell[ends[1]] - 1);
    }
    heap_free(job->all->heap, hull_of_cell);
    return done;
}

// With no gap, pairs of cells are left to their portals.
static bool queue_neighbours(merger *job, double gap)
{
    const collider_hull *all = job->all->items;
    box_index boxes = {.nodes.heap = job->all->heap};
    bool done = true;
    for (uint32_t i = 0; done && i < job->all->count; i++) {
        done = job->parents[i] != i || box_index_add(&boxes, all[i].box, i);
    }
    done = done && box_index_build(&boxes);
    for (uint32_t i = 0; done && i < job->all->count; i++) {
        if (job->parents[i] != i || (gap == 0 && all[i].cell != NO_INDEX)) {
            continue;
        }
        clv_box near = box_grown(all[i].box, gap + job->solids->tolerance);
        size_t end = gap > 0 ? job->pairs.count + MOST_DISTANT_PAIRS : SIZE_MAX;
        for (uint32_t cursor = 0, k; done && job->pairs.count < end &&
                                     (k = box_index_next(&boxes, near, &cursor)) != NO_INDEX;) {
            done = queue_pair(job, i, k);
        }
    }
    box_index_free(&boxes);
    return done;
}

bool colliders_merge(collider_array *all, const exact_solids *solids,
                     const clv_collider_options *options, progress *meter, uint32_t *keepers)
{
    const clv_allocator *heap = all->heap;
    merger job = {all,
                  solids,
                  options,
                  meter,
                  all->count,
                  sets_create(heap, all->count),
                  HEAP_NEW(heap, uint32_t, all->count),
                  .pairs.heap = heap,
                  .costed.heap = heap,
                  .queue.heap = heap,
                  hull_builder_empty(heap),
                  .points.heap = heap,
                  convex_hull_empty(heap)};
    bool done = job.parents && job.ages && (!solids->cells || queue_portals(&job)) &&
                queue_neighbours(&job, 0) && empty_queue(&job);
    double radius = box_radius(solids->surface.boxes.nodes.items[0].box);
    double widest =
        options->error > 0 ? greater(2 * options->error, FIRST_GAP * radius) : 2 * radius;
    for (int i = 0; done && job.count > options->pieces && ldexp(FIRST_GAP * radius, i) <= widest;
         i++) {
        done = queue_neighbours(&job, ldexp(FIRST_GAP * radius, i)) && empty_queue(&job);
    }
    for (uint32_t i = 0; done && keepers && i < all->count; i++) {
        keepers[i] = sets_find(job.parents, i);
    }
    size_t kept = 0;
    for (size_t i = 0; i < all->count; i++) {
        all->items[kept] = all->items[i];
        kept += !job.parents || job.parents[i] == i;
    }
    all->count = kept;
    heap_free(heap, job.parents);
    heap_free(heap, job.ages);
    ARRAY_FREE(job.pairs);
    index_table_free(&job.costed);
    ARRAY_FREE(job.queue);
    hull_builder_free(&job.builder);
    ARRAY_FREE(job.points);
    convex_hull_free(&job.joint);
    return done;
}
