// Finding shells as the connected components of the edge graph, and testing whether each is closed.
#include "compile/tree/shells.h"

#include "base/hash.h"
#include "base/union_find.h"

// Gives each joint its shell's number in place of its parent. Returns how many there are.
static uint32_t number_shells(const edge_graph *graph, uint32_t *parents)
{
    for (uint32_t joint = 0; joint < graph->joints.count; joint++) {
        for (uint32_t edge = graph->first_edge[joint]; edge < graph->first_edge[joint + 1];
             edge++) {
            sets_join(parents, joint, graph->edge_ends[edge]);
        }
    }
    // A parent is never above its child, so it has its number already.
    uint32_t count = 0;
    for (uint32_t joint = 0; joint < graph->joints.count; joint++) {
        parents[joint] = parents[joint] == joint ? count++ : parents[parents[joint]];
    }
    return count;
}

// Each edge adds its hash to its shell's sum and subtracts that of its reverse, so the sum of a
// closed shell is zero. This gives each joint the sum for the edges that leave it.
static void sum_edges(const edge_graph *graph, uint64_t *sums)
{
    for (uint64_t joint = 0; joint < graph->joints.count; joint++) {
        uint64_t sum = 0;
        for (uint32_t edge = graph->first_edge[joint]; edge < graph->first_edge[joint + 1];
             edge++) {
            uint64_t end = graph->edge_ends[edge];
            sum += hash_mix(0, joint << 32 | end) - hash_mix(0, end << 32 | joint);
        }
        sums[joint] = sum;
    }
}

// Moves each joint's sum into its shell's place. No shell's number is above any of its joints'.
static void gather_sums(const edge_graph *graph, const uint32_t *shell_of_joint, uint64_t *sums)
{
    for (size_t joint = 0; joint < graph->joints.count; joint++) {
        uint64_t own = sums[joint];
        sums[joint] = 0;
        sums[shell_of_joint[joint]] += own;
    }
}

static void list_polygons(shell_set *set, const clv_scene *scene, const edge_graph *graph,
                          const uint32_t *shell_of_joint)
{
    for (int pass = 0; pass < 2; pass++) {
        for (uint32_t i = 0; i < scene->mesh.polygons.count; i++) {
            shell *home =
                &set->shells
                     .items[shell_of_joint[graph->joint_of_corner[scene->mesh.polygons.items[i]
                                                                      .first_corner]]];
            set->polygons[home->first + home->count++] = i;
        }
        // The first pass only counted.
        for (uint32_t i = 0, first = 0; pass == 0 && i < set->shells.count; i++) {
            shell *each = &set->shells.items[i];
            each->first = first;
            first += each->count;
            each->count = 0;
        }
    }
}

bool shells_find(shell_set *set, const clv_scene *scene, const edge_graph *graph)
{
    *set = (shell_set){.shells.heap = scene->heap,
                       .polygons = HEAP_NEW(scene->heap, uint32_t, scene->mesh.polygons.count)};
    uint32_t *shell_of_joint = sets_create(scene->heap, graph->joints.count);
    uint64_t *sums = HEAP_NEW(scene->heap, uint64_t, graph->joints.count);
    bool done = set->polygons && shell_of_joint && sums;
    size_t count = 0;
    if (done) {
#pragma omp task
        sum_edges(graph, sums);
        count = number_shells(graph, shell_of_joint);
#pragma omp taskwait
    }
    done = done && ARRAY_RESIZE(set->shells, count);
    if (done) {
        gather_sums(graph, shell_of_joint, sums);
        for (size_t i = 0; i < count; i++) {
            set->shells.items[i] = (shell){.is_closed = sums[i] == 0};
        }
        list_polygons(set, scene, graph, shell_of_joint);
    }
    heap_free(scene->heap, shell_of_joint);
    heap_free(scene->heap, sums);
    return done;
}

void shells_free(shell_set *set)
{
    ARRAY_FREE(set->shells);
    heap_free(set->shells.heap, set->polygons);
}
