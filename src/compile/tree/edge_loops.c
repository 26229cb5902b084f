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

// Returns the joint at a point, which is added if it is new, or NO_INDEX when out of memory.
static uint32_t joint_at(edge_graph *graph, index_table *known, clv_vec3 at, uint64_t hash,
                         double steps_a_unit)
{
    index_search search = {.hash = hash};
    uint32_t joint;
    do {
        joint = index_table_next(known, &search);
    } while (joint != NO_INDEX && !coincide(graph->joints.items[joint], at, steps_a_unit));
    if (joint != NO_INDEX) {
        return joint;
    }
    // NaN equals nothing, so it would only lengthen one chain of the table.
    joint = (uint32_t)graph->joints.count++;
    graph->joints.items[joint] = at;
    return isnan(at.x + at.y + at.z) || index_table_add(known, hash, joint) ? joint : NO_INDEX;
}

// Loose triangles repeat each position about six times, mostly soon after. For each vertex this
// gives a recent one with the same bits, or else the vertex itself. Returns how many are their own.
static size_t find_repeats(const clv_scene *scene, uint32_t *earlier)
{
    enum {
        RECENT_BITS = 11
    };
    uint32_t recent[1 << RECENT_BITS] = {0};
    const vertex *all = scene->mesh.vertices.items;
    size_t own = 0;
    for (uint32_t i = 0; i < scene->mesh.vertices.count; i++) {
        uint64_t bits[3], others[3];
        memcpy(bits, &all[i].position, sizeof bits);
        uint32_t *slot =
            &recent[hash_mix(bits[0] + (bits[1] >> 7), bits[2] >> 13) >> (64 - RECENT_BITS)];
        memcpy(others, &all[*slot].position, sizeof others);
        bool is_repeat =
            ((bits[0] ^ others[0]) | (bits[1] ^ others[1]) | (bits[2] ^ others[2])) == 0;
        earlier[i] = is_repeat ? *slot : i;
        own += earlier[i] == i;
        *slot = i;
    }
    return own;
}

// Gives each vertex its joint. The other threads wait for this step, and it is bound by cache
// misses, so the table holds no repeats and its slots are prefetched in batches.
static bool weld_vertices(edge_graph *graph, const clv_scene *scene, uint32_t *joint_of_vertex)
{
    enum {
        AHEAD = 64
    };
    index_table known = {.heap = scene->heap};
    double steps = WELD_STEPS_PER_TOLERANCE / scene->tolerance;
    const vertex *all = scene->mesh.vertices.items;
    size_t count = scene->mesh.vertices.count, most = find_repeats(scene, joint_of_vertex);
    bool done = index_table_reserve(&known, most) && ARRAY_RESERVE(graph->joints, most);
    for (size_t start = 0, end = 0; done && start < count; start = end) {
        uint32_t fresh[AHEAD];
        uint64_t hashes[AHEAD];
        size_t fresh_count = 0;
        for (; end < count && fresh_count < AHEAD; end++) {
            fresh[fresh_count] = (uint32_t)end;
            fresh_count += joint_of_vertex[end] == end;
        }
        for (size_t k = 0; k < fresh_count; k++) {
            hashes[k] = hash_point(0, on_grid(all[fresh[k]].position, steps));
            index_table_prefetch(&known, hashes[k]);
        }
        for (size_t i = start, k = 0; done && i < end; i++) {
            joint_of_vertex[i] = k < fresh_count && fresh[k] == i
                                     ? joint_at(graph, &known, all[i].position, hashes[k++], steps)
                                     : joint_of_vertex[joint_of_vertex[i]];
            done = joint_of_vertex[i] != NO_INDEX;
        }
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
