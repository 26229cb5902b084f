// A segment goes down the tree that the cells were cut by, on both sides of any plane that it comes
// near. The fragments there only name the candidates. Each is tested once, whole and on the grid.
#include "compile/cells/crossings.h"

#include "compile/tree/build.h"

static bool takes_part(const boundary *face)
{
    return face->weight != 0 || face->stops;
}

static bool index_strays(crossing_index *index)
{
    const boundary_set *set = index->set;
    bool done = true;
    for (size_t i = 0; done && i < index->listed->strays.count; i++) {
        uint32_t stray = index->listed->strays.items[i];
        const boundary *face = &set->faces.items[stray];
        clv_box box = box_empty();
        for (size_t k = 0; takes_part(face) && k < face->corner_count; k++) {
            box = box_with_point(box, boundary_point(set, face, k));
        }
        done = box_is_empty(box) || box_index_add(&index->strays, box, stray);
    }
    return done && box_index_build(&index->strays);
}

bool crossings_prepare(crossing_index *index, const boundary_set *set, const boundary_mesh *listed,
                       clv_tree *tree, int threads)
{
    const clv_allocator *heap = set->cells->heap;
    *index = (crossing_index){.set = set,
                              .listed = listed,
                              .tree = tree,
                              .is_empty = true,
                              .grid = exact_grid_for(set->cells->bounds),
                              .strays.nodes.heap = heap,
                              .threads = threads};
    for (size_t i = 0; i < set->faces.count; i++) {
        index->is_empty &= !takes_part(&set->faces.items[i]);
    }
    if (index->is_empty) {
        return true;
    }
    index->points = HEAP_NEW(heap, exact_point, set->points.count);
    index->scratch = HEAP_NEW(heap, crossing_scratch, (size_t)threads);
    bool done = index->points && index->scratch && index_strays(index) && tree_index_crowded(tree);
    for (size_t i = 0; done && i < set->points.count; i++) {
        // A vertex that no face uses may be anywhere.
        clv_box bounds = set->cells->bounds;
        clv_vec3 point = set->points.items[i];
        bool is_within = boxes_overlap(bounds, (clv_box){point, point});
        index->points[i] = exact_snap_point(index->grid, is_within ? point : bounds.min);
    }
    for (int i = 0; done && i < threads; i++) {
        index->scratch[i] = (crossing_scratch){HEAP_NEW(heap, node_span, tree->depth + 1),
                                               HEAP_NEW(heap, uint32_t, set->faces.count), 0};
        done = index->scratch[i].waiting && index->scratch[i].tested_by;
    }
    return done;
}

void crossings_free(crossing_index *index)
{
    const clv_allocator *heap = index->strays.nodes.heap;
    for (int i = 0; index->scratch && i < index->threads; i++) {
        heap_free(heap, index->scratch[i].waiting);
        heap_free(heap, index->scratch[i].tested_by);
    }
    heap_free(heap, index->scratch);
    heap_free(heap, index->points);
    box_index_free(&index->strays);
}

// One segment, and the sums over the faces that it crosses.
typedef struct crossing_search {
    const crossing_index *index;
    crossing_scratch *own;
    clv_vec3 start, end;
    exact_point exact_start, exact_end;
    double reach;           // from a face, within which its fragments lie
    int rises[2];           // of the winding numbers of the meshes and of the ground
    const clv_vec3 *across; // if given, the surfaces that are passed in this direction are counted
    int layers;
} crossing_search;

static void test_face(crossing_search *search, uint32_t face_index)
{
    const crossing_index *index = search->index;
    const boundary *face = &index->set->faces.items[face_index];
    if (search->own->tested_by[face_index] == search->own->search_count || !takes_part(face)) {
        return;
    }
    search->own->tested_by[face_index] = search->own->search_count;
    const uint32_t *joints = index->set->corners.items + face->first_corner;
    int sign = 0;
    for (size_t k = 2; k < face->corner_count; k++) {
        const exact_point fan[] = {index->points[joints[0]], index->points[joints[k - 1]],
                                   index->points[joints[k]]};
        sign += exact_crossing(fan, search->exact_start, search->exact_end);
    }
    search->rises[face->is_ground] += sign * face->weight;
    if (sign != 0 && face->stops && search->across) {
        clv_vec3 normal = boundary_area_vector(index->set, face);
        search->layers += vec3_dot(normal, *search->across) < 0 ? sign : -sign;
    }
}

static void test_fragment(crossing_search *search, uint32_t fragment_index)
{
    const crossing_index *index = search->index;
    test_face(search,
              index->listed->faces.items[index->tree->fragments.items[fragment_index].polygon]);
}

static void test_node(crossing_search *search, const node *at, double from, double to)
{
    const clv_tree *tree = search->index->tree;
    uint32_t count = tree_unindexed_count(tree, at);
    if (count == 0) {
        return;
    }
    compact_box near = tree_span_box(tree, search->start, search->end, from, to, search->reach);
    for (uint32_t i = at->first_fragment; i < at->first_fragment + count; i++) {
        if (compact_boxes_overlap(&near, &tree->fragment_boxes.items[i])) {
            test_fragment(search, i);
        }
    }
}

static void search_tree(crossing_search *search)
{
    const clv_tree *tree = search->index->tree;
    node_span *waiting = search->own->waiting, here = {tree->nodes.count > 0 ? 0 : NO_INDEX, 0, 1};
    for (size_t count = 0; here.node != NO_INDEX || count > 0;) {
        plane_crossing met;
        if (here.node == NO_INDEX) {
            here = waiting[--count];
        } else if (tree_pass_plane(tree, search->start, search->end, search->reach, &here, &met)) {
            test_node(search, met.at, met.far.from, met.leaves_at);
            waiting[count++] = met.far;
        }
    }
}

static crossing_search search_between(const crossing_index *index, int thread, clv_vec3 start,
                                      clv_vec3 end, const clv_vec3 *across)
{
    double reach = index->set->cells->tolerance;
    crossing_search search = {index,
                              &index->scratch[thread],
                              start,
                              end,
                              exact_snap_point(index->grid, start),
                              exact_snap_point(index->grid, end),
                              .reach = reach,
                              .across = across};
    search.own->search_count++;
    search_tree(&search);
    moving_box way = {.start = start, .end = end};
    for (uint32_t cursor = 0, i;
         (i = box_index_next_along(&index->tree->crowded, &way, reach, 1, &cursor)) != NO_INDEX;) {
        test_fragment(&search, i);
    }
    for (uint32_t cursor = 0, i;
         (i = box_index_next_along(&index->strays, &way, reach, 1, &cursor)) != NO_INDEX;) {
        test_face(&search, i);
    }
    return search;
}

void crossings_move(const crossing_index *index, int thread, winding_probe *probe, clv_vec3 to)
{
    crossing_search search = search_between(index, thread, probe->at, to, NULL);
    *probe = (winding_probe){to, probe->meshes + search.rises[0], probe->ground + search.rises[1]};
}

int crossings_layers(const crossing_index *index, int thread, winding path, clv_vec3 across)
{
    int layers = 0;
    for (size_t i = 1; i < path.count; i++) {
        layers += search_between(index, thread, path.points[i - 1], path.points[i], &across).layers;
    }
    return layers;
}
