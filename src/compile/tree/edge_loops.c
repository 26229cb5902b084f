// Welding a mesh's vertices into a graph of edges, and following edge loops in it.
#include "compile/tree/edge_loops.h"

#include "geometry/point_table.h"

// Vertices are welded on a grid far finer than the tolerance, which joins only seams whose two
// sides differ by rounding.
#define WELD_STEPS_PER_TOLERANCE 1024

// The offset is not a half, so that round coordinates do not fall on the border between two steps.
static clv_vec3 on_grid(clv_vec3 point, double steps_a_unit)
{
    clv_vec3 scaled = vec3_scale(point, steps_a_unit);
    return (clv_vec3){floor(scaled.x + 0.4), floor(scaled.y + 0.4), floor(scaled.z + 0.4)};
}

static bool coincide(clv_vec3 a, clv_vec3 b, double steps_a_unit)
{
    return vec3_equal(a, b) || vec3_equal(on_grid(a, steps_a_unit), on_grid(b, steps_a_unit));
}

// Gives each vertex its joint. The other threads wait for this step, and it is bound by cache
// misses, so the table's slots are prefetched in batches.
static bool weld_vertices(edge_graph *graph, const clv_scene *scene, uint32_t *joint_of_vertex)
{
    enum {
        AHEAD = 64
    };
    uint64_t hashes[AHEAD] = {0};
    index_table known = {.heap = scene->heap};
    double steps = WELD_STEPS_PER_TOLERANCE / scene->tolerance;
    size_t count = scene->mesh.vertices.count;
    bool done = index_table_reserve(&known, count) && ARRAY_RESERVE(graph->joints, count);
    for (size_t i = 0; done && i < count; i++) {
        for (size_t k = 0; i % AHEAD == 0 && k < AHEAD && i + k < count; k++) {
            hashes[k] = hash_point(0, on_grid(scene->mesh.vertices.items[i + k].position, steps));
            index_table_prefetch(&known, hashes[k]);
        }
        clv_vec3 at = scene->mesh.vertices.items[i].position;
        index_search search = {.hash = hashes[i % AHEAD]};
        uint32_t joint;
        do {
            joint = index_table_next(&known, &search);
        } while (joint != NO_INDEX && !coincide(graph->joints.items[joint], at, steps));
        if (joint == NO_INDEX) {
            // NaN equals nothing, so it would only lengthen one chain of the table.
            joint = (uint32_t)graph->joints.count++;
            graph->joints.items[joint] = at;
            done = isnan(at.x + at.y + at.z) || index_table_add(&known, search.hash, joint);
        }
        joint_of_vertex[i] = joint;
    }
    index_table_free(&known);
    return done;
}

static void link_edges(edge_graph *graph, const clv_scene *scene, const uint32_t *joint_of_vertex)
{
    for (size_t i = 0; i < scene->mesh.corners.count; i++) {
        graph->joint_of_corner[i] = joint_of_vertex[scene->mesh.corners.items[i]];
        graph->first_edge[graph->joint_of_corner[i]]++;
    }
    for (size_t joint = 0; joint < graph->joints.count; joint++) {
        graph->first_edge[joint + 1] += graph->first_edge[joint];
    }
    // Each entry now marks the end of its joint's edges, and filling moves it to their start.
    for (size_t i = 0; i < scene->mesh.polygons.count; i++) {
        const polygon *face = &scene->mesh.polygons.items[i];
        const uint32_t *joints = graph->joint_of_corner + face->first_corner;
        for (size_t k = 0; k < face->corner_count; k++) {
            graph->edge_ends[--graph->first_edge[joints[k]]] =
                joints[ring_next(k, face->corner_count)];
        }
    }
}

bool edge_graph_build(edge_graph *graph, const clv_scene *scene)
{
    *graph = (edge_graph){
        .joints.heap = scene->heap,
        .joint_of_corner = HEAP_NEW(scene->heap, uint32_t, scene->mesh.corners.count),
        .first_edge = HEAP_NEW(scene->heap, uint32_t, scene->mesh.vertices.count + 1),
        .edge_ends = HEAP_NEW(scene->heap, uint32_t, scene->mesh.corners.count),
    };
    uint32_t *joint_of_vertex = HEAP_NEW(scene->heap, uint32_t, scene->mesh.vertices.count);
    bool done = graph->joint_of_corner && graph->first_edge && graph->edge_ends &&
                joint_of_vertex && weld_vertices(graph, scene, joint_of_vertex);
    if (done) {
        link_edges(graph, scene, joint_of_vertex);
    }
    heap_free(scene->heap, joint_of_vertex);
    return done;
}

void edge_graph_free(edge_graph *graph)
{
    ARRAY_FREE(graph->joints);
    heap_free(graph->joints.heap, graph->joint_of_corner);
    heap_free(graph->joints.heap, graph->first_edge);
    heap_free(graph->joints.heap, graph->edge_ends);
}

// Returns the far end of the edge that best carries on from `from` through `joint`.
static uint32_t straightest_continuation(const edge_graph *graph, uint32_t from, uint32_t joint)
{
    // The hub of a large fan would cost its whole degree at every visit.
    enum {
        MOST_EDGES = 16
    };
    const clv_vec3 *joints = graph->joints.items;
    clv_vec3 heading = vec3_sub(joints[joint], joints[from]);
    uint32_t first = graph->first_edge[joint], count = graph->first_edge[joint + 1] - first;
    uint32_t best = from;
    double best_alignment = -HUGE_VAL;
    for (uint32_t i = 0; i < count && i < MOST_EDGES; i++) {
        uint32_t end = graph->edge_ends[first + i];
        clv_vec3 edge = vec3_sub(joints[end], joints[joint]);
        double along = vec3_dot(edge, heading);
        double alignment = along * fabs(along) / vec3_dot(edge, edge);
        best = alignment > best_alignment ? end : best;
        best_alignment = greater(alignment, best_alignment);
    }
    return best;
}

clv_plane edge_loop_plane(const edge_graph *graph, const polygon *face, uint32_t corner, int steps)
{
    // Three points that lie further apart along the loop fix its plane more precisely.
    const uint32_t *joints = graph->joint_of_corner + face->first_corner;
    uint32_t start = joints[corner], before = start;
    uint32_t end = joints[ring_next(corner, face->corner_count)], middle = end;
    for (int step = 1; step <= steps; step++) {
        uint32_t next = straightest_continuation(graph, before, end);
        if (next == start) {
            break;
        }
        before = end;
        end = next;
        middle = 2 * step <= steps ? end : middle;
    }
    const clv_vec3 *at = graph->joints.items;
    return plane_through(at[start],
                         vec3_cross(vec3_sub(at[middle], at[start]), vec3_sub(at[end], at[start])));
}
